//! What becomes of denormal floats: two strings up to LLVM 22, and on GPUs up to 10 a string or features of their own.

use llconv_ir::AttributeKind::DenormalFpEnv;
use llconv_ir::{Architecture, Place};

use super::{DETAIL, GPU_DENORMALS, SPELLING, Set};
use crate::Context;
use crate::build::attribute_sets::{SetEditor, edit_attributes};
use crate::facts::attributes::AttributeForm;
use crate::facts::meanings::Meaning;

const GENERAL: &str = "denormal-fp-math";
const SINGLE: &str = "denormal-fp-math-f32";
const NVPTX_FLUSHES: &str = "nvptx-f32ftz";
const FEATURES: &str = "target-features";

/// In the order of their numbers.
const NAMES: [&str; 4] = ["ieee", "preserve-sign", "positive-zero", "dynamic"];
const IEEE: u8 = 0;
const PRESERVE_SIGN: u8 = 1;
const DYNAMIC: u8 = 3;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Mode {
    output: u8,
    input: u8,
}

impl Mode {
    const FLUSH: Mode = Mode { output: PRESERVE_SIGN, input: PRESERVE_SIGN };

    fn parse(text: &[u8]) -> Option<Mode> {
        let number = |name: &[u8]| NAMES.iter().position(|known| known.as_bytes() == name).map(|number| number as u8);
        let mut names = text.splitn(2, |&byte| byte == b',').map(|name| Some(name).filter(|name| !name.is_empty()));
        let output = names.next().flatten().map_or(Some(IEEE), number)?;
        Some(Mode { output, input: names.next().flatten().map_or(Some(output), number)? })
    }

    /// The keyword has two bits for each.
    fn from_bits(bits: u64) -> Mode {
        Mode { output: bits as u8 & 3, input: (bits as u8 >> 2) & 3 }
    }

    fn bits(self) -> u64 {
        u64::from(self.output + 4 * self.input)
    }

    fn text(self) -> String {
        format!("{},{}", NAMES[usize::from(self.output)], NAMES[usize::from(self.input)])
    }

    fn flushes(self) -> bool {
        !matches!(self.output, IEEE | DYNAMIC)
    }
}

/// Leaves a value that no release understands.
fn take_mode(set: &mut SetEditor, key: &str) -> Option<Mode> {
    let mode = Mode::parse(set.string(key)?)?;
    set.take_string(key);
    Some(mode)
}

/// The mode of most types and that of `float`, in either spelling.
fn take_modes(set: &mut SetEditor) -> Option<(Mode, Mode)> {
    let strings = [GENERAL, SINGLE].map(|key| take_mode(set, key));
    match (strings, set.take_int(DenormalFpEnv)) {
        ([None, None], bits) => bits.map(|bits| (Mode::from_bits(bits), Mode::from_bits(bits >> 4))),
        ([general, single], _) => Some((general.unwrap_or_default(), single.or(general).unwrap_or_default())),
    }
}

fn add_strings(set: &mut SetEditor, general: Mode, single: Mode) {
    for (key, mode, default) in [(GENERAL, general, Mode::default()), (SINGLE, single, general)] {
        if mode != default {
            set.add_string(key, mode.text().as_bytes());
        }
    }
}

pub(super) fn convert(set: &mut Set<'_>) {
    if set.triple.is_nvptx() && set.route.crosses(Meaning::DenormalsByAttribute) {
        nvptx(set);
    }
    if !set.route.lacks(DenormalFpEnv) {
        if let Some((general, single)) = take_modes(set) {
            set.add_int(DenormalFpEnv, general.bits() + 16 * single.bits());
        }
    } else if !set.route.is_assembly {
        if set.has(DenormalFpEnv)
            && let Some((general, single)) = take_modes(set)
        {
            add_strings(set, general, single);
            set.log.applied(&SPELLING);
        }
        [GENERAL, SINGLE].into_iter().for_each(|key| round_string(set, key));
    }
}

/// A value that the target does not understand would count as flushing.
fn round_string(set: &mut Set<'_>, key: &str) {
    let Some(old) = set.string(key).and_then(Mode::parse) else { return };
    let known = |mode| if mode == DYNAMIC && set.route.lacks(AttributeForm::DynamicDenormals) { IEEE } else { mode };
    let (output, has_inputs) = (known(old.output), !set.route.lacks(AttributeForm::DenormalInputs));
    let new = Mode { output, input: if has_inputs { known(old.input) } else { output } };
    if new != old {
        set.lose(&DETAIL, format!("detail of a `\"{key}\"` attribute"));
    }
    if new != old || !has_inputs {
        set.take_string(key);
        let text = if has_inputs { new.text() } else { NAMES[usize::from(output)].to_owned() };
        set.add_string(key, text.as_bytes());
    }
}

/// Only `float` can be flushed, and the old back end reads nothing but its own attribute.
fn nvptx(set: &mut Set<'_>) {
    let (general, single) = take_modes(set).unwrap_or_default();
    if set.route.lacks(Meaning::DenormalsByAttribute) {
        add_strings(set, general, general);
        if single.output == PRESERVE_SIGN {
            set.add_string(NVPTX_FLUSHES, b"true");
        }
    } else {
        let flushes = set.take_string(NVPTX_FLUSHES).as_deref() == Some(b"true");
        add_strings(set, general, if flushes { Mode::FLUSH } else { Mode::default() });
    }
    set.log.applied(&GPU_DENORMALS);
}

/// Its default changed, so even a function without attributes needs some.
pub(super) fn state_amdgpu_modes(cx: &mut Context<'_>) {
    if cx.triple().architecture != Architecture::AmdGcn || !cx.route().crosses(Meaning::DenormalsByAttribute) {
        return;
    }
    let edit = if cx.lacks(Meaning::DenormalsByAttribute) { modes_to_features } else { features_to_modes };
    for function in cx.module.defined_functions() {
        edit_attributes(cx.module, function, Place::Function, edit);
        cx.log.applied(&GPU_DENORMALS);
    }
}

fn take_features(set: &mut SetEditor) -> Vec<Vec<u8>> {
    let text = set.take_string(FEATURES).unwrap_or_default();
    text.split(|&byte| byte == b',').filter(|feature| !feature.is_empty()).map(Vec::from).collect()
}

fn put_features(set: &mut SetEditor, features: &[Vec<u8>]) {
    if !features.is_empty() {
        set.add_string(FEATURES, &features.join(&b','));
    }
}

fn modes_to_features(set: &mut SetEditor) {
    let ((general, single), mut features) = (take_modes(set).unwrap_or_default(), take_features(set));
    features.extend((!single.flushes()).then(|| b"+fp32-denormals".to_vec()));
    features.extend(general.flushes().then(|| b"-fp64-fp16-denormals".to_vec()));
    put_features(set, &features);
}

fn features_to_modes(set: &mut SetEditor) {
    take_modes(set);
    let (mut general, mut single, mut features) = (Mode::default(), Mode::FLUSH, take_features(set));
    features.retain(|feature| {
        let mode = if feature.starts_with(b"+") { Mode::default() } else { Mode::FLUSH };
        match &feature[1..] {
            b"fp32-denormals" => single = mode,
            b"fp64-fp16-denormals" | b"fp64-denormals" | b"fp16-denormals" => general = mode,
            _ => return true,
        }
        false
    });
    put_features(set, &features);
    add_strings(set, general, single);
}
