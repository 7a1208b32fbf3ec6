//! Draws types, and values that an operation is defined for.

use llconv_ir::FloatKind::{self, *};

use super::edge_values::COUNT;
use super::types::{I8, I32, I64, Scalar, Type, Value, float, int, list};
use super::writer::Writer;

/// Ordinary types are listed more often.
pub const WIDTHS: &[u32] = &[1, 3, 8, 8, 12, 16, 16, 24, 32, 32, 32, 33, 48, 64, 64, 64, 65, 128, 128, 256];
pub const WORDS: &[u32] = &[8, 16, 32, 64];
pub const FLOATS: &[FloatKind] = &[Half, Half, BFloat, Float, Float, Float, Double, Double, Double, X86Fp80, Fp128];

/// The most lanes that a vector has.
const LANES: usize = 32;

/// `bfloat` rounds through this function, which libgcc 12 lacks.
const ROUND_TO_BFLOAT: &str = "
define weak bfloat @__truncsfbf2(float %x) noinline {
  %bits = bitcast float %x to i32
  %high = lshr i32 %bits, 16
  %odd = and i32 %high, 1
  %bias = add i32 %odd, 32767
  %sum = add i32 %bits, %bias
  %rounded = lshr i32 %sum, 16
  %is_nan = fcmp uno float %x, %x
  %quiet = or i32 %high, 64
  %chosen = select i1 %is_nan, i32 %quiet, i32 %rounded
  %short = trunc i32 %chosen to i16
  %result = bitcast i16 %short to bfloat
  ret bfloat %result
}";

impl Writer {
    pub fn int_type(&mut self, widths: &[u32]) -> Type {
        int(self.pick(widths))
    }

    pub fn float_type(&mut self, kinds: &[FloatKind]) -> Type {
        let kind = self.pick(kinds);
        if kind == BFloat {
            self.share(ROUND_TO_BFLOAT);
        }
        float(kind)
    }

    pub fn number_type(&mut self) -> Type {
        if self.one_in(3) { self.float_type(FLOATS) } else { self.int_type(WIDTHS) }
    }

    /// A number that a vector register can hold.
    pub fn lane_type(&mut self) -> Type {
        if self.one_in(3) { self.float_type(&[Half, Float, Float, Double]) } else { self.int_type(WORDS) }
    }

    pub fn vector_of(&mut self, element: Type) -> Type {
        let counts: &[u32] = if element.bits() > 64 { &[1, 2, 2] } else { &[1, 2, 2, 3, 4, 4, 4, 8] };
        element.times(self.pick(counts))
    }

    pub fn maybe_vector_of(&mut self, element: Type) -> Type {
        if self.one_in(4) { self.vector_of(element) } else { element }
    }

    pub fn any_type(&mut self) -> Type {
        let element = self.number_type();
        self.maybe_vector_of(element)
    }

    pub fn constant(&mut self, ty: Type) -> Value {
        let edges = ty.edges();
        let lanes: Vec<&String> = (0..ty.count()).map(|_| self.dice.choice(&edges).unwrap()).collect();
        match ty.lanes.is_none() || self.one_in(3) {
            true => ty.splat(lanes[0]),
            false => ty.named(format!("<{}>", list(lanes.iter().map(|lane| ty.element().named(lane))))),
        }
    }

    /// Edge values that no optimiser can know.
    pub fn loaded(&mut self, ty: Type) -> Value {
        let (element, edges) = (ty.element(), ty.edges());
        // Any odd step visits all, and makes neighbours unlike.
        let members = list((0..COUNT + LANES).map(|at| element.named(&edges[at * 13 % COUNT])));
        self.share(format!("@edges.{element} = constant [{} x {element}] [{members}]", COUNT + LANES));
        let load = |this: &mut Self, ty: Type| {
            let index = this.random(COUNT.ilog2(), I64);
            let address = this.instruction(format!("getelementptr inbounds {element}, ptr @edges.{element}, {index}"));
            this.emit(ty, format!("load {ty}, ptr {address}, align 1"))
        };
        if ty.lanes.is_none() || ty.fills_bytes() {
            return load(self, ty);
        }
        (0..ty.count()).fold(ty.named("poison"), |vector, lane| {
            let number = load(self, element);
            self.emit(ty, format!("insertelement {vector}, {number}, i32 {lane}"))
        })
    }

    /// Edge values, literal or loaded, or an earlier result.
    pub fn operand(&mut self, ty: Type) -> Value {
        let alike: Vec<&Value> = self.body.values.iter().filter(|value| value.ty.lanes == ty.lanes).collect();
        match (self.dice.u8(..6), self.dice.choice(alike).cloned()) {
            (0, _) => self.constant(ty),
            (1 | 2, Some(earlier)) if !ty.is_float() => self.resize(&earlier, ty),
            _ => self.loaded(ty),
        }
    }

    /// An integer of less than half the width, or a float from -8 to 7. Their products are exact.
    pub fn small(&mut self, ty: Type, is_signed: bool) -> Value {
        let bits = if ty.is_float() { self.loaded(ty.of(I8)) } else { self.operand(ty) };
        let small = self.binary_with(if is_signed { "ashr" } else { "lshr" }, &bits, bits.ty.bits() / 2 + 1);
        self.cast("sitofp", &small, ty)
    }

    /// Neither 0 nor, if it is signed, -1.
    pub fn divisor(&mut self, ty: Type, is_signed: bool) -> Value {
        let value = self.operand(ty);
        let moved = if is_signed { self.binary_with("add", &value, 1) } else { value.clone() };
        let is_allowed = self.compare("ugt", &moved, &ty.splat(u8::from(is_signed)));
        self.select(&is_allowed, &value, &ty.splat(1))
    }

    /// Less than the width.
    pub fn shift(&mut self, ty: Type) -> Value {
        let value = self.operand(ty);
        let low = self.binary_with("and", &value, (1 << ty.bits().ilog2()) - 1);
        let is_allowed = self.compare("ult", &value, &ty.splat(ty.bits()));
        self.select(&is_allowed, &value, &low)
    }

    /// A float whose magnitude is below 2 to the power of `digits`, and which is negative only if it `is_signed`.
    pub fn in_range(&mut self, ty: Type, digits: u32, is_signed: bool) -> Value {
        let (value, zero) = (self.loaded(ty), ty.named("zeroinitializer"));
        let (bias, exponent_start): (u128, u32) = match ty.scalar {
            Scalar::Float(Half) => (15, 10),
            Scalar::Float(BFloat) => (127, 7),
            Scalar::Float(Float) => (127, 23),
            Scalar::Float(Double) => (1023, 52),
            Scalar::Float(X86Fp80) => (16383, 64),
            _ => (16383, 112),
        };
        let limit = (bias + u128::from(digits)).min(2 * bias + 1) << exponent_start;
        let mut bits = self.cast("bitcast", &value, ty.as_ints());
        if is_signed {
            bits = self.binary_with("and", &bits, u128::MAX >> (129 - ty.bits()));
        }
        let is_allowed = self.compare("ult", &bits, &bits.ty.splat(limit));
        self.select(&is_allowed, &value, &zero)
    }

    /// How many of a vector's lanes are enabled.
    pub fn length(&mut self, ty: Type) -> Value {
        let number = self.random(8, I32);
        self.binary_with("urem", &number, ty.count() + 1)
    }
}
