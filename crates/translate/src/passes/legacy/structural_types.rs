//! Before LLVM 3.0 structs have no identity, and a table gives types their names.

use llconv_ir::{Feature, Type};

use crate::{Context, Pass, Refusal, rules};

rules! {
    STRUCTURAL: Rewritten "structural-types" [..=V2_9] case "identified_structs",
        "identified structs", "Structural types with a name.";
    CHAIN: Refused "chain-of-structs" [..=V2_9] case "chain_of_structs",
        "a chain of structs that, without names, nests deeper than the [limit](limits.md)", "";
}

pub(crate) const PASS: Pass = Pass { name: "legacy/structural-types", run: dissolve, rules: RULES };

/// Structs of equal structure stay apart here. The reader merges them, which makes nothing invalid.
fn dissolve(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.lacks(Feature::StructuralTypes) {
        return Ok(());
    }
    let module = &mut *cx.module;
    for id in module.types.ids() {
        let Type::Named { name, body } = module.types[id].clone() else { continue };
        cx.log.applied(&STRUCTURAL);
        module.types.define(id, body.map_or(Type::Named { name: Box::default(), body: None }, Type::Struct));
        if !name.is_empty() {
            module.type_names.push((name.into(), id));
        }
    }
    match module.types.within_nesting_limit() {
        true => Ok(()),
        false => Err(CHAIN.refuse_here("so long a chain of structs")),
    }
}
