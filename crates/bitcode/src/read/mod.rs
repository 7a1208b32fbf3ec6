//! The reader. It goes by the shape of each record, so that vendors' forks read too.

mod access;
mod ahead;
mod annotations;
mod attributes;
mod bodies;
mod body;
mod calls;
mod constants;
mod debug_nodes;
mod detect;
mod fields;
mod file;
mod globals;
mod instructions;
mod memory;
mod metadata;
mod notes;
mod outline;
mod prologue;
mod slots;
mod summary;
mod tables;
mod terminators;
mod types;

use llconv_bitstream::Header;
use llconv_ir::limits::Allowance;
use llconv_ir::{Arena, GlobalId, Module, Release, parallel};

pub use detect::is_newer;
pub(crate) use fields::for_each_record;
pub(crate) use file::TopLevel;
pub use file::{RawModule, split};

use crate::codes::{self, block};
use crate::error::{Error, Result, ensure};
use ahead::Ahead;
use bodies::Prologues;
use constants::ValueScope;
use globals::GlobalReader;
use metadata::MetadataState;
use outline::{Item, Outline};
use tables::Tables;

/// A module that is read but for its function bodies, which decode on demand.
pub struct Reader<'a> {
    module: Module,
    tables: Tables,
    metadata_state: MetadataState,
    /// Where each function's body is.
    bodies: Arena<GlobalId, Option<Header<'a>>>,
    /// For 2.7, the id of each function's first own metadata. Found when first needed.
    metadata_starts: Option<Arena<GlobalId, usize>>,
}

impl<'a> Reader<'a> {
    /// Reads everything but the bodies. `release` overrides what the file says of itself.
    pub fn new(raw: &RawModule<'a>, release: Option<Release>) -> Result<Reader<'a>> {
        Reader::open(raw, release, false).map(|(reader, _)| reader)
    }

    /// As [`Reader::new`] and then [`Reader::finish`], but quicker.
    pub fn read_whole(raw: &RawModule<'a>, release: Option<Release>) -> Result<Module> {
        Reader::open(raw, release, true).and_then(|(reader, prologues)| reader.finish_from(prologues))
    }

    /// Also gives the prologues of all bodies, if it `wants_prologues` and none is damaged.
    fn open(
        raw: &RawModule<'a>,
        release: Option<Release>,
        wants_prologues: bool,
    ) -> Result<(Reader<'a>, Option<Prologues<'a>>)> {
        let outline = Outline::scan(raw)?;
        let of_index = summary::release_of_index(&outline).filter(|_| raw.producer().is_none());
        let detected = of_index.map_or_else(|| detect::release(raw, &outline), Ok)?;
        let mut module = Module::new(release.unwrap_or(detected));
        module.allowance = Allowance::for_input((raw.header.bits() / 8) as usize + raw.string_table().len());
        let (first_release, may_rise) = (module.release, release.is_none() && raw.producer().is_some());
        let tables = Tables::new(&outline, &mut module.metadata, may_rise);
        let metadata_state = MetadataState::new(first_release);
        let mut reader = Reader { module, tables, metadata_state, bodies: Arena::default(), metadata_starts: None };
        let mut globals = GlobalReader::new(raw.string_table(), outline.version);
        let words = outline.blocks(block::METADATA).map(|header| header.bits() as usize / 32).sum();
        let read_ahead = || Ahead::read(&outline, first_release, may_rise);
        let read_values = || -> Result<_> {
            let waiting = reader.read_values(&outline, &mut globals)?;
            let has_bodies = wants_prologues && reader.find_bodies(&outline).is_ok();
            Ok((waiting, has_bodies.then(|| reader.prologues().ok()).flatten()))
        };
        let (values, ahead) = parallel::join(words, read_values, read_ahead);
        let (mut waiting, prologues) = values?;
        if ahead.and_then(|ahead| ahead.hand_over(&mut reader)).is_some() {
            waiting.retain(|header| header.id != block::METADATA);
        }
        reader.read_users(&mut waiting, &outline, &mut globals)?;
        if prologues.is_none() {
            reader.find_bodies(&outline)?;
        }
        summary::read(&outline, raw.string_table(), &mut reader.module, &reader.tables)?;
        Ok((reader, prologues))
    }

    pub fn module(&self) -> &Module {
        &self.module
    }

    /// Reads types, attributes, globals and constants, and gives the blocks that wait for [`Reader::read_users`].
    fn read_values(&mut self, outline: &Outline<'a>, globals: &mut GlobalReader<'a>) -> Result<Vec<Header<'a>>> {
        types::read(outline, &mut self.module, &mut self.tables)?;
        attributes::read(outline, &mut self.module, &mut self.tables)?;
        self.tables.read_names(outline, &mut self.module)?;
        self.metadata_state.notes.release = self.module.release;
        let mut waiting = Vec::new();
        for item in &outline.items {
            match item {
                Item::Record(record) if record.code == codes::module::PURGE_VALUES => {
                    globals.resolve(&mut self.module, &self.tables, false)?;
                    self.read_users(&mut waiting, outline, globals)?;
                    let kept = outline.operands(record).first().copied().unwrap_or(u64::MAX);
                    ensure(kept <= self.tables.values.len() as u64, "a purge of values that don't exist")
                        .map_err(|error| error.at(record.start))?;
                    self.tables.values.truncate(kept as usize);
                }
                Item::Record(record) => globals
                    .read(record.code, outline.operands(record), &mut self.module, &mut self.tables)
                    .map_err(|error| error.at(record.start))?,
                Item::Block(header) if header.id == block::CONSTANTS => {
                    let mut own = Vec::new();
                    constants::read(*header, &mut self.module, &self.tables, &mut own)?;
                    self.tables.values.append(&mut own);
                }
                Item::Block(header) if matches!(header.id, block::METADATA | block::SYMBOLS) => waiting.push(*header),
                Item::Block(_) => {}
            }
        }
        globals.resolve(&mut self.module, &self.tables, true)?;
        Ok(waiting)
    }

    /// Reads blocks that refer to values, once those values exist.
    fn read_users(
        &mut self,
        headers: &mut Vec<Header<'a>>,
        outline: &Outline<'a>,
        globals: &mut GlobalReader<'a>,
    ) -> Result<()> {
        let mut scope = std::mem::take(&mut self.tables.metadata);
        for header in headers.drain(..) {
            if header.id == block::METADATA {
                let values = ValueScope { tables: &self.tables, own: &[] };
                self.metadata_state.read(header, &mut self.module.metadata, values, &mut scope, false)?;
            } else if outline.version < 2 {
                globals.read_symbols(header, &mut self.module, &self.tables)?;
            }
        }
        metadata::merge_namesakes(&mut self.module.metadata);
        scope.check_finished()?;
        self.tables.metadata = scope;
        self.metadata_state.notes.apply(&mut self.module, &self.tables)
    }

    /// Bodies come in the order of their functions.
    fn find_bodies(&mut self, outline: &Outline<'a>) -> Result<()> {
        self.bodies = Arena::filled(self.module.globals.count(), None);
        let mut headers = outline.blocks(block::FUNCTION);
        for (id, global) in self.module.globals.iter() {
            if global.function().is_some() && !global.is_declaration() {
                let missing = || Error::new(format!("no body for the function `{}`", global.name().escape_ascii()));
                self.bodies[id] = Some(headers.next().ok_or_else(missing)?);
            }
        }
        headers.next().map_or(Ok(()), |extra| Err(Error::new("a body without a function").at(extra.start())))
    }
}
