//! A first look at a module: its own records, and where its blocks are.
//! Releases order these differently, so the reader takes them in the order that it needs.

use std::ops::Range;

use llconv_bitstream::{BLOCK_INFO, BlockInfo, Entry, Header, Record};

use super::RawModule;
use super::fields::for_each_record;
use crate::codes::{block, metadata, module};
use crate::error::{Result, ensure, unknown};

pub(super) struct ModuleRecord {
    pub(super) code: u64,
    pub(super) start: u64,
    operands: Range<usize>,
}

pub(super) enum Item<'a> {
    Record(ModuleRecord),
    Block(Header<'a>),
}

pub(super) struct Outline<'a> {
    pub(super) items: Vec<Item<'a>>,
    pub(super) info: BlockInfo,
    /// 0 for absolute operands, 1 for relative ones, 2 with a string table.
    pub(super) version: u64,
    /// The kinds of attachment, by the file's numbers.
    pub(super) kinds: Vec<(u64, Vec<u8>)>,
    /// Whether metadata has the record codes of 2.7.
    pub(super) first_codes: bool,
    operands: Vec<u64>,
}

impl<'a> Outline<'a> {
    pub(super) fn scan(raw: &RawModule<'a>) -> Result<Outline<'a>> {
        let (items, info, kinds, operands) = (Vec::new(), raw.info.clone(), Vec::new(), Vec::new());
        let mut outline = Outline { items, info, version: 0, kinds, first_codes: false, operands };
        let (mut block, mut record) = (raw.header.open(&raw.info), Record::default());
        loop {
            match block.next(&mut record)? {
                Entry::End => break,
                Entry::Block(header) if header.id == BLOCK_INFO => outline.info.read(header)?,
                Entry::Block(header) => outline.items.push(Item::Block(header)),
                Entry::Record(module::VERSION) => match record.operands.first().copied().unwrap_or(0) {
                    version @ 0..=2 => outline.version = version,
                    version => return Err(unknown("module version", version).at(record.start)),
                },
                Entry::Record(code) => {
                    record.spell_out_blob();
                    let operands = outline.operands.len()..outline.operands.len() + record.operands.len();
                    outline.operands.extend_from_slice(&record.operands);
                    outline.items.push(Item::Record(ModuleRecord { code, start: record.start, operands }));
                }
            }
        }
        outline.scan_metadata()?;
        Ok(outline)
    }

    /// Finds the kinds of attachment. Before they had a block of their own they were among the other metadata.
    fn scan_metadata(&mut self) -> Result<()> {
        let id =
            if self.blocks(block::METADATA_KINDS).next().is_some() { block::METADATA_KINDS } else { block::METADATA };
        let (mut kinds, mut first_codes) = (Vec::new(), false);
        for header in self.blocks(id) {
            for_each_record(header, &self.info, |code, mut fields, _| {
                if code == metadata::KIND {
                    ensure(fields.0.len() > 1, "a kind of attachment without a name")?;
                    kinds.push((fields.next()?, fields.string()));
                }
                first_codes |= matches!(code, metadata::NODE_2_7 | metadata::NAMED_2_7);
                Ok(())
            })?;
        }
        let numbers_kinds_from_one = kinds.iter().all(|kind| kind.0 != 0);
        self.first_codes = self.has_old_types() && (first_codes || numbers_kinds_from_one);
        self.kinds = kinds;
        Ok(())
    }

    /// Whether the types are in the table of 2.x, whose id the attribute groups later took.
    pub(super) fn has_old_types(&self) -> bool {
        self.version == 0 && self.blocks(block::TYPES).next().is_none()
    }

    pub(super) fn blocks(&self, id: u64) -> impl Iterator<Item = Header<'a>> + '_ {
        self.items.iter().filter_map(move |item| match item {
            Item::Block(header) if header.id == id => Some(*header),
            _ => None,
        })
    }

    pub(super) fn records(&self) -> impl Iterator<Item = (u64, &[u64])> {
        self.items.iter().filter_map(|item| match item {
            Item::Record(record) => Some((record.code, self.operands(record))),
            Item::Block(_) => None,
        })
    }

    pub(super) fn operands(&self, record: &ModuleRecord) -> &[u64] {
        &self.operands[record.operands.clone()]
    }
}
