//! The parts of a triple that only some releases understand.
//!
//! A release takes a system that it does not know for one with ELF and no particular convention. There is no row for
//! a name where that changes nothing: `wasi`, `emscripten` and `simulator`, architectures with no back end in any
//! release, and environments such as `gnuabi64` and `gnueabihft64`, which older releases read by their beginning.

use llconv_ir::{Releases, releases_in};

/// What a release that does not understand a name gets in its place.
#[derive(Clone, Copy)]
pub(crate) enum Otherwise {
    /// A name that means the same. A version after the name is left out.
    Same(&'static str),
    /// A name that means the same with the same version.
    SameVersion(&'static str),
    /// The nearest that it has.
    Near(&'static str),
    Nothing,
}

use Otherwise::*;

/// Names, the releases that understand them, and what the others get. That may have a row of its own.
pub(crate) type Names = &'static [(&'static [&'static str], Releases, Otherwise)];

pub(crate) const ARCHITECTURES: Names = &[
    (&["aarch64_lfi"], releases_in!([V22..]), Nothing),
    (&["alpha", "bfin", "cellspu", "mblaze", "pic16", "ptx32", "ptx64", "spu"], releases_in!([..=V3_7]), Nothing),
    (&["arm64_32", "aarch64_32"], releases_in!([V10..]), Nothing),
    (&["arm64_be"], releases_in!([..=V3_5]), Same("aarch64_be")),
    (&["arm64e"], releases_in!([V12..]), Near("arm64")),
    (&["arm64ec"], releases_in!([V16..]), Nothing),
    (&["csky"], releases_in!([V12..]), Nothing),
    (&["lanai"], releases_in!([V3_9..]), Nothing),
    (&["loongarch32", "loongarch64"], releases_in!([V15..]), Nothing),
    (&["m68k"], releases_in!([V13..]), Nothing),
    (&["mipsisa32r6", "mipsr6"], releases_in!([V8..]), Near("mips")),
    (&["mipsisa32r6el", "mipsr6el"], releases_in!([V8..]), Near("mipsel")),
    (&["mipsisa64r6", "mips64r6", "mipsn32", "mipsn32r6"], releases_in!([V8..]), Near("mips64")),
    (&["mipsisa64r6el", "mips64r6el", "mipsn32el", "mipsn32r6el"], releases_in!([V8..]), Near("mips64el")),
    (&["powerpcle", "ppcle", "ppc32le"], releases_in!([V12..]), Nothing),
    (&["powerpcspe"], releases_in!([V10..]), Near("powerpc")),
    (&["riscv32", "riscv64"], releases_in!([V4..]), Nothing),
    (&["riscv32be", "riscv64be"], releases_in!([V22..]), Nothing),
    (&["ve"], releases_in!([V10..]), Nothing),
    (&["x86_64_lfi"], releases_in!([V23..]), Nothing),
    // From 18 UEFI has COFF, but only from 21 the calling convention of Windows.
    (&["x86_64-unknown-uefi", "x86_64-pc-uefi", "x86_64-uefi"], releases_in!([V21..]), Same("x86_64-pc-windows-msvc")),
    (&["xtensa"], releases_in!([V16..]), Nothing),
    (&["amdgpu"], releases_in!([V23..]), Same("amdgcn")),
];

/// Versions of 32-bit Arm, each with an older one whose code it runs. A release takes one that it lacks for Armv4.
pub(crate) const ARM_VERSIONS: &[(&str, Releases, &str)] = &[
    ("v9.7a", releases_in!([V22..]), "v9.6a"),
    ("v9.6a", releases_in!([V20..]), "v9.5a"),
    ("v9.5a", releases_in!([V18..]), "v9.4a"),
    ("v9.4a", releases_in!([V16..]), "v9.3a"),
    ("v9.3a", releases_in!([V14..]), "v8.8a"),
    ("v9.2a", releases_in!([V14..]), "v8.7a"),
    ("v9.1a", releases_in!([V14..]), "v8.6a"),
    ("v9a", releases_in!([V14..]), "v8.5a"),
    ("v8.9a", releases_in!([V16..]), "v8.8a"),
    ("v8.8a", releases_in!([V14..]), "v8.7a"),
    ("v8.7a", releases_in!([V12..]), "v8.6a"),
    ("v8.6a", releases_in!([V11..]), "v8.5a"),
    ("v8.5a", releases_in!([V8..]), "v8.4a"),
    ("v8.4a", releases_in!([V7..]), "v8.3a"),
    ("v8.3a", releases_in!([V6..]), "v8.2a"),
    ("v8.1m.main", releases_in!([V9..]), "v8m.main"),
    ("v8m.main", releases_in!([V3_9..]), "v7m"),
    ("v8m.base", releases_in!([V3_9..]), "v6m"),
    ("v8r", releases_in!([V4..]), "v7r"),
    ("v7ve", releases_in!([V5..]), "v7a"),
];

/// Systems and environments.
pub(crate) const SYSTEMS: Names = &[
    (&["macos"], releases_in!([V5..]), SameVersion("macosx")),
    (&["xros", "visionos"], releases_in!([V18..]), Near("ios17")),
    (&["bridgeos"], releases_in!([V19..]), Near("ios")),
    (&["tvos", "watchos"], releases_in!([V3_8..]), Near("ios")),
    (&["driverkit"], releases_in!([V15..]), Near("darwin19")),
    (&["macosx10.4"], releases_in!([V3_0..]), Same("darwin8")),
    (&["macosx10.5"], releases_in!([V3_0..]), Same("darwin9")),
    (&["macosx10.6"], releases_in!([V3_0..]), Same("darwin10")),
    (&["macosx", "ios"], releases_in!([V3_0..]), Same("darwin11")),
    (&["macabi"], releases_in!([V9..]), Nothing),
    (&["uefi"], releases_in!([V21..]), Near("windows-msvc")),
    (&["windows-msvc"], releases_in!([V3_5..]), Same("win32")),
    (&["windows-gnu"], releases_in!([V3_5..]), Same("mingw32")),
    (&["windows-cygnus"], releases_in!([V3_5..]), Same("cygwin")),
    (&["windows-itanium", "windows"], releases_in!([V3_5..]), Same("win32")),
    (&["mingw32", "mingw64"], releases_in!([..=V3_5]), Same("windows-gnu")),
    (&["cygwin"], releases_in!([..=V3_5]), Same("windows-cygnus")),
    (&["auroraux"], releases_in!([..=V3_5]), Same("solaris")),
    (&["ps5"], releases_in!([V15..]), Near("ps4")),
    (&["aix"], releases_in!([V11..]), Nothing),
    (&["zos"], releases_in!([V14..]), Nothing),
    (&["amdpal"], releases_in!([V6..]), Nothing),
    (&["mesa3d"], releases_in!([V3_9..]), Nothing),
    (&["elfiamcu"], releases_in!([V3_9..]), Nothing),
    (&["fuchsia"], releases_in!([V4..]), Nothing),
    (&["hermit", "hurd"], releases_in!([V8..]), Nothing),
    (&["liteos", "ohos"], releases_in!([V17..]), Nothing),
    (&["serenity"], releases_in!([V18..]), Nothing),
    (&["managarm", "mlibc"], releases_in!([V21..]), Nothing),
    (&["cheriotrtos", "mtia", "muslwali"], releases_in!([V22..]), Nothing),
    (&["firmware", "qurt"], releases_in!([V23..]), Nothing),
    (&["bitrig"], releases_in!([..=V5]), Nothing),
    (&["cnk"], releases_in!([..=V11]), Nothing),
    (&["cloudabi", "minix"], releases_in!([..=V17]), Nothing),
    (&["ananas"], releases_in!([V5..=V17]), Nothing),
    (&["contiki"], releases_in!([V4..=V17]), Nothing),
    (&["nacl"], releases_in!([..=V21]), Nothing),
    (&["muslx32"], releases_in!([V13..]), Same("gnux32")),
    (&["muslabin32"], releases_in!([V20..]), Same("gnuabin32")),
    (&["muslf32"], releases_in!([V20..]), Same("gnuf32")),
    (&["muslsf"], releases_in!([V20..]), Same("gnusf")),
    (&["musleabihf"], releases_in!([V3_9..]), Same("gnueabihf")),
    (&["musleabi"], releases_in!([V3_9..]), Same("gnueabi")),
    (&["musl"], releases_in!([V3_9..]), Same("gnu")),
    (&["gnuabin32"], releases_in!([V8..]), Nothing),
    (&["gnu_ilp32"], releases_in!([V12..]), Nothing),
    (&["pauthtest"], releases_in!([V19..]), Nothing),
    (&["llvm"], releases_in!([V20..]), Nothing),
];
