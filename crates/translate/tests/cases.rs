//! Translates each `cases/NAME.ll` and compares the results with `cases/NAME.expected`.
//!
//! A case starts with a line such as `; from 14 to 15, 15 typed, 7 strict`. With `declared`, signatures come from
//! `cases/NAME.declared`. A word that starts with `llvm.` is a pattern to expand.
//! Set `LLCONV_BLESS=1` to write what is expected anew.

mod expected;

use std::fs;
use std::path::{Path, PathBuf};

use llconv_ir::{Module, Release};
use llconv_translate::{Options, Pointers, translate};

fn parse(path: &Path, release: Release) -> Module {
    let text = fs::read(path).unwrap();
    llconv_text::parse(&text, Some(release)).unwrap_or_else(|error| panic!("{}: {error:?}", path.display())).module
}

fn options(path: &Path, request: &str) -> Options {
    let mut words = request.split(' ');
    let mut options = Options::new(Release::from_version(words.next().unwrap()).unwrap());
    for word in words {
        match word {
            "typed" => options.pointers = Some(Pointers::Typed),
            "opaque" => options.pointers = Some(Pointers::Opaque),
            "strip" => options.strip_debug = true,
            "android" => options.profile = Some(llconv_translate::Profile::Android(11)),
            "nvvm" => options.profile = Some(llconv_translate::Profile::Nvvm),
            _ if word.starts_with("llvm.") => options.expand.push(word.to_owned()),
            _ if word.starts_with("datalayout=") => {
                options.data_layout = word.split_once('=').map(|(_, text)| text.into())
            }
            _ if word.starts_with("triple=") => options.triple = word.split_once('=').map(|(_, text)| text.into()),
            "strict" => options.strict = true,
            "declared" => options.declarations = Some(parse(&path.with_extension("declared"), options.target)),
            _ => panic!("{}: unknown option {word}", path.display()),
        }
    }
    options
}

fn outcome(mut module: Module, options: &Options) -> String {
    let report = match translate(&mut module, options) {
        Ok(report) => report,
        Err(refusal) => return format!("; Refused: {refusal}\n"),
    };
    assert_eq!(llconv_ir::verify(&module), Ok(()));
    let mut text = Vec::new();
    llconv_text::print(&module, b"case", &mut text).unwrap();
    let entries =
        report.entries.iter().map(|entry| format!("; {:?}: {} ({})\n", entry.kind, entry.construct, entry.count));
    entries.chain([String::from_utf8(text).unwrap()]).collect()
}

fn outcomes(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    let header = text.lines().next().and_then(|line| line.strip_prefix("; from ")?.split_once(" to "));
    let (source, requests) = header.unwrap_or_else(|| panic!("{}: no header", path.display()));
    let module = parse(path, Release::from_version(source).unwrap());
    let section = |request: &str| format!(";;; to {request}\n{}", outcome(module.clone(), &options(path, request)));
    requests.split(", ").map(section).collect::<Vec<_>>().join("\n")
}

#[test]
fn each_case_gives_what_is_expected() {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")).unwrap();
    let mut cases: Vec<PathBuf> = folder.map(|entry| entry.unwrap().path()).collect();
    cases.retain(|path| path.extension().is_some_and(|extension| extension == "ll"));
    assert!(!cases.is_empty());
    let differences: Vec<String> = cases
        .iter()
        .filter_map(|path| expected::difference(&path.with_extension("expected"), &outcomes(path)))
        .collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
