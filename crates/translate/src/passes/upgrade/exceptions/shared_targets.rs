//! The first releases with landing pads let an `invoke` return to the pad that it unwinds to.

use llconv_ir::{Block, BlockId, Body, IdMap, IdSet, InstId, Module, Op, TypeId, Value};

use super::SHARED_TARGET;
use crate::facts::verifiers::Accepts;
use crate::{Context, Ops};

pub(super) fn separate(cx: &mut Context<'_>) {
    if !cx.source.has(Accepts::ReturnsToPads) || cx.route().is_assembly {
        return;
    }
    for (function, invokes) in cx.find(Ops::ANY_CALL, |_, body, id| shared_pad(body, id).is_some()) {
        cx.log.applied(&SHARED_TARGET);
        cx.module.edit_body(function, |module, body| {
            let shared: IdSet<BlockId> = invokes.iter().filter_map(|&id| shared_pad(body, id)).collect();
            give_edges_pads(module, body, &shared);
        });
        cx.note_new_ops(function, Ops::PHI);
    }
}

fn targets(body: &Body, id: InstId) -> Option<[BlockId; 2]> {
    let &[normal, unwind] = body.operands(id).last_chunk().filter(|_| matches!(body[id].op, Op::Invoke(_)))?;
    Some([normal.as_block()?, unwind.as_block()?])
}

fn pad_in(body: &Body, block: BlockId) -> Option<InstId> {
    let first = body.blocks[block].insts.iter().copied().find(|&id| body[id].op != Op::Phi);
    first.filter(|&id| matches!(body[id].op, Op::LandingPad { .. }))
}

fn shared_pad(body: &Body, id: InstId) -> Option<BlockId> {
    let [normal, unwind] = targets(body, id)?;
    (normal == unwind && pad_in(body, unwind).is_some()).then_some(unwind)
}

/// The old pad becomes a `phi` of the new ones, and is undefined after a return.
fn give_edges_pads(module: &mut Module, body: &mut Body, shared: &IdSet<BlockId>) {
    let (mut middles, mut incoming) = (IdMap::<BlockId, BlockId>::default(), IdMap::<BlockId, Vec<Value>>::default());
    for from in body.layout.clone() {
        let Some(invoke) = body.terminator(from) else { continue };
        let Some([normal, unwind]) = targets(body, invoke).filter(|[_, unwind]| shared.contains(unwind)) else {
            continue;
        };
        let Some(old) = pad_in(body, unwind) else { continue };
        let (pad, clauses) = (body[old], body.operands(old).to_vec());
        module.allowance.spend(size_of_val(&clauses[..]));
        if module.allowance.is_exceeded() {
            return;
        }
        let insts = vec![body.create(pad.op, pad.ty, &clauses), body.create(Op::Br, TypeId::VOID, &[unwind.into()])];
        let (new, middle) = (insts[0], body.blocks.push(Block { name: None, insts: insts.into() }));
        body[new].location = pad.location;
        body.layout.push(middle);
        body.operands_mut(invoke).last_mut().into_iter().for_each(|target| *target = middle.into());
        middles.insert(from, middle);
        let edges = incoming.entry(unwind).or_default();
        edges.extend([Value::from(new), middle.into()]);
        if normal == unwind {
            edges.extend([module.undef(pad.ty), from.into()]);
        }
    }
    for block in body.layout.clone().into_iter().filter(|block| shared.contains(block)) {
        for phi in body.phis(block) {
            let mut moved = IdSet::default();
            for source in body.operands_mut(phi).iter_mut().skip(1).step_by(2) {
                let first_edge = source.as_block().filter(|&from| moved.insert(from));
                *source = first_edge.and_then(|from| middles.get(&from)).map_or(*source, |&middle| middle.into());
            }
        }
        if let (Some(old), Some(edges)) = (pad_in(body, block), incoming.get(&block)) {
            body[old].op = Op::Phi;
            body.set_operands(old, edges);
        }
    }
}
