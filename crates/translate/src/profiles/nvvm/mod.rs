//! NVIDIA's libNVVM, which reads a part of LLVM 7 or, for Blackwell and later, of a release that depends on the toolkit.

mod address_spaces;
mod annotations;
mod assembly;
mod atomics;
mod control_flow;
mod floats;
mod generic_intrinsics;
mod globals;
mod inline_ptx;
mod library;
mod options;

use llconv_ir::{Architecture, DataLayout, FloatKind, GlobalId, Module, TypeId, Types};

use super::{Consumer, Profile, Steps};
use crate::build::module_flags::wrap_integer;
use crate::facts::nvvm::{Dialect, space};
use crate::{Context, Pass, Refusal, rules};
pub use library::Libnvvm;

rules! {
    HEADER: Rewritten "nvvm-header" [V7..] case "nvvm",
        "for `nvvm`: the data layout, `!nvvmir.version`, and local names that PTX cannot spell",
        "As the library wants them.";
    UNSUPPORTED: Refused "nvvm-unsupported" [V7..] case "nvvm_other_machine",
        "for `nvvm`: other architectures, `extern_weak`, constructors, `indirectbr`, arithmetic on `fp128`, and what else the library rejects",
        "";
}

pub(super) const STEPS: Steps = Steps {
    first: &[
        Pass { name: "nvvm/machine", run: set_machine, rules: RULES },
        control_flow::PASS,
        globals::DEFINITIONS,
        address_spaces::PASS,
    ],
    before_intrinsics: &[generic_intrinsics::PASS, inline_ptx::PASS],
    after_intrinsics: &[inline_ptx::LEFTOVERS, atomics::PASS, floats::PASS, assembly::PASS, annotations::PASS],
    last: &[
        floats::POINTEES,
        assembly::PURITY,
        annotations::SPELLING,
        globals::PROPERTIES,
        Pass { name: "nvvm/version", run: set_version, rules: &[] },
    ],
    rules: &[],
};

/// The pointers of other address spaces go after the first of these.
const DATA_LAYOUT: [&str; 2] = [
    "e-p:64:64:64",
    "-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-\
    v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64",
];

impl Consumer for Libnvvm {
    fn steps(&self) -> &'static Steps {
        &STEPS
    }

    fn data_layout(&self, module: &Module) -> Option<String> {
        let is_short = DataLayout::parse(&module.data_layout, module.release).pointer_bits(space::SHARED) == 32;
        let shared = if is_short { "-p3:32:32:32" } else { "" };
        let tensor = if self.release().has(Dialect::Modern) { "-p6:32:32:32" } else { "" };
        Some([DATA_LAYOUT[0], shared, tensor, DATA_LAYOUT[1]].concat())
    }

    fn compiles_intrinsic(&self, types: &Types, base: &str, ty: TypeId) -> bool {
        base.starts_with("nvvm.") || generic_intrinsics::compiles(*self, types, base, ty)
    }

    fn adds_intrinsic(&self, module: &Module, declaration: GlobalId) -> bool {
        inline_ptx::is_added(*self, module, declaration)
    }

    /// Most toolkits reject it, and the others lose a `half` that a function returns.
    fn lacks_float(&self, _kind: FloatKind) -> bool {
        !self.release().has(Dialect::Modern)
    }

    fn math_prefix(&self) -> Option<&'static str> {
        Some("__nv_")
    }

    fn reads_every_annotation(&self) -> bool {
        true
    }
}

fn library(cx: &Context<'_>) -> Libnvvm {
    if let Some(Profile::Nvvm(library)) = cx.options.profile { library } else { Libnvvm::default() }
}

fn set_machine(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !cx.module.triple.is_empty() && cx.triple().architecture != Architecture::Nvptx64 {
        return Err(UNSUPPORTED.refuse_anywhere(format!("code for `{}`", String::from_utf8_lossy(&cx.module.triple))));
    }
    cx.module.triple = b"nvptx64-nvidia-cuda".to_vec();
    // Without one, a module means the back end's.
    if cx.module.data_layout.is_empty() {
        cx.module.data_layout = library(cx).data_layout(cx.module).unwrap_or_default().into();
    }
    options::choose(cx);
    Ok(())
}

fn set_version(cx: &mut Context<'_>) -> Result<(), Refusal> {
    cx.log.applied(&HEADER);
    let has_debug_info = cx.module.metadata.find_named(b"llvm.dbg.cu").is_some();
    let numbers = library(cx).oldest().ir_version().into_iter().take(if has_debug_info { 4 } else { 2 });
    let version: Vec<_> = numbers.map(|number| wrap_integer(cx.module, TypeId::I32, number)).collect();
    *cx.module.metadata.named_mut(b"nvvmir.version") = vec![Some(cx.module.metadata.add_tuple(&version))];
    options::keep_roundings(cx);
    Ok(())
}
