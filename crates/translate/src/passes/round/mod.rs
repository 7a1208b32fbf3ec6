//! Attributes, flags and metadata are rounded to what the target has, toward the weaker promise.

pub(super) mod amdgpu;
pub(super) mod attributes;
pub(super) mod branch_protection;
pub(super) mod debug_intrinsics;
pub(super) mod flags;
pub(super) mod ignored_names;
pub(super) mod metadata;
pub(super) mod module_flags;
pub(super) mod nvptx_annotations;
pub(super) mod processors;
