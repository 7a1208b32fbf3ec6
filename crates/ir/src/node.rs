//! Metadata as code sees it and puts it together.

use crate::{Field, MdId, NodeKind, Slot, Value};

#[derive(Clone, Copy, Debug)]
pub enum Md<'a> {
    String(&'a [u8]),
    /// A constant or global.
    Value(Value),
    Node(Node<'a>),
}

/// A view of a node. Views are equal when LLVM would merge the nodes, unless they are distinct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node<'a> {
    pub kind: NodeKind,
    pub distinct: bool,
    /// The elements of a tuple, or the fields that refer to metadata, in the order of LLVM's operands.
    pub references: &'a [Option<MdId>],
    /// The elements of an expression, or the numeric fields without trailing zeros.
    pub numbers: &'a [u64],
}

impl Node<'_> {
    /// None also if this kind of node lacks the field.
    #[inline]
    pub fn reference(&self, field: Field) -> Option<MdId> {
        *self.references.get(self.kind.reference_slot(field)?)?
    }

    /// Zero also if this kind of node lacks the field.
    #[inline]
    pub fn number(&self, field: Field) -> u64 {
        self.kind.number_slot(field).map_or(0, |slot| slot.read(self.numbers))
    }

    /// Whether a field is neither null nor zero.
    #[inline]
    pub fn is_set(&self, slot: Slot) -> bool {
        match slot {
            Slot::Reference(index) => matches!(self.references.get(usize::from(index)), Some(Some(_))),
            Slot::Number(slot) => slot.read(self.numbers) != 0,
            Slot::Missing => false,
        }
    }

    pub fn to_draft(&self) -> Draft {
        Draft {
            kind: self.kind,
            distinct: self.distinct,
            references: self.references.into(),
            numbers: self.numbers.into(),
        }
    }
}

/// A node being put together. Fields that its kind lacks are ignored.
#[derive(Clone, Debug)]
pub struct Draft {
    pub kind: NodeKind,
    pub distinct: bool,
    pub references: Vec<Option<MdId>>,
    pub numbers: Vec<u64>,
}

impl Draft {
    /// With every field null or zero.
    pub fn new(kind: NodeKind) -> Draft {
        let mut draft = Draft { kind, distinct: false, references: Vec::new(), numbers: Vec::new() };
        draft.reset(kind);
        draft
    }

    /// As [`Draft::new`], keeping the allocations.
    #[inline]
    pub fn reset(&mut self, kind: NodeKind) {
        (self.kind, self.distinct) = (kind, false);
        self.references.clear();
        self.references.resize(kind.reference_order().len(), None);
        self.numbers.clear();
    }

    #[inline]
    pub fn set_reference(&mut self, field: Field, target: Option<MdId>) -> &mut Draft {
        if let Some(slot) = self.kind.reference_slot(field) {
            self.references[slot] = target;
        }
        self
    }

    #[inline]
    pub fn set_number(&mut self, field: Field, number: u64) -> &mut Draft {
        if let Some(slot) = self.kind.number_slot(field) {
            slot.write(&mut self.numbers, number);
        }
        self
    }

    #[inline]
    pub fn node(&self) -> Node<'_> {
        let mut numbers = &self.numbers[..];
        while let (false, [rest @ .., 0]) = (self.kind == NodeKind::Expression, numbers) {
            numbers = rest;
        }
        Node { kind: self.kind, distinct: self.distinct, references: &self.references, numbers }
    }
}
