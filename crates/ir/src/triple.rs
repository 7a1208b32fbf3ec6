//! A target triple, taken apart.

mod names;

use crate::memo::Memo;
pub use names::{Architecture, Environment, ObjectFormat, System, Vendor};

/// What a triple says. A part that is missing, or that LLVM does not know, is `Unknown`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Triple {
    pub architecture: Architecture,
    pub vendor: Vendor,
    pub system: System,
    /// The major and minor number after the system's name, or zeros.
    pub system_version: (u32, u32),
    pub environment: Environment,
    /// The one that the triple ends with, or else the usual one for its architecture and system.
    pub object_format: ObjectFormat,
}

impl Triple {
    /// Any part after the architecture may be left out, as in `x86_64-linux-gnu` and `arm-none-eabi`.
    pub fn parse(text: &[u8]) -> Triple {
        thread_local!(static PARSED: Memo<Triple> = Memo::new());
        PARSED.with(|parsed| parsed.answer(text, || Triple::parse_anew(text)))
    }

    fn parse_anew(text: &[u8]) -> Triple {
        let mut parts = str::from_utf8(text).unwrap_or_default().split('-');
        let architecture = Architecture::parse(parts.next().unwrap_or_default());
        let (mut vendor, mut system, mut environment) = (Vendor::Unknown, System::Unknown, Environment::Unknown);
        let (mut system_version, mut named_format) = ((0, 0), None);
        for (index, part) in parts.enumerate() {
            if let Some(found) = Vendor::parse(part).filter(|_| index == 0) {
                vendor = found;
            } else if let Some((found, rest)) = System::parse(part).filter(|_| system == System::Unknown) {
                (system, system_version) = (found, version(rest));
                // Two systems' old names stand for Windows with an environment.
                if part.starts_with("mingw") {
                    environment = Environment::Gnu;
                } else if part.starts_with("cygwin") || part.starts_with("msys") {
                    environment = Environment::Cygnus;
                }
            } else {
                environment = Environment::parse(part).map_or(environment, |(found, _)| found);
                named_format = ObjectFormat::parse(part).or(named_format);
            }
        }
        let object_format = named_format.unwrap_or_else(|| usual_format(architecture, system));
        Triple { architecture, vendor, system, system_version, environment, object_format }
    }

    /// In 32 or 64 bits.
    pub fn is_x86(self) -> bool {
        matches!(self.architecture, Architecture::X86 | Architecture::X86_64)
    }

    pub fn is_x86_64(self) -> bool {
        self.architecture == Architecture::X86_64
    }

    /// 32-bit Arm or Thumb, in either byte order.
    pub fn is_arm(self) -> bool {
        matches!(self.architecture, Architecture::Arm | Architecture::ArmEb) || self.is_thumb()
    }

    pub fn is_thumb(self) -> bool {
        matches!(self.architecture, Architecture::Thumb | Architecture::ThumbEb)
    }

    pub fn is_aarch64(self) -> bool {
        matches!(self.architecture, Architecture::AArch64 | Architecture::AArch64Be | Architecture::AArch64_32)
    }

    pub fn is_powerpc(self) -> bool {
        matches!(self.architecture, Architecture::PowerPc | Architecture::PowerPcLe) || self.is_powerpc64()
    }

    pub fn is_powerpc64(self) -> bool {
        matches!(self.architecture, Architecture::PowerPc64 | Architecture::PowerPc64Le)
    }

    pub fn is_mips(self) -> bool {
        use Architecture::*;
        matches!(self.architecture, Mips | MipsEl | Mips64 | Mips64El)
    }

    pub fn is_riscv(self) -> bool {
        use Architecture::*;
        matches!(self.architecture, RiscV32 | RiscV64 | RiscV32Be | RiscV64Be)
    }

    pub fn is_loongarch(self) -> bool {
        matches!(self.architecture, Architecture::LoongArch32 | Architecture::LoongArch64)
    }

    pub fn is_sparc(self) -> bool {
        matches!(self.architecture, Architecture::Sparc | Architecture::SparcEl | Architecture::SparcV9)
    }

    pub fn is_bpf(self) -> bool {
        matches!(self.architecture, Architecture::BpfEl | Architecture::BpfEb)
    }

    pub fn is_wasm(self) -> bool {
        matches!(self.architecture, Architecture::Wasm32 | Architecture::Wasm64)
    }

    pub fn is_nvptx(self) -> bool {
        matches!(self.architecture, Architecture::Nvptx | Architecture::Nvptx64)
    }

    /// `amdgcn` or `r600`.
    pub fn is_amdgpu(self) -> bool {
        matches!(self.architecture, Architecture::AmdGcn | Architecture::R600)
    }

    /// SPIR or SPIR-V.
    pub fn is_spir(self) -> bool {
        use Architecture::*;
        matches!(self.architecture, Spir | Spir64 | SpirV | SpirV32 | SpirV64)
    }

    pub fn is_gpu(self) -> bool {
        use Architecture::*;
        let is_other = matches!(self.architecture, Dxil | Air | AmdIl | AmdIl64 | Hsail | Hsail64);
        self.is_nvptx() || self.is_amdgpu() || self.is_spir() || is_other
    }

    /// With any environment: MSVC, MinGW or Cygwin.
    pub fn is_windows(self) -> bool {
        self.system == System::Windows
    }

    /// Windows with Microsoft's environment, which is the default there.
    pub fn is_windows_msvc(self) -> bool {
        self.is_windows() && matches!(self.environment, Environment::Unknown | Environment::Msvc)
    }

