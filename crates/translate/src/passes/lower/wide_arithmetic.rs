//! Operations on integers that are wider than the target's back end can handle.

use llconv_ir::BinaryOp::{self, AShr, Add, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
use llconv_ir::CastOp::{FpToSi, FpToUi, SiToFp, UiToFp};
use llconv_ir::{Body, Builder, Edit, FloatKind, InstId, Module, Op, Predicate, Type, TypeId, Value, limits};

use crate::build::float_bits::{float_to_int, int_to_float};
use crate::build::numbers::Numbers;
use crate::build::replacements::replace;
use crate::facts::back_ends::{BackEnd, BackEndFeature};
use crate::rule::{Rewritten, Rule};
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    DIVISION: Rewritten "wide-division" [..=V22] case "wide_arithmetic",
        "division of integers that are too wide for the back end", "A loop over their bits.";
    MULTIPLICATION: Rewritten "wide-multiplication" [..=V22] case "wide_arithmetic",
        "multiplication of integers that are too wide for the back end", "Word by word, up to 2,048 bits.";
    CONVERSION: Rewritten "wide-conversion" [..=V22] case "wide_conversions",
        "casts between floats and integers that are too wide for the back end", "Integer instructions.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/wide-arithmetic", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let types = &cx.module.types;
    let wide: Vec<TypeId> = types.ids().filter(|&ty| matches!(types[types.scalar(ty)], Type::Int(65..))).collect();
    if wide.is_empty() {
        return Ok(());
    }
    let pointer_bits = cx.layouts().data_layout.pointer_bits(0);
    let (back_end, types) = (BackEnd::new(cx.route(), cx.triple(), pointer_bits), &cx.module.types);
    let fails_on_bfloat =
        cx.loses(BackEndFeature::BFloatToWideIntegers) && types.find(&Type::Float(FloatKind::BFloat)).is_some();
    let [products, quotients, casts] = ["mul", "div", "convert"].map(|operation| -> Vec<TypeId> {
        wide.iter().copied().filter(|&ty| !back_end.compiles(types, operation, ty)).collect()
    });
    if [&products, &quotients, &casts].iter().all(|failing| failing.is_empty()) && !fails_on_bfloat {
        return Ok(());
    }
    let is_wanted = |module: &Module, body: &Body, id: InstId| {
        let (types, result) = (&module.types, body[id].ty);
        let operand = || module.type_in(body, body.operands(id)[0]);
        let is_among = |failing: &[TypeId], ty: TypeId| failing.binary_search(&ty).is_ok();
        let cannot_cast = |int: TypeId, float: TypeId| {
            let is_bfloat = types.float_kind(types.scalar(float)) == Some(FloatKind::BFloat);
            is_among(if is_bfloat && fails_on_bfloat { &wide } else { &casts }, int)
        };
        match body[id].op {
            Op::Binary(Mul) => is_among(&products, result),
            Op::Binary(UDiv | URem | SDiv | SRem) => is_among(&quotients, result),
            Op::Cast(SiToFp | UiToFp) => cannot_cast(operand(), result),
            Op::Cast(FpToSi | FpToUi) => cannot_cast(result, operand()),
            _ => false,
        }
    };
    let i128 = cx.module.types.int(128);
    let word = if back_end.compiles(&cx.module.types, "mul", i128) { 64 } else { 32 };
    cx.rewrite_where(Ops::BINARY | Ops::OTHER_CAST, is_wanted, |b, log, id| {
        let (ty, operands) = (b.body[id].ty, b.body.operands(id).to_vec());
        let Some((rule, result)) = expand(b, b.body[id].op, ty, &operands, word) else { return Ok(Edit::Keep) };
        log.applied(rule);
        Ok(replace(b, log, id, result))
    })
}

/// None for what is left to the back end after all.
fn expand(
    b: &mut Builder<'_>,
    op: Op,
    ty: TypeId,
    operands: &[Value],
    word: u32,
) -> Option<(&'static Rule<Rewritten>, Value)> {
    let (source, scalar, bits) = (b.type_of(operands[0]), b.module.types.scalar(ty), b.bits(ty));
    let float = b.kind(ty).or(b.kind(source)).filter(|&kind| kind != FloatKind::PpcFp128);
    let rule = match op {
        Op::Binary(Mul) if bits > limits::PRODUCT_BITS => return None,
        Op::Binary(Mul) => &MULTIPLICATION,
        Op::Binary(_) => &DIVISION,
        _ if bits.max(b.bits(source)) > limits::EXPANDED_WIDTH => return None,
        _ => float.map(|_| &CONVERSION)?,
    };
    let result = b.by_lanes(ty, operands, |b, x| {
        Some(match op {
            Op::Binary(Mul) => multiply(b, x[0], x[1], bits, word),
            Op::Binary(op) => divide_any_width(b, op, x[0], x[1]),
            Op::Cast(op @ (SiToFp | UiToFp)) => int_to_float(b, x[0], op == SiToFp, float?, scalar),
            _ => float_to_int(b, x[0], float?, scalar),
        })
    });
    Some((rule, result?))
}

/// The oldest back ends miscompile the loop unless its width is a power of two.
fn divide_any_width(b: &mut Builder<'_>, op: BinaryOp, left: Value, right: Value) -> Value {
    let (ty, signed) = (b.type_of(left), matches!(op, SDiv | SRem));
    let bits = Some(b.bits(ty).next_power_of_two()).filter(|&wide| wide <= 1 << 22).unwrap_or(b.bits(ty));
    let wide = b.module.types_mut().int(bits);
    let (left, right) = (b.resize(left, wide, signed), b.resize(right, wide, signed));
    let result = divide(b, op, left, right, bits);
    b.resize(result, ty, signed)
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
