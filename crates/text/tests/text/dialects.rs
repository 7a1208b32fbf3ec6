//! Forms that only some releases have.

use llconv_ir::Release::*;
use llconv_ir::{BlockId, Id};

use crate::{assert_lines, printed, reprinted};

#[test]
fn release_2_7_counts_uses_and_numbers_struct_types() {
    let text = "%pair = type { i32, {} }
        @g = global { i8 } zeroinitializer
        define i32 @f(%pair* %p) {
          %x = volatile load i32* bitcast ({ i8 }* @g to i32*)
          add i32 %x, %x
          br label %2
          ret i32 %1
        }";
    let expected = "; ModuleID = '<stdin>'

%0 = type { i8 }
%pair = type { i32, { } }

@g = global %0 zeroinitializer                    ; <%0*> [#uses=1]

define i32 @f(%pair* %p) {
  %x = volatile load i32* bitcast (%0* @g to i32*) ; <i32> [#uses=2]
  %1 = add i32 %x, %x                             ; <i32> [#uses=1]
  br label %2

; <label>:2                                       ; preds = %0
  ret i32 %1
}
";
    assert_eq!(reprinted(text, Some(V2_7)), expected);
}

#[test]
fn types_of_one_structure_are_one_type_in_2_x() {
    let text = r"@a = global %list* @b
        @b = external global { i32, { i32, \2* }* }
        @c = external global \1*
        %list = type { i32, %link }
        %link = type %same*
        %same = type { i32, %list* }";
    assert_lines(
        text,
        Some(V2_9),
        &["@a = global %link @b", "@b = external global %list", r"@c = external global \1*"],
    );
}

#[test]
fn the_oldest_spellings_are_read() {
    let text = r#"declare i8 @g(i8) zext
        define { float, i8 } @f(float "a") begin
          "m" = malloc i32, i32 2
          free i32* "m"
          %s = add float "a", "a"
          %c = call i8 @g(i8 1 signext)
          ret float %s, i8 %c
        end
        define i8 @h({ float, i8 } %r) {
          %x = getresult { float, i8 } %r, 1
          unwind
        }
        !#pragma = !{}"#;
    let lines = [
        "declare zeroext i8 @g(i8)",
        "%m = malloc i32, i32 2",
        "%s = fadd float %a, %a",
        "%c = call i8 @g(i8 signext 1)",
        "%2 = insertvalue %0 %1, i8 %c, 1",
        "%x = extractvalue %0 %r, 1",
        "!#pragma = !{}",
    ];
    assert_lines(text, None, &lines);
    assert_lines(r"!\23pragma = !{}", Some(V3_2), &[r"!\23pragma = !{}"]);
}

#[test]
fn a_location_before_3_6_is_one_node_with_its_tuple() {
    let text = "declare void @llvm.note(metadata)
        define void @f(i32 %x) {
          call void @llvm.note(metadata !{i32 %x}), !dbg !1
          ret void, !dbg !2, !other !1
        }
        !0 = metadata !{metadata !\"scope\"}
        !1 = metadata !{i32 7, i32 0, metadata !0, null}
        !2 = metadata !{i32 7, i32 300, metadata !0, null}";
    assert_lines(
        text,
        Some(V3_4),
        &["call void @llvm.note(metadata !{i32 %x}), !dbg !0", "ret void, !dbg !0, !other !0"],
    );
}

#[test]
fn a_function_pointer_before_a_callee_changed_its_meaning() {
    let call =
        |declared: &str| format!("define void @f() {{\n call void ()* @g()\n ret void\n}}\ndeclare {declared} @g()");
    assert_lines(&call("void"), None, &["call void @g()"]);
    assert_lines(&call("void ()*"), None, &["%1 = call void ()* @g()"]);
}

#[test]
fn alignments_are_filled_in_from_11() {
    let text = "define void @f() {\n %p = alloca i64\n %v = load i64, i64* %p\n ret void\n}";
    assert_lines(text, Some(V10), &["%p = alloca i64", "%v = load i64, i64* %p"]);
    assert_lines(text, Some(V11), &["%p = alloca i64, align 8", "%v = load i64, i64* %p, align 4"]);
}

#[test]
fn floats_round_only_from_23() {
    assert_lines("@f = global float 0.1", Some(V23), &["@f = global float 1.000000e-01"]);
    assert!(llconv_text::parse(b"@f = global float 0.1", Some(V22)).is_err());
    assert_lines("@f = global float 0x7FF0000020000000", Some(V14), &["@f = global float 0x7FF0000020000000"]);
    assert_lines("@f = global double 1234567.0", Some(V4), &["@f = global double 1.234567e+06"]);
    assert_lines("@f = global double 1234567.0", Some(V5), &["@f = global double 0x4132D68700000000"]);
}

#[test]
fn a_value_that_a_release_cannot_name_is_printed_as_a_number() {
    let text = "!n = !{!0}\n!0 = !DIDerivedType(tag: 71, baseType: null, flags: 1048640)";
    assert_lines(
        text,
        Some(V3_9),
        &["!0 = !DIDerivedType(tag: 71, baseType: null, flags: DIFlagArtificial | 1048576)"],
    );
    let named =
        "!0 = !DIDerivedType(tag: DW_TAG_atomic_type, baseType: null, flags: DIFlagArtificial | DIFlagNoReturn)";
    assert_lines(text, Some(V4), &[named]);
}

#[test]
fn called_intrinsics_are_declared_once_for_each_type() {
    let text = "define void @f() {
          %a = call i8 @llvm.umax(i8 1, i8 2)
          %b = call i32 @llvm.umax(i32 1, i32 2)
          ret void
        }";
    assert_lines(text, Some(V22), &["declare i8 @llvm.umax.i8(i8, i8)", "%b = call i32 @llvm.umax.i32(i32 1, i32 2)"]);
}

#[test]
fn a_summary_may_have_fields_that_no_release_has() {
    let parsed = llconv_text::parse(b"^0 = gv: (name: \")\", summaries: ((a: 1)))\n@g = global i8 0", None).unwrap();
    assert!(parsed.module.summary.is_some() && parsed.module.globals.find(b"g").is_some());
}

#[test]
fn a_recorded_use_order_rearranges_predecessors() {
    let text = "define void @f(i1 %c) {\na: br i1 %c, label %end, label %b\nb: br label %end\nend: ret void\n}";
    let mut module = llconv_text::parse(text.as_bytes(), Some(V14)).unwrap().module;
    assert!(printed(&module).contains("; preds = %b, %a"));
    let function = module.globals.find(b"f").unwrap();
    module.globals[function].body_mut().unwrap().use_orders.push((BlockId::new(1), [1, 0].into()));
    assert!(printed(&module).contains("; preds = %a, %b"));
}

#[test]
fn old_debug_descriptors_are_summed_up_in_comments() {
    let text = r#"!n = !{!0}
        !0 = metadata !{i32 786468, null, null, metadata !"int", i32 0, i64 32, i64 16, i64 0, i32 0, i32 5}"#;
    let summary = "; [ DW_TAG_base_type ] [int] [line 0, size 32, align 16, offset 0, enc DW_ATE_signed]\n";
    assert!(reprinted(text, Some(V3_0)).ends_with("; [ DW_TAG_base_type ]\n"));
    assert!(reprinted(text, Some(V3_4)).ends_with(summary));
    let text = r#"!n = !{!0} !0 = !{!"0x24\00int\000\0032\0016\000\000\005", null, null}"#;
    assert!(reprinted(text, Some(V3_6)).ends_with(summary));
}

#[test]
fn a_mask_of_float_classes_is_explained_from_23() {
    let call = |mask: &str| format!("%1 = call i1 @llvm.is.fpclass.f32(float %x, {mask})");
    let text = format!("define void @f(float %x) {{ {} ret void }}", call("/* any */ i32 519"));
    assert_lines(&text, Some(V22), &[&call("i32 519")]);
    assert_lines(&text, Some(V23), &[&call("/* (nan inf) */ i32 519")]);
}

#[test]
fn in_2_x_an_only_member_is_returned_for_its_aggregate() {
    let text = "define { i32 } @f() { ret i32 7 }";
    assert_lines(text, None, &["%1 = insertvalue %0 undef, i32 7, 0", "ret %0 %1"]);
}
