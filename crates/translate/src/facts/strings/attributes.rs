//! Attributes of functions, calls, parameters and variables.

use llconv_ir::AttributeKind::{self, *};

use super::{
    OTHER_ABI, OTHER_CODE, OTHER_LAUNCH, OTHER_RESULTS, OTHER_SECTION, OTHER_SYMBOLS, UNINSTRUMENTED, UNPROTECTED,
    names,
};

/// A string attribute that starts so is a back end's, even if it has no row.
pub(crate) const LLVM_PREFIXES: [&str; 8] =
    ["aarch64-", "aarch64_", "amdgpu-", "nvptx-", "nvvm.", "ptrauth-", "wasm-", "xray-"];

const LIBRARY_CALLS: &str = "the optimiser may add calls to the C library, or take the program's own functions for it";
const NULL_ACCESS: &str = "the optimiser may delete accesses to address zero";
const SME_STATE: &str = "streaming mode and the matrix are not switched or saved";

/// What may go wrong without a keyword. None for those that are hints.
pub(crate) fn keyword_consequence(kind: AttributeKind) -> Option<&'static str> {
    Some(match kind {
        FnRetThunkExtern | SafeStack | SanitizeMemTag | ShadowCallStack | SpeculativeLoadHardening => UNPROTECTED,
        SanitizeAddress
        | SanitizeAllocToken
        | SanitizeHwAddress
        | SanitizeMemory
        | SanitizeNumericalStability
        | SanitizeRealtime
        | SanitizeRealtimeBlocking
        | SanitizeThread
        | SanitizeType => UNINSTRUMENTED,
        HotPatch | HybridPatchable | NoIpa => "the function may not be safe to patch or replace",
        ReturnsTwice => "variables may be wrong after the second return",
        _ => return None,
    })
}

