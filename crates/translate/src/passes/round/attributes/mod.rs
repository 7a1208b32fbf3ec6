//! Attributes take the target's form, and are rounded toward the weaker promise where it has none.

mod calls;
mod denormals;
mod keywords;
mod memory;
mod strings;

use std::ops::{Deref, DerefMut};

use llconv_ir::{AttributeKind, AttributeListId, AttributeSetId, GlobalId, IdMap, Module, Place, Triple, TypeId};

use crate::build::attribute_sets::SetEditor;
use crate::build::ignored_names::Loss;
use crate::facts::attributes::AttributeForm;
use crate::facts::strings::is_in_gap;
use crate::rule::{Dropped, Rule};
use crate::{Context, Log, Pass, Refusal, Route, rules};
use keywords::Subject;

rules! {
    MEMORY: Rewritten "memory-attribute" [..] case "memory_attributes",
        "`memory(...)`, and `readnone`, `argmemonly` and their kin on functions",
        "The first from LLVM 16, and before that the old attributes that it implies.";
    CAPTURES: Rewritten "captures-attribute" [..] case "assembled_attributes",
        "`captures(none)` and `nocapture`", "The first from LLVM 21.";
    SPELLING: Rewritten "attribute-spelling" [..] case "renamed_attributes",
        "attributes that were strings, and strings that were renamed", "The target's name and value.";
    STAND_IN: Rewritten "attribute-stand-in" [..] case "keyword_boundaries",
        "`sspstrong`, `minsize` and `convergent` before their releases, and `strictfp` on a call before LLVM 6, or on a call alone from 11",
        "`sspreq`, `optsize`, `noduplicate` and `nobuiltin`.";
    GPU_DENORMALS: Rewritten "gpu-denormals" [..] case "amdgpu_defaults",
        "whether NVPTX and AMDGPU flush denormals, across LLVM 11",
        "`\"nvptx-f32ftz\"`, features or a denormal mode. AMDGPU's default changed, so it is stated.";
    HINT: Dropped "attribute" [..] case "keyword_boundaries",
        "attributes that the target lacks, or does not allow in that place, where they are hints", "";
    DETAIL: Dropped "attribute-detail" [..] case "memory_attributes",
        "what the target cannot say of `memory`, `dead_on_return` and denormal modes", "";
    STRONGER: Dropped "attribute-meaning" [..=V22] case "keyword_boundaries",
        "attributes that would promise more in the target",
        "`dereferenceable` from LLVM 23; before 12, `nonnull` without `noundef` and `readonly` without `willreturn`.";
    STACK_PROBE: Dropped "probe-stack" [..] case "stack_probes",
        "a `\"probe-stack\"` that the target's back end would stop at, or take for a function", "";
    REQUEST: PassedOn "attribute-request" [..] case "keyword_boundaries",
        "`shadowcallstack`, `returns_twice`, sanitizers and other requests that the target has no keyword for",
        "The function is compiled without. The warning says what may go wrong.";
    PASSING: Refused "parameter-attribute" [..=V12] case "passing_attributes",
        "`inalloca`, `preallocated`, `byref`, `alignstack` outside Arm and AArch64, and Swift's attributes, before parameters could have them", "";
}

pub(crate) const PASS: Pass = Pass { name: "round/attributes", run, rules: RULES };

/// What holds a list of attributes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Global,
    /// LLVM gives an intrinsic its attributes anew, so none is a loss.
    Intrinsic,
    /// Whether the calling function is `strictfp`.
    Call {
        strict: bool,
    },
}

/// One set of attributes on its way to the target.
struct Set<'a> {
    editor: SetEditor,
    place: Place,
    holder: Holder,
    route: Route,
    triple: Triple,
    /// For rewrites. Losses are counted by the uses of the set.
    log: &'a mut Log,
    losses: &'a mut Vec<Loss>,
}

impl Deref for Set<'_> {
    type Target = SetEditor;

    fn deref(&self) -> &SetEditor {
        &self.editor
    }
}

impl DerefMut for Set<'_> {
    fn deref_mut(&mut self) -> &mut SetEditor {
        &mut self.editor
    }
}

impl Set<'_> {
    fn note(&mut self, loss: Option<Loss>) {
        self.losses.extend(loss.filter(|_| self.holder != Holder::Intrinsic));
    }

    fn lose(&mut self, rule: &'static Rule<Dropped>, construct: impl Into<String>) {
        self.note(Some(Loss::Dropped(rule, construct.into())));
    }

    fn discard(&mut self, rule: &'static Rule<Dropped>, kind: AttributeKind) {
        if self.take(kind).is_some() {
            self.lose(rule, format!("`{}` attribute", kind.keyword()));
        }
    }

    /// Whether the target ignores an attribute on this architecture, and the source did not.
    fn enters_gap(&self, name: &[u8]) -> bool {
        is_in_gap(name, self.triple, self.route.target) && !is_in_gap(name, self.triple, self.route.source)
    }
}

/// All that decides what becomes of a set. Parameters count as one place.
type SetKey = (Place, Subject, Holder, AttributeSetId);

/// What holds a list, the function type that it describes, and the list.
type ListKey = (Holder, TypeId, AttributeListId);

