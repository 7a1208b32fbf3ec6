//! How the encoding changed, apart from what the IR can say. The writer asks; the reader goes by each record's shape.

llconv_ir::features! {
    pub(crate) enum Format {
        /// Metadata and calls have their first codes, and function-local metadata is numbered across functions.
        FirstCodes [..=V2_7],
        /// A function type has a word for its attributes.
        OldFunctionType [..=V3_0],
        /// A function's block may hold the address of a block in an earlier function.
        LateBlockAddresses [V3_2..],
        RelativeOperands [V3_2..],
        /// A `switch` lists ranges of numbers, after a checksum.
        RangeSwitch [V3_2..=V3_3],
        /// A vector index need not be an `i32`.
        TypedVectorIndex [V3_5..],
        /// Pointers no longer imply the types of loads, stores, calls, addresses and globals.
        ExplicitTypes [V3_7..],
        /// Weak linkages have numbers that imply no comdat.
        NewLinkages [V3_7..],
        Identification [V3_8..],
        KindBlock [V3_8..],
        AliasValueType [V3_8..],
        BulkStrings [V3_9..],
        /// Nodes that only one function uses are in its block.
        FunctionMetadata [V4..],
        StringTable [V5..],
        /// `fast` is seven flags, not one.
        SplitFastMath [V6..],
        TypedRmwValue [V13..],
        /// An `alloca` may name its address space.
        AllocaSpace [V15..],
        TypedAsm [V14..],
        GepFlags [V19..],
    }
}
