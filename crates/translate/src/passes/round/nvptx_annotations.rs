//! `!nvvm.annotations`, which said what the calling convention does from LLVM 20 and attributes do from 21.

use llconv_ir::Release;

use crate::build::nvvm_annotations::annotate;
use crate::{Context, Pass, old_rules};

pub(crate) const PASS: Pass = Pass {
    name: "round/nvptx-annotations",
    run: |cx| {
        from_attributes(cx);
        Ok(())
    },
    rules: &[],
    old_rules: old_rules! {
        "`\"nvvm.maxntid\"` and other launch bounds" [..=V20] Rewritten "Entries of `!nvvm.annotations`.",
    },
};

/// Each attribute with an annotation for each of its numbers.
const BOUNDS: [(&str, &[&str]); 6] = [
    ("nvvm.maxntid", &["maxntidx", "maxntidy", "maxntidz"]),
    ("nvvm.reqntid", &["reqntidx", "reqntidy", "reqntidz"]),
    ("nvvm.cluster_dim", &["cluster_dim_x", "cluster_dim_y", "cluster_dim_z"]),
    ("nvvm.minctasm", &["minctasm"]),
    ("nvvm.maxnreg", &["maxnreg"]),
    ("nvvm.maxclusterrank", &["maxclusterrank"]),
];

fn from_attributes(cx: &mut Context<'_>) {
    if cx.target >= cx.source.min(Release::V21) || !cx.architecture().starts_with(b"nvptx") {
        return;
    }
    for id in cx.module.globals.order().to_vec() {
        let Some(function) = cx.module.globals[id].function_mut() else { continue };
        let list = function.attributes;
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
