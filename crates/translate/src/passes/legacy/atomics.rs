//! Before LLVM 3.0 atomic operations are `llvm.atomic.*` and `llvm.memory.barrier`.

use llconv_ir::{Access, Builder, Edit, Feature, InstId, Op, Ordering, RmwOp, TypeId, Value};

use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    ATOMICS: Rewritten "atomics-to-intrinsics" [..=V2_9] case "compare_exchange",
        "atomic instructions", "`llvm.atomic.*` or volatile accesses, between barriers.";
}

const BARRIER: &[u8] = b"llvm.memory.barrier";

pub(crate) const PASS: Pass = Pass { name: "legacy/atomics", run: from_instructions, rules: RULES };

fn from_instructions(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !cx.lacks(Feature::Atomics) {
        return Ok(());
    }
    let word_bits = cx.layouts().data_layout.pointer_bits(0);
    cx.rewrite(Ops::ANY_ATOMIC, |b, log, id| {
        log.applied(&ATOMICS);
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
