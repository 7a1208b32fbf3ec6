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
            insts.retain(|&id| edit(module, body, id));
            body.blocks[block].insts = insts;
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
