//! `addrspacecast`, from LLVM 3.4, and `ptrtoaddr`, from 22.

use llconv_ir::{CastOp, Edit, Flags, Module, Op, Release, TypeId, Value};

use super::constant_forms::rewrite_casts;
use crate::{Context, Ops, Pass, Refusal, rules};

pub(super) const UP: Pass = Pass {
    run: split_bitcasts,
    rules: rules! {
        "`bitcast` between address spaces" [V3_4..] Rewritten "`ptrtoint` and `inttoptr`.",
    },
};

pub(super) const DOWN: Pass = Pass {
    run: lower,
    rules: rules! {
        "`ptrtoaddr`" [..=V21] Rewritten "`ptrtoint`.",
        "`addrspacecast`" [..=V3_3] PassedOn "`bitcast`, which is right where the spaces share their addresses.",
    },
};

fn changes_space(module: &Module, from: TypeId, to: TypeId) -> bool {
    let space = |ty| module.types.address_space(module.types.scalar(ty));
    space(from).is_some() && space(to).is_some() && space(from) != space(to)
}

fn address_type(module: &mut Module, pointer: TypeId) -> TypeId {
    module.types.with_lanes(TypeId::I64, module.types.lanes(pointer))
}

fn split_bitcasts(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.lacks(CastOp::AddrSpaceCast) || cx.source > Release::V3_4 {
        return Ok(());
    }
    let concerns =
        |module: &Module, op, value, ty| op == CastOp::BitCast && changes_space(module, module.type_of(value), ty);
    rewrite_casts(cx.module, concerns, |module, value, ty| {
        let address_type = address_type(module, ty);
        let address = module.constants.expr(Op::Cast(CastOp::PtrToInt), Flags::NONE, address_type, &[value]);
        module.constants.expr(Op::Cast(CastOp::IntToPtr), Flags::NONE, ty, &[address])
    });
    cx.rewrite(Ops::BITCAST, |b, _, id| {
        let (value, ty) = (b.operand(id, 0), b.body[id].ty);
        if changes_space(b.module, b.type_of(value), ty) {
            let address_type = address_type(b.module, ty);
            b.body.operands_mut(id)[0] = b.cast(CastOp::PtrToInt, value, address_type);
            b.body[id].op = Op::Cast(CastOp::IntToPtr);
        }
        Ok(Edit::Keep)
    })
}

fn lower(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let casts = [
        (CastOp::PtrToAddr, Ops::PTR_TO_ADDR, CastOp::PtrToInt),
        (CastOp::AddrSpaceCast, Ops::ADDRSPACE_CAST, CastOp::BitCast),
    ];
    for (old, ops, new) in casts.into_iter().filter(|cast| !cx.options.target.has(cast.0)) {
        let note = |log: &mut crate::Log| {
            if new == CastOp::BitCast {
                log.warn("`addrspacecast` as `bitcast`");
            }
        };
        rewrite_casts(
            cx.module,
            |_, op, _, _| op == old,
            |module, value: Value, ty| {
                note(&mut cx.log);
                module.constants.expr(Op::Cast(new), Flags::NONE, ty, &[value])
            },
        );
        cx.rewrite(ops, |b, log, id| {
            note(log);
            b.body[id].op = Op::Cast(new);
            Ok(Edit::Keep)
        })?;
    }
    Ok(())
}