struct Rounded {
    list: Result<AttributeListId, Refusal>,
    /// Positions in [`Rounder::losses`].
    losses: Vec<usize>,
    uses: u64,
    first_user: GlobalId,
}

struct Rounder {
    route: Route,
    triple: Triple,
    log: Log,
    positions: IdMap<ListKey, usize>,
    rounded: Vec<Rounded>,
    /// Lists are many, but are made of few sets. Each comes with its losses.
    sets: IdMap<SetKey, (AttributeSetId, Vec<usize>)>,
    losses: Vec<Loss>,
}

impl Rounder {
    /// Leaves a list that the target cannot express as it is, for [`Rounder::report`] to refuse.
    fn round(&mut self, module: &mut Module, key: ListKey, uses: u64, first_user: GlobalId) -> AttributeListId {
        let (holder, ty, list) = key;
        if list == AttributeListId::EMPTY {
            return list;
        }
        let position = *self.positions.entry(key).or_insert(self.rounded.len());
        if position == self.rounded.len() {
            let mut losses = Vec::new();
            let list = self.convert(module, list, ty, holder, &mut losses);
            self.rounded.push(Rounded { list, losses, uses: 0, first_user });
        }
        self.rounded[position].uses += uses;
        *self.rounded[position].list.as_ref().unwrap_or(&list)
    }

    fn convert(
        &mut self,
        module: &mut Module,
        list: AttributeListId,
        function_type: TypeId,
        holder: Holder,
        losses: &mut Vec<usize>,
    ) -> Result<AttributeListId, Refusal> {
        let mut edited = module.attributes[list].clone();
        if let Some((_, params, vararg)) = module.types.signature(function_type)
            && self.route.gains(AttributeForm::NoneAfterLastParam)
            && !(vararg && matches!(holder, Holder::Call { .. }))
        {
            edited.params.truncate(params.len());
        }
        let params = edited.params.iter_mut().enumerate().map(|(index, set)| (Place::Param(index), set));
        for (place, set) in
            [(Place::Function, &mut edited.function), (Place::Result, &mut edited.result)].into_iter().chain(params)
        {
            if *set == AttributeSetId::EMPTY {
                continue;
            }
            let subject = Subject::at(place, &module.types, function_type);
            let key = (if let Place::Param(_) = place { Place::Param(0) } else { place }, subject, holder, *set);
            let (converted, lost) = match self.sets.get(&key) {
                Some(known) => known,
                None => {
                    let converted = self.convert_set(module, key)?;
                    self.sets.entry(key).or_insert(converted)
                }
            };
            *set = *converted;
            losses.extend(lost);
        }
        Ok(if edited == module.attributes[list] { list } else { module.attributes.list(edited) })
    }

    fn convert_set(
        &mut self,
        module: &mut Module,
        (place, subject, holder, id): SetKey,
    ) -> Result<(AttributeSetId, Vec<usize>), Refusal> {
        let (editor, first_loss) = (SetEditor { attributes: module.attributes[id].to_vec() }, self.losses.len());
        let Rounder { route, triple, ref mut log, ref mut losses, .. } = *self;
        let mut set = Set { editor, place, holder, route, triple, log, losses };
        if place == Place::Function {
            memory::convert(&mut set);
            denormals::convert(&mut set);
            strings::convert(&mut set);
        }
        keywords::convert(&mut set)?;
        keywords::fit_to_subject(&mut set, &module.types, subject);
        strings::report_ignored(&mut set);
        Ok((module.attributes.set(set.editor.attributes), (first_loss..self.losses.len()).collect()))
    }

    fn report(self, cx: &mut Context<'_>) -> Result<(), Refusal> {
        let mut totals = vec![(0, None); self.losses.len()];
        for Rounded { list, losses, uses, first_user } in self.rounded {
            list.map_err(|refusal| refusal.within(cx.module, first_user))?;
            losses.iter().for_each(|&loss| totals[loss] = (totals[loss].0 + uses, totals[loss].1.or(Some(first_user))));
        }
        self.losses.iter().zip(totals).for_each(|(loss, (count, user))| loss.report(&mut cx.log, count, user));
        cx.log.append(self.log);
        Ok(())
    }
}

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    denormals::state_amdgpu_modes(cx);
    let mut rounder = Rounder {
        route: cx.route(),
        triple: cx.triple(),
        log: Log::default(),
        positions: IdMap::default(),
        rounded: Vec::new(),
        sets: IdMap::default(),
        losses: Vec::new(),
    };
    calls::round(cx, &mut rounder);
    for id in cx.module.globals.order().to_vec() {
        strings::move_section(cx, id);
        let global = &cx.module.globals[id];
        if let Some(list) = global.function().map(|function| function.attributes) {
            let holder = if global.name().starts_with(b"llvm.") { Holder::Intrinsic } else { Holder::Global };
            let key = (holder, global.value_type, list);
            let list = rounder.round(cx.module, key, 1, id);
            cx.module.globals[id].function_mut().into_iter().for_each(|function| function.attributes = list);
        } else if let Some(set) = global.variable().map(|variable| variable.attributes) {
            strings::report_on_variable(cx, id, set);
        }
    }
    rounder.report(cx)
}
