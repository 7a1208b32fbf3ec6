//! LLVM 3.0 replaced `unwind` and the `llvm.eh.*` intrinsics with `landingpad` and `resume`.
//! LLVM 3.7 moved the personality from each `landingpad` to the function.

mod intrinsics;
mod landing_pads;

use llconv_ir::{Edit, Feature, Op, Value};

use crate::{Context, Ops, Pass, Refusal, rules};

pub(super) const UP: Pass = Pass {
    run: |cx| {
        landing_pads::introduce(cx)?;
        hoist_personalities(cx)
    },
    rules: rules! {
        "`llvm.eh.exception`, `llvm.eh.selector` and `unwind`" [V3_0..] Rewritten "`landingpad` and `resume`.",
        "a function with several personalities" [V3_7..] Refused "",
    },
};

pub(super) const DOWN: Pass = Pass {
    run: |cx| {
        sink_personalities(cx)?;
        intrinsics::restore(cx)
    },
    rules: rules! {
        "`landingpad` and `resume`" [..=V2_9] Rewritten "`llvm.eh.*` and a call to `_Unwind_Resume`.",
        "Windows funclets" [..=V3_7] Refused "",
    },
};

fn hoist_personalities(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.lacks(Feature::FunctionPersonality) || cx.source > llconv_ir::Release::V3_7 {
        return Ok(());
    }
    cx.rewrite(Ops::LANDING_PAD, |b, _, id| {
        let Op::LandingPad { cleanup, personality: true } = b.body[id].op else { return Ok(Edit::Keep) };
        let operands = b.body.operands(id).to_vec();
        let function = b.module.globals[b.function].function_mut();
        let first = function.map_or(operands[0], |function| *function.personality.get_or_insert(operands[0]));
        if b.module.cast_pointer(operands[0], b.type_of(first)) != first {
            return Err(Refusal::new("several personalities in one function", llconv_ir::releases_in!([..=V2_9])));
        }
        b.body[id].op = Op::LandingPad { cleanup, personality: false };
        b.body.set_operands(id, &operands[1..]);
        Ok(Edit::Keep)
    })
}

fn sink_personalities(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !cx.lacks(Feature::FunctionPersonality) {
        return Ok(());
    }
    cx.rewrite(Ops::LANDING_PAD, |b, _, id| {
        let personality: Option<Value> = b.module.globals[b.function].function().and_then(|f| f.personality);
        if let (Op::LandingPad { cleanup, personality: false }, Some(personality)) = (b.body[id].op, personality) {
            b.body[id].op = Op::LandingPad { cleanup, personality: true };
            b.body.set_operands(id, &[&[personality], b.body.operands(id)].concat());
        }
        Ok(Edit::Keep)
    })?;
    let functions = cx.module.globals.all_mut().iter_mut().filter_map(|global| global.function_mut());
    functions.for_each(|function| function.personality = None);
    Ok(())
}
