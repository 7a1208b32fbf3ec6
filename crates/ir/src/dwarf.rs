//! DWARF's numbers by name, and LLVM's own for debug info, each with the releases that know it.
//!
//! A table gives the spelling of its numbers, and the module beside it names them for code: `tag::member`.

use crate::{Field, FieldType, NodeKind, Release, Releases, releases_in};

/// The names of one kind of constant, in the order of their numbers.
pub struct Names {
    pub prefix: &'static str,
    pub rows: &'static [Row],
    /// For each small number, how many rows have a smaller one.
    rows_before: [u8; 256],
}

type Row = (u64, &'static str, Releases);

macro_rules! names {
    ($table:ident $module:ident $prefix:literal: $($number:literal $name:ident $range:tt,)*) => {
        pub static $table: Names = Names::new($prefix, &[$(($number, spelled(stringify!($name)), releases_in!($range)),)*]);

        #[allow(non_upper_case_globals, reason = "they are spelled as in DWARF")]
        pub mod $module {
            $(pub const $name: u64 = $number;)*
        }
    };
}

/// Without the `r#` that Rust's keywords need.
const fn spelled(name: &str) -> &str {
    if let [b'r', b'#', ..] = name.as_bytes() { name.split_at(2).1 } else { name }
}

impl Names {
    const fn new(prefix: &'static str, rows: &'static [Row]) -> Names {
        let (mut rows_before, mut number, mut row) = ([0; 256], 0, 0);
        while number < rows_before.len() {
            if row < rows.len() && rows[row].0 < number as u64 {
                row += 1;
            } else {
                rows_before[number] = row as u8;
                number += 1;
            }
        }
        Names { prefix, rows, rows_before }
    }

    /// The names of a field's values, if they have any.
    pub fn of(ty: FieldType) -> Option<&'static Names> {
        Some(match ty {
            FieldType::Tag => &TAGS,
            FieldType::Encoding => &ENCODINGS,
            FieldType::Language => &LANGUAGES,
            FieldType::LanguageName => &LANGUAGE_NAMES,
            FieldType::Dialect => &DIALECTS,
            FieldType::Convention => &CONVENTIONS,
            FieldType::Virtuality => &VIRTUALITIES,
            FieldType::MacroType => &MACRO_TYPES,
            FieldType::EnumKind => &ENUM_KINDS,
            FieldType::Emission => &EMISSIONS,
            FieldType::NameTable => &NAME_TABLES,
            FieldType::Checksum => &CHECKSUMS,
            FieldType::FixedPoint => &FIXED_POINTS,
            FieldType::Flags => &FLAGS,
            FieldType::SubprogramFlags => &SUBPROGRAM_FLAGS,
            _ => return None,
        })
    }

    /// The number of a name with its prefix, and the releases that know the name.
    pub fn number(&self, word: &[u8]) -> Option<(u64, Releases)> {
        let name = word.strip_prefix(self.prefix.as_bytes())?;
        self.rows.iter().find(|row| row.1.as_bytes() == name).map(|row| (row.0, row.2))
    }

    /// The releases that know a number under its newest name.
    pub fn releases(&self, number: u64) -> Option<Releases> {
        self.rows.iter().filter(|row| row.0 == number).map(|row| row.2).max_by_key(|releases| releases.last)
    }

    /// Without the prefix.
    #[inline]
    pub fn name(&self, number: u64, release: Release) -> Option<&'static str> {
        let first = match u8::try_from(number) {
            Ok(small) => self.rows_before[usize::from(small)].into(),
            Err(_) => self.rows.partition_point(|row| row.0 < number),
        };
        let rows = self.rows[first..].iter();
        rows.take_while(|row| row.0 == number).find(|row| row.2.contains(release)).map(|row| row.1)
    }
}

/// The value of a numeric field that text leaves out.
pub fn default_number(kind: NodeKind, field: Field) -> u64 {
    match (kind, field) {
        (NodeKind::BasicType | NodeKind::FixedPointType, Field::Tag) => tag::base_type,
        (NodeKind::StringType, Field::Tag) => tag::string_type,
        (NodeKind::TemplateValue, Field::Tag) => tag::template_value_parameter,
        (NodeKind::CompileUnit, Field::SplitInlining) => 1,
        _ => 0,
    }
}

