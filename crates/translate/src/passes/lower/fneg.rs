//! `fneg`, from LLVM 8.

use llconv_ir::{BinaryOp, Feature, Flags, Op};

use crate::build::replacements::replace;
use crate::build::signs::{flip_sign, sign_bits};
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    FNEG: Rewritten "fneg" [..=V7] case "fneg", "`fneg`",
        "`xor` of the sign bit, or `fsub` from -0.0 where NaNs are ruled out.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/fneg", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !cx.lacks(Feature::FNeg) {
        return Ok(());
    }
    cx.rewrite(Ops::FNEG, |b, log, id| {
        log.applied(&FNEG);
        let (value, ty, flags) = (b.operand(id, 0), b.body[id].ty, b.body[id].flags);
        if !flags.contains(Flags::NNAN) {
            let negated = flip_sign(b, value);
            return Ok(replace(b, log, id, negated));
        }
        let negative_zero = sign_bits(b, ty, ty);
        b.body[id].op = Op::Binary(BinaryOp::FSub);
        b.body.set_operands(id, &[negative_zero, value]);
        Ok(llconv_ir::Edit::Keep)
    })
}
