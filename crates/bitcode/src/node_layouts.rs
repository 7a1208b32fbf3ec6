//! The records of debug info nodes, in every release. Each starts with a header word whose lowest bit is `distinct`.

use llconv_ir::{Field, NodeKind, NumberSlot, Release, Releases, releases_in};

use crate::codes::metadata as code;

/// What an operand holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cell {
    /// One more than a metadata id, or zero.
    Ref(Field),
    /// A metadata id.
    Required(Field),
    Number(Field),
    /// A 32-bit number, sign-extended.
    Signed(Field),
    /// A number, with all of `mask` set for none.
    Optional(Field, u64),
    /// A size that later releases hold as metadata.
    Size(Field),
    /// A bound that later releases hold as metadata.
    Bound(Field),
    /// The same, complemented if negative, above a sign bit.
    ZigzagBound(Field),
    /// A language code, or with the top bit set a language name.
    Language,
    /// The width of an enumerator's value, whose words end the record.
    ValueWidth,
    /// A word with an integer's width and count of words, then those words.
    BigInt(Field),
    /// A number that is always written, and means nothing.
    Unused(u64),
    /// A reference that is left out if null.
    Trailing(Field),
}

/// A cell, with its field's place looked up if it is of a common kind.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    Reference(u8),
    Number(NumberSlot),
    Other(Cell),
}

pub(crate) struct Layout {
    pub(crate) code: u64,
    pub(crate) kind: NodeKind,
    /// The header bits that releases set, from the first that does.
    marks: &'static [(u64, Release)],
    /// A flag that bit 1 of the header holds.
    pub(crate) header_flag: Option<Field>,
    cells: &'static [(Cell, Releases)],
}

impl Layout {
    /// The header of a node that is not distinct.
    pub(crate) fn mark(&self, release: Release) -> u64 {
        self.marks.iter().rfind(|mark| mark.1 <= release).map_or(0, |mark| mark.0)
    }

    #[inline]
    pub(crate) fn cells(&self, release: Release) -> impl Iterator<Item = Cell> + '_ {
        self.cells.iter().filter(move |cell| cell.1.contains(release)).map(|cell| cell.0)
    }

    pub(crate) fn steps(&self, release: Release) -> Box<[Step]> {
        let common = |cell: Cell| match cell {
            Cell::Ref(field) => self.kind.reference_slot(field).map(|slot| Step::Reference(slot as u8)),
            Cell::Number(field) => self.kind.number_slot(field).map(Step::Number),
            _ => None,
        };
        self.cells(release).map(|cell| common(cell).unwrap_or(Step::Other(cell))).collect()
    }

    /// The oldest release whose records have this header and at least this many operands after it.
    /// Failing that, the newest with this header, of whose fields the record then has more.
    pub(crate) fn release_of(&self, header: u64, len: usize) -> Option<Release> {
        let mark = header & !1 & !if self.header_flag.is_some() { 2 } else { 0 };
        let releases = Release::ALL.iter().copied().filter(|&release| self.mark(release) == mark);
        let releases = releases.filter(|&release| release.has(self.kind.releases()));
        let exact = releases.clone().find(|&release| self.cells(release).count() == len);
        exact.or(releases.clone().find(|&release| self.cells(release).count() > len)).or(releases.max())
    }
}

macro_rules! layouts {
    ($($code:ident $kind:ident [$($mark:literal $since:ident),*] $($flag:ident)? {
        $($cell:ident $(($($argument:expr),*))? $([$($range:tt)*])?),* $(,)?
    })*) => {
        pub(crate) const LAYOUTS: &[Layout] = {
            use Field::*;
            &[$(Layout {
                code: code::$code,
                kind: NodeKind::$kind,
                marks: &[$(($mark, Release::$since)),*],
                header_flag: layouts!(@flag $($flag)?),
                cells: &[$((Cell::$cell $(($($argument),*))?, layouts!(@range $([$($range)*])?))),*],
            },)*]
        };
    };
    (@flag) => { None };
    (@flag $flag:ident) => { Some($flag) };
    (@range) => { Releases::ALL };
    (@range $range:tt) => { releases_in!($range) };
}

