//! Before LLVM 12 the optimiser deletes a call that has no effect, even if it would never return.
//! So each loop and recursion that may be endless gets an effect: a call to `llvm.sideeffect`, which is no instruction.

use llconv_ir::AttributeKind::{Memory, MustProgress, NoRecurse, ReadNone, ReadOnly, WillReturn};
use llconv_ir::{
    AttributeKind, BinaryOp, BlockId, Body, CallInfo, Flags, GlobalId, Id, InstId, KindId, Module, Op, Place, TypeId,
    Value,
};

use crate::build::module_flags::label;
use crate::facts::meanings::Meaning;
use crate::{Context, Pass, Refusal, rules};

rules! {
    GUARD: Rewritten "endless-loop" [..=V11] case "endless_loops",
        "loops and recursion without `mustprogress`, from LLVM 12 on",
        "They call `llvm.sideeffect`, unless a counter would overflow before long.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/endless-loops", run, rules: RULES, old_rules: &[] };

/// What a function that need not end does to run for ever.
struct Findings {
    function: GlobalId,
    loops: Vec<BlockId>,
    /// Empty if the function cannot be taken for one without effects.
    callees: Vec<GlobalId>,
}

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !cx.loses(Meaning::EndlessLoops) {
        return Ok(());
    }
    let module = &*cx.module;
    let mut functions = module.defined_functions();
    functions.retain(|&id| !has_any(module, id, &[MustProgress, WillReturn]));
    let runs = module.map_bodies(&functions, |run| {
        let examine = |&(function, body): &(GlobalId, &Body)| Findings {
            function,
            loops: endless_loops(module, body),
            callees: callees(module, function, body).unwrap_or_default(),
        };
        run.iter().map(examine).filter(|found| found.loops.len() + found.callees.len() > 0).collect::<Vec<_>>()
    });
    let mut findings: Vec<Findings> = runs.into_iter().flatten().collect();
    findings.sort_unstable_by_key(|found| found.function);
    let position = |callee: &GlobalId| findings.binary_search_by_key(callee, |found| found.function).ok();
    let calls = |caller: usize| findings[caller].callees.iter().filter_map(position);
    for (_, recursive) in back_edges(findings.len(), 0..findings.len(), calls) {
        let entry = module.globals[findings[recursive].function].body().map(|body| body.layout[0]);
        findings[recursive].loops.extend(entry);
    }
    for Findings { function, mut loops, .. } in findings.into_iter().filter(|found| !found.loops.is_empty()) {
        loops.sort_unstable();
        loops.dedup();
        guard(cx.module, function, &loops);
        cx.log.applied(&GUARD);
    }
    Ok(())
}

fn has_any(module: &Module, id: GlobalId, kinds: &[AttributeKind]) -> bool {
    let list = module.globals[id].function().map(|function| function.attributes).unwrap_or_default();
    kinds.iter().any(|&kind| module.attributes.has(list, Place::Function, kind))
}

/// The edges that close a cycle in a depth-first search. Every cycle has one.
fn back_edges<I: Iterator<Item = usize>>(
    count: usize,
    roots: impl Iterator<Item = usize>,
    successors: impl Fn(usize) -> I,
) -> Vec<(usize, usize)> {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        New,
        Open,
        Closed,
    }
    let (mut states, mut path, mut edges) = (vec![State::New; count], Vec::new(), Vec::new());
    for root in roots {
        let mut entered = Some(root).filter(|&root| states[root] == State::New);
        loop {
            if let Some(node) = entered.take() {
                states[node] = State::Open;
                path.push((node, successors(node)));
            }
            let Some((node, rest)) = path.last_mut() else { break };
            match rest.next().map(|next| (next, states[next])) {
                Some((next, State::New)) => entered = Some(next),
                Some((next, State::Open)) => edges.push((*node, next)),
                Some((_, State::Closed)) => {}
                None => {
                    states[*node] = State::Closed;
                    path.pop();
                }
            }
        }
    }
    edges
}

