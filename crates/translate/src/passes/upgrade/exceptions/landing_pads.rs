//! From `unwind` and the `llvm.eh.*` intrinsics to `landingpad` and `resume`.
//!
//! The intrinsics may stand anywhere after the unwind edge, so each `invoke` gets a pad of its own that stores to a
//! slot, and they become loads.

use hashbrown::{HashMap, HashSet};
use llconv_ir::{
    Access, AppendOnly, BlockId, Body, Builder, Edit, Feature, GlobalId, InstId, Op, TypeId, Value, limits,
};

use super::{DISTANT_SELECTOR, LANDING_PADS};
use crate::facts::readers::Reader;
use crate::{Context, Ops, Refusal};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Exception,
    Selector,
    Resume,
}

const NAMES: [(&str, Role); 5] = [
    ("llvm.eh.exception", Role::Exception),
    ("llvm.eh.selector", Role::Selector),
    ("llvm.eh.selector.i32", Role::Selector),
    ("llvm.eh.selector.i64", Role::Selector),
    ("llvm.eh.resume", Role::Resume),
];

struct Upgrade {
    roles: Vec<(GlobalId, Role)>,
    /// For each unwind target without a pad, the selector's personality and clauses, if it has one.
    targets: HashMap<BlockId, Vec<Value>>,
    personality: Option<Value>,
    /// The personality that the function needs, if it has a `resume` now.
    resumes_with: Option<Value>,
    slot: Option<Value>,
    /// Each new pad's target, the block that holds its `invoke`, and the pad.
    pads: Vec<(BlockId, BlockId, BlockId)>,
}

pub(super) fn introduce(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.lacks(Feature::LandingPads) || !cx.source.has(Reader::UpgradesEarlyIntrinsics) {
        return Ok(());
    }
    let find = |&(name, role): &(&str, Role)| Some((cx.module.globals.find(name.as_bytes())?, role));
    let roles: Vec<(GlobalId, Role)> = NAMES.iter().filter_map(find).collect();
    if roles.is_empty() && cx.options.assemble {
        return Ok(());
    }
    let calls = if roles.is_empty() { Ops::INVOKE } else { Ops::ANY_CALL };
    let mut upgrade =
        Upgrade { roles, targets: HashMap::new(), personality: None, resumes_with: None, slot: None, pads: Vec::new() };
    for function in cx.functions_with(calls | Ops::UNWIND) {
        let Some(body) = cx.module.globals[function].body() else { continue };
        upgrade.survey(body).map_err(|refusal| refusal.within(cx.module, function))?;
        cx.log.applied(&LANDING_PADS);
        cx.rewrite_function(function, |b, _, id| Ok(upgrade.rewrite(b, id)))?;
        cx.module.edit_body(function, |_, body| upgrade.mend_phis(body));
        if let (Some(personality), Some(own)) =
            (upgrade.resumes_with.take(), cx.module.globals[function].function_mut())
        {
            own.personality = Some(personality);
        }
    }
    cx.module.globals.remove(&upgrade.roles.iter().map(|role| role.0).collect::<Vec<_>>());
    Ok(())
}

impl Upgrade {
    fn role(&self, body: &Body, id: InstId) -> Option<Role> {
        let callee = body[id].op.call().and(body.operands(id).first())?.as_global()?;
        self.roles.iter().find(|role| role.0 == callee).map(|role| role.1)
    }

