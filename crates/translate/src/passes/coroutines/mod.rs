//! Coroutines take the form that the target's passes split, and lose what only mattered before they were split.

mod awaiting;
mod frames;
mod ramp;

use llconv_ir::{AttributeKind, Body, GlobalId, InstId, Module, Place, intrinsics};

use crate::build::attribute_sets::edit_attributes;
use crate::facts::coroutines::Coroutines;
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    MARKED: Rewritten "coroutine-marked" [V14..] case "coroutines_up",
        "a coroutine from LLVM 13 or earlier that is not yet split", "It gets the attribute that says so.";
    AWAIT: Rewritten "coroutine-await" [V4..=V18] case "coroutines_down",
        "`llvm.coro.await.suspend.*`", "A call of the wrapper, which is never inlined, and one that resumes its result.";
    RAMP: Rewritten "coroutine-ramp" [V5..=V21] case "coroutines_down",
        "`llvm.coro.is_in_ramp` after `llvm.coro.end`", "The result of that.";
    RAMP_FLAG: Rewritten "coroutine-ramp-flag" [V19..=V21] case "coroutines_converting",
        "`llvm.coro.is_in_ramp` elsewhere, as where Clang converts the return object to another type",
        "A flag that stays outside the frame.";
    LATE_CONVERSION: Refused "coroutine-late-conversion" [V5..=V18] case "coroutines_converting",
        "the same, for earlier releases", "The result would be in a frame that may be gone. Split the coroutine first.";
    ALIGNMENT: Rewritten "coroutine-alignment" [V4..=V13] case "coroutines_down",
        "`llvm.coro.align`", "The greatest alignment among the coroutine's variables and values.";
    NOOP: Rewritten "coroutine-noop" [..=V6] case "coroutines_down",
        "`llvm.coro.noop`", "A constant frame whose functions do nothing.";
    ON_STACK: Rewritten "coroutine-variable" [..=V17] case "coroutines_down",
        "`!coro.outside.frame` on a variable that stays on the stack anyway", "Removed.";
}

pub(crate) const PASS: Pass = Pass { name: "coroutines", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.route().is_assembly {
        return Ok(());
    }
    if cx.gains(Coroutines::MarkedByFrontEnd) {
        mark_unsplit(cx);
    }
    if AWAIT.covers(cx.target) {
        awaiting::call_wrappers(cx)?;
    }
    if RAMP.covers(cx.target) {
        ramp::ask_ends(cx)?;
    }
    if ALIGNMENT.covers(cx.target) {
        frames::state_alignments(cx)?;
    }
    if NOOP.covers(cx.target) {
        frames::define_noop(cx)?;
    }
    if cx.loses(Coroutines::VariablesOutsideFrame) {
        frames::forget_needless_placements(cx);
    }
    Ok(())
}

/// The name of the intrinsic that an instruction calls, without `llvm.coro.` and overloaded types.
fn called(module: &Module, body: &Body, id: InstId) -> Option<&'static str> {
    let callee = body[id].op.call().and_then(|_| body.operands(id).first()?.as_global())?;
    name_of(module, callee)
}

fn name_of(module: &Module, function: GlobalId) -> Option<&'static str> {
    let name = Some(module.globals[function].name()).filter(|name| name.starts_with(b"llvm.coro."))?;
    intrinsics::base_name(name)?.strip_prefix("llvm.coro.")
}

/// The calls of these intrinsics, by function.
fn calls_of(cx: &mut Context<'_>, names: &[&str]) -> Vec<(GlobalId, Vec<InstId>)> {
    let is_wanted = |name: Option<&str>| name.is_some_and(|name| names.contains(&name));
    match cx.module.globals.order().iter().any(|&id| is_wanted(name_of(cx.module, id))) {
        true => cx.find(Ops::CALL | Ops::INVOKE, |module, body, id| is_wanted(called(module, body, id))),
        false => Vec::new(),
    }
}

/// Splitting puts a table of the parts in the last argument of `llvm.coro.id`.
fn mark_unsplit(cx: &mut Context<'_>) {
    for (function, calls) in calls_of(cx, &["id"]) {
        let Some(body) = cx.module.globals[function].body() else { continue };
        if calls.iter().any(|&id| body.operands(id).get(4).is_some_and(|&parts| cx.module.is_zero(parts))) {
            cx.log.applied(&MARKED);
            edit_attributes(cx.module, function, Place::Function, |set| set.add(AttributeKind::PresplitCoroutine));
        }
    }
}
