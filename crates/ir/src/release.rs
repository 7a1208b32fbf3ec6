//! LLVM's releases, and ranges of them.

use std::fmt;

macro_rules! releases {
    ($($variant:ident = $name:literal,)*) => {
        /// An LLVM release. Patch releases share their IR, so they have no entry of their own.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Release {
            $($variant,)*
        }

        impl Release {
            /// Every release, oldest first.
            pub const ALL: &[Release] = &[$(Release::$variant,)*];

            /// `2.7` to `3.9`, then `4` and up.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Release::$variant => $name,)*
                }
            }

            pub(crate) fn from_name(name: &[u8]) -> Option<Release> {
                $(if name == $name.as_bytes() {
                    return Some(Release::$variant);
                })*
                None
            }
        }
    };
}

releases! {
    V2_7 = "2.7", V2_8 = "2.8", V2_9 = "2.9",
    V3_0 = "3.0", V3_1 = "3.1", V3_2 = "3.2", V3_3 = "3.3", V3_4 = "3.4",
    V3_5 = "3.5", V3_6 = "3.6", V3_7 = "3.7", V3_8 = "3.8", V3_9 = "3.9",
    V4 = "4", V5 = "5", V6 = "6", V7 = "7", V8 = "8", V9 = "9", V10 = "10",
    V11 = "11", V12 = "12", V13 = "13", V14 = "14", V15 = "15", V16 = "16", V17 = "17",
    V18 = "18", V19 = "19", V20 = "20", V21 = "21", V22 = "22", V23 = "23",
}

impl Release {
    pub const OLDEST: Release = Release::ALL[0];
    pub const LATEST: Release = Release::ALL[Release::ALL.len() - 1];

    /// The release of a version number such as `3.8.1` or `14.0.6-rust`.
    pub fn from_version(version: &str) -> Option<Release> {
        let mut parts = version.split(|c: char| !c.is_ascii_digit());
        let major = parts.next()?;
        let name = match major {
            "2" | "3" => format!("{major}.{}", parts.next()?),
            _ => major.to_owned(),
        };
        Release::from_name(name.as_bytes())
    }

    /// Whether a version number is of a release after the latest. Vendors' numbers, such as Apple's, are far higher.
    pub fn is_after_latest(version: &str) -> bool {
        let major = |version: &str| version.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok();
        major(version).is_some_and(|own| Some(own) > major(Release::LATEST.name()) && own < 100)
    }

    /// Whether this release has a feature, or anything else that converts to a range of releases.
    #[inline]
    pub fn has(self, feature: impl Into<Releases>) -> bool {
        feature.into().contains(self)
    }

    pub fn next(self) -> Option<Release> {
        Release::ALL.get(self as usize + 1).copied()
    }

    pub fn previous(self) -> Option<Release> {
        (self as usize).checked_sub(1).map(|index| Release::ALL[index])
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The releases that have something: `first` to `last`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Releases {
    pub first: Release,
    pub last: Release,
}

impl Releases {
    pub const ALL: Releases = Releases { first: Release::OLDEST, last: Release::LATEST };

    #[inline]
    pub const fn contains(self, release: Release) -> bool {
        self.first as u8 <= release as u8 && release as u8 <= self.last as u8
    }

    /// The release in this range that is closest to `release`.
    pub fn nearest(self, release: Release) -> Release {
        release.max(self.first).min(self.last)
    }

    /// The releases in both ranges, if there are any.
    pub fn intersect(self, other: Releases) -> Option<Releases> {
        let (first, last) = (self.first.max(other.first), self.last.min(other.last));
        (first <= last).then_some(Releases { first, last })
    }
}

impl fmt::Display for Releases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.first == self.last { self.first.fmt(f) } else { write!(f, "{} to {}", self.first, self.last) }
    }
}

/// A [`Releases`] range as tables spell it: `[..]`, `[V7..]`, `[..=V3_0]` or `[V5..=V11]`.
#[macro_export]
macro_rules! releases_in {
    ([..]) => {
        $crate::Releases::ALL
    };
    ([$first:ident ..]) => {
        $crate::Releases { first: $crate::Release::$first, last: $crate::Release::LATEST }
    };
    ([..= $last:ident]) => {
        $crate::Releases { first: $crate::Release::OLDEST, last: $crate::Release::$last }
    };
    ([$first:ident ..= $last:ident]) => {
        $crate::Releases { first: $crate::Release::$first, last: $crate::Release::$last }
    };
}
