//! `llvm.coro.await.suspend.*`, which stand for a call that must not be inlined before the coroutine is split.

use llconv_ir::{AttributeKind, Body, Builder, CallInfo, CallingConv, Edit, InstId, Module, Op, Place, TypeId, Value};

use super::{AWAIT, called, calls_of};
use crate::build::attribute_sets::edit_attributes;
use crate::build::globals::whole_global;
use crate::{Context, Ops, Refusal};

const WITH_HANDLE: &str = "await.suspend.handle";
const NAMES: [&str; 3] = ["await.suspend.void", "await.suspend.bool", WITH_HANDLE];

pub(super) fn call_wrappers(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let found = calls_of(cx, &NAMES);
    if found.is_empty() {
        return Ok(());
    }
    cx.log.applied(&AWAIT);
    for (function, id) in found.iter().flat_map(|(function, calls)| calls.iter().map(move |&id| (*function, id))) {
        let wrapper = cx.module.globals[function].body().and_then(|body| arguments(cx.module, body, id));
        let Some(wrapper) = wrapper.and_then(|[.., wrapper]| whole_global(cx.module, wrapper)) else { continue };
        // Inlined, a wrapper would keep its variables in a frame that it may have handed to another thread, or destroyed.
        edit_attributes(cx.module, wrapper, Place::Function, |set| {
            set.take(AttributeKind::AlwaysInline);
            set.add(AttributeKind::NoInline);
        });
    }
    let is_wanted = |module: &Module, body: &Body, id| called(module, body, id).is_some_and(|it| NAMES.contains(&it));
    cx.rewrite_where(Ops::CALL | Ops::INVOKE, is_wanted, |b, _, id| Ok(call_wrapper(b, id).unwrap_or(Edit::Keep)))
}

/// The awaiter, the frame and the wrapper.
fn arguments(module: &Module, body: &Body, id: InstId) -> Option<[Value; 3]> {
    body.call_parts(id, &module.types)?.arguments.try_into().ok()
}

/// These intrinsics are younger than typed pointers.
fn call_wrapper(b: &mut Builder<'_>, id: InstId) -> Option<Edit> {
    let has_handle = called(b.module, b.body, id) == Some(WITH_HANDLE);
    let [awaiter, frame, wrapper] = arguments(b.module, b.body, id)?;
    let pointer = b.type_of(frame);
    let operands = [&[wrapper, awaiter, frame], &b.body.operands(id)[4..]].concat();
    b.body.set_operands(id, &operands);
    let result = if has_handle { pointer } else { b.body[id].ty };
    b.body[id].ty = result;
    let function_type = b.module.types_mut().function(result, &[pointer; 2], false);
    let call = b.body[id].op.call_mut()?;
    let mut list = b.module.attributes[call.attributes].clone();
    list.params.truncate(2);
    (call.function_type, call.attributes) = (function_type, b.module.attributes_mut().list(list));
    has_handle.then(|| b.after_call(id, |b| resume(b, id.into())))?;
    Some(Edit::Done)
}

/// The call comes last before the suspension and has no handler, so that splitting makes it a jump. It has the form that
/// the early pass gives `llvm.coro.resume`, since that pass may have run.
fn resume(b: &mut Builder<'_>, handle: Value) {
    let pointer = b.type_of(handle);
    let [find_type, resume_type] = [(pointer, &[pointer, TypeId::I8][..]), (TypeId::VOID, &[pointer])]
        .map(|(result, params)| b.module.types_mut().function(result, params, false));
    let (finder, resuming) =
        (b.module.declare_intrinsic(b"llvm.coro.subfn.addr", find_type), b.module.zero(TypeId::I8));
    let address = b.emit(Op::Call(CallInfo::plain(find_type)), pointer, &[finder.into(), handle, resuming]);
    let call = CallInfo { convention: CallingConv::FAST, ..CallInfo::plain(resume_type) };
    b.emit(Op::Call(call), TypeId::VOID, &[address.into(), handle]);
}
