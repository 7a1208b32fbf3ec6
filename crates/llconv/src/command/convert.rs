//! `convert`, `dis` and `as`, on one input.

use std::io;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use super::arguments::{Convert, Rewrite};
use super::failure::{Failure, USAGE};
use super::input::{self, InputFile, told};
use super::{batch, files, output};
use crate::convert::Translated;
use crate::outcome::Outcome;
use crate::{Error, Output, Target};

/// Closes the input first, since Windows cannot replace a file that is mapped.
pub fn write(translated: &Translated, file: InputFile, path: &Path, as_text: bool) -> Result<(), Failure> {
    let label = file.input().label();
    drop(file);
    match translated {
        Translated::Module(module) if as_text => {
            let mut unprintable = None;
            let written = output::write(path, |out| {
                module.write_text(&label, out).map_err(|error| {
                    let kind = error.kind();
                    if kind != io::ErrorKind::InvalidData {
                        return error;
                    }
                    unprintable = Some(Error::unprintable(error));
                    kind.into()
                })
            });
            unprintable.map_or(written, |error| Err(error.about(&label, &[]).into()))
        }
        Translated::Module(module) => {
            output::write_bitcode(path, &module.to_bitcode_pieces().map_err(|error| error.about(&label, &[]))?)
        }
        Translated::Container(bytes) => output::write_bitcode(path, &[bytes]),
    }
}

/// Writes the only output of this process. Freeing a large module takes a while, so that is left to the exit.
fn finish(translated: Translated, file: InputFile, path: &Path, as_text: bool) -> Result<(), Failure> {
    write(&ManuallyDrop::new(translated), file, path, as_text)
}

/// Writes the file that `--report` names.
pub fn write_report<'o>(
    path: Option<&Path>,
    target: Target,
    outcomes: impl IntoIterator<Item = &'o Outcome>,
) -> Result<(), Failure> {
    let Some(path) = path else { return Ok(()) };
    output::write(path, |out| out.write_all(crate::json::report(target, outcomes).as_bytes()))
}

pub fn tell_summary(outcome: &Outcome, quiet: bool) {
    outcome.warnings.iter().for_each(output::tell);
    outcome.summary().filter(|_| !quiet).into_iter().for_each(output::tell);
}

pub fn convert(command: &Convert, quiet: bool) -> Result<(), Failure> {
    let names_text = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "ll");
    let mut options = command.conversion.options(&mut input::read)?;
    let (destination, kind) = command.destination()?;
    options.as_text |= destination.is_some_and(names_text);
    options.output = kind.unwrap_or(Output::Module);
    let (input, path) = match (&command.inputs[..], destination, &command.out_dir) {
        (_, _, Some(folder)) => return batch::convert(command, &options, folder, quiet),
        ([input], Some(path), _) if !input.is_dir() => (input, path),
        _ => return Err(Failure::new(USAGE, "several inputs, or a folder, need --out-dir in place of -o")),
    };
    if kind.is_none() && names_container(input, path) {
        options.output = Output::Container;
    }
    InputFile::process(input, &options, |file| {
        check_not_overwritten(&file, input, path)?;
        let (translated, outcome) = file.input().translate(&options)?;
        // The report goes first, so that the output stays untouched if either cannot be written.
        write_report(command.report.as_deref(), options.target, [&outcome])?;
        let is_new_container =
            matches!(translated, Translated::Container(_)) && !output::is_standard(path) && !path.exists();
        finish(translated, file, path, options.as_text)?;
        if is_new_container {
            files::make_executable_like(input, path).map_err(|error| Failure::io(output::shown(path), &error))?;
        }
        tell_summary(&outcome, quiet);
        Ok(())
    })
}

/// Whether the output's name says that it is a file of the input's kind.
fn names_container(input: &Path, path: &Path) -> bool {
    let is_stream = |path: &Path| {
        output::is_standard(path) || path.starts_with("/dev/fd") || path.parent() == Some(Path::new("/dev"))
    };
    !is_stream(input)
        && !is_stream(path)
        && (input.extension() == path.extension() || files::is_same(input, path))
        && path.extension().is_none_or(|suffix| suffix != "bc" && suffix != "ll")
}

/// A module must not take the place of the app or shader that it came from.
pub fn check_not_overwritten(file: &InputFile, input: &Path, path: &Path) -> Result<(), Failure> {
    if !(file.input().is_read_only() && files::is_same(input, path)) {
        return Ok(());
    }
    let problem = "llconv cannot write such a container, and would leave only the module; name another output";
    Err(Failure::new(USAGE, format_args!("{}: {problem}", output::shown(input))))
}

/// The output that is named, or else the one that `llvm-dis` or `llvm-as` would choose.
fn output_path(command: &Rewrite, old: &str, new: &str) -> PathBuf {
    let input = &command.source.input;
    command
        .output
        .clone()
        .or(output::is_standard(input).then(|| input.clone()))
        .unwrap_or_else(|| files::beside(input, old, new))
}

pub fn disassemble(command: &Rewrite) -> Result<(), Failure> {
    command.source.process(|file, options| {
        let module = told(file.input().part(options)?).read(options)?;
        finish(Translated::Module(Box::new(module)), file, &output_path(command, "bc", "ll"), true)
    })
}

pub fn assemble(command: &Rewrite, quiet: bool) -> Result<(), Failure> {
    command.source.process(|file, options| {
        let (translated, outcome) = told(file.input().part(options)?).assemble(options)?;
        finish(translated, file, &output_path(command, "ll", "bc"), false)?;
        tell_summary(&outcome, quiet);
        Ok(())
    })
}
