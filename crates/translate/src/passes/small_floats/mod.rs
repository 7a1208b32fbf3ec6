//! `half`, from LLVM 3.1, and `bfloat`, from 11. Without the type, a value is its 16 bits and is computed as `float`.

mod conversions;

use llconv_ir::{
    Builder, CastOp, Edit, Flags, FloatKind, GlobalId, InstId, Module, Op, Release, Type, TypeId, Value, intrinsics,
};

use super::{constant_expressions, fneg};
use crate::retype::replace_types;
use crate::{Context, EntryKind, Ops, Pass, Refusal, rules};
use conversions::{narrow, widen};

pub(super) const PASS: Pass = Pass {
    run,
    rules: rules! {
        "`bfloat`" [..=V10] Rewritten "`i16`, computed as `float`. Also up to 14 for x86, which cannot compile it.",
        "`half`" [..=V3_0] Rewritten "`i16`, computed as `float`.",
        "external functions that take or return such a type" [..=V14] PassedOn "They take `i16`.",
    },
};

/// Intrinsics that give the same result when computed as `float` and rounded.
const PROMOTED: &str = "sqrt fabs copysign floor ceil trunc rint nearbyint round roundeven minnum maxnum minimum maximum \
    minimumnum maximumnum canonicalize fma fmuladd sin cos tan asin acos atan atan2 sinh cosh tanh pow powi exp exp2 \
    exp10 log log2 log10 ldexp lround llround lrint llrint fptosi.sat fptoui.sat vector.reduce.fmax vector.reduce.fmin \
    vector.reduce.fmaximum vector.reduce.fminimum";

