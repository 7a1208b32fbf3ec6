//! Gives each operand the type that its use needs: by the way to a first member where there is one, or by a `bitcast`.

use std::mem;

use hashbrown::HashMap;
use llconv_ir::{
    AppendOnly, Arena, Block, BlockId, BlockInsts, Body, CallInfo, CastOp, ConstantKind, Detours, InstId, MdId, Op,
    TypeId, Value,
};
use smallvec::SmallVec;

use super::globals::{Typer, stated_type};
use super::members::first_members;
use super::offsets::first_member_operands;

struct Caster<'a, 't> {
    typer: &'a mut Typer<'t>,
    module: &'a mut AppendOnly,
    body: &'a mut Body,
    result: TypeId,
    can_share: bool,
    /// The casts that serve the whole function. They are placed last.
    shared: HashMap<(Value, TypeId), InstId>,
    /// For each terminator with a result, its block. Found when first needed.
    ending: Option<HashMap<InstId, BlockId>>,
    detours: Detours,
    /// The instructions of the block being filled.
    placed: SmallVec<[InstId; 64]>,
    /// The casts among them that can be used again, newest last.
    recent: SmallVec<[(Value, InstId); 32]>,
}

/// How many of a block's casts are looked through for one to use again.
const RECENT: usize = 16;

/// Every instruction has its type already. `can_share` says that each block has room for a cast after its phis.
pub(super) fn add(typer: &mut Typer<'_>, module: &mut AppendOnly, body: &mut Body, result: TypeId, can_share: bool) {
    let (shared, placed, recent) = (HashMap::new(), SmallVec::new(), SmallVec::new());
    let mut caster = Caster {
        typer,
        module,
        body,
        result,
        can_share,
        shared,
        ending: None,
        detours: Detours::default(),
        placed,
        recent,
    };
    caster.cast_all();
    caster.type_constants();
}

impl Caster<'_, '_> {
    fn cast_all(&mut self) {
        let mut phis = Vec::new();
        for position in 0..self.body.layout.len() {
            let block = self.body.layout[position];
            let mut insts = mem::take(&mut self.body.blocks[block].insts);
            for &id in &insts {
                match self.body[id].op {
                    Op::Phi => phis.push((block, id)),
                    Op::Debug(_) => {}
                    _ => self.cast_operands(id),
                }
                self.placed.push(id);
            }
            if self.placed.len() != insts.len() {
                insts = BlockInsts::from_slice(&self.placed);
            }
            self.body.blocks[block].insts = insts;
            self.placed.clear();
            self.recent.clear();
        }
        let mut edge_casts = HashMap::new();
        for (block, phi) in phis {
            for position in (0..self.body.operands(phi).len()).step_by(2) {
                let Some(&[value, from]) = self.body.operands(phi).get(position..position + 2) else { break };
                let (wanted, from) = (self.body[phi].ty, from.as_block().unwrap_or_default());
                self.body.operands_mut(phi)[position] = match self.fitted(value, wanted, true) {
                    Some(fitted) => fitted,
                    None => {
                        let is_defined_there = self.body.terminator(from).is_some_and(|id| value == id.into());
                        let from = if is_defined_there { self.split_edge(from, block) } else { from };
                        *edge_casts
                            .entry((value, wanted, from))
                            .or_insert_with(|| self.cast_at_end(value, wanted, from))
                    }
                };
            }
        }
        self.detours.finish(self.body);
        self.place_shared();
    }

    /// Puts each shared cast after the definition of its operand: after the phis and pad of its block if need be, and
    /// for a parameter after the function's first `alloca`s.
    fn place_shared(&mut self) {
        if self.shared.is_empty() {
            return;
        }
        let mut casts: Vec<(Value, InstId)> = self.shared.drain().map(|((value, _), cast)| (value, cast)).collect();
        casts.sort_unstable();
        let mut is_cast = Arena::filled(self.body.insts.len(), false);
        casts.iter().filter_map(|cast| cast.0.as_inst()).for_each(|id| is_cast[id] = true);
        let mut waiting: Vec<InstId> =
            casts.iter().filter(|cast| cast.0.as_inst().is_none()).map(|cast| cast.1).collect();
        for position in 0..self.body.layout.len() {
            let block = self.body.layout[position];
            if waiting.is_empty() && !self.body.blocks[block].insts.iter().any(|&id| is_cast[id]) {
                continue;
            }
            for id in mem::take(&mut self.body.blocks[block].insts) {
                let op = self.body[id].op;
                let uses_local = || self.body.operands(id).iter().any(|operand| operand.is_local());
                if !(waiting.is_empty()
                    || matches!(op, Op::Phi)
                    || op.is_exception_pad()
                    || matches!(op, Op::Debug(_))
                    || (matches!(op, Op::Alloca { .. }) && !uses_local()))
                {
                    self.placed.extend(waiting.drain(..));
                }
                self.placed.push(id);
                if is_cast[id] {
                    let own = casts[casts.partition_point(|cast| cast.0 < id.into())..].iter();
                    waiting.extend(own.take_while(|cast| cast.0 == id.into()).map(|cast| cast.1));
                }
            }
            self.body.blocks[block].insts = BlockInsts::from_slice(&self.placed);
            self.placed.clear();
        }
    }

