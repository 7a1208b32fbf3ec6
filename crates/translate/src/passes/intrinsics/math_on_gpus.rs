//! The C library's functions on `float` and `double`, for the back ends that have no such library.

use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2};

use llconv_ir::BinaryOp::*;
use llconv_ir::Predicate::*;
use llconv_ir::{CastOp, Flags, TypeId, Value};

use super::lowering::Lowering;
use crate::build::float_bits::with_bits;
use crate::build::numbers::Numbers;

impl Lowering<'_, '_> {
    pub(super) fn without_library(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        Some(match (name, arguments) {
            ("ldexp", &[x, exponent]) => self.scale(x, exponent)?,
            ("frexp", &[x]) => self.fraction_and_exponent(x, ty)?,
            ("lround" | "llround" | "lrint" | "llrint", &[x]) => {
                let whole = self.like_first(name.trim_start_matches('l'), &[x])?;
                self.cast(CastOp::FpToSi, whole, ty)
            }
            ("round", &[x]) => {
                let whole = self.like_first("trunc", &[x])?;
                let fraction = self.binary(FSub, x, whole);
                let distance = self.like_first("fabs", &[fraction])?;
                let [zero, half, one] = [0.0, 0.5, 1.0].map(|number| self.number_like(x, number));
                let is_far = self.cmp(FOge, distance, half);
                let step = self.select(is_far, one, zero);
                let step = self.like_first("copysign", &[step, x])?;
                self.binary(FAdd, whole, step)
            }
            _ if self.module.types.lanes(ty).is_some() => self.scalarize(name, ty, arguments)?,
            (_, &[x]) if ty == TypeId::FLOAT && self.support.triple.is_gpu() => self.elementary(name, x)?,
            _ => return None,
        })
    }

    /// As exact as the GPU's own instructions are, and only where the newest back ends settle for those.
    fn elementary(&mut self, name: &str, x: Value) -> Option<Value> {
        let (is_nvptx, is_rough) = (self.support.triple.is_nvptx(), self.flags.contains(Flags::AFN));
        match name {
            "exp2" if is_nvptx => self
                .native("nvvm.ex2.approx.f", TypeId::FLOAT, &[x])
                .or_else(|| self.native("nvvm.ex2.approx", TypeId::FLOAT, &[x])),
            "log2" if is_nvptx && is_rough => self.native("nvvm.lg2.approx.f", TypeId::FLOAT, &[x]),
            "sin" | "cos" if is_nvptx && is_rough => self.native(&format!("nvvm.{name}.approx.f"), TypeId::FLOAT, &[x]),
            "log" | "log10" if is_nvptx && is_rough => {
                let (binary, factor) = (self.like_first("log2", &[x])?, if name == "log" { LN_2 } else { LOG10_2 });
                let factor = self.number_like(x, factor);
                Some(self.binary(FMul, binary, factor))
            }
            "exp" if is_nvptx && is_rough => self.power(x, LOG2_E),
            "exp10" if !is_nvptx || is_rough => self.power(x, LOG2_10),
            "tanh" if is_rough => self.hyperbolic_tangent(x),
            _ => None,
        }
    }

    /// For an intrinsic that the target takes for an instruction which is rough, and knows no denormals.
    pub(super) fn refined(&mut self, name: &str, x: Value) -> Option<Value> {
        let ty = self.type_of(x);
        match name {
            _ if self.flags.contains(Flags::AFN) && ty == TypeId::FLOAT => self.native(name, ty, &[x]),
            _ if self.module.types.lanes(ty).is_some() => self.scalarize(name, ty, &[x]),
            "sqrt" => self.root(x),
            "exp" => self.power(x, LOG2_E),
            "exp2" => {
                let [least, shift, back] = [-126.0, 64.0, 0.5f64.powi(64)].map(|it| self.number_like(x, it));
                let (is_tiny, raised) = (self.cmp(FOlt, x, least), self.binary(FAdd, x, shift));
                let exponent = self.select(is_tiny, raised, x);
                let power = self.native(name, ty, &[exponent])?;
                let lowered = self.binary(FMul, power, back);
                Some(self.select(is_tiny, lowered, power))
            }
            _ => {
                let (is_tiny, normal) = self.raised_if_tiny(x, 64);
                let (binary, shift) = (self.native("log2", ty, &[normal])?, self.number_like(x, 64.0));
                let lowered = self.binary(FSub, binary, shift);
                let binary = self.select(is_tiny, lowered, binary);
                let factor = self.number_like(x, if name == "log" { LN_2 } else { LOG10_2 });
                Some(if name == "log2" { binary } else { self.binary(FMul, binary, factor) })
            }
        }
    }

