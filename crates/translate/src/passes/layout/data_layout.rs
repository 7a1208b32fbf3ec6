//! The module gets the target's data layout, and all in memory stays where it was.

use llconv_ir::{Feature, Layouts, Triple, Type};

use super::history::History;
use super::{padding, syntax};
use crate::build::alignment::{self, Change};
use crate::build::layout_strings::Specs;
use crate::facts::address_spaces::AMDGPU_FLAT_IS_DEFAULT;
use crate::{Context, Pass, Refusal, rules};

rules! {
    RESPELLED: Rewritten "data-layout" [..] case "wide_integers_down",
        "data layout", "For an older release, the one that its back end imposes. For a newer, what its reader makes of it.";
    PADDED: Rewritten "padding" [..] case "wide_integers_down",
        "structs and arrays whose members the target's layout would move", "In memory, packed structs with explicit padding.";
    ALIGNED: Rewritten "implied-alignment" [..] case "layout_alignments",
        "accesses with no stated alignment", "They get the one that they had, where the target needs it or would assume more.";
    UNSAID: Dropped "layout-specification" [..=V21] case "layout_syntax",
        "a specification of the data layout that the target cannot parse", "";
    UNSAID_POINTERS: PassedOn "layout-pointers" [..=V21] case "layout_syntax",
        "pointers that are non-integral, unstable or wider than their offsets, where the target's layout cannot say so",
        "They are taken for plain addresses.";
    FUNCTION_ADDRESS: PassedOn "function-address-bits" [..=V8] case "layout_thumb_bit",
        "the address of a function as an integer, in a module for Arm that masks low bits",
        "The optimiser does not know that a Thumb function's is odd.";
    RESIZED: PassedOn "pointer-size" [..] case "chosen_layout",
        "pointers that have another size in the target's layout, or another byte order", "Offsets are not kept.";
    ODD_POINTERS: Refused "pointer-bits" [..=V13] case "layout_odd_pointers",
        "pointers that are no whole number of bytes", "";
    UNPADDED: Refused "unpadded-value" [..] case "layout_unpadded",
        "a constant that no longer fits its place, or an access to a huge aggregate that needs padding", "";
}

pub(crate) const PASS: Pass = Pass { name: "layout/data-layout", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let (route, stated) = (cx.route(), Specs::parse(&cx.module.data_layout));
    let history = History::of(cx.triple());
    let new_triple = cx.options.triple.as_ref().map(|triple| Triple::parse(triple.as_bytes()));
    let other_history = new_triple.map(History::of);
    let new_history = other_history.as_ref().unwrap_or(&history);
    let chosen = cx.options.data_layout.clone().or_else(|| cx.options.consumer().data_layout(cx.module));
    let chosen = chosen.as_deref();

    // What the output says, and what back ends go by before and after.
    let (mut spelled, old, new);
    if let Some(chosen) = chosen {
        spelled = Specs::parse(chosen.as_bytes());
        old = if stated.0.is_empty() { Specs::default() } else { history.imposed(&stated, route.source) };
        new = new_history.imposed(&spelled, route.target);
    } else if route.is_assembly {
        (spelled, old, new) = (stated.clone(), stated.clone(), stated.clone());
    } else {
        let held_back = new_history.held_back(&stated, route);
        let moved = new_history.moved(&held_back, route);
        let goes_down = route.target < route.source;
        spelled = if goes_down && !stated.0.is_empty() { moved.clone() } else { held_back };
        if !goes_down {
            spelled.upgrade(new_triple.unwrap_or(cx.triple()), route.target);
        }
        syntax::check_function_addresses(cx, &stated);
        spelled = syntax::spell(cx, &spelled);
        if goes_down && cx.triple().is_amdgpu() {
            spelled.keep_upgradable();
        }
        (old, new) = match stated.0.is_empty() {
            true => (history.at(route.source).clone(), history.at(route.target).clone()),
            false if goes_down => (history.imposed(&stated, route.source), new_history.imposed(&spelled, route.target)),
            false => (history.imposed(&stated, route.source), new_history.imposed(&moved, route.target)),
        };
    }
    let layouts = |specs: &Specs, release| Layouts::new(&specs.to_bytes(), release);
    let mut change = Change { old: layouts(&old, route.source), new: layouts(&new, route.target) };
    check_pointers(cx, &mut change)?;
    if !cx.source.has(Feature::AlignedAtomics) {
        // A reader gives instructions the alignments of the stated layout, even if that is none.
        let unstated = || Change { old: layouts(&stated, route.source), new: layouts(&spelled, route.target) };
        let mut of_instructions = if stated.0.is_empty() { unstated() } else { change.clone() };
        if alignment::state_on_instructions(cx, &mut of_instructions) {
            cx.log.applied(&ALIGNED);
        }
    }
    alignment::state_on_variables(cx.module, &mut change);
    // Padded types are made for the new layout, though a reader would not add all of it.
    if padding::keep_offsets(cx, change)? && chosen.is_none() && !stated.0.is_empty() {
        spelled = new_history.moved_in_memory(&spelled, route);
    }
    if let Some(chosen) = chosen {
        cx.module.data_layout = chosen.into();
    } else if spelled != stated || route.source < route.target {
        cx.module.data_layout = spelled.to_bytes();
        cx.log.applied(&RESPELLED);
    }
    Ok(())
}

fn check_pointers(cx: &mut Context<'_>, change: &mut Change) -> Result<(), Refusal> {
    let (before, after) = (&change.old.data_layout, &change.new.data_layout);
    let has_pointer =
        |wanted: &dyn Fn(u32) -> bool| cx.has_type(|ty| matches!(*ty, Type::Pointer { space, .. } if wanted(space)));
    if ODD_POINTERS.covers(cx.target) && has_pointer(&|space| after.pointer_bits(space) % 8 != 0) {
        return Err(ODD_POINTERS.refuse_here("pointers that are no whole number of bytes"));
    }
    let is_resized = has_pointer(&|space| before.pointer_bits(space) != after.pointer_bits(space));
    if is_resized || before.big_endian != after.big_endian {
        // Those that were renumbered have a warning of their own.
        if !(cx.triple().is_amdgpu() && cx.route().crosses(AMDGPU_FLAT_IS_DEFAULT)) {
            cx.log.report(&RESIZED, "a data layout with other pointer sizes or another byte order");
        }
        change.old = change.new.clone();
    }
    Ok(())
}
