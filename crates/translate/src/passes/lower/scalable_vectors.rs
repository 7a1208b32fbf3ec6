//! Scalable vectors, which the IR had before any back end did.

use llconv_ir::Type;

use crate::facts::meanings::Meaning;
use crate::{Context, Pass, Refusal, rules};

rules! {
    UNSCALED: PassedOn "scalable-vector" [V9..=V10] case "scalable_constant",
        "scalable vectors, from LLVM 11 on", "The back end takes them for fixed vectors, or fails.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/scalable-vectors", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let is_scalable = |ty: &Type| matches!(ty, Type::Vector { lanes, .. } if lanes.scalable);
    if cx.loses(Meaning::VectorsScale) && UNSCALED.covers(cx.target) && cx.has_type(is_scalable) {
        let construct = format!("scalable vectors, which LLVM {} compiles as fixed ones or not at all", cx.target);
        cx.log.report(&UNSCALED, &construct);
    }
    Ok(())
}
