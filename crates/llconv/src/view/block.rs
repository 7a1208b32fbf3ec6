//! Basic blocks, and the edges between them.

use std::fmt;

use llconv_ir::{BlockId, Body, GlobalId, Op};
use llconv_text::Excerpt;

use super::{Function, Instruction, Value};
use crate::Contents;

/// A basic block. It displays as its label, and a line for each instruction and debug record.
#[derive(Clone, Copy)]
pub struct Block<'m> {
    module: Contents<'m>,
    function: GlobalId,
    body: &'m Body,
    id: BlockId,
}

handle!(Block by function, id; debug as label);

impl<'m> Block<'m> {
    pub(super) fn new(function: Function<'m>, body: &'m Body, id: BlockId) -> Block<'m> {
        Block { module: function.module, function: function.id, body, id }
    }

    /// The function that has it.
    pub fn function(self) -> Function<'m> {
        Function { module: self.module, id: self.function }
    }

    /// As an operand.
    pub fn as_value(self) -> Value<'m> {
        Value::new(self.module, self.function, self.id.into())
    }

    /// Its name or else its number, as text has that before the colon.
    pub fn label(self) -> String {
        self.as_value().untyped().split_off(1)
    }

    /// In order. Debug records are no instructions.
    pub fn instructions(self) -> impl DoubleEndedIterator<Item = Instruction<'m>> {
        let ids = self.body.blocks[self.id].insts.iter().filter(move |&&id| !matches!(self.body[id].op, Op::Debug(_)));
        ids.map(move |&id| Instruction::new(self.function(), self.body, id))
    }

    /// The instruction that ends it. Only in an invalid module is there none.
    pub fn terminator(self) -> Option<Instruction<'m>> {
        self.body.terminator(self.id).map(|id| Instruction::new(self.function(), self.body, id))
    }

    /// The target of each edge out of it, in the terminator's order, so possibly the same block twice.
    pub fn successors(self) -> impl Iterator<Item = Block<'m>> {
        self.body.successors(self.id).map(move |id| Block { id, ..self })
    }

    /// Each block that has an edge to it, once, in the function's order.
    pub fn predecessors(self) -> impl Iterator<Item = Block<'m>> {
        self.as_value().users().filter(|user| user.is_terminator()).map(Instruction::block)
    }
}

impl fmt::Display for Block<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:", self.label())?;
        let line = |&id| self.module.print(Some(self.function), Excerpt::Instruction(id));
        self.body.blocks[self.id].insts.iter().map(line).try_for_each(|line| write!(f, "\n  {line}"))
    }
}
