//! Holds the crate's sources to its architecture.

use std::fs;
use std::path::{Path, PathBuf};

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let all = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// Each line outside `facts/` that `is_wrong` picks, with its file.
fn offending(is_wrong: impl Fn(&str) -> bool) -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut found = Vec::new();
    for path in sources(&root).into_iter().filter(|path| !path.starts_with(root.join("facts"))) {
        let text = fs::read_to_string(&path).unwrap();
        found.extend(text.lines().filter(|line| is_wrong(line)).map(|line| format!("{}: {line}", path.display())));
    }
    found
}

#[test]
fn only_facts_and_the_rows_of_rules_name_a_release() {
    let is_release =
        |word: &str| word.strip_prefix('V').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let names_release = |line: &str| line.split(|c: char| !c.is_alphanumeric() && c != '_').any(is_release);
    let found = offending(|line| names_release(line) && !line.contains("] case \""));
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn no_pass_imports_another() {
    let found = offending(|line| line.contains("crate::passes::") && !line.contains("pub(in "));
    assert!(found.is_empty(), "{found:#?}");
}
