//! AMDGPU's defaults that changed, and the version of its code objects.

use llconv_ir::{Architecture, CallingConv, Place, System, TypeId};

use crate::build::attribute_sets::edit_attributes;
use crate::build::module_flags::{self, wrap_integer};
use crate::facts::meanings::Meaning;
use crate::facts::metadata::MetadataForm;
use crate::facts::strings::Merge;
use crate::{Context, Pass, Refusal, rules};

rules! {
    KERNEL_DEFAULTS: Rewritten "amdgpu-kernel-defaults" [..=V13] case "amdgpu_defaults",
        "AMDGPU kernels that leave the size of their work groups or hidden arguments to the default",
        "They state it, where the target's is smaller.";
    VERSION: Rewritten "amdgpu-code-object-version" [..] case "amdgpu_code_objects",
        "the version of AMDGPU's code objects",
        "The target's flag, with 5 in place of 6. A module that reads hidden arguments states a default that changed.";
    IGNORED_VERSION: Dropped "amdgpu-code-object-version-ignored" [..=V16] case "amdgpu_defaults",
        "a version other than 4, in a module that reads no hidden argument", "Only an option of `llc` sets it.";
    HIDDEN_ARGUMENTS: PassedOn "amdgpu-hidden-arguments" [..=V16] case "amdgpu_code_objects",
        "version 5 or later, in a module that reads hidden arguments", "Without that option they are elsewhere.";
}

pub(crate) const PASS: Pass = Pass { name: "round/amdgpu", run, rules: RULES };

const OLD_KEY: &str = "amdgpu_code_object_version";
const NEW_KEY: &str = "amdhsa_code_object_version";
const VERSION_4: u64 = 400;
const VERSION_5: u64 = 500;

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let triple = cx.triple();
    if triple.architecture != Architecture::AmdGcn || cx.route().is_assembly {
        return Ok(());
    }
    let reads_hidden_arguments =
        triple.system == System::AmdHsa && cx.module.globals.find(b"llvm.amdgcn.implicitarg.ptr").is_some();
    if cx.loses(Meaning::LargeWorkGroups) {
        state_default(cx, "amdgpu-flat-work-group-size", b"1,1024");
    }
    if reads_hidden_arguments && cx.loses(Meaning::HiddenArgumentsByDefault) {
        state_default(cx, "amdgpu-implicitarg-num-bytes", b"56");
    }
    code_object_version(cx, reads_hidden_arguments);
    Ok(())
}

/// Gives an attribute to each kernel that lacks it.
fn state_default(cx: &mut Context<'_>, key: &str, value: &[u8]) {
    for id in cx.module.defined_functions() {
        if cx.module.globals[id].function().is_some_and(|function| function.convention == CallingConv::AMDGPU_KERNEL) {
            edit_attributes(cx.module, id, Place::Function, |set| {
                if set.string(key).is_none() {
                    set.add_string(key, value);
                    cx.log.applied(&KERNEL_DEFAULTS);
                }
            });
        }
    }
}

fn code_object_version(cx: &mut Context<'_>, reads_hidden_arguments: bool) {
    let stated = [NEW_KEY, OLD_KEY].into_iter().find_map(|key| module_flags::number(cx.module, key));
    let default = if cx.source.has(Meaning::CodeObjectV5ByDefault) { VERSION_5 } else { VERSION_4 };
    // A library that serves any version would no longer link with kernels of another.
    let is_neutral = cx.module.globals.find(b"__oclc_ABI_version").is_some();
    let must_state = reads_hidden_arguments && !is_neutral && cx.route().crosses(Meaning::CodeObjectV5ByDefault);
    let Some(version) = stated.or(must_state.then_some(default)) else { return };
    // Later releases upgrade the old key. Version 6 only adds to 5 what they have no processor for.
    if cx.lacks(MetadataForm::CodeObjectV6) || stated.is_none() {
        module_flags::remove(cx.module, NEW_KEY);
        let value = wrap_integer(cx.module, TypeId::I32, version.min(VERSION_5));
        module_flags::set(cx.module, Merge::Error, OLD_KEY, value);
        cx.log.applied(&VERSION);
    }
    if !cx.lacks(MetadataForm::CodeObjectVersionFlag) || version == VERSION_4 {
        return;
    }
    if reads_hidden_arguments && version >= VERSION_5 {
        let text = format!(
            "module flag `{NEW_KEY}`, which LLVM {} ignores, so kernels misread their hidden arguments unless `llc` \
             is given `--amdhsa-code-object-version=5`",
            cx.target
        );
        cx.log.report(&HIDDEN_ARGUMENTS, &text);
    } else {
        cx.log.report(&IGNORED_VERSION, &format!("module flag `{NEW_KEY}`"));
    }
}
