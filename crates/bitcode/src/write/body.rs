//! One function block: its own numbering, and what surrounds its instructions.

use std::hint::select_unpredictable;

use hashbrown::HashMap;
use llconv_bitstream::Writer;
use llconv_ir::{
    Attachment, Body, ConstId, DebugRecord, Feature, GlobalId, GroupId, InstId, KindId, MdId, Op, Release, TypeId,
    Value, ValueKind, ValueMap,
};

use super::abbreviations::{FUNCTION_WIDTH, INNER_WIDTH, MODULE_WIDTH, write_instruction};
use super::metadata_order::Owner;
use super::numbering::UNNUMBERED;
use super::old_forms::{LocationParts, location_parts};
use super::{Context, constants, metadata, widen};
use crate::codes::{self, block, function as code, symbol};
use crate::error::{OrError, Result, ensure, overgrown};
use crate::format::Format;

/// Writes the blocks of these bodies, each of which comes with its position among all.
pub(super) fn write(context: &Context<'_>, bodies: &[(usize, (GlobalId, &Body))]) -> Result<Vec<u8>> {
    let Some(&(_, (_, body))) = bodies.first() else { return Ok(Vec::new()) };
    let (module, order) = (context.module, &context.numbering.metadata);
    let mut writer = BodyWriter {
        context,
        release: context.instructions,
        body,
        out: Writer::detached(MODULE_WIDTH),
        numbers: ValueMap::new(module, |value| context.numbering.value(value) as u32),
        constants: Vec::new(),
        wrapped: Vec::new(),
        wrapped_positions: ValueMap::new(module, |_| UNNUMBERED),
        list_positions: HashMap::new(),
        first_wrapped: 0,
        records: Vec::new(),
        attached: Vec::new(),
        next_number: 0,
        operands: Vec::new(),
        dangles: false,
    };
    // 2.7 numbers named metadata too, and each function's own metadata after that of the function before.
    let accumulates = u64::from(module.release.has(Format::FirstCodes));
    let mut first_metadata = order.module_count() + accumulates * module.metadata.named.len() as u64;
    for &(index, (function, body)) in bodies {
        let owned = order.owned_by(Owner::function(index));
        (writer.body, writer.first_wrapped) = (body, first_metadata + owned.len() as u64);
        writer.out.enter(block::FUNCTION, FUNCTION_WIDTH, &context.inherited.function);
        writer.number_values(context.numbering.operand_constants(index));
        writer.block(owned, &module.globals[function].attachments)?;
        first_metadata += accumulates * writer.wrapped.len() as u64;
        if context.body_bytes.add(writer.out.exit()) > module.allowance.total() {
            return Err(overgrown());
        }
    }
    let mut blocks = writer.out.finish();
    blocks.shrink_to_fit();
    Ok(blocks)
}

/// Its tables are used again from body to body.
pub(super) struct BodyWriter<'w> {
    pub(super) context: &'w Context<'w>,
    pub(super) release: Release,
    pub(super) body: &'w Body,
    out: Writer,
    /// The module's values, and for a while those of one function. A block has its position.
    numbers: ValueMap<u32>,
    /// The function's own.
    constants: Vec<ConstId>,
    /// The values and lists that the function wraps as metadata, each list after its elements.
    wrapped: Vec<Value>,
    wrapped_positions: ValueMap<u32>,
    list_positions: HashMap<Value, u32>,
    first_wrapped: u64,
    /// Debug records wait here, because they are written after the instruction that they precede.
    records: Vec<InstId>,
    /// The instructions that may have attachments, with their positions.
    attached: Vec<(u64, InstId)>,
    /// The number of the next value to be defined.
    pub(super) next_number: u64,
    pub(super) operands: Vec<u64>,
    dangles: bool,
}

