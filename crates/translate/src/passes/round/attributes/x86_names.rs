//! When the x86 back end learned each processor and feature, by `llc -mcpu=help`. Those of 3.8 are left out.

use llconv_ir::Release::{self, *};

pub(super) const PROCESSORS: &[(Release, &str)] = &[
    (V3_9, "cannonlake lakemont skylake-avx512"),
    (V4, "znver1"),
    (V5, "goldmont"),
    (V6, "icelake knm"),
    (V7, "goldmont-plus icelake-client icelake-server tremont"),
    (V8, "cascadelake"),
    (V9, "cooperlake znver2"),
    (V10, "tigerlake"),
    (V12, "alderlake sapphirerapids x86-64-v2 x86-64-v3 x86-64-v4 znver3"),
    (V13, "rocketlake"),
    (V16, "emeraldrapids grandridge graniterapids meteorlake raptorlake sierraforest znver4"),
    (
        V17,
        "atom_sse4_2 atom_sse4_2_movbe core_2_duo_sse4_1 core_2_duo_ssse3 core_2nd_gen_avx core_3rd_gen_avx \
        core_4th_gen_avx core_4th_gen_avx_tsx core_5th_gen_avx core_5th_gen_avx_tsx core_aes_pclmulqdq \
        core_i7_sse4_2 goldmont_plus graniterapids-d graniterapids_d icelake_client icelake_server \
        mic_avx512 pentium_4 pentium_4_sse3 pentium_ii pentium_iii pentium_iii_no_xmm_regs pentium_m \
        pentium_mmx pentium_pro skylake_avx512",
    ),
    (V18, "arrowlake arrowlake-s arrowlake_s clearwaterforest gracemont lunarlake pantherlake"),
    (V19, "znver5"),
    (V20, "diamondrapids"),
    (V22, "novalake wildcatlake"),
];

pub(super) const FEATURES: &[(Release, &str)] = &[
    (
        V3_9,
        "avx512ifma avx512vbmi clflushopt clwb fast-partial-ymm-write invpcid mwaitx pcommit prefetchwt1 sgx \
        smap vmfunc x87 cannonlake lakemont skylake-avx512",
    ),
    (V4, "fast-lzcnt fast-scalar-fsqrt fast-vector-fsqrt idivq-to-divl slow-pmulld"),
    (V5, "avx512vpopcntdq clzero ermsb fast-partial-ymm-or-zmm-write fast-shld-rotate glm lwp slow-3ops-lea"),
    (
        V6,
        "avx512bitalg avx512vbmi2 avx512vnni fast-gather fast-variable-shuffle gfni ibt icelake macrofusion \
        retpoline retpoline-external-thunk shstk slow-two-mem-ops vaes vpclmulqdq",
    ),
    (
        V7,
        "cldemote false-deps-lzcnt-tzcnt false-deps-popcnt fast-11bytenop fast-15bytenop glp icelake-client \
        icelake-server movdir64b movdiri nopl pconfig prefer-256-bit ptwrite rdpid tremont waitpkg wbnoinvd",
    ),
    (
        V8,
        "fast-bextr fast-hops merge-to-threeway-branch retpoline-indirect-branches retpoline-indirect-calls \
        slow-pmaddwd",
    ),
    (
        V9,
        "avx512bf16 avx512vp2intersect branchfusion cx8 enqcmd fast-scalar-shift-masks \
        fast-vector-shift-masks",
    ),
    (V10, "prefer-128-bit prefer-mask-registers use-aa use-glm-div-sqrt-costs vzeroupper"),
    (V11, "amx-bf16 amx-int8 amx-tile fast-7bytenop lvi-cfi lvi-load-hardening serialize seses tsxldtrk"),
    (V12, "avxvnni fsrm hreset kl uintr widekl"),
    (V13, "fast-movbe fast-variable-crosslane-shuffle fast-variable-perlane-shuffle"),
    (V14, "avx512fp16 crc32 tagged-globals use-slm-arith-costs"),
    (
        V15,
        "false-deps-getmant false-deps-mulc false-deps-mullq false-deps-perm false-deps-range harden-sls-ijmp \
        harden-sls-ret rdpru sbb-dep-breaking",
    ),
    (V16, "allow-light-256-bit amx-fp16 avxifma avxneconvert avxvnniint8 cmpccxadd prefetchi raoint"),
    (
        V17,
        "amx-complex avxvnniint16 faster-shift-than-shuffle no-bypass-delay no-bypass-delay-blend \
        no-bypass-delay-mov no-bypass-delay-shuffle prefer-movmsk-over-vtest prefer-no-gather \
        prefer-no-scatter sha512 sm3 sm4 tuning-fast-imm-vector-shift",
    ),
    (V18, "avx10.1-256 avx10.1-512 ccmp cf egpr evex512 ndd ppx push2pop2 usermsr"),
    (V19, "branch-hint fast-dpwssd fast-imm16 inline-asm-use-gpr32 nf zu"),
    (V20, "amx-avx512 amx-fp8 amx-movrs amx-tf32 amx-transpose avx10.2-256 avx10.2-512 movrs"),
    (V22, "avx10.1 avx10.2 prefer-legacy-setcc slow-pmullq x32"),
];
