//! The processors and features of each back end that reads them from a function's attributes.
//!
//! Those for NVPTX, BPF, AVR, MSP430, VE, Lanai and XCore take them only from the command line, so any name is as good
//! to them as another. They have no table, and nor have those that are not built by default.

use llconv_ir::{Architecture, Releases, Triple, releases_in};

type Names = &'static [&'static str];

pub(crate) struct BackEnd {
    /// The oldest release that was asked, which stands for those before it. Then a line for each processor and
    /// `+feature`, with its runs of releases as `FIRST-LAST=IMPLIED,...`. `tools/generate_machines.py` writes it.
    pub(crate) table: &'static str,
    /// A processor that every release has, and whose code any other runs. A GPU runs only its own.
    pub(crate) baseline: Option<&'static str>,
    /// Names of one processor.
    pub(crate) aliases: &'static [Names],
    /// Processors that each run the code of those before them.
    pub(crate) lines: &'static [Names],
    /// Features, and the ones that say the same in other releases.
    pub(crate) replaced: &'static [(Names, Names)],
    pub(crate) parts: &'static [Part],
    /// Features that go without saying in the releases that lack them.
    pub(crate) implicit: Names,
    /// Whether compilers list with a minus all that was not asked for by name, even if it is part of something that was.
    pub(crate) lists_all_others: bool,
}

/// A feature that some releases split off another.
pub(crate) struct Part {
    pub(crate) name: &'static str,
    pub(crate) whole: &'static str,
    /// The releases in which the whole does not bring it along.
    pub(crate) apart: Releases,
    /// How the names of intrinsics start, if only they need it.
    pub(crate) intrinsics: Option<&'static str>,
}

const PLAIN: BackEnd = BackEnd {
    table: "",
    baseline: Some("generic"),
    aliases: &[],
    lines: &[],
    replaced: &[],
    parts: &[],
    implicit: &[],
    lists_all_others: false,
};

const X86: BackEnd = BackEnd {
    table: include_str!("x86.txt"),
    aliases: &[&["icelake", "icelake-client", "icelake_client"]],
    lines: &[&["corei7", "x86-64-v2"], &["core-avx2", "x86-64-v3"], &["skx", "x86-64-v4"]],
    replaced: &[
        (&["avx10.1-512"], &["avx10.1"]),
        (&["avx10.1-256"], &["avx10.1"]),
        (&["avx10.2-512"], &["avx10.2"]),
        (&["avx10.2-256"], &["avx10.2"]),
        (&["retpoline"], &["retpoline-indirect-branches", "retpoline-indirect-calls"]),
        (&["ibt"], &["shstk"]),
        (&["call-reg-indirect"], &["slow-two-mem-ops"]),
        (&["idivq-to-divw"], &["idivq-to-divl"]),
        (&["fast-variable-shuffle"], &["fast-variable-crosslane-shuffle", "fast-variable-perlane-shuffle"]),
        (&["false-deps-lzcnt-tzcnt"], &["false-deps-lzcnt", "false-deps-tzcnt"]),
    ],
    parts: &[
        Part {
            name: "crc32",
            whole: "sse4.2",
            apart: releases_in!([V14..]),
            intrinsics: Some("llvm.x86.sse42.crc32."),
        },
        Part { name: "evex512", whole: "avx512f", apart: releases_in!([V18..=V21]), intrinsics: None },
    ],
    implicit: &["x87", "cx8", "nopl", "vzeroupper"],
    ..PLAIN
};

const AARCH64: BackEnd = BackEnd {
    table: include_str!("aarch64.txt"),
    aliases: &[&["cyclone", "apple-a7"], &["apple-m1", "apple-a14"], &["grace", "neoverse-v2"]],
    replaced: &[
        (&["crypto"], &["aes", "sha2"]),
        (&["fmi"], &["flagm"]),
        (&["pa"], &["pauth"]),
        (&["rasv8_4"], &["ras"]),
        (&["ldapr"], &["rcpc"]),
        (&["sme-f64"], &["sme-f64f64"]),
        (&["sme-i64"], &["sme-i16i64"]),
        (&["b16b16"], &["sve-b16b16", "sme-b16b16"]),
        (&["sve2-aes"], &["sve-aes"]),
        (&["sve2-bitperm"], &["sve-bitperm"]),
        (&["sve2-sha3"], &["sve-sha3"]),
        (&["sve2-sm4"], &["sve-sm4"]),
        (&["reserve-x30"], &["reserve-lr-for-ra"]),
    ],
    implicit: &["v8a"],
    ..PLAIN
};

