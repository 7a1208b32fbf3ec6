//! The kinds of metadata node and their fields, each with its spelling and releases.

use crate::location::{self, Bits};
use crate::{Releases, releases_in};

/// What a field holds. The first five are references; the others are numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldType {
    /// Any metadata. Up to 3.8 a type may be named by its identifier, a string.
    Node,
    /// A string; null stands for the empty one.
    Text,
    /// A wrapped `i64` that is spelled as an unsigned number, or from 21 a node. Null stands for zero.
    Size,
    /// A wrapped `i64` that is spelled as a signed number, or in later releases a node.
    Bound,
    /// A wrapped integer of any width.
    BigInt,
    Unsigned,
    /// Sign-extended to 64 bits.
    Signed,
    Bool,
    /// One more than the number, with zero for none.
    Optional,
    Tag,
    Encoding,
    Language,
    LanguageName,
    Dialect,
    Convention,
    Virtuality,
    MacroType,
    /// As `Optional`.
    EnumKind,
    Emission,
    NameTable,
    /// 1 to 3 for MD5, SHA1 and SHA256, with zero for none.
    Checksum,
    FixedPoint,
    Flags,
    SubprogramFlags,
}

impl FieldType {
    #[inline]
    pub const fn is_reference(self) -> bool {
        self as u8 <= FieldType::BigInt as u8
    }
}

/// When text spells a field out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// Unless it is null or zero.
    Set,
    Always,
    /// Unless it is true, which is its default.
    False,
}

#[derive(Clone, Copy, Debug)]
pub struct FieldSpec {
    pub field: Field,
    pub label: &'static str,
    pub ty: FieldType,
    pub presence: Presence,
    pub releases: Releases,
}

macro_rules! fields {
    ($($field:ident)*) => {
        /// A field of a debug info node. Kinds of node share the fields that mean the same.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Field {
            $($field,)*
        }

        const FIELD_COUNT: usize = [$(Field::$field,)*].len();
    };
}

fields! {
    AddressSpace Align Allocated Annotations ApiNotes Arg Associated AtomGroup AtomRank Attributes BaseType Bias
    BitStride Checksum ChecksumKind Column ConfigMacros ContainingType Convention CoroSuspendIndex Count DataLocation
    DataSize Declaration Defaulted Denominator Dialect Directory Discriminator DwoId Elements Emission Encoding Entity
    EnumKind Enums ExportSymbols Expression ExtraData ExtraInhabitants Factor File Filename FixedPointKind Flags
    ForProfiling Function Getter Globals Header Identifier Imports IncludePath InlinedAt IsArtificial IsDeclaration
    IsDefinition IsImplicit IsLocal IsOptimized IsUnsigned KeyInstructions Language LanguageName LanguageVersion Line
    LinkageName LowerBound MacroType Macros Name NameTable Numerator Offset Position Producer PtrAuth PtrAuthAddress
    PtrAuthDiscriminator PtrAuthIsa PtrAuthKey PtrAuthNull PubNames RangesBaseAddress Rank RetainedNodes RetainedTypes
    RuntimeLanguage RuntimeVersion Scope ScopeLine Sdk Setter Size Source Specification SplitFilename SplitInlining
    Stride StringLength StringLengthExpression StringLocation SubprogramFlags Subprograms Sysroot Tag TargetName
    TemplateParams ThisAdjustment ThrownTypes Type Types Unit UpperBound Value Variable VirtualIndex Virtuality
    VtableHolder
}

