//! Lists blocks and records with their bit offsets, without building any IR.

use std::io::{self, Write};

use llconv_bitstream::{BLOCK_INFO, Block, BlockInfo, Entry, Header, Record};
use llconv_ir::limits;

use crate::codes::{self, block};
use crate::error::Error;
use crate::read::TopLevel;

/// Writes the listing of raw bitcode. Damage ends it with the inner error, after all that precedes the damage.
pub fn dump(bytes: &[u8], out: &mut dyn Write) -> io::Result<Result<(), Error>> {
    let mut listing = Listing { out, info: BlockInfo::default(), record: Record::default() };
    for header in TopLevel::new(bytes) {
        let listed = match header {
            Ok(header) => listing.block(header, 0)?,
            Err(error) => Err(error),
        };
        if listed.is_err() {
            return Ok(listed);
        }
    }
    Ok(Ok(()))
}

struct Listing<'a, 'o> {
    out: &'o mut dyn Write,
    info: BlockInfo,
    record: Record<'a>,
}

impl<'a> Listing<'a, '_> {
    fn block(&mut self, header: Header<'a>, depth: usize) -> io::Result<Result<(), Error>> {
        let (name, record_names) = names(&header, depth);
        let (id, words, indent) = (header.id, header.bits() / 32, depth * 2);
        writeln!(self.out, "{:>10}  {:indent$}{name} (block {id}, {words} words)", header.start(), "")?;
        if depth > limits::BLOCK_NESTING {
            return Ok(Err(Error::new("blocks that nest deeper than the limit").at(header.start())));
        }
        if header.id == block::MODULE {
            self.info = BlockInfo::default();
        }
        if header.id == BLOCK_INFO {
            return Ok(self.info.read(header).map_err(Error::from));
        }
        let mut block: Block<'a> = header.open(&self.info);
        loop {
            match block.next(&mut self.record) {
                Ok(Entry::End) => return Ok(Ok(())),
                Ok(Entry::Record(code)) => self.record(code, record_names, indent + 2)?,
                Ok(Entry::Block(inner)) => {
                    if let Err(error) = self.block(inner, depth + 1)? {
                        return Ok(Err(error));
                    }
                }
                Err(error) => return Ok(Err(error.into())),
            }
        }
    }

    fn record(&mut self, code: u64, names: Names, indent: usize) -> io::Result<()> {
        let Record { operands, blob, start } = &self.record;
        write!(self.out, "{start:>10}  {:indent$}{} ({code})", "", name_of(code, names))?;
        operands.iter().try_for_each(|operand| write!(self.out, " {operand}"))?;
        let text_start = operands.iter().rposition(|operand| !(0x20..0x7f).contains(operand)).map_or(0, |at| at + 1);
        if operands.len() - text_start >= 4 {
            let text: Vec<u8> = operands[text_start..].iter().map(|&operand| operand as u8).collect();
            write!(self.out, "  \"{}\"", text.escape_ascii())?;
        }
        if !blob.is_empty() {
            write!(self.out, "  blob of {} bytes \"{}\"", blob.len(), blob.escape_ascii())?;
        }
        writeln!(self.out)
    }
}

type Names = &'static [(u64, &'static str)];

/// Every meaning that the number has had.
fn name_of(code: u64, names: Names) -> String {
    let meanings: Vec<&str> = names.iter().filter(|row| row.0 == code).map(|row| row.1).collect();
    if meanings.is_empty() { "UNKNOWN".to_owned() } else { meanings.join("/") }
}

/// The name of a block, and those of its records.
fn names(header: &Header<'_>, depth: usize) -> (String, Names) {
    let records = match header.id {
        block::TYPES_2X if header.width == 4 => return ("TYPES_2X".to_owned(), codes::types::NAMES),
        block::TYPE_NAMES_2X if depth > 0 => return ("TYPE_NAMES_2X".to_owned(), codes::table::NAMES),
        block::IDENTIFICATION => return ("IDENTIFICATION".to_owned(), codes::identification::NAMES),
        block::ATTRIBUTE_GROUPS => return ("ATTRIBUTE_GROUPS".to_owned(), codes::attribute::NAMES),
        block::MODULE => codes::module::NAMES,
        block::ATTRIBUTE_LISTS => codes::attribute::NAMES,
        block::CONSTANTS => codes::constant::NAMES,
        block::FUNCTION => codes::function::NAMES,
        block::SYMBOLS => codes::symbol::NAMES,
        block::METADATA | block::ATTACHMENTS | block::METADATA_KINDS => codes::metadata::NAMES,
        block::TYPES => codes::types::NAMES,
        block::SUMMARY | block::FULL_SUMMARY => codes::summary::NAMES,
        block::MODULE_PATHS => codes::module_path::NAMES,
        block::USE_LISTS => codes::use_list::NAMES,
        block::BUNDLE_TAGS | block::STRING_TABLE | block::SYMBOL_TABLE | block::SYNC_SCOPES => codes::table::NAMES,
        _ => &[],
    };
    (name_of(header.id, block::NAMES), records)
}
