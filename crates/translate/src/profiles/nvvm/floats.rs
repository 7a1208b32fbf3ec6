//! The floats that the library lacks: `fp128` everywhere, and those of 16 bits in the dialect of LLVM 7.

use llconv_ir::BinaryOp::{FAdd, FMul, FSub};
use llconv_ir::CastOp::{BitCast, FpExt, FpToSi, FpToUi, FpTrunc, SiToFp, UiToFp};
use llconv_ir::{Body, Builder, Edit, Flags, FloatKind, InstId, Module, Op, Type, TypeId, Value};

use super::assembly::pure;
use super::{Libnvvm, UNSUPPORTED, library};
use crate::build::numbers::Numbers;
use crate::build::replacements::replace;
use crate::build::retype::replace_types;
use crate::facts::nvvm::{Dialect, since};
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    SMALL: Rewritten "nvvm-small-float" [V7..=V7] case "nvvm_floats",
        "for `nvvm`: arithmetic on `half` and `bfloat` that the GPU has an instruction for", "Inline PTX on `i16`.";
    WIDE: Rewritten "nvvm-wide-float" [V7..] case "nvvm_floats",
        "for `nvvm`: `fp128` that is only moved", "`i128`.";
    FLUSHING: PassedOn "nvvm-flush-to-zero" [V7..] case "nvvm_losses",
        "for `nvvm`: flushing of denormals in only some functions", "The library's `-ftz=1` is for all or none.";
    LIBRARY_FLUSHING: Dropped "nvvm-reflect-ftz" [V7..] case "nvvm_floats",
        "for `nvvm`: leave for libdevice to flush denormals, where the module's own code keeps them", "";
}

pub(super) const PASS: Pass = Pass { name: "nvvm/floats", run, rules: RULES };

/// Debug info and mangled names bring such floats back, as what pointers point to.
pub(super) const POINTEES: Pass = Pass { name: "nvvm/float-pointees", run: replace_pointees, rules: &[] };

fn replace_pointees(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let is_lacking = |kind: &FloatKind| !matches!(kind, FloatKind::Float | FloatKind::Double);
    if cx.module.typed_pointers && cx.has_type(|ty| matches!(ty, Type::Float(kind) if is_lacking(kind))) {
        replace_types(cx.module, |types, id| {
            types.float_kind(id).filter(is_lacking).map(|kind| types.int(kind.bits()))
        });
    }
    Ok(())
}

/// The float that an instruction computes with or on, if it is of the wanted size.
fn computed(module: &Module, body: &Body, id: InstId, wanted: impl Fn(u32) -> bool) -> Option<FloatKind> {
    let computes = matches!(body[id].op, Op::FNeg | Op::Binary(_) | Op::Cmp(_) | Op::Cast(_));
    (computes && body[id].op != Op::Cast(BitCast)).then_some(())?;
    let types = [body[id].ty, module.type_in(body, body.operands(id)[0])];
    types.into_iter().filter_map(|ty| module.types.float_kind(module.types.scalar(ty))).find(|kind| wanted(kind.bits()))
}

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let (library, ops) = (library(cx), Ops::FNEG | Ops::BINARY | Ops::CMP | Ops::OTHER_CAST);
    if cx.has_type(|ty| matches!(ty, Type::Float(kind) if kind.bits() > 64)) {
        let wide = |module: &Module, body: &Body, id: InstId| computed(module, body, id, |bits| bits > 64);
        cx.rewrite_where(
            ops,
            |module, body, id| wide(module, body, id).is_some(),
            |b, _, id| {
                let kind = wide(b.module, b.body, id).unwrap_or(FloatKind::Fp128);
                Err(UNSUPPORTED.refuse_anywhere(format!("arithmetic on `{}`", kind.keyword())))
            },
        )?;
        cx.log.applied(&WIDE);
        cx.rewrite(Ops::SELECT | Ops::PHI | Ops::CALL, |b, _, id| {
            if b.kind(b.body[id].ty).is_some_and(|kind| kind.bits() > 64) {
                b.body[id].flags = Flags::NONE;
            }
            Ok(Edit::Keep)
        })?;
        replace_types(cx.module, |types, id| {
            types.float_kind(id).filter(|it| it.bits() > 64).map(|it| types.int(it.bits()))
        });
    }
    if library.release().has(Dialect::Modern) {
        return Ok(());
    }
    let small = |module: &Module, body: &Body, id: InstId| computed(module, body, id, |bits| bits == 16);
    cx.rewrite_where(
        ops,
        |module, body, id| small(module, body, id).is_some(),
        |b, log, id| {
            let value = small(b.module, b.body, id).and_then(|kind| compute(b, library, kind, id));
            Ok(value.map_or(Edit::Keep, |value| {
                log.applied(&SMALL);
                replace(b, log, id, value)
            }))
        },
    )
}

