//! Output files, where `-` is a standard stream.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use crate::failure::{Failure, USAGE};

pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The text with its control characters escaped, for a terminal.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// A path as messages show it.
pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

pub fn print(text: &str) -> Result<(), Failure> {
    write(Path::new("-"), |out| out.write_all(text.as_bytes()))
}

/// Writes a line to standard error, which may be closed.
pub fn tell(line: impl std::fmt::Display) {
    _ = writeln!(io::stderr(), "{line}");
}

pub fn create_folder(path: &Path) -> Result<(), Failure> {
    fs::create_dir_all(path).map_err(|error| Failure::io(shown(path), &error))
}

pub fn write_bitcode(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    if is_standard(path) && io::stdout().is_terminal() {
        return Err(Failure::new(USAGE, "bitcode is not written to a terminal; name a file with -o, or ask for text"));
    }
    write(path, |out| out.write_all(bytes))
}

/// Writes a whole file or none: the old one stays until the new one is complete.
pub fn write(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let fill = |out: &mut dyn Write| {
        let mut buffered = BufWriter::new(out);
        contents(&mut buffered).and_then(|()| buffered.flush())
    };
    if is_standard(path) {
        return fill(&mut io::stdout().lock()).map_err(|error| Failure::io("<stdout>", &error));
    }
    let written = match fs::metadata(path) {
        // A device or a pipe cannot be replaced.
        Ok(existing) if !existing.is_file() => File::create(path).and_then(|mut file| fill(&mut file)),
        Ok(existing) => fs::canonicalize(path).and_then(|target| replace(&target, Some(existing.permissions()), fill)),
        Err(_) => replace(path, None, fill),
    };
    written.map_err(|error| Failure::io(shown(path), &error))
}

fn replace(
    path: &Path,
    permissions: Option<fs::Permissions>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Unlike the library's own temporary files, this one gets the permissions of any new file.
    let mut temporary = tempfile::Builder::new().prefix(".llconv-").make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        temporary.as_file().set_permissions(permissions)?;
    }
    fill(temporary.as_file_mut())?;
    temporary.persist(path).map(drop).map_err(|error| error.error)
}
