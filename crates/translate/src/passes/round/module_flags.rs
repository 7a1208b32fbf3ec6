//! Module flags get the name, place, value and merge behaviour that the target's own compilers give them.
//! What a later release upgrades as it reads the module is left to it.

use hashbrown::HashSet;
use llconv_ir::{MdId, Module, TypeId};

use crate::build::module_flags::{self as flags, integer, wrap_integer};
use crate::facts::attributes::AttributeForm;
use crate::facts::metadata::MetadataForm;
use crate::facts::strings::{Merge, merge_in};
use crate::facts::verifiers::Accepts;
use crate::{Context, Pass, Refusal, rules};

rules! {
    USUAL_MERGE: Rewritten "module-flag-merge" [..] case "module_flags",
        "`PIC Level` and other flags of clang's whose merge behaviour changed",
        "The behaviour that the target's clang gives them, since the linker stops where two differ.";
    LACKING_MERGE: Dropped "module-flag-merge-lacking" [..=V14] case "module_flags",
        "other flags that merge by `Append`, `Max` or `Min`, where the target cannot", "They merge by `Warning`.";
    UNMET: Dropped "module-flag-requirement" [V3_3..] case "unmet_requirement",
        "a `Require` flag from before LLVM 3.3 that the module itself does not meet", "The linker does not check it.";
    MALFORMED: Dropped "module-flag-malformed" [V3_3..] case "malformed_flag",
        "a flag from before LLVM 3.3 without a behaviour, a key and a value", "";
    FRAME_POINTER: Rewritten "module-flag-frame-pointer" [..=V21] case "module_flags",
        "newer values of the flag `frame-pointer`", "The nearest value that keeps the frame pointer.";
    LINKER_OPTIONS: Rewritten "linker-options" [..] case "objective_c_flags",
        "`!llvm.linker.options`", "The module flag `Linker Options` up to LLVM 4, and back from 5.";
    OBJECTIVE_C: Rewritten "objective-c-flags" [..] case "objective_c_flags",
        "Objective-C's image info, Swift's versions and ARC's marker", "The target's spelling and place.";
}

pub(crate) const PASS: Pass = Pass { name: "round/module-flags", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !cx.route().is_assembly {
        malformed(cx);
        linker_options(cx);
        image_info_section(cx);
        swift_versions(cx);
        arc_marker(cx);
        frame_pointer(cx);
        unmet_requirements(cx);
    }
    merge_behaviours(cx);
    Ok(())
}

fn merge_behaviours(cx: &mut Context<'_>) {
    for flag in flags::all(cx.module) {
        let number = integer(cx.module, cx.module.metadata.elements(flag)[0]);
        let (Some(old), key) = (number.and_then(Merge::from_number), flags::key(cx.module, flag)) else { continue };
        // Of these changes `llvm-as` makes only the upgrades that it knows.
        let is_upgraded =
            |new: &Merge| matches!(new, Merge::Max | Merge::Min) && old != Merge::Min && key != b"SmallDataLimit";
        let new = match merge_in(key, old, cx.target).filter(|new| !cx.route().is_assembly || is_upgraded(new)) {
            Some(usual) if usual != old => {
                cx.log.applied(&USUAL_MERGE);
                usual
            }
            None if cx.lacks(old) && !cx.route().is_assembly => {
                cx.log.report(&LACKING_MERGE, &format!("`{old:?}` on the module flag `{}`", key.escape_ascii()));
                Merge::Warning
            }
            _ => continue,
        };
        cx.module.metadata.references_mut(flag)[0] = wrap_integer(cx.module, TypeId::I32, new as u64);
    }
}

fn malformed(cx: &mut Context<'_>) {
    let module = &*cx.module;
    let Some(named) = module.metadata.find_named(flags::NAME).filter(|_| cx.loses(Accepts::AnyModuleFlags)) else {
        return;
    };
    let is_flag = |node: MdId| {
        matches!(*module.metadata.elements(node), [behaviour, Some(key), _]
            if integer(module, behaviour).and_then(Merge::from_number).is_some() && module.metadata.string(key).is_some())
    };
    let others: HashSet<MdId> = named.operands.iter().flatten().copied().filter(|&node| !is_flag(node)).collect();
    if !others.is_empty() {
        cx.log.report_many(&MALFORMED, "a malformed module flag", others.len() as u64, None);
        flags::remove_where(cx.module, |flag| others.contains(&flag));
    }
}

