//! How each release spells what it can say.

use llconv_ir::{Field, FieldSpec, FieldType, Releases};

llconv_ir::features! {
    /// A spelling, or a habit of the printer, that only some releases have.
    pub(crate) enum Syntax {
        // Comments and layout.
        /// `; <i32> [#uses=1]`
        UseComments [..=V2_7],
        /// A debug descriptor's comment has more than its tag.
        DescriptorDetails [V3_2..=V3_6],
        /// `/* (nan) */` before the mask of `llvm.is.fpclass`.
        ClassMaskComments [V23..],
        UnknownIntrinsicComments [V21..],
        /// `; (%base, %derived)` after a `gc.relocate`.
        RelocationComments [V3_7..],
        /// `{ }`
        RoomyEmptyStruct [..=V2_7],
        /// Module assembly ends in an empty line if its text ends in a newline.
        EmptyLastAsmLine [..=V2_8],
        /// Module assembly always ends in a newline.
        TerminatedAsm [V2_9..],
        /// A space too many after the ARM and MSP430 conventions of a call.
        PaddedCallConventions [..=V3_1],
        /// A phi uses its blocks, and a used block gets a label.
        PhisUseBlocks [..=V2_9],
        /// `; <label>:3:`, where earlier releases leave out the last colon.
        LabelCommentColon [V3_9..],
        /// `3:`, in place of a comment.
        NumberedLabels [V9..],
        NumberedParameters [V10..],

        // Orders.
        /// A call's callee is its first operand, and so the first to be searched for types.
        CalleeFirst [..=V2_7],
        /// The search for types claims all members of a type before it enters one.
        TypesClaimedEarly [V3_4..],
        /// A subprogram's operands have the containing type before the unit.
        ContainingTypeFirst [..=V4],
        MustProgressLast [V12..=V12],
        MaskAttributeOrder [..=V3_2],
        HandwrittenAttributeOrder [V3_3..=V3_7],

        // Names and strings.
        EscapedMetadataNames [V3_0..],
        /// `\\`, not `\5C`.
        DoubledBackslash [V10..],

        // Constants.
        /// `0xH3C00`
        HalfLiterals [V3_2..],
        /// A decimal float has six significant digits, not seven.
        SixDigitFloats [V5..],
        /// `f0x3C00`, `+inf` and `+qnan`, and decimals that are rounded to their type.
        FloatLiterals [V23..],
        /// A shuffle mask is printed from its numbers, not as the constant that it was read from.
        MasksApart [V11..],
        PoisonInMasks [V17..],
        PrintsSplats [V20..],
        NullSplats [V23..],

        // Globals.
        AddressSpaceBeforeUnnamedAddr [..=V3_4],
        /// `alias internal`, not `internal alias`.
        LinkageAfterAlias [..=V3_5],
        /// `alias i32, i32* @a`
        AliasValueType [V3_8..],
        /// `comdat $name`, not `comdat($name)` or `comdat`.
        BareComdatName [V3_5..=V3_5],
        NoDuplicates [V3_5..=V12],
        AddressSafety [V3_1..=V3_2],

        // Attributes.
        /// `target_mem` for both `target_mem0` and `target_mem1`.
        AllTargetMemory [V23..],

        // Instructions.
        /// `volatile load`, not `load volatile`.
        VolatileFirst [..=V2_9],
        /// `load i32, i32* %p`, `getelementptr i32, i32* %p`, and a callee's function type in place of its pointer type.
        ExplicitTypes [V3_7..],
        /// `...` ends the arguments of a `musttail` call in a variadic function.
        ForwardedArguments [V3_6..],
        /// A count of one is printed unless it is an `i32`.
        TypedAllocaCount [V3_7..],

        // Metadata.
        /// `!{}`. Before, a node holds at least a null, as it does in bitcode.
        EmptyNodes [V2_8..],
        MdLocation [V3_6..=V3_6],
        InlineExpressions [V6..],
        /// A subrange may lack a count, and a lower bound of zero differs from none.
        OptionalBounds [V11..],
        /// A virtual subprogram's index is printed even if it is zero.
        ZeroVirtualIndex [V3_9..],

        // Summaries.
        /// `(vFuncId: (...), args: (...))`
        EnclosedConstantCalls [V8..],
        /// A global that is named like a type, as `_ZTS1A` is, gets the number of that type's entry.
        TypesTakeSlotsOfNamesakes [..=V17],
        NoInlineAloneUnprinted [..=V9],
        SortedModulePaths [V18..],
    }
}

llconv_ir::features! {
    /// What only some releases' parsers take, where that differs from what they print.
    pub(crate) enum Accepted {
        /// `begin` and `end`, names in bare quotes, `zext`, `getresult`, `malloc`, `ret` of several values and so on.
        Version1Forms [..=V2_9],
        /// `add` for `fadd`.
        IntegerOpcodesOnFloats [..=V2_7],
        VolatileFirst [..=V3_0],
        VolatileLast [V3_0..],
        /// `load i32* %p`, and the like.
        ImplicitTypes [..=V3_6],
        ImplicitAliasType [..=V3_7],
        LinkageBeforeAlias [V3_6..],
        ParenthesizedComdat [V3_6..],
        /// `metadata !{...}` in a definition or a node.
        TypedMetadata [..=V3_5],
        NullNamedOperands [..=V2_8],
        /// `!dbg` names a tuple, which is not kept as one.
        TupleLocations [V2_8..=V3_5],
        PadPersonality [V3_0..=V3_6],
        SingleOrdering [V3_0..=V3_4],
        SingleThread [V3_0..=V4],
        DependentLibraries [..=V11],
        UntypedByVal [..=V11],
        UntypedStructRet [..=V11],
        UntypedInAlloca [..=V12],
        LinkerPrivate [..=V3_5],
        AutoHide [V2_8..=V3_3],
        NoDeduplicate [V13..],
        SanitizeAddress [V3_3..],
        SpirConventions [V3_2..],
        UseListOrders [V3_6..],
        NumberedParameters [V9..],
        SymbolicAddressSpaces [V16..],
        SkippedNumbers [V18..],
        UndeclaredIntrinsics [V18..],
        Splats [V18..],
        /// A `size` or `offset` that is a node.
        DynamicSizes [V21..],
        /// A `count` that is a node.
        DynamicCounts [V7..],
        /// A first parameter without a name goes uncounted where the later ones are numbered.
        UncountedFirstParameter [V10..=V17],
        /// What only snapshots after the latest release say. They are read as that one.
        Snapshots [V23..],
    }
}

/// The releases whose text may have a reference to other metadata in a debug field.
pub(crate) fn references_in(spec: &FieldSpec) -> Option<Releases> {
    match (spec.ty, spec.field) {
        (FieldType::Text | FieldType::BigInt, _) => None,
        (FieldType::Node, _) => Some(Releases::ALL),
        (FieldType::Size, _) => Some(Accepted::DynamicSizes.into()),
        (_, Field::Count) => Some(Accepted::DynamicCounts.into()),
        _ => Some(Syntax::OptionalBounds.into()),
    }
}
