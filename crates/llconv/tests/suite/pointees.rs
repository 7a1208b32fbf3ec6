//! The pointee types of optimised code, beside those that clang wrote while it still had them.

use std::fs;

use llconv::{Module, Options};

use crate::common::{fixture, release, text_of};

fn for_llvm_14(name: &str, strip_debug: bool) -> String {
    let module = Module::read(&fs::read(fixture(&format!("pointees/{name}"))).unwrap()).unwrap();
    let mut options = Options::new(release("14").into());
    options.strip_debug = strip_debug;
    text_of(&module.translate(&options).unwrap().0)
}

/// Each function's name and pointer types.
fn signatures(text: &str) -> Vec<Vec<&str>> {
    let is_kept = |word: &&str| word.starts_with('@') || word.contains('*');
    let definitions = text.lines().filter(|line| line.starts_with("define "));
    definitions.map(|line| line.split([' ', '(', ')', ',']).filter(is_kept).collect()).collect()
}

fn structs(text: &str) -> Vec<&str> {
    let mut lines: Vec<&str> = text.lines().filter(|line| line.contains(" = type ")).collect();
    lines.sort_unstable();
    lines
}

#[test]
fn debug_info_gives_the_types_that_clang_gave() {
    let theirs = text_of(&Module::read(&fs::read(fixture("pointees/shapes.O2@14.bc")).unwrap()).unwrap());
    assert_eq!(signatures(&theirs).len(), 11);
    for strip_debug in [false, true] {
        let ours = for_llvm_14("shapes.O2g@22.bc", strip_debug);
        assert_eq!(signatures(&ours), signatures(&theirs));
        assert_eq!(structs(&ours), structs(&theirs));
        assert!(!ours.contains("getelementptr inbounds i8,"), "{ours}");
        assert_eq!(ours.contains("!dbg"), !strip_debug);
    }
}

#[test]
fn enums_of_rust_keep_their_names_sizes_and_tags() {
    let ours = for_llvm_14("enums.O2g@22.bc", true);
    let expected = [
        r#"%"core::option::Option<&pointees::Account>" = type { %"pointees::Account"* }"#,
        r#"%"core::option::Option<f64>" = type { i64, double }"#,
        r#"%"pointees::Account" = type { i64, %"core::option::Option<&pointees::Account>", i8 }"#,
        r#"%"pointees::Event" = type { i8, [1 x i64] }"#,
    ];
    assert_eq!(structs(&ours), expected);
    assert_eq!(signatures(&ours)[0], ["@amount", r#"%"pointees::Event"*"#]);
}

#[test]
fn types_that_debug_info_nests_without_end_are_cut_short() {
    let within = [
        "tag: DW_TAG_structure_type, name: \"s\", elements: !{!DIDerivedType(tag: DW_TAG_member, baseType: INNER)}",
        "tag: DW_TAG_array_type, baseType: INNER, elements: !{!DISubrange(count: 1)}",
    ];
    for (fields, step) in within.into_iter().zip([2, -2]) {
        let mut text =
            "target datalayout = \"e\"\n@g = global ptr null\n!llvm.module.flags = !{!0}\n!llvm.dbg.cu = !{!1}
            !0 = !{i32 2, !\"Debug Info Version\", i32 3}
            !1 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !DIFile(filename: \"a\", directory: \"\"))
            !2 = distinct !DISubprogram(name: \"f\", unit: !1, spFlags: DISPFlagDefinition)
            !4 = !DIBasicType(name: \"int\", size: 32)
            !3000 = !DIBasicType(name: \"int\", size: 32)\n"
                .to_owned();
        for n in (6..3000).step_by(2) {
            let fields = fields.replace("INNER", &format!("!{}", n + step)).replace("\"s\"", &format!("\"s{n}\""));
            text += &format!("!{n} = distinct !DICompositeType({fields}, size: 32)\n");
            text += &format!("!{} = !DILocalVariable(name: \"v\", scope: !2, type: !{n})\n", n + 1);
        }
        let module = Module::read_as(text.as_bytes(), Some(release("22"))).unwrap();
        let (translated, _) = module.translate(&Options::new(release("14").into())).unwrap();
        assert!(text_of(&translated).contains("@g = global i8* null"));
    }
}
