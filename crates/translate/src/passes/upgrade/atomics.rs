//! `llvm.atomic.*` and `llvm.memory.barrier`, to and from instructions.

use hashbrown::HashMap;
use llconv_ir::{Access, Edit, Feature, GlobalId, Op, Ordering, Releases, RmwOp, SyncScope, TypeId};

use crate::facts::readers::Reader;
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    INTRINSIC: Rewritten "atomic-intrinsic" [V3_0..] case "atomic_intrinsics",
        "`llvm.atomic.*` and `llvm.memory.barrier`", "Sequentially consistent instructions.";
    SIGNATURE: Refused "atomic-intrinsic-signature" [V3_0..] case "atomic_intrinsic_misdeclared",
        "`llvm.atomic.*` with the wrong arguments", "";
    PAIR: Rewritten "cmpxchg-to-pair" [V3_5..] case "atomic_intrinsics",
        "`cmpxchg` that returns only the old value", "`cmpxchg` and `extractvalue`.";
}

pub(crate) const PASS: Pass = Pass {
    name: "upgrade/atomics",
    run: |cx| {
        to_instructions(cx)?;
        to_pairs(cx)
    },
    rules: RULES,
};

const BARRIER: &[u8] = b"llvm.memory.barrier";

fn operation(name: &[u8]) -> Option<Op> {
    let access = Access { ordering: Ordering::SeqCst, ..Access::plain(None) };
    if name == BARRIER {
        return Some(Op::Fence { ordering: access.ordering, scope: SyncScope::SYSTEM });
    }
    let mut words = name.strip_prefix(b"llvm.atomic.")?.split(|&byte| byte == b'.');
    let op = match words.next()? {
        b"cmp" | b"lcs" => return Some(Op::CmpXchg { access, failure: access.ordering, weak: false }),
        b"swap" => RmwOp::Xchg,
        b"las" => RmwOp::Add,
        b"lss" => RmwOp::Sub,
        b"load" => RmwOp::from_keyword(words.next()?)
            .filter(|&op| op.releases().first == Releases::from(Feature::Atomics).first)?,
        _ => return None,
    };
    Some(Op::AtomicRmw { op, access, elementwise: false })
}

fn to_instructions(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.lacks(Feature::Atomics) || !cx.source.has(Reader::UpgradesEarlyIntrinsics) {
        return Ok(());
    }
    let declared = cx.module.globals.iter().filter_map(|(id, global)| Some((id, operation(global.name())?)));
    let operations: HashMap<GlobalId, Op> = declared.collect();
    if operations.is_empty() {
        return Ok(());
    }
    cx.log.applied(&INTRINSIC);
    cx.rewrite(Ops::CALL, |b, _, id| {
        let Some(&op) = b.operand(id, 0).as_global().and_then(|callee| operations.get(&callee)) else {
            return Ok(Edit::Keep);
        };
        let (ty, mut operands) = (b.body[id].ty, b.body.operands(id)[1..].to_vec());
        match (op, operands.len()) {
            (Op::Fence { .. }, _) if ty == TypeId::VOID => operands.clear(),
            (Op::CmpXchg { .. }, 3) | (Op::AtomicRmw { .. }, 2) => operands[0] = b.pointing_to(operands[0], ty),
            _ => return Err(SIGNATURE.refuse_anywhere("an atomic intrinsic with the wrong signature")),
        }
        b.body[id].op = op;
        b.body.set_operands(id, &operands);
        Ok(Edit::Keep)
    })?;
    cx.module.globals.remove(&operations.into_keys().collect::<Vec<_>>());
    Ok(())
}

fn to_pairs(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.lacks(Feature::CmpXchgPair) {
        return Ok(());
    }
    cx.rewrite(Ops::CMPXCHG, |b, log, id| {
        let ty = b.body[id].ty;
        if b.module.types.struct_body(ty).is_some() {
            return Ok(Edit::Keep);
        }
        log.applied(&PAIR);
        let (pair, operands) = (b.module.types_mut().tuple(&[ty, TypeId::I1]), b.body.operands(id).to_vec());
        let exchange = b.emit(b.body[id].op, pair, &operands);
        b.body[id].op = Op::ExtractValue;
        b.body.set_operands(id, &[exchange.into(), llconv_ir::Value::index(0).unwrap_or(llconv_ir::Value::ABSENT)]);
        Ok(Edit::Keep)
    })
}
