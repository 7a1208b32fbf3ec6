//! Expansions of integer and fixed-point intrinsics, for any width and for vectors.

use llconv_ir::BinaryOp::{self, *};
use llconv_ir::Predicate::*;
use llconv_ir::{TypeId, Value};

use super::lowering::Lowering;
use crate::build::numbers::Numbers;
use crate::facts::back_ends::BackEndFeature;

impl Lowering<'_, '_> {
    pub(super) fn integer(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        let signed = name.starts_with('s');
        Some(match (name, arguments) {
            ("abs", &[x, _]) => self.magnitude(x),
            ("smax", &[x, y]) => self.pick(Sgt, x, y),
            ("smin", &[x, y]) => self.pick(Slt, x, y),
            ("umax", &[x, y]) => self.pick(Ugt, x, y),
            ("umin", &[x, y]) => self.pick(Ult, x, y),
            ("scmp" | "ucmp", &[x, y]) => {
                let [above, below] = if signed { [Sgt, Slt] } else { [Ugt, Ult] }.map(|predicate| {
                    let holds = self.cmp(predicate, x, y);
                    self.resize(holds, ty, false)
                });
                self.binary(Sub, above, below)
            }
            ("fshl" | "fshr", &[high, low, amount]) => self.funnel_shift(name == "fshl", high, low, amount),
            ("sadd.sat" | "uadd.sat", &[x, y]) => self.saturating(Add, signed, x, y),
            ("ssub.sat" | "usub.sat", &[x, y]) => self.saturating(Sub, signed, x, y),
            ("sshl.sat" | "ushl.sat", &[x, y]) => self.saturating(Shl, signed, x, y),
            ("sadd.with.overflow" | "uadd.with.overflow", &[x, y]) => self.with_overflow(Add, signed, ty, x, y),
            ("ssub.with.overflow" | "usub.with.overflow", &[x, y]) => self.with_overflow(Sub, signed, ty, x, y),
            ("smul.with.overflow" | "umul.with.overflow", &[x, y]) => self.with_overflow(Mul, signed, ty, x, y),
            ("smul.fix" | "umul.fix" | "smul.fix.sat" | "umul.fix.sat", &[x, y, scale])
            | ("sdiv.fix" | "udiv.fix" | "sdiv.fix.sat" | "udiv.fix.sat", &[x, y, scale]) => {
                self.fixed_point(name, x, y, scale)?
            }
            ("bitreverse", &[x]) => self.reverse(x, 1),
            ("bswap", &[x]) => self.reverse(x, 8),
            ("ctpop", &[x]) => self.population(x),
            ("ctlz", &[x, _]) => {
                let steps = (0..self.bits(ty).next_power_of_two().ilog2()).map(|step| 1 << step);
                let smeared = steps.fold(x, |x, step| {
                    let shifted = self.binary_with(LShr, x, step);
                    self.binary(Or, x, shifted)
                });
                let leading = self.binary_with(Xor, smeared, -1);
                self.like_first("ctpop", &[leading])?
            }
            ("cttz", &[x, _]) => {
                let (inverted, less) = (self.binary_with(Xor, x, -1), self.binary_with(Add, x, -1));
                let trailing = self.binary(And, inverted, less);
                self.like_first("ctpop", &[trailing])?
            }
            ("clmul", &[x, y]) => self.carryless_product(x, y),
            ("pdep" | "pext", &[x, mask]) => self.move_bits(name == "pdep", x, mask),
            _ => return None,
        })
    }

    fn magnitude(&mut self, x: Value) -> Value {
        let is_negative = self.cmp_with(Slt, x, 0);
        self.negate_if(is_negative, x)
    }

    /// The least and the greatest integer of `bits` bits, in a type at least as wide.
    pub(super) fn bounds(&mut self, ty: TypeId, bits: u32, signed: bool) -> (Value, Value) {
        let digits = bits - u32::from(signed);
        (self.pattern(ty, |bit| signed && bit >= digits), self.pattern(ty, |bit| bit < digits))
    }

