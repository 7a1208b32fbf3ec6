//! `convert`, `dis` and `as`.

use std::path::{Path, PathBuf};

use llconv::{LossKind, Module, Options, Report, Target};

use crate::arguments::{Convert, Pointers, Reading, Rewrite, Translation};
use crate::failure::Failure;
use crate::files::{self, Input};

pub fn options(target: Target, flags: &Translation) -> Result<Options, Failure> {
    let mut options = Options::new(target);
    options.strict = flags.strict;
    options.strip_debug = flags.strip_debug;
    options.pointers = flags.pointers.map(|pointers| match pointers {
        Pointers::Typed => llconv::Pointers::Typed,
        Pointers::Opaque => llconv::Pointers::Opaque,
    });
    options.expand = flags.expand.clone();
    options.triple = flags.triple.clone();
    options.data_layout = flags.datalayout.clone();
    options.declarations =
        flags.declare.as_deref().map(|path| Input::open(path)?.module(&Reading::default())).transpose()?;
    Ok(options)
}

fn write_module(input: &Input, module: Module, path: &Path, as_text: bool) -> Result<(), Failure> {
    if as_text {
        files::write(path, |out| module.write_text(&input.name, out))?;
    } else {
        files::write_bitcode(path, &module.to_bitcode().map_err(|error| input.failure(&error))?)?;
    }
    // The process is about to end, and freeing a large module takes a while.
    std::mem::forget(module);
    Ok(())
}

fn summary(report: &Report) -> String {
    let list = |kind: LossKind| {
        let losses = report.losses().iter().filter(|loss| loss.kind == kind);
        losses.map(|loss| format!("{} ({})", loss.construct, loss.count)).collect::<Vec<_>>().join(", ")
    };
    format!("dropped {}; warnings {}", list(LossKind::Dropped), list(LossKind::Warning))
}

pub fn convert(command: &Convert, quiet: bool) -> Result<(), Failure> {
    let input = Input::open(&command.source.input)?;
    let options = options(command.to, &command.translation)?;
    let (module, report) =
        input.module(&command.source.reading)?.translate(&options).map_err(|error| input.failure(&error))?;
    let as_text = command.text || command.output.extension().is_some_and(|extension| extension == "ll");
    write_module(&input, module, &command.output, as_text)?;
    if !quiet && !report.losses().is_empty() {
        eprintln!("{}: {}", input.name, summary(&report));
    }
    Ok(())
}

/// The output that `llvm-dis` or `llvm-as` would choose.
fn default_output(input: &Path, old: &str, new: &str) -> PathBuf {
    if files::is_standard(input) {
        return input.to_owned();
    }
    let mut name = if input.extension().is_some_and(|extension| extension == old) {
        input.with_extension("")
    } else {
        input.to_owned()
    };
    name.as_mut_os_string().push(format!(".{new}"));
    name
}

pub fn disassemble(command: &Rewrite) -> Result<(), Failure> {
    let input = Input::open(&command.source.input)?;
    let output = command.output.clone().unwrap_or_else(|| default_output(&command.source.input, "bc", "ll"));
    write_module(&input, input.module(&command.source.reading)?, &output, true)
}

pub fn assemble(command: &Rewrite) -> Result<(), Failure> {
    let input = Input::open(&command.source.input)?;
    let output = command.output.clone().unwrap_or_else(|| default_output(&command.source.input, "ll", "bc"));
    let module = input.module(&command.source.reading)?;
    let options = Options::new(module.release().into());
    let (module, _) = module.translate(&options).map_err(|error| input.failure(&error))?;
    write_module(&input, module, &output, false)
}
