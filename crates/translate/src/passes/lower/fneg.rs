//! `fneg`, from LLVM 8.

use llconv_ir::{BinaryOp, Feature, Flags, Op};

use crate::build::signs::{flip_sign, sign_bits};
use crate::{Context, Ops, Pass, Refusal, old_rules};

pub(crate) const PASS: Pass = Pass {
    name: "lower/fneg",
    run,
    rules: &[],
    old_rules: old_rules! {
        "`fneg`" [..=V7] Rewritten "`xor` of the sign bit, or `fsub` from -0.0 where NaNs are ruled out.",
    },
};

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !cx.lacks(Feature::FNeg) {
        return Ok(());
    }
    cx.rewrite(Ops::FNEG, |b, _, id| {
        let (value, ty, flags) = (b.operand(id, 0), b.body[id].ty, b.body[id].flags);
        if !flags.contains(Flags::NNAN) {
            let negated = flip_sign(b, value);
            return Ok(b.replace(id, negated));
        }
        let negative_zero = sign_bits(b, ty, ty);
        b.body[id].op = Op::Binary(BinaryOp::FSub);
        b.body.set_operands(id, &[negative_zero, value]);
        Ok(llconv_ir::Edit::Keep)
    })
}