/// Fields that are bits of another: kind, field, whole, lowest bit and width.
const PARTS: &[(NodeKind, Field, Field, Bits)] = &[
    (NodeKind::Location, Field::Line, Field::Position, location::LINE),
    (NodeKind::Location, Field::Column, Field::Position, location::COLUMN),
    (NodeKind::Location, Field::IsImplicit, Field::Position, location::IS_IMPLICIT),
    (NodeKind::Location, Field::AtomRank, Field::Position, location::ATOM_RANK),
    (NodeKind::Subprogram, Field::Virtuality, Field::SubprogramFlags, (0, 2)),
    (NodeKind::Subprogram, Field::IsLocal, Field::SubprogramFlags, (2, 1)),
    (NodeKind::Subprogram, Field::IsDefinition, Field::SubprogramFlags, (3, 1)),
    (NodeKind::Subprogram, Field::IsOptimized, Field::SubprogramFlags, (4, 1)),
    (NodeKind::CompileUnit, Field::PubNames, Field::NameTable, (0, 1)),
    (NodeKind::DerivedType, Field::PtrAuthKey, Field::PtrAuth, (0, 4)),
    (NodeKind::DerivedType, Field::PtrAuthAddress, Field::PtrAuth, (4, 1)),
    (NodeKind::DerivedType, Field::PtrAuthDiscriminator, Field::PtrAuth, (5, 16)),
    (NodeKind::DerivedType, Field::PtrAuthIsa, Field::PtrAuth, (21, 1)),
    (NodeKind::DerivedType, Field::PtrAuthNull, Field::PtrAuth, (22, 1)),
];

macro_rules! node_kinds {
    ($($(#[$doc:meta])* $kind:ident $name:literal $range:tt [$($reference:ident)*] {
        $($field:ident $label:literal $ty:ident $presence:ident $field_range:tt,)*
    })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum NodeKind {
            $($(#[$doc])* $kind,)*
        }

        impl NodeKind {
            pub const ALL: &[NodeKind] = &[$(NodeKind::$kind,)*];

            /// The name after `!`.
            #[inline]
            pub const fn name(self) -> &'static str {
                match self {
                    $(NodeKind::$kind => $name,)*
                }
            }

            pub fn from_name(name: &[u8]) -> Option<NodeKind> {
                $(if name == $name.as_bytes() {
                    return Some(NodeKind::$kind);
                })*
                None
            }

            #[inline]
            pub const fn releases(self) -> Releases {
                match self {
                    $(NodeKind::$kind => releases_in!($range),)*
                }
            }

            /// The fields in the order of text. One that was renamed or moved has a row for each form.
            #[inline]
            pub const fn fields(self) -> &'static [FieldSpec] {
                match self {
                    $(NodeKind::$kind => &[$(FieldSpec {
                        field: Field::$field,
                        label: $label,
                        ty: FieldType::$ty,
                        presence: Presence::$presence,
                        releases: releases_in!($field_range),
                    },)*],)*
                }
            }

            /// The fields that are references, in the order of the newest release's operands.
            #[inline]
            pub const fn reference_order(self) -> &'static [Field] {
                match self {
                    $(NodeKind::$kind => &[$(Field::$reference,)*],)*
                }
            }
        }
    };
}

