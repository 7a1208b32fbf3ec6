//! Data layouts, which back ends impose and which have changed under programs: `i128` above all.

use llconv_ir::{Feature, Layouts, Release, Type, releases_in};

use super::{padding, triples};
use crate::build::alignment::{self, Change};
use crate::build::layout_strings as spelling;

use crate::{Context, Pass, Refusal, old_rules};

pub(crate) const PASS: Pass = Pass {
    name: "layout/data-layout",
    run,
    rules: &[],
    old_rules: old_rules! {
        "data layout" [..] Rewritten "The one that the target's back end uses, in the target's syntax.",
        "triples for Windows, and up to 2.9 for Apple's systems" [..=V3_4] Rewritten "The system's older name.",
        "structs whose fields would move" [..] Rewritten "In memory, packed structs with explicit padding.",
        "accesses with no stated alignment" [V11..] Rewritten "They get the one that they had.",
        "`--datalayout` with another pointer size or byte order" [..] PassedOn "Offsets are not kept.",
    },
};

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let of_profile = cx.options.consumer().data_layout;
    let module = &mut *cx.module;
    let old = spelling::imposed(&module.data_layout, &module.triple, cx.source);
    if let Some(triple) = &cx.options.triple {
        module.triple = triple.clone().into_bytes();
    } else if cx.source > cx.target {
        module.triple = triples::spelled_for(&module.triple, cx.target);
    }
    if let Some(layout) = cx.options.data_layout.as_deref().or(of_profile) {
        module.data_layout = layout.into();
    } else if cx.source != cx.target {
        module.data_layout = spelling::translate(&module.data_layout, &module.triple, cx.source, cx.target);
    }
    let new = spelling::imposed(&module.data_layout, &module.triple, cx.target);
    let mut change = Change { old: Layouts::new(&old, cx.source), new: Layouts::new(&new, cx.target) };
    let (before, after) = (&change.old.data_layout, &change.new.data_layout);
    let resized = |ty: &Type| matches!(*ty, Type::Pointer { space, .. } if before.pointer_bits(space) != after.pointer_bits(space));
    let is_odd = |ty: &Type| matches!(*ty, Type::Pointer { space, .. } if after.pointer_bits(space) % 8 != 0);
    if cx.target < Release::V14 && cx.has_type(is_odd) {
        return Err(Refusal::new("pointers that are no whole number of bytes", releases_in!([V14..])));
    }
    if cx.has_type(resized) || before.big_endian != after.big_endian {
        cx.log.warn("a data layout with other pointer sizes or another byte order");
        change.old = change.new.clone();
    }
    if !cx.source.has(Feature::AlignedAtomics) {
        alignment::state_on_instructions(cx, &mut change);
    }
    alignment::state_on_variables(cx.module, &mut change);
    padding::keep_offsets(cx, change)
}
