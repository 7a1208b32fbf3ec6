//! The attributes of calls. Calls are many and their lists few, so only the rounding of those is not parallel.

use llconv_ir::{Arena, AttributeKind, AttributeListId, Body, GlobalId, IdMap, IdSet, Place};

use super::{Holder, ListKey, Rounder};
use crate::{Context, Ops};

struct Uses {
    key: ListKey,
    count: u64,
    first_user: GlobalId,
}

/// The calls get their new lists with the queued edits.
pub(super) fn round(cx: &mut Context<'_>, rounder: &mut Rounder) {
    let (callers, module) = (cx.functions_with(Ops::ANY_CALL), &*cx.module);
    let is_strict = |&id: &GlobalId| {
        let list = module.globals[id].function().map(|function| function.attributes).unwrap_or_default();
        module.attributes.has(list, Place::Function, AttributeKind::StrictFp)
    };
    let strict: IdSet<GlobalId> = callers.iter().copied().filter(is_strict).collect();
    let runs = module.map_bodies(&callers, |run| count_uses(run, &strict));

    let mut changes = IdMap::default();
    let mut may_change = Arena::filled(module.attributes.list_ids().len(), false);
    for Uses { key: key @ (.., list), count, first_user } in runs.into_iter().flatten() {
        let rounded = rounder.round(cx.module, key, count, first_user);
        if rounded != list {
            changes.insert(key, rounded);
            may_change[list] = true;
        }
    }
    if changes.is_empty() {
        return;
    }
    cx.queue(move |_, body, log| {
        let holder = Holder::Call { strict: log.function.is_some_and(|function| strict.contains(&function)) };
        for call in body.insts.values_mut().iter_mut().filter_map(|inst| inst.op.call_mut()) {
            if may_change.get(call.attributes) == Some(&true)
                && let Some(&rounded) = changes.get(&(holder, call.function_type, call.attributes))
            {
                call.attributes = rounded;
            }
        }
    });
}

/// In the order of their first uses.
fn count_uses(bodies: &[(GlobalId, &Body)], strict: &IdSet<GlobalId>) -> Vec<Uses> {
    let (mut positions, mut uses) = (IdMap::default(), Vec::new());
    for &(function, body) in bodies {
        let holder = Holder::Call { strict: strict.contains(&function) };
        body.instructions().for_each(|id| {
            let Some(call) = body[id].op.call().filter(|call| call.attributes != AttributeListId::EMPTY) else {
                return;
            };
            let key = (holder, call.function_type, call.attributes);
            let position = *positions.entry(key).or_insert_with(|| {
                uses.push(Uses { key, count: 0, first_user: function });
                uses.len() - 1
            });
            uses[position].count += 1;
        });
    }
    uses
}
