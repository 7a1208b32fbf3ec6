//! What a coroutine's frame holds, and how it is aligned.

use llconv_ir::{
    BlockId, Body, CallingConv, Edit, Global, GlobalKind, IdSet, InstId, KindId, Linkage, Module, Op, TypeId, Value,
    Variable,
};

use super::{ALIGNMENT, NOOP, ON_STACK, called, calls_of};
use crate::build::globals::define;
use crate::{Context, Ops, Refusal};

pub(super) fn state_alignments(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let mut layouts = cx.layouts();
    for (function, _) in calls_of(cx, &["align"]) {
        let Some(body) = cx.module.globals[function].body() else { continue };
        let alignments = body.instructions().filter_map(|id| match body[id].op {
            Op::Alloca { align: Some(align), .. } => Some(align),
            Op::Alloca { allocated, .. } => Some(layouts.of(&cx.module.types, allocated)?.align),
            _ => Some(layouts.of(&cx.module.types, body[id].ty)?.align),
        });
        let bytes = alignments.max().map_or(1, |align| align.bytes());
        cx.log.applied(&ALIGNMENT);
        cx.rewrite_function(function, |b, _, id| match called(b.module, b.body, id) == Some("align") {
            true => Ok(Edit::Replace(b.module.int(b.body[id].ty, bytes as i64))),
            false => Ok(Edit::Keep),
        })?;
    }
    Ok(())
}

pub(super) fn define_noop(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if calls_of(cx, &["noop"]).is_empty() {
        return Ok(());
    }
    cx.log.applied(&NOOP);
    let frame = noop_frame(cx.module);
    let is_noop = |module: &Module, body: &Body, id: InstId| called(module, body, id) == Some("noop");
    cx.rewrite_where(Ops::CALL, is_noop, |b, _, id| Ok(Edit::Replace(b.bitcast(frame, b.body[id].ty))))
}

/// A frame starts with the functions that resume and destroy it.
fn noop_frame(module: &mut Module) -> Value {
    let (idle, handle) = (define(module, TypeId::VOID, Op::Ret), module.pointer_to(TypeId::I8, 0));
    let function_type = module.types.function(TypeId::VOID, &[handle], false);
    let pointer = module.pointer_to(function_type, 0);
    (module.globals[idle].ty, module.globals[idle].value_type) = (pointer, function_type);
    module.globals[idle].function_mut().into_iter().for_each(|function| function.convention = CallingConv::FAST);
    module.edit_body(idle, |_, body| body.add_params(&[handle]));
    let ty = module.types.tuple(&[pointer; 2]);
    let initializer = Some(module.aggregate(ty, &[idle.into(); 2]));
    let variable = GlobalKind::Variable(Variable { initializer, constant: true, ..Variable::default() });
    let frame = Global { linkage: Linkage::Internal, ..Global::new(variable, module.pointer_to(ty, 0), ty) };
    module.globals.push(frame).into()
}

/// The attachment outlasts splitting, and Clang puts it on every parameter. It is left where it would make a difference,
/// for the warning that it then deserves.
pub(super) fn forget_needless_placements(cx: &mut Context<'_>) {
    let is_placed = |_: &Module, body: &Body, id: InstId| {
        body.attachments(id).iter().any(|attachment| attachment.kind == KindId::CORO_OUTSIDE_FRAME)
    };
    let holds_any =
        |(_, body): (_, &Body)| body.all_attachments().iter().any(|it| it.kind == KindId::CORO_OUTSIDE_FRAME);
    if !cx.module.globals.bodies().any(holds_any) {
        return;
    }
    for (function, placed) in cx.find(Ops::ALLOCA, is_placed) {
        cx.module.edit_body(function, |module, body| {
            let in_frame = may_be_in_frame(module, body);
            for &id in placed.iter().filter(|id| !in_frame.contains(*id)) {
                cx.log.applied(&ON_STACK);
                body.retain_attachments(id, |attachment| attachment.kind != KindId::CORO_OUTSIDE_FRAME);
            }
        });
    }
}

/// The values that escape, or are used after a suspension. None in a function that never suspends.
fn may_be_in_frame(module: &Module, body: &Body) -> IdSet<InstId> {
    let suspends = |&block: &BlockId| {
        body.blocks[block].insts.iter().any(|&id| called(module, body, id).is_some_and(|it| it.starts_with("suspend")))
    };
    let mut waiting: Vec<BlockId> = body.layout.iter().copied().filter(suspends).collect();
    let (mut later, mut used) = (waiting.iter().copied().collect::<IdSet<BlockId>>(), IdSet::default());
    while let Some(block) = waiting.pop() {
        waiting.extend(body.successors(block).filter(|&next| later.insert(next)));
    }
    for &block in body.layout.iter().filter(|_| !later.is_empty()) {
        for &id in &body.blocks[block].insts {
            let operands = match body[id].op {
                Op::Debug(_) => &[],
                Op::Load(_) if !later.contains(&block) => &[],
                Op::Store(_) if !later.contains(&block) => &body.operands(id)[..1],
                _ => body.operands(id),
            };
            used.extend(operands.iter().filter_map(|operand| operand.as_inst()));
        }
    }
    used
}