names! { TAGS tag "DW_TAG_":
    0x1 array_type [..], 0x2 class_type [..], 0x3 entry_point [..], 0x4 enumeration_type [..],
    0x5 formal_parameter [..], 0x8 imported_declaration [..], 0xa label [..], 0xb lexical_block [..], 0xd member [..],
    0xf pointer_type [..], 0x10 reference_type [..], 0x11 compile_unit [..], 0x12 string_type [..],
    0x13 structure_type [..], 0x15 subroutine_type [..], 0x16 typedef [..], 0x17 union_type [..],
    0x18 unspecified_parameters [..], 0x19 variant [..], 0x1a common_block [..], 0x1b common_inclusion [..],
    0x1c inheritance [..], 0x1d inlined_subroutine [..], 0x1e module [..], 0x1f ptr_to_member_type [..],
    0x20 set_type [..], 0x21 subrange_type [..], 0x22 with_stmt [..], 0x23 access_declaration [..],
    0x24 base_type [..], 0x25 catch_block [..], 0x26 const_type [..], 0x27 constant [..], 0x28 enumerator [..],
    0x29 file_type [..], 0x2a friend [..], 0x2b namelist [..], 0x2c namelist_item [..], 0x2d packed_type [..],
    0x2e subprogram [..], 0x2f template_type_parameter [..], 0x30 template_value_parameter [..], 0x31 thrown_type [..],
    0x32 try_block [..], 0x33 variant_part [..], 0x34 variable [..], 0x35 volatile_type [..],
    0x36 dwarf_procedure [..], 0x37 restrict_type [..], 0x38 interface_type [..], 0x39 namespace [..],
    0x3a imported_module [..], 0x3b unspecified_type [..], 0x3c partial_unit [..], 0x3d imported_unit [..],
    0x3f condition [..], 0x40 shared_type [..], 0x41 type_unit [..], 0x42 rvalue_reference_type [..],
    0x43 template_alias [..], 0x44 coarray_type [..], 0x45 generic_subrange [..], 0x46 dynamic_type [..],
    0x47 atomic_type [V4..], 0x48 call_site [V4..], 0x49 call_site_parameter [V4..], 0x4a skeleton_unit [V4..],
    0x4b immutable_type [V4..], 0x100 auto_variable [..=V3_7], 0x101 arg_variable [..=V3_7], 0x4081 MIPS_loop [..],
    0x4101 format_label [..], 0x4102 function_template [..], 0x4103 class_template [..], 0x4104 GNU_BINCL [V13..],
    0x4105 GNU_EINCL [V13..], 0x4106 GNU_template_template_param [..], 0x4107 GNU_template_parameter_pack [..],
    0x4108 GNU_formal_parameter_pack [..], 0x4109 GNU_call_site [V6..], 0x410a GNU_call_site_parameter [V6..],
    0x4200 APPLE_property [..], 0x4201 SUN_function_template [V13..], 0x4202 SUN_class_template [V13..],
    0x4203 SUN_struct_template [V13..], 0x4204 SUN_union_template [V13..], 0x4205 SUN_indirect_inheritance [V13..],
    0x4206 SUN_codeflags [V13..], 0x4207 SUN_memop_info [V13..], 0x4208 SUN_omp_child_func [V13..],
    0x4209 SUN_rtti_descriptor [V13..], 0x420a SUN_dtor_info [V13..], 0x420b SUN_dtor [V13..],
    0x420c SUN_f90_interface [V13..], 0x420d SUN_fortran_vax_structure [V13..], 0x42ff SUN_hi [V13..],
    0x4300 LLVM_ptrauth_type [V16..], 0x5101 ALTIUM_circ_type [V13..], 0x5102 ALTIUM_mwa_circ_type [V13..],
    0x5103 ALTIUM_rev_carry_type [V13..], 0x5111 ALTIUM_rom [V13..], 0x6000 LLVM_annotation [V14..],
    0x8004 GHS_namespace [V13..], 0x8005 GHS_using_namespace [V13..], 0x8006 GHS_using_declaration [V13..],
    0x8007 GHS_template_templ_param [V13..], 0x8765 UPC_shared_type [V13..], 0x8766 UPC_strict_type [V13..],
    0x8767 UPC_relaxed [V13..], 0xa000 PGI_kanji_type [V13..], 0xa020 PGI_interface_block [V13..],
    0xb000 BORLAND_property [..], 0xb001 BORLAND_Delphi_string [..], 0xb002 BORLAND_Delphi_dynamic_array [..],
    0xb003 BORLAND_Delphi_set [..], 0xb004 BORLAND_Delphi_variant [..],
}