    /// The personality and clauses, if this is a call of the selector.
    fn selector<'a>(&self, body: &'a Body, id: InstId) -> Option<&'a [Value]> {
        let is_selector = self.role(body, id) == Some(Role::Selector) && matches!(body[id].op, Op::Call(_));
        body.operands(id).get(2..).filter(|rest| is_selector && !rest.is_empty())
    }

    fn survey(&mut self, body: &Body) -> Result<(), Refusal> {
        (self.slot, self.targets) = (None, HashMap::new());
        let own = body.instructions().find_map(|id| match body[id].op {
            Op::LandingPad { personality: true, .. } => body.operands(id).first().copied(),
            _ => self.selector(body, id).map(|selector| constant_behind(body, selector[0])),
        });
        self.personality = own.filter(|personality| personality.is_constant()).or(self.personality);
        for &block in &body.layout {
            let invoke = body.terminator(block).filter(|&id| matches!(body[id].op, Op::Invoke(_)));
            let Some(target) = invoke.and_then(|_| body.successors(block).last()) else { continue };
            let has_pad = body.blocks[target].insts.iter().any(|&id| body[id].op.is_exception_pad());
            if !has_pad && !self.targets.contains_key(&target) {
                let too_far =
                    || DISTANT_SELECTOR.refuse_anywhere("an unwind edge whose selector is further away than the limit");
                let selector =
                    self.nearest_selector(body, target).or(own.is_none().then_some(&[])).ok_or_else(too_far)?.iter();
                self.targets.insert(target, selector.map(|&value| constant_behind(body, value)).collect());
            }
        }
        Ok(())
    }

    /// Empty if there is none, and None if the search gave up.
    fn nearest_selector<'a>(&self, body: &'a Body, start: BlockId) -> Option<&'a [Value]> {
        let (mut queue, mut seen) = (vec![start], HashSet::<_>::from([start]));
        for position in 0..limits::SEARCHED_BLOCKS {
            let Some(&block) = queue.get(position) else { break };
            if let Some(selector) = body.blocks[block].insts.iter().find_map(|&id| self.selector(body, id)) {
                return Some(selector);
            }
            // A selector behind another unwind edge belongs to another exception.
            let is_invoke = body.terminator(block).is_some_and(|id| matches!(body[id].op, Op::Invoke(_)));
            let successors = body.successors(block).take(if is_invoke { 1 } else { usize::MAX });
            queue.extend(successors.filter(|&next| seen.insert(next)));
        }
        (queue.len() <= limits::SEARCHED_BLOCKS).then_some(&[])
    }

    fn slot(&mut self, b: &mut Builder<'_>) -> Value {
        let pair = pair_type(b.module);
        *self.slot.get_or_insert_with(|| b.in_entry_block(|b| b.alloca(pair, None, 0)))
    }

    fn caught(&mut self, b: &mut Builder<'_>) -> Value {
        let (pair, slot) = (pair_type(b.module), self.slot(b));
        b.load(pair, slot, Access::plain(None))
    }

    fn rewrite(&mut self, b: &mut Builder<'_>, id: InstId) -> Edit {
        let (ty, role) = (b.body[id].ty, self.role(b.body, id));
        match (b.body[id].op, role) {
            (Op::Unwind, _) => {
                let pair = self.caught(b);
                self.resume(b, pair)
            }
            (Op::Call(_), Some(Role::Exception | Role::Selector)) => {
                let pair = self.caught(b);
                let member = b.extract_value(pair, (role == Some(Role::Selector)).into());
                let member =
                    if role == Some(Role::Selector) { b.resize(member, ty, true) } else { b.bitcast(member, ty) };
                b.replace(id, member)
            }
            (Op::Call(_) | Op::Invoke(_), Some(Role::Resume)) => {
                // The runtime's function stands where an instruction could not: in mid-block, or in an `invoke`.
                // Unlike `_Unwind_Resume`, it finds a handler in the frame that calls it.
                let exception = b.operand(id, 1);
                let exception_type = b.type_of(exception);
                let function_type = b.module.types_mut().function(TypeId::VOID, &[exception_type], false);
                let callee = b.module.declare_function(b"_Unwind_Resume_or_Rethrow", function_type);
                let mut operands = vec![b.pointing_to(callee.into(), function_type), exception];
                operands.extend(b.body.operands(id).iter().filter(|operand| operand.as_block().is_some()));
                b.body.set_operands(id, &operands);
                b.body[id].op.call_mut().into_iter().for_each(|call| *call = llconv_ir::CallInfo::plain(function_type));
                self.add_pad(b, id)
            }
            _ => self.add_pad(b, id),
        }
    }

    fn personality(&mut self, module: &mut AppendOnly) -> Value {
        *self.personality.get_or_insert_with(|| {
            let ty = module.types_mut().function(TypeId::I32, &[], true);
            module.declare_function(b"__gcc_personality_v0", ty).into()
        })
    }

    fn resume(&mut self, b: &mut Builder<'_>, pair: Value) -> Edit {
        self.resumes_with = Some(self.personality(b.module));
        b.emit(Op::Resume, TypeId::VOID, &[pair]);
        Edit::Done
    }

    fn add_pad(&mut self, b: &mut Builder<'_>, id: InstId) -> Edit {
        let target = b.body.operands(id).last().and_then(|last| last.as_block());
        let Some(target) = target.filter(|_| matches!(b.body[id].op, Op::Invoke(_))) else { return Edit::Keep };
        let Some(selector) = self.targets.get(&target) else { return Edit::Keep };
        let (clauses, cleanup) = clauses(b.module, selector.get(1..).unwrap_or_default());
        let own = selector.first().copied().filter(|personality| personality.is_constant());
        let operands = [vec![own.unwrap_or_else(|| self.personality(b.module))], clauses].concat();
        let (pad, slot, pair) = (b.new_block(), self.slot(b), pair_type(b.module));
        let landing_pad = b.emit(Op::LandingPad { cleanup, personality: true }, pair, &operands);
        b.store(landing_pad.into(), slot, Access::plain(None));
        b.br(target);
        let block = b.block();
        let start = b.body.blocks[block].insts.iter().rposition(|&id| id == landing_pad).unwrap_or_default();
        b.body.blocks[pad].insts = b.body.blocks[block].insts.drain(start..).collect();
        b.body.layout.push(pad);
        b.body.operands_mut(id).last_mut().into_iter().for_each(|last| *last = pad.into());
        self.pads.push((target, block, pad));
        Edit::Keep
    }

    /// Changes one entry only, because the normal edge may have the same target.
    fn mend_phis(&mut self, body: &mut Body) {
        self.pads.sort_unstable();
        for pads in self.pads.chunk_by(|a, b| a.0 == b.0) {
            for phi in body.phis(pads[0].0) {
                let mut left: HashMap<Value, BlockId> = pads.iter().map(|&(_, from, pad)| (from.into(), pad)).collect();
                for operand in body.operands_mut(phi).iter_mut().rev() {
                    *operand = left.remove(operand).map_or(*operand, Value::from);
                }
            }
        }
        self.pads.clear();
    }
}

