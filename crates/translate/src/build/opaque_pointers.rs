//! From typed pointers to opaque ones.

use llconv_ir::{ConstantKind, Module, Op, Type};

use super::attribute_types;
use super::retype::{TypeMap, normalized};
use crate::Context;

/// Makes pointers opaque. If the output's are typed, they are inferred again later.
pub(crate) fn forget_pointees(cx: &mut Context<'_>) {
    if !cx.module.typed_pointers {
        return;
    }
    attribute_types::add(cx, llconv_ir::Release::LATEST);
    let module: &mut Module = cx.module;
    let map = TypeMap::new(&mut module.types, |types, id| match types[id] {
        Type::Pointer { space, .. } => Some(types.pointer(None, space)),
        _ => None,
    });
    module.typed_pointers = false;
    module.type_names.clear();
    map.apply(module, |module, constant| match (&constant.kind, &*constant.operands) {
        (ConstantKind::Expr { op: Op::Gep { .. }, in_range: None, .. }, [base, indices @ ..])
            if module.type_of(*base) == constant.ty && indices.iter().all(|&index| module.is_zero(index)) =>
        {
            *base
        }
        _ => normalized(module, constant),
    });
}