layouts! {
    LOCATION Location [] {
        Number(Line), Number(Column), Required(Scope), Ref(InlinedAt), Number(IsImplicit)[V8..],
        Number(AtomGroup)[V21..], Number(AtomRank)[V21..],
    }
    // Its elements follow.
    EXPRESSION Expression [2 V4, 6 V5] {}
    // Its operands follow.
    GENERIC Generic [] { Number(Tag), Unused(0), Ref(Header) }
    SUBRANGE Subrange [2 V7, 4 V11] {
        Bound(Count)[..=V6], Ref(Count)[V7..], ZigzagBound(LowerBound)[..=V10], Ref(LowerBound)[V11..],
        Ref(UpperBound)[V11..], Ref(Stride)[V11..],
    }
    GENERIC_SUBRANGE GenericSubrange [] { Ref(Count), Ref(LowerBound), Ref(UpperBound), Ref(Stride) }
    ENUMERATOR Enumerator [4 V11] IsUnsigned { ZigzagBound(Value)[..=V10], ValueWidth[V11..], Ref(Name) }
    BASIC_TYPE BasicType [2 V21] {
        Number(Tag), Ref(Name), Size(Size)[..=V20], Ref(Size)[V21..], Number(Align), Number(Encoding),
        Number(Flags)[V8..], Number(ExtraInhabitants)[V20..], Number(DataSize)[V22..], Ref(File)[V23..],
        Number(Line)[V23..], Ref(Scope)[V23..],
    }
    FIXED_POINT_TYPE FixedPointType [2 V21] {
        Number(Tag), Ref(Name), Ref(Size), Number(Align), Number(Encoding), Number(Flags), Number(FixedPointKind),
        Signed(Factor), BigInt(Numerator), BigInt(Denominator), Ref(File)[V23..], Number(Line)[V23..],
        Ref(Scope)[V23..],
    }
    STRING_TYPE StringType [2 V21] {
        Number(Tag), Ref(Name), Ref(StringLength), Ref(StringLengthExpression), Ref(StringLocation)[V14..],
        Size(Size)[..=V20], Ref(Size)[V21..], Number(Align), Number(Encoding),
    }
    DERIVED_TYPE DerivedType [2 V21] {
        Number(Tag), Ref(Name), Ref(File), Number(Line), Ref(Scope), Ref(BaseType), Size(Size)[..=V20],
        Ref(Size)[V21..], Number(Align), Size(Offset)[..=V20], Ref(Offset)[V21..], Number(Flags), Ref(ExtraData),
        Number(AddressSpace)[V5..], Ref(Annotations)[V14..], Number(PtrAuth)[V19..],
    }
    SUBRANGE_TYPE SubrangeType [2 V21] {
        Ref(Name), Ref(File), Number(Line), Ref(Scope), Ref(Size), Number(Align), Number(Flags), Ref(BaseType),
        Ref(LowerBound), Ref(UpperBound), Ref(Stride), Ref(Bias),
    }
    COMPOSITE_TYPE CompositeType [2 V3_9, 6 V21] {
        Number(Tag), Ref(Name), Ref(File), Number(Line), Ref(Scope), Ref(BaseType), Size(Size)[..=V20],
        Ref(Size)[V21..], Number(Align), Size(Offset)[..=V20], Ref(Offset)[V21..], Number(Flags), Ref(Elements),
        Number(RuntimeLanguage), Ref(VtableHolder), Ref(TemplateParams), Ref(Identifier), Ref(Discriminator)[V7..],
        Ref(DataLocation)[V11..], Ref(Associated)[V12..], Ref(Allocated)[V12..], Ref(Rank)[V12..],
        Ref(Annotations)[V14..], Number(ExtraInhabitants)[V20..], Ref(Specification)[V20..],
        Optional(EnumKind, 0xffff_ffff)[V21..], Ref(BitStride)[V21..],
    }
    SUBROUTINE_TYPE SubroutineType [2 V3_9] { Number(Flags), Ref(Types), Number(Convention)[V3_9..] }
    FILE File [] {
        Ref(Filename), Ref(Directory), Number(ChecksumKind)[V4..], Ref(Checksum)[V4..], Trailing(Source)[V7..],
    }
    COMPILE_UNIT CompileUnit [] {
        Language, Ref(File), Ref(Producer), Number(IsOptimized), Ref(Flags), Number(RuntimeVersion),
        Ref(SplitFilename), Number(Emission), Ref(Enums), Ref(RetainedTypes), Ref(Subprograms), Ref(Globals),
        Ref(Imports), Number(DwoId), Ref(Macros)[V3_8..], Number(SplitInlining)[V4..], Number(ForProfiling)[V5..],
        Number(NameTable)[V6..], Number(RangesBaseAddress)[V11..], Ref(Sysroot)[V11..], Ref(Sdk)[V11..],
        Number(LanguageVersion)[V22..], Number(Dialect)[V23..],
    }
    SUBPROGRAM Subprogram [2 V3_9, 6 V8] {
        Ref(Scope), Ref(Name), Ref(LinkageName), Ref(File), Number(Line), Ref(Type), Number(IsLocal)[..=V7],
        Number(IsDefinition)[..=V7], Number(ScopeLine), Ref(ContainingType), Number(Virtuality)[..=V7],
        Number(SubprogramFlags)[V8..], Number(VirtualIndex), Number(Flags), Number(IsOptimized)[..=V7],
        Ref(Function)[..=V3_7], Ref(Unit)[V3_9..], Ref(TemplateParams), Ref(Declaration), Ref(RetainedNodes),
        Signed(ThisAdjustment)[V3_9..], Ref(ThrownTypes)[V5..], Ref(Annotations)[V14..], Ref(TargetName)[V15..],
        Number(KeyInstructions)[V21..],
    }
    LEXICAL_BLOCK LexicalBlock [] { Ref(Scope), Ref(File), Number(Line), Number(Column) }
    LEXICAL_BLOCK_FILE LexicalBlockFile [] { Ref(Scope), Ref(File), Number(Discriminator) }
    NAMESPACE Namespace [] ExportSymbols { Ref(Scope), Ref(File)[..=V4], Ref(Name), Number(Line)[..=V4] }
    MODULE Module [] {
        Ref(File)[V11..], Ref(Scope), Ref(Name), Ref(ConfigMacros), Ref(IncludePath), Ref(Sysroot)[..=V10],
        Ref(ApiNotes)[V11..], Number(Line)[V11..], Number(IsDeclaration)[V12..],
    }
    COMMON_BLOCK CommonBlock [] { Ref(Scope), Ref(Declaration), Ref(Name), Ref(File), Number(Line) }
    TEMPLATE_TYPE TemplateType [] { Ref(Name), Ref(Type), Number(Defaulted)[V11..] }
    TEMPLATE_VALUE TemplateValue [] { Number(Tag), Ref(Name), Ref(Type), Number(Defaulted)[V11..], Ref(Value) }
    GLOBAL_VARIABLE GlobalVariable [2 V4, 4 V8] {
        Ref(Scope), Ref(Name), Ref(LinkageName), Ref(File), Number(Line), Ref(Type), Number(IsLocal),
        Number(IsDefinition), Ref(Variable)[..=V3_9], Unused(0)[V4..=V7], Ref(Declaration), Ref(TemplateParams)[V8..],
        Number(Align)[V4..], Ref(Annotations)[V14..],
    }
    GLOBAL_EXPRESSION GlobalExpression [] { Ref(Variable), Ref(Expression) }
    LOCAL_VARIABLE LocalVariable [2 V4] {
        Number(Tag)[..=V3_7], Ref(Scope), Ref(Name), Ref(File), Number(Line), Ref(Type), Number(Arg), Number(Flags),
        Number(Align)[V4..], Ref(Annotations)[V14..],
    }
    LABEL Label [] IsArtificial {
        Ref(Scope), Ref(Name), Ref(File), Number(Line), Number(Column)[V21..],
        Optional(CoroSuspendIndex, u64::MAX)[V21..],
    }
    // Readers up to 21 swap the two names.
    OBJC_PROPERTY ObjCProperty [] {
        Ref(Name), Ref(File), Number(Line), Ref(Getter)[..=V21], Ref(Setter), Ref(Getter)[V22..], Number(Attributes),
        Ref(Type),
    }
    IMPORTED_ENTITY ImportedEntity [] {
        Number(Tag), Ref(Scope), Ref(Entity), Number(Line), Ref(Name), Ref(File)[V5..], Ref(Elements)[V14..],
    }
    MACRO Macro [] { Number(MacroType), Number(Line), Ref(Name), Ref(Value) }
    MACRO_FILE MacroFile [] { Unused(3), Number(Line), Ref(File), Ref(Elements) }
    ASSIGN_ID AssignId [] {}
}
