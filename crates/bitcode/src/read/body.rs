//! One function block: its values, its blocks, and what surrounds its instructions.

use std::mem;
use std::ops::Deref;

use llconv_bitstream::{Block, Entry, Header, Record};
use llconv_ir::{
    Attachment, BlockId, Body, DebugRecord, Definition, Draft, Field, GlobalId, Id, InstId, KindId, Md, MdId, Module,
    NodeKind, Op, Shape, Type, TypeId, Value, ValueKind, limits,
};

use super::constants::{self, ValueScope};
use super::debug_nodes::ShapeCache;
use super::fields::{Fields, for_each_record};
use super::metadata::{self, MetadataScope, Slot};
use super::tables::{Tables, Typed, nth};
use crate::codes::{block, function as code, symbol, use_list};
use crate::error::{Error, OrError, Result, ensure};

/// The module, as a body being decoded may use it.
pub(super) enum ModuleAccess<'m> {
    Shared(&'m Module),
    Exclusive(&'m mut Module),
}

impl Deref for ModuleAccess<'_> {
    type Target = Module;

    #[inline]
    fn deref(&self) -> &Module {
        match self {
            ModuleAccess::Shared(module) => module,
            ModuleAccess::Exclusive(module) => module,
        }
    }
}

impl ModuleAccess<'_> {
    /// Fails on a shared module; the body is then decoded again on its own.
    pub(super) fn exclusive(&mut self) -> Result<&mut Module> {
        match self {
            ModuleAccess::Shared(_) => Err(Error::new("a body that adds to the module")),
            ModuleAccess::Exclusive(module) => Ok(module),
        }
    }

    /// The id of a type. LLVM's writers list every type that they use, so it is rarely new.
    #[inline]
    pub(super) fn type_id(&mut self, shape: Shape) -> Result<TypeId> {
        match self.types.find_shape(&shape) {
            Some(id) => Ok(id),
            None => Ok(self.exclusive()?.types.intern_shape(shape)),
        }
    }

    pub(super) fn scalar_id(&mut self, scalar: Type) -> Result<TypeId> {
        self.type_id(Shape { scalar, lanes: None })
    }
}

/// A function block that is read up to its first instruction.
pub(super) struct Prologue<'a> {
    function: GlobalId,
    block: Block<'a>,
    block_count: u64,
    values: Vec<Typed>,
    metadata: MetadataScope,
}

impl<'a> Prologue<'a> {
    pub(super) fn read(
        header: Header<'a>,
        function: GlobalId,
        first_metadata: usize,
        module: &mut Module,
        tables: &Tables,
        shapes: &mut ShapeCache,
    ) -> Result<Prologue<'a>> {
        let params =
            module.types.signature(module.globals[function].value_type).map_or(&[][..], |signature| signature.1);
        let values =
            params.iter().enumerate().map(|(position, &ty)| Typed { value: Value::param(position), ty }).collect();
        let (block, metadata) = (header.open(&tables.info), MetadataScope::after(first_metadata));
        let mut prologue = Prologue { function, block, block_count: 0, values, metadata };
        let mut record = Record::default();
        loop {
            match prologue.block.next(&mut record)? {
                Entry::Record(code::BLOCK_COUNT) => prologue.block_count = Fields(&record.operands).or_zero(),
                Entry::Block(inner) if matches!(inner.id, block::CONSTANTS | block::METADATA) => {
                    prologue.read_definitions(inner, module, tables, shapes)?;
                }
                _ => break,
            }
        }
        prologue.block.rewind(record.start);
        // Each block ends in a record of some bits.
        let is_plausible = (1..=prologue.block.bits_left() / 2).contains(&prologue.block_count);
        ensure(is_plausible, "a function with an impossible number of blocks")
            .map_err(|error| error.at(header.start()))?;
        Ok(prologue)
    }

    fn read_definitions(
        &mut self,
        header: Header<'a>,
        module: &mut Module,
        tables: &Tables,
        shapes: &mut ShapeCache,
    ) -> Result<()> {
        if header.id == block::CONSTANTS {
            return constants::read(header, module, tables, &mut self.values);
        }
        let values = ValueScope { tables, own: &self.values };
        metadata::read(header, module, values, &mut self.metadata, Some(shapes))?;
        self.metadata.check_references().map_err(|error| error.at(header.start()))
    }

    /// Decodes the rest of the block.
    pub(super) fn decode(self, module: ModuleAccess<'_>, tables: &Tables) -> Result<Decoded> {
        let function_type = module.globals[self.function].value_type;
        let (result, params, _) = module.types.signature(function_type).or_error("a body without a function type")?;
        let mut body = Body::new(params);
        body.layout = (0..self.block_count).map(|_| body.blocks.push(llconv_ir::Block::default())).collect();
        let expected = (self.block.bits_left() / 64) as usize;
        body.reserve(expected, expected * 2);
        let decoded = Decoded {
            function: self.function,
            body,
            attachments: Vec::new(),
            locations: Vec::new(),
            located: Vec::new(),
        };
        let decoder = BodyDecoder {
            module,
            tables,
            result,
            prologue: self,
            decoded,
            current_block: 0,
            current_insts: Vec::new(),
            numbered: Vec::with_capacity(expected),
            operands: Vec::new(),
            operand_types: Vec::new(),
            bundles: Vec::new(),
            has_forward_references: false,
        };
        decoder.run()
    }
}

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

