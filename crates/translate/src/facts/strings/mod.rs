//! The names that LLVM gives a meaning to. A release ignores in silence those that it does not know.
//!
//! A row's range is that of the releases that act on the name, or that upgrade it as they read it.
//! `tools/list_names.py` shows the names that an installed release looks up and that have no row.

mod attributes;
mod metadata;
mod module_flags;

use llconv_ir::{Release, Releases, Triple};

pub(crate) use attributes::{LLVM_PREFIXES, attribute, keyword_consequence};
pub(crate) use metadata::{attachment, loop_hint, named_metadata, nvvm_annotation};
pub(crate) use module_flags::{Merge, merge_in, module_flag};

/// What a release misses if it ignores a name. A text completes "which LLVM 7 ignores, so".
#[derive(Clone, Copy, Debug)]
pub(crate) enum Effect {
    /// Nothing: it describes the module, or says again what something else does.
    Note,
    /// A chance to optimise, or a diagnostic.
    Hint,
    /// What it asks for, unless its value turns it off.
    Request(&'static str),
    /// What it asks for, whatever its value.
    Setting(&'static str),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Name {
    pub(crate) releases: Releases,
    pub(crate) effect: Effect,
}

pub(crate) const UNPROTECTED: &str = "the code goes without that protection";
const UNINSTRUMENTED: &str = "the code goes without that instrumentation";
const OTHER_ABI: &str = "the code may not agree with what it calls or is called by";
const OTHER_CODE: &str = "the back end may emit code that it rules out";
const OTHER_SECTION: &str = "the linker may place or keep things differently";
const OTHER_SYMBOLS: &str = "symbols may be missing or go by other names";
const OTHER_RESULTS: &str = "results may differ";
const OTHER_LAUNCH: &str = "the kernel may be launched in another way";

/// Declares a function that finds the row of a name. Rows read `"name" | "other" => [releases] Effect,`.
/// `"prefix*"` stands for a family that the function lists.
macro_rules! names {
    ($(#[$doc:meta])* fn $function:ident $(with $families:expr)? => {
        $($($name:literal)|+ => $releases:tt $effect:ident $(($consequence:expr))?,)*
    }) => {
        $(#[$doc])*
        pub(crate) fn $function(name: &[u8]) -> Option<super::Name> {
            let name = str::from_utf8(name).ok()?;
            $(let is_in = |family: &&str| name.starts_with(family.trim_end_matches('*'));
            let name = $families.into_iter().find(is_in).unwrap_or(name);)?
            match name {
                $($($name)|+ => Some(super::Name {
                    releases: llconv_ir::releases_in!($releases),
                    effect: super::Effect::$effect $(($consequence))?,
                }),)*
                _ => None,
            }
        }
    };
}
use names;

/// A name, the architectures concerned, and the releases that ignore it there though they know it.
type Gap = (&'static str, fn(Triple) -> bool, Releases);

const GAPS: &[Gap] = {
    use llconv_ir::Architecture::SystemZ;
    use llconv_ir::releases_in;
    &[
        ("branch-target-enforcement", Triple::is_arm, releases_in!([..=V13])),
        ("sign-return-address", Triple::is_arm, releases_in!([..=V13])),
        ("fentry-call", |triple| matches!(triple.architecture, SystemZ), releases_in!([..=V9])),
        ("patchable-function-entry", Triple::is_riscv, releases_in!([..=V12])),
        ("patchable-function-entry", Triple::is_loongarch, releases_in!([..=V16])),
        ("patchable-function-entry", |triple| matches!(triple.architecture, SystemZ), releases_in!([..=V19])),
        ("shadowcallstack", Triple::is_x86, releases_in!([V9..])),
        ("shadowcallstack", Triple::is_riscv, releases_in!([..=V11])),
        // Only clang runs the pass that inserts these calls, and `llc` does not.
        ("instrument-function-entry-inlined", |_| true, releases_in!([V13..=V18])),
        ("instrument-function-exit-inlined", |_| true, releases_in!([V13..=V18])),
    ]
};

/// Whether a release that knows an attribute ignores it all the same.
pub(crate) fn is_in_gap(name: &[u8], triple: Triple, release: Release) -> bool {
    GAPS.iter()
        .any(|&(other, concerns, releases)| other.as_bytes() == name && concerns(triple) && release.has(releases))
}
