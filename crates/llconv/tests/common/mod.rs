//! What the suite and the tests against real LLVM share.

use std::fs;
use std::path::{Path, PathBuf};

use llconv::{Module, Options, Release, Target};

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// Each `NAME@RELEASE.bc` in a folder of fixtures.
pub fn frozen(folder: &str) -> Vec<(PathBuf, Release)> {
    let mut paths: Vec<PathBuf> = fs::read_dir(fixture(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "bc"));
    paths.sort();
    assert!(!paths.is_empty());
    let release = |path: &Path| path.file_stem().unwrap().to_str().unwrap().split('@').nth(1).unwrap().parse().unwrap();
    paths.into_iter().map(|path| (path.clone(), release(&path))).collect()
}

pub fn release(name: &str) -> Release {
    name.parse().unwrap()
}

#[track_caller]
pub fn translate(module: Module, target: impl Into<Target>) -> Module {
    module.translate(&Options::new(target.into())).unwrap().0
}

pub fn text_of(module: &Module) -> String {
    let mut text = Vec::new();
    module.write_text("<stdin>", &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// Compares two modules' text, but for comments, which tell of use lists, and the name of the source.
#[track_caller]
pub fn assert_same_code(ours: &str, theirs: &str, context: &str) {
    let code = |text: &str| -> Vec<String> {
        let lines = text.lines().map(|line| line.split(" ; ").next().unwrap().trim_end());
        let is_code =
            |line: &&str| !line.is_empty() && !line.starts_with([';', '^']) && !line.starts_with("source_filename");
        lines.filter(is_code).map(str::to_owned).chain(["<end>".to_owned()]).collect()
    };
    code(ours).iter().zip(&code(theirs)).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "{context}"));
}

/// Each module of `invalid.ll`, after the words that its message must have.
pub fn invalid_modules() -> Vec<(String, String)> {
    let all = fs::read_to_string(fixture("invalid.ll")).unwrap();
    let cases = all.split("\n;;;").skip(1).map(|case| case.split_once('\n').unwrap());
    cases.map(|(words, text)| (words.trim().to_owned(), text.to_owned())).collect()
}
