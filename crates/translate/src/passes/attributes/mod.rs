//! Attributes take the target's form, and are rounded toward the weaker promise where it has none.

mod keywords;
mod memory;
mod processors;
mod strings;
mod x86_names;

use hashbrown::HashMap;
use llconv_ir::{
    Attribute, AttributeKind, AttributeList, AttributeListId, AttributeSetId, GlobalId, Module, Payload, Place,
    Release, TypeId,
};

use crate::walk::edit_instructions;
use crate::{Context, EntryKind, Pass, Refusal, rules};

pub(super) const PASS: Pass = Pass {
    run,
    rules: rules! {
        "`readnone`, `argmemonly` and their kin on functions" [V16..] Rewritten "`memory(...)`.",
        "`memory(...)`" [..=V15] Rewritten "The old attributes that it implies. What they cannot say is dropped.",
        "`nocapture`" [V21..] Rewritten "`captures(none)`.",
        "`captures(none)`" [..=V20] Rewritten "`nocapture`.",
        "attributes that were strings, or strings that were renamed" [..] Rewritten "The target's spelling.",
        "other attributes that the target lacks, or does not allow in that place" [..] Dropped "",
        "`dereferenceable` from LLVM 23" [..=V22] Dropped "Earlier releases take it to hold for the whole function.",
        "`nonnull` without `noundef`, from LLVM 12 on" [..=V11] Dropped "Null would be undefined behaviour.",
        "x86 processors and features, and `\"probe-stack\"=\"inline-asm\"`, that the target lacks" [..=V21] Dropped "",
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

struct Rounded {
    list: Result<AttributeListId, Refusal>,
    losses: Vec<String>,
    uses: u64,
    first_user: GlobalId,
}

struct Rounder {
    source: Release,
    target: Release,
    positions: HashMap<(AttributeListId, TypeId, Holder), usize>,
    rounded: Vec<Rounded>,
    /// Many lists share their function attributes, which are the costly ones.
    of_functions: HashMap<(AttributeSetId, Holder), (AttributeSetId, Vec<String>)>,
}

impl Rounder {
    /// Leaves a list that the target cannot express as it is, for [`Rounder::report`] to refuse.
    fn round(&mut self, module: &mut Module, list: &mut AttributeListId, ty: TypeId, holder: Holder, user: GlobalId) {
        if *list == AttributeListId::EMPTY {
            return;
        }
        let position = *self.positions.entry((*list, ty, holder)).or_insert(self.rounded.len());
        if position == self.rounded.len() {
            let mut losses = Vec::new();
            let list = self.convert(module, *list, ty, holder, &mut losses);
            self.rounded.push(Rounded { list, losses, uses: 0, first_user: user });
        }
        self.rounded[position].uses += 1;
        *list = *self.rounded[position].list.as_ref().unwrap_or(list);
    }

    fn convert(
        &mut self,
        module: &mut Module,
        list: AttributeListId,
        function_type: TypeId,
        holder: Holder,
        losses: &mut Vec<String>,
    ) -> Result<AttributeListId, Refusal> {
        let (old, mut new) = (module.attributes[list].clone(), AttributeList::default());
        for (place, id) in old.sets() {
            if let Some((set, lost)) = self.of_functions.get(&(id, holder)).filter(|_| place == Place::Function) {
                new.function = *set;
                losses.extend(lost.iter().cloned());
                continue;
            }
            let attributes = module.attributes[id].to_vec();
            let mut set = Set { attributes, place, holder, source: self.source, target: self.target, losses };
            if place == Place::Function {
                memory::convert(&mut set, &module.triple);
                strings::convert(&mut set);
                processors::convert(&mut set, &module.triple);
            }
            keywords::convert(&mut set)?;
            keywords::fit_to_type(&mut set, &module.types, function_type);
            strings::drop_if_lacking(&mut set);
            new.set(place, module.attributes.set(set.attributes));
            if place == Place::Function {
                self.of_functions.insert((id, holder), (new.function, losses.clone()));
            }
        }
        Ok(module.attributes.list(new))
    }

    fn report(self, cx: &mut Context<'_>) -> Result<(), Refusal> {
        for Rounded { list, losses, uses, first_user } in self.rounded {
            list.map_err(|refusal| refusal.within(cx.module, first_user))?;
            losses.iter().for_each(|loss| cx.log.add(EntryKind::Dropped, loss, uses, Some(first_user)));
        }
        Ok(())
    }
}

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let mut rounder = Rounder {
        source: cx.source,
        target: cx.target,
        positions: HashMap::new(),
        rounded: Vec::new(),
        of_functions: HashMap::new(),
    };
    for function in cx.module.defined_functions() {
        let own = cx.module.globals[function].function().map(|function| function.attributes).unwrap_or_default();
        let strict = cx.module.attributes.has(own, Place::Function, AttributeKind::StrictFp);
        edit_instructions(cx.module, function, |module, body, id| {
            if let Some(call) = body[id].op.call_mut() {
                rounder.round(module, &mut call.attributes, call.function_type, Holder::Call { strict }, function);
            }
        });
    }
    for id in cx.module.globals.order.clone() {
        strings::move_section(cx.module, id, cx.target);
        let global = &cx.module.globals[id];
        let Some(mut list) = global.function().map(|function| function.attributes) else { continue };
        let holder = if global.name().starts_with(b"llvm.") { Holder::Intrinsic } else { Holder::Function };
        let ty = global.value_type;
        rounder.round(cx.module, &mut list, ty, holder, id);
        cx.module.globals[id].function_mut().into_iter().for_each(|function| function.attributes = list);
    }
    rounder.report(cx)
}
