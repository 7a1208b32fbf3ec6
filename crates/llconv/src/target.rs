//! What a module can be translated for.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use llconv_ir::Release as IrRelease;
use llconv_translate::Profile;

use crate::error::Code;
use crate::{Error, Release};

/// The Android API levels that load bitcode.
pub(crate) const ANDROID_APIS: RangeInclusive<u32> = 11..=24;

/// A release, or a profile: a release plus what one consumer demands.
///
/// It parses from the name of a [`Release`], from `nvvm`, and from `android-11` to `android-24`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    release: Release,
    pub(crate) profile: Option<Profile>,
}

impl Target {
    /// The release whose IR the output is.
    pub fn release(self) -> Release {
        self.release
    }

    pub(crate) fn android(api: u32) -> Target {
        let release = match api {
            ..=13 => IrRelease::V2_7,
            14 | 15 => IrRelease::V3_0,
            _ => IrRelease::V3_2,
        };
        Target { release: Release(release), profile: Some(Profile::Android(api)) }
    }
}

impl From<Release> for Target {
    fn from(release: Release) -> Target {
        Target { release, profile: None }
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(name: &str) -> Result<Target, Error> {
        let lowercase = name.to_ascii_lowercase();
        if lowercase == "nvvm" {
            return Ok(Target { release: Release(IrRelease::V7), profile: Some(Profile::Nvvm) });
        }
        let api = lowercase.strip_prefix("android-").and_then(|api| api.parse().ok());
        let target = api.filter(|api| ANDROID_APIS.contains(api)).map(Target::android);
        target.or(name.parse::<Release>().ok().map(Target::from)).ok_or_else(|| {
            let (oldest, latest, (first, last)) = (Release::OLDEST, Release::LATEST, ANDROID_APIS.into_inner());
            let known = format!("{oldest} to 3.9, 4 to {latest}, latest, nvvm, android-{first} to android-{last}");
            Error::new(Code::Usage, format!("{name:?} is no target; those are {known}"))
        })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.profile {
            None => self.release.fmt(f),
            Some(Profile::Nvvm) => f.write_str("nvvm"),
            Some(Profile::Android(api)) => write!(f, "android-{api}"),
        }
    }
}
