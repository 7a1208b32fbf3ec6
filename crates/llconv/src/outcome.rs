//! Tells what a translation lost: in one line, and in a list.

use crate::{Loss, LossKind, Release, Report, Target};

/// How many constructs of each kind the one-line summary names.
const NAMED: usize = 4;

/// The translation of one input.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub name: String,
    pub target: Target,
    /// The release of text that named none.
    pub guess: Option<Release>,
    pub report: Report,
    /// A line for each piece of the input that may hold more modules, but could not be read.
    pub warnings: Vec<String>,
}

impl Outcome {
    pub(crate) fn new(name: String, target: Target, report: Report) -> Outcome {
        Outcome { name, target, guess: None, report, warnings: Vec::new() }
    }

    fn guess_note(&self) -> Option<String> {
        self.guess.map(|release| format!("read as LLVM {release}, which is a guess (--from names the release)"))
    }

    fn options_note(&self) -> Option<String> {
        let options = self.report.consumer_options();
        (!options.is_empty()).then(|| format!("compile the output with {}", options.join(" ")))
    }

    /// None if there is nothing to say.
    pub fn summary(&self) -> Option<String> {
        let list = |kind: LossKind, lead: &str| {
            let losses: Vec<&Loss> = self.report.losses().iter().filter(|loss| loss.kind == kind).collect();
            let named = losses.iter().take(NAMED).map(|loss| format!("{} ({})", loss.construct, loss.count));
            let more = (losses.len() > NAMED).then(|| format!("{} more (--report lists all)", losses.len() - NAMED));
            (!losses.is_empty()).then(|| format!("{lead} {}", named.chain(more).collect::<Vec<_>>().join(", ")))
        };
        let notes = [
            self.guess_note(),
            self.options_note(),
            list(LossKind::Dropped, "dropped"),
            list(LossKind::Warning, "warning:"),
        ];
        let notes: Vec<String> = notes.into_iter().flatten().collect();
        (!notes.is_empty()).then(|| format!("{}: {}", self.name, notes.join("; ")))
    }

    /// A line for each loss.
    pub fn listing(&self) -> String {
        let line = |loss: &Loss| {
            let place = loss.function.as_ref().map(|function| format!(", first in @{function}")).unwrap_or_default();
            format!("  {}: {} ({}{place})\n", loss.kind.name(), loss.construct, loss.count)
        };
        [self.guess_note(), self.options_note()]
            .into_iter()
            .flatten()
            .map(|note| format!("  {note}\n"))
            .chain(self.report.losses().iter().map(line))
            .collect()
    }
}
