//! The parts of a triple that any release knows, with their spellings.

/// An enum with `Unknown`, and `SPELLINGS`, the names of its other variants.
macro_rules! spelled {
    ($(#[$meta:meta])* $name:ident { $($variant:ident $($spelling:literal)*,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            Unknown,
            $($variant,)*
        }

        impl $name {
            const SPELLINGS: &[(&str, $name)] = &[$($(($spelling, $name::$variant),)*)*];
        }
    };
}

spelled! {
    /// Also those that LLVM has removed, and Apple's `air64`.
    Architecture {
        X86_64 "x86_64" "amd64" "x86_64h" "x86_64_lfi",
        X86 "i386" "i486" "i586" "i686" "i786" "i886" "i986",
        AArch64 "aarch64" "arm64" "arm64e" "arm64ec" "aarch64_lfi",
        AArch64Be "aarch64_be" "arm64_be",
        AArch64_32 "aarch64_32" "arm64_32",
        Arm "arm" "xscale",
        ArmEb "armeb" "xscaleeb",
        Thumb "thumb",
        ThumbEb "thumbeb",
        Nvptx "nvptx" "ptx32",
        Nvptx64 "nvptx64" "ptx64",
        AmdGcn "amdgcn" "amdgpu",
        R600 "r600",
        RiscV32 "riscv32",
        RiscV64 "riscv64",
        RiscV32Be "riscv32be",
        RiscV64Be "riscv64be",
        Wasm32 "wasm32",
        Wasm64 "wasm64",
        PowerPc "powerpc" "powerpcspe" "ppc" "ppc32",
        PowerPcLe "powerpcle" "ppcle" "ppc32le",
        PowerPc64 "powerpc64" "ppc64" "ppu",
        PowerPc64Le "powerpc64le" "ppc64le",
        Mips "mips" "mipseb" "mipsallegrex" "mipsisa32r6" "mipsr6",
        MipsEl "mipsel" "mipsallegrexel" "mipsisa32r6el" "mipsr6el" "psp",
        Mips64 "mips64" "mips64eb" "mipsn32" "mipsisa64r6" "mips64r6" "mipsn32r6",
        Mips64El "mips64el" "mipsn32el" "mipsisa64r6el" "mips64r6el" "mipsn32r6el",
        SystemZ "s390x" "systemz",
        Sparc "sparc",
        SparcEl "sparcel",
        SparcV9 "sparcv9" "sparc64",
        LoongArch32 "loongarch32",
        LoongArch64 "loongarch64",
        BpfEl "bpfel" "bpf_le" "bpf",
        BpfEb "bpfeb" "bpf_be",
        Spir "spir",
        Spir64 "spir64",
        SpirV "spirv",
        SpirV32 "spirv32",
        SpirV64 "spirv64",
        Dxil "dxil",
        Air "air32" "air64",
        Alpha "alpha",
        AmdIl "amdil",
        AmdIl64 "amdil64",
        Arc "arc",
        Avr "avr",
        Blackfin "bfin",
        CellSpu "spu" "cellspu",
        CSky "csky",
        Hexagon "hexagon",
        Hsail "hsail",
        Hsail64 "hsail64",
        Kalimba "kalimba" "kalimba3" "kalimba4" "kalimba5",
        Lanai "lanai",
        Le32 "le32",
        Le64 "le64",
        M68k "m68k",
        MicroBlaze "mblaze",
        Msp430 "msp430",
        Nios2 "nios2",
        Pic16 "pic16",
        RenderScript32 "renderscript32",
        RenderScript64 "renderscript64",
        Shave "shave",
        Tce "tce",
        TceLe "tcele",
        Ve "ve",
        XCore "xcore",
        Xtensa "xtensa",
    }
}

spelled! {
    Vendor {
        Amd "amd",
        Apple "apple",
        Bgp "bgp",
        Bgq "bgq",
        Csr "csr",
        Freescale "fsl",
        Ibm "ibm",
        Imagination "img",
        Intel "intel",
        Mesa "mesa",
        Meta "meta",
        MipsTechnologies "mti",
        Myriad "myriad",
        Nvidia "nvidia",
        OpenEmbedded "oe",
        Pc "pc",
        Scei "scei" "sie",
        Suse "suse",
    }
}

