//! Each value's type and where it may be used, in one form for all kinds of value.
//!
//! So an operand is checked without a branch on its kind or its block, which a processor cannot predict.

use super::Verifier;
use crate::{BlockId, ConstantKind, TypeId};

/// Where an instruction stands.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub(super) block: BlockId,
    /// Its block's place in a walk of the dominator tree, and below that its own place in the block.
    order: u64,
}

impl Position {
    /// After all that a block holds.
    pub(super) const END: u32 = u32::MAX;

    /// `place` is the block's in the walk.
    #[inline(always)]
    pub(super) fn new(block: BlockId, place: u32, index: u32) -> Position {
        Position { block, order: u64::from(place) << 32 | u64::from(index) }
    }
}

/// A value, and the positions that it is sure to dominate. For others the verifier has to look closer.
#[derive(Clone, Copy)]
pub(super) struct Definition {
    first: u64,
    count: u64,
    pub(super) ty: TypeId,
    /// None for anything but an instruction that is in the function.
    pub(super) block: Option<BlockId>,
}

impl Definition {
    pub(super) const UNSURE: Definition = Definition { first: 0, count: 0, ty: TypeId::VOID, block: None };

    pub(super) fn everywhere(ty: TypeId) -> Definition {
        Definition { first: 0, count: u64::MAX, ty, block: None }
    }

    /// An instruction of `block`. It may be used from `index` on in the first of the places `start..end`.
    #[inline(always)]
    pub(super) fn of_result(ty: TypeId, block: BlockId, (start, end): (u32, u32), index: u32) -> Definition {
        let first = Position::new(block, start, index).order;
        let count = if ty == TypeId::VOID { 0 } else { (u64::from(end) << 32).saturating_sub(first) };
        Definition { first, count, ty, block: Some(block) }
    }

    #[inline(always)]
    pub(super) fn reaches(&self, user: Position) -> bool {
        user.order.wrapping_sub(self.first) < self.count
    }
}

impl Verifier<'_> {
    /// Those of constants, and those of globals.
    pub(super) fn shared_definitions(&self) -> [Vec<Definition>; 2] {
        let module = self.module;
        let definition = |is_usable: bool, ty| match is_usable {
            true => Definition::everywhere(ty),
            false => Definition { ty, ..Definition::UNSURE },
        };
        let of_constant = |id| {
            let is_asm = matches!(module.constants[id].kind, ConstantKind::InlineAsm(_));
            definition(self.constants[id].is_ok() && !is_asm, module.constants[id].ty)
        };
        let of_global = |id: crate::GlobalId| definition(self.has_address(id.into()).is_ok(), module.globals[id].ty);
        [module.constants.ids().map(of_constant).collect(), self.intrinsics.ids().map(of_global).collect()]
    }
}
