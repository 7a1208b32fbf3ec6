//! Keeps track of the releases that would read the text so far as the chosen one does.
//!
//! Text that names no release is read as a likely one. If another fits it better but is alike, it is not read again.

use std::cell::Cell;

use llconv_ir::{Release, Releases};

use super::parser::Parser;

/// A set of releases, one bit each.
#[derive(Clone, Debug)]
pub(super) struct Alike(Cell<u64>);

const _: () = assert!(Release::ALL.len() < u64::BITS as usize);

impl Alike {
    pub fn all() -> Alike {
        Alike(Cell::new(u64::MAX))
    }

    pub fn contains(&self, release: Release) -> bool {
        self.0.get() >> release as u32 & 1 == 1
    }

    pub fn intersect(&self, other: &Alike) {
        self.keep(other.0.get());
    }

    #[inline]
    fn keep(&self, bits: u64) {
        self.0.set(self.0.get() & bits);
    }
}

/// All that the parser asks of its release goes through these.
impl Parser<'_> {
    #[inline]
    pub fn has(&self, feature: impl Into<Releases>) -> bool {
        let releases: Releases = feature.into();
        let (bits, has) =
            ((2 << releases.last as u32) - (1 << releases.first as u32), releases.contains(self.dialect.release));
        self.alike.keep(if has { bits } else { !bits });
        has
    }

    pub fn is_before(&self, first: Release) -> bool {
        !self.has(Releases { first, last: Release::LATEST })
    }

    /// What `decide` says for the release, or for the oldest that has the syntax met if that is later.
    pub fn by_release<T: PartialEq>(&self, decide: impl Fn(Release) -> T) -> T {
        let decided = decide(self.dialect.release.max(self.evidence.oldest));
        let agreeing = Release::ALL.iter().filter(|&&release| decide(release) == decided);
        self.alike.keep(agreeing.fold(0, |bits, &release| bits | 1 << release as u32));
        decided
    }

    /// The release, for a use that no other is known to agree with.
    pub fn exact_release(&self) -> Release {
        self.alike.keep(1 << self.dialect.release as u32);
        self.dialect.release
    }
}
