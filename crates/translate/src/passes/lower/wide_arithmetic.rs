//! Back ends multiply integers of more than two words from LLVM 3.9, and divide them from 16.

use llconv_ir::BinaryOp::{self, AShr, Add, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
use llconv_ir::{Body, Builder, Edit, InstId, Module, Op, Predicate, Release, TypeId, Value, limits};

use crate::{Context, Ops, Pass, Refusal, old_rules};

pub(crate) const PASS: Pass = Pass {
    name: "lower/wide-arithmetic",
    run,
    rules: &[],
    old_rules: old_rules! {
        "division of integers wider than two words" [..=V15] Rewritten "A loop over their bits.",
        "multiplication of integers wider than two words" [..=V3_8] Rewritten "Word by word, up to 2,048 bits.",
    },
};

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let crosses = |release: Release| cx.target < release && release <= cx.source;
    let (multiplies, divides) = (crosses(Release::V3_9), crosses(Release::V16));
    let word = cx.layouts().data_layout.pointer_bits(0).clamp(32, 64);
    let is_wide = |ty: &llconv_ir::Type| matches!(*ty, llconv_ir::Type::Int(bits) if bits > 2 * word);
    if !(multiplies || divides) || !cx.has_type(is_wide) {
        return Ok(());
    }
    let is_wanted = |module: &Module, body: &Body, id: InstId| {
        matches!(body[id].op, Op::Binary(_)) && is_wide(&module.types[body[id].ty])
    };
    cx.rewrite_where(Ops::BINARY, is_wanted, |b, _, id| {
        let (left, right) = (b.operand(id, 0), b.operand(id, 1));
        let bits = b.module.types.int_bits(b.body[id].ty).filter(|&bits| bits > 2 * word);
        let result = match (b.body[id].op, bits) {
            (Op::Binary(Mul), Some(bits @ ..=limits::PRODUCT_BITS)) if multiplies => {
                multiply(b, left, right, bits, word)
            }
            (Op::Binary(op @ (UDiv | URem | SDiv | SRem)), Some(bits)) if divides => {
                // LLVM 3.8 miscompiles the loop at other widths.
                let bits = Some(bits.next_power_of_two()).filter(|&wide| wide <= 1 << 22).unwrap_or(bits);
                let (ty, signed) = (b.module.types_mut().int(bits), matches!(op, SDiv | SRem));
                let (left, right) = (b.resize(left, ty, signed), b.resize(right, ty, signed));
                let wide = divide(b, op, left, right, bits);
                b.resize(wide, b.body[id].ty, signed)
            }
            _ => return Ok(Edit::Keep),
        };
        Ok(b.replace(id, result))
    })
}

/// Each word of a number, zero-extended to two.
fn words(b: &mut Builder<'_>, value: Value, bits: u32, word: u32) -> Vec<Value> {
    let (single, double) = (b.module.types_mut().int(word), b.module.types_mut().int(2 * word));
    let extract = |shift: u32| {
        let shifted = b.binary_with(LShr, value, shift.into());
        let low = b.resize(shifted, single, false);
        b.resize(low, double, false)
    };
    (0..bits).step_by(word as usize).map(extract).collect()
}

fn multiply(b: &mut Builder<'_>, left: Value, right: Value, bits: u32, word: u32) -> Value {
    let (ty, lefts, rights) = (b.type_of(left), words(b, left, bits, word), words(b, right, bits, word));
    let mut sum = b.module.zero(ty);
    for (first, &left) in lefts.iter().enumerate() {
        for (place, &right) in (first..lefts.len()).zip(&rights) {
            let product = b.binary(Mul, left, right);
            let product = b.resize(product, ty, false);
            let placed = b.binary_with(Shl, product, place as i64 * i64::from(word));
            sum = b.binary(Add, sum, placed);
        }
    }
    sum
}

/// Negates where `sign` is all ones.
fn with_sign(b: &mut Builder<'_>, value: Value, sign: Value) -> Value {
    let flipped = b.binary(Xor, value, sign);
    b.binary(Sub, flipped, sign)
}

fn divide(b: &mut Builder<'_>, op: BinaryOp, left: Value, right: Value, bits: u32) -> Value {
    if matches!(op, UDiv | URem) {
        let (quotient, remainder) = long_division(b, left, right, bits);
        return if op == UDiv { quotient } else { remainder };
    }
    let [left_sign, right_sign] = [left, right].map(|value| b.binary_with(AShr, value, i64::from(bits) - 1));
    let (left, right) = (with_sign(b, left, left_sign), with_sign(b, right, right_sign));
    let (quotient, remainder) = long_division(b, left, right, bits);
    if op == SRem {
        return with_sign(b, remainder, left_sign);
    }
    let sign = b.binary(Xor, left_sign, right_sign);
    with_sign(b, quotient, sign)
}

/// The dividend's bits leave at the top as the quotient's enter at the bottom.
fn long_division(b: &mut Builder<'_>, dividend: Value, divisor: Value, bits: u32) -> (Value, Value) {
    let (ty, before, again, done) = (b.type_of(dividend), b.block(), b.new_block(), b.new_block());
    let (zero, steps) = (b.module.zero(ty), b.module.int(TypeId::I32, bits.into()));
    b.br(again);
    b.enter(again);
    let phis = [dividend, zero, steps].map(|start| b.phi(b.type_of(start), &[(start, before)]));
    let [digits, rest, steps] = phis.map(Value::from);
    let (top, doubled) = (b.binary_with(LShr, digits, i64::from(bits) - 1), b.binary_with(Shl, rest, 1));
    let trial = b.binary(Or, doubled, top);
    let (fits, reduced) = (b.cmp(Predicate::Uge, trial, divisor), b.binary(Sub, trial, divisor));
    let (shifted, digit) = (b.binary_with(Shl, digits, 1), b.resize(fits, ty, false));
    let next = [b.binary(Or, shifted, digit), b.select(fits, reduced, trial), b.binary_with(Sub, steps, 1)];
    phis.into_iter().zip(next).for_each(|(phi, value)| b.add_incoming(phi, value, again));
    let is_done = b.cmp_with(Predicate::Eq, next[2], 0);
    b.br_if(is_done, done, again);
    b.enter(done);
    (next[0], next[1])
}
