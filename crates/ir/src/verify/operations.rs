//! The types that operations take and give, be they instructions or constant expressions.

use super::{Check, Verifier, require};
use crate::{Access, BinaryOp, CastOp, ConstantKind, Op, Ordering, Predicate, Release, RmwOp, Type, TypeId, Value};

const WRONG_RESULT: &str = "the result's type must follow from the operands";

impl Verifier<'_> {
    #[inline]
    fn scalar(&self, ty: TypeId) -> &Type {
        &self.module.types[self.module.types.scalar(ty)]
    }

    #[inline]
    fn holds_ints(&self, ty: TypeId) -> bool {
        matches!(self.scalar(ty), Type::Int(_))
    }

    #[inline]
    fn holds_floats(&self, ty: TypeId) -> bool {
        matches!(self.scalar(ty), Type::Float(_))
    }

    #[inline]
    fn holds_pointers(&self, ty: TypeId) -> bool {
        matches!(self.scalar(ty), Type::Pointer { .. })
    }

    /// Whether `ty` is `i1`, or a vector of it with the lanes of `like`.
    fn is_mask_for(&self, ty: TypeId, like: TypeId) -> bool {
        let types = &self.module.types;
        types.scalar(ty) == TypeId::I1 && types.lanes(ty) == types.lanes(like)
    }

    /// Checks an operation that neither touches memory nor changes the flow of control.
    #[inline]
    pub(super) fn computation(&self, op: &Op, ty: TypeId, operands: &[Value], operand_types: &[TypeId]) -> Check {
        let (module, types) = (self.module, &self.module.types);
        match (*op, operand_types) {
            (Op::Binary(op), &[left, right]) => self.binary(op, [left, right], ty),
            (Op::Cmp(predicate), &[left, right]) => self.comparison(predicate, [left, right], ty),
            (Op::Cast(op), &[source]) => self.cast(op, source, ty),
            (Op::Gep { source }, _) => self.gep(source, ty, operands, operand_types),
            (Op::FNeg, &[value]) => require(value == ty && self.holds_floats(ty), "the operand must be a float"),
            (Op::Freeze, &[value]) => require(value == ty, WRONG_RESULT),
            (Op::Select, &[condition, if_true, if_false]) => {
                require(
                    if_true == ty && if_false == ty && ty != TypeId::TOKEN,
                    "both choices must have the result's type, which is no token",
                )?;
                require(
                    condition == TypeId::I1 || self.is_mask_for(condition, ty),
                    "the condition must be i1, or an i1 for each lane",
                )
            }
            (Op::ExtractElement, &[vector, index]) => {
                require(
                    types.lanes(vector).is_some() && types.int_bits(index).is_some(),
                    "it takes a vector and an integer",
                )?;
                require(types.scalar(vector) == ty, WRONG_RESULT)
            }
            (Op::InsertElement, &[vector, element, index]) => {
                let fits =
                    types.lanes(vector).is_some() && types.scalar(vector) == element && types.int_bits(index).is_some();
                require(fits && vector == ty, "it takes a vector, an element of that and an integer")
            }
            (Op::ShuffleVector, &[first, second, mask]) => {
                let lanes = types.lanes(first).filter(|_| first == second).ok_or("it takes two vectors of one type")?;
                let is_mask = types.scalar(mask) == TypeId::I32
                    && types.lanes(mask).is_some_and(|own| own.scalable == lanes.scalable);
                require(
                    is_mask && self.picks_below(operands[2], 2 * u64::from(lanes.count)),
                    "the mask must be a constant vector of i32 that picks lanes which exist",
                )?;
                require(types.lanes(ty) == types.lanes(mask) && types.scalar(ty) == types.scalar(first), WRONG_RESULT)
            }
            (Op::ExtractValue, &[aggregate, _, ..]) => require(
                module.extracted_type(aggregate, &operands[1..]) == Some(ty),
                "the indices must pick a member of the result's type",
            ),
            (Op::InsertValue, &[aggregate, member, _, ..]) => {
                let fits = module.extracted_type(aggregate, &operands[2..]) == Some(member) && aggregate == ty;
                require(fits, "the indices must pick a member of the inserted value's type")
            }
            _ => Err("the operation has the wrong number of operands"),
        }
    }

    #[inline]
    pub(super) fn binary(&self, op: BinaryOp, [left, right]: [TypeId; 2], ty: TypeId) -> Check {
        require(left == right && left == ty, "both operands must have the result's type")?;
        match op.is_float() {
            true => require(self.holds_floats(ty), "the operands must be floats"),
            false => require(self.holds_ints(ty), "the operands must be integers"),
        }
    }

    #[inline]
    pub(super) fn comparison(&self, predicate: Predicate, [left, right]: [TypeId; 2], ty: TypeId) -> Check {
        require(left == right, "both operands must have the same type")?;
        let is_whole = matches!(self.scalar(left), Type::Int(_) | Type::Pointer { .. });
        match predicate.is_float() {
            true => require(self.holds_floats(left), "the operands must be floats")?,
            false => require(is_whole, "the operands must be integers or pointers")?,
        }
        require(self.is_mask_for(ty, left), WRONG_RESULT)
    }

    #[inline]
    pub(super) fn cast(&self, op: CastOp, source: TypeId, ty: TypeId) -> Check {
        require(self.is_valid_cast(op, source, ty), "this cast cannot turn the one type into the other")
    }

    fn picks_below(&self, mask: Value, limit: u64) -> bool {
        self.module.constants.get(mask).is_some_and(|constant| match &constant.kind {
            ConstantKind::Null | ConstantKind::Undef | ConstantKind::Poison => true,
            ConstantKind::Bits(lane) => *lane < limit,
            ConstantKind::Data(data) => self.module.unpack(constant.ty, data).all(|lane| lane < limit),
            ConstantKind::Aggregate => constant.operands.iter().all(|&lane| self.picks_below(lane, limit)),
            _ => false,
        })
    }

    fn is_valid_cast(&self, op: CastOp, source: TypeId, result: TypeId) -> bool {
        let types = &self.module.types;
        let (from, to) = (self.scalar(source), self.scalar(result));
        if op == CastOp::BitCast {
            return self.is_valid_bitcast(source, result);
        }
        types.lanes(source) == types.lanes(result)
            && match (op, from, to) {
                (CastOp::Trunc, Type::Int(from), Type::Int(to)) => from > to,
                (CastOp::ZExt | CastOp::SExt, Type::Int(from), Type::Int(to)) => from < to,
                (CastOp::FpTrunc, Type::Float(from), Type::Float(to)) => from.bits() > to.bits(),
                (CastOp::FpExt, Type::Float(from), Type::Float(to)) => from.bits() < to.bits(),
                (CastOp::FpToUi | CastOp::FpToSi, Type::Float(_), Type::Int(_)) => true,
                (CastOp::UiToFp | CastOp::SiToFp, Type::Int(_), Type::Float(_)) => true,
                (CastOp::PtrToInt | CastOp::PtrToAddr, Type::Pointer { .. }, Type::Int(_)) => true,
                (CastOp::IntToPtr, Type::Int(_), Type::Pointer { .. }) => true,
                (CastOp::AddrSpaceCast, Type::Pointer { space: from, .. }, Type::Pointer { space: to, .. }) => {
                    from != to
                }
                _ => false,
            }
    }

    fn is_valid_bitcast(&self, source: TypeId, result: TypeId) -> bool {
        let types = &self.module.types;
        let lanes = |ty: TypeId| types.lanes(ty).map_or((1, false), |lanes| (u64::from(lanes.count), lanes.scalable));
        let bits = |ty: TypeId| {
            let scalar = match self.scalar(ty) {
                Type::X86Mmx => 64,
                Type::X86Amx => 8192,
                _ => types.number_bits(types.scalar(ty))?,
            };
            Some((u64::from(scalar) * lanes(ty).0, lanes(ty).1))
        };
        match (self.scalar(source), self.scalar(result)) {
            (Type::Pointer { space: from, .. }, Type::Pointer { space: to, .. }) => {
                (from == to || !self.module.release.has(CastOp::AddrSpaceCast)) && lanes(source) == lanes(result)
            }
            (Type::Pointer { .. }, Type::Byte(_)) | (Type::Byte(_), Type::Pointer { .. }) => true,
            (Type::Target { .. }, Type::Target { .. }) => true,
            _ => bits(source).is_some() && bits(source) == bits(result),
        }
    }

    pub(super) fn gep(&self, source: TypeId, ty: TypeId, operands: &[Value], operand_types: &[TypeId]) -> Check {
        let (module, types) = (self.module, &self.module.types);
        let (&pointer, indices) = operand_types.split_first().ok_or("an address needs a pointer")?;
        self.ty(source)?;
        require(self.holds_pointers(pointer), "the base must be a pointer")?;
        require(
            types.pointee(types.scalar(pointer)).is_none_or(|pointee| pointee == source),
            "the base must point to the indexed type",
        )?;
        let needs_size = !indices.is_empty() && module.release >= Release::V3_1;
        require(!needs_size || self.types[source].is_sized, "the indexed type must have a size")?;
        require(indices.iter().all(|&index| self.holds_ints(index)), "each index must be an integer")?;
        let misfit = "the indices must fit the indexed type, with a constant for each struct";
        if let Type::Pointer { pointee, space } = types[pointer]
            && indices.iter().all(|&index| types.lanes(index).is_none())
        {
            let reached = module.indexed_type(source, &operands[1..]).ok_or(misfit)?;
            let expected = (Some(space), pointee.and(Some(reached)));
            return require((types.address_space(ty), types.pointee(ty)) == expected, WRONG_RESULT);
        }
        let shape = module.gep_shape(source, operands, operand_types).ok_or(misfit)?;
        let agrees = |&operand: &TypeId| types.lanes(operand).is_none_or(|lanes| Some(lanes) == shape.lanes);
        require(operand_types.iter().all(agrees), "all vector operands must have the same length")?;
        require(*self.scalar(ty) == shape.scalar && types.lanes(ty) == shape.lanes, WRONG_RESULT)
    }

    /// Checks the access of a value of type `ty` through `pointer`.
    #[inline(always)]
    fn access(&self, access: Access, pointer: TypeId, ty: TypeId) -> Check {
        let types = &self.module.types;
        require(types.address_space(pointer).is_some(), "memory is accessed through a pointer")?;
        require(
            types.pointee(pointer).is_none_or(|pointee| pointee == ty),
            "the pointer must point to the accessed type",
        )?;
        require(self.types[ty].is_sized || self.module.release < Release::V4, "the accessed type must have a size")?;
        if access.ordering == Ordering::NotAtomic { Ok(()) } else { self.atomic_type(ty) }
    }

    fn atomic_type(&self, ty: TypeId) -> Check {
        let types = &self.module.types;
        let bits = types.number_bits(types.scalar(ty));
        require(bits.is_some() || self.holds_pointers(ty), "only numbers and pointers can be accessed atomically")?;
        let total = bits.map(|bits| u64::from(bits) * u64::from(types.lanes(ty).map_or(1, |lanes| lanes.count)));
        require(total <= Some(crate::limits::INT_BITS.into()), "an atomic access can be no wider than an integer")?;
        let is_whole = total.is_none_or(|bits| bits >= 8 && bits.is_power_of_two());
        require(is_whole || self.module.release < Release::V3_2, "an atomic access must be a power of two bytes wide")
    }

    /// Checks an operation that allocates or accesses memory. None for any other.
    #[inline(always)]
    pub(super) fn memory_operation(&self, op: &Op, ty: TypeId, operand_types: &[TypeId]) -> Option<Check> {
        use Ordering::*;
        let types = &self.module.types;
        let is_aligned = |access: Access| access.ordering == NotAtomic || access.align.is_some();
        Some(match (*op, operand_types) {
            (Op::Load(access), &[pointer]) => {
                require(!matches!(access.ordering, Release | AcqRel), "a load cannot release")
                    .and(require(is_aligned(access), "an atomic load must state its alignment"))
                    .and(self.access(access, pointer, ty))
            }
            (Op::Store(access), &[value, pointer]) => {
                require(!matches!(access.ordering, Acquire | AcqRel), "a store cannot acquire")
                    .and(require(is_aligned(access), "an atomic store must state its alignment"))
                    .and(self.access(access, pointer, value))
            }
            (Op::Alloca { allocated, .. } | Op::Malloc { allocated }, &[count]) => self
                .ty(allocated)
                .and(require(self.types[allocated].is_sized, "the allocated type must have a size"))
                .and(require(types.int_bits(count).is_some(), "the count must be an integer"))
                .and(require(
                    types.address_space(ty).is_some() && types.pointee(ty).is_none_or(|to| to == allocated),
                    WRONG_RESULT,
                )),
            (Op::Free | Op::VaArg, &[pointer]) => {
                require(types.address_space(pointer).is_some(), "the operand must be a pointer")
            }
            (Op::Fence { ordering, .. }, []) => require(ordering > Monotonic, "a fence must acquire or release"),
            (Op::CmpXchg { access, failure, .. }, &[pointer, expected, new]) => {
                let is_pair = types.struct_body(ty).is_some_and(|pair| *pair.fields == [new, TypeId::I1]);
                require(access.ordering > Unordered && failure > Unordered, "both orderings must be at least monotonic")
                    .and(require(!matches!(failure, Release | AcqRel), "a failed exchange cannot release"))
                    .and(require(
                        expected == new && !self.holds_floats(new),
                        "it compares and stores integers or pointers of one type",
                    ))
                    .and(require(is_pair || ty == new, WRONG_RESULT))
                    .and(self.access(access, pointer, new))
            }
            (Op::AtomicRmw { op, access, .. }, &[pointer, value]) => {
                let fits = op == RmwOp::Xchg
                    || if op.keyword().starts_with('f') { self.holds_floats(value) } else { self.holds_ints(value) };
                require(access.ordering > Unordered, "the ordering must be at least monotonic")
                    .and(require(fits && value == ty, "the value's type must suit the operation"))
                    .and(self.access(access, pointer, value))
            }
            _ => return None,
        })
    }
}
