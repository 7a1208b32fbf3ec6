//! What the fuzz targets share.

mod findings;
mod records;
mod words;

use std::io::{self, Write};

use llconv::{Contents, Module};

pub use findings::{guard, note};

/// Changes the module in `data[..size]`, mostly by whole records or words, which gets further than changed bytes do.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let dice = &mut fastrand::Rng::with_seed(seed.into());
    let changed = match llconv::Format::of(&data[..size]) {
        _ if dice.u8(..5) == 0 => None,
        llconv::Format::Bitcode => records::mutate(&data[..size], dice),
        llconv::Format::Text => words::mutate(&data[..size], dice),
        _ => None,
    };
    match changed.filter(|changed| changed.len() <= max_size) {
        Some(changed) => {
            data[..changed.len()].copy_from_slice(&changed);
            changed.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

/// Asks all that `llconv info` and `bcinfo` ask.
pub fn inspect(contents: Contents<'_>) {
    _ = (contents.producer(), contents.compilers(), contents.counts(), contents.has_debug_info());
    _ = (contents.is_render_script(), contents.render_script());
    for instruction in contents.functions().flat_map(|function| function.instructions()) {
        _ = (instruction.opcode(), instruction.callee());
    }
}

/// Prints the module, which may be refused, and checks that no name puts a control character into the text.
pub fn print(module: &Module) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    module.write_text("fuzzed", &mut text).ok()?;
    Terminal.write_all(&text).ok().map(|()| text)
}

/// Takes anything but control characters.
pub struct Terminal;

impl Write for Terminal {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        assert!(!bytes.iter().any(|&byte| byte.is_ascii_control() && byte != b'\n'), "a control character is printed");
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
