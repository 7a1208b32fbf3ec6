//! Before LLVM 3.4 a `bitcast` could change the address space.

use llconv_ir::{CastOp, Edit, Flags, Module, Op, Type, TypeId};

use crate::build::constants::rewrite_casts;
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    BITCAST: Rewritten "bitcast-between-spaces" [V3_4..] case "bitcast_between_spaces",
        "`bitcast` between address spaces", "`ptrtoint` and `inttoptr`.";
}

pub(crate) const PASS: Pass = Pass { name: "upgrade/pointer-casts", run: split_bitcasts, rules: RULES };

fn changes_space(module: &Module, from: TypeId, to: TypeId) -> bool {
    let space = |ty| module.types.address_space(module.types.scalar(ty));
    space(from).is_some() && space(to).is_some() && space(from) != space(to)
}

fn address_type(module: &mut Module, pointer: TypeId) -> TypeId {
    module.types.with_lanes(TypeId::I64, module.types.lanes(pointer))
}

fn split_bitcasts(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let has_spaces = |ty: &Type| matches!(ty, Type::Pointer { space: 1.., .. });
    if cx.lacks(CastOp::AddrSpaceCast) || !cx.has_type(has_spaces) {
        return Ok(());
    }
    let concerns =
        |module: &Module, op, value, ty| op == CastOp::BitCast && changes_space(module, module.type_of(value), ty);
    rewrite_casts(cx.module, concerns, |module, value, ty| {
        let address_type = address_type(module, ty);
        let address = module.constants.expr(Op::Cast(CastOp::PtrToInt), Flags::NONE, address_type, &[value]);
        module.constants.expr(Op::Cast(CastOp::IntToPtr), Flags::NONE, ty, &[address])
    });
    cx.rewrite(Ops::BITCAST, |b, log, id| {
        let (value, ty) = (b.operand(id, 0), b.body[id].ty);
        if changes_space(b.module, b.type_of(value), ty) {
            log.applied(&BITCAST);
            let address_type = b.shaped_like(ty, TypeId::I64);
            b.body.operands_mut(id)[0] = b.cast(CastOp::PtrToInt, value, address_type);
            b.body[id].op = Op::Cast(CastOp::IntToPtr);
        }
        Ok(Edit::Keep)
    })
}
