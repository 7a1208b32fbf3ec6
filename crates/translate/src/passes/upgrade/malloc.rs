//! `malloc` and `free` were instructions up to LLVM 2.6, and 2.7 still reads them.

use llconv_ir::{BinaryOp, CastOp, Edit, Flags, Op, TypeId};

use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    MALLOC: Rewritten "malloc" [..] case "malloc",
        "`malloc` and `free` instructions", "Calls to the C library.";
}

pub(crate) const PASS: Pass = Pass { name: "upgrade/malloc", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let pointer_bits = cx.layouts().data_layout.pointer_bits(0);
    cx.rewrite(Ops::MALLOC_OR_FREE, |b, log, id| {
        log.applied(&MALLOC);
        let (operand, ty) = (b.operand(id, 0), b.body[id].ty);
        let Op::Malloc { allocated } = b.body[id].op else {
            let bytes = b.pointing_to(operand, TypeId::I8);
            b.call_named(b"free", TypeId::VOID, &[bytes]);
            return Ok(Edit::Done);
        };
        let size_type = b.module.types_mut().int(pointer_bits);
        let (null, one) = (b.module.zero(ty), b.module.int(TypeId::I32, 1));
        let end = b.module.constants_mut().expr(Op::Gep { source: allocated }, Flags::NONE, ty, &[null, one]);
        let mut size = b.module.constants_mut().expr(Op::Cast(CastOp::PtrToInt), Flags::NONE, size_type, &[end]);
        if b.module.as_u64(operand) != Some(1) {
            let count = b.resize(operand, size_type, false);
            size = b.binary(BinaryOp::Mul, count, size);
        }
        let bytes = b.module.pointer_to(TypeId::I8, 0);
        let memory = b.call_named(b"malloc", bytes, &[size]);
        let object = b.bitcast(memory.into(), ty);
        Ok(b.replace(id, object))
    })
}
