//! Files that real releases wrote.

use std::fs;

use llconv::{LazyModule, Module, Release};

use crate::common::{assert_same_code, fixture, frozen, release, text_of, translate};

fn all() -> impl Iterator<Item = (String, Vec<u8>, Release)> {
    let files = frozen("printed").into_iter().chain(frozen("programs"));
    files.map(|(path, release)| (path.display().to_string(), fs::read(path).unwrap(), release))
}

#[test]
fn every_release_is_told_from_its_bitcode() {
    for (name, bytes, release) in all() {
        assert_eq!(Module::read(&bytes).unwrap().release(), release, "{name}");
    }
    assert!(Release::all().all(|release| all().any(|file| file.2 == release)), "each release needs a fixture");
}

#[test]
fn text_is_what_llvm_dis_printed() {
    for (path, _) in frozen("printed") {
        let ours = text_of(&Module::read(&fs::read(&path).unwrap()).unwrap());
        let theirs = fs::read_to_string(path.with_extension("ll")).unwrap();
        ours.lines().zip(theirs.lines()).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "{}", path.display()));
        assert_eq!(ours.len(), theirs.len(), "{}", path.display());
    }
}

#[test]
fn text_that_llvm_dis_printed_reads_as_its_bitcode_does() {
    for (path, release) in frozen("printed") {
        let text = fs::read_to_string(path.with_extension("ll")).unwrap();
        let module = Module::read_as(text.as_bytes(), Some(release)).unwrap();
        assert_same_code(&text_of(&module), &text, &path.display().to_string());
    }
}

#[test]
fn rewritten_bitcode_holds_the_same_in_about_the_same_space() {
    for (name, bytes, release) in all() {
        let module = Module::read(&bytes).unwrap();
        let written = module.to_bitcode().unwrap();
        let reread = Module::read(&written).unwrap();
        assert_eq!(reread.release(), release, "{name}");
        assert_same_code(&text_of(&reread), &text_of(&module), &name);
        assert!(written.len() < bytes.len() * 5 / 4, "{name}: {} bytes became {}", bytes.len(), written.len());
    }
}

#[test]
fn programs_go_to_every_release() {
    let defined = |module: &Module| -> Vec<String> {
        module.contents().functions().filter(|function| !function.is_declaration()).map(|f| f.name().into()).collect()
    };
    for name in ["llvm_2_7@2.7", "c_features.O2g@23", "cxx_runtime.O2g@11"] {
        let module = Module::read(&fs::read(fixture(&format!("programs/{name}.bc"))).unwrap()).unwrap();
        for target in Release::all() {
            let output = Module::read(&translate(module.clone(), target).to_bitcode().unwrap()).unwrap();
            output.verify().unwrap();
            assert_eq!(output.release(), target, "{name}");
            assert!(defined(&module).iter().all(|function| defined(&output).contains(function)), "{name} to {target}");
            assert_eq!(output.contents().has_debug_info(), module.contents().has_debug_info(), "{name} to {target}");
        }
    }
}

#[test]
fn our_bitcode_names_its_release_and_llconv() {
    let module = translate(Module::read(b"@g = global i8 0").unwrap(), release("14"));
    let module = Module::read(&module.to_bitcode().unwrap()).unwrap();
    assert!(module.contents().producer().unwrap().starts_with("LLVM14 llconv"));
}

#[test]
fn functions_decode_one_at_a_time_and_in_any_order() {
    for name in ["llvm_2_7@2.7", "cxx_runtime.O2g@23"] {
        let bytes = fs::read(fixture(&format!("programs/{name}.bc"))).unwrap();
        let (whole, mut lazy) = (Module::read(&bytes).unwrap(), LazyModule::open(&bytes).unwrap());
        let decoded = |lazy: &LazyModule<'_>| lazy.contents().functions().flat_map(|f| f.instructions()).count();
        assert_eq!(llconv::read_triple(&bytes).unwrap(), whole.contents().triple());
        for (index, function) in whole.contents().functions().enumerate().collect::<Vec<_>>().into_iter().rev() {
            assert_eq!(decoded(&lazy), 0);
            let opcodes = lazy.decode_function(index).unwrap().instructions().map(|inst| inst.opcode());
            assert!(opcodes.eq(function.instructions().map(|inst| inst.opcode())), "{name}");
            lazy.release_function(index);
        }
        assert_same_code(&text_of(&lazy.finish().unwrap()), &text_of(&whole), name);
    }
}
