//! OpenCL's images, samplers and events were pointers to opaque structs, by whose names drivers know them.

use hashbrown::HashMap;
use llconv_ir::TypeId;

use crate::build::retype::{OpaqueStructs, replace_types};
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
    let (is_typed, mut opaque) = (cx.module.typed_pointers, OpaqueStructs::new(types));
    replace_types(cx.module, |types, id| {
        let (name, space) = structs.get(&id)?;
        let pointee = is_typed.then(|| opaque.named(types, name));
        Some(types.pointer(pointee, *space))
    });
    Ok(())
}
