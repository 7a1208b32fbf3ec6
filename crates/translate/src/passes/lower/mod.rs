//! Instructions, constants, types and globals that the target lacks are said another way.

pub(super) mod aliases;
pub(super) mod asm_constraints;
pub(super) mod asm_modifiers;
pub(super) mod atomics;
pub(super) mod bit_vectors;
pub(super) mod bundles;
pub(super) mod callbr;
pub(super) mod calls;
pub(super) mod conditional_aliases;
pub(super) mod constant_expressions;
pub(super) mod constructors;
pub(super) mod endless_loops;
pub(super) mod fneg;
pub(super) mod fp128;
pub(super) mod freeze;
pub(super) mod funclets;
pub(super) mod function_signatures;
pub(super) mod global_properties;
pub(super) mod ifuncs;
pub(super) mod linkages;
pub(super) mod pointer_casts;
pub(super) mod scalable_vectors;
pub(super) mod small_floats;
pub(super) mod vectors;
pub(super) mod verifier_rules;
pub(super) mod wide_arithmetic;
