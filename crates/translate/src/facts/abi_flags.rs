//! The module flags that took the place of `llc`'s options after the latest release, and what earlier back ends do
//! without those options.

use llconv_ir::{Architecture, Environment, ObjectFormat, System, Triple, features};

features! {
    pub(crate) enum AbiFlag {
        /// A snapshot is read as the latest release, so a module of that one may mean these flags.
        MayBeMeant [V23..],
    }
}

/// Arm's environments that differ only in passing floats in integer or in float registers.
pub(crate) const FLOAT_ENVIRONMENTS: [(&str, &str); 4] =
    [("eabi", "eabihf"), ("gnueabi", "gnueabihf"), ("gnueabit64", "gnueabihft64"), ("musleabi", "musleabihf")];

/// The values of `long-double-type`, and those that PowerPC's `float-abi` had for them.
pub(crate) const LONG_DOUBLES: [(&str, &str); 3] =
    [("ppc_fp128", "doubledouble"), ("fp128", "ieeequad"), ("double", "ieeedouble")];

/// The `float-abi` that a triple implies.
pub(crate) fn usual_float_abi(triple: Triple) -> &'static str {
    use Environment::*;
    let is_hard = matches!(triple.environment, EabiHf | GnuEabiHf | MuslEabiHf)
        || triple.is_windows()
        || triple.system == System::WatchOs;
    if is_hard || !triple.is_arm() { "hard" } else { "soft" }
}

/// Whether the back end follows this `target-abi` without an option. RISC-V's and LoongArch's read the flag.
pub(crate) fn follows_abi(triple: Triple, abi: &str) -> bool {
    use {Architecture::*, Environment::*};
    match triple.architecture {
        _ if abi.is_empty() || triple.is_riscv() || triple.is_loongarch() => true,
        _ if triple.is_aarch64() => matches!(abi, "aapcs" | "darwinpcs"),
        _ if triple.is_arm() => match (triple.system, triple.environment) {
            (System::WatchOs, _) => abi == "aapcs16",
            (System::NetBsd, Environment::Unknown) => abi == "apcs-gnu",
            _ if triple.is_darwin() => abi == "apcs-gnu",
            _ => matches!(abi, "aapcs" | "aapcs-linux"),
        },
        Mips | MipsEl => abi == "o32",
        Mips64 | Mips64El if matches!(triple.environment, GnuAbiN32 | MuslAbiN32) => abi == "n32",
        Mips64 | Mips64El => abi == "n64",
        _ if triple.system == System::Aix => abi == "vec-default",
        PowerPc64Le => abi == "elfv2",
        PowerPc64 if triple.environment == Musl || triple.system != System::Linux => abi == "elfv2",
        PowerPc64 => abi == "elfv1",
        _ => false,
    }
}

/// The `exception-model` that a triple implies.
pub(crate) fn usual_exception_model(triple: Triple) -> &'static str {
    match triple.object_format {
        ObjectFormat::Coff if triple.architecture == Architecture::X86 && !triple.is_windows_msvc() => "dwarf",
        ObjectFormat::Coff => "wineh",
        ObjectFormat::Xcoff => "aix",
        ObjectFormat::Goff => "zos",
        ObjectFormat::Elf if triple.is_arm() && triple.system != System::NetBsd => "arm",
        _ if triple.is_arm() && triple.is_darwin() && triple.system != System::WatchOs => "sjlj",
        _ if triple.is_wasm() || triple.is_gpu() => "none",
        _ => "dwarf",
    }
}
