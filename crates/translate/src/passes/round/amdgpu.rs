//! AMDGPU's defaults that changed, and the version of its code objects.

use llconv_ir::{Architecture, CallingConv, Place, System, TypeId};

use crate::build::attribute_sets::edit_attributes;
use crate::build::module_flags::{self, wrap_integer};
use crate::facts::meanings::Meaning;
use crate::facts::metadata::MetadataForm;
use crate::facts::strings::Merge;
use crate::{Context, Pass, Refusal, rules};

rules! {
    WORK_GROUP_SIZE: Rewritten "amdgpu-work-group-size" [..=V9] case "amdgpu_defaults",
        "AMDGPU kernels that set no limit to their work groups", "They state the limit of 1,024 that they had.";
    VERSION: Rewritten "amdgpu-code-object-version" [..] case "amdgpu_code_objects",
        "the version of AMDGPU's code objects",
        "The target's flag, with 5 in place of 6. A module that reads hidden arguments states a default that changed.";
    IGNORED_VERSION: Dropped "amdgpu-code-object-version-ignored" [..=V16] case "amdgpu_defaults",
        "a version other than 4, in a module that reads no hidden argument", "Only an option of `llc` sets it.";
    HIDDEN_ARGUMENTS: PassedOn "amdgpu-hidden-arguments" [..=V16] case "amdgpu_code_objects",
        "version 5 or later, in a module that reads hidden arguments", "Without that option they are elsewhere.";
}

pub(crate) const PASS: Pass = Pass { name: "round/amdgpu", run, rules: RULES, old_rules: &[] };

const OLD_KEY: &str = "amdgpu_code_object_version";
const NEW_KEY: &str = "amdhsa_code_object_version";
const VERSION_4: u64 = 400;
const VERSION_5: u64 = 500;

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.triple().architecture == Architecture::AmdGcn && !cx.route().is_assembly {
        work_group_sizes(cx);
        code_object_version(cx);
    }
    Ok(())
}

fn work_group_sizes(cx: &mut Context<'_>) {
    const KEY: &str = "amdgpu-flat-work-group-size";
    if !cx.loses(Meaning::LargeWorkGroups) {
        return;
    }
    for id in cx.module.defined_functions() {
        if cx.module.globals[id].function().is_some_and(|function| function.convention == CallingConv::AMDGPU_KERNEL) {
            edit_attributes(cx.module, id, Place::Function, |set| {
                if set.string(KEY).is_none() {
                    set.add_string(KEY, b"1,1024");
                    cx.log.applied(&WORK_GROUP_SIZE);
                }
            });
        }
    }
}

fn code_object_version(cx: &mut Context<'_>) {
    let reads_hidden_arguments =
        cx.triple().system == System::AmdHsa && cx.module.globals.find(b"llvm.amdgcn.implicitarg.ptr").is_some();
    let stated = [NEW_KEY, OLD_KEY].into_iter().find_map(|key| module_flags::number(cx.module, key));
    let default = if cx.source.has(Meaning::CodeObjectV5ByDefault) { VERSION_5 } else { VERSION_4 };
    let must_state = reads_hidden_arguments && cx.route().crosses(Meaning::CodeObjectV5ByDefault);
    let Some(version) = stated.or(must_state.then_some(default)) else { return };
    // Later releases upgrade the old key. Version 6 only adds to 5 what they have no processor for.
    if cx.lacks(MetadataForm::CodeObjectV6) || stated.is_none() {
        module_flags::remove(cx.module, NEW_KEY);
        let value = wrap_integer(cx.module, TypeId::I32, version.min(VERSION_5));
        module_flags::set(cx.module, Merge::Error, OLD_KEY, value);
        cx.log.applied(&VERSION);
    }
    if !cx.loses(MetadataForm::CodeObjectVersionFlag) || version == VERSION_4 {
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
