//! The layouts that each release's back end imposes on a machine, whatever the module says.
//!
//! Only specifications that differ between releases are ever edited. The rest of a module's layout is its own affair.

use llconv_ir::{Architecture, Environment, Release, System, Triple, Vendor};

use crate::Route;
use crate::build::layout_strings::{Specs, key};
use crate::facts::layouts::{CHOSEN_BY_PROCESSOR, IMPOSED};

pub(super) struct History {
    architecture: Architecture,
    /// Each with its first release. For a machine that no back end knows, one empty layout.
    layouts: Vec<(Release, Specs)>,
}

/// Whether a specification decides how numbers or vectors lie in memory.
fn places_numbers(key: &str) -> bool {
    key.starts_with(['i', 'f', 'v'])
}

fn places_anything(key: &str) -> bool {
    places_numbers(key) || key.starts_with('p')
}

/// Whether a triple has all that a row's names.
fn fits(triple: Triple, row: Triple) -> bool {
    let has_system = row.system == triple.system || (row.system == System::Darwin && triple.is_darwin());
    let has_environment = [Environment::Unknown, triple.environment].contains(&row.environment);
    row.architecture == triple.architecture
        && [Vendor::Unknown, triple.vendor].contains(&row.vendor)
        && (row.system == System::Unknown || has_system)
        && has_environment
}

impl History {
    pub(super) fn of(triple: Triple) -> History {
        let mut rows = IMPOSED.lines().filter_map(|line| line.split_once(' '));
        let row = rows.find(|(name, _)| fits(triple, Triple::parse(name.as_bytes())));
        let parse = |word: &str| {
            let (release, layout) = word.split_once('=')?;
            Some((Release::from_version(release)?, Specs::parse(layout.as_bytes())))
        };
        let layouts = match row {
            Some((_, layouts)) => layouts.split(' ').filter_map(parse).collect(),
            None => vec![(Release::OLDEST, Specs::default())],
        };
        History { architecture: triple.architecture, layouts }
    }

    fn index(&self, release: Release) -> usize {
        self.layouts.iter().rposition(|(first, _)| *first <= release).unwrap_or(0)
    }

    pub(super) fn at(&self, release: Release) -> &Specs {
        &self.layouts[self.index(release)].1
    }

    /// What the layouts differ in, but for the address spaces of the stack and of functions, which code spells out.
    fn changing_keys(&self) -> Vec<&str> {
        let mut keys = Vec::new();
        for spec in self.layouts.iter().rev().flat_map(|(_, specs)| &specs.0) {
            if !keys.contains(&key(spec)) && self.layouts.iter().any(|(_, other)| !other.0.contains(spec)) {
                keys.push(key(spec));
            }
        }
        keys.retain(|key| !["A", "P"].contains(key));
        keys
    }

    /// Which layout is the first to agree with `specs` on a key, if only by saying nothing.
    fn first_to_agree(&self, specs: &Specs, key: &str) -> Option<usize> {
        self.layouts.iter().position(|(_, layout)| layout.get(key) == specs.get(key))
    }

    /// Whether `specs` has a specification that only later releases have.
    fn is_ahead(&self, specs: &Specs, key: &str, release: Release) -> bool {
        specs.get(key).is_some() && self.first_to_agree(specs, key).is_some_and(|index| index > self.index(release))
    }

    /// Makes `specs` agree with a release on the keys that are `wanted`.
    fn follow(&self, specs: &Specs, release: Release, wanted: impl Fn(&str) -> bool) -> Specs {
        let (mut edited, model) = (specs.clone(), self.at(release));
        for changing in self.changing_keys().into_iter().filter(|key| wanted(key)) {
            match (model.position(changing), edited.position(changing)) {
                (None, _) => edited.0.retain(|spec| key(spec) != changing),
                (Some(theirs), Some(ours)) => edited.0[ours].clone_from(&model.0[theirs]),
                (Some(theirs), None) => {
                    let previous = model.0[..theirs].iter().rev().find_map(|spec| edited.position(key(spec)));
                    edited.0.insert(previous.map_or(0, |position| position + 1), model.0[theirs].clone());
                }
            }
        }
        edited
    }

    /// The sizes and alignments that code in a release has. A front end that is ahead of it has laid things out itself.
    pub(super) fn imposed(&self, specs: &Specs, release: Release) -> Specs {
        let is_stale = |key: &str| self.first_to_agree(specs, key).is_some() && !self.is_ahead(specs, key, release);
        self.follow(specs, release, |key| places_anything(key) && is_stale(key))
    }

    /// Without what only releases after the target have.
    pub(super) fn held_back(&self, specs: &Specs, route: Route) -> Specs {
        let is_choice = |key: &str| specs.get(key).map(|spec| (self.architecture, spec)) == Some(CHOSEN_BY_PROCESSOR);
        self.follow(specs, route.target, |key| self.is_ahead(specs, key, route.target) && !is_choice(key))
    }

    /// With each change that back ends made on the route.
    pub(super) fn moved(&self, specs: &Specs, route: Route) -> Specs {
        let is_ours = |key: &str| self.first_to_agree(specs, key).is_some();
        self.follow(specs, route.target, |key| self.changes(key, route) && (places_numbers(key) || is_ours(key)))
    }

    /// With those changes on the route that move things in memory.
    pub(super) fn moved_in_memory(&self, specs: &Specs, route: Route) -> Specs {
        self.follow(specs, route.target, |key| self.changes(key, route) && places_numbers(key))
    }

    fn changes(&self, key: &str, route: Route) -> bool {
        self.at(route.source).get(key) != self.at(route.target).get(key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows() -> impl Iterator<Item = (&'static str, History)> {
        let names = IMPOSED.lines().filter_map(|line| line.split(' ').next());
        names.map(|name| (name, History::of(Triple::parse(name.as_bytes()))))
    }

    #[test]
    fn each_row_is_the_first_that_its_triple_fits() {
        for ((name, history), line) in rows().zip(IMPOSED.lines()) {
            let words = history.layouts.iter().map(|(release, specs)| format!(" {release}={}", specs.0.join("-")));
            assert_eq!(format!("{name}{}", words.collect::<String>()), line);
        }
    }

    #[test]
    fn one_release_s_layout_moves_to_another_s() {
        for (name, history) in rows() {
            for ((source, old), (target, new)) in
                history.layouts.iter().flat_map(|a| history.layouts.iter().map(move |b| (a, b)))
            {
                let moved = history.moved(old, Route { source: *source, target: *target, is_assembly: false });
                let [moved, new] = [&moved, new]
                    .map(|specs| specs.0.iter().filter(|spec| !spec.starts_with(['A', 'P'])).collect::<Vec<_>>());
                assert_eq!(moved, new, "{name} from {source} to {target}");
            }
        }
    }
}
