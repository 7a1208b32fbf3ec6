//! How a pass describes itself.

use llconv_ir::Releases;

use crate::{Context, Refusal};

/// One change in LLVM's history, or one direction of it.
pub struct Pass {
    pub run: fn(&mut Context<'_>) -> Result<(), Refusal>,
    pub rules: &'static [Rule],
}

/// What becomes of a construct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Rewritten,
    Dropped,
    PassedOn,
    Refused,
}

/// A row of `docs/translation.md`. Its texts are Markdown.
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub construct: &'static str,
    pub targets: Releases,
    pub end: End,
    /// What it becomes, or why. May be empty.
    pub detail: &'static str,
}

/// Rules whose rows read `"construct" [targets] End "detail",`.
#[macro_export]
macro_rules! rules {
    ($($construct:literal $targets:tt $end:ident $detail:literal,)*) => {
        &[$($crate::Rule {
            construct: $construct,
            targets: llconv_ir::releases_in!($targets),
            end: $crate::End::$end,
            detail: $detail,
        },)*]
    };
}
