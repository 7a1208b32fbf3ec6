//! The passes, in order.

mod aliases;
mod atomics;
mod attributes;
mod bit_vectors;
mod bytes;
mod callbr;
mod calls;
mod check;
mod constant_expressions;
mod constant_forms;
mod constructors;
mod debug;
mod exceptions;
mod flags;
mod fneg;
mod freeze;
mod global_properties;
mod identified_structs;
mod ifuncs;
mod intrinsics;
mod layout;
mod linkages;
pub(crate) mod loading;
mod malloc;
mod metadata;
mod mmx;
mod nvvm;
mod pointer_casts;
mod pointers;
mod skipped;
mod small_floats;
mod unions;
mod vectors;
mod verifier_rules;
mod wide_arithmetic;

use crate::Pass;

const QUEUED_EDITS: Pass = Pass {
    run: |cx| {
        cx.run_queue();
        Ok(())
    },
    rules: &[],
};

#[rustfmt::skip]
pub(crate) const ALL: &[Pass] = &[
    skipped::PASS,
    debug::PASS,
    // 1. Forms that only old releases have become today's, with pointers still as the source has them.
    unions::PASS,
    identified_structs::UP,
    malloc::PASS,
    exceptions::UP,
    atomics::UP,
    pointer_casts::UP,
    mmx::PASS,
    pointers::ADD_ATTRIBUTE_TYPES,

    // 2. Pointers become opaque, if the output's are, and memory gets the target's layout.
    pointers::TO_OPAQUE,
    bytes::PASS,
    layout::ABI,
    layout::PASS,
    small_floats::EARLY,

    // 3. Intrinsics become the target's. What they emit may be anything that the newest release has.
    intrinsics::PASS,
    nvvm::EARLY,

    // 4. Instructions, constants, types and globals that the target lacks are said another way.
    small_floats::PASS,
    pointer_casts::DOWN,
    constant_expressions::PASS,
    callbr::PASS,
    calls::PASS,
    freeze::PASS,
    fneg::PASS,
    bit_vectors::PASS,
    wide_arithmetic::PASS,
    atomics::DOWN,
    vectors::PASS,
    verifier_rules::PASS,
    aliases::PASS,
    ifuncs::PASS,
    linkages::PASS,
    global_properties::PASS,
    constructors::PASS,

    // 5. Pointers become typed, if the output's are.
    pointers::TO_TYPED,
    pointers::REMOVE_ATTRIBUTE_TYPES,

    // 6. Forms that only old releases have are brought back.
    exceptions::DOWN,
    atomics::TO_INTRINSICS,
    constant_forms::PASS,
    layout::ALIGNMENTS,
    identified_structs::DOWN,

    // 7. Attributes, flags and metadata are rounded to what the target has.
    attributes::PASS,
    flags::PASS,
    metadata::PASS,
    debug::TO_INTRINSICS,
    QUEUED_EDITS,
    nvvm::LATE,

    // 8. The result is held against the target's tables.
    check::PASS,
];
