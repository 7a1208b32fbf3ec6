//! What each back end compiles, and compiles rightly.
//!
//! An operation is an intrinsic without `llvm.`, or one of these groups of instructions:
//!
//! | Name | Instructions |
//! | --- | --- |
//! | `mul`, `div`, `frem` | Those, and for `div` all four divisions of integers |
//! | `convert` | Casts between floats and integers |
//! | `atomic` | Atomic accesses |
//! | `atomic.narrow` | `atomicrmw` and `cmpxchg` on 8 and 16 bits |
//! | `atomic.narrow.access` | Atomic loads and stores of as many |
//! | `atomicrmw.wrap` | `atomicrmw uinc_wrap` and `udec_wrap` |
//! | `move` | Whatever passes a 16-bit float on, without computing |
//! | `arithmetic` | Whatever computes with one |
//! | `rounding` | The same, with every result rounded to 16 bits |

use llconv_ir::{
    Architecture, Environment, FloatKind, Release, Releases, Triple, TypeId, Types, features, releases_in,
};

use super::intrinsics::is_listed;
use crate::Route;

/// A line of architectures, then rows of `cells | class of types | operations`. Each cell is the last release whose
/// `llc` fails, or calls a function that is missing or wrong. Written by `tools/generate_back_ends.py`.
const PROBED: &str = include_str!("back_ends.txt");
const CELL_WIDTH: usize = 4;

/// Operations, a class of types, the architectures, and the releases with the fault. A final `*` stands for any text.
type Fault = (&'static str, &'static str, fn(Triple) -> bool, Releases);

const ALL: fn(Triple) -> bool = |_| true;
const CPUS: fn(Triple) -> bool = |triple| !triple.is_gpu();

