//! Rewrites a body in one pass over its instructions.

use std::mem;

use crate::{AppendOnly, Arena, Block, BlockId, Body, Detours, GlobalId, Id, InstId, MdId, Op, TypeId, Value};

/// What becomes of the instruction that a rewrite was shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// It follows whatever was emitted.
    Keep,
    /// It is left out, unless the rewrite has placed it.
    Done,
    /// As `Done`, and its uses become uses of this value. New instructions that use it are left alone.
    Replace(Value),
}

/// Emits instructions at the point that a rewrite has reached.
pub struct Builder<'a> {
    pub module: &'a mut AppendOnly,
    pub body: &'a mut Body,
    pub function: GlobalId,
    /// Given to each new instruction. It starts as that of the instruction being rewritten.
    pub location: Option<MdId>,
    block: BlockId,
    detours: Detours,
    /// What is to open the entry block, last first.
    prologue: Vec<InstId>,
}

impl Builder<'_> {
    /// The block being filled.
    pub fn block(&self) -> BlockId {
        self.block
    }

    pub fn type_of(&self, value: Value) -> TypeId {
        self.module.type_in(self.body, value)
    }

    pub fn emit(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> InstId {
        let id = self.body.create(op, ty, operands);
        self.body[id].location = self.location;
        self.place(id);
        id
    }

    /// Appends an instruction that exists, such as the one being rewritten.
    #[inline]
    pub fn place(&mut self, id: InstId) {
        self.body.blocks[self.block].insts.push(id);
    }

    /// A new block, to be filled after [`Builder::enter`].
    pub fn new_block(&mut self) -> BlockId {
        self.body.blocks.push(Block::default())
    }

    /// Lays a new block out next and goes on in it. The rest of the block being rewritten follows there.
    pub fn enter(&mut self, block: BlockId) {
        self.body.layout.push(block);
        self.block = block;
    }

    /// Emits instructions for the start of the entry block, where an `alloca` is part of the frame.
    pub fn in_entry_block<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.body.blocks[self.block].insts.len();
        let emitted = emit(self);
        self.prologue.extend(self.body.blocks[self.block].insts.drain(start..).rev());
        emitted
    }

    /// What [`Builder::in_entry_block`] has emitted in this function.
    pub fn prologue(&self) -> &[InstId] {
        &self.prologue
    }

    /// Places a call, and what `emit` makes of its result. After an `invoke` that takes a block on the normal edge.
    pub fn after_call<T>(&mut self, call: InstId, emit: impl FnOnce(&mut Self) -> T) -> T {
        self.place(call);
        let (block, end) = (self.block, self.body.blocks[self.block].insts.len());
        let normal = self.body.successors(block).next();
        let emitted = emit(self);
        if let Some(normal) = normal {
            let middle = self.new_block();
            self.body.blocks[middle].insts = self.body.blocks[block].insts.drain(end..).collect();
            self.body.layout.push(middle);
            self.detours.add(self.body, block, middle, normal);
        }
        emitted
    }
}

impl AppendOnly {
    /// Shows `rewrite` these instructions of a function, which are in order, with earlier replacements applied.
    /// Phis follow when a block's terminator ends up in a new block.
    pub fn rewrite_instructions<E>(
        &mut self,
        function: GlobalId,
        body: &mut Body,
        mut shown: &[InstId],
        mut rewrite: impl FnMut(&mut Builder<'_>, InstId) -> Result<Edit, E>,
    ) -> Result<(), E> {
        let old_layout = mem::take(&mut body.layout);
        body.layout.reserve_exact(old_layout.len());
        let (mut changes, mut insts) = (Changes::new(body), Vec::new());
        let mut builder = Builder {
            module: self,
            body,
            function,
            location: None,
            block: BlockId::default(),
            detours: Detours::default(),
            prologue: Vec::new(),
        };
        for block in old_layout {
            builder.enter(block);
            let own = &mut builder.body.blocks[block].insts;
            if changes.replacements.is_empty() && !shown.first().is_some_and(|next| own.contains(next)) {
                continue;
            }
            insts.extend_from_slice(own);
            own.clear();
            for id in insts.drain(..) {
                changes.replace_operands(builder.body, id);
                if shown.first() != Some(&id) {
                    builder.place(id);
                    continue;
                }
                (shown, builder.location) = (&shown[1..], builder.body[id].location);
                match rewrite(&mut builder, id)? {
                    Edit::Keep => builder.place(id),
                    Edit::Done => {}
                    Edit::Replace(value) => changes.record(builder.body, id, value),
                }
            }
            if builder.block != block {
                changes.moved_terminators.push((block, builder.block));
            }
        }
        let Builder { detours, prologue, .. } = builder;
        if !prologue.is_empty() {
            let entry = body.layout[0];
            body.blocks[entry].insts.insert_many(0, prologue.into_iter().rev());
        }
        changes.finish(body);
        detours.finish(body);
        Ok(())
    }
}

/// What a rewrite still has to apply to instructions that it has passed.
struct Changes {
    old_count: usize,
    /// Empty until something is replaced.
    replacements: Arena<InstId, Value>,
    /// New instructions that wrap the one they replace, as a cast of its result does.
    wrappers: Vec<(InstId, usize, InstId)>,
    checked_count: usize,
    moved_terminators: Vec<(BlockId, BlockId)>,
}

impl Changes {
    fn new(body: &Body) -> Changes {
        Changes {
            old_count: body.insts.len(),
            replacements: Arena::default(),
            wrappers: Vec::new(),
            checked_count: body.insts.len(),
            moved_terminators: Vec::new(),
        }
    }

