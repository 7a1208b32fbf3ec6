//! Expansions of floating-point intrinsics into instructions.

use std::cmp::Ordering;

use llconv_ir::BinaryOp::*;
use llconv_ir::Predicate::*;
use llconv_ir::{CastOp, FloatKind, Type, TypeId, Value};

use super::lowering::Lowering;
use crate::build::float_bits::{Format, with_bits};
use crate::build::numbers::Numbers;

impl Lowering<'_, '_> {
    pub(super) fn float(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        Some(match (name, arguments) {
            (_, &[x]) if self.support.loses_precision(name, self.module.types.scalar(ty)) => self.refined(name, x)?,
            ("fabs", &[x]) if self.kind(ty)? != FloatKind::PpcFp128 => self.with_sign(x, None),
            ("copysign", &[x, sign]) if self.kind(ty)? != FloatKind::PpcFp128 => self.with_sign(x, Some(sign)),
            // Then it is expanded because the target leaves the root of a negative number undefined.
            ("sqrt", &[x]) if self.support.accepts(&self.module.types, name, ty, &[ty]) => {
                let (root, zero, nan) =
                    (self.native(name, ty, arguments)?, self.module.zero(ty), self.format(ty)?.quiet_nan());
                let (is_negative, nan) = (self.cmp(FOlt, x, zero), with_bits(self, ty, nan));
                self.select(is_negative, nan, root)
            }
            ("fma", &[x, y, z]) if self.bits(ty) == 16 => self.fused_in_double([x, y, z]),
            ("fmuladd", &[x, y, z]) => {
                let product = self.binary(FMul, x, y);
                self.binary(FAdd, product, z)
            }
            ("minnum" | "maxnum" | "minimum" | "maximum" | "minimumnum" | "maximumnum", &[x, y]) => {
                self.extreme(name, x, y)?
            }
            // Outside `strictfp` code, rounding is to nearest even.
            ("roundeven", _) => self.intrinsic("rint", ty, arguments)?,
            ("canonicalize", &[x]) => {
                let one = self.power_of_two(ty, 0, false)?;
                let hidden_one = self.through_memory(one);
                self.binary(FMul, x, hidden_one)
            }
            ("fptosi.sat" | "fptoui.sat", &[x]) => self.saturating_cast(name == "fptosi.sat", x, ty)?,
            ("is.fpclass", &[x, classes]) => self.classify(x, self.module.as_u64(classes)?, ty)?,
            ("convert.from.fp16", &[bits]) => {
                let half = self.module.types_mut().intern(Type::Float(FloatKind::Half));
                let value = self.bitcast(bits, half);
                self.in_format(value, ty)
            }
            ("convert.to.fp16", &[x]) => {
                let half = self.module.types_mut().intern(Type::Float(FloatKind::Half));
                let value = self.in_format(x, half);
                self.bitcast(value, ty)
            }
            ("sincos", &[x]) => {
                let parts = [self.like_first("sin", &[x])?, self.like_first("cos", &[x])?];
                self.build_aggregate(ty, &parts)
            }
            ("modf", &[x]) => self.split_fraction(x, ty)?,
            _ => self.math_function(name, ty, arguments)?,
        })
    }

    pub(super) fn format(&self, ty: TypeId) -> Option<Format> {
        self.kind(ty).map(Format::of)
    }

    /// Infinity if the type cannot hold it.
    pub(super) fn power_of_two(&mut self, ty: TypeId, exponent: u32, is_negative: bool) -> Option<Value> {
        let format = self.format(ty)?;
        Some(with_bits(self, ty, format.power_of_two(exponent) + if is_negative { format.sign() } else { 0 }))
    }

    /// No one cast goes between `half` and `bfloat`.
    fn in_format(&mut self, x: Value, ty: TypeId) -> Value {
        let own = self.type_of(x);
        match self.bits(own).cmp(&self.bits(ty)) {
            Ordering::Less => self.cast(CastOp::FpExt, x, ty),
            Ordering::Equal if own != ty => {
                let wide = self.cast(CastOp::FpExt, x, TypeId::FLOAT);
                self.cast(CastOp::FpTrunc, wide, ty)
            }
            _ => self.cast(CastOp::FpTrunc, x, ty),
        }
    }

    /// For a 16-bit float. The product is exact, and an inexact sum gets an odd last bit, so only the last rounding counts.
    fn fused_in_double(&mut self, operands: [Value; 3]) -> Value {
        let ty = self.type_of(operands[0]);
        let doubles = self.shaped_like(ty, TypeId::DOUBLE);
        let [x, y, z] = operands.map(|operand| self.cast(CastOp::FpExt, operand, doubles));
        let product = self.binary(FMul, x, y);
        let sum = self.binary(FAdd, product, z);
        // What the sum lost of each summand.
        let z_part = self.binary(FSub, sum, product);
        let product_part = self.binary(FSub, sum, z_part);
        let errors = [(product, product_part), (z, z_part)].map(|(whole, part)| self.binary(FSub, whole, part));
        let (error, zero) = (self.binary(FAdd, errors[0], errors[1]), self.module.zero(doubles));
        let (bits, error_bits) = (self.as_bits(sum), self.as_bits(error));
        let signs = self.binary(Xor, bits, error_bits);
        let overshot = self.binary_with(LShr, signs, 63);
        let truncated = self.binary(Sub, bits, overshot);
        let (odd, is_inexact) = (self.binary_with(Or, truncated, 1), self.cmp(FOne, error, zero));
        let bits = self.select(is_inexact, odd, bits);
        let sum = self.bitcast(bits, doubles);
        self.cast(CastOp::FpTrunc, sum, ty)
    }

