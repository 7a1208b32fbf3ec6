//! Numbers, pointers and vectors as the one integer of their width.

use llconv_ir::{Builder, CastOp, DataLayout, TypeId, Value};

/// The integers of a number's or pointer's width, lane by lane.
fn lanes_of_integers(b: &mut Builder<'_>, layout: &DataLayout, ty: TypeId) -> TypeId {
    let types = b.module.types_mut();
    let pointer_bits = types.address_space(types.scalar(ty)).map(|space| layout.pointer_bits(space));
    let int = types.int(types.number_bits(types.scalar(ty)).or(pointer_bits).unwrap_or(8));
    types.with_lanes(int, types.lanes(ty))
}

/// The one integer that is as wide as a whole type.
pub(crate) fn integer_like(b: &mut Builder<'_>, layout: &DataLayout, ty: TypeId) -> TypeId {
    let (ints, types) = (lanes_of_integers(b, layout, ty), b.module.types_mut());
    let count = types.lanes(ints).map_or(1, |lanes| lanes.count);
    types.int(types.int_bits(types.scalar(ints)).unwrap_or(8).saturating_mul(count).min(llconv_ir::limits::INT_BITS))
}

fn is_pointer(b: &Builder<'_>, ty: TypeId) -> bool {
    b.module.types.address_space(b.module.types.scalar(ty)).is_some()
}

pub(crate) fn to_integer(b: &mut Builder<'_>, layout: &DataLayout, mut value: Value) -> Value {
    let ty = b.type_of(value);
    if is_pointer(b, ty) {
        let addresses = lanes_of_integers(b, layout, ty);
        value = b.cast(CastOp::PtrToInt, value, addresses);
    }
    let int = integer_like(b, layout, ty);
    b.bitcast(value, int)
}

pub(crate) fn from_integer(b: &mut Builder<'_>, layout: &DataLayout, value: Value, ty: TypeId) -> Value {
    if !is_pointer(b, ty) {
        return b.bitcast(value, ty);
    }
    let addresses = lanes_of_integers(b, layout, ty);
    let value = b.bitcast(value, addresses);
    b.cast(CastOp::IntToPtr, value, ty)
}