    /// Whether a number is within 2 to the `exponent` of the denormals, and then the number times that.
    fn raised_if_tiny(&mut self, x: Value, exponent: i32) -> (Value, Value) {
        let least = if self.type_of(x) == TypeId::FLOAT { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE };
        let [limit, factor] = [least, 1.0].map(|it| self.number_like(x, it * 2f64.powi(exponent)));
        let (is_tiny, raised) = (self.cmp(FOlt, x, limit), self.binary(FMul, x, factor));
        (is_tiny, self.select(is_tiny, raised, x))
    }

    /// Newton's steps from the instruction's 23 bits. They need room below for what the square misses.
    fn root(&mut self, x: Value) -> Option<Value> {
        let (ty, (room, steps)) = (self.type_of(x), if self.type_of(x) == TypeId::FLOAT { (64, 1) } else { (256, 3) });
        let (is_tiny, x) = self.raised_if_tiny(x, room);
        let [zero, half, back, infinity] =
            [0.0, 0.5, 0.5f64.powi(room / 2), f64::INFINITY].map(|it| self.number_like(x, it));
        let rough = self.native("sqrt", ty, &[x])?;
        let (slope, mut root) = (self.binary(FDiv, half, rough), rough);
        for _ in 0..steps {
            let negated = self.binary(FSub, zero, root);
            let missing = self.like_first("fma", &[negated, root, x])?;
            root = self.like_first("fma", &[missing, slope, root])?;
        }
        let lowered = self.binary(FMul, root, back);
        let (root, bounds) =
            (self.select(is_tiny, lowered, root), [self.cmp(FOgt, x, zero), self.cmp(FOlt, x, infinity)]);
        let is_ordinary = self.binary(And, bounds[0], bounds[1]);
        Some(self.select(is_ordinary, root, rough))
    }

    fn number_like(&mut self, like: Value, number: f64) -> Value {
        let ty = self.type_of(like);
        let bits = if self.bits(ty) == 32 { (number as f32).to_bits().into() } else { number.to_bits() };
        with_bits(self, ty, bits.into())
    }

    /// 2 to the power of `x * factor`. The product keeps what its rounding would lose, which the power would magnify.
    fn power(&mut self, x: Value, factor: f64) -> Option<Value> {
        let rounded = f64::from(factor as f32);
        let [high, low, least, greatest] = [rounded, factor - rounded, -128.0, 128.0].map(|it| self.number_like(x, it));
        let x = self.pick(FUlt, x, greatest);
        let x = self.pick(FUgt, x, least);
        let product = self.binary(FMul, x, high);
        let (whole, zero) = (self.like_first("rint", &[product])?, self.number_like(x, 0.0));
        let negated = self.binary(FSub, zero, whole);
        let fraction = self.like_first("fma", &[x, high, negated])?;
        let fraction = self.like_first("fma", &[x, low, fraction])?;
        let bare = self.elementary("exp2", fraction).or_else(|| self.native("exp2", TypeId::FLOAT, &[fraction]));
        let (power, is_nan) = (bare?, self.cmp(FUno, x, x));
        let whole = self.select(is_nan, zero, whole);
        let exponent = self.cast(CastOp::FpToSi, whole, TypeId::I32);
        self.like_first("ldexp", &[power, exponent])
    }