/// A block of each loop that is not known to end.
fn endless_loops(module: &Module, body: &Body) -> Vec<BlockId> {
    if body.layout.len() == 1 {
        return Vec::new();
    }
    let successors = |block| body.successors(BlockId::new(block)).map(Id::index);
    let edges = back_edges(body.blocks.len(), body.layout.iter().take(1).map(|entry| entry.index()), successors);
    let edges = edges.into_iter().map(|(latch, header)| (BlockId::new(latch), BlockId::new(header)));
    let is_finite = |latch, header| {
        must_progress(module, body, latch)
            || [latch, header].into_iter().any(|at| tests_counter(module, body, at, latch, header))
    };
    // A `catchswitch` is alone in its block.
    let has_room = |&block: &BlockId| body.terminator(block).is_some_and(|id| !body[id].op.is_exception_pad());
    let endless = edges.filter(|&(latch, header)| !is_finite(latch, header));
    endless.filter_map(|(latch, header)| [header, latch].into_iter().find(has_room)).collect()
}

fn must_progress(module: &Module, body: &Body, latch: BlockId) -> bool {
    let attachments = body.terminator(latch).map_or(&[][..], |id| body.attachments(id));
    let loops = attachments.iter().filter(|attachment| attachment.kind == KindId::LOOP);
    let mut hints = loops.flat_map(|attachment| module.metadata.elements(attachment.node)).flatten();
    hints.any(|&hint| label(module, hint) == b"llvm.loop.mustprogress")
}

/// Whether a block branches on a counter that would overflow to poison, so that the loop cannot go on for ever.
fn tests_counter(module: &Module, body: &Body, block: BlockId, latch: BlockId, header: BlockId) -> bool {
    let condition =
        body.terminator(block).filter(|&id| body[id].op == Op::Br).and_then(|id| body.operands(id)[0].as_inst());
    let Some(comparison) = condition.filter(|&id| matches!(body[id].op, Op::Cmp(_))) else { return false };
    let compared = body.operands(comparison);
    let mut phis = body.blocks[header].insts.iter().copied().take_while(|&id| body[id].op == Op::Phi);
    phis.any(|phi| {
        let from_latch = body.operands(phi).chunks_exact(2).find(|pair| pair[1] == latch.into());
        from_latch.and_then(|pair| pair[0].as_inst()).is_some_and(|next| {
            (compared.contains(&phi.into()) || compared.contains(&next.into())) && is_step(module, body, next, phi)
        })
    })
}

/// Whether `next` adds a constant other than zero to `counter`, and may not wrap.
fn is_step(module: &Module, body: &Body, next: InstId, counter: InstId) -> bool {
    let &[base, step] = body.operands(next) else { return false };
    let cannot_wrap = match body[next].op {
        Op::Binary(BinaryOp::Add | BinaryOp::Sub) => {
            [Flags::NUW, Flags::NSW].iter().any(|&it| body[next].flags.contains(it))
        }
        Op::Gep { source } => {
            let has_size = module.types.number_bits(source).is_some() || module.types.address_space(source).is_some();
            has_size && body[next].flags.contains(Flags::INBOUNDS)
        }
        _ => false,
    };
    cannot_wrap && base == counter.into() && module.as_u64(step).is_some_and(|step| step != 0)
}

/// The definitions that a function calls. None if it cannot recurse, or calls something that is taken to have effects.
fn callees(module: &Module, function: GlobalId, body: &Body) -> Option<Vec<GlobalId>> {
    if has_any(module, function, &[NoRecurse]) {
        return None;
    }
    let mut callees = Vec::new();
    for id in body.instructions().filter(|&id| body[id].op.call().is_some()) {
        let callee = body.operands(id)[0].as_global()?;
        if module.globals[callee].body().is_some() {
            callees.push(callee);
        } else if !module.globals[callee].name().starts_with(b"llvm.")
            && !has_any(module, callee, &[Memory, ReadNone, ReadOnly])
        {
            return None;
        }
    }
    Some(callees)
}

fn guard(module: &mut Module, function: GlobalId, blocks: &[BlockId]) {
    let ty = module.types.function(TypeId::VOID, &[], false);
    let callee = Value::from(module.declare_intrinsic(b"llvm.sideeffect", ty));
    module.edit_body(function, |_, body| {
        for &block in blocks {
            let comes_first = |&id: &InstId| body[id].op == Op::Phi || body[id].op.is_exception_pad();
            let position = body.blocks[block].insts.iter().take_while(|id| comes_first(id)).count();
            let call = body.create(Op::Call(CallInfo::plain(ty)), TypeId::VOID, &[callee]);
            body.blocks[block].insts.insert(position, call);
        }
    });
}