/// The beginnings of the names of intrinsics that only move their operands.
const MOVING: [&str; 7] = [
    "masked.",
    "vector.reverse",
    "vector.insert",
    "vector.extract",
    "vector.splice",
    "vector.interleave",
    "vector.deinterleave",
];

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let is_x86 = matches!(cx.architecture(), b"x86_64" | [b'i', _, b'8', b'6']);
    let cannot_compile = is_x86 && cx.target < Release::V15 && cx.source >= Release::V15;
    for kind in [FloatKind::BFloat, FloatKind::Half] {
        let is_missing = cx.lacks(kind) || (kind == FloatKind::BFloat && cannot_compile);
        if let Some(ty) = cx.module.types.find(&Type::Float(kind)).filter(|_| is_missing) {
            Lowering { kind, ty }.run(cx)?;
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Lowering {
    kind: FloatKind,
    ty: TypeId,
}

impl Lowering {
    fn concerns(self, module: &Module, ty: TypeId) -> bool {
        module.types.scalar(ty) == self.ty
    }

    fn refusal(self, what: &str) -> Refusal {
        Refusal::new(format!("{what} on `{}`", self.kind.keyword()), self.kind)
    }

    fn run(self, cx: &mut Context<'_>) -> Result<(), Refusal> {
        constant_expressions::expand(cx, |module, op, constant| {
            let mut types = constant.operands.iter().map(|&operand| module.type_of(operand)).chain([constant.ty]);
            computes(op) && types.any(|ty| self.concerns(module, ty))
        })?;
        super::atomics::expand_operations_on(cx, self.ty)?;
        let mut old_intrinsics = Vec::new();
        for (id, global) in cx.module.globals.iter().filter(|(_, global)| global.function().is_some()) {
            if cx.module.types[global.value_type].children().any(|ty| self.concerns(cx.module, ty)) {
                if global.name().starts_with(b"llvm.") {
                    old_intrinsics.push(id);
                } else if !global.linkage.is_local() {
                    let construct = format!("`{}` passed as `i16` by an external function", self.kind.keyword());
                    cx.log.add(EntryKind::Warning, &construct, 1, Some(id));
                }
            }
        }
        old_intrinsics.sort_unstable();
        cx.rewrite(Ops::ALL, |b, _, id| self.lower(b, id, &old_intrinsics))?;
        cx.module.globals.remove(&old_intrinsics);
        replace_types(cx.module, |_, id| (id == self.ty).then_some(TypeId::I16));
        cx.rewrite(Ops::BITCAST, |b, _, id| {
            let (value, ty) = (b.operand(id, 0), b.body[id].ty);
            let is_idle = b.type_of(value) == ty && b.module.types.scalar(ty) == TypeId::I16;
            Ok(if is_idle { Edit::Replace(value) } else { Edit::Keep })
        })
    }

    fn lower(self, b: &mut Builder<'_>, id: InstId, old_intrinsics: &[GlobalId]) -> Result<Edit, Refusal> {
        let (op, ty, first) = (b.body[id].op, b.body[id].ty, b.operand(id, 0));
        let is_old = |callee: &GlobalId| op.call().is_some() && old_intrinsics.binary_search(callee).is_ok();
        let result = match op {
            _ if first.as_global().filter(is_old).is_some() => self.lower_intrinsic(b, id)?,
            _ if !self.concerns(b.module, ty) && !self.concerns(b.module, b.type_of(first)) => return Ok(Edit::Keep),
            Op::FNeg => fneg::flip_sign(b, first),
            Op::Cast(CastOp::FpTrunc) => narrow(b, self.kind, first, ty),
            Op::Cast(op @ (CastOp::SiToFp | CastOp::UiToFp)) => {
                let exact =
                    conversions::int_to_double(b, op, first).ok_or_else(|| self.refusal("a wide conversion"))?;
                narrow(b, self.kind, exact, ty)
            }
            Op::Cast(op) if op != CastOp::BitCast => {
                let wide = widen(b, self.kind, first);
                b.cast(op, wide, ty)
            }
            Op::Binary(_) | Op::Cmp(_) => {
                let (operands, wide_type) = self.widened(b, id, 0);
                let wide = b.emit(op, wide_type, &operands);
                b.body[wide].flags = b.body[id].flags;
                self.narrowed(b, wide.into(), ty)
            }
            _ => {
                b.body[id].flags = b.body[id].flags - Flags::FAST;
                return Ok(Edit::Keep);
            }
        };
        Ok(b.replace(id, result))
    }

    /// An instruction's operands from `first` on, and its type, with `float` for the small type.
    fn widened(self, b: &mut Builder<'_>, id: InstId, first: usize) -> (Vec<Value>, TypeId) {
        let mut operands = b.body.operands(id)[first..].to_vec();
        for operand in &mut operands {
            if self.concerns(b.module, b.type_of(*operand)) {
                *operand = widen(b, self.kind, *operand);
            }
        }
        let ty = b.body[id].ty;
        (operands, if self.concerns(b.module, ty) { conversions::like(b, ty, TypeId::FLOAT) } else { ty })
    }

    fn narrowed(self, b: &mut Builder<'_>, wide: Value, ty: TypeId) -> Value {
        if self.concerns(b.module, ty) { narrow(b, self.kind, wide, ty) } else { wide }
    }

    fn lower_intrinsic(self, b: &mut Builder<'_>, id: InstId) -> Result<Value, Refusal> {
        let name = b.operand(id, 0).as_global().map_or(&[][..], |callee| b.module.globals[callee].name());
        let base = intrinsics::base_name(name).and_then(|base| base.strip_prefix("llvm.")).unwrap_or_default();
        let name = String::from_utf8_lossy(name).into_owned();
        let renamed = |to: &str| {
            let suffix = if self.kind == FloatKind::BFloat { "bf16" } else { "f16" };
            name.replace(suffix, to).into_bytes()
        };
        let ty = b.body[id].ty;
        if !matches!(b.body[id].op, Op::Call(_)) {
            return Err(self.refusal(&format!("`{name}`")));
        }
        if PROMOTED.split(' ').any(|promoted| promoted == base) {
            let (arguments, wide_type) = self.widened(b, id, 1);
            let wide = b.call_named(&renamed("f32"), wide_type, &arguments);
            return Ok(self.narrowed(b, wide.into(), ty));
        }
        if !MOVING.iter().any(|prefix| base.starts_with(prefix)) {
            return Err(self.refusal(&format!("`{name}`")));
        }
        let (op, arguments) = (b.body[id].op, b.body.operands(id)[1..].to_vec());
        let call = b.call_named(&renamed("i16"), ty, &arguments);
        b.body[call].op = op;
        Ok(call.into())
    }
}

/// Whether an operation looks at a float as a number.
fn computes(op: Op) -> bool {
    matches!(op, Op::FNeg | Op::Binary(_) | Op::Cmp(_) | Op::Cast(_)) && op != Op::Cast(CastOp::BitCast)
}
