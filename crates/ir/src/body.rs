//! A function's body. It owns its instructions and pools, so bodies can be worked on in parallel.

use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

use crate::storage::take_items;
use crate::{Arena, Attachment, Flags, Id, Inst, Op, Span, TypeId, Types, Value, ValueKind, renamed_repeats};

id! {
    /// An instruction of one body. Its id says nothing of its position.
    InstId
}

id! {
    /// A block of one body. Its id says nothing of its position.
    BlockId
}

id! {
    /// The operands of a bundle or of a local metadata list.
    GroupId
}

/// The name of a parameter, block or instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalName(NonZeroU32);

#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub ty: TypeId,
    pub name: Option<LocalName>,
}

/// Most blocks need no allocation, and fill one cache line.
pub type BlockInsts = SmallVec<[InstId; 12]>;

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub name: Option<LocalName>,
    pub insts: BlockInsts,
}

#[derive(Clone, Copy, Debug)]
pub struct Group {
    /// For a bundle, an index into [`Module::bundle_tags`](crate::Module::bundle_tags).
    pub tag: u32,
    operands: Span,
}

/// The operands of a call, `invoke` or `callbr`.
#[derive(Clone, Copy, Debug)]
pub struct CallParts<'a> {
    pub callee: Value,
    pub arguments: &'a [Value],
    pub bundles: &'a [Value],
    pub targets: &'a [Value],
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub params: Vec<Param>,
    /// The blocks in order. Others, and instructions in no listed block, are leftovers of editing.
    pub layout: Vec<BlockId>,
    pub blocks: Arena<BlockId, Block>,
    pub insts: Arena<InstId, Inst>,
    pub groups: Arena<GroupId, Group>,
    /// Bitcode's record of a block's use list, which only decides the order of `; preds =`.
    /// Entry `i` is the position of the use that a reader would otherwise have `i`th, the newest being first.
    pub use_orders: Vec<(BlockId, Box<[u32]>)>,
    operands: Vec<Value>,
    attachments: Vec<Attachment>,
    /// By instruction, as far as any has one.
    inst_names: Vec<Option<LocalName>>,
    names: Vec<Span>,
    name_bytes: Vec<u8>,
}

impl Index<InstId> for Body {
    type Output = Inst;

    #[inline]
    fn index(&self, id: InstId) -> &Inst {
        &self.insts[id]
    }
}

impl IndexMut<InstId> for Body {
    #[inline]
    fn index_mut(&mut self, id: InstId) -> &mut Inst {
        &mut self.insts[id]
    }
}

impl Body {
    /// An empty body for a function with these parameters.
    pub fn new(params: &[TypeId]) -> Body {
        let mut body = Body::default();
        body.add_params(params);
        body
    }

    pub fn add_params(&mut self, params: &[TypeId]) {
        self.params.extend(params.iter().map(|&ty| Param { ty, name: None }));
    }

    /// Makes an instruction that is in no block yet.
    #[inline]
    pub fn create(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> InstId {
        let operands = Span::append(&mut self.operands, operands);
        let flags = Flags::NONE;
        let inst = Inst { op, ty, flags, location: None, operands, attachment_count: 0, first_attachment: 0 };
        self.insts.make_room(1);
        self.insts.push(inst)
    }

    /// All instructions and debug records, in order.
    #[inline]
    pub fn instructions(&self) -> impl Iterator<Item = InstId> + '_ {
        self.layout.iter().flat_map(|&block| self.blocks[block].insts.iter().copied())
    }

    #[inline]
    pub fn operands(&self, id: InstId) -> &[Value] {
        &self.operands[self.insts[id].operands.range()]
    }

    #[inline]
    pub fn operands_mut(&mut self, id: InstId) -> &mut [Value] {
        &mut self.operands[self.insts[id].operands.range()]
    }

