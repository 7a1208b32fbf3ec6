//! Instructions and globals that some verifiers let through and others reject.

use llconv_ir::{
    AttributeKind, Body, CallingConv, CastOp, Edit, Global, GlobalId, InstId, Module, Op, Place, StructBody, Type,
    TypeId, Value, ValueKind,
};

use crate::facts::verifiers::{Accepts, callable_in};
use crate::{Context, Ops, Pass, Refusal, Route, rules};

rules! {
    EMPTY_PHI: Rewritten "empty-phi" [..=V15] case "empty_phi",
        "a `phi` in a block that nothing leads to", "`undef`.";
    IDLE_CAST: Rewritten "cast-after-musttail" [V13..] case "must_tail",
        "a `bitcast` of opaque pointers after `musttail`", "Left out, as it changes nothing.";
    TOKEN_ALIAS: Rewritten "alias-of-token" [..=V16] case "token_alias",
        "an alias whose type nothing can point to, such as `token`", "An alias of `i8`.";
    ENTRY_PAD: Refused "pad-in-entry-block" [V3_9..] case "pad_in_entry_block",
        "a landing pad in the entry block", "";
    KERNEL_CALL: Refused "kernel-call" [V21..] case "kernel_call",
        "a call of a GPU kernel or shader", "";
    NAKED: Refused "naked-parameter" [V20..] case "naked_parameter",
        "a use of a parameter in a `naked` function", "";
    OPAQUE_PARAMETER: Rewritten "opaque-parameter" [V21..] case "opaque_values",
        "a struct without a body as a parameter or result", "It gets an empty one.";
    OPAQUE_DEFINITION: PassedOn "opaque-definition" [V21..] case "opaque_values",
        "a definition of an opaque type", "It has no size.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/verifier-rules", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let route = cx.route();
    if route.is_assembly {
        return Ok(());
    }
    if route.source.has(Accepts::BareMemberReturns) {
        return_aggregates(cx)?;
    }
    if cx.infers_pointees {
        retype_token_aliases(cx);
    }
    if EMPTY_PHI.is_entered(route) {
        drop_empty_phis(cx)?;
    }
    // These concern what older verifiers let through.
    for function in cx.functions_with(Ops::ANY_CALL).into_iter().filter(|_| route.source < route.target) {
        check_calls(cx.module, function, route).map_err(|refusal| refusal.within(cx.module, function))?;
        if !cx.module.typed_pointers && IDLE_CAST.covers(route.target) && has_must_tail(cx.module, function) {
            drop_casts_before_return(cx, function)?;
        }
    }
    if NAKED.is_entered(route)
        && let Some((id, _)) =
            cx.module.globals.bodies().find(|&(id, body)| is_naked(cx.module, id) && uses_parameter(body))
    {
        return Err(NAKED.refuse_here("a use of a parameter in a `naked` function").within(cx.module, id));
    }
    if route.loses(Accepts::OpaqueValues) {
        size_opaque_definitions(cx);
        complete_opaque_parameters(cx);
    }
    let starts_with_pad =
        |(_, body): &(GlobalId, &Body)| body.instructions().take(1).any(|id| body[id].op.is_exception_pad());
    match cx.module.globals.bodies().filter(|_| ENTRY_PAD.is_entered(route)).find(starts_with_pad) {
        Some((id, _)) => Err(ENTRY_PAD.refuse_here("a landing pad in the entry block").within(cx.module, id)),
        None => Ok(()),
    }
}

/// The parser does this as it reads, so only bitcode still has such a `ret`.
fn return_aggregates(cx: &mut Context<'_>) -> Result<(), Refusal> {
    cx.rewrite(Ops::RET, |b, _, id| {
        let result = b.module.types.signature(b.module.globals[b.function].value_type).map(|signature| signature.0);
        if let (Some(ty), &[member]) = (result, b.body.operands(id))
            && b.module.types.member(ty, 0) == Some(b.type_of(member))
        {
            b.body.operands_mut(id)[0] = b.build_aggregate(ty, &[member]);
        }
        Ok(Edit::Keep)
    })
}

