//! Operands, packed into 32 bits.

use std::fmt;

use crate::{BlockId, ConstId, GlobalId, GroupId, Id, InstId, MdId};

/// Anything that an instruction, constant or metadata can refer to.
///
/// Where metadata is expected (a `metadata` parameter, a debug record's location, an element of an argument list),
/// an ordinary value stands for itself wrapped as metadata. There is no separate wrapper.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);

const TAG_BITS: u32 = 4;
pub(crate) const TAG_COUNT: usize = 1 << TAG_BITS;

/// A [`Value`], unpacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    Inst(InstId),
    /// The function's parameter at this position.
    Param(u32),
    Block(BlockId),
    Const(ConstId),
    Global(GlobalId),
    /// A metadata node or string.
    Metadata(MdId),
    /// Metadata that lists local values: a `DIArgList`, or before 3.6 a function-local tuple.
    /// A local tuple of one element is just that element.
    List(GroupId),
    /// An operand bundle.
    Bundle(GroupId),
    /// An index of `extractvalue` or `insertvalue`.
    Index(u32),
    /// A null element of a function-local tuple.
    Absent,
}

impl Value {
    pub const ABSENT: Value = Value(u32::MAX);

    #[inline]
    const fn pack(tag: u32, index: usize) -> Value {
        Value((index as u32) << TAG_BITS | tag)
    }

    #[inline]
    pub const fn param(position: usize) -> Value {
        Value::pack(1, position)
    }

    #[inline]
    pub fn list(group: GroupId) -> Value {
        Value::pack(6, group.index())
    }

    pub fn bundle(group: GroupId) -> Value {
        Value::pack(7, group.index())
    }

    /// None beyond [`limits::ENTITIES`](crate::limits::ENTITIES).
    pub fn index(index: u64) -> Option<Value> {
        (index <= crate::limits::ENTITIES as u64).then_some(Value::pack(8, index as usize))
    }

    #[inline]
    pub(crate) fn tag(self) -> u32 {
        self.0 & ((1 << TAG_BITS) - 1)
    }

    /// The index of its id, or whatever else its kind has.
    #[inline(always)]
    pub(crate) fn payload(self) -> usize {
        (self.0 >> TAG_BITS) as usize
    }

    #[inline(always)]
    pub fn kind(self) -> ValueKind {
        let index = self.0 >> TAG_BITS;
        match self.tag() {
            0 => ValueKind::Inst(InstId(index)),
            1 => ValueKind::Param(index),
            2 => ValueKind::Block(BlockId(index)),
            3 => ValueKind::Const(ConstId(index)),
            4 => ValueKind::Global(GlobalId(index)),
            5 => ValueKind::Metadata(MdId::new(index as usize)),
            6 => ValueKind::List(GroupId(index)),
            7 => ValueKind::Bundle(GroupId(index)),
            8 => ValueKind::Index(index),
            _ => ValueKind::Absent,
        }
    }

    /// Whether this is an instruction, parameter or block.
    #[inline]
    pub fn is_local(self) -> bool {
        self.tag() <= 2
    }

    /// Whether this is a constant or a global, and so means the same in every function.
    #[inline]
    pub fn is_constant(self) -> bool {
        matches!(self.tag(), 3 | 4)
    }

    /// The group of a list or bundle.
    #[inline]
    pub fn as_group(self) -> Option<GroupId> {
        matches!(self.tag(), 6 | 7).then_some(GroupId(self.0 >> TAG_BITS))
    }

    #[inline]
    pub fn as_index(self) -> Option<u32> {
        (self.tag() == 8).then_some(self.0 >> TAG_BITS)
    }

    #[inline]
    pub(crate) fn bits(self) -> u32 {
        self.0
    }

    #[inline]
    pub(crate) fn from_bits(bits: u32) -> Value {
        Value(bits)
    }
}

macro_rules! conversions {
    ($($id:ident, $tag:literal, $accessor:ident;)*) => {$(
        impl From<$id> for Value {
            #[inline]
            fn from(id: $id) -> Value {
                Value::pack($tag, id.index())
            }
        }

        impl Value {
            #[inline]
            pub fn $accessor(self) -> Option<$id> {
                (self.tag() == $tag).then(|| $id::new((self.0 >> TAG_BITS) as usize))
            }
        }
    )*};
}

conversions! {
    InstId, 0, as_inst;
    BlockId, 2, as_block;
    ConstId, 3, as_const;
    GlobalId, 4, as_global;
    MdId, 5, as_metadata;
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}
