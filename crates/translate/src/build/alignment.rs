//! Alignments that were left to the data layout. From LLVM 11 instructions state theirs, and atomic ones from 13.

use llconv_ir::{Align, Body, Feature, Global, InstId, Layouts, Module, Op, Release, TypeId, TypeLayout, Types};

use crate::build::walk::edit_each;
use crate::facts::layouts::{HUGE_ALIGNMENTS, MOST_ALIGNED};
use crate::{Context, Ops};

/// Sizes and alignments before and after.
#[derive(Clone)]
pub(crate) struct Change {
    pub(crate) old: Layouts,
    pub(crate) new: Layouts,
}

impl Change {
    pub(crate) fn both(&mut self, types: &Types, ty: TypeId) -> Option<(TypeLayout, TypeLayout)> {
        Some((self.old.of(types, ty)?, self.new.of(types, ty)?))
    }
}

/// Also lowers those that are too high for the target. Returns whether there may have been any of either kind.
pub(crate) fn state_on_instructions(cx: &mut Context<'_>, change: &mut Change) -> bool {
    let target = cx.target;
    let is_wanted = |_: &Module, body: &Body, id: InstId| Ops::of(&body[id].op).intersects(Ops::ODDLY_ALIGNED);
    let functions = cx.find(Ops::ODDLY_ALIGNED, is_wanted);
    for (function, found) in &functions {
        edit_each(cx.module, *function, found, |module, body, id| {
            state_on_instruction(module, body, id, change, target)
        });
    }
    !functions.is_empty()
}

pub(crate) fn state_on_variables(module: &mut Module, change: &mut Change) {
    let Module { globals, types, .. } = module;
    for global in globals.all_mut().iter_mut().filter(|global| global.variable().is_some() && global.align.is_none()) {
        let Some((old, new)) = change.both(types, global.value_type) else { continue };
        // Code relies on the old alignment, and what is defined elsewhere may have no more than that.
        let [old, new] = [old, new].map(|layout| implied_for(global, layout));
        if new < old || (new > old && global.is_declaration()) {
            global.align = Some(old);
        }
    }
}

/// What a variable has if it states none. The optimiser counts on all that the back end gives a definition.
pub(crate) fn implied_for(variable: &Global, layout: TypeLayout) -> Align {
    match variable.is_declaration() {
        true => layout.align,
        false => Align::from_bytes(16).filter(|_| layout.bits > 128).unwrap_or(Align::ONE).max(layout.preferred_align),
    }
}

#[inline]
fn state_on_instruction(module: &Module, body: &mut Body, id: InstId, change: &mut Change, target: Release) {
    let always = target.has(Feature::AlwaysAligned);
    let accessed = match &mut body[id].op {
        Op::Alloca { allocated, align: align @ None, .. } => {
            let layouts = change.both(&module.types, *allocated).filter(|(old, new)| always || old.align > new.align);
            *align = layouts.map(|(old, new)| new.preferred_align.max(old.align)).or(always.then_some(Align::ONE));
            return;
        }
        Op::Load(access) | Op::Store(access) if access.align.is_some() => {
            access.align = access.align.min(Align::from_log2(MOST_ALIGNED[usize::from(target.has(HUGE_ALIGNMENTS))]));
            return;
        }
        Op::Load(_) => body[id].ty,
        Op::Store(_) => module.type_in(body, body.operands(id)[0]),
        Op::CmpXchg { access, .. } | Op::AtomicRmw { access, .. } if access.align.is_none() => {
            module.type_in(body, body.operands(id)[1])
        }
        _ => return,
    };
    let layouts = change.both(&module.types, accessed);
    match &mut body[id].op {
        Op::Load(access) | Op::Store(access) => {
            let layouts = layouts.filter(|(old, new)| always || old.align < new.align);
            access.align = layouts.map(|(old, new)| old.align.min(new.align)).or(always.then_some(Align::ONE));
        }
        Op::CmpXchg { access, .. } | Op::AtomicRmw { access, .. } if target.has(Feature::AlignedAtomics) => {
            access.align = layouts.and_then(|(old, _)| Align::from_bytes(old.bits.div_ceil(8).next_power_of_two()));
        }
        _ => {}
    }
}