    #[inline]
    pub fn set_operands(&mut self, id: InstId, operands: &[Value]) {
        self.insts[id].operands.replace(&mut self.operands, operands);
    }

    pub fn create_group(&mut self, tag: u32, operands: &[Value]) -> GroupId {
        self.groups.push(Group { tag, operands: Span::append(&mut self.operands, operands) })
    }

    #[inline]
    pub fn group_operands(&self, id: GroupId) -> &[Value] {
        &self.operands[self.groups[id].operands.range()]
    }

    pub fn group_operands_mut(&mut self, id: GroupId) -> &mut [Value] {
        &mut self.operands[self.groups[id].operands.range()]
    }

    /// Visits an instruction's operands, and in place of a bundle or list its elements. Those do not nest.
    #[inline(always)]
    pub fn for_each_use(&self, id: InstId, mut visit: impl FnMut(Value)) {
        for &operand in self.operands(id) {
            match operand.as_group() {
                None => visit(operand),
                Some(group) => self.for_each_member(group, &mut visit),
            }
        }
    }

    #[cold]
    fn for_each_member(&self, group: GroupId, visit: &mut dyn FnMut(Value)) {
        self.group_operands(group).iter().copied().for_each(visit);
    }

    /// Every operand of every instruction and group, leftovers included.
    pub fn all_operands(&self) -> &[Value] {
        &self.operands
    }

    pub fn all_operands_mut(&mut self) -> &mut [Value] {
        &mut self.operands
    }

