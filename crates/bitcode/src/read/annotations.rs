//! What a function block says about its instructions: locations, debug records, names, attachments and use lists.

use std::mem;

use llconv_bitstream::Header;
use llconv_ir::{
    Attachment, Body, DebugRecord, Definition, GlobalId, Id, KindId, Location, MdId, Module, Op, Position, TypeId,
    limits, parallel,
};

use super::body::BodyDecoder;
use super::fields::{Fields, for_each_record};
use super::metadata::Slot;
use super::tables::nth;
use crate::codes::{symbol, use_list};
use crate::error::{OrError, Result, ensure};

/// While a body is decoded, its own locations have ids from here on, which no module reaches.
const FIRST_LOCATION: usize = limits::ENTITIES + 1;

/// A body that is decoded but not yet part of its module.
pub(super) struct Decoded {
    pub(super) function: GlobalId,
    pub(super) body: Box<Body>,
    pub(super) attachments: Vec<Attachment>,
    /// They join the module's metadata later.
    pub(super) locations: Vec<Location>,
}

/// Makes bodies part of their module.
pub(super) fn install(module: &mut Module, mut bodies: Vec<Decoded>) {
    let locations: Vec<Vec<Location>> = bodies.iter_mut().map(|decoded| mem::take(&mut decoded.locations)).collect();
    let (first, mut count) = (module.metadata.count(), 0);
    let mut placed = Vec::with_capacity(bodies.len());
    for (decoded, own) in bodies.iter_mut().zip(&locations).filter(|(_, own)| !own.is_empty()) {
        placed.push((&mut decoded.body, first + count));
        count += own.len();
    }
    module.metadata.make_room(count);
    let add = || locations.into_iter().flatten().for_each(|location| _ = module.metadata.add_location(&location));
    let renumber = |run: &mut [(&mut Box<Body>, usize)]| {
        run.iter_mut().for_each(|(body, first)| renumber_locations(body, *first));
    };
    parallel::join(count, add, || parallel::map_runs(&mut placed, |(body, _)| body.size(), renumber));
    for Decoded { function, body, mut attachments, .. } in bodies {
        let global = &mut module.globals[function];
        global.attachments.append(&mut attachments);
        if let Some(function) = global.function_mut() {
            function.definition = Definition::Present(body);
        }
    }
}

fn renumber_locations(body: &mut Body, first: usize) {
    for location in body.insts.values_mut().iter_mut().filter_map(|inst| inst.location.as_mut()) {
        *location = location.index().checked_sub(FIRST_LOCATION).map_or(*location, |index| MdId::new(first + index));
    }
}

impl BodyDecoder<'_> {
    #[inline]
    pub(super) fn location(&mut self, mut fields: Fields<'_>) -> Result<()> {
        let (line, column) = (fields.next()?, fields.next()?);
        let mut optional = || fields.next()?.checked_sub(1).map(|number| self.metadata(number)).transpose();
        let (Some(scope), inlined_at) = (optional()?, optional()?) else { return Ok(()) };
        let (is_implicit, atom_group, atom_rank) = (fields.flag(), fields.or_zero(), fields.or_zero());
        let position = Position::new(line, column, is_implicit, atom_rank);
        self.locations.push(Location { scope, inlined_at, position, atom_group });
        self.locate_last()
    }

    /// Gives the last instruction the last location.
    #[inline]
    pub(super) fn locate_last(&mut self) -> Result<()> {
        let &last = self.numbered.last().or_error("a source location before any instruction")?;
        if let Some(index) = self.locations.len().checked_sub(1) {
            self.body[last].location = Some(MdId::new(FIRST_LOCATION + index));
        }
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
        let id = self.body.create(Op::Debug(kind), TypeId::VOID, &self.operands);
        self.body[id].location = Some(location);
        let last = self.current_insts.last_mut().or_error("a debug record before any instruction")?;
        let last = mem::replace(last, id);
        self.current_insts.push(last);
        Ok(())
    }

    pub(super) fn symbols(&mut self, header: Header<'_>) -> Result<()> {
        let mut name = Vec::new();
        for_each_record(header, &self.tables.info, |code, mut fields, _| {
            let value = match code {
                symbol::VALUE => self.defined(fields.next()?).or_error("a name for a value that does not exist")?.value,
                symbol::BLOCK => self.block(fields.next()?)?,
                _ => return Ok(()),
            };
            name.clear();
            name.extend(fields.0.iter().map(|&byte| byte as u8));
            self.body.set_name(value, &name);
            Ok(())
        })?;
        self.body.make_names_unique();
        Ok(())
    }

    pub(super) fn attachments(&mut self, header: Header<'_>) -> Result<()> {
        let mut attachments = Vec::new();
        for_each_record(header, &self.tables.info, |_, mut fields, _| {
            let owner = if fields.0.len() % 2 == 1 { Some(nth(&self.numbered, fields.next()?)) } else { None };
            attachments.clear();
            while let Some(kind) = fields.optional() {
                let kind = self.tables.kind(kind)?;
                match self.scope.metadata.get(&self.tables.metadata, fields.next()?) {
                    Slot::Metadata(node) | Slot::Constant(node, _) => attachments.push(Attachment { kind, node }),
                    Slot::Empty => return None.or_error("an attachment of metadata that does not exist"),
                    Slot::Value(_) | Slot::List(..) => self.module.exclusive()?.skipped.attached_values = true,
                }
            }
            let Some(owner) = owner else {
                self.own_attachments.extend(&attachments);
                return Ok(());
            };
            let id = owner.or_error("metadata attached to an instruction that does not exist")?;
            ensure(
                attachments.len() <= llconv_ir::limits::ATTACHMENTS,
                "an instruction with more attachments than the limit",
            )?;
            if let Some(location) = attachments.extract_if(.., |attachment| attachment.kind == KindId::DBG).last() {
                self.body[id].location = Some(location.node);
            }
            self.body.set_attachments(id, &attachments);
            Ok(())
        })
    }

    pub(super) fn use_lists(&mut self, header: Header<'_>) -> Result<()> {
        for_each_record(header, &self.tables.info, |code, fields, _| {
            if let (use_list::BLOCK, Some((&number, order))) = (code, fields.0.split_last())
                && let Some(block) = self.block(number)?.as_block()
            {
                self.body.use_orders.push((block, order.iter().map(|&position| position as u32).collect()));
            }
            Ok(())
        })
    }
}
