//! The data layout string of each release.

use llconv_ir::Release;

/// A layout string, split at its hyphens.
struct Specs(Vec<String>);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Machine {
    X86 {
        msvc_32: bool,
    },
    AArch64,
    AmdGcn,
    /// One whose globals are in address space 1.
    Gpu,
    Nvptx,
    /// 64-bit RISC-V or LoongArch.
    Risc64,
    SystemZ,
    /// One that has aligned `i128` to 16 bytes since LLVM 20.
    LateWideAlignment,
    Other,
}

const MIXED_POINTERS: [&str; 3] = ["p270:32:32", "p271:32:32", "p272:64:64"];
const WIDE: &str = "i128:128";

fn machine(triple: &[u8]) -> Machine {
    let triple = String::from_utf8_lossy(triple);
    let architecture = triple.split('-').next().unwrap_or_default();
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| architecture.starts_with(prefix));
    match architecture.as_bytes() {
        [b'i', b'3'..=b'9', b'8', b'6'] => {
            let is_windows = triple.contains("-win32") || triple.contains("-windows");
            let is_msvc = !["-gnu", "-itanium", "-cygnus"].iter().any(|other| triple.contains(other));
            if triple.contains("iamcu") { Machine::Other } else { Machine::X86 { msvc_32: is_windows && is_msvc } }
        }
        b"x86_64" | b"x86_64h" | b"amd64" => Machine::X86 { msvc_32: false },
        b"amdgcn" => Machine::AmdGcn,
        b"r600" | b"spir" | b"spir64" => Machine::Gpu,
        b"riscv64" | b"loongarch64" => Machine::Risc64,
        b"s390x" | b"systemz" => Machine::SystemZ,
        _ if starts(&["spirv32", "spirv64"]) => Machine::Gpu,
        _ if starts(&["aarch64", "arm64"]) => Machine::AArch64,
        _ if starts(&["nvptx"]) => Machine::Nvptx,
        _ if starts(&["sparc", "mips64", "mipsisa64", "powerpc64", "ppc64", "ppu", "wasm"]) => {
            Machine::LateWideAlignment
        }
        _ => Machine::Other,
    }
}

impl Specs {
    /// DXIL aligns `i8` to 32 bits in name only, and some of it has `f:64:64`, a rule for floats of no width.
    /// Newer parsers refuse both.
    fn parse(layout: &[u8]) -> Specs {
        let layout = String::from_utf8_lossy(layout);
        let mend = |spec: &str| if spec == "i8:32" || spec.starts_with("i8:32:") { "i8:8" } else { spec }.to_owned();
        let says_something = |spec: &&str| !matches!(spec.as_bytes(), [] | [b'f' | b'i' | b'v', b':', ..]);
        Specs(layout.split('-').filter(says_something).map(mend).collect())
    }

    fn into_bytes(self) -> Vec<u8> {
        self.0.join("-").into_bytes()
    }

    fn position(&self, prefix: &str) -> Option<usize> {
        self.0.iter().position(|spec| spec.starts_with(prefix))
    }

    /// Appends a specification unless one starts with `key`.
    fn add(&mut self, key: &str, spec: &str) {
        if self.position(key).is_none() {
            self.0.push(spec.to_owned());
        }
    }

    fn remove(&mut self, unwanted: impl Fn(&str) -> bool) {
        self.0.retain(|spec| !unwanted(spec));
    }

    fn replace(&mut self, old: &str, new: &str) {
        self.0.iter_mut().filter(|spec| *spec == old).for_each(|spec| *spec = new.to_owned());
    }

    /// The first release whose back end aligns `i128` to 16 bytes, if an earlier one did not.
    fn wide_since(&self, machine: Machine) -> Option<Release> {
        match machine {
            Machine::X86 { .. } => Some(Release::V18),
            Machine::Nvptx => Some(Release::V6),
            Machine::LateWideAlignment if self.position("m:m").is_none() => Some(Release::V20),
            _ => None,
        }
    }

    fn add_wide(&mut self, machine: Machine) {
        if self.position("i128:").is_some() {
            return;
        }
        let leads = |spec: &&String| spec.starts_with(['m', 'p', 'i']);
        let position = match (machine, self.0.split_first()) {
            (Machine::X86 { .. }, Some((first, rest))) if first == "e" => {
                let count = rest.iter().take_while(leads).count();
                (!rest[count..].iter().any(|spec| leads(&spec))).then_some(count)
            }
            (Machine::LateWideAlignment, _) => self.position("i64:64"),
            _ => None,
        };
        position.into_iter().for_each(|position| self.0.insert(position + 1, WIDE.to_owned()));
    }

    fn add_mixed_pointers(&mut self) {
        let position = 2 + usize::from(self.0.get(2).is_some_and(|spec| spec == "p:32:32"));
        if self.position("m:") == Some(1) && self.position("p270:").is_none() && position < self.0.len() {
            self.0.splice(position..position, MIXED_POINTERS.map(str::to_owned));
        }
    }