node_kinds! {
    Tuple "" [..] [] {}
    /// Spelled `MDLocation` in 3.6, and as a tuple before.
    Location "DILocation" [..] [Scope InlinedAt] {
        Line "line" Unsigned Always [..],
        Column "column" Unsigned Set [..],
        Scope "scope" Node Always [..],
        InlinedAt "inlinedAt" Node Set [..],
        IsImplicit "isImplicitCode" Bool Set [V8..],
        AtomGroup "atomGroup" Unsigned Set [V21..],
        AtomRank "atomRank" Unsigned Set [V21..],
    }
    /// Its numbers are its elements, as its release means them.
    Expression "DIExpression" [V3_7..] [] {}
    /// Its `operands` follow the header among its references.
    Generic "GenericDINode" [V3_7..] [Header] {
        Tag "tag" Tag Always [..],
        Header "header" Text Set [..],
    }
    Subrange "DISubrange" [V3_7..] [Count LowerBound UpperBound Stride] {
        Count "count" Bound Set [..],
        LowerBound "lowerBound" Bound Set [..],
        UpperBound "upperBound" Bound Set [V11..],
        Stride "stride" Bound Set [V11..],
    }
    GenericSubrange "DIGenericSubrange" [V12..] [Count LowerBound UpperBound Stride] {
        Count "count" Node Set [..],
        LowerBound "lowerBound" Node Set [..],
        UpperBound "upperBound" Node Set [..],
        Stride "stride" Node Set [..],
    }
    Enumerator "DIEnumerator" [V3_7..] [Name Value] {
        Name "name" Text Always [..],
        Value "value" BigInt Always [..],
        IsUnsigned "isUnsigned" Bool Set [V7..],
    }
    BasicType "DIBasicType" [V3_7..] [File Scope Name Size] {
        Tag "tag" Tag Set [..],
        Name "name" Text Set [..],
        Scope "scope" Node Set [V23..],
        File "file" Node Set [V23..],
        Line "line" Unsigned Set [V23..],
        Size "size" Size Set [..],
        Align "align" Unsigned Set [..],
        DataSize "dataSize" Unsigned Set [V22..],
        Encoding "encoding" Encoding Set [..],
        ExtraInhabitants "num_extra_inhabitants" Unsigned Set [V20..],
        Flags "flags" Flags Set [V8..],
    }
    FixedPointType "DIFixedPointType" [V21..] [File Scope Name Size Numerator Denominator] {
        Tag "tag" Tag Set [..],
        Name "name" Text Set [..],
        Scope "scope" Node Set [V23..],
        File "file" Node Set [V23..],
        Line "line" Unsigned Set [V23..],
        Size "size" Size Set [..],
        Align "align" Unsigned Set [..],
        Encoding "encoding" Encoding Set [..],
        Flags "flags" Flags Set [..],
        FixedPointKind "kind" FixedPoint Always [..],
        Factor "factor" Signed Set [..],
        Numerator "numerator" BigInt Set [..],
        Denominator "denominator" BigInt Set [..],
    }
    StringType "DIStringType" [V12..] [Name Size StringLength StringLengthExpression StringLocation] {
        Tag "tag" Tag Set [..],
        Name "name" Text Set [..],
        StringLength "stringLength" Node Set [..],
        StringLengthExpression "stringLengthExpression" Node Set [..],
        StringLocation "stringLocationExpression" Node Set [V14..],
        Size "size" Size Set [..],
        Align "align" Unsigned Set [..],
        Encoding "encoding" Encoding Set [..],
    }
    DerivedType "DIDerivedType" [V3_7..] [File Scope Name Size Offset BaseType ExtraData Annotations] {
        Tag "tag" Tag Always [..],
        Name "name" Text Set [..],
        Scope "scope" Node Set [..],
        File "file" Node Set [..],
        Line "line" Unsigned Set [..],
        BaseType "baseType" Node Always [..],
        Size "size" Size Set [..],
        Align "align" Unsigned Set [..],
        Offset "offset" Size Set [..],
        Flags "flags" Flags Set [..],
        ExtraData "extraData" Node Set [..],
        AddressSpace "dwarfAddressSpace" Optional Set [V5..],
        Annotations "annotations" Node Set [V14..],
        PtrAuthKey "ptrAuthKey" Unsigned Set [V19..],
        PtrAuthAddress "ptrAuthIsAddressDiscriminated" Bool Set [V19..],
        PtrAuthDiscriminator "ptrAuthExtraDiscriminator" Unsigned Set [V19..],
        PtrAuthIsa "ptrAuthIsaPointer" Bool Set [V19..],
        PtrAuthNull "ptrAuthAuthenticatesNullValues" Bool Set [V19..],
    }
    SubrangeType "DISubrangeType" [V21..] [File Scope Name Size BaseType LowerBound UpperBound Stride Bias] {
        Name "name" Text Set [..],
        Scope "scope" Node Set [..],
        File "file" Node Set [..],
        Line "line" Unsigned Set [..],
        Size "size" Size Set [..],
        Align "align" Unsigned Set [..],
        Flags "flags" Flags Set [..],
        BaseType "baseType" Node Always [..],
        LowerBound "lowerBound" Node Set [..],
        UpperBound "upperBound" Node Set [..],
        Stride "stride" Node Set [..],
        Bias "bias" Node Set [..],
    }
    CompositeType "DICompositeType" [V3_7..] [
        File Scope Name Size Offset BaseType Elements VtableHolder TemplateParams Identifier Discriminator DataLocation
        Associated Allocated Rank Annotations Specification BitStride
    ] {
        Tag "tag" Tag Always [..],
        Name "name" Text Set [..],
        Scope "scope" Node Set [..],
        File "file" Node Set [..],
        Line "line" Unsigned Set [..],
        BaseType "baseType" Node Set [..],
        Size "size" Size Set [..],
        Align "align" Unsigned Set [..],
        Offset "offset" Size Set [..],
        ExtraInhabitants "num_extra_inhabitants" Unsigned Set [V20..],
        Flags "flags" Flags Set [..],
        Elements "elements" Node Set [..],
        RuntimeLanguage "runtimeLang" Language Set [..],
        VtableHolder "vtableHolder" Node Set [..],
        TemplateParams "templateParams" Node Set [..],
        Identifier "identifier" Text Set [..],
        Discriminator "discriminator" Node Set [V7..],
        DataLocation "dataLocation" Node Set [V11..],
        Associated "associated" Node Set [V12..],
        Allocated "allocated" Node Set [V12..],
        Rank "rank" Bound Set [V12..],
        Annotations "annotations" Node Set [V14..],
        Specification "specification" Node Set [V20..],
        EnumKind "enumKind" EnumKind Set [V21..],
        BitStride "bitStride" Node Set [V21..],
    }
    SubroutineType "DISubroutineType" [V3_7..] [Types] {
        Flags "flags" Flags Set [..],
        Convention "cc" Convention Set [V3_9..],
        Types "types" Node Always [..],
    }
    File "DIFile" [V3_7..] [Filename Directory Checksum Source] {
        Filename "filename" Text Always [..],
        Directory "directory" Text Always [..],
        ChecksumKind "checksumkind" Checksum Set [V4..],
        Checksum "checksum" Text Set [V4..],
        Source "source" Text Set [V7..],
    }
    CompileUnit "DICompileUnit" [V3_7..] [
        File Producer Flags SplitFilename Enums RetainedTypes Subprograms Globals Imports Macros Sysroot Sdk
    ] {
        Language "language" Language Set [..],
        LanguageName "sourceLanguageName" LanguageName Set [V22..],
        LanguageVersion "sourceLanguageVersion" Unsigned Set [V22..],
        File "file" Node Always [..],
        Producer "producer" Text Set [..],
        IsOptimized "isOptimized" Bool Always [..],
        Flags "flags" Text Set [..],
        RuntimeVersion "runtimeVersion" Unsigned Always [..],
        SplitFilename "splitDebugFilename" Text Set [..],
        Emission "emissionKind" Unsigned Always [..=V3_8],
        Emission "emissionKind" Emission Always [V3_9..],
        Enums "enums" Node Set [..],
        RetainedTypes "retainedTypes" Node Set [..],
        Subprograms "subprograms" Node Set [..=V3_8],
        Globals "globals" Node Set [..],
        Imports "imports" Node Set [..],
        Macros "macros" Node Set [V3_8..],
        DwoId "dwoId" Unsigned Set [..],
        SplitInlining "splitDebugInlining" Bool False [V4..],
        ForProfiling "debugInfoForProfiling" Bool Set [V5..],
        PubNames "gnuPubnames" Bool Set [V6..=V7],
        NameTable "nameTableKind" NameTable Set [V8..],
        RangesBaseAddress "rangesBaseAddress" Bool Set [V8..],
        Sysroot "sysroot" Text Set [V11..],
        Sdk "sdk" Text Set [V11..],
        Dialect "dialect" Dialect Set [V23..],
    }
    Subprogram "DISubprogram" [V3_7..] [
        File Scope Name LinkageName Type Unit Declaration RetainedNodes ContainingType TemplateParams ThrownTypes
        Annotations TargetName Function
    ] {
        Name "name" Text Set [..],
        LinkageName "linkageName" Text Set [..],
        Scope "scope" Node Always [..],
        File "file" Node Set [..],
        Line "line" Unsigned Set [..],
        Type "type" Node Set [..],
        IsLocal "isLocal" Bool Always [..=V7],
        IsDefinition "isDefinition" Bool Always [..=V7],
        ScopeLine "scopeLine" Unsigned Set [..],
        ContainingType "containingType" Node Set [..],
        Virtuality "virtuality" Virtuality Set [..=V7],
        VirtualIndex "virtualIndex" Unsigned Set [..],
        ThisAdjustment "thisAdjustment" Signed Set [V3_9..],
        Flags "flags" Flags Set [..],
        IsOptimized "isOptimized" Bool Always [..=V7],
        SubprogramFlags "spFlags" SubprogramFlags Always [V8..],
        Function "function" Node Set [..=V3_7],
        Unit "unit" Node Set [V3_9..],
        TemplateParams "templateParams" Node Set [..],
        Declaration "declaration" Node Set [..],
        RetainedNodes "variables" Node Set [..=V6],
        RetainedNodes "retainedNodes" Node Set [V7..],
        ThrownTypes "thrownTypes" Node Set [V5..],
        Annotations "annotations" Node Set [V14..],
        TargetName "targetFuncName" Text Set [V15..],
        KeyInstructions "keyInstructions" Bool Set [V21..],
    }
    LexicalBlock "DILexicalBlock" [V3_7..] [File Scope] {
        Scope "scope" Node Always [..],
        File "file" Node Set [..],
        Line "line" Unsigned Set [..],
        Column "column" Unsigned Set [..],
    }
    LexicalBlockFile "DILexicalBlockFile" [V3_7..] [File Scope] {
        Scope "scope" Node Always [..],
        File "file" Node Set [..],
        Discriminator "discriminator" Unsigned Always [..],
    }
    Namespace "DINamespace" [V3_7..] [File Scope Name] {
        Name "name" Text Set [..],
        Scope "scope" Node Always [..],
        File "file" Node Set [..=V4],
        Line "line" Unsigned Set [..=V4],
        ExportSymbols "exportSymbols" Bool Set [V4..],
    }
    Module "DIModule" [V3_7..] [File Scope Name ConfigMacros IncludePath Sysroot ApiNotes] {
        Scope "scope" Node Always [..],
        Name "name" Text Set [..],
        ConfigMacros "configMacros" Text Set [..],
        IncludePath "includePath" Text Set [..],
        Sysroot "isysroot" Text Set [..=V9],
        Sysroot "sysroot" Text Set [V10..=V10],
        ApiNotes "apinotes" Text Set [V11..],
        File "file" Node Set [V11..],
        Line "line" Unsigned Set [V11..],
        IsDeclaration "isDecl" Bool Set [V12..],
    }
    CommonBlock "DICommonBlock" [V9..] [Scope Declaration Name File] {
        Scope "scope" Node Always [..],
        Declaration "declaration" Node Always [..],
        Name "name" Text Set [..],
        File "file" Node Set [..],
        Line "line" Unsigned Set [..],
    }
    TemplateType "DITemplateTypeParameter" [V3_7..] [Name Type] {
        Name "name" Text Set [..],
        Type "type" Node Always [..],
        Defaulted "defaulted" Bool Set [V11..],
    }
    TemplateValue "DITemplateValueParameter" [V3_7..] [Name Type Value] {
        Tag "tag" Tag Set [..],
        Name "name" Text Set [..],
        Type "type" Node Set [..],
        Defaulted "defaulted" Bool Set [V11..],
        Value "value" Node Always [..],
    }
    GlobalVariable "DIGlobalVariable" [V3_7..] [
        Scope Name File Type LinkageName Variable Declaration TemplateParams Annotations
    ] {
        Name "name" Text Set [..],
        LinkageName "linkageName" Text Set [..],
        Scope "scope" Node Always [..],
        File "file" Node Set [..],
        Line "line" Unsigned Set [..],
        Type "type" Node Set [..],
        IsLocal "isLocal" Bool Always [..],
        IsDefinition "isDefinition" Bool Always [..],
        Variable "variable" Node Set [..=V3_9],
        Declaration "declaration" Node Set [..],
        TemplateParams "templateParams" Node Set [V8..],
        Align "align" Unsigned Set [V4..],
        Annotations "annotations" Node Set [V14..],
    }
    GlobalExpression "DIGlobalVariableExpression" [V4..] [Variable Expression] {
        Variable "var" Node Set [..],
        Expression "expr" Node Set [..],
    }
    LocalVariable "DILocalVariable" [V3_7..] [Scope Name File Type Annotations] {
        Tag "tag" Tag Always [..=V3_7],
        Name "name" Text Set [..],
        Arg "arg" Unsigned Set [..],
        Scope "scope" Node Always [..],
        File "file" Node Set [..],
        Line "line" Unsigned Set [..],
        Type "type" Node Set [..],
        Flags "flags" Flags Set [..],
        Align "align" Unsigned Set [V4..],
        Annotations "annotations" Node Set [V14..],
    }
    Label "DILabel" [V7..] [Scope Name File] {
        Scope "scope" Node Always [..],
        Name "name" Text Set [..],
        File "file" Node Set [..],
        Line "line" Unsigned Set [..],
        Column "column" Unsigned Set [V21..],
        IsArtificial "isArtificial" Bool Set [V21..],
        CoroSuspendIndex "coroSuspendIdx" Optional Set [V21..],
    }
    ObjCProperty "DIObjCProperty" [V3_7..] [Name File Getter Setter Type] {
        Name "name" Text Set [..],
        File "file" Node Set [..],
        Line "line" Unsigned Set [..],
        Setter "setter" Text Set [..],
        Getter "getter" Text Set [..],
        Attributes "attributes" Unsigned Set [..],
        Type "type" Node Set [..],
    }
    ImportedEntity "DIImportedEntity" [V3_7..] [Scope Entity Name File Elements] {
        Tag "tag" Tag Always [..],
        Name "name" Text Set [..],
        Scope "scope" Node Always [..],
        Entity "entity" Node Set [..],
        File "file" Node Set [V5..],
        Line "line" Unsigned Set [..],
        Elements "elements" Node Set [V14..],
    }
    Macro "DIMacro" [V3_8..] [Name Value] {
        MacroType "type" MacroType Always [..],
        Line "line" Unsigned Set [..],
        Name "name" Text Set [..],
        Value "value" Text Set [..],
    }
    MacroFile "DIMacroFile" [V3_8..] [File Elements] {
        Line "line" Unsigned Set [..],
        File "file" Node Always [..],
        Elements "nodes" Node Set [..],
    }
    AssignId "DIAssignID" [V16..] [] {}
}

