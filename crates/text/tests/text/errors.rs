//! What errors say, and where.

use llconv_ir::Release::{self, *};
use llconv_ir::Site;

fn error(text: &str, from: Option<Release>) -> String {
    llconv_text::parse(text.as_bytes(), from).unwrap_err().to_string()
}

#[test]
fn errors_say_where_and_what() {
    let cases = [
        ("\n@é", "2:1: expected a name or number after `@`"),
        ("@\"é\" = global i8 oops", "1:18: expected a constant of type `i8`, found `oops`"),
        ("@g = global [2 x i8] [i8 1]", "1:22: `[2 x i8]` has 2 members, but this has 1"),
        ("@g = global i8* @h", "1:17: `@h` is used but never defined"),
        ("@g = global i8 0\n@g = global i8 0", "2:1: `@g` is defined twice"),
        ("@g = global [1 x i8] c\"a", "1:23: this string has no closing quote"),
        ("!0 = !{!1}", "1:8: `!1` is used but never defined"),
        ("!0 = !DIFile(size: 1)", "1:14: `size` is no field of `!DIFile`"),
        ("define i8 @f(i32 %x) {\n ret i8 %x\n}", "2:9: `%x` has type `i32`, but is used as `i8`"),
        ("define void @f() {\n %0 = add i8 1, 1", "2:2: `%0` is out of order: expected the number 1"),
        ("define void @f() {\n add i8 1, 1\n}", "3:1: expected an instruction, found `}`"),
        ("define void @f() {\n br label %gone\n}", "2:11: `%gone` is used but never defined"),
        ("int main() {}", "1:1: expected a definition, such as `define`, `declare`, `@name =` or `!0 =`, found `int`"),
    ];
    for (text, message) in cases {
        assert_eq!(error(text, None), message);
    }
}

#[test]
fn syntax_of_another_release_names_it() {
    assert_eq!(error("@g = global ptr null", Some(V7)), "1:13: `ptr` is syntax of LLVM 13 to 23, not of LLVM 7");
    assert_eq!(
        error("define void @f(i8* %p) { load i8* %p", Some(V14)),
        "1:31: a pointer operand with no type before it is syntax of LLVM 2.7 to 3.6, not of LLVM 14"
    );
}

#[test]
fn utf_16_is_named() {
    for bytes in [&b"\xff\xfe@\0g\0"[..], b"\xfe\xff\0@\0g", b";\0 \0"] {
        assert!(llconv_text::parse(bytes, None).unwrap_err().message.contains("UTF-16"));
    }
}

#[test]
fn definitions_can_be_found_again() {
    let text = "define i8 @f() {\n br label %b\nb: %x = add i8 1, 1\n ret i8 %x\n}\n!n = !{!7}\n!7 = !{}";
    let parsed = llconv_text::parse(text.as_bytes(), None).unwrap();
    let function = parsed.module.globals.find(b"f").unwrap();
    let second = parsed.module.globals[function].body().unwrap().instructions().nth(1).unwrap();
    let node = parsed.module.metadata.named[0].operands[0].unwrap();
    for (site, start) in
        [(Site::Global(function), "@f"), (Site::Instruction(function, second), "%x ="), (Site::Metadata(node), "!7 =")]
    {
        assert_eq!(parsed.locator.offset(text.as_bytes(), site), text.find(start));
    }
}

#[test]
fn nodes_are_the_same_whichever_thread_reads_them() {
    let padding = format!(";{}\n", "-".repeat(300_000));
    let head = "@g = global i8 0, !note !{!\"head\", i8 1, !3}\n!n = !{!1, !2, !4}\n!2 = distinct !{!3, !\"early\"}\n";
    let located = "!DILocation(line: 1, scope: distinct !DISubprogram(name: \"f\"), inlinedAt: !4)";
    let nodes = format!(
        "!0 = !{{}}\n!1 = !{{!0, !2, ptr @g, !{{i8 1}}}}\n!3 = !{{i8 1, !\"tail\"}}\n!4 = distinct {located}\n"
    );
    // In the last two, the last number is not the highest.
    for last in ["", "!700 = !{}\n", "!m = !{!3}\n", "!900 = !{}\n!5 = !{}\n", "!m = !{!900}\n!900 = !{!1}\n!5 = !{}\n"]
    {
        let [alone, together] = ["", &padding].map(|padding| format!("{head}{padding}{nodes}{last}{padding}"));
        assert_eq!(crate::reprinted(together, Some(V22)), crate::reprinted(alone, Some(V22)), "{last}");
    }
}

#[test]
fn errors_and_definitions_are_found_among_nodes_that_another_thread_reads() {
    let padding = format!(";{}\n", "-".repeat(300_000));
    let text = |nodes: &str| format!("!n = !{{!1}}\n!9 = !{{}}\n{padding}!0 = !{{}}\n{nodes}\n{padding}");
    assert_eq!(error(&text("!1 = !{!2}"), None), "5:8: `!2` is used but never defined");
    assert_eq!(error(&text("!1 = !{}\n!9 = !{}"), None), "6:1: `!9` is defined twice");
    assert_eq!(error(&text("!1 = !{}\n!1 = !{}"), None), "6:1: `!1` is defined twice");
    assert_eq!(error(&text("!1 = !{!2}\n!3 = !{}"), None), "5:8: `!2` is used but never defined");
    assert_eq!(error(&text("!1 = !{i8* @g}"), None), "5:12: `@g` is used but never defined");
    assert_eq!(error(&text("!1 = !{i8 oops}"), None), "5:11: expected a constant of type `i8`, found `oops`");

    let text = text("!1 = !{!DIFile(filename: \"a\", directory: \"\"), i7 1}");
    let parsed = llconv_text::parse(text.as_bytes(), None).unwrap();
    let node = parsed.module.metadata.named[0].operands[0].unwrap();
    assert_eq!(parsed.module.release, V3_7);
    assert_eq!(parsed.locator.offset(text.as_bytes(), Site::Metadata(node)), text.find("!1 ="));
    assert!(
        crate::printed(&parsed.module).ends_with("!0 = !{!1, i7 1}\n!1 = !DIFile(filename: \"a\", directory: \"\")\n")
    );
}
