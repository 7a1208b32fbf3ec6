//! Module flags, and how each release's own compilers merge them.

use llconv_ir::{Release, Releases, releases_in};

use super::{OTHER_ABI, OTHER_CODE, OTHER_RESULTS, OTHER_SYMBOLS, UNINSTRUMENTED, UNPROTECTED, names};

const OTHER_CANARY: &str = "the canary is read from its usual place, where there may be none";

names! {
    fn module_flag with ["wasm-feature-*", "zos_*", "Objective-C *", "Swift *"] => {
        // For the linker and for debug info.
        "wchar_size" | "min_enum_size" | "Dwarf Version" | "Debug Info Version" | "CodeView" | "CodeViewGHash"
            | "DWARF64" | "debug-info-assignment-tracking" | "ThinLTO" | "EnableSplitLTOUnit" | "UnifiedLTO"
            | "Virtual Function Elim" | "Unique Source File Identifier" | "Linker Options" | "MaxTLSAlign"
            | "SmallDataLimit" | "float-abi" | "s390x-visible-vector-ABI" | "openmp" | "openmp-device" | "zos_*"
            | "wasm-feature-*" | "Objective-C *" | "Swift *" | "clang.arc.retainAutoreleasedReturnValueMarker"
            => [..] Note,
        // What these cost depends on their value and on the triple, as it does for `float-abi` and `target-abi`.
        "exception-model" | "long-double-type" | "thread-model" => [..] Note,
        // Defaults for the functions that LLVM makes itself. Others have attributes.
        "uwtable" | "frame-pointer" | "probe-stack" | "stack-probe-size" | "function_return_thunk_extern"
            | "branch-target-enforcement" | "sign-return-address" | "sign-return-address-all"
            | "sign-return-address-with-bkey" | "branch-protection-pauth-lr" | "aarch64-jump-table-hardening"
            | "ptrauth-auth-traps" | "ptrauth-indirect-gotos" | "ptrauth-returns" | "amdgpu_hostcall" => [..] Note,

        // Addressing.
        "PIC Level" => [V3_6..] Hint,
        "PIE Level" => [V3_9..] Hint,
        "RtLibUseGOT" => [V7..] Hint,
        "Code Model" => [V8..] Request(OTHER_CODE),
        "SemanticInterposition" => [V11..] Request("the optimiser may inline a function that the loader replaces"),
        "direct-access-external-data" => [V17..] Hint,
        "Large Data Threshold" => [V18..] Hint,
        "import-call-optimization" => [V20..] Hint,

        // Calling conventions and object files.
        "NumRegisterParameters" => [V5..] Request(OTHER_ABI),
        "SDK Version" => [V8..] Hint,
        // Clang gives it to every module for RISC-V, and to `llc` as an option.
        "target-abi" => [V10..] Hint,
        "override-stack-alignment" => [V13..] Request("the stack is taken to have its usual alignment"),
        "SkipRaxSetup" | "darwin.target_variant.SDK Version" => [V14..] Hint,
        "darwin.target_variant.triple" => [V14..] Request(OTHER_SYMBOLS),
        "ms-kernel" => [V16..] Request(OTHER_SYMBOLS),
        "eh-asynch" => [V17..] Request("hardware exceptions may miss their handlers"),
        "riscv-isa" => [V18..] Hint,
        "RegCallv4" => [V18..] Request(OTHER_ABI),
        "winx64-eh-unwindv2" => [V21..] Hint,
        "winx64-eh-unwind" | "arm-eabi-fp-denormal" | "arm-eabi-fp-exceptions" | "arm-eabi-fp-number-model"
            => [V23..] Hint,

        // Hardening.
        "Cross-DSO CFI" => [V3_8..] Request(UNPROTECTED),
        "cf-protection-branch" | "cf-protection-return" => [V7..] Request(UNPROTECTED),
        "cfguardtable" => [V8..=V9] Request(UNPROTECTED),
        "cfguard" => [V10..] Request(UNPROTECTED),
        "CFI Canonical Jump Tables" => [V10..] Hint,
        "ehcontguard" => [V13..] Request(UNPROTECTED),
        "stack-protector-guard" | "stack-protector-guard-reg" | "stack-protector-guard-offset"
            => [V13..] Setting(OTHER_CANARY),
        "ibt-seal" => [V14..=V15] Hint,
        "stack-protector-guard-symbol" => [V15..] Setting(OTHER_CANARY),
        "kcfi" | "kcfi-offset" | "indirect_branch_cs_prefix" => [V16..] Request(UNPROTECTED),
        "guarded-control-stack" => [V18..] Request(UNPROTECTED),
        "aarch64-elf-pauthabi-platform" | "aarch64-elf-pauthabi-version" | "cfi-normalize-integers"
            => [V19..] Request(OTHER_ABI),
        "ptrauth-elf-got" | "ptrauth-sign-personality" => [V20..] Request(OTHER_ABI),
        "kcfi-arity" => [V21..] Request(UNPROTECTED),
        "kcfi-hash" => [V22..] Hint,
        "cf-branch-label-scheme" | "cfguard-mechanism" | "stack-protector-guard-record" => [V23..] Request(UNPROTECTED),
        "stack-protector-guard-value-width" => [V23..] Setting(OTHER_CANARY),
        "ptrauth-init-fini" | "ptrauth-init-fini-address-discrimination" => [V23..] Request(OTHER_ABI),

        // Profiles and instrumentation.
        "ProfileSummary" => [V3_9..] Hint,
        "CG Profile" => [V7..] Hint,
        "CSProfileSummary" => [V9..] Hint,
        "MemProfProfileFilename" => [V12..] Request(UNINSTRUMENTED),
        "EnableValueProfiling" => [V13..] Hint,
        "nosanitize_address" | "nosanitize_hwaddress" | "nosanitize_memory" | "nosanitize_thread" => [..] Note,
        "EnableDataAccessProf" => [V22..] Hint,
        "alloc-token-extended" | "alloc-token-fast-abi" | "alloc-token-max" | "alloc-token-mode"
            => [V22..] Request(UNINSTRUMENTED),

        // GPUs. What the version of AMDGPU's code objects costs depends on the module.
        "nvvm-reflect-ftz" => [V3_9..] Request(OTHER_RESULTS),
        "amdgpu_code_object_version" | "amdhsa_code_object_version" => [..] Note,
        "amdgpu-libcall-have-fast-pow" => [V23..] Hint,
        "amdgpu.buffer.oob.mode" | "amdgpu.tbuffer.oob.mode" | "require-logical-pointer"
            => [V23..] Request(OTHER_RESULTS),
    }
}

