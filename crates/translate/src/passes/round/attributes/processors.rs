//! Values of string attributes that an older back end stumbles over.

use std::sync::LazyLock;

use hashbrown::HashMap;
use llconv_ir::Release;

use super::Set;
use super::x86_names::{FEATURES, PROCESSORS};

pub(super) fn convert(set: &mut Set<'_>, triple: &[u8]) {
    if set.source <= set.target {
        return;
    }
    let architecture = triple.split(|&byte| byte == b'-').next().unwrap_or_default();
    let baseline: Option<&[u8]> = match architecture {
        b"x86_64" | b"x86_64h" | b"amd64" => Some(b"x86-64"),
        [b'i', _, b'8', b'6'] => Some(b"pentium4"),
        _ => None,
    };
    let probes_inline_since = match architecture {
        [b'a', b'a', b'r', b'c', b'h', ..] | b"arm64" => Release::V18,
        [b'r', b'i', b's', b'c', b'v', ..] => Release::V20,
        _ => Release::V11,
    };
    if let Some(probe) = set.take_string("probe-stack") {
        // It would be taken for the name of a function.
        match *probe == *b"inline-asm" && set.target < probes_inline_since {
            true => set.lose("`\"probe-stack\"=\"inline-asm\"` attribute"),
            false => set.add_string("probe-stack", &probe),
        }
    }
    if let Some(baseline) = baseline {
        x86_processors(set, baseline);
        x86_features(set);
    }
}

/// The release that brought each name.
type Arrivals = LazyLock<HashMap<&'static [u8], Release>>;

static NEW_PROCESSORS: Arrivals = LazyLock::new(|| by_name(PROCESSORS));
static NEW_FEATURES: Arrivals = LazyLock::new(|| by_name(FEATURES));

fn by_name(table: &[(Release, &'static str)]) -> HashMap<&'static [u8], Release> {
    let rows = table.iter().map(|&(release, names)| (release, names.as_bytes()));
    rows.flat_map(|(release, names)| names.split(|&byte| byte == b' ').map(move |name| (name, release))).collect()
}

fn is_too_new(arrivals: &Arrivals, name: &[u8], target: Release) -> bool {
    arrivals.get(name).is_some_and(|&release| release > target)
}

/// A back end takes a processor that it does not know for one without 64-bit instructions.
fn x86_processors(set: &mut Set<'_>, baseline: &[u8]) {
    for key in ["target-cpu", "tune-cpu"] {
        let Some(name) = set.take_string(key) else { continue };
        if !is_too_new(&NEW_PROCESSORS, &name, set.target) {
            set.add_string(key, &name);
            continue;
        }
        set.lose(format!("processor `{}`", String::from_utf8_lossy(&name)));
        // The levels of x86-64 stand for features that intrinsics and the passing of vectors depend on.
        let stand_in: &[u8] = match &*name {
            b"x86-64-v2" => b"corei7",
            b"x86-64-v3" => b"core-avx2",
            b"x86-64-v4" => b"skx",
            _ => baseline,
        };
        set.add_string(key, stand_in);
    }
}

fn x86_features(set: &mut Set<'_>) {
    let Some(features) = set.take_string("target-features") else { return };
    let target = set.target;
    let (lost, kept): (Vec<&[u8]>, Vec<&[u8]>) = features
        .split(|&byte| byte == b',')
        .partition(|feature| is_too_new(&NEW_FEATURES, feature.get(1..).unwrap_or_default(), target));
    for feature in lost.iter().filter_map(|feature| feature.strip_prefix(b"+")) {
        set.lose(format!("processor feature `{}`", String::from_utf8_lossy(feature)));
    }
    set.add_string("target-features", &kept.join(&b','));
}
