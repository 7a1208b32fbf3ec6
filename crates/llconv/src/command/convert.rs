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
use crate::{Error, Target};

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
    options.as_text |= command.output.as_ref().is_some_and(names_text);
    let (input, path) = match (&command.inputs[..], &command.output, &command.out_dir) {
        (_, _, Some(folder)) => return batch::convert(command, &options, folder, quiet),
        ([input], Some(path), _) if !input.is_dir() => (input, path),
        _ => return Err(Failure::new(USAGE, "several inputs, or a folder, need --out-dir in place of -o")),
    };
    InputFile::process(input, &options, |file| {
        let (translated, outcome) = file.input().translate(&options)?;
        // The report goes first, so that the output stays untouched if either cannot be written.
        write_report(command.report.as_deref(), options.target, [&outcome])?;
        finish(translated, file, path, options.as_text)?;
        tell_summary(&outcome, quiet);
        Ok(())
    })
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
