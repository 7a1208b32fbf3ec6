//! Metadata blocks, of a module or of a function.

use hashbrown::HashMap;
use llconv_bitstream::{Cursor, Header};
use llconv_ir::{Attachment, Draft, Md, MdId, Metadata, NamedMetadata, NodeKind, Release, TypeId, Value, limits};

use super::constants::ValueScope;
use super::debug_nodes::ShapeCache;
use super::fields::{Fields, for_each_record};
use super::notes::Notes;
use super::slots::{MetadataScope, Slot};
use crate::codes::metadata as code;
use crate::error::{OrError, Result, ensure};

/// Lists of one name are one list.
pub(super) fn merge_namesakes(metadata: &mut Metadata) {
    let mut positions = HashMap::new();
    for mut named in std::mem::take(&mut metadata.named) {
        let position = *positions.entry(named.name.clone()).or_insert(metadata.named.len());
        match metadata.named.get_mut(position) {
            Some(first) => first.operands.append(&mut named.operands),
            None => metadata.named.push(named),
        }
    }
}

/// What reading metadata keeps from block to block.
pub(super) struct MetadataState {
    shapes: ShapeCache,
    pub(super) notes: Notes,
    draft: Draft,
}

impl MetadataState {
    pub(super) fn new(release: Release) -> MetadataState {
        MetadataState { shapes: ShapeCache::default(), notes: Notes::new(release), draft: Draft::new(NodeKind::Tuple) }
    }

    /// Reads a block into `scope`. Its [`Notes`] are still to be applied.
    pub(super) fn read(
        &mut self,
        header: Header<'_>,
        metadata: &mut Metadata,
        values: ValueScope<'_>,
        scope: &mut MetadataScope,
        in_function: bool,
    ) -> Result<()> {
        // Each record takes some bits, which bounds how far ahead a reference can point.
        let reach = scope.count() + header.bits() as usize / 2;
        let MetadataState { shapes, notes, draft } = self;
        let mut reader = MetadataReader { metadata, notes, values, scope, draft, reach, in_function, name: None };
        for_each_record(header, &values.tables.info, |code, fields, blob| reader.record(code, fields, blob, shapes))?;
        ensure(metadata.count() < limits::ENTITIES, "more metadata than the limit")
    }
}

pub(super) struct MetadataReader<'m> {
    pub(super) metadata: &'m mut Metadata,
    pub(super) notes: &'m mut Notes,
    pub(super) values: ValueScope<'m>,
    pub(super) scope: &'m mut MetadataScope,
    pub(super) draft: &'m mut Draft,
    reach: usize,
    in_function: bool,
    /// The name for the next record, which lists named metadata.
    name: Option<Vec<u8>>,
}

