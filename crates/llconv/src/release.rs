//! Releases, as the public API names them.

use std::fmt;
use std::str::FromStr;

use crate::Error;
use crate::error::Code;

/// An LLVM release: `2.7` to `3.9`, then `4` and up.
///
/// It parses from those names, and also from `14.0.6`, `llvm-14` and `latest`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Release(pub(crate) llconv_ir::Release);

impl Release {
    /// The oldest release that llconv reads and writes.
    pub const OLDEST: Release = Release(llconv_ir::Release::OLDEST);

    /// The newest release that this version of llconv knows.
    pub const LATEST: Release = Release(llconv_ir::Release::LATEST);

    /// Every release, oldest first.
    pub fn all() -> impl DoubleEndedIterator<Item = Release> {
        llconv_ir::Release::ALL.iter().copied().map(Release)
    }
}

impl FromStr for Release {
    type Err = Error;

    fn from_str(name: &str) -> Result<Release, Error> {
        let lowercase = name.to_ascii_lowercase();
        let version = lowercase.strip_prefix("llvm").map_or(&*lowercase, |rest| rest.trim_start_matches(['-', ' ']));
        let is_version = version.split('.').all(|part| part.parse::<u32>().is_ok());
        let release = match version {
            "latest" => Some(Release::LATEST),
            _ => llconv_ir::Release::from_version(version).filter(|_| is_version).map(Release),
        };
        let known =
            || format!("{name:?} is no LLVM release; those are {} to 3.9, 4 to {}", Release::OLDEST, Release::LATEST);
        release.ok_or_else(|| Error::new(Code::Usage, known()))
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.name())
    }
}

impl fmt::Debug for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "LLVM {self}")
    }
}