spelled! {
    System {
        Aix "aix",
        AmdHsa "amdhsa",
        AmdPal "amdpal",
        Ananas "ananas",
        AuroraUx "auroraux",
        Bitrig "bitrig",
        BridgeOs "bridgeos",
        CheriotRtos "cheriotrtos",
        ChipStar "chipstar",
        CloudAbi "cloudabi",
        Cnk "cnk",
        Contiki "contiki",
        Cuda "cuda",
        Darwin "darwin",
        DragonFly "dragonfly",
        DriverKit "driverkit",
        ElfIamcu "elfiamcu",
        Emscripten "emscripten",
        Firmware "firmware",
        FreeBsd "freebsd",
        Fuchsia "fuchsia",
        Haiku "haiku",
        Hermit "hermit",
        Hurd "hurd",
        Ios "ios",
        KFreeBsd "kfreebsd",
        Linux "linux",
        LiteOs "liteos",
        Lv2 "lv2",
        MacOs "macos" "macosx",
        Managarm "managarm",
        Mesa3d "mesa3d",
        Minix "minix",
        NaCl "nacl",
        NetBsd "netbsd",
        NvCl "nvcl",
        OpenBsd "openbsd",
        OpenCl "opencl",
        Ps4 "ps4",
        Ps5 "ps5",
        Qurt "qurt",
        Rtems "rtems",
        Serenity "serenity",
        ShaderModel "shadermodel",
        Solaris "solaris",
        TvOs "tvos",
        Uefi "uefi",
        Vulkan "vulkan",
        Wasi "wasi",
        WatchOs "watchos",
        Windows "windows" "win32" "mingw32" "mingw64" "cygwin" "msys",
        XrOs "xros" "visionos",
        ZOs "zos",
    }
}

spelled! {
    Environment {
        AmdGiz "amdgiz",
        Android "android",
        Code16 "code16",
        CoreClr "coreclr",
        Cygnus "cygnus",
        Eabi "eabi",
        EabiHf "eabihf",
        Gnu "gnu",
        GnuAbi64 "gnuabi64",
        GnuAbiN32 "gnuabin32",
        GnuEabi "gnueabi",
        GnuEabiHf "gnueabihf",
        GnuF32 "gnuf32",
        GnuF64 "gnuf64",
        GnuIlp32 "gnu_ilp32",
        GnuSf "gnusf",
        GnuX32 "gnux32",
        Itanium "itanium",
        Llvm "llvm",
        MacAbi "macabi",
        Mlibc "mlibc",
        Msvc "msvc",
        Mtia "mtia",
        Musl "musl",
        MuslAbi64 "muslabi64",
        MuslAbiN32 "muslabin32",
        MuslEabi "musleabi",
        MuslEabiHf "musleabihf",
        MuslF32 "muslf32",
        MuslSf "muslsf",
        MuslWali "muslwali",
        MuslX32 "muslx32",
        OpenCl "opencl",
        OpenHos "ohos",
        PauthTest "pauthtest",
        Shader "pixel" "vertex" "geometry" "hull" "domain" "compute" "library" "raygeneration" "intersection" "anyhit"
            "closesthit" "miss" "callable" "mesh" "amplification" "rootsignature",
        Simulator "simulator",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectFormat {
    Coff,
    DxContainer,
    Elf,
    Goff,
    MachO,
    SpirV,
    Wasm,
    Xcoff,
}

fn exactly<T: Copy>(spellings: &[(&str, T)], text: &str) -> Option<T> {
    spellings.iter().find(|(name, _)| *name == text).map(|&(_, part)| part)
}

/// The part with the longest name that `text` starts with, and the rest of `text`.
fn by_prefix<'t, T: Copy>(spellings: &[(&str, T)], text: &'t str) -> Option<(T, &'t str)> {
    let matches = spellings.iter().filter_map(|&(name, part)| Some((part, text.strip_prefix(name)?)));
    matches.min_by_key(|(_, rest)| rest.len())
}

impl Architecture {
    pub(super) fn parse(text: &str) -> Architecture {
        use Architecture::*;
        exactly(Self::SPELLINGS, text).unwrap_or_else(|| match by_prefix(Self::SPELLINGS, text) {
            Some((Arm, version)) if version.starts_with('v') && version.ends_with("eb") => ArmEb,
            Some((Thumb, version)) if version.starts_with('v') && version.ends_with("eb") => ThumbEb,
            Some((found @ (Arm | ArmEb | Thumb | ThumbEb), version)) if version.starts_with('v') => found,
            Some((found @ (SpirV | SpirV32 | SpirV64 | Dxil | Air | AmdGcn), _)) => found,
            _ => Unknown,
        })
    }
}

impl Vendor {
    pub(super) fn parse(text: &str) -> Option<Vendor> {
        exactly(Self::SPELLINGS, text)
    }
}

impl System {
    /// The system, and what follows its name, such as a version.
    pub fn parse(text: &str) -> Option<(System, &str)> {
        by_prefix(Self::SPELLINGS, text)
    }
}

impl Environment {
    /// The environment, and what follows its name, such as a version.
    pub fn parse(text: &str) -> Option<(Environment, &str)> {
        by_prefix(Self::SPELLINGS, text)
    }
}

impl ObjectFormat {
    pub(super) fn parse(text: &str) -> Option<ObjectFormat> {
        use ObjectFormat::*;
        let endings = [
            ("xcoff", Xcoff),
            ("coff", Coff),
            ("elf", Elf),
            ("goff", Goff),
            ("macho", MachO),
            ("wasm", Wasm),
            ("spirv", SpirV),
        ];
        endings.into_iter().find(|(ending, _)| text.ends_with(ending)).map(|(_, format)| format)
    }
}
