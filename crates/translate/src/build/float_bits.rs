//! The bits of each float type, and casts between floats and integers of any width that use only integers.

use llconv_ir::BinaryOp::{Add, And, LShr, Or, Shl, Sub};
use llconv_ir::Predicate::{Eq, Sgt, Slt, Ugt};
use llconv_ir::{Builder, FloatKind, TypeId, Value};

use super::numbers::Numbers;

#[derive(Clone, Copy)]
pub(crate) struct Format {
    /// The bits after the leading one.
    pub(crate) fraction: u32,
    /// The lowest bit of the exponent. Only in `x86_fp80` does the leading one stand before it.
    pub(crate) exponent_start: u32,
    pub(crate) exponent_bits: u32,
}

impl Format {
    /// For `ppc_fp128`, that of the leading double, which lies in its low bits.
    pub(crate) fn of(kind: FloatKind) -> Format {
        let (fraction, exponent_start, exponent_bits) = match kind {
            FloatKind::Half => (10, 10, 5),
            FloatKind::BFloat => (7, 7, 8),
            FloatKind::Float => (23, 23, 8),
            FloatKind::Double | FloatKind::PpcFp128 => (52, 52, 11),
            FloatKind::X86Fp80 => (63, 64, 15),
            FloatKind::Fp128 => (112, 112, 15),
        };
        Format { fraction, exponent_start, exponent_bits }
    }

    pub(crate) fn bias(self) -> u32 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    /// The bits of 2 to a power, or of infinity if that is too much.
    pub(crate) fn power_of_two(self, exponent: u32) -> u128 {
        let biased = u128::from(exponent.min(self.bias() + 1) + self.bias());
        (biased << self.exponent_start) + (1 << self.exponent_start) - (1 << self.fraction)
    }

    pub(crate) fn infinity(self) -> u128 {
        self.power_of_two(u32::MAX)
    }

    pub(crate) fn quiet_nan(self) -> u128 {
        self.infinity() + (1 << (self.fraction - 1))
    }

    pub(crate) fn sign(self) -> u128 {
        1 << (self.exponent_start + self.exponent_bits)
    }
}

/// A number with these bits, in each lane.
pub(crate) fn with_bits(b: &mut Builder<'_>, ty: TypeId, bits: u128) -> Value {
    b.pattern(ty, |bit| bits.unbounded_shr(bit) & 1 != 0)
}

/// `sitofp` or `uitofp`, to a type other than `ppc_fp128`.
pub(crate) fn int_to_float(b: &mut Builder<'_>, x: Value, signed: bool, kind: FloatKind, ty: TypeId) -> Value {
    let (format, float_bits) = (Format::of(kind), kind.bits().next_power_of_two());
    let width = b.bits(b.type_of(x)).next_power_of_two().max(float_bits);
    let (wide, ints) = (b.ints_like(ty, width), b.ints_like(ty, float_bits));
    let mut digits = b.resize(x, wide, signed);
    let is_negative = signed.then(|| b.cmp_with(Slt, digits, 0));
    digits = is_negative.map_or(digits, |is_negative| b.negate_if(is_negative, digits));

    // Moves the leading one to the top, by halves.
    let mut exponent = b.module.int(ints, (width - 1).into());
    for step in (0..width.ilog2()).rev().map(|level| 1 << level) {
        let top = b.binary_with(LShr, digits, i64::from(width) - step);
        let (has_room, raised) = (b.cmp_with(Eq, top, 0), b.binary_with(Shl, digits, step));
        let lowered = b.binary_with(Sub, exponent, step);
        (digits, exponent) = (b.select(has_room, raised, digits), b.select(has_room, lowered, exponent));
    }

    let precision = i64::from(format.fraction) + 1;
    let (kept, rest) =
        (b.binary_with(LShr, digits, i64::from(width) - precision), b.binary_with(Shl, digits, precision));
    let (odd, half) = (b.binary_with(And, kept, 1), b.pattern(wide, |bit| bit == width - 1));
    let rest = b.binary(Or, rest, odd);
    let rounds_up = b.cmp(Ugt, rest, half);

    // The leading one adds to the exponent, and so does a carry out of the fraction.
    let biased = b.binary_with(Add, exponent, i64::from(format.bias()) - 1);
    let mut bits = b.binary_with(Shl, biased, format.fraction.into());
    for summand in [kept, rounds_up] {
        let summand = b.resize(summand, ints, false);
        bits = b.binary(Add, bits, summand);
    }
    if kind == FloatKind::X86Fp80 {
        bits = with_leading_one(b, bits);
    }
    let (overflows, infinity) =
        (b.cmp_with(Ugt, exponent, format.bias().into()), with_bits(b, ints, format.infinity()));
    bits = b.select(overflows, infinity, bits);
    let (is_zero, zero) = (b.cmp_with(Eq, x, 0), b.module.zero(ints));
    bits = b.select(is_zero, zero, bits);
    if let Some(is_negative) = is_negative {
        let sign = with_bits(b, ints, format.sign());
        let negated = b.binary(Or, bits, sign);
        bits = b.select(is_negative, negated, bits);
    }
    let exact = b.ints_like(ty, kind.bits());
    let bits = b.resize(bits, exact, false);
    b.bitcast(bits, ty)
}

/// Makes room between the exponent and the fraction of an `x86_fp80`.
fn with_leading_one(b: &mut Builder<'_>, bits: Value) -> Value {
    let (exponent, leading) = (b.binary_with(LShr, bits, 63), with_bits(b, b.type_of(bits), 1 << 63));
    let (exponent, fraction) = (b.binary_with(Shl, exponent, 64), b.binary_with(And, bits, i64::MAX));
    let significand = b.binary(Or, fraction, leading);
    b.binary(Or, exponent, significand)
}

/// `fptosi` or `fptoui`, from a type other than `ppc_fp128`. Whatever is out of range gives poison with either.
pub(crate) fn float_to_int(b: &mut Builder<'_>, x: Value, kind: FloatKind, ty: TypeId) -> Value {
    let (format, width) = (Format::of(kind), b.bits(ty).max(kind.bits()).next_power_of_two());
    let (bits, wide) = (b.as_bits(x), b.ints_like(ty, width));
    let (is_negative, bits) = (b.cmp_with(Slt, bits, 0), b.resize(bits, wide, false));
    let exponent = b.binary_with(LShr, bits, format.exponent_start.into());
    let exponent = b.binary_with(And, exponent, (1 << format.exponent_bits) - 1);
    let (mask, leading) = (b.pattern(wide, |bit| bit < format.fraction), with_bits(b, wide, 1 << format.fraction));
    let fraction = b.binary(And, bits, mask);
    let significand = b.binary(Or, fraction, leading);
    let left = b.binary_with(Sub, exponent, (format.bias() + format.fraction).into());
    let zero = b.module.zero(wide);
    let right = b.binary(Sub, zero, left);
    let (raised, lowered) = (b.binary(Shl, significand, left), b.binary(LShr, significand, right));
    let (is_whole, is_below_one) = (b.cmp_with(Sgt, left, 0), b.cmp_with(Slt, exponent, format.bias().into()));
    let magnitude = b.select(is_whole, raised, lowered);
    let magnitude = b.select(is_below_one, zero, magnitude);
    let result = b.negate_if(is_negative, magnitude);
    b.resize(result, ty, false)
}
