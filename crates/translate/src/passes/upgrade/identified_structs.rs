//! LLVM 3.0 gave structs an identity. Before, equal structure made equal types, and any type could be on a cycle.

use hashbrown::HashSet;
use llconv_ir::{Arena, Feature, Module, Type, TypeId, Types};

use crate::build::opaque_pointers::forget_pointees;
use crate::{Context, Pass, Refusal, rules};

rules! {
    IDENTIFIED: Rewritten "identified-structs" [..] case "structural_types",
        "named and cyclic types of 2.x", "Identified structs. Other types lose their names.";
}

pub(crate) const PASS: Pass = Pass { name: "upgrade/identified-structs", run: identify, rules: RULES };

fn identify(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let stays_structural = cx.target.has(Feature::StructuralTypes) && cx.options.declarations.is_none();
    if !cx.source.has(Feature::StructuralTypes) || stays_structural {
        return Ok(());
    }
    let module = &mut *cx.module;
    let literal = intrinsic_results(module);
    let mut seen = HashSet::new();
    for (name, id) in std::mem::take(&mut module.type_names) {
        let can_be_named = matches!(module.types[id], Type::Struct(_) | Type::Named { .. }) && !literal.contains(&id);
        if can_be_named && seen.insert(id) {
            cx.log.applied(&IDENTIFIED);
            give_identity(&mut module.types, id, name.into());
        }
    }
    for id in on_cycles(&module.types) {
        if matches!(module.types[id], Type::Struct(_)) {
            give_identity(&mut module.types, id, Box::default());
        }
    }
    // No later release has a cycle without a struct, such as a function that returns a pointer to itself.
    if !on_cycles(&module.types).is_empty() {
        forget_pointees(cx);
    }
    Ok(())
}

fn give_identity(types: &mut Types, id: TypeId, name: Box<[u8]>) {
    types.define(id, Type::Named { name, body: types.struct_body(id).cloned() });
}

/// Intrinsics return literal structs only.
fn intrinsic_results(module: &Module) -> HashSet<TypeId> {
    let intrinsics = module.globals.iter().filter(|(_, global)| global.name().starts_with(b"llvm."));
    intrinsics.filter_map(|(_, global)| Some(module.types.signature(global.value_type)?.0)).collect()
}

/// The types that are on a cycle with no identified struct, or lead to one.
fn on_cycles(types: &Types) -> Vec<TypeId> {
    let mut users: Arena<TypeId, Vec<TypeId>> = Arena::filled(types.count(), Vec::new());
    let mut waiting: Arena<TypeId, usize> = Arena::filled(types.count(), 0);
    for id in types.ids().filter(|&id| !matches!(types[id], Type::Named { .. })) {
        types[id].children().for_each(|child| users[child].push(id));
        waiting[id] = types[id].children().count();
    }
    let mut finite: Vec<TypeId> = types.ids().filter(|&id| waiting[id] == 0).collect();
    while let Some(id) = finite.pop() {
        for &user in &users[id] {
            waiting[user] -= 1;
            finite.extend((waiting[user] == 0).then_some(user));
        }
    }
    types.ids().filter(|&id| waiting[id] > 0).collect()
}
