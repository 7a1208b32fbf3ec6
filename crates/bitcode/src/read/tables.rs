//! What a module's records refer to by number.

use llconv_bitstream::BlockInfo;
use llconv_ir::{AttributeListId, KindId, Metadata, Module, Release, SyncScope, TypeId, Value};

use super::fields::for_each_record;
use super::outline::Outline;
use super::slots::MetadataScope;
use crate::codes::block;
use crate::error::{OrError, Result};

/// A value with its type, which nearly every use asks for.
#[derive(Clone, Copy)]
pub(super) struct Typed {
    pub(super) value: Value,
    pub(super) ty: TypeId,
}

pub(super) struct Tables {
    pub(super) info: BlockInfo,
    pub(super) relative_operands: bool,
    /// Whether metadata has the record codes and the numbering of 2.7.
    pub(super) first_codes: bool,
    /// Whether the release was told from a producer, whose fork may hold things from later releases.
    release_may_rise: bool,
    /// The address space of an `alloca` that names none.
    pub(super) alloca_space: u32,
    pub(super) types: Vec<TypeId>,
    pub(super) attribute_lists: Vec<AttributeListId>,
    pub(super) values: Vec<Typed>,
    pub(super) metadata: MetadataScope,
    /// Whether these are only for [`Ahead`](super::ahead::Ahead), and have no types or values.
    pub(super) is_ahead_of_values: bool,
    /// Sorted by their numbers, which are mostly their positions.
    kinds: Vec<(u64, KindId)>,
    bundle_tags: Vec<u32>,
    sync_scopes: Vec<SyncScope>,
}

#[inline]
pub(super) fn nth<T: Copy>(table: &[T], number: u64) -> Option<T> {
    table.get(usize::try_from(number).ok()?).copied()
}

impl Tables {
    pub(super) fn new(outline: &Outline<'_>, metadata: &mut Metadata, release_may_rise: bool) -> Tables {
        let mut kinds: Vec<_> = outline.kinds.iter().map(|(number, name)| (*number, metadata.kind(name))).collect();
        // Of two with one number, the later counts.
        kinds.reverse();
        kinds.sort_by_key(|kind| kind.0);
        kinds.dedup_by_key(|kind| kind.0);
        Tables {
            info: outline.info.clone(),
            relative_operands: outline.version >= 1,
            first_codes: outline.first_codes,
            release_may_rise,
            alloca_space: 0,
            types: Vec::new(),
            attribute_lists: vec![AttributeListId::EMPTY],
            values: Vec::new(),
            metadata: MetadataScope::default(),
            is_ahead_of_values: false,
            kinds,
            bundle_tags: Vec::new(),
            sync_scopes: vec![SyncScope::SINGLE_THREAD, SyncScope::SYSTEM],
        }
    }

    /// Reads the names of bundle tags and synchronisation scopes.
    pub(super) fn read_names(&mut self, outline: &Outline<'_>, module: &mut Module) -> Result<()> {
        for header in outline.blocks(block::BUNDLE_TAGS) {
            for_each_record(header, &outline.info, |_, fields, _| {
                self.bundle_tags.push(module.bundle_tags.len() as u32);
                module.bundle_tags.push(fields.string());
                Ok(())
            })?;
        }
        for header in outline.blocks(block::SYNC_SCOPES) {
            self.sync_scopes.clear();
            for_each_record(header, &outline.info, |_, fields, _| {
                self.sync_scopes
                    .push(module.sync_scope(&fields.string()).or_error("more synchronisation scopes than the limit")?);
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Notes that the module holds something that came with `release`.
    #[inline]
    pub(super) fn saw(&self, module: &mut Module, release: Release) {
        module.release = self.risen(module.release, release);
    }

    /// The release of a module that was taken for `own`, and holds something that came with `release`.
    #[inline]
    pub(super) fn risen(&self, own: Release, release: Release) -> Release {
        if self.release_may_rise { own.max(release) } else { own }
    }

    #[inline]
    pub(super) fn ty(&self, number: u64) -> Result<TypeId> {
        nth(&self.types, number).or_error("a reference to a type that does not exist")
    }

    /// To LLVM a list that does not exist is empty.
    #[inline]
    pub(super) fn attribute_list(&self, number: u64) -> AttributeListId {
        nth(&self.attribute_lists, number).unwrap_or_default()
    }

    #[inline]
    pub(super) fn kind(&self, number: u64) -> Result<KindId> {
        let search = || self.kinds.binary_search_by_key(&number, |kind| kind.0).ok().map(|index| self.kinds[index]);
        let found = nth(&self.kinds, number).filter(|kind| kind.0 == number).or_else(search);
        found.map(|kind| kind.1).or_error("an attachment of a kind that has no name")
    }

    pub(super) fn bundle_tag(&self, number: u64) -> Result<u32> {
        nth(&self.bundle_tags, number).or_error("an operand bundle with a tag that has no name")
    }

    /// To LLVM a scope that has no name is the widest.
    pub(super) fn sync_scope(&self, number: u64) -> SyncScope {
        nth(&self.sync_scopes, number).unwrap_or(SyncScope::SYSTEM)
    }
}
