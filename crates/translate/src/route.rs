//! The way from one release to another, which is how code asks a table about them.

use llconv_ir::{Release, Releases};

/// Each question takes a feature, a keyword or any other row of a table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Route {
    pub(crate) source: Release,
    pub(crate) target: Release,
    /// Whether text is only being assembled, so that nothing may change but what the release's `llvm-as` upgrades.
    pub(crate) is_assembly: bool,
}

impl Route {
    #[inline]
    pub(crate) fn lacks(self, row: impl Into<Releases>) -> bool {
        !self.target.has(row)
    }

    /// The target has it, and the source does not.
    #[inline]
    pub(crate) fn gains(self, row: impl Into<Releases>) -> bool {
        let releases = row.into();
        self.target.has(releases) && !self.source.has(releases)
    }

    /// The source has it, and the target does not.
    #[inline]
    pub(crate) fn loses(self, row: impl Into<Releases>) -> bool {
        let releases = row.into();
        self.source.has(releases) && !self.target.has(releases)
    }

    /// Just one of the two has it.
    #[inline]
    pub(crate) fn crosses(self, row: impl Into<Releases>) -> bool {
        let releases = row.into();
        self.source.has(releases) != self.target.has(releases)
    }
}
