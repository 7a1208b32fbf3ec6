//! The releases behind the consumers that have a profile.

use llconv_ir::Release;

/// Android's bitcode of 2.7 always had the intrinsics of this release.
pub(crate) const ANDROID_INTRINSICS: Release = Release::V2_8;

pub(crate) const SPIR: Release = Release::V3_2;

/// The last release whose tools read typed pointers unasked.
pub(crate) const QIR_1: Release = Release::V14;

/// The oldest release that QIR 2 is specified for, so that all of its consumers can read the output.
pub(crate) const QIR_2: Release = Release::V16;

pub(crate) fn android_release(api: u32) -> Release {
    match api {
        ..=13 => Release::V2_7,
        14 | 15 => Release::V3_0,
        _ => Release::V3_2,
    }
}