/// What compiles but gives wrong results, or fails on types that no probe has. In doubt, a row says too much.
#[rustfmt::skip]
const FAULTS: &[Fault] = &[
    // Integers of unusual widths are widened, which went wrong for one operation after another.
    ("smul.with.overflow umul.with.overflow fshl fshr sadd.sat uadd.sat ssub.sat usub.sat", "odd", ALL, releases_in!([..=V21])),
    ("sshl.sat ushl.sat scmp ucmp fptosi.sat fptoui.sat smul.fix* umul.fix* sdiv.fix* udiv.fix*", "odd", ALL, releases_in!([..=V21])),
    ("smul.with.overflow umul.with.overflow fshl fshr sadd.sat uadd.sat ssub.sat usub.sat", "vector", ALL, releases_in!([..=V11])),
    ("sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow", "mask", ALL, releases_in!([..=V10])),
    ("smul.fix* umul.fix* sdiv.fix* udiv.fix*", "any", ALL, releases_in!([..=V11])),
    // A narrow product is widened, and then saturates at the wrong width.
    ("smul.fix.sat umul.fix.sat", "any", ALL, releases_in!([..=V12])),
    ("sshl.sat ushl.sat", "vector", ALL, releases_in!([..=V15])),
    ("bitreverse", "any", ALL, releases_in!([..=V3_9])),
    ("bswap ctpop ctlz cttz", "vector", ALL, releases_in!([..=V3_7])),
    ("mul", "over two words", ALL, releases_in!([..=V3_8])),
    ("div smul.with.overflow umul.with.overflow", "over two words", ALL, releases_in!([..=V15])),
    ("div convert", "vector over two words", ALL, releases_in!([..=V18])),

    // It is computed as `float`, and so rounded twice.
    ("fma", "16-bit", CPUS, releases_in!([..=V21])),
    ("minimum maximum", "any", |triple| !triple.is_x86() && !triple.is_aarch64(), releases_in!([..=V19])),
    // The probes have SSE, without which there is no way to do these.
    ("minimum maximum", "any", |triple| triple.is_x86() && !triple.is_x86_64(), releases_in!([..=V19])),
    ("minimum maximum ldexp frexp", "rare float", ALL, releases_in!([..=V19])),
    ("minimum maximum", "x86_fp80", ALL, releases_in!([..=V22])),
    ("vector.reduce.fminimum vector.reduce.fmaximum", "any", ALL, releases_in!([..=V19])),
    ("fabs copysign", "fp128", Triple::is_x86_64, releases_in!([..=V9])),
    ("copysign", "bfloat", Triple::is_x86, releases_in!([..=V22])),
    ("arithmetic.fence", "bfloat", ALL, releases_in!([..=V18])),
    ("minimumnum maximumnum", "any", ALL, releases_in!([..=V21])),
    ("canonicalize", "any", CPUS, releases_in!([..=V21])),
    ("fptosi.sat fptoui.sat", "vector", ALL, releases_in!([..=V14])),
    ("fptosi.sat fptoui.sat", "rare float", ALL, releases_in!([..=V21])),
    ("ldexp lrint llrint lround llround", "vector", ALL, releases_in!([..=V19])),
    ("vector.reduce.* experimental.vector.compress", "rare float", ALL, releases_in!([..=V21])),
    ("vector.reduce.fminimum vector.reduce.fmaximum", "rare float", ALL, releases_in!([..=V22])),
    ("frexp", "vector", ALL, releases_in!([..=V22])),
    // It calls the function for `long double`.
    ("exp10", "fp128", ALL, releases_in!([..=V18])),

    ("masked.load masked.store masked.gather masked.scatter", "any", ALL, releases_in!([..=V4])),
    ("masked.expandload masked.compressstore", "any", ALL, releases_in!([..=V8])),
    ("vector.insert vector.extract", "any", ALL, releases_in!([..=V19])),
    ("vector.interleave3 vector.interleave4 vector.interleave5 vector.interleave6 vector.interleave7 vector.interleave8", "any", ALL, releases_in!([..=V22])),
    ("vector.deinterleave3 vector.deinterleave4 vector.deinterleave5 vector.deinterleave6 vector.deinterleave7 vector.deinterleave8", "any", ALL, releases_in!([..=V22])),
    ("experimental.vector.extract.last.active", "any", ALL, releases_in!([..=V22])),
    ("experimental.cttz.elts memcpy.inline memset.inline", "any", ALL, releases_in!([..=V18])),
    ("experimental.memset.pattern", "any", ALL, releases_in!([..=V20])),
    ("experimental.vector.compress", "floats", ALL, releases_in!([..=V19])),
    ("experimental.vector.compress", "odd", ALL, releases_in!([..=V21])),
    ("experimental.vector.compress", "i128", ALL, releases_in!([..=V21])),
    // Unless the optimiser has run, it is false even for a literal.
    ("is.constant", "any", ALL, releases_in!([..=V9])),
    // Only the optimiser takes these away.
    ("expect.with.probability", "any", ALL, releases_in!([..=V19])),
    ("launder.invariant.group invariant.group.barrier", "any", ALL, releases_in!([..=V3_9])),
    ("ptrmask", "any", ALL, releases_in!([..=V11])),
    ("vp.*", "any", ALL, releases_in!([..=V22])),
    ("atomic.narrow", "any", |triple| triple.is_nvptx() || triple.is_amdgpu(), releases_in!([..=V18])),
    ("atomic.narrow.access", "any", Triple::is_amdgpu, releases_in!([..=V14])),
    ("atomicrmw.wrap", "any", Triple::is_gpu, releases_in!([..=V16])),

    // The translator to SPIR-V, as tried with LLVM 14's.
    ("uadd.sat sadd.sat ssub.sat ushl.sat sshl.sat canonicalize fptosi.sat fptoui.sat vector.reduce.*", "any", Triple::is_spir, releases_in!([..=V18])),
    ("uadd.with.overflow usub.with.overflow ssub.with.overflow smul.with.overflow lround llround lrint llrint", "any", Triple::is_spir, releases_in!([..=V18])),
    ("minimum maximum ldexp frexp exp10", "any", Triple::is_spir, releases_in!([..=V18])),
];

