//! Parses a function's blocks, and keeps track of its names.

use std::mem;

use hashbrown::HashMap;
use llconv_ir::{
    Attachment, Block, BlockId, Body, Definition, Flags, GlobalId, Id, InstId, KindId, Op, TypeId, Value, limits,
};

use super::cursor::unescape;
use super::error::{Parse, beyond_limit, invalid};
use super::globals::WrittenParam;
use super::parser::Parser;
use super::symbols::{Earlier, Label, Symbols};
use crate::dialect::{Accepted, Syntax};
use llconv_ir::Site;

/// The function being parsed.
#[derive(Default)]
pub(super) struct Scope<'a> {
    pub function: Option<GlobalId>,
    pub body: Body,
    values: Symbols<'a, Value>,
    /// The instructions of the current block.
    insts: Vec<InstId>,
    attachments: Vec<Attachment>,
}

/// An instruction whose operands are on the stack.
pub(super) struct Operation {
    pub op: Op,
    pub ty: TypeId,
    pub flags: Flags,
}

impl Operation {
    #[inline]
    pub fn plain(op: Op, ty: TypeId) -> Operation {
        Operation { op, ty, flags: Flags::NONE }
    }
}

/// For each function, the blocks that `blockaddress` can name, each with the offset of its first mention.
/// If the body is still to come, it will start out with just these blocks.
pub(super) type BlockAddresses<'a> = HashMap<GlobalId, HashMap<Label<'a>, (BlockId, usize)>>;

/// The labels that a finished body's blocks are printed with.
fn block_labels<'a>(body: &Body) -> HashMap<Label<'a>, (BlockId, usize)> {
    let mut next = body.params.iter().filter(|param| param.name.is_none()).count();
    let labels = body.layout.iter().map(|&block| {
        let name = body.name_of(block.into());
        let label = name.map_or(Label::Number(next as u32), |name| Label::Name(name.to_vec().into()));
        let unnamed =
            body.blocks[block].insts.iter().filter(|&&id| body.inst_name(id).is_none() && body[id].ty != TypeId::VOID);
        next += usize::from(name.is_none()) + unnamed.count();
        (label, (block, 0))
    });
    labels.collect()
}

impl<'a> Parser<'a> {
    /// `%name`, which may be defined later.
    #[inline]
    pub fn local(&mut self, ty: TypeId) -> Parse<Value> {
        let at = self.position;
        if let (b'%', Some((value, end))) = (self.peek(), self.known_number(&self.scope.values)) {
            self.position = self.token_start(end);
            return self.check_type(self.type_of(value), ty, at).map(|()| value);
        }
        let label = self.local_label()?;
        match self.scope.values.get(&label) {
            Some(value) => self.check_type(self.type_of(value), ty, at).map(|()| value),
            None => self.forward_local(label, ty, at),
        }
    }

    fn forward_local(&mut self, label: Label<'a>, ty: TypeId, at: usize) -> Parse<Value> {
        let Scope { function: Some(_), body, values, .. } = &mut self.scope else {
            return Err(self.about_token(at, "is a local value outside a function"));
        };
        let value = match ty {
            TypeId::LABEL => body.blocks.push(Block::default()).into(),
            _ => body.create(Op::Unreachable, ty, &[]).into(),
        };
        values.add_use(label, value, at);
        Ok(value)
    }

    /// The type of the value whose name is next, if that is known by now.
    pub fn known_type_at(&mut self, at: usize) -> Option<TypeId> {
        let position = mem::replace(&mut self.position, at);
        let value = match self.peek() {
            b'%' => self.label().ok().and_then(|label| self.scope.values.get(&label)),
            b'@' => self.label().ok().and_then(|label| self.globals.get(&label)).map(Value::from),
            _ => None,
        };
        self.position = position;
        value.map(|value| self.type_of(value))
    }

    /// The operands of `blockaddress`.
    pub fn block_address(&mut self, ty: TypeId) -> Parse<(GlobalId, BlockId)> {
        if self.module.types.address_space(ty).is_none() {
            return Err(invalid(self.position, "the address of a block is a pointer"));
        }
        let function = self.global_reference(TypeId::VOID)?;
        self.expect(b',')?;
        let at = self.position;
        if self.scope.function == Some(function) {
            return self.block().map(|block| (function, block.as_block().unwrap_or_default()));
        }
        let (label, body) = (self.label()?, self.module.globals[function].body());
        let blocks = self.block_addresses.entry(function).or_insert_with(|| body.map(block_labels).unwrap_or_default());
        let fresh = (BlockId::new(blocks.len()), at);
        let found =
            if body.is_some() { blocks.get(&label).copied() } else { Some(*blocks.entry(label).or_insert(fresh)) };
        found.map(|(block, _)| (function, block)).ok_or_else(|| self.about_token(at, "is no block of that function"))
    }

