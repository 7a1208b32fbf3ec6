//! What debug info could say in each release, beside the fields that `llconv_ir` lists.

use llconv_ir::Release::{self, *};
use llconv_ir::dwarf::{OPERATIONS, flag, language, language_name, op, subprogram_flag, tag};
use llconv_ir::{DebugRecord, Field, FieldSpec, NodeKind, Slot};

llconv_ir::features! {
    pub(crate) enum DebugInfo {
        /// `llvm.dbg.stoppoint` and its kin, and the globals that they refer to.
        DescriptorGlobals [..=V2_9],

        // Links.
        /// A function has its subprogram attached. Before, the subprogram named the function.
        AttachedSubprograms [V3_8..],
        /// A subprogram names its unit. Before, the unit listed its subprograms.
        SubprogramUnits [V3_9..],
        /// Types are named by their nodes. Before, a type's identifier could stand for it.
        DirectTypeReferences [V3_9..],
        /// A variable has a `DIGlobalVariableExpression` attached. Before, the `DIGlobalVariable` named it.
        GlobalExpressions [V4..],
        RequiredGlobalExpressions [V6..],
        AttachedDeclarations [V10..],
        /// As string literals are.
        NamelessGlobals [V15..],
        /// What a function with a body has attached must be `distinct`.
        DistinctAttachments [V12..],
        /// A subprogram may retain the variables and labels of another.
        RetainedStrangers [..=V21],
        RetainedLabels [V7..],
        RetainedImports [V17..],
        /// Subprograms retain their static variables and their types.
        RetainedTypes [V23..],

        // Nodes.
        LocalVariableTags [..=V3_7],
        /// A bit field states where its storage is. Before, that was found from its alignment.
        BitFieldStorage [V4..],
        SplitInlining [V4..],
        /// An alignment has 32 bits. Before, it had 64.
        NarrowAlignments [V4..],
        /// The parser does without the line of a `DIMacro` or `DIMacroFile`, which every printer leaves out if it is 0.
        LinelessMacros [V4..],
        /// A unit's `rangesBaseAddress` is read. From LLVM 8 it was only printed.
        RangesBaseAddress [V11..],
        /// An imported entity with a line also has a file.
        ImportFiles [V5..],
        Dwarf5 [V7..],
        Dwarf6 [V22..],
        /// `DIFlagMainSubprogram`, which `DISPFlagMainSubprogram` replaced.
        MainAmongFlags [V4..=V8],
        MainAmongSubprogramFlags [V9..],
        /// `nameTableKind`, in place of `gnuPubnames`.
        NameTableKinds [V8..],
        /// A class or union need not name a file, as those that OpenMP adds do not.
        FilelessUnions [V12..],
        WideEnumerators [V11..],
        VariableCounts [V7..],
        ExpressionCounts [V13..],
        /// Computed bounds other than the count, and an upper bound in place of a count.
        ComputedBounds [V11..],
        UnboundedSubranges [V19..],
        ComputedSizes [V21..],
        LanguageNames [V22..],
        /// Earlier readers take the setter's name for the getter's.
        UnswappedProperties [V22..],
        RequiredSubprogramTypes [V23..],
        /// A subprogram that is only a declaration names no other as its own.
        BareDeclarations [V17..],

        // Locations.
        /// Expressions are DWARF's stack machine. Before, `DW_OP_plus` took an argument and `DW_OP_deref` came first.
        StackExpressions [V5..],
        /// `llvm.dbg.value` takes an offset.
        ValueOffsets [..=V5],
        /// `llvm.dbg.addr` is read.
        AddressIntrinsic [..=V16],
        Labels [V7..],
        Assignments [V16..],
    }
}

/// Each list of a unit, and the releases in which subprograms retain its local members.
pub(crate) const RETAINED_LISTS: [(Field, DebugInfo); 3] = [
    (Field::Globals, DebugInfo::RetainedTypes),
    (Field::Imports, DebugInfo::RetainedImports),
    (Field::Enums, DebugInfo::RetainedTypes),
];

