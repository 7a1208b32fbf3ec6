//! Why a translation was refused.

use std::fmt;

use llconv_ir::{Fault, GlobalId, Module, Release, Releases};

use crate::report::name_of;
use crate::{End, Entry, Options, Pass, Row};

/// The target cannot express the module, or the options forbid a loss.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// For a loss that the options forbid, the rule of that loss.
    pub rule: &'static Row,
    /// A noun phrase, such as "scalable vectors" or "`callbr`".
    pub construct: String,
    /// The function, or other global, that holds it.
    pub function: Option<String>,
    /// The release closest to the target that has it.
    pub nearest: Option<Release>,
    releases: Option<Releases>,
    /// What stands before the construct in the message.
    lead: String,
}

/// No rule, since no input should meet it.
static FAULT: Row = Row {
    code: "invalid-translation",
    end: End::Refused,
    targets: Releases::ALL,
    case: "",
    construct: "a fault in a pass",
    detail: "",
};

impl Refusal {
    pub(crate) fn by(rule: &'static Row, construct: String, releases: Option<Releases>) -> Refusal {
        Refusal { rule, construct, function: None, nearest: None, releases, lead: String::new() }
    }

    /// Names the global that holds the construct, unless one is named already.
    pub(crate) fn within(mut self, module: &Module, global: GlobalId) -> Refusal {
        self.function = self.function.or_else(|| name_of(module, global));
        self
    }

    pub(crate) fn for_fault(pass: &Pass, fault: &Fault) -> Refusal {
        Refusal::by(&FAULT, format!("what llconv's pass {} made of the module ({fault})", pass.name), None)
    }

    pub(crate) fn for_loss(entry: &Entry) -> Refusal {
        Refusal { function: entry.function.clone(), ..Refusal::by(entry.rule, entry.construct.clone(), None) }
    }

    pub(crate) fn for_target(mut self, options: &Options) -> Refusal {
        debug_assert!(options.target.has(self.rule.targets), "`{}` is no rule for this target", self.rule.code);
        let nearest = self.releases.map(|releases| releases.nearest(options.target));
        self.nearest = nearest.filter(|&nearest| nearest != options.target);
        let target = options.target_name();
        self.lead = match self.rule.end {
            End::Refused => format!("{target} cannot express"),
            _ if options.strict => format!("a strict translation to {target} cannot keep"),
            _ => format!("warnings are denied, and the translation to {target} warns of"),
        };
        self
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.lead, self.construct)?;
        if let Some(function) = &self.function {
            write!(f, ", in @{function}")?;
        }
        self.nearest.map_or(Ok(()), |nearest| write!(f, "; the nearest release that can is LLVM {nearest}"))
    }
}

impl std::error::Error for Refusal {}
