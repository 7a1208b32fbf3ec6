//! The top level of a file: its modules, with their producers and string tables.

use llconv_bitstream::{BLOCK_INFO, Block, BlockInfo, Entry, Header, Record};

use super::fields::{Fields, for_each_record};
use crate::MAGIC;
use crate::codes::{block, identification, module, table};
use crate::error::{Error, Result, unknown};

/// The top-level blocks of raw bitcode. Files that were joined end to end read as one, and padding is passed over.
pub(crate) struct TopLevel<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> TopLevel<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> TopLevel<'a> {
        TopLevel { bytes, position: 0 }
    }

    fn next_block(&mut self) -> Result<Option<Header<'a>>> {
        if self.position == 0 && !self.bytes.starts_with(&MAGIC) {
            return Err(Error::new("no bitcode signature").at(0));
        }
        loop {
            let rest = self.bytes.get(self.position..).unwrap_or_default();
            match rest {
                _ if rest.starts_with(&MAGIC) => self.position += MAGIC.len(),
                [0, 0, 0, 0, ..] => self.position += 4,
                // Archivers pad with line ends, and Apple's tools leave a few bytes of anything.
                _ if rest.len() < 12 || rest.iter().all(|&byte| byte == 0 || byte.is_ascii_whitespace()) => {
                    return Ok(None);
                }
                _ => break,
            }
        }
        let mut top = Block::top_level(self.bytes, self.position);
        let start = top.position();
        let Entry::Block(header) = top.next(&mut Record::default())? else {
            return Err(Error::new("something other than a block").at(start));
        };
        self.position = (top.position() / 8) as usize;
        Ok(Some(header))
    }
}

impl<'a> Iterator for TopLevel<'a> {
    type Item = Result<Header<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_block().inspect_err(|_| self.position = self.bytes.len().max(1)).transpose()
    }
}

/// A module that is found but not read.
#[derive(Clone, Debug)]
pub struct RawModule<'a> {
    pub(super) header: Header<'a>,
    /// Early writers put the block info before the module.
    pub(super) info: BlockInfo,
    producer: Option<Vec<u8>>,
    string_table: Option<&'a [u8]>,
}

impl<'a> RawModule<'a> {
    /// The identification string, which files have from 3.8 on.
    pub fn producer(&self) -> Option<&[u8]> {
        self.producer.as_deref()
    }

    pub(super) fn string_table(&self) -> &'a [u8] {
        self.string_table.unwrap_or_default()
    }

    /// The target triple, without reading the rest. Empty if the module has none.
    pub fn triple(&self) -> Result<Vec<u8>> {
        let (mut block, mut record) = (self.header.open(&self.info), Record::default());
        while let Some(code) = block.next_record(&mut record)? {
            if code == module::TRIPLE {
                record.spell_out_blob();
                return Ok(Fields(&record.operands).string());
            }
        }
        Ok(Vec::new())
    }
}

/// The modules in raw bitcode: at least one.
pub fn split(bytes: &[u8]) -> Result<Vec<RawModule<'_>>> {
    let mut modules: Vec<RawModule<'_>> = Vec::new();
    let (mut producer, mut info) = (None, BlockInfo::default());
    for header in TopLevel::new(bytes) {
        let header = header?;
        match header.id {
            BLOCK_INFO => info.read(header)?,
            block::IDENTIFICATION => producer = Some(read_identification(header)?),
            block::MODULE => {
                modules.push(RawModule {
                    header,
                    info: std::mem::take(&mut info),
                    producer: producer.take(),
                    string_table: None,
                });
            }
            block::STRING_TABLE => for_each_record(header, &info, |code, _, blob| {
                let waiting = modules.iter_mut().rev().take_while(|module| module.string_table.is_none());
                waiting.filter(|_| code == table::ENTRY).for_each(|module| module.string_table = Some(blob));
                Ok(())
            })?,
            _ => {}
        }
    }
    if modules.is_empty() { Err(Error::new("bitcode that holds no module")) } else { Ok(modules) }
}

fn read_identification(header: Header<'_>) -> Result<Vec<u8>> {
    let mut producer = Vec::new();
    for_each_record(header, &BlockInfo::default(), |code, mut fields, _| {
        match code {
            identification::PRODUCER => producer = fields.string(),
            identification::EPOCH => match fields.next()? {
                0 => {}
                epoch => return Err(unknown("bitcode epoch", epoch).made_by(Some(&producer))),
            },
            _ => {}
        }
        Ok(())
    })?;
    Ok(producer)
}