const ARM: BackEnd = BackEnd {
    table: include_str!("arm.txt"),
    replaced: &[
        (&["crypto"], &["aes", "sha2"]),
        (&["t2dsp"], &["dsp"]),
        (&["read-tp-hard"], &["read-tp-tpidruro"]),
        (&["aapcs-frame-chain-leaf"], &["aapcs-frame-chain"]),
        (&["vfp2d16"], &["vfp2"]),
        (&["vfp2d16sp"], &["vfp2sp"]),
    ],
    implicit: &["d16", "fp-only-sp"],
    ..PLAIN
};

/// Arm's floating-point units each have features for their smaller kinds.
pub(crate) const ARM_SMALL_UNITS: Releases = releases_in!([V9..]);
/// The feature for each whole unit, and those for the smallest kind of it.
pub(crate) const ARM_UNITS: &[(&str, Names)] = &[
    ("vfp2", &["vfp2sp", "vfp2d16sp", ARM_REGISTERS]),
    ("vfp3", &["vfp3d16sp"]),
    ("vfp4", &["vfp4d16sp"]),
    ("fp-armv8", &["fp-armv8d16sp"]),
    ("neon", &["neon"]),
];
/// Every unit has these, but so does a processor that has only vectors of integers.
pub(crate) const ARM_REGISTERS: &str = "fpregs";
/// The feature that used to take something from a unit, and the one that now adds it.
pub(crate) const ARM_LIMITS: &[(&str, &str)] = &[("d16", "d32"), ("fp-only-sp", "fp64")];

const RISCV: BackEnd = BackEnd {
    table: include_str!("riscv.txt"),
    aliases: &[&["sifive-7-rv64", "sifive-u74"], &["sifive-7-rv32", "sifive-e76"]],
    replaced: &[
        (&["fast-unaligned-access"], &["unaligned-scalar-mem", "unaligned-vector-mem"]),
        (&["experimental-zvqdotq"], &["experimental-zvdot4a8i"]),
        (&["xmipscmove"], &["xmipscmov"]),
    ],
    implicit: &["i", "32bit", "zicsr", "zifencei", "zicntr", "zihpm", "experimental", "rvc-hints"],
    lists_all_others: true,
    ..PLAIN
};

/// What RISC-V puts before an extension until it is ratified.
pub(crate) const DRAFT: &str = "experimental-";
/// Only in so many releases before that does a draft stand for the extension. Earlier ones had other encodings.
pub(crate) const RELEASES_OF_A_FROZEN_DRAFT: usize = 2;

const POWERPC: BackEnd = BackEnd {
    table: include_str!("powerpc.txt"),
    lines: &[&["pwr9", "pwr10", "pwr11", "future"]],
    implicit: &["aix", "fpu", "64bit-support", "isa-v206-instructions", "isa-v207-instructions"],
    ..PLAIN
};

/// Every release also reads this feature as an attribute of the same name.
pub(crate) const BACKCHAIN: &str = "backchain";

const SYSTEMZ: BackEnd = BackEnd {
    table: include_str!("systemz.txt"),
    aliases: &[&["z15", "arch13"], &["z16", "arch14"]],
    implicit: &[BACKCHAIN],
    lines: &[&["z14", "arch13", "z15", "arch14", "z16", "arch15", "z17"]],
    ..PLAIN
};

const HEXAGON: BackEnd = BackEnd {
    table: include_str!("hexagon.txt"),
    baseline: Some("hexagonv5"),
    lines: &[&[
        "hexagonv62",
        "hexagonv65",
        "hexagonv66",
        "hexagonv67",
        "hexagonv68",
        "hexagonv69",
        "hexagonv71",
        "hexagonv73",
        "hexagonv75",
        "hexagonv79",
        "hexagonv81",
    ]],
    ..PLAIN
};

