//! Edits to the edges between blocks.

use llconv_ir::{BlockId, Body, InstId, Op, TypeId, Value};

pub(crate) fn phis(body: &Body, block: BlockId) -> Vec<InstId> {
    body.blocks[block].insts.iter().copied().take_while(|&id| body[id].op == Op::Phi).collect()
}

/// Makes the edges from one block to another pass through `middle`, which gets a branch. The caller lays it out.
pub(crate) fn route_through(body: &mut Body, from: BlockId, middle: BlockId, to: BlockId) {
    let branch = body.create(Op::Br, TypeId::VOID, &[to.into()]);
    body.blocks[middle].insts.push(branch);
    if let Some(terminator) = body.terminator(from) {
        let targets = body.operands_mut(terminator).iter_mut().filter(|target| **target == to.into());
        targets.for_each(|target| *target = middle.into());
    }
    for phi in phis(body, to) {
        let mut middle = Some(Value::from(middle));
        let incoming = body.operands(phi).chunks_exact(2).filter_map(|pair| match pair[1] == from.into() {
            true => Some([pair[0], middle.take()?]),
            false => Some([pair[0], pair[1]]),
        });
        let operands: Vec<Value> = incoming.flatten().collect();
        body.set_operands(phi, &operands);
    }
}