    /// What the target's own reader would add.
    fn upgrade(&mut self, machine: Machine, target: Release) {
        let since = |release: Release| target >= release;
        if machine != Machine::Nvptx && self.wide_since(machine).is_some_and(since) {
            self.add_wide(machine);
        }
        match machine {
            Machine::X86 { msvc_32 } if since(Release::V10) => {
                self.add_mixed_pointers();
                if msvc_32 && since(Release::V14) {
                    self.replace("f80:32", "f80:128");
                }
            }
            Machine::AArch64 if since(Release::V19) && !self.0.is_empty() => {
                self.add("Fn32", "Fn32");
                if since(Release::V20) {
                    self.add_mixed_pointers();
                }
            }
            Machine::AmdGcn if since(Release::V12) => self.upgrade_amdgcn(target),
            Machine::Gpu if since(Release::V19) => self.add("G", "G1"),
            Machine::Risc64 if since(Release::V16) => self.replace("n64", "n32:64"),
            Machine::SystemZ if since(Release::V23) && self.position("S64").is_none() && !self.0.is_empty() => {
                self.0.insert(1, "S64".to_owned());
            }
            _ => {}
        }
    }

    fn upgrade_amdgcn(&mut self, target: Release) {
        self.add("G", "G1");
        if target >= Release::V17 {
            let buffers = if target >= Release::V18 { "ni:7:8:9" } else { "ni:7:8" };
            self.add("ni", buffers);
            ["ni:7", "ni:7:8"].into_iter().for_each(|old| self.replace(old, buffers));
            self.add("p7", "p7:160:256:256:32");
            self.add("p8", "p8:128:128");
        }
        if target >= Release::V18 {
            self.add("p9", "p9:192:256:256:32");
        }
        if target >= Release::V21 {
            self.replace("p8:128:128", "p8:128:128:128:48");
        }
        if target >= Release::V22 && self.position("m:e").is_none() {
            self.0.insert(0, "m:e".to_owned());
        }
    }

    /// Takes back what back ends added after the target.
    fn downgrade(&mut self, machine: Machine, crosses: impl Fn(Release) -> bool) {
        if self.wide_since(machine).is_some_and(&crosses) {
            self.remove(|spec| spec == WIDE);
        }
        let is_aarch64 = machine == Machine::AArch64;
        if (is_aarch64 && crosses(Release::V20)) || (matches!(machine, Machine::X86 { .. }) && crosses(Release::V10)) {
            self.remove(|spec| MIXED_POINTERS.contains(&spec));
        }
        match machine {
            Machine::X86 { msvc_32: true } if crosses(Release::V14) => self.replace("f80:128", "f80:32"),
            Machine::AArch64 if crosses(Release::V19) => self.remove(|spec| spec == "Fn32"),
            Machine::Risc64 if crosses(Release::V16) => self.replace("n32:64", "n64"),
            Machine::SystemZ if crosses(Release::V23) => self.remove(|spec| spec == "S64"),
            _ => {}
        }
    }
}

/// A specification as `release` parses it, or None if it has no such thing.
fn in_syntax_of(spec: &str, release: Release) -> Option<String> {
    let since = match spec.as_bytes() {
        b"S0" if release >= Release::V20 => return None,
        b"ve" => Release::V23,
        b"m:l" => Release::V14,
        b"m:a" => Release::V11,
        b"m:x" if release < Release::V3_7 => return in_syntax_of("m:w", release),
        [b'G', ..] => Release::V12,
        [b'F', ..] => Release::V9,
        [b'P', ..] => Release::V7,
        [b'A', ..] => Release::V5,
        [b'n', b'i', ..] => Release::V4,
        [b'm', ..] => Release::V3_5,
        [b'a', b':', ..] if release < Release::V3_5 => return Some(spec.replacen('a', "a0", 1)),
        [b'S', ..] => Release::V3_0,
        [b'p', ..] => return pointer_in_syntax_of(spec, release),
        _ => Release::OLDEST,
    };
    (release >= since).then(|| spec.to_owned())
}

fn pointer_in_syntax_of(spec: &str, release: Release) -> Option<String> {
    let mut parts: Vec<&str> = spec.split(':').take(if release < Release::V7 { 4 } else { usize::MAX }).collect();
    let space: String = parts[0].split('(').next()?.chars().filter(char::is_ascii_digit).collect();
    let plain = format!("p{space}");
    if release < Release::V22 {
        parts[0] = &plain;
    }
    // Older parsers would take it for the default address space.
    (release >= Release::V3_2 || space.trim_start_matches('0').is_empty()).then(|| parts.join(":"))
}

pub(crate) fn translate(layout: &[u8], triple: &[u8], source: Release, target: Release) -> Vec<u8> {
    let (mut specs, machine) = (Specs::parse(layout), machine(triple));
    match source < target {
        true => specs.upgrade(machine, target),
        false => specs.downgrade(machine, |release| target < release && release <= source),
    }
    Specs(specs.0.iter().filter_map(|spec| in_syntax_of(spec, target)).collect()).into_bytes()
}

/// The layout with what the release's own bitcode reader adds to it.
pub(crate) fn as_loaded(layout: &[u8], triple: &[u8], release: Release) -> Vec<u8> {
    let mut specs = Specs::parse(layout);
    let before = specs.0.clone();
    specs.upgrade(machine(triple), release);
    if specs.0 == before { layout.to_vec() } else { specs.into_bytes() }
}

/// The layout that the release's back end compiles the module with, as far as it differs between releases.
pub(crate) fn imposed(layout: &[u8], triple: &[u8], release: Release) -> Vec<u8> {
    let mut specs = Specs::parse(layout);
    if !specs.0.is_empty() && specs.wide_since(machine(triple)).is_some_and(|since| release >= since) {
        specs.add("i128:", WIDE);
    }
    specs.into_bytes()
}
