//! A function's processor and features get names that the target's back end knows, and allow what they allowed.
//!
//! A back end only warns of a name that it does not know. It takes such a processor for its very oldest.

mod arm_units;
mod enabled;
mod names;

use llconv_ir::{Attribute, AttributeSetId, GlobalId, IdMap, Module, Place, Release};

use crate::facts::processors::{self, BACKCHAIN, DEMANDS};
use crate::{Context, Log, Pass, Refusal, Route, rules};
use enabled::{Enabled, Flag};
use names::Names;

rules! {
    RENAMED: Rewritten "processor-renamed" [..] case "processors_x86_up",
        "processors and features that were renamed, split or joined, or that imply others than they did",
        "The names that allow the same in the target.";
    PROCESSOR: Dropped "processor" [..] case "processors_x86_down",
        "a processor that the target lacks, or that no release has",
        "An older one, with those of its features that the target has.";
    FEATURE: Dropped "processor-feature" [..] case "processors_x86_down",
        "a feature of a processor that the target lacks", "What it implies stays.";
    DEMAND: PassedOn "processor-demand" [..] case "processors_x86_down",
        "a feature that hardens code, reserves a register, avoids a fault or chooses an ABI, and that the target lacks",
        "The code is compiled without it.";
    GPU: PassedOn "gpu" [..] case "processors_amdgpu",
        "an AMD GPU that the target lacks", "No other runs its code.";
}

pub(crate) const PASS: Pass = Pass { name: "round/processors", run, rules: RULES };

const KEYS: [&str; 4] = ["target-cpu", "tune-cpu", "target-features", BACKCHAIN];

/// The value of each of [`KEYS`].
type Values = [Option<String>; KEYS.len()];

enum Loss {
    Processor(String),
    Feature(String),
    Demand(String),
    Gpu(String),
}

impl Loss {
    fn report(&self, log: &mut Log, function: GlobalId) {
        match self {
            Loss::Processor(construct) => log.report_in(&PROCESSOR, construct, function),
            Loss::Feature(construct) => log.report_in(&FEATURE, construct, function),
            Loss::Demand(construct) => log.report_in(&DEMAND, construct, function),
            Loss::Gpu(construct) => log.report_in(&GPU, construct, function),
        }
    }
}

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let (route, triple) = (cx.route(), cx.triple());
    if route.is_assembly {
        return Ok(());
    }
    // Sets of attributes are many, and mostly name the same processor.
    let (mut distinct, mut positions) = (hashbrown::HashMap::new(), IdMap::<AttributeSetId, usize>::default());
    let mut functions = Vec::new();
    for (id, global) in cx.module.globals.iter() {
        let Some(function) = global.function() else { continue };
        let (attributes, count) = (&cx.module.attributes, distinct.len());
        let set = attributes[function.attributes].function;
        let values = || KEYS.map(|key| attributes.find_string(set, key.as_bytes()));
        functions.push((id, *positions.entry(set).or_insert_with(|| *distinct.entry(values()).or_insert(count))));
    }
    if distinct.keys().all(|values| *values == [None; KEYS.len()]) {
        return Ok(());
    }
    let names = Names::new(processors::back_end(triple));
    let rounder =
        Rounder { unneeded: unneeded_parts(&names, cx.module), names: &names, route, is_arm: triple.is_arm() };
    let mut outcomes = IdMap::default();
    for (values, position) in distinct {
        let before = values.map(|value| value.map(|value| String::from_utf8_lossy(value).into_owned()));
        let mut losses = Vec::new();
        let after = rounder.round(&before, &mut losses);
        outcomes.insert(position, (Some(after).filter(|after| *after != before), losses));
    }
    let mut lists = IdMap::default();
    let Module { globals, attributes, .. } = &mut *cx.module;
    for (id, position) in functions {
        let (changed, losses) = &outcomes[&position];
        losses.iter().for_each(|loss| loss.report(&mut cx.log, id));
        if let (Some(values), Some(function)) = (changed, globals[id].function_mut()) {
            let list = function.attributes;
            let edit = || attributes.edit(list, Place::Function, |set| set_values(set, values));
            function.attributes = *lists.entry(list).or_insert_with(edit);
            cx.log.applied(&RENAMED);
        }
    }
    Ok(())
}

fn set_values(set: &mut Vec<Attribute>, values: &Values) {
    for (key, value) in KEYS.map(str::as_bytes).into_iter().zip(values) {
        set.retain(|attribute| !matches!(attribute, Attribute::String { key: other, .. } if **other == *key));
        set.extend(value.iter().map(|value| Attribute::string(key, value.as_bytes())));
    }
}

/// The features that serve only intrinsics, none of which the module declares.
fn unneeded_parts(names: &Names, module: &Module) -> Vec<&'static str> {
    let declares = |prefix: &str| module.globals.iter().any(|(_, global)| global.name().starts_with(prefix.as_bytes()));
    names
        .back_end
        .parts
        .iter()
        .filter(|part| part.intrinsics.is_some_and(|prefix| !declares(prefix)))
        .map(|part| part.name)
        .collect()
}

struct Rounder<'n> {
    names: &'n Names,
    route: Route,
    is_arm: bool,
    unneeded: Vec<&'static str>,
}

