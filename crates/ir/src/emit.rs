//! Shorthands for the instructions that rewrites emit. They work with either kind of pointer.

use crate::{
    Access, Align, BinaryOp, BlockId, Builder, CallInfo, CastOp, Edit, Flags, InstId, Lanes, Op, Predicate, Type,
    TypeId, Value,
};

impl Builder<'_> {
    /// An operand of an instruction.
    #[inline]
    pub fn operand(&self, id: InstId, position: usize) -> Value {
        self.body.operands(id).get(position).copied().unwrap_or(Value::ABSENT)
    }

    /// An integer of the same type as `like`.
    pub fn int_like(&mut self, like: Value, value: i64) -> Value {
        self.module.int(self.type_of(like), value)
    }

    /// `scalar`, in as many lanes as `ty` has.
    pub fn shaped_like(&mut self, ty: TypeId, scalar: TypeId) -> TypeId {
        let lanes = self.module.types.lanes(ty);
        self.module.types_mut().with_lanes(scalar, lanes)
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.emit(Op::Binary(op), self.type_of(left), &[left, right]).into()
    }

    pub fn cmp(&mut self, predicate: Predicate, left: Value, right: Value) -> Value {
        let lanes = self.module.types.lanes(self.type_of(left));
        let ty = self.module.types_mut().with_lanes(TypeId::I1, lanes);
        self.emit(Op::Cmp(predicate), ty, &[left, right]).into()
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.emit(Op::Select, self.type_of(if_true), &[condition, if_true, if_false]).into()
    }

    /// Emits nothing if the value has that type already.
    pub fn cast(&mut self, op: CastOp, value: Value, ty: TypeId) -> Value {
        if self.type_of(value) == ty { value } else { self.emit(Op::Cast(op), ty, &[value]).into() }
    }

    /// Emits nothing if the value has that type already, or is a constant pointer.
    pub fn bitcast(&mut self, value: Value, ty: TypeId) -> Value {
        if value.is_constant() && self.module.types.address_space(ty).is_some() {
            return self.module.cast_pointer(value, ty);
        }
        self.cast(CastOp::BitCast, value, ty)
    }

    /// A float, or each of a vector, as an integer of its width.
    pub fn as_bits(&mut self, value: Value) -> Value {
        let (ty, types) = (self.type_of(value), self.module.types_mut());
        let Some(bits) = types.number_bits(types.scalar(ty)) else { return value };
        let int = types.int(bits);
        let ints = types.with_lanes(int, types.lanes(ty));
        self.bitcast(value, ints)
    }

    /// An operation on a value and an integer constant.
    pub fn binary_with(&mut self, op: BinaryOp, left: Value, right: i64) -> Value {
        let right = self.int_like(left, right);
        self.binary(op, left, right)
    }

    /// A comparison with an integer constant.
    pub fn cmp_with(&mut self, predicate: Predicate, left: Value, right: i64) -> Value {
        let right = self.int_like(left, right);
        self.cmp(predicate, left, right)
    }

    /// Truncates or extends an integer, or each of a vector.
    pub fn resize(&mut self, value: Value, ty: TypeId, signed: bool) -> Value {
        let bits = |ty: TypeId| self.module.types.int_bits(self.module.types.scalar(ty));
        let op = match (bits(ty) < bits(self.type_of(value)), signed) {
            (true, _) => CastOp::Trunc,
            (false, true) => CastOp::SExt,
            (false, false) => CastOp::ZExt,
        };
        self.cast(op, value, ty)
    }

    /// A pointer, or a vector of them, as one to `pointee`.
    pub fn pointing_to(&mut self, pointer: Value, pointee: TypeId) -> Value {
        let (types, old) = (&self.module.types, self.type_of(pointer));
        let (space, lanes) = (types.address_space(types.scalar(old)).unwrap_or(0), types.lanes(old));
        let scalar = self.module.pointer_to(pointee, space);
        let ty = self.module.types_mut().with_lanes(scalar, lanes);
        self.bitcast(pointer, ty)
    }

    /// Where it is emitted, so outside the entry block it allocates each time that it runs.
    pub fn alloca(&mut self, allocated: TypeId, align: Option<Align>, space: u32) -> Value {
        let (ty, one) = (self.module.pointer_to(allocated, space), self.module.int(TypeId::I32, 1));
        self.emit(Op::Alloca { allocated, align, inalloca: false, swifterror: false }, ty, &[one]).into()
    }

    pub fn load(&mut self, ty: TypeId, pointer: Value, access: Access) -> Value {
        let pointer = self.pointing_to(pointer, ty);
        self.emit(Op::Load(access), ty, &[pointer]).into()
    }

    pub fn store(&mut self, value: Value, pointer: Value, access: Access) -> InstId {
        let pointer = self.pointing_to(pointer, self.type_of(value));
        self.emit(Op::Store(access), TypeId::VOID, &[value, pointer])
    }

    pub fn gep(&mut self, source: TypeId, pointer: Value, indices: &[Value]) -> Value {
        let operands = [&[self.pointing_to(pointer, source)], indices].concat();
        let types: Vec<TypeId> = operands.iter().map(|&operand| self.type_of(operand)).collect();
        let shape = self.module.gep_shape(source, &operands, &types);
        let ty = shape.map_or(types[0], |shape| self.module.types_mut().intern_shape(shape));
        self.emit(Op::Gep { source }, ty, &operands).into()
    }

    pub fn extract_value(&mut self, aggregate: Value, index: u32) -> Value {
        let ty = self.module.types.member(self.type_of(aggregate), index.into()).unwrap_or_default();
        self.emit(Op::ExtractValue, ty, &[aggregate, Value::index(index.into()).unwrap_or(Value::ABSENT)]).into()
    }

    pub fn insert_value(&mut self, aggregate: Value, member: Value, index: u32) -> Value {
        let operands = [aggregate, member, Value::index(index.into()).unwrap_or(Value::ABSENT)];
        self.emit(Op::InsertValue, self.type_of(aggregate), &operands).into()
    }

    /// A struct or array from its members.
    pub fn build_aggregate(&mut self, ty: TypeId, members: &[Value]) -> Value {
        let empty = self.module.undef(ty);
        members.iter().zip(0..).fold(empty, |aggregate, (&member, index)| self.insert_value(aggregate, member, index))
    }

    pub fn extract_element(&mut self, vector: Value, lane: u32) -> Value {
        let (ty, lane) = (self.module.types.scalar(self.type_of(vector)), self.module.int(TypeId::I32, lane.into()));
        self.emit(Op::ExtractElement, ty, &[vector, lane]).into()
    }

    pub fn insert_element(&mut self, vector: Value, element: Value, lane: u32) -> Value {
        let lane = self.module.int(TypeId::I32, lane.into());
        self.emit(Op::InsertElement, self.type_of(vector), &[vector, element, lane]).into()
    }

    /// `picks` count on from the lanes of `first` to those of `second`. None leaves a lane undefined.
    pub fn shuffle(&mut self, first: Value, second: Value, picks: impl Iterator<Item: Into<Option<u32>>>) -> Value {
        let constant = |pick: Option<u32>| match pick {
            Some(lane) => self.module.int(TypeId::I32, lane.into()),
            None => self.module.undef(TypeId::I32),
        };
        let picks: Vec<Value> = picks.map(Into::into).map(constant).collect();
        let (lanes, scalar) =
            (Some(Lanes { count: picks.len() as u32, scalable: false }), self.module.types.scalar(self.type_of(first)));
        let [mask_type, ty] = [TypeId::I32, scalar].map(|scalar| self.module.types_mut().with_lanes(scalar, lanes));
        let mask = self.module.aggregate(mask_type, &picks);
        self.emit(Op::ShuffleVector, ty, &[first, second, mask]).into()
    }

    /// `value` in every lane of the vector type `ty`.
    pub fn splat(&mut self, value: Value, ty: TypeId) -> Value {
        let empty = self.module.undef(ty);
        let first = self.insert_element(empty, value, 0);
        let mask_type = self.shaped_like(ty, TypeId::I32);
        let mask = self.module.zero(mask_type);
        self.emit(Op::ShuffleVector, ty, &[first, empty, mask]).into()
    }

    pub fn call(&mut self, function_type: TypeId, callee: Value, arguments: &[Value]) -> InstId {
        let result = self.module.types.signature(function_type).map_or(TypeId::VOID, |signature| signature.0);
        let operands = [&[self.pointing_to(callee, function_type)], arguments].concat();
        self.emit(Op::Call(CallInfo::plain(function_type)), result, &operands)
    }

    /// Calls the function of that name, which is declared for these arguments if the module lacks it.
    pub fn call_named(&mut self, name: &[u8], result: TypeId, arguments: &[Value]) -> InstId {
        let params: Vec<TypeId> = arguments.iter().map(|&argument| self.type_of(argument)).collect();
        let function_type = self.module.types_mut().function(result, &params, false);
        let callee = self.module.declare_function(name, function_type);
        self.call(function_type, callee.into(), arguments)
    }

    pub fn br(&mut self, target: BlockId) {
        self.emit(Op::Br, TypeId::VOID, &[target.into()]);
    }

    pub fn br_if(&mut self, condition: Value, if_true: BlockId, if_false: BlockId) {
        self.emit(Op::Br, TypeId::VOID, &[condition, if_true.into(), if_false.into()]);
    }

    /// A loop's phi gets its other edges from [`Builder::add_incoming`].
    pub fn phi(&mut self, ty: TypeId, incoming: &[(Value, BlockId)]) -> InstId {
        let operands: Vec<Value> = incoming.iter().flat_map(|&(value, block)| [value, block.into()]).collect();
        self.emit(Op::Phi, ty, &operands)
    }

    pub fn add_incoming(&mut self, phi: InstId, value: Value, block: BlockId) {
        let operands = [self.body.operands(phi), &[value, block.into()]].concat();
        self.body.set_operands(phi, &operands);
    }

    /// The edit that replaces an instruction by a value, which gets its name if it is new.
    pub fn replace(&mut self, old: InstId, new: Value) -> Edit {
        self.take_name(old, new);
        Edit::Replace(new)
    }

    /// Moves the name of an instruction to the new one that stands for it.
    pub fn take_name(&mut self, old: InstId, new: Value) {
        if let Some(new) = new.as_inst().filter(|&new| new > old && self.body.inst_name(new).is_none()) {
            self.body.set_inst_name(new, self.body.inst_name(old));
            self.body.set_inst_name(old, None);
        }
    }
}

impl crate::Module {
    /// A constant pointer as one of type `ty` in the same address space.
    pub fn cast_pointer(&mut self, mut value: Value, ty: TypeId) -> Value {
        use crate::ConstantKind::{Expr, Null, Poison, Undef};
        while let Some(constant) = self.constants.get(value).filter(|constant| constant.ty != ty) {
            match &constant.kind {
                Null | Undef | Poison => return self.constants.leaf(ty, constant.kind.clone()),
                Expr { op: op @ Op::Cast(CastOp::IntToPtr), .. } => {
                    let (op, address) = (*op, constant.operands[0]);
                    return self.constants.expr(op, Flags::NONE, ty, &[address]);
                }
                Expr { op: Op::Cast(CastOp::BitCast), .. }
                    if matches!(self.types[self.type_of(constant.operands[0])], Type::Pointer { .. }) =>
                {
                    value = constant.operands[0]
                }
                _ => break,
            }
        }
        if self.type_of(value) == ty {
            return value;
        }
        self.constants.expr(Op::Cast(CastOp::BitCast), Flags::NONE, ty, &[value])
    }
}