    pub fn check_block_addresses(&self) -> Parse<()> {
        let bodiless =
            self.block_addresses.iter().filter(|(function, _)| self.module.globals[**function].body().is_none());
        let first = bodiless.flat_map(|(_, blocks)| blocks.values()).map(|&(_, at)| at).min();
        first.map_or(Ok(()), |at| Err(self.about_token(at, "is a block of a function that has no body")))
    }

    /// A block, with no type before it.
    pub fn block(&mut self) -> Parse<Value> {
        if matches!(self.peek(), b'%' | b'"') { self.local(TypeId::LABEL) } else { Err(self.expected("a block")) }
    }

    /// `label %name`
    pub fn typed_block(&mut self) -> Parse<Value> {
        self.expect_keyword("label")?;
        self.block()
    }

    pub fn body(&mut self, function: GlobalId, params: Vec<WrittenParam<'a>>) -> Parse<()> {
        self.enter_function(function, params)?;
        let has_keywords = self.eat_feature("begin", Accepted::Version1Forms)?;
        if !has_keywords {
            self.expect(b'{')?;
        }
        loop {
            self.basic_block()?;
            while self.peek() == b'u' && self.skip_use_list_order()? {}
            if self.eat(b'}') || self.eat_feature("end", Accepted::Version1Forms)? {
                break;
            }
        }
        self.check_defined(&self.scope.values)?;
        let body = self.scope.body.take_contents();
        if body.insts.len().max(body.blocks.len()).max(body.groups.len()) > limits::ENTITIES {
            return Err(invalid(self.position, "the function before here is too large"));
        }
        self.scope.function = None;
        self.scope.values.clear();
        if let Some(function) = self.module.globals[function].function_mut() {
            function.definition = Definition::Present(Box::new(body));
        }
        Ok(())
    }

    fn enter_function(&mut self, function: GlobalId, params: Vec<WrittenParam<'a>>) -> Parse<()> {
        let signature = self.module.types.signature(self.module.globals[function].value_type).unwrap_or_default();
        self.scope.function = Some(function);
        self.scope.body.add_params(signature.1);
        for (position, (written, at)) in params.into_iter().enumerate() {
            if let Some(Label::Number(_)) = written {
                self.require_form(Accepted::NumberedParameters, at, "a numbered parameter")?;
            }
            let (label, _) = self.claim_local(written, at)?;
            self.scope.body.set_name(Value::param(position), label.name());
            self.scope.values.add_definition(label, Value::param(position));
        }
        for (label, (block, at)) in self.block_addresses.remove(&function).unwrap_or_default() {
            if self.scope.values.get(&label).is_some() {
                return Err(self.about_token(at, "is no block of that function"));
            }
            self.scope.body.blocks.push(Block::default());
            self.scope.values.add_use(label, block.into(), at);
        }
        Ok(())
    }

    /// The label of a new definition, and the value that earlier uses of it were given.
    #[inline]
    fn claim_local(&mut self, written: Option<Label<'a>>, at: usize) -> Parse<(Label<'a>, Option<Value>)> {
        let label;
        (label, self.scope.values.next_number) = self.numbered(written, self.scope.values.next_number, at)?;
        match self.scope.values.claim(&label) {
            Earlier::Unknown => Ok((label, None)),
            Earlier::Used(value) => Ok((label, Some(value))),
            Earlier::Defined(_) => self.redefinition(at),
        }
    }

