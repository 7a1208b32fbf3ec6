//! The reader. It goes by the shape of each record, so that vendors' forks read too.

mod access;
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
mod summary;
mod tables;
mod terminators;
mod types;

use llconv_bitstream::Header;
use llconv_ir::limits::Allowance;
use llconv_ir::{Arena, GlobalId, Module, Release};

pub use detect::is_newer;
pub(crate) use fields::for_each_record;
pub(crate) use file::TopLevel;
pub use file::{RawModule, split};

use crate::codes::{self, block};
use crate::error::{Error, Result, ensure};
use constants::ValueScope;
use globals::GlobalReader;
use metadata::{MetadataScope, MetadataState};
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
        let outline = Outline::scan(raw)?;
        let of_index = summary::release_of_index(&outline).filter(|_| raw.producer().is_none());
        let detected = of_index.map_or_else(|| detect::release(raw, &outline), Ok)?;
        let mut module = Module::new(release.unwrap_or(detected));
        module.allowance = Allowance::for_input((raw.header.bits() / 8) as usize + raw.string_table().len());
        let mut tables = Tables::new(&outline, release.is_none() && raw.producer().is_some());
        types::read(&outline, &mut module, &mut tables)?;
        attributes::read(&outline, &mut module, &mut tables)?;
        tables.read_names(&outline, &mut module)?;
        let metadata_state = MetadataState::new(module.release);
        let mut reader = Reader { module, tables, metadata_state, bodies: Arena::default(), metadata_starts: None };
        reader.read_values(raw, &outline)?;
        reader.find_bodies(&outline)?;
        summary::read(&outline, raw.string_table(), &mut reader.module, &reader.tables)?;
        Ok(reader)
    }

    pub fn module(&self) -> &Module {
        &self.module
    }

    /// Reads globals, constants, metadata and symbols, which share one numbering of values.
    fn read_values(&mut self, raw: &RawModule<'a>, outline: &Outline<'a>) -> Result<()> {
        let mut globals = GlobalReader::new(raw.string_table(), outline.version);
        let mut waiting = Vec::new();
        for item in &outline.items {
            match item {
                Item::Record(record) if record.code == codes::module::PURGE_VALUES => {
                    globals.resolve(&mut self.module, &self.tables, false)?;
                    self.read_users(&mut waiting, outline, &mut globals)?;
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
        self.read_users(&mut waiting, outline, &mut globals)
    }

    /// Reads blocks that refer to values, once those values exist.
    fn read_users(
        &mut self,
        headers: &mut Vec<Header<'a>>,
        outline: &Outline<'a>,
        globals: &mut GlobalReader<'a>,
    ) -> Result<()> {
        let mut scope = MetadataScope::after(self.tables.metadata.len());
        for header in headers.drain(..) {
            if header.id == block::METADATA {
                let values = ValueScope { tables: &self.tables, own: &[] };
                self.metadata_state.read(header, &mut self.module.metadata, values, &mut scope, false)?;
            } else if outline.version < 2 {
                globals.read_symbols(header, &mut self.module, &self.tables)?;
            }
        }
        metadata::merge_namesakes(&mut self.module.metadata);
        let slots = scope.finish()?;
        if self.tables.metadata.is_empty() {
            self.tables.metadata = slots
        } else {
            self.tables.metadata.extend(slots)
        }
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