/// Where a numeric field is among a node's numbers.
#[derive(Clone, Copy, Debug)]
pub struct NumberSlot {
    index: u8,
    shift: u8,
    width: u8,
}

impl NumberSlot {
    #[inline]
    fn mask(self) -> u64 {
        u64::MAX >> (64 - self.width)
    }

    #[inline]
    pub fn read(self, numbers: &[u64]) -> u64 {
        numbers.get(usize::from(self.index)).map_or(0, |number| number >> self.shift & self.mask())
    }

    #[inline]
    pub fn write(self, numbers: &mut Vec<u64>, value: u64) {
        let index = usize::from(self.index);
        if index >= numbers.len() {
            if value == 0 {
                return;
            }
            // Mostly one is added, for which `resize` is slow.
            while numbers.len() <= index {
                numbers.push(0);
            }
        }
        numbers[index] = self.within(numbers[index], value);
    }

    #[inline]
    pub fn index(self) -> usize {
        self.index.into()
    }

    /// The number that holds this field, with the field changed.
    #[inline]
    pub(crate) fn within(self, word: u64, value: u64) -> u64 {
        word & !(self.mask() << self.shift) | (value & self.mask()) << self.shift
    }
}

/// Where a field is in nodes of one kind. Code that visits many nodes looks it up once.
#[derive(Clone, Copy, Debug)]
pub enum Slot {
    Missing,
    Reference(u8),
    Number(NumberSlot),
}

