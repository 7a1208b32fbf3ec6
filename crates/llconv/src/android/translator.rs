//! Brings the bitcode of early Android releases to the format that later ones read.

use std::borrow::Cow;

use crate::error::Code;
use crate::target::ANDROID_APIS;
use crate::{Error, Module, Options, Target, Wrapper};

/// The first API level whose bitcode every later release reads as it is.
const FIRST_STABLE_API: u32 = 16;

/// The API levels that mark development builds.
const DEVELOPMENT_APIS: [u32; 2] = [10_000, u32::MAX];

/// The result of [`translate`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Translation<'a> {
    /// The input itself, if it needed no translating.
    pub bitcode: Cow<'a, [u8]>,
    /// Set if the wrapper names another API level than the caller did.
    pub warning: Option<String>,
}

/// Does what libbcinfo's `BitcodeTranslator` does.
///
/// Bitcode for API 11 to 15 becomes wrapped bitcode in the format of API 16, which its wrapper then names;
/// the wrapper's other fields are kept. Bitcode for 16 to 24, or for a development build, passes through.
/// Any other API level is an error of the kind [`ErrorKind::Usage`](crate::ErrorKind::Usage).
pub fn translate(bitcode: &[u8], api: u32) -> Result<Translation<'_>, Error> {
    let wrapped_api = Wrapper::split(bitcode)?.0.and_then(|wrapper| wrapper.target_api());
    if !ANDROID_APIS.contains(&api) && !DEVELOPMENT_APIS.contains(&api) {
        let (first, last) = ANDROID_APIS.into_inner();
        return Err(Error::new(Code::Usage, format_args!("API level {api} is outside {first} to {last}")));
    }
    let warning = wrapped_api
        .filter(|&other| other != api)
        .map(|other| format!("the wrapper names API level {other}, not {api}"));
    if api >= FIRST_STABLE_API {
        return Ok(Translation { bitcode: bitcode.into(), warning });
    }
    let (module, _) = Module::read(bitcode)?.translate(&Options::new(Target::android(FIRST_STABLE_API)))?;
    Ok(Translation { bitcode: module.to_bitcode()?.into(), warning })
}
