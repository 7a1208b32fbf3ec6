//! Attributes take the target's form, and are rounded toward the weaker promise where it has none.

mod calls;
mod keywords;
mod memory;
mod processors;
mod strings;

use llconv_ir::{
    Attribute, AttributeKind, AttributeListId, AttributeSetId, GlobalId, IdMap, Module, Payload, Place, Release, TypeId,
};

use crate::{Context, EntryKind, Pass, Refusal, old_rules};
use keywords::Subject;

pub(crate) const PASS: Pass = Pass {
    name: "round/attributes",
    run,
    rules: &[],
    old_rules: old_rules! {
        "`readnone`, `argmemonly` and their kin on functions" [V16..] Rewritten "`memory(...)`.",
        "`memory(...)`" [..=V15] Rewritten "The old attributes that it implies. What they cannot say is dropped.",
        "`nocapture`" [V21..] Rewritten "`captures(none)`.",
        "`captures(none)`" [..=V20] Rewritten "`nocapture`.",
        "attributes that were strings, or strings that were renamed" [..] Rewritten "The target's spelling.",
        "other attributes that the target lacks, or does not allow in that place" [..] Dropped "",
        "`dereferenceable` from LLVM 23" [..=V22] Dropped "Earlier releases take it to hold for the whole function.",
        "`nonnull` without `noundef`, from LLVM 12 on" [..=V11] Dropped "Null would be undefined behaviour.",
        "`\"probe-stack\"=\"inline-asm\"` that the target lacks" [..=V21] Dropped "",
        "`inalloca`, `preallocated`, `byref` and Swift's attributes, before the release that has them" [..=V12] Refused "",
    },
};

/// What holds a list of attributes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Function,
    /// LLVM gives an intrinsic its attributes anew, so none is a loss.
    Intrinsic,
    /// Whether the calling function is `strictfp`.
    Call {
        strict: bool,
    },
}

/// One set of attributes on its way to the target.
struct Set<'a> {
    attributes: Vec<Attribute>,
    place: Place,
    holder: Holder,
    source: Release,
    target: Release,
    losses: &'a mut Vec<String>,
}

impl Set<'_> {
    fn has(&self, kind: AttributeKind) -> bool {
        self.attributes.iter().any(|attribute| attribute.kind() == Some(kind))
    }

    fn add(&mut self, kind: AttributeKind) {
        self.attributes.push(kind.into());
    }

    fn add_int(&mut self, kind: AttributeKind, number: u64) {
        self.attributes.push(Attribute::Known(kind, Payload::Int(number)));
    }

    fn add_string(&mut self, key: &str, value: &[u8]) {
        self.attributes.push(Attribute::string(key.as_bytes(), value));
    }

    fn take(&mut self, kind: AttributeKind) -> Option<Payload> {
        let position = self.attributes.iter().position(|attribute| attribute.kind() == Some(kind))?;
        if let Attribute::Known(_, payload) = self.attributes.remove(position) { Some(payload) } else { None }
    }

    fn take_int(&mut self, kind: AttributeKind) -> Option<u64> {
        self.take(kind).map(|payload| if let Payload::Int(number) = payload { number } else { 0 })
    }

    fn take_string(&mut self, wanted: &str) -> Option<Box<[u8]>> {
        let is_wanted =
            |attribute: &Attribute| matches!(attribute, Attribute::String { key, .. } if **key == *wanted.as_bytes());
        let position = self.attributes.iter().position(is_wanted)?;
        if let Attribute::String { value, .. } = self.attributes.remove(position) { Some(value) } else { None }
    }

    fn lose(&mut self, construct: impl Into<String>) {
        if self.holder != Holder::Intrinsic {
            self.losses.push(construct.into());
        }
    }

    fn discard(&mut self, kind: AttributeKind) {
        if self.take(kind).is_some() {
            self.lose(format!("`{}` attribute", kind.keyword()));
        }
    }

    /// Whether the translation goes from `release` or later to an earlier one.
    fn goes_below(&self, release: Release) -> bool {
        self.target < release && release <= self.source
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
    source: Release,
    target: Release,
    positions: IdMap<ListKey, usize>,
    rounded: Vec<Rounded>,
    /// Lists are many, but are made of few sets. Each comes with its losses.
    sets: IdMap<SetKey, (AttributeSetId, Vec<usize>)>,
    losses: Vec<String>,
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
        // Before 3.3 attributes could follow the last parameter, where they describe nothing.
        if let Some((_, params, vararg)) = module.types.signature(function_type)
            && self.source < Release::V3_3
            && self.target >= Release::V3_3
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
        let (attributes, first_loss) = (module.attributes[id].to_vec(), self.losses.len());
        let mut set =
            Set { attributes, place, holder, source: self.source, target: self.target, losses: &mut self.losses };
        if place == Place::Function {
            memory::convert(&mut set, &module.triple);
            strings::convert(&mut set);
            processors::convert(&mut set, &module.triple);
        }
        keywords::convert(&mut set)?;
        keywords::fit_to_subject(&mut set, &module.types, subject);
        strings::drop_if_lacking(&mut set);
        Ok((module.attributes.set(set.attributes), (first_loss..self.losses.len()).collect()))
    }

    fn report(self, cx: &mut Context<'_>) -> Result<(), Refusal> {
        let mut totals = vec![(0, None); self.losses.len()];
        for Rounded { list, losses, uses, first_user } in self.rounded {
            list.map_err(|refusal| refusal.within(cx.module, first_user))?;
            losses.iter().for_each(|&loss| totals[loss] = (totals[loss].0 + uses, totals[loss].1.or(Some(first_user))));
        }
        self.losses
            .iter()
            .zip(totals)
            .for_each(|(loss, (count, user))| cx.log.add(EntryKind::Dropped, loss, count, user));
        Ok(())
    }
}

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let mut rounder = Rounder {
        source: cx.source,
        target: cx.target,
        positions: IdMap::default(),
        rounded: Vec::new(),
        sets: IdMap::default(),
        losses: Vec::new(),
    };
    calls::round(cx, &mut rounder);
    for id in cx.module.globals.order().to_vec() {
        strings::move_section(cx.module, id, cx.target);
        let global = &cx.module.globals[id];
        let Some(list) = global.function().map(|function| function.attributes) else { continue };
        let holder = if global.name().starts_with(b"llvm.") { Holder::Intrinsic } else { Holder::Function };
        let key = (holder, global.value_type, list);
        let list = rounder.round(cx.module, key, 1, id);
        cx.module.globals[id].function_mut().into_iter().for_each(|function| function.attributes = list);
    }
    rounder.report(cx)
}