/// Compilers declare functions with such parameters for tables of methods, where nothing calls them.
fn complete_opaque_parameters(cx: &mut Context<'_>) {
    let Module { globals, types, .. } = &mut *cx.module;
    for (_, global) in globals.iter().filter(|(_, global)| global.function().is_some()) {
        for ty in types[global.value_type].children().collect::<Vec<_>>() {
            if let Type::Named { name, body: None } = &types[ty] {
                let body = Some(StructBody { packed: false, fields: Box::default() });
                types.define(ty, Type::Named { name: name.clone(), body });
                cx.log.applied(&OPAQUE_PARAMETER);
            }
        }
    }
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
            cx.log.report_in(&OPAQUE_DEFINITION, "a definition of an opaque type, given no size", id);
        }
    }
}

fn retype_token_aliases(cx: &mut Context<'_>) {
    let is_unfit = |&(_, global): &(GlobalId, &Global)| {
        matches!(global.value_type, TypeId::VOID | TypeId::LABEL | TypeId::METADATA | TypeId::TOKEN)
    };
    for id in cx.module.globals.iter().filter(is_unfit).map(|(id, _)| id).collect::<Vec<_>>() {
        cx.module.globals[id].value_type = TypeId::I8;
        cx.log.applied(&TOKEN_ALIAS);
    }
}

fn drop_empty_phis(cx: &mut Context<'_>) -> Result<(), Refusal> {
    for function in cx.functions_with(Ops::PHI) {
        let is_empty = |body: &Body, id: InstId| body[id].op == Op::Phi && body.operands(id).is_empty();
        let starts_empty =
            |body: &Body| body.blocks.values().iter().any(|b| b.insts.first().is_some_and(|&id| is_empty(body, id)));
        if cx.module.globals[function].body().is_some_and(starts_empty) {
            cx.log.applied(&EMPTY_PHI);
            cx.rewrite_function(function, |b, _, id| {
                Ok(if is_empty(b.body, id) { Edit::Replace(b.module.undef(b.body[id].ty)) } else { Edit::Keep })
            })?;
        }
    }
    Ok(())
}

fn check_calls(module: &Module, function: GlobalId, route: Route) -> Result<(), Refusal> {
    let Some(body) = module.globals[function].body() else { return Ok(()) };
    for id in body.instructions() {
        let Some(call) = body[id].op.call() else { continue };
        if call.convention != CallingConv::C && route.loses(callable_in(call.convention)) {
            return Err(KERNEL_CALL.refuse("a call of a GPU kernel or shader", callable_in(call.convention)));
        }
    }
    Ok(())
}

fn is_naked(module: &Module, function: GlobalId) -> bool {
    let list = module.globals[function].function().map(|function| function.attributes);
    list.is_some_and(|list| module.attributes.has(list, Place::Function, AttributeKind::Naked))
}

fn uses_parameter(body: &Body) -> bool {
    let mut found = false;
    for id in body.instructions().filter(|&id| !matches!(body[id].op, Op::Debug(_))) {
        body.for_each_use(id, |value| found |= matches!(value.kind(), ValueKind::Param(_)));
    }
    found
}

fn has_must_tail(module: &Module, function: GlobalId) -> bool {
    module.globals[function].body().is_some_and(|body| body.insts.values().iter().any(|inst| inst.op.is_must_tail()))
}

fn drop_casts_before_return(cx: &mut Context<'_>, function: GlobalId) -> Result<(), Refusal> {
    cx.log.applied(&IDLE_CAST);
    cx.rewrite_function(function, |b, _, id| {
        let operand: Value = b.operand(id, 0);
        let is_idle = b.body[id].op == Op::Cast(CastOp::BitCast) && b.type_of(operand) == b.body[id].ty;
        let follows = operand.as_inst().is_some_and(|call| b.body[call].op.is_must_tail());
        Ok(if is_idle && follows { Edit::Replace(operand) } else { Edit::Keep })
    })
}

#[cfg(test)]
mod tests {
    use llconv_ir::{Op, Release, TypeId};

    use crate::{Options, translate};

    #[test]
    fn a_bare_member_is_returned_as_its_aggregate() {
        let text = b"define [1 x i32] @f() {\nret [1 x i32] undef\n}";
        let mut module = llconv_text::parse(text, Some(Release::OLDEST)).unwrap().module;
        let function = module.globals.defined()[0];
        module.edit_body(function, |module, body| body.all_operands_mut()[0] = module.int(TypeId::I32, 1));
        translate(&mut module, &Options::new(Release::LATEST)).unwrap();
        let body = module.globals[function].body().unwrap();
        assert_eq!(body.instructions().map(|id| body[id].op).collect::<Vec<_>>(), [Op::InsertValue, Op::Ret]);
    }
}
