//! Opaque pointers, LLVM's default from 15.

mod clues;
mod constants;
mod declarations;
mod evidence;
mod instructions;
mod intrinsic_types;
mod pointees;
mod typed;
mod unknowns;

use crate::{Context, Pass, Refusal, old_rules};

pub(crate) const PASS: Pass = Pass {
    name: "pointers",
    run: to_typed,
    rules: &[],
    old_rules: old_rules! {
        "`ptr`" [..=V14] Rewritten "A pointer to what its uses suggest, or to `i8`, with casts where uses disagree.",
    },
};

fn to_typed(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.typed_output && !cx.module.typed_pointers { typed::infer_pointees(cx) } else { Ok(()) }
}
