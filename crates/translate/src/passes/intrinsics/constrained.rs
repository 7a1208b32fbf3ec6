//! Constrained floating point in plain operations.
//!
//! Each operation is *pinned*: its operands come from volatile loads, and its result goes to a volatile store. So it is
//! never folded, merged or deleted, and it runs where it stands, under the rounding mode of that moment.

use llconv_ir::BinaryOp::{FAdd, FDiv, FSub, Shl, Xor};
use llconv_ir::Predicate::{self, *};
use llconv_ir::{Access, CastOp, FloatKind, TypeId, Value};

use super::lowering::Lowering;
use super::{DEFAULT_ENVIRONMENT, PINNED, history};
use crate::build::numbers::Numbers;
use crate::build::slots::shared_slot;
use crate::facts::float_environment::{converts_to_unsigned, has_environment};

impl Lowering<'_, '_> {
    pub(super) fn constrained(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        let operation = name.strip_prefix("experimental.constrained.")?;
        let is_mode = |&value: &Value| self.text(value).is_some_and(|text| text.contains(&b'.'));
        let (operands, modes) = arguments.split_at(arguments.iter().position(is_mode)?);
        if !has_environment(self.support.triple) {
            return self.plain(operation, ty, operands);
        }
        let is_default = |&mode: &Value| matches!(self.text(mode), Some(b"round.tonearest" | b"fpexcept.ignore"));
        let is_emulated = |ty: TypeId| self.support.is_emulated(&self.module.types, ty);
        if (is_emulated(ty) || is_emulated(self.type_of(*operands.first()?))) && !modes.iter().all(is_default) {
            let construct =
                "constrained arithmetic on a 16-bit float, which will round to nearest and raise too little";
            self.log.report(&DEFAULT_ENVIRONMENT, construct);
        }
        self.log.applied(&PINNED);
        if self.lane_count(ty).is_none() {
            return self.strictly(operation, ty, operands);
        }
        // A back end would fill a short vector with lanes that raise exceptions of their own.
        let scalar = self.module.types.scalar(ty);
        let lanes = (0..self.lane_count(ty)?).map(|lane| {
            let operands: Vec<Value> = operands.iter().map(|&operand| self.lane(operand, lane)).collect();
            self.strictly(operation, scalar, &operands)
        });
        let lanes: Vec<Value> = lanes.collect::<Option<_>>()?;
        Some(self.build_vector(ty, &lanes))
    }

    /// Avoids the plain operations that back ends compile for the default environment only.
    fn strictly(&mut self, operation: &str, ty: TypeId, operands: &[Value]) -> Option<Value> {
        match (operation, operands) {
            ("fcmp" | "fcmps", &[x, y, predicate]) => {
                let predicate = self.predicate(predicate, true)?;
                if operation == "fcmp" { self.compare_quietly(predicate, x, y) } else { self.signal(predicate, x, y) }
            }
            ("minnum" | "maxnum" | "minimum" | "maximum", &[x, y]) => self.quiet_extreme(operation, x, y),
            ("fptoui", &[x]) if !converts_to_unsigned(self.support.triple) => self.unsigned_of(x, ty),
            // The conversion may end by subtracting a bias, which gives -0 when rounding downward.
            ("sitofp" | "uitofp", &[x]) => {
                let converted = self.pinned(operands, |this, pinned| this.plain(operation, ty, pinned))?;
                let (is_zero, zero) = (self.cmp_with(Eq, x, 0), self.module.zero(ty));
                Some(self.select(is_zero, zero, converted))
            }
            // The usual expansion holds only when rounding to nearest.
            ("roundeven", _) if !self.has_natively(operation, ty) => {
                self.pinned(operands, |this, x| this.library_function(operation, ty, x))
            }
            // Nothing can tell that the operand is negative, so it needs no guard.
            ("sqrt", _) if self.has_natively(operation, ty) => {
                self.pinned(operands, |this, x| this.native(operation, ty, x))
            }
            _ => self.pinned(operands, |this, pinned| this.plain(operation, ty, pinned)),
        }
    }

    fn has_natively(&self, name: &str, ty: TypeId) -> bool {
        history::in_release(name, self.support.target()).next().is_some()
            && self.support.accepts(&self.module.types, name, ty, &[ty])
    }

