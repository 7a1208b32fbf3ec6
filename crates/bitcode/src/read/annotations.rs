//! What a function block says about its instructions: locations, debug records, names, attachments and use lists.

use std::mem;

use llconv_bitstream::Header;
use llconv_ir::{
    Attachment, Body, DebugRecord, Definition, GlobalId, Id, KindId, Location, Locations, MdId, Module, Op, Position,
    TypeId, limits, parallel,
};

use super::body::BodyDecoder;
use super::fields::{Fields, for_each_record};
use super::slots::Slot;
use super::tables::nth;
use crate::codes::{symbol, use_list};
use crate::error::{OrError, Result, ensure};

/// While a body is decoded, the locations of its run have ids from here on, which no module reaches.
const FIRST_LOCATION: usize = limits::ENTITIES + 1;

/// A body that is decoded but not yet part of its module.
pub(super) struct Decoded {
    pub(super) function: GlobalId,
    pub(super) body: Box<Body>,
    pub(super) attachments: Vec<Attachment>,
}

/// What one decoder has made.
pub(super) struct DecodedRun {
    pub(super) bodies: Vec<Decoded>,
    pub(super) locations: Locations,
}

/// Makes bodies part of their module.
pub(super) fn install(module: &mut Module, mut runs: Vec<DecodedRun>) {
    let mut located = Vec::new();
    for run in runs.iter_mut().filter(|run| run.locations.count() > 0) {
        let first = module.metadata.append_locations(mem::take(&mut run.locations));
        located.extend(run.bodies.iter_mut().map(|decoded| (&mut *decoded.body, first)));
    }
    let renumber = |run: &mut [(&mut Body, usize)]| {
        run.iter_mut().for_each(|(body, first)| renumber_locations(body, *first));
    };
    parallel::map_runs(&mut located, |(body, _)| body.size(), renumber);
    for Decoded { function, body, attachments } in runs.into_iter().flat_map(|run| run.bodies) {
        let global = &mut module.globals[function];
        global.attachments.extend(attachments);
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
        self.last_location = Some(MdId::new(FIRST_LOCATION + self.locations.count()));
        self.locations.push(&Location { scope, inlined_at, position, atom_group });
        self.locate_last()
    }

    /// Gives the last instruction the last location.
    #[inline]
    pub(super) fn locate_last(&mut self) -> Result<()> {
        let &last = self.numbered.last().or_error("a source location before any instruction")?;
        self.body[last].location = self.last_location.or(self.body[last].location);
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
                let (scope, outer, number) = (&self.scope.metadata, &self.tables.metadata, fields.next()?);
                match scope.id(outer, number) {
                    Some(node) => attachments.push(Attachment { kind, node }),
                    None if matches!(scope.get(outer, number), Slot::Empty) => {
                        return None.or_error("an attachment of metadata that does not exist");
                    }
                    None => self.module.exclusive()?.skipped.attached_values = true,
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
            let is_location = |attachment: &Attachment| attachment.kind == KindId::DBG;
            if let Some(location) = attachments.iter().copied().rfind(is_location) {
                attachments.retain(|attachment| !is_location(attachment));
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
