//! Telling the release from the text.

use llconv_ir::Release::{self, *};

use crate::assert_lines;

fn guess(text: &str) -> (Release, bool) {
    let parsed = llconv_text::parse(text.as_bytes(), None).unwrap();
    (parsed.module.release, parsed.guessed)
}

#[test]
fn the_oldest_release_that_fits_is_taken() {
    let cases = [
        ("@g = global i8 0", V2_7),
        ("%Qubit = type opaque\ndeclare void @h(%Qubit*)", V3_0),
        ("%a = type { i8 }\ndeclare void @llvm.memory.barrier(i1, i1, i1, i1, i1)", V2_7),
        ("%a = type { i8 }\n%b = type { i8 }", V3_0),
        ("target datalayout = \"e-m:e\"", V3_5),
        ("@g = global i8* getelementptr (i8, i8* null, i32 1)", V3_7),
        ("!0 = !DIExpression(DW_OP_constu, 1, DW_OP_plus)", V5),
        ("declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)", V7),
        ("declare i8 @llvm.smax.i8(i8, i8)", V12),
        ("@g = global ptr null", V15),
        ("declare void @f(i8* captures(none))", V20),
    ];
    for (text, release) in cases {
        assert_eq!(guess(text), (release, true), "{text}");
    }
}

#[test]
fn the_producer_counts_if_the_syntax_fits_it() {
    let with_ident = |ident: &str, rest: &str| guess(&format!("!llvm.ident = !{{!0}}\n!0 = !{{!\"{ident}\"}}\n{rest}"));
    assert_eq!(with_ident("Debian clang version 11.0.1-2", ""), (V11, false));
    assert_eq!(with_ident("clang version 11.0.1", "@g = global i8 poison"), (V12, true));
    assert_eq!(with_ident("Apple clang version 11.0.0", ""), (V3_6, true));
}

#[test]
fn mixed_dialects_are_read_as_their_newest_part() {
    let text = "define i32 @f(i32* %p, ptr %q) {
          %a = getelementptr i32* %p, i32 1
          %v = volatile load i32* %a
          call i32 (i8*, ...)* @printf(i8* bitcast (i32* @g to i8*), i32 %v)
          ret i32 %v
        }
        @g = global i32 0
        declare i32 @printf(ptr, ...)";
    let parsed = llconv_text::parse(text.as_bytes(), None).unwrap();
    assert_eq!((parsed.module.release, parsed.fits), (V15, None));
    let lines = [
        "%a = getelementptr i32, ptr %p, i32 1",
        "%v = load volatile i32, ptr %a, align 4",
        "%1 = call i32 (ptr, ...) @printf(ptr @g, i32 %v)",
    ];
    assert_lines(text, None, &lines);
}

#[test]
fn pointers_are_typed_while_the_text_and_the_release_allow() {
    assert_lines("@g = global i8* null", Some(V16), &["@g = global i8* null"]);
    assert_lines("@g = global i8* null", Some(V17), &["@g = global ptr null"]);
    assert_lines("@g = global i8* null\n@h = global ptr @g", Some(V15), &["@g = global ptr null"]);
}
