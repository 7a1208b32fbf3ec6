//! What rewrites share. Nothing here decides whether a module needs a rewrite.

pub(crate) mod alignment;
pub(crate) mod atomic_loops;
pub(crate) mod attribute_sets;
pub(crate) mod attribute_types;
pub(crate) mod constant_expressions;
pub(crate) mod constants;
pub(crate) mod float_bits;
pub(crate) mod globals;
pub(crate) mod ignored_names;
pub(crate) mod inline_asm;
pub(crate) mod integers;
pub(crate) mod layout_strings;
pub(crate) mod library;
pub(crate) mod members;
pub(crate) mod module_flags;
pub(crate) mod numbers;
pub(crate) mod nvvm_annotations;
pub(crate) mod opaque_pointers;
pub(crate) mod ptx_atomics;
pub(crate) mod replacements;
pub(crate) mod retype;
pub(crate) mod signs;
pub(crate) mod slots;
pub(crate) mod walk;
