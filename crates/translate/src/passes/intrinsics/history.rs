//! Applies the history of an intrinsic's name and arguments to a call. Names here lack their `llvm.`.

use llconv_ir::intrinsics::{self, Intrinsic};
use llconv_ir::{
    AppendOnly, Attribute, AttributeKind, AttributeList, Builder, InstId, Module, Payload, Place, Release, TypeId,
    Value,
};
use smallvec::SmallVec;

use crate::Route;
use crate::facts::intrinsics::{CHANGES, Change, LAST, RENAMED, SUPERSEDED};

/// The arguments of a call, with its attributes.
#[derive(Clone)]
pub(super) struct Arguments {
    pub(super) values: SmallVec<[Value; 8]>,
    pub(super) attributes: AttributeList,
}

impl Arguments {
    pub(super) fn plain(values: impl IntoIterator<Item = Value>) -> Arguments {
        Arguments { values: values.into_iter().collect(), attributes: AttributeList::default() }
    }

    pub(super) fn of_call(b: &Builder<'_>, id: InstId) -> Option<Arguments> {
        let values = b.body.call_parts(id, &b.module.types)?.arguments.into();
        Some(Arguments { values, attributes: b.module.attributes[b.body[id].op.call()?.attributes].clone() })
    }

    pub(super) fn alignment(&self, module: &Module, position: usize) -> Option<u64> {
        match module.attributes.find(self.attributes.get(Place::Param(position)), AttributeKind::Align) {
            Some(&Payload::Int(bytes)) => Some(bytes),
            _ => None,
        }
    }

    pub(super) fn set_alignment(&mut self, module: &mut AppendOnly, position: usize, bytes: Option<u64>) {
        let mut set = module.attributes[self.attributes.get(Place::Param(position))].to_vec();
        set.retain(|attribute| attribute.kind() != Some(AttributeKind::Align));
        set.extend(bytes.map(|bytes| Attribute::Known(AttributeKind::Align, Payload::Int(bytes))));
        self.attributes.set(Place::Param(position), module.attributes_mut().set(set));
    }

    fn insert(&mut self, position: usize, value: Value) {
        self.values.insert(position.min(self.values.len()), value);
        if position < self.attributes.params.len() {
            self.attributes.params.insert(position, Default::default());
        }
    }

    fn remove(&mut self, position: usize) -> Option<Value> {
        let position = if position == LAST { self.values.len().checked_sub(1)? } else { position };
        if position < self.attributes.params.len() {
            self.attributes.params.remove(position);
        }
        (position < self.values.len()).then(|| self.values.remove(position))
    }
}

pub(super) fn newest_name(base: &str) -> &str {
    RENAMED.iter().chain(SUPERSEDED).find(|row| row.0 == base).map_or(base, |row| row.1)
}

/// What `release` may call the intrinsic, the likeliest first.
pub(super) fn in_release(base: &str, release: Release) -> impl Iterator<Item = Intrinsic> {
    let older = RENAMED.iter().find(|row| row.1 == base).map(|row| row.0);
    let names = [Some(base), Some(newest_name(base)), older].into_iter().flatten();
    names.filter_map(move |name| intrinsics::by_base_name(&format!("llvm.{name}"), release))
}

/// The base name of a declaration, and the release whose signature it has: the source, or else the nearest that fits.
pub(super) fn identify(module: &Module, name: &[u8], ty: TypeId, route: Route) -> Option<(&'static str, Release)> {
    let earlier = Release::ALL.iter().copied().rev().filter(|&release| release <= route.source);
    // A vendor's fork may have more than its release.
    let later = Release::ALL.iter().copied().filter(|&release| route.source < release && !route.is_assembly);
    earlier.chain(later).find_map(|release| {
        // Up to 6, LLVM's own upgrade took a name with no suffix.
        let intrinsic = intrinsics::lookup(name, release)
            .or_else(|| intrinsics::by_base_name(str::from_utf8(name).ok()?, release))?;
        let base = intrinsic.base_name().strip_prefix("llvm.").filter(|base| !base.starts_with("dbg."))?;
        intrinsic.overloads_ignoring_pointees(&module.types, ty).map(|_| (base, release))
    })
}

fn changes(base: &str, from: Release, to: Release) -> impl DoubleEndedIterator<Item = Change> {
    CHANGES.iter().filter(move |row| from.has(row.1) != to.has(row.1) && row.0.contains(&base)).map(|row| row.2)
}

/// Whether going to `to` keeps the call's meaning. It does unless an argument is lost that is not zero.
pub(super) fn survives(module: &mut AppendOnly, base: &str, from: Release, to: Release, arguments: &Arguments) -> bool {
    let mut arguments = arguments.clone();
    changes(base, from, to.min(from)).rev().all(|change| {
        let lost = undo(module, change, &mut arguments);
        lost.is_none_or(|value| module.is_zero(value))
    })
}

/// Turns the arguments of release `from` into those of `to`. Returns whether they differ.
pub(super) fn reshape(
    module: &mut AppendOnly,
    base: &str,
    from: Release,
    to: Release,
    arguments: &mut Arguments,
) -> bool {
    match from < to {
        true => changes(base, from, to).for_each(|change| apply(module, base, change, arguments)),
        false => changes(base, from, to).rev().for_each(|change| _ = undo(module, change, arguments)),
    }
    changes(base, from, to).next().is_some()
}

fn apply(module: &mut AppendOnly, base: &str, change: Change, arguments: &mut Arguments) {
    if !base.starts_with("mem") {
        arguments.attributes = AttributeList::default();
    }
    match change {
        Change::AddedHint(position, ty, number) => arguments.insert(position, module.int(ty, number)),
        Change::Added(position, ty) => {
            let ty = if ty == TypeId::PTR { module.pointer_to(TypeId::I8, 0) } else { ty };
            arguments.insert(position, module.zero(ty));
        }
        Change::LastToSecond => arguments.remove(LAST).into_iter().for_each(|value| arguments.insert(1, value)),
        Change::Alignment(position, pointers) => {
            let bytes = arguments.remove(position).and_then(|value| module.as_u64(value));
            let bytes = bytes.filter(|bytes| bytes.is_power_of_two());
            pointers.iter().for_each(|&pointer| arguments.set_alignment(module, pointer, bytes));
        }
        Change::Size => _ = arguments.remove(0),
    }
}

/// Returns the argument that is lost, unless that is only a hint.
fn undo(module: &mut AppendOnly, change: Change, arguments: &mut Arguments) -> Option<Value> {
    match change {
        Change::Added(position, _) => return arguments.remove(position),
        Change::AddedHint(position, ..) => _ = arguments.remove(position),
        Change::LastToSecond => arguments.remove(1).into_iter().for_each(|value| arguments.insert(LAST, value)),
        Change::Alignment(position, pointers) => {
            let least = pointers.iter().map(|&pointer| arguments.alignment(module, pointer).unwrap_or(1)).min();
            pointers.iter().for_each(|&pointer| arguments.set_alignment(module, pointer, None));
            arguments.insert(position, module.int(TypeId::I32, least.unwrap_or(1).min(1 << 29) as i64));
        }
        Change::Size => arguments.insert(0, module.int(TypeId::I64, -1)),
    }
    None
}
