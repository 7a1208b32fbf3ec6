//! Data layouts: the ones that back ends impose, what readers add to an old one, and what each release can parse.

use llconv_ir::{Architecture, Releases, System, Triple, releases_in};

/// On each line a triple, and then `RELEASE=LAYOUT` for each release whose back end imposes a new layout on it.
/// Releases that could not be asked count as the oldest that was. `tools/generate_machines.py` writes it.
pub(crate) const IMPOSED: &str = include_str!("layouts.txt");

/// Until the layout always had this specification, it had it if `llc` was given a processor with vectors.
pub(crate) const CHOSEN_BY_PROCESSOR: (Architecture, &str) = (Architecture::SystemZ, "v128:64");

/// Microsoft's `__ptr32` and `__ptr64`.
pub(crate) const MIXED_POINTERS: [&str; 3] = ["p270:32:32", "p271:32:32", "p272:64:64"];

/// An edit that a reader makes. It adds no specification where the layout already has one for the same thing.
#[derive(Clone, Copy)]
pub(crate) enum Upgrade {
    /// Unless the layout is empty.
    Append(&'static str),
    AppendEvenAlone(&'static str),
    /// At this position, unless the layout is empty.
    Insert(usize, &'static str),
    /// After the specification for the first, if there is one.
    After(&'static str, &'static str),
    /// Before the specification for the first, or else last.
    Before(&'static str, &'static str),
    /// After the mangling, pointers and integers, if those come first.
    AfterIntegers(&'static str),
    /// [`MIXED_POINTERS`], after the mangling and plain pointers of 32 bits.
    MixedPointers,
    Replace(&'static str, &'static str),
}

use Upgrade::*;

type Machines = fn(Triple) -> bool;

const AMDGCN: Machines = |triple| triple.architecture == Architecture::AmdGcn;

/// In the order in which they are made.
pub(crate) const UPGRADES: &[(Releases, Machines, Upgrade)] = &[
    (releases_in!([V10..]), Triple::is_x86, MixedPointers),
    (
        releases_in!([V14..]),
        |t| t.architecture == Architecture::X86 && t.is_windows_msvc(),
        Replace("f80:32", "f80:128"),
    ),
    (releases_in!([V18..]), |t| t.is_x86() && t.system != System::ElfIamcu, AfterIntegers("i128:128")),
    (releases_in!([V19..]), Triple::is_aarch64, Append("Fn32")),
    (releases_in!([V20..]), Triple::is_aarch64, MixedPointers),
    (releases_in!([V12..]), Triple::is_amdgpu, AppendEvenAlone("G1")),
    (releases_in!([V17..]), AMDGCN, Append("ni:7")),
    (releases_in!([V17..]), AMDGCN, Replace("ni:7", "ni:7:8")),
    (releases_in!([V17..]), AMDGCN, Append("p7:160:256:256:32")),
    (releases_in!([V17..]), AMDGCN, Append("p8:128:128")),
    (releases_in!([V18..]), AMDGCN, Replace("ni:7:8", "ni:7:8:9")),
    (releases_in!([V18..]), AMDGCN, Append("p9:192:256:256:32")),
    (releases_in!([V21..]), AMDGCN, Replace("p8:128:128", "p8:128:128:128:48")),
    (releases_in!([V22..]), Triple::is_amdgpu, Insert(0, "m:e")),
    (releases_in!([V19..]), |t| t.is_spir() && t.architecture != Architecture::SpirV, AppendEvenAlone("G1")),
    (releases_in!([V16..]), |t| t.architecture == Architecture::RiscV64, Replace("n64", "n32:64")),
    (releases_in!([V19..]), |t| t.architecture == Architecture::LoongArch64, Replace("n64", "n32:64")),
    (releases_in!([V20..]), aligned_i128_late, After("i64", "i128:128")),
    (releases_in!([V22..]), |t| t.system == System::Aix, Before("S", "f64:32:64")),
    (releases_in!([V23..]), |t| t.architecture == Architecture::SystemZ, Insert(1, "S64")),
];

fn aligned_i128_late(triple: Triple) -> bool {
    let is_mips64 = matches!(triple.architecture, Architecture::Mips64 | Architecture::Mips64El);
    is_mips64 || triple.is_sparc() || triple.is_powerpc64() || triple.is_wasm()
}

/// The mangling of MIPS's O32, whose layouts readers leave alone.
pub(crate) const O32_MANGLING: &str = "m:m";

/// How specifications start, the releases that parse them, and what is lost without one. The first match counts.
/// Nothing is lost where the triple says the same, or where padding makes up for it.
pub(crate) const SPECIFICATIONS: &[(&str, Releases, Option<&str>)] = &[
    ("S0", releases_in!([V3_0..=V19]), None),
    ("S", releases_in!([V3_0..]), None),
    ("ve", releases_in!([V23..]), None),
    ("m:l", releases_in!([V14..]), None),
    ("m:a", releases_in!([V11..]), None),
    ("m", releases_in!([V3_5..]), None),
    ("G0", releases_in!([V12..]), None),
    ("G", releases_in!([V12..]), Some("the address space of globals")),
    ("F", FUNCTION_POINTER_ALIGNMENT, Some("the alignment of function pointers")),
    ("P0", releases_in!([V7..]), None),
    ("P", releases_in!([V7..]), Some("the address space of functions")),
    ("A0", releases_in!([V5..]), None),
    ("A", releases_in!([V5..]), Some("the address space of the stack")),
    ("ni", releases_in!([V4..]), Some("non-integral pointers")),
];

/// How specifications start, in the releases that spell them otherwise.
pub(crate) const OLD_SPELLINGS: &[(&str, Releases, &str)] =
    &[("m:x", releases_in!([..=V3_6]), "m:w"), ("a:", releases_in!([..=V3_4]), "a0:")];

/// Without it, the optimiser takes the two low bits of a function's address for zero.
pub(crate) const FUNCTION_POINTER_ALIGNMENT: Releases = releases_in!([V9..]);
/// The specification which says that those bits may be set.
pub(crate) const ODD_FUNCTION_POINTERS: &str = "Fi8";

/// Older parsers would take a specification for another address space for the default one's.
pub(crate) const POINTERS_BY_SPACE: Releases = releases_in!([V3_2..]);
pub(crate) const INDEX_WIDTHS: Releases = releases_in!([V7..]);
/// Letters after the `p`, and a name after the address space.
pub(crate) const POINTER_FLAGS: Releases = releases_in!([V22..]);

/// The most that an access can state before, and then with, [`HUGE_ALIGNMENTS`], as powers of two.
pub(crate) const MOST_ALIGNED: [u64; 2] = [29, 32];
pub(crate) const HUGE_ALIGNMENTS: Releases = releases_in!([V14..]);
