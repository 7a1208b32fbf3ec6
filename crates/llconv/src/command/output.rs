//! Output files, where `-` is a standard stream.

use std::fs;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use super::failure::{Failure, USAGE};
use super::files;
use crate::printable::printable;

/// Linux takes large, aligned writes in large pages, at half the cost for each byte.
const BUFFER_BYTES: usize = 256 << 10;

/// Fills its buffer to the brim, so that each write starts at a multiple of its size.
struct Aligned<W: Write>(BufWriter<W>);

impl<W: Write> Write for Aligned<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let room = BUFFER_BYTES - self.0.buffer().len() % BUFFER_BYTES;
        self.0.write(&bytes[..bytes.len().min(room)])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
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

pub fn write_bitcode(path: &Path, pieces: &[impl AsRef<[u8]>]) -> Result<(), Failure> {
    if is_standard(path) && io::stdout().is_terminal() {
        return Err(Failure::new(USAGE, "bitcode is not written to a terminal; name a file with -o, or ask for text"));
    }
    write(path, |out| pieces.iter().try_for_each(|piece| out.write_all(piece.as_ref())))
}

pub fn write(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let fill = |out: &mut dyn Write| {
        let mut buffered = Aligned(BufWriter::with_capacity(BUFFER_BYTES, out));
        contents(&mut buffered).and_then(|()| buffered.flush())
    };
    if is_standard(path) {
        return fill(&mut io::stdout().lock()).map_err(|error| Failure::io("<stdout>", &error));
    }
    files::write(path, fill).map_err(|error| Failure::io(shown(path), &error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Default)]
    struct Writes(Vec<Vec<u8>>);

    impl Write for Writes {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.push(bytes.to_vec());
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn every_write_but_the_last_fills_the_buffer() {
        let sizes = [1, BUFFER_BYTES - 1, 3 * BUFFER_BYTES, 0, 70_000, BUFFER_BYTES, 2 * BUFFER_BYTES + 5];
        let pieces: Vec<Vec<u8>> = sizes.into_iter().zip(0..).map(|(size, byte)| vec![byte; size]).collect();
        let mut out = Aligned(BufWriter::with_capacity(BUFFER_BYTES, Writes::default()));
        pieces.iter().for_each(|piece| out.write_all(piece).unwrap());
        let Writes(writes) = out.0.into_inner().unwrap();
        assert!(writes.concat() == pieces.concat());
        let lengths: Vec<usize> = writes.iter().map(Vec::len).collect();
        assert_eq!(lengths, [[BUFFER_BYTES; 7].as_slice(), &[70_005]].concat());
    }
}
