//! `fneg`, from LLVM 8.

use llconv_ir::{BinaryOp, Builder, Feature, Flags, FloatKind, Op, Value};

use crate::{Context, Ops, Pass, Refusal, rules};

pub(super) const PASS: Pass = Pass {
    run,
    rules: rules! {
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

/// A constant of type `ty` with just the sign bits of the float type `of`.
fn sign_bits(b: &mut Builder<'_>, of: llconv_ir::TypeId, ty: llconv_ir::TypeId) -> Value {
    let words = match b.module.types.float_kind(b.module.types.scalar(of)).unwrap_or(FloatKind::Double) {
        FloatKind::PpcFp128 => [1 << 63, 1 << 63],
        kind => {
            let sign = 1u128 << (kind.bits() - 1);
            [sign as u64, (sign >> 64) as u64]
        }
    };
    b.module.number(ty, &words, false)
}

pub(super) fn flip_sign(b: &mut Builder<'_>, value: Value) -> Value {
    let ty = b.type_of(value);
    let bits = b.as_bits(value);
    let sign = sign_bits(b, ty, b.type_of(bits));
    let flipped = b.binary(BinaryOp::Xor, bits, sign);
    b.bitcast(flipped, ty)
}
