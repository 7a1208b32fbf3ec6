//! The table of symbols that LLVM writes for linkers, from release 5 on.

use crate::codes::{block, table};
use crate::read::{TopLevel, for_each_record};

/// Positions in the header, in words.
const MODULE_COUNT: usize = 4;
const SYMBOLS: usize = 7;

/// A symbol is its name, its name in the IR, its comdat and its flags. A name is an offset and a length.
const SYMBOL_WORDS: usize = 6;
const UNDEFINED: usize = 1 << 3;
const GLOBAL: usize = 1 << 10;
const FORMAT_SPECIFIC: usize = 1 << 11;

fn word(bytes: &[u8], position: usize) -> Option<usize> {
    bytes.as_chunks().0.get(position).map(|&word| u32::from_le_bytes(word) as usize)
}

/// The global symbols that the module-level assembly of raw bitcode defines, as LLVM's assembler found them.
/// None if the file has no table that covers all its modules.
pub fn assembly_symbols(bytes: &[u8]) -> Option<Vec<&[u8]>> {
    let (mut modules, mut symbols, mut strings) = (0, None, None);
    for header in TopLevel::new(bytes) {
        let header = header.ok()?;
        modules += usize::from(header.id == block::MODULE);
        let blob = match header.id {
            block::SYMBOL_TABLE => &mut symbols,
            block::STRING_TABLE if symbols.is_some() => &mut strings,
            _ => continue,
        };
        for_each_record(header, &Default::default(), |code, _, found| {
            *blob = blob.or((code == table::ENTRY).then_some(found));
            Ok(())
        })
        .ok()?;
    }
    let (table, strings) = (symbols.filter(|table| word(table, MODULE_COUNT) == Some(modules))?, strings?);
    let entries = table.get(word(table, SYMBOLS)?..)?.chunks_exact(4 * SYMBOL_WORDS).take(word(table, SYMBOLS + 1)?);
    let is_exported = |entry: &&[u8]| {
        word(entry, 3) == Some(0)
            && word(entry, 5).is_some_and(|flags| flags & (UNDEFINED | GLOBAL | FORMAT_SPECIFIC) == GLOBAL)
    };
    let names: Vec<&[u8]> = entries
        .filter(is_exported)
        .map(|entry| strings.get(word(entry, 0)?..)?.get(..word(entry, 1)?))
        .collect::<Option<_>>()?;
    // Only a damaged table names the same bytes over and over.
    (names.iter().map(|name| name.len() as u64).sum::<u64>() <= bytes.len() as u64).then_some(names)
}