    fn pinned(
        &mut self,
        operands: &[Value],
        compute: impl FnOnce(&mut Self, &[Value]) -> Option<Value>,
    ) -> Option<Value> {
        let access = Access { volatile: true, ..Access::plain(None) };
        let reloaded = operands.iter().map(|&operand| {
            let slot = self.pin(operand, access);
            let ty = self.type_of(operand);
            self.load(ty, slot, access)
        });
        let reloaded: Vec<Value> = reloaded.collect();
        let result = compute(self, &reloaded)?;
        // The load rounds what the x87 would keep wider.
        let (slot, ty) = (self.pin(result, access), self.type_of(result));
        Some(self.load(ty, slot, access))
    }

    /// Stores a value in a slot, and returns that. No expansion holds one for long, so one for each type will do.
    fn pin(&mut self, value: Value, access: Access) -> Value {
        let (ty, space) = (self.type_of(value), self.support.layout.alloca_space);
        let slot = shared_slot(self, ty, space);
        self.store(value, slot, access);
        slot
    }

    fn compare(&mut self, predicate: Predicate, x: Value, y: Value) -> Option<Value> {
        self.pinned(&[x, y], |this, pair| Some(this.cmp(predicate, pair[0], pair[1])))
    }

    /// Whether either is NaN, and both with zeros in their place if so.
    fn without_nans(&mut self, x: Value, y: Value) -> Option<(Value, [Value; 2])> {
        let (is_unordered, zero) = (self.compare(FUno, x, y)?, self.int_like(x, 0));
        Some((is_unordered, [x, y].map(|operand| self.select(is_unordered, zero, operand))))
    }

    /// Only the tests for equality and for NaN are quiet on every machine.
    fn compare_quietly(&mut self, predicate: Predicate, x: Value, y: Value) -> Option<Value> {
        if matches!(predicate, FOeq | FUne | FOrd | FUno) {
            return self.compare(predicate, x, y);
        }
        let (is_unordered, [x, y]) = self.without_nans(x, y)?;
        let if_ordered = self.compare(predicate, x, y)?;
        let if_unordered = self.int_like(if_ordered, predicate.keyword().starts_with('u').into());
        Some(self.select(is_unordered, if_unordered, if_ordered))
    }

    /// A comparison that is invalid for any NaN, as dividing zero by itself is.
    fn signal(&mut self, predicate: Predicate, x: Value, y: Value) -> Option<Value> {
        let is_unordered = self.compare(FUno, x, y)?;
        let ty = self.type_of(x);
        let floats = self.shaped_like(ty, TypeId::FLOAT);
        let (zero, one) = (self.module.zero(floats), self.power_of_two(floats, 0, false)?);
        let divisor = self.select(is_unordered, zero, one);
        self.pinned(&[zero, divisor], |this, pair| Some(this.binary(FDiv, pair[0], pair[1])))?;
        self.compare(predicate, x, y)
    }

    fn quiet_extreme(&mut self, name: &str, x: Value, y: Value) -> Option<Value> {
        let (is_unordered, numbers) = self.without_nans(x, y)?;
        let if_ordered = self.pinned(&numbers, |this, pair| this.like_first(name, pair))?;
        let if_unordered = if name.ends_with("num") {
            let ignores_first = self.compare(FUno, x, x)?;
            self.select(ignores_first, y, x)
        } else {
            let zero = self.int_like(x, 0);
            let with_nan = [x, y].map(|operand| self.select(is_unordered, operand, zero));
            self.pinned(&with_nan, |this, pair| Some(this.binary(FAdd, pair[0], pair[1])))?
        };
        Some(self.select(is_unordered, if_unordered, if_ordered))
    }

    /// A back end would convert both the number and the number less 2^63, and one of those is invalid or inexact.
    fn unsigned_of(&mut self, x: Value, ty: TypeId) -> Option<Value> {
        let (float, longs) = (self.type_of(x), self.ints_like(ty, 64));
        let signed = |this: &mut Self, x| this.pinned(&[x], |this, x| Some(this.cast(CastOp::FpToSi, x[0], longs)));
        match self.bits(ty) {
            32..64 => signed(self, x).map(|long| self.resize(long, ty, false)),
            64 if self.kind(float)? != FloatKind::PpcFp128 => {
                let (limit, zero) = (self.power_of_two(float, 63, false)?, self.module.zero(float));
                let is_large = self.compare(FOge, x, limit)?;
                let bias = self.select(is_large, limit, zero);
                let rest = self.pinned(&[x, bias], |this, pair| Some(this.binary(FSub, pair[0], pair[1])))?;
                let (low, high) = (signed(self, rest)?, self.resize(is_large, ty, false));
                let high = self.binary_with(Shl, high, 63);
                Some(self.binary(Xor, low, high))
            }
            _ => self.pinned(&[x], |this, x| Some(this.cast(CastOp::FpToUi, x[0], ty))),
        }
    }
}
