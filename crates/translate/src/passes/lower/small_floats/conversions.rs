//! Conversions between 16-bit floats and wider ones in plain instructions, rounding to the nearest even.

use llconv_ir::BinaryOp::{Add, And, FAdd, FMul, LShr, Or, Shl, Sub};
use llconv_ir::{Builder, CastOp, FloatKind, Predicate, TypeId, Value};

use crate::build::float_bits::int_to_float;
use crate::build::numbers::Numbers;

const MAGNITUDE: i64 = 0x7fff_ffff;
const INFINITY: i64 = 0x7f80_0000;

fn as_float(b: &mut Builder<'_>, bits: Value) -> Value {
    let ty = b.shaped_like(b.type_of(bits), TypeId::FLOAT);
    b.bitcast(bits, ty)
}

fn float_like(b: &mut Builder<'_>, value: Value, number: f32) -> Value {
    b.module.number(b.type_of(value), &[number.to_bits().into()], false)
}

/// The same number as `float`.
pub(super) fn widen(b: &mut Builder<'_>, kind: FloatKind, value: Value) -> Value {
    let (bits, words) = (b.as_bits(value), b.shaped_like(b.type_of(value), TypeId::I32));
    let bits = b.resize(bits, words, false);
    let high = b.binary_with(Shl, bits, 16);
    if kind == FloatKind::BFloat {
        return as_float(b, high);
    }
    let (sign, magnitude) = (b.binary_with(And, high, !MAGNITUDE), b.binary_with(And, bits, 0x7fff));
    let aligned = b.binary_with(Shl, magnitude, 13);
    // Scaling by the difference of the biases also normalises the smallest numbers.
    let unscaled = as_float(b, aligned);
    let scale = float_like(b, unscaled, 2f32.powi(127 - 15));
    let finite = b.binary(FMul, unscaled, scale);
    let (finite, special) = (b.as_bits(finite), b.binary_with(Or, aligned, INFINITY));
    let is_special = b.cmp_with(Predicate::Uge, magnitude, 0x7c00);
    let unsigned = b.select(is_special, special, finite);
    let bits = b.binary(Or, unsigned, sign);
    as_float(b, bits)
}

/// A wider float as the 16-bit type `ty`.
pub(super) fn narrow(b: &mut Builder<'_>, kind: FloatKind, value: Value, ty: TypeId) -> Value {
    let bits = float_bits_rounded_to_odd(b, value);
    let (magnitude, high) = (b.binary_with(And, bits, MAGNITUDE), b.binary_with(LShr, bits, 16));
    let is_nan = b.cmp_with(Predicate::Ugt, magnitude, INFINITY);
    let result = if kind == FloatKind::BFloat {
        let (quiet, rounded) = (b.binary_with(Or, high, 0x40), shift_rounding(b, bits, 16));
        b.select(is_nan, quiet, rounded)
    } else {
        let (quiet, rounded) = (b.int_like(bits, 0x7e00), half_magnitude(b, magnitude));
        let (unsigned, sign) = (b.select(is_nan, quiet, rounded), b.binary_with(And, high, 0x8000));
        b.binary(Or, unsigned, sign)
    };
    let halves = b.shaped_like(ty, TypeId::I16);
    let result = b.resize(result, halves, false);
    b.bitcast(result, ty)
}

fn shift_rounding(b: &mut Builder<'_>, bits: Value, count: i64) -> Value {
    let kept = b.binary_with(LShr, bits, count);
    let (odd, almost_half) = (b.binary_with(And, kept, 1), b.binary_with(Add, bits, (1 << (count - 1)) - 1));
    let rounded = b.binary(Add, almost_half, odd);
    b.binary_with(LShr, rounded, count)
}

fn half_magnitude(b: &mut Builder<'_>, magnitude: Value) -> Value {
    let rebiased = b.binary_with(Sub, magnitude, (127 - 15) << 23);
    let normal = shift_rounding(b, rebiased, 13);
    // Beside 0.5, a float's last place is that of the smallest halves.
    let number = as_float(b, magnitude);
    let offset = float_like(b, number, 0.5);
    let sum = b.binary(FAdd, number, offset);
    let sum = b.as_bits(sum);
    let tiny = b.binary_with(Sub, sum, 0.5f32.to_bits().into());
    let is_tiny = b.cmp_with(Predicate::Ult, magnitude, (127 - 14) << 23);
    let is_huge = b.cmp_with(Predicate::Uge, magnitude, (127 + 16) << 23);
    let (finite, infinity) = (b.select(is_tiny, tiny, normal), b.int_like(magnitude, 0x7c00));
    b.select(is_huge, infinity, finite)
}

/// An odd last bit marks an inexact result, so that rounding it again does no harm.
fn float_bits_rounded_to_odd(b: &mut Builder<'_>, value: Value) -> Value {
    let ty = b.type_of(value);
    let floats = b.shaped_like(ty, TypeId::FLOAT);
    let nearest = b.cast(CastOp::FpTrunc, value, floats);
    let bits = b.as_bits(nearest);
    if ty == floats {
        return bits;
    }
    let back = b.cast(CastOp::FpExt, nearest, ty);
    let (above, below) = (b.cmp(Predicate::FOgt, back, value), b.cmp(Predicate::FOlt, back, value));
    let is_negative = b.cmp_with(Predicate::Slt, bits, 0);
    let (overshot, inexact) = (b.select(is_negative, below, above), b.binary(Or, above, below));
    let (overshot, inexact) = (b.resize(overshot, b.type_of(bits), false), b.resize(inexact, b.type_of(bits), false));
    let truncated = b.binary(Sub, bits, overshot);
    b.binary(Or, truncated, inexact)
}

/// `sitofp` or `uitofp` to the 16-bit type `ty`.
pub(super) fn from_integer(b: &mut Builder<'_>, kind: FloatKind, op: CastOp, value: Value, ty: TypeId) -> Value {
    // What `float` cannot hold exactly is infinite as `half`.
    let exact_bits = if kind == FloatKind::Half { 64 } else { f32::MANTISSA_DIGITS };
    if b.bits(b.type_of(value)) > exact_bits {
        return int_to_float(b, value, op == CastOp::SiToFp, kind, ty);
    }
    let floats = b.shaped_like(ty, TypeId::FLOAT);
    let float = b.cast(op, value, floats);
    narrow(b, kind, float, ty)
}
