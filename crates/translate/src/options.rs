//! What a translation is asked for.

use llconv_ir::{Module, Release};

use crate::Profile;
use crate::profiles::Consumer;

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
    /// Refuse rather than pass anything on with a warning.
    pub deny_warnings: bool,
    /// Change only what the release's own `llvm-as` upgrades. The target must be the module's release.
    pub assemble: bool,
    /// Whether the output is to be text, of which the earliest parsers take less than their readers do of bitcode.
    pub as_text: bool,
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
            deny_warnings: false,
            assemble: false,
            as_text: false,
            strip_debug: false,
            expand: Vec::new(),
            triple: None,
            data_layout: None,
            declarations: None,
        }
    }

    pub(crate) fn consumer(&self) -> &'static Consumer {
        self.profile.map_or(&Consumer::UPSTREAM, Profile::consumer)
    }

    /// The release whose intrinsics the output has.
    pub(crate) fn intrinsic_release(&self) -> Release {
        self.target.max(self.consumer().oldest_intrinsics)
    }

    /// The target as messages name it.
    pub(crate) fn target_name(&self) -> String {
        self.profile.map_or_else(|| format!("LLVM {}", self.target), Profile::name)
    }
}
