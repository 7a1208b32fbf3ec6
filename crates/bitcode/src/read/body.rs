//! One function's instructions: how they fill its blocks, and how they name their operands.

use std::mem;

use llconv_bitstream::{Entry, Header, Record};
use llconv_ir::{
    Attachment, BlockId, BlockInsts, Body, DebugRecord, GlobalId, Id, InstId, Locations, MdId, Op, TypeId, Value,
    ValueKind, limits,
};

use super::access::ModuleAccess;
use super::annotations::Decoded;
use super::constants::{self, ValueScope};
use super::fields::Fields;
use super::metadata::MetadataState;
use super::prologue::{FunctionScope, Prologue};
use super::slots::{Slot, UNDEFINED};
use super::tables::{Tables, Typed, nth};
use crate::codes::{block, function as code};
use crate::error::{OrError, Result, ensure};

/// Decodes one body after another. It builds each in buffers that it keeps.
pub(super) struct BodyDecoder<'m> {
    pub(super) module: ModuleAccess<'m>,
    pub(super) tables: &'m Tables,
    /// The function's result type.
    pub(super) result: TypeId,
    pub(super) scope: FunctionScope,
    pub(super) body: Body,
    pub(super) own_attachments: Vec<Attachment>,
    /// Those of all bodies so far.
    pub(super) locations: Locations,
    pub(super) last_location: Option<MdId>,
    current_block: usize,
    /// The block being read. It is stored once the next begins, because debug records follow its terminator.
    pub(super) current_insts: Vec<InstId>,
    is_terminated: bool,
    /// The instructions that attachments count, which leaves out debug records.
    pub(super) numbered: Vec<InstId>,
    /// The operands of the instruction being read.
    pub(super) operands: Vec<Value>,
    pub(super) operand_types: Vec<TypeId>,
    /// The bundles that precede the next call.
    pub(super) bundles: Vec<Value>,
    has_forward_references: bool,
}

