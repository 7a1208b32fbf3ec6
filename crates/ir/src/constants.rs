//! Constants, interned. A constant's operands always have lower ids, so one forward loop visits them bottom-up.

use std::ops::Index;

use smallvec::SmallVec;

use crate::layered::{Layered, Share};
use crate::{BlockId, Flags, Id, IdTable, Module, Op, Type, TypeId, Value};

id! {
    /// A constant other than a global.
    ConstId
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InlineAsm {
    pub function_type: TypeId,
    pub text: Vec<u8>,
    pub constraints: Vec<u8>,
    pub side_effects: bool,
    pub align_stack: bool,
    pub intel_dialect: bool,
    pub unwinds: bool,
}

/// The part of an object that a constant `getelementptr` may be used to reach.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum InRange {
    /// The element chosen by the index at this position, counted from the first index.
    Index(u32),
    /// Byte offsets from the result, as integers of `bits` bits.
    Offsets { bits: u32, start: i64, end: i64 },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstantKind {
    /// `null`, `none` or `zeroinitializer`. Never a scalar number: see [`Module::zero`].
    Null,
    Undef,
    Poison,
    /// An integer, byte or float of up to 64 bits, zero-extended. With a vector type, a splat of it.
    Bits(u64),
    /// The same for wider types: just as many words as the width needs, least significant first.
    /// An `x86_fp80` has its significand in word 0; a `ppc_fp128` has its leading double there.
    WideBits(Box<[u64]>),
    /// An array or vector of 8 to 64-bit numbers, packed little-endian.
    Data(Box<[u8]>),
    /// Operands: the members.
    Aggregate,
    /// Operands: as for the instruction.
    Expr {
        op: Op,
        flags: Flags,
        in_range: Option<Box<InRange>>,
    },
    /// Operand: the function.
    BlockAddress(BlockId),
    /// Operand: the global.
    DsoLocalEquivalent,
    /// Operand: the global.
    NoCfi,
    /// Operands: pointer, key, discriminator, address discriminator, and perhaps a deactivation symbol.
    PtrAuth,
    InlineAsm(Box<InlineAsm>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    pub ty: TypeId,
    pub kind: ConstantKind,
    pub operands: SmallVec<[Value; 4]>,
}

/// All constants of a module. Translation leaves unused ones behind, so output holds only what is reachable.
#[derive(Clone, Debug, Default)]
pub struct Constants {
    items: Layered<ConstId, Constant>,
    links: Layered<ConstId, Links>,
    /// All that are no [`Links::first_holder`].
    table: IdTable<ConstId>,
}

#[derive(Clone, Copy, Debug)]
struct Links {
    depth: u32,
    /// The first constant whose newest operand this is, or else itself. Most have no second, and need no hashing.
    first_holder: ConstId,
}

impl Index<ConstId> for Constants {
    type Output = Constant;

    #[inline]
    fn index(&self, id: ConstId) -> &Constant {
        &self.items[id]
    }
}

impl Constants {
    #[inline]
    pub fn intern(&mut self, constant: Constant) -> Value {
        crate::limits::tick();
        let next = ConstId::new(self.items.len());
        let is_equal = |id: ConstId| self.items[id] == constant;
        let newest = constant.operands.iter().filter_map(|operand| operand.as_const()).max();
        match newest.map(|newest| (newest, self.links[newest].first_holder)) {
            Some((newest, holder)) if holder == newest && self.links.is_own(newest) => {
                self.links[newest].first_holder = next
            }
            Some((_, holder)) if is_equal(holder) => return holder.into(),
            _ => {
                let found = match constant.kind {
                    ConstantKind::Bits(bits) => self.table.find((constant.ty, bits), is_equal),
                    _ => self.table.find(&constant, is_equal),
                };
                match found {
                    Ok(id) => return id.into(),
                    Err(vacancy) => self.table.insert(vacancy, next),
                }
            }
        }
        let deepest = constant.operands.iter().map(|&operand| self.depth(operand)).max();
        self.links.push(Links { depth: deepest.unwrap_or(0) + 1, first_holder: next });
        self.items.push(constant).into()
    }

    pub(crate) fn parts(&mut self) -> [&mut dyn Share; 3] {
        [&mut self.items, &mut self.links, &mut self.table]
    }

    pub(crate) fn into_added(self) -> Vec<Constant> {
        self.items.into_own()
    }

    /// A constant with no operands.
    #[inline]
    pub fn leaf(&mut self, ty: TypeId, kind: ConstantKind) -> Value {
        self.intern(Constant { ty, kind, operands: SmallVec::new() })
    }

    pub fn expr(&mut self, op: Op, flags: Flags, ty: TypeId, operands: &[Value]) -> Value {
        self.intern(Constant { ty, kind: ConstantKind::Expr { op, flags, in_range: None }, operands: operands.into() })
    }

    /// The constant behind a value, unless that is a global or not constant.
    #[inline]
    pub fn get(&self, value: Value) -> Option<&Constant> {
        value.as_const().map(|id| &self[id])
    }

    /// How deeply a value nests, for [`limits::NESTING`](crate::limits::NESTING).
    #[inline]
    pub fn depth(&self, value: Value) -> u32 {
        value.as_const().map_or(0, |id| self.links[id].depth)
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.items.len()
    }

    #[inline]
    pub fn ids(&self) -> impl Iterator<Item = ConstId> + use<> {
        self.items.ids()
    }
}

impl Module {
    /// The zero of any type.
    pub fn zero(&mut self, ty: TypeId) -> Value {
        match self.types.number_bits(ty) {
            Some(_) => self.number(ty, &[], false),
            None => self.constants.leaf(ty, ConstantKind::Null),
        }
    }

    pub fn undef(&mut self, ty: TypeId) -> Value {
        self.constants.leaf(ty, ConstantKind::Undef)
    }

    /// An integer, sign-extended or truncated to `ty`. For a vector type, that in each lane.
    pub fn int(&mut self, ty: TypeId, value: i64) -> Value {
        let scalar = self.number(self.types.scalar(ty), &[value as u64], value < 0);
        match self.types.lanes(ty) {
            Some(lanes) if lanes.scalable || lanes.count > crate::limits::EXPANDED_MEMBERS => {
                self.number(ty, &[value as u64], value < 0)
            }
            Some(lanes) => self.aggregate(ty, &vec![scalar; lanes.count as usize]),
            None => scalar,
        }
    }

    /// A number from its bits, least significant word first, truncated or extended (with ones if `negative`).
    /// For a vector type, a splat as [`Feature::ScalarSplats`](crate::Feature::ScalarSplats) has them.
    pub fn number(&mut self, ty: TypeId, words: &[u64], negative: bool) -> Value {
        let bits = self.types.number_bits(self.types.scalar(ty)).unwrap_or(64) as usize;
        let word = |index: usize| {
            let word = words.get(index).copied().unwrap_or(if negative { u64::MAX } else { 0 });
            word & u64::MAX.unbounded_shr(((index + 1) * 64).saturating_sub(bits) as u32)
        };
        let kind = match bits {
            ..=64 => ConstantKind::Bits(word(0)),
            _ => {
                self.allowance.spend(bits / 8);
                ConstantKind::WideBits((0..bits.div_ceil(64)).map(word).collect())
            }
        };
        self.constants.leaf(ty, kind)
    }

    /// An aggregate or vector in LLVM's normal form: all zero, all undefined, packed, or member by member.
    pub fn aggregate(&mut self, ty: TypeId, members: &[Value]) -> Value {
        self.allowance.spend(8 * members.len());
        let all = |kind: ConstantKind| members.iter().all(|&m| self.constants.get(m).is_some_and(|c| c.kind == kind));
        let is_union = matches!(self.types[ty], Type::Union(_));
        let kind = if !is_union && members.iter().all(|&member| self.is_zero(member)) {
            ConstantKind::Null
        } else if !is_union && all(ConstantKind::Undef) {
            ConstantKind::Undef
        } else if all(ConstantKind::Poison) {
            ConstantKind::Poison
        } else if let Some(data) = self.pack(ty, members) {
            ConstantKind::Data(data)
        } else {
            return self.constants.intern(Constant { ty, kind: ConstantKind::Aggregate, operands: members.into() });
        };
        self.constants.leaf(ty, kind)
    }

    fn pack(&self, ty: TypeId, members: &[Value]) -> Option<Box<[u8]>> {
        let (Type::Array { element, .. } | Type::Vector { element, .. }) = self.types[ty] else { return None };
        let size = self.types.packed_size(element)?;
        let mut data = Vec::with_capacity(size * members.len());
        for &member in members {
            let constant = self.constants.get(member).filter(|constant| constant.ty == element)?;
            let ConstantKind::Bits(bits) = constant.kind else { return None };
            data.extend_from_slice(&bits.to_le_bytes()[..size]);
        }
        Some(data.into())
    }

    /// The elements of packed data of type `ty`.
    pub fn unpack<'a>(&self, ty: TypeId, data: &'a [u8]) -> impl ExactSizeIterator<Item = u64> + use<'a> {
        let size = self.types.member(ty, 0).and_then(|element| self.types.packed_size(element)).unwrap_or(1);
        data.chunks_exact(size).map(|bytes| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)))
    }

    /// A member of a constant aggregate or vector, in whatever form that is stored. None for an expression.
    pub fn member(&mut self, aggregate: Value, index: u64) -> Option<Value> {
        let constant = self.constants.get(aggregate)?;
        let ty =
            self.types.member(constant.ty, index).filter(|_| Some(index) < self.types.member_count(constant.ty))?;
        Some(match &constant.kind {
            ConstantKind::Null => self.zero(ty),
            ConstantKind::Aggregate => *constant.operands.get(index as usize)?,
            ConstantKind::Data(data) => {
                let start = index as usize * self.types.packed_size(ty)?;
                let bits = self.unpack(constant.ty, data.get(start..)?).next()?;
                self.constants.leaf(ty, ConstantKind::Bits(bits))
            }
            ConstantKind::Undef | ConstantKind::Poison | ConstantKind::Bits(_) | ConstantKind::WideBits(_) => {
                self.constants.leaf(ty, constant.kind.clone())
            }
            _ => return None,
        })
    }

    #[inline]
    pub fn is_zero(&self, value: Value) -> bool {
        self.constants.get(value).is_some_and(|constant| match &constant.kind {
            ConstantKind::Null | ConstantKind::Bits(0) => true,
            ConstantKind::WideBits(words) => words.iter().all(|&word| word == 0),
            _ => false,
        })
    }

    /// The value of an integer constant, or of a vector with that integer in every lane, if it fits unsigned.
    #[inline]
    pub fn as_u64(&self, value: Value) -> Option<u64> {
        let constant = self.constants.get(value)?;
        self.types.int_bits(self.types.scalar(constant.ty))?;
        match &constant.kind {
            ConstantKind::Bits(bits) => Some(*bits),
            ConstantKind::Null => Some(0),
            ConstantKind::WideBits(words) => words[1..].iter().all(|&word| word == 0).then_some(words[0]),
            ConstantKind::Data(data) => the_only(self.unpack(constant.ty, data)),
            ConstantKind::Aggregate => self.as_u64(the_only(constant.operands.iter().copied())?),
            _ => None,
        }
    }

    /// As [`Module::as_u64`], read as signed.
    pub fn as_i64(&self, value: Value) -> Option<i64> {
        let constant = self.constants.get(value)?;
        let bits = self.types.int_bits(self.types.scalar(constant.ty))?;
        if let ConstantKind::WideBits(words) = &constant.kind {
            let sign = ((words[0] as i64) >> 63) as u64;
            let fill = |index: usize| sign.unbounded_shr(((index as u32 + 1) * 64).saturating_sub(bits));
            return (1..words.len()).all(|index| words[index] == fill(index)).then_some(words[0] as i64);
        }
        let unused = 64u32.saturating_sub(bits);
        Some((self.as_u64(value)? << unused) as i64 >> unused)
    }
}

/// The item that all of `items` equal.
fn the_only<T: PartialEq>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    items.all(|item| item == first).then_some(first)
}