names! { ENCODINGS encoding "DW_ATE_":
    0x1 address [..], 0x2 boolean [..], 0x3 complex_float [..], 0x4 float [..], 0x5 signed [..], 0x6 signed_char [..],
    0x7 unsigned [..], 0x8 unsigned_char [..], 0x9 imaginary_float [..], 0xa packed_decimal [..],
    0xb numeric_string [..], 0xc edited [..], 0xd signed_fixed [..], 0xe unsigned_fixed [..], 0xf decimal_float [..],
    0x10 UTF [..], 0x11 UCS [V4..], 0x12 ASCII [V4..], 0x81 HP_complex_float [V13..], 0x82 HP_float128 [V13..],
    0x83 HP_complex_float128 [V13..], 0x84 HP_floathpintel [V13..], 0x85 HP_imaginary_float90 [V13..],
    0x86 HP_imaginary_float128 [V13..],
}

names! { LANGUAGES language "DW_LANG_":
    0x1 C89 [..], 0x2 C [..], 0x3 Ada83 [..], 0x4 C_plus_plus [..], 0x5 Cobol74 [..], 0x6 Cobol85 [..],
    0x7 Fortran77 [..], 0x8 Fortran90 [..], 0x9 Pascal83 [..], 0xa Modula2 [..], 0xb Java [..], 0xc C99 [..],
    0xd Ada95 [..], 0xe Fortran95 [..], 0xf PLI [..], 0x10 ObjC [..], 0x11 ObjC_plus_plus [..], 0x12 UPC [..],
    0x13 D [..], 0x14 Python [..], 0x15 OpenCL [..], 0x16 Go [..], 0x17 Modula3 [..], 0x18 Haskell [..],
    0x19 C_plus_plus_03 [..], 0x1a C_plus_plus_11 [..], 0x1b OCaml [..], 0x1c Rust [..], 0x1d C11 [..],
    0x1e Swift [..], 0x1f Julia [..], 0x20 Dylan [..], 0x21 C_plus_plus_14 [..], 0x22 Fortran03 [..],
    0x23 Fortran08 [..], 0x24 RenderScript [V4..], 0x25 BLISS [V5..], 0x26 Kotlin [V16..], 0x27 Zig [V16..],
    0x28 Crystal [V16..], 0x2a C_plus_plus_17 [V16..], 0x2b C_plus_plus_20 [V16..], 0x2c C17 [V16..],
    0x2d Fortran18 [V16..], 0x2e Ada2005 [V16..], 0x2f Ada2012 [V16..], 0x30 HIP [V19..], 0x31 Assembly [V19..],
    0x32 C_sharp [V19..], 0x33 Mojo [V17..], 0x34 GLSL [V19..], 0x35 GLSL_ES [V19..], 0x36 HLSL [V19..],
    0x37 OpenCL_CPP [V19..], 0x38 CPP_for_OpenCL [V19..], 0x39 SYCL [V19..], 0x3d Metal [V20..], 0x40 Ruby [V19..],
    0x41 Move [V19..], 0x42 Hylo [V19..], 0x8001 Mips_Assembler [..], 0x8e57 GOOGLE_RenderScript [V3_9..],
    0xb000 BORLAND_Delphi [..],
}