    /// Near zero the formula cancels, and the tangent is its argument.
    fn hyperbolic_tangent(&mut self, x: Value) -> Option<Value> {
        let [small, one, two, factor] = [1.0 / 128.0, 1.0, 2.0, 2.0 * LOG2_E].map(|it| self.number_like(x, it));
        let exponent = self.binary(FMul, x, factor);
        let power = self.like_first("exp2", &[exponent])?;
        let sum = self.binary(FAdd, power, one);
        let quotient = self.binary(FDiv, two, sum);
        let (tangent, magnitude) = (self.binary(FSub, one, quotient), self.like_first("fabs", &[x])?);
        let is_small = self.cmp(FOlt, magnitude, small);
        Some(self.select(is_small, x, tangent))
    }

    /// Multiplies by three powers of two. The first two leave room below, so only the last product is rounded.
    fn scale(&mut self, mut x: Value, exponent: Value) -> Option<Value> {
        let (ty, mut rest) = (self.type_of(x), self.clamp_to_int(exponent));
        let is_scalar = self.module.types.lanes(ty).is_none();
        if is_scalar
            && self.support.triple.architecture == llconv_ir::Architecture::AmdGcn
            && let Some(scaled) = self.native("amdgcn.ldexp", ty, &[x, rest])
        {
            return Some(scaled);
        }
        let (format, bits) = (self.format(ty)?, self.bits(ty));
        let ints = self.ints_like(ty, bits);
        let (greatest, least) = (i64::from(format.bias()), 1 - i64::from(format.bias()));
        let steps_down = [least + i64::from(format.fraction) + 1; 2].map(Some);
        for step_down in steps_down.into_iter().chain([None]) {
            let (is_above, is_below) = (self.cmp_with(Sgt, rest, greatest), self.cmp_with(Slt, rest, least));
            let [up, down, none] = [greatest, step_down.unwrap_or(least), 0].map(|it| self.int_like(rest, it));
            let step = self.select(is_below, down, if step_down.is_some() { none } else { rest });
            let step = self.select(is_above, up, step);
            let biased = self.binary_with(Add, step, greatest);
            let biased = self.resize(biased, ints, false);
            let power = self.binary_with(Shl, biased, format.fraction.into());
            let power = self.bitcast(power, ty);
            x = self.binary(FMul, x, power);
            rest = if step_down.is_some() { self.binary(Sub, rest, step) } else { rest };
        }
        Some(x)
    }

    fn fraction_and_exponent(&mut self, x: Value, pair: TypeId) -> Option<Value> {
        let (ty, exponent_type) = (self.type_of(x), self.module.types.member(pair, 1)?);
        let format = self.format(ty)?;
        let (shift, all_ones) = (i64::from(format.fraction), (1 << format.exponent_bits) - 1);
        let field_of = |this: &mut Self, bits: Value| {
            let shifted = this.binary_with(LShr, bits, shift);
            this.binary_with(And, shifted, all_ones)
        };
        let own_bits = self.as_bits(x);
        let own_field = field_of(self, own_bits);
        let (is_tiny, factor) = (self.cmp_with(Eq, own_field, 0), self.power_of_two(ty, format.fraction, false)?);
        let raised = self.binary(FMul, x, factor);
        let normal = self.select(is_tiny, raised, x);
        let bits = self.as_bits(normal);
        let (field, half) = (field_of(self, bits), i64::from(format.bias()) - 1);
        let biases = [half + shift, half].map(|bias| self.int_like(bits, bias));
        let bias = self.select(is_tiny, biases[0], biases[1]);
        let (exponent, rest) = (self.binary(Sub, field, bias), self.binary_with(And, bits, !(all_ones << shift)));
        let fraction = self.binary_with(Or, rest, half << shift);
        let fraction = self.bitcast(fraction, ty);
        // Zero, infinity and NaN have the least or the greatest field.
        let lowered = self.binary_with(Sub, field, 1);
        let (is_special, zero) = (self.cmp_with(Uge, lowered, all_ones - 1), self.int_like(bits, 0));
        let (fraction, exponent) = (self.select(is_special, normal, fraction), self.select(is_special, zero, exponent));
        let exponent = self.resize(exponent, exponent_type, true);
        Some(self.build_aggregate(pair, &[fraction, exponent]))
    }
}
