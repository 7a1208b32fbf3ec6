//! What some releases' verifiers and readers take, and others reject.

use llconv_ir::{CallingConv, Release, Releases, releases_in};

llconv_ir::features! {
    /// A shape of valid IR that has no keyword of its own.
    pub(crate) enum Accepts {
        // Types and constants.
        IdentifiedStructs [V3_0..],
        /// Integers of more than 2^23 bits.
        HugeIntegers [V4..=V13],
        /// Alignments of more than 2^29 bytes.
        HugeAlignments [V14..],
        /// A constant `getelementptr` without an index, at which earlier readers assert.
        BareConstantGeps [V3_0..],
        /// Before, a vector's pointers could point only to integers and floats.
        VectorsOfAnyPointers [V3_3..],
        PackedHalves [V3_8..],
        /// LLVM 10 writes one, but cannot read it back.
        ScalableConstants [V11..],
        ScalableShuffles [V10..],
        ScalableFields [V12..],
        ScalableAggregatesInMemory [V17..],
        ScalableElements [V18..],
        /// A struct without a body as a parameter, a result, or the type of a variable that is defined.
        OpaqueValues [..=V20],

        // Globals.
        /// An alias may point into a definition. Before, it named a whole global, which could be a declaration.
        AliasOffsets [V3_5..],
        LinkOnceAliases [V3_4..],
        UnnamedAliases [V3_8..],
        AvailableExternallyAliases [V16..],
        DsoLocalIFuncs [V7..],
        LocalsWithVisibility [..=V3_4],
        LocalsWithDllStorage [..=V15],
        ImportsWithVisibility [..=V6],
        HiddenExports [..=V15],
        ImportedAliases [..=V6],
        /// A declaration of an intrinsic with the wrong signature, as long as nothing calls it.
        MisdeclaredIntrinsics [..=V22],
        /// An `llvm.*` function that LLVM does not know may be used as any other.
        AddressesOfIntrinsics [..=V12],
        /// `llvm.module.flags` may list any node.
        AnyModuleFlags [..=V3_2],
        /// A module flag that requires another, which the module lacks. Only the linker looked for it.
        UnmetRequirements [..=V3_2],

        // Instructions.
        /// `ret` of an aggregate's only member.
        BareMemberReturns [..=V2_9],
        AllocaCountsOfAnyWidth [V2_8..],
        AllocasOffTheStack [V15..],
        LaneIndicesOfAnyWidth [V3_5..],
        /// Earlier back ends take no `getelementptr` on vectors.
        VectorGeps [V3_3..],
        PadPersonalities [V3_0..=V3_6],
        /// An `invoke` may return to the landing pad that it unwinds to. LLVM 3.2 reads that, but does not verify it.
        ReturnsToPads [V3_0..=V3_2],
        SeveralPersonalities [..=V2_9],
        /// A `cmpxchg` that returns only the old value.
        PlainCmpXchg [..=V3_4],
        UnalignedAccesses [..=V10],
        InvokedTargetIntrinsics [V9..],
        /// Conventions whose numbers are above 1023.
        HighConventions [..=V3_7],
        /// Tuples of a function's own values.
        LocalTuples [..=V3_5],
        MetadataInBundles [V20..],
        CallBrResults [V11..],
        CallBrResultsAtIndirectTargets [V17..],
        /// A `!i` constraint stands for an indirect target. Before, each was also an argument.
        LabelConstraints [V15..],
        CallBrIntrinsics [V22..],
        /// With `tailcc`, a `musttail` call need not have its caller's parameters.
        MustTailOfOtherParameters [V13..],
        /// A `musttail` call and its caller may differ in what `align` promises of a pointer.
        MustTailOfOtherAlignments [V11..],
        /// And in which argument is `returned`.
        MustTailOfOtherReturned [V13..],

        // Attributes.
        /// `x86_intrcc` wants `byval` on its first parameter.
        InterruptFrameByVal [V12..],
        /// Inline assembly wants `elementtype` on its memory operands.
        AsmElementTypes [V14..],
    }
}

llconv_ir::features! {
    /// Valid IR that a release's own tools get wrong.
    pub(crate) enum Fault {
        /// The parser puts a variable that is used before its definition into address space 0.
        ForwardNames [..=V3_1],
        /// The same, for a variable without a name.
        ForwardNumbers [..=V3_7],
        /// The printer asserts on an alias of a variable without a name.
        UnnamedAliasees [..=V2_9],
        /// The printer cannot number a block from outside its function.
        UnnamedAddressedBlocks [..=V3_7],
        /// The writer leaves the address of a block in an earlier function where the reader never resolves it.
        EarlierBlockAddresses [..=V3_1],
        /// The reader takes a constant `select` to be by one `i1`.
        ScalarConditionsOnly [..=V3_3],
        /// It takes a constant `select` of vectors to be by a vector.
        VectorConditionsOnly [V3_4..=V3_7],
        /// The parser takes vectors beside scalars only in a `getelementptr` that is an instruction.
        MixedConstantGeps [V3_9..=V3_9],
        /// The optimiser adds `readnone` beside a function's `writeonly` or `inaccessiblememonly`, which its verifier then rejects.
        ReadNoneBesideOthers [V3_8..=V7],
        /// The optimiser changes the convention or the parameters of a local function, though `musttail` ties them to another's.
        UntiedMustTail [V3_5..=V5],
    }
}

/// The intrinsics that need `elementtype`: on which argument, and from when.
pub(crate) const ELEMENT_TYPED: &[(&str, usize, Release)] = &[
    ("llvm.preserve.array.access.index", 0, Release::V13),
    ("llvm.preserve.struct.access.index", 0, Release::V13),
    ("llvm.aarch64.ldaxr", 0, Release::V15),
    ("llvm.aarch64.ldxr", 0, Release::V15),
    ("llvm.aarch64.stlxr", 1, Release::V15),
    ("llvm.aarch64.stxr", 1, Release::V15),
    ("llvm.arm.ldaex", 0, Release::V15),
    ("llvm.arm.ldrex", 0, Release::V15),
    ("llvm.arm.stlex", 1, Release::V15),
    ("llvm.arm.strex", 1, Release::V15),
    ("llvm.experimental.gc.statepoint", 2, Release::V15),
];

/// The releases whose verifiers take a call with this convention.
pub(crate) fn callable_in(convention: CallingConv) -> Releases {
    match convention.keyword(Release::LATEST).unwrap_or_default() {
        "ptx_kernel" => releases_in!([..=V22]),
        "spir_kernel" | "amdgpu_kernel" | "amdgpu_vs" | "amdgpu_gs" | "amdgpu_ps" | "amdgpu_cs" | "amdgpu_hs"
        | "amdgpu_ls" | "amdgpu_es" => releases_in!([..=V20]),
        _ => Releases::ALL,
    }
}

/// The releases that know a convention, if any has a name for it. Some had their numbers before they had names.
pub(crate) fn knowing(convention: CallingConv) -> Option<Releases> {
    let named = convention.releases()?;
    let first = match convention.keyword(named.last) {
        Some("ghccc") => Release::OLDEST,
        Some("spir_func" | "spir_kernel") => Release::V3_2,
        _ => named.first,
    };
    Some(Releases { first, ..named })
}
