//! Splits and joins bitcode by its top-level blocks, without decoding them.
//!
//! Modules come together in two ways. A linker lays whole files end to end, each with its own magic. LLVM's writer
//! can also put several modules behind one magic, where they share the string table that follows them.

use crate::budget::Budget;
use crate::bytes::{slice_at, u32_at};
use crate::kind::BITCODE_MAGIC;
use crate::wrapper::{self, APPLE_ALIGNMENT, Wrapper};
use crate::{Error, Kind};
use std::borrow::Cow;

const MODULE_BLOCK: u8 = 8;
const IDENTIFICATION_BLOCK: u8 = 13;
const STRING_TABLE_BLOCK: u8 = 23;
const SYMBOL_TABLE_BLOCK: u8 = 25;
const BLOCK_HEADER_SIZE: usize = 8;

#[derive(Clone, Copy)]
struct Block<'a> {
    id: u8,
    bytes: &'a [u8],
}

/// The whole top-level blocks of raw bitcode, up to the first thing that is not one.
fn blocks(bitcode: &[u8]) -> impl Iterator<Item = Block<'_>> {
    const ENTER_BLOCK: u32 = 1;
    let mut at = BITCODE_MAGIC.len();
    std::iter::from_fn(move || {
        let opening = u32_at(bitcode, at).filter(|word| word & 3 == ENTER_BLOCK)?;
        let words = u32_at(bitcode, at + 4)?;
        let bytes = slice_at(bitcode, at as u64, BLOCK_HEADER_SIZE as u64 + 4 * u64::from(words))?;
        at += bytes.len();
        Some(Block { id: (opening >> 2) as u8, bytes })
    })
}

/// Linkers pad with zeros, and archivers with newlines.
pub(crate) fn skip_padding(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.iter().take_while(|byte| matches!(byte, 0 | b'\n')).count()..]
}

fn is_bitcode(bytes: &[u8]) -> bool {
    Kind::of(bytes).is_some_and(Kind::is_bitcode)
}

/// Each module of `bytes`, which start with raw or wrapped bitcode, as a file of its own.
pub(crate) fn split<'a>(bytes: &'a [u8], budget: &mut Budget) -> Result<Vec<Cow<'a, [u8]>>, Error> {
    let mut modules = Vec::new();
    let mut rest = bytes;
    while is_bitcode(rest) {
        let (wrapper, bitcode, length) = first_file(rest)?;
        let (file, after) = rest.split_at(length);
        if blocks(bitcode).filter(|block| block.id == MODULE_BLOCK).nth(1).is_none() {
            budget.count_member()?;
            modules.push(Cow::Borrowed(file));
        } else {
            for module in separate(bitcode, budget)? {
                modules.push(Cow::Owned(match &wrapper {
                    Some(wrapper) => wrapper.wrap(&module)?,
                    None => module,
                }));
                budget.make((file.len() - bitcode.len()) as u64)?;
            }
        }
        rest = skip_padding(after);
    }
    Ok(modules)
}

/// The files that a linker has laid end to end in a section.
pub fn bitcode_files<'a>(section: &'a [u8], budget: &mut Budget) -> Result<Vec<&'a [u8]>, Error> {
    let (mut files, mut rest) = (Vec::new(), section);
    while is_bitcode(rest) {
        budget.count_member()?;
        let (file, after) = rest.split_at(first_file(rest)?.2);
        files.push(file);
        rest = skip_padding(after);
    }
    Ok(files)
}

/// The wrapper, raw bitcode and length of the file with which `bytes` start.
fn first_file(bytes: &[u8]) -> Result<(Option<Wrapper>, &[u8], usize), Error> {
    if bytes.starts_with(BITCODE_MAGIC) {
        let end = BITCODE_MAGIC.len() + blocks(bytes).map(|block| block.bytes.len()).sum::<usize>();
        let after = skip_padding(&bytes[end..]);
        // Anything else is damage. It stays with the module, whose reader can say where it lies.
        let length = if after.len() < BLOCK_HEADER_SIZE || is_bitcode(after) { end } else { bytes.len() };
        return Ok((None, &bytes[..length], length));
    }
    let (wrapper, bitcode, end) = wrapper::read(bytes)?;
    let padded = end.next_multiple_of(APPLE_ALIGNMENT);
    let is_padded = matches!(wrapper, Wrapper::Apple { .. })
        && bytes.get(end..padded).is_some_and(|padding| padding.iter().all(|&byte| byte == 0));
    Ok((Some(wrapper), bitcode, if is_padded { padded } else { end }))
}

/// Gives each module behind one magic a copy of its string table. The symbol table describes them all, so none gets it.
fn separate(bitcode: &[u8], budget: &mut Budget) -> Result<Vec<Vec<u8>>, Error> {
    let mut modules: Vec<Vec<u8>> = Vec::new();
    let mut with_strings = 0;
    let mut identification: &[u8] = &[];
    for block in blocks(bitcode) {
        match block.id {
            IDENTIFICATION_BLOCK => identification = block.bytes,
            MODULE_BLOCK => {
                budget.count_member()?;
                modules.push([BITCODE_MAGIC, std::mem::take(&mut identification), block.bytes].concat());
            }
            STRING_TABLE_BLOCK => {
                for module in &mut modules[with_strings..] {
                    budget.make(block.bytes.len() as u64)?;
                    module.extend(block.bytes);
                }
                with_strings = modules.len();
            }
            _ => {}
        }
    }
    Ok(modules)
}

/// Puts raw modules behind one magic, the form in which a linker takes several from one file.
/// Their symbol tables are left out, and the linker builds one for the whole.
pub fn join_modules<'a>(modules: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
    let mut out = BITCODE_MAGIC.to_vec();
    for block in modules.into_iter().flat_map(blocks).filter(|block| block.id != SYMBOL_TABLE_BLOCK) {
        out.extend(block.bytes);
    }
    out
}
