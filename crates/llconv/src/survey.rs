//! `check --to all`: what translating an input would do, for each of several targets.

use std::collections::HashMap;
use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use llconv_ir::parallel;
use serde_json::{Value, json};

use crate::input::{Found, Input, Part};
use crate::printable::printable;
use crate::{Error, ErrorKind, LazyModule, Loss, LossKind, Options, Output, Release, Report, Target};

/// The worst end that any construct meets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Clean,
    Lossy,
    Warned,
    Refused,
}

impl Verdict {
    /// Its name, and the kind of the reasons that decide it.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Verdict::Clean => ("clean", ""),
            Verdict::Lossy => ("lossy", LossKind::Dropped.name()),
            Verdict::Warned => ("warned", LossKind::Warning.name()),
            Verdict::Refused => ("refused", "refusal"),
        }
    }
}

#[derive(Clone)]
struct Reason {
    verdict: Verdict,
    code: &'static str,
    construct: String,
    /// The first that holds it.
    function: Option<String>,
    member: Option<String>,
}

impl Reason {
    fn subject(&self) -> (Verdict, &str, &str) {
        (self.verdict, &self.construct, self.code)
    }
}

/// The reasons for each target.
type Answers = Vec<Vec<Reason>>;

/// Translates and encodes, since either may refuse.
type Translate<'a> = dyn Fn(&Options) -> Result<Report, Error> + Sync + 'a;

/// Neighbouring targets with the same answer.
struct Row {
    targets: Vec<Target>,
    /// Only those of the worst verdict.
    reasons: Vec<Reason>,
}

impl Row {
    fn new(target: Target, mut reasons: Vec<Reason>) -> Row {
        let worst = reasons.iter().map(|reason| reason.verdict).max();
        reasons.retain(|reason| Some(reason.verdict) == worst);
        reasons.sort_by(|a, b| a.subject().cmp(&b.subject()));
        reasons.dedup_by(|later, first| later.subject() == first.subject());
        Row { targets: vec![target], reasons }
    }

    fn verdict(&self) -> Verdict {
        self.reasons.first().map_or(Verdict::Clean, |reason| reason.verdict)
    }

    fn span(&self) -> String {
        match &self.targets[..] {
            [first, .., last] => format!("{first} to {last}"),
            only => only.iter().map(Target::to_string).collect(),
        }
    }
}

/// It displays as the command shows it to people.
pub struct Survey {
    name: String,
    /// The releases of the modules, each once, and whether it is a guess.
    sources: Vec<(Release, bool)>,
    rows: Vec<Row>,
}

impl Input<'_> {
    /// Reads each module once, but for those of a container that is written again, as that may lose or refuse more.
    ///
    /// `progress` is told how many translations are done, and how many there are.
    pub fn survey(
        self,
        targets: &[Target],
        options: &Options,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<Found<Survey>, Error> {
        let Found { found: parts, warnings } = self.parts(options)?;
        let as_container = Options { output: Output::Container, ..options.clone() };
        let is_whole = self.is_translated_whole(&as_container);
        let (done, total) = (AtomicUsize::new(0), targets.len() * if is_whole { 1 } else { parts.len() });
        let for_each_target = |options: &Options, translate: &Translate<'_>| {
            let answers = parallel::map(targets, |&target| {
                let reasons = rehearse(translate, target, options);
                progress(done.fetch_add(1, Relaxed) + 1, total);
                reasons
            });
            answers.into_iter().collect::<Result<Answers, Error>>()
        };
        let (mut sources, answers) = if is_whole {
            let translate = |options: &Options| self.translate(options).map(|(_, outcome)| outcome.report);
            let mut answers = for_each_target(&as_container, &translate)?;
            (find_members(&parts, options, &mut answers), vec![answers])
        } else {
            let survey_part = |part: &Part<'_>| {
                let module = part.read(options)?.verified().map_err(|error| part.blame(error))?;
                let translate = |options: &Options| {
                    let (translated, report) = module.clone().translate(options)?;
                    translated.to_bitcode_pieces().map(|_| report)
                };
                let mut answers = for_each_target(options, &translate).map_err(|error| part.blame(error))?;
                answers.iter_mut().flatten().for_each(|reason| reason.member.clone_from(&part.member));
                Ok(((module.release(), module.release_is_guessed()), answers))
            };
            parallel::map(&parts, survey_part).into_iter().collect::<Result<(Vec<_>, Vec<_>), Error>>()?
        };
        sources.sort_unstable();
        sources.dedup();
        let row = |(index, &target)| {
            Row::new(target, answers.iter().flat_map(|all: &Answers| &all[index]).cloned().collect())
        };
        let mut rows: Vec<Row> = targets.iter().enumerate().map(row).collect();
        rows.dedup_by(|later, first| {
            let is_same = later.reasons.iter().map(Reason::subject).eq(first.reasons.iter().map(Reason::subject));
            first.targets.extend(later.targets.iter().filter(|_| is_same));
            is_same
        });
        Ok(Found { found: Survey { name: self.label(), sources, rows }, warnings })
    }
}

