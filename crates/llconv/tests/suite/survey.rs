//! `check --to all`.

use std::collections::BTreeSet;
use std::fs;

use llconv::Release;
use serde_json::{Value, json};

use crate::command_line::archive;
use crate::common::fixture;
use crate::scratch::Scratch;

/// Refused before 9, warned of for 9 and 10, lossy up to 17.
const GRADED: &str = "define <vscale x 2 x i64> @widen(<vscale x 2 x i32> %v) {
  %wide = zext nneg <vscale x 2 x i32> %v to <vscale x 2 x i64>
  ret <vscale x 2 x i64> %wide
}
";

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

fn codes<'a>(reasons: impl Iterator<Item = &'a Value>) -> BTreeSet<&'a str> {
    reasons.map(|reason| reason["code"].as_str().unwrap()).collect()
}

fn assert_agrees_with_convert(scratch: &Scratch, arguments: &str) {
    let (survey, mut seen) = (scratch.json(&format!("llconv check {arguments} --to all --json")), Vec::new());
    for row in each(&survey["rows"]) {
        for release in each(&row["releases"]).map(|release| release.as_str().unwrap()) {
            let convert = format!("llconv convert {arguments} --to {release} -o out.bc --report report.json");
            let deciding = codes(each(&row["reasons"]));
            seen.push(release.to_owned());
            if row["verdict"] == "refused" {
                let message = scratch.expect(3, &convert).stderr;
                assert!(deciding.iter().any(|code| message.contains(&format!("[{code}]"))), "{convert}: {message}");
                continue;
            }
            scratch.expect(0, &convert);
            let report: Value = serde_json::from_slice(&scratch.read("report.json")).unwrap();
            let of_kind = |kind: &str| codes(each(&report["losses"]).filter(|loss| loss["kind"] == kind));
            let verdicts = [("warned", of_kind("warning")), ("lossy", of_kind("dropped"))];
            let expected = verdicts.into_iter().find(|it| !it.1.is_empty()).unwrap_or(("clean", BTreeSet::new()));
            assert_eq!((row["verdict"].as_str().unwrap(), deciding), expected, "{convert}");
        }
    }
    assert_eq!(seen, Release::all().map(|release| release.to_string()).collect::<Vec<_>>());
}

#[test]
fn each_row_agrees_with_convert() {
    let scratch = Scratch::new();
    scratch.write("graded.ll", GRADED);
    scratch.write("old.bc", fs::read(fixture("programs/llvm_2_7@2.7.bc")).unwrap());
    scratch.expect(0, "llconv as graded.ll --from 22");
    scratch.write("both.a", archive(&[("old.o", scratch.read("old.bc")), ("graded.o", scratch.read("graded.bc"))]));
    for arguments in ["graded.ll", "graded.bc --deny-warnings", "old.bc", "both.a"] {
        assert_agrees_with_convert(&scratch, arguments);
    }
    assert_eq!(scratch.json("llconv check both.a --to all --json")["rows"][0]["reasons"][0]["member"], "graded.o");
}

#[test]
fn releases_with_the_same_answer_share_a_row() {
    let scratch = Scratch::new();
    scratch.write("graded.ll", GRADED);
    let printed = scratch.expect(0, "llconv check graded.ll --from 22 --to all").stdout;
    let starts = [
        "graded.ll: LLVM 22",
        "  2.7 to 8    refused",
        "  9 to 10     warned",
        "  11 to 17    lossy",
        "  18 to 23    clean",
    ];
    assert!(printed.lines().count() == 5 && printed.lines().zip(starts).all(|it| it.0.starts_with(it.1)), "{printed}");
    assert!(printed.contains("in @widen") && printed.contains("`nneg` flag"), "{printed}");
}

#[test]
fn the_status_tells_whether_any_target_is_reached() {
    let scratch = Scratch::new();
    scratch.write("graded.ll", GRADED);
    scratch.write("broken.ll", "define void @f() {");
    let refused: Value =
        serde_json::from_str(&scratch.expect(3, "llconv check graded.ll --to 7 --json").stdout).unwrap();
    assert_eq!(
        (&refused["rows"][0]["releases"], &refused["rows"][0]["reasons"][0]["function"]),
        (&json!(["7"]), &json!("widen"))
    );
    scratch.expect(0, "llconv check graded.ll --to all --pointers opaque");
    scratch.expect(1, "llconv check broken.ll --to all");
    scratch.expect(2, "llconv check graded.ll --to all --report report.json");
    scratch.expect(2, "llconv convert graded.ll --to all -o out.bc");
}
