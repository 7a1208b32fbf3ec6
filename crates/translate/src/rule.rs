//! Rules: what becomes of each construct. The row that documents a rule is the one that its pass reports through.

use std::marker::PhantomData;

use llconv_ir::{Release, Releases};

use crate::{Refusal, Route};

/// What becomes of a construct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum End {
    /// The target says it another way.
    Rewritten,
    /// It is only a promise to the optimiser, or debug detail, and the target lacks it.
    Dropped,
    /// With a warning, because only the consumer can know whether it works.
    PassedOn,
    Refused,
}

/// A row of `docs/translation.md`. Its texts are Markdown.
#[derive(Debug, PartialEq, Eq)]
pub struct Row {
    /// Users' programs match on it, so it never changes.
    pub code: &'static str,
    pub end: End,
    /// The rule is never applied for another target.
    pub targets: Releases,
    /// The file in `tests/cases` that applies it.
    pub case: &'static str,
    pub construct: &'static str,
    /// What it becomes, or why. May be empty.
    pub detail: &'static str,
}

/// A row whose end is in its type, so that it cannot be reported as anything else.
pub(crate) struct Rule<E>(pub(crate) Row, pub(crate) PhantomData<E>);

pub(crate) enum Rewritten {}
pub(crate) enum Dropped {}
pub(crate) enum PassedOn {}
pub(crate) enum Refused {}

/// The ends that a report lists.
pub(crate) trait Loss {}
impl Loss for Dropped {}
impl Loss for PassedOn {}

impl<E> Rule<E> {
    /// Whether it is a rule for this target.
    #[inline]
    pub(crate) fn covers(&self, target: Release) -> bool {
        self.0.targets.contains(target)
    }

    /// Whether it is a rule for the route's target and not for its source, as where a meaning changed between them.
    #[inline]
    pub(crate) fn is_entered(&self, route: Route) -> bool {
        route.gains(self.0.targets)
    }
}

impl Rule<Refused> {
    /// Refuses something that the `releases` have. `construct` is a noun phrase.
    pub(crate) fn refuse(&'static self, construct: impl Into<String>, releases: impl Into<Releases>) -> Refusal {
        Refusal::by(&self.0, construct.into(), Some(releases.into()))
    }

    /// Refuses something that all releases outside the rule's targets have.
    pub(crate) fn refuse_here(&'static self, construct: impl Into<String>) -> Refusal {
        let Releases { first, last } = self.0.targets;
        let later = last.next().map(|first| Releases { first, ..Releases::ALL });
        let earlier = first.previous().map(|last| Releases { last, ..Releases::ALL });
        Refusal::by(&self.0, construct.into(), later.or(earlier))
    }

    /// Refuses something that no other release would help with.
    pub(crate) fn refuse_anywhere(&'static self, construct: impl Into<String>) -> Refusal {
        Refusal::by(&self.0, construct.into(), None)
    }
}

/// Declares a static for each rule, and `RULES` for the pass to list. A row reads
/// `NAME: End "code" [targets] case "file in tests/cases", "construct", "detail";`.
macro_rules! rules {
    ($($name:ident: $end:ident $code:literal $targets:tt case $case:literal, $construct:literal, $detail:literal;)*) => {
        $(pub(crate) static $name: $crate::rule::Rule<$crate::rule::$end> = $crate::rule::Rule(
            $crate::Row {
                code: $code,
                end: $crate::End::$end,
                targets: llconv_ir::releases_in!($targets),
                case: $case,
                construct: $construct,
                detail: $detail,
            },
            std::marker::PhantomData,
        );)*
        pub(crate) const RULES: &[&$crate::Row] = &[$(&$name.0,)*];
    };
}
pub(crate) use rules;
