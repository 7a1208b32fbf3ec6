//! Odd input that must be refused, or else written so that it can be read again.

use std::io;

use llconv::{ErrorKind, Module, Options};

use crate::common::{release, text_of, translate};
use crate::records::{Bitcode, string, variable};

fn parse(text: &str, from: &str) -> Module {
    Module::read_as(text.as_bytes(), Some(release(from))).unwrap()
}

#[test]
fn bitcode_cannot_hold_an_attribute_with_a_zero_byte() {
    for attribute in [r#""a\00b""#, r#""a"="\00""#] {
        let error = parse(&format!("declare void @f() {attribute}"), "14").to_bitcode().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Refused);
    }
}

#[test]
fn metadata_must_have_the_names_that_text_needs() {
    for metadata in [vec![vec![4], vec![10]], vec![vec![6, 40]]] {
        let error = Module::read(&Bitcode { metadata, ..Bitcode::default() }.finish()).unwrap_err();
        assert!(error.message().contains("without a name"), "{error}");
    }
    let old = translate(parse("!\\31a = !{}\n!\\5C\\3D = !{}", "14"), release("2.9"));
    assert!(text_of(&parse(&text_of(&old), "2.9")).contains("!\\31a = !{}\n!\\5C\\3D = !{}"));
}

#[test]
fn a_name_that_is_taken_gets_a_number() {
    let text = "%aaaa = type {}\n%aaab = type { i8 }\ndefine void @f(%aaaa %xxxa, %aaab %xxxb) {\nret void\n}";
    let bitcode = parse(text, "14").to_bitcode().unwrap();
    let flipped = (0..bitcode.len() * 8).filter_map(|bit| {
        let mut bytes = bitcode.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        let mut text = Vec::new();
        Module::read(&bytes).ok()?.write_text("", &mut text).ok()?;
        String::from_utf8(text).ok()
    });
    let texts: String = flipped.collect();
    assert!(texts.contains("(%aaaa %xxxa, %aaaa.0 %xxxb)") && texts.contains("(%aaaa %xxxa, %aaab %xxxa1)"));
}

#[test]
fn a_debug_field_of_the_wrong_kind_is_not_printed() {
    let (tuple, file_named_by_it) = (vec![3], vec![16, 0, 1, 0]);
    let metadata = vec![tuple, file_named_by_it, string(4, "n"), vec![10, 1]];
    let module = Module::read(&Bitcode { metadata, ..Bitcode::default() }.finish()).unwrap();
    assert_eq!(module.write_text("", &mut io::sink()).unwrap_err().kind(), io::ErrorKind::InvalidData);
}

#[test]
fn what_no_release_can_parse_does_not_verify() {
    let (types, constants) = (vec![vec![7, 8], vec![12, 2, 0, 1]], vec![vec![1, 1], vec![22, 1, 2]]);
    let listed = Bitcode { types, constants, globals: vec![variable(1, Some(1))], ..Bitcode::default() };
    assert!(Module::read(&listed.finish()).unwrap().verify().unwrap_err().message().contains("scalable"));
    assert!(Module::read(b"declare void @f(ptr sret)").unwrap_err().message().contains("does not suit"));
}

#[test]
fn an_access_tag_without_a_type_is_dropped() {
    let text = "define void @f(ptr %p) {\nstore i8 0, ptr %p, !tbaa !0\nret void\n}\n!0 = !{!{}, !\"a\", i64 0}";
    assert!(!text_of(&translate(parse(text, "18"), release("3.2"))).contains("!tbaa"));
}

#[test]
fn the_address_of_an_intrinsic_is_invalid() {
    let text = "declare bfloat @llvm.sin.f32(bfloat)\n@g = global bfloat (bfloat)* @llvm.sin.f32";
    assert_eq!(Module::read_as(text.as_bytes(), Some(release("11"))).unwrap_err().code(), "invalid-module");
}

#[test]
fn an_intrinsic_with_the_wrong_suffix_is_widened() {
    let text = "declare bfloat @llvm.sin.f32(bfloat)
        define bfloat @f(bfloat %a) {\n%r = call bfloat @llvm.sin.f32(bfloat %a)\nret bfloat %r\n}";
    assert!(text_of(&translate(parse(text, "11"), release("7"))).contains("call float @llvm.sin.f32(float"));
}

#[test]
fn attributes_after_the_last_parameter_stay_behind_in_old_releases() {
    let (attribute_groups, attribute_lists) = (vec![vec![3, 1, 2, 0, 9]], vec![vec![2, 1]]);
    let (types, globals) = (vec![vec![2], vec![21, 0, 0]], vec![vec![8, 0, 0, 1, 0, 1, 0, 1, 0, 0, 0]]);
    let bitcode = Bitcode { attribute_groups, attribute_lists, types, globals, ..Bitcode::default() }.finish();
    assert!(Module::read(&bitcode).unwrap().verify().unwrap_err().message().contains("after the last parameter"));
    let old = Module::read_as(&bitcode, Some(release("3.2"))).unwrap();
    assert!(text_of(&translate(old, release("14"))).contains("declare void @0()"));
}

#[test]
fn an_alloca_off_the_stack_needs_llvm_15() {
    let module =
        parse("define ptr addrspace(5) @f() {\n%a = alloca i8, addrspace(5)\nret ptr addrspace(5) %a\n}", "16");
    let refusal = module.translate(&Options::new(release("14").into())).unwrap_err();
    assert_eq!(refusal.nearest_release(), Some(release("15")));
}

#[test]
fn a_call_that_does_not_fit_its_retired_intrinsic_is_left_alone() {
    let text = "declare i32 @llvm.nvvm.brev32(i32)
        define void @f() {\n%r = call token @llvm.nvvm.brev32(i32 0)\nret void\n}";
    let (module, _) = parse(text, "15").translate(&Options::new(release("15").into())).unwrap();
    assert!(text_of(&module).contains("call token @llvm.nvvm.brev32"));
}

#[test]
fn a_location_and_the_equal_tuple_print_as_one_node() {
    let text = "define void @f() {\n  ret void, !dbg !0\n}\n!named = !{!0}\n\
        !0 = metadata !{i32 11, i32 10, metadata !1, null}\n!1 = metadata !{i32 1}\n";
    let bitcode = Module::read_as(text.as_bytes(), Some(release("3.3"))).unwrap().to_bitcode().unwrap();
    assert_eq!(text_of(&Module::read(&bitcode).unwrap()).matches("i32 11, i32 10").count(), 1);
}