names! {
    fn attribute with ["no-builtin-*"] => {
        // Processors and features have tables of their own.
        "target-cpu" | "target-features" | "tune-cpu" => [..] Note,

        // Frames and stacks. Every release reads one spelling of the frame pointer.
        "frame-pointer" | "no-frame-pointer-elim" | "no-frame-pointer-elim-non-leaf" => [..] Note,
        "stack-protector-buffer-size" | "no-realign-stack" => [V3_4..] Hint,
        "split-stack" => [V3_5..] Request(OTHER_ABI),
        "stack-probe-size" => [V3_7..] Setting(UNPROTECTED),
        "stackrealign" => [V3_8..] Request(OTHER_ABI),
        // rustc gives it to every function.
        "probe-stack" => [V5..] Hint,
        "no-stack-arg-probe" => [V7..] Request(OTHER_CODE),
        "warn-stack-size" => [V13..] Hint,

        // Floating point.
        "less-precise-fpmad" => [V3_4..] Hint,
        "unsafe-fp-math" => [V3_4..=V21] Hint,
        "no-infs-fp-math" | "no-nans-fp-math" => [V3_4..=V22] Hint,
        "use-soft-float" => [V3_4..] Request(OTHER_ABI),
        "denormal-fp-math" | "no-trapping-math" | "reciprocal-estimates" => [V4..] Hint,
        "no-signed-zeros-fp-math" => [V5..] Hint,
        "strict-float-cast-overflow" => [V7..=V13] Setting(OTHER_RESULTS),
        "denormal-fp-math-f32" => [V11..] Hint,
        "approx-func-fp-math" => [V15..=V21] Hint,

        // What the optimiser may assume.
        "null-pointer-is-valid" => [V7..] Request(NULL_ACCESS),
        "no-builtins" | "no-builtin-*" => [V10..] Request(LIBRARY_CALLS),
        "disable-tail-calls" => [V3_7..] Hint,
        "min-legal-vector-width" | "thinlto-internalize" | "instcombine-no-verify-fixpoint" => [..] Note,
        "profile-sample-accurate" => [V6..] Hint,
        "prefer-vector-width" => [V7..] Hint,
        "sample-profile-suffix-elision-policy" | "objc_arc_inert" => [V9..] Hint,
        "vector-function-abi-variant" | "no-inline-line-tables" => [V10..] Hint,
        "use-sample-profile" => [V11..] Hint,
        "llvm.assume" | "no_openmp" | "no_openmp_routines" => [V12..] Hint,
        "rv_marker" => [V12..=V12] Hint,
        "kernel" | "omp_target_num_teams" | "omp_target_thread_limit" => [V13..] Hint,
        "dontcall-error" | "dontcall-warn" | "call-inline-cost" | "call-threshold-bonus" | "function-inline-cost"
            | "function-inline-cost-multiplier" | "function-inline-threshold" => [V14..] Hint,
        "alloc-family" | "inline-max-stacksize" => [V15..] Hint,
        "tls-load-hoist" => [V15..=V19] Hint,
        "nooutline" | "memprof" => [V16..] Hint,
        "inline-cycle-savings-for-test" | "inline-runtime-cost-for-test" => [V18..] Hint,
        "profile-checksum-mismatch" => [V19..] Hint,
        "fmv-features" => [V20..] Hint,
        "alloc-variant-zeroed" | "no_openmp_constructs" => [V21..] Hint,
        "modular-format" => [V22..] Hint,

        // Garbage collection and coroutines.
        "gc-leaf-function" | "statepoint-id" | "statepoint-num-patch-bytes" => [V3_7..] Note,
        "deopt-lowering" => [V4..] Hint,
        "coroutine.presplit" => [V4..=V14] Note,

        // Hardening. Signing has its key from the start, and only the module's flag marks a guarded control stack.
        "no-jump-tables" => [V3_9..] Request(OTHER_CODE),
        "branch-target-enforcement" | "sign-return-address" => [V8..] Request(UNPROTECTED),
        "sign-return-address-key" | "guarded-control-stack" => [..] Note,
        "guard_nocf" | "cfi-canonical-jump-table" => [V10..] Hint,
        "cmse_nonsecure_call" | "cmse_nonsecure_entry" => [V11..] Request(UNPROTECTED),
        "zero-call-used-regs" => [V15..] Request(UNPROTECTED),
        "branch-protection-pauth-lr" | "aarch64-jump-table-hardening" | "ptrauth-auth-traps" | "ptrauth-calls"
            | "ptrauth-indirect-gotos" | "ptrauth-returns" => [V19..] Request(UNPROTECTED),
        "hw-shadow-stack" => [V20..] Request(UNPROTECTED),

        // Instrumentation and patching.
        "function-instrument" | "xray-instruction-threshold" | "patchable-function" => [V3_9..] Request(UNINSTRUMENTED),
        "counting-function" => [V4..=V5] Request(UNINSTRUMENTED),
        "sanitize_thread_no_checking_at_run_time" | "no_sanitize_thread" | "hwasan-abi" => [V4..] Hint,
        "fentry-call" | "xray-log-args" => [V5..] Request(UNINSTRUMENTED),
        "instrument-function-entry" | "instrument-function-entry-inlined" | "instrument-function-exit"
            | "instrument-function-exit-inlined" => [V6..] Request(UNINSTRUMENTED),
        "patchable-function-entry" | "patchable-function-prefix" | "mnop-mcount" | "mrecord-mcount"
            => [V10..] Request(UNINSTRUMENTED),
        "xray-ignore-loops" | "xray-skip-entry" | "xray-skip-exit" => [V11..] Hint,
        "patchable-function-entry-section" => [V21..] Request(OTHER_SECTION),
        "systemz-instrument-function-entry" => [V21..] Request(UNINSTRUMENTED),
        "loader-replaceable" | "marked_for_windows_hot_patching" | "allow_direct_access_in_hot_patch_function"
            => [V21..] Request(OTHER_SYMBOLS),

        // Sections and symbols.
        "thunk" => [V3_6..] Request(OTHER_ABI),
        "safeseh" => [V3_7..] Request(OTHER_SYMBOLS),
        "trap-func-name" => [V3_7..] Request(OTHER_CODE),
        "bss-section" | "data-section" | "rodata-section" | "implicit-section-name" => [V5..] Request(OTHER_SECTION),
        "relro-section" => [V10..] Request(OTHER_SECTION),

        // x86.
        "no_caller_saved_registers" => [V5..] Request(OTHER_ABI),
        "indirect-tls-seg-refs" => [V8..] Request(OTHER_CODE),
        "no_callee_saved_registers" => [V13..] Request(OTHER_ABI),

        // AArch64's matrix extension.
        "aarch64_pstate_sm_body" | "aarch64_pstate_sm_compatible" | "aarch64_pstate_sm_enabled"
            => [V16..] Request(SME_STATE),
        "aarch64_pstate_za_new" | "aarch64_pstate_za_shared" => [V16..=V18] Request(SME_STATE),
        "aarch64_pstate_za_preserved" => [V16..=V18] Hint,
        "aarch64_expanded_pstate_za" => [V16..=V22] Note,
        "aarch64_in_zt0" | "aarch64_inout_zt0" | "aarch64_new_zt0" | "aarch64_out_zt0" | "aarch64_preserves_zt0"
            => [V18..] Request(SME_STATE),
        "aarch64_in_za" | "aarch64_inout_za" | "aarch64_new_za" | "aarch64_out_za" | "aarch64_preserves_za"
            => [V19..] Request(SME_STATE),
        "aarch64_za_state_agnostic" => [V20..] Request(SME_STATE),
        "aarch64_zt0_undef" => [V20..=V22] Hint,

        // Other processors.
        "mips16" | "nomips16" | "mips16_fp_stub" | "saveS2" | "__Mips16RetHelper" => [V3_3..] Request(OTHER_ABI),
        "interrupt" => [V3_4..] Setting(OTHER_ABI),
        "backchain" => [V3_9..] Request(OTHER_ABI),
        "signal" => [V4..] Request(OTHER_ABI),
        "micromips" | "nomicromips" => [V5..] Request(OTHER_ABI),
        "long-call" => [V6..] Request(OTHER_CODE),
        "short-call" => [V6..] Hint,
        "btf_ama" => [V9..] Request(OTHER_SYMBOLS),
        "packed-stack" => [V10..] Request(OTHER_ABI),
        "btf_type_id" => [V11..] Request(OTHER_SYMBOLS),
        "toc-data" => [V13..] Request(OTHER_ABI),
        "aix-small-tls" => [V19..] Hint,
        "bpf_fastcall" => [V20..] Hint,
        "save-reg-params" => [V20..] Request(OTHER_ABI),
        "save-fp" => [V21..] Request(OTHER_ABI),
        "zos-ppa1-name" => [V23..] Hint,

        // WebAssembly.
        "wasm-import-module" => [V7..] Setting(OTHER_SYMBOLS),
        "no-prototype" => [V7..] Hint,
        "wasm-import-name" => [V8..] Setting(OTHER_SYMBOLS),
        "wasm-export-name" => [V10..] Setting(OTHER_SYMBOLS),

        // NVPTX. Earlier releases get annotations in place of most.
        "nvptx-f32ftz" => [V3_4..=V10] Request(OTHER_RESULTS),
        "nvptx-libcall-callee" => [..] Note,
        "nvvm.maxntid" | "nvvm.reqntid" | "nvvm.cluster_dim" | "nvvm.minctasm" | "nvvm.maxnreg"
            | "nvvm.maxclusterrank" => [V21..] Setting(OTHER_LAUNCH),
        "nvvm.blocksareclusters" | "nvvm.grid_constant" => [V22..] Request(OTHER_LAUNCH),

        // AMDGPU. The back end works these out anew.
        "amdgpu-calls" | "amdgpu-dispatch-id" | "amdgpu-dispatch-ptr" | "amdgpu-flat-scratch" | "amdgpu-implicitarg-ptr"
            | "amdgpu-kernarg-segment-ptr" | "amdgpu-queue-ptr" | "amdgpu-stack-objects" | "amdgpu-work-group-id-x"
            | "amdgpu-work-group-id-y" | "amdgpu-work-group-id-z" | "amdgpu-work-item-id-x" | "amdgpu-work-item-id-y"
            | "amdgpu-work-item-id-z" | "amdgpu-memory-bound" | "amdgpu-wave-limiter" | "amdgpu-elide-module-lds"
            | "amdgpu-lds-size" | "calls-enqueue-kernel" => [..] Note,
        "InitialPSInputAddr" => [V3_8..] Setting(OTHER_ABI),
        "amdgpu-max-work-group-size" => [V3_9..=V8] Setting(OTHER_LAUNCH),
        "amdgpu-ps-wqm-outputs" => [V3_9..] Request(OTHER_RESULTS),
        "amdgpu-flat-work-group-size" | "amdgpu-waves-per-eu" | "amdgpu-num-sgpr" | "amdgpu-num-vgpr" => [V4..] Hint,
        "amdgpu-git-ptr-high" => [V6..] Setting(OTHER_ABI),
        "enqueued-block" | "runtime-handle" => [V6..=V20] Request(OTHER_LAUNCH),
        "amdgpu-32bit-address-high-bits" => [V7..] Request(OTHER_ABI),
        "amdgpu-implicitarg-num-bytes" | "amdgpu-max-memory-clause" | "uniform-work-group-size" => [V7..] Hint,
        "amdgpu-dx10-clamp" | "amdgpu-ieee" => [V9..] Setting(OTHER_RESULTS),
        "amdgpu-gds-size" => [V9..] Request(OTHER_LAUNCH),
        "amdgpu-unroll-threshold" => [V10..] Hint,
        "amdgpu-color-export" | "amdgpu-depth-export" | "amdgpu-unsafe-fp-atomics" => [V13..] Hint,
        "device-init" | "device-fini" => [V14..] Request(OTHER_LAUNCH),
        "amdgpu-no-dispatch-id" | "amdgpu-no-dispatch-ptr" | "amdgpu-no-implicitarg-ptr" | "amdgpu-no-queue-ptr"
            | "amdgpu-no-workgroup-id-x" | "amdgpu-no-workgroup-id-y" | "amdgpu-no-workgroup-id-z"
            | "amdgpu-no-workitem-id-x" | "amdgpu-no-workitem-id-y" | "amdgpu-no-workitem-id-z" => [V14..] Hint,
        "amdgpu-no-heap-ptr" | "amdgpu-no-hostcall-ptr" | "amdgpu-no-lds-kernel-id" | "amdgpu-no-multigrid-sync-arg"
            => [V15..] Hint,
        "amdgpu-no-completion-action" | "amdgpu-no-default-queue" | "amdgpu-nsa-threshold"
            | "amdgpu-wave-priority-threshold" => [V16..] Hint,
        "amdgpu-prealloc-sgpr-spill-vgprs" => [V18..] Hint,
        "amdgpu-max-num-workgroups" => [V19..] Hint,
        "amdgpu-no-agpr" => [V19..=V20] Hint,
        "amdgpu-max-memory-cluster-dwords" | "amdgpu-no-flat-scratch-init" | "amdgpu-sched-strategy" => [V20..] Hint,
        "amdgpu-hidden-argument" => [V20..] Request(OTHER_ABI),
        "amdgpu-agpr-alloc" | "amdgpu-hard-clause-length-limit" | "amdgpu-promote-alloca-to-vector-max-regs"
            | "amdgpu-promote-alloca-to-vector-vgpr-ratio" | "amdgpu-sgpr-hazard-boundary-cull"
            | "amdgpu-sgpr-hazard-mem-wait-cull" | "amdgpu-sgpr-hazard-mem-wait-cull-threshold" => [V21..] Hint,
        "amdgpu-sgpr-hazard-wait" => [V21..=V22] Hint,
        "amdgpu-dynamic-vgpr-block-size" => [V21..] Request(OTHER_ABI),
        "amdgpu-no-cluster-id-x" | "amdgpu-no-cluster-id-y" | "amdgpu-no-cluster-id-z" | "amdgpu-post-ra-direction"
            | "amdgpu-expand-waitcnt-profiling" | "amdgpu-expert-scheduling-mode" => [V22..] Hint,
        "amdgpu-cluster-dims" => [V22..] Request(OTHER_LAUNCH),
        "amdgpu-no-wwm" | "amdgpu-post-sched-strategy" => [V23..] Hint,
        "amdgpu-no-fwd-progress" | "amdgpu-tg-split" => [V23..] Request(OTHER_LAUNCH),

        // SPIR-V and DirectX.
        "hlsl.shader" | "hlsl.numthreads" => [V15..] Request(OTHER_LAUNCH),
        "referenced-indirectly" | "__spirv_backend_service_fun" | "spv.was-available-externally" => [..] Note,
        "hlsl.wavesize" | "enable-maximal-reconvergence" => [V22..] Request(OTHER_LAUNCH),
    }
}
