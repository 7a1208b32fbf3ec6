//! From opaque pointers to typed ones: constants.

use llconv_ir::{AppendOnly, ConstId, ConstantKind, Op, TypeId, Value};

use super::globals::Typer;

impl Typer<'_> {
    /// A constant or global with the type that comes naturally to it. Anything else is returned as it is.
    #[inline(always)]
    pub(super) fn constant(&mut self, module: &mut AppendOnly, value: Value) -> Value {
        let Some(id) = value.as_const() else { return value };
        match self.constants.get(id) {
            None => value,
            Some(&Some(typed)) => typed,
            Some(None) => {
                let typed = self.convert(module, id);
                self.constants[id] = Some(typed);
                typed
            }
        }
    }

    /// A constant or global with the type `wanted`, which differs from its own only in pointees.
    pub(super) fn constant_as(&mut self, module: &mut AppendOnly, value: Value, wanted: TypeId) -> Value {
        match value.as_const().map(|id| (id, &module.constants[id])) {
            Some((id, constant)) if constant.kind == ConstantKind::Aggregate => self.aggregate(module, id, wanted),
            _ => {
                let typed = self.constant(module, value);
                self.first_member_constant(module, typed, wanted).unwrap_or_else(|| module.cast_pointer(typed, wanted))
            }
        }
    }

    fn aggregate(&mut self, module: &mut AppendOnly, id: ConstId, wanted: TypeId) -> Value {
        let first = self.aggregates.get(id).copied().flatten().filter(|&first| module.type_of(first) == wanted);
        if let Some(known) = first.or_else(|| self.other_aggregates.get(&(id, wanted)).copied()) {
            return known;
        }
        let mut constant = module.constants[id].clone();
        for (member, index) in constant.operands.iter_mut().zip(0..) {
            let ty = module.types.member(wanted, index).unwrap_or(module.type_of(*member));
            *member = self.constant_as(module, *member, ty);
        }
        constant.ty = wanted;
        let typed = module.constants_mut().intern(constant);
        match self.aggregates.get(id) {
            Some(None) => self.aggregates[id] = Some(typed),
            _ => _ = self.other_aggregates.insert((id, wanted), typed),
        }
        typed
    }

    /// An operand with `i8*` for its pointers.
    fn plain_constant(&mut self, module: &mut AppendOnly, value: Value) -> Value {
        let typed = self.constant(module, value);
        let ty = self.repointed(module, module.type_of(typed), TypeId::I8);
        module.cast_pointer(typed, ty)
    }

    /// A pointer type, or a vector of them, with another pointee. Other types stay.
    pub(super) fn repointed(&self, module: &mut AppendOnly, ty: TypeId, pointee: TypeId) -> TypeId {
        if module.types.pointee(ty) == Some(pointee) {
            return ty;
        }
        let Some(space) = module.types.address_space(module.types.scalar(ty)) else { return ty };
        let pointer = module.pointer_to(pointee, space);
        let lanes = module.types.lanes(ty);
        module.types_mut().with_lanes(pointer, lanes)
    }

    fn convert(&mut self, module: &mut AppendOnly, id: ConstId) -> Value {
        let old = &module.constants[id];
        // A module that was typed before still holds its old casts, and one that is made again gets the old id.
        if module.types.pointee(module.types.scalar(old.ty)).is_some() {
            return id.into();
        }
        let plain = self.pointees.plain.get(old.ty);
        if old.operands.is_empty() && plain == old.ty {
            return id.into();
        }
        if old.kind == ConstantKind::Aggregate {
            return self.aggregate(module, id, plain);
        }
        let mut constant = old.clone();
        if let Some(member) = self.member_constant(module, &constant) {
            return member;
        }
        constant.ty = plain;
        let operands = &mut constant.operands;
        match &mut constant.kind {
            ConstantKind::Expr { op: Op::Gep { source }, .. } => {
                operands.iter_mut().for_each(|operand| *operand = self.constant(module, *operand));
                let base_type = module.type_of(operands[0]);
                let fits = |&global: &_| self.opaque_types.get(global) == Some(source);
                *source = match operands[0].as_global().filter(fits) {
                    Some(global) => module.globals[global].value_type,
                    None => self.pointees.plain.get(*source),
                };
                let base_type = self.repointed(module, base_type, *source);
                operands[0] = module.cast_pointer(operands[0], base_type);
                let reached = module.indexed_type(*source, &operands[1..]).unwrap_or(TypeId::I8);
                constant.ty = self.repointed(module, plain, reached);
            }
            ConstantKind::Expr { op: Op::Cast(_), .. } => {
                operands[0] = self.constant(module, operands[0]);
                // Back ends want a cast between address spaces to keep the pointee.
                if let Some(pointee) = module.types.pointee(module.type_of(operands[0])) {
                    constant.ty = self.repointed(module, plain, pointee);
                }
                if module.type_of(operands[0]) == constant.ty {
                    return operands[0];
                }
            }
            ConstantKind::DsoLocalEquivalent | ConstantKind::NoCfi => constant.ty = module.type_of(operands[0]),
            ConstantKind::BlockAddress(_) => {}
            _ => operands.iter_mut().for_each(|operand| *operand = self.plain_constant(module, *operand)),
        }
        module.constants_mut().intern(constant)
    }
}
