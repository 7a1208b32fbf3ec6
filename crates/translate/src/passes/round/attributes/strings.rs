//! String attributes that were renamed, or became keywords.

use llconv_ir::{Attribute, AttributeKind, Feature, GlobalId, Module, Place, Release};

use super::Set;

/// Each keyword with the key and value that it replaced.
const FORMER_STRINGS: [(AttributeKind, &str, &str); 3] = [
    (AttributeKind::NullPointerIsValid, "null-pointer-is-valid", "true"),
    (AttributeKind::PresplitCoroutine, "coroutine.presplit", "0"),
    (AttributeKind::NoOutline, "nooutline", ""),
];

const DENORMAL_MODES: [&str; 4] = ["ieee", "preserve-sign", "positive-zero", "dynamic"];
const DENORMAL_KEYS: [&str; 2] = ["denormal-fp-math", "denormal-fp-math-f32"];

pub(super) fn convert(set: &mut Set<'_>) {
    for (kind, key, value) in FORMER_STRINGS {
        if !set.target.has(kind) {
            if set.take(kind).is_some() {
                set.add_string(key, value.as_bytes());
            }
        } else if (set.source != set.target || kind != AttributeKind::PresplitCoroutine)
            && set.take_string(key).is_some_and(|value| *value != *b"false")
        {
            set.add(kind);
        }
    }
    frame_pointer(set);
    match set.target.has(AttributeKind::DenormalFpEnv) {
        true => denormal_keyword(set),
        false => denormal_strings(set),
    }
    uniform_work_groups(set);
}

pub(super) fn drop_if_lacking(set: &mut Set<'_>) {
    if !set.target.has(Feature::AttributeGroups) {
        for _ in 0..set.attributes.extract_if(.., |attribute| attribute.kind().is_none()).count() {
            set.lose("string attribute");
        }
    }
}

fn frame_pointer(set: &mut Set<'_>) {
    const ALL: &str = "no-frame-pointer-elim";
    const NON_LEAF: &str = "no-frame-pointer-elim-non-leaf";
    if set.target >= Release::V10 {
        let all = set.take_string(ALL).map(|value| *value == *b"true");
        match (all, set.take_string(NON_LEAF)) {
            (Some(true), _) => set.add_string("frame-pointer", b"all"),
            (_, Some(_)) => set.add_string("frame-pointer", b"non-leaf"),
            (Some(false), None) => set.add_string("frame-pointer", b"none"),
            (None, None) => {}
        }
    }
    let Some(value) = (set.source > set.target).then(|| set.take_string("frame-pointer")).flatten() else { return };
    let value: &[u8] = match &*value {
        b"reserved" if set.target < Release::V19 => b"all",
        b"non-leaf-no-reserve" if set.target < Release::V22 => b"non-leaf",
        other => other,
    };
    if set.target >= Release::V8 {
        return set.add_string("frame-pointer", value);
    }
    set.add_string(ALL, if value == b"all" { b"true" } else { b"false" });
    if value != b"none" {
        set.add_string(NON_LEAF, b"");
    }
}

/// Two bits for the mode of results, then two for that of inputs.
fn denormal_bits(text: &[u8]) -> Option<u64> {
    let mode = |name: &[u8]| DENORMAL_MODES.iter().position(|mode| mode.as_bytes() == name).map(|mode| mode as u64);
    let mut names = text.splitn(2, |&byte| byte == b',');
    let output = names.next().filter(|name| !name.is_empty()).map_or(Some(0), mode)?;
    Some(output | names.next().filter(|name| !name.is_empty()).map_or(Some(output), mode)? << 2)
}

fn denormal_keyword(set: &mut Set<'_>) {
    let [general, single] = DENORMAL_KEYS.map(|key| {
        let text = set.take_string(key)?;
        denormal_bits(&text).or_else(|| {
            set.add_string(key, &text);
            None
        })
    });
    if general.or(single).is_some() {
        let general = general.unwrap_or(0);
        set.add_int(AttributeKind::DenormalFpEnv, general | single.unwrap_or(general) << 4);
    }
}

fn denormal_strings(set: &mut Set<'_>) {
    let Some(bits) = set.take_int(AttributeKind::DenormalFpEnv) else { return };
    let (general, single) = (bits & 15, bits >> 4 & 15);
    for (key, bits, default) in [(DENORMAL_KEYS[0], general, 0), (DENORMAL_KEYS[1], single, general)] {
        let [output, input] = [bits & 3, bits >> 2].map(|mode| DENORMAL_MODES[mode as usize]);
        let text = if set.target >= Release::V11 { format!("{output},{input}") } else { output.to_owned() };
        if bits != default {
            set.add_string(key, text.as_bytes());
        }
    }
}

/// From 23 it has no value, and its presence means true.
fn uniform_work_groups(set: &mut Set<'_>) {
    const KEY: &str = "uniform-work-group-size";
    let Some(value) = set.take_string(KEY) else { return };
    match &*value {
        b"false" if set.target >= Release::V23 => {}
        b"true" if set.target >= Release::V23 => set.add_string(KEY, b""),
        b"" if set.goes_below(Release::V23) => set.add_string(KEY, b"true"),
        other => set.add_string(KEY, other),
    }
}

/// From 19 a function's own section says what `"implicit-section-name"` did.
pub(super) fn move_section(module: &mut Module, id: GlobalId, target: Release) {
    const KEY: &[u8] = b"implicit-section-name";
    let Some(list) = module.globals[id].function().map(|function| function.attributes) else { return };
    let section = module.attributes.find_string(module.attributes[list].function, KEY);
    let Some(section) = section.filter(|_| target >= Release::V19) else { return };
    module.globals[id].section = section.to_vec();
    let list = module.attributes.edit(list, Place::Function, |attributes| {
        attributes.retain(|attribute| !matches!(attribute, Attribute::String { key, .. } if **key == *KEY));
    });
    module.globals[id].function_mut().into_iter().for_each(|function| function.attributes = list);
}