impl MetadataReader<'_> {
    fn record(&mut self, code: u64, mut fields: Fields<'_>, blob: &[u8], shapes: &mut ShapeCache) -> Result<()> {
        if let Some(name) = self.name.take() {
            return self.named(name, fields);
        }
        let code = match code {
            code::NODE_2_7 if self.values.tables.first_codes => code::TYPED_NODE,
            code::LOCAL_NODE_2_7 if self.values.tables.first_codes => code::LOCAL_NODE,
            _ => code,
        };
        match code {
            code::STRING => self.scope.define(self.metadata, Md::String(&fields.string())),
            code::STRINGS => self.strings(fields, blob)?,
            code::VALUE => self.value(fields.take(2)?[1])?,
            code::NODE | code::DISTINCT_NODE => {
                self.draft.reset(NodeKind::Tuple);
                self.draft.distinct = code == code::DISTINCT_NODE;
                self.push_references(fields)?;
                self.define_draft();
            }
            code::TYPED_NODE | code::LOCAL_NODE => self.typed_node(fields, code == code::LOCAL_NODE)?,
            code::ARG_LIST => {
                let elements = fields.0.iter().map(|&number| self.scope.get(&self.values.tables.metadata, number));
                self.define_list(elements.collect())?;
            }
            code::NAME => self.name = Some(fields.string()),
            code::GLOBAL_ATTACHMENT => {
                let owner =
                    self.numbered(fields.next()?).or_error("metadata attached to a value that does not exist")?;
                while let Some(kind) = fields.optional().filter(|_| owner.as_const().is_none()) {
                    let attachment =
                        Attachment { kind: self.values.tables.kind(kind)?, node: self.reference(fields.next()?)? };
                    self.notes.attachments.push((owner, attachment));
                }
            }
            code::KIND | code::INDEX | code::INDEX_OFFSET => {}
            _ => self.debug_node(code, fields, shapes)?,
        }
        Ok(())
    }

    /// The id behind a number, reserved if its record is still to come.
    #[inline(always)]
    pub(super) fn reference(&mut self, number: u64) -> Result<MdId> {
        self.scope.id(&self.values.tables.metadata, number).map_or_else(|| self.reserve(number), Ok)
    }

    #[inline(never)]
    fn reserve(&mut self, number: u64) -> Result<MdId> {
        let is_new = matches!(self.scope.get(&self.values.tables.metadata, number), Slot::Empty);
        ensure(is_new, "a node that holds a function's own value")?;
        self.scope.reserve(self.metadata, number, self.reach)
    }

    /// For a number plus one, or zero.
    #[inline(always)]
    pub(super) fn optional_reference(&mut self, operand: u64) -> Result<Option<MdId>> {
        if operand == 0 { Ok(None) } else { self.reference(operand - 1).map(Some) }
    }

    pub(super) fn push_references(&mut self, fields: Fields<'_>) -> Result<()> {
        for &operand in fields.0 {
            let reference = self.optional_reference(operand)?;
            self.draft.references.push(reference);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn define_draft(&mut self) {
        self.scope.define(self.metadata, Md::Node(self.draft.node()));
    }

    /// Many strings at once: the blob has their lengths, and from an offset on their bytes.
    fn strings(&mut self, mut fields: Fields<'_>, blob: &[u8]) -> Result<()> {
        const DAMAGED: &str = "metadata strings that overrun their record";
        let (count, offset) = (fields.next()?, fields.next()?);
        let (lengths, mut bytes) = blob.split_at_checked(offset as usize).or_error(DAMAGED)?;
        ensure(count <= lengths.len() as u64 * 8 / 6, DAMAGED)?;
        let mut lengths = Cursor::new(lengths, 0);
        for _ in 0..count {
            let string = bytes.split_off(..lengths.vbr6() as usize).or_error(DAMAGED)?;
            self.scope.define(self.metadata, Md::String(string));
        }
        Ok(())
    }

    /// Ahead of the values, each is its number as an index.
    fn numbered(&self, number: u64) -> Option<Value> {
        match self.values.tables.is_ahead_of_values {
            true => Value::index(number),
            false => self.values.get(number).map(|typed| typed.value),
        }
    }

    fn constant(&self, number: u64) -> Option<Value> {
        self.numbered(number).filter(|value| !value.is_local())
    }

    fn value(&mut self, number: u64) -> Result<()> {
        match self.constant(number) {
            Some(constant) => self.scope.define(self.metadata, Md::Value(constant)),
            None if self.in_function => self.scope.define_slot(Slot::value(number)),
            None => return None.or_error("metadata that holds a value which does not exist"),
        }
        Ok(())
    }

    fn define_list(&mut self, elements: Vec<Slot>) -> Result<()> {
        ensure(self.in_function, "a list of local values outside any function")?;
        ensure(!elements.iter().any(|slot| matches!(slot, Slot::List(..))), "a list of local values within another")?;
        self.scope.define_list(&elements);
        Ok(())
    }

    /// A tuple from before 3.6, whose elements are values with their types.
    fn typed_node(&mut self, fields: Fields<'_>, may_be_local: bool) -> Result<()> {
        let (pairs, rest) = fields.0.as_chunks::<2>();
        ensure(rest.is_empty(), "a node with a type but no value")?;
        let mut elements = Vec::with_capacity(pairs.len());
        for &[ty, number] in pairs {
            elements.push(match self.values.tables.ty(ty)? {
                TypeId::VOID => Slot::Empty,
                TypeId::METADATA => match self.scope.get(&self.values.tables.metadata, number) {
                    Slot::Empty => Slot::Metadata(self.reserve(number)?),
                    slot => slot,
                },
                _ => match self.constant(number) {
                    Some(constant) => Slot::Constant(self.metadata.wrap(constant), constant),
                    None => Slot::value(number),
                },
            });
        }
        let is_local = elements.iter().any(|slot| matches!(slot, Slot::Value(_) | Slot::List(..)));
        ensure(!is_local || (may_be_local && self.in_function), "a node that holds a value which does not exist")?;
        match elements[..] {
            [only] if is_local => self.scope.define_slot(only),
            _ if is_local => self.define_list(elements)?,
            _ => {
                self.draft.reset(NodeKind::Tuple);
                self.draft.references.extend(elements.iter().map(|slot| slot.id()));
                self.define_draft();
            }
        }
        Ok(())
    }

    fn named(&mut self, name: Vec<u8>, fields: Fields<'_>) -> Result<()> {
        ensure(!name.is_empty(), "named metadata without a name")?;
        let mut operand = |&number: &u64| (number != u32::MAX.into()).then(|| self.reference(number)).transpose();
        let operands = fields.0.iter().map(&mut operand).collect::<Result<_>>()?;
        self.metadata.named.push(NamedMetadata { name, operands });
        if self.values.tables.first_codes {
            // Named metadata took a number too.
            self.draft.reset(NodeKind::Tuple);
            self.define_draft();
        }
        Ok(())
    }
}
