//! Debug info before 3.7: the layout of each descriptor, a tuple that starts with a DWARF tag.

use llconv_ir::Release::{self, *};
use llconv_ir::dwarf::{encoding, language, tag};
use llconv_ir::{Field, NodeKind, Releases, releases_in};

llconv_ir::features! {
    pub(crate) enum Descriptors {
        /// A file has a descriptor. Before, each file was a unit, and only one of those was the main one.
        Files [V2_8..],
        /// `!llvm.dbg.cu` lists the units, and they list what is theirs. Before, each file named its unit.
        UnitLists [V3_0..],
        /// Those lists are each within a tuple of one element.
        HeldLists [..=V3_2],
        /// Before, a list of nothing held `i32 0`.
        EmptyLists [V3_4..],
        /// The top byte of a variable's line is the number of the argument.
        ArgumentNumbers [V2_9..],
        /// A scope of any kind may change the file. Before, only a lexical block could.
        BlockFiles [V3_3..],
        VectorTags [..=V3_2],
        UnspecifiedParameters [V2_9..=V3_5],
        /// A template's parameter may have any constant as its value.
        TemplateConstants [V3_4..],
        IndirectVariables [V3_4..],
        ReferenceQualifiers [V3_5..],
        PublicFlag [V3_6..],
        /// The operations that lead to a variable's address are in a tuple of their own.
        AddressTuples [V3_5..],
        /// Numbers and names are in one string, the header, and the intrinsics take an expression.
        Headers [V3_6..],
    }
}

/// One operand of a descriptor, or where there are headers one part of that.
#[derive(Clone, Copy)]
pub(crate) enum Cell {
    Bool(Field),
    Int(Field),
    Wide(Field),
    Text(Field),
    Node(Field),
    /// Left out if it is null.
    Trailing(Field),
    List(Field),
    /// The file, as a tuple of its name and its directory.
    FilePair,
    /// A number that only keeps equal blocks apart.
    Serial,
    Unused,
}

/// For a unit: whether it is the main one, and not a header's.
pub(crate) const IS_MAIN: Field = Field::IsDefinition;

/// Each cell is in all releases, unless a range follows it.
macro_rules! cells {
    (@in) => { Releases::ALL };
    (@in $range:tt) => { releases_in!($range) };
    ($($cell:ident $(($field:expr))? $([$($range:tt)*])?,)*) => {{
        use Field::*;
        &[$((Cell::$cell$(($field))?, cells!(@in $([$($range)*])?)),)*]
    }};
}

type Cells = &'static [(Cell, Releases)];

/// What all types start with.
const TYPE: Cells = cells![
    FilePair[V3_3..],
    Node(Scope),
    Text(Name),
    Node(File)[..=V3_2],
    Int(Line),
    Wide(Size),
    Wide(Align),
    Wide(Offset),
    Int(Flags),
];

const COMPOSITE: Cells = cells![
    Node(BaseType),
    Node(Elements),
    Int(RuntimeLanguage),
    Node(VtableHolder),
    Node(TemplateParams)[V2_9..],
    Node(Identifier)[V3_4..],
];