    /// `name:`, if it is next.
    fn block_label(&mut self) -> Parse<Option<Label<'a>>> {
        let at = self.position;
        if let Some(raw) = self.quoted_at(at).filter(|raw| self.byte_at(at + raw.len() + 2) == b':') {
            self.advance(raw.len() + 3);
            return Ok(Some(Label::Name(unescape(raw))));
        }
        let Some(name) = self.field_name() else { return Ok(None) };
        let number = self
            .digits_at(at)
            .filter(|&(_, end)| end == at + name.len())
            .and_then(|(number, _)| number.try_into().ok());
        // Before 9 such a label is a name, which only `%"3"` refers to.
        let is_name = !self.has(Syntax::NumberedLabels)
            && (self.dialect.strict || number.is_some_and(|number| number < self.scope.values.next_number));
        match number.filter(|_| !is_name) {
            Some(number) => {
                self.require_form(Syntax::NumberedLabels, at, "a numbered label").map(|()| Some(Label::Number(number)))
            }
            None => Ok(Some(Label::Name(name.into()))),
        }
    }

    fn basic_block(&mut self) -> Parse<()> {
        let (at, written) = (self.position, self.block_label()?);
        let (label, used) = self.claim_local(written, at)?;
        let name = self.scope.body.add_name(label.name());
        let block = match used {
            Some(value) => {
                self.check_type(TypeId::LABEL, self.type_of(value), at)?;
                value.as_block().unwrap_or_default()
            }
            None => {
                let block = self.scope.body.blocks.push(Block::default());
                self.scope.values.add_definition(label, block.into());
                block
            }
        };
        self.scope.body.layout.push(block);
        while !self.statement()? {}
        self.scope.body.blocks[block] = Block { name, insts: self.scope.insts[..].into() };
        self.scope.insts.clear();
        Ok(())
    }

    /// Appends an instruction that has no name and takes no number.
    pub fn append(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> InstId {
        let id = self.scope.body.create(op, ty, operands);
        self.scope.insts.push(id);
        id
    }

    /// An instruction or debug record. Says whether it ends the block.
    #[inline]
    fn statement(&mut self) -> Parse<bool> {
        let at = self.position;
        self.stack.clear();
        let id = match self.peek() {
            b'#' => self.debug_record()?,
            b'%' | b'"' => {
                let label = self.local_label()?;
                self.expect(b'=')?;
                self.instruction(Some(label), at)?
            }
            _ => self.instruction(None, at)?,
        };
        self.scope.insts.push(id);
        if let Some(function) = self.scope.function {
            self.note_definition(Site::Instruction(function, id), at);
        }
        Ok(self.scope.body[id].op.is_terminator())
    }

    fn instruction(&mut self, written: Option<Label<'a>>, at: usize) -> Parse<InstId> {
        llconv_ir::limits::tick();
        let Operation { mut op, ty, flags } = self.operation()?;
        self.lacks_alignments |= matches!(op, Op::Alloca { align: None, .. })
            || op.access_mut().is_some_and(|access| access.align.is_none());
        let id = match ty {
            TypeId::VOID if written.is_some() => {
                return Err(self.about_token(at, "names an instruction that has no result"));
            }
            TypeId::VOID => self.scope.body.create(op, ty, &self.stack),
            _ => self.define_result(written, op, ty, at)?,
        };
        self.scope.body[id].flags = flags;
        if self.peek() == b',' {
            self.instruction_attachments(id)?;
        }
        Ok(id)
    }

    #[inline]
    fn define_result(&mut self, written: Option<Label<'a>>, op: Op, ty: TypeId, at: usize) -> Parse<InstId> {
        let (label, used) = self.claim_local(written, at)?;
        let name = self.scope.body.add_name(label.name());
        let id = if let Some(value) = used {
            self.check_type(ty, self.type_of(value), at)?;
            let id = value.as_inst().ok_or_else(|| self.about_token(at, "is used as a block"))?;
            self.scope.body.set_operands(id, &self.stack);
            self.scope.body[id].op = op;
            id
        } else {
            let id = self.scope.body.create(op, ty, &self.stack);
            self.scope.values.add_definition(label, id.into());
            id
        };
        self.scope.body.set_inst_name(id, name);
        Ok(id)
    }

    fn instruction_attachments(&mut self, id: InstId) -> Parse<()> {
        let mut attachments = mem::take(&mut self.scope.attachments);
        while self.eat(b',') {
            let attachment = self.attachment()?;
            if attachment.kind == KindId::DBG {
                self.scope.body[id].location = Some(attachment.node);
            } else if attachments.len() < limits::ATTACHMENTS {
                attachments.push(attachment);
            } else {
                return Err(beyond_limit(
                    self.position,
                    format!("an instruction has more attachments than the limit of {}", limits::ATTACHMENTS),
                ));
            }
        }
        if !attachments.is_empty() {
            // Of two of one kind, the later counts.
            attachments.reverse();
            self.sort_attachments(&mut attachments);
            attachments.dedup_by_key(|attachment| attachment.kind);
            self.scope.body.set_attachments(id, &attachments);
            attachments.clear();
        }
        self.scope.attachments = attachments;
        Ok(())
    }
}
