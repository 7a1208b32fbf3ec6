//! The generic intrinsics that libNVVM compiles.

use llconv_ir::{TypeId, Types};

/// The generic intrinsics with an expansion that libNVVM compiles itself, on scalars of its own widths.
const IN_LIBNVVM: &str = "sqrt fma fmuladd bswap ctpop ctlz cttz bitreverse floor ceil minnum maxnum \
    sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow smul.with.overflow umul.with.overflow";

/// Those that it compiles on any type.
const ALWAYS_IN_LIBNVVM: &str = "memcpy memmove memset lifetime.start lifetime.end trap assume expect";

pub(super) fn compiles(types: &Types, base: &str, ty: TypeId) -> bool {
    let is_native = matches!(ty, TypeId::I16 | TypeId::I32 | TypeId::I64 | TypeId::FLOAT | TypeId::DOUBLE);
    let is_in = |list: &str| list.split(' ').any(|name| name == base);
    base.starts_with("nvvm.")
        || is_in(ALWAYS_IN_LIBNVVM)
        || (is_in(IN_LIBNVVM) && is_native && types.lanes(ty).is_none())
}