features! {
    pub(crate) enum BackEndFeature {
        /// Before, they take `freeze` for a copy.
        Freeze [V11..],
        /// The translator to SPIR-V takes it.
        FreezeInSpirV [V19..],
        /// NVPTX keeps the ordering of atomic loads and stores, and compiles `fence`.
        NvptxOrderedAccesses [V20..],
        /// It keeps that of `cmpxchg`.
        NvptxOrderedExchange [V21..],
        /// And its scope. Before, each is atomic only within the GPU.
        NvptxScopedExchange [V22..],
        /// It keeps the ordering and the scope of `atomicrmw`.
        NvptxOrderedOperations [V23..],
        /// On AMDGPU, `llvm.exp`, the logarithms and the root of a `double` are precise. Before, they are bare instructions.
        AmdgpuPreciseFunctions [V17..],
        /// So is the root of a `float`.
        AmdgpuPreciseRoot [V18..],
        /// Vectors such as `<16 x i1>` and `<8 x i24>` lie in memory as the IR says.
        PackedVectors [V11..],
        /// A variable index finds its lane in a vector such as `<4 x i33>`.
        IndexesOddLanes [V19..],
        /// The optimiser takes a lane of a loaded `<8 x i1>` or `<4 x i24>` from where an array would have it.
        MisplacesLoadedLanes [V13..=V17],
        /// If a lane that a `select` does not choose is zero, the optimiser takes a division by it to choose the other vector.
        DividesByUnselectedLanes [V5..=V19],
        /// A cast of a vector with one lane crashes if that is a later member of an aggregate.
        ConfusesOneLaneMembers [V16..=V16],
        /// Poison from `fptoui` or `fptosi` to a type such as `i1` or `<2 x i3>` stays within its bits.
        ConfinesPoison [V22..],
        /// With AVX-512, a cast between an integer and a vector of `i1` moves a mask register.
        MaskRegisters [V3_9..],
        /// x86 converts `half` with functions that libgcc has.
        X86Half [V15..],
        /// x86-64 keeps `fp128` in a vector register, where the runtime library wants it, only if it has MMX.
        X86Fp128NeedsMmx [V3_8..=V9],
        /// It then moves one with an instruction that traps unless the address is aligned.
        X86Fp128NeedsAlignment [V3_8..=V6],
        /// It takes a lane of a vector for an `i128`, and then crashes or never ends.
        X86Fp128LanesAreIntegers [V3_8..=V4],
        /// Of two vectors of `i1` in one aggregate, a lane is extracted from the wrong one.
        X86ConfusesMasks [V9..=V10],
        /// A result that goes through memory is stored as its type says, though a packed struct holds a vector.
        PackedResults [V11..],
        /// On x86-64 a function may pop 8 bytes of its frame into a register that its convention preserves.
        X86PopsIntoPreserved [..=V21],
        /// A remainder of vectors of `i1` is folded too late, and a `select` of it and zero becomes the condition.
        WrongBitRemainders [V11..=V12],
        /// It crashes on a cast of a vector such as `<3 x i8>`.
        FailsOnOddCasts [V3_9..=V3_9],
        /// Where x86 joins two shifts of `i16` into one, it drops the mask of their amount.
        X86UnmasksDoubleShifts [V8..=V8],
        /// x86 converts between `fp128` and `x86_fp80`.
        X86Fp128ToFp80 [V7..],
        /// x86 takes an exponent of `llvm.ldexp` that is narrower than `int` for unsigned.
        X86UnsignedExponents [V17..=V18],
        /// `fcmp ueq` on `fp128` calls the function for `double`.
        WrongUnorderedFp128 [V3_9..=V3_9],
        /// On x86, if only the sign of a `bfloat` is needed of its bits, that is zero.
        X86LosesBFloatSign [V15..=V22],
        /// `bfloat` converts to and from integers of more than 64 bits.
        BFloatToWideIntegers [V22..],
    }
}

/// Processors of x86-64 that have no `cmpxchg16b`.
pub(crate) const WITHOUT_CMPXCHG16B: &[&str] = &["", "generic", "x86-64", "k8", "opteron", "athlon64", "athlon-fx"];

/// The target's back end for one architecture.
pub(crate) struct BackEnd {
    /// Each class of types with the operations that fail on it.
    faults: Vec<(&'static str, &'static str)>,
    word_bits: u32,
}

impl BackEnd {
    pub(crate) fn new(route: Route, triple: Triple, pointer_bits: u32) -> BackEnd {
        let known = FAULTS.iter().filter(|row| row.2(triple) && route.target.has(row.3)).map(|row| (row.1, row.0));
        let probed = probed(triple).filter(|row| route.target <= row.0).map(|row| (row.1, row.2));
        let faults = if route.is_assembly { Vec::new() } else { known.chain(probed).collect() };
        BackEnd { faults, word_bits: pointer_bits.clamp(32, 64) }
    }

    pub(crate) fn compiles(&self, types: &Types, operation: &str, ty: TypeId) -> bool {
        !self.faults.iter().any(|&(class, operations)| self.is_in(class, types, ty) && is_listed(operations, operation))
    }

    /// A vector is in the classes of its element too.
    fn is_in(&self, class: &str, types: &Types, ty: TypeId) -> bool {
        let (scalar, lanes) = (types.scalar(ty), types.lanes(ty));
        match (class, types.int_bits(scalar), types.float_kind(scalar)) {
            ("any", ..) => true,
            ("vector", ..) | ("mask", Some(1), _) | ("integers", Some(_), _) | ("floats", _, Some(_)) => {
                lanes.is_some()
            }
            ("i32", Some(..=32), _) | ("i64", Some(33..=64), _) | ("i128", Some(65..=128), _) => true,
            ("i256", Some(129..), _) => true,
            ("over two words", Some(bits), _) => bits > 2 * self.word_bits,
            ("vector over two words", Some(bits), _) => bits > 2 * self.word_bits && lanes.is_some(),
            ("odd", Some(8 | 16 | 32 | 64 | 128), _) => lanes.is_some_and(|lanes| !lanes.count.is_power_of_two()),
            ("odd", Some(_), _) => true,
            (_, _, Some(FloatKind::Float | FloatKind::Double)) => class == "float",
            ("16-bit", _, Some(kind)) => kind.bits() == 16,
            (_, _, Some(kind)) => class == "rare float" || class == kind.keyword(),
            _ => false,
        }
    }
}

