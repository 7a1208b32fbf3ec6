//! libNVVM has only relaxed `atomicrmw` and `cmpxchg`, on 32 and 64 bits.

use llconv_ir::BinaryOp::*;
use llconv_ir::{
    Access, Align, Builder, CastOp, Edit, InstId, Op, Ordering, Predicate, RmwOp, SyncScope, TypeId, Value,
};

use super::{ATOMIC, ORDERED_ACCESS, SEQUENTIAL};
use crate::build::atomic_loops::exchange_loop;
use crate::{Context, Ops, Refusal};

pub(super) fn lower(cx: &mut Context<'_>) -> Result<(), Refusal> {
    cx.rewrite(Ops::ATOMIC_RMW | Ops::CMPXCHG, |b, log, id| {
        let Some(&mut access) = b.body[id].op.access_mut() else { return Ok(Edit::Keep) };
        if access.ordering == Ordering::SeqCst {
            log.report(&SEQUENTIAL, "`seq_cst` on an atomic operation, which libNVVM takes for relaxed");
            return Ok(Edit::Keep);
        }
        let mut ordering = access.ordering;
        if let Op::CmpXchg { failure, .. } = &mut b.body[id].op
            && std::mem::replace(failure, Ordering::Monotonic) != Ordering::Monotonic
        {
            ordering = if ordering == Ordering::Release { Ordering::AcqRel } else { ordering.max(Ordering::Acquire) };
        }
        b.body[id].op.access_mut().into_iter().for_each(|access| access.ordering = Ordering::Monotonic);
        Ok(place_between_fences(b, id, ordering, access.scope))
    })?;
    let layout = cx.layouts().data_layout;
    cx.rewrite(Ops::ATOMIC_RMW, |b, log, id| {
        let (Op::AtomicRmw { op, access, .. }, ty) = (b.body[id].op, b.body[id].ty) else { return Ok(Edit::Keep) };
        let old = match (op, ty) {
            (RmwOp::FAdd, TypeId::FLOAT) => intrinsic(b, id, "add.f32", "f32"),
            (RmwOp::FAdd, TypeId::DOUBLE) => intrinsic(b, id, "add.f64", "f64"),
            (RmwOp::UIncWrap, TypeId::I32) => intrinsic(b, id, "inc.32", "i32"),
            (RmwOp::UDecWrap, TypeId::I32) => intrinsic(b, id, "dec.32", "i32"),
            (_, TypeId::I32 | TypeId::I64) if op != RmwOp::Nand && op <= RmwOp::UMin => return Ok(Edit::Keep),
            _ => exchange_loop(b, &layout, id, op, access),
        };
        log.applied(&ATOMIC);
        Ok(b.replace(id, old))
    })?;
    cx.rewrite(Ops::CMPXCHG, |b, _, id| match b.module.types.int_bits(b.type_of(b.operand(id, 1))) {
        Some(bits @ (8 | 16)) => {
            let pair = exchange_within_word(b, id, bits);
            Ok(b.replace(id, pair))
        }
        _ => Ok(Edit::Keep),
    })?;
    cx.rewrite(Ops::ATOMIC_LOAD_OR_STORE | Ops::FENCE, |b, log, id| {
        log.applied(&ORDERED_ACCESS);
        if let Op::Fence { scope, .. } = b.body[id].op {
            fence(b, scope);
            return Ok(Edit::Done);
        }
        let Some(access) = b.body[id].op.access_mut() else { return Ok(Edit::Keep) };
        let old = std::mem::replace(access, Access { volatile: true, ..Access::plain(access.align) });
        Ok(place_between_fences(b, id, old.ordering, old.scope))
    })
}

fn fence(b: &mut Builder<'_>, scope: SyncScope) {
    let name = match b.module.sync_scopes.get(usize::from(scope.0)).map(Vec::as_slice) {
        Some(b"singlethread" | b"block") => "llvm.nvvm.membar.cta",
        Some(b"cluster" | b"device") => "llvm.nvvm.membar.gl",
        _ => "llvm.nvvm.membar.sys",
    };
    b.call_named(name.as_bytes(), TypeId::VOID, &[]);
}

fn place_between_fences(b: &mut Builder<'_>, id: InstId, ordering: Ordering, scope: SyncScope) -> Edit {
    if matches!(ordering, Ordering::Release | Ordering::AcqRel | Ordering::SeqCst) {
        fence(b, scope);
    }
    b.place(id);
    if matches!(ordering, Ordering::Acquire | Ordering::AcqRel | Ordering::SeqCst) {
        fence(b, scope);
    }
    Edit::Done
}

fn intrinsic(b: &mut Builder<'_>, id: InstId, operation: &str, pointee: &str) -> Value {
    let (ty, operand) = (b.body[id].ty, b.operand(id, 1));
    let pointer = b.pointing_to(b.operand(id, 0), ty);
    let space = b.module.types.address_space(b.type_of(pointer)).unwrap_or(0);
    b.call_named(format!("llvm.nvvm.atomic.load.{operation}.p{space}{pointee}").as_bytes(), ty, &[pointer, operand])
        .into()
}

/// Exchanges the word around a narrow value, again for as long as only its neighbours were in the way.
fn exchange_within_word(b: &mut Builder<'_>, id: InstId, bits: u32) -> Value {
    let (pointer, narrow) = (b.operand(id, 0), b.type_of(b.operand(id, 1)));
    let address = b.cast(CastOp::PtrToInt, pointer, TypeId::I32);
    let (offset, zero) = (b.binary_with(And, address, 3), b.int_like(address, 0));
    let (back, shift) = (b.binary(Sub, zero, offset), b.binary_with(Shl, offset, 3));
    let word = b.gep(TypeId::I8, pointer, &[back]);
    let word = b.pointing_to(word, TypeId::I32);
    let [expected, new, mask] =
        [b.operand(id, 1), b.operand(id, 2), b.int_like(address, (1 << bits) - 1)].map(|value| {
            let wide = b.resize(value, TypeId::I32, false);
            b.binary(Shl, wide, shift)
        });
    let (others, before, again, done) = (b.binary_with(Xor, mask, -1), b.block(), b.new_block(), b.new_block());
    b.br(again);
    b.enter(again);
    let guess = b.phi(TypeId::I32, &[(zero, before)]);
    let operands = [word, b.binary(Or, guess.into(), expected), b.binary(Or, guess.into(), new)];
    let (mut op, pair_type) = (b.body[id].op, b.module.types_mut().tuple(&[TypeId::I32, TypeId::I1]));
    op.access_mut().into_iter().for_each(|access| access.align = Align::from_bytes(4));
    let pair = b.emit(op, pair_type, &operands).into();
    let (seen, succeeded) = (b.extract_value(pair, 0), b.extract_value(pair, 1));
    let neighbours = b.binary(And, seen, others);
    b.add_incoming(guess, neighbours, again);
    let guessed_wrong = b.cmp(Predicate::Ne, neighbours, guess.into());
    b.br_if(guessed_wrong, again, done);
    b.enter(done);
    let old = b.binary(LShr, seen, shift);
    let old = b.resize(old, narrow, false);
    b.build_aggregate(b.body[id].ty, &[old, succeeded])
}
