//! The start of a function block, whose constants and metadata join the module.

use llconv_bitstream::{Block, Entry, Header, Record};
use llconv_ir::{GlobalId, Metadata, Module, Value};

use super::constants::{self, ValueScope};
use super::fields::Fields;
use super::metadata::MetadataState;
use super::slots::MetadataScope;
use super::tables::{Tables, Typed};
use crate::codes::{block, function as code};
use crate::error::{Result, ensure};

/// A function block that is read up to its first instruction.
pub(super) struct Prologue<'a> {
    pub(super) function: GlobalId,
    pub(super) block: Block<'a>,
    pub(super) block_count: u64,
    /// The first number of its metadata is still to be set.
    pub(super) scope: FunctionScope,
    /// Left for [`Prologue::read_metadata`].
    metadata_block: Option<Header<'a>>,
}

/// What a function numbers after the module.
#[derive(Default)]
pub(super) struct FunctionScope {
    pub(super) values: Vec<Typed>,
    pub(super) metadata: MetadataScope,
}

impl<'a> Prologue<'a> {
    pub(super) fn read(
        header: Header<'a>,
        function: GlobalId,
        module: &mut Module,
        tables: &Tables,
        record: &mut Record<'a>,
    ) -> Result<Prologue<'a>> {
        let params =
            module.types.signature(module.globals[function].value_type).map_or(&[][..], |signature| signature.1);
        let values =
            params.iter().enumerate().map(|(position, &ty)| Typed { value: Value::param(position), ty }).collect();
        let (block, metadata) = (header.open(&tables.info), MetadataScope::default());
        let mut prologue = Prologue {
            function,
            block,
            block_count: 0,
            scope: FunctionScope { values, metadata },
            metadata_block: None,
        };
        loop {
            match prologue.block.next(record)? {
                Entry::Record(code::BLOCK_COUNT) => prologue.block_count = Fields(&record.operands).or_zero(),
                Entry::Block(inner) if !block::NAMES.iter().any(|known| known.0 == inner.id) => {}
                Entry::Block(_) if prologue.metadata_block.is_some() => break,
                Entry::Block(inner) if inner.id == block::CONSTANTS => {
                    constants::read(inner, module, tables, &mut prologue.scope.values)?;
                }
                Entry::Block(inner) if inner.id == block::METADATA => prologue.metadata_block = Some(inner),
                _ => break,
            }
        }
        prologue.block.rewind(record.start);
        // Each block ends in a record of some bits.
        let is_plausible = (1..=prologue.block.bits_left() / 2).contains(&prologue.block_count);
        ensure(is_plausible, "a function with an impossible number of blocks")
            .map_err(|error| error.at(header.start()))?;
        Ok(prologue)
    }

    pub(super) fn read_metadata(
        &mut self,
        metadata: &mut Metadata,
        tables: &Tables,
        state: &mut MetadataState,
    ) -> Result<()> {
        self.metadata_block.map_or(Ok(()), |header| self.scope.read_metadata(header, metadata, tables, state))
    }
}

impl FunctionScope {
    pub(super) fn read_metadata(
        &mut self,
        header: Header<'_>,
        metadata: &mut Metadata,
        tables: &Tables,
        state: &mut MetadataState,
    ) -> Result<()> {
        state.read(header, metadata, ValueScope { tables, own: &self.values }, &mut self.metadata, true)?;
        self.metadata.check_references().map_err(|error| error.at(header.start()))
    }
}
