//! How the names, arguments and meanings of intrinsics changed. Names here lack their `llvm.`.

pub(crate) mod architectures;

use llconv_ir::Release::{self, *};
use llconv_ir::{Releases, TypeId, features, releases_in};

features! {
    pub(crate) enum IntrinsicFeature {
        /// The reader upgrades the forms of 2.7.
        UpgradesOldestForms [..=V2_9],
        /// `llvm.init.trampoline` returns the address to call.
        TrampolineResult [..=V2_9],
        /// The reader corrects the types in a name.
        CorrectsSuffixes [V3_9..],
        /// The root of a negative number is NaN. Before, it is undefined.
        SqrtOfNegative [V5..],
        /// Floats are added in pairs by `llvm.aarch64.neon.faddp`. Before, `addp` takes them too.
        PairwiseFloatSum [V9..],
        /// `llvm.get.active.lane.mask` takes the count of elements. Before, it takes the last one's index.
        LaneMaskTakesCount [V12..],
        /// Those of [`CRYPTOGRAPHY_ON_WORDS`] take 32 bits. Before, they compile only on a whole register.
        CryptographyOnWords [V17..],
        /// The mask of `llvm.ptrmask` is as wide as an index, and the pointer's higher bits stay.
        PointerMaskOfIndexWidth [V18..],
        /// `llvm.instrprof.mcdc.parameters` counts bits. Before, it counts bytes.
        CoverageBitmapInBits [V19..],
        /// A lifetime marker must name its `alloca` directly.
        LifetimeOfAlloca [V22..],
    }
}

/// The first release that spells `ptr` in a name.
pub(crate) const FIRST_WITH_OPAQUE_NAMES: Release = V15;

/// Old and new names of the same operation.
pub(crate) const RENAMED: &[(&str, &str)] = &[
    ("flt.rounds", "get.rounding"),
    ("invariant.group.barrier", "launder.invariant.group"),
    ("experimental.stepvector", "stepvector"),
    ("experimental.vector.extract", "vector.extract"),
    ("experimental.vector.insert", "vector.insert"),
    ("experimental.vector.reverse", "vector.reverse"),
    ("experimental.vector.splice", "vector.splice"),
    ("experimental.vector.interleave2", "vector.interleave2"),
    ("experimental.vector.deinterleave2", "vector.deinterleave2"),
    ("experimental.vector.partial.reduce.add", "vector.partial.reduce.add"),
    ("experimental.patchpoint.i64", "experimental.patchpoint"),
    ("x86.seh.recoverfp", "eh.recoverfp"),
    ("cuda.syncthreads", "nvvm.barrier0"),
    ("wasm.rethrow.in.catch", "wasm.rethrow"),
];

/// Old names that mean no more than the new ones, which do not go back.
pub(crate) const SUPERSEDED: &[(&str, &str)] = &[
    ("experimental.vector.reduce.add", "vector.reduce.add"),
    ("experimental.vector.reduce.mul", "vector.reduce.mul"),
    ("experimental.vector.reduce.and", "vector.reduce.and"),
    ("experimental.vector.reduce.or", "vector.reduce.or"),
    ("experimental.vector.reduce.xor", "vector.reduce.xor"),
    ("experimental.vector.reduce.smax", "vector.reduce.smax"),
    ("experimental.vector.reduce.smin", "vector.reduce.smin"),
    ("experimental.vector.reduce.umax", "vector.reduce.umax"),
    ("experimental.vector.reduce.umin", "vector.reduce.umin"),
    ("experimental.vector.reduce.fmax", "vector.reduce.fmax"),
    ("experimental.vector.reduce.fmin", "vector.reduce.fmin"),
    ("experimental.vector.reduce.v2.fadd", "vector.reduce.fadd"),
    ("experimental.vector.reduce.v2.fmul", "vector.reduce.fmul"),
    ("experimental.gc.result.int", "experimental.gc.result"),
    ("experimental.gc.result.ptr", "experimental.gc.result"),
    ("experimental.gc.result.float", "experimental.gc.result"),
];

