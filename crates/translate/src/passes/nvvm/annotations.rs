//! `!nvvm.annotations`, which said what the calling convention does from LLVM 20 and attributes do from 21.

use llconv_ir::{CallingConv, GlobalId, Module, Release, TypeId};

use crate::Context;
use crate::passes::metadata::module_flags::wrap_integer;

/// Each attribute with an annotation for each of its numbers.
const BOUNDS: [(&str, &[&str]); 6] = [
    ("nvvm.maxntid", &["maxntidx", "maxntidy", "maxntidz"]),
    ("nvvm.reqntid", &["reqntidx", "reqntidy", "reqntidz"]),
    ("nvvm.cluster_dim", &["cluster_dim_x", "cluster_dim_y", "cluster_dim_z"]),
    ("nvvm.minctasm", &["minctasm"]),
    ("nvvm.maxnreg", &["maxnreg"]),
    ("nvvm.maxclusterrank", &["maxclusterrank"]),
];

pub(super) fn from_attributes(cx: &mut Context<'_>) {
    let is_libnvvm = super::is_wanted(cx);
    if !is_libnvvm && (cx.target >= cx.source.min(Release::V21) || !cx.architecture().starts_with(b"nvptx")) {
        return;
    }
    for id in cx.module.globals.order().to_vec() {
        let Some(function) = cx.module.globals[id].function_mut() else { continue };
        let list = function.attributes;
        if is_libnvvm && function.convention == CallingConv::PTX_KERNEL {
            function.convention = CallingConv::C;
            annotate(cx.module, id, "kernel", 1);
        }
        for (key, annotations) in BOUNDS {
            let attributes = &cx.module.attributes;
            let text = String::from_utf8_lossy(
                attributes.find_string(attributes[list].function, key.as_bytes()).unwrap_or_default(),
            )
            .into_owned();
            for (annotation, number) in
                annotations.iter().zip(text.split(',').map_while(|number| number.trim().parse().ok()))
            {
                annotate(cx.module, id, annotation, number);
            }
        }
    }
}

fn annotate(module: &mut Module, function: GlobalId, key: &str, number: u64) {
    let elements = [
        Some(module.metadata.wrap(function.into())),
        Some(module.metadata.add_string(key.as_bytes())),
        wrap_integer(module, TypeId::I32, number),
    ];
    let annotation = module.metadata.add_tuple(&elements);
    module.metadata.named_mut(b"nvvm.annotations").push(Some(annotation));
}
