//! Finds LLVM's tools, and runs them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use llconv::Release;

pub struct Llvm {
    pub release: Release,
    folder: PathBuf,
}

/// The releases that can compile: oldest first, and never none.
pub fn installed() -> Vec<Llvm> {
    let whole: Vec<Llvm> = assemblers().into_iter().filter(Llvm::is_whole).collect();
    assert!(!whole.is_empty(), "no LLVM is installed; name the folder of its llvm-dis in LLCONV_LLVM");
    whole
}

/// Those, and the releases of which there is only `llvm-as` and `llvm-dis`.
pub fn assemblers() -> Vec<Llvm> {
    let folders: Vec<PathBuf> = match env::var_os("LLCONV_LLVM") {
        Some(list) => env::split_paths(&list).collect(),
        None => {
            let debian = Release::all().map(|release| PathBuf::from(format!("/usr/lib/llvm-{release}/bin")));
            env::split_paths(&env::var_os("PATH").unwrap_or_default()).chain(debian).collect()
        }
    };
    let identify = |folder: PathBuf| {
        let version = Command::new(folder.join("llvm-dis")).arg("--version").output().ok()?;
        let version = String::from_utf8(version.stdout).ok()?.to_lowercase();
        let number = version.split("llvm version ").nth(1)?.split(|c: char| !c.is_ascii_digit() && c != '.').next()?;
        Some((number.parse::<Release>().ok()?, folder))
    };
    let found: BTreeMap<Release, PathBuf> = folders.into_iter().filter_map(identify).collect();
    println!("against {:?}", found.keys());
    found.into_iter().map(|(release, folder)| Llvm { release, folder }).collect()
}

impl Llvm {
    pub fn is_whole(&self) -> bool {
        ["opt", "llc"].iter().all(|tool| self.folder.join(tool).with_extension(env::consts::EXE_EXTENSION).exists())
    }

    pub fn attempt(&self, tool: &str, arguments: &[&str], input: &[u8]) -> Output {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, input).unwrap();
        Command::new(self.folder.join(tool))
            .args(arguments)
            .args(["-o", "-"])
            .stdin(file.reopen().unwrap())
            .output()
            .unwrap()
    }

    /// A warning fails too, because LLVM only warns as it drops bad debug info or ignores a processor.
    pub fn try_run(&self, tool: &str, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, String> {
        let output = self.attempt(tool, arguments, input);
        match output.status.success() && output.stderr.is_empty() {
            true => Ok(output.stdout),
            false => Err(format!("{tool} {}: {}", self.release, String::from_utf8_lossy(&output.stderr))),
        }
    }

    pub fn run(&self, tool: &str, arguments: &[&str], input: &[u8], case: &str) -> Vec<u8> {
        self.try_run(tool, arguments, input).unwrap_or_else(|complaint| panic!("{case}: {complaint}"))
    }

    pub fn disassemble(&self, bitcode: &[u8], case: &str) -> String {
        String::from_utf8(self.run("llvm-dis", &[], bitcode, case)).unwrap()
    }

    /// Compiles a program for x86-64 Linux, links it with these C files, and runs it.
    pub fn try_execute(&self, bitcode: &[u8], llc_flags: &[&str], sources: &[&Path]) -> Result<Output, String> {
        let folder = tempfile::tempdir().unwrap();
        let (object, executable) = (folder.path().join("program.o"), folder.path().join("program"));
        let flags = [llc_flags, &["-relocation-model=pic", "-filetype=obj"]].concat();
        fs::write(&object, self.try_run("llc", &flags, bitcode)?).unwrap();
        let mut linker = Command::new("c++");
        linker.arg(&object).args(sources.iter().flat_map(|source| [Path::new("-xc"), source]));
        let linked = linker.args(["-O1", "-no-pie", "-pthread", "-latomic", "-o"]).arg(&executable).output().unwrap();
        match linked.status.success() {
            true => Ok(Command::new(&executable).output().unwrap()),
            false => Err(format!("linking: {}", String::from_utf8_lossy(&linked.stderr))),
        }
    }

    /// What a program for x86-64 Linux prints.
    pub fn execute(&self, bitcode: &[u8], case: &str) -> String {
        let output = self.try_execute(bitcode, &["-O0"], &[]).unwrap_or_else(|complaint| panic!("{case}: {complaint}"));
        assert!(output.status.success(), "{case}: {}", output.status);
        String::from_utf8(output.stdout).unwrap()
    }
}