    fn funnel_shift(&mut self, is_left: bool, high: Value, low: Value, amount: Value) -> Value {
        let bits = i64::from(self.bits(self.type_of(high)));
        if bits == 1 {
            return if is_left { high } else { low };
        }
        let amount = if bits.count_ones() == 1 {
            self.binary_with(And, amount, bits - 1)
        } else {
            self.binary_with(URem, amount, bits)
        };
        if self.type_of(high) == TypeId::I16 && self.support.target().has(BackEndFeature::X86UnmasksDoubleShifts) {
            let [high, low, amount] = [high, low, amount].map(|value| self.resize(value, TypeId::I32, false));
            let high = self.binary_with(Shl, high, 16);
            let both = self.binary(Or, high, low);
            let moved = self.binary(if is_left { Shl } else { LShr }, both, amount);
            let half = if is_left { self.binary_with(LShr, moved, 16) } else { moved };
            return self.resize(half, TypeId::I16, false);
        }
        let most = self.int_like(amount, bits - 1);
        let rest = self.binary(Sub, most, amount);
        // The other half moves in two steps, because a shift by the whole width is undefined.
        let ((forward, kept), (backward, other)) =
            if is_left { ((Shl, high), (LShr, low)) } else { ((LShr, low), (Shl, high)) };
        let (kept, other) = (self.binary(forward, kept, amount), self.binary_with(backward, other, 1));
        let other = self.binary(backward, other, rest);
        self.binary(Or, kept, other)
    }

    /// The wrapped result, and whether it overflowed.
    fn overflowing(&mut self, op: BinaryOp, signed: bool, x: Value, y: Value) -> (Value, Value) {
        let result = self.binary(op, x, y);
        let overflowed = match (op, signed) {
            (Add, false) => self.cmp(Ult, result, x),
            (Sub, false) => self.cmp(Ult, x, y),
            (Add | Sub, true) => {
                let (fell, should_fall) =
                    (self.cmp(Slt, result, x), self.cmp_with(if op == Add { Slt } else { Sgt }, y, 0));
                self.binary(Xor, fell, should_fall)
            }
            (Shl, _) => {
                let restored = self.binary(if signed { AShr } else { LShr }, result, y);
                self.cmp(Ne, restored, x)
            }
            _ => self.product_overflows(signed, x, y),
        };
        (result, overflowed)
    }

    fn product_overflows(&mut self, signed: bool, x: Value, y: Value) -> Value {
        let (ty, bits) = (self.type_of(x), self.bits(self.type_of(x)));
        let wide = self.ints_like(ty, if bits <= 32 { 2 * bits } else { bits }.next_power_of_two().max(8));
        let [wide_x, wide_y] = [x, y].map(|value| {
            let magnitude = if signed { self.magnitude(value) } else { value };
            self.resize(magnitude, wide, false)
        });
        let (product, mut limit) = (self.binary(Mul, wide_x, wide_y), self.bounds(wide, bits, signed).1);
        if signed {
            let signs = self.binary(Xor, x, y);
            let is_negative = self.cmp_with(Slt, signs, 0);
            let one_more = self.resize(is_negative, wide, false);
            limit = self.binary(Add, limit, one_more);
        }
        let is_too_great = self.cmp(Ugt, product, limit);
        if bits <= 32 {
            return is_too_great;
        }
        let wrapped = self.unsigned_product_wraps(wide_x, wide_y, product);
        self.binary(Or, is_too_great, wrapped)
    }

    /// By halves, since old back ends cannot multiply at twice the width.
    fn unsigned_product_wraps(&mut self, x: Value, y: Value, product: Value) -> Value {
        let half = self.bits(self.type_of(x)) / 2;
        let ty = self.type_of(x);
        let mask = self.pattern(ty, |bit| bit < half);
        let [(x_high, x_low), (y_high, y_low)] =
            [x, y].map(|v| (self.binary_with(LShr, v, half.into()), self.binary(And, v, mask)));
        let [top, left, right, bottom] =
            [(x_high, y_high), (x_high, y_low), (x_low, y_high), (x_low, y_low)].map(|(a, b)| self.binary(Mul, a, b));
        let middle = self.binary(Add, left, right);
        let spilled = self.binary_with(LShr, middle, half.into());
        let excess = self.binary(Or, top, spilled);
        let (has_excess, carried) = (self.cmp_with(Ne, excess, 0), self.cmp(Ult, product, bottom));
        self.binary(Or, has_excess, carried)
    }

    fn with_overflow(&mut self, op: BinaryOp, signed: bool, ty: TypeId, x: Value, y: Value) -> Value {
        let (result, overflowed) = self.overflowing(op, signed, x, y);
        self.build_aggregate(ty, &[result, overflowed])
    }

    fn saturating(&mut self, op: BinaryOp, signed: bool, x: Value, y: Value) -> Value {
        let (ty, (result, overflowed)) = (self.type_of(x), self.overflowing(op, signed, x, y));
        let (least, greatest) = self.bounds(ty, self.bits(ty), signed);
        let bound = match (signed, op) {
            (false, Sub) => least,
            (false, _) => greatest,
            (true, _) => {
                let is_negative = self.cmp_with(Slt, x, 0);
                self.select(is_negative, least, greatest)
            }
        };
        self.select(overflowed, bound, result)
    }

