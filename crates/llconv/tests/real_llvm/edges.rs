//! Runs our expansions on the values at which operations tend to go wrong, and compares with what LLVM 22 computes.
//!
//! It takes the cases in `translate/tests/cases` that have a line `; edges:`, and calls their functions `@try.*`.
//! `; edges: i12 as i8 i64` also tries the case with each of these types in the place of the first.
//! Each installed release gets the program twice: as it is translated, and with every intrinsic expanded.
//! With `; detour: TRIPLE` it also gets the expansions that are made for that machine.
//! `LLCONV_CASE` picks the cases whose names contain it.

mod program;

use std::path::Path;
use std::{env, fs};

use llconv::{Module, Options, Release};
use rayon::prelude::*;

use crate::llvm::{Llvm, installed};

/// The case, and the case with each other type that its line names.
fn variants(text: &str) -> Vec<(&str, String)> {
    let Some(line) = text.lines().find_map(|line| line.strip_prefix("; edges:")) else { return Vec::new() };
    let (old, others) = line.trim().split_once(" as ").unwrap_or_default();
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.');
    let with = |new: &str| {
        let words = text.split_inclusive(|c: char| !is_in_word(c));
        let replace = |word: &str| match word.trim_end_matches(|c: char| !is_in_word(c)) == old {
            true => word.replacen(old, new, 1),
            false => word.to_owned(),
        };
        words.map(replace).collect()
    };
    others.split_whitespace().map(|new| (new, with(new))).chain([(old, text.to_owned())]).collect()
}

fn printed(llvm: &Llvm, bitcode: &[u8]) -> Result<String, String> {
    let output = llvm.try_execute(bitcode, &["-O0"], &[])?;
    match output.status.success() {
        true => Ok(String::from_utf8(output.stdout).unwrap()),
        false => Err(format!("the program ended with {}", output.status)),
    }
}

fn compare(llvm: &Llvm, bitcode: &[u8], options: &Options, expected: &str) -> Result<(), String> {
    let translated = Module::read(bitcode).and_then(|module| module.translate(options)?.0.to_bitcode());
    let printed = printed(llvm, &translated.map_err(|error| error.to_string())?)?;
    let mut pairs = printed.lines().chain(["nothing"]).zip(expected.lines().chain(["nothing"]));
    pairs.find(|(got, wanted)| got != wanted).map_or(Ok(()), |(got, wanted)| Err(format!("`{got}`, not `{wanted}`")))
}

/// What each release gets wrong. An error if the reference has no answer.
fn complaints(case: &str, reference: &Llvm, installed: &[Llvm]) -> Result<Vec<String>, String> {
    let bitcode = reference.try_run("llvm-as", &[], program::around(case).as_bytes())?;
    let (expected, mut found) = (printed(reference, &bitcode)?, Vec::new());
    assert!(!expected.is_empty(), "a case has no function to try");
    for llvm in installed {
        let plain = Options::new(llvm.release.into());
        let mut expanding = plain.clone();
        expanding.expand.push("llvm.*".to_owned());
        for (how, options) in [("translated", plain), ("expanded", expanding)] {
            let complaint = compare(llvm, &bitcode, &options, &expected).err();
            found.extend(complaint.map(|complaint| format!("{how} for {}: {complaint}", llvm.release)));
        }
    }
    if let Some(triple) = case.lines().find_map(|line| line.strip_prefix("; detour: ")) {
        let [mut there, mut back] = [(); 2].map(|()| Options::new(reference.release.into()));
        (there.triple, there.expand) = (Some(triple.to_owned()), vec!["llvm.*".to_owned()]);
        back.triple = Some("x86_64-unknown-linux-gnu".to_owned());
        let expanded = Module::read(&bitcode).and_then(|module| module.translate(&there)?.0.to_bitcode()).unwrap();
        found.extend(compare(reference, &expanded, &back, &expected).err().map(|it| format!("for {triple}: {it}")));
    }
    Ok(found)
}

#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
fn expansions_compute_what_llvm_22_does() {
    let (installed, wanted) = (installed(), env::var("LLCONV_CASE").unwrap_or_default());
    let reference = installed.iter().find(|llvm| Ok(llvm.release) == "22".parse::<Release>().map_err(drop));
    let reference = reference.expect("LLVM 22 is not installed");
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../translate/tests/cases");
    let mut programs = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_string_lossy();
        if name.ends_with(".ll") && name.contains(&wanted) {
            let text = fs::read_to_string(&path).unwrap();
            programs.extend(variants(&text).into_iter().map(|(ty, text)| (format!("{name} {ty}"), text)));
        }
    }
    let check = |(name, text): &(String, String)| {
        let complaints = complaints(text, reference, &installed).unwrap_or_else(|complaint| vec![complaint]);
        complaints.iter().map(|complaint| format!("{name}: {complaint}")).collect::<Vec<_>>()
    };
    let failures: Vec<String> = programs.par_iter().flat_map(check).collect();
    println!("{} programs", programs.len());
    assert!((!programs.is_empty() || !wanted.is_empty()) && failures.is_empty(), "{}", failures.join("\n"));
}
