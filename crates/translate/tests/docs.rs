//! Generates `docs/translation.md` from the passes' rules. Set `LLCONV_BLESS=1` to write it anew.

mod expected;

use std::cmp::Reverse;
use std::path::Path;

use llconv_ir::{Release, Releases};
use llconv_translate::{End, Row, all_rules};

const INTRODUCTION: &str = "\
# What translation does

What the target lacks, or is [known](coverage.md) to take otherwise, is rewritten, dropped, passed on with a warning,
or refused. `llconv check IN --to TARGET` says which of these losses and refusals a module would meet. Reports and
errors name each by its code.

This page is generated from the passes: `LLCONV_BLESS=1 cargo test -p llconv-translate --test docs`.
";

const SECTIONS: [(End, &str, &str); 4] = [
    (
        End::Rewritten,
        "Rewritten",
        "The target says it another way. The program does the same, though it may be slower.",
    ),
    (End::Dropped, "Dropped", "Each is counted in the report, and `--strict` refuses it."),
    (
        End::PassedOn,
        "Passed on with a warning",
        "Only the consumer can know whether it works. `--deny-warnings` and `--strict` refuse it.",
    ),
    (End::Refused, "Refused", "`llconv` exits with status 3 and writes nothing."),
];

fn targets(releases: Releases) -> String {
    match (releases.first, releases.last) {
        (Release::OLDEST, Release::LATEST) => "any".to_owned(),
        (Release::OLDEST, last) => format!("up to {last}"),
        (first, Release::LATEST) => format!("from {first}"),
        _ => releases.to_string(),
    }
}

fn section((end, title, summary): (End, &str, &str)) -> String {
    let mut rules: Vec<&Row> = all_rules().filter(|rule| rule.end == end).collect();
    rules.sort_by_key(|rule| (Reverse(rule.targets.last), rule.targets.first));
    let row = |rule: &&Row| {
        format!("| `{}` | {} | {} | {} |\n", rule.code, targets(rule.targets), rule.construct, rule.detail)
    };
    let rows: String = rules.iter().map(row).collect();
    format!("\n## {title}\n\n{summary}\n\n| Code | Targets | Construct | Result |\n| --- | --- | --- | --- |\n{rows}")
}

#[test]
fn the_page_is_current() {
    let page = INTRODUCTION.to_owned() + &SECTIONS.map(section).concat();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/translation.md");
    assert_eq!(expected::difference(&path, &page), None);
}
