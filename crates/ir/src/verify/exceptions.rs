//! Exception handling: landing pads, funclets, and the edges into them.

use super::function::FunctionVerifier;
use super::{Check, require};
use crate::{BlockId, ConstantKind, Feature, InstId, Op, Release, TypeId, Value};

impl FunctionVerifier<'_> {
    /// The pad that a block starts with.
    fn pad_of(&self, block: Value) -> Option<Op> {
        let mut ops = self.body.blocks[block.as_block()?].insts.iter().map(|&id| self.body[id].op);
        ops.find(|op| !matches!(op, Op::Phi | Op::Debug(_))).filter(Op::is_exception_pad)
    }

    fn op_of(&self, value: Value) -> Option<Op> {
        value.as_inst().map(|id| self.body[id].op)
    }

    pub(super) fn invoke_targets(&self, targets: &[Value]) -> Check {
        let pad = targets.last().and_then(|&target| self.pad_of(target));
        // 3.0 still reads the intrinsics that landing pads replaced.
        let needs_pad = self.verifier.module.release > crate::Releases::from(Feature::LandingPads).first;
        require(
            pad.map_or(!needs_pad, |pad| pad != Op::CatchPad),
            "an invoke must unwind to a landing pad, a cleanup pad or a catchswitch",
        )
    }

    fn unwinds_to_funclet(&self, target: Value) -> Check {
        require(
            matches!(self.pad_of(target), Some(Op::CleanupPad | Op::CatchSwitch { .. })),
            "a funclet must unwind to a cleanup pad or a catchswitch",
        )
    }

    fn parent_pad(&self, parent: Value) -> Check {
        let is_none = self
            .verifier
            .module
            .constants
            .get(parent)
            .is_some_and(|c| c.ty == TypeId::TOKEN && c.kind == ConstantKind::Null);
        require(
            is_none || matches!(self.op_of(parent), Some(Op::CleanupPad | Op::CatchPad)),
            "a pad must be within `none` or another pad",
        )
    }

    /// Only unwinding may enter a pad's block.
    fn pad_edges(&self, block: BlockId, pad: Op) -> Check {
        let release = self.verifier.module.release;
        let unwinds_here = |&source: &BlockId| {
            let Some(terminator) = self.body.terminator(source) else { return false };
            match (self.body[terminator].op, pad) {
                (Op::Invoke(_), _) => {
                    let mut targets = self.body.successors(source);
                    targets.next() != Some(block) || (release <= Release::V3_2 && targets.next() == Some(block))
                }
                (Op::CatchSwitch { .. } | Op::CleanupRet, Op::LandingPad { .. }) => false,
                (op, _) => matches!(op, Op::CatchSwitch { .. } | Op::CleanupRet),
            }
        };
        require(
            self.graph.predecessors(block).iter().all(unwinds_here),
            "a pad's block can only be entered by unwinding",
        )?;
        let has_personality = self.global.function().is_some_and(|function| function.personality.is_some());
        // Translation leaves funclets for its last check to refuse.
        let is_foreign = !matches!(pad, Op::LandingPad { .. }) && !release.has(Feature::Funclets);
        require(
            is_foreign || has_personality || matches!(pad, Op::LandingPad { personality: true, .. }),
            "a function with a pad needs a personality",
        )
    }

    /// Checks an instruction that handles exceptions. None for any other.
    #[inline(always)]
    pub(super) fn exception_operation(&self, id: InstId, block: BlockId) -> Option<Check> {
        let op = self.body[id].op;
        let checked = match (op, self.body.operands(id)) {
            (Op::Resume, [_]) => Ok(()),
            (Op::LandingPad { cleanup, personality }, operands) => require(
                cleanup || operands.len() > usize::from(personality),
                "a landing pad must be a cleanup or have a clause",
            )
            .and(require(
                operands.iter().all(|clause| clause.is_constant()),
                "a landing pad's clauses must be constants",
            )),
            (Op::CleanupPad, &[parent, ..]) => self.parent_pad(parent),
            (Op::CatchPad, &[parent, ..]) => require(
                matches!(self.op_of(parent), Some(Op::CatchSwitch { .. })),
                "a catch pad must be within a catchswitch",
            ),
            (Op::CatchSwitch { unwinds }, &[parent, ref targets @ ..]) if targets.len() > usize::from(unwinds) => {
                let (handlers, unwind) = targets.split_at(targets.len() - usize::from(unwinds));
                require(
                    handlers.iter().all(|&handler| self.pad_of(handler) == Some(Op::CatchPad)),
                    "each handler must be a catch pad",
                )
                .and(unwind.iter().try_for_each(|&target| self.unwinds_to_funclet(target)))
                .and(self.parent_pad(parent))
            }
            (Op::CatchRet, &[pad, target]) => require(
                self.op_of(pad) == Some(Op::CatchPad) && target.as_block().is_some(),
                "it must leave a catch pad for a block",
            ),
            (Op::CleanupRet, &[pad, ref unwind @ ..]) => {
                require(self.op_of(pad) == Some(Op::CleanupPad), "it must leave a cleanup pad")
                    .and(unwind.iter().try_for_each(|&target| self.unwinds_to_funclet(target)))
            }
            _ => return None,
        };
        Some(if op.is_exception_pad() { checked.and(self.pad_edges(block, op)) } else { checked })
    }
}
