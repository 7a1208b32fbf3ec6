//! Hands each expected section of `translate/tests/cases` to its real release.
//!
//! Every section must pass `llvm-as` and `opt`'s verifier. One without a warning must also do what the case says:
//!
//! | Line | Means |
//! | --- | --- |
//! | `; returns: 42` | The status of `@main`. A case that defines `@main` must have this line |
//! | `; shows: TEXT`, `; never: TEXT` | The assembly has, or lacks, this text, with white space collapsed |
//! | `; opt: FLAGS`, `; llc: FLAGS` | `opt` runs first if it has flags |
//! | `; with: FILE.c` | A file beside the case, which `c++` compiles into the program as C |
//!
//! Where its release has only `llvm-as` and `llvm-dis`, they must take it as text and as our bitcode.
//! There, and where the release is not installed, its `@main` is translated for the nearest that is, and run there.
//! `LLCONV_CASE` picks the cases whose names contain it.

use std::path::{Path, PathBuf};
use std::{env, fs};

use llconv::{Module, Options, Release};

use crate::llvm::{Llvm, assemblers, installed};

struct Case {
    path: PathBuf,
    text: String,
}

/// What is expected for one target.
struct Section<'a> {
    release: Release,
    options: Vec<&'a str>,
    text: &'a str,
}

impl Case {
    fn values<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        self.text.lines().filter_map(move |line| line.strip_prefix("; ")?.strip_prefix(key)?.strip_prefix(": "))
    }

    fn flags<'a>(&'a self, tool: &'a str) -> Vec<&'a str> {
        self.values(tool).flat_map(str::split_whitespace).collect()
    }

    fn check_assembly(&self, llvm: &Llvm, bitcode: &[u8], mode: &[&str]) -> Result<(), String> {
        if self.values("shows").chain(self.values("never")).next().is_none() {
            return Ok(());
        }
        let collapsed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let assembly = llvm.try_run("llc", &[mode, &self.flags("llc")].concat(), bitcode)?;
        let assembly = collapsed(&String::from_utf8_lossy(&assembly));
        let missing = self.values("shows").find(|text| !assembly.contains(&collapsed(text)));
        let unwanted = self.values("never").find(|text| assembly.contains(&collapsed(text)));
        match (missing, unwanted) {
            (Some(text), _) => Err(format!("the assembly lacks `{text}`")),
            (_, Some(text)) => Err(format!("the assembly has `{text}`")),
            _ => Ok(()),
        }
    }

    fn check_status(&self, llvm: &Llvm, bitcode: &[u8], mode: &[&str]) -> Result<(), String> {
        let can_run = cfg!(all(target_arch = "x86_64", target_os = "linux"));
        let Some(expected) = self.values("returns").next().filter(|_| can_run) else { return Ok(()) };
        let sources: Vec<PathBuf> = self.values("with").map(|name| self.path.with_file_name(name)).collect();
        let sources: Vec<&Path> = sources.iter().map(PathBuf::as_path).collect();
        let status = llvm.try_execute(bitcode, &[mode, &self.flags("llc")].concat(), &sources)?.status;
        if status.code() == expected.parse().ok() { Ok(()) } else { Err(format!("the program ended with {status}")) }
    }

    fn check(&self, section: &Section<'_>, llvm: &Llvm) -> Result<(), String> {
        let mode: &[&str] = if section.options.contains(&"opaque") { &["-opaque-pointers"] } else { &[] };
        let mut bitcode = llvm.try_run("llvm-as", mode, section.text.as_bytes())?;
        llvm.try_run("opt", mode, &bitcode)?;
        if section.is_in_doubt() {
            return Ok(());
        }
        if !self.flags("opt").is_empty() {
            bitcode = llvm.try_run("opt", &[mode, &self.flags("opt")].concat(), &bitcode)?;
        }
        self.check_assembly(llvm, &bitcode, mode)?;
        self.check_status(llvm, &bitcode, mode)
    }

    /// Native code and flags concern the section's own release, so cases with those wait for it.
    fn check_elsewhere(&self, section: &Section<'_>, llvm: &Llvm) -> Result<(), String> {
        let is_particular = ["with", "opt", "llc"].iter().any(|key| self.values(key).next().is_some());
        if section.is_in_doubt() || is_particular || self.values("returns").next().is_none() {
            return Ok(());
        }
        let module = Module::read_as(section.text.as_bytes(), Some(section.release));
        let translated = module.and_then(|module| module.translate(&Options::new(llvm.release.into()))?.0.to_bitcode());
        self.check_status(llvm, &translated.map_err(|error| error.to_string())?, &[])
    }
}

impl Section<'_> {
    fn check_both_forms(&self, llvm: &Llvm) -> Result<(), String> {
        // Android's readers have the intrinsics of a later release.
        if self.options.contains(&"android") {
            return Ok(());
        }
        llvm.try_run("llvm-as", &[], self.text.as_bytes())?;
        let module = Module::read_as(self.text.as_bytes(), Some(self.release));
        let bitcode = module.and_then(|module| module.assemble()?.0.to_bitcode());
        let text = llvm.try_run("llvm-dis", &[], &bitcode.map_err(|error| error.to_string())?)?;
        llvm.try_run("llvm-as", &[], &text).map(drop)
    }

    fn is_in_doubt(&self) -> bool {
        self.text.lines().any(|line| line.starts_with("; Warning: "))
            || self.options.iter().any(|option| *option == "nvvm" || option.starts_with("keep="))
    }
}

fn sections(expected: &str) -> impl Iterator<Item = Section<'_>> {
    expected.split(";;; to ").skip(1).filter_map(|section| {
        let (request, text) = section.split_once('\n')?;
        let mut words = request.split(' ');
        let release = words.next()?.parse().unwrap();
        (!text.starts_with("; Refused: ")).then(|| Section { release, options: words.collect(), text })
    })
}

#[test]
fn each_expected_section_is_valid_and_does_what_its_case_says() {
    let (installed, wanted) = (installed(), env::var("LLCONV_CASE").unwrap_or_default());
    let assemblers: Vec<Llvm> = assemblers().into_iter().filter(|llvm| !llvm.is_whole()).collect();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../translate/tests/cases");
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "ll"));
    paths.retain(|path| path.file_name().is_some_and(|name| name.to_string_lossy().contains(&wanted)));
    paths.sort();
    let (mut failures, mut met, mut total) = (Vec::new(), 0, 0);
    for path in paths {
        let expected = fs::read_to_string(path.with_extension("expected")).unwrap();
        let case = Case { text: fs::read_to_string(&path).unwrap(), path };
        let name = case.path.file_stem().unwrap().display();
        let has_main = case.text.lines().any(|line| line.starts_with("define ") && line.contains("@main("));
        assert!(!has_main || case.values("returns").next().is_some(), "{name} does not say what `@main` returns");
        for section in sections(&expected) {
            let later = installed.iter().find(|llvm| llvm.release >= section.release);
            let llvm = later.or(installed.last()).unwrap();
            let is_own = llvm.release == section.release;
            let checked = if is_own { case.check(&section, llvm) } else { case.check_elsewhere(&section, llvm) };
            let assembler = assemblers.iter().find(|llvm| llvm.release == section.release);
            let checked = assembler.map_or(Ok(()), |llvm| section.check_both_forms(llvm)).and(checked);
            failures.extend(checked.err().map(|complaint| format!("{name} to {}: {complaint}", section.release)));
            (met, total) = (met + usize::from(is_own || assembler.is_some()), total + 1);
        }
    }
    println!("{met} of {total} sections met their own release");
    assert!(total > 0 && failures.is_empty(), "{}", failures.join("\n"));
}
