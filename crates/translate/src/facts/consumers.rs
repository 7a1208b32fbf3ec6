//! The releases behind the consumers that have a profile.

use llconv_ir::Release;

/// Android's bitcode of 2.7 always had the intrinsics of this release.
pub(crate) const ANDROID_INTRINSICS: Release = Release::V2_8;
