//! `addrspacecast`, from LLVM 3.4, and `ptrtoaddr`, from 22.

use llconv_ir::{CastOp, Edit, Flags, Op, Value};

use crate::build::constants::rewrite_casts;
use crate::{Context, Ops, Pass, Refusal, old_rules};

pub(crate) const PASS: Pass = Pass {
    name: "lower/pointer-casts",
    run: lower,
    rules: &[],
    old_rules: old_rules! {
        "`ptrtoaddr`" [..=V21] Rewritten "`ptrtoint`.",
        "`addrspacecast`" [..=V3_3] PassedOn "`bitcast`, which is right where the spaces share their addresses.",
    },
};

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
