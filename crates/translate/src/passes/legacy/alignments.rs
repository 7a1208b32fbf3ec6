//! States the alignments that the target needs, on instructions that earlier passes made too.

use llconv_ir::Layouts;

use crate::build::alignment::{self, Change};
use crate::{Pass, old_rules};

pub(crate) const PASS: Pass = Pass {
    name: "legacy/alignments",
    run: |cx| {
        let layouts = Layouts::new(&cx.module.data_layout, cx.target);
        alignment::state_on_instructions(cx, &mut Change { old: layouts.clone(), new: layouts });
        Ok(())
    },
    rules: &[],
    old_rules: old_rules! {
        "accesses aligned to more than 2^29 bytes" [..=V13] Rewritten "Aligned to 2^29.",
    },
};
