//! Prints instructions and debug records.

use llconv_ir::{
    Access, Body, CallInfo, Feature, InstId, Op, Ordering, Place, SyncScope, TailKind, Type, TypeId, Value, ValueKind,
};

use super::constants::Typed;
use super::writer::{Quoted, Writer};
use crate::dialect::Syntax;

/// Starts the further lines of an instruction.
const CONTINUATION: &str = "\n          ";

impl<'a> Writer<'a> {
    pub fn instruction(&mut self, body: &'a Body, id: InstId) {
        let (inst, operands) = (&body[id], body.operands(id));
        if let Op::Debug(record) = inst.op {
            put!(self, "    #", record.keyword(), "(");
            self.separated(", ", operands, |writer, &operand| writer.metadata_operand(operand));
            return put!(self, inst.location.map(|location| (", ", location)), ")");
        }
        put!(self, "  ");
        if inst.ty != TypeId::VOID {
            put!(self, Value::from(id), " = ");
        }
        match inst.op {
            Op::Call(CallInfo { tail: Some(tail), .. }) => put!(self, tail.keyword(), " "),
            Op::Load(access) | Op::Store(access) if access.volatile && self.has(Syntax::VolatileFirst) => {
                put!(self, "volatile ")
            }
            _ => {}
        }
        put!(self, inst.op.keyword(), inst.flags);
        self.operation(body, id, operands);
        put!(self, inst.location.map(|location| (", !dbg ", location)));
        self.attachments(", !", body.attachments(id));
        if matches!(inst.op, Op::Call(_)) && operands.len() == 4 {
            self.relocation_comment(body, operands);
        }
    }

    fn typed_operands(&mut self, operands: &[Value]) {
        put!(self, (!operands.is_empty()).then_some(" "));
        self.list(operands.iter().copied().map(Typed));
    }

    fn bracketed(&mut self, operands: &[Value]) {
        put!(self, " [");
        self.list(operands.iter().copied().map(Typed));
        put!(self, "]");
    }

    fn operation(&mut self, body: &'a Body, id: InstId, operands: &[Value]) {
        let ty = body[id].ty;
        match &body[id].op {
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => self.call(body, id, call),
            Op::Ret if operands.is_empty() => put!(self, " void"),
            Op::Switch => {
                put!(self, " ", Typed(operands[0]), ", ", Typed(operands[1]), " [");
                operands[2..]
                    .chunks_exact(2)
                    .for_each(|case| put!(self, "\n    ", Typed(case[0]), ", ", Typed(case[1])));
                put!(self, "\n  ]");
            }
            Op::IndirectBr => {
                put!(self, " ", Typed(operands[0]), ",");
                self.bracketed(&operands[1..]);
            }
            Op::Phi => {
                put!(self, " ", ty, " ");
                self.list(operands.chunks_exact(2).map(|pair| (("[ ", pair[0]), (", ", pair[1]), " ]")));
            }
            Op::Cast(_) => put!(self, " ", Typed(operands[0]), " to ", ty),
            Op::Binary(_) => put!(self, " ", Typed(operands[0]), ", ", operands[1]),
            Op::Cmp(predicate) => put!(self, " ", predicate.keyword(), " ", Typed(operands[0]), ", ", operands[1]),
            Op::VaArg => put!(self, " ", Typed(operands[0]), ", ", ty),
            Op::ShuffleVector => {
                put!(self, " ", Typed(operands[0]), ", ", Typed(operands[1]), ", ");
                self.shuffle_mask(operands[2]);
            }
            Op::Gep { source } => {
                put!(self, self.has(Syntax::ExplicitTypes).then_some((" ", *source, ",")));
                self.typed_operands(operands);
            }
            op @ (Op::Alloca { .. } | Op::Malloc { .. } | Op::Load(_) | Op::Store(_) | Op::Fence { .. })
            | op @ (Op::CmpXchg { .. } | Op::AtomicRmw { .. }) => self.memory_operation(op, ty, operands),
            op @ (Op::LandingPad { .. } | Op::CatchSwitch { .. } | Op::CatchPad | Op::CleanupPad)
            | op @ (Op::CatchRet | Op::CleanupRet) => self.exception_operation(op, ty, operands),
            _ => self.typed_operands(operands),
        }
    }

    fn memory_operation(&mut self, op: &Op, ty: TypeId, operands: &[Value]) {
        let volatile = |access: Access| access.volatile.then_some(" volatile");
        let (access, failure) = match *op {
            Op::Alloca { allocated, align, inalloca, swifterror } => {
                put!(self, inalloca.then_some(" inalloca"), swifterror.then_some(" swifterror"));
                self.allocation(allocated, operands[0]);
                let space = self.module.types.address_space(ty).filter(|&space| space != 0);
                return put!(self, align, space.map(|space| (", addrspace(", space, ")")));
            }
            Op::Malloc { allocated } => return self.allocation(allocated, operands[0]),
            Op::Fence { ordering, scope } => (Access { ordering, scope, ..Access::plain(None) }, None),
            Op::Load(access) | Op::Store(access) => {
                put!(self, (access.ordering != Ordering::NotAtomic).then_some(" atomic"));
                put!(self, volatile(access).filter(|_| !self.has(Syntax::VolatileFirst)));
                put!(self, (matches!(op, Op::Load(_)) && self.has(Syntax::ExplicitTypes)).then_some((" ", ty, ",")));
                (access, None)
            }
            Op::CmpXchg { access, failure, weak } => {
                put!(self, weak.then_some(" weak"), volatile(access));
                (access, self.has(Feature::CmpXchgPair).then_some(failure))
            }
            Op::AtomicRmw { op, access, elementwise } => {
                put!(self, volatile(access), elementwise.then_some(" elementwise"), " ", op.keyword());
                (access, None)
            }
            _ => return,
        };
        self.typed_operands(operands);
        if access.ordering != Ordering::NotAtomic {
            self.sync_scope(access.scope);
            put!(self, " ", access.ordering.keyword(), failure.map(|failure| (" ", failure.keyword())));
        }
        put!(self, access.align);
    }