    /// Rounds toward negative infinity, as LLVM's back ends do.
    fn fixed_point(&mut self, name: &str, x: Value, y: Value, scale: Value) -> Option<Value> {
        let (ty, signed, scale) = (self.type_of(x), name.starts_with('s'), self.module.as_i64(scale)?);
        let width = (2 * self.bits(ty)).next_power_of_two().max(8);
        let wide = self.ints_like(ty, width);
        let [x, y] = [x, y].map(|value| self.resize(value, wide, signed));
        let mut result = if name.contains("mul") {
            let product = self.binary(Mul, x, y);
            self.binary_with(if signed { AShr } else { LShr }, product, scale)
        } else {
            let scaled = self.binary_with(Shl, x, scale);
            if signed { self.floored_quotient(scaled, y) } else { self.binary(UDiv, scaled, y) }
        };
        if name.ends_with(".sat") {
            let (least, greatest) = self.bounds(wide, self.bits(ty), signed);
            result = self.pick(if signed { Slt } else { Ult }, result, greatest);
            result = self.pick(if signed { Sgt } else { Ugt }, result, least);
        }
        Some(self.resize(result, ty, signed))
    }

    fn floored_quotient(&mut self, x: Value, y: Value) -> Value {
        let (quotient, remainder, signs) = (self.binary(SDiv, x, y), self.binary(SRem, x, y), self.binary(Xor, x, y));
        let (is_inexact, is_negative) = (self.cmp_with(Ne, remainder, 0), self.cmp_with(Slt, signs, 0));
        let was_rounded_up = self.binary(And, is_inexact, is_negative);
        let ty = self.type_of(x);
        let correction = self.resize(was_rounded_up, ty, false);
        self.binary(Sub, quotient, correction)
    }

    /// Widens to a power of two, and folds `step` over the sizes of group from `first` up, each with the mask of every other group.
    fn by_groups(&mut self, x: Value, first: u32, step: impl Fn(&mut Self, Value, i64, Value) -> Value) -> Value {
        let (ty, width) = (self.type_of(x), self.bits(self.type_of(x)).next_power_of_two().max(8));
        let wide = self.ints_like(ty, width);
        let x = self.resize(x, wide, false);
        (first.ilog2()..width.ilog2()).fold(x, |x, level| {
            let mask = self.pattern(wide, |bit| bit >> level & 1 == 0);
            let upper = self.binary_with(LShr, x, 1 << level);
            let upper = self.binary(And, upper, mask);
            let lower = self.binary(And, x, mask);
            step(self, lower, 1 << level, upper)
        })
    }

    /// Reverses the order of the groups of `group` bits.
    fn reverse(&mut self, x: Value, group: u32) -> Value {
        let ty = self.type_of(x);
        let mut reversed = self.by_groups(x, group, |this, lower, size, upper| {
            let raised = this.binary_with(Shl, lower, size);
            this.binary(Or, raised, upper)
        });
        let padding = self.bits(self.type_of(reversed)) - self.bits(ty);
        if padding > 0 {
            reversed = self.binary_with(LShr, reversed, padding.into());
        }
        self.resize(reversed, ty, false)
    }

    fn population(&mut self, x: Value) -> Value {
        let count = self.by_groups(x, 1, |this, lower, _, upper| this.binary(Add, lower, upper));
        let ty = self.type_of(x);
        self.resize(count, ty, false)
    }

    /// One bit of a value, as 0 or 1.
    fn bit(&mut self, x: Value, position: Value) -> Value {
        let shifted = self.binary(LShr, x, position);
        self.binary_with(And, shifted, 1)
    }

    fn carryless_product(&mut self, x: Value, y: Value) -> Value {
        let ty = self.type_of(x);
        (0..self.bits(ty)).fold(self.int_like(x, 0), |sum, position| {
            let mask = self.pattern(ty, |bit| bit == position);
            let factor = self.binary(And, y, mask);
            let term = self.binary(Mul, x, factor);
            self.binary(Xor, sum, term)
        })
    }

    /// Spreads the low bits of `x` over those of the mask, or gathers them from there.
    fn move_bits(&mut self, deposits: bool, x: Value, mask: Value) -> Value {
        let (mut result, mut packed) = (self.int_like(x, 0), self.int_like(x, 0));
        for position in 0..self.bits(self.type_of(x)) {
            let spread = self.int_like(x, position.into());
            let (from, to) = if deposits { (packed, spread) } else { (spread, packed) };
            let (is_chosen, bit) = (self.bit(mask, spread), self.bit(x, from));
            let chosen = self.binary(And, bit, is_chosen);
            let moved = self.binary(Shl, chosen, to);
            (result, packed) = (self.binary(Or, result, moved), self.binary(Add, packed, is_chosen));
        }
        result
    }
}
