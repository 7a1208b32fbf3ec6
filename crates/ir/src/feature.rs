//! What the IR of each release can say. Spellings and record layouts have tables in their own crates.

features! {
    /// A part of the IR that only some releases have.
    pub enum Feature {
        // Types.
        /// Types are compared by structure, may be cyclic, and get names from a symbol table.
        StructuralTypes [..=V2_9],
        UnionType [V2_7..=V2_7],
        MmxType [V2_9..=V19],
        PointerVectors [V3_1..],
        TokenType [V3_8..],
        ScalableVectors [V9..],
        AmxType [V12..],
        TypedPointers [..=V16],
        /// `ptr` parses from 13, but only 14 and later can compile it.
        OpaquePointers [V13..],
        OpaquePointersByDefault [V15..],
        TargetTypes [V16..],
        ByteType [V23..],

        // Constants.
        /// Arrays and vectors of numbers are stored packed. Before, only strings were.
        PackedData [V3_1..],
        InRangeIndex [V4..=V18],
        InRangeOffsets [V19..],
        Poison [V12..],
        DsoLocalEquivalent [V12..],
        NoCfi [V14..],
        PtrAuth [V19..],
        PtrAuthDeactivation [V22..],
        /// An integer or float constant of vector type stands for a splat.
        ScalarSplats [V19..],
        AsmDialect [V3_2..],
        AsmUnwind [V13..],

        // Modules and globals.
        DependentLibraries [..=V3_2],
        ExternallyInitialized [V3_3..],
        AttributeGroups [V3_3..],
        PrefixData [V3_4..],
        Comdats [V3_5..],
        /// Aliases have their own thread-local mode and `unnamed_addr`.
        AliasProperties [V3_5..],
        PrologueData [V3_6..],
        /// The personality belongs to the function. Before, each `landingpad` named it.
        FunctionPersonality [V3_7..],
        FunctionAttachments [V3_7..],
        /// Attachments on variables and on function declarations.
        GlobalAttachments [V3_9..],
        SourceFilename [V3_9..],
        IFuncs [V3_9..],
        VariableAttributes [V5..],
        DsoLocal [V6..],
        FunctionAddressSpaces [V8..],
        Partitions [V9..],
        GlobalSanitizers [V15..],
        CodeModels [V18..],
        PreferredAlignment [V23..],
        AsmProperties [V23..],

        // Instructions.
        MallocAndFree [..=V2_7],
        Unwind [..=V3_0],
        Atomics [V3_0..],
        LandingPads [V3_0..],
        /// `cmpxchg` has a failure ordering, may be weak, and returns a pair.
        CmpXchgPair [V3_5..],
        InAlloca [V3_5..],
        Funclets [V3_8..],
        OperandBundles [V3_8..],
        SwiftError [V3_9..],
        NamedSyncScopes [V5..],
        AllocaAddressSpaces [V5..],
        FNeg [V8..],
        CallBr [V9..],
        Freeze [V10..],
        /// Every load, store and `alloca` states its alignment.
        AlwaysAligned [V11..],
        /// `cmpxchg` and `atomicrmw` state their alignment.
        AlignedAtomics [V13..],
        ElementwiseAtomics [V23..],

        // Metadata.
        /// Metadata is no value: it has no type, nodes may be distinct, and none is local to a function.
        MetadataApartFromValues [V3_6..],
        /// Debug info is made of `DI*` nodes, not of plain tuples.
        DebugNodes [V3_7..],
        ArgLists [V13..],
        DebugRecords [V19..],
    }
}
