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
        /// A summary of a parameter's accesses names callees by their GUIDs, not their numbers.
        AccessesByGuid [V11..=V11],
    }
}

/// The bits of a summary's call that hold its hotness, or its frequency. The next one marks a tail call.
pub(crate) const EDGE_HOTNESS_BITS: u32 = 3;
pub(crate) const EDGE_FREQUENCY_BITS: u32 = 28;

/// A summary states its own version. Each constant is the first that has something.
pub(crate) mod summary_version {
    use llconv_ir::Release;

    pub(crate) const LIVE_ROOTS: u64 = 3;
    pub(crate) const FUNCTION_FLAGS: u64 = 4;
    pub(crate) const READ_ONLY: u64 = 5;
    pub(crate) const ENTRY_COUNTS: u64 = 6;
    pub(crate) const WRITE_ONLY: u64 = 7;
    pub(crate) const COUNTED_CONTEXTS: u64 = 10;
    pub(crate) const HALVED_GUIDS: u64 = 11;
    pub(crate) const HALVED_STACK_IDS: u64 = 12;
    pub(crate) const PROFILE_AFTER_FUNCTION: u64 = 13;
    pub(crate) const LATEST: u64 = 14;

    /// The newest release that writes this version.
    pub(crate) fn newest_release(version: u64) -> Release {
        let writes_later =
            |release: Release| of(release) > version || (release > Release::V22 && version < PROFILE_AFTER_FUNCTION);
        Release::ALL.iter().copied().take_while(|&release| !writes_later(release)).last().unwrap_or(Release::V3_9)
    }

    /// The version that is written for a release. Those after 12 say nothing more.
    pub(crate) fn of(release: Release) -> u64 {
        use Release::*;
        const FIRST: [(Release, u64); 7] = [(V20, 12), (V19, 10), (V11, 9), (V10, 8), (V9, 7), (V8, 6), (V6, 4)];
        FIRST.iter().find(|row| release >= row.0).map_or(LIVE_ROOTS, |row| row.1)
    }
}
