//! Reads a module's metadata while another thread reads the values that it may hold.
//!
//! Whatever goes wrong, the metadata is read again after the values, and that names the fault.

use llconv_ir::{Metadata, Release, Value};

use super::Reader;
use super::constants::ValueScope;
use super::metadata::MetadataState;
use super::outline::Outline;
use super::slots::MetadataScope;
use super::tables::{Tables, nth};
use crate::codes::{block, module};

/// Metadata that holds the numbers of values.
pub(super) struct Ahead {
    release: Release,
    metadata: Metadata,
    scope: MetadataScope,
    state: MetadataState,
}

impl Ahead {
    /// `release` is what the module is taken for so far.
    pub(super) fn read(outline: &Outline<'_>, release: Release, release_may_rise: bool) -> Option<Ahead> {
        // After a purge, numbers mean other values.
        if outline.records().any(|(code, _)| code == module::PURGE_VALUES) {
            return None;
        }
        let (mut metadata, mut scope, mut state) =
            (Metadata::default(), MetadataScope::default(), MetadataState::new(release));
        let mut tables = Tables::new(outline, &mut metadata, release_may_rise);
        tables.is_ahead_of_values = true;
        for header in outline.blocks(block::METADATA) {
            state.read(header, &mut metadata, ValueScope { tables: &tables, own: &[] }, &mut scope, false).ok()?;
        }
        Some(Ahead { release, metadata, scope, state })
    }

    /// Makes it the reader's, which has all values and no metadata yet.
    pub(super) fn hand_over(mut self, reader: &mut Reader<'_>) -> Option<()> {
        (reader.metadata_state.notes.release == self.release).then_some(())?;
        let resolve = |number: Value| Some(nth(&reader.tables.values, number.as_index()?.into())?.value);
        let owners = self.state.notes.attachments.iter_mut().map(|(owner, _)| owner);
        for value in self.scope.constants_mut().chain(owners) {
            *value = resolve(*value)?;
        }
        self.metadata.map_values(|number| resolve(number).unwrap_or(number));
        (reader.module.metadata, reader.tables.metadata, reader.metadata_state) =
            (self.metadata, self.scope, self.state);
        Some(())
    }
}