    /// The value as one of type `wanted`, if that takes no instruction where it is used. A `bitcast` serves the whole
    /// function. The way to a first member does so only if `may_share`, since it reads best beside its use.
    #[inline(always)]
    fn fitted(&mut self, value: Value, wanted: TypeId, may_share: bool) -> Option<Value> {
        match value.is_constant() {
            true => Some(self.fitted_constant(value, wanted)),
            false if self.module.type_in(self.body, value) == wanted => Some(value),
            false => self.shared_cast(value, wanted, may_share),
        }
    }

    fn shared_cast(&mut self, value: Value, wanted: TypeId, may_share: bool) -> Option<Value> {
        let definition = value.as_inst().map(|id| self.body[id]);
        // Nothing follows a terminator, and nothing but a return may follow a `musttail` call.
        let has_room =
            self.can_share && definition.is_none_or(|inst| !inst.op.is_terminator() && !inst.op.is_must_tail());
        if !has_room || (!may_share && self.first_member_depth(value, wanted).is_some()) {
            return None;
        }
        Some(self.cast_for_all(value, wanted, definition.and_then(|inst| inst.location)))
    }

    fn cast_for_all(&mut self, value: Value, wanted: TypeId, location: Option<MdId>) -> Value {
        if let Some(&cast) = self.shared.get(&(value, wanted)) {
            return cast.into();
        }
        let cast = self.new_cast(value, wanted, location);
        self.shared.insert((value, wanted), cast);
        cast.into()
    }

    fn first_member_depth(&self, value: Value, wanted: TypeId) -> Option<usize> {
        self.typer.first_member_depth(&self.module.types, self.module.type_in(self.body, value), wanted)
    }

    fn fitted_constant(&mut self, value: Value, wanted: TypeId) -> Value {
        let natural = self.typer.constant(self.module, value);
        if self.module.type_of(natural) == wanted {
            natural
        } else {
            self.typer.constant_as(self.module, value, wanted)
        }
    }

    fn new_cast(&mut self, value: Value, wanted: TypeId, location: Option<MdId>) -> InstId {
        let source = self.module.types.pointee(self.module.type_in(self.body, value));
        let cast = match self.first_member_depth(value, wanted).zip(source) {
            Some((depth, source)) => {
                let operands = first_member_operands(self.module, value, source, depth);
                self.body.create(Op::Gep { source }, wanted, &operands)
            }
            None => self.body.create(Op::Cast(CastOp::BitCast), wanted, &[value]),
        };
        self.body[cast].location = location;
        cast
    }

    fn cast_at_end(&mut self, value: Value, wanted: TypeId, mut block: BlockId) -> Value {
        // Nothing fits before a `catchswitch`, so that cast follows the definition.
        if self.body.terminator(block).is_some_and(|id| matches!(self.body[id].op, Op::CatchSwitch { .. })) {
            match self.normal_edge_of(value) {
                Some(middle) => block = middle,
                None => return self.cast_for_all(value, wanted, None),
            }
        }
        let cast = self.new_cast(value, wanted, None);
        let insts = &mut self.body.blocks[block].insts;
        insts.insert(insts.len().saturating_sub(1), cast);
        cast.into()
    }

    /// A block of its own on the edge where a terminator's result begins to exist. None for other values.
    fn normal_edge_of(&mut self, value: Value) -> Option<BlockId> {
        let (body, id) = (&*self.body, value.as_inst().filter(|&id| self.body[id].op.is_terminator())?);
        let all = || body.layout.iter().filter_map(|&block| Some((body.terminator(block)?, block))).collect();
        let block = *self.ending.get_or_insert_with(all).get(&id)?;
        let normal = body.successors(block).next()?;
        Some(self.split_edge(block, normal))
    }

    fn split_edge(&mut self, from: BlockId, to: BlockId) -> BlockId {
        self.detours.get(from, to).unwrap_or_else(|| {
            let middle = self.body.blocks.push(Block::default());
            self.body.layout.push(middle);
            self.detours.add(self.body, from, middle, to);
            middle
        })
    }

    /// Makes an operand one of type `wanted`.
    #[inline(always)]
    fn want(&mut self, id: InstId, position: usize, wanted: TypeId) {
        let value = self.body.operands(id)[position];
        let fitted = self.fitted(value, wanted, false).unwrap_or_else(|| self.cast_before(id, value, wanted).into());
        if fitted != value {
            self.body.operands_mut(id)[position] = fitted;
        }
    }

