//! Entries of `!nvvm.annotations`: a global, and then keys with their values.

use llconv_ir::{GlobalId, MdId, Module, TypeId};

use super::module_flags::wrap_integer;

pub(crate) const NAME: &[u8] = b"nvvm.annotations";

pub(crate) fn annotate(module: &mut Module, function: GlobalId, key: &str, number: u64) {
    let value = wrap_integer(module, TypeId::I32, number);
    annotate_with(module, function, key, value);
}

pub(crate) fn annotate_with(module: &mut Module, function: GlobalId, key: &str, value: Option<MdId>) {
    let elements =
        [Some(module.metadata.wrap(function.into())), Some(module.metadata.add_string(key.as_bytes())), value];
    let annotation = module.metadata.add_tuple(&elements);
    module.metadata.named_mut(NAME).push(Some(annotation));
}
