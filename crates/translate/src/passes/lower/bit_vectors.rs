//! Vectors whose elements are no machine words, such as masks. Old back ends do not pack them as the IR says.

use llconv_ir::BinaryOp::{LShr, Or, SRem, Shl, URem};
use llconv_ir::{Body, Builder, Edit, InstId, Module, Op, TypeId, Value, limits};

use crate::build::members::{odd_lanes, select_lane};
use crate::build::numbers::Numbers;
use crate::build::replacements::replace;
use crate::facts::back_ends::BackEndFeature;
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    PACKED: Rewritten "bit-vector" [..=V10] case "bit_vectors",
        "`bitcast`, `load` and `store` of vectors such as `<16 x i1>` and `<8 x i24>`", "Packed lane by lane.";
    INDEXED: Rewritten "odd-lane-index" [..=V18] case "odd_lane_index",
        "a variable index into a vector such as `<4 x i33>`", "A `select` for each lane.";
    REMAINDER: Rewritten "bit-remainder" [V11..=V12] case "bit_remainder", "`urem` and `srem` of vectors of `i1`", "Zero.";
    MEMBER: Rewritten "mask-member" [V9..=V10] case "bit_overflow",
        "`extractvalue` of a vector of `i1` that was just inserted, on x86", "That vector.";
    CAST: Rewritten "odd-vector-cast" [V3_9..=V3_9] case "odd_vector_cast",
        "other casts of vectors such as `<3 x i12>` and `<3 x i8>`", "One for each lane.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/bit-vectors", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.route().is_assembly {
        return Ok(());
    }
    if !cx.lacks(BackEndFeature::FailsOnOddCasts) {
        cast_by_lanes(cx)?;
    }
    let types = &cx.module.types;
    if !INDEXED.covers(cx.target) || !types.ids().any(|ty| odd_lanes(types, ty).is_some()) {
        return Ok(());
    }
    if cx.lacks(BackEndFeature::IndexesOddLanes) {
        select_indexed(cx)?;
    }
    if !cx.lacks(BackEndFeature::WrongBitRemainders) {
        fold_remainders(cx)?;
    }
    if cx.triple().is_x86() && !cx.lacks(BackEndFeature::X86ConfusesMasks) {
        forward_masks(cx)?;
    }
    if cx.lacks(BackEndFeature::PackedVectors) { pack(cx) } else { Ok(()) }
}

/// Wider lanes would not do, since the optimiser narrows them again.
fn select_indexed(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let is_wanted = |module: &Module, body: &Body, id: InstId| {
        let (Op::ExtractElement | Op::InsertElement, &[vector, .., index]) = (body[id].op, body.operands(id)) else {
            return false;
        };
        !index.is_constant() && odd_lanes(&module.types, module.type_in(body, vector)).is_some_and(|(_, bits)| bits > 8)
    };
    cx.rewrite_where(Ops::ELEMENT, is_wanted, |b, log, id| {
        log.applied(&INDEXED);
        Ok(select_lane(b, id).map_or(Edit::Keep, |result| replace(b, log, id, result)))
    })
}

fn fold_remainders(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let is_wanted = |module: &Module, body: &Body, id: InstId| {
        matches!(body[id].op, Op::Binary(URem | SRem)) && matches!(odd_lanes(&module.types, body[id].ty), Some((_, 1)))
    };
    cx.rewrite_where(Ops::BINARY, is_wanted, |b, log, id| {
        log.applied(&REMAINDER);
        let zero = b.module.zero(b.body[id].ty);
        Ok(replace(b, log, id, zero))
    })
}

/// Arithmetic with overflow is expanded into such a pair.
fn forward_masks(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let inserted = |body: &Body, id: InstId| {
        let insertion = |&id: &InstId| body.operands(id)[0].as_inst().filter(|&id| body[id].op == Op::InsertValue);
        let mut insertions = std::iter::successors(insertion(&id), insertion).take(limits::SPLIT_MEMBERS as usize);
        let found = insertions.find(|&other| body.operands(other)[2] == body.operands(id)[1])?;
        (body.operands(found)[2..] == body.operands(id)[1..]).then(|| body.operands(found)[1])
    };
    let is_wanted = |module: &Module, body: &Body, id: InstId| {
        body[id].op == Op::ExtractValue && matches!(odd_lanes(&module.types, body[id].ty), Some((_, 1)))
    };
    cx.rewrite_where(Ops::MEMBER, is_wanted, |b, log, id| {
        let Some(mask) = inserted(b.body, id) else { return Ok(Edit::Keep) };
        log.applied(&MEMBER);
        Ok(Edit::Replace(mask))
    })
}

