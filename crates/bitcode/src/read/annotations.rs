//! What a function block says about its instructions: locations, debug records, names, attachments and use lists.

use std::mem;

use llconv_bitstream::Header;
use llconv_ir::{
    Attachment, Body, DebugRecord, Definition, Draft, Field, GlobalId, Id, InstId, KindId, MdId, Module, NodeKind, Op,
    TypeId,
};

use super::body::BodyDecoder;
use super::fields::{Fields, for_each_record};
use super::metadata::Slot;
use super::tables::nth;
use crate::codes::{symbol, use_list};
use crate::error::{OrError, Result, ensure};

/// A source location that is not yet in the module's metadata.
struct Location {
    scope: MdId,
    inlined_at: Option<MdId>,
    line: u32,
    column: u32,
    is_implicit: bool,
    atom_rank: u8,
    atom_group: u64,
}

/// A body that is decoded but not yet part of its module.
pub(super) struct Decoded {
    function: GlobalId,
    pub(super) body: Body,
    attachments: Vec<Attachment>,
    locations: Vec<Location>,
    /// Instructions, each with the index of its location.
    located: Vec<(InstId, u32)>,
}

impl Decoded {
    pub(super) fn new(function: GlobalId, body: Body) -> Decoded {
        Decoded { function, body, attachments: Vec::new(), locations: Vec::new(), located: Vec::new() }
    }

    pub(super) fn install(mut self, module: &mut Module) {
        let (first, mut draft) = (module.metadata.count(), Draft::new(NodeKind::Location));
        for location in &self.locations {
            draft.numbers.clear();
            draft
                .set_reference(Field::Scope, Some(location.scope))
                .set_reference(Field::InlinedAt, location.inlined_at);
            draft.set_number(Field::Column, location.column.into()).set_number(Field::Line, location.line.into());
            if location.is_implicit || location.atom_group != 0 || location.atom_rank != 0 {
                draft.set_number(Field::IsImplicit, location.is_implicit.into());
                draft
                    .set_number(Field::AtomGroup, location.atom_group)
                    .set_number(Field::AtomRank, location.atom_rank.into());
            }
            module.metadata.add_node(&draft);
        }
        for (id, index) in self.located {
            self.body[id].location = Some(MdId::new(first + index as usize));
        }
        let global = &mut module.globals[self.function];
        global.attachments.append(&mut self.attachments);
        if let Some(function) = global.function_mut() {
            function.definition = Definition::Present(Box::new(self.body));
        }
    }
}

impl<'a> BodyDecoder<'a, '_> {
    #[inline]
    pub(super) fn location(&mut self, mut fields: Fields<'_>) -> Result<()> {
        let (line, column) = (fields.next()? as u32, fields.next()? as u32);
        let mut optional = || fields.next()?.checked_sub(1).map(|number| self.metadata(number)).transpose();
        let (Some(scope), inlined_at) = (optional()?, optional()?) else { return Ok(()) };
        let (is_implicit, atom_group, atom_rank) = (fields.flag(), fields.or_zero(), fields.or_zero() as u8);
        self.decoded.locations.push(Location { scope, inlined_at, line, column, is_implicit, atom_rank, atom_group });
        self.locate_last()
    }

    /// Gives the last instruction the last location.
    #[inline]
    pub(super) fn locate_last(&mut self) -> Result<()> {
        let &last = self.numbered.last().or_error("a source location before any instruction")?;
        self.decoded.located.extend(self.decoded.locations.len().checked_sub(1).map(|index| (last, index as u32)));
        Ok(())
    }

    /// A debug record follows the instruction that it stands before.
    pub(super) fn debug_record(&mut self, kind: DebugRecord, plain_value: bool, mut fields: Fields<'_>) -> Result<()> {
        let location = self.metadata(fields.next()?)?;
        let first = self.metadata(fields.next()?)?.into();
        if kind == DebugRecord::Label {
            self.operands.push(first);
        } else {
            let expression = self.metadata(fields.next()?)?.into();
            let value =
                if plain_value { self.typed(&mut fields)?.value } else { self.metadata_operand(fields.next()?)? };
            self.operands.extend([value, first, expression]);
        }
        if kind == DebugRecord::Assign {
            let (id, expression) = (self.metadata(fields.next()?)?.into(), self.metadata(fields.next()?)?.into());
            let address = self.metadata_operand(fields.next()?)?;
            self.operands.extend([id, address, expression]);
        }
        let id = self.decoded.body.create(Op::Debug(kind), TypeId::VOID, &self.operands);
        self.decoded.body[id].location = Some(location);
        let last = self.current_insts.last_mut().or_error("a debug record before any instruction")?;
        let last = mem::replace(last, id);
        self.current_insts.push(last);
        Ok(())
    }

    pub(super) fn symbols(&mut self, header: Header<'a>) -> Result<()> {
        let mut name = Vec::new();
        for_each_record(header, &self.tables.info, |code, mut fields, _| {
            let value = match code {
                symbol::VALUE => self.defined(fields.next()?).or_error("a name for a value that does not exist")?.value,
                symbol::BLOCK => self.block(fields.next()?)?,
                _ => return Ok(()),
            };
            name.clear();
            name.extend(fields.0.iter().map(|&byte| byte as u8));
            self.decoded.body.set_name(value, &name);
            Ok(())
        })?;
        ensure(self.decoded.body.has_unique_names(), "two values of a function with one name")
    }

    pub(super) fn attachments(&mut self, header: Header<'a>) -> Result<()> {
        let mut attachments = Vec::new();
        for_each_record(header, &self.tables.info, |_, mut fields, _| {
            let owner = if fields.0.len() % 2 == 1 { Some(nth(&self.numbered, fields.next()?)) } else { None };
            attachments.clear();
            while let Some(kind) = fields.optional() {
                let kind = self.tables.kind(kind)?;
                match self.prologue.metadata.get(&self.tables.metadata, fields.next()?) {
                    Slot::Metadata(node) => attachments.push(Attachment { kind, node }),
                    Slot::Empty => return None.or_error("an attachment of metadata that does not exist"),
                    Slot::Value(_) | Slot::List(..) => self.module.exclusive()?.skipped.attached_values = true,
                }
            }
            let Some(owner) = owner else {
                self.decoded.attachments.extend(&attachments);
                return Ok(());
            };
            let id = owner.or_error("metadata attached to an instruction that does not exist")?;
            ensure(
                attachments.len() <= llconv_ir::limits::ATTACHMENTS,
                "an instruction with more attachments than the limit",
            )?;
            if let Some(location) = attachments.extract_if(.., |attachment| attachment.kind == KindId::DBG).last() {
                self.decoded.body[id].location = Some(location.node);
            }
            self.decoded.body.set_attachments(id, &attachments);
            Ok(())
        })
    }

    pub(super) fn use_lists(&mut self, header: Header<'a>) -> Result<()> {
        for_each_record(header, &self.tables.info, |code, fields, _| {
            if let (use_list::BLOCK, Some((&number, order))) = (code, fields.0.split_last())
                && let Some(block) = self.block(number)?.as_block()
            {
                self.decoded.body.use_orders.push((block, order.iter().map(|&position| position as u32).collect()));
            }
            Ok(())
        })
    }
}
