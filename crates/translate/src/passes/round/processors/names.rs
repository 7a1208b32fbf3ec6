//! Questions to a back end's table: which release has a processor or feature, what that implies, and its other names.

use hashbrown::HashMap;
use llconv_ir::{Release, Releases};

use crate::facts::processors::{BackEnd, DRAFT, RELEASES_OF_A_FROZEN_DRAFT};

/// Releases in which a name implies the same features.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub(super) releases: Releases,
    implied: &'static str,
}

impl Run {
    fn parse(text: &'static str) -> Option<Run> {
        let (range, implied) = text.split_once('=').unwrap_or((text, ""));
        let (first, last) = range.split_once('-')?;
        Some(Run {
            releases: Releases { first: Release::from_version(first)?, last: Release::from_version(last)? },
            implied,
        })
    }

    /// Only those that it implies directly.
    pub(super) fn implied(self) -> impl Iterator<Item = &'static str> {
        self.implied.split_terminator(',')
    }
}

/// The runs of each name, still as text.
type Rows = HashMap<&'static str, &'static str>;

pub(super) struct Names {
    pub(super) back_end: BackEnd,
    /// The oldest release that the table tells of.
    pub(super) oldest: Release,
    processors: Rows,
    features: Rows,
}

impl Names {
    pub(super) fn new(back_end: BackEnd) -> Names {
        let mut lines = back_end.table.lines();
        let oldest = lines.next().and_then(Release::from_version).unwrap_or(Release::OLDEST);
        let (mut processors, mut features) = (Rows::new(), Rows::new());
        for (name, runs) in lines.filter_map(|line| line.split_once(' ')) {
            match name.strip_prefix('+') {
                Some(feature) => features.insert(feature, runs),
                None => processors.insert(name, runs),
            };
        }
        Names { back_end, oldest, processors, features }
    }

    /// The run that has the release, or else the last before it, or else the first.
    fn nearest(&self, rows: &Rows, name: &str, release: Release) -> Option<Run> {
        let release = release.max(self.oldest);
        let runs = rows.get(name)?.split(' ').filter_map(Run::parse);
        runs.reduce(|earlier, run| if run.releases.first <= release { run } else { earlier })
    }

    pub(super) fn processor(&self, name: &str, release: Release) -> Option<Run> {
        self.nearest(&self.processors, name, release)
    }

    pub(super) fn feature(&self, name: &str, release: Release) -> Option<Run> {
        self.nearest(&self.features, name, release)
    }

    fn covers(&self, run: Option<Run>, release: Release) -> bool {
        run.is_some_and(|run| run.releases.contains(release.max(self.oldest)))
    }

    pub(super) fn has_processor(&self, name: &str, release: Release) -> bool {
        self.covers(self.processor(name, release), release)
    }

    pub(super) fn has_feature(&self, name: &str, release: Release) -> bool {
        self.covers(self.feature(name, release), release)
    }

    /// The features that one implies directly.
    pub(super) fn implied(&self, feature: &str, release: Release) -> impl Iterator<Item = &'static str> {
        self.feature(feature, release).into_iter().flat_map(Run::implied)
    }

    /// Adds a feature and all that it implies, unless they are there.
    pub(super) fn gather<'n>(&self, feature: &'n str, release: Release, all: &mut Vec<&'n str>) {
        if !all.contains(&feature) {
            all.push(feature);
            self.implied(feature, release).for_each(|implied| self.gather(implied, release, all));
        }
    }

    /// Another name of a processor that the release has.
    pub(super) fn alias(&self, name: &str, release: Release) -> Option<&'static str> {
        let aliases = self.back_end.aliases.iter().find(|aliases| aliases.contains(&name))?;
        aliases.iter().copied().find(|alias| self.has_processor(alias, release))
    }

    /// The latest of a processor's forerunners that the release has.
    pub(super) fn forerunner(&self, name: &str, release: Release) -> Option<&'static str> {
        let before = |line: &&'static [&'static str]| Some(&line[..line.iter().position(|other| *other == name)?]);
        let older = self.back_end.lines.iter().find_map(before).unwrap_or_default();
        older.iter().copied().rfind(|other| self.has_processor(other, release)).or(self.back_end.baseline)
    }

    /// The features that turn one on or off in the release. Turning off a part must not turn off the whole.
    pub(super) fn spellings<'n>(&self, name: &'n str, is_on: bool, release: Release) -> Vec<&'n str> {
        if self.has_feature(name, release) {
            return vec![name];
        }
        let both_ways = self.back_end.replaced.iter().flat_map(|&(old, new)| [(old, new), (new, old)]);
        let mut others =
            both_ways.filter(|(own, _)| own.contains(&name) && (is_on || own.len() == 1)).map(|(_, other)| {
                other.iter().copied().filter(|other| self.has_feature(other, release)).collect::<Vec<_>>()
            });
        others
            .find(|found| !found.is_empty())
            .unwrap_or_else(|| self.across_ratification(name, release).into_iter().collect())
    }

    fn across_ratification<'n>(&self, name: &'n str, release: Release) -> Option<&'n str> {
        if let Some(ratified) = name.strip_prefix(DRAFT) {
            return self.has_feature(ratified, release).then_some(ratified);
        }
        let (&draft, _) = self.features.get_key_value(&*format!("{DRAFT}{name}"))?;
        let is_frozen = || {
            let later = Release::ALL.iter().filter(|&&other| other > release);
            later.take(RELEASES_OF_A_FROZEN_DRAFT).any(|&other| self.has_feature(name, other))
        };
        (self.has_feature(draft, release) && is_frozen()).then_some(draft)
    }
}

#[cfg(test)]
mod tests {
    use llconv_ir::Triple;

    use super::*;
    use crate::facts::processors::back_end;

    const ARCHITECTURES: &str = "x86_64 i686 aarch64 arm riscv32 riscv64 powerpc powerpc64 powerpc64le s390x hexagon \
        wasm32 amdgcn r600 mips mips64 sparc sparcv9 loongarch32 loongarch64";

    #[test]
    fn the_rows_that_people_wrote_name_what_the_tables_have() {
        for architecture in ARCHITECTURES.split(' ') {
            let names = Names::new(back_end(Triple::parse(architecture.as_bytes())));
            let back_end = &names.back_end;
            assert_eq!(back_end.baseline.is_none(), ["amdgcn", "r600"].contains(&architecture));
            for &release in Release::ALL {
                assert!(back_end.baseline.is_none_or(|name| names.has_processor(name, release)), "{architecture}");
            }
            for name in [back_end.aliases, back_end.lines].concat().concat() {
                assert!(names.processors.contains_key(name), "{architecture}: {name}");
            }
            let replaced = back_end.replaced.iter().flat_map(|(old, new)| [*old, *new].concat());
            let parts = back_end.parts.iter().flat_map(|part| [part.name, part.whole]);
            for name in replaced.chain(parts).chain(back_end.implicit.iter().copied()) {
                // Arm's is older than its table.
                assert!(names.features.contains_key(name) || name == "t2dsp", "{architecture}: {name}");
            }
        }
    }
}
