//! The sign bits of floats.

use llconv_ir::{BinaryOp, Builder, FloatKind, Value};

/// A constant of type `ty` with just the sign bits of the float type `of`.
pub(crate) fn sign_bits(b: &mut Builder<'_>, of: llconv_ir::TypeId, ty: llconv_ir::TypeId) -> Value {
    let words = match b.module.types.float_kind(b.module.types.scalar(of)).unwrap_or(FloatKind::Double) {
        FloatKind::PpcFp128 => [1 << 63, 1 << 63],
        kind => {
            let sign = 1u128 << (kind.bits() - 1);
            [sign as u64, (sign >> 64) as u64]
        }
    };
    b.module.number(ty, &words, false)
}

pub(crate) fn flip_sign(b: &mut Builder<'_>, value: Value) -> Value {
    let ty = b.type_of(value);
    let bits = b.as_bits(value);
    let sign = sign_bits(b, ty, b.type_of(bits));
    let flipped = b.binary(BinaryOp::Xor, bits, sign);
    b.bitcast(flipped, ty)
}
