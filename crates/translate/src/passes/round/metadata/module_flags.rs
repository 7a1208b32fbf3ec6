//! Module flags: tuples of a merging behaviour, a key and a value.

use llconv_ir::{Release, TypeId};

use crate::Context;
use crate::build::module_flags::{NAME, all, find, integer, key, wrap_integer};

const LINKER_OPTIONS: &[u8] = b"llvm.linker.options";

const ERROR: u64 = 1;
const WARNING: u64 = 2;
const APPEND_UNIQUE: u64 = 6;
const MAX: u64 = 7;
const MIN: u64 = 8;

pub(super) fn convert(cx: &mut Context<'_>) {
    linker_options(cx);
    for flag in all(cx.module) {
        let Some(old) = integer(cx.module, cx.module.metadata.elements(flag)[0]) else { continue };
        let new = behaviour(key(cx.module, flag), old, cx.source, cx.target);
        if new != old {
            cx.module.metadata.references_mut(flag)[0] = wrap_integer(cx.module, TypeId::I32, new);
        }
    }
}

/// Linking fails unless two modules agree on it, so well-known flags get what the target's own compilers write.
fn behaviour(key: &[u8], old: u64, source: Release, target: Release) -> u64 {
    let is_protection = key == b"branch-target-enforcement" || key.starts_with(b"sign-return-address");
    match (key, old) {
        (b"PIC Level", ERROR | MAX) if target >= Release::V16 => MIN,
        (b"PIC Level", MIN) if target < Release::V16 && source > target && target >= Release::V5 => MAX,
        (b"PIC Level" | b"PIE Level", ERROR) if target >= Release::V5 => MAX,
        (b"PIC Level" | b"PIE Level", MAX | MIN) if target < Release::V5 => ERROR,
        (b"Dwarf Version", MAX) if target < Release::V10 && source >= Release::V10 => WARNING,
        (_, ERROR) if is_protection && target >= Release::V15 => MIN,
        (_, MIN) if is_protection && target < Release::V15 => ERROR,
        (_, MIN) if target < Release::V15 => WARNING,
        (_, MAX) if target < Release::V5 => WARNING,
        (_, 5 | APPEND_UNIQUE) if target < Release::V3_3 && source > target => WARNING,
        _ => old,
    }
}

fn linker_options(cx: &mut Context<'_>) {
    let module = &mut *cx.module;
    let (flag, named) = (find(module, "Linker Options"), module.metadata.find_named(LINKER_OPTIONS));
    match (flag, named) {
        (Some(flag), None) if cx.source < Release::V5 && cx.target >= Release::V5 => {
            let options = module.metadata.elements(flag)[2].map_or(&[][..], |list| module.metadata.elements(list));
            *module.metadata.named_mut(LINKER_OPTIONS) = options.to_vec();
        }
        (None, Some(named)) if cx.source >= Release::V5 && cx.target < Release::V5 => {
            let options = named.operands.clone();
            let (key, options) = (module.metadata.add_string(b"Linker Options"), module.metadata.add_tuple(&options));
            let behaviour = wrap_integer(module, TypeId::I32, APPEND_UNIQUE);
            let flag = module.metadata.add_tuple(&[behaviour, Some(key), Some(options)]);
            module.metadata.named_mut(NAME).push(Some(flag));
            module.metadata.named.retain(|named| named.name != LINKER_OPTIONS);
        }
        _ => {}
    }
}
