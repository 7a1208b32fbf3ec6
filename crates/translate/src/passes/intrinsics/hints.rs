//! Intrinsics that only inform the optimiser, and others that need no computation.

use hashbrown::HashSet;
use llconv_ir::{Body, Builder, CastOp, ConstantKind, InlineAsm, InstId, Module, Op, Release, TypeId, Value, limits};

use super::HINT;
use super::history::{self, Arguments};
use super::lowering::Lowering;
use crate::facts::intrinsics::IntrinsicFeature;
use crate::{Context, Ops};

const EMPTY_FUNCTION: &[u8] = b"llconv.donothing";

/// Defines what an `invoke` of `llvm.donothing` calls in its place, if there is such an `invoke`.
pub(super) fn define_empty_function(cx: &mut Context<'_>) {
    // The intrinsic's declaration has been taken out of the module, and so has no name.
    let invokes_nothing = |module: &Module, body: &Body, id: InstId| {
        let callee = body.operands(id).first().and_then(|callee| callee.as_global()).map(|id| &module.globals[id]);
        matches!(body[id].op, Op::Invoke(_)) && callee.is_some_and(|f| f.name().is_empty() && f.is_declaration())
    };
    if cx.module.globals.find(EMPTY_FUNCTION).is_none() && !cx.find(Ops::INVOKE, invokes_nothing).is_empty() {
        let id = crate::build::globals::define(cx.module, TypeId::VOID, Op::Ret);
        let _is_free = cx.module.globals.rename(id, EMPTY_FUNCTION);
    }
}

/// Makes a lifetime marker name its `alloca` directly, if the target wants that. Returns false if it has none.
pub(super) fn find_marked_object(
    b: &Builder<'_>,
    base: &str,
    era: Release,
    target: Release,
    arguments: &mut Arguments,
) -> bool {
    let needs_object = base.starts_with("lifetime.")
        && !era.has(IntrinsicFeature::LifetimeOfAlloca)
        && target.has(IntrinsicFeature::LifetimeOfAlloca);
    let Some(pointer) = arguments.values.last_mut().filter(|_| needs_object) else { return true };
    for _ in 0..limits::NESTING {
        let Some(id) = pointer.as_inst() else { break };
        *pointer = match (b.body[id].op, b.body.operands(id)) {
            (Op::Alloca { .. }, _) => return true,
            (Op::Cast(CastOp::BitCast), &[inner]) => inner,
            (Op::Gep { .. }, [inner, indices @ ..]) if indices.iter().all(|&index| b.module.is_zero(index)) => *inner,
            _ => break,
        };
    }
    false
}

/// Whether a value is a constant that is known before linking.
fn is_literal(module: &Module, value: Value) -> bool {
    let (mut waiting, mut seen) = (vec![value], HashSet::new());
    while let Some(value) = waiting.pop() {
        let Some(constant) = module.constants.get(value) else { return false };
        waiting.extend(constant.operands.iter().filter(|&&operand| seen.insert(operand)));
    }
    true
}

impl Lowering<'_, '_> {
    pub(super) fn hint(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        let first = arguments.first().copied();
        let value = match name {
            "donothing" | "stackprotectorcheck" => return Some(Value::ABSENT),
            "threadlocal.address" | "ssa.copy" | "callbr.landingpad" => return first,
            "is.constant" => {
                let is_literal = is_literal(self.module, first?);
                // The optimiser may yet find that another value is constant.
                let waits = !is_literal && !self.support.is_named(name);
                let native = waits.then(|| self.native(name, ty, arguments)).flatten();
                return native.or_else(|| Some(self.module.int(ty, is_literal.into())));
            }
            "experimental.widenable.condition" | "coro.param" | "allow.runtime.check" | "allow.ubsan.check" => {
                return Some(self.module.int(ty, 1));
            }
            "objectsize" => {
                let wants_least = !self.module.is_zero(*arguments.get(1)?);
                self.module.int(ty, if wants_least { 0 } else { -1 })
            }
            "ubsantrap" | "debugtrap" => self.intrinsic("trap", ty, &[])?,
            "coro.end" | "coro.end.async" => return self.end_coroutine(name, ty, arguments),
            "sideeffect" => return Some(self.empty_assembly()),
            "assume"
            | "experimental.noalias.scope.decl"
            | "lifetime.start"
            | "lifetime.end"
            | "invariant.end"
            | "prefetch"
            | "var.annotation"
            | "codeview.annotation"
            | "coro.dead"
            | "fake.use"
            | "pseudoprobe"
            | "pcmarker"
            | "objc.clang.arc.use"
            | "objc.clang.arc.noop.use" => Value::ABSENT,
            // This one hides less, but still keeps `!invariant.group` from reaching across.
            "strip.invariant.group" => return self.intrinsic("launder.invariant.group", ty, arguments),
            // The target heeds `!invariant.group`, so the pointer must stay hidden from its optimiser.
            "launder.invariant.group" if history::in_release(name, self.support.target()).next().is_some() => {
                return first.map(|pointer| self.through_memory(pointer));
            }
            "expect"
            | "expect.with.probability"
            | "annotation"
            | "ptr.annotation"
            | "launder.invariant.group"
            | "preserve.static.offset" => first?,
            "arithmetic.fence" => return first.map(|value| self.through_memory(value)),
            "invariant.start" => self.module.zero(ty),
            // Only a promise rests on it, which `llvm.assume` takes.
            "public.type.test" => self.module.int(ty, 1),
            _ => return None,
        };
        self.log.report(&HINT, &format!("`llvm.{name}`"));
        Some(value)
    }

    /// It used to return whether the coroutine had been resumed.
    fn end_coroutine(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        if ty == TypeId::VOID {
            return self.native(name, TypeId::I1, arguments);
        }
        self.native(name, TypeId::VOID, arguments)?;
        let is_in_ramp = self.native("coro.is_in_ramp", ty, &[])?;
        Some(self.binary_with(llconv_ir::BinaryOp::Xor, is_in_ramp, 1))
    }

    pub(super) fn skip_invoke(&mut self, name: &str, id: InstId) -> Option<Value> {
        let is_invoke = matches!(self.body[id].op, Op::Invoke(_));
        (is_invoke && name == "donothing").then(|| {
            let callee = self.module.globals.find(EMPTY_FUNCTION).map_or(Value::ABSENT, Value::from);
            self.body.operands_mut(id)[0] = callee;
            self.place(id);
            Value::ABSENT
        })
    }

    /// A side effect that keeps an endless loop alive.
    fn empty_assembly(&mut self) -> Value {
        let function_type = self.module.types_mut().function(TypeId::VOID, &[], false);
        let (text, constraints) = (Vec::new(), Vec::new());
        let asm = InlineAsm {
            function_type,
            text,
            constraints,
            side_effects: true,
            align_stack: false,
            intel_dialect: false,
            unwinds: false,
        };
        let pointer = self.module.pointer_to(function_type, 0);
        let callee = self.module.constants_mut().leaf(pointer, ConstantKind::InlineAsm(Box::new(asm)));
        self.call(function_type, callee, &[]).into()
    }
}
