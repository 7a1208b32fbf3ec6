//! Attributes, flags and metadata are rounded to what the target has, toward the weaker promise.

pub(super) mod attributes;
pub(super) mod debug_intrinsics;
pub(super) mod flags;
pub(super) mod metadata;
pub(super) mod nvptx_annotations;
pub(super) mod processors;
