//! Decodes function bodies, one or all. Constants join the module first, one function after another. Instructions
//! then only read the module, so they decode in parallel, while one thread goes ahead with each function's metadata.

use llconv_bitstream::{Entry, Record};
use llconv_ir::{Arena, ConstantKind, Definition, GlobalId, Module, parallel};

use super::Reader;
use super::access::ModuleAccess;
use super::annotations::{DecodedRun, install};
use super::body::BodyDecoder;
use super::fields::for_each_record;
use super::prologue::Prologue;
use super::slots::MetadataScope;
use crate::codes::{block, function};
use crate::error::{Result, ensure};

pub(super) type Prologues<'a> = Vec<Option<Prologue<'a>>>;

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
    pub fn finish(self) -> Result<Module> {
        self.finish_from(None)
    }

    pub(super) fn finish_from(mut self, prologues: Option<Prologues<'a>>) -> Result<Module> {
        let prologues = prologues.map_or_else(|| self.prologues(), Ok)?;
        self.decode_side_by_side(prologues)?;
        self.bodies.ids().try_for_each(|id| self.decode_function(id))?;
        check_block_addresses(&self.module)?;
        Ok(self.module)
    }

    fn is_pending(&self, id: GlobalId) -> bool {
        self.bodies[id].is_some() && self.module.globals[id].body().is_none()
    }

    fn prologue(&mut self, id: GlobalId, record: &mut Record<'a>) -> Result<Option<Prologue<'a>>> {
        let Some(header) = self.bodies[id].filter(|_| self.is_pending(id)) else { return Ok(None) };
        Prologue::read(header, id, &mut self.module, &self.tables, record).map(Some)
    }

    /// Those of the bodies that are not decoded.
    pub(super) fn prologues(&mut self) -> Result<Prologues<'a>> {
        let (mut prologues, mut record) =
            (Vec::with_capacity(self.bodies.values().iter().flatten().count()), Record::default());
        for id in self.bodies.ids() {
            prologues.extend(self.prologue(id, &mut record)?.map(Some));
        }
        Ok(prologues)
    }

    /// Decodes a function's body, unless it has none or is decoded.
    pub fn decode_function(&mut self, id: GlobalId) -> Result<()> {
        let mut record = Record::default();
        let Some(mut prologue) = self.prologue(id, &mut record)? else { return Ok(()) };
        prologue.scope.metadata = MetadataScope::after(self.first_metadata(id)?);
        let Reader { module, tables, metadata_state, .. } = self;
        prologue.read_metadata(&mut module.metadata, tables, metadata_state)?;
        metadata_state.notes.apply(module, tables)?;
        let mut decoder = BodyDecoder::new(ModuleAccess::Exclusive(module), tables);
        let bodies = vec![decoder.decode(prologue, &mut record)?];
        let run = DecodedRun { bodies, locations: decoder.locations };
        install(module, vec![run]);
        Ok(())
    }

    /// Leaves out each body that is damaged or has to add to the module, for [`Reader::decode_function`].
    fn decode_side_by_side(&mut self, mut prologues: Prologues<'a>) -> Result<()> {
        for prologue in prologues.iter_mut().flatten() {
            prologue.scope.metadata = MetadataScope::after(self.first_metadata(prologue.function)?);
        }
        let Reader { module, tables, metadata_state, .. } = self;
        let mut metadata = std::mem::take(&mut module.metadata);
        let read_metadata = |run: &mut [Option<Prologue<'a>>]| {
            run.iter_mut().flatten().try_for_each(|each| each.read_metadata(&mut metadata, tables, metadata_state))
        };
        let new_decoder = || BodyDecoder::new(ModuleAccess::Shared(module), tables);
        let decode = |run: &mut [Option<Prologue<'a>>]| {
            let (mut decoder, mut record) = (new_decoder(), Record::default());
            let mut bodies = Vec::with_capacity(run.len());
            for prologue in run.iter_mut().filter_map(Option::take) {
                let location_count = decoder.locations.count();
                match decoder.decode(prologue, &mut record) {
                    Ok(decoded) => bodies.push(decoded),
                    Err(_) => {
                        decoder.locations.truncate(location_count);
                        let locations = std::mem::replace(&mut decoder, new_decoder()).locations;
                        decoder.locations = locations;
                    }
                }
            }
            DecodedRun { bodies, locations: decoder.locations }
        };
        let words =
            |prologue: &Option<Prologue<'a>>| prologue.as_ref().map_or(0, |each| each.block.bits_left() as usize / 32);
        let runs = parallel::map_prepared_runs(&mut prologues, words, read_metadata, decode)?;
        module.metadata = metadata;
        install(module, runs);
        metadata_state.notes.apply(module, tables)
    }

    /// The number of a function's first own metadata. In 2.7 that follows the last of the function before.
    fn first_metadata(&mut self, id: GlobalId) -> Result<usize> {
        if !self.tables.first_codes {
            return Ok(self.tables.metadata.count());
        }
        let starts = match self.metadata_starts.take() {
            Some(starts) => starts,
            None => self.count_function_metadata()?,
        };
        Ok(self.metadata_starts.insert(starts)[id])
    }

    fn count_function_metadata(&self) -> Result<Arena<GlobalId, usize>> {
        let (mut starts, mut next, mut record) = (Arena::default(), self.tables.metadata.count(), Record::default());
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
