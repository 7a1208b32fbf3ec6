//! LLVM 3.0 replaced `unwind` and the `llvm.eh.*` intrinsics with `landingpad` and `resume`.
//! LLVM 3.7 moved the personality from each `landingpad` to the function.

mod landing_pads;
mod shared_targets;

use llconv_ir::{Body, Feature, Module, Op};

use crate::build::walk::edit_each;
use crate::facts::verifiers::Accepts;
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    LANDING_PADS: Rewritten "landing-pads" [V3_0..] case "exception_intrinsics",
        "`llvm.eh.exception`, `llvm.eh.selector` and `unwind`", "`landingpad` and `resume`.";
    DISTANT_SELECTOR: Refused "distant-selector" [V3_0..] case "distant_selector",
        "an unwind edge whose `llvm.eh.selector` is further away than the [limit](limits.md)", "";
    SHARED_TARGET: Rewritten "return-to-landing-pad" [..] case "return_to_pad",
        "an `invoke` that returns to its own landing pad, from 3.0 and 3.1", "Each unwind edge gets a pad of its own.";
    PERSONALITY: Rewritten "function-personality" [V3_7..] case "exception_intrinsics",
        "the personality on a `landingpad`", "The function's.";
    PERSONALITIES: Refused "several-personalities" [V3_7..] case "several_personalities",
        "a function with several personalities", "";
}

pub(crate) const PASS: Pass = Pass {
    name: "upgrade/exceptions",
    run: |cx| {
        shared_targets::separate(cx);
        landing_pads::introduce(cx)?;
        hoist_personalities(cx)
    },
    rules: RULES,
};

fn hoist_personalities(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.lacks(Feature::FunctionPersonality) {
        return Ok(());
    }
    let names_personality =
        |_: &Module, body: &Body, id| matches!(body[id].op, Op::LandingPad { personality: true, .. });
    for (function, pads) in cx.find(Ops::LANDING_PAD, names_personality) {
        cx.log.applied(&PERSONALITY);
        let mut named = Vec::new();
        edit_each(cx.module, function, &pads, |_, body, id| {
            let operands = body.operands(id).to_vec();
            named.push(operands[0]);
            body.set_operands(id, &operands[1..]);
            body[id].op = Op::LandingPad {
                cleanup: matches!(body[id].op, Op::LandingPad { cleanup: true, .. }),
                personality: false,
            };
        });
        let Some(own) = cx.module.globals[function].function_mut() else { continue };
        let first = *own.personality.get_or_insert(named[0]);
        if named.into_iter().any(|other| cx.module.cast_pointer(other, cx.module.type_of(first)) != first) {
            return Err(PERSONALITIES
                .refuse("several personalities in one function", Accepts::SeveralPersonalities)
                .within(cx.module, function));
        }
    }
    Ok(())
}