/// The last release with each fault, its class and its operations. An architecture that was not probed gets the faults
/// of the first one, except those that depend on a calling convention or on a runtime library.
fn probed(triple: Triple) -> impl Iterator<Item = (Release, &'static str, &'static str)> {
    let (mut lines, wanted) = (PROBED.lines(), probed_as(triple.architecture));
    let mut architectures = lines.next().unwrap_or_default().split(' ');
    let column = architectures.position(|name| Triple::parse(name.as_bytes()).architecture == wanted);
    lines.filter_map(move |line| {
        // Most cells are empty, and finding that out by their width is several times quicker than splitting the line.
        let cell =
            line.get(CELL_WIDTH * column.unwrap_or(0)..)?.get(..CELL_WIDTH).filter(|cell| !cell.contains('-'))?;
        let last = Release::from_version(cell.trim_ascii())?;
        let mut parts = line.split('|').skip(1).map(str::trim_ascii);
        let (class, operations) = (parts.next()?, parts.next()?);
        let is_portable = !matches!(operations, "atomic" | "move" | "arithmetic" | "rounding");
        (column.is_some() || is_portable).then_some((last, class, operations))
    })
}

/// The architecture that was probed for each that shares its back end.
fn probed_as(architecture: Architecture) -> Architecture {
    use Architecture::*;
    match architecture {
        AArch64Be | AArch64_32 | RenderScript64 => AArch64,
        ArmEb | Thumb | ThumbEb | RenderScript32 => Arm,
        RiscV32Be => RiscV32,
        RiscV64Be => RiscV64,
        PowerPcLe => PowerPc,
        PowerPc64 => PowerPc64Le,
        MipsEl => Mips,
        Mips64El => Mips64,
        SparcEl => Sparc,
        Wasm64 => Wasm32,
        Nvptx => Nvptx64,
        R600 => AmdGcn,
        BpfEb => BpfEl,
        other => other,
    }
}

/// Whether a release's back end fails at a group of instructions on a 16-bit float.
fn fails_on(kind: FloatKind, group: &str, release: Release, triple: Triple) -> bool {
    probed(triple).any(|(last, class, operations)| release <= last && (class, operations) == (kind.keyword(), group))
}

/// Whether values of a 16-bit float type become `i16`, because the target lacks the type or cannot compile it.
pub(crate) fn replaces_small_float(kind: FloatKind, route: Route, triple: &Triple) -> bool {
    route.lacks(kind)
        || (triple.is_x86() && route.loses(BackEndFeature::X86Half))
        || (!route.is_assembly && fails_on(kind, "move", route.target, *triple))
}

/// Whether we compute with a 16-bit float type ourselves, whether or not it also becomes `i16`.
pub(crate) fn emulates_small_float(kind: FloatKind, route: Route, triple: &Triple) -> bool {
    let fails = |group: &str, release: Release| !route.is_assembly && fails_on(kind, group, release, *triple);
    replaces_small_float(kind, route, triple)
        || fails("arithmetic", route.target)
        || (fails("rounding", route.target) && !fails("rounding", route.source))
}

pub(crate) fn has_c_library(triple: Triple) -> bool {
    !triple.is_gpu() && !triple.is_bpf()
}

/// C's `int`.
pub(crate) fn int_type(triple: Triple) -> TypeId {
    if matches!(triple.architecture, Architecture::Avr | Architecture::Msp430) { TypeId::I16 } else { TypeId::I32 }
}

/// What the C library puts before the name of a function.
pub(crate) fn math_prefix(name: &str, triple: Triple) -> &'static str {
    if name == "exp10" && triple.is_darwin() { "__" } else { "" }
}

/// What the C library puts after the name of a function for this type.
pub(crate) fn math_suffix(kind: FloatKind, triple: Triple) -> &'static str {
    let is_android = triple.environment == Environment::Android;
    match kind {
        FloatKind::Half | FloatKind::BFloat | FloatKind::Float => "f",
        FloatKind::Double => "",
        // There `long double` is another type.
        FloatKind::Fp128 if triple.is_powerpc() || (triple.is_x86() && !is_android) => "f128",
        FloatKind::Fp128 | FloatKind::X86Fp80 | FloatKind::PpcFp128 => "l",
    }
}

#[cfg(test)]
mod tests;
