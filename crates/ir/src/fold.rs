//! Works out constant expressions, for places where only a plain constant can stand.

use crate::{
    BinaryOp, CastOp, Constant, ConstantKind, Flags, FloatKind, GlobalKind, Layouts, Linkage, Module, Op, Predicate,
    TypeId, Value, limits,
};
use hashbrown::HashMap;

/// An integer of up to 128 bits, zero-extended, and its width.
#[derive(Clone, Copy)]
struct Int(u128, u32);

impl Int {
    fn signed(self) -> i128 {
        (self.0 << (128 - self.1)) as i128 >> (128 - self.1)
    }
}

pub struct Folder<'a> {
    pub module: &'a mut Module,
    layouts: Layouts,
    ints: HashMap<Value, Option<Int>>,
}

impl Folder<'_> {
    pub fn new(module: &mut Module, layouts: Layouts) -> Folder<'_> {
        Folder { module, layouts, ints: HashMap::new() }
    }

    /// A constant with the value of this expression and without its operation.
    pub fn fold(&mut self, constant: &Constant) -> Option<Value> {
        let ConstantKind::Expr { op, .. } = constant.kind else { return None };
        self.operation(op, constant.ty, &constant.operands)
    }

    /// The number that an integer expression comes to.
    pub fn number(&mut self, value: Value) -> Option<Value> {
        let ty = self.module.type_of(value);
        self.module.types.int_bits(ty)?;
        self.int(value).map(|int| self.new_int(ty, int.0))
    }

    fn operation(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Option<Value> {
        match (op, operands) {
            (Op::Select, &[condition, yes, no]) if self.int(condition).is_some() => {
                Some(if self.int(condition)?.0 == 0 { no } else { yes })
            }
            (Op::ExtractValue, [aggregate, indices @ ..]) => {
                indices.iter().try_fold(*aggregate, |value, index| self.module.member(value, index.as_index()?.into()))
            }
            (Op::InsertValue, [aggregate, member, indices @ ..]) => self.insert(*aggregate, *member, indices),
            _ if self.module.types.lanes(ty).is_some() => self.each_lane(op, ty, operands),
            (Op::Cast(op), &[value]) => self.cast(op, value, ty),
            (Op::FNeg, &[value]) => self.new_float(ty, -self.float(value)?),
            (Op::Binary(op), &[left, right]) if op.is_float() => {
                self.new_float(ty, float_arithmetic(op, self.float(left)?, self.float(right)?))
            }
            (Op::Binary(op), &[left, right]) => match (self.int(left), self.int(right)) {
                (Some(left), Some(right)) => Some(self.new_int(ty, arithmetic(op, left, right)?)),
                (_, right) => self.tagged_address(op, left, right?.0),
            },
            (Op::Cmp(predicate), &[left, right]) => {
                let holds = self.compare(predicate, left, right)?;
                Some(self.new_int(ty, holds.into()))
            }
            _ => None,
        }
    }

    fn members(&mut self, aggregate: Value) -> Option<Vec<Value>> {
        let count = self
            .module
            .types
            .member_count(self.module.type_of(aggregate))
            .filter(|&count| count <= limits::EXPANDED_MEMBERS.into())?;
        (0..count).map(|index| self.module.member(aggregate, index)).collect()
    }

    fn insert(&mut self, aggregate: Value, member: Value, indices: &[Value]) -> Option<Value> {
        let Some((index, rest)) = indices.split_first() else { return Some(member) };
        let mut members = self.members(aggregate)?;
        let slot = members.get_mut(index.as_index()? as usize)?;
        *slot = self.insert(*slot, member, rest)?;
        Some(self.module.aggregate(self.module.type_of(aggregate), &members))
    }

    fn each_lane(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Option<Value> {
        let vectors: Vec<Vec<Value>> = operands.iter().map(|&operand| self.members(operand)).collect::<Option<_>>()?;
        let lane = |lane: usize| {
            let operands: Vec<Value> = vectors.iter().map(|vector| vector.get(lane).copied()).collect::<Option<_>>()?;
            self.operation(op, self.module.types.scalar(ty), &operands)
        };
        let lanes: Vec<Value> = (0..vectors.first()?.len()).map(lane).collect::<Option<_>>()?;
        Some(self.module.aggregate(ty, &lanes))
    }

    /// The value of an integer, or of a pointer that is an offset from null, as in the idioms for `sizeof`.
    fn int(&mut self, value: Value) -> Option<Int> {
        if let Some(&known) = self.ints.get(&value) {
            return known;
        }
        let int = self.evaluate(value);
        self.ints.insert(value, int);
        int
    }

    fn evaluate(&mut self, value: Value) -> Option<Int> {
        let constant = self.module.constants.get(value).filter(|c| self.module.types.lanes(c.ty).is_none())?.clone();
        let pointer_bits = |space| self.layouts.data_layout.pointer_bits(space);
        let types = &self.module.types;
        let bits = types.int_bits(constant.ty).or(types.address_space(constant.ty).map(pointer_bits))?;
        let number = match (constant.kind, &*constant.operands) {
            (ConstantKind::Null | ConstantKind::Undef | ConstantKind::Poison, _) => 0,
            (ConstantKind::Bits(word), _) => word.into(),
            (ConstantKind::WideBits(words), _) => u128::from(*words.get(1)?) << 64 | u128::from(words[0]),
            (ConstantKind::Expr { op: Op::Gep { source }, .. }, [base, indices @ ..]) => {
                self.int(*base)?.0.wrapping_add(self.offset(source, indices)? as u128)
            }
            (ConstantKind::Expr { op: Op::Cast(CastOp::SExt), .. }, &[value]) => self.int(value)?.signed() as u128,
            (ConstantKind::Expr { op: Op::Cast(op), .. }, &[value]) if op != CastOp::AddrSpaceCast => {
                self.int(value)?.0
            }
            (ConstantKind::Expr { op: Op::Binary(op), .. }, &[a, b]) => arithmetic(op, self.int(a)?, self.int(b)?)?,
            _ => return None,
        };
        (1..=128).contains(&bits).then(|| Int(number & u128::MAX >> (128 - bits), bits))
    }

    fn offset(&mut self, source: TypeId, indices: &[Value]) -> Option<i128> {
        let (mut ty, mut offset) = (source, 0i128);
        for (position, &index) in indices.iter().enumerate() {
            let (index, types) = (self.int(index)?.signed(), &self.module.types);
            let fields = self.layouts.field_offsets(types, ty).filter(|_| position > 0);
            if position > 0 {
                ty = types.member(ty, index as u64)?;
            }
            offset = offset.wrapping_add(match fields {
                Some(fields) => (*fields.get(index as usize)?).into(),
                None => index.wrapping_mul(self.layouts.of(types, ty)?.size.into()),
            });
        }
        Some(offset)
    }

    fn float(&self, value: Value) -> Option<f64> {
        let constant = self.module.constants.get(value)?;
        match (self.module.types.float_kind(constant.ty)?, &constant.kind) {
            (FloatKind::Float, &ConstantKind::Bits(bits)) => Some(f32::from_bits(bits as u32).into()),
            (FloatKind::Double, &ConstantKind::Bits(bits)) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    fn new_int(&mut self, ty: TypeId, number: u128) -> Value {
        self.module.number(ty, &[number as u64, (number >> 64) as u64], false)
    }

    fn new_float(&mut self, ty: TypeId, number: f64) -> Option<Value> {
        let bits = match ty {
            TypeId::FLOAT => (number as f32).to_bits().into(),
            TypeId::DOUBLE => number.to_bits(),
            _ => return None,
        };
        Some(self.module.number(ty, &[bits], false))
    }

    fn cast(&mut self, op: CastOp, value: Value, ty: TypeId) -> Option<Value> {
        let fits = self.module.types.int_bits(ty).is_some_and(|bits| bits <= 128);
        let number = match (op, self.int(value)) {
            (CastOp::ZExt, Some(int)) if fits => int.0,
            (CastOp::ZExt, None) => return self.widened_address(value, ty),
            (CastOp::SExt, Some(int)) if fits => int.signed() as u128,
            (CastOp::FpToUi, _) if fits => self.float(value)? as u128,
            (CastOp::FpToSi, _) if fits => self.float(value)? as i128 as u128,
            (CastOp::UiToFp, Some(int)) if ty == TypeId::FLOAT => return self.new_float(ty, (int.0 as f32).into()),
            (CastOp::SiToFp, Some(int)) if ty == TypeId::FLOAT => {
                return self.new_float(ty, (int.signed() as f32).into());
            }
            (CastOp::UiToFp, Some(int)) => return self.new_float(ty, int.0 as f64),
            (CastOp::SiToFp, Some(int)) => return self.new_float(ty, int.signed() as f64),
            (CastOp::FpExt | CastOp::FpTrunc, _) => return self.new_float(ty, self.float(value)?),
            _ => return None,
        };
        Some(self.new_int(ty, number))
    }

    /// The pointer whose whole address this integer is.
    fn address(&self, value: Value) -> Option<Value> {
        let constant = self.module.constants.get(value)?;
        let ConstantKind::Expr { op: Op::Cast(CastOp::PtrToInt), .. } = constant.kind else { return None };
        let space = self.module.types.address_space(self.module.type_of(constant.operands[0]))?;
        let is_whole = self.module.types.int_bits(constant.ty)? >= self.layouts.data_layout.pointer_bits(space);
        is_whole.then_some(constant.operands[0])
    }

    fn widened_address(&mut self, value: Value, ty: TypeId) -> Option<Value> {
        let pointer = self.address(value)?;
        Some(self.module.constants.expr(Op::Cast(CastOp::PtrToInt), Flags::NONE, ty, &[pointer]))
    }

    /// Setting bits that a global's alignment keeps clear is adding them.
    fn tagged_address(&mut self, op: BinaryOp, address: Value, tag: u128) -> Option<Value> {
        let global = &self.module.globals[self.uncast(self.address(address)?).as_global()?];
        let align = global.align.or_else(|| Some(self.layouts.of(&self.module.types, global.value_type)?.align))?;
        let ty = self.module.type_of(address);
        (op == BinaryOp::Or && tag < align.bytes().into()).then(|| {
            let tag = self.new_int(ty, tag);
            self.module.constants.expr(Op::Binary(BinaryOp::Add), Flags::NONE, ty, &[address, tag])
        })
    }

    fn uncast(&self, value: Value) -> Value {
        match self.module.constants.get(value) {
            Some(Constant { kind: ConstantKind::Expr { op: Op::Cast(CastOp::BitCast), .. }, operands, .. }) => {
                self.uncast(operands[0])
            }
            _ => self.address(value).map_or(value, |pointer| self.uncast(pointer)),
        }
    }

    fn compare(&mut self, predicate: Predicate, left: Value, right: Value) -> Option<bool> {
        use Predicate::*;
        if predicate.is_float() {
            // The bits of a predicate's number stand for equal, greater, less and unordered.
            let order = self.float(left)?.partial_cmp(&self.float(right)?);
            return Some(predicate.code() & order.map_or(8, |order| [4, 1, 2][(order as i8 + 1) as usize]) != 0);
        }
        let order = match (self.int(left), self.int(right)) {
            (Some(left), Some(right)) if predicate >= Sgt => left.signed().cmp(&right.signed()),
            (Some(left), Some(right)) => left.0.cmp(&right.0),
            _ if self.uncast(left) == self.uncast(right) => std::cmp::Ordering::Equal,
            _ => return (predicate <= Ne && self.are_apart(left, right)).then_some(predicate == Ne),
        };
        Some(match predicate {
            Eq => order.is_eq(),
            Ugt | Sgt => order.is_gt(),
            Uge | Sge => order.is_ge(),
            Ult | Slt => order.is_lt(),
            Ule | Sle => order.is_le(),
            _ => order.is_ne(),
        })
    }

    /// Whether each is null or a global that is certain to have an address of its own.
    fn are_apart(&self, left: Value, right: Value) -> bool {
        let beside_null = self.module.is_zero(left) || self.module.is_zero(right);
        let is_object = |value: Value| {
            self.uncast(value).as_global().map(|id| &self.module.globals[id]).is_some_and(|global| {
                let is_own = global.unnamed_addr.is_none() && !matches!(global.kind, GlobalKind::Alias(_));
                global.linkage != Linkage::ExternWeak
                    && self.module.types.address_space(global.ty) == Some(0)
                    && (beside_null || is_own)
            })
        };
        [left, right].into_iter().all(|value| self.module.is_zero(value) || is_object(value))
    }
}

fn arithmetic(op: BinaryOp, left: Int, right: Int) -> Option<u128> {
    let shift = u32::try_from(right.0).ok().filter(|&shift| shift < left.1);
    Some(match op {
        BinaryOp::Add => left.0.wrapping_add(right.0),
        BinaryOp::Sub => left.0.wrapping_sub(right.0),
        BinaryOp::Mul => left.0.wrapping_mul(right.0),
        BinaryOp::UDiv => left.0.checked_div(right.0)?,
        BinaryOp::URem => left.0.checked_rem(right.0)?,
        BinaryOp::SDiv => left.signed().checked_div(right.signed())? as u128,
        BinaryOp::SRem => left.signed().checked_rem(right.signed())? as u128,
        BinaryOp::Shl => left.0 << shift?,
        BinaryOp::LShr => left.0 >> shift?,
        BinaryOp::AShr => (left.signed() >> shift?) as u128,
        BinaryOp::And => left.0 & right.0,
        BinaryOp::Or => left.0 | right.0,
        BinaryOp::Xor => left.0 ^ right.0,
        _ => return None,
    })
}

/// A double has enough bits that rounding its result again gives the right float.
fn float_arithmetic(op: BinaryOp, left: f64, right: f64) -> f64 {
    match op {
        BinaryOp::FAdd => left + right,
        BinaryOp::FSub => left - right,
        BinaryOp::FMul => left * right,
        BinaryOp::FDiv => left / right,
        _ => left % right,
    }
}