impl<'n> Rounder<'n> {
    fn round(&self, values: &'n Values, losses: &mut Vec<Loss>) -> Values {
        let [processor, tuning, features, backchain] = values.each_ref().map(Option::as_deref);
        let old_processor = processor.unwrap_or_default();
        let Some(new_processor) = self.processor(old_processor, losses) else {
            losses.push(Loss::Gpu(format!("the GPU `{old_processor}`, which the back end cannot compile for")));
            return values.clone();
        };
        let new_tuning = tuning.and_then(|name| {
            let known = self.same_processor(name);
            losses.extend(
                (known.is_none() && name != "generic").then(|| Loss::Processor(format!("tuning for `{name}`"))),
            );
            known
        });
        let old: Vec<Flag<'_>> =
            features.unwrap_or_default().split(',').filter(|text| !text.is_empty()).map(Flag::parse).collect();
        let new = self.flags(&old, [old_processor, new_processor], losses);
        // Later verifiers reject an entry that is empty or has no sign.
        let spelled = new.iter().map(|flag| flag.text()).collect::<Vec<_>>().join(",");
        let new_features = (features.is_some() || !new.is_empty()).then_some(spelled);
        let chained = Flag { name: BACKCHAIN, is_on: true };
        let backchain = backchain.or((old.contains(&chained) && !new.contains(&chained)).then_some(""));
        let owned = |value: Option<&str>| value.map(str::to_owned);
        [owned(processor.and(Some(new_processor))), owned(new_tuning), new_features, owned(backchain)]
    }

    /// Whether no table tells of either release, so that the target may have any name.
    fn is_before_table(&self) -> bool {
        self.names.back_end.table.is_empty() || self.route.source.max(self.route.target) < self.names.oldest
    }

    fn same_processor(&self, name: &'n str) -> Option<&'n str> {
        let (names, target) = (self.names, self.route.target);
        let passes = self.is_before_table() && names.processor(name, target).is_none();
        if name.is_empty() || passes || names.has_processor(name, target) {
            Some(name)
        } else {
            names.alias(name, target)
        }
    }

    fn processor(&self, name: &'n str, losses: &mut Vec<Loss>) -> Option<&'n str> {
        self.same_processor(name).or_else(|| {
            let older = self.names.forerunner(name, self.route.target)?;
            losses.extend((name != "generic").then(|| Loss::Processor(format!("processor `{name}`"))));
            Some(older)
        })
    }

    fn spellings(&self, flag: Flag<'n>) -> Vec<Flag<'n>> {
        let target = self.route.target;
        if self.is_before_table() && self.names.feature(flag.name, target).is_none() {
            return vec![flag];
        }
        self.names.spellings(flag.name, flag.is_on, target).into_iter().map(|name| Flag { name, ..flag }).collect()
    }

    fn flags(
        &self,
        old: &[Flag<'n>],
        [old_processor, new_processor]: [&str; 2],
        losses: &mut Vec<Loss>,
    ) -> Vec<Flag<'n>> {
        let (names, Route { source, target, .. }) = (self.names, self.route);
        let wanted = Enabled::new(names, source, old_processor, old);
        let spelled = |name: &&'n str| self.spellings(Flag { name, is_on: true });
        let mut new: Vec<Flag<'_>> = old.iter().flat_map(|&flag| self.spellings(flag)).collect();
        if names.back_end.lists_all_others {
            let all = Enabled::new(names, target, "", &wanted.on.iter().flat_map(spelled).collect::<Vec<_>>());
            new.retain(|flag| flag.is_on || !all.is_on(flag.name));
        }
        let mut given = Enabled::new(names, target, new_processor, &new);
        let missing = wanted.on.iter().filter(|name| !given.is_on(name) && !self.unneeded.contains(name));
        for flag in missing.flat_map(spelled).collect::<Vec<_>>() {
            if !given.is_on(flag.name) && !given.rules_out(flag.name, target) {
                given.apply(flag);
                new.push(flag);
            }
        }
        if self.is_arm {
            let own = Enabled::new(names, target, new_processor, &[]);
            for flag in arm_units::corrections(self.route, &wanted, &given, &own) {
                given.apply(flag);
                new.push(flag);
            }
        }
        let lost =
            old.iter().filter(|flag| flag.is_on && !wanted.is_off(flag.name) && self.spellings(**flag).is_empty());
        losses.extend(self.losses(lost.map(|flag| flag.name), &given));
        new
    }

    /// Nothing is lost with a feature that is part of one that the target has.
    fn losses(&self, lost: impl Iterator<Item = &'n str>, given: &Enabled<'n>) -> impl Iterator<Item = Loss> {
        let had = given.on.iter().filter(|name| self.names.has_feature(name, self.route.target));
        let had: Vec<Flag<'_>> = had.map(|&name| Flag { name, is_on: true }).collect();
        let covered = [self.route.target, Release::LATEST].map(|release| Enabled::new(self.names, release, "", &had));
        lost.filter_map(move |name| {
            if DEMANDS.iter().any(|prefix| name.starts_with(prefix)) {
                return Some(Loss::Demand(format!("processor feature `{name}`, which the code will not honour")));
            }
            let is_there = self.names.back_end.implicit.contains(&name) || covered.iter().any(|all| all.is_on(name));
            (!is_there).then(|| Loss::Feature(format!("processor feature `{name}`")))
        })
    }
}
