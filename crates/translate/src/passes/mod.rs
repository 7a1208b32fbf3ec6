//! The passes, in order. None imports another: what they share is in `build`, and what they know is in `facts`.

mod coroutines;
mod debug;
mod intrinsics;
mod layout;
mod legacy;
mod lower;
mod pointers;
mod round;
mod summary;
mod upgrade;

use crate::{Pass, check, profiles};

const QUEUED_EDITS: Pass = Pass {
    name: "queued-edits",
    run: |cx| {
        cx.run_queue();
        Ok(())
    },
    rules: &[],
};

/// Inference reads debug info as the source has it, which can take the target's form while the solver runs.
const POINTERS: Pass =
    Pass { name: "pointers", run: |cx| pointers::to_typed(cx, debug::after_inference), rules: pointers::ALL_RULES };

pub(crate) const ALL: &[Pass] = &[
    upgrade::skipped::PASS,
    debug::PASS,
    // Pointers are still as the source has them, until the last of these.
    upgrade::unions::PASS,
    upgrade::identified_structs::PASS,
    upgrade::malloc::PASS,
    upgrade::exceptions::PASS,
    upgrade::atomics::PASS,
    upgrade::pointer_casts::PASS,
    upgrade::attribute_types::PASS,
    upgrade::opencl_types::PASS,
    upgrade::opaque_pointers::PASS,
    profiles::FIRST,
    layout::abi_flags::PASS,
    layout::bytes::PASS,
    layout::conventions::PASS,
    upgrade::mmx::PASS,
    layout::address_spaces::PASS,
    layout::data_layout::PASS,
    layout::triples::PASS,
    lower::function_signatures::PASS,
    coroutines::PASS,
    lower::bundles::PASS,
    lower::endless_loops::PASS,
    profiles::BEFORE_INTRINSICS,
    // What expansions emit may be anything that the newest release has.
    intrinsics::PASS,
    intrinsics::meanings::PASS,
    profiles::AFTER_INTRINSICS,
    lower::small_floats::PASS,
    lower::bfloat_sign::PASS,
    lower::pointer_casts::PASS,
    lower::constant_expressions::PASS,
    lower::callbr::PASS,
    lower::asm_modifiers::PASS,
    lower::asm_constraints::PASS,
    lower::conditional_aliases::PASS,
    lower::calls::PASS,
    lower::loaded_lanes::PASS,
    lower::narrow_conversions::PASS,
    lower::vector_faults::PASS,
    lower::freeze::PASS,
    lower::fneg::PASS,
    lower::bit_vectors::PASS,
    lower::wide_arithmetic::PASS,
    lower::atomics::PASS,
    lower::fp128::PASS,
    lower::vectors::PASS,
    lower::scalable_vectors::PASS,
    lower::funclets::PASS,
    lower::verifier_rules::PASS,
    lower::aliases::PASS,
    lower::ifuncs::PASS,
    lower::linkages::PASS,
    lower::global_properties::PASS,
    lower::constructors::PASS,
    // From here on pointers are as the output has them.
    POINTERS,
    legacy::opencl_types::PASS,
    legacy::attribute_types::PASS,
    legacy::exceptions::PASS,
    legacy::atomics::PASS,
    legacy::constant_forms::PASS,
    legacy::alignments::PASS,
    legacy::structural_types::PASS,
    legacy::metadata_names::PASS,
    legacy::faults::PASS,
    round::nvptx_annotations::PASS,
    round::branch_protection::PASS,
    round::amdgpu::PASS,
    round::attributes::PASS,
    round::processors::PASS,
    round::flags::PASS,
    debug::DESCRIPTORS,
    round::module_flags::PASS,
    round::metadata::PASS,
    round::ignored_names::PASS,
    round::debug_intrinsics::PASS,
    QUEUED_EDITS,
    profiles::LAST,
    summary::PASS,
    check::PASS,
];
