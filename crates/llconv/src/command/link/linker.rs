//! Which linker it is: how it takes its arguments, and which LLVM it reads.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::Release;

use crate::command::failure::Failure;
use crate::command::{files, output};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flavour {
    /// `ld.lld`, gold and GNU ld.
    Gnu,
    Wasm,
    Darwin,
    Coff,
}

pub struct Linker {
    pub program: OsString,
    pub flavour: Flavour,
    /// `-flavor NAME`, with which a plain `lld` is told what to be.
    lead: Vec<OsString>,
}

/// Later, the plugin looks in `.llvm.lto` instead of `.llvmbc`.
pub fn plugin_reads_embedded(release: Release) -> bool {
    "17".parse().is_ok_and(|first: Release| release < first)
}

/// The release whose number follows the first of the `marks` that one follows.
fn release_after(text: &str, marks: &[&str]) -> Option<Release> {
    let number = |rest: &str| {
        let version = rest.split(|c: char| !c.is_ascii_digit() && c != '.').next()?.trim_end_matches('.');
        if llconv_ir::Release::is_after_latest(version) { Some(Release::LATEST) } else { version.parse().ok() }
    };
    marks.iter().flat_map(|mark| text.split(mark).skip(1)).find_map(number)
}

impl Linker {
    pub fn new(program: OsString, arguments: &[OsString]) -> Linker {
        let lead = arguments.get(..2).filter(|lead| lead[0] == "-flavor").unwrap_or_default().to_vec();
        let name = lead.get(1).map(OsString::as_os_str).or(Path::new(&program).file_name()).unwrap_or_default();
        let name = name.to_string_lossy().to_lowercase();
        let has = |options: &[&str]| arguments.iter().any(|argument| options.iter().any(|option| argument == option));
        // A script may stand in for the linker under any name.
        let flavour = match () {
            _ if name.contains("wasm") || has(&["wasm32", "wasm64"]) => Flavour::Wasm,
            _ if name.contains("ld64") || name == "darwin" || has(&["-arch", "-platform_version"]) => Flavour::Darwin,
            _ if name.contains("lld-link") || name == "link" || name == "link.exe" => Flavour::Coff,
            _ if !name.contains("ld.") && arguments.iter().any(|text| super::coff::value(text, "out").is_some()) => {
                Flavour::Coff
            }
            _ => Flavour::Gnu,
        };
        Linker { program, flavour, lead }
    }

    fn ask(&self, option: &str) -> Result<String, Failure> {
        let answer = Command::new(&self.program).args(&self.lead).arg(option).stdin(Stdio::null()).output();
        let answer = answer.map_err(|error| cannot_run(&self.program, &error))?;
        Ok(String::from_utf8_lossy(&answer.stdout).into_owned())
    }

    /// lld has it in its version. LLVM's plugin has it in the name of the library that it needs, or in its own version.
    pub fn release(&self, plugin: Option<&Path>) -> Result<Option<Release>, Failure> {
        let of_plugin = || {
            let bytes = files::read(plugin?).ok()?;
            release_after(
                &String::from_utf8_lossy(&bytes),
                &["libLLVM-", "libLLVM.so.", "libLLVMLTO.so.", "\0LLVM_", "LLVM version "],
            )
        };
        Ok(release_after(&self.ask("--version")?, &["LLD "]).or_else(of_plugin))
    }

    /// Where it looks for libraries unasked. lld has no such folders, and GNU ld has them in its default script.
    pub fn default_folders(&self) -> Vec<PathBuf> {
        match self.ask("--version").unwrap_or_default() {
            version if version.starts_with("GNU gold") => vec!["=/lib".into(), "=/usr/lib".into()],
            version if version.starts_with("GNU ld") => {
                super::script::Script::parse(self.ask("--verbose").unwrap_or_default().into_bytes()).folders
            }
            _ => Vec::new(),
        }
    }
}

pub fn cannot_run(program: &OsStr, error: &std::io::Error) -> Failure {
    Failure::io(format_args!("cannot run {}", output::shown(program.as_ref())), error)
}