names! { LANGUAGE_NAMES language_name "DW_LNAME_":
    0x1 Ada [V22..], 0x2 BLISS [V22..], 0x3 C [V22..], 0x4 C_plus_plus [V22..], 0x5 Cobol [V22..], 0x6 Crystal [V22..],
    0x7 D [V22..], 0x8 Dylan [V22..], 0x9 Fortran [V22..], 0xa Go [V22..], 0xb Haskell [V22..], 0xc Java [V22..],
    0xd Julia [V22..], 0xe Kotlin [V22..], 0xf Modula2 [V22..], 0x10 Modula3 [V22..], 0x11 ObjC [V22..],
    0x12 ObjC_plus_plus [V22..], 0x13 OCaml [V22..], 0x14 OpenCL_C [V22..], 0x15 Pascal [V22..], 0x16 PLI [V22..],
    0x17 Python [V22..], 0x18 RenderScript [V22..], 0x19 Rust [V22..], 0x1a Swift [V22..], 0x1b UPC [V22..],
    0x1c Zig [V22..], 0x1d Assembly [V22..], 0x1e C_sharp [V22..], 0x1f Mojo [V22..], 0x20 GLSL [V22..],
    0x21 GLSL_ES [V22..], 0x22 HLSL [V22..], 0x23 OpenCL_CPP [V22..], 0x24 CPP_for_OpenCL [V22..], 0x25 SYCL [V22..],
    0x26 Ruby [V22..], 0x27 Move [V22..], 0x28 Hylo [V22..], 0x2c Metal [V22..],
}

names! { CONVENTIONS convention "DW_CC_":
    0x1 normal [V3_9..], 0x2 program [V3_9..], 0x3 nocall [V3_9..], 0x4 pass_by_reference [V4..],
    0x5 pass_by_value [V4..], 0x40 GNU_renesas_sh [V7..], 0x41 GNU_borland_fastcall_i386 [V3_9..],
    0xb0 BORLAND_safecall [V3_9..], 0xb1 BORLAND_stdcall [V3_9..], 0xb2 BORLAND_pascal [V3_9..],
    0xb3 BORLAND_msfastcall [V3_9..], 0xb4 BORLAND_msreturn [V3_9..], 0xb5 BORLAND_thiscall [V3_9..],
    0xb6 BORLAND_fastcall [V3_9..], 0xc0 LLVM_vectorcall [V3_9..], 0xc1 LLVM_Win64 [V7..], 0xc2 LLVM_X86_64SysV [V7..],
    0xc3 LLVM_AAPCS [V7..], 0xc4 LLVM_AAPCS_VFP [V7..], 0xc5 LLVM_IntelOclBicc [V7..], 0xc6 LLVM_SpirFunction [V7..],
    0xc7 LLVM_DeviceKernel [V21..], 0xc7 LLVM_OpenCLKernel [V7..=V20], 0xc8 LLVM_Swift [V7..],
    0xc9 LLVM_PreserveMost [V7..], 0xca LLVM_PreserveAll [V7..], 0xcb LLVM_X86RegCall [V7..],
    0xcc LLVM_M68kRTD [V18..], 0xcd LLVM_PreserveNone [V19..], 0xce LLVM_RISCVVectorCall [V19..],
    0xcf LLVM_SwiftTail [V19..], 0xd0 LLVM_RISCVVLSCall [V21..], 0xff GDB_IBM_OpenCL [V7..],
}

names! { DIALECTS dialect "DW_LLVM_LANG_DIALECT_": 1 simt [V23..], 2 tile [V23..], }

