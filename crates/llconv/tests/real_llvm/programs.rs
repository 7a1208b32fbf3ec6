//! Whole programs, frozen and generated, through each release.

use std::{env, fs};

use llconv::{Module, Options, Release};

use crate::common::{assert_same_code, fixture, frozen, invalid_modules, release, text_of, translate};
use crate::generator::program;
use crate::llvm::{assemblers, installed};

/// Several releases' `llvm-as` crash on the ThinLTO summaries that they print themselves.
fn without_summary(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.starts_with('^')).collect()
}

#[test]
fn each_release_verifies_our_bitcode_and_text_and_prints_as_we_do() {
    for llvm in assemblers() {
        let mut translated = 0;
        for (path, _) in frozen("printed").into_iter().chain(frozen("programs")) {
            let case = format!("{} to {}", path.display(), llvm.release);
            let module =
                match Module::read(&fs::read(&path).unwrap()).unwrap().translate(&Options::new(llvm.release.into())) {
                    Ok((module, _)) => module,
                    Err(refusal) if refusal.nearest_release().is_some() => continue,
                    Err(error) => panic!("{case}: {error}"),
                };
            llvm.run("llvm-as", &[], without_summary(&text_of(&module)).as_bytes(), &case);
            let text = llvm.disassemble(&module.to_bitcode().unwrap(), &case);
            let theirs = llvm.run("llvm-as", &[], without_summary(&text).as_bytes(), &case);
            assert_same_code(&text_of(&Module::read(&theirs).unwrap()), &llvm.disassemble(&theirs, &case), &case);
            translated += 1;
        }
        assert!(translated >= frozen("programs").len());
    }
}

#[test]
#[cfg_attr(not(all(target_arch = "x86_64", target_os = "linux")), ignore = "the programs are for x86-64 Linux")]
fn translated_programs_print_what_they_printed() {
    for llvm in installed() {
        for (path, _) in frozen("programs") {
            let case = format!("{} to {}", path.display(), llvm.release);
            let name = path.file_name().unwrap().to_str().unwrap().split(['.', '@']).next().unwrap();
            let bitcode =
                translate(Module::read(&fs::read(&path).unwrap()).unwrap(), llvm.release).to_bitcode().unwrap();
            assert_eq!(
                llvm.execute(&bitcode, &case),
                fs::read_to_string(fixture(&format!("programs/{name}.out"))).unwrap(),
                "{case}"
            );
        }
    }
}

/// With LLVM 22 installed, the first answer is that of the program untouched.
#[test]
#[cfg_attr(not(all(target_arch = "x86_64", target_os = "linux")), ignore = "the programs are for x86-64 Linux")]
fn generated_programs_behave_the_same_by_way_of_any_release() {
    let (installed, releases) = (installed(), Release::all().collect::<Vec<_>>());
    for seed in 0..env::var("LLCONV_SEEDS").map_or(33, |count| count.parse().unwrap()) {
        let (text, detour) = (program(seed..seed + 1, "22"), releases[seed as usize % releases.len()]);
        // The oldest releases get a warning or a refusal for these, which `random_programs` allows for.
        if text.contains("fp128") || text.contains("musttail") {
            continue;
        }
        let case = format!("seed {seed} by way of {detour}");
        let module = Module::read_as(text.as_bytes(), Some(release("22"))).unwrap();
        let newest = installed.last().unwrap();
        let expected = match newest.release >= release("22") {
            true => newest.execute(text.as_bytes(), &case),
            false => newest.execute(&translate(module.clone(), newest.release).to_bitcode().unwrap(), &case),
        };
        let away = Module::read(&translate(module, detour).to_bitcode().unwrap()).unwrap();
        for llvm in &installed {
            assert_eq!(
                llvm.execute(&translate(away.clone(), llvm.release).to_bitcode().unwrap(), &case),
                expected,
                "{case}"
            );
        }
    }
}

#[test]
fn llvm_rejects_what_our_verifier_rejects() {
    let installed = installed();
    let newest = installed.last().unwrap();
    for (_, text) in invalid_modules() {
        assert!(
            !newest.attempt("llvm-as", &[], text.as_bytes()).status.success(),
            "LLVM {} accepts\n{text}",
            newest.release
        );
    }
}
