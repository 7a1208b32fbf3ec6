//! Holds the parser and printer against what real releases printed.

use llconv_ir::Release::{self, *};

use crate::reprinted;

pub const SAMPLER: &str = include_str!("../fixtures/sampler.ll");
pub const NEWEST: &str = include_str!("../fixtures/newest.ll");

const PRINTS: &[(Release, &str)] = &[
    (V3_8, include_str!("../fixtures/sampler@3.8.ll")),
    (V7, include_str!("../fixtures/sampler@7.ll")),
    (V12, include_str!("../fixtures/sampler@12.ll")),
    (V15, include_str!("../fixtures/sampler@15.ll")),
    (V20, include_str!("../fixtures/sampler@20.ll")),
    (V23, include_str!("../fixtures/sampler@23.ll")),
    (V23, include_str!("../fixtures/newest@23.ll")),
];

#[test]
fn each_print_comes_back_byte_for_byte() {
    for &(release, text) in PRINTS {
        assert_eq!(reprinted(text, Some(release)), text, "{release}");
    }
}

#[test]
fn each_print_fits_its_release() {
    for &(release, text) in PRINTS {
        let fits = llconv_text::parse(text.as_bytes(), None).unwrap().fits.unwrap();
        assert!(fits.contains(release), "{release} is not in {fits}");
    }
}

#[test]
fn written_text_prints_as_llvm_prints_it() {
    assert_eq!(reprinted(SAMPLER, None), PRINTS[0].1);
    assert_eq!(reprinted(NEWEST, None), PRINTS[6].1);
}

#[test]
fn how_a_file_was_saved_changes_nothing() {
    let variants = [
        SAMPLER.replace('\n', "\r\n"),
        SAMPLER.replace('\n', "\r"),
        format!("\u{feff}{SAMPLER}"),
        SAMPLER.replace("\n  ", "\n\t").replace(", ", ",\t"),
        SAMPLER.trim_end().to_owned(),
        format!("{SAMPLER}\0\0\0"),
    ];
    for variant in variants {
        assert_eq!(reprinted(variant, None), PRINTS[0].1);
    }
    assert!(
        reprinted(b"@\"\xe9\" = constant [1 x i8] c\"\xff\"", None).contains(r#"@"\E9" = constant [1 x i8] c"\FF""#)
    );
}

#[test]
fn equal_locations_are_one_node_even_in_different_functions() {
    let function = |name: &str, lines: [u32; 2]| {
        let [first, second] = lines.map(|line| format!("!dbg !DILocation(line: {line}, scope: !0)"));
        format!("define void @{name}() {{\n  fence acquire, {first}\n  ret void, {second}\n}}\n")
    };
    let functions = [function("f", [1, 2]), function("g", [2, 3]), function("h", [3, 1])].concat();
    let printed = reprinted(functions + "!0 = distinct !DISubprogram(name: \"f\")", Some(V22));
    let nodes: Vec<&str> = printed.lines().filter_map(|line| Some(line.split_once("!dbg ")?.1)).collect();
    assert_eq!(nodes, ["!0", "!2", "!2", "!3", "!3", "!0"]);
}

#[test]
fn a_module_large_enough_for_threads_keeps_its_order() {
    let count = 12_000u64;
    let mut text = "; ModuleID = '<stdin>'\nsource_filename = \"<stdin>\"\n\n@g = global i8 0\n".to_owned();
    for n in 0..count {
        text += &format!("\ndefine i32 @f{n}() {{\n  ret i32 {}, !note !{n}\n}}\n", n * 9973);
    }
    text += "\n";
    for n in 0..count {
        let element = match n % 1000 {
            0 => "ptr @g".to_owned(),
            1 => format!("!\"{}\"", "text ".repeat(20_000)),
            _ => format!("i64 {}", n * n * n),
        };
        text += &format!("!{n} = !{{{element}, !{}, !\"s{}\"}}\n", n / 2, n % 7);
    }
    assert!(reprinted(&text, Some(V22)) == text);
}
