//! Expansions of floating-point intrinsics, into instructions or calls to the C library.

use llconv_ir::BinaryOp::*;
use llconv_ir::Predicate::*;
use llconv_ir::{Access, CastOp, FloatKind, Release, Type, TypeId, Value};

use super::lowering::Lowering;
use super::support::Architecture;

/// Intrinsics that have the name of their function in the C library.
const IN_LIBRARY: &str = "sqrt sin cos tan asin acos atan atan2 sinh cosh tanh pow exp exp2 exp10 log log2 log10 fma floor ceil \
    trunc rint nearbyint round lrint llrint lround llround ldexp";

/// Where the exponent starts among the bits of a float, and how many it has.
fn exponent_field(kind: FloatKind) -> (u32, u32) {
    match kind {
        FloatKind::Half => (10, 5),
        FloatKind::BFloat => (7, 8),
        FloatKind::Float => (23, 8),
        // The leading double of a `ppc_fp128` lies in its low bits.
        FloatKind::Double | FloatKind::PpcFp128 => (52, 11),
        FloatKind::X86Fp80 => (64, 15),
        FloatKind::Fp128 => (112, 15),
    }
}

impl Lowering<'_, '_> {
    pub(super) fn float(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        Some(match (name, arguments) {
            ("fabs", &[x]) if self.kind(ty)? != FloatKind::PpcFp128 => self.with_sign(x, None),
            ("copysign", &[x, sign]) if self.kind(ty)? != FloatKind::PpcFp128 => self.with_sign(x, Some(sign)),
            // Up to LLVM 4 the root of a negative number is undefined.
            ("sqrt", &[x]) if self.support.target < Release::V5 && !self.support.is_named(name) => {
                let (root, zero, nan) = (self.native(name, ty, arguments)?, self.module.zero(ty), self.quiet_nan(ty)?);
                let is_negative = self.cmp(FOlt, x, zero);
                self.select(is_negative, nan, root)
            }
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
                self.cast(CastOp::FpExt, value, ty)
            }
            ("convert.to.fp16", &[x]) => {
                let half = self.module.types_mut().intern(Type::Float(FloatKind::Half));
                let value = self.cast(CastOp::FpTrunc, x, half);
                self.bitcast(value, ty)
            }
            ("sincos", &[x]) => {
                let parts = [self.like_first("sin", &[x])?, self.like_first("cos", &[x])?];
                self.build_aggregate(ty, &parts)
            }
            ("modf", &[x]) => self.split_fraction(x, ty)?,
            ("frexp", &[x]) => self.split_exponent(x, ty)?,
            ("powi", &[x, exponent]) if self.support.consumer.math_prefix.is_some() => {
                self.library("powi", ty, &[x, exponent])?
            }
            ("fabs" | "copysign", _) => self.library(name, ty, arguments)?,
            _ if IN_LIBRARY.split(' ').any(|known| known == name) => self.library(name, ty, arguments)?,
            _ => return None,
        })
    }

    fn kind(&self, ty: TypeId) -> Option<FloatKind> {
        self.module.types.float_kind(self.module.types.scalar(ty))
    }

    /// Infinity if the type cannot hold it.
    fn power_of_two(&mut self, ty: TypeId, exponent: u32, is_negative: bool) -> Option<Value> {
        let kind = self.kind(ty)?;
        let (start, width) = exponent_field(kind);
        let biased = u128::from(exponent.saturating_add((1 << (width - 1)) - 1).min((1 << width) - 1));
        let bits = (u128::from(is_negative) << width | biased) << start | u128::from(kind == FloatKind::X86Fp80) << 63;
        Some(self.pattern(ty, |bit| bits >> bit & 1 != 0))
    }

    fn quiet_nan(&mut self, ty: TypeId) -> Option<Value> {
        let (start, width) = exponent_field(self.kind(ty)?);
        Some(self.pattern(ty, |bit| (start - 2..start + width).contains(&bit)))
    }

    /// Hides a value from the optimiser.
    pub(super) fn through_memory(&mut self, value: Value) -> Value {
        let (ty, access) = (self.type_of(value), Access { volatile: true, ..Access::plain(None) });
        let slot = self.stack_slot(ty);
        self.store(value, slot, access);
        self.load(ty, slot, access)
    }

    fn stack_slot(&mut self, ty: TypeId) -> Value {
        let space = llconv_ir::DataLayout::parse(&self.module.data_layout, self.module.release).alloca_space;
        self.in_entry_block(|b| b.alloca(ty, None, space))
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
        let ((start, width), leading) = (exponent_field(kind), u128::from(kind == FloatKind::X86Fp80) << 63);
        let (normal, infinity) = (1u128 << start, ((1u128 << width) - 1) << start | leading);
        let quiet = infinity | 1 << (start - 1 - u32::from(leading != 0));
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
            let size = ranges.get(position + 1).map_or(1 << (start + width), |next| next.0) - first;
            let [first, size] = [first, size].map(|number| self.pattern(ints, |bit| number >> bit & 1 != 0));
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

    fn split_exponent(&mut self, x: Value, ty: TypeId) -> Option<Value> {
        let (float, int) = (self.type_of(x), self.module.types.member(ty, 1)?);
        let is_vector = self.module.types.lanes(float).is_some();
        let lanes = if is_vector { self.lanes_of(x)? } else { vec![x] };
        let (slot, mut fractions, mut exponents) = (self.stack_slot(TypeId::I32), Vec::new(), Vec::new());
        for lane in lanes {
            fractions.push(self.library("frexp", self.type_of(lane), &[lane, slot])?);
            let (exponent, scalar) = (self.load(TypeId::I32, slot, Access::plain(None)), self.module.types.scalar(int));
            exponents.push(self.resize(exponent, scalar, true));
        }
        let parts = [(float, fractions), (int, exponents)]
            .map(|(ty, lanes)| if is_vector { self.build_vector(ty, &lanes) } else { lanes[0] });
        Some(self.build_aggregate(ty, &parts))
    }

    /// The first argument's type picks the function. The small floats are computed as `float`.
    fn library(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        if self.module.types.lanes(ty).is_some() {
            return self.scalarize(name, ty, arguments);
        }
        let float = self.type_of(*arguments.first()?);
        let suffix = match (self.kind(float)?, self.support.architecture) {
            (_, Architecture::Gpu) if self.support.consumer.math_prefix.is_none() => return None,
            (FloatKind::Half | FloatKind::BFloat | FloatKind::Float, _) => "f",
            (FloatKind::Double, _) => "",
            (FloatKind::Fp128, Architecture::X86) => "f128",
            _ => "l",
        };
        let wide = if suffix == "f" { TypeId::FLOAT } else { float };
        let widened = arguments.iter().map(|&argument| match self.module.types[self.type_of(argument)] {
            Type::Float(_) => self.cast(CastOp::FpExt, argument, wide),
            Type::Int(_) => self.clamp_to_int(argument),
            _ => argument,
        });
        let arguments: Vec<Value> = widened.collect();
        let prefix = self.support.consumer.math_prefix.unwrap_or_default();
        if ty == float {
            let result = self.call_library(&format!("{prefix}{name}{suffix}"), wide, &arguments)?;
            return Some(self.cast(CastOp::FpTrunc, result, ty));
        }
        // `long long` has the same width everywhere.
        let result =
            self.call_library(&format!("{prefix}ll{}{suffix}", name.trim_start_matches('l')), TypeId::I64, &arguments)?;
        Some(self.resize(result, ty, true))
    }

    fn clamp_to_int(&mut self, mut value: Value) -> Value {
        let ty = self.type_of(value);
        if self.bits(ty) > 32 {
            let (least, greatest) = self.bounds(ty, 32, true);
            value = self.pick(Slt, value, greatest);
            value = self.pick(Sgt, value, least);
        }
        self.resize(value, TypeId::I32, true)
    }
}
