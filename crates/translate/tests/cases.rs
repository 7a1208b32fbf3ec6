//! Translates each `cases/NAME.ll` and compares the results with `cases/NAME.expected`.
//!
//! A case starts with a line such as `; from 14 to 15, 15 typed, 7 strict`. With `declared`, signatures come from
//! `cases/NAME.declared`. A word that starts with `llvm.` is a pattern to expand, and `keep=PATTERN` one to keep.
//! A profile follows its release, as in `18 nvvm arch=sm_100 cuda=12.9`.
//! A line `;* COUNT TEXT` stands for the text that many times, with the numbers for `$n` and `$next`.
//! With `cramped`, last, the module may hardly grow.
//!
//! The lines after it say what real LLVM must make of each section: see `llconv/tests/real_llvm/cases.rs`.
//! Set `LLCONV_BLESS=1` to write what is expected anew.

mod expected;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, panic};

use llconv_ir::limits::Allowance;
use llconv_ir::{Module, Release};
use llconv_translate::{End, Libnvvm, Options, Pointers, Profile, Qir, Row, all_rules, translate};

fn parse(path: &Path, release: Release) -> Module {
    let repeated = |line: &str| match line.strip_prefix(";* ").and_then(|rest| rest.split_once(' ')) {
        Some((count, line)) => (0..count.parse().unwrap())
            .map(|n: u32| line.replace("$next", &(n + 1).to_string()).replace("$n", &n.to_string()))
            .collect(),
        None => line.to_owned(),
    };
    let text: String = fs::read_to_string(path).unwrap().split_inclusive('\n').map(repeated).collect();
    llconv_text::parse(text.as_bytes(), Some(release))
        .unwrap_or_else(|error| panic!("{}: {error:?}", path.display()))
        .module
}

fn options(path: &Path, request: &str) -> Options {
    let mut words = request.split(' ');
    let mut options = Options::new(Release::from_version(words.next().unwrap()).unwrap());
    options.as_text = true;
    let setting = |key: &str| request.split(' ').find_map(|word| word.strip_prefix(key));
    for word in words {
        match word {
            "typed" => options.pointers = Some(Pointers::Typed),
            "opaque" => options.pointers = Some(Pointers::Opaque),
            "strip" => options.strip_debug = true,
            "android" => options.profile = Some(Profile::Android(11)),
            "nvvm" => {
                let profile = Profile::Nvvm(Libnvvm::new(setting("arch="), setting("cuda=")).unwrap());
                assert_eq!(profile.release(), options.target, "{}", path.display());
                options.profile = Some(profile)
            }
            "spir" => options.profile = Some(Profile::Spir),
            "qir-1" => options.profile = Some(Profile::Qir(Qir::One)),
            "qir-2" => options.profile = Some(Profile::Qir(Qir::Two)),
            _ if word.starts_with("arch=") || word.starts_with("cuda=") => {}
            _ if word.starts_with("keep=") => options.keep.push(word["keep=".len()..].to_owned()),
            _ if word.starts_with("llvm.") => options.expand.push(word.to_owned()),
            _ if word.starts_with("datalayout=") => {
                options.data_layout = word.split_once('=').map(|(_, text)| text.into())
            }
            _ if word.starts_with("triple=") => options.triple = word.split_once('=').map(|(_, text)| text.into()),
            "strict" => options.strict = true,
            "deny-warnings" => options.deny_warnings = true,
            "assemble" => options.assemble = true,
            "cramped" => {}
            "declared" => options.declarations = Some(parse(&path.with_extension("declared"), options.target)),
            _ => panic!("{}: unknown option {word}", path.display()),
        }
    }
    options
}

/// The section that is expected, and the codes of the rules that were applied.
fn outcome(mut module: Module, path: &Path, request: &str) -> (String, Vec<&'static str>) {
    if request.ends_with(" cramped") {
        module.allowance = Allowance::of(1000);
    }
    let report = match translate(&mut module, &options(path, request)) {
        Ok(report) => report,
        Err(refusal) => {
            return (
                format!(
                    ";;; to {request}
; Refused: {refusal}
"
                ),
                vec![refusal.rule.code],
            );
        }
    };
    assert_eq!(llconv_ir::verify(&module), Ok(()), "{} to {request}", path.display());
    let mut text = Vec::new();
    llconv_text::print(&module, b"case", &mut text).unwrap();
    let mut section = format!(
        ";;; to {request}
"
    );
    section.extend(report.consumer_options.iter().map(|option| format!("; Option: {option}\n")));
    for entry in &report.entries {
        let kind = if entry.rule.end == End::Dropped { "Dropped" } else { "Warning" };
        section += &format!(
            "; {kind}: {} ({})
",
            entry.construct, entry.count
        );
    }
    (section + str::from_utf8(&text).unwrap(), report.rules().map(|rule| rule.code).collect())
}

fn outcomes(path: &Path) -> (Vec<String>, Vec<Vec<&'static str>>) {
    let text = fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let header = text.lines().next().and_then(|line| line.strip_prefix("; from ")?.split_once(" to "));
    let (source, requests) = header.unwrap_or_else(|| panic!("{}: no header", path.display()));
    let mut module = parse(path, Release::from_version(source).unwrap());
    llconv_ir::repair::drop_invalid_debug_info(&mut module);
    assert_eq!(llconv_ir::verify(&module), Ok(()), "{}", path.display());
    requests.split(", ").map(|request| outcome(module.clone(), path, request)).unzip()
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")
}

#[test]
fn each_case_gives_what_is_expected() {
    let mut cases: Vec<PathBuf> = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path()).collect();
    cases.retain(|path| path.extension().is_some_and(|extension| extension == "ll"));
    assert!(!cases.is_empty());
    let difference = |path: &PathBuf| match panic::catch_unwind(|| outcomes(path).0.join("\n")) {
        Ok(actual) => expected::difference(&path.with_extension("expected"), &actual),
        Err(_) => Some(format!("{} panicked", path.display())),
    };
    let differences: Vec<String> = cases.iter().filter_map(difference).collect();
    assert!(
        differences.is_empty(),
        "{}",
        differences.join(
            "
"
        )
    );
}

#[test]
fn each_rule_is_applied_by_the_case_that_it_names() {
    let mut applied = HashMap::new();
    let mut is_applied = |rule: &Row| {
        let codes = || outcomes(&folder().join(rule.case).with_extension("ll")).1.concat();
        applied.entry(rule.case).or_insert_with(codes).contains(&rule.code)
    };
    let rules = all_rules();
    let idle: Vec<&str> = rules.filter(|rule| !is_applied(rule)).map(|rule| rule.code).collect();
    assert!(idle.is_empty(), "no case applies {idle:?}");
}

#[test]
fn each_rule_has_a_code_of_its_own() {
    let mut seen = HashSet::new();
    for rule in all_rules() {
        assert!(rule.code.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-')), "{}", rule.code);
        assert!(seen.insert(rule.code), "two rules are called {}", rule.code);
    }
}