const WASM: BackEnd = BackEnd {
    table: include_str!("wasm.txt"),
    baseline: Some("mvp"),
    replaced: &[(&["half-precision"], &["fp16"]), (&["unimplemented-simd128"], &["simd128"])],
    lists_all_others: true,
    ..PLAIN
};

const AMDGCN: BackEnd = BackEnd {
    table: include_str!("amdgcn.txt"),
    baseline: None,
    aliases: &[
        &["SI", "gfx600"],
        &["gfx800", "iceland"],
        &["gfx804", "gfx803"],
        &["gfx901", "gfx900"],
        &["gfx903", "gfx902"],
        &["gfx704", "bonaire"],
    ],
    replaced: &[
        (&["sram-ecc"], &["sramecc"]),
        (&["vi-insts"], &["gfx8-insts"]),
        (&["dot-insts"], &["dot1-insts", "dot2-insts"]),
        (&["atomic-fadd-insts"], &["atomic-fadd-no-rtn-insts", "atomic-fadd-rtn-insts"]),
        (&["atomic-pk-fadd-no-rtn-insts"], &["atomic-buffer-global-pk-add-f16-no-rtn-insts"]),
    ],
    ..PLAIN
};

pub(crate) fn back_end(triple: Triple) -> BackEnd {
    use Architecture::*;
    let plain = |table| BackEnd { table, ..PLAIN };
    let with = |baseline, back_end| BackEnd { baseline: Some(baseline), ..back_end };
    match triple.architecture {
        X86_64 => with("x86-64", self::X86),
        X86 => with("i586", self::X86),
        AArch64 | AArch64Be | AArch64_32 => AARCH64,
        Arm | ArmEb | Thumb | ThumbEb => ARM,
        RiscV32 | RiscV32Be => with("generic-rv32", RISCV),
        RiscV64 | RiscV64Be => with("generic-rv64", RISCV),
        PowerPc | PowerPcLe => POWERPC,
        PowerPc64 => with("ppc64", POWERPC),
        PowerPc64Le => with("ppc64le", POWERPC),
        SystemZ => SYSTEMZ,
        Hexagon => HEXAGON,
        Wasm32 | Wasm64 => WASM,
        AmdGcn => AMDGCN,
        R600 => BackEnd { baseline: None, ..plain(include_str!("r600.txt")) },
        Mips | MipsEl => with("mips2", plain(MIPS)),
        Mips64 | Mips64El => with("mips3", plain(MIPS)),
        Sparc | SparcEl => plain(SPARC),
        SparcV9 => with("v9", plain(SPARC)),
        LoongArch32 => with("generic-la32", plain(LOONGARCH)),
        LoongArch64 => with("generic-la64", plain(LOONGARCH)),
        _ => PLAIN,
    }
}

const MIPS: &str = include_str!("mips.txt");
const SPARC: &str = include_str!("sparc.txt");
const LOONGARCH: &str = include_str!("loongarch.txt");

/// How the features start that are no mere offer of instructions: they harden code, keep registers free, work around
/// a faulty processor or choose an ABI.
#[rustfmt::skip]
pub(crate) const DEMANDS: Names = &[
    "retpoline", "lvi-", "seses", "harden-sls-", "rop-protect", "use-indirect-jump-hazard", "execute-only",
    "tagged-globals", "forced-sw-shadow-stack", "scs-reg-", "nacl-trap",
    "reserve-", "reserved-r", "call-saved-",
    "fix-cmse-", "fix-cortex-a57-", "fix-r5900", "fix-tn", "fixfsmuld", "replace", "no-fmuls", "no-fsmuld",
    "soft-float", "strict-align", "efpu2", "zfinx", "zdinx", "zhinx", "xgot", "v8plus", "big-endian-instructions",
    "tpidr", "read-tp-tpidrprw", "read-tp-tpidrurw", "forced-atomics", "atomics-32", "precise-memory", "tgsplit",
];
