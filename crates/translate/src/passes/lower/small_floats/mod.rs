//! `half` and `bfloat`, where the target lacks them or its back end does not compute with them rightly.
//!
//! Each operation is done on `float`, between conversions in integer instructions. Intrinsics are instructions by now.

mod conversions;

use llconv_ir::{Builder, CastOp, Edit, Flags, FloatKind, Global, InstId, KindId, Module, Op, Type, TypeId, Value};

use crate::build::replacements::{ATTACHMENT, replace};
use crate::build::retype::replace_types;
use crate::build::{atomic_loops, constant_expressions, signs};
use crate::facts::back_ends::{emulates_small_float, replaces_small_float};
use crate::{Context, Ops, Pass, Refusal, rules};
use conversions::{from_integer, narrow, widen};

rules! {
    EMULATED: Rewritten "small-float-arithmetic" [..=V22] case "small_floats_by_back_end",
        "arithmetic on `half` and `bfloat` that the back end cannot compile, or does not round",
        "Computed as `float`, and rounded in integer instructions.";
    REPLACED: Rewritten "small-float-type" [..=V22] case "small_floats_by_back_end",
        "`half` and `bfloat`, where the target lacks them or the back end cannot pass them on", "`i16`.";
    INTRINSIC: Refused "small-float-intrinsic" [..=V10] case "small_float_intrinsics",
        "intrinsics without an expansion on a 16-bit float that the target lacks", "";
}

pub(crate) const PASS: Pass = Pass { name: "lower/small-floats", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    for kind in [FloatKind::BFloat, FloatKind::Half] {
        let Some(ty) = cx.module.types.find(&Type::Float(kind)) else { continue };
        let float = SmallFloat { kind, ty };
        let is_lacking = cx.options.consumer().lacks_float(kind);
        if is_lacking || emulates_small_float(kind, cx.route(), &cx.triple()) {
            float.emulate(cx)?;
        }
        if is_lacking || replaces_small_float(kind, cx.route(), &cx.triple()) {
            float.replace_type(cx)?;
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct SmallFloat {
    kind: FloatKind,
    ty: TypeId,
}

impl SmallFloat {
    fn concerns(self, module: &Module, ty: TypeId) -> bool {
        module.types.scalar(ty) == self.ty
    }

    fn emulate(self, cx: &mut Context<'_>) -> Result<(), Refusal> {
        constant_expressions::expand(cx, |module, op, constant| {
            let mut types = constant.operands.iter().map(|&operand| module.type_of(operand)).chain([constant.ty]);
            computes(op) && types.any(|ty| self.concerns(module, ty))
        })?;
        atomic_loops::expand_operations_on(cx, self.ty)?;
        let is_wanted = |module: &Module, body: &llconv_ir::Body, id: InstId| {
            let types = || [body[id].ty, module.type_in(body, body.operands(id)[0])];
            computes(body[id].op) && types().iter().any(|&ty| self.concerns(module, ty))
        };
        cx.rewrite_where(Ops::FNEG | Ops::BINARY | Ops::CMP | Ops::OTHER_CAST, is_wanted, |b, log, id| {
            log.applied(&EMULATED);
            let result = self.compute(b, id);
            Ok(replace(b, log, id, result))
        })
    }

    fn compute(self, b: &mut Builder<'_>, id: InstId) -> Value {
        let (op, ty, first) = (b.body[id].op, b.body[id].ty, b.operand(id, 0));
        match op {
            Op::FNeg => signs::flip_sign(b, first),
            Op::Cast(CastOp::FpTrunc) => narrow(b, self.kind, first, ty),
            Op::Cast(op @ (CastOp::SiToFp | CastOp::UiToFp)) => from_integer(b, self.kind, op, first, ty),
            Op::Cast(op) => {
                let wide = widen(b, self.kind, first);
                b.cast(op, wide, ty)
            }
            _ => {
                let operands = [first, b.operand(id, 1)].map(|operand| widen(b, self.kind, operand));
                let is_comparison = matches!(op, Op::Cmp(_));
                let wide_type = if is_comparison { ty } else { b.shaped_like(ty, TypeId::FLOAT) };
                let wide = b.emit(op, wide_type, &operands);
                b.body[wide].flags = b.body[id].flags;
                if is_comparison { wide.into() } else { narrow(b, self.kind, wide.into(), ty) }
            }
        }
    }

    /// Whether it is an intrinsic that takes or returns the type, alone or as a member.
    fn is_needed_by(self, module: &Module, global: &Global) -> bool {
        let members =
            |ty: TypeId| module.types.struct_body(ty).into_iter().flat_map(|body| body.fields.iter().copied());
        let mut types = module.types[global.value_type].children().flat_map(|ty| members(ty).chain([ty]));
        global.name().starts_with(b"llvm.") && global.function().is_some() && types.any(|ty| self.concerns(module, ty))
    }

    fn replace_type(self, cx: &mut Context<'_>) -> Result<(), Refusal> {
        if let Some((_, intrinsic)) = cx.module.globals.iter().find(|(_, global)| self.is_needed_by(cx.module, global))
        {
            let construct = format!("`{}` on `{}`", String::from_utf8_lossy(intrinsic.name()), self.kind.keyword());
            // Such intrinsics come with a feature of the processor, with which the back end does handle the type.
            return if cx.lacks(self.kind) { Err(INTRINSIC.refuse(construct, self.kind)) } else { Ok(()) };
        }
        cx.log.applied(&REPLACED);
        cx.rewrite(Ops::SELECT | Ops::PHI | Ops::CALL, |b, log, id| {
            if self.concerns(b.module, b.body[id].ty) {
                if b.body.attachments(id).iter().any(|attachment| attachment.kind == KindId::FPMATH) {
                    log.report(&ATTACHMENT, "`!fpmath` attachment");
                    b.body.retain_attachments(id, |attachment| attachment.kind != KindId::FPMATH);
                }
                b.body[id].flags = b.body[id].flags - Flags::FAST;
            }
            Ok(Edit::Keep)
        })?;
        replace_types(cx.module, |_, id| (id == self.ty).then_some(TypeId::I16));
        cx.rewrite(Ops::BITCAST, |b, _, id| {
            let (value, ty) = (b.operand(id, 0), b.body[id].ty);
            let is_idle = b.type_of(value) == ty && b.module.types.scalar(ty) == TypeId::I16;
            Ok(if is_idle { Edit::Replace(value) } else { Edit::Keep })
        })
    }
}

/// Whether an operation looks at a float as a number.
fn computes(op: Op) -> bool {
    matches!(op, Op::FNeg | Op::Binary(_) | Op::Cmp(_) | Op::Cast(_)) && op != Op::Cast(CastOp::BitCast)
}
