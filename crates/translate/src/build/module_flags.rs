//! Reads and edits module flags: tuples of a merging behaviour, a key and a value.

use llconv_ir::{MdId, Module, TypeId};

use crate::facts::strings::Merge;

pub(crate) const NAME: &[u8] = b"llvm.module.flags";

pub(crate) fn all(module: &Module) -> Vec<MdId> {
    let flags = module.metadata.find_named(NAME).into_iter().flat_map(|named| &named.operands).flatten();
    flags.copied().filter(|&flag| module.metadata.elements(flag).len() == 3).collect()
}

pub(crate) fn key(module: &Module, flag: MdId) -> &[u8] {
    module.metadata.elements(flag)[1].and_then(|key| module.metadata.string(key)).unwrap_or_default()
}

pub(crate) fn find(module: &Module, wanted: &str) -> Option<MdId> {
    all(module).into_iter().find(|&flag| key(module, flag) == wanted.as_bytes())
}

/// The integer that metadata wraps.
pub(crate) fn integer(module: &Module, id: Option<MdId>) -> Option<u64> {
    module.as_u64(module.metadata.value(id?)?)
}

pub(crate) fn wrap_integer(module: &mut Module, ty: TypeId, number: u64) -> Option<MdId> {
    let value = module.int(ty, number as i64);
    Some(module.metadata.wrap(value))
}

pub(crate) fn number(module: &Module, key: &str) -> Option<u64> {
    integer(module, module.metadata.elements(find(module, key)?)[2])
}

/// Does nothing if the module lacks the flag.
pub(crate) fn set_number(module: &mut Module, key: &str, number: u64) {
    if let Some(flag) = find(module, key) {
        module.metadata.references_mut(flag)[2] = wrap_integer(module, TypeId::I32, number);
    }
}

pub(crate) fn remove(module: &mut Module, key: &str) {
    if let Some(flag) = find(module, key) {
        remove_where(module, |other| other == flag);
    }
}

pub(crate) fn remove_where(module: &mut Module, is_removed: impl Fn(MdId) -> bool) {
    module.metadata.named_mut(NAME).retain(|flag| !flag.is_some_and(&is_removed));
    module.metadata.named.retain(|named| named.name != NAME || !named.operands.is_empty());
}

pub(crate) fn value(module: &Module, key: &str) -> Option<MdId> {
    module.metadata.elements(find(module, key)?)[2]
}

/// Adds a flag, or replaces that of the same key.
pub(crate) fn set(module: &mut Module, merge: Merge, key: &str, value: Option<MdId>) {
    let elements =
        [wrap_integer(module, TypeId::I32, merge as u64), Some(module.metadata.add_string(key.as_bytes())), value];
    let (old, new) = (find(module, key), Some(module.metadata.add_tuple(&elements)));
    let flags = module.metadata.named_mut(NAME);
    match flags.iter_mut().find(|flag| flag.is_some() && **flag == old) {
        Some(flag) => *flag = new,
        None => flags.push(new),
    }
}

/// The string with which a tuple starts.
pub(crate) fn label(module: &Module, node: MdId) -> &[u8] {
    let first = module.metadata.elements(node).first().copied().flatten();
    first.and_then(|id| module.metadata.string(id)).unwrap_or_default()
}
