//! Where back ends pass arguments and results, as far as that changed. `tools/probe_conventions.py` shows the changes.

use llconv_ir::Release::{self, *};
use llconv_ir::{Architecture, CallingConv, Triple};

/// A kind of type that some back end has passed in more than one way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Half,
    BFloat,
    HalfVector,
    BFloatVector,
    Fp128,
    Int128,
    /// A vector of integers that is narrower than 128 bits.
    ShortVector,
    Mmx,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passing {
    /// In the back end's one way, or in a way that no other type can imitate.
    Own,
    /// As a `float` of the same value.
    Widened,
    /// As an integer of its width.
    Integer,
    /// In the low bits of a floating-point register.
    FloatLow,
    /// The same, with ones above it.
    FloatBoxed,
    /// In the high bits of a `float`.
    FloatHigh,
    /// As an integer when it is an argument, and in a vector register when it is a result.
    IntegerOrVector,
    /// As the first bits of a vector of integers that fills a register.
    Vector,
    /// Each lane as an argument of its own, as `Widened` or `Integer` says.
    WidenedLanes,
    IntegerLanes,
}

/// The machines, the kinds of type, and each way of passing those with the first release that used it.
type History = (fn(Triple) -> bool, &'static [Class], &'static [(Release, Passing)]);

const SMALL: &[Class] = &[Class::Half, Class::BFloat];
const SMALL_VECTORS: &[Class] = &[Class::HalfVector, Class::BFloatVector];

/// The first row that fits counts. Before its first release the way is [`Passing::Own`].
const HISTORIES: &[History] = {
    use Architecture::*;
    use Class::*;
    use Passing::*;
    &[
        (Triple::is_x86_64, SMALL, &[(V2_7, Widened), (V11, Integer), (V15, FloatLow)]),
        (Triple::is_x86, &[Half], &[(V2_7, Widened), (V11, Integer), (V15, IntegerOrVector)]),
        (Triple::is_x86, &[BFloat], &[(V18, IntegerOrVector)]),
        (Triple::is_x86, SMALL_VECTORS, &[(V2_7, WidenedLanes), (V11, IntegerLanes), (V15, Vector)]),
        (Triple::is_x86, &[ShortVector], &[(V10, Vector)]),
        (Triple::is_x86, &[Mmx], &[(V2_7, Integer), (V2_9, Own), (V20, Integer)]),
        // Windows passes a vector by address, and returns it in a register.
        (|t| t.is_x86_64() && t.is_windows(), &[Fp128], &[(V2_7, Integer), (V3_8, Own), (V21, Vector)]),
        (Triple::is_x86_64, &[Fp128], &[(V2_7, Integer), (V3_8, Vector)]),
        (Triple::is_aarch64, SMALL, &[(V2_7, FloatLow)]),
        (Triple::is_aarch64, &[BFloatVector], &[(V11, Vector), (V12, Own), (V19, Vector)]),
        (Triple::is_arm, SMALL, &[(V2_7, Widened), (V11, FloatLow)]),
        (Triple::is_arm, SMALL_VECTORS, &[(V2_7, WidenedLanes), (V11, Own)]),
        (|t| t.architecture == PowerPc64Le, &[Fp128], &[(V2_7, Integer), (V13, Vector)]),
        (was_last_to_stop_widening, &[Half], &[(V2_7, Widened), (V22, Integer)]),
        (was_last_to_stop_widening, &[HalfVector], &[(V2_7, WidenedLanes), (V22, IntegerLanes)]),
        (Triple::is_riscv, SMALL, &[(V2_7, Widened), (V13, FloatBoxed)]),
        (Triple::is_riscv, SMALL_VECTORS, &[(V2_7, WidenedLanes), (V13, IntegerLanes)]),
        (Triple::is_loongarch, &[Half], &[(V2_7, Widened), (V20, Integer), (V21, FloatBoxed)]),
        (|t| t.is_mips() || t.architecture == Hexagon, &[Half], &[(V2_7, Widened), (V20, Integer)]),
        (
            |t| t.is_mips() || t.is_loongarch() || t.architecture == Hexagon,
            &[HalfVector],
            &[(V2_7, WidenedLanes), (V20, IntegerLanes)],
        ),
        // From 21 it starts in an even register.
        (|t| t.architecture == SparcV9, &[Int128], &[(V2_7, Integer), (V21, Own)]),
        (|t| t.architecture == SystemZ, &[Half], &[(V21, FloatHigh)]),
    ]
};

fn was_last_to_stop_widening(triple: Triple) -> bool {
    let is_small = matches!(triple.architecture, Architecture::Avr | Architecture::Msp430);
    triple.is_powerpc() || triple.is_wasm() || triple.is_sparc() || is_small
}

pub(crate) fn passing(class: Class, triple: Triple, release: Release) -> Passing {
    let history = HISTORIES.iter().find(|row| row.1.contains(&class) && row.0(triple));
    history.and_then(|row| row.2.iter().rfind(|way| way.0 <= release)).map_or(Passing::Own, |way| way.1)
}

llconv_ir::features! {
    /// Where 128-bit arguments go once the registers are taken.
    pub(crate) enum WideArguments {
        /// On x86-64 an `i128` is never split between the last register and the stack, where it is aligned to 16 bytes.
        Whole [V18..],
        /// The register that it could not use goes to a later argument.
        LeaveLastRegister [V20..],
        /// On 32-bit x86 an `i128` or `fp128` is aligned to 16 bytes.
        AlignedOnI386 [V21..],
    }
}

/// The registers that System V's convention for x86-64 has for integers, and for floats and vectors.
pub(crate) const INTEGER_REGISTERS: usize = 6;
pub(crate) const VECTOR_REGISTERS: usize = 8;

/// How many registers x86-64 has for results. A lone float must find one among the first that vectors have.
pub(crate) const INTEGER_RESULTS: u64 = 3;
pub(crate) const VECTOR_RESULTS: u64 = 4;
pub(crate) const FLOAT_RESULTS: u64 = 2;
pub(crate) const X87_RESULTS: u64 = 2;

/// AArch64 has as many for arguments of each kind.
pub(crate) const AARCH64_REGISTERS: u64 = 8;

/// How many bytes of floats and vectors 32-bit Arm passes in registers.
pub(crate) const ARM_VECTOR_BYTES: u64 = 64;

/// What was wrong with a convention that preserves more registers than usual.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flaw {
    /// A function restores the register that holds its result.
    OverwritesResult,
    /// A function preserves no more than under the C convention.
    PreservesTooLittle,
}

/// The machines, the convention, its flaw, and the first release without it.
type Repair = (fn(Triple) -> bool, CallingConv, Flaw, Release);

const REPAIRS: [Repair; 3] = [
    (Triple::is_x86_64, CallingConv::PRESERVE_MOST, Flaw::OverwritesResult, V17),
    (Triple::is_x86_64, CallingConv::PRESERVE_ALL, Flaw::OverwritesResult, V17),
    (Triple::is_aarch64, CallingConv::PRESERVE_ALL, Flaw::PreservesTooLittle, V17),
];

pub(crate) fn flaw(convention: CallingConv, triple: Triple, release: Release) -> Option<Flaw> {
    REPAIRS.iter().find(|row| row.1 == convention && release < row.3 && row.0(triple)).map(|row| row.2)
}
