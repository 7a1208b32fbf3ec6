//! Which types may be made of which, and which have a size.

use smallvec::SmallVec;

use super::{Check, require};
use crate::{Arena, Feature, Module, Type, TypeId, Types};

#[derive(Clone, Copy)]
pub(super) struct TypeFacts {
    /// Of the type and all that it mentions.
    pub(super) validity: Check,
    /// The same, and whether an instruction can give it.
    pub(super) as_result: Check,
    pub(super) is_sized: bool,
}

pub(super) fn survey(module: &Module) -> Arena<TypeId, TypeFacts> {
    let types = &module.types;
    let mut facts: Arena<TypeId, TypeFacts> = Arena::default();
    let mut parents: Arena<TypeId, SmallVec<[TypeId; 4]>> = Arena::filled(types.count(), SmallVec::new());
    let mut unsized_members: Arena<TypeId, usize> = Arena::default();
    for id in types.ids() {
        facts.push(TypeFacts { validity: check(module, &types[id]), as_result: Ok(()), is_sized: false });
        types[id].children().for_each(|child| parents[child].push(id));
        unsized_members.push(match types[id] {
            Type::Void | Type::Label | Type::Metadata | Type::Token | Type::Function { .. } => usize::MAX,
            Type::Named { body: None, .. } => usize::MAX,
            Type::Pointer { .. } | Type::Target { .. } => 0,
            ref other => other.children().count(),
        });
    }

    // Both facts spread from members to what holds them, so a type that holds itself stays unsized.
    let mut pending: Vec<TypeId> = types.ids().filter(|&id| unsized_members[id] == 0).collect();
    while let Some(id) = pending.pop() {
        facts[id].is_sized = true;
        for &parent in &parents[id] {
            if unsized_members[parent] > 0 {
                unsized_members[parent] -= 1;
                pending.extend((unsized_members[parent] == 0).then_some(parent));
            }
        }
    }
    pending.extend(types.ids().filter(|&id| facts[id].validity.is_err()));
    while let Some(id) = pending.pop() {
        for &parent in &parents[id] {
            if facts[parent].validity.is_ok() {
                facts[parent].validity = facts[id].validity;
                pending.push(parent);
            }
        }
    }
    for id in types.ids() {
        let is_result = id == TypeId::VOID || is_data(types, id);
        facts[id].as_result =
            facts[id].validity.and(require(is_result, "a result cannot be a label, metadata or a function"));
    }
    facts
}

/// Whether values of the type can be members, results of instructions or the contents of variables.
pub(super) fn is_data(types: &Types, id: TypeId) -> bool {
    !matches!(types[id], Type::Void | Type::Label | Type::Metadata | Type::Function { .. })
}

fn check(module: &Module, ty: &Type) -> Check {
    let types = &module.types;
    match ty {
        Type::Pointer { pointee: Some(pointee), .. } => require(
            !matches!(*pointee, TypeId::VOID | TypeId::LABEL | TypeId::METADATA | TypeId::TOKEN),
            "nothing can point to void, a label, metadata or a token",
        ),
        Type::Vector { element, .. } => {
            let is_opaque =
                module.release.has(Feature::StructuralTypes) && matches!(types[*element], Type::Named { .. });
            let is_scalar = matches!(types[*element], Type::Pointer { .. } | Type::Target { .. });
            require(
                is_opaque || is_scalar || types.number_bits(*element).is_some(),
                "a vector must hold numbers or pointers",
            )
        }
        Type::Function { result, params, .. } => {
            let is_result = *result == TypeId::VOID || is_data(types, *result);
            require(is_result, "a function cannot return a label, metadata or a function")?;
            let is_param = |&param: &TypeId| param != TypeId::VOID && types.signature(param).is_none();
            require(params.iter().all(is_param), "a parameter cannot be void or a function")
        }
        Type::Array { .. } | Type::Struct(_) | Type::Named { .. } | Type::Union(_) => require(
            ty.children().all(|member| is_data(types, member) && member != TypeId::TOKEN),
            "an aggregate cannot hold void, a label, metadata, a token or a function",
        ),
        _ => Ok(()),
    }
}