/// Names the member that defines each reason's function, and returns the members' releases.
fn find_members(parts: &[Part<'_>], options: &Options, answers: &mut Answers) -> Vec<(Release, bool)> {
    let modules = parts.iter().filter_map(|part| Some((part, LazyModule::open_as(&part.bytes, options.from).ok()?)));
    let (mut sources, mut members) = (Vec::new(), HashMap::new());
    for (part, module) in modules {
        sources.push((module.contents().release(), false));
        for function in module.contents().functions().filter(|function| !function.is_declaration()) {
            members.entry(printable(&function.name())).or_insert(&part.member);
        }
    }
    for reason in answers.iter_mut().flatten() {
        reason.member = reason.function.as_ref().and_then(|function| (*members.get(function)?).clone());
    }
    sources
}

fn rehearse(translate: &Translate<'_>, target: Target, options: &Options) -> Result<Vec<Reason>, Error> {
    let mut options = Options { target, ..options.clone() };
    // The kind of pointers counts only for the releases that have a choice.
    options.pointers = options.pointers.filter(|_| options.check().is_ok());
    let reason = |verdict, code, construct: &str, function| Reason {
        verdict,
        code,
        construct: without_release(construct, target.release()),
        function,
        member: None,
    };
    let of_loss = |Loss { kind, code, construct, function, .. }| {
        reason(if kind == LossKind::Dropped { Verdict::Lossy } else { Verdict::Warned }, code, &construct, function)
    };
    match translate(&options) {
        Ok(report) => Ok(report.into_losses().into_iter().map(of_loss).collect()),
        Err(error) if error.kind() == ErrorKind::Refused => {
            let (construct, function) = error.refused.as_deref().cloned().unwrap_or((error.message().to_owned(), None));
            Ok(vec![reason(Verdict::Refused, error.code(), &construct, function)])
        }
        Err(error) => Err(error),
    }
}

/// So that releases which lack the same thing share a row.
fn without_release(construct: &str, release: Release) -> String {
    construct.replace(&format!("LLVM {release} "), "the release ")
}

impl Survey {
    /// Whether no target can be reached.
    pub fn is_refused(&self) -> bool {
        self.rows.iter().all(|row| row.verdict() == Verdict::Refused)
    }

    pub fn json(&self) -> String {
        let reason = |Reason { verdict, code, construct, function, member }: &Reason| json!({ "kind": verdict.names().1, "code": code, "construct": construct, "function": function, "member": member });
        let row = |row: &Row| {
            let releases: Vec<String> = row.targets.iter().map(Target::to_string).collect();
            let reasons: Vec<Value> = row.reasons.iter().map(reason).collect();
            json!({ "releases": releases, "verdict": row.verdict().names().0, "reasons": reasons })
        };
        crate::json::text(&json!({ "input": self.name, "rows": self.rows.iter().map(row).collect::<Vec<_>>() }))
    }
}

/// How many constructs a row names for people.
const NAMED: usize = 6;

impl fmt::Display for Survey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let source =
            |&(release, is_guess): &(Release, bool)| format!("{release}{}", if is_guess { " (a guess)" } else { "" });
        writeln!(f, "{}: LLVM {}", self.name, self.sources.iter().map(source).collect::<Vec<_>>().join(", "))?;
        for row in &self.rows {
            let named = row.reasons.iter().take(NAMED).map(|reason| {
                let function = reason.function.as_ref().map(|function| format!("@{function}"));
                let place: Vec<String> = function.into_iter().chain(reason.member.as_deref().map(printable)).collect();
                match row.verdict() {
                    Verdict::Warned | Verdict::Refused if !place.is_empty() => {
                        format!("{}, in {}", reason.construct, place.join(" of "))
                    }
                    _ => reason.construct.clone(),
                }
            });
            let more =
                (row.reasons.len() > NAMED).then(|| format!("{} more (--json lists all)", row.reasons.len() - NAMED));
            let reasons = named.chain(more).collect::<Vec<_>>().join("; ");
            writeln!(f, "{}", format!("  {:<10}  {:<7}  {reasons}", row.span(), row.verdict().names().0).trim_end())?;
        }
        Ok(())
    }
}
