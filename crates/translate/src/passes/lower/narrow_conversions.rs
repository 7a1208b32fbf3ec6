//! Conversions of floats to integers that are no machine words. A back end widens those, and takes the upper bits for
//! zeros or signs. They are not if the result is poison, and then they come through a `select` that passes it over.

use llconv_ir::CastOp::{FpToSi, FpToUi};
use llconv_ir::{Body, InstId, Module, Op};

use crate::build::numbers::Numbers;
use crate::build::replacements::replace;
use crate::facts::back_ends::BackEndFeature;
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    WIDENED: Rewritten "narrow-conversion" [..=V21] case "narrow_conversions",
        "`fptoui` and `fptosi` to types such as `i1` and `<2 x i3>`", "To 32 or 64 bits, which are truncated.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/narrow-conversions", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.route().is_assembly || !cx.lacks(BackEndFeature::ConfinesPoison) {
        return Ok(());
    }
    let is_wanted = |module: &Module, body: &Body, id: InstId| {
        matches!(body[id].op, Op::Cast(FpToSi | FpToUi))
            && module
                .types
                .int_bits(module.types.scalar(body[id].ty))
                .is_some_and(|bits| !matches!(bits, 8 | 16 | 32 | 64..))
    };
    cx.rewrite_where(Ops::FLOAT_TO_INT, is_wanted, |b, log, id| {
        log.applied(&WIDENED);
        let (op, ty) = (b.body[id].op, b.body[id].ty);
        let wide = b.ints_like(ty, b.bits(ty).next_multiple_of(32));
        let converted = b.emit(op, wide, &[b.operand(id, 0)]).into();
        let result = b.resize(converted, ty, false);
        Ok(replace(b, log, id, result))
    })
}
