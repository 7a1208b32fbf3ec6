//! The `notail` and `musttail` markers on calls.

use llconv_ir::{
    Attribute, AttributeKind, AttributeListId, Body, CallingConv, Edit, Function, GlobalId, InstId, Module, Place,
    TailKind,
};

use crate::build::globals::list_as_used;
use crate::build::walk::edit_each;
use crate::facts::verifiers::{Accepts, Fault};
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    NO_TAIL: Dropped "notail" [..=V3_7] case "attached_calls", "`notail`", "";
    TAIL_CONVENTION: Rewritten "musttail-of-tailcc" [V10..=V12] case "tail_convention",
        "`musttail` with `tailcc`, where the parameters had to be the caller's", "`tail`, which that convention guarantees.";
    UNMATCHED: Dropped "musttail-attribute" [..=V12] case "must_tail_attributes",
        "`returned`, and up to 10 `align`, in which a `musttail` call differs from its caller", "";
    TIED: Rewritten "musttail-of-local" [V3_5..=V5] case "must_tail_local", "`musttail` from or to a local function",
        "`llvm.compiler.used` lists the function, or the optimiser would change its convention.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/calls", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.loses(Accepts::MustTailOfOtherParameters) && TAIL_CONVENTION.covers(cx.target) {
        relax_must_tail(cx)?;
    }
    for (accepts, kind) in [
        (Accepts::MustTailOfOtherAlignments, AttributeKind::Align),
        (Accepts::MustTailOfOtherReturned, AttributeKind::Returned),
    ] {
        if cx.loses(accepts) {
            drop_unmatched(cx, kind);
        }
    }
    if cx.gains(Fault::UntiedMustTail) {
        keep_tied_functions(cx);
    }
    if cx.lacks(TailKind::NoTail) { drop_no_tail(cx) } else { Ok(()) }
}

fn relax_must_tail(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let is_marked = |_: &Module, body: &Body, id: InstId| {
        body[id].op.is_must_tail() && body[id].op.call().is_some_and(|call| call.convention == CallingConv::TAIL)
    };
    let is_tail = |function: &Function| function.convention == CallingConv::TAIL;
    if !cx.module.globals.iter().any(|(_, global)| global.function().is_some_and(is_tail)) {
        return Ok(());
    }
    cx.rewrite_where(Ops::BINDING_TAIL, is_marked, |b, log, id| {
        b.body[id].op.call_mut().into_iter().for_each(|call| call.tail = Some(TailKind::Tail));
        log.applied(&TAIL_CONVENTION);
        Ok(Edit::Keep)
    })
}

/// Takes an attribute from each parameter on which a function and its `musttail` calls do not all agree.
fn drop_unmatched(cx: &mut Context<'_>, kind: AttributeKind) {
    for (function, calls) in cx.find(Ops::BINDING_TAIL, |_, body, id| body[id].op.is_must_tail()) {
        let global = &cx.module.globals[function];
        let (Some(own), Some(body)) = (global.function().map(|it| it.attributes), global.body()) else { continue };
        let attributes = &cx.module.attributes;
        let differs = |&place: &Place| {
            let find = |list: AttributeListId| attributes.find(attributes[list].get(place), kind);
            let mut lists = calls.iter().filter_map(|&id| Some(body[id].op.call()?.attributes));
            !attributes.has(own, place, AttributeKind::ByVal) && lists.any(|list| find(list) != find(own))
        };
        let places: Vec<Place> = (0..body.params.len()).map(Place::Param).filter(differs).collect();
        if places.is_empty() {
            continue;
        }
        cx.log.report_many(&UNMATCHED, &format!("`{}` attribute", kind.keyword()), places.len() as u64, Some(function));
        let without = |module: &mut Module, list: AttributeListId| {
            let edit = |set: &mut Vec<Attribute>| set.retain(|attribute| attribute.kind() != Some(kind));
            module.attributes.edit_each(list, places.iter().map(|&place| (place, edit)))
        };
        let own = without(cx.module, own);
        cx.module.globals[function].function_mut().into_iter().for_each(|function| function.attributes = own);
        edit_each(cx.module, function, &calls, |module, body, id| {
            body[id].op.call_mut().into_iter().for_each(|call| call.attributes = without(module, call.attributes));
        });
    }
}

fn keep_tied_functions(cx: &mut Context<'_>) {
    let mut tied: Vec<GlobalId> = Vec::new();
    for (function, calls) in cx.find(Ops::BINDING_TAIL, |_, body, id| body[id].op.is_must_tail()) {
        let Some(body) = cx.module.globals[function].body() else { continue };
        tied.extend(calls.iter().filter_map(|&id| body.operands(id)[0].as_global()).chain([function]));
    }
    tied.retain(|&id| cx.module.globals[id].linkage.is_local() && !cx.module.globals[id].name().is_empty());
    tied.sort_unstable();
    tied.dedup();
    if !tied.is_empty() && list_as_used(cx.module, &tied).is_some() {
        cx.log.applied(&TIED);
    }
}

fn drop_no_tail(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let is_marked = |_: &Module, body: &Body, id: InstId| {
        body[id].op.call().is_some_and(|call| call.tail == Some(TailKind::NoTail))
    };
    cx.rewrite_where(Ops::BINDING_TAIL, is_marked, |b, log, id| {
        b.body[id].op.call_mut().into_iter().for_each(|call| call.tail = None);
        log.report(&NO_TAIL, "`notail`");
        Ok(Edit::Keep)
    })
}
