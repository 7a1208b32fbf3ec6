//! The argument of the `memory` attribute.

keywords! {
    /// The numbers give the position of each location's two bits.
    pub enum MemoryLocation {
        Argument = 0, "argmem", [V16..];
        Inaccessible = 1, "inaccessiblemem", [V16..];
        /// Part of `Other` in earlier releases.
        Errno = 2, "errnomem", [V21..];
        Other = 3, "other", [V16..];
        /// Part of `Inaccessible` in earlier releases, as is `Target1`.
        Target0 = 4, "target_mem0", [V22..];
        Target1 = 5, "target_mem1", [V22..];
    }
}

impl MemoryLocation {
    /// The location that covers this one in releases that lack it.
    pub fn split_from(self) -> MemoryLocation {
        match self {
            MemoryLocation::Errno => MemoryLocation::Other,
            MemoryLocation::Target0 | MemoryLocation::Target1 => MemoryLocation::Inaccessible,
            other => other,
        }
    }
}

/// How each location is accessed. Every location has its bits, whichever the module's release is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryEffects(pub u64);

impl MemoryEffects {
    pub const READ: u64 = 1;
    pub const WRITE: u64 = 2;

    /// The same access to every location.
    pub fn everywhere(access: u64) -> MemoryEffects {
        MemoryLocation::ALL.iter().fold(MemoryEffects(0), |effects, &location| effects.with(location, access))
    }

    pub fn access(self, location: MemoryLocation) -> u64 {
        self.0 >> (2 * location.code()) & 3
    }

    pub fn with(self, location: MemoryLocation, access: u64) -> MemoryEffects {
        let shift = 2 * location.code();
        MemoryEffects(self.0 & !(3 << shift) | access << shift)
    }

    /// Gives each location that `release` lacks the access of the one that covers it there.
    pub fn completed(self, release: crate::Release) -> MemoryEffects {
        let lacking = MemoryLocation::ALL.iter().filter(|&&location| !release.has(location));
        lacking.fold(self, |effects, &location| effects.with(location, self.access(location.split_from())))
    }
}
