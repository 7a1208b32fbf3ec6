//! The library has no address space for parameters, and most take that of a cluster for the generic one.

use llconv_ir::{Body, Builder, CastOp, Edit, InstId, Module, Op, Type, TypeId, Value};

use super::assembly::pure;
use crate::build::constant_expressions;
use crate::build::numbers::Numbers;
use crate::build::retype::replace_types;
use crate::facts::nvvm::space::{CLUSTER, GENERIC, PARAMETER};
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    SPACE: Rewritten "nvvm-address-space" [V7..] case "nvvm_forms",
        "for `nvvm`: the address spaces of parameters and of clusters, `alloca` in the local one, casts between two that are not generic",
        "By way of generic addresses.";
}

pub(super) const PASS: Pass = Pass { name: "nvvm/address-spaces", run, rules: RULES };

fn space_of(module: &Module, ty: TypeId) -> u32 {
    module.types.address_space(module.types.scalar(ty)).unwrap_or(GENERIC)
}

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let has_space =
        |cx: &Context<'_>, wanted| cx.has_type(|ty| matches!(*ty, Type::Pointer { space, .. } if space == wanted));
    if has_space(cx, PARAMETER) {
        replace_types(cx.module, |types, id| match types[id] {
            Type::Pointer { space: PARAMETER, pointee } => Some(types.pointer(pointee, GENERIC)),
            _ => None,
        });
    }
    let is_direct = |from: u32, to: u32| (from == GENERIC) != (to == GENERIC) && from != CLUSTER && to != CLUSTER;
    constant_expressions::expand(cx, |module, op, constant| {
        op == Op::Cast(CastOp::AddrSpaceCast)
            && !is_direct(space_of(module, module.type_of(constant.operands[0])), space_of(module, constant.ty))
    })?;
    let has_clusters = has_space(cx, CLUSTER);
    let is_wanted = |module: &Module, body: &Body, id: InstId| {
        let mut spaces = body.operands(id).iter().map(|&operand| space_of(module, module.type_in(body, operand)));
        match body[id].op {
            Op::Cast(CastOp::AddrSpaceCast) => !is_direct(spaces.sum(), space_of(module, body[id].ty)),
            Op::Alloca { .. } => space_of(module, body[id].ty) != GENERIC,
            _ => has_clusters && !accessed(module, body, id).is_empty() && spaces.any(|space| space == CLUSTER),
        }
    };
    cx.rewrite_where(Ops::ALL, is_wanted, |b, log, id| {
        log.applied(&SPACE);
        let ty = b.body[id].ty;
        let result = match b.body[id].op {
            Op::Cast(_) => {
                let generic = to_generic(b, b.operand(id, 0));
                from_generic(b, generic, ty)
            }
            Op::Alloca { .. } => {
                b.body[id].ty = in_space(b, ty, GENERIC);
                b.place(id);
                return Ok(Edit::Replace(from_generic(b, id.into(), ty)));
            }
            _ => return Ok(access_generically(b, id)),
        };
        Ok(b.replace(id, result))
    })
}

/// The positions of the operands that an instruction reads or writes through.
fn accessed(module: &Module, body: &Body, id: InstId) -> &'static [usize] {
    let calls =
        |name: &[u8]| body.operands(id)[0].as_global().is_some_and(|it| module.globals[it].name().starts_with(name));
    match body[id].op {
        Op::Load(_) | Op::CmpXchg { .. } | Op::AtomicRmw { .. } => &[0],
        Op::Store(_) => &[1],
        Op::Call(_) if calls(b"llvm.memset.") => &[1],
        Op::Call(_) if calls(b"llvm.memcpy.") || calls(b"llvm.memmove.") => &[1, 2],
        _ => &[],
    }
}

fn access_generically(b: &mut Builder<'_>, id: InstId) -> Edit {
    for &position in accessed(b.module, b.body, id) {
        b.body.operands_mut(id)[position] = to_generic(b, b.operand(id, position));
    }
    if let (Op::Call(_), Some(callee)) = (b.body[id].op, b.operand(id, 0).as_global()) {
        // The pass for intrinsics gives it the name for its new types.
        let name = [b.module.globals[callee].name(), b".generic"].concat();
        let params: Vec<TypeId> = b.body.operands(id)[1..].iter().map(|&argument| b.type_of(argument)).collect();
        let function_type = b.module.types_mut().function(TypeId::VOID, &params, false);
        b.body.operands_mut(id)[0] = b.module.declare_intrinsic(&name, function_type).into();
        b.body[id].op.call_mut().into_iter().for_each(|call| call.function_type = function_type);
    }
    Edit::Keep
}

fn in_space(b: &mut Builder<'_>, ty: TypeId, space: u32) -> TypeId {
    let pointee = b.module.types.pointee(b.module.types.scalar(ty));
    let pointer = b.module.types_mut().pointer(pointee, space);
    b.shaped_like(ty, pointer)
}

pub(super) fn to_generic(b: &mut Builder<'_>, pointer: Value) -> Value {
    let ty = in_space(b, b.type_of(pointer), GENERIC);
    match space_of(b.module, b.type_of(pointer)) {
        CLUSTER => convert(b, "cvta.shared::cluster.u64 $0, $1;", pointer, ty),
        _ => b.cast(CastOp::AddrSpaceCast, pointer, ty),
    }
}

pub(super) fn from_generic(b: &mut Builder<'_>, pointer: Value, ty: TypeId) -> Value {
    match space_of(b.module, ty) {
        CLUSTER => convert(b, "cvta.to.shared::cluster.u64 $0, $1;", pointer, ty),
        GENERIC => b.bitcast(pointer, ty),
        _ => b.cast(CastOp::AddrSpaceCast, pointer, ty),
    }
}

fn convert(b: &mut Builder<'_>, instruction: &str, pointer: Value, ty: TypeId) -> Value {
    let scalar = b.module.types.scalar(ty);
    let converted = b.by_lanes(ty, &[pointer], |b, lane| {
        let address = b.cast(CastOp::PtrToInt, lane[0], TypeId::I64);
        let address = pure(b, TypeId::I64, instruction, &[address]);
        Some(b.cast(CastOp::IntToPtr, address, scalar))
    });
    converted.unwrap_or_else(|| b.cast(CastOp::AddrSpaceCast, pointer, ty))
}
