//! Data layouts, which back ends impose and which have changed under programs: `i128` above all.

mod abi;
mod alignment;
mod padding;
mod spelling;
mod triples;

use llconv_ir::{Feature, Layouts, Release, Type, releases_in};

pub(super) use spelling::as_loaded;

use crate::{Context, Pass, Refusal, rules};

pub(super) const PASS: Pass = Pass {
    run,
    rules: rules! {
        "data layout" [..] Rewritten "The one that the target's back end uses, in the target's syntax.",
        "triples for Windows, and up to 2.9 for Apple's systems" [..=V3_4] Rewritten "The system's older name.",
        "structs whose fields would move" [..] Rewritten "In memory, packed structs with explicit padding.",
        "accesses with no stated alignment" [V11..] Rewritten "They get the one that they had.",
        "`--datalayout` with another pointer size or byte order" [..] PassedOn "Offsets are not kept.",
    },
};

pub(super) const ABI: Pass = Pass {
    run: abi::warn,
    rules: rules! {
        "`fp128` on x86-64, across LLVM 3.8" [..] PassedOn "Its registers changed.",
        "external functions that take `half` on x86, across LLVM 15" [..] PassedOn "Its register changed.",
        "external functions that take `i128` on the stack on x86-64, across LLVM 18" [..] PassedOn "Its place changed.",
    },
};

/// Sizes and alignments before and after.
struct Change {
    old: Layouts,
    new: Layouts,
}

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let of_profile = super::nvvm::is_wanted(cx).then_some(super::nvvm::DATA_LAYOUT);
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

/// States the alignments that the target needs, on instructions that later passes made too.
pub(super) const ALIGNMENTS: Pass = Pass {
    run: |cx| {
        let layouts = Layouts::new(&cx.module.data_layout, cx.target);
        alignment::state_on_instructions(cx, &mut Change { old: layouts.clone(), new: layouts });
        Ok(())
    },
    rules: rules! {
        "accesses aligned to more than 2^29 bytes" [..=V13] Rewritten "Aligned to 2^29.",
    },
};
