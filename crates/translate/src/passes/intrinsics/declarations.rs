//! The declaration that a release has for an intrinsic, and the casts that make arguments fit it.

use llconv_ir::intrinsics::Pattern;
use llconv_ir::{AppendOnly, Builder, Release, Type, TypeId, Types, Value};
use smallvec::SmallVec;

use super::history;
use crate::facts::intrinsics::{FIRST_WITH_OPAQUE_NAMES, RESIZED};

/// The name and type with which `release` declares an intrinsic for such arguments, give or take pointees and widths.
pub(super) fn declaration_for(
    module: &mut AppendOnly,
    base: &str,
    result: TypeId,
    params: &[TypeId],
    release: Release,
) -> Option<(Vec<u8>, TypeId)> {
    let (is_opaque, types) = (!module.typed_pointers, module.types_mut());
    history::in_release(base, release).find_map(|intrinsic| {
        let signature = intrinsic.signature();
        let mut params = params.to_vec();
        if signature.vararg {
            params.truncate(signature.params.len());
        }
        for (param, wanted) in params.iter_mut().zip(&signature.params).filter(|_| RESIZED.contains(&base)) {
            if let Pattern::Leaf(int @ Type::Int(_)) = &wanted.pattern {
                *param = types.intern(int.clone());
            }
        }
        let loose = types.function(result, &params, signature.vararg);
        if base.starts_with("x86.") && !intrinsic.is_overloaded() {
            let exact = intrinsic.function_type(types, &[], is_opaque)?;
            return is_alike(types, loose, exact).then(|| (intrinsic.base_name().into(), exact));
        }
        let overloads = intrinsic.overloads_ignoring_pointees(types, loose)?;
        let fits = intrinsic.overloads(types, loose).is_some();
        let ty = if fits { loose } else { intrinsic.function_type(types, &overloads, is_opaque)? };
        // Names get their pointees when pointers do.
        let spelled_by = if is_opaque { release.max(FIRST_WITH_OPAQUE_NAMES) } else { release };
        let spelling = llconv_ir::intrinsics::by_base_name(intrinsic.base_name(), spelled_by);
        let mut name =
            intrinsic.mangled_name(types, &overloads).or_else(|| spelling?.mangled_name(types, &overloads))?;
        if intrinsic.takes_serial_number(types, &overloads) {
            name.extend(b".0");
        }
        Some((name, ty))
    })
}

/// Many x86 intrinsics changed only the lanes of a vector, or the width of an immediate.
fn is_alike(types: &Types, a: TypeId, b: TypeId) -> bool {
    let size = |ty: TypeId| match types[ty] {
        Type::X86Mmx => Some(64),
        _ => Some(u64::from(types.lanes(ty)?.count) * u64::from(types.number_bits(types.scalar(ty))?)),
    };
    let is_immediate = |ty: TypeId| matches!(ty, TypeId::I8 | TypeId::I32);
    let fits = |(position, (a, b)): (usize, (TypeId, TypeId))| {
        a == b
            || (size(a).is_some() && size(a) == size(b))
            || (position > 0 && is_immediate(a) && is_immediate(b))
            || (types.address_space(a).is_some() && types.address_space(a) == types.address_space(b))
    };
    types[a].children().count() == types[b].children().count()
        && types[a].children().zip(types[b].children()).enumerate().all(fits)
}

/// An immediate must stay a constant.
fn resized(b: &mut Builder<'_>, argument: Value, ty: TypeId) -> Value {
    match b.module.as_i64(argument).filter(|_| b.type_of(argument) != ty) {
        Some(number) if b.type_of(argument) == TypeId::I8 => b.module.int(ty, number & 0xff),
        Some(number) => b.module.int(ty, number),
        None => b.resize(argument, ty, true),
    }
}

/// Casts arguments to the types of the parameters. Returns the type of the result.
pub(super) fn fit_arguments(b: &mut Builder<'_>, function_type: TypeId, arguments: &mut [Value]) -> TypeId {
    let mut types = b.module.types[function_type].children().collect::<SmallVec<[TypeId; 8]>>().into_iter();
    let result = types.next().unwrap_or_default();
    for (argument, ty) in arguments.iter_mut().zip(types) {
        *argument =
            if b.module.types.int_bits(ty).is_some() { resized(b, *argument, ty) } else { b.bitcast(*argument, ty) };
    }
    result
}
