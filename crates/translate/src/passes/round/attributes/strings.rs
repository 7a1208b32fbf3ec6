//! String attributes that were renamed or became keywords, and those that the target ignores.

use llconv_ir::{Attribute, AttributeKind, AttributeSetId, Feature, GlobalId, Place, Triple};

use super::{HINT, SPELLING, STACK_PROBE, Set};
use crate::build::attribute_sets::edit_attributes;
use crate::build::ignored_names::{Loss, UNKNOWN_NAME};
use crate::facts::attributes::{AttributeForm, inline_stack_probes};
use crate::facts::strings::{LLVM_PREFIXES, attribute};
use crate::{Context, Route};

/// Each keyword with the key and value that it replaced, and whether `llvm-as` upgrades that.
const FORMER_STRINGS: [(AttributeKind, &str, &str, bool); 3] = [
    (AttributeKind::NullPointerIsValid, "null-pointer-is-valid", "true", true),
    (AttributeKind::PresplitCoroutine, "coroutine.presplit", "0", false),
    (AttributeKind::NoOutline, "nooutline", "", true),
];

/// The values that turn a request off.
const OFF: [&[u8]; 4] = [b"false", b"0", b"none", b"skip"];

pub(super) fn convert(set: &mut Set<'_>) {
    let before = set.attributes.clone();
    former_strings(set);
    upgrade_frame_pointer(set);
    uniform_work_groups(set);
    if !set.route.is_assembly {
        lower_frame_pointer(set);
        profiling_hook(set);
        matrix_state(set);
    }
    if set.attributes != before {
        set.log.applied(&SPELLING);
    }
    stack_probe(set);
}

fn former_strings(set: &mut Set<'_>) {
    for (kind, key, value, is_upgraded) in FORMER_STRINGS {
        if set.route.lacks(kind) {
            if set.take(kind).is_some() {
                set.add_string(key, value.as_bytes());
            }
        } else if (is_upgraded || !set.route.is_assembly) && set.take_string(key).is_some_and(|it| *it != *b"false") {
            set.add(kind);
        }
    }
}

const FRAME_POINTER: &str = "frame-pointer";
const KEEPS_ALL: &str = "no-frame-pointer-elim";
const KEEPS_NON_LEAF: &str = "no-frame-pointer-elim-non-leaf";

fn upgrade_frame_pointer(set: &mut Set<'_>) {
    if !set.route.lacks(AttributeForm::NoFramePointerElim) {
        return;
    }
    match (set.take_string(KEEPS_ALL).map(|value| *value == *b"true"), set.take_string(KEEPS_NON_LEAF)) {
        (Some(true), _) => set.add_string(FRAME_POINTER, b"all"),
        (_, Some(_)) => set.add_string(FRAME_POINTER, b"non-leaf"),
        (Some(false), None) => set.add_string(FRAME_POINTER, b"none"),
        (None, None) => {}
    }
}

fn lower_frame_pointer(set: &mut Set<'_>) {
    let lacks_attribute = set.route.lacks(AttributeForm::FramePointer);
    let value = match set.string(FRAME_POINTER) {
        Some(b"reserved") if set.route.lacks(AttributeForm::FramePointerReserved) => b"all".to_vec(),
        Some(b"non-leaf-no-reserve") if set.route.lacks(AttributeForm::FramePointerNoReserve) => b"non-leaf".to_vec(),
        Some(value) if lacks_attribute => value.to_vec(),
        _ => return,
    };
    set.take_string(FRAME_POINTER);
    if !lacks_attribute {
        return set.add_string(FRAME_POINTER, &value);
    }
    set.add_string(KEEPS_ALL, if value == b"all" { b"true" } else { b"false" });
    if value != b"none" {
        set.add_string(KEEPS_NON_LEAF, b"");
    }
}

fn uniform_work_groups(set: &mut Set<'_>) {
    const KEY: &str = "uniform-work-group-size";
    let wants_value = set.route.lacks(AttributeForm::UniformWorkGroupsWithoutValue);
    let value: Option<&[u8]> = match set.string(KEY) {
        Some(b"false") if !wants_value => None,
        Some(b"true") if !wants_value => Some(b""),
        Some(b"") if set.route.loses(AttributeForm::UniformWorkGroupsWithoutValue) => Some(b"true"),
        _ => return,
    };
    set.take_string(KEY);
    value.into_iter().for_each(|value| set.add_string(KEY, value));
}

fn rename(set: &mut Set<'_>, old: &str, new: &str) {
    if let Some(value) = set.take_string(old) {
        set.add_string(new, &value);
    }
}