impl BodyWriter<'_> {
    fn block(&mut self, owned: &[MdId], attachments: &[Attachment]) -> Result<()> {
        self.out.record(code::BLOCK_COUNT, &[self.body.layout.len() as u64]);
        self.constants()?;
        self.metadata(owned)?;
        self.instructions()?;
        self.symbols();
        self.attachments(attachments);
        ensure(!self.dangles, "a use of an instruction or block that is not in its function")
    }

    fn number_values(&mut self, constants: &[ConstId]) {
        let (body, numbering) = (self.body, self.context.numbering);
        self.constants.drain(..).for_each(|id| self.numbers[id.into()] = UNNUMBERED);
        for value in self.wrapped.drain(..) {
            if value.is_constant() {
                self.wrapped_positions[value] = UNNUMBERED;
            } else if !value.is_local() {
                self.list_positions.remove(&value);
            }
        }
        self.numbers.enter(body, UNNUMBERED);
        self.wrapped_positions.enter(body, UNNUMBERED);
        constants.iter().for_each(|&id| self.use_constant(id.into()));
        numbering.sort_constants(self.context.module, &mut self.constants);
        let mut next = numbering.value_count() as u32;
        for value in (0..body.params.len()).map(Value::param).chain(self.constants.iter().map(|&id| id.into())) {
            (self.numbers[value], next) = (next, next + 1);
        }
        self.next_number = next.into();
        for (&block, position) in body.layout.iter().zip(0..) {
            self.numbers[block.into()] = position;
            for &id in &body.blocks[block].insts {
                let inst = &body[id];
                let has_result = inst.ty != TypeId::VOID;
                self.numbers[id.into()] = select_unpredictable(has_result, next, UNNUMBERED);
                next += u32::from(has_result);
                if matches!(inst.op, Op::Debug(_) | Op::Call(_) | Op::Invoke(_) | Op::CallBr(_))
                    | !self.records.is_empty()
                {
                    self.wrap_operands(id);
                }
            }
        }
        self.records.clear();
    }

    #[inline]
    fn wrap_operands(&mut self, id: InstId) {
        let op = &self.body[id].op;
        if let Op::Debug(_) = op {
            return self.records.push(id);
        }
        (0..self.records.len()).for_each(|index| self.wrap_record_operands(self.records[index]));
        self.records.clear();
        if let Some(call) = op.call() {
            self.wrap_arguments(id, call.function_type);
        }
    }

    #[inline]
    fn wrap_arguments(&mut self, call: InstId, function_type: TypeId) {
        let params = self.context.module.types.signature(function_type).map_or(&[][..], |signature| signature.1);
        for (&ty, &argument) in params.iter().zip(&self.body.operands(call)[1..]) {
            if ty == TypeId::METADATA && argument.as_metadata().is_none() {
                self.wrap(argument);
            }
        }
    }

    #[inline(always)]
    fn use_constant(&mut self, value: Value) {
        if let Some(id) = value.as_const().filter(|_| self.numbers[value] == UNNUMBERED) {
            self.new_constant(id);
        }
    }

    #[inline(never)]
    fn new_constant(&mut self, id: ConstId) {
        self.numbers[id.into()] = 0;
        self.context.module.constants[id].operands.iter().for_each(|&operand| self.use_constant(operand));
        self.constants.push(id);
    }

    /// A value record has a short form for a value that is already defined.
    fn wrap_record_operands(&mut self, record: InstId) {
        let operands = self.body.operands(record);
        let is_defined = |value: Value| match value.kind() {
            ValueKind::Inst(_) => self.numbers[value] != UNNUMBERED,
            other => matches!(other, ValueKind::Param(_) | ValueKind::Const(_) | ValueKind::Global(_)),
        };
        if !matches!(self.body[record].op, Op::Debug(DebugRecord::Value)) || !is_defined(operands[0]) {
            operands.iter().for_each(|&operand| self.wrap(operand));
        }
    }

    fn wrap(&mut self, value: Value) {
        if value.as_metadata().is_some() || self.wrapped_position(value).is_some() {
            return;
        }
        if let ValueKind::List(group) = value.kind()
            && self.release.has(Feature::MetadataApartFromValues)
        {
            self.body.group_operands(group).iter().for_each(|&element| self.wrap(element));
        }
        match self.wrapped_positions.get(value) {
            Some(_) => self.wrapped_positions[value] = self.wrapped.len() as u32,
            None => _ = self.list_positions.insert(value, self.wrapped.len() as u32),
        }
        self.wrapped.push(value);
    }

    #[inline]
    fn wrapped_position(&self, value: Value) -> Option<u32> {
        let position = self.wrapped_positions.get(value).or_else(|| self.list_positions.get(&value).copied());
        position.filter(|&position| position != UNNUMBERED)
    }

    #[inline(always)]
    pub(super) fn number(&mut self, value: Value) -> u64 {
        let number = self.numbers.get(value).unwrap_or_else(|| self.rare_number(value));
        self.dangles |= number == UNNUMBERED;
        number.into()
    }

    #[cold]
    fn rare_number(&self, value: Value) -> u32 {
        match value.kind() {
            ValueKind::Metadata(_) | ValueKind::List(_) => self.metadata_number(value) as u32,
            _ => value.as_index().unwrap_or(UNNUMBERED),
        }
    }

    /// The number of metadata, or of a value wrapped as metadata.
    #[inline]
    pub(super) fn metadata_number(&self, value: Value) -> u64 {
        let wrapped = || self.wrapped_position(value).map(|position| self.first_wrapped + u64::from(position));
        value
            .as_metadata()
            .map(|id| self.context.numbering.metadata.number(id))
            .or_else(wrapped)
            .unwrap_or(UNNUMBERED.into())
    }

    #[inline]
    pub(super) fn type_number(&self, value: Value) -> u64 {
        self.context.numbering.ty(self.context.module.type_in(self.body, value))
    }

    /// Writes the operands gathered as a record, and forgets them.
    pub(super) fn emit(&mut self, code: u64) {
        write_instruction(&mut self.out, self.context.type_width, code, &self.operands);
        self.operands.clear();
    }

    fn constants(&mut self) -> Result<()> {
        let number = |value: Value| self.numbers.get(value).unwrap_or(UNNUMBERED).into();
        constants::write(&mut self.out, self.context, &self.constants, number)
    }

    fn metadata(&mut self, owned: &[MdId]) -> Result<()> {
        if owned.is_empty() && self.wrapped.is_empty() {
            return Ok(());
        }
        metadata::enter(&mut self.out, self.context);
        metadata::write_entries(&mut self.out, self.context, owned, &mut self.operands)?;
        for position in 0..self.wrapped.len() {
            self.operands.clear();
            let value = self.wrapped[position];
            let code = match (value.kind(), self.release.has(Feature::MetadataApartFromValues)) {
                (ValueKind::List(group), true) => self.arg_list(group),
                (ValueKind::List(group), false) => self.typed_node(self.body.group_operands(group)),
                (_, false) => self.typed_node(&[value]),
                (_, true) => {
                    self.typed_node(&[value]);
                    codes::metadata::VALUE
                }
            };
            self.out.record(code, &self.operands);
        }
        self.operands.clear();
        self.out.exit();
        Ok(())
    }

    fn arg_list(&mut self, group: GroupId) -> u64 {
        for &element in self.body.group_operands(group) {
            self.operands.push(self.metadata_number(element));
        }
        codes::metadata::ARG_LIST
    }

    fn typed_node(&mut self, elements: &[Value]) -> u64 {
        for &element in elements {
            let pair = [self.type_number(element), if element == Value::ABSENT { 0 } else { self.number(element) }];
            self.operands.extend(pair);
        }
        let is_local =
            elements.iter().any(|element| matches!(element.kind(), ValueKind::Inst(_) | ValueKind::Param(_)));
        metadata::typed_node_code(self.context, is_local)
    }

    fn instructions(&mut self) -> Result<()> {
        let (has_location_records, mut last_location) = (!self.release.has(Format::FirstCodes), None);
        let (body, mut position) = (self.body, 0);
        for &id in body.layout.iter().flat_map(|&block| &body.blocks[block].insts[..]) {
            let inst = &self.body[id];
            if let Op::Debug(_) = inst.op {
                self.records.push(id);
                continue;
            }
            if !self.body.attachments(id).is_empty() || !has_location_records {
                self.attached.push((position, id));
            }
            position += 1;
            let code = self.instruction(id)?;
            self.emit(code);
            self.next_number += u64::from(inst.ty != TypeId::VOID);
            if let Some(location) = inst.location.filter(|_| has_location_records) {
                self.location(location, &mut last_location);
            }
            (0..self.records.len()).try_for_each(|index| self.debug_record(self.records[index]))?;
            self.records.clear();
        }
        self.records.clear();
        Ok(())
    }

    #[inline]
    fn location(&mut self, id: MdId, last: &mut Option<LocationParts>) {
        let Some(parts) = location_parts(self.context.module, id) else { return };
        if last.replace(parts) == Some(parts) {
            return write_instruction(&mut self.out, self.context.type_width, code::LOCATION_AGAIN, &[]);
        }
        let (order, position) = (&self.context.numbering.metadata, parts.position);
        let [scope, inlined_at] = parts.references.map(|id| order.optional(id));
        let is_implicit = position.is_implicit().into();
        let fields = [
            position.line(),
            position.column(),
            scope,
            inlined_at,
            is_implicit,
            parts.atom_group,
            position.atom_rank(),
        ];
        let fields = &fields[..self.context.location_fields];
        write_instruction(&mut self.out, self.context.type_width, code::LOCATION, fields);
    }

    fn debug_record(&mut self, id: InstId) -> Result<()> {
        let Op::Debug(kind) = self.body[id].op else { return Ok(()) };
        let location = self.body[id].location.or_error("a debug record without a location")?;
        self.operands.push(self.context.numbering.metadata.number(location));
        let (ordered, plain): (&[Value], Option<Value>) = match *self.body.operands(id) {
            [value, variable, expression] if kind == DebugRecord::Value && self.is_defined(value) => {
                (&[variable, expression], Some(value))
            }
            [value, variable, expression] => (&[variable, expression, value], None),
            [value, variable, expression, id, address, address_expression] => {
                (&[variable, expression, value, id, address_expression, address], None)
            }
            ref label => (label, None),
        };
        for &operand in ordered {
            self.operands.push(self.metadata_number(operand));
        }
        plain.into_iter().for_each(|value| self.push_value(value));
        self.emit(if plain.is_some() { code::DEBUG_PLAIN_VALUE } else { kind.code() });
        Ok(())
    }

    fn is_defined(&mut self, value: Value) -> bool {
        !matches!(value.kind(), ValueKind::Metadata(_) | ValueKind::List(_) | ValueKind::Block(_))
            && self.number(value) < self.next_number
    }

    fn symbols(&mut self) {
        let (body, abbreviations) = (self.body, &self.context.inherited.symbols);
        if !body.has_names() {
            return;
        }
        self.out.enter(block::SYMBOLS, INNER_WIDTH, abbreviations);
        let params = (0..body.params.len()).map(Value::param);
        let insts = body.instructions().filter(|&id| body[id].ty != TypeId::VOID).map(Value::from);
        for value in params.chain(body.layout.iter().copied().map(Value::from)).chain(insts) {
            if let Some(name) = body.name_of(value) {
                let number = self.number(value);
                self.operands.extend([number].into_iter().chain(widen(name)));
                let code = if value.as_block().is_some() { symbol::BLOCK } else { symbol::VALUE };
                self.out.record_with(abbreviations, code, &self.operands);
                self.operands.clear();
            }
        }
        self.out.exit();
    }

    fn attachments(&mut self, own: &[Attachment]) {
        let (body, first_codes) = (self.body, self.release.has(Format::FirstCodes));
        let code = if first_codes { codes::metadata::ATTACHMENT_2_7 } else { codes::metadata::ATTACHMENT };
        let mut is_open = false;
        let mut record = |position: Option<u64>, location: Option<MdId>, attachments: &[Attachment]| {
            if attachments.is_empty() && location.is_none() {
                return;
            }
            if !std::mem::replace(&mut is_open, true) {
                self.out.enter(block::ATTACHMENTS, 3, &[]);
            }
            self.operands.extend(position);
            let location = location.map(|node| Attachment { kind: KindId::DBG, node });
            metadata::push_attachments(self.context, location.as_slice(), &mut self.operands);
            metadata::push_attachments(self.context, attachments, &mut self.operands);
            self.out.record(code, &self.operands);
            self.operands.clear();
        };
        record(None, None, own);
        for (position, id) in self.attached.drain(..) {
            record(Some(position), body[id].location.filter(|_| first_codes), body.attachments(id));
        }
        if is_open {
            self.out.exit();
        }
    }
}
