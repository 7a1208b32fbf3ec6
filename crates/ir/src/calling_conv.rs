//! Calling conventions. Any number is valid in any release; only some have a name.

use crate::{Release, Releases, releases_in};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
// Packed for the same reason as ids are.
#[repr(C, packed)]
pub struct CallingConv(pub u16);

macro_rules! names {
    ($($number:literal $keyword:literal $range:tt,)*) => {
        const NAMES: &[(u16, &str, Releases)] = &[$(($number, $keyword, releases_in!($range)),)*];
    };
}

names! {
    0 "ccc" [..],
    8 "fastcc" [..],
    9 "coldcc" [..],
    10 "ghccc" [V3_6..],
    12 "webkit_jscc" [V3_4..=V17],
    13 "anyregcc" [V3_4..],
    14 "preserve_mostcc" [V3_5..],
    15 "preserve_allcc" [V3_5..],
    16 "swiftcc" [V3_9..],
    17 "cxx_fast_tlscc" [V3_8..],
    18 "tailcc" [V10..],
    19 "cfguard_checkcc" [V10..],
    20 "swifttailcc" [V13..],
    21 "preserve_nonecc" [V19..],
    64 "x86_stdcallcc" [..],
    65 "x86_fastcallcc" [..],
    66 "arm_apcscc" [..],
    67 "arm_aapcscc" [..],
    68 "arm_aapcs_vfpcc" [..],
    69 "msp430_intrcc" [..],
    70 "x86_thiscallcc" [V2_8..],
    71 "ptx_kernel" [V2_9..],
    72 "ptx_device" [V2_9..],
    75 "spir_func" [V3_5..],
    76 "spir_kernel" [V3_5..],
    77 "intel_ocl_bicc" [V3_2..],
    78 "x86_64_sysvcc" [V3_4..],
    79 "x86_64_win64cc" [V3_4..=V4],
    79 "win64cc" [V5..],
    80 "x86_vectorcallcc" [V3_6..],
    81 "hhvmcc" [V3_8..],
    82 "hhvm_ccc" [V3_8..],
    83 "x86_intrcc" [V3_8..],
    84 "avr_intrcc" [V3_9..],
    85 "avr_signalcc" [V3_9..],
    87 "amdgpu_vs" [V3_9..],
    88 "amdgpu_gs" [V3_9..],
    89 "amdgpu_ps" [V3_9..],
    90 "amdgpu_cs" [V3_9..],
    91 "amdgpu_kernel" [V3_9..],
    92 "x86_regcallcc" [V4..],
    93 "amdgpu_hs" [V5..],
    95 "amdgpu_ls" [V6..],
    96 "amdgpu_es" [V6..],
    97 "aarch64_vector_pcs" [V8..],
    98 "aarch64_sve_vector_pcs" [V10..],
    100 "amdgpu_gfx" [V12..],
    102 "aarch64_sme_preservemost_from_x0" [V16..],
    103 "aarch64_sme_preservemost_from_x2" [V16..],
    104 "amdgpu_cs_chain" [V17..],
    105 "amdgpu_cs_chain_preserve" [V17..],
    106 "m68k_rtdcc" [V18..],
    107 "graalcc" [V18..],
    110 "riscv_vector_cc" [V19..],
    111 "aarch64_sme_preservemost_from_x1" [V19..],
    112 "riscv_vls_cc(32)" [V21..],
    113 "riscv_vls_cc(64)" [V21..],
    114 "riscv_vls_cc(128)" [V21..],
    115 "riscv_vls_cc(256)" [V21..],
    116 "riscv_vls_cc(512)" [V21..],
    117 "riscv_vls_cc(1024)" [V21..],
    118 "riscv_vls_cc(2048)" [V21..],
    119 "riscv_vls_cc(4096)" [V21..],
    120 "riscv_vls_cc(8192)" [V21..],
    121 "riscv_vls_cc(16384)" [V21..],
    122 "riscv_vls_cc(32768)" [V21..],
    123 "riscv_vls_cc(65536)" [V21..],
    124 "amdgpu_gfx_whole_wave" [V22..],
    125 "cheriot_compartmentcallcc" [V22..],
    126 "cheriot_compartmentcalleecc" [V22..],
    127 "cheriot_librarycallcc" [V22..],
}

impl CallingConv {
    pub const C: CallingConv = CallingConv(0);
    pub const FAST: CallingConv = CallingConv(8);
    pub const COLD: CallingConv = CallingConv(9);
    pub const PRESERVE_MOST: CallingConv = CallingConv(14);
    pub const PRESERVE_ALL: CallingConv = CallingConv(15);
    pub const TAIL: CallingConv = CallingConv(18);
    pub const SWIFT_TAIL: CallingConv = CallingConv(20);
    pub const SYSV: CallingConv = CallingConv(78);
    pub const WIN64: CallingConv = CallingConv(79);
    pub const X86_INTERRUPT: CallingConv = CallingConv(83);
    pub const PTX_KERNEL: CallingConv = CallingConv(71);
    pub const SPIR_FUNC: CallingConv = CallingConv(75);
    pub const SPIR_KERNEL: CallingConv = CallingConv(76);
    pub const AMDGPU_KERNEL: CallingConv = CallingConv(91);

    /// The name that `release` prints, if it has one.
    pub fn keyword(self, release: Release) -> Option<&'static str> {
        NAMES.iter().find(|row| row.0 == self.0 && row.2.contains(release)).map(|row| row.1)
    }

    /// The convention of that name, and the releases that print the name.
    pub fn from_keyword(word: &[u8]) -> Option<(CallingConv, Releases)> {
        NAMES.iter().find(|row| row.1.as_bytes() == word).map(|row| (CallingConv(row.0), row.2))
    }

    /// The releases that know this convention by any name.
    pub fn releases(self) -> Option<Releases> {
        let rows = NAMES.iter().filter(|row| row.0 == self.0).map(|row| row.2);
        rows.reduce(|older, newer| Releases { first: older.first, last: newer.last })
    }
}
