//! Vectors whose elements are no machine words, such as masks. Old back ends do not pack them as the IR says.

use llconv_ir::BinaryOp::{LShr, Or, Shl};
use llconv_ir::{Body, Builder, Edit, InstId, Module, Op, TypeId, Types, Value, limits};

use crate::build::numbers::Numbers;
use crate::build::replacements::replace;
use crate::facts::back_ends::BackEndFeature;
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    PACKED: Rewritten "bit-vector" [..=V10] case "bit_vectors",
        "`bitcast`, `load` and `store` of vectors such as `<16 x i1>` and `<8 x i24>`", "Packed lane by lane.";
    INDEXED: Rewritten "odd-lane-index" [..=V18] case "odd_lane_index",
        "a variable index into a vector such as `<4 x i33>`", "Its lanes are widened for that.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/bit-vectors", run, rules: RULES };

/// The lanes of such a vector, and the bits of each. Those of 80 bits come of `x86_fp80`, which does not pack either.
fn shape(types: &Types, ty: TypeId) -> Option<(u32, u32)> {
    let lanes = types.lanes(ty).filter(|lanes| !lanes.scalable && lanes.count <= limits::PACKED_LANES)?;
    Some((lanes.count, types.int_bits(types.scalar(ty)).filter(|bits| !matches!(bits, 8 | 16 | 32 | 64 | 80 | 128..))?))
}

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let types = &cx.module.types;
    if cx.route().is_assembly || !INDEXED.covers(cx.target) || !types.ids().any(|ty| shape(types, ty).is_some()) {
        return Ok(());
    }
    if cx.lacks(BackEndFeature::IndexesOddLanes) {
        widen_indexed(cx)?;
    }
    if cx.lacks(BackEndFeature::PackedVectors) { pack(cx) } else { Ok(()) }
}

fn widen_indexed(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let is_wanted = |module: &Module, body: &Body, id: InstId| {
        let (Op::ExtractElement | Op::InsertElement, &[vector, .., index]) = (body[id].op, body.operands(id)) else {
            return false;
        };
        !index.is_constant() && shape(&module.types, module.type_in(body, vector)).is_some_and(|(_, bits)| bits > 8)
    };
    cx.rewrite_where(Ops::ELEMENT, is_wanted, |b, log, id| {
        log.applied(&INDEXED);
        let (op, ty, mut operands) = (b.body[id].op, b.body[id].ty, b.body.operands(id).to_vec());
        let (bits, data) = (b.bits(ty).next_power_of_two(), operands.len() - 1);
        for operand in &mut operands[..data] {
            let wide = b.ints_like(b.type_of(*operand), bits);
            *operand = b.resize(*operand, wide, false);
        }
        let wide = b.ints_like(ty, bits);
        let result = b.emit(op, wide, &operands).into();
        let result = b.resize(result, ty, false);
        Ok(replace(b, log, id, result))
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
    shape(&module.types, body[id].ty).or(shape(&module.types, module.type_in(body, body.operands(id)[0])))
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
        let Some(shape) = shape(&b.module.types, b.type_of(value)) else { return b.bitcast(value, self.int) };
        (0..shape.0).fold(b.module.zero(self.int), |packed, lane| {
            let element = b.extract_element(value, lane);
            let wide = b.resize(element, self.int, false);
            let placed = b.binary_with(Shl, wide, self.shift(lane, shape));
            b.binary(Or, packed, placed)
        })
    }

    fn unpack(self, b: &mut Builder<'_>, packed: Value, ty: TypeId) -> Value {
        let Some(shape) = shape(&b.module.types, ty) else { return b.bitcast(packed, ty) };
        (0..shape.0).fold(b.module.undef(ty), |vector, lane| {
            let shifted = b.binary_with(LShr, packed, self.shift(lane, shape));
            let element = b.resize(shifted, b.module.types.scalar(ty), false);
            b.insert_element(vector, element, lane)
        })
    }
}
