//! `extract`, `wrap` and `unwrap`, which copy bitcode without reading its IR.

use std::fs;

use super::arguments::{Extract, Files, Wrap};
use super::failure::Failure;
use super::input::{InputFile, told};
use super::output;
use crate::Wrapper;

pub fn extract(command: &Extract, quiet: bool) -> Result<(), Failure> {
    let input = InputFile::open(&command.input)?;
    let members = told(input.input().members(command.member.as_deref())?);
    output::create_folder(&command.output)?;
    for member in &members {
        let path = command.output.join(&member.file_name);
        // A link of that name could lead out of the folder.
        if path.is_symlink() {
            fs::remove_file(&path).map_err(|error| Failure::io(output::shown(&path), &error))?;
        }
        output::write_bitcode(&path, &[&member.bytes])?;
    }
    if !quiet {
        let plural = if members.len() == 1 { "" } else { "s" };
        output::tell(format_args!("wrote {} module{plural} to {}", members.len(), output::shown(&command.output)));
    }
    Ok(())
}

/// A wrapper that is there is replaced. Android's keeps its compiler version and optimisation level.
pub fn wrap(command: &Wrap) -> Result<(), Failure> {
    let input = InputFile::open(&command.files.input)?;
    let wrapped = Wrapper::split(&input.bytes).and_then(|(old, raw)| {
        let wrapper = match (command.android_api, old) {
            (Some(api), Some(old)) => Wrapper::android_with(api, old.compiler_version(), old.optimization_level()),
            (Some(api), None) => Wrapper::android(api),
            (None, _) => Wrapper::apple(&crate::read_triple(raw)?),
        };
        wrapper.wrap(raw)
    });
    output::write_bitcode(&command.files.output, &[wrapped.map_err(|error| input.input().blame(error))?])
}

pub fn unwrap(command: &Files) -> Result<(), Failure> {
    let input = InputFile::open(&command.input)?;
    output::write_bitcode(
        &command.output,
        &[Wrapper::split(&input.bytes).map_err(|error| input.input().blame(error))?.1],
    )
}
