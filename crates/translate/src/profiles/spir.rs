//! SPIR 1.2: LLVM 3.2 with OpenCL's builtins, almost no intrinsics, and kernels listed in named metadata.

use hashbrown::HashMap;
use llconv_ir::{
    Architecture, CallingConv, ConstantKind, Edit, GlobalId, MdId, Module, Type, TypeId, Types, Value, repair,
};

use super::{Consumer, Steps};
use crate::build::module_flags::wrap_integer;
use crate::build::retype::{OpaqueStructs, TypeMap, normalized};
use crate::facts::opencl::{ACCESSES, GENERIC};
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    HEADER: Rewritten "spir-header" [V3_2..=V3_2] case "spir",
        "for `spir`: the triple, the data layout, and what is attached to kernels",
        "As SPIR 1.2 has them, with `!opencl.kernels` and its other named metadata.";
    HANDLE: Rewritten "spir-image" [V3_2..=V3_2] case "spir",
        "for `spir`: images and samplers", "Images lose their access, in types and in builtins' names. A sampler is an `i32`.";
    UNSUPPORTED: Refused "spir-unsupported" [V3_2..=V3_2] case "spir_generic_space",
        "for `spir`: other architectures, the generic address space, atomic instructions, and intrinsics without an expansion",
        "";
}

pub(super) const STEPS: Steps = Steps {
    first: &[Pass { name: "spir/header", run: write_header, rules: RULES }],
    after_intrinsics: &[Pass { name: "spir/instructions", run: check_instructions, rules: &[] }],
    last: &[Pass { name: "spir/handles", run: simplify_handles, rules: &[] }],
    ..Steps::NONE
};

pub(super) struct Spir;

const LAYOUT: &str = "i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v16:16:16-v24:32:32-v32:32:32-\
    v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024";

/// In the order in which a kernel's node lists them.
const KERNEL_ATTACHMENTS: [&str; 9] = [
    "kernel_arg_addr_space",
    "kernel_arg_access_qual",
    "kernel_arg_type",
    "kernel_arg_type_qual",
    "kernel_arg_base_type",
    "kernel_arg_name",
    "reqd_work_group_size",
    "work_group_size_hint",
    "vec_type_hint",
];

impl Consumer for Spir {
    fn steps(&self) -> &'static Steps {
        &STEPS
    }

    fn data_layout(&self, module: &Module) -> Option<String> {
        let bits = if is_wide(module) { 64 } else { 32 };
        Some(format!("e-p:{bits}:{bits}:{bits}-{LAYOUT}"))
    }

    fn compiles_intrinsic(&self, _types: &Types, base: &str, _ty: TypeId) -> bool {
        base == "memcpy" || base.starts_with("dbg.")
    }
}

fn is_wide(module: &Module) -> bool {
    matches!(module.triple().architecture, Architecture::Spir64 | Architecture::SpirV64)
}

fn write_header(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !cx.triple().is_spir() || cx.triple().architecture == Architecture::SpirV {
        return Err(UNSUPPORTED.refuse_anywhere(format!("code for `{}`", String::from_utf8_lossy(&cx.module.triple))));
    }
    cx.log.applied(&HEADER);
    let is_image = |ty: &Type| match ty {
        Type::Target { name, .. } => &**name == b"spirv.Image",
        Type::Named { name, .. } => name.starts_with(b"opencl.image"),
        _ => false,
    };
    let half = Type::Float(llconv_ir::FloatKind::Half);
    let (has_doubles, has_halves) =
        (computes_with(cx, TypeId::DOUBLE), cx.module.types.find(&half).is_some_and(|ty| computes_with(cx, ty)));
    let features = [("cl_images", cx.has_type(is_image)), ("cl_doubles", has_doubles)];
    let module = &mut *cx.module;
    module.triple = if is_wide(module) { "spir64-unknown-unknown" } else { "spir-unknown-unknown" }.into();
    list_kernels(module);
    let version = [1, 2].map(|number| wrap_integer(module, TypeId::I32, number));
    let mut names = |listed: &[(&str, bool)]| -> Vec<Option<MdId>> {
        listed.iter().filter(|it| it.1).map(|it| Some(module.metadata.add_string(it.0.as_bytes()))).collect()
    };
    let (features, extensions) = (names(&features), names(&[("cl_khr_fp16", has_halves)]));
    for (name, elements, is_binding) in [
        ("opencl.spir.version", &version[..], true),
        ("opencl.ocl.version", &version, true),
        ("opencl.used.extensions", &extensions, false),
        ("opencl.used.optional.core.features", &features, false),
        ("opencl.compiler.options", &[], false),
    ] {
        let node = Some(module.metadata.add_tuple(elements));
        let operands = module.metadata.named_mut(name.as_bytes());
        if is_binding || operands.is_empty() {
            *operands = vec![node];
        }
    }
    Ok(())
}

fn computes_with(cx: &mut Context<'_>, float: TypeId) -> bool {
    !cx.find(Ops::ALL, |module, body, id| module.types.scalar(body[id].ty) == float).is_empty()
}

