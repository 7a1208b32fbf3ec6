//! NVIDIA's libNVVM, which reads a part of LLVM 7.

mod atomics;
mod intrinsics;

use llconv_ir::AttributeKind::{self, *};
use llconv_ir::{Architecture, AttributeListId, CallingConv, GlobalId, Linkage, Module, Place, TypeId};

use super::Consumer;
use crate::build::module_flags::wrap_integer;
use crate::build::nvvm_annotations::annotate;
use crate::build::walk::edit_instructions;
use crate::{Context, Pass, Refusal, rules};

rules! {
    KERNEL: Rewritten "nvvm-kernel" [V7..=V7] case "nvvm",
        "for `nvvm`: `ptx_kernel`", "An entry of `!nvvm.annotations`.";
    ORDERED_ACCESS: Rewritten "nvvm-ordered-access" [V7..=V7] case "nvvm",
        "for `nvvm`: `fence`, atomic loads and stores", "`membar` and volatile accesses.";
    ATOMIC: Rewritten "nvvm-atomic" [V7..=V7] case "nvvm",
        "for `nvvm`: atomics that the library lacks", "Its intrinsics, or a `cmpxchg` loop on a whole word.";
    SEQUENTIAL: PassedOn "nvvm-seq-cst" [V7..=V7] case "nvvm_losses",
        "for `nvvm`: `seq_cst` on `atomicrmw` and `cmpxchg`",
        "Clang marks CUDA's relaxed atomics so, and the library adds no fence.";
    HEADER: Rewritten "nvvm-header" [V7..=V7] case "nvvm",
        "for `nvvm`: the data layout, `!nvvmir.version`, and local names that PTX cannot spell",
        "As the library wants them.";
    NAME: PassedOn "nvvm-external-name" [V7..=V7] case "nvvm_losses",
        "for `nvvm`: external names that PTX cannot spell", "`$` stands for such characters.";
    PROPERTY: Dropped "nvvm-property" [V7..=V7] case "nvvm_losses",
        "for `nvvm`: `uwtable` and other attributes that the library rejects, sections, and the alignment of functions",
        "";
    UNSUPPORTED: Refused "nvvm-unsupported" [V7..=V7] case "nvvm_other_machine",
        "for `nvvm`: other architectures, `extern_weak`, `naked`, constructors, `llvm.stacksave`", "";
}

pub(super) const CONSUMER: Consumer = Consumer {
    data_layout: Some(DATA_LAYOUT),
    compiles_intrinsic: intrinsics::compiles,
    math_prefix: Some("__nv_"),
    reads_every_annotation: true,
    after_intrinsics: &[PREPARE],
    last: &[FINISH],
    ..Consumer::UPSTREAM
};

/// The one data layout that libNVVM takes.
const DATA_LAYOUT: &str = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-\
    v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64";

/// The library rejects these, or its optimiser adds others that clash with them.
const REJECTED: [AttributeKind; 21] = [
    UwTable,
    Builtin,
    NoBuiltin,
    NonLazyBind,
    NoRedZone,
    NoImplicitFloat,
    ReturnsTwice,
    Ssp,
    SspReq,
    SspStrong,
    SafeStack,
    JumpTable,
    SanitizeAddress,
    SanitizeMemory,
    SanitizeThread,
    SanitizeHwAddress,
    ShadowCallStack,
    AlignStack,
    WriteOnly,
    InaccessibleMemOnly,
    InaccessibleMemOrArgMemOnly,
];

const PREPARE: Pass = Pass { name: "nvvm/prepare", run: prepare, rules: RULES };

const FINISH: Pass = Pass { name: "nvvm/finish", run: finish, rules: &[] };

fn finish(cx: &mut Context<'_>) -> Result<(), Refusal> {
    for id in cx.module.globals.order().to_vec() {
        global(cx, id).map_err(|refusal| refusal.within(cx.module, id))?;
    }
    cx.log.applied(&HEADER);
    let has_debug_info = cx.module.metadata.find_named(b"llvm.dbg.cu").is_some();
    let version = &[2, 0, 3, 1][..if has_debug_info { 4 } else { 2 }];
    let version: Vec<_> = version.iter().map(|&number| wrap_integer(cx.module, TypeId::I32, number)).collect();
    *cx.module.metadata.named_mut(b"nvvmir.version") = vec![Some(cx.module.metadata.add_tuple(&version))];
    Ok(())
}

