//! The generic intrinsics that libNVVM compiles, and those that it lacks though one instruction does them.

use llconv_ir::{Body, Builder, CastOp, Edit, FloatKind, InstId, Module, TypeId, Types, Value, intrinsics};

use super::address_spaces::{from_generic, to_generic};
use super::assembly::{call, ordered, pure, size_of};
use super::floats::in_small_registers;
use super::{Libnvvm, library};
use crate::build::inline_asm::Effects;
use crate::build::numbers::Numbers;
use crate::build::replacements::replace;
use crate::facts::intrinsics::is_listed;
use crate::facts::nvvm::{Dialect, since};
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    INSTRUCTION: Rewritten "nvvm-instruction" [V7..] case "nvvm_intrinsics",
        "for `nvvm`: `llvm.trunc`, `llvm.stacksave` and other generic intrinsics that the library rejects and PTX has",
        "Inline PTX.";
}

pub(super) const PASS: Pass = Pass { name: "nvvm/generic-intrinsics", run, rules: RULES };

/// Those that it compiles on any type.
const ON_ANY_TYPE: &str = "memcpy memmove memset lifetime.start lifetime.end invariant.start invariant.end trap assume \
    expect donothing sideeffect va_start va_end va_copy dbg.* var.annotation ptr.annotation annotation";

/// Those that it compiles on scalars of its own widths.
const ON_SCALARS: &str = "sqrt fma fmuladd bswap ctpop ctlz cttz bitreverse floor ceil minnum maxnum \
    sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow smul.with.overflow umul.with.overflow";

/// What the modern dialect adds to those.
const IN_MODERN_DIALECT: &str = "smax smin umax umin abs fshl fshr copysign minimum maximum";

const POINTER_CASTS: &str = "nvvm.ptr.* nvvm.move.ptr nvvm.internal.addrspace.wrap";

pub(super) fn compiles(library: Libnvvm, types: &Types, base: &str, ty: TypeId) -> bool {
    let is_scalar = matches!(ty, TypeId::I16 | TypeId::I32 | TypeId::I64 | TypeId::FLOAT | TypeId::DOUBLE);
    let is_modern = library.release().has(Dialect::Modern);
    let is_small_float = types.float_kind(types.scalar(ty)).is_some_and(|kind| kind.bits() == 16);
    is_listed(ON_ANY_TYPE, base)
        || (is_scalar && (is_listed(ON_SCALARS, base) || (is_modern && is_listed(IN_MODERN_DIALECT, base))))
        || (is_modern && is_small_float && base == "fma")
}

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let (library, options) = (library(cx), cx.options);
    let base_of = |module: &Module, body: &Body, id: InstId| {
        let name = module.globals[body[id].op.call().and_then(|_| body.operands(id)[0].as_global())?].name();
        intrinsics::base_name(name).filter(|_| !options.keeps(name))?.strip_prefix("llvm.")
    };
    cx.rewrite_where(
        Ops::CALL,
        |module, body, id| base_of(module, body, id).is_some(),
        |b, log, id| {
            let Some(base) = base_of(b.module, b.body, id) else { return Ok(Edit::Keep) };
            let arguments =
                b.body.call_parts(id, &b.module.types).map(|parts| parts.arguments.to_vec()).unwrap_or_default();
            Ok(instruction(b, library, base, b.body[id].ty, &arguments).map_or(Edit::Keep, |value| {
                log.applied(&INSTRUCTION);
                replace(b, log, id, value)
            }))
        },
    )
}

fn instruction(b: &mut Builder<'_>, library: Libnvvm, base: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
    let is_pointer = |b: &Builder<'_>, ty: TypeId| b.module.types.address_space(ty).is_some();
    Some(match (base, arguments) {
        ("trunc", [_]) => on_each_lane(b, "cvt.rzi.T.T $0, $1;", ty, arguments)?,
        ("rint" | "nearbyint" | "roundeven", [_]) => on_each_lane(b, "cvt.rni.T.T $0, $1;", ty, arguments)?,
        ("fabs", [_]) => on_each_lane(b, "abs.T $0, $1;", ty, arguments)?,
        ("fma" | "fmuladd", [_, _, _]) if !library.release().has(Dialect::Modern) => {
            let first = if b.kind(ty)? == FloatKind::Half { since::HALF_ARITHMETIC } else { since::BFLOAT };
            library.is_since(first).then(|| in_small_registers(b, "fma.rn", ty, arguments))??
        }
        ("readcyclecounter", []) if ty == TypeId::I64 => ordered(b, ty, "mov.u64 $0, %clock64;", &[]),
        ("readsteadycounter", []) if ty == TypeId::I64 => ordered(b, ty, "mov.u64 $0, %globaltimer;", &[]),
        ("debugtrap", []) => ordered(b, TypeId::VOID, "brkpt;", &[]),
        ("stacksave", []) if is_pointer(b, ty) => {
            let top = ordered(b, TypeId::I64, "stacksave.u64 $0;", &[]);
            b.cast(CastOp::IntToPtr, top, ty)
        }
        ("stackrestore", &[top]) if is_pointer(b, b.type_of(top)) => {
            let top = b.cast(CastOp::PtrToInt, top, TypeId::I64);
            ordered(b, TypeId::VOID, "stackrestore.u64 $0;", &[top])
        }
        (_, &[pointer]) if is_listed(POINTER_CASTS, base) && is_pointer(b, ty) && is_pointer(b, b.type_of(pointer)) => {
            let generic = to_generic(b, pointer);
            from_generic(b, generic, ty)
        }
        (_, &[value]) if is_listed("nvvm.move.* nvvm.bitcast.*", base) => {
            let size = size_of(b.module, ty)?;
            (size_of(b.module, b.type_of(value)) == Some(size)).then(|| b.bitcast(value, ty))?
        }
        // It once gave a mask of 64 bits, which no back end compiled.
        ("nvvm.match.any.sync.i64", [_, _]) if ty == TypeId::I64 => {
            let mask = call(b, TypeId::I32, "match.any.sync.b64 $0, $2, $1;", arguments, Effects::Convergent);
            b.resize(mask, ty, false)
        }
        // Every library knows what this older name means for the optimiser.
        ("nvvm.barrier.cta.sync.aligned.all", &[barrier]) if b.module.is_zero(barrier) => {
            b.call_named(b"llvm.nvvm.barrier0", TypeId::VOID, &[]).into()
        }
        _ => return None,
    })
}

/// `T` in the text stands for `f32` or `f64`.
fn on_each_lane(b: &mut Builder<'_>, text: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
    let scalar = Some(b.module.types.scalar(ty)).filter(|&scalar| matches!(scalar, TypeId::FLOAT | TypeId::DOUBLE))?;
    arguments.iter().all(|&argument| b.type_of(argument) == ty).then_some(())?;
    let text = text.replace('T', &format!("f{}", b.bits(ty)));
    b.by_lanes(ty, arguments, |b, lanes| Some(pure(b, scalar, &text, lanes)))
}
