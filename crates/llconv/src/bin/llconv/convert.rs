//! `convert`, `dis` and `as`, on one input.

use std::path::{Path, PathBuf};

use llconv::{Format, Module, Options, Report, Target};

use crate::arguments::{Convert, Pointers, Reading, Rewrite, Translation};
use crate::failure::{Failure, USAGE};
use crate::input::{Input, Part};
use crate::losses::{self, Outcome};
use crate::{batch, files, output};

pub fn options(target: Target, flags: &Translation) -> Result<Options, Failure> {
    let mut options = Options::new(target);
    options.strict = flags.strict;
    options.deny_warnings = flags.deny_warnings;
    options.strip_debug = flags.strip_debug;
    options.pointers = flags.pointers.map(|pointers| match pointers {
        Pointers::Typed => llconv::Pointers::Typed,
        Pointers::Opaque => llconv::Pointers::Opaque,
    });
    options.expand = flags.expand.clone();
    options.triple = flags.triple.clone();
    options.data_layout = flags.datalayout.clone();
    if let Some(path) = &flags.declare {
        options.declarations = Some(Input::open(path)?.part(&Reading::default())?.read(&Reading::default())?);
    }
    Ok(options)
}

/// A translation that is not written yet.
pub enum Translated {
    Module(Box<Module>),
    Archive(Vec<u8>),
}

impl Translated {
    pub fn write(&self, name: &str, path: &Path, as_text: bool) -> Result<(), Failure> {
        match self {
            Translated::Module(module) if as_text => output::write(path, |out| module.write_text(name, out)),
            Translated::Module(module) => output::write_bitcode(
                path,
                &module.to_bitcode_pieces().map_err(|error| Failure::about(name, &[], &error))?,
            ),
            Translated::Archive(bytes) => output::write_bitcode(path, &[bytes]),
        }
    }
}

pub fn translate_module(part: &Part<'_>, module: Module, options: &Options) -> Result<(Translated, Outcome), Failure> {
    apply(part, module, |module| module.translate(options))
}

fn apply(
    part: &Part<'_>,
    module: Module,
    translate: impl FnOnce(Module) -> Result<(Module, Report), llconv::Error>,
) -> Result<(Translated, Outcome), Failure> {
    let guess = module.release_is_guessed().then(|| module.release());
    let (module, report) = translate(module).map_err(|error| part.failure(&error))?;
    Ok((Translated::Module(Box::new(module)), Outcome { name: part.label.clone(), guess, report }))
}

/// Whether all of the input's modules are translated, and packed as they were.
pub fn is_translated_whole(input: &Input, reading: &Reading, as_text: bool) -> bool {
    let has_several =
        || Format::of(&input.bytes) == Format::Bitcode && input.parts(reading).is_ok_and(|parts| parts.len() > 1);
    reading.member.is_none() && !as_text && (Format::is_archive(&input.bytes) || has_several())
}

pub fn translate(
    input: &Input,
    reading: &Reading,
    options: &Options,
    as_text: bool,
) -> Result<(Translated, Outcome), Failure> {
    if is_translated_whole(input, reading, as_text) {
        let translated =
            llconv::translate_archive(&input.bytes, reading.from, options, |member| input.load_member(member));
        let (bytes, report) = translated.map_err(|error| input.failure(&error))?;
        return Ok((Translated::Archive(bytes), Outcome { name: input.name.clone(), guess: None, report }));
    }
    let part = input.part(reading)?;
    translate_module(&part, part.read(reading)?, options)
}

/// Writes the only output of this process. Freeing a large module takes a while, so that is left to the exit.
fn finish(translated: Translated, input: Input, path: &Path, as_text: bool) -> Result<(), Failure> {
    drop(input.bytes);
    std::mem::ManuallyDrop::new(translated).write(&input.name, path, as_text)
}

fn tell_summary(outcome: &Outcome, quiet: bool) {
    outcome.summary().filter(|_| !quiet).into_iter().for_each(output::tell);
}

pub fn convert(command: &Convert, quiet: bool) -> Result<(), Failure> {
    let names_text = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "ll");
    let as_text = command.text || command.output.as_ref().is_some_and(names_text);
    let mut options = options(command.to, &command.translation)?;
    options.as_text = as_text;
    let (input, path) = match (&command.inputs[..], &command.output, &command.out_dir) {
        (_, _, Some(folder)) => return batch::convert(command, &options, folder, quiet),
        ([input], Some(path), _) if !input.is_dir() => (Input::open(input)?, path),
        _ => return Err(Failure::new(USAGE, "several inputs, or a folder, need --out-dir in place of -o")),
    };
    let (translated, outcome) = translate(&input, &command.reading, &options, as_text)?;
    // The report goes first, so that the output stays untouched if either cannot be written.
    losses::write_report(command.translation.report.as_deref(), command.to, [&outcome])?;
    finish(translated, input, path, as_text)?;
    tell_summary(&outcome, quiet);
    Ok(())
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
    let (input, reading) = (Input::open(&command.source.input)?, &command.source.reading);
    let module = input.part(reading)?.read(reading)?;
    finish(Translated::Module(Box::new(module)), input, &output_path(command, "bc", "ll"), true)
}

pub fn assemble(command: &Rewrite, quiet: bool) -> Result<(), Failure> {
    let (input, reading) = (Input::open(&command.source.input)?, &command.source.reading);
    let part = input.part(reading)?;
    let module = part.read(reading)?;
    let (translated, outcome) = apply(&part, module, Module::assemble)?;
    finish(translated, input, &output_path(command, "ll", "bc"), false)?;
    tell_summary(&outcome, quiet);
    Ok(())
}