    /// Any of Apple's systems.
    pub fn is_darwin(self) -> bool {
        self.system.is_darwin()
    }
}

impl System {
    fn is_darwin(self) -> bool {
        use System::*;
        matches!(self, Darwin | MacOs | Ios | TvOs | WatchOs | BridgeOs | DriverKit | XrOs)
    }
}

fn version(text: &str) -> (u32, u32) {
    let mut numbers = text.split('.').map(|number| number.parse().unwrap_or(0));
    (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0))
}

fn usual_format(architecture: Architecture, system: System) -> ObjectFormat {
    use Architecture::*;
    match (architecture, system) {
        (Wasm32 | Wasm64, _) => ObjectFormat::Wasm,
        (SpirV | SpirV32 | SpirV64, _) => ObjectFormat::SpirV,
        (Dxil, _) => ObjectFormat::DxContainer,
        (_, System::Aix) => ObjectFormat::Xcoff,
        (_, System::ZOs) => ObjectFormat::Goff,
        (Unknown | X86 | X86_64 | Arm | Thumb | AArch64 | AArch64_32 | MipsEl, System::Windows | System::Uefi) => {
            ObjectFormat::Coff
        }
        _ if system.is_darwin() => ObjectFormat::MachO,
        _ => ObjectFormat::Elf,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Triple {
        Triple::parse(text.as_bytes())
    }

    #[test]
    fn architectures_have_many_spellings() {
        use Architecture::*;
        let rows = [
            (X86_64, "x86_64 amd64 x86_64h"),
            (X86, "i386 i686"),
            (AArch64, "aarch64 arm64 arm64e arm64ec"),
            (AArch64_32, "arm64_32 aarch64_32"),
            (Arm, "arm armv7 armv7k armv8.1m.main xscale"),
            (ArmEb, "armeb armebv7r armv7eb"),
            (Thumb, "thumb thumbv7em thumbv8m.base"),
            (ThumbEb, "thumbeb thumbebv7m thumbv7eb"),
            (PowerPc64Le, "ppc64le powerpc64le"),
            (SystemZ, "s390x systemz"),
            (Mips64El, "mips64el mipsisa64r6el"),
            (SpirV64, "spirv64 spirv64v1.2"),
            (SpirV, "spirv spirv1.5"),
            (Dxil, "dxil dxilv1.3"),
            (Air, "air64 air64_v26"),
            (Unknown, "armadillo z80 unknown"),
        ];
        for (architecture, names) in rows {
            for name in names.split(' ') {
                assert_eq!(parse(&format!("{name}-unknown-linux")).architecture, architecture, "{name}");
            }
        }
    }

    #[test]
    fn parts_may_be_missing_or_have_versions() {
        use {Environment as E, System as S, Vendor as V};
        let rows = [
            ("x86_64-pc-linux-gnu", V::Pc, S::Linux, (0, 0), E::Gnu),
            ("x86_64-linux-gnux32", V::Unknown, S::Linux, (0, 0), E::GnuX32),
            ("armv7-none-eabihf", V::Unknown, S::Unknown, (0, 0), E::EabiHf),
            ("armv7--linux-androideabi21", V::Unknown, S::Linux, (0, 0), E::Android),
            ("arm64-apple-macosx14.2.0", V::Apple, S::MacOs, (14, 2), E::Unknown),
            ("arm64-apple-ios17-simulator", V::Apple, S::Ios, (17, 0), E::Simulator),
            ("i686-w64-mingw32", V::Unknown, S::Windows, (0, 0), E::Gnu),
            ("i686-pc-cygwin", V::Pc, S::Windows, (0, 0), E::Cygnus),
            ("amdgcn-mesa-mesa3d", V::Mesa, S::Mesa3d, (0, 0), E::Unknown),
            ("wasm32-wasip1", V::Unknown, S::Wasi, (0, 0), E::Unknown),
            ("", V::Unknown, S::Unknown, (0, 0), E::Unknown),
        ];
        for (text, vendor, system, version, environment) in rows {
            let triple = parse(text);
            let found = (triple.vendor, triple.system, triple.system_version, triple.environment);
            assert_eq!(found, (vendor, system, version, environment), "{text}");
        }
    }

    #[test]
    fn the_object_format_is_named_or_usual() {
        use ObjectFormat::*;
        let rows = [
            ("x86_64-pc-windows-msvc19.0", Coff),
            ("x86_64-pc-windows-msvc-elf", Elf),
            ("thumbv7m-apple-none-macho", MachO),
            ("arm64-apple-xros1", MachO),
            ("powerpc64-ibm-aix7.2", Xcoff),
            ("powerpc-unknown-unknown-xcoff", Xcoff),
            ("s390x-ibm-zos", Goff),
            ("wasm32-unknown-emscripten", Wasm),
            ("riscv64", Elf),
        ];
        for (text, format) in rows {
            assert_eq!(parse(text).object_format, format, "{text}");
        }
    }

    #[test]
    fn families() {
        assert!(parse("amd64-unknown-openbsd").is_x86() && !parse("i386").is_x86_64());
        assert!(parse("thumbv6m").is_arm() && !parse("arm64").is_arm() && parse("arm64_32").is_aarch64());
        assert!(parse("r600").is_gpu() && parse("spir64").is_gpu() && !parse("bpf").is_gpu());
        assert!(parse("i686-pc-win32").is_windows_msvc() && !parse("i686-pc-windows-gnu").is_windows_msvc());
        assert!(parse("armv7k-apple-watchos").is_darwin() && !parse("armv7-apple-none").is_darwin());
    }
}
