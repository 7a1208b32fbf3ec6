//! Holds llconv against the LLVM releases that are installed: `cargo test --test real_llvm`.
//!
//! It looks in the folders of `LLCONV_LLVM`, a list like `PATH`, or without that in `PATH` and `/usr/lib/llvm-*/bin`.

mod common;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::{env, fs};

use common::generator::program;
use common::{assert_same_code, fixture, frozen, invalid_modules, release, text_of, translate};
use llconv::{Module, Options, Release};

struct Llvm {
    release: Release,
    folder: PathBuf,
}

fn installed() -> Vec<Llvm> {
    let folders: Vec<PathBuf> = match env::var_os("LLCONV_LLVM") {
        Some(list) => env::split_paths(&list).collect(),
        None => {
            let debian = Release::all().map(|release| PathBuf::from(format!("/usr/lib/llvm-{release}/bin")));
            env::split_paths(&env::var_os("PATH").unwrap_or_default()).chain(debian).collect()
        }
    };
    let identify = |folder: PathBuf| {
        let version = Command::new(folder.join("llvm-dis")).arg("--version").output().ok()?;
        let version = String::from_utf8(version.stdout).ok()?;
        let number = version.split("LLVM version ").nth(1)?.split(|c: char| !c.is_ascii_digit() && c != '.').next()?;
        Some((number.parse::<Release>().ok()?, folder))
    };
    let found: BTreeMap<Release, PathBuf> = folders.into_iter().filter_map(identify).collect();
    assert!(!found.is_empty(), "no LLVM is installed; name the folder of its llvm-dis in LLCONV_LLVM");
    println!("against {:?}", found.keys());
    found.into_iter().map(|(release, folder)| Llvm { release, folder }).collect()
}

impl Llvm {
    fn attempt(&self, tool: &str, arguments: &[&str], input: &[u8]) -> Output {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, input).unwrap();
        Command::new(self.folder.join(tool))
            .args(arguments)
            .args(["-o", "-"])
            .stdin(file.reopen().unwrap())
            .output()
            .unwrap()
    }

    /// A warning fails too, because LLVM only warns as it drops bad debug info.
    fn run(&self, tool: &str, arguments: &[&str], input: &[u8], case: &str) -> Vec<u8> {
        let output = self.attempt(tool, arguments, input);
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && complaint.is_empty(), "{case}: {tool} {}: {complaint}", self.release);
        output.stdout
    }

    fn disassemble(&self, bitcode: &[u8], case: &str) -> String {
        String::from_utf8(self.run("llvm-dis", &[], bitcode, case)).unwrap()
    }

    /// What a program for x86-64 Linux prints.
    fn execute(&self, bitcode: &[u8], case: &str) -> String {
        let folder = tempfile::tempdir().unwrap();
        let (object, executable) = (folder.path().join("program.o"), folder.path().join("program"));
        fs::write(&object, self.run("llc", &["-O0", "-relocation-model=pic", "-filetype=obj"], bitcode, case)).unwrap();
        let linked =
            Command::new("c++").arg(&object).args(["-no-pie", "-pthread", "-latomic", "-o"]).arg(&executable).status();
        assert!(linked.unwrap().success(), "{case}: linking");
        let output = Command::new(&executable).output().unwrap();
        assert!(output.status.success(), "{case}: {}", output.status);
        String::from_utf8(output.stdout).unwrap()
    }
}

#[test]
fn each_release_verifies_our_bitcode_and_text_and_prints_as_we_do() {
    for llvm in installed() {
        let mut translated = 0;
        for (path, _) in frozen("printed").into_iter().chain(frozen("programs")) {
            let case = format!("{} to {}", path.display(), llvm.release);
            let module =
                match Module::read(&fs::read(&path).unwrap()).unwrap().translate(&Options::new(llvm.release.into())) {
                    Ok((module, _)) => module,
                    Err(refusal) if refusal.nearest_release().is_some() => continue,
                    Err(error) => panic!("{case}: {error}"),
                };
            llvm.run("llvm-as", &[], text_of(&module).as_bytes(), &case);
            let text = llvm.disassemble(&module.to_bitcode().unwrap(), &case);
            let theirs = llvm.run("llvm-as", &[], text.as_bytes(), &case);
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
        let (text, detour) = (program(seed), releases[seed as usize % releases.len()]);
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
