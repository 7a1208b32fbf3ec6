//! States the alignments that the target needs, on instructions that earlier passes made too.

use llconv_ir::{Body, InstId, Layouts, Module, Op};

use crate::build::alignment::{self, Change};
use crate::{Context, Ops, Pass, rules};

rules! {
    CAPPED: Dropped "huge-alignment" [..=V13] case "huge_alignment",
        "accesses aligned to more than 2^29 bytes", "Aligned to 2^29.";
}

pub(crate) const PASS: Pass = Pass {
    name: "legacy/alignments",
    run: |cx| {
        report_capped(cx);
        let layouts = Layouts::new(&cx.module.data_layout, cx.target);
        alignment::state_on_instructions(cx, &mut Change { old: layouts.clone(), new: layouts });
        Ok(())
    },
    rules: RULES,
};

fn report_capped(cx: &mut Context<'_>) {
    let is_huge = |_: &Module, body: &Body, id: InstId| match body[id].op {
        Op::Load(access) | Op::Store(access) => access.align.is_some_and(|align| align.is_huge()),
        _ => false,
    };
    if CAPPED.covers(cx.target) {
        for (function, accesses) in cx.find(Ops::ODDLY_ALIGNED, is_huge) {
            cx.log.report_many(&CAPPED, "alignment above 2^29 bytes", accesses.len() as u64, Some(function));
        }
    }
}
