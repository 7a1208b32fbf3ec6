//! Atomic operations as `cmpxchg` loops.

use llconv_ir::BinaryOp::{And, LShr, Or, Shl, Sub, Xor};
use llconv_ir::{
    Access, Align, BinaryOp, Builder, CastOp, DataLayout, Edit, InstId, Op, Ordering, Predicate, RmwOp, TypeId, Value,
};

use super::integers::{from_integer, integer_like, to_integer};
use super::replacements::replace;
use crate::{Context, Ops, Refusal};

/// Expands the operations on a float type, or on vectors of it, whatever the target has.
pub(crate) fn expand_operations_on(cx: &mut Context<'_>, float: TypeId) -> Result<(), Refusal> {
    let layout = cx.layouts().data_layout;
    cx.rewrite(Ops::ATOMIC_RMW, |b, log, id| match b.body[id].op {
        Op::AtomicRmw { op, access, .. } if is_float(op) && b.module.types.scalar(b.body[id].ty) == float => {
            let old = exchange_loop(b, &layout, id, op, access);
            Ok(replace(b, log, id, old))
        }
        _ => Ok(Edit::Keep),
    })
}

pub(crate) fn is_float(op: RmwOp) -> bool {
    op.keyword().starts_with('f')
}

pub(crate) fn exchange_loop(b: &mut Builder<'_>, layout: &DataLayout, id: InstId, op: RmwOp, access: Access) -> Value {
    let (ty, operand) = (b.body[id].ty, b.operand(id, 1));
    let int = integer_like(b, layout, ty);
    let pointer = b.pointing_to(b.operand(id, 0), int);
    let natural = Align::from_bytes((b.module.types.int_bits(int).unwrap_or(8) / 8).into());
    let first_read = Access { ordering: Ordering::Monotonic, align: access.align.or(natural), ..access };
    let guess = b.load(int, pointer, first_read);
    let (before, again, done) = (b.block(), b.new_block(), b.new_block());
    b.br(again);
    b.enter(again);
    let expected = b.phi(int, &[(guess, before)]);
    let old = from_integer(b, layout, expected.into(), ty);
    let new = compute(b, op, old, operand);
    let new = to_integer(b, layout, new);
    let exchange = Op::CmpXchg { access, failure: access.ordering.on_failure(), weak: false };
    let pair_type = b.module.types_mut().tuple(&[int, TypeId::I1]);
    let pair = b.emit(exchange, pair_type, &[pointer, expected.into(), new]).into();
    let (seen, succeeded) = (b.extract_value(pair, 0), b.extract_value(pair, 1));
    b.add_incoming(expected, seen, again);
    b.br_if(succeeded, done, again);
    b.enter(done);
    old
}

/// The aligned `i32` that an address lies in, and how many of its bits come before it if the lowest come first.
pub(crate) fn word_around(b: &mut Builder<'_>, pointer: Value) -> (Value, Value) {
    let address = b.cast(CastOp::PtrToInt, pointer, TypeId::I32);
    let (offset, zero) = (b.binary_with(And, address, 3), b.int_like(address, 0));
    let (back, shift) = (b.binary(Sub, zero, offset), b.binary_with(Shl, offset, 3));
    let word = b.gep(TypeId::I8, pointer, &[back]);
    (b.pointing_to(word, TypeId::I32), shift)
}

/// Exchanges the word around a narrow value, again for as long as only its neighbours were in the way.
pub(crate) fn exchange_within_word(b: &mut Builder<'_>, id: InstId, bits: u32) -> Value {
    let ((word, shift), narrow) = (word_around(b, b.operand(id, 0)), b.type_of(b.operand(id, 1)));
    let zero = b.int_like(shift, 0);
    let [expected, new, mask] = [b.operand(id, 1), b.operand(id, 2), b.int_like(shift, (1 << bits) - 1)].map(|value| {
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

fn compute(b: &mut Builder<'_>, op: RmwOp, old: Value, operand: Value) -> Value {
    let pick = |b: &mut Builder<'_>, predicate: Predicate| {
        let keeps = b.cmp(predicate, old, operand);
        b.select(keeps, old, operand)
    };
    match op {
        RmwOp::Xchg => operand,
        RmwOp::Add => b.binary(BinaryOp::Add, old, operand),
        RmwOp::Sub => b.binary(BinaryOp::Sub, old, operand),
        RmwOp::And => b.binary(BinaryOp::And, old, operand),
        RmwOp::Or => b.binary(BinaryOp::Or, old, operand),
        RmwOp::Xor => b.binary(BinaryOp::Xor, old, operand),
        RmwOp::FAdd => b.binary(BinaryOp::FAdd, old, operand),
        RmwOp::FSub => b.binary(BinaryOp::FSub, old, operand),
        RmwOp::Nand => {
            let both = b.binary(BinaryOp::And, old, operand);
            b.binary_with(BinaryOp::Xor, both, -1)
        }
        RmwOp::Max => pick(b, Predicate::Sgt),
        RmwOp::Min => pick(b, Predicate::Slt),
        RmwOp::UMax => pick(b, Predicate::Ugt),
        RmwOp::UMin => pick(b, Predicate::Ult),
        RmwOp::UIncWrap => {
            let (wraps, next) = (b.cmp(Predicate::Uge, old, operand), b.binary_with(BinaryOp::Add, old, 1));
            let zero = b.int_like(old, 0);
            b.select(wraps, zero, next)
        }
        RmwOp::UDecWrap => {
            // Zero steps to the largest number, so one comparison finds it too.
            let next = b.binary_with(BinaryOp::Sub, old, 1);
            let wraps = b.cmp(Predicate::Uge, next, operand);
            b.select(wraps, operand, next)
        }
        RmwOp::USubCond | RmwOp::USubSat => {
            let (fits, difference) = (b.cmp(Predicate::Uge, old, operand), b.binary(BinaryOp::Sub, old, operand));
            let otherwise = if op == RmwOp::USubSat { b.int_like(old, 0) } else { old };
            b.select(fits, difference, otherwise)
        }
        RmwOp::FMax | RmwOp::FMaximum | RmwOp::FMaximumNum => extreme(b, op == RmwOp::FMaximum, true, old, operand),
        RmwOp::FMin | RmwOp::FMinimum | RmwOp::FMinimumNum => extreme(b, op == RmwOp::FMinimum, false, old, operand),
    }
}

/// The larger or smaller of two floats, with -0.0 below 0.0.
fn extreme(b: &mut Builder<'_>, nan_wins: bool, larger: bool, old: Value, operand: Value) -> Value {
    let (beats, on_tie) = if larger { (Predicate::FOgt, Predicate::Sge) } else { (Predicate::FOlt, Predicate::Sle) };
    let (old_bits, operand_bits) = (b.as_bits(old), b.as_bits(operand));
    let (equal, sign_wins) = (b.cmp(Predicate::FOeq, old, operand), b.cmp(on_tie, old_bits, operand_bits));
    let tested = if nan_wins { old } else { operand };
    let (by_nan, by_value) = (b.cmp(Predicate::FUno, tested, tested), b.cmp(beats, old, operand));
    let by_sign = b.binary(BinaryOp::And, equal, sign_wins);
    let keeps = [by_value, by_sign].into_iter().fold(by_nan, |keeps, reason| b.binary(BinaryOp::Or, keeps, reason));
    b.select(keeps, old, operand)
}
