//! Constants.

use smallvec::SmallVec;

use super::types::is_data;
use super::{Check, Verifier, require};
use crate::{Constant, ConstantKind, Type, TypeId, Value};

impl Verifier<'_> {
    /// Checks a constant whose operands were checked.
    pub(super) fn constant(&self, constant: &Constant) -> Check {
        let (module, ty) = (self.module, constant.ty);
        let types = &module.types;
        self.ty(ty)?;
        constant.operands.iter().try_for_each(|&operand| self.value(operand).and(self.has_address(operand)))?;
        let is_asm = |&operand: &Value| {
            module.constants.get(operand).is_some_and(|c| matches!(c.kind, ConstantKind::InlineAsm(_)))
        };
        require(!constant.operands.iter().any(is_asm), "inline assembly can only be called")?;
        let is_listed = matches!(constant.kind, ConstantKind::Aggregate | ConstantKind::Data(_));
        let is_scalable = || types.lanes(ty).is_some_and(|lanes| lanes.scalable);
        require(!is_listed || !is_scalable(), "a scalable vector cannot list its elements")?;
        let is_pointer = types.address_space(ty).is_some();
        match (&constant.kind, &constant.operands[..]) {
            (ConstantKind::Null | ConstantKind::Undef | ConstantKind::Poison, _) => {
                require(is_data(types, ty), "a constant cannot be void, a label, metadata or a function")
            }
            (ConstantKind::Bits(_) | ConstantKind::WideBits(_) | ConstantKind::Data(_), _) => Ok(()),
            (ConstantKind::Aggregate, members) => require(
                self.members_fit(ty, members),
                "a constant's members must have the types that its own type lists",
            ),
            (ConstantKind::Expr { op, .. }, operands) => {
                let operand_types: SmallVec<[TypeId; 8]> =
                    operands.iter().map(|&operand| module.type_of(operand)).collect();
                self.computation(op, ty, operands, &operand_types)
            }
            (ConstantKind::BlockAddress(block), &[function]) => {
                require(is_pointer, "a block's address must be a pointer")?;
                let body = function.as_global().and_then(|id| module.globals[id].body());
                require(body.is_none_or(|body| body.layout.first() != Some(block)), "the entry block has no address")
            }
            (ConstantKind::DsoLocalEquivalent | ConstantKind::NoCfi, &[global]) => require(
                global.as_global().is_some() && module.type_of(global) == ty,
                "`dso_local_equivalent` and `no_cfi` must name a global of their own type",
            ),
            (ConstantKind::PtrAuth, &[pointer, key, discriminator, ..]) => {
                let numbers = [key, discriminator].map(|value| module.as_u64(value).map(|_| module.type_of(value)));
                let fits =
                    is_pointer && module.type_of(pointer) == ty && numbers == [Some(TypeId::I32), Some(TypeId::I64)];
                require(fits, "`ptrauth` takes a pointer, an i32 key and an i64 discriminator")
            }
            (ConstantKind::InlineAsm(asm), _) => {
                self.ty(asm.function_type)?;
                let fits = is_pointer && types.pointee(ty).is_none_or(|pointee| pointee == asm.function_type);
                require(fits, "inline assembly must have the type of a pointer to its function type")
            }
            _ => Err("a constant has the wrong number of operands"),
        }
    }

    fn members_fit(&self, ty: TypeId, members: &[Value]) -> bool {
        let types = &self.module.types;
        let mut actual = members.iter().map(|&member| self.module.type_of(member));
        match &types[ty] {
            Type::Union(choices) => members.len() == 1 && actual.all(|member| choices.contains(&member)),
            _ => {
                types.member_count(ty) == Some(members.len() as u64)
                    && (0..).zip(actual).all(|(index, member)| types.member(ty, index) == Some(member))
            }
        }
    }
}
