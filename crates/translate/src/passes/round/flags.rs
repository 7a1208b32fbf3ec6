//! The flags on instructions and constant expressions, which are all promises.

use llconv_ir::{ConstantKind, Flags, Inst, Op, Release, Type, TypeId, Types};

use crate::facts::metadata::FastMathOn;
use crate::{Context, Log, Pass, Refusal, Route, rules};

rules! {
    FLAG: Dropped "instruction-flag" [..] case "flags",
        "`nuw`, `nneg`, `disjoint`, `samesign`, fast-math and other flags, where the target lacks them", "";
}

pub(crate) const PASS: Pass = Pass { name: "round/flags", run, rules: RULES };

/// How often each of [`Flags::KEYWORDS`] was dropped.
#[derive(Default)]
struct Losses([u64; Flags::KEYWORDS.len()]);

impl Losses {
    fn count(&mut self, lost: Flags) {
        if lost.is_empty() {
            return;
        }
        for (count, &(flag, _)) in self.0.iter_mut().zip(Flags::KEYWORDS) {
            *count += u64::from(lost.contains(flag));
        }
    }

    fn report(self, log: &mut Log) {
        for (count, (_, keyword)) in self.0.into_iter().zip(Flags::KEYWORDS).filter(|&(count, _)| count > 0) {
            log.report_many(&FLAG, &format!("`{keyword}` flag"), count, log.function);
        }
    }
}

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let route = cx.route();
    cx.queue(move |module, body, log| {
        let mut losses = Losses::default();
        for id in body.layout.iter().flat_map(|&block| &body.blocks[block].insts) {
            let inst = &mut body.insts[*id];
            let kept = if inst.flags.is_empty() { inst.flags } else { kept_flags(&module.types, inst, route) };
            if kept != inst.flags {
                losses.count(inst.flags - kept);
                inst.flags = kept;
            }
        }
        losses.report(log);
    });
    round_constants(cx);
    Ok(())
}

fn kept_flags(types: &Types, inst: &Inst, route: Route) -> Flags {
    let kept = inst.flags.allowed(&inst.op, route.target);
    let has_varargs =
        inst.op.call().and_then(|call| types.signature(call.function_type)).is_some_and(|signature| signature.2);
    if has_varargs && route.lacks(FastMathOn::CallsWithVarargs) && !route.is_assembly {
        Flags::NONE
    } else if matches!(inst.op, Op::Call(_) | Op::Phi | Op::Select) && !takes_fast_math(types, inst.ty, route.target) {
        kept - Flags::FAST
    } else {
        kept
    }
}

fn takes_fast_math(types: &Types, ty: TypeId, target: Release) -> bool {
    match types[ty] {
        Type::Array { .. } => target.has(FastMathOn::Arrays),
        Type::Struct(_) | Type::Named { .. } => target.has(FastMathOn::Structs),
        _ => types.float_kind(types.scalar(ty)).is_some(),
    }
}

fn round_constants(cx: &mut Context<'_>) {
    let target = cx.target;
    if !cx
        .has_constant(|c| matches!(c.kind, ConstantKind::Expr { op, flags, .. } if flags.allowed(&op, target) != flags))
    {
        return;
    }
    let mut losses = Losses::default();
    cx.module.rebuild_constants(Into::into, |module, id, mut constant| {
        if let ConstantKind::Expr { op, flags, .. } = &mut constant.kind {
            losses.count(*flags - flags.allowed(op, target));
            *flags = flags.allowed(op, target);
        }
        if constant == module.constants[id] { id.into() } else { module.constants.intern(constant) }
    });
    losses.report(&mut cx.log);
}
