//! Debug info by way of the releases before 3.7, as the DWARF that comes of it.

use std::collections::BTreeSet;
use std::fs;

use llconv::{Module, Release};

use crate::common::{fixture, release, translate};
use crate::llvm::{Llvm, installed};

/// The lines in the table, and the strings.
fn described(llvm: &Llvm, module: Module, case: &str) -> BTreeSet<String> {
    let bitcode = translate(module, llvm.release).to_bitcode().unwrap();
    let assembly = String::from_utf8(llvm.run("llc", &["-O0"], &bitcode, case)).unwrap();
    let fact = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [".loc", _, number, ..] if number != "0" => Some(format!("line {number}")),
        [".asciz", ..] if line.contains("# string offset") => Some(line.split('"').nth(1)?.to_owned()),
        _ => None,
    };
    assembly.lines().filter_map(fact).collect()
}

#[test]
fn lines_and_names_survive_each_schema() {
    let installed = installed();
    let llvm = installed.last().unwrap();
    let module = Module::read(&fs::read(fixture("programs/c_features.O2g@7.bc")).unwrap()).unwrap();
    let before = described(llvm, module.clone(), "as it is");
    assert!(before.contains("main") && before.iter().filter(|fact| fact.starts_with("line ")).count() > 20);
    for detour in Release::all().filter(|&detour| detour < release("3.7")) {
        let away = Module::read(&translate(module.clone(), detour).to_bitcode().unwrap()).unwrap();
        let after = described(llvm, away, &format!("by way of {detour}"));
        let lost: Vec<_> = before.difference(&after).collect();
        // 2.7 has no list for variables that are optimised away.
        let allowed = if detour == release("2.7") { before.len() / 10 } else { 0 };
        assert!(lost.len() <= allowed, "by way of {detour}: {lost:?}");
    }
}
