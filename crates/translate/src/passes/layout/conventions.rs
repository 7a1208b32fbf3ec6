//! Arguments that back ends pass differently from one release to another.

use llconv_ir::{FloatKind, Release, Type, TypeId, Types};

use crate::{Context, EntryKind, Pass, Refusal, old_rules};

pub(crate) const PASS: Pass = Pass {
    name: "layout/conventions",
    run: warn,
    rules: &[],
    old_rules: old_rules! {
        "`fp128` on x86-64, across LLVM 3.8" [..] PassedOn "Its registers changed.",
        "external functions that take `half` on x86, across LLVM 15" [..] PassedOn "Its register changed.",
        "external functions that take `i128` on the stack on x86-64, across LLVM 18" [..] PassedOn "Its place changed.",
    },
};

fn warn(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let crosses = |release: Release| (cx.source < release) != (cx.target < release);
    let is_64_bit = matches!(cx.architecture(), b"x86_64" | b"x86_64h" | b"amd64");
    let is_x86 = is_64_bit || matches!(cx.architecture(), [b'i', _, b'8', b'6']);
    let (half_moved, wide_moved) = (is_x86 && crosses(Release::V15), is_64_bit && crosses(Release::V18));
    // Arithmetic on it calls the runtime library, so this concerns more than the module's own functions.
    if is_64_bit && crosses(Release::V3_8) && cx.has_type(|ty| *ty == Type::Float(FloatKind::Fp128)) {
        cx.log.warn("the calling convention for `fp128`");
    }
    let types = &cx.module.types;
    for (id, global) in cx.module.globals.iter().filter(|_| half_moved || wide_moved) {
        let Some((result, params, _)) = types.signature(global.value_type) else { continue };
        if global.linkage.is_local() || global.name().starts_with(b"llvm.") {
            continue;
        }
        let is_half =
            |&ty: &TypeId| matches!(types.float_kind(types.scalar(ty)), Some(FloatKind::Half | FloatKind::BFloat));
        let mut warn = |what: &str| {
            let name = String::from_utf8_lossy(global.name());
            cx.log.add(EntryKind::Warning, &format!("the calling convention for {what} of @{name}"), 1, Some(id));
        };
        if half_moved && params.iter().chain([&result]).any(is_half) {
            warn("16-bit floats");
        }
        if wide_moved && has_wide_on_stack(types, params) {
            warn("`i128`");
        }
    }
    Ok(())
}

/// Whether an `i128` no longer fits into the six registers for integers.
fn has_wide_on_stack(types: &Types, params: &[TypeId]) -> bool {
    let mut registers = 0;
    params.iter().any(|&ty| {
        let bits = types.int_bits(ty).or(types.address_space(ty).map(|_| 64)).unwrap_or(0);
        registers = bits.div_ceil(64).saturating_add(registers);
        bits > 64 && registers > 6
    })
}
