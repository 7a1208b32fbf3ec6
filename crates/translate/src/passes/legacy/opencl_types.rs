//! OpenCL's images, samplers and events were pointers to opaque structs, by whose names drivers know them.

use hashbrown::HashMap;
use llconv_ir::{Type, TypeId};

use crate::build::retype::replace_types;
use crate::facts::opencl::{OpenClFeature, struct_for};
use crate::{Context, Pass, Refusal, rules};

rules! {
    STRUCT: Rewritten "opencl-opaque-struct" [..=V16] case "opencl_types_down",
        "`target(\"spirv.Image\", ...)` and OpenCL's other target types",
        "Pointers to `%opencl.image2d_ro_t` and its like, as clang wrote them.";
}

pub(crate) const PASS: Pass = Pass { name: "legacy/opencl-types", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let types = &cx.module.types;
    if !cx.loses(OpenClFeature::TargetTypes) && !cx.lacks(llconv_ir::Feature::TargetTypes) {
        return Ok(());
    }
    let structs: HashMap<TypeId, (String, u32)> =
        types.ids().filter_map(|id| Some((id, struct_for(types, &types[id])?))).collect();
    if structs.is_empty() {
        return Ok(());
    }
    cx.log.applied(&STRUCT);
    let is_typed = cx.module.typed_pointers;
    replace_types(cx.module, |types, id| {
        let (name, space) = structs.get(&id)?;
        let opaque = Type::Named { name: name.as_bytes().into(), body: None };
        let known = types.ids().find(|&other| types[other] == opaque);
        let pointee = is_typed.then(|| known.unwrap_or_else(|| types.intern(opaque)));
        Some(types.pointer(pointee, *space))
    });
    Ok(())
}
