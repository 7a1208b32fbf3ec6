//! Source locations. They are most of a module's metadata, so they have a view that needs no table of fields.

use crate::{MdId, Node, NodeKind};

/// The fields of a [`NodeKind::Location`] that has a scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub scope: MdId,
    pub inlined_at: Option<MdId>,
    pub position: Position,
    pub atom_group: u64,
}

/// The fields that share a location's first number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position(u64);

/// Some bits of a number: the first, and how many.
pub(crate) type Bits = (u8, u8);

pub(crate) const LINE: Bits = (0, 32);
pub(crate) const COLUMN: Bits = (32, 24);
pub(crate) const IS_IMPLICIT: Bits = (56, 1);
pub(crate) const ATOM_RANK: Bits = (57, 7);

impl Position {
    #[inline]
    pub fn new(line: u64, column: u64, is_implicit: bool, atom_rank: u64) -> Position {
        let place = |value: u64, (shift, width): Bits| (value & ((1 << width) - 1)) << shift;
        let extras = place(is_implicit.into(), IS_IMPLICIT) | place(atom_rank, ATOM_RANK);
        Position(place(line, LINE) | place(column, COLUMN) | extras)
    }

    /// The first of a location's [`Node::numbers`].
    #[inline]
    pub fn bits(self) -> u64 {
        self.0
    }

    #[inline]
    fn get(self, (shift, width): Bits) -> u64 {
        self.0 >> shift & ((1 << width) - 1)
    }

    #[inline]
    pub fn line(self) -> u64 {
        self.get(LINE)
    }

    #[inline]
    pub fn column(self) -> u64 {
        self.get(COLUMN)
    }

    #[inline]
    pub fn is_implicit(self) -> bool {
        self.get(IS_IMPLICIT) != 0
    }

    #[inline]
    pub fn atom_rank(self) -> u64 {
        self.get(ATOM_RANK)
    }
}

impl Node<'_> {
    /// None for any other kind of node, and for a location without a scope.
    #[inline]
    pub fn location(&self) -> Option<Location> {
        let (NodeKind::Location, &[Some(scope), inlined_at]) = (self.kind, self.references) else { return None };
        let number = |index: usize| self.numbers.get(index).copied().unwrap_or(0);
        Some(Location { scope, inlined_at, position: Position(number(0)), atom_group: number(1) })
    }
}
