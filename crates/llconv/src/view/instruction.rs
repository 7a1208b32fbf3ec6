//! Instructions, and the debug records between them.

use std::borrow::Cow;
use std::fmt;

use llconv_ir::{Access, Body, Flags, GlobalId, Inst, InstId, Op, Ordering, SyncScope, TypeId, Types, ValueKind};
use llconv_text::Excerpt;

use super::{Block, Call, Function, Location, Metadata, Type, Value};
use crate::Contents;

/// An instruction of a function.
#[derive(Clone, Copy)]
pub struct Instruction<'m> {
    pub(super) module: Contents<'m>,
    pub(super) function: GlobalId,
    pub(super) body: &'m Body,
    pub(super) id: InstId,
}

handle!(Instruction by function, id; debug as to_string);

/// How an instruction is atomic.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Atomic<'m> {
    /// Such as `acquire` or `seq_cst`.
    pub ordering: &'static str,
    /// That of a `cmpxchg` that fails.
    pub failure_ordering: Option<&'static str>,
    /// What an `atomicrmw` does, such as `xchg` or `add`.
    pub operation: Option<&'static str>,
    /// Such as `singlethread` or `agent`. None for the whole system.
    pub scope: Option<Cow<'m, str>>,
}

/// Whether the operand at this position is an argument of the type `metadata`.
pub(super) fn takes_metadata(types: &Types, op: &Op, position: usize) -> bool {
    let param = || types.signature(op.call()?.function_type)?.1.get(position.checked_sub(1)?);
    param() == Some(&TypeId::METADATA)
}

pub(super) fn flag_names(flags: Flags) -> impl Iterator<Item = &'static str> {
    Flags::KEYWORDS.iter().filter(move |row| flags.contains(row.0)).map(|row| row.1)
}

pub(super) fn predicate(op: Op) -> Option<&'static str> {
    if let Op::Cmp(predicate) = op { Some(predicate.keyword()) } else { None }
}

