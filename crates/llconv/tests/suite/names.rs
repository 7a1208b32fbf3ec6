//! Names from the input neither steer the terminal nor break out of what we write.

use llconv::{Module, Release};

use crate::command_line::archive;
use crate::common::{release, text_of, translate};
use crate::scratch::Scratch;

/// An escape sequence, its one-character form, a bell, quotes, a line end and a backslash.
const NAME: &str = "\x1b[2J\u{9b}2J\x07\"'\r\n\\z";

/// A module that has the name everywhere.
fn text() -> String {
    let escaped: String = NAME.bytes().map(|byte| format!("\\{byte:02X}")).collect();
    r#"
        source_filename = "NAME"
        target triple = "NAME"
        module asm "NAME"
        %"NAME" = type { i8 }
        @"NAME.g" = global %"NAME" zeroinitializer, section "NAME"
        define ptr @"NAME"(ptr %"NAME") "NAME"="NAME" gc "NAME" {
        "NAME.b":
          call void asm "NAME", ""(), !NAME !0
          %q = getelementptr nuw i8, ptr %"NAME", i64 1
          ret ptr %q
        }
        !NAME = !{!0, !1}
        !llvm.ident = !{!0}
        !\23pragma = !{!0}
        !\23rs_export_var = !{!0}
        !0 = !{!"NAME", !"NAME"}
        !1 = !{i32 786468, null, !"NAME", !"NAME", i32 0, i64 8, i64 8, i64 0, i32 0, i32 5}
    "#
    .replace("NAME", &escaped)
}

#[test]
fn no_command_prints_a_control_character() {
    let scratch = Scratch::new();
    scratch.write("in.ll", text());
    scratch.write("bad.ll", "@g = global i8 @\"\x1b[2J\u{9b}2J\" ; \x1b[2J\u{9b}2J");
    scratch.expect(0, "llconv convert in.ll --from 22 --to 22 -o in.bc");
    scratch.write("in.a", archive(&[("\x1b[2J.o", scratch.read("in.bc")), ("\x07[2J.o", b"BC\xc0\xde".to_vec())]));
    scratch.write("in/\x1b[2J.ll", "nonsense");
    for line in [
        "llconv dis in.bc -o -",
        "llconv dump in.bc",
        "llconv info in.bc",
        "llconv info in.bc --json",
        "llconv info in.a",
        "llconv dis in.a",
        "llconv check in.a",
        "llconv check in.bc --to 7",
        "llconv check in.bc --to 7 --strict",
        "llconv check bad.ll",
        "llconv convert in.a -o out.a",
        "llconv convert in.bc --to 3.4 -S -o -",
        "llconv convert in.bc --to 2.7 -S -o -",
        "llconv convert in.bc --to 7 -o out.bc --report -",
        "llconv convert in --out-dir out",
        "llconv extract in.a -o out --member none",
        "llconv unwrap in/\x1b[2J.ll -o out.bc",
        "bcinfo in.bc",
    ] {
        let finished = scratch.run(line);
        let shown = finished.stdout + &finished.stderr;
        assert!(shown.contains("2J"), "{line}: {shown}");
        assert!(!shown.contains(|c: char| c.is_control() && c != '\n'), "{line}: {shown:?}");
    }
}

#[test]
fn names_come_back_whole_from_json_and_from_text() {
    let scratch = Scratch::new();
    scratch.write("in.ll", text());
    let module = &scratch.json("llconv info in.ll --json")["modules"][0];
    assert_eq!([&module["triple"], &module["renderscript"]["variables"][0]], [NAME, NAME]);

    let module = Module::read_as(text().as_bytes(), Some(release("22"))).unwrap();
    for target in Release::all() {
        let mut printed = Vec::new();
        translate(module.clone(), target).write_text("a\r@x = global i8 0", &mut printed).unwrap();
        let reread = Module::read_as(&printed, Some(target)).unwrap();
        let contents = reread.contents();
        assert_eq!((contents.functions().next().unwrap().name(), contents.counts().variables), (NAME.into(), 1));
        assert!(!printed.contains(&b'\r') && text_of(&reread).contains("!\\1B\\5B2J"), "{target}");
    }
}
