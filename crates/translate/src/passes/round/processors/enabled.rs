//! What a back end makes of a processor and a list of features.

use llconv_ir::Release;

use super::names::Names;

/// An entry of `target-features`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Flag<'n> {
    pub(super) name: &'n str,
    pub(super) is_on: bool,
}

impl<'n> Flag<'n> {
    /// One with no sign turns its feature off.
    pub(super) fn parse(text: &'n str) -> Flag<'n> {
        Flag { name: text.strip_prefix(['+', '-']).unwrap_or(text), is_on: text.starts_with('+') }
    }

    pub(super) fn text(self) -> String {
        format!("{}{}", if self.is_on { '+' } else { '-' }, self.name)
    }
}

/// Turning a feature on turns on what it implies, and turning it off turns off what implies it. Later flags win.
pub(super) struct Enabled<'n> {
    names: &'n Names,
    release: Release,
    /// Each comes before those that it brought along.
    pub(super) on: Vec<&'n str>,
    /// Those that flags turned off.
    off: Vec<&'n str>,
}

impl<'n> Enabled<'n> {
    pub(super) fn new(names: &'n Names, release: Release, processor: &str, flags: &[Flag<'n>]) -> Enabled<'n> {
        let mut enabled = Enabled { names, release, on: Vec::new(), off: Vec::new() };
        if let Some(run) = names.processor(processor, release) {
            run.implied().for_each(|feature| names.gather(feature, run.releases.last, &mut enabled.on));
        }
        enabled.follow_wholes();
        flags.iter().for_each(|&flag| enabled.apply(flag));
        enabled
    }

    pub(super) fn is_on(&self, feature: &str) -> bool {
        self.on.contains(&feature)
    }

    pub(super) fn is_off(&self, feature: &str) -> bool {
        self.off.contains(&feature)
    }

    /// Whether the feature is off, or in `release` implies one that is.
    pub(super) fn rules_out(&self, feature: &'n str, release: Release) -> bool {
        let mut needed = Vec::new();
        self.names.gather(feature, release, &mut needed);
        needed.iter().any(|feature| self.is_off(feature))
    }

    pub(super) fn apply(&mut self, flag: Flag<'n>) {
        // The table knows no other names, and leaving them out keeps the lists short.
        if self.names.feature(flag.name, self.release).is_none() {
            return;
        }
        if flag.is_on {
            self.turn_on(flag.name)
        } else {
            self.turn_off(flag.name)
        }
        self.follow_wholes();
    }

    fn follow_wholes(&mut self) {
        for part in self.names.back_end.parts.iter().filter(|part| !self.release.has(part.apart)) {
            self.on.retain(|other| *other != part.name);
            self.on.extend(self.is_on(part.whole).then_some(part.name));
        }
    }

    fn turn_on(&mut self, feature: &'n str) {
        let mut all = Vec::new();
        self.names.gather(feature, self.release, &mut all);
        self.off.retain(|other| !all.contains(other));
        all.retain(|other| !self.is_on(other));
        self.on.append(&mut all);
    }

    fn turn_off(&mut self, feature: &'n str) {
        if !self.is_off(feature) {
            self.off.push(feature);
        }
        let Some(position) = self.on.iter().position(|other| *other == feature) else { return };
        self.on.remove(position);
        let (names, release) = (self.names, self.release);
        let needs_it = |other: &&str| names.implied(other, release).any(|implied| implied == feature);
        while let Some(dependent) = self.on.iter().copied().find(needs_it) {
            self.turn_off(dependent);
        }
    }
}
