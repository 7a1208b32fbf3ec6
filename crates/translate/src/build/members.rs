//! What aggregates and vectors are made of.

use llconv_ir::{Builder, InstId, Op, Predicate, Type, TypeId, Types, Value, limits};

use super::numbers::Numbers;

/// A member, at any depth, that is no aggregate itself.
pub(crate) struct Leaf {
    pub(crate) ty: TypeId,
    /// Whether a packed struct holds it, so that it may lie out of its alignment.
    pub(crate) is_packed: bool,
}

pub(crate) fn is_aggregate(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], Type::Array { .. }) || types.struct_body(ty).is_some()
}

/// In order. Any other type than an aggregate is its own leaf. None past the limit on members.
pub(crate) fn leaves(types: &Types, ty: TypeId) -> Option<Vec<Leaf>> {
    let (mut found, mut pending, mut left) = (Vec::new(), vec![(ty, false)], limits::SPLIT_MEMBERS);
    while let Some((ty, is_packed)) = pending.pop() {
        if !is_aggregate(types, ty) {
            found.push(Leaf { ty, is_packed });
            continue;
        }
        let count = types.member_count(ty)?;
        left = left.checked_sub(count)?;
        let is_packed = is_packed || types.struct_body(ty).is_some_and(|body| body.packed);
        pending.extend((0..count).rev().filter_map(|index| Some((types.member(ty, index)?, is_packed))));
    }
    Some(found)
}

/// The lanes of a vector whose elements are no machine words, and the bits of each.
/// Those of 80 bits come of `x86_fp80`, which does not pack either.
pub(crate) fn odd_lanes(types: &Types, ty: TypeId) -> Option<(u32, u32)> {
    let count = types.lane_count(ty).filter(|&count| count <= limits::PACKED_LANES)?;
    Some((count, types.int_bits(types.scalar(ty)).filter(|bits| !matches!(bits, 8 | 16 | 32 | 64 | 80 | 128..))?))
}

/// A copy of a vector that neither the optimiser nor the back end sees through. They drop a `freeze` of what is
/// `noundef`, so this one gets further lanes that are not. SPIR-V has vectors of only a few lengths.
pub(crate) fn opaque_copy(b: &mut Builder<'_>, vector: Value) -> Value {
    let ty = b.type_of(vector);
    let freeze = |b: &mut Builder<'_>, vector: Value| b.emit(Op::Freeze, b.type_of(vector), &[vector]).into();
    let Some(count) = b.lane_count(ty).filter(|&count| count <= limits::PACKED_LANES && !b.module.triple().is_spir())
    else {
        return freeze(b, vector);
    };
    let undefined = b.module.undef(ty);
    let longer = b.shuffle(vector, undefined, (0..2 * count).map(|lane| (lane < count).then_some(lane)));
    let (frozen, unused) = (freeze(b, longer), b.module.undef(b.type_of(longer)));
    b.shuffle(frozen, unused, 0..count)
}

/// What an `extractelement` or `insertelement` with a variable index gives, by a `select` for each lane.
pub(crate) fn select_lane(b: &mut Builder<'_>, id: InstId) -> Option<Value> {
    let (vector, &index) = (b.operand(id, 0), b.body.operands(id).last()?);
    b.lane_count(b.type_of(vector)).filter(|&count| count <= limits::PACKED_LANES)?;
    let (lanes, index) = (b.lanes_of(vector)?, b.resize(index, TypeId::I32, false));
    let choose = |b: &mut Builder<'_>, lane: i64, if_indexed: Value, otherwise: Value| {
        let is_indexed = b.cmp_with(Predicate::Eq, index, lane);
        b.select(is_indexed, if_indexed, otherwise)
    };
    if b.body[id].op == Op::ExtractElement {
        let (&first, rest) = lanes.split_first()?;
        return Some(rest.iter().zip(1..).fold(first, |chosen, (&value, lane)| choose(b, lane, value, chosen)));
    }
    let new = b.operand(id, 1);
    let lanes: Vec<Value> = lanes.into_iter().zip(0..).map(|(old, lane)| choose(b, lane, new, old)).collect();
    Some(b.build_vector(b.type_of(vector), &lanes))
}