static SLOTS: [[Slot; FIELD_COUNT]; NodeKind::ALL.len()] = {
    let mut slots = [[Slot::Missing; FIELD_COUNT]; NodeKind::ALL.len()];
    let mut kind = 0;
    while kind < slots.len() {
        slots[kind] = slots_of(NodeKind::ALL[kind]);
        kind += 1;
    }
    slots
};

const fn slots_of(kind: NodeKind) -> [Slot; FIELD_COUNT] {
    let mut slots = [Slot::Missing; FIELD_COUNT];
    let (references, fields) = (kind.reference_order(), kind.fields());
    let mut position = 0;
    while position < references.len() {
        slots[references[position] as usize] = Slot::Reference(position as u8);
        position += 1;
    }
    let (mut row, mut next_index) = (0, 0);
    while row < fields.len() {
        let field = fields[row].field;
        assert!(fields[row].ty.is_reference() == matches!(slots[field as usize], Slot::Reference(_)));
        let (whole, shift, width) = part_of(kind, field);
        if matches!(slots[whole as usize], Slot::Missing) {
            slots[whole as usize] = Slot::Number(NumberSlot { index: next_index, shift: 0, width: 64 });
            next_index += 1;
        }
        if let Slot::Number(NumberSlot { index, .. }) = slots[whole as usize] {
            slots[field as usize] = Slot::Number(NumberSlot { index, shift, width });
        }
        row += 1;
    }
    slots
}

