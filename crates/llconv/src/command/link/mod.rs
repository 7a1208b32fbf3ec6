//! `link` and `ld.llconv`: runs a linker on translated copies of the inputs that are too new for it.

mod coff;
mod copies;
mod darwin;
mod folder;
mod gnu;
mod linker;
mod process;
mod response;
mod script;

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use crate::rewrite::linking::Linking;
use crate::{Options, Release, Target};

use crate::command::failure::{Failure, USAGE};
use copies::Copies;
use linker::{Flavour, Linker};
use response::Arguments;

const LINKER_VARIABLE: &str = "LLCONV_LINKER";
const TARGET_VARIABLE: &str = "LLCONV_TO";

/// Whether a program of this name is a linker, as `ld.llconv` and `x86_64-linux-gnu-ld.llconv` are.
pub fn is_linker_name(program: &Path) -> bool {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    let name = name.strip_suffix(env::consts::EXE_SUFFIX).unwrap_or(&name);
    name.ends_with("ld.llconv") || name.ends_with("ld64.llconv")
}

/// `ld.llconv`, all of whose arguments are the linker's.
pub fn as_linker(arguments: &[OsString]) -> Result<u8, Failure> {
    let program = env::var_os(LINKER_VARIABLE).filter(|name| !name.is_empty() && !is_linker_name(name.as_ref()));
    let unset = || Failure::new(USAGE, format_args!("set {LINKER_VARIABLE} to the real linker, such as ld.lld-14"));
    link(&program.ok_or_else(unset)?, arguments, None, false)
}

pub fn link(program: &OsStr, given: &[OsString], to: Option<Target>, quiet: bool) -> Result<u8, Failure> {
    let linker = Linker::new(program.into(), given);
    let arguments = Arguments::expand(given, linker.flavour);
    let (mut copies, mut settings) = (Copies::new(quiet), None);
    // Inputs may name more inputs, so the arguments are gone through until all that they lead to is prepared.
    let rewritten = loop {
        let mut rewritten = arguments.clone();
        match linker.flavour {
            Flavour::Coff => coff::substitute(&mut rewritten, &mut copies),
            Flavour::Darwin => darwin::substitute(&mut rewritten, &mut copies)?,
            Flavour::Gnu | Flavour::Wasm => gnu::substitute(&mut rewritten, &linker, &mut copies)?,
        }
        if !copies.has_pending() {
            break rewritten;
        }
        let (options, linking) = match &settings {
            Some(settings) => settings,
            None => settings.insert(choose_settings(&linker, &arguments, to)?),
        };
        copies.prepare_pending(options, linking)?;
    };
    if copies.is_empty() && !arguments.has_read_a_pipe {
        return process::hand_over(&linker.program, given);
    }
    if !copies.is_empty() && arguments.texts().any(|text| text.to_string_lossy().contains("thinlto-index-only")) {
        let reason =
            "a distributed ThinLTO link would index temporary copies; translate its inputs with `llconv convert`";
        return Err(Failure::new(USAGE, reason));
    }
    let status = process::run(&linker.program, &rewritten.pack(&mut copies)?, copies.workspace())?;
    listings(&arguments).iter().for_each(|listing| copies.name_originals_in(listing.as_ref()));
    drop(copies);
    Ok(process::pass_on(status))
}

fn choose_settings(linker: &Linker, arguments: &Arguments, to: Option<Target>) -> Result<(Options, Linking), Failure> {
    let variable = env::var(TARGET_VARIABLE).ok().filter(|name| !name.is_empty() && to.is_none());
    let plugin = gnu::llvm_plugin(arguments);
    let target = match to.or(variable.map(|name| name.parse()).transpose()?) {
        Some(target) => Some(target),
        None => linker.release(plugin.as_deref())?.map(Target::from),
    };
    let name = crate::command::output::shown(linker.program.as_ref());
    let lacks_release =
        format!("it holds bitcode, and {name} does not say which LLVM it reads; give --to, or set {TARGET_VARIABLE}");
    let linking = Linking {
        reads_embedded: plugin.is_some()
            && target.is_some_and(|target| linker::plugin_reads_embedded(target.release())),
        reads_fat_lto: plugin.is_some()
            || arguments.texts().any(|text| text.to_string_lossy().ends_with("-fat-lto-objects")),
        lacks_release: target.is_none().then_some(lacks_release),
    };
    Ok((Options::new(target.unwrap_or(Release::LATEST.into())), linking))
}

/// The files in which the linker lists its inputs. A build tool would look for the copies that they name.
fn listings(arguments: &Arguments) -> Vec<OsString> {
    let mut files = arguments.values(&["dependency-file", "Map", "map", "dependency_info", "why-extract"]);
    files.extend(arguments.texts().filter_map(|text| coff::value(text, "map").or(coff::value(text, "lldmap"))));
    files
}