/// Tags of types, the first release whose verifier takes each, and what stands in before.
pub(crate) const LATER_TAGS: [(NodeKind, u64, Release, u64); 10] = [
    (NodeKind::DerivedType, tag::atomic_type, V4, tag::typedef),
    (NodeKind::DerivedType, tag::set_type, V13, tag::typedef),
    (NodeKind::DerivedType, tag::immutable_type, V14, tag::const_type),
    (NodeKind::DerivedType, tag::variable, V18, tag::member),
    (NodeKind::DerivedType, tag::template_alias, V19, tag::typedef),
    (NodeKind::DerivedType, tag::LLVM_ptrauth_type, V19, tag::typedef),
    // LLVM 7 has variant parts, but its reader loses their discriminator and its back end then crashes.
    (NodeKind::CompositeType, tag::variant_part, V8, tag::union_type),
    (NodeKind::CompositeType, tag::namelist, V14, tag::structure_type),
    (NodeKind::CompositeType, tag::variant, V21, tag::structure_type),
    (NodeKind::BasicType, tag::string_type, V12, tag::base_type),
];

/// Bits of `flags:`, and each release that gave them a new meaning.
pub(crate) const FLAG_CHANGES: &[(&[u64], Release)] = &[
    (&[flag::VirtualInheritance, flag::IntroducedVirtual, flag::BitField], V3_9),
    (&[flag::NoReturn, flag::MainSubprogram], V4),
    (&[flag::Reserved], V5),
    (&[flag::TypePassByValue, flag::TypePassByReference, flag::FixedEnum, flag::Thunk, flag::Trivial], V7),
    (&[flag::BigEndian, flag::LittleEndian, flag::AllCallsDescribed], V8),
    (&[flag::ArgumentNotModified, flag::NonTrivial], V9),
    (&[flag::ArgumentNotModified, flag::ExportSymbols, flag::ReservedBit4], V10),
    (&[flag::NameIsSimplified], V22),
];

/// The same for `spFlags:`.
pub(crate) const SUBPROGRAM_FLAG_CHANGES: &[(&[u64], Release)] = {
    use subprogram_flag::*;
    &[(&[Pure, Elemental, Recursive, MainSubprogram], V9), (&[Deleted, ObjCDirect], V10)]
};

/// Later versions of a language, and the last version before them.
pub(crate) const EARLIER_LANGUAGES: [(u64, u64); 6] = {
    use language::*;
    [
        (C_plus_plus_17, C_plus_plus_14),
        (C_plus_plus_20, C_plus_plus_14),
        (C17, C11),
        (Fortran18, Fortran08),
        (Ada2005, Ada95),
        (Ada2012, Ada95),
    ]
};

/// The `DW_LNAME_`s whose `DW_LANG_` is spelled another way.
pub(crate) const RESPELLED_LANGUAGES: [(u64, u64); 7] = [
    (language_name::Ada, language::Ada95),
    (language_name::C, language::C11),
    (language_name::C_plus_plus, language::C_plus_plus_14),
    (language_name::Cobol, language::Cobol85),
    (language_name::Fortran, language::Fortran08),
    (language_name::OpenCL_C, language::OpenCL),
    (language_name::Pascal, language::Pascal83),
];

/// Whether a release's expressions have an operation, as the newest release means it.
pub(crate) fn has_operation(release: Release, operation: u64) -> bool {
    let first_of_its_kind = match operation {
        op::reg..op::breg => op::reg,
        op::breg..op::regx => op::breg,
        _ => operation,
    };
    release >= OPERATIONS.releases(first_of_its_kind).map_or(Release::LATEST, |releases| releases.first)
}

/// For each kind of node, the fields that `target` has under no name.
pub(crate) fn missing_fields(target: Release) -> Vec<Vec<(FieldSpec, Slot)>> {
    let missing = |kind: &NodeKind| {
        let has = |spec: &FieldSpec| {
            target.has(spec.releases)
                || kind.fields().iter().any(|row| target.has(row.releases) && kind.overlap(row.field, spec.field))
        };
        kind.fields().iter().copied().filter(|spec| !has(spec)).map(|spec| (spec, kind.slot(spec.field))).collect()
    };
    NodeKind::ALL.iter().map(missing).collect()
}

pub(crate) const INTRINSICS: [(&str, DebugRecord); 5] = [
    ("llvm.dbg.declare", DebugRecord::Declare),
    ("llvm.dbg.value", DebugRecord::Value),
    ("llvm.dbg.assign", DebugRecord::Assign),
    ("llvm.dbg.label", DebugRecord::Label),
    (ADDRESS, DebugRecord::Value),
];

pub(crate) const ADDRESS: &str = "llvm.dbg.addr";
