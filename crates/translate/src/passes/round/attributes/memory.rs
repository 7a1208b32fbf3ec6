//! What a function does to memory: six attributes up to LLVM 15, then `memory(...)` with ever more locations.

use llconv_ir::AttributeKind::{self, *};
use llconv_ir::{MemoryEffects, MemoryLocation};

use super::{DETAIL, HINT, Holder, MEMORY, STRONGER, Set};
use crate::facts::attributes::FIRST_WITH_MEMORY;
use crate::facts::meanings::Meaning;
use crate::facts::verifiers::Fault;

const ANY_ACCESS: u64 = MemoryEffects::READ | MemoryEffects::WRITE;

/// The old attributes that limit the kind of access, and those that limit its place; the strongest first.
fn old_attributes() -> [[(AttributeKind, MemoryEffects); 3]; 2] {
    let only = |locations: &[MemoryLocation]| {
        let effects = locations.iter().fold(MemoryEffects(0), |effects, &location| effects.with(location, ANY_ACCESS));
        effects.completed(FIRST_WITH_MEMORY)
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

pub(super) fn convert(set: &mut Set<'_>) {
    // Only AArch64 has target memory. Elsewhere it is left out where LLVM's own upgrade leaves it out.
    let omits_target_memory = set.route.gains(MemoryLocation::Target0) && !set.triple.is_aarch64();
    if set.route.target.has(Memory) {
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
    if set.holder == Holder::Global && set.route.gains(Fault::ReadNoneBesideOthers) {
        for kind in [WriteOnly, InaccessibleMemOnly, InaccessibleMemOrArgMemOnly] {
            set.discard(&HINT, kind);
        }
    }
    // Earlier releases delete an unused call that writes nothing, though it may never return.
    if set.route.loses(Meaning::EndlessLoops) && !set.has(WillReturn) && !set.has(MustProgress) {
        set.discard(&STRONGER, ReadNone);
        set.discard(&STRONGER, ReadOnly);
    }
}

fn merge(set: &mut Set<'_>) {
    let mut effects = set.take_int(Memory);
    for (kind, allowed) in old_attributes().into_iter().flatten() {
        if set.take(kind).is_some() {
            set.log.applied(&MEMORY);
            effects = Some(effects.unwrap_or(u64::MAX) & allowed.0);
        }
    }
    let Some(effects) = effects.map(MemoryEffects) else { return };
    let lacking = MemoryLocation::ALL.iter().filter(|&&location| !set.route.target.has(location));
    let covered = lacking.fold(effects, |covered, &location| {
        covered.with(location.split_from(), covered.access(location.split_from()) | effects.access(location))
    });
    let rounded = covered.completed(set.route.target);
    if rounded != effects {
        set.lose(&DETAIL, "detail of a `memory` attribute");
    }
    set.add_int(Memory, rounded.0);
}

fn split(set: &mut Set<'_>, effects: MemoryEffects) {
    let mut said = MemoryEffects::everywhere(ANY_ACCESS).0;
    for group in old_attributes() {
        let implied =
            group.into_iter().find(|&(kind, allowed)| effects.0 & !allowed.0 == 0 && set.route.target.has(kind));
        if let Some((kind, allowed)) = implied.filter(|_| said != 0) {
            set.add(kind);
            set.log.applied(&MEMORY);
            said &= allowed.0;
        }
    }
    if said != effects.0 {
        set.lose(&DETAIL, "detail of a `memory` attribute");
    }
}
