//! A function's body: its blocks, its control flow, and that each value is defined before it is used.

use super::dominators::Graph;
use super::types::is_data;
use super::{Broken, Check, Fault, Site, Verifier, require};
use crate::{
    Arena, AttributeListId, BlockId, Body, ConstantKind, DebugRecord, Global, GlobalId, IdSet, InstId, MdId, Module,
    NodeKind, Op, Release, Type, TypeId, Value, ValueKind,
};

/// Where an instruction stands.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub(super) block: BlockId,
    index: u32,
}

impl Position {
    /// Of a leftover of editing.
    const NOWHERE: Position = Position { block: BlockId(u32::MAX), index: u32::MAX };
}

/// Its tables are used again from function to function.
pub(super) struct FunctionVerifier<'v> {
    pub(super) verifier: &'v Verifier<'v>,
    pub(super) global: &'v Global,
    pub(super) body: &'v Body,
    pub(super) graph: Graph,
    positions: Arena<InstId, Position>,
    /// Those of the instruction being checked; of a call, those of its arguments.
    pub(super) operand_types: Vec<TypeId>,
    /// The attributes that were found to suit a function type.
    pub(super) checked_calls: IdSet<(TypeId, AttributeListId)>,
    checked_ranges: IdSet<(TypeId, MdId)>,
    incoming: Vec<(BlockId, Value)>,
    predecessors: Vec<BlockId>,
}

pub(super) fn verify(verifier: &Verifier<'_>, bodies: &[(GlobalId, &Body)]) -> Result<(), Fault> {
    let Some(&(first, body)) = bodies.first() else { return Ok(()) };
    let mut function = FunctionVerifier {
        verifier,
        global: &verifier.module.globals[first],
        body,
        graph: Graph::default(),
        positions: Arena::default(),
        operand_types: Vec::new(),
        checked_calls: IdSet::default(),
        checked_ranges: IdSet::default(),
        incoming: Vec::new(),
        predecessors: Vec::new(),
    };
    bodies.iter().try_for_each(|&(id, body)| {
        (function.global, function.body) = (&verifier.module.globals[id], body);
        let checked = function.blocks().and_then(|()| function.instructions());
        checked.map_err(|(inst, rule)| {
            verifier.fault(inst.map_or(Site::Global(id), |inst| Site::Instruction(id, inst)), rule)
        })
    })
}

/// A broken rule, with the instruction that breaks it if one does.
type Located = Result<(), (Option<InstId>, Broken)>;

