//! Visits instructions to edit them where they stand.

use llconv_ir::{Body, GlobalId, InstId, Module};

/// Shows `edit` each instruction of a function, and removes those for which it returns false.
pub(crate) fn retain_instructions(
    module: &mut Module,
    function: GlobalId,
    mut edit: impl FnMut(&mut Module, &mut Body, InstId) -> bool,
) {
    module.edit_body(function, |module, body| {
        for position in 0..body.layout.len() {
            let block = body.layout[position];
            let mut insts = std::mem::take(&mut body.blocks[block].insts);
            insts.retain(|&mut id| edit(module, body, id));
            body.blocks[block].insts = insts;
        }
    });
}

/// Shows `edit` these instructions of a function.
pub(crate) fn edit_each(
    module: &mut Module,
    function: GlobalId,
    ids: &[InstId],
    mut edit: impl FnMut(&mut Module, &mut Body, InstId),
) {
    module.edit_body(function, |module, body| ids.iter().for_each(|&id| edit(module, body, id)));
}

/// Shows `edit` these instructions of a function, and removes those for which it returns false.
pub(crate) fn retain_among(
    module: &mut Module,
    function: GlobalId,
    ids: &[InstId],
    mut edit: impl FnMut(&mut Module, &mut Body, InstId) -> bool,
) {
    module.edit_body(function, |module, body| {
        let mut removed: Vec<InstId> = ids.iter().copied().filter(|&id| !edit(module, body, id)).collect();
        removed.sort_unstable();
        for block in body.blocks.values_mut().iter_mut().filter(|_| !removed.is_empty()) {
            block.insts.retain(|id| removed.binary_search(id).is_err());
        }
    });
}

/// Shows `edit` each instruction of a function.
pub(crate) fn edit_instructions(
    module: &mut Module,
    function: GlobalId,
    mut edit: impl FnMut(&mut Module, &mut Body, InstId),
) {
    retain_instructions(module, function, |module, body, id| {
        edit(module, body, id);
        true
    });
}
