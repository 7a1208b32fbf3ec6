//! Nothing unwinds on a GPU, and no block has an address.

use llconv_ir::{ConstantKind, Edit, Op, TypeId};

use super::UNSUPPORTED;
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    INVOKE: Rewritten "nvvm-invoke" [V7..] case "nvvm_forms",
        "for `nvvm`: `invoke`, landing pads and personalities", "Calls, as in LLVM's own back end.";
}

pub(super) const PASS: Pass = Pass { name: "nvvm/control-flow", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let ops = Ops::INVOKE | Ops::LANDING_PAD | Ops::RESUME | Ops::INDIRECT_BR | Ops::CALL_BR | Ops::FUNCLET;
    cx.rewrite(ops, |b, log, id| {
        log.applied(&INVOKE);
        match b.body[id].op {
            Op::Invoke(call) => {
                let mut operands = b.body.operands(id).to_vec();
                let mut branch = operands.split_off(operands.len() - 2);
                b.body[id].op = Op::Call(call);
                b.body.set_operands(id, &operands);
                b.body.retain_attachments(id, |attachment| attachment.kind != llconv_ir::KindId::PROF);
                b.place(id);
                // The edge to the pad stays, so that its phis do.
                branch.insert(0, b.module.int(TypeId::I1, 1));
                b.emit(Op::Br, TypeId::VOID, &branch);
                Ok(Edit::Done)
            }
            Op::LandingPad { .. } => Ok(Edit::Replace(b.module.undef(b.body[id].ty))),
            Op::Resume => {
                b.emit(Op::Unreachable, TypeId::VOID, &[]);
                Ok(Edit::Done)
            }
            other => Err(UNSUPPORTED.refuse_anywhere(format!("`{}`", other.keyword()))),
        }
    })?;
    cx.module.globals.all_mut().iter_mut().filter_map(|it| it.function_mut()).for_each(|it| it.personality = None);
    let mut constants = cx.module.constants.ids().map(|id| &cx.module.constants[id]);
    match constants.find(|constant| matches!(constant.kind, ConstantKind::BlockAddress(_))) {
        Some(address) => {
            let refusal = UNSUPPORTED.refuse_anywhere("`blockaddress`");
            Err(address.operands[0].as_global().into_iter().fold(refusal, |it, id| it.within(cx.module, id)))
        }
        None => Ok(()),
    }
}
