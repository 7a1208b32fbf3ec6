//! `addrspacecast`, from LLVM 3.4, and `ptrtoaddr`, from 22.

use llconv_ir::{CastOp, Edit, Flags, Op, Value};

use crate::build::constants::rewrite_casts;
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    PTR_TO_ADDR: Rewritten "ptrtoaddr" [..=V21] case "pointer_casts",
        "`ptrtoaddr`", "`ptrtoint`.";
    SPACE_CAST: PassedOn "addrspacecast" [..=V3_3] case "pointer_casts",
        "`addrspacecast`", "`bitcast`, which is right where the spaces share their addresses.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/pointer-casts", run: lower, rules: RULES };

fn lower(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let casts = [
        (CastOp::PtrToAddr, Ops::PTR_TO_ADDR, CastOp::PtrToInt),
        (CastOp::AddrSpaceCast, Ops::ADDRSPACE_CAST, CastOp::BitCast),
    ];
    for (old, ops, new) in casts.into_iter().filter(|cast| !cx.options.target.has(cast.0)) {
        let note = |log: &mut crate::Log| match new {
            CastOp::BitCast => log.report(&SPACE_CAST, "`addrspacecast` as `bitcast`, which changes no address"),
            _ => log.applied(&PTR_TO_ADDR),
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