/// What the linker does with two flags of one name. The numbers are LLVM's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Merge {
    Error = 1,
    Warning,
    Require,
    Override,
    Append,
    AppendUnique,
    Max,
    Min,
}

impl Merge {
    pub(crate) fn from_number(number: u64) -> Option<Merge> {
        use Merge::*;
        [Error, Warning, Require, Override, Append, AppendUnique, Max, Min].into_iter().find(|&it| it as u64 == number)
    }
}

impl From<Merge> for Releases {
    fn from(merge: Merge) -> Releases {
        match merge {
            Merge::Error | Merge::Warning | Merge::Require | Merge::Override => Releases::ALL,
            Merge::Append | Merge::AppendUnique => releases_in!([V3_3..]),
            Merge::Max => releases_in!([V5..]),
            Merge::Min => releases_in!([V15..]),
        }
    }
}

/// How clang merged a flag, in order, each with the first release to do so.
type History = &'static [(Merge, Release)];

/// The second value says whether the linker fails on a later behaviour beside an earlier one.
fn history(key: &[u8]) -> Option<(History, bool)> {
    use {Merge::*, Release::*};
    Some(match key {
        b"PIC Level" => (&[(Error, V2_7), (Max, V5), (Min, V16)], true),
        b"PIE Level" => (&[(Error, V2_7), (Max, V5)], true),
        b"SmallDataLimit" => (&[(Error, V2_7), (Min, V17)], true),
        b"branch-target-enforcement"
        | b"sign-return-address"
        | b"sign-return-address-all"
        | b"sign-return-address-with-bkey" => (&[(Error, V2_7), (Min, V15)], true),
        b"Dwarf Version" => (&[(Warning, V2_7), (Max, V10)], false),
        b"cf-protection-branch" | b"cf-protection-return" => (&[(Override, V2_7), (Min, V15)], false),
        _ => return None,
    })
}

/// The behaviour with which a flag that has one of clang's links with what the clang of `release` writes.
pub(crate) fn merge_in(key: &[u8], merge: Merge, release: Release) -> Option<Merge> {
    let (history, must_agree) = history(key)?;
    let &(_, since) = history.iter().find(|row| row.0 == merge)?;
    let &(current, _) = history.iter().rfind(|row| row.1 <= release)?;
    (must_agree || release < since).then_some(current)
}
