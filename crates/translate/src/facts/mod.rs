//! What changed in LLVM, and when. Outside these tables only the rows of rules name a release.

pub(crate) mod abi_flags;
pub(crate) mod address_spaces;
pub(crate) mod asm_constraints;
pub(crate) mod assembly;
pub(crate) mod atomics;
pub(crate) mod attributes;
pub(crate) mod back_ends;
pub(crate) mod bundles;
pub(crate) mod consumers;
pub(crate) mod conventions;
pub(crate) mod coroutines;
pub(crate) mod debug_info;
pub(crate) mod descriptors;
pub(crate) mod float_environment;
pub(crate) mod intrinsics;
pub(crate) mod layouts;
pub(crate) mod meanings;
pub(crate) mod metadata;
pub(crate) mod nvvm;
pub(crate) mod opencl;
pub(crate) mod processors;
pub(crate) mod readers;
pub(crate) mod strings;
pub(crate) mod triples;
pub(crate) mod verifiers;
