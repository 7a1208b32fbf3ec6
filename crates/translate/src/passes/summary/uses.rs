//! Finds what a definition refers to and calls.

use std::sync::atomic::{AtomicU64, Ordering};

use llconv_ir::summary::Use;
use llconv_ir::{
    Arena, Body, CastOp, ConstId, ConstantKind, GlobalId, GlobalKind, IdMap, IdSet, InstId, KindId, Module, Op,
    TailKind, Value, ValueKind,
};

/// What each step through a constant costs of the module's allowance. Every user of a constant walks it anew.
const STEP_BYTES: u64 = 16;

#[derive(Default)]
pub(super) struct Uses {
    pub(super) references: Vec<(GlobalId, Use)>,
    /// Each callee, and whether any call of it is a tail call.
    pub(super) calls: Vec<(GlobalId, bool)>,
    pub(super) instructions: u64,
    /// The types of tests whose results are more than assumed.
    pub(super) tested_types: Vec<Vec<u8>>,
    pub(super) checked_types: Vec<Vec<u8>>,
    pub(super) has_block_address: bool,
    pub(super) has_local_ifunc: bool,
    pub(super) has_inline_asm: bool,
    pub(super) has_unknown_call: bool,
    pub(super) may_throw: bool,
}

pub(super) struct Search<'m> {
    module: &'m Module,
    holds_global: Arena<ConstId, bool>,
    spent: AtomicU64,
}

/// The search of one definition.
struct Walk<'s> {
    search: &'s Search<'s>,
    uses: Uses,
    references: IdMap<GlobalId, usize>,
    calls: IdMap<GlobalId, usize>,
    /// The constants that were seen, for each kind of use.
    seen: [IdSet<ConstId>; 3],
    waiting: Vec<Value>,
}

impl<'m> Search<'m> {
    pub(super) fn new(module: &'m Module) -> Search<'m> {
        let mut holds_global: Arena<ConstId, bool> = Arena::default();
        for id in module.constants.ids() {
            let leads = |operand: &Value| operand.as_const().is_none_or(|inner| holds_global[inner]);
            holds_global.push(module.constants[id].operands.iter().any(leads));
        }
        Search { module, holds_global, spent: AtomicU64::new(0) }
    }

    pub(super) fn spent(&self) -> usize {
        self.spent.load(Ordering::Relaxed).try_into().unwrap_or(usize::MAX)
    }

    /// With `tells_loads_from_stores`, a variable that is only read or only written is marked so.
    pub(super) fn uses_of(&self, id: GlobalId, tells_loads_from_stores: bool) -> Uses {
        let (uses, references, calls, seen, waiting) = Default::default();
        let mut walk = Walk { search: self, uses, references, calls, seen, waiting };
        let global = &self.module.globals[id];
        global.operands().for_each(|operand| walk.refer(operand, Use::Any));
        if let Some(body) = global.body() {
            body.instructions().for_each(|inst| walk.instruction(body, inst, tells_loads_from_stores));
            walk.type_tests(body);
        }
        walk.uses
    }
}

/// The global that a value is, but for casts and offsets of zero.
pub(super) fn stripped(module: &Module, mut value: Value) -> Option<GlobalId> {
    while let Some(constant) = module.constants.get(value) {
        match constant.kind {
            ConstantKind::Expr { op: Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast), .. } => {}
            ConstantKind::Expr { op: Op::Gep { .. }, .. }
                if constant.operands[1..].iter().all(|&index| module.is_zero(index)) => {}
            _ => return None,
        }
        value = constant.operands[0];
    }
    value.as_global()
}