pub(super) struct BodyDecoder<'a, 'm> {
    pub(super) module: ModuleAccess<'m>,
    pub(super) tables: &'m Tables,
    /// The function's result type.
    pub(super) result: TypeId,
    prologue: Prologue<'a>,
    pub(super) decoded: Decoded,
    current_block: usize,
    /// The block being read. It is stored once the next begins, because debug records follow its terminator.
    current_insts: Vec<InstId>,
    /// The instructions that attachments count, which leaves out debug records.
    numbered: Vec<InstId>,
    /// The operands of the instruction being read.
    pub(super) operands: Vec<Value>,
    pub(super) operand_types: Vec<TypeId>,
    /// The bundles that precede the next call.
    pub(super) bundles: Vec<Value>,
    has_forward_references: bool,
}

impl<'a> BodyDecoder<'a, '_> {
    fn run(mut self) -> Result<Decoded> {
        let mut record = Record::default();
        loop {
            let step = match self.prologue.block.next(&mut record)? {
                Entry::End => break,
                Entry::Record(code) => self.record(code, Fields(&record.operands)),
                Entry::Block(header) => self.inner_block(header),
            };
            step.map_err(|error| error.at(record.start))?;
        }
        self.finish().map_err(|error| error.at(record.start))
    }

    #[inline]
    fn record(&mut self, code: u64, fields: Fields<'_>) -> Result<()> {
        self.operands.clear();
        match code {
            code::LOCATION | code::LOCATION_2_7 => self.location(fields),
            code::LOCATION_AGAIN => self.locate_last(),
            code::DEBUG_PLAIN_VALUE => self.debug_record(DebugRecord::Value, true, fields),
            code::BLOCK_ADDRESS_USERS => Ok(()),
            _ => match DebugRecord::from_code(code) {
                Some(kind) => self.debug_record(kind, false, fields),
                None => self.instruction(code, fields),
            },
        }
    }

    fn inner_block(&mut self, header: Header<'a>) -> Result<()> {
        match header.id {
            block::CONSTANTS | block::METADATA => self.prologue.read_definitions(
                header,
                self.module.exclusive()?,
                self.tables,
                &mut ShapeCache::default(),
            ),
            block::SYMBOLS => self.symbols(header),
            block::ATTACHMENTS => self.attachments(header),
            block::USE_LISTS => self.use_lists(header),
            _ => Ok(()),
        }
    }

    fn finish(mut self) -> Result<Decoded> {
        let ends = self.numbered.last().is_some_and(|&last| self.decoded.body[last].op.is_terminator());
        ensure(
            ends && self.current_block + 1 == self.decoded.body.blocks.len(),
            "a function that ends within a block",
        )?;
        self.store_block();
        if self.has_forward_references {
            let (values, param_count) = (&self.prologue.values, self.decoded.body.params.len());
            for operand in self.decoded.body.all_operands_mut() {
                if let ValueKind::Param(index) = operand.kind()
                    && index as usize >= param_count
                {
                    *operand = nth(values, index.into()).or_error("a use of a value that is never defined")?.value;
                }
            }
        }
        self.decoded.body.shrink_to_fit();
        Ok(self.decoded)
    }

    fn store_block(&mut self) {
        self.decoded.body.blocks[BlockId::new(self.current_block)].insts = self.current_insts.clone();
        self.current_insts.clear();
    }

    /// Appends an instruction made of the operands read.
    #[inline]
    pub(super) fn emit(&mut self, op: Op, ty: TypeId) -> Result<InstId> {
        if self.numbered.last().is_some_and(|&last| self.decoded.body[last].op.is_terminator()) {
            ensure(self.current_block + 1 < self.decoded.body.blocks.len(), "an instruction after the last block")?;
            self.store_block();
            self.current_block += 1;
        }
        ensure(self.decoded.body.insts.len() < limits::ENTITIES, "a function with too many instructions")?;
        let id = self.decoded.body.create(op, ty, &self.operands);
        self.current_insts.push(id);
        self.numbered.push(id);
        if ty != TypeId::VOID {
            self.prologue.values.push(Typed { value: id.into(), ty });
        }
        Ok(id)
    }

    /// The number that the next value will have.
    #[inline]
    pub(super) fn next_number(&self) -> u64 {
        (self.tables.values.len() + self.prologue.values.len()) as u64
    }

    /// The number that an operand means. Relative ones wrap around at 32 bits to point ahead.
    #[inline]
    pub(super) fn number(&self, operand: u64) -> u64 {
        if self.tables.relative_operands {
            (self.next_number() as u32).wrapping_sub(operand as u32).into()
        } else {
            operand
        }
    }

    #[inline]
    pub(super) fn defined(&self, number: u64) -> Option<Typed> {
        ValueScope { tables: self.tables, own: &self.prologue.values }.get(number)
    }

    /// The value of a number. One that is not defined yet stands as a parameter past the last, until the body's end.
    #[inline]
    pub(super) fn value_of(&mut self, number: u64) -> Result<Value> {
        if let Some(typed) = self.defined(number) {
            return Ok(typed.value);
        }
        let index = number - self.tables.values.len() as u64;
        ensure(index < limits::ENTITIES as u64, "a use of a value that is never defined")?;
        self.has_forward_references = true;
        Ok(Value::param(index as usize))
    }

    /// Reads an operand whose type the instruction implies.
    #[inline]
    pub(super) fn value(&mut self, fields: &mut Fields<'_>) -> Result<Value> {
        self.value_of(self.number(fields.next()?))
    }

    /// Reads an operand, which its type follows if it points ahead.
    #[inline]
    pub(super) fn typed(&mut self, fields: &mut Fields<'_>) -> Result<Typed> {
        let number = self.number(fields.next()?);
        if let Some(typed) = self.defined(number) {
            return Ok(typed);
        }
        let ty = self.tables.ty(fields.next()?)?;
        let value = if ty == TypeId::METADATA { self.metadata_operand(number)? } else { self.value_of(number)? };
        Ok(Typed { value, ty })
    }

    #[inline]
    pub(super) fn push_value(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        self.value(fields).map(|value| self.operands.push(value))
    }

    #[inline]
    pub(super) fn push_typed(&mut self, fields: &mut Fields<'_>) -> Result<TypeId> {
        let typed = self.typed(fields)?;
        self.operands.push(typed.value);
        Ok(typed.ty)
    }

    #[inline]
    pub(super) fn block(&self, number: u64) -> Result<Value> {
        ensure(number < self.prologue.block_count, "a reference to a block that does not exist")?;
        Ok(BlockId::new(number as usize).into())
    }

    #[inline]
    pub(super) fn push_block(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        self.block(fields.next()?).map(|block| self.operands.push(block))
    }

    #[inline]
    fn metadata(&self, number: u64) -> Result<MdId> {
        self.prologue.metadata.defined(&self.tables.metadata, number)
    }

    /// The operand that a metadata number stands for.
    pub(super) fn metadata_operand(&mut self, number: u64) -> Result<Value> {
        match self.prologue.metadata.get(&self.tables.metadata, number) {
            Slot::Empty => None.or_error("an operand of metadata that does not exist"),
            Slot::List(start, end) => {
                let element = |index: u32| self.list_element(self.prologue.metadata.list_elements[index as usize]);
                let elements = (start..end).map(element).collect::<Result<Vec<Value>>>()?;
                Ok(Value::list(self.decoded.body.create_group(0, &elements)))
            }
            slot => self.list_element(slot),
        }
    }

    fn list_element(&mut self, slot: Slot) -> Result<Value> {
        match slot {
            Slot::Metadata(id) => {
                Ok(if let Md::Value(value) = self.module.metadata.get(id) { value } else { id.into() })
            }
            Slot::Value(number) => self.value_of(number),
            Slot::Empty | Slot::List(..) => Ok(Value::ABSENT),
        }
    }

    #[inline]
    fn location(&mut self, mut fields: Fields<'_>) -> Result<()> {
        let (line, column) = (fields.next()? as u32, fields.next()? as u32);
        let mut optional = || fields.next()?.checked_sub(1).map(|number| self.metadata(number)).transpose();
        let (Some(scope), inlined_at) = (optional()?, optional()?) else { return Ok(()) };
        let (is_implicit, atom_group, atom_rank) = (fields.flag(), fields.or_zero(), fields.or_zero() as u8);
        self.decoded.locations.push(Location { scope, inlined_at, line, column, is_implicit, atom_rank, atom_group });
        self.locate_last()
    }

    /// Gives the last instruction the last location.
    #[inline]
    fn locate_last(&mut self) -> Result<()> {
        let &last = self.numbered.last().or_error("a source location before any instruction")?;
        self.decoded.located.extend(self.decoded.locations.len().checked_sub(1).map(|index| (last, index as u32)));
        Ok(())
    }

    /// A debug record follows the instruction that it stands before.
    fn debug_record(&mut self, kind: DebugRecord, plain_value: bool, mut fields: Fields<'_>) -> Result<()> {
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

    fn symbols(&mut self, header: Header<'a>) -> Result<()> {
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
        })
    }

    fn attachments(&mut self, header: Header<'a>) -> Result<()> {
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
            ensure(attachments.len() <= u16::MAX.into(), "an instruction with too many attachments")?;
            if let Some(location) = attachments.extract_if(.., |attachment| attachment.kind == KindId::DBG).last() {
                self.decoded.body[id].location = Some(location.node);
            }
            self.decoded.body.set_attachments(id, &attachments);
            Ok(())
        })
    }

    fn use_lists(&mut self, header: Header<'a>) -> Result<()> {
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