impl FunctionVerifier<'_> {
    /// Checks the shape of the blocks, and notes where everything is.
    fn blocks(&mut self) -> Located {
        let body = self.body;
        self.positions.refill(body.insts.len(), Position::NOWHERE);
        let mut has_invokes = false;
        for &block in &body.layout {
            let insts = &body.blocks[block].insts;
            let &last = insts.last().ok_or((None, "a block cannot be empty"))?;
            has_invokes |= matches!(body[last].op, Op::Invoke(_));
            for (index, &inst) in (0..).zip(insts) {
                self.positions[inst] = Position { block, index };
                if body[inst].op.is_terminator() != (inst == last) {
                    return Err((Some(inst), "a block must end with its only terminator"));
                }
            }
        }
        let &entry = body.layout.first().ok_or((None, "a body must have a block"))?;
        self.graph.rebuild(body);
        if has_invokes {
            self.graph.find_sole_entries();
        }
        require(self.graph.predecessors(entry).is_empty(), "nothing can branch to the entry block")
            .map_err(|rule| (None, rule))
    }

    fn instructions(&mut self) -> Located {
        let body = self.body;
        for &block in &body.layout {
            let mut follows_only_phis = true;
            for (index, &inst) in (0..).zip(&body.blocks[block].insts) {
                self.instruction(inst, Position { block, index }, follows_only_phis)
                    .map_err(|rule| (Some(inst), rule))?;
                follows_only_phis &= matches!(body[inst].op, Op::Phi | Op::Debug(_));
            }
        }
        Ok(())
    }

    #[inline]
    fn position(&self, id: InstId) -> Result<Position, Broken> {
        let position = self.positions[id];
        require(position.block != Position::NOWHERE.block, "a value must be defined in the function").map(|()| position)
    }

    #[inline]
    fn instruction(&mut self, id: InstId, position: Position, follows_only_phis: bool) -> Check {
        crate::limits::tick();
        let (verifier, inst, operands) = (self.verifier, &self.body[id], self.body.operands(id));
        inst.location.map_or(Ok(()), |location| super::metadata::location(verifier.module, location))?;
        if let Op::Debug(kind) = inst.op {
            require(inst.location.is_some(), "a debug record needs a location")?;
            return self.debug_record(kind, operands);
        }
        verifier.ty(inst.ty)?;
        require(
            inst.ty == TypeId::VOID || is_data(&verifier.module.types, inst.ty),
            "a result cannot be a label, metadata or a function",
        )?;
        for attachment in self.body.attachments(id) {
            verifier.instruction_attachment(*attachment, inst, &mut self.checked_ranges)?;
        }
        require(
            follows_only_phis || !(matches!(inst.op, Op::Phi) || inst.op.is_exception_pad()),
            "it must come first in its block, or after phis",
        )?;
        self.operand_types.clear();
        if let Op::Phi = inst.op {
            return self.phi(inst.ty, operands, position.block);
        } else if inst.op.call().is_some() {
            return self.call(id, position);
        }
        for &operand in operands {
            self.operand_types.push(self.plain_use(operand, position)?);
        }
        if let Some(checked) = verifier.memory_operation(&inst.op, inst.ty, &self.operand_types) {
            return checked;
        }
        match self.exception_operation(id, position.block) {
            Some(checked) => checked,
            None if inst.op.is_terminator() => self.terminator(&inst.op, operands),
            None => verifier.computation(&inst.op, inst.ty, operands, &self.operand_types),
        }
    }

    /// Checks an operand that is neither metadata nor a callee, and gives its type.
    #[inline(always)]
    pub(super) fn plain_use(&self, value: Value, user: Position) -> Result<TypeId, Broken> {
        let module = self.verifier.module;
        if let Some(id) = value.as_inst() {
            return self.dominance(id, user).map(|()| self.body[id].ty);
        }
        match value.kind() {
            ValueKind::Const(id) => {
                let constant = &module.constants[id];
                require(!matches!(constant.kind, ConstantKind::InlineAsm(_)), "inline assembly can only be called")?;
                self.verifier.constants[id].map(|()| constant.ty)
            }
            ValueKind::Metadata(_) | ValueKind::List(_) | ValueKind::Bundle(_) | ValueKind::Absent => {
                Err("only a call can take metadata")
            }
            _ => self.verifier.has_address(value).map(|()| module.type_in(self.body, value)),
        }
    }

    /// Checks an operand that stands for metadata, which may mention a value anywhere.
    #[inline(always)]
    pub(super) fn metadata_use(&self, value: Value) -> Check {
        let check = |value: &Value| {
            value.as_inst().map_or_else(|| self.verifier.value(*value), |id| self.position(id).map(drop))
        };
        match value.kind() {
            ValueKind::List(group) => self.body.group_operands(group).iter().try_for_each(check),
            _ => check(&value),
        }
    }

    #[inline(always)]
    fn dominance(&self, id: InstId, user: Position) -> Check {
        let (definition, inst) = (self.position(id)?, &self.body[id]);
        require(inst.ty != TypeId::VOID, "an instruction without a result cannot be used")?;
        let dominates = match inst.op {
            Op::Invoke(_) => self.normal_edge_dominates(definition.block, user.block),
            _ if definition.block == user.block => definition.index < user.index,
            _ => self.graph.dominates(definition.block, user.block),
        };
        require(dominates || !self.graph.is_reachable(user.block), "a value must be defined on every path to its use")
    }

    /// Whether every path to `block` leaves the `invoke` that ends `source` by returning.
    fn normal_edge_dominates(&self, source: BlockId, block: BlockId) -> bool {
        self.body.successors(source).next().is_some_and(|normal| self.graph.edge_dominates(source, normal, block))
    }

    fn phi(&mut self, ty: TypeId, operands: &[Value], block: BlockId) -> Check {
        require(ty != TypeId::TOKEN && ty != TypeId::VOID, "a phi cannot be a token or void")?;
        require(
            operands.iter().step_by(2).all(|&incoming| self.verifier.module.type_in(self.body, incoming) == ty),
            "each incoming value must have the phi's type",
        )?;
        self.incoming.clear();
        for &[value, source] in operands.as_chunks::<2>().0 {
            let source = source.as_block().ok_or("each incoming value needs a block")?;
            let ends_source = value.as_inst().is_some_and(|id| self.body.terminator(source) == Some(id));
            if !(ends_source && self.body.successors(source).next() == Some(block)) {
                self.plain_use(value, Position { block: source, index: u32::MAX })?;
            }
            self.incoming.push((source, value));
        }
        self.incoming.sort_unstable();
        self.predecessors.clear();
        self.predecessors.extend(self.graph.predecessors(block));
        self.predecessors.sort_unstable();
        require(
            self.incoming.iter().map(|entry| &entry.0).eq(&self.predecessors),
            "a phi must have one entry for each edge into its block",
        )?;
        require(
            self.incoming.windows(2).all(|pair| pair[0].0 != pair[1].0 || pair[0].1 == pair[1].1),
            "a phi's entries for one block must agree",
        )
    }

    fn terminator(&self, op: &Op, operands: &[Value]) -> Check {
        let module = self.verifier.module;
        let result = module.types.signature(self.global.value_type).map_or(TypeId::VOID, |signature| signature.0);
        let are_blocks = |targets: &[Value]| {
            require(targets.iter().all(|target| target.as_block().is_some()), "a branch must lead to a block")
        };
        match (op, &self.operand_types[..]) {
            // 2.x lets the only member of an aggregate stand for it.
            (Op::Ret, &[member])
                if module.release < Release::V3_0
                    && matches!(module.types[result], Type::Array { element, len: 1 } if element == member) =>
            {
                Ok(())
            }
            (Op::Ret, returned) => require(
                returned.first().copied().unwrap_or(TypeId::VOID) == result,
                "the returned value must have the function's result type",
            ),
            (Op::Br, [_]) => are_blocks(operands),
            (Op::Br, &[condition, _, _]) => {
                require(condition == TypeId::I1, "the condition must be i1").and(are_blocks(&operands[1..]))
            }
            (Op::IndirectBr, &[address, ..]) => {
                require(module.types.address_space(address).is_some(), "the address must be a pointer")
                    .and(are_blocks(&operands[1..]))
            }
            (Op::Switch, &[ty, _, ..]) => {
                require(
                    matches!(module.types[ty], crate::Type::Int(_) | crate::Type::Byte(_)),
                    "a switch needs an integer",
                )?;
                operands[1..].iter().step_by(2).try_for_each(|&target| are_blocks(&[target]))?;
                let mut cases: Vec<Value> = operands[2..].iter().copied().step_by(2).collect();
                let is_number = |&case: &Value| {
                    module.constants.get(case).is_some_and(|c| {
                        c.ty == ty && matches!(c.kind, ConstantKind::Bits(_) | ConstantKind::WideBits(_))
                    })
                };
                require(cases.iter().all(is_number), "each case must be a number of the switched value's type")?;
                cases.sort_unstable();
                require(cases.windows(2).all(|pair| pair[0] != pair[1]), "a switch cannot have the same case twice")
            }
            (Op::Unreachable | Op::Unwind, []) => Ok(()),
            _ => Err("the terminator has the wrong number of operands"),
        }
    }

    fn debug_record(&self, kind: DebugRecord, operands: &[Value]) -> Check {
        let fits = has_operands_of(self.verifier.module, kind, operands);
        require(fits, "a debug record's operands must be nodes of the right kinds")?;
        operands.iter().try_for_each(|&operand| self.metadata_use(operand))
    }
}

pub(super) fn has_operands_of(module: &Module, kind: DebugRecord, operands: &[Value]) -> bool {
    use NodeKind::{AssignId, Expression, Label, LocalVariable};
    let expected: &[Option<NodeKind>] = match kind {
        DebugRecord::Label => &[Some(Label)],
        DebugRecord::Assign => &[None, Some(LocalVariable), Some(Expression), Some(AssignId), None, Some(Expression)],
        _ => &[None, Some(LocalVariable), Some(Expression)],
    };
    let node_kind = |operand: Value| module.metadata.node_kind(operand.as_metadata()?);
    operands.len() == expected.len()
        && operands.iter().zip(expected).all(|(&operand, kind)| kind.is_none() || node_kind(operand) == *kind)
}