const fn part_of(kind: NodeKind, field: Field) -> (Field, u8, u8) {
    let mut row = 0;
    while row < PARTS.len() {
        let (part_kind, part, whole, (shift, width)) = PARTS[row];
        if part_kind as u8 == kind as u8 && part as u8 == field as u8 {
            return (whole, shift, width);
        }
        row += 1;
    }
    (field, 0, 64)
}

impl NodeKind {
    #[inline]
    pub fn slot(self, field: Field) -> Slot {
        SLOTS[self as usize][field as usize]
    }

    /// Where a field is among [`Node::references`](crate::Node::references).
    #[inline]
    pub fn reference_slot(self, field: Field) -> Option<usize> {
        if let Slot::Reference(slot) = SLOTS[self as usize][field as usize] { Some(slot.into()) } else { None }
    }

    /// Whether two fields are the same, or one is bits of the other.
    pub fn overlap(self, a: Field, b: Field) -> bool {
        let slots = self.number_slot(a).zip(self.number_slot(b));
        a == b || slots.is_some_and(|(a, b)| a.index == b.index && a.width.max(b.width) == 64)
    }

    #[inline]
    pub fn number_slot(self, field: Field) -> Option<NumberSlot> {
        if let Slot::Number(slot) = SLOTS[self as usize][field as usize] { Some(slot) } else { None }
    }
}