    /// None for an instruction that calls nothing.
    #[inline]
    pub fn call_parts(&self, id: InstId, types: &Types) -> Option<CallParts<'_>> {
        let (&callee, rest) = self.operands(id).split_first()?;
        let is_bundle = |value: &&Value| matches!(value.kind(), ValueKind::Bundle(_));
        let target_count = match self[id].op {
            Op::Call(_) => 0,
            Op::Invoke(_) => 2,
            Op::CallBr(call) => {
                let after_params = rest.get(types.signature(call.function_type)?.1.len()..)?;
                after_params.iter().rev().take_while(|value| value.as_block().is_some()).count()
            }
            _ => return None,
        };
        let (rest, targets) = rest.split_at(rest.len().checked_sub(target_count)?);
        let (arguments, bundles) = rest.split_at(rest.len() - rest.iter().rev().take_while(is_bundle).count());
        Some(CallParts { callee, arguments, bundles, targets })
    }

    #[inline]
    pub fn terminator(&self, block: BlockId) -> Option<InstId> {
        self.blocks[block].insts.last().copied().filter(|&id| self[id].op.is_terminator())
    }

    pub fn phis(&self, block: BlockId) -> Vec<InstId> {
        self.blocks[block].insts.iter().copied().take_while(|&id| self[id].op == Op::Phi).collect()
    }

    /// The target of each edge out of a block, so possibly the same one twice.
    #[inline]
    pub fn successors(&self, block: BlockId) -> impl DoubleEndedIterator<Item = BlockId> + '_ {
        let operands = self.terminator(block).map_or(&[][..], |id| match self[id].op {
            Op::Invoke(_) => &self.operands(id)[self.operands(id).len() - 2..],
            _ => self.operands(id),
        });
        operands.iter().filter_map(|operand| operand.as_block())
    }

    /// An instruction's attachments other than `!dbg`, in the order in which they are printed.
    #[inline]
    pub fn attachments(&self, id: InstId) -> &[Attachment] {
        let inst = &self.insts[id];
        &self.attachments[inst.first_attachment as usize..][..inst.attachment_count.into()]
    }

    /// Keeps at most 65,535, which readers check.
    pub fn set_attachments(&mut self, id: InstId, attachments: &[Attachment]) {
        let inst = &mut self.insts[id];
        let mut span = Span { start: inst.first_attachment, len: inst.attachment_count.into() };
        span.replace(&mut self.attachments, attachments);
        (inst.first_attachment, inst.attachment_count) = (span.start, span.len.try_into().unwrap_or(u16::MAX));
    }

    #[inline]
    pub fn retain_attachments(&mut self, id: InstId, mut keep: impl FnMut(&Attachment) -> bool) {
        let inst = &mut self.insts[id];
        let own = &mut self.attachments[inst.first_attachment as usize..][..inst.attachment_count.into()];
        inst.attachment_count = 0;
        for index in 0..own.len() {
            if keep(&own[index]) {
                own[usize::from(inst.attachment_count)] = own[index];
                inst.attachment_count += 1;
            }
        }
    }

    /// Every attachment of every instruction, leftovers included.
    pub fn all_attachments(&self) -> &[Attachment] {
        &self.attachments
    }

    pub fn all_attachments_mut(&mut self) -> &mut [Attachment] {
        &mut self.attachments
    }

    /// Stores a name; an empty one is no name. Keeping names unique is up to the caller.
    #[inline]
    pub fn add_name(&mut self, name: &[u8]) -> Option<LocalName> {
        if name.is_empty() {
            return None;
        }
        self.names.push(Span::append(&mut self.name_bytes, name));
        NonZeroU32::new(self.names.len() as u32).map(LocalName)
    }

    #[inline]
    pub fn name(&self, name: LocalName) -> &[u8] {
        &self.name_bytes[self.names[name.0.get() as usize - 1].range()]
    }

    /// Whether anything in the body was ever named.
    #[inline]
    pub fn has_names(&self) -> bool {
        !self.names.is_empty()
    }

    /// Gives each name that was stored before a number after it, as LLVM's reader does.
    pub fn make_names_unique(&mut self) {
        for (index, name) in renamed_repeats(self.names.iter().map(|name| &self.name_bytes[name.range()]), "", 1) {
            self.names[index] = Span::append(&mut self.name_bytes, &name);
        }
    }

    #[inline]
    pub fn inst_name(&self, id: InstId) -> Option<LocalName> {
        *self.inst_names.get(id.index())?
    }

    #[inline]
    pub fn set_inst_name(&mut self, id: InstId, name: Option<LocalName>) {
        if name.is_some() && self.inst_names.len() <= id.index() {
            self.inst_names.resize(self.insts.len(), None);
        }
        self.inst_names.get_mut(id.index()).into_iter().for_each(|slot| *slot = name);
    }

    /// The name of a parameter, block or instruction.
    #[inline]
    pub fn name_of(&self, value: Value) -> Option<&[u8]> {
        let name = match value.kind() {
            ValueKind::Inst(id) => self.inst_name(id),
            ValueKind::Param(position) => self.params[position as usize].name,
            ValueKind::Block(id) => self.blocks[id].name,
            _ => None,
        };
        name.map(|name| self.name(name))
    }

    /// Names a parameter, block or instruction, and ignores other values.
    pub fn set_name(&mut self, value: Value, name: &[u8]) {
        let name = self.add_name(name);
        match value.kind() {
            ValueKind::Inst(id) => self.set_inst_name(id, name),
            ValueKind::Param(position) => self.params[position as usize].name = name,
            ValueKind::Block(id) => self.blocks[id].name = name,
            _ => {}
        }
    }

    /// Moves the contents into a body with no spare room. This one keeps its room, to build the next body in.
    pub fn take_contents(&mut self) -> Body {
        Body {
            params: take_items(&mut self.params),
            layout: take_items(&mut self.layout),
            blocks: self.blocks.take_items(),
            insts: self.insts.take_items(),
            groups: self.groups.take_items(),
            use_orders: take_items(&mut self.use_orders),
            operands: take_items(&mut self.operands),
            attachments: take_items(&mut self.attachments),
            inst_names: take_items(&mut self.inst_names),
            names: take_items(&mut self.names),
            name_bytes: take_items(&mut self.name_bytes),
        }
    }
}