/// Those that releases without them rewrite as they read them. Others become external functions.
pub(crate) const UPGRADED: &[&str] = &[
    "stackprotectorcheck",
    "convert.from.fp16",
    "convert.to.fp16",
    "vector.splice",
    "experimental.vector.splice",
    "coro.end",
    "coro.end.async",
];

/// Those that have the name of their function in a library for mathematics.
pub(crate) const IN_MATH_LIBRARY: &str = "sqrt sin cos tan asin acos atan atan2 sinh cosh tanh pow powi exp exp2 exp10 log \
    log2 log10 fma fabs copysign floor ceil trunc rint nearbyint round lrint llrint lround llround ldexp frexp";

/// RISC-V's intrinsics for SHA-256, SM3 and SM4.
pub(crate) const CRYPTOGRAPHY_ON_WORDS: &str = "riscv.sha256* riscv.sm3p* riscv.sm4*";

/// Those with a signed or small argument whose width changed.
pub(crate) const RESIZED: &[&str] = &["powi", "xray.customevent", "xray.typedevent"];

#[derive(Clone, Copy)]
pub(crate) enum Change {
    /// An argument that is only a hint, with the value that earlier calls stand for.
    AddedHint(usize, TypeId, i64),
    /// An argument that earlier calls have as zero. They cannot say any other value.
    Added(usize, TypeId),
    /// An alignment, which became an attribute of these pointers.
    Alignment(usize, &'static [usize]),
    /// The first argument went, which was the size of a lifetime marker's object.
    Size,
    /// The last argument became the second.
    LastToSecond,
}

/// As the position of an argument.
pub(crate) const LAST: usize = usize::MAX;

#[rustfmt::skip]
const NEON_ACCESSES: &[&str] = &[
    "arm.neon.vld1", "arm.neon.vld2", "arm.neon.vld3", "arm.neon.vld4", "arm.neon.vld2lane", "arm.neon.vld3lane", "arm.neon.vld4lane",
    "arm.neon.vst1", "arm.neon.vst2", "arm.neon.vst3", "arm.neon.vst4", "arm.neon.vst2lane", "arm.neon.vst3lane", "arm.neon.vst4lane",
];

/// In the order of their releases.
pub(crate) const CHANGES: &[(&[&str], Releases, Change)] = &[
    (&["memcpy", "memmove", "memset"], releases_in!([V2_8..]), Change::Added(4, TypeId::I1)),
    (NEON_ACCESSES, releases_in!([V2_8..]), Change::AddedHint(LAST, TypeId::I32, 1)),
    (&["prefetch"], releases_in!([V3_0..]), Change::AddedHint(3, TypeId::I32, 1)),
    (&["ctlz", "cttz"], releases_in!([V3_1..]), Change::AddedHint(1, TypeId::I1, 0)),
    (&["objectsize"], releases_in!([V5..]), Change::Added(2, TypeId::I1)),
    (&["memcpy", "memmove"], releases_in!([V7..]), Change::Alignment(3, &[0, 1])),
    (&["memset"], releases_in!([V7..]), Change::Alignment(3, &[0])),
    (&["objectsize"], releases_in!([V9..]), Change::AddedHint(3, TypeId::I1, 0)),
    (&["var.annotation", "ptr.annotation"], releases_in!([V12..]), Change::Added(4, TypeId::PTR)),
    (&["vp.abs", "vp.ctlz", "vp.cttz"], releases_in!([V17..]), Change::LastToSecond),
    (&["coro.end"], releases_in!([V18..]), Change::Added(2, TypeId::TOKEN)),
    (&["lifetime.start", "lifetime.end"], releases_in!([V22..]), Change::Size),
    (&["masked.load", "masked.gather"], releases_in!([V22..]), Change::Alignment(1, &[0])),
    (&["masked.store", "masked.scatter"], releases_in!([V22..]), Change::Alignment(2, &[1])),
];

/// Whether a name is among these, which stand between spaces. A final `*` stands for any text.
pub(crate) fn is_listed(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed.strip_suffix('*').map_or(listed == name, |start| name.starts_with(start)))
}
