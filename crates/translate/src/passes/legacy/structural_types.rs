//! Before LLVM 3.0 structs have no identity, and a table gives types their names.

use llconv_ir::{Feature, Type};

use crate::{Context, Pass, Refusal, old_rules};

pub(crate) const PASS: Pass = Pass {
    name: "legacy/structural-types",
    run: dissolve,
    rules: &[],
    old_rules: old_rules! {
        "identified structs" [..=V2_9] Rewritten "Structural types with a name.",
    },
};

/// Structs of equal structure stay apart here. The reader merges them, which makes nothing invalid.
fn dissolve(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.lacks(Feature::StructuralTypes) {
        return Ok(());
    }
    let module = &mut *cx.module;
    for id in module.types.ids() {
        let Type::Named { name, body } = module.types[id].clone() else { continue };
        module.types.define(id, body.map_or(Type::Named { name: Box::default(), body: None }, Type::Struct));
        if !name.is_empty() {
            module.type_names.push((name.into(), id));
        }
    }
    match module.types.within_nesting_limit() {
        true => Ok(()),
        false => Err(Refusal::new("so long a chain of structs", llconv_ir::releases_in!([V3_0..]))),
    }
}
