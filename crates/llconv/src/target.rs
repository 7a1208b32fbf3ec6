//! What a module can be translated for.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use llconv_translate::{Libnvvm, Profile, Qir};

use crate::error::Code;
use crate::{Error, Release};

/// The Android API levels that load bitcode.
pub(crate) const ANDROID_APIS: RangeInclusive<u32> = 11..=24;

/// A release, or a profile: a release plus what one consumer demands.
///
/// It parses from the name of a [`Release`], from `nvvm`, `spir`, `qir-1` and `qir-2`, and from `android-11` to `android-24`.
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

    /// NVIDIA's libNVVM for a GPU, such as `sm_90`, in a CUDA toolkit, such as `12.9`. The two decide the release.
    ///
    /// The GPU is `sm_75` by default. Without a toolkit the output is for all from 12.0 on that know the GPU.
    pub fn nvvm(arch: Option<&str>, cuda: Option<&str>) -> Result<Target, Error> {
        let library = Libnvvm::new(arch, cuda).map_err(|message| Error::new(Code::Usage, message))?;
        Ok(Target::of(Profile::Nvvm(library)))
    }

    pub(crate) fn android(api: u32) -> Target {
        Target::of(Profile::Android(api))
    }

    fn of(profile: Profile) -> Target {
        Target { release: Release(profile.release()), profile: Some(profile) }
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
        match &*lowercase {
            "nvvm" => return Target::nvvm(None, None),
            "spir" => return Ok(Target::of(Profile::Spir)),
            "qir-1" => return Ok(Target::of(Profile::Qir(Qir::One))),
            "qir-2" => return Ok(Target::of(Profile::Qir(Qir::Two))),
            _ => {}
        }
        let api = lowercase.strip_prefix("android-").and_then(|api| api.parse().ok());
        let target = api.filter(|api| ANDROID_APIS.contains(api)).map(Target::android);
        target.or(name.parse::<Release>().ok().map(Target::from)).ok_or_else(|| {
            let (oldest, latest, (first, last)) = (Release::OLDEST, Release::LATEST, ANDROID_APIS.into_inner());
            let known = format!(
                "{oldest} to 3.9, 4 to {latest}, latest, nvvm, spir, qir-1, qir-2, android-{first} to android-{last}"
            );
            Error::new(Code::Usage, format!("{name:?} is no target; those are {known}"))
        })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.profile {
            None => self.release.fmt(f),
            Some(Profile::Nvvm(_)) => f.write_str("nvvm"),
            Some(Profile::Spir) => f.write_str("spir"),
            Some(Profile::Qir(version)) => write!(f, "qir-{}", version as u32),
            Some(Profile::Android(api)) => write!(f, "android-{api}"),
        }
    }
}