pub(super) fn element_type(module: Contents<'_>, op: Op) -> Option<Type<'_>> {
    op.explicit_type().filter(|_| op.call().is_none()).map(|id| Type { module, id })
}

impl<'m> Instruction<'m> {
    pub(super) fn new(function: Function<'m>, body: &'m Body, id: InstId) -> Instruction<'m> {
        Instruction { module: function.module, function: function.id, body, id }
    }

    fn ir(self) -> &'m Inst {
        &self.body[self.id]
    }

    fn access(self) -> Option<Access> {
        match self.ir().op {
            Op::Fence { ordering, scope } => Some(Access { ordering, scope, ..Access::plain(None) }),
            mut op => op.access_mut().copied(),
        }
    }

    /// As text spells it, such as `add` or `getelementptr`.
    pub fn opcode(self) -> &'static str {
        self.ir().op.keyword()
    }

    /// The type of its result, which may be `void`.
    pub fn ty(self) -> Type<'m> {
        Type { module: self.module, id: self.ir().ty }
    }

    /// Its result, as an operand.
    pub fn as_value(self) -> Value<'m> {
        Value::new(self.module, self.function, self.id.into())
    }

    /// The function that has it.
    pub fn function(self) -> Function<'m> {
        Function { module: self.module, id: self.function }
    }

    /// The block that has it.
    pub fn block(self) -> Block<'m> {
        Block::new(self.function(), self.body, self.module.links(self.function, self.body).places[self.id].0)
    }

    /// Whether it ends a block.
    pub fn is_terminator(self) -> bool {
        self.ir().op.is_terminator()
    }

    /// In the order of text, blocks included: a `phi` has each value before its block, and a call starts with its
    /// callee. An `alloca` always has its count. [`Instruction::indices`] and [`Call::bundles`] are no operands.
    pub fn operands(self) -> impl Iterator<Item = Value<'m>> {
        self.body.operands(self.id).iter().enumerate().filter_map(move |(position, &operand)| {
            let value = Value::new(self.module, self.function, operand);
            let is_metadata = takes_metadata(&self.module.ir.types, &self.ir().op, position);
            match operand.kind() {
                ValueKind::Bundle(_) | ValueKind::Index(_) | ValueKind::Absent => None,
                _ => Some(if is_metadata { value.wrapped() } else { value }),
            }
        })
    }

    /// Those of an `extractvalue` or `insertvalue`.
    pub fn indices(self) -> impl Iterator<Item = u32> {
        self.body.operands(self.id).iter().filter_map(|operand| operand.as_index())
    }

    /// The single words that qualify it: `nsw`, `inbounds`, `volatile`, `tail`, `cleanup` and the like.
    /// `fast` comes as the flags that it stands for.
    pub fn flags(self) -> Vec<&'static str> {
        let own = match self.ir().op {
            Op::Alloca { inalloca, swifterror, .. } => {
                [inalloca.then_some("inalloca"), swifterror.then_some("swifterror")]
            }
            Op::CmpXchg { weak, .. } => [weak.then_some("weak"), None],
            Op::AtomicRmw { elementwise, .. } => [elementwise.then_some("elementwise"), None],
            Op::LandingPad { cleanup, .. } => [cleanup.then_some("cleanup"), None],
            Op::Call(call) => [call.tail.map(|tail| tail.keyword()), None],
            _ => [None, None],
        };
        let volatile = self.access().is_some_and(|access| access.volatile).then_some("volatile");
        own.into_iter().flatten().chain(volatile).chain(flag_names(self.ir().flags)).collect()
    }

    /// That of an `icmp` or `fcmp`, such as `slt` or `oeq`.
    pub fn predicate(self) -> Option<&'static str> {
        predicate(self.ir().op)
    }

    /// The type that an `alloca` makes room for, or that a `getelementptr` steps over.
    pub fn element_type(self) -> Option<Type<'m>> {
        element_type(self.module, self.ir().op)
    }

    /// In bytes, if it allocates or accesses memory and states one.
    pub fn alignment(self) -> Option<u64> {
        let align = if let Op::Alloca { align, .. } = self.ir().op { align } else { self.access()?.align };
        align.map(|align| align.bytes())
    }

    /// None if it is not atomic.
    pub fn atomic(self) -> Option<Atomic<'m>> {
        let (access, op) = (self.access().filter(|access| access.ordering != Ordering::NotAtomic)?, self.ir().op);
        let scopes = &self.module.ir.sync_scopes;
        let scope = scopes.get(usize::from(access.scope.0)).filter(|_| access.scope != SyncScope::SYSTEM);
        Some(Atomic {
            ordering: access.ordering.keyword(),
            failure_ordering: if let Op::CmpXchg { failure, .. } = op { Some(failure.keyword()) } else { None },
            operation: if let Op::AtomicRmw { op, .. } = op { Some(op.keyword()) } else { None },
            scope: scope.map(|name| String::from_utf8_lossy(name)),
        })
    }

    /// The block that an `invoke`, `catchswitch` or `cleanupret` unwinds to, which is also its last operand.
    pub fn unwind_target(self) -> Option<Block<'m>> {
        let unwinds = matches!(self.ir().op, Op::Invoke(_) | Op::CatchSwitch { unwinds: true } | Op::CleanupRet);
        let target = self.body.operands(self.id).last().filter(|_| unwinds)?.as_block()?;
        Some(Block::new(self.function(), self.body, target))
    }

    /// None unless it is a `call`, `invoke` or `callbr`.
    pub fn as_call(self) -> Option<Call<'m>> {
        Call::of(self)
    }

    /// The function that it calls directly.
    pub fn callee(self) -> Option<Function<'m>> {
        self.as_call()?.callee().as_global()?.as_function()
    }

    /// The metadata that is attached to it, each with its kind, such as `dbg` or `tbaa`.
    pub fn attachments(self) -> impl Iterator<Item = (Cow<'m, str>, Metadata<'m>)> {
        let location = self.ir().location.map(|id| ("dbg".into(), Metadata::new(self.module, id)));
        location.into_iter().chain(Metadata::attached(self.module, self.body.attachments(self.id)))
    }

    /// Where the source has it, if there is debug info.
    pub fn location(self) -> Option<Location<'m>> {
        Location::new(self.module, self.ir().location?)
    }

    /// Those that stand right before it. Before LLVM 19 they are calls of `llvm.dbg.*` instead.
    pub fn debug_records(self) -> impl Iterator<Item = DebugRecord<'m>> {
        let (block, position) = self.module.links(self.function, self.body).places[self.id];
        let before = &self.body.blocks[block].insts[..position];
        let count = before.iter().rev().take_while(|&&id| matches!(self.body[id].op, Op::Debug(_))).count();
        before[position - count..].iter().map(move |&id| DebugRecord(Instruction { id, ..self }))
    }
}

impl fmt::Display for Instruction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.module.print(Some(self.function), Excerpt::Instruction(self.id)))
    }
}

/// A line such as `#dbg_value(...)`, which tells a debugger of a variable or label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DebugRecord<'m>(Instruction<'m>);

impl<'m> DebugRecord<'m> {
    /// Such as `dbg_value` or `dbg_declare`.
    pub fn kind(self) -> &'static str {
        self.0.opcode()
    }

    /// In the order of text, without the location.
    pub fn operands(self) -> impl Iterator<Item = Metadata<'m>> {
        self.0.operands().map(Metadata::of_operand)
    }

    /// Where the source has the variable or label.
    pub fn location(self) -> Option<Location<'m>> {
        self.0.location()
    }
}

impl fmt::Display for DebugRecord<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