    fn cast_before(&mut self, id: InstId, value: Value, wanted: TypeId) -> InstId {
        let mut recent = self.recent.iter().rev().take(RECENT);
        if let Some(&(_, cast)) = recent.find(|&&(old, cast)| old == value && self.body[cast].ty == wanted) {
            return cast;
        }
        let cast = self.new_cast(value, wanted, self.body[id].location);
        self.placed.push(cast);
        self.recent.push((value, cast));
        cast
    }

    fn want_pointer_to(&mut self, id: InstId, position: usize, pointee: TypeId) {
        let ty = self.operand_type(id, position);
        if self.module.types.pointee(ty) != Some(pointee) {
            let wanted = self.typer.repointed(self.module, ty, pointee);
            self.want(id, position, wanted);
        }
    }

    #[inline(always)]
    fn operand_type(&mut self, id: InstId, position: usize) -> TypeId {
        let value = self.typer.constant(self.module, self.body.operands(id)[position]);
        self.module.type_in(self.body, value)
    }

    fn want_plain(&mut self, id: InstId, positions: std::ops::Range<usize>) {
        positions.for_each(|position| self.want_pointer_to(id, position, TypeId::I8));
    }

    fn cast_operands(&mut self, id: InstId) {
        let (ty, count) = (self.body[id].ty, self.body.operands(id).len());
        match self.body[id].op {
            Op::Load(_) => self.want_pointer_to(id, 0, ty),
            Op::Store(_) => self.cast_store(id),
            Op::Gep { source } => self.want_pointer_to(id, 0, source),
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => self.cast_call(id, call),
            Op::Ret if count == 1 => self.want(id, 0, self.result),
            Op::Select => (1..3).for_each(|position| self.want(id, position, ty)),
            Op::Freeze => self.want(id, 0, ty),
            Op::Cmp(_) => {
                let kept = usize::from(self.body.operands(id)[0].is_constant());
                let wanted = self.operand_type(id, kept);
                self.want(id, 1 - kept, wanted);
            }
            Op::AtomicRmw { .. } => {
                self.want_pointer_to(id, 0, ty);
                self.want(id, 1, ty);
            }
            Op::CmpXchg { .. } => {
                self.want_plain(id, 1..3);
                let value = self.operand_type(id, 1);
                self.want_pointer_to(id, 0, value);
            }
            Op::InsertValue => {
                let member = self.module.extracted_type(ty, &self.body.operands(id)[2..]);
                member.into_iter().for_each(|member| self.want(id, 1, member));
            }
            Op::Cast(CastOp::AddrSpaceCast) => {
                let pointee = self.module.types.pointee(self.module.types.scalar(ty));
                self.want_pointer_to(id, 0, pointee.unwrap_or(TypeId::I8));
            }
            Op::ExtractElement | Op::InsertElement | Op::ShuffleVector | Op::LandingPad { .. } => {
                self.want_plain(id, 0..count)
            }
            Op::IndirectBr | Op::VaArg => self.want_plain(id, 0..1),
            _ => {}
        }
    }

    /// Gives the constants that nothing asked a type of their natural one.
    fn type_constants(&mut self) {
        for operand in self.body.all_operands_mut() {
            *operand = self.typer.constant(self.module, *operand);
        }
    }

    /// Casts the value rather than the address where either would do.
    fn cast_store(&mut self, id: InstId) {
        let (value, pointer) = (self.operand_type(id, 0), self.operand_type(id, 1));
        let types = &self.module.types;
        let space = types.address_space(value);
        let slot =
            types.pointee(pointer).filter(|_| space.is_some()).and_then(|pointee| first_members(types, pointee).last());
        match slot.filter(|&slot| types.address_space(slot) == space) {
            Some(slot) => {
                self.want(id, 0, slot);
                self.want_pointer_to(id, 1, slot);
            }
            None => self.want_pointer_to(id, 1, value),
        }
    }

    fn cast_call(&mut self, id: InstId, call: CallInfo) {
        let callee = self.body.operands(id)[0];
        match self.module.constants.get(callee).filter(|constant| matches!(constant.kind, ConstantKind::InlineAsm(_))) {
            Some(constant) => {
                let mut constant = constant.clone();
                constant.ty = self.module.pointer_to(call.function_type, 0);
                if let ConstantKind::InlineAsm(asm) = &mut constant.kind {
                    asm.function_type = call.function_type;
                }
                self.body.operands_mut(id)[0] = self.module.constants_mut().intern(constant);
            }
            None => self.want_pointer_to(id, 0, call.function_type),
        }
        let count = self.body.call_parts(id, &self.module.types).map_or(0, |parts| parts.arguments.len());
        for index in 0..count {
            let param = self.module.types.signature(call.function_type).and_then(|s| s.1.get(index).copied());
            let wanted = param.or_else(|| {
                let ty = self.operand_type(id, 1 + index);
                stated_type(self.module, call.attributes, index, ty)
            });
            if let Some(wanted) = wanted.filter(|&wanted| wanted != TypeId::METADATA) {
                self.want(id, 1 + index, wanted);
            }
        }
    }
}
