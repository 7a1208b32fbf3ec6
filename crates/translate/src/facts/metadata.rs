//! The shapes and places of metadata other than debug info, and where flags on instructions may stand.

use llconv_ir::features;

features! {
    pub(crate) enum MetadataForm {
        NullsInNamedMetadata [..=V2_8],
        /// Earlier parsers take names that start with a letter and need no escape.
        AnyNameInText [V3_0..],
        EmptyNamedMetadataInText [V2_8..],
        /// Before, a kind of attachment was a letter, and then letters, digits, `_`, `-` and `.`.
        AnyKindName [V3_6..],
        StructPathTbaa [V3_4..],
        /// The verifier wants a chain of named types that ends in a root.
        CheckedTbaa [V4..],
        /// Tags and types with sizes.
        SizedTbaa [V6..],
        RangeOnCalls [V3_6..],
        RangeOnVectors [V17..],
        DereferenceableOnCasts [V10..],
        TuplesInAnnotations [V17..],
        /// An entry count lists the functions that were inlined.
        EntryCountImports [V5..],
        SyntheticEntryCounts [V7..],
        /// The verifier wants one weight on an `invoke`, where others take two as well.
        OneInvokeWeight [V10..=V10],
        /// Branch weights may say where they come from.
        WeightOrigins [V19..],
        UnknownProfiles [V22..],
        /// An entry of `!cfi.functions` has the function's GUID after its name and linkage.
        CfiFunctionGuids [V23..],

        /// Before, they were the module flag `Linker Options`.
        NamedLinkerOptions [V5..],
        /// Clang writes the section of Objective-C's image info without spaces.
        ImageInfoWithoutSpaces [V5..],
        /// Before, Objective-C's marker for retained results was named metadata.
        ArcMarkerFlag [V9..],
        /// Before, they were the upper bytes of `Objective-C Garbage Collection`.
        SwiftVersionFlags [V11..],
        CodeObjectVersionFlag [V17..],
        /// Version 6, and the name `amdhsa_code_object_version`.
        CodeObjectV6 [V19..],
    }
}

features! {
    pub(crate) enum FastMathOn {
        /// Earlier parsers take the function type that such a call spells out for its result.
        CallsWithVarargs [V10..],
        Arrays [V10..],
        Structs [V20..],
    }
}