fn profiling_hook(set: &mut Set<'_>) {
    const OLD: &str = "counting-function";
    const NEW: &str = "instrument-function-entry-inlined";
    const HOOK_WITH_ARGUMENTS: &[u8] = b"__cyg_profile_func_enter";
    if !set.route.lacks(AttributeForm::InstrumentFunctionEntry) {
        rename(set, OLD, NEW);
    } else if set.string(NEW) != Some(HOOK_WITH_ARGUMENTS) {
        rename(set, NEW, OLD);
    }
}

/// What a function does with AArch64's matrix `ZA`.
fn matrix_state(set: &mut Set<'_>) {
    const SHARED: &str = "aarch64_pstate_za_shared";
    const PRESERVED: &str = "aarch64_pstate_za_preserved";
    if set.route.lacks(AttributeForm::PStateZa) {
        rename(set, "aarch64_pstate_za_new", "aarch64_new_za");
        if set.take_string(SHARED).is_some() {
            let is_preserved = set.take_string(PRESERVED).is_some();
            set.add_string(if is_preserved { "aarch64_preserves_za" } else { "aarch64_inout_za" }, b"");
        }
        return;
    }
    rename(set, "aarch64_new_za", "aarch64_pstate_za_new");
    if set.string("aarch64_preserves_za").is_some() {
        set.add_string(PRESERVED, b"");
    }
    for key in ["aarch64_in_za", "aarch64_out_za", "aarch64_inout_za", "aarch64_preserves_za"] {
        rename(set, key, SHARED);
    }
}

fn stack_probe(set: &mut Set<'_>) {
    const KEY: &str = "probe-stack";
    let Some(value) = set.string(KEY).filter(|_| !set.route.is_assembly) else { return };
    let is_harmful = match value {
        b"inline-asm" => set.route.lacks(inline_stack_probes(set.triple)),
        _ => only_probes_inline(set.triple, set.route),
    };
    if is_harmful {
        let construct = format!("`\"{KEY}\"=\"{}\"` attribute", value.escape_ascii());
        set.take_string(KEY);
        set.lose(&STACK_PROBE, construct);
    }
}

fn only_probes_inline(triple: Triple, route: Route) -> bool {
    triple.is_aarch64() && !triple.is_windows() && !route.lacks(AttributeForm::AArch64OnlyProbesInline)
}

/// A function's own section says what `"implicit-section-name"` does.
pub(super) fn move_section(cx: &mut Context<'_>, id: GlobalId) {
    const KEY: &str = "implicit-section-name";
    let (attributes, function) = (&cx.module.attributes, cx.module.globals[id].function());
    let section = function.and_then(|it| attributes.find_string(attributes[it.attributes].function, KEY.as_bytes()));
    if let Some(section) = section.filter(|_| cx.lacks(AttributeForm::ImplicitSectionName)) {
        cx.module.globals[id].section = section.to_vec();
        edit_attributes(cx.module, id, Place::Function, |set| set.take_string(KEY));
        cx.log.applied(&SPELLING);
    }
}

fn loss(key: &[u8], value: &[u8], route: Route, enters_gap: bool) -> Option<Loss> {
    let (is_off, construct) = (OFF.contains(&value), || format!("`\"{}\"` attribute", key.escape_ascii()));
    match attribute(key) {
        Some(name) if enters_gap => Loss::of_effect(name.effect, route, is_off, construct),
        Some(name) => Loss::of_name(name, route, is_off, construct),
        None if !route.is_assembly && LLVM_PREFIXES.iter().any(|prefix| key.starts_with(prefix.as_bytes())) => {
            let text = format!("{}, which is unknown, so LLVM {} may ignore it", construct(), route.target);
            Some(Loss::Warning(&UNKNOWN_NAME, text))
        }
        None => None,
    }
}

/// The oldest releases have no strings at all.
pub(super) fn report_ignored(set: &mut Set<'_>) {
    // A GPU has no C library for calls to be added to.
    let matters = |key: &[u8]| !(set.triple.is_gpu() && key.starts_with(b"no-builtin"));
    let strings = set.strings().filter(|&(key, _)| matters(key));
    let mut losses: Vec<Loss> =
        strings.filter_map(|(key, value)| loss(key, value, set.route, set.enters_gap(key))).collect();
    if set.route.lacks(Feature::AttributeGroups) {
        losses.retain(|loss| matches!(loss, Loss::Warning(..)));
        let removed = set.attributes.extract_if(.., |attribute| attribute.kind().is_none());
        losses.extend(removed.map(|_| Loss::Dropped(&HINT, "string attribute".to_owned())));
    }
    losses.into_iter().for_each(|loss| set.note(Some(loss)));
}

pub(super) fn report_on_variable(cx: &mut Context<'_>, id: GlobalId, set: AttributeSetId) {
    let route = cx.route();
    for attribute in &cx.module.attributes[set] {
        if let Attribute::String { key, value } = attribute
            && let Some(loss) = loss(key, value, route, false)
        {
            loss.report(&mut cx.log, 1, Some(id));
        }
    }
}
