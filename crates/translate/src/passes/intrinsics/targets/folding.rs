//! Operands, casts, arithmetic and shuffles. On constants they give constants, as in LLVM's own upgrade.

use llconv_ir::{BinaryOp, CastOp, ConstantKind, Flags, Lanes, Op, TypeId, Value};

use super::evaluation::{Evaluator, Term};
use crate::build::numbers::Numbers;

impl Evaluator<'_, '_, '_> {
    /// A value that has this type, or a number or `poison` as a constant of it.
    pub(super) fn operand(&mut self, term: &Term, ty: TypeId) -> Option<Value> {
        match term {
            Term::Number(0) => Some(self.b.module.zero(ty)),
            Term::Number(number) => self.is_int(ty).then(|| self.b.module.int(ty, *number)),
            Term::Word(word) if word == "poison" => Some(self.b.module.constants_mut().leaf(ty, ConstantKind::Poison)),
            _ => term.value().filter(|&value| self.b.type_of(value) == ty),
        }
    }

    /// Two operands of one type.
    pub(super) fn pair(&mut self, left: &Term, right: &Term) -> Option<[Value; 2]> {
        let ty = self.type_of(left).or(self.type_of(right))?;
        Some([self.operand(left, ty)?, self.operand(right, ty)?])
    }

    /// The same bits, or the same address, with another type.
    pub(super) fn reinterpret(&mut self, term: &Term, ty: TypeId) -> Option<Value> {
        let Some(value) = term.value().filter(|&value| self.b.type_of(value) != ty) else {
            return self.operand(term, ty);
        };
        match [self.b.type_of(value), ty].map(|ty| self.b.module.types.address_space(ty)) {
            [Some(from), Some(to)] if from == to => Some(self.b.bitcast(value, ty)),
            [Some(_), Some(_)] => Some(self.b.cast(CastOp::AddrSpaceCast, value, ty)),
            _ => self.cast(CastOp::BitCast, value, ty),
        }
    }

    /// As [`Evaluator::reinterpret`], but a scalar integer may be truncated or extended with zeros.
    pub(super) fn convert(&mut self, term: &Term, ty: TypeId) -> Option<Value> {
        let from = self.type_of(term).and_then(|from| self.b.module.types.int_bits(from));
        match from.zip(self.b.module.types.int_bits(ty)) {
            Some((from, to)) => self.cast(if to < from { CastOp::Trunc } else { CastOp::ZExt }, term.value()?, ty),
            None => self.reinterpret(term, ty),
        }
    }

    pub(super) fn cast(&mut self, op: CastOp, value: Value, ty: TypeId) -> Option<Value> {
        use CastOp::*;
        let from = self.b.type_of(value);
        if from == ty {
            return Some(value);
        }
        if let (PtrToInt, pointer, int, _) | (IntToPtr, _, pointer, int) = (op, from, ty, from) {
            self.b.module.types.address_space(pointer).and(self.b.module.types.int_bits(int))?;
            return Some(self.b.cast(op, value, ty));
        }
        let (sizes, types) = ((self.size(from)?, self.size(ty)?), &self.b.module.types);
        let lanes = [from, ty].map(|ty| types.lanes(ty));
        let fits = match (op, self.is_int(from), self.is_int(ty)) {
            (BitCast, ..) => sizes.0 == sizes.1,
            _ if lanes[0] != lanes[1] => false,
            (Trunc, true, true) | (FpTrunc, false, false) => sizes.0 > sizes.1,
            (ZExt | SExt, true, true) | (FpExt, false, false) => sizes.0 < sizes.1,
            (UiToFp | SiToFp, true, false) => true,
            _ => false,
        };
        let is_scalable = lanes.map(|lanes| lanes.is_some_and(|lanes| lanes.scalable));
        (fits && is_scalable[0] == is_scalable[1]).then_some(())?;
        let (signed, unsigned) = (self.b.module.as_i64(value), self.b.module.as_u64(value));
        let small = if op == SiToFp { signed } else { unsigned.and_then(|number| number.try_into().ok()) };
        if let (SiToFp | UiToFp, Some(number), TypeId::FLOAT | TypeId::DOUBLE) = (op, small, ty) {
            let bits = if ty == TypeId::FLOAT { (number as f32).to_bits().into() } else { (number as f64).to_bits() };
            return Some(self.b.module.number(ty, &[bits], false));
        }
        let kind = self.b.module.constants.get(value).map(|constant| constant.kind.clone());
        Some(match (op, kind, signed.zip(unsigned).filter(|_| self.is_int(ty))) {
            _ if self.b.module.is_zero(value) => self.b.module.zero(ty),
            (BitCast, Some(kind @ (ConstantKind::Undef | ConstantKind::Poison)), _) => {
                self.b.module.constants_mut().leaf(ty, kind)
            }
            (BitCast, _, Some((number @ -1, _))) | (Trunc | SExt, _, Some((number, _))) => {
                self.b.module.int(ty, number)
            }
            (ZExt, _, Some((_, number))) if number as i64 >= 0 => self.b.module.int(ty, number as i64),
            (BitCast, Some(_), _) => self.b.module.constants_mut().expr(Op::Cast(op), Flags::NONE, ty, &[value]),
            _ => self.b.cast(op, value, ty),
        })
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: &Term, right: &Term) -> Option<Value> {
        let [left, right] = self.pair(left, right)?;
        let ty = self.b.type_of(left);
        (if op.is_float() { self.b.kind(ty).is_some() } else { self.is_int(ty) }).then_some(())?;
        Some(match (op, self.b.module.as_i64(left).zip(self.b.module.as_i64(right))) {
            (BinaryOp::And, Some((left, right))) => self.b.module.int(ty, left & right),
            (BinaryOp::Or, Some((left, right))) => self.b.module.int(ty, left | right),
            (BinaryOp::Xor, Some((left, right))) => self.b.module.int(ty, left ^ right),
            _ => self.b.binary(op, left, right),
        })
    }

    pub(super) fn extract(&mut self, vector: Value, lane: Value, element: TypeId) -> Value {
        match self.b.module.as_u64(lane).filter(|_| vector.is_constant()) {
            Some(index) => self.b.module.member(vector, index).unwrap_or_else(|| {
                self.b.module.constants_mut().expr(Op::ExtractElement, Flags::NONE, element, &[vector, lane])
            }),
            None => self.b.emit(Op::ExtractElement, element, &[vector, lane]).into(),
        }
    }

    pub(super) fn shuffle(&mut self, first: &Term, second: &Term, picks: &[u32]) -> Option<Value> {
        let sources = self.pair(first, second)?;
        let from = self.b.type_of(sources[0]);
        let count = self.b.lane_count(from).filter(|count| picks.iter().all(|pick| pick / 2 < *count))?;
        if !sources.iter().all(|source| source.is_constant()) {
            return Some(self.b.shuffle(sources[0], sources[1], picks.iter().copied()));
        }
        let (lanes, scalar) = (Lanes { count: picks.len() as u32, scalable: false }, self.b.module.types.scalar(from));
        let [ty, mask_type] =
            [scalar, TypeId::I32].map(|scalar| self.b.module.types_mut().with_lanes(scalar, Some(lanes)));
        let member = |pick: &u32| self.b.module.member(sources[(pick / count) as usize], (pick % count).into());
        if let Some(members) = picks.iter().map(member).collect::<Option<Vec<Value>>>() {
            return Some(self.b.module.aggregate(ty, &members));
        }
        let picks: Vec<Value> = picks.iter().map(|&pick| self.b.module.int(TypeId::I32, pick.into())).collect();
        let operands = [sources[0], sources[1], self.b.module.aggregate(mask_type, &picks)];
        Some(self.b.module.constants_mut().expr(Op::ShuffleVector, Flags::NONE, ty, &operands))
    }

    fn is_int(&self, ty: TypeId) -> bool {
        self.b.module.types.int_bits(self.b.module.types.scalar(ty)).is_some()
    }
}
