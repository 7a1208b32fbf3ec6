//! Results that go through memory, where old back ends for x86-64 store them wrongly: a vector in a packed struct with
//! an instruction that needs it aligned, and a vector such as `<4 x i48>` with its lanes in the wrong places.

use llconv_ir::{FloatKind, IdSet, Type, TypeId, Types};

use crate::Context;
use crate::build::members::{Leaf, leaves, odd_lanes};
use crate::facts::back_ends::BackEndFeature;
use crate::facts::conventions::{FLOAT_RESULTS, INTEGER_RESULTS, VECTOR_RESULTS, X87_RESULTS};

const REGISTER_BITS: u64 = 128;

pub(super) fn misstored(cx: &Context<'_>) -> IdSet<TypeId> {
    if !cx.triple().is_x86_64() || !cx.loses(BackEndFeature::PackedResults) {
        return IdSet::default();
    }
    let types = &cx.module.types;
    let mut results: IdSet<TypeId> = types.ids().filter_map(|ty| Some(types.signature(ty)?.0)).collect();
    let is_at_risk = |leaf: &Leaf| match odd_lanes(types, leaf.ty) {
        Some((_, bits)) => bits > 1,
        None => leaf.is_packed && !is_integer(types, leaf.ty) && bits(types, leaf.ty) >= REGISTER_BITS,
    };
    results.retain(|&ty| leaves(types, ty).is_some_and(|all| all.iter().any(is_at_risk) && !fits(types, &all)));
    results
}

fn bits(types: &Types, ty: TypeId) -> u64 {
    let lanes = types.lanes(ty).map_or(1, |lanes| lanes.count);
    u64::from(types.number_bits(types.scalar(ty)).unwrap_or(64)) * u64::from(lanes)
}

fn is_integer(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], Type::Int(_) | Type::Pointer { .. })
}

/// Whether the registers for results are enough, without AVX.
fn fits(types: &Types, leaves: &[Leaf]) -> bool {
    let (mut integers, mut vectors, mut x87) = (0, 0, 0);
    leaves.iter().all(|&Leaf { ty, .. }| {
        let (scalar, lanes) = (types.scalar(ty), types.lanes(ty).map_or(1, |lanes| u64::from(lanes.count)));
        let is_too_long =
            |(_, bits): (u32, u32)| bits > 1 && lanes * u64::from(bits.next_power_of_two()) > REGISTER_BITS;
        let is_split = lanes == 1 || bits(types, scalar) > 64 || odd_lanes(types, ty).is_some_and(is_too_long);
        let (used, needed, most) = match types.float_kind(scalar) {
            Some(FloatKind::X86Fp80) => (&mut x87, lanes, X87_RESULTS),
            Some(_) if is_split => (&mut vectors, lanes, FLOAT_RESULTS),
            None if is_split => (&mut integers, lanes * bits(types, scalar).div_ceil(64), INTEGER_RESULTS),
            _ => (&mut vectors, bits(types, ty).div_ceil(REGISTER_BITS), VECTOR_RESULTS),
        };
        *used += needed;
        *used <= most
    })
}