/// The cells that follow the tag, in two runs.
fn layout(kind: NodeKind) -> Option<[Cells; 2]> {
    let own: Cells = match kind {
        NodeKind::BasicType => return Some([TYPE, cells![Int(Encoding),]]),
        NodeKind::DerivedType => return Some([TYPE, cells![Node(BaseType), Trailing(ExtraData)[V3_1..],]]),
        NodeKind::CompositeType | NodeKind::SubroutineType => return Some([TYPE, COMPOSITE]),
        NodeKind::CompileUnit => cells![
            Unused[..=V3_2],
            FilePair[V3_3..],
            Int(Language),
            Text(Filename)[..=V3_2],
            Text(Directory)[..=V3_2],
            Text(Producer),
            Bool(IS_MAIN)[..=V3_2],
            Bool(IsOptimized),
            Text(Flags),
            Int(RuntimeVersion),
            List(Enums)[V3_0..],
            List(RetainedTypes)[V3_0..],
            List(Subprograms)[V3_0..],
            List(Globals)[V3_0..],
            List(Imports)[V3_3..],
            Text(SplitFilename)[V3_3..],
            Int(Emission)[V3_5..],
        ],
        NodeKind::File => {
            cells![Text(Filename)[..=V3_2], Text(Directory)[..=V3_2], Node(Unit)[..=V3_2], FilePair[V3_3..],]
        }
        // The second name was meant for display.
        NodeKind::Subprogram => cells![
            Unused[..=V3_2],
            FilePair[V3_3..],
            Node(Scope),
            Text(Name),
            Text(Name),
            Text(LinkageName),
            Node(File)[..=V3_2],
            Int(Line),
            Node(Type),
            Bool(IsLocal),
            Bool(IsDefinition),
            Int(Virtuality),
            Int(VirtualIndex),
            Node(ContainingType),
            Bool(IsArtificial)[..=V2_8],
            Int(Flags)[V2_9..],
            Bool(IsOptimized)[V2_8..],
            Node(Function)[V2_8..],
            Node(TemplateParams)[V3_0..],
            Node(Declaration)[V3_0..],
            List(RetainedNodes)[V3_0..],
            Int(ScopeLine)[V3_1..],
        ],
        NodeKind::GlobalVariable => cells![
            Unused[..=V3_5],
            Node(Scope),
            Text(Name),
            Text(Name),
            Text(LinkageName),
            Node(File),
            Int(Line),
            Node(Type),
            Bool(IsLocal),
            Bool(IsDefinition),
            Node(Variable),
            Node(Declaration)[V3_3..],
        ],
        // Up to 3.5, the operations that lead to its address follow.
        NodeKind::LocalVariable => cells![
            Node(Scope),
            Text(Name),
            Node(File),
            Int(Line),
            Node(Type),
            Int(Flags)[V2_9..],
            Node(InlinedAt)[V3_0..=V3_5],
            Trailing(InlinedAt)[V3_6..],
        ],
        NodeKind::LexicalBlock => cells![
            FilePair[V3_3..],
            Node(Scope),
            Int(Line),
            Int(Column),
            Node(File)[V2_8..=V3_2],
            Unused[V3_5..=V3_5],
            Serial[V2_8..],
        ],
        NodeKind::LexicalBlockFile => {
            cells![FilePair[V3_3..], Node(Scope), Node(File)[..=V3_2], Int(Discriminator)[V3_6..],]
        }
        NodeKind::Namespace => {
            cells![FilePair[V3_3..], Node(Scope), Text(Name), Node(File)[..=V3_2], Int(Line),]
        }
        NodeKind::Subrange => cells![Wide(LowerBound), Wide(UpperBound)[..=V3_2], Wide(Count)[V3_3..],],
        NodeKind::Enumerator => cells![Text(Name), Wide(Value),],
        NodeKind::TemplateType => {
            cells![Node(Scope), Text(Name), Node(Type), Node(File), Int(Line), Int(Column),]
        }
        NodeKind::TemplateValue => {
            cells![Node(Scope), Text(Name), Node(Type), Node(Value), Node(File), Int(Line), Int(Column),]
        }
        NodeKind::ObjCProperty => {
            cells![Text(Name), Node(File), Int(Line), Text(Getter), Text(Setter), Int(Attributes), Node(Type),]
        }
        NodeKind::ImportedEntity => cells![Node(Scope), Node(Entity), Int(Line), Text(Name)[V3_4..],],
        // An expression's header has its elements, and a tuple stands for `...` among parameters.
        NodeKind::Expression | NodeKind::Tuple => &[],
        _ => return None,
    };
    Some([own, &[]])
}

/// None for a kind of node that was never a descriptor.
pub(crate) fn cells(kind: NodeKind, release: Release) -> Option<impl Iterator<Item = Cell>> {
    Some(layout(kind)?.into_iter().flatten().filter(move |row| release.has(row.1)).map(|row| row.0))
}

/// A variable's tag up to 3.2, and an expression's in 3.6.
pub(crate) const RESULT_OR_EXPRESSION_TAG: u64 = 0x102;
pub(crate) const VECTOR_TAG: u64 = 0x103;

/// Each tag, the kind of node that it became, the first release that has it, and what stands in before.
/// A lexical block that only changes the file is told by its length.
pub(crate) const TAGS: &[(u64, NodeKind, Release, Option<u64>)] = {
    use NodeKind::*;
    &[
        (tag::compile_unit, CompileUnit, V2_7, None),
        (tag::file_type, File, V2_7, None),
        (tag::subprogram, Subprogram, V2_7, None),
        (tag::variable, GlobalVariable, V2_7, None),
        (tag::constant, GlobalVariable, V2_8, None),
        (tag::auto_variable, LocalVariable, V2_7, None),
        (tag::arg_variable, LocalVariable, V2_7, None),
        (RESULT_OR_EXPRESSION_TAG, LocalVariable, V2_7, None),
        (tag::lexical_block, LexicalBlock, V2_7, None),
        (tag::namespace, Namespace, V2_7, None),
        (tag::subrange_type, Subrange, V2_7, None),
        (tag::enumerator, Enumerator, V2_7, None),
        (tag::base_type, BasicType, V2_7, None),
        (tag::unspecified_type, BasicType, V3_0, Some(tag::base_type)),
        (tag::typedef, DerivedType, V2_7, None),
        (tag::pointer_type, DerivedType, V2_7, None),
        (tag::reference_type, DerivedType, V2_7, None),
        (tag::rvalue_reference_type, DerivedType, V3_2, Some(tag::reference_type)),
        (tag::ptr_to_member_type, DerivedType, V3_3, Some(tag::pointer_type)),
        (tag::const_type, DerivedType, V2_7, None),
        (tag::volatile_type, DerivedType, V2_7, None),
        (tag::restrict_type, DerivedType, V2_7, None),
        (tag::member, DerivedType, V2_7, None),
        (tag::inheritance, DerivedType, V2_7, None),
        (tag::friend, DerivedType, V2_8, None),
        (tag::array_type, CompositeType, V2_7, None),
        (VECTOR_TAG, CompositeType, V2_7, None),
        (tag::structure_type, CompositeType, V2_7, None),
        (tag::class_type, CompositeType, V2_7, None),
        (tag::union_type, CompositeType, V2_7, None),
        (tag::enumeration_type, CompositeType, V2_7, None),
        (tag::subroutine_type, SubroutineType, V2_7, None),
        (tag::unspecified_parameters, Tuple, V2_9, None),
        (tag::template_type_parameter, TemplateType, V2_9, None),
        (tag::template_value_parameter, TemplateValue, V2_9, None),
        (tag::GNU_template_template_param, TemplateValue, V3_4, None),
        (tag::GNU_template_parameter_pack, TemplateValue, V3_4, None),
        (tag::APPLE_property, ObjCProperty, V3_1, None),
        (tag::imported_module, ImportedEntity, V3_3, None),
        (tag::imported_declaration, ImportedEntity, V3_4, None),
    ]
};

