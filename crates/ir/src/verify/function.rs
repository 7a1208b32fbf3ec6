//! A function's body: its blocks, its control flow, and that each value is defined before it is used.

use super::definitions::{Definition, Position};
use super::dominators::Graph;
use super::{Broken, Check, Fault, Site, Verifier, require};
use crate::value_map::ValueTables;
use crate::{
    Arena, AttributeListId, BlockId, Body, ConstantKind, DebugRecord, Global, GlobalId, IdSet, Inst, InstId, MdId,
    Module, NodeKind, Op, Release, Type, TypeId, Value, ValueKind,
};

const TERMINATED: &str = "a block must end with its only terminator";

/// What is worked out of a function before its instructions are checked. It is used again for the next.
#[derive(Default)]
struct Outline {
    graph: Graph,
    insts: Arena<InstId, Definition>,
    params: Vec<Definition>,
    blocks: Vec<Definition>,
}

/// It is used again from function to function.
#[derive(Default)]
pub(super) struct Scratch {
    /// Those of the instruction being checked.
    operand_types: Vec<TypeId>,
    /// The attributes that were found to suit a function type.
    pub(super) checked_calls: IdSet<(TypeId, AttributeListId)>,
    checked_ranges: IdSet<(TypeId, MdId)>,
    incoming: Vec<(BlockId, Value)>,
    predecessors: Vec<BlockId>,
}

pub(super) struct FunctionVerifier<'v> {
    pub(super) verifier: &'v Verifier<'v>,
    pub(super) global: &'v Global,
    pub(super) body: &'v Body,
    pub(super) graph: &'v Graph,
    insts: &'v Arena<InstId, Definition>,
    definitions: ValueTables<'v, Definition>,
    pub(super) scratch: &'v mut Scratch,
}

pub(super) fn verify(verifier: &Verifier<'_>, bodies: &[(GlobalId, &Body)]) -> Result<(), Fault> {
    let (mut outline, mut scratch) = (Outline::default(), Scratch::default());
    bodies.iter().try_for_each(|&(id, body)| {
        let checked = outline.rebuild(body).and_then(|()| {
            let (Outline { graph, insts, params, blocks }, [constants, globals]) = (&outline, &verifier.definitions);
            let definitions = ValueTables::new([insts.values(), params, blocks, constants, globals]);
            let (global, scratch) = (&verifier.module.globals[id], &mut scratch);
            FunctionVerifier { verifier, global, body, graph, insts, definitions, scratch }.instructions()
        });
        checked.map_err(|(inst, rule)| {
            verifier.fault(inst.map_or(Site::Global(id), |inst| Site::Instruction(id, inst)), rule)
        })
    })
}

/// A broken rule, with the instruction that breaks it if one does.
type Located = Result<(), (Option<InstId>, Broken)>;

impl Outline {
    /// Also checks the shape of the blocks.
    fn rebuild(&mut self, body: &Body) -> Located {
        self.graph.rebuild(body);
        self.insts.refill(body.insts.len(), Definition::UNSURE);
        let mut has_invokes = false;
        for &block in &body.layout {
            let (insts, span) = (&body.blocks[block].insts[..], self.graph.span(block));
            let (&last, others) = insts.split_last().ok_or((None, "a block cannot be empty"))?;
            for (next, &id) in (1..).zip(others) {
                if body[id].op.is_terminator() {
                    return Err((Some(id), TERMINATED));
                }
                self.insts[id] = Definition::of_result(body[id].ty, block, span, next);
            }
            require(body[last].op.is_terminator(), TERMINATED).map_err(|rule| (Some(last), rule))?;
            // The result of an `invoke` exists only on one edge.
            let is_invoke = matches!(body[last].op, Op::Invoke(_));
            let span = if is_invoke { (0, 0) } else { span };
            self.insts[last] = Definition::of_result(body[last].ty, block, span, insts.len() as u32);
            has_invokes |= is_invoke;
        }
        let &entry = body.layout.first().ok_or((None, "a body must have a block"))?;
        if has_invokes {
            self.graph.find_sole_entries();
        }
        self.params.clear();
        self.params.extend(body.params.iter().map(|param| Definition::everywhere(param.ty)));
        self.blocks.resize(self.blocks.len().max(body.blocks.len()), Definition::everywhere(TypeId::LABEL));
        require(self.graph.predecessors(entry).is_empty(), "nothing can branch to the entry block")
            .map_err(|rule| (None, rule))
    }
}