impl Walk<'_> {
    fn refer(&mut self, value: Value, usage: Use) {
        let Search { module, holds_global, spent } = self.search;
        self.waiting.push(value);
        while let Some(value) = self.waiting.pop() {
            match value.kind() {
                ValueKind::Global(id) => self.refer_to_global(id, usage),
                ValueKind::Const(id) if holds_global[id] && self.seen[usage as usize].insert(id) => {
                    let constant = &module.constants[id];
                    let cost = STEP_BYTES * constant.operands.len() as u64;
                    if matches!(constant.kind, ConstantKind::BlockAddress(_)) {
                        self.uses.has_block_address = true;
                    } else if spent.fetch_add(cost, Ordering::Relaxed) <= module.allowance.total() {
                        self.waiting.extend(constant.operands.iter().rev());
                    }
                }
                _ => {}
            }
        }
    }

    fn refer_to_global(&mut self, id: GlobalId, usage: Use) {
        // An ifunc has no summary, so a local one cannot be given to another module.
        let global = &self.search.module.globals[id];
        if matches!(global.kind, GlobalKind::IFunc(_)) {
            self.uses.has_local_ifunc |= global.linkage.is_local();
            return;
        }
        let references = &mut self.uses.references;
        let position = *self.references.entry(id).or_insert(references.len());
        match references.get_mut(position) {
            None => references.push((id, usage)),
            Some(earlier) if earlier.1 != usage => earlier.1 = Use::Any,
            Some(_) => {}
        }
    }

    fn add_call(&mut self, callee: GlobalId, is_tail: bool) {
        let calls = &mut self.uses.calls;
        let position = *self.calls.entry(callee).or_insert(calls.len());
        match calls.get_mut(position) {
            None => calls.push((callee, is_tail)),
            Some(earlier) => earlier.1 |= is_tail,
        }
    }

    fn instruction(&mut self, body: &Body, id: InstId, tells_loads_from_stores: bool) {
        let (op, operands) = (&body[id].op, body.operands(id));
        let name = self.callee_name(body, id);
        if matches!(op, Op::Debug(_)) || name.starts_with(b"llvm.dbg.") || name == b"llvm.pseudoprobe" {
            return;
        }
        self.uses.instructions += 1;
        match op {
            Op::Load(access) if tells_loads_from_stores && !access.volatile => self.refer(operands[0], Use::ReadOnly),
            Op::Store(access) if tells_loads_from_stores && !access.volatile => {
                self.refer(operands[0], Use::Any);
                self.refer(operands[1], Use::WriteOnly);
            }
            _ => {
                let mut is_plain_callee = op.call().is_some() && operands[0].as_global().is_some();
                body.for_each_use(id, |operand| {
                    if !std::mem::take(&mut is_plain_callee) && operand.is_constant() {
                        self.refer(operand, Use::Any);
                    }
                });
            }
        }
        self.uses.may_throw |= match op {
            Op::Resume | Op::CatchSwitch { unwinds: false } => true,
            Op::CleanupRet => operands.len() == 1,
            _ => false,
        };
        if op.call().is_some() && !(matches!(op, Op::Call(_)) && name.starts_with(b"llvm.")) {
            self.call(body, id);
        }
    }

    /// Empty unless the instruction calls a global.
    fn callee_name<'m>(&self, body: &Body, id: InstId) -> &'m [u8]
    where
        Self: 'm,
    {
        let callee = body[id].op.call().and_then(|_| body.operands(id)[0].as_global());
        callee.map_or(&[], |callee| self.search.module.globals[callee].name())
    }

    fn call(&mut self, body: &Body, id: InstId) {
        let (module, callee) = (self.search.module, body.operands(id)[0]);
        let is_tail =
            body[id].op.call().is_some_and(|call| matches!(call.tail, Some(TailKind::Tail | TailKind::MustTail)));
        let mut cast_callee = callee;
        // Code that cannot be reached may cast in a circle.
        for _ in 0..llconv_ir::limits::NESTING {
            let Some(cast) = cast_callee.as_inst().filter(|&inst| body[inst].op == Op::Cast(CastOp::BitCast)) else {
                break;
            };
            cast_callee = body.operands(cast)[0];
        }
        if let Some(target) = stripped(module, cast_callee) {
            let object = super::object_behind(module, target);
            if object.is_some_and(|object| module.globals[object].function().is_some()) {
                return self.add_call(target, is_tail);
            }
            self.refer_to_global(target, Use::Any);
        }
        self.uses.has_unknown_call = true;
        self.uses.has_inline_asm |=
            module.constants.get(callee).is_some_and(|constant| matches!(constant.kind, ConstantKind::InlineAsm(_)));
        for attachment in body.attachments(id).iter().filter(|attachment| attachment.kind == KindId::CALLEES) {
            let listed = module.metadata.elements(attachment.node).iter().flatten();
            let functions = listed.filter_map(|&element| module.metadata.value(element)?.as_global());
            functions.for_each(|function| self.add_call(function, false));
        }
    }

    fn type_tests(&mut self, body: &Body) {
        let metadata = &self.search.module.metadata;
        let type_name = |id: InstId, position: usize| match body.operands(id).get(position)?.kind() {
            ValueKind::Metadata(name) => metadata.string(name).map(<[u8]>::to_vec),
            _ => None,
        };
        let mut tests: IdSet<InstId> = IdSet::default();
        for id in body.instructions() {
            match self.callee_name(body, id) {
                b"llvm.type.test" | b"llvm.public.type.test" => drop(tests.insert(id)),
                name if name.starts_with(b"llvm.type.checked.load") => self.uses.checked_types.extend(type_name(id, 3)),
                _ => {}
            }
        }
        for id in body.instructions() {
            if !tests.is_empty() && self.callee_name(body, id) != b"llvm.assume" {
                let used =
                    body.operands(id).iter().filter_map(|operand| operand.as_inst().filter(|test| tests.remove(test)));
                self.uses.tested_types.extend(used.filter_map(|test| type_name(test, 2)));
            }
        }
    }
}
