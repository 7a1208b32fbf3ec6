//! `--keep-names`: one entry of a folder whose copy is to stand in for it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::failure::Failure;
use super::input::InputFile;
use super::{convert, files, output};
use crate::convert::Translated;
use crate::outcome::Outcome;
use crate::{Error, Format, Options, Output};

/// What a symbolic link within `root` points to in the copy, which lies in `folder`.
/// None for a link to a file outside, which is treated as that file.
pub fn link_target(link: &Path, root: &Path, folder: &Path) -> Option<PathBuf> {
    let written = fs::read_link(link).ok()?;
    let (Ok(target), Ok(root)) = (link.canonicalize(), root.canonicalize()) else { return Some(written) };
    match target.strip_prefix(root) {
        Ok(_) if written.is_relative() => Some(written),
        Ok(within) => std::path::absolute(folder.join(within)).ok(),
        Err(_) => target.is_dir().then_some(target),
    }
}

pub fn link(target: &Path, path: &Path) -> Result<(), Failure> {
    path.parent().map_or(Ok(()), output::create_folder)?;
    _ = fs::remove_file(path);
    #[cfg(unix)]
    let made = std::os::unix::fs::symlink(target, path);
    #[cfg(windows)]
    let made = match path.with_file_name(target).is_dir() {
        true => std::os::windows::fs::symlink_dir(target, path),
        false => std::os::windows::fs::symlink_file(target, path),
    };
    #[cfg(not(any(unix, windows)))]
    let made = fs::hard_link(path.with_file_name(target), path);
    made.map_err(|error| Failure::io(output::shown(path), &error))
}

/// None for a file that has no IR, or that only looked as if it had.
fn translate(file: &InputFile, options: &Options) -> Result<Option<(Translated, Outcome)>, Error> {
    let input = file.input();
    let is_bare = !matches!(Format::of(input.bytes), Format::Container(_));
    if !is_bare && !input.is_translated_whole(options) {
        if input.members(None).is_ok() {
            output::tell(format_args!("warning: {}: it is copied as it is, with the bitcode in it", input.label()));
        }
        return Ok(None);
    }
    match input.translate(options) {
        Err(error) if !is_bare && error.code() == "not-one-module" => Ok(None),
        // Scanners for C++ end in `.ll` too.
        Err(error)
            if error.code() == "invalid-syntax"
                || (error.code() == "invalid-container" && input.members(None).is_err()) =>
        {
            output::tell(format_args!("warning: {}: it is copied as it is: {error}", input.label()));
            Ok(None)
        }
        outcome => outcome.map(Some),
    }
}

/// Translates a file into one of its own kind, or else copies it. Either keeps its permissions and its time, so that a
/// build tool finds nothing to make again.
pub fn file(source: &Path, path: &Path, options: &Options) -> Result<Option<Outcome>, Failure> {
    let blame = |path: &Path| {
        let name = output::shown(path);
        move |error: io::Error| Failure::io(name, &error)
    };
    let metadata = fs::metadata(source).map_err(blame(source))?;
    let is_text = Format::of(&files::head(source)) == Format::Text;
    let options = &Options { as_text: is_text, output: Output::Container, ..options.clone() };
    path.parent().map_or(Ok(()), output::create_folder)?;
    let write_translation = |file: InputFile| match translate(&file, options)? {
        Some((translated, outcome)) => convert::write(&translated, file, path, is_text).map(|()| Some(outcome)),
        None => Ok(None),
    };
    let may_be_ir = !is_text || source.extension().is_some_and(|suffix| suffix == "ll");
    let outcome = if may_be_ir { InputFile::process(source, options, write_translation)? } else { None };
    if outcome.is_none() && !files::is_same(source, path) {
        let mut original = File::open(source).map_err(blame(source))?;
        output::write(path, |out| io::copy(&mut original, out).map(drop))?;
    }
    let keep = || {
        File::options().read(true).write(cfg!(windows)).open(path)?.set_modified(metadata.modified()?)?;
        fs::set_permissions(path, metadata.permissions())
    };
    keep().map_err(blame(path)).map(|()| outcome)
}
