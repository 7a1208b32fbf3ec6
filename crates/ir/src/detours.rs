//! Blocks that are put on edges.

use std::collections::BTreeSet;

use hashbrown::HashMap;

use crate::{BlockId, Body, IdSet, Op, TypeId, Value};

/// Edges that are to pass through a new block. [`Detours::finish`] changes them all at once, since a terminator or a phi
/// may have very many.
#[derive(Default)]
pub struct Detours {
    /// By source and target.
    middles: HashMap<(BlockId, BlockId), BlockId>,
}

impl Detours {
    pub fn get(&self, from: BlockId, to: BlockId) -> Option<BlockId> {
        self.middles.get(&(from, to)).copied()
    }

    /// `middle` gets a branch, and is for all edges from one block to the other. The caller lays it out.
    pub fn add(&mut self, body: &mut Body, from: BlockId, middle: BlockId, to: BlockId) {
        let branch = body.create(Op::Br, TypeId::VOID, &[to.into()]);
        body.blocks[middle].insts.push(branch);
        self.middles.insert((from, to), middle);
    }

    pub fn finish(&self, body: &mut Body) {
        let (sources, targets): (BTreeSet<BlockId>, BTreeSet<BlockId>) = self.middles.keys().copied().unzip();
        for (from, terminator) in
            sources.into_iter().filter_map(|it| Some((it, body.terminator(it)?))).collect::<Vec<_>>()
        {
            for operand in body.operands_mut(terminator) {
                *operand = operand.as_block().and_then(|to| self.get(from, to)).map_or(*operand, Value::from);
            }
        }
        for to in targets {
            for phi in body.phis(to) {
                // Several edges from one block have become one.
                let mut seen = IdSet::default();
                let incoming = body.operands(phi).as_chunks().0.iter().filter_map(|&[value, from]: &[Value; 2]| {
                    match from.as_block().and_then(|from| self.get(from, to)) {
                        Some(middle) => seen.insert(middle).then_some([value, middle.into()]),
                        None => Some([value, from]),
                    }
                });
                let operands: Vec<Value> = incoming.flatten().collect();
                body.set_operands(phi, &operands);
            }
        }
    }
}