fn global(cx: &mut Context<'_>, id: GlobalId) -> Result<(), Refusal> {
    let global = &mut cx.module.globals[id];
    let list = global.function().map(|function| function.attributes);
    if global.linkage == Linkage::ExternWeak {
        return Err(UNSUPPORTED.refuse_anywhere("`extern_weak`"));
    }
    if matches!(global.name(), b"llvm.global_ctors" | b"llvm.global_dtors" | b"llvm.stacksave" | b"llvm.stackrestore") {
        return Err(UNSUPPORTED.refuse_anywhere(format!("`{}`", String::from_utf8_lossy(global.name()))));
    }
    if !matches!(&global.section[..], b"" | b"llvm.metadata") {
        global.section.clear();
        cx.log.report_in(&PROPERTY, "section", id);
    }
    if list.is_some() && global.align.take().is_some() {
        cx.log.report_in(&PROPERTY, "alignment of a function", id);
    }
    respell(cx, id);
    let Some(list) = list else { return Ok(()) };
    if cx.module.attributes.has(list, Place::Function, Naked) {
        return Err(UNSUPPORTED.refuse_anywhere("`naked`"));
    }
    let mut losses = 0;
    let list = accepted(cx.module, list, &mut losses);
    cx.module.globals[id].function_mut().into_iter().for_each(|function| function.attributes = list);
    edit_instructions(cx.module, id, |module, body, id| {
        if let Some(call) = body[id].op.call_mut() {
            call.attributes = accepted(module, call.attributes, &mut losses);
        }
    });
    if !cx.module.globals[id].name().starts_with(b"llvm.") {
        cx.log.report_many(&PROPERTY, "attribute that libNVVM rejects", losses, Some(id));
    }
    Ok(())
}

fn accepted(module: &mut Module, mut list: AttributeListId, losses: &mut u64) -> AttributeListId {
    let is_rejected = |attribute: &llconv_ir::Attribute| attribute.kind().is_some_and(|kind| REJECTED.contains(&kind));
    let sets = module.attributes[list].sets().filter(|&(_, set)| module.attributes[set].iter().any(is_rejected));
    for place in sets.map(|(place, _)| place).collect::<Vec<_>>() {
        list = module
            .attributes
            .edit(list, place, |set| *losses += set.extract_if(.., |attribute| is_rejected(attribute)).count() as u64);
    }
    list
}

/// PTX allows only letters, digits, `_` and `$` in a name.
fn respell(cx: &mut Context<'_>, id: GlobalId) {
    let (global, is_allowed) =
        (&cx.module.globals[id], |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$'));
    if global.name().starts_with(b"llvm.") || (!global.name().is_empty() && global.name().iter().all(is_allowed)) {
        return;
    }
    if !global.linkage.is_local() {
        cx.log.report_in(&NAME, "external name that PTX cannot spell, with `$` for such characters", id);
    }
    let mut name = b"_".to_vec();
    name.extend(global.name().iter().map(|byte| if is_allowed(byte) { *byte } else { b'$' }));
    while !cx.module.globals.rename(id, &name) {
        name.extend(format!("${}", llconv_ir::Id::index(id)).bytes());
    }
}

fn prepare(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !cx.module.triple.is_empty() && cx.triple().architecture != Architecture::Nvptx64 {
        return Err(UNSUPPORTED.refuse_anywhere(format!("code for `{}`", String::from_utf8_lossy(&cx.module.triple))));
    }
    if cx.options.triple.is_none() {
        cx.module.triple = b"nvptx64-nvidia-cuda".to_vec();
    }
    for id in cx.module.globals.order().to_vec() {
        let function = cx.module.globals[id].function_mut();
        if let Some(kernel) = function.filter(|function| function.convention == CallingConv::PTX_KERNEL) {
            cx.log.applied(&KERNEL);
            kernel.convention = CallingConv::C;
            annotate(cx.module, id, "kernel", 1);
        }
    }
    atomics::lower(cx)
}
