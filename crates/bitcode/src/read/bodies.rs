//! Decodes function bodies, one or all. Constants join the module first, one function after another. Instructions
//! then only read the module, so they decode in parallel, while one thread goes ahead with each function's metadata.

use llconv_bitstream::{Entry, Record};
use llconv_ir::{Arena, ConstantKind, Definition, GlobalId, Module, parallel};

use super::Reader;
use super::access::ModuleAccess;
use super::annotations::install;
use super::body::BodyDecoder;
use super::fields::for_each_record;
use super::prologue::Prologue;
use crate::codes::{block, function};
use crate::error::{Result, ensure};

impl<'a> Reader<'a> {
    /// Frees a function's body. It can be decoded again.
    pub fn release_function(&mut self, id: GlobalId) {
        let global = &mut self.module.globals[id];
        if let (Some(_), Some(function)) = (self.bodies[id], global.function_mut()) {
            function.definition = Definition::Elsewhere;
            global.attachments.clear();
        }
    }

    /// The whole module.
    pub fn finish(mut self) -> Result<Module> {
        let pending: Vec<GlobalId> = self.bodies.ids().filter(|&id| self.is_pending(id)).collect();
        self.decode_side_by_side(&pending)?;
        pending.iter().try_for_each(|&id| self.decode_function(id))?;
        check_block_addresses(&self.module)?;
        Ok(self.module)
    }

    fn is_pending(&self, id: GlobalId) -> bool {
        self.bodies[id].is_some() && self.module.globals[id].body().is_none()
    }

    fn prologue(&mut self, id: GlobalId) -> Result<Option<Prologue<'a>>> {
        let Some(header) = self.bodies[id].filter(|_| self.is_pending(id)) else { return Ok(None) };
        let first_metadata = self.first_metadata(id)?;
        Prologue::read(header, id, first_metadata, &mut self.module, &self.tables).map(Some)
    }

    /// Decodes a function's body, unless it has none or is decoded.
    pub fn decode_function(&mut self, id: GlobalId) -> Result<()> {
        let Some(mut prologue) = self.prologue(id)? else { return Ok(()) };
        let Reader { module, tables, metadata_state, .. } = self;
        prologue.read_metadata(&mut module.metadata, tables, metadata_state)?;
        metadata_state.notes.apply(module, tables)?;
        let decoded =
            BodyDecoder::new(ModuleAccess::Exclusive(module), tables).decode(prologue, &mut Record::default())?;
        install(module, vec![decoded]);
        Ok(())
    }

    /// Leaves out each body that is damaged or has to add to the module, for [`Reader::decode_function`].
    fn decode_side_by_side(&mut self, functions: &[GlobalId]) -> Result<()> {
        let mut prologues =
            functions.iter().map(|&id| self.prologue(id)).collect::<Result<Vec<Option<Prologue<'a>>>>>()?;
        let Reader { module, tables, metadata_state, .. } = self;
        let mut metadata = std::mem::take(&mut module.metadata);
        let read_metadata = |run: &mut [Option<Prologue<'a>>]| {
            run.iter_mut().flatten().try_for_each(|each| each.read_metadata(&mut metadata, tables, metadata_state))
        };
        let new_decoder = || BodyDecoder::new(ModuleAccess::Shared(module), tables);
        let decode = |run: &mut [Option<Prologue<'a>>]| {
            let (mut decoder, mut record) = (new_decoder(), Record::default());
            let decode = |prologue| decoder.decode(prologue, &mut record).inspect_err(|_| decoder = new_decoder()).ok();
            run.iter_mut().filter_map(Option::take).filter_map(decode).collect::<Vec<_>>()
        };
        let words =
            |prologue: &Option<Prologue<'a>>| prologue.as_ref().map_or(0, |each| each.block.bits_left() as usize / 32);
        let bodies = parallel::map_prepared_runs(&mut prologues, words, read_metadata, decode)?;
        module.metadata = metadata;
        install(module, bodies.into_iter().flatten().collect());
        metadata_state.notes.apply(module, tables)
    }

    /// The number of a function's first own metadata. In 2.7 that follows the last of the function before.
    fn first_metadata(&mut self, id: GlobalId) -> Result<usize> {
        if !self.tables.first_codes {
            return Ok(self.tables.metadata.len());
        }
        let starts = match self.metadata_starts.take() {
            Some(starts) => starts,
            None => self.count_function_metadata()?,
        };
        Ok(self.metadata_starts.insert(starts)[id])
    }

    fn count_function_metadata(&self) -> Result<Arena<GlobalId, usize>> {
        let (mut starts, mut next, mut record) = (Arena::default(), self.tables.metadata.len(), Record::default());
        for body in self.bodies.values() {
            starts.push(next);
            let Some(mut block) = body.map(|header| header.open(&self.tables.info)) else { continue };
            loop {
                match block.next(&mut record)? {
                    Entry::Block(header) if header.id == block::METADATA => {
                        for_each_record(header, &self.tables.info, |_, _, _| {
                            next += 1;
                            Ok(())
                        })?;
                    }
                    Entry::Block(_) | Entry::Record(function::BLOCK_COUNT) => {}
                    Entry::End | Entry::Record(_) => break,
                }
            }
        }
        Ok(starts)
    }
}

/// A `blockaddress` may be read before the function that it points into.
fn check_block_addresses(module: &Module) -> Result<()> {
    module.constants.ids().map(|id| &module.constants[id]).try_for_each(|constant| {
        let ConstantKind::BlockAddress(block) = constant.kind else { return Ok(()) };
        let body = constant.operands[0].as_global().and_then(|function| module.globals[function].body());
        ensure(body.is_some_and(|body| body.blocks.get(block).is_some()), "the address of a block that does not exist")
    })
}
