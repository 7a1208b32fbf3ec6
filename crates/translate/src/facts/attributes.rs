//! Where attributes may stand, and how their values are spelled.

use llconv_ir::{AttributeKind, Place, Release, Releases, Triple, features, releases_in};

features! {
    pub(crate) enum AttributeForm {
        /// Attributes after a function's last parameter are an error.
        NoneAfterLastParam [V3_3..],
        /// They are bits of a mask, in which LLVM reads `uwtable` as `uwtable(sync)`.
        Mask [..=V3_2],
        /// The parser takes no `align` on a result, and no string on a result or parameter.
        FewOnValues [V3_3..=V3_7],
        AlignOnPointerVectors [V14..],
        NoFpClassOnStructs [V20..],
        FramePointer [V8..],
        /// `"no-frame-pointer-elim"`, which later releases upgrade.
        NoFramePointerElim [..=V9],
        FramePointerReserved [V19..],
        FramePointerNoReserve [V22..],
        /// A denormal mode names that of inputs too.
        DenormalInputs [V11..],
        DynamicDenormals [V17..],
        /// Before, `"uniform-work-group-size"` was `"true"` or `"false"`.
        UniformWorkGroupsWithoutValue [V23..],
        ImplicitSectionName [V5..=V18],
        /// Before, it was `"counting-function"`.
        InstrumentFunctionEntry [V6..],
        /// `"aarch64_pstate_za_new"` and its kin.
        PStateZa [..=V18],
        /// Before, they were entries of `!nvvm.annotations`.
        NvvmLaunchBounds [V21..],
        NvvmGridConstant [V22..],
        /// The AArch64 back end stops at any other `"probe-stack"`, except on Windows.
        AArch64OnlyProbesInline [V18..],
    }
}

/// The release whose locations the attributes before `memory(...)` are said in.
pub(crate) const FIRST_WITH_MEMORY: Release = AttributeKind::Memory.releases().first;

/// The releases that allow an attribute in a place.
pub(crate) fn releases_at(kind: AttributeKind, place: Place) -> Releases {
    use AttributeKind::*;
    match (kind, place) {
        (_, Place::Function) => kind.releases(),
        (ReadNone | ReadOnly, _) => releases_in!([V3_4..]),
        (AlignStack, _) => releases_in!([V13..]),
        (NoFree, Place::Param(_)) => releases_in!([V10..]),
        (NoFree, Place::Result) => releases_in!([V23..]),
        _ => kind.releases(),
    }
}

/// The releases that take `"probe-stack"="inline-asm"` for more than the name of a function.
pub(crate) fn inline_stack_probes(triple: Triple) -> Releases {
    match triple {
        _ if triple.is_aarch64() => releases_in!([V18..]),
        _ if triple.is_riscv() => releases_in!([V20..]),
        _ => releases_in!([V11..]),
    }
}
