//! One function block: its own numbering, and what surrounds its instructions.

use hashbrown::HashMap;
use llconv_bitstream::Writer;
use llconv_ir::{
    Arena, Attachment, BlockId, Body, ConstId, DebugRecord, Feature, GlobalId, GroupId, InstId, KindId, MdId, Op,
    Release, TypeId, Value, ValueKind,
};

use super::abbreviations::{FUNCTION_WIDTH, INNER_WIDTH};
use super::metadata_order::Owner;
use super::numbering::{UNNUMBERED, block_positions};
use super::old_forms::location_parts;
use super::{Context, constants, metadata, widen};
use crate::codes::{self, block, function as code, symbol};
use crate::error::{OrError, Result, ensure};
use crate::format::Format;

/// Tables that one thread reuses from body to body.
pub(super) struct Scratch {
    /// Those of the module, and for a while those of one function.
    constant_numbers: Arena<ConstId, u32>,
    constants: Vec<ConstId>,
    /// The values and lists that the function wraps as metadata, each list after its elements.
    wrapped: Vec<Value>,
    wrapped_positions: HashMap<Value, u32>,
}

impl Scratch {
    pub(super) fn new(context: &Context<'_>) -> Scratch {
        let constant_numbers = context.numbering.constant_numbers.clone();
        Scratch { constant_numbers, constants: Vec::new(), wrapped: Vec::new(), wrapped_positions: HashMap::new() }
    }

    /// How many values and lists the last body wrapped.
    pub(super) fn local_metadata_count(&self) -> u64 {
        self.wrapped.len() as u64
    }

    fn clear(&mut self) {
        self.constants.drain(..).for_each(|id| self.constant_numbers[id] = UNNUMBERED);
        self.wrapped.drain(..).for_each(|value| _ = self.wrapped_positions.remove(&value));
    }
}

/// The contents of the block of the `index`th body. `first_metadata` is the number of its first own metadata.
pub(super) fn write(
    context: &Context<'_>,
    index: usize,
    function: GlobalId,
    body: &Body,
    first_metadata: u64,
    scratch: &mut Scratch,
) -> Result<Vec<u8>> {
    scratch.clear();
    let owned = context.numbering.metadata.owned_by(Owner::function(index));
    let mut writer = BodyWriter {
        context,
        release: context.instructions,
        body,
        out: Writer::detached(FUNCTION_WIDTH, &context.inherited.function),
        scratch,
        inst_numbers: Arena::filled(body.insts.len(), UNNUMBERED),
        blocks: block_positions(body),
        first_wrapped: first_metadata + owned.len() as u64,
        next_number: 0,
        operands: Vec::new(),
        dangles: false,
    };
    writer.number_values();
    writer.out.record(code::BLOCK_COUNT, &[body.layout.len() as u64]);
    writer.constants()?;
    writer.metadata(owned)?;
    writer.instructions()?;
    writer.symbols();
    writer.attachments(&context.module.globals[function].attachments);
    ensure(!writer.dangles, "a use of an instruction or block that is not in its function")?;
    Ok(writer.out.finish_block())
}

pub(super) struct BodyWriter<'w> {
    pub(super) context: &'w Context<'w>,
    pub(super) release: Release,
    pub(super) body: &'w Body,
    out: Writer,
    scratch: &'w mut Scratch,
    inst_numbers: Arena<InstId, u32>,
    blocks: Arena<BlockId, u32>,
    first_wrapped: u64,
    /// The number of the next value to be defined.
    pub(super) next_number: u64,
    pub(super) operands: Vec<u64>,
    dangles: bool,
}