fn list_kernels(module: &mut Module) {
    if module.metadata.find_named(b"opencl.kernels").is_some() {
        return;
    }
    let mut kernels = Vec::new();
    for id in module.defined_functions() {
        if module.globals[id].function().is_none_or(|function| function.convention != CallingConv::SPIR_KERNEL) {
            continue;
        }
        let mut elements = vec![Some(module.metadata.wrap(id.into()))];
        for name in KERNEL_ATTACHMENTS {
            let (metadata, attachments) = (&mut module.metadata, &mut module.globals[id].attachments);
            if let Some(position) = attachments.iter().position(|it| metadata.kind_name(it.kind) == name.as_bytes()) {
                let attachment = attachments.remove(position);
                let labelled =
                    [&[Some(metadata.add_string(name.as_bytes()))], metadata.elements(attachment.node)].concat();
                elements.push(Some(metadata.add_tuple(&labelled)));
            }
        }
        kernels.push(Some(module.metadata.add_tuple(&elements)));
    }
    *module.metadata.named_mut(b"opencl.kernels") = kernels;
}

fn check_instructions(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let options = cx.options;
    cx.rewrite(Ops::ALL, |b, _, id| {
        let (module, inst) = (&*b.module, &b.body[id]);
        let callee = inst.op.call().and_then(|_| b.operand(id, 0).as_global()).map(|it| module.globals[it].name());
        let is_foreign = |name: &&[u8]| {
            name.starts_with(b"llvm.") && !name.starts_with(b"llvm.memcpy.") && !name.starts_with(b"llvm.dbg.")
        };
        let mut types = b.body.operands(id).iter().map(|&operand| b.type_of(operand)).chain([inst.ty]);
        let construct = match callee.filter(|name| is_foreign(name) && !options.keeps(name)) {
            Some(name) => format!("`{}`", String::from_utf8_lossy(name)),
            None if Ops::of(&inst.op).intersects(Ops::ANY_ATOMIC) => format!("an atomic `{}`", inst.op.keyword()),
            None if types.any(|ty| module.types.address_space(ty) == Some(GENERIC)) => {
                "the generic address space".into()
            }
            None => return Ok(Edit::Keep),
        };
        Err(UNSUPPORTED.refuse_anywhere(construct))
    })
}

/// `image2d_ro` becomes `image2d`.
fn without_access(image: &str) -> Option<&str> {
    ACCESSES.iter().find_map(|access| image.strip_suffix(access))
}

fn simplify_handles(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let name_of = |types: &Types, id: TypeId| match &types[id] {
        Type::Named { name, body: None } => Some(String::from_utf8_lossy(name.strip_prefix(b"opencl.")?).into_owned()),
        _ => None,
    };
    if !cx.module.types.ids().any(|id| name_of(&cx.module.types, id).is_some_and(|name| name != "event_t")) {
        return Ok(());
    }
    cx.log.applied(&HANDLE);
    let mut opaque = OpaqueStructs::new(&cx.module.types);
    let map = TypeMap::new(&mut cx.module.types, |types, id| {
        if types.pointee(id).and_then(|pointee| name_of(types, pointee)).is_some_and(|name| name == "sampler_t") {
            return Some(TypeId::I32);
        }
        let name = name_of(types, id).filter(|name| name.starts_with("image"))?;
        let name = format!("opencl.{}_t", without_access(name.strip_suffix("_t")?)?);
        Some(opaque.named(types, &name))
    });
    map.apply(cx.module, normalized);
    repair::drop_unsuitable_attributes(cx.module);
    if let Some(initializer) = cx.module.globals.find(b"__translate_sampler_initializer") {
        cx.rewrite(Ops::CALL, |b, _, id| {
            let is_idle = b.operand(id, 0) == initializer.into() && b.type_of(b.operand(id, 1)) == b.body[id].ty;
            Ok(if is_idle { Edit::Replace(b.operand(id, 1)) } else { Edit::Keep })
        })?;
        let calls = cx.find(Ops::ALL, |_, body, id| body.operands(id).contains(&initializer.into()));
        let is_mentioned =
            cx.has_constant(|it| it.kind != ConstantKind::Null && it.operands.contains(&initializer.into()));
        if calls.is_empty() && !is_mentioned {
            cx.module.globals.remove(&[initializer]);
        }
    }
    rename_builtins(cx.module);
    Ok(())
}

/// The builtins for images of different access become one.
fn rename_builtins(module: &mut Module) {
    let mut merged: HashMap<GlobalId, Value> = HashMap::new();
    for id in module.globals.order().to_vec() {
        let Some(name) = builtin_name(module.globals[id].name()) else { continue };
        if !module.globals.rename(id, name.as_bytes())
            && let Some(owner) = module.globals.find(name.as_bytes()).filter(|_| module.globals[id].is_declaration())
        {
            merged.insert(id, module.cast_pointer(owner.into(), module.globals[id].ty));
        }
    }
    if !merged.is_empty() {
        let replacement = |id: GlobalId| merged.get(&id).copied().unwrap_or(id.into());
        module.rebuild_constants(replacement, |module, _, constant| module.constants.intern(constant));
        module.globals.remove(&merged.into_keys().collect::<Vec<_>>());
    }
}

/// A mangled name with `11ocl_image2d` for `14ocl_image2d_ro`. No builtin takes two images.
fn builtin_name(mangled: &[u8]) -> Option<String> {
    let mangled = str::from_utf8(mangled).ok().filter(|name| name.starts_with("_Z"))?;
    let (before, rest) = mangled.split_at(mangled.find("ocl_image")?);
    // Each such name has between 10 and 99 letters.
    let (before, length) = before.split_at_checked(before.len().checked_sub(2)?)?;
    let (image, after) = rest.split_at_checked(length.parse().ok()?)?;
    let image = without_access(image)?;
    Some(format!("{before}{}{image}{after}", image.len()))
}