    fn record(&mut self, body: &Body, id: InstId, value: Value) {
        if self.replacements.is_empty() {
            self.replacements = Arena::filled(self.old_count, Value::ABSENT);
        }
        if value != id.into() {
            self.replacements[id] = value;
        }
        // In unreachable code an instruction may be its own operand, and what copies that operand wraps nothing.
        let is_circular = body[id].op != Op::Phi
            && body.operands(id).contains(&id.into())
            && value.as_inst().is_none_or(|new| body[new].ty == body[id].ty);
        for new in (self.checked_count..body.insts.len()).map(InstId::new).filter(|_| !is_circular) {
            let uses = body.operands(new).iter().enumerate().filter(|&(_, &operand)| operand == id.into());
            self.wrappers.extend(uses.map(|(position, _)| (new, position, id)));
        }
        self.checked_count = body.insts.len();
    }

    #[inline]
    fn replacement(&self, value: Value) -> Option<Value> {
        self.replacements.get(value.as_inst()?).copied().filter(|&next| next != Value::ABSENT && next != value)
    }

    #[inline]
    fn resolve(&mut self, value: Value) -> Value {
        if self.replacement(value).is_some() { self.follow_chain(value) } else { value }
    }

    /// Leads each link straight to the end, so that no chain is followed twice.
    fn follow_chain(&mut self, first: Value) -> Value {
        // Unreachable code may replace values in a circle.
        let links = std::iter::successors(Some(first), |&value| self.replacement(value));
        let (end, mut link) = (links.take(self.replacements.len() + 1).last().unwrap_or(first), first);
        while let Some((id, next)) = link.as_inst().zip(self.replacement(link)).filter(|&(_, next)| next != end) {
            (self.replacements[id], link) = (end, next);
        }
        if let Some(id) = end.as_inst().filter(|_| self.replacement(end).is_some()) {
            self.replacements[id] = end;
        }
        end
    }

    #[inline]
    fn replace_operands(&mut self, body: &mut Body, id: InstId) {
        self.checked_count = body.insts.len();
        if !self.replacements.is_empty() {
            body.operands_mut(id).iter_mut().for_each(|operand| *operand = self.resolve(*operand));
        }
    }

    fn finish(mut self, body: &mut Body) {
        if !self.replacements.is_empty() {
            body.all_operands_mut().iter_mut().for_each(|operand| *operand = self.resolve(*operand));
            for &(wrapper, position, wrapped) in &self.wrappers {
                body.operands_mut(wrapper)[position] = wrapped.into();
            }
        }
        if self.moved_terminators.is_empty() {
            return;
        }
        let mut ends: Arena<BlockId, Option<BlockId>> = Arena::filled(body.blocks.len(), None);
        for (block, end) in self.moved_terminators {
            ends[block] = Some(end);
        }
        for id in body.insts.ids().take(self.old_count) {
            if body[id].op == Op::Phi {
                for operand in body.operands_mut(id).iter_mut().skip(1).step_by(2) {
                    *operand = operand.as_block().and_then(|block| ends[block]).map_or(*operand, Value::from);
                }
            }
        }
    }
}