    fn allocation(&mut self, allocated: TypeId, count: Value) {
        let is_default = self.module.as_u64(count) == Some(1)
            && (self.type_of(count) == TypeId::I32 || !self.has(Syntax::TypedAllocaCount));
        put!(self, " ", allocated, (!is_default).then_some((", ", Typed(count))));
    }

    fn sync_scope(&mut self, scope: SyncScope) {
        match self.module.sync_scopes.get(usize::from(scope.0)) {
            _ if scope == SyncScope::SYSTEM => {}
            Some(name) if self.has(Feature::NamedSyncScopes) => put!(self, " syncscope(", Quoted(name), ")"),
            _ => put!(self, " singlethread"),
        }
    }

    fn exception_operation(&mut self, op: &Op, ty: TypeId, operands: &[Value]) {
        match *op {
            Op::LandingPad { cleanup, personality } => {
                let (personality, clauses) = operands.split_at(usize::from(personality));
                put!(self, " ", ty, personality.first().map(|&function| (" personality ", Typed(function))));
                put!(self, cleanup.then_some((CONTINUATION, "cleanup")));
                for &clause in clauses {
                    let is_filter = matches!(self.module.types[self.type_of(clause)], Type::Array { .. });
                    put!(self, CONTINUATION, if is_filter { "filter " } else { "catch " }, Typed(clause));
                }
            }
            Op::CatchSwitch { unwinds } => {
                let (handlers, unwind) = operands[1..].split_at(operands.len() - 1 - usize::from(unwinds));
                put!(self, " within ", operands[0]);
                self.bracketed(handlers);
                self.unwind_target(unwind);
            }
            Op::CatchRet => put!(self, " from ", operands[0], " to ", Typed(operands[1])),
            Op::CleanupRet => {
                put!(self, " from ", operands[0]);
                self.unwind_target(&operands[1..]);
            }
            _ => {
                put!(self, " within ", operands[0]);
                self.bracketed(&operands[1..]);
            }
        }
    }

    fn unwind_target(&mut self, target: &[Value]) {
        match target.first() {
            Some(&block) => put!(self, " unwind ", Typed(block)),
            None => put!(self, " unwind to caller"),
        }
    }

    fn call(&mut self, body: &'a Body, id: InstId, call: &CallInfo) {
        let (module, types) = (self.module, &self.module.types);
        let Some(parts) = body.call_parts(id, types) else { return };
        let attributes = &module.attributes[call.attributes];
        let (result, params, vararg) = types.signature(call.function_type).unwrap_or_default();
        let is_padded = matches!(call.convention.0, 66..=69) && self.has(Syntax::PaddedCallConventions);
        put!(self, call.convention, is_padded.then_some(" "), attributes.result);
        self.code_address_space(types.address_space(self.type_of(parts.callee)));
        let returns_function = || types.pointee(result).and_then(|pointee| types.signature(pointee)).is_some();
        let shown_type = match self.has(Syntax::ExplicitTypes) {
            true if vararg => call.function_type,
            false if vararg || returns_function() => self.type_of(parts.callee),
            _ => result,
        };
        put!(self, " ", shown_type, " ", parts.callee, "(");
        self.separated(", ", parts.arguments.iter().enumerate(), |writer, (position, &argument)| {
            let attributes = attributes.get(Place::Param(position));
            if params.get(position) == Some(&TypeId::METADATA) {
                put!(writer, "metadata", attributes, " ");
                writer.metadata_operand(argument);
            } else {
                if position == 1 && writer.has(Syntax::ClassMaskComments) {
                    writer.class_mask_comment(parts.callee, argument);
                }
                put!(writer, writer.type_of(argument), attributes, " ", argument);
            }
        });
        if call.tail == Some(TailKind::MustTail) && self.has(Syntax::ForwardedArguments) {
            let caller = types.signature(module.globals[self.locals.function].value_type).unwrap_or_default();
            put!(self, caller.2.then_some(if parts.arguments.is_empty() { "..." } else { ", ..." }));
        }
        put!(self, ")");
        self.group_reference(attributes.function);
        self.bundles(body, parts.bundles);
        match (&body[id].op, parts.targets) {
            (Op::Invoke(_), &[normal, unwind]) => {
                put!(self, CONTINUATION, "to ", Typed(normal), " unwind ", Typed(unwind))
            }
            (_, [default, indirect @ ..]) => {
                put!(self, CONTINUATION, "to ", Typed(*default));
                self.bracketed(indirect);
            }
            _ => {}
        }
    }

    fn bundles(&mut self, body: &'a Body, bundles: &[Value]) {
        if bundles.is_empty() {
            return;
        }
        put!(self, " [ ");
        self.separated(", ", bundles, |writer, bundle| {
            if let ValueKind::Bundle(group) = bundle.kind() {
                put!(writer, Quoted(&writer.module.bundle_tags[body.groups[group].tag as usize]), "(");
                writer.list(body.group_operands(group).iter().copied().map(Typed));
                put!(writer, ")");
            }
        });
        put!(self, " ]");
    }
}