impl BodyWriter<'_> {
    fn number_values(&mut self) {
        let (body, module) = (self.body, self.context.module);
        for id in body.instructions() {
            body.for_each_use(id, |operand| self.use_constant(operand));
        }
        self.context.numbering.sort_constants(module, &mut self.scratch.constants);
        let mut next = (self.context.numbering.value_count() + body.params.len()) as u32;
        for &id in &self.scratch.constants {
            (self.scratch.constant_numbers[id], next) = (next, next + 1);
        }
        self.next_number = next.into();
        // Debug records are written after the instruction that they precede.
        let mut records = Vec::new();
        for id in body.instructions() {
            if let Op::Debug(_) = body[id].op {
                records.push(id);
                continue;
            }
            if body[id].ty != TypeId::VOID {
                (self.inst_numbers[id], next) = (next, next + 1);
            }
            records.drain(..).for_each(|record| self.wrap_record_operands(record));
            if let Some(call) = body[id].op.call()
                && let Some((_, params, _)) = module.types.signature(call.function_type)
            {
                let arguments = params.iter().zip(&body.operands(id)[1..]);
                arguments.filter(|(ty, _)| **ty == TypeId::METADATA).for_each(|(_, &argument)| self.wrap(argument));
            }
        }
    }

    #[inline]
    fn use_constant(&mut self, value: Value) {
        if let Some(id) = value.as_const().filter(|&id| self.scratch.constant_numbers[id] == UNNUMBERED) {
            self.new_constant(id);
        }
    }

    fn new_constant(&mut self, id: ConstId) {
        self.scratch.constant_numbers[id] = 0;
        self.context.module.constants[id].operands.iter().for_each(|&operand| self.use_constant(operand));
        self.scratch.constants.push(id);
    }

    /// A value record has a short form for a value that is already defined.
    fn wrap_record_operands(&mut self, record: InstId) {
        let operands = self.body.operands(record);
        let is_defined = |value: Value| match value.kind() {
            ValueKind::Inst(id) => self.inst_numbers[id] != UNNUMBERED,
            other => matches!(other, ValueKind::Param(_) | ValueKind::Const(_) | ValueKind::Global(_)),
        };
        if self.body[record].op != Op::Debug(DebugRecord::Value) || !is_defined(operands[0]) {
            operands.iter().for_each(|&operand| self.wrap(operand));
        }
    }

    fn wrap(&mut self, value: Value) {
        if value.as_metadata().is_some() || self.scratch.wrapped_positions.contains_key(&value) {
            return;
        }
        if let ValueKind::List(group) = value.kind()
            && self.release.has(Feature::MetadataApartFromValues)
        {
            self.body.group_operands(group).iter().for_each(|&element| self.wrap(element));
        }
        self.scratch.wrapped_positions.insert(value, self.scratch.wrapped.len() as u32);
        self.scratch.wrapped.push(value);
    }

    #[inline]
    pub(super) fn number(&mut self, value: Value) -> u64 {
        let number = match value.kind() {
            ValueKind::Inst(id) => self.inst_numbers[id],
            ValueKind::Const(id) => self.scratch.constant_numbers[id],
            ValueKind::Block(id) => self.blocks[id],
            ValueKind::Param(position) => self.context.numbering.value_count() as u32 + position,
            ValueKind::Metadata(_) | ValueKind::List(_) => self.metadata_number(value) as u32,
            ValueKind::Index(index) => index,
            _ => self.context.numbering.value(value) as u32,
        };
        self.dangles |= number == UNNUMBERED;
        number.into()
    }

    /// The number of metadata, or of a value wrapped as metadata.
    pub(super) fn metadata_number(&self, value: Value) -> u64 {
        let wrapped =
            || self.scratch.wrapped_positions.get(&value).map(|&position| self.first_wrapped + u64::from(position));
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
    #[inline]
    pub(super) fn emit(&mut self, code: u64) {
        self.out.record_with(self.context.inherited.for_instruction(code), code, &self.operands);
        self.operands.clear();
    }

    fn constants(&mut self) -> Result<()> {
        let (numbering, scratch) = (self.context.numbering, &*self.scratch);
        let number =
            |value: Value| value.as_const().map_or(numbering.value(value), |id| scratch.constant_numbers[id].into());
        constants::write(&mut self.out, self.context, &scratch.constants, number)
    }

    fn metadata(&mut self, owned: &[MdId]) -> Result<()> {
        if owned.is_empty() && self.scratch.wrapped.is_empty() {
            return Ok(());
        }
        metadata::enter(&mut self.out, self.context);
        metadata::write_entries(&mut self.out, self.context, owned, &mut self.operands)?;
        for position in 0..self.scratch.wrapped.len() {
            self.operands.clear();
            let value = self.scratch.wrapped[position];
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
        let (mut records, mut last_location) = (Vec::new(), [UNNUMBERED.into(); 7]);
        for id in self.body.instructions() {
            let inst = &self.body[id];
            if let Op::Debug(kind) = inst.op {
                records.push((id, kind));
                continue;
            }
            let code = self.instruction(id)?;
            self.emit(code);
            self.next_number += u64::from(inst.ty != TypeId::VOID);
            if let Some(location) = inst.location.filter(|_| !self.release.has(Format::FirstCodes)) {
                self.location(location, &mut last_location);
            }
            records.drain(..).try_for_each(|(record, kind)| self.debug_record(record, kind))?;
        }
        Ok(())
    }

    #[inline]
    fn location(&mut self, id: MdId, last: &mut [u64; 7]) {
        let Some(parts) = location_parts(self.context.module, id) else { return };
        let order = &self.context.numbering.metadata;
        let [is_implicit, group, rank] = parts.extras;
        let fields = [
            parts.line,
            parts.column,
            order.optional(parts.scope),
            order.optional(parts.inlined_at),
            is_implicit,
            group,
            rank,
        ];
        if std::mem::replace(last, fields) == fields {
            return self.emit(code::LOCATION_AGAIN);
        }
        self.operands.extend(&fields[..self.context.location_fields]);
        self.emit(code::LOCATION);
    }

    fn debug_record(&mut self, id: InstId, kind: DebugRecord) -> Result<()> {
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
        for (position, id) in (0..).zip(body.instructions().filter(|&id| !matches!(body[id].op, Op::Debug(_)))) {
            record(Some(position), body[id].location.filter(|_| first_codes), body.attachments(id));
        }
        if is_open {
            self.out.exit();
        }
    }
}