fn pair_type(module: &mut AppendOnly) -> TypeId {
    let bytes = module.pointer_to(TypeId::I8, 0);
    module.types_mut().tuple(&[bytes, TypeId::I32])
}

/// Old front ends cast a selector's arguments with instructions.
fn constant_behind(body: &Body, value: Value) -> Value {
    let cast = value.as_inst().filter(|&id| matches!(body[id].op, Op::Cast(_) | Op::Gep { .. }));
    cast.map(|id| body.operands(id)[0]).filter(|operand| operand.is_constant()).unwrap_or(value)
}

/// A selector's arguments as clauses, and whether it is a cleanup.
/// A pointer is caught, zero is a cleanup, and another number starts a filter of that many arguments, itself included.
fn clauses(module: &mut AppendOnly, mut arguments: &[Value]) -> (Vec<Value>, bool) {
    let (mut clauses, mut cleanup) = (Vec::new(), false);
    while let Some((&first, rest)) = arguments.split_first() {
        arguments = rest;
        match module.as_u64(first) {
            None => clauses.extend(type_info(module, first)),
            Some(0) => cleanup = true,
            Some(length) => {
                let allowed;
                (allowed, arguments) = rest.split_at(rest.len().min((length - 1) as usize));
                let allowed: Vec<Value> = allowed.iter().filter_map(|&value| type_info(module, value)).collect();
                let bytes = module.pointer_to(TypeId::I8, 0);
                let ty = module.types_mut().array(bytes, allowed.len() as u64);
                clauses.push(module.aggregate(ty, &allowed));
            }
        }
    }
    let cleanup = cleanup || clauses.is_empty();
    (clauses, cleanup)
}

fn type_info(module: &mut AppendOnly, value: Value) -> Option<Value> {
    module.types.address_space(module.type_of(value)).filter(|&space| space == 0)?;
    let bytes = module.pointer_to(TypeId::I8, 0);
    let value = module.cast_pointer(value, bytes);
    let names = [&b"llvm.eh.catch.all.value"[..], b".llvm.eh.catch.all.value"];
    for catch_all in names.map(|name| module.globals.find(name)).into_iter().flatten() {
        if module.cast_pointer(catch_all.into(), bytes) == value {
            let initializer = module.globals[catch_all].variable()?.initializer?;
            return module
                .types
                .address_space(module.type_of(initializer))
                .and(Some(module.cast_pointer(initializer, bytes)));
        }
    }
    Some(value)
}
