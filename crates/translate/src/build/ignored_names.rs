//! What it costs that the target ignores one of LLVM's names.

use llconv_ir::GlobalId;

use crate::facts::strings::{Effect, Name};
use crate::rule::{Dropped, PassedOn, Rule};
use crate::{Log, Route, rules};

rules! {
    IGNORED_HINT: Dropped "ignored-hint" [..] case "ignored_names",
        "string attributes, module flags and metadata that the target ignores, where they are hints",
        "They stay in the module, to no effect.";
    IGNORED_REQUEST: PassedOn "ignored-request" [..] case "ignored_names",
        "those that ask for hardening, instrumentation, an ABI or other behaviour",
        "The warning says what may go wrong. A value that turns the request off is no loss.";
    UNKNOWN_NAME: PassedOn "unknown-attribute" [..] case "ignored_names",
        "string attributes with a back end's prefix, such as `amdgpu-`, that no release is known to read", "";
}

/// A loss that is worked out once and reported for each use.
pub(crate) enum Loss {
    Dropped(&'static Rule<Dropped>, String),
    Warning(&'static Rule<PassedOn>, String),
}

impl Loss {
    pub(crate) fn report(&self, log: &mut Log, count: u64, function: Option<GlobalId>) {
        match self {
            Loss::Dropped(rule, construct) => log.report_many(rule, construct, count, function),
            Loss::Warning(rule, construct) => log.report_many(rule, construct, count, function),
        }
    }

    /// None if the target knows the name, or if the source had retired it too.
    pub(crate) fn of_name(name: Name, route: Route, is_off: bool, construct: impl FnOnce() -> String) -> Option<Loss> {
        let is_ignored = route.target < name.releases.first || route.loses(name.releases);
        is_ignored.then(|| Loss::of_effect(name.effect, route, is_off, construct))?
    }

    /// For a name that the target is known to ignore.
    pub(crate) fn of_effect(
        effect: Effect,
        route: Route,
        is_off: bool,
        construct: impl FnOnce() -> String,
    ) -> Option<Loss> {
        match effect {
            _ if route.is_assembly => None,
            Effect::Note => None,
            Effect::Hint | Effect::Request(_) if is_off => None,
            Effect::Hint => Some(Loss::Dropped(&IGNORED_HINT, construct())),
            Effect::Request(consequence) | Effect::Setting(consequence) => {
                let text = format!("{}, which LLVM {} ignores, so {consequence}", construct(), route.target);
                Some(Loss::Warning(&IGNORED_REQUEST, text))
            }
        }
    }
}