    fn with_sign(&mut self, x: Value, sign: Option<Value>) -> Value {
        let (ty, bits) = (self.type_of(x), self.as_bits(x));
        let (sign_bit, others) = self.bounds(self.type_of(bits), self.bits(ty), true);
        let mut result = self.binary(And, bits, others);
        if let Some(sign) = sign {
            let sign = self.as_bits(sign);
            let sign = self.binary(And, sign, sign_bit);
            result = self.binary(Or, result, sign);
        }
        self.bitcast(result, ty)
    }

    fn extreme(&mut self, name: &str, x: Value, y: Value) -> Option<Value> {
        let (ty, is_least) = (self.type_of(x), name.starts_with("min"));
        let mut result = self.pick(if is_least { FOlt } else { FOgt }, x, y);
        if !matches!(name, "minnum" | "maxnum") {
            if self.kind(ty)? == FloatKind::PpcFp128 {
                return None;
            }
            // Equal numbers differ at most in the sign of zero.
            let (are_equal, x_bits, y_bits) = (self.cmp(FOeq, x, y), self.as_bits(x), self.as_bits(y));
            let merged = self.binary(if is_least { Or } else { And }, x_bits, y_bits);
            let merged = self.bitcast(merged, ty);
            result = self.select(are_equal, merged, result);
        }
        if name.ends_with("num") {
            let ignores_second = self.cmp(FUno, y, y);
            return Some(self.select(ignores_second, x, result));
        }
        let (has_nan, quiet_nan) = (self.cmp(FUno, x, y), self.binary(FAdd, x, y));
        Some(self.select(has_nan, quiet_nan, result))
    }

    fn saturating_cast(&mut self, signed: bool, x: Value, ty: TypeId) -> Option<Value> {
        let (float, digits) = (self.type_of(x), self.bits(ty) - u32::from(signed));
        let (least, greatest) = self.bounds(ty, self.bits(ty), signed);
        let low = if signed { self.power_of_two(float, digits, true)? } else { self.module.zero(float) };
        let (high, zero) = (self.power_of_two(float, digits, false)?, self.module.zero(ty));
        let plain = self.cast(if signed { CastOp::FpToSi } else { CastOp::FpToUi }, x, ty);
        let cases = [(FOle, low, least), (FOge, high, greatest), (FUno, x, zero)];
        Some(cases.into_iter().fold(plain, |result, (predicate, limit, saturated)| {
            let applies = self.cmp(predicate, x, limit);
            self.select(applies, saturated, result)
        }))
    }

    /// Without its sign, each class is a range of bit patterns.
    fn classify(&mut self, x: Value, classes: u64, ty: TypeId) -> Option<Value> {
        let kind = self.kind(self.type_of(x)).filter(|&kind| kind != FloatKind::PpcFp128)?;
        let format = Format::of(kind);
        let (normal, infinity, quiet) = (1 << format.exponent_start, format.infinity(), format.quiet_nan());
        // The first pattern of each range, with its bits in `classes` when positive and when negative.
        let ranges = [(0, 6, 5), (1, 7, 4), (normal, 8, 3), (infinity, 9, 2), (infinity + 1, 0, 0), (quiet, 1, 1)];
        let bits = self.as_bits(x);
        let (ints, is_negative) = (self.type_of(bits), self.cmp_with(Slt, bits, 0));
        let others = self.bounds(ints, kind.bits(), true).1;
        let (magnitude, is_positive) = (self.binary(And, bits, others), self.cmp_with(Sge, bits, 0));
        let mut result = self.module.zero(ty);
        for (position, &(first, positive, negative)) in ranges.iter().enumerate() {
            let sign = match (classes >> positive & 1 != 0, classes >> negative & 1 != 0) {
                (false, false) => continue,
                (true, true) => None,
                (true, false) => Some(is_positive),
                (false, true) => Some(is_negative),
            };
            let size = ranges.get(position + 1).map_or(format.sign(), |next| next.0) - first;
            let [first, size] = [first, size].map(|number| with_bits(self, ints, number));
            let offset = self.binary(Sub, magnitude, first);
            let is_within = self.cmp(Ult, offset, size);
            let is_member = sign.map_or(is_within, |sign| self.binary(And, is_within, sign));
            result = self.binary(Or, result, is_member);
        }
        Some(result)
    }

    fn split_fraction(&mut self, x: Value, ty: TypeId) -> Option<Value> {
        let (whole, zero) = (self.like_first("trunc", &[x])?, self.int_like(x, 0));
        let (is_whole, difference) = (self.cmp(FOeq, x, whole), self.binary(FSub, x, whole));
        let fraction = self.select(is_whole, zero, difference);
        let fraction = self.like_first("copysign", &[fraction, x])?;
        Some(self.build_aggregate(ty, &[fraction, whole]))
    }
}