names! { VIRTUALITIES virtuality "DW_VIRTUALITY_": 0 none [..], 1 r#virtual [..], 2 pure_virtual [..], }

names! { MACRO_TYPES macro_type "DW_MACINFO_":
    1 define [..], 2 undef [..], 3 start_file [..], 4 end_file [..], 0xff vendor_ext [..],
}

names! { ENUM_KINDS enum_kind "DW_APPLE_ENUM_KIND_": 0 Closed [V21..], 1 Open [V21..], }

names! { EMISSIONS emission "": 0 NoDebug [V3_9..], 1 FullDebug [V3_9..], 2 LineTablesOnly [V3_9..], 3 DebugDirectivesOnly [V8..], }

names! { NAME_TABLES name_table "": 0 Default [..], 1 GNU [..], 2 None [..], 3 Apple [V17..], }

names! { CHECKSUMS checksum "CSK_": 0 None [..=V6], 1 MD5 [..], 2 SHA1 [..], 3 SHA256 [V11..], }

names! { FIXED_POINTS fixed_point "": 0 Binary [..], 1 Decimal [..], 2 Rational [..], }

names! { FLAGS flag "DIFlag":
    0 Zero [V4..], 1 Private [..], 2 Protected [..], 3 Public [..], 4 FwdDecl [..], 8 AppleBlock [..],
    0x10 BlockByrefStruct [..=V9], 0x10 ReservedBit4 [V10..], 0x20 Virtual [..], 0x24 IndirectVirtualBase [V4..],
    0x40 Artificial [..], 0x80 Explicit [..], 0x100 Prototyped [..], 0x200 ObjcClassComplete [..],
    0x400 ObjectPointer [..], 0x800 Vector [..], 0x1000 StaticMember [..], 0x2000 LValueReference [..],
    0x4000 RValueReference [..], 0x8000 ExternalTypeRef [..=V4], 0x8000 Reserved [V5..=V9],
    0x8000 ExportSymbols [V10..], 0x10000 SingleInheritance [V3_9..], 0x20000 MultipleInheritance [V3_9..],
    0x30000 VirtualInheritance [V3_9..], 0x40000 IntroducedVirtual [V3_9..], 0x80000 BitField [V3_9..],
    0x100000 NoReturn [V4..], 0x200000 MainSubprogram [V4..=V8], 0x200000 ArgumentNotModified [V9..=V9],
    0x400000 TypePassByValue [V7..], 0x800000 TypePassByReference [V7..], 0x1000000 FixedEnum [V7..=V7],
    0x1000000 EnumClass [V8..], 0x2000000 Thunk [V7..], 0x4000000 Trivial [V7..=V8], 0x4000000 NonTrivial [V9..],
    0x8000000 BigEndian [V8..], 0x10000000 LittleEndian [V8..], 0x20000000 AllCallsDescribed [V8..],
    0x40000000 NameIsSimplified [V22..],
}

names! { SUBPROGRAM_FLAGS subprogram_flag "DISPFlag":
    0 Zero [..], 1 Virtual [..], 2 PureVirtual [..], 4 LocalToUnit [..], 8 Definition [..], 0x10 Optimized [..],
    0x20 Pure [V9..], 0x40 Elemental [V9..], 0x80 Recursive [V9..], 0x100 MainSubprogram [V9..],
    0x200 Deleted [V10..], 0x800 ObjCDirect [V10..],
}

// `reg` and `breg` each stand for 32 operations, which add their number to the name.
names! { OPERATIONS op "DW_OP_":
    0x06 deref [..], 0x10 constu [V4..], 0x11 consts [V12..], 0x12 dup [V7..], 0x14 over [V12..], 0x16 swap [V5..],
    0x17 rot [V22..], 0x18 xderef [V5..], 0x19 abs [V22..], 0x1a and [V7..], 0x1b div [V7..], 0x1c minus [V3_8..],
    0x1d r#mod [V7..], 0x1e mul [V6..], 0x1f neg [V22..], 0x20 not [V7..], 0x21 or [V7..], 0x22 plus [..],
    0x23 plus_uconst [V5..], 0x24 shl [V7..], 0x25 shr [V7..], 0x26 shra [V7..], 0x27 xor [V7..], 0x29 eq [V17..],
    0x2a ge [V17..], 0x2b gt [V17..], 0x2c le [V17..], 0x2d lt [V17..], 0x2e ne [V17..], 0x30 lit0 [V7..],
    0x50 reg [V10..], 0x70 breg [V10..], 0x90 regx [V10..], 0x92 bregx [V10..], 0x94 deref_size [V9..],
    0x97 push_object_address [V11..], 0x9d bit_piece [..=V3_9], 0x9f stack_value [V4..], 0xa3 entry_value [V9..=V9],
    0x1000 LLVM_fragment [V4..], 0x1001 LLVM_convert [V9..], 0x1002 LLVM_tag_offset [V9..],
    0x1003 LLVM_entry_value [V10..], 0x1004 LLVM_implicit_pointer [V12..], 0x1005 LLVM_arg [V13..],
    0x1006 LLVM_extract_bits_sext [V19..], 0x1007 LLVM_extract_bits_zext [V19..],
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_number_has_the_name_of_its_row() {
        for names in [&TAGS, &OPERATIONS, &LANGUAGES, &FLAGS] {
            for number in (0..300).chain(names.rows.iter().map(|row| row.0)) {
                for &release in Release::ALL {
                    let row = names.rows.iter().find(|row| row.0 == number && row.2.contains(release));
                    assert_eq!(names.name(number, release), row.map(|row| row.1));
                }
            }
        }
    }
}
