//! Operand bundles, from LLVM 3.8, and the markers on calls.

use llconv_ir::{Body, Edit, InstId, Module, Op, Release, TailKind, Value, ValueKind};

use crate::{Context, Ops, Pass, Refusal, old_rules};

pub(crate) const PASS: Pass = Pass {
    name: "lower/calls",
    run,
    rules: &[],
    old_rules: old_rules! {
        "operand bundles on `llvm.assume`" [..=V10] Dropped "",
        "`kcfi` bundles" [..=V15] Dropped "The call goes unchecked.",
        "other operand bundles that the target does not know" [..=V21] Refused "",
        "`notail`" [..=V3_7] Dropped "",
        "`musttail`" [..=V3_4] Refused "",
        "calling conventions that the target lacks" [..] Refused "",
    },
};

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let target = cx.target;
    let assume = cx.module.globals.find(b"llvm.assume");
    let has_kcfi = || {
        let mut groups = cx.module.globals.bodies().flat_map(|(_, body)| body.groups.values());
        groups.any(|group| cx.module.bundle_tags.get(group.tag as usize).is_some_and(|tag| tag == b"kcfi"))
    };
    let loses_bundles = (target < Release::V11 && assume.is_some()) || (target < Release::V16 && has_kcfi());
    if target.has(TailKind::NoTail) && !loses_bundles {
        return Ok(());
    }
    let is_wanted = |_: &Module, body: &Body, id: InstId| {
        let is_bundle = |operand: &Value| matches!(operand.kind(), ValueKind::Bundle(_));
        (!body.groups.is_empty() && body.operands(id).iter().any(is_bundle))
            || (!target.has(TailKind::NoTail)
                && body[id].op.call().is_some_and(|call| call.tail == Some(TailKind::NoTail)))
    };
    cx.rewrite_where(Ops::ANY_CALL, is_wanted, |b, log, id| {
        let Some(call) = b.body[id].op.call_mut() else { return Ok(Edit::Keep) };
        if call.tail.take_if(|tail| *tail == TailKind::NoTail && !target.has(*tail)).is_some() {
            log.dropped("`notail`");
        }
        let assumes = matches!(b.body[id].op, Op::Call(_)) && assume.map(Value::from) == Some(b.operand(id, 0));
        let lost = |operand: Value| {
            let ValueKind::Bundle(group) = operand.kind() else { return None };
            match &b.module.bundle_tags[b.body.groups[group].tag as usize][..] {
                _ if assumes && target < Release::V11 => Some("operand bundle on `llvm.assume`"),
                b"kcfi" if target < Release::V16 => Some("`kcfi` bundle"),
                _ => None,
            }
        };
        let operands = b.body.operands(id);
        if operands.iter().any(|&operand| lost(operand).is_some()) {
            operands.iter().filter_map(|&operand| lost(operand)).for_each(|construct| log.dropped(construct));
            let kept: Vec<Value> = operands.iter().copied().filter(|&operand| lost(operand).is_none()).collect();
            b.body.set_operands(id, &kept);
        }
        Ok(Edit::Keep)
    })
}
