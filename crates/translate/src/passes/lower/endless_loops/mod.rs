//! Before LLVM 12 the optimiser deletes a call that has no effect, even if it would never return.
//! So each loop and recursion that may be endless gets an effect: a call to `llvm.sideeffect`, which emits no code.

mod counters;
mod cycles;

use llconv_ir::AttributeKind::{Memory, MustProgress, NoRecurse, ReadNone, ReadOnly, WillReturn};
use llconv_ir::{
    Arena, AttributeKind, BlockId, Body, CallInfo, GlobalId, Id, IdMap, InstId, KindId, MdId, Module, Op, Place,
    TypeId, Value,
};

use crate::build::module_flags::label;
use crate::facts::meanings::Meaning;
use crate::{Context, Pass, Refusal, rules};
use counters::is_counted;
use cycles::back_edges;

rules! {
    GUARD: Rewritten "endless-loop" [..=V11] case "endless_loops",
        "loops and recursion without `mustprogress`, from LLVM 12 on",
        "They call `llvm.sideeffect`, unless they count to an end or have an effect anyway.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/endless-loops", run, rules: RULES };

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
        let mut progressing = IdMap::default();
        let examine = |&(function, body): &(GlobalId, &Body)| Findings {
            function,
            loops: endless_loops(module, body, &mut progressing),
            callees: callees(module, function, body).unwrap_or_default(),
        };
        run.iter().map(examine).collect::<Vec<_>>()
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

/// A block of each loop that may run for ever to no effect.
fn endless_loops(module: &Module, body: &Body, progressing: &mut IdMap<MdId, bool>) -> Vec<BlockId> {
    if body.layout.len() == 1 {
        return Vec::new();
    }
    let successors = |block| body.successors(BlockId::new(block)).map(Id::index);
    let edges = back_edges(body.blocks.len(), body.layout.iter().take(1).map(|entry| entry.index()), successors);
    // Each round passes through both blocks.
    let mut effects = Arena::filled(body.blocks.len(), None);
    let needs_guard = |&[header, latch]: &[BlockId; 2]| {
        let has_effect = |block: BlockId| {
            let mut insts = body.blocks[block].insts.iter();
            *effects[block].get_or_insert_with(|| insts.any(|&id| has_lasting_effect(module, body, id)))
        };
        !must_progress(module, body, latch, progressing)
            && !is_counted(module, body, header, latch)
            && ![header, latch].into_iter().any(has_effect)
    };
    // A `catchswitch` is alone in its block.
    let has_room = |&block: &BlockId| body.terminator(block).is_some_and(|id| !body[id].op.is_exception_pad());
    let loops = edges.into_iter().map(|(latch, header)| [header, latch].map(BlockId::new));
    loops.filter(needs_guard).filter_map(|blocks| blocks.into_iter().find(has_room)).collect()
}

/// `known` has the answers for the nodes seen so far.
fn must_progress(module: &Module, body: &Body, latch: BlockId, known: &mut IdMap<MdId, bool>) -> bool {
    let attachments = body.terminator(latch).map_or(&[][..], |id| body.attachments(id));
    let says_so = |&hint: &MdId| label(module, hint) == b"llvm.loop.mustprogress";
    let mut loops = attachments.iter().filter(|attachment| attachment.kind == KindId::LOOP).map(|it| it.node);
    loops.any(|node| *known.entry(node).or_insert_with(|| module.metadata.elements(node).iter().flatten().any(says_so)))
}

/// A store may turn out to be to a local variable, and a function that the module defines to do nothing.
fn has_lasting_effect(module: &Module, body: &Body, id: InstId) -> bool {
    match body[id].op {
        Op::Load(access) | Op::Store(access) => access.volatile,
        Op::Call(_) | Op::Invoke(_) => body.operands(id)[0].as_global().is_some_and(|callee| {
            module.globals[callee].is_declaration()
                && !module.globals[callee].name().starts_with(b"llvm.")
                && !has_any(module, callee, &[Memory, ReadNone, ReadOnly])
        }),
        _ => false,
    }
}

/// What a function calls. None if it cannot recurse, or has an effect that keeps calls to it alive.
fn callees(module: &Module, function: GlobalId, body: &Body) -> Option<Vec<GlobalId>> {
    if has_any(module, function, &[NoRecurse]) {
        return None;
    }
    let mut callees = Vec::new();
    for id in body.instructions() {
        if has_lasting_effect(module, body, id) {
            return None;
        }
        callees.extend(body[id].op.call().and_then(|_| body.operands(id)[0].as_global()));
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
