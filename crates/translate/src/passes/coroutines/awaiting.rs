//! `llvm.coro.await.suspend.*`, which stand for a call that must not be inlined before the coroutine is split.

use llconv_ir::{AttributeKind, Block, Body, CallInfo, CallingConv, InstId, Module, Op, Place, TypeId, Value};

use super::{AWAIT, called, calls_of};
use crate::build::attribute_sets::edit_attributes;
use crate::build::edges::route_through;
use crate::build::globals::whole_global;
use crate::{Context, Ops};

const WITH_HANDLE: &str = "await.suspend.handle";

pub(super) fn call_wrappers(cx: &mut Context<'_>) {
    for (function, calls) in calls_of(cx, &["await.suspend.void", "await.suspend.bool", WITH_HANDLE]) {
        cx.log.applied(&AWAIT);
        let call_all = |module: &mut Module, body: &mut Body| -> Vec<Value> {
            calls.iter().filter_map(|&id| call_wrapper(module, body, id)).collect()
        };
        // Inlined, a wrapper would keep its variables in a frame that it may have handed to another thread, or destroyed.
        for wrapper in cx.module.edit_body(function, call_all).unwrap_or_default() {
            let Some(wrapper) = whole_global(cx.module, wrapper) else { continue };
            edit_attributes(cx.module, wrapper, Place::Function, |set| {
                set.take(AttributeKind::AlwaysInline);
                set.add(AttributeKind::NoInline);
            });
        }
        cx.note_new_ops(function, Ops::CALL | Ops::BR);
    }
}

/// Returns the wrapper. These intrinsics are younger than typed pointers.
fn call_wrapper(module: &mut Module, body: &mut Body, id: InstId) -> Option<Value> {
    let has_handle = called(module, body, id) == Some(WITH_HANDLE);
    let &[awaiter, frame, wrapper] = body.call_parts(id, &module.types)?.arguments else { return None };
    let (pointer, result) = (module.type_in(body, frame), body[id].ty);
    let operands = [&[wrapper, awaiter, frame], &body.operands(id)[4..]].concat();
    body.set_operands(id, &operands);
    body[id].ty = if has_handle { pointer } else { result };
    let function_type = module.types.function(body[id].ty, &[pointer; 2], false);
    let call = body[id].op.call_mut()?;
    let mut list = module.attributes[call.attributes].clone();
    list.params.truncate(2);
    (call.function_type, call.attributes) = (function_type, module.attributes.list(list));
    if has_handle {
        resume_result(module, body, id);
    }
    Some(wrapper)
}

/// The call comes last before the suspension and has no handler, so that splitting makes it a jump. It has the form that
/// the early pass gives `llvm.coro.resume`, since that pass may have run.
fn resume_result(module: &mut Module, body: &mut Body, handle: InstId) -> Option<()> {
    let pointer = body[handle].ty;
    let [find_type, resume_type] = [(pointer, &[pointer, TypeId::I8][..]), (TypeId::VOID, &[pointer])]
        .map(|(result, params)| module.types.function(result, params, false));
    let (finder, resuming) = (module.declare_intrinsic(b"llvm.coro.subfn.addr", find_type), module.zero(TypeId::I8));
    let address = body.create(Op::Call(CallInfo::plain(find_type)), pointer, &[finder.into(), handle.into(), resuming]);
    let call = CallInfo { convention: CallingConv::FAST, ..CallInfo::plain(resume_type) };
    let added = [address, body.create(Op::Call(call), TypeId::VOID, &[address.into(), handle.into()])];
    added.iter().for_each(|&id| body[id].location = body[handle].location);
    let place_in = |block| body.blocks[block].insts.iter().position(|&id| id == handle);
    let (order, block, position) =
        body.layout.iter().enumerate().find_map(|(order, &block)| Some((order, block, place_in(block)?)))?;
    if matches!(body[handle].op, Op::Call(_)) {
        body.blocks[block].insts.insert_from_slice(position + 1, &added);
        return Some(());
    }
    let normal = body.successors(block).next()?;
    let middle = body.blocks.push(Block { name: None, insts: added[..].into() });
    body.layout.insert(order + 1, middle);
    route_through(body, block, middle, normal);
    Some(())
}