/// None leaves it to the general pass, which uses integer instructions.
fn compute(b: &mut Builder<'_>, library: Libnvvm, kind: FloatKind, id: InstId) -> Option<Value> {
    let (op, ty, operands) = (b.body[id].op, b.body[id].ty, b.body.operands(id).to_vec());
    let (is_half, source) = (kind == FloatKind::Half, b.type_of(operands[0]));
    (is_half || library.is_since(since::BFLOAT)).then_some(())?;
    let has_arithmetic = library.is_since(if is_half { since::HALF_ARITHMETIC } else { since::BFLOAT_ARITHMETIC });
    match op {
        Op::Binary(op @ (FAdd | FSub | FMul)) if has_arithmetic => {
            // Without a rounding, `ptxas` may fuse it.
            let rounding = if b.body[id].flags.contains(Flags::CONTRACT) { "" } else { ".rn" };
            in_small_registers(b, &[&op.keyword()[1..], rounding].concat(), ty, &operands)
        }
        Op::Binary(_) | Op::Cmp(_) => {
            let operands = [widen(b, operands[0])?, widen(b, operands[1])?];
            let is_comparison = matches!(op, Op::Cmp(_));
            let wide = b.emit(op, if is_comparison { ty } else { b.type_of(operands[0]) }, &operands);
            b.body[wide].flags = b.body[id].flags;
            if is_comparison { Some(wide.into()) } else { narrow(b, wide.into(), ty) }
        }
        Op::Cast(FpTrunc) if is_half || b.bits(source) == 32 => narrow(b, operands[0], ty),
        Op::Cast(op @ (FpExt | FpToSi | FpToUi)) if is_half => widen(b, operands[0]).map(|wide| b.cast(op, wide, ty)),
        // What `float` cannot hold exactly is infinite as `half`.
        Op::Cast(op @ (SiToFp | UiToFp)) if is_half && b.bits(source) <= 64 => {
            let floats = b.shaped_like(ty, TypeId::FLOAT);
            let wide = b.cast(op, operands[0], floats);
            narrow(b, wide, ty)
        }
        _ => None,
    }
}

fn suffix(b: &Builder<'_>, ty: TypeId) -> Option<&'static str> {
    match b.kind(ty)? {
        FloatKind::Half => Some("f16"),
        FloatKind::BFloat => Some("bf16"),
        _ => None,
    }
}

/// An instruction, such as `add.rn`, on 16-bit floats or on pairs of them.
pub(super) fn in_small_registers(b: &mut Builder<'_>, opcode: &str, ty: TypeId, operands: &[Value]) -> Option<Value> {
    operands.iter().all(|&operand| b.type_of(operand) == ty).then_some(())?;
    let (suffix, scalar) = (suffix(b, ty)?, b.module.types.scalar(ty));
    let registers: String = (1..=operands.len()).map(|number| format!(", ${number}")).collect();
    if b.lane_count(ty) == Some(2) {
        return Some(pure(b, ty, &format!("{opcode}.{suffix}x2 $0{registers};"), operands));
    }
    b.by_lanes(ty, operands, |b, lanes| Some(pure(b, scalar, &format!("{opcode}.{suffix} $0{registers};"), lanes)))
}

fn widen(b: &mut Builder<'_>, value: Value) -> Option<Value> {
    let floats = b.shaped_like(b.type_of(value), TypeId::FLOAT);
    match b.kind(b.type_of(value))? {
        FloatKind::Half => {
            b.by_lanes(floats, &[value], |b, lane| Some(pure(b, TypeId::FLOAT, "cvt.f32.f16 $0, $1;", lane)))
        }
        _ => Some(b.cast(FpExt, value, floats)),
    }
}

fn narrow(b: &mut Builder<'_>, value: Value, ty: TypeId) -> Option<Value> {
    let text = format!("cvt.rn.{}.f{} $0, $1;", suffix(b, ty)?, b.bits(b.type_of(value)));
    let scalar = b.module.types.scalar(ty);
    b.by_lanes(ty, &[value], |b, lane| Some(pure(b, scalar, &text, lane)))
}
