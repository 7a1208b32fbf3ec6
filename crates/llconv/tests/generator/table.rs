//! The instructions and intrinsics that compute a value from values.

use llconv_ir::FloatKind::{self, *};

use super::operands::{FLOATS, WIDTHS, WORDS};
use {Domain::*, Operand::*, Outcome::*};

/// The elements of the type that an operation is drawn for.
#[derive(Clone, Copy)]
pub enum Domain {
    Ints(&'static [u32]),
    Floats(&'static [FloatKind]),
    Numbers,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    Any,
    /// No constant, since LLVM folds it otherwise than the C library computes it.
    Loaded,
    Small,
    SmallSigned,
    Divisor,
    SignedDivisor,
    Shift,
    /// A float that the result can hold.
    InRange,
    InSignedRange,
    Mask,
    /// One element, whatever the shape.
    Start,
    Exponents,
    Power,
    Scale,
    Classes,
    False,
}

#[derive(Clone, Copy)]
pub enum Outcome {
    Same,
    /// A zero may have either sign.
    SameButZero,
    Bools,
    /// The same shape, with elements of another type.
    Other(Domain),
    Narrower,
    Wider,
    /// Another type of the same size.
    SameSize,
    WithOverflow,
    WithExponent,
    Pair,
    /// One element of a vector.
    Total,
    TotalButZero,
}

const INTS: Domain = Ints(WIDTHS);
/// These have a positive number.
const SIGNED: Domain = Ints(&[3, 8, 8, 12, 16, 16, 24, 32, 32, 33, 48, 64, 64, 65, 128, 128, 256]);
const FIXED: Domain = Ints(&[8, 12, 16, 24, 32, 32, 48, 64]);
const REALS: Domain = Floats(FLOATS);
/// libgcc 12 converts `bfloat` to nothing, and the program itself only from `float`.
const CONVERTIBLE: Domain = Floats(&[Half, Float, Float, Double, Double, X86Fp80, Fp128]);
const IN_LIBRARY: Domain = Floats(&[Half, Float, Float, Double, Double, X86Fp80, Fp128]);

/// Words parted by spaces, of which those of intrinsics lack their `llvm.`.
pub type Row = (&'static str, Domain, &'static [Operand], Outcome);

#[rustfmt::skip]
pub const INSTRUCTIONS: &[Row] = &[
    ("add sub mul and or xor", INTS, &[Any, Any], Same),
    ("udiv urem", INTS, &[Any, Divisor], Same),
    ("sdiv srem", SIGNED, &[Any, SignedDivisor], Same),
    ("shl lshr ashr", INTS, &[Any, Shift], Same),
    ("fadd fsub fmul fdiv", REALS, &[Any, Any], Same),
    ("frem", IN_LIBRARY, &[Loaded, Any], Same),
    ("fneg", REALS, &[Any], Same),
    ("freeze", Numbers, &[Any], Same),
    ("select", Numbers, &[Mask, Any, Any], Same),
    ("icmp", INTS, &[Any, Any], Bools),
    ("fcmp", REALS, &[Any, Any], Bools),
    ("trunc", SIGNED, &[Any], Narrower),
    ("zext sext", INTS, &[Any], Wider),
    ("fptrunc", Floats(&[Float, Double, X86Fp80, Fp128]), &[Any], Narrower),
    ("fpext", Floats(&[Half, BFloat, Float, Double, X86Fp80]), &[Any], Wider),
    ("fptoui", REALS, &[InRange], Other(INTS)),
    ("fptosi", REALS, &[InSignedRange], Other(INTS)),
    // LLVM 22 rounds wider integers wrongly.
    ("uitofp sitofp", Ints(&[1, 3, 8, 16, 24, 32, 33, 64, 65, 128]), &[Loaded], Other(CONVERTIBLE)),
    ("bitcast", Numbers, &[Loaded], SameSize),
];

#[rustfmt::skip]
pub const INTRINSICS: &[Row] = &[
    ("abs ctlz cttz", INTS, &[Any, False], Same),
    ("ctpop bitreverse", INTS, &[Any], Same),
    ("bswap", Ints(&[16, 32, 48, 64, 128, 256]), &[Any], Same),
    ("smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat", INTS, &[Any, Any], Same),
    ("clmul pdep pext", Ints(&[3, 8, 16, 32]), &[Any, Any], Same),
    ("scmp ucmp", INTS, &[Any, Any], Other(Ints(&[2, 8, 32, 64]))),
    ("fshl fshr", INTS, &[Any, Any, Any], Same),
    ("sshl.sat ushl.sat", INTS, &[Any, Shift], Same),
    ("sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow", INTS, &[Any, Any], WithOverflow),
    ("smul.with.overflow umul.with.overflow", INTS, &[Any, Any], WithOverflow),
    ("smul.fix", FIXED, &[SmallSigned, SmallSigned, Scale], Same),
    ("umul.fix", FIXED, &[Small, Small, Scale], Same),
    ("smul.fix.sat umul.fix.sat", FIXED, &[Any, Any, Scale], Same),
    ("sdiv.fix", FIXED, &[SmallSigned, SignedDivisor, Scale], Same),
    ("udiv.fix", FIXED, &[Small, Divisor, Scale], Same),
    ("sdiv.fix.sat", FIXED, &[Any, SignedDivisor, Scale], Same),
    ("udiv.fix.sat", FIXED, &[Any, Divisor, Scale], Same),

    ("fabs canonicalize arithmetic.fence", REALS, &[Any], Same),
    ("floor ceil trunc rint nearbyint round roundeven sqrt", REALS, &[Any], Same),
    ("copysign minimumnum maximumnum", REALS, &[Any, Any], Same),
    ("minimum maximum", Floats(&[Half, BFloat, Float, Float, Double, Double]), &[Any, Any], Same),
    ("minnum maxnum", REALS, &[Any, Any], SameButZero),
    ("sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10", IN_LIBRARY, &[Loaded], Same),
    ("pow atan2", IN_LIBRARY, &[Loaded, Loaded], Same),
    ("powi", IN_LIBRARY, &[Loaded, Power], Same),
    ("fma", IN_LIBRARY, &[Any, Any, Any], Same),
    ("fmuladd", REALS, &[SmallSigned, SmallSigned, SmallSigned], Same),
    ("ldexp", IN_LIBRARY, &[Any, Exponents], Same),
    ("frexp", IN_LIBRARY, &[InSignedRange], WithExponent),
    ("sincos modf", IN_LIBRARY, &[Loaded], Pair),
    ("lrint lround", IN_LIBRARY, &[InSignedRange], Other(Ints(&[32, 64]))),
    ("llrint llround", IN_LIBRARY, &[InSignedRange], Other(Ints(&[64]))),
    ("fptosi.sat fptoui.sat", REALS, &[Any], Other(Ints(&[1, 3, 8, 16, 24, 32, 33, 64, 65, 128]))),
    ("is.fpclass", REALS, &[Any, Classes], Bools),

    ("vector.reduce.add vector.reduce.mul vector.reduce.and vector.reduce.or vector.reduce.xor", INTS, &[Any], Total),
    ("vector.reduce.smax vector.reduce.smin vector.reduce.umax vector.reduce.umin", INTS, &[Any], Total),
    ("vector.reduce.fadd vector.reduce.fmul", REALS, &[Start, Any], Total),
    ("vector.reduce.fmaximum vector.reduce.fminimum", REALS, &[Any], Total),
    ("vector.reduce.fmax vector.reduce.fmin", REALS, &[Any], TotalButZero),
];

/// Those with flags that their operands live up to. A comma stands for a space.
#[rustfmt::skip]
pub const FLAGGED: &[Row] = &[
    ("add,nuw,nsw mul,nuw,nsw sub,nsw", Ints(WORDS), &[Small, Small], Same),
    ("fadd,nnan,ninf fmul,nnan fsub,contract", REALS, &[SmallSigned, SmallSigned], Same),
    ("fadd,fast fmul,nsz,reassoc", REALS, &[SmallSigned, SmallSigned], SameButZero),
    ("zext,nneg", Ints(WORDS), &[Small], Wider),
    ("uitofp,nneg", Ints(WORDS), &[Small], Other(Floats(&[Float, Double]))),
    ("icmp,samesign", Ints(WORDS), &[Small, Small], Bools),
];
