//! How a pass describes itself.

use crate::{Context, Refusal, Row};

/// One change in LLVM's history, in one direction.
pub(crate) struct Pass {
    pub(crate) name: &'static str,
    pub(crate) run: fn(&mut Context<'_>) -> Result<(), Refusal>,
    pub(crate) rules: &'static [&'static Row],
}
