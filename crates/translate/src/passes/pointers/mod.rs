//! Opaque pointers, LLVM's default from 15.

mod attribute_types;
mod clues;
mod constants;
mod declarations;
mod evidence;
mod instructions;
mod intrinsic_types;
mod pointees;
mod typed;
mod unknowns;

use llconv_ir::{ConstantKind, Feature, Module, Op, Type};

use crate::retype::{TypeMap, normalized};
use crate::{Context, Pass, Refusal, rules};

pub(super) use attribute_types::{
    ADD_ATTRIBUTE_TYPES, REMOVE_ATTRIBUTE_TYPES, add as add_attribute_types, asm_operands,
};

pub(super) const TO_OPAQUE: Pass = Pass {
    run: to_opaque,
    rules: rules! {
        "typed pointers" [V15..] Rewritten "`ptr`, unless `--pointers typed` keeps them for 15 or 16.",
    },
};

pub(super) const TO_TYPED: Pass = Pass {
    run: to_typed,
    rules: rules! {
        "`ptr`" [..=V14] Rewritten "A pointer to what its uses suggest, or to `i8`, with casts where uses disagree.",
    },
};

fn to_opaque(cx: &mut Context<'_>) -> Result<(), Refusal> {
    match cx.typed_output {
        true if cx.lacks(Feature::TypedPointers) => return Err(Refusal::new("typed pointers", Feature::TypedPointers)),
        false if cx.lacks(Feature::OpaquePointers) => return Err(Refusal::new("`ptr`", Feature::OpaquePointers)),
        true if cx.options.declarations.is_none() => {}
        _ => forget_pointees(cx),
    }
    Ok(())
}

fn to_typed(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.typed_output && !cx.module.typed_pointers { typed::infer_pointees(cx) } else { Ok(()) }
}

/// Makes pointers opaque. If the output's are typed, they are inferred again later.
pub(super) fn forget_pointees(cx: &mut Context<'_>) {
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
