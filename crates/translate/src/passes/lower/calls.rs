//! The `notail` marker on calls.

use llconv_ir::{Body, Edit, InstId, Module, TailKind};

use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    NO_TAIL: Dropped "notail" [..=V3_7] case "attached_calls", "`notail`", "";
}

pub(crate) const PASS: Pass = Pass { name: "lower/calls", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !cx.lacks(TailKind::NoTail) {
        return Ok(());
    }
    let is_marked = |_: &Module, body: &Body, id: InstId| {
        body[id].op.call().is_some_and(|call| call.tail == Some(TailKind::NoTail))
    };
    cx.rewrite_where(Ops::CALL, is_marked, |b, log, id| {
        b.body[id].op.call_mut().into_iter().for_each(|call| call.tail = None);
        log.report(&NO_TAIL, "`notail`");
        Ok(Edit::Keep)
    })
}
