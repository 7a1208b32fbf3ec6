//! Entries of `!nvvm.annotations`.

use llconv_ir::{GlobalId, Module, TypeId};

use super::module_flags::wrap_integer;

pub(crate) fn annotate(module: &mut Module, function: GlobalId, key: &str, number: u64) {
    let elements = [
        Some(module.metadata.wrap(function.into())),
        Some(module.metadata.add_string(key.as_bytes())),
        wrap_integer(module, TypeId::I32, number),
    ];
    let annotation = module.metadata.add_tuple(&elements);
    module.metadata.named_mut(b"nvvm.annotations").push(Some(annotation));
}
