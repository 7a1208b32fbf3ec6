//! The intrinsics of each release: their names, their signatures, and how overloaded types are spelled in a name.

mod instantiate;
mod mangle;
mod matching;
mod signature;
mod table;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub use signature::{Constraint, Parameter, Pattern, Scalar, Signature, Vector};

use crate::memo::Memo;
use crate::{Release, Releases, TypeId, Types};
use matching::Pointees;
use table::Row;

/// The words after `llvm.` that give an intrinsic to one target.
const TARGETS: &[&str] = &[
    "AMDGPU",
    "aarch64",
    "alpha",
    "amdgcn",
    "arm",
    "avr",
    "bpf",
    "cuda",
    "dx",
    "hexagon",
    "loongarch",
    "mips",
    "nvvm",
    "ppc",
    "ptx",
    "r600",
    "riscv",
    "s390",
    "spu",
    "spv",
    "ve",
    "wasm",
    "x86",
    "xcore",
];

/// An intrinsic as one release defines it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Intrinsic {
    name: &'static str,
    notation: &'static str,
    release: Release,
}

/// The intrinsic that `release` takes a function called `name` for. The suffix of an overloaded one is not checked.
///
/// Up to LLVM 6 an overloaded intrinsic needs some suffix; to ask by base name, use [`by_base_name`].
pub fn lookup(name: &[u8], release: Release) -> Option<Intrinsic> {
    let mut candidates = rows(name).filter_map(|row| Intrinsic::new(row, release));
    let fits = |intrinsic: &Intrinsic| match (intrinsic.is_overloaded(), intrinsic.name.len() < name.len()) {
        (true, has_suffix) => has_suffix || release >= Release::V7,
        (false, has_suffix) => !has_suffix,
    };
    // From 3.9 on, only the longest prefix is tried.
    if release < Release::V3_9 { candidates.find(fits) } else { candidates.next().filter(fits) }
}

/// The intrinsic with exactly this base name, such as `llvm.memcpy`, if `release` has it.
pub fn by_base_name(base_name: &str, release: Release) -> Option<Intrinsic> {
    Intrinsic::new(Row::find(base_name.as_bytes())?, release)
}

/// The longest base name that `name` has in any release.
pub fn base_name(name: &[u8]) -> Option<&'static str> {
    row_in_any_release(name).map(|row| row.name)
}

/// The releases that have the [`base_name`] of `name`, oldest first, with one range for each signature.
pub fn releases(name: &[u8]) -> impl Iterator<Item = Releases> + use<> {
    row_in_any_release(name).into_iter().flat_map(Row::runs).map(|run| run.releases)
}

/// The release closest to `release` that has the [`base_name`] of `name`; of two as close, the newer.
pub fn nearest_release(name: &[u8], release: Release) -> Option<Release> {
    let distance = |other: Release| (other as u8).abs_diff(release as u8);
    releases(name).map(|range| range.nearest(release)).min_by_key(|&other| (distance(other), other < release))
}

/// The target, such as `x86` or `nvvm`, whose prefix `name` has, even if no release knows the intrinsic.
pub fn target(name: &[u8]) -> Option<&'static str> {
    let rest = name.strip_prefix(b"llvm.")?;
    TARGETS.iter().copied().find(|target| rest.strip_prefix(target.as_bytes()).is_some_and(|s| s.starts_with(b".")))
}

/// The rows named by `name` or by what stands before one of its dots, longest first.
fn rows(name: &[u8]) -> impl Iterator<Item = Row> {
    let longest = if name.starts_with(b"llvm.") { name.len() } else { 0 };
    let ends = ("llvm.".len()..=longest).rev().filter(|&end| name.get(end).is_none_or(|&byte| byte == b'.'));
    ends.filter_map(|end| Row::find(&name[..end]))
}

fn row_in_any_release(name: &[u8]) -> Option<Row> {
    let overloaded =
        |row: &Row| row.runs().filter_map(|run| run.signature()).any(|s| signature::count_overloads(s) > 0);
    rows(name).find(|row| row.name.len() == name.len() || overloaded(row))
}

impl Intrinsic {
    fn new(row: Row, release: Release) -> Option<Intrinsic> {
        let run = row.runs().find(|run| run.releases.contains(release))?;
        Some(Intrinsic { name: row.name, notation: run.signature()?, release })
    }

    /// The name without overloaded types, such as `llvm.memcpy`.
    pub fn base_name(self) -> &'static str {
        self.name
    }

    pub fn release(self) -> Release {
        self.release
    }

    /// None for a generic intrinsic.
    pub fn target(self) -> Option<&'static str> {
        target(self.name.as_bytes())
    }

    pub fn overload_count(self) -> usize {
        signature::count_overloads(self.notation)
    }

    pub fn is_overloaded(self) -> bool {
        self.overload_count() > 0
    }

    pub fn signature(self) -> Rc<Signature> {
        thread_local!(static PARSED: Memo<Rc<Signature>> = Memo::new());
        let parse = || Rc::new(Signature::parse(self.notation).expect("a test parses every signature in the table"));
        PARSED.with(|parsed| parsed.answer(self.notation.as_bytes(), parse))
    }

    /// Varargs do not count.
    pub fn param_count(self) -> usize {
        self.signature().params.len()
    }

    /// The overloaded types, if a declaration may have this function type. An opaque pointer fits any pointee.
    pub fn overloads(self, types: &Types, function_type: TypeId) -> Option<Vec<TypeId>> {
        // Up to 3.1, LLVM's verifier takes any pointer for a pointer.
        let pointees = if self.release <= Release::V3_1 { Pointees::Ignored } else { Pointees::Checked };
        matching::overloads(&self.signature(), types, function_type, pointees)
    }

    /// Like [`Intrinsic::overloads`], but a typed pointer may point to anything.
    pub fn overloads_ignoring_pointees(self, types: &Types, function_type: TypeId) -> Option<Vec<TypeId>> {
        matching::overloads(&self.signature(), types, function_type, Pointees::Ignored)
    }

    /// The type of the declaration with these overloaded types, if they fit.
    ///
    /// `opaque_pointers` picks the form of the other pointers. A typed one to which the release gives no pointee is `i8*`.
    pub fn function_type(self, types: &mut Types, overloads: &[TypeId], opaque_pointers: bool) -> Option<TypeId> {
        let signature = self.signature();
        let function_type = instantiate::function_type(&signature, types, overloads, opaque_pointers)?;
        (matching::overloads(&signature, types, function_type, Pointees::Checked)? == overloads)
            .then_some(function_type)
    }

    /// The name of the declaration with these overloaded types, or None if the release cannot spell one of them.
    ///
    /// See also [`Intrinsic::takes_serial_number`].
    pub fn mangled_name(self, types: &Types, overloads: &[TypeId]) -> Option<Vec<u8>> {
        Some(mangle::mangle(self.name, self.release, types, overloads)?.name)
    }

    /// Whether the mangled name must go on with `.0`, `.1`, … to tell declarations apart, as it does from LLVM 13 on
    /// if it mentions a struct that has a number for a name.
    pub fn takes_serial_number(self, types: &Types, overloads: &[TypeId]) -> bool {
        self.release >= Release::V13
            && mangle::mangle(self.name, self.release, types, overloads).is_some_and(|name| name.has_unnamed_struct)
    }
}