/// The first release that describes static members.
pub(crate) const STATIC_MEMBERS: Releases = releases_in!([V3_3..]);

/// The nearest language that a release has a name for. Some crash as they print any other.
#[allow(non_upper_case_globals, reason = "they are spelled as in DWARF")]
pub(crate) fn nearest_language(stated: u64, release: Release) -> u64 {
    use language::*;
    match stated {
        C89..=D => stated,
        Python..=OCaml if release >= V3_5 => stated,
        Mips_Assembler if release >= V3_3 => stated,
        C_plus_plus_03 | C_plus_plus_11 | C_plus_plus_14 | Rust | HIP | OpenCL_CPP | CPP_for_OpenCL | SYCL => {
            C_plus_plus
        }
        Fortran03 | Fortran08 => Fortran95,
        _ => C99,
    }
}

/// The same for the encoding of a basic type.
pub(crate) fn nearest_encoding(stated: u64, release: Release) -> u64 {
    match stated {
        encoding::address..=encoding::decimal_float => stated,
        _ if release >= V3_2 => stated,
        _ => encoding::unsigned,
    }
}

/// The number that stands above the low 16 bits of a tag.
pub(crate) fn version(release: Release) -> u64 {
    match release {
        V2_7 => 7,
        V2_8 => 8,
        V2_9 => 9,
        V3_0 => 11,
        _ => 12,
    }
}

/// The last release whose layouts only add to those of a version. The version stayed when files became pairs.
pub(crate) fn reader_of(version: u64, has_file_pairs: bool) -> Option<Release> {
    match version {
        7..=12 if has_file_pairs => Some(V3_5),
        7 | 8 => Some(V2_8),
        9 => Some(V2_9),
        10..=12 => Some(V3_2),
        _ => None,
    }
}

pub(crate) const READER_OF_HEADERS: Release = V3_6;

/// The value of the module flag `Debug Info Version`, without which a release strips debug info.
pub(crate) fn flag_version(release: Release) -> Option<u64> {
    match release {
        V3_4 | V3_5 => Some(1),
        V3_6 => Some(2),
        _ => None,
    }
}

/// The named metadata that lists what later belongs to a unit's field, and the releases that read it.
pub(crate) const MODULE_LISTS: [(&str, Field, Releases); 4] = [
    ("llvm.dbg.sp", Field::Subprograms, releases_in!([V2_8..])),
    ("llvm.dbg.gv", Field::Globals, Releases::ALL),
    ("llvm.dbg.enum", Field::Enums, releases_in!([V2_8..])),
    ("llvm.dbg.ty", Field::RetainedTypes, releases_in!([V2_9..])),
];

/// With a function's name after it, lists the variables that the function retains.
pub(crate) const VARIABLE_LISTS: (&str, Releases) = ("llvm.dbg.lv.", releases_in!([V2_8..]));

/// The flags that kept their bits. The three above them moved.
pub(crate) const STABLE_FLAGS: u64 = (1 << 13) - 1;
pub(crate) const INDIRECT_VARIABLE: u64 = 1 << 13;
/// `&` and `&&` on a method, which are one bit lower in nodes.
pub(crate) const REFERENCE_QUALIFIERS: u64 = 3 << 14;

/// The operations of an address, up to 3.5.
pub(crate) const ADDRESS_PLUS: u64 = 1;
pub(crate) const ADDRESS_DEREF: u64 = 2;
/// `DW_OP_piece`, which in 3.6 has an offset and a size in bytes.
pub(crate) const PIECE: u64 = 0x93;

/// Above these, a location's line or column is unknown.
pub(crate) const LAST_LINE: u64 = (1 << 24) - 1;
pub(crate) const LAST_COLUMN: u64 = 255;
