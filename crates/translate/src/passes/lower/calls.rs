//! The `notail` and `musttail` markers on calls.

use llconv_ir::{Body, CallingConv, Edit, Function, InstId, Module, TailKind};

use crate::facts::verifiers::Accepts;
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    NO_TAIL: Dropped "notail" [..=V3_7] case "attached_calls", "`notail`", "";
    TAIL_CONVENTION: Rewritten "musttail-of-tailcc" [V10..=V12] case "tail_convention",
        "`musttail` with `tailcc`, where the parameters had to be the caller's", "`tail`, which that convention guarantees.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/calls", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.loses(Accepts::MustTailOfOtherParameters) && TAIL_CONVENTION.covers(cx.target) {
        relax_must_tail(cx)?;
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
    cx.rewrite_where(Ops::CALL, is_marked, |b, log, id| {
        b.body[id].op.call_mut().into_iter().for_each(|call| call.tail = Some(TailKind::Tail));
        log.applied(&TAIL_CONVENTION);
        Ok(Edit::Keep)
    })
}

fn drop_no_tail(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let is_marked = |_: &Module, body: &Body, id: InstId| {
        body[id].op.call().is_some_and(|call| call.tail == Some(TailKind::NoTail))
    };
    cx.rewrite_where(Ops::CALL, is_marked, |b, log, id| {
        b.body[id].op.call_mut().into_iter().for_each(|call| call.tail = None);
        log.report(&NO_TAIL, "`notail`");
        Ok(Edit::Keep)
    })
}