impl FunctionVerifier<'_> {
    fn instructions(&mut self) -> Located {
        let body = self.body;
        for &block in &body.layout {
            let (place, mut follows_only_phis) = (self.graph.span(block).0, true);
            for (index, &id) in (0..).zip(&body.blocks[block].insts) {
                self.instruction(id, Position::new(block, place, index), follows_only_phis)
                    .map_err(|rule| (Some(id), rule))?;
                follows_only_phis &= matches!(body[id].op, Op::Phi | Op::Debug(_));
            }
        }
        Ok(())
    }

    #[inline]
    fn block_of(&self, id: InstId) -> Result<BlockId, Broken> {
        self.insts[id].block.ok_or("a value must be defined in the function")
    }

    #[inline(always)]
    fn instruction(&mut self, id: InstId, position: Position, follows_only_phis: bool) -> Check {
        crate::limits::tick();
        let (verifier, inst, operands) = (self.verifier, &self.body[id], self.body.operands(id));
        inst.location.map_or(Ok(()), |location| super::metadata::location(verifier.module, location))?;
        verifier.types[inst.ty].as_result?;
        let is_early = || require(follows_only_phis, "it must come first in its block, or after phis");
        // The common ones have a known number of operands, so that only this branch is hard to predict.
        match (inst.op, operands) {
            (Op::Debug(kind), _) => {
                require(inst.location.is_some(), "a debug record needs a location")?;
                return self.debug_record(kind, operands);
            }
            (op @ Op::Load(_), &[pointer]) => {
                let types = [self.plain_use(pointer, position)?];
                verifier.memory_operation(&op, inst.ty, &types).unwrap_or(Ok(()))
            }
            (op @ Op::Store(_), &[value, pointer]) => {
                let types = [self.plain_use(value, position)?, self.plain_use(pointer, position)?];
                verifier.memory_operation(&op, inst.ty, &types).unwrap_or(Ok(()))
            }
            (Op::Cast(op), &[value]) => verifier.cast(op, self.plain_use(value, position)?, inst.ty),
            (Op::Binary(op), &[left, right]) => {
                verifier.binary(op, [self.plain_use(left, position)?, self.plain_use(right, position)?], inst.ty)
            }
            (Op::Cmp(predicate), &[left, right]) => {
                let types = [self.plain_use(left, position)?, self.plain_use(right, position)?];
                verifier.comparison(predicate, types, inst.ty)
            }
            (Op::Gep { source }, _) => self
                .plain_uses(operands, position)
                .and_then(|()| verifier.gep(source, inst.ty, operands, &self.scratch.operand_types)),
            (Op::Br, &[target]) if target.as_block().is_some() => Ok(()),
            (Op::Br, _) => self.plain_uses(operands, position).and_then(|()| self.terminator(&Op::Br, operands)),
            (Op::Phi, _) => is_early().and_then(|()| self.phi(inst.ty, operands, position.block)),
            (Op::Call(_) | Op::Invoke(_) | Op::CallBr(_), _) => self.call(id, position),
            (op, _) if op.is_exception_pad() => is_early().and_then(|()| self.other_operation(id, position)),
            _ => self.other_operation(id, position),
        }?;
        for attachment in self.body.attachments(id) {
            verifier.instruction_attachment(*attachment, inst, &mut self.scratch.checked_ranges)?;
        }
        Ok(())
    }

    fn other_operation(&mut self, id: InstId, position: Position) -> Check {
        let (verifier, Inst { op, ty, .. }, operands) = (self.verifier, &self.body[id], self.body.operands(id));
        self.plain_uses(operands, position)?;
        if let Some(checked) = verifier.memory_operation(op, *ty, &self.scratch.operand_types) {
            return checked;
        }
        match self.exception_operation(id, position.block) {
            Some(checked) => checked,
            None if op.is_terminator() => self.terminator(op, operands),
            None => verifier.computation(op, *ty, operands, &self.scratch.operand_types),
        }
    }

    /// Checks each, and notes their types.
    #[inline(always)]
    fn plain_uses(&mut self, operands: &[Value], user: Position) -> Check {
        self.scratch.operand_types.clear();
        for &operand in operands {
            let ty = self.plain_use(operand, user)?;
            self.scratch.operand_types.push(ty);
        }
        Ok(())
    }

    /// As [`Module::type_in`].
    #[inline(always)]
    pub(super) fn type_of(&self, value: Value) -> TypeId {
        match self.definitions.get(value) {
            Some(definition) if definition.ty != TypeId::VOID => definition.ty,
            _ => self.verifier.module.type_in(self.body, value),
        }
    }

    /// Checks an operand that is neither metadata nor a callee, and gives its type.
    #[inline(always)]
    pub(super) fn plain_use(&self, value: Value, user: Position) -> Result<TypeId, Broken> {
        match self.definitions.get(value) {
            Some(definition) if definition.reaches(user) => Ok(definition.ty),
            _ => self.unsure_use(value, user),
        }
    }

    #[cold]
    #[inline(never)]
    fn unsure_use(&self, value: Value, user: Position) -> Result<TypeId, Broken> {
        let module = self.verifier.module;
        match value.kind() {
            ValueKind::Inst(id) => self.dominance(id, user),
            ValueKind::Const(id) => {
                let is_asm = matches!(module.constants[id].kind, ConstantKind::InlineAsm(_));
                require(!is_asm, "inline assembly can only be called").and(self.verifier.constants[id])
            }
            ValueKind::Metadata(_) | ValueKind::List(_) | ValueKind::Bundle(_) | ValueKind::Absent => {
                Err("only a call can take metadata")
            }
            _ => self.verifier.has_address(value),
        }?;
        Ok(module.type_in(self.body, value))
    }

    /// Checks an operand that stands for metadata, which may mention a value anywhere.
    #[inline(always)]
    pub(super) fn metadata_use(&self, value: Value) -> Check {
        let check = |value: &Value| {
            value.as_inst().map_or_else(|| self.verifier.value(*value), |id| self.block_of(id).map(drop))
        };
        match value.kind() {
            ValueKind::Metadata(_) => Ok(()),
            ValueKind::List(group) => self.body.group_operands(group).iter().try_for_each(check),
            _ => check(&value),
        }
    }

    /// For a use that the instruction's [`Definition`] does not reach.
    fn dominance(&self, id: InstId, user: Position) -> Check {
        let (block, inst) = (self.block_of(id)?, &self.body[id]);
        require(inst.ty != TypeId::VOID, "an instruction without a result cannot be used")?;
        let dominates = matches!(inst.op, Op::Invoke(_)) && self.normal_edge_dominates(block, user.block);
        require(dominates || !self.graph.is_reachable(user.block), "a value must be defined on every path to its use")
    }

    /// Whether every path to `block` leaves the `invoke` that ends `source` by returning.
    fn normal_edge_dominates(&self, source: BlockId, block: BlockId) -> bool {
        self.body.successors(source).next().is_some_and(|normal| self.graph.edge_dominates(source, normal, block))
    }

    fn phi(&mut self, ty: TypeId, operands: &[Value], block: BlockId) -> Check {
        require(ty != TypeId::TOKEN && ty != TypeId::VOID, "a phi cannot be a token or void")?;
        let pairs = operands.as_chunks::<2>().0;
        let have_type = pairs.iter().all(|&[incoming, _]| self.type_of(incoming) == ty);
        require(have_type, "each incoming value must have the phi's type")?;
        self.scratch.incoming.clear();
        for &[value, source] in pairs {
            let source = source.as_block().ok_or("each incoming value needs a block")?;
            let ends_source = || value.as_inst().is_some_and(|id| self.body.terminator(source) == Some(id));
            let is_result_on_edge = || ends_source() && self.body.successors(source).next() == Some(block);
            let end = Position::new(source, self.graph.span(source).0, Position::END);
            self.plain_use(value, end).map(drop).or_else(|rule| require(is_result_on_edge(), rule))?;
            self.scratch.incoming.push((source, value));
        }
        let Scratch { incoming, predecessors, .. } = self.scratch;
        if let (&[(a, first), (b, second)], &[c, d]) = (&incoming[..], self.graph.predecessors(block))
            && ([a, b] == [c, d]) | ([a, b] == [d, c])
            && (a != b || first == second)
        {
            return Ok(());
        }
        incoming.sort_unstable();
        predecessors.clear();
        predecessors.extend(self.graph.predecessors(block));
        predecessors.sort_unstable();
        require(
            incoming.iter().map(|entry| &entry.0).eq(&*predecessors),
            "a phi must have one entry for each edge into its block",
        )?;
        require(
            incoming.windows(2).all(|pair| pair[0].0 != pair[1].0 || pair[0].1 == pair[1].1),
            "a phi's entries for one block must agree",
        )
    }

    #[inline(always)]
    fn terminator(&self, op: &Op, operands: &[Value]) -> Check {
        let module = self.verifier.module;
        let result = || module.types.signature(self.global.value_type).map_or(TypeId::VOID, |signature| signature.0);
        let are_blocks = |targets: &[Value]| {
            require(targets.iter().all(|target| target.as_block().is_some()), "a branch must lead to a block")
        };
        match (op, &self.scratch.operand_types[..]) {
            // 2.x lets the only member of an aggregate stand for it.
            (Op::Ret, &[member])
                if module.release < Release::V3_0
                    && matches!(module.types[result()], Type::Array { element, len: 1 } if element == member) =>
            {
                Ok(())
            }
            (Op::Ret, returned) => require(
                returned.first().copied().unwrap_or(TypeId::VOID) == result(),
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

    #[inline(always)]
    fn debug_record(&self, kind: DebugRecord, operands: &[Value]) -> Check {
        let fits = has_operands_of(self.verifier.module, kind, operands);
        require(fits, "a debug record's operands must be nodes of the right kinds")?;
        operands.iter().try_for_each(|&operand| self.metadata_use(operand))
    }
}

#[inline(always)]
pub(super) fn has_operands_of(module: &Module, kind: DebugRecord, operands: &[Value]) -> bool {
    use NodeKind::{AssignId, Expression, Label, LocalVariable};
    let is = |operand: Value, kind| operand.as_metadata().is_some_and(|id| module.metadata.node_kind(id) == Some(kind));
    match (kind, operands) {
        (DebugRecord::Label, &[label]) => is(label, Label),
        (DebugRecord::Assign, &[_, variable, expression, id, _, offset]) => {
            is(variable, LocalVariable) && is(expression, Expression) && is(id, AssignId) && is(offset, Expression)
        }
        (DebugRecord::Label | DebugRecord::Assign, _) => false,
        (_, &[_, variable, expression]) => is(variable, LocalVariable) && is(expression, Expression),
        _ => false,
    }
}
