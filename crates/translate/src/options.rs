//! What a translation is asked for.

use llconv_ir::{Module, Release};

/// What one consumer demands on top of a release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    Nvvm,
    /// With the API level.
    Android(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pointers {
    Typed,
    Opaque,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub target: Release,
    pub profile: Option<Profile>,
    /// Without it a module that stays in its release keeps its kind, and others get the target's default.
    pub pointers: Option<Pointers>,
    /// Refuse rather than drop anything or pass it on with a warning.
    pub strict: bool,
    pub strip_debug: bool,
    /// Patterns of intrinsics to expand though the target has them.
    pub expand: Vec<String>,
    pub triple: Option<String>,
    pub data_layout: Option<String>,
    /// Typed signatures for the functions that it names.
    pub declarations: Option<Module>,
}

impl Options {
    pub fn new(target: Release) -> Options {
        Options {
            target,
            profile: None,
            pointers: None,
            strict: false,
            strip_debug: false,
            expand: Vec::new(),
            triple: None,
            data_layout: None,
            declarations: None,
        }
    }

    /// The release whose intrinsics the output has. Android's bitcode of 2.7 always had those of 2.8.
    pub fn intrinsic_release(&self) -> Release {
        match self.profile {
            Some(Profile::Android(_)) => self.target.max(Release::V2_8),
            _ => self.target,
        }
    }

    /// The target as messages name it.
    pub fn target_name(&self) -> String {
        match self.profile {
            Some(Profile::Nvvm) => "libNVVM".to_owned(),
            Some(Profile::Android(api)) => format!("Android API {api}"),
            None => format!("LLVM {}", self.target),
        }
    }
}
