//! Values of string attributes that an older back end stumbles over.

use llconv_ir::Release;

use super::Set;

pub(super) fn convert(set: &mut Set<'_>, triple: &[u8]) {
    if set.source <= set.target {
        return;
    }
    let architecture = triple.split(|&byte| byte == b'-').next().unwrap_or_default();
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
}
