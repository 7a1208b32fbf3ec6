//! `llvm.atomic.*` and `llvm.memory.barrier`, to and from instructions.

use hashbrown::HashMap;
use llconv_ir::{
    Access, Builder, Edit, Feature, GlobalId, InstId, Op, Ordering, Release, RmwOp, SyncScope, TypeId, Value,
};

use crate::{Context, Ops, Refusal};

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
        b"load" => RmwOp::from_keyword(words.next()?).filter(|&op| Release::V3_0.has(op))?,
        _ => return None,
    };
    Some(Op::AtomicRmw { op, access, elementwise: false })
}

pub(super) fn to_instructions(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.lacks(Feature::Atomics) || cx.source > Release::V3_0 {
        return Ok(());
    }
    let declared = cx.module.globals.iter().filter_map(|(id, global)| Some((id, operation(global.name())?)));
    let operations: HashMap<GlobalId, Op> = declared.collect();
    if operations.is_empty() {
        return Ok(());
    }
    cx.rewrite(Ops::CALL, |b, _, id| {
        let Some(&op) = b.operand(id, 0).as_global().and_then(|callee| operations.get(&callee)) else {
            return Ok(Edit::Keep);
        };
        let (ty, mut operands) = (b.body[id].ty, b.body.operands(id)[1..].to_vec());
        match (op, operands.len()) {
            (Op::Fence { .. }, _) if ty == TypeId::VOID => operands.clear(),
            (Op::CmpXchg { .. }, 3) | (Op::AtomicRmw { .. }, 2) => operands[0] = b.pointing_to(operands[0], ty),
            _ => return Err(Refusal::anywhere("an atomic intrinsic with the wrong signature")),
        }
        b.body[id].op = op;
        b.body.set_operands(id, &operands);
        Ok(Edit::Keep)
    })?;
    cx.module.globals.remove(&operations.into_keys().collect::<Vec<_>>());
    Ok(())
}

pub(super) fn from_instructions(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !cx.lacks(Feature::Atomics) {
        return Ok(());
    }
    let word_bits = cx.layouts().data_layout.pointer_bits(0);
    cx.rewrite(Ops::ANY_ATOMIC, |b, _, id| {
        let Some(access) = b.body[id].op.access_mut().copied() else {
            barrier(b);
            return Ok(Edit::Done);
        };
        let is_ordered = access.ordering > Ordering::Monotonic;
        if is_ordered {
            barrier(b);
        }
        let edit = unordered(b, id, access, word_bits);
        if is_ordered {
            barrier(b);
        }
        Ok(edit)
    })
}

fn barrier(b: &mut Builder<'_>) {
    let (yes, no) = (b.module.int(TypeId::I1, 1), b.module.int(TypeId::I1, 0));
    b.call_named(BARRIER, TypeId::VOID, &[yes, yes, yes, yes, no]);
}

fn unordered(b: &mut Builder<'_>, id: InstId, access: Access, word_bits: u32) -> Edit {
    let operands = b.body.operands(id).to_vec();
    let is_store = matches!(b.body[id].op, Op::Store(_));
    let ty = if is_store { b.type_of(operands[0]) } else { b.body[id].ty };
    let result = match b.body[id].op {
        Op::CmpXchg { .. } => call(b, "cmp.swap", ty, &operands),
        Op::AtomicRmw { op: RmwOp::Xchg, .. } => call(b, "swap", ty, &operands),
        Op::AtomicRmw { op, .. } => call(b, &format!("load.{}", op.keyword()), ty, &operands),
        // An aligned word is read and written in one piece.
        _ if b.module.types.int_bits(ty) <= Some(word_bits) => {
            let volatile = Access { volatile: true, ..Access::plain(access.align) };
            b.body[id].op.access_mut().into_iter().for_each(|access| *access = volatile);
            b.place(id);
            return Edit::Done;
        }
        Op::Store(_) => {
            call(b, "swap", ty, &[operands[1], operands[0]]);
            return Edit::Done;
        }
        _ => {
            let zero = b.module.zero(ty);
            call(b, "cmp.swap", ty, &[operands[0], zero, zero])
        }
    };
    b.replace(id, result)
}

fn call(b: &mut Builder<'_>, operation: &str, ty: TypeId, arguments: &[Value]) -> Value {
    let bits = b.module.types.int_bits(ty).unwrap_or(0);
    let space = b.module.types.address_space(b.type_of(arguments[0])).unwrap_or(0);
    b.call_named(format!("llvm.atomic.{operation}.i{bits}.p{space}i{bits}").as_bytes(), ty, arguments).into()
}