fn cast_by_lanes(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let is_wanted = |module: &Module, body: &Body, id: InstId| {
        let is_odd = |ty| {
            module.types.lanes(ty).is_some_and(|lanes| !lanes.count.is_power_of_two())
                && matches!(module.types.int_bits(module.types.scalar(ty)), Some(2..))
        };
        Ops::of(&body[id].op).intersects(Ops::OTHER_CAST)
            && (is_odd(body[id].ty) || is_odd(module.type_in(body, body.operands(id)[0])))
    };
    cx.rewrite_where(Ops::OTHER_CAST, is_wanted, |b, log, id| {
        log.applied(&CAST);
        let (op, ty, operand) = (b.body[id].op, b.body[id].ty, b.operand(id, 0));
        let scalar = b.module.types.scalar(ty);
        let result = b.by_lanes(ty, &[operand], |b, lane| Some(b.emit(op, scalar, lane).into()));
        Ok(result.map_or(Edit::Keep, |result| replace(b, log, id, result)))
    })
}

fn pack(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let big_endian = cx.layouts().data_layout.big_endian;
    let is_wanted = |module: &Module, body: &Body, id: InstId| vector_of(module, body, id).is_some();
    let mask_lanes = std::mem::take(&mut cx.mask_lanes);
    cx.rewrite_where(Ops::BITCAST | Ops::LOAD | Ops::STORE, is_wanted, |b, log, id| {
        if let (Op::Cast(_), Some((lanes @ (8 | 16 | 32 | 64), 1))) = (b.body[id].op, vector_of(b.module, b.body, id))
            && mask_lanes.get(&b.function).is_some_and(|&most| lanes <= most)
        {
            return Ok(Edit::Keep);
        }
        log.applied(&PACKED);
        Ok(rewrite(b, id, big_endian).map_or(Edit::Keep, |result| replace(b, log, id, result)))
    })
}

/// The shape of the vector that an instruction casts, loads or stores.
#[inline]
fn vector_of(module: &Module, body: &Body, id: InstId) -> Option<(u32, u32)> {
    if !Ops::of(&body[id].op).intersects(Ops::BITCAST | Ops::LOAD | Ops::STORE) {
        return None;
    }
    odd_lanes(&module.types, body[id].ty).or(odd_lanes(&module.types, module.type_in(body, body.operands(id)[0])))
}

fn rewrite(b: &mut Builder<'_>, id: InstId, big_endian: bool) -> Option<Value> {
    let (count, bits) = vector_of(b.module, b.body, id)?;
    let (op, first, ty) = (b.body[id].op, b.operand(id, 0), b.body[id].ty);
    let packing = Packing { int: b.module.types_mut().int(count * bits), big_endian };
    let packed = match op {
        Op::Load(access) => b.load(packing.int, first, access),
        _ => packing.pack(b, first),
    };
    Some(match op {
        Op::Store(access) => b.store(packed, b.operand(id, 1), access).into(),
        _ => packing.unpack(b, packed, ty),
    })
}

#[derive(Clone, Copy)]
struct Packing {
    /// As wide as the whole vector.
    int: TypeId,
    big_endian: bool,
}

impl Packing {
    fn shift(self, lane: u32, (count, bits): (u32, u32)) -> i64 {
        (if self.big_endian { count - 1 - lane } else { lane } * bits).into()
    }

    fn pack(self, b: &mut Builder<'_>, value: Value) -> Value {
        let Some(shape) = odd_lanes(&b.module.types, b.type_of(value)) else { return b.bitcast(value, self.int) };
        (0..shape.0).fold(b.module.zero(self.int), |packed, lane| {
            let element = b.extract_element(value, lane);
            let wide = b.resize(element, self.int, false);
            let placed = b.binary_with(Shl, wide, self.shift(lane, shape));
            b.binary(Or, packed, placed)
        })
    }

    fn unpack(self, b: &mut Builder<'_>, packed: Value, ty: TypeId) -> Value {
        let Some(shape) = odd_lanes(&b.module.types, ty) else { return b.bitcast(packed, ty) };
        (0..shape.0).fold(b.module.undef(ty), |vector, lane| {
            let shifted = b.binary_with(LShr, packed, self.shift(lane, shape));
            let element = b.resize(shifted, b.module.types.scalar(ty), false);
            b.insert_element(vector, element, lane)
        })
    }
}
