//! What a translation lost.

use llconv_translate::End;

use crate::printable::printable;

/// How something was lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LossKind {
    /// It was only a promise to the optimiser, or debug detail, and the target lacks it.
    Dropped,
    /// It was passed on, though only the consumer can know whether it works there.
    Warning,
}

impl LossKind {
    /// As the report's JSON has it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            LossKind::Dropped => "dropped",
            LossKind::Warning => "warning",
        }
    }
}

/// One kind of construct that a translation did not keep as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// What became of it.
    pub kind: LossKind,
    /// Names the rule behind it, as `docs/translation.md` lists them. A code never changes.
    pub code: &'static str,
    /// A description for people. Its wording may change between versions.
    pub construct: String,
    /// How often it occurred.
    pub count: u64,
    /// The first function, or other global, that held it.
    pub function: Option<String>,
}

impl Loss {
    /// A loss of a container's, which no function holds.
    pub(crate) fn once(kind: LossKind, code: &'static str, construct: String) -> Loss {
        Loss { kind, code, construct, count: 1, function: None }
    }
}

/// Everything that a translation dropped or warns of.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    losses: Vec<Loss>,
    consumer_options: Vec<&'static str>,
}

impl Report {
    pub(crate) fn new(report: llconv_translate::Report) -> Report {
        let loss = |entry: llconv_translate::Entry| Loss {
            kind: if entry.rule.end == End::Dropped { LossKind::Dropped } else { LossKind::Warning },
            code: entry.rule.code,
            construct: printable(&entry.construct),
            count: entry.count,
            function: entry.function.as_deref().map(printable),
        };
        Report { losses: report.entries.into_iter().map(loss).collect(), consumer_options: report.consumer_options }
    }

    /// Sums up the losses of several translations.
    pub(crate) fn merged(losses: impl IntoIterator<Item = Loss>) -> Report {
        let mut losses: Vec<Loss> = losses.into_iter().collect();
        losses.sort_by(|a, b| (a.kind as u8, &a.construct, a.code).cmp(&(b.kind as u8, &b.construct, b.code)));
        losses.dedup_by(|later, first| {
            let is_same = (later.code, &later.construct) == (first.code, &first.construct);
            first.count += if is_same { later.count } else { 0 };
            is_same
        });
        Report { losses, ..Report::default() }
    }

    pub(crate) fn asking(self, consumer_options: impl IntoIterator<Item = &'static str>) -> Report {
        Report { consumer_options: consumer_options.into_iter().collect(), ..self }
    }

    pub(crate) fn with(mut self, mut more: Vec<Loss>) -> Report {
        if !more.is_empty() {
            more.append(&mut self.losses);
            self.losses = Report::merged(more).losses;
        }
        self
    }

    pub(crate) fn into_losses(self) -> Vec<Loss> {
        self.losses
    }

    /// What was dropped, and then the warnings.
    pub fn losses(&self) -> &[Loss] {
        &self.losses
    }

    /// The flags that the consumer must be given for what the output cannot say, such as libNVVM's `-ftz=1`.
    pub fn consumer_options(&self) -> &[&'static str] {
        &self.consumer_options
    }
}
