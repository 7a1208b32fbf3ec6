//! From opaque pointers to typed ones: the names and signatures of intrinsics.

use llconv_ir::intrinsics::{self, Constraint, Pattern};
use llconv_ir::{AppendOnly, GlobalId, Module, Release, TypeId};

/// Those whose overloaded pointer must point to their first overloaded type, though no signature says so.
const POINT_TO_DATA: [&str; 4] = ["llvm.masked.load", "llvm.masked.store", "llvm.vp.load", "llvm.vp.store"];

/// The name and type that `release` gives an intrinsic which is declared with about this typed `function_type`.
pub(super) fn declaration(
    module: &mut AppendOnly,
    id: GlobalId,
    function_type: TypeId,
    release: Release,
) -> Option<(Vec<u8>, TypeId)> {
    let name = module.globals[id].name();
    let intrinsic = intrinsics::lookup(name, release)?;
    let types = module.types_mut();
    let mut overloads = intrinsic.overloads_ignoring_pointees(types, function_type)?;
    for pattern in intrinsic.signature().patterns() {
        let Pattern::Overload(index, constraint) = *pattern else { continue };
        let Some(space) = types.address_space(types.scalar(overloads[index])) else { continue };
        let pointee = match constraint {
            Constraint::PointerToElement(data) | Constraint::PointersToElements(data) => types.scalar(overloads[data]),
            _ if index > 0 && POINT_TO_DATA.contains(&intrinsic.base_name()) => overloads[0],
            _ => continue,
        };
        let pointer = types.pointer(Some(pointee), space);
        overloads[index] = types.with_lanes(pointer, types.lanes(overloads[index]));
    }
    // Only pointers can be cast, so the rest stays: a named struct as the result, say.
    let wanted = intrinsic.function_type(types, &overloads, false)?;
    let mut parts = types[wanted].children();
    let typed = types[function_type]
        .clone()
        .map_children(|own| parts.next().filter(|_| types.address_space(types.scalar(own)).is_some()).unwrap_or(own));
    drop(parts);
    let typed = types.intern(typed);
    let mut mangled = intrinsic.mangled_name(types, &overloads)?;
    if intrinsic.takes_serial_number(types, &overloads) {
        mangled.extend(b".0");
    }
    Some((mangled, typed))
}

/// Gives intrinsics their names. Those that get the same one become one.
pub(super) fn rename_all(module: &mut Module, names: Vec<(GlobalId, Vec<u8>)>) {
    names.iter().for_each(|&(id, _)| _ = module.globals.rename(id, b""));
    let mut merged = hashbrown::HashMap::new();
    for (id, name) in names {
        if !module.globals.rename(id, &name) {
            merged.extend(module.globals.find(&name).map(|owner| (id, owner)));
        }
    }
    if !merged.is_empty() {
        module.replace_uses(|value| value.as_global().and_then(|id| merged.get(&id)).map_or(value, |&id| id.into()));
        module.globals.remove(&merged.into_keys().collect::<Vec<_>>());
    }
}