fn unmet_requirements(cx: &mut Context<'_>) {
    if !cx.loses(Accepts::UnmetRequirements) {
        return;
    }
    let module = &*cx.module;
    let is_requirement =
        |&flag: &MdId| integer(module, module.metadata.elements(flag)[0]) == Some(Merge::Require as u64);
    let (requirements, others): (Vec<MdId>, Vec<MdId>) = flags::all(module).into_iter().partition(is_requirement);
    let stated: HashSet<_> = others.iter().map(|&flag| &module.metadata.elements(flag)[1..]).collect();
    let is_met = |flag: MdId| {
        module.metadata.elements(flag)[2].is_some_and(|pair| stated.contains(module.metadata.elements(pair)))
    };
    let unmet: HashSet<MdId> = requirements.into_iter().filter(|&flag| !is_met(flag)).collect();
    drop(stated);
    if !unmet.is_empty() {
        cx.log.report_many(&UNMET, "a module flag's requirement", unmet.len() as u64, None);
        flags::remove_where(cx.module, |flag| unmet.contains(&flag));
    }
}

fn frame_pointer(cx: &mut Context<'_>) {
    const KEY: &str = "frame-pointer";
    let [non_leaf, all, reserved, non_leaf_no_reserve] = [1, 2, 3, 4];
    let nearest = match flags::number(cx.module, KEY) {
        Some(value) if value == reserved && cx.lacks(AttributeForm::FramePointerReserved) => all,
        Some(value) if value == non_leaf_no_reserve && cx.lacks(AttributeForm::FramePointerNoReserve) => non_leaf,
        _ => return,
    };
    flags::set_number(cx.module, KEY, nearest);
    cx.log.applied(&FRAME_POINTER);
}

fn linker_options(cx: &mut Context<'_>) {
    const FLAG: &str = "Linker Options";
    const NAMED: &[u8] = b"llvm.linker.options";
    let (wants_flag, module) = (cx.lacks(MetadataForm::NamedLinkerOptions), &mut *cx.module);
    match (flags::value(module, FLAG), module.metadata.find_named(NAMED)) {
        (Some(options), None) if !wants_flag => {
            *module.metadata.named_mut(NAMED) = module.metadata.elements(options).to_vec();
        }
        (_, Some(named)) if wants_flag => {
            let options = module.metadata.add_tuple(&named.operands.clone());
            flags::set(module, Merge::AppendUnique, FLAG, Some(options));
            module.metadata.named.retain(|named| named.name != NAMED);
        }
        _ => return,
    }
    cx.log.applied(&LINKER_OPTIONS);
}

/// The linker compares the strings.
fn image_info_section(cx: &mut Context<'_>) {
    let Some(flag) = flags::find(cx.module, "Objective-C Image Info Section") else { return };
    let Some(old) = cx.module.metadata.elements(flag)[2].and_then(|id| cx.module.metadata.string(id)) else { return };
    let comma: &[u8] = if cx.lacks(MetadataForm::ImageInfoWithoutSpaces) { b", " } else { b"," };
    let new = old.split(|&byte| byte == b',').map(<[u8]>::trim_ascii).collect::<Vec<_>>().join(comma);
    if new != old {
        cx.module.metadata.references_mut(flag)[2] = Some(cx.module.metadata.add_string(&new));
        cx.log.applied(&OBJECTIVE_C);
    }
}

fn swift_versions(cx: &mut Context<'_>) {
    const KEY: &str = "Objective-C Garbage Collection";
    const UPPER_BYTES: [&str; 3] = ["Swift ABI Version", "Swift Minor Version", "Swift Major Version"];
    let is_byte = |module: &Module| {
        flags::value(module, KEY).and_then(|id| module.metadata.value(id)).map(|value| module.type_of(value))
            == Some(TypeId::I8)
    };
    if !cx.lacks(MetadataForm::SwiftVersionFlags) || !is_byte(cx.module) {
        return;
    }
    let mut bytes = [flags::number(cx.module, KEY).unwrap_or(0) as u8, 0, 0, 0];
    let merge = if bytes[0] == 0 { Merge::Override } else { Merge::Error };
    for (key, byte) in UPPER_BYTES.into_iter().zip(&mut bytes[1..]) {
        *byte = flags::number(cx.module, key).unwrap_or(0) as u8;
        flags::remove(cx.module, key);
    }
    let value = wrap_integer(cx.module, TypeId::I32, u32::from_le_bytes(bytes).into());
    flags::set(cx.module, merge, KEY, value);
    cx.log.applied(&OBJECTIVE_C);
}

fn arc_marker(cx: &mut Context<'_>) {
    const KEY: &str = "clang.arc.retainAutoreleasedReturnValueMarker";
    let Some(marker) = flags::value(cx.module, KEY).filter(|_| cx.lacks(MetadataForm::ArcMarkerFlag)) else { return };
    *cx.module.metadata.named_mut(KEY.as_bytes()) = vec![Some(cx.module.metadata.add_tuple(&[Some(marker)]))];
    flags::remove(cx.module, KEY);
    cx.log.applied(&OBJECTIVE_C);
}
