//! ThinLTO summaries.

use std::fs;

use llconv::{ErrorKind, Module, Options, Release};

use crate::common::{fixture, release, text_of, translate};

fn summary(module: &Module) -> Vec<String> {
    text_of(module).lines().filter(|line| line.starts_with('^')).map(str::to_owned).collect()
}

fn reread(module: &Module) -> Module {
    Module::read(&module.to_bitcode().unwrap()).unwrap()
}

fn clangs(release: &str) -> Module {
    Module::read(&fs::read(fixture(&format!("printed/thinlto@{release}.bc"))).unwrap()).unwrap()
}

#[test]
fn made_anew_within_a_release_a_summary_is_clangs() {
    for name in ["12", "16", "20"] {
        let original = clangs(name);
        let remade = reread(&translate(original.clone(), original.release()));
        summary(&remade).iter().zip(summary(&original)).skip(1).for_each(|(ours, theirs)| assert_eq!(*ours, theirs));
        assert_eq!(summary(&remade).len(), summary(&original).len());
    }
}

#[test]
fn every_definition_has_its_summary_in_every_release() {
    let definitions = |module: &Module| summary(module).iter().filter(|line| line.contains("summaries:")).count();
    let original = clangs("20");
    for target in Release::all().filter(|&target| target >= release("4")) {
        let translated = reread(&translate(original.clone(), target));
        assert_eq!(definitions(&translate(translated, release("20"))), definitions(&original), "{target}");
    }
}

#[test]
fn text_and_bitcode_hold_the_same_summary() {
    for target in Release::all().filter(|&target| target >= release("7")) {
        let written = reread(&translate(clangs("20"), target));
        assert!(summary(&written).iter().all(|line| !line.contains("gv: (guid:")), "{target}");
        let parsed = Module::read_as(text_of(&written).as_bytes(), Some(target)).unwrap();
        assert_eq!(summary(&parsed), summary(&written), "{target}");
    }
}

#[test]
fn the_hash_tells_modules_apart_by_their_names_too() {
    let hash = |name: &str| {
        let text = format!("@{name} = global i8 0\n^0 = module: (path: \"a.o\", hash: (1, 2, 3, 4, 5))");
        summary(&reread(&translate(Module::read(text.as_bytes()).unwrap(), release("14")))).remove(0)
    };
    assert_eq!(hash("a"), hash("a"));
    assert_ne!(hash("a"), hash("b"));
}

#[test]
fn a_module_with_a_summary_names_its_source_as_llvms_reader_needs() {
    let module = Module::read(b"@a = global i8 0\n^0 = module: (path: \"a.o\", hash: (1, 2, 3, 4, 5))").unwrap();
    assert!(text_of(&reread(&translate(module, release("14")))).contains("source_filename = \"<unknown>\""));
}

#[test]
fn a_combined_index_is_printed_as_llvm_does_and_is_never_emptied() {
    let bytes = fs::read(fixture("summaries/index@22.bc")).unwrap();
    let printed = fs::read_to_string(fixture("summaries/index@22.ll")).unwrap();
    let expected: Vec<&str> = printed.lines().filter(|line| line.starts_with('^')).collect();
    assert_eq!(summary(&Module::read(&bytes).unwrap()), expected);
    assert_eq!(summary(&reread(&Module::read_as(printed.as_bytes(), Some(release("22"))).unwrap())), expected);
    let error = llconv::convert(&bytes, &Options::new(release("18").into())).unwrap_err();
    assert_eq!((error.kind(), error.code()), (ErrorKind::Refused, "combined-index"));
}

#[test]
fn memory_profiles_and_stack_safety_are_printed_as_llvm_does_and_kept_within_a_release() {
    let module = Module::read(&fs::read(fixture("summaries/analyses@22.bc")).unwrap()).unwrap();
    let printed = fs::read_to_string(fixture("summaries/analyses@22.ll")).unwrap();
    let expected: Vec<&str> = printed.lines().filter(|line| line.starts_with('^')).collect();
    assert_eq!(summary(&module), expected);
    assert_eq!(summary(&reread(&translate(module, release("22"))))[1..], expected[1..]);
}

#[test]
fn a_control_character_in_a_name_is_escaped() {
    let module =
        Module::read(br#"^0 = module: (path: "a.o", hash: (0, 0, 0, 0, 0)) ^1 = gv: (name: "a\1Bb")"#).unwrap();
    assert!(summary(&module)[1].contains(r#"(name: "a\1Bb")"#));
}
