//! `half`, from LLVM 3.1, and `bfloat`, from 11. Without the type, a value is its 16 bits and is computed as `float`.

mod conversions;

use hashbrown::HashMap;
use llconv_ir::{
    Builder, CastOp, Edit, Flags, FloatKind, Global, GlobalId, InstId, Module, Op, Release, Type, TypeId, Value,
    intrinsics,
};

use crate::build::retype::replace_types;
use crate::build::{atomic_loops, constant_expressions, signs};
use crate::{Context, EntryKind, Ops, Pass, Refusal, old_rules};
use conversions::{narrow, widen};

/// Runs before intrinsics are expanded, so that they are expanded for `float`. It waits where it would have to refuse.
pub(in crate::passes) const EARLY: Pass =
    Pass { name: "small-floats-early", run: |cx| run(cx, false), rules: &[], old_rules: &[] };

pub(crate) const PASS: Pass = Pass {
    name: "lower/small-floats",
    run: |cx| run(cx, true),
    rules: &[],
    old_rules: old_rules! {
        "`half` and `bfloat` for x86, from LLVM 15 or later" [..=V14] Rewritten "`i16`, computed as `float`.",
        "`bfloat`" [..=V10] Rewritten "`i16`, computed as `float`.",
        "`half`" [..=V3_0] Rewritten "`i16`, computed as `float`.",
        "external functions that take or return a float that became `i16`" [..=V14] PassedOn "",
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

fn run(cx: &mut Context<'_>, is_last_chance: bool) -> Result<(), Refusal> {
    // Before 15, x86's back end fails on `bfloat`, and for `half` skips roundings and calls what libgcc lacks.
    let is_x86 = matches!(cx.architecture(), b"x86_64" | [b'i', _, b'8', b'6']);
    let is_unsound = is_x86 && cx.target < Release::V15 && cx.source >= Release::V15;
    for kind in [FloatKind::BFloat, FloatKind::Half] {
        let Some(ty) = cx.module.types.find(&Type::Float(kind)).filter(|_| cx.lacks(kind) || is_unsound) else {
            continue;
        };
        let lowering = Lowering { kind, ty };
        let is_in_the_way = |global: &Global| {
            global.name().starts_with(b"llvm.")
                && lowering.takes(cx.module, global)
                && stand_in(global.name()).is_none()
        };
        let can_lower = !cx.module.globals.iter().any(|(_, global)| is_in_the_way(global));
        if can_lower || (is_last_chance && cx.lacks(kind)) {
            lowering.run(cx)?;
        }
    }
    Ok(())
}

/// The type, as a name spells it, that an intrinsic can be called with instead.
fn stand_in(name: &[u8]) -> Option<&'static str> {
    let base = intrinsics::base_name(name)?.strip_prefix("llvm.")?;
    let moves = MOVING.iter().any(|prefix| base.starts_with(prefix));
    PROMOTED.split(' ').any(|promoted| promoted == base).then_some("f32").or(moves.then_some("i16"))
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

    /// Whether a function takes or returns the type, alone or as a member.
    fn takes(self, module: &Module, global: &Global) -> bool {
        let holds = |ty: TypeId| {
            self.concerns(module, ty)
                || module
                    .types
                    .struct_body(ty)
                    .is_some_and(|body| body.fields.iter().any(|&field| self.concerns(module, field)))
        };
        global.function().is_some() && module.types[global.value_type].children().any(holds)
    }

    fn refusal(self, what: &str) -> Refusal {
        Refusal::new(format!("{what} on `{}`", self.kind.keyword()), self.kind)
    }

    fn run(self, cx: &mut Context<'_>) -> Result<(), Refusal> {
        constant_expressions::expand(cx, |module, op, constant| {
            let mut types = constant.operands.iter().map(|&operand| module.type_of(operand)).chain([constant.ty]);
            computes(op) && types.any(|ty| self.concerns(module, ty))
        })?;
        atomic_loops::expand_operations_on(cx, self.ty)?;
        let mut old_intrinsics = Vec::new();
        for (id, global) in cx.module.globals.iter().filter(|(_, global)| self.takes(cx.module, global)) {
            if global.name().starts_with(b"llvm.") {
                old_intrinsics.push(id);
            } else if !global.linkage.is_local() {
                let construct = format!("`{}` passed as `i16` by an external function", self.kind.keyword());
                cx.log.add(EntryKind::Warning, &construct, 1, Some(id));
            }
        }
        // They go first, since one whose suffix is wrong may have the name that its replacement gets.
        let names = old_intrinsics.iter().map(|&id| (id, cx.module.globals[id].name().to_vec())).collect();
        cx.module.globals.remove(&old_intrinsics);
        cx.rewrite(Ops::ALL, |b, _, id| self.lower(b, id, &names))?;
        replace_types(cx.module, |_, id| (id == self.ty).then_some(TypeId::I16));
        cx.rewrite(Ops::BITCAST, |b, _, id| {
            let (value, ty) = (b.operand(id, 0), b.body[id].ty);
            let is_idle = b.type_of(value) == ty && b.module.types.scalar(ty) == TypeId::I16;
            Ok(if is_idle { Edit::Replace(value) } else { Edit::Keep })
        })
    }

    fn lower(
        self,
        b: &mut Builder<'_>,
        id: InstId,
        old_intrinsics: &HashMap<GlobalId, Vec<u8>>,
    ) -> Result<Edit, Refusal> {
        let (op, ty, first) = (b.body[id].op, b.body[id].ty, b.operand(id, 0));
        if let Some(name) = op.call().and(first.as_global()).and_then(|callee| old_intrinsics.get(&callee)) {
            let result = self.lower_intrinsic(b, id, name)?;
            return Ok(b.replace(id, result));
        }
        let result = match op {
            _ if !self.concerns(b.module, ty) && !self.concerns(b.module, b.type_of(first)) => return Ok(Edit::Keep),
            Op::FNeg => signs::flip_sign(b, first),
            Op::Cast(CastOp::FpTrunc) => narrow(b, self.kind, first, ty),
            Op::Cast(op @ (CastOp::SiToFp | CastOp::UiToFp)) => {
                let exact = conversions::int_to_double(b, self.kind, op, first)
                    .ok_or_else(|| self.refusal("a conversion from more than 64 bits"))?;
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

    fn lower_intrinsic(self, b: &mut Builder<'_>, id: InstId, name: &[u8]) -> Result<Value, Refusal> {
        let (ty, stand_in) = (b.body[id].ty, stand_in(name).filter(|_| matches!(b.body[id].op, Op::Call(_))));
        let name = String::from_utf8_lossy(name);
        let stand_in = stand_in.ok_or_else(|| self.refusal(&format!("`{name}`")))?;
        let renamed = name.replace(if self.kind == FloatKind::BFloat { "bf16" } else { "f16" }, stand_in).into_bytes();
        if stand_in == "f32" {
            let (arguments, wide_type) = self.widened(b, id, 1);
            let wide = b.call_named(&renamed, wide_type, &arguments);
            return Ok(self.narrowed(b, wide.into(), ty));
        }
        let (op, arguments) = (b.body[id].op, b.body.operands(id)[1..].to_vec());
        let call = b.call_named(&renamed, ty, &arguments);
        b.body[call].op = op;
        Ok(call.into())
    }
}

/// Whether an operation looks at a float as a number.
fn computes(op: Op) -> bool {
    matches!(op, Op::FNeg | Op::Binary(_) | Op::Cmp(_) | Op::Cast(_)) && op != Op::Cast(CastOp::BitCast)
}
