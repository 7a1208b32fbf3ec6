//! Tells what a translation lost: in one line, in a list, and as JSON.

use std::path::Path;

use llconv::{Loss, LossKind, Release, Report, Target};
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::output;

/// How many constructs of each kind the one-line summary names.
const NAMED: usize = 4;

/// The translation of one input.
pub struct Outcome {
    pub name: String,
    /// The release of text that named none.
    pub guess: Option<Release>,
    pub report: Report,
}

fn kind_name(kind: LossKind) -> &'static str {
    if kind == LossKind::Dropped { "dropped" } else { "warning" }
}

impl Outcome {
    fn guess_note(&self) -> Option<String> {
        self.guess.map(|release| format!("read as LLVM {release}, which is a guess (--from names the release)"))
    }

    /// None if there is nothing to say.
    pub fn summary(&self) -> Option<String> {
        let list = |kind: LossKind, lead: &str| {
            let losses: Vec<&Loss> = self.report.losses().iter().filter(|loss| loss.kind == kind).collect();
            let named = losses.iter().take(NAMED).map(|loss| format!("{} ({})", loss.construct, loss.count));
            let more = (losses.len() > NAMED).then(|| format!("{} more (--report lists all)", losses.len() - NAMED));
            (!losses.is_empty()).then(|| format!("{lead} {}", named.chain(more).collect::<Vec<_>>().join(", ")))
        };
        let notes = [self.guess_note(), list(LossKind::Dropped, "dropped"), list(LossKind::Warning, "warning:")];
        let notes: Vec<String> = notes.into_iter().flatten().collect();
        (!notes.is_empty()).then(|| format!("{}: {}", self.name, notes.join("; ")))
    }

    /// A line for each loss.
    pub fn listing(&self) -> String {
        let line = |loss: &Loss| {
            let place = loss.function.as_ref().map(|function| format!(", first in @{function}")).unwrap_or_default();
            format!("  {}: {} ({}{place})\n", kind_name(loss.kind), loss.construct, loss.count)
        };
        self.guess_note()
            .map(|note| format!("  {note}\n"))
            .into_iter()
            .chain(self.report.losses().iter().map(line))
            .collect()
    }
}

/// Writes the file that `--report` names.
pub fn write_report<'o>(
    path: Option<&Path>,
    target: Target,
    outcomes: impl IntoIterator<Item = &'o Outcome>,
) -> Result<(), Failure> {
    let Some(path) = path else { return Ok(()) };
    let entries = outcomes.into_iter().flat_map(|outcome| {
        outcome.report.losses().iter().map(|loss| {
            let Loss { code, construct, count, function, .. } = loss;
            json!({ "input": outcome.name, "kind": kind_name(loss.kind), "code": code, "construct": construct, "count": count, "function": function })
        })
    });
    let report = json!({ "target": target.to_string(), "losses": entries.collect::<Vec<Value>>() });
    output::write(path, |out| out.write_all(output::json_text(&report).as_bytes()))
}
