//! What a function does to memory: six attributes up to LLVM 15, then `memory(...)` with ever more locations.

use llconv_ir::AttributeKind::{self, *};
use llconv_ir::{MemoryEffects, MemoryLocation, Release};

use super::Set;

const ANY_ACCESS: u64 = MemoryEffects::READ | MemoryEffects::WRITE;

/// The old attributes that limit the kind of access, and those that limit its place; the strongest first.
fn old_attributes() -> [[(AttributeKind, MemoryEffects); 3]; 2] {
    let only = |locations: &[MemoryLocation]| {
        let effects = locations.iter().fold(MemoryEffects(0), |effects, &location| effects.with(location, ANY_ACCESS));
        effects.completed(Release::V16)
    };
    let (argument, inaccessible) = (MemoryLocation::Argument, MemoryLocation::Inaccessible);
    [
        [(ReadNone, 0), (ReadOnly, MemoryEffects::READ), (WriteOnly, MemoryEffects::WRITE)]
            .map(|(kind, access)| (kind, MemoryEffects::everywhere(access))),
        [
            (ArgMemOnly, only(&[argument])),
            (InaccessibleMemOnly, only(&[inaccessible])),
            (InaccessibleMemOrArgMemOnly, only(&[argument, inaccessible])),
        ],
    ]
}

pub(super) fn convert(set: &mut Set<'_>, triple: &[u8]) {
    // Only AArch64 has target memory. Elsewhere it is left out where LLVM's own upgrade leaves it out.
    let omits_target_memory = !set.source.has(MemoryLocation::Target0)
        && set.target.has(MemoryLocation::Target0)
        && !triple.starts_with(b"aarch64")
        && !triple.starts_with(b"arm64");
    if set.target.has(Memory) {
        let names_locations =
            [Memory, InaccessibleMemOnly, InaccessibleMemOrArgMemOnly].into_iter().any(|kind| set.has(kind));
        merge(set);
        if let Some(effects) = (omits_target_memory && names_locations).then(|| set.take_int(Memory)).flatten() {
            set.add_int(
                Memory,
                MemoryEffects(effects).with(MemoryLocation::Target0, 0).with(MemoryLocation::Target1, 0).0,
            );
        }
    } else if let Some(effects) = set.take_int(Memory) {
        split(set, MemoryEffects(effects));
    }
    // Earlier releases delete an unused call that writes nothing, though it may never return.
    if set.goes_below(Release::V12) && !set.has(WillReturn) && !set.has(MustProgress) {
        set.discard(ReadNone);
        set.discard(ReadOnly);
    }
}

fn merge(set: &mut Set<'_>) {
    let mut effects = set.take_int(Memory);
    for (kind, allowed) in old_attributes().into_iter().flatten() {
        if set.take(kind).is_some() {
            effects = Some(effects.unwrap_or(u64::MAX) & allowed.0);
        }
    }
    let Some(effects) = effects.map(MemoryEffects) else { return };
    let lacking = MemoryLocation::ALL.iter().filter(|&&location| !set.target.has(location));
    let covered = lacking.fold(effects, |covered, &location| {
        covered.with(location.split_from(), covered.access(location.split_from()) | effects.access(location))
    });
    let rounded = covered.completed(set.target);
    if rounded != effects {
        set.lose("detail of a `memory` attribute");
    }
    set.add_int(Memory, rounded.0);
}

fn split(set: &mut Set<'_>, effects: MemoryEffects) {
    let mut said = MemoryEffects::everywhere(ANY_ACCESS).0;
    for group in old_attributes() {
        let implied = group.into_iter().find(|&(kind, allowed)| effects.0 & !allowed.0 == 0 && set.target.has(kind));
        if let Some((kind, allowed)) = implied.filter(|_| said != 0) {
            set.add(kind);
            said &= allowed.0;
        }
    }
    if said != effects.0 {
        set.lose("detail of a `memory` attribute");
    }
}