impl<'m> BodyDecoder<'m> {
    pub(super) fn new(module: ModuleAccess<'m>, tables: &'m Tables) -> BodyDecoder<'m> {
        BodyDecoder {
            module,
            tables,
            result: TypeId::VOID,
            scope: FunctionScope::default(),
            body: Body::default(),
            own_attachments: Vec::new(),
            locations: Locations::default(),
            last_location: None,
            current_block: 0,
            current_insts: Vec::new(),
            is_terminated: false,
            numbered: Vec::new(),
            operands: Vec::new(),
            operand_types: Vec::new(),
            bundles: Vec::new(),
            has_forward_references: false,
        }
    }

    /// Decodes the rest of a function's block. After an error the decoder is of no use.
    pub(super) fn decode<'a>(&mut self, prologue: Prologue<'a>, record: &mut Record<'a>) -> Result<Decoded> {
        let Prologue { function, mut block, block_count, scope, .. } = prologue;
        let function_type = self.module.globals[function].value_type;
        let (result, params, _) =
            self.module.types.signature(function_type).or_error("a body without a function type")?;
        self.body.add_params(params);
        self.body.layout.extend((0..block_count).map(|_| self.body.blocks.push(llconv_ir::Block::default())));
        self.scope.values.clone_from(&scope.values);
        (self.result, self.scope.metadata) = (result, scope.metadata);
        loop {
            let step = match block.next(record)? {
                Entry::End => break,
                Entry::Record(code) => self.record(code, Fields(&record.operands)),
                Entry::Block(header) => self.inner_block(header),
            };
            step.map_err(|error| error.at(record.start))?;
        }
        self.finish(function).map_err(|error| error.at(record.start))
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

    fn inner_block(&mut self, header: Header<'_>) -> Result<()> {
        match header.id {
            block::CONSTANTS => constants::read(header, self.module.exclusive()?, self.tables, &mut self.scope.values),
            block::METADATA => {
                let module = self.module.exclusive()?;
                let mut state = MetadataState::new(module.release);
                self.scope.read_metadata(header, &mut module.metadata, self.tables, &mut state)?;
                state.notes.apply(module, self.tables)
            }
            block::SYMBOLS => self.symbols(header),
            block::ATTACHMENTS => self.attachments(header),
            block::USE_LISTS => self.use_lists(header),
            _ => Ok(()),
        }
    }

    fn finish(&mut self, function: GlobalId) -> Result<Decoded> {
        let is_last = self.current_block + 1 == self.body.blocks.len();
        ensure(self.is_terminated && is_last, "a function that ends within a block")?;
        self.store_block();
        if self.has_forward_references {
            let (values, param_count) = (&self.scope.values, self.body.params.len());
            for operand in self.body.all_operands_mut() {
                if let ValueKind::Param(index) = operand.kind()
                    && index as usize >= param_count
                {
                    *operand = nth(values, index.into()).or_error("a use of a value that is never defined")?.value;
                }
            }
        }
        (self.current_block, self.is_terminated, self.has_forward_references) = (0, false, false);
        self.last_location = None;
        self.numbered.clear();
        self.bundles.clear();
        let (body, attachments) = (Box::new(self.body.take_contents()), mem::take(&mut self.own_attachments));
        Ok(Decoded { function, body, attachments })
    }

    fn store_block(&mut self) {
        self.body.blocks[BlockId::new(self.current_block)].insts = BlockInsts::from_slice(&self.current_insts);
        self.current_insts.clear();
    }

    /// Appends an instruction made of the operands read.
    #[inline(always)]
    pub(super) fn emit(&mut self, op: Op, ty: TypeId) -> Result<InstId> {
        if mem::replace(&mut self.is_terminated, op.is_terminator()) {
            ensure(self.current_block + 1 < self.body.blocks.len(), "an instruction after the last block")?;
            self.store_block();
            self.current_block += 1;
        }
        ensure(self.body.insts.len() < limits::ENTITIES, "a function with more instructions than the limit")?;
        let id = self.body.create(op, ty, &self.operands);
        self.current_insts.push(id);
        self.numbered.push(id);
        if ty != TypeId::VOID {
            self.scope.values.push(Typed { value: id.into(), ty });
        }
        Ok(id)
    }

    /// The number that the next value will have.
    #[inline]
    pub(super) fn next_number(&self) -> u64 {
        (self.tables.values.len() + self.scope.values.len()) as u64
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
        ValueScope { tables: self.tables, own: &self.scope.values }.get(number)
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
    #[inline(always)]
    pub(super) fn typed(&mut self, fields: &mut Fields<'_>) -> Result<Typed> {
        let number = self.number(fields.next()?);
        if let Some(typed) = self.defined(number) {
            return Ok(typed);
        }
        self.typed_ahead(number, fields.next()?)
    }

    #[cold]
    fn typed_ahead(&mut self, number: u64, type_number: u64) -> Result<Typed> {
        let ty = self.tables.ty(type_number)?;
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
        ensure(number < self.body.blocks.len() as u64, "a reference to a block that does not exist")?;
        Ok(BlockId::new(number as usize).into())
    }

    #[inline]
    pub(super) fn push_block(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        self.block(fields.next()?).map(|block| self.operands.push(block))
    }

    #[inline]
    pub(super) fn metadata(&self, number: u64) -> Result<MdId> {
        self.scope.metadata.id(&self.tables.metadata, number).or_error(UNDEFINED)
    }

    /// The operand that a metadata number stands for.
    pub(super) fn metadata_operand(&mut self, number: u64) -> Result<Value> {
        match self.scope.metadata.get(&self.tables.metadata, number) {
            Slot::Empty => None.or_error("an operand of metadata that does not exist"),
            Slot::List(list) => {
                let indices = self.scope.metadata.list(list);
                let element = |index: usize| self.list_element(self.scope.metadata.list_elements[index]);
                let elements = indices.map(element).collect::<Result<Vec<Value>>>()?;
                Ok(Value::list(self.body.create_group(0, &elements)))
            }
            slot => self.list_element(slot),
        }
    }

    fn list_element(&mut self, slot: Slot) -> Result<Value> {
        match slot {
            Slot::Metadata(id) => Ok(id.into()),
            Slot::Constant(_, constant) => Ok(constant),
            Slot::Value(number) => self.value_of(number.into()),
            Slot::Empty | Slot::List(..) => Ok(Value::ABSENT),
        }
    }
}
