//! OpenCL's images, samplers and events become target types, since `ptr` would not tell them apart.

use llconv_ir::{Body, ConstantKind, IdMap, InstId, Module, Op, Type, TypeId, repair};

use crate::build::retype::replace_types;
use crate::facts::opencl::{OpenClFeature, handles};
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    TARGET_TYPE: Rewritten "opencl-target-type" [V17..] case "opencl_types_up",
        "pointers to `%opencl.image2d_ro_t`, `%opencl.sampler_t` and their like, in a module for SPIR or SPIR-V",
        "Target types, unless the module treats such a pointer as an address.";
}

pub(crate) const PASS: Pass = Pass { name: "upgrade/opencl-types", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !cx.module.typed_pointers || !cx.gains(OpenClFeature::TargetTypes) || !cx.triple().is_spir() {
        return Ok(());
    }
    let types = &cx.module.types;
    let target_for = |id: TypeId| {
        let Type::Named { name, body: None } = &types[types.pointee(id)?] else { return None };
        let mut all = handles();
        let handle =
            all.find(|it| it.struct_name.as_bytes() == &**name && Some(it.space) == types.address_space(id))?;
        Some((id, handle.target))
    };
    let targets: IdMap<TypeId, Type> = types.ids().filter_map(target_for).collect();
    if targets.is_empty() || is_used_as_address(cx, |ty| targets.contains_key(&ty)) {
        return Ok(());
    }
    cx.log.applied(&TARGET_TYPE);
    replace_types(cx.module, |types, id| targets.get(&id).map(|target| types.intern(target.clone())));
    // What is said of a pointer's memory says nothing of a handle.
    let skipped = cx.module.skipped;
    repair::drop_unsuitable_attributes(cx.module);
    cx.module.skipped = skipped;
    Ok(())
}

fn is_used_as_address(cx: &mut Context<'_>, is_handle: impl Fn(TypeId) -> bool + Sync) -> bool {
    let computes = |module: &Module, body: &Body, id: InstId| {
        let mut types = body.operands(id).iter().map(|&operand| module.type_in(body, operand));
        match body[id].op {
            Op::Call(_) | Op::Phi | Op::Select | Op::Ret | Op::ExtractValue | Op::InsertValue | Op::Debug(_) => false,
            Op::Load(_) | Op::Store(_) => types.next_back().is_some_and(&is_handle),
            _ => types.chain([body[id].ty]).any(&is_handle),
        }
    };
    let module = &*cx.module;
    // Only an image has no zero.
    let is_image = |ty: TypeId| {
        let pointee = module.types.pointee(ty).map(|pointee| &module.types[pointee]);
        matches!(pointee, Some(Type::Named { name, .. }) if name.starts_with(b"opencl.image"))
    };
    let in_constant = cx.has_constant(|constant| match constant.kind {
        ConstantKind::Undef | ConstantKind::Poison | ConstantKind::Aggregate => false,
        ConstantKind::Null => is_handle(constant.ty) && is_image(constant.ty),
        _ => constant.operands.iter().map(|&operand| module.type_of(operand)).chain([constant.ty]).any(&is_handle),
    });
    let in_type = cx.has_type(|ty| matches!(*ty, Type::Vector { element, .. } if is_handle(element)));
    let is_global = module.globals.iter().any(|(_, global)| is_handle(global.ty));
    in_constant || in_type || is_global || !cx.find(Ops::ALL, computes).is_empty()
}
