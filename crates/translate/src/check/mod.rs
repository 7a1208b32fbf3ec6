//! The last check: all that the output will contain is held against the target's tables.
//!
//! It allows; it does not forbid. Each `match` and pattern here is exhaustive, so a new kind of type, constant,
//! instruction or field does not compile until the check says which releases have it. A missing rewrite is then a
//! refusal.

mod attributes;
mod globals;
mod instructions;
mod metadata;
#[cfg(test)]
mod tests;
mod values;

use llconv_ir::{
    Arena, AttributeListId, Body, FieldSpec, GlobalId, MdId, Module, Releases, Slot, TypeId, ValueMap, parallel,
};

use crate::rule::{Refused, Rule};
use crate::{Context, Options, Pass, Refusal, Route, rules};

rules! {
    TYPE: Refused "unsupported-type" [..] case "scalable_vectors",
        "types that the target lacks: scalable vectors, `token`, `x86_amx`, target types", "";
    CONSTANT: Refused "unsupported-constant" [..] case "unsupported_constant",
        "constants that the target lacks, such as `ptrauth` or inline assembly that unwinds", "";
    INSTRUCTION: Refused "unsupported-instruction" [..] case "unsupported_instruction",
        "instructions that the target lacks: Windows funclets, `callbr`, `musttail`, an `alloca` off the stack", "";
    BUNDLE: Refused "unsupported-bundle" [..] case "unsupported_bundle",
        "operand bundles that the target does not know", "";
    CONVENTION: Refused "unsupported-convention" [..] case "unsupported_convention",
        "calling conventions that the target lacks", "";
    GLOBAL: Refused "unsupported-global" [..] case "unsupported_global",
        "ifuncs, `externally_initialized` and other properties of globals and modules that the target lacks", "";
    INTRINSIC: Refused "unsupported-intrinsic-use" [..] case "invoked_intrinsics",
        "an intrinsic that the target lacks, where no expansion can stand: in an `invoke`, say", "";
    LEFTOVER: Refused "untranslated" [..] case "untranslated",
        "an attribute, a flag or metadata that the target lacks and that no pass has translated", "";
}

pub(crate) const PASS: Pass = Pass { name: "check", run, rules: RULES };

type Checked = Result<(), Refusal>;

/// Each table marks what has been checked.
#[derive(Clone)]
struct Checker<'a> {
    module: &'a Module,
    route: Route,
    options: &'a Options,
    stack_space: u32,
    /// The globals that no pass has removed.
    present: &'a Arena<GlobalId, bool>,
    types: Arena<TypeId, bool>,
    values: ValueMap<bool>,
    lists: Arena<AttributeListId, bool>,
    /// Empty if all metadata is known to pass.
    metadata: Arena<MdId, bool>,
    pending_metadata: Vec<MdId>,
    /// For each kind of node, the fields that the target lacks.
    missing_fields: &'a [Vec<(FieldSpec, Slot)>],
}

fn run(cx: &mut Context<'_>) -> Checked {
    let module = &*cx.module;
    let mut present = Arena::filled(module.globals.count(), false);
    module.globals.order().iter().for_each(|&id| present[id] = true);
    let mut checker = Checker {
        present: &present,
        module,
        route: cx.route(),
        options: cx.options,
        stack_space: cx.layouts().data_layout.alloca_space,
        types: Arena::filled(module.types.count(), false),
        values: ValueMap::new(module, |_| false),
        lists: Arena::filled(module.attributes.list_ids().len(), false),
        metadata: Arena::default(),
        pending_metadata: Vec::new(),
        missing_fields: &crate::facts::debug_info::missing_fields(cx.target),
    };
    // Mostly no metadata is at fault, not even what is unused, and that is quick to see.
    let (metadata_passes, checked) =
        parallel::join(module.size(), || checker.clone().all_metadata_passes(), || checker.module());
    if metadata_passes {
        return checked;
    }
    checker.metadata = Arena::filled(module.metadata.count(), false);
    checker.module()
}

impl Checker<'_> {
    /// Bodies come first, so that a refusal names the function that uses an intrinsic or a type.
    fn module(&self) -> Checked {
        let (module, mut after_globals) = (self.module, self.clone());
        let outside_bodies = after_globals.outside_bodies();
        let in_run = |run: &[(GlobalId, &Body)]| {
            let mut hopeful = after_globals.clone();
            if outside_bodies.is_ok() && self.metadata.is_empty() && run.iter().all(|(_, body)| hopeful.passes(body)) {
                return Ok(());
            }
            let mut checker = self.clone();
            run.iter().try_for_each(|&(id, body)| checker.body(body).map_err(|refusal| refusal.within(module, id)))
        };
        module.map_bodies(module.globals.defined(), in_run).into_iter().collect::<Checked>().and(outside_bodies)
    }

    fn outside_bodies(&mut self) -> Checked {
        for (id, global) in self.module.globals.iter() {
            self.global(global).map_err(|refusal| refusal.within(self.module, id))?;
            self.values[id.into()] = true;
        }
        self.module_properties()
    }

    /// Refuses `construct` if it is present and the target is none of the `releases`.
    #[inline]
    fn allow(
        &self,
        rule: &'static Rule<Refused>,
        is_present: bool,
        construct: &str,
        releases: impl Into<Releases> + Copy,
    ) -> Checked {
        if is_present && self.route.lacks(releases) { Err(rule.refuse(construct, releases)) } else { Ok(()) }
    }

    #[inline]
    fn allow_keyword(
        &self,
        rule: &'static Rule<Refused>,
        keyword: &str,
        releases: impl Into<Releases> + Copy,
    ) -> Checked {
        if self.route.lacks(releases) { Err(rule.refuse(format!("`{keyword}`"), releases)) } else { Ok(()) }
    }
}
