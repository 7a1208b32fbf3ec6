//! What a translation is asked for.

use llconv_ir::{Module, Release};

use crate::Profile;
use crate::profiles::{Consumer, Upstream};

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
    /// Patterns of intrinsics to leave alone though the target lacks them.
    pub keep: Vec<String>,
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
            keep: Vec::new(),
            triple: None,
            data_layout: None,
            declarations: None,
        }
    }

    pub(crate) fn consumer(&self) -> &dyn Consumer {
        self.profile.as_ref().map_or(&Upstream, Profile::consumer)
    }

    /// Whether the user asked to leave the intrinsic of this name alone.
    pub(crate) fn keeps(&self, name: &[u8]) -> bool {
        let name = name.strip_prefix(b"llvm.").filter(|_| !self.keep.is_empty());
        name.is_some_and(|name| is_among(&self.keep, &String::from_utf8_lossy(name)))
    }

    /// The release whose intrinsics the output has.
    pub(crate) fn intrinsic_release(&self) -> Release {
        self.target.max(self.consumer().oldest_intrinsics())
    }

    /// The target as messages name it.
    pub(crate) fn target_name(&self) -> String {
        self.profile.map_or_else(|| format!("LLVM {}", self.target), Profile::name)
    }
}

/// Whether one of a user's patterns matches the name of an intrinsic, which lacks its `llvm.`.
pub(crate) fn is_among(patterns: &[String], name: &str) -> bool {
    patterns.iter().any(|pattern| matches(pattern.strip_prefix("llvm.").unwrap_or(pattern), name))
}

/// `*` stands for any text. A pattern also matches the names that go on after it with a dot.
fn matches(pattern: &str, base: &str) -> bool {
    let pattern = pattern.strip_suffix(".*").unwrap_or(pattern);
    let mut parts = pattern.split('*');
    let rest = base.strip_prefix(parts.next().unwrap_or_default());
    let Some(last) = parts.next_back() else {
        return rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    };
    rest.and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some_and(|rest| rest.ends_with(last))
}
