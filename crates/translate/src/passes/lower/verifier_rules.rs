//! Instructions and globals that some verifiers let through and others reject.

use llconv_ir::{
    Body, CallingConv, CastOp, Edit, GlobalId, InstId, Module, Op, Release, Releases, TailKind, Type, Value,
    releases_in,
};

use crate::{Context, EntryKind, Ops, Pass, Refusal, old_rules};

pub(crate) const PASS: Pass = Pass {
    name: "lower/verifier-rules",
    run,
    rules: &[],
    old_rules: old_rules! {
        "`ret` of an aggregate's only member, from 2.x" [..] Rewritten "`ret` of the aggregate.",
        "a `phi` in a block that nothing leads to" [..=V15] Rewritten "`undef`.",
        "a `bitcast` after `musttail`" [V15..] Rewritten "Left out, as it changes nothing.",
        "an `invoke` that returns to its own landing pad" [V3_3..] Refused "",
        "a landing pad in the entry block" [V3_9..] Refused "",
        "a call of a GPU kernel or shader" [V21..] Refused "",
        "a definition of an opaque type" [V21..] PassedOn "It has no size.",
    },
};

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let (source, target) = (cx.source, cx.target);
    let crosses = |release: Release| source < release && release <= target;
    if source < Release::V3_0 && source != target {
        cx.rewrite(Ops::RET, |b, _, id| {
            let result = b.module.types.signature(b.module.globals[b.function].value_type).map(|signature| signature.0);
            if let (Some(ty), &[member]) = (result, b.body.operands(id))
                && b.module.types.member(ty, 0) == Some(b.type_of(member))
            {
                b.body.operands_mut(id)[0] = b.build_aggregate(ty, &[member]);
            }
            Ok(Edit::Keep)
        })?;
    }
    if target < Release::V16 && source >= Release::V16 {
        drop_empty_phis(cx)?;
    }
    for function in cx.functions_with(Ops::ANY_CALL).into_iter().filter(|_| source < target) {
        check_calls(cx.module, function, crosses).map_err(|refusal| refusal.within(cx.module, function))?;
        if !cx.module.typed_pointers && has_must_tail(cx.module, function) {
            drop_casts_before_return(cx, function)?;
        }
    }
    if crosses(Release::V21) {
        size_opaque_definitions(cx);
    }
    if crosses(Release::V3_9) {
        for (id, body) in cx.module.globals.bodies() {
            if body.instructions().next().is_some_and(|first| body[first].op.is_exception_pad()) {
                let refusal = Refusal::new("a landing pad in the entry block", releases_in!([..=V3_8]));
                return Err(refusal.within(cx.module, id));
            }
        }
    }
    Ok(())
}

fn size_opaque_definitions(cx: &mut Context<'_>) {
    let module = &mut *cx.module;
    for id in module.globals.order().to_vec() {
        let is_opaque = matches!(module.types[module.globals[id].value_type], Type::Named { body: None, .. });
        if is_opaque && module.globals[id].variable().is_some_and(|variable| variable.initializer.is_some()) {
            let empty = module.types.tuple(&[]);
            let (undefined, global) = (module.undef(empty), &mut module.globals[id]);
            global.value_type = empty;
            global.operands_mut().for_each(|initializer| *initializer = undefined);
            cx.log.add(EntryKind::Warning, "a definition of an opaque type, given no size", 1, Some(id));
        }
    }
}

fn drop_empty_phis(cx: &mut Context<'_>) -> Result<(), Refusal> {
    for function in cx.functions_with(Ops::PHI) {
        let is_empty = |body: &Body, id: InstId| body[id].op == Op::Phi && body.operands(id).is_empty();
        let starts_empty =
            |body: &Body| body.blocks.values().iter().any(|b| b.insts.first().is_some_and(|&id| is_empty(body, id)));
        if cx.module.globals[function].body().is_some_and(starts_empty) {
            cx.rewrite_function(function, |b, _, id| {
                Ok(if is_empty(b.body, id) { Edit::Replace(b.module.undef(b.body[id].ty)) } else { Edit::Keep })
            })?;
        }
    }
    Ok(())
}

/// The releases whose verifiers take a call with this convention, unless all do.
fn callable_in(convention: CallingConv) -> Option<Releases> {
    match convention.keyword(Release::LATEST).filter(|_| convention != CallingConv::C)? {
        "ptx_kernel" => Some(releases_in!([..=V22])),
        "spir_kernel" | "amdgpu_kernel" | "amdgpu_vs" | "amdgpu_gs" | "amdgpu_ps" | "amdgpu_cs" | "amdgpu_hs"
        | "amdgpu_ls" | "amdgpu_es" => Some(releases_in!([..=V20])),
        _ => None,
    }
}

fn check_calls(module: &Module, function: GlobalId, crosses: impl Fn(Release) -> bool) -> Result<(), Refusal> {
    let Some(body) = module.globals[function].body() else { return Ok(()) };
    for id in body.instructions() {
        let Some(call) = body[id].op.call() else { continue };
        if let Some(releases) = callable_in(call.convention).filter(|range| range.last.next().is_some_and(&crosses)) {
            return Err(Refusal::new("a call of a GPU kernel or shader", releases));
        }
        if let (Op::Invoke(_), [.., normal, unwind]) = (body[id].op, body.operands(id))
            && normal == unwind
            && crosses(Release::V3_3)
        {
            return Err(Refusal::new("an `invoke` that returns to its own landing pad", releases_in!([..=V3_2])));
        }
    }
    Ok(())
}

fn is_must_tail(op: &Op) -> bool {
    op.call().is_some_and(|call| call.tail == Some(TailKind::MustTail))
}

fn has_must_tail(module: &Module, function: GlobalId) -> bool {
    module.globals[function].body().is_some_and(|body| body.insts.values().iter().any(|inst| is_must_tail(&inst.op)))
}

fn drop_casts_before_return(cx: &mut Context<'_>, function: GlobalId) -> Result<(), Refusal> {
    cx.rewrite_function(function, |b, _, id| {
        let operand: Value = b.operand(id, 0);
        let is_idle = b.body[id].op == Op::Cast(CastOp::BitCast) && b.type_of(operand) == b.body[id].ty;
        let follows = operand.as_inst().is_some_and(|call| is_must_tail(&b.body[call].op));
        Ok(if is_idle && follows { Edit::Replace(operand) } else { Edit::Keep })
    })
}
