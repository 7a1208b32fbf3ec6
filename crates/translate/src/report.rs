//! What a translation rewrote and lost.

use std::ptr;

use hashbrown::HashMap;
use llconv_ir::{GlobalId, Module};

use crate::Row;
use crate::rule::{Loss, Rewritten, Rule};

/// One construct that was dropped, or passed on with a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub rule: &'static Row,
    pub construct: String,
    pub count: u64,
    /// The first function, or other global, that held it.
    pub function: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// Sorted by the end of their rules, and then by construct.
    pub entries: Vec<Entry>,
    /// The rules that were applied without a loss.
    pub rewrites: Vec<&'static Row>,
    /// The flags that the consumer must be given, for what the output cannot say.
    pub consumer_options: Vec<&'static str>,
}

/// How often each construct was lost, and in which function first.
type Counts = HashMap<String, (u64, Option<GlobalId>)>;

/// A report in the making.
#[derive(Debug, Default)]
pub(crate) struct Log {
    /// The function that losses are put down to. Each pass starts and ends with none.
    pub(crate) function: Option<GlobalId>,
    losses: Vec<(&'static Row, Counts)>,
    rewrites: Vec<&'static Row>,
    consumer_options: Vec<&'static str>,
}

impl Log {
    pub(crate) fn ask_consumer(&mut self, option: &'static str) {
        self.consumer_options.push(option);
    }

    #[inline]
    pub(crate) fn applied(&mut self, rule: &'static Rule<Rewritten>) {
        self.note_rewrite(&rule.0);
    }

    /// `construct` is a noun phrase. In a warning it also says what may go wrong.
    pub(crate) fn report(&mut self, rule: &'static Rule<impl Loss>, construct: &str) {
        self.count(&rule.0, construct, 1, self.function);
    }

    /// A count of zero adds nothing.
    pub(crate) fn report_many(
        &mut self,
        rule: &'static Rule<impl Loss>,
        construct: &str,
        count: u64,
        function: Option<GlobalId>,
    ) {
        self.count(&rule.0, construct, count, function);
    }

    pub(crate) fn report_in(&mut self, rule: &'static Rule<impl Loss>, construct: &str, global: GlobalId) {
        self.count(&rule.0, construct, 1, Some(global));
    }

    #[inline]
    fn note_rewrite(&mut self, rule: &'static Row) {
        if !self.rewrites.iter().rev().any(|&known| ptr::eq(known, rule)) {
            self.rewrites.push(rule);
        }
    }

    /// Allocates only for a construct that is new.
    fn count(&mut self, rule: &'static Row, construct: &str, count: u64, function: Option<GlobalId>) {
        if count == 0 {
            return;
        }
        let position = self.losses.iter().position(|&(known, _)| ptr::eq(known, rule)).unwrap_or_else(|| {
            self.losses.push((rule, Counts::default()));
            self.losses.len() - 1
        });
        let entry = self.losses[position].1.entry_ref(construct).or_default();
        *entry = (entry.0 + count, entry.1.or(function));
    }

    pub(crate) fn append(&mut self, later: Log) {
        later.rewrites.into_iter().for_each(|rule| self.note_rewrite(rule));
        self.consumer_options.extend(later.consumer_options);
        for (rule, counts) in later.losses {
            counts.into_iter().for_each(|(construct, (count, function))| self.count(rule, &construct, count, function));
        }
    }

    pub(crate) fn into_report(self, module: &Module) -> Report {
        let mut entries = Vec::new();
        for (rule, counts) in self.losses {
            entries.extend(counts.into_iter().map(|(construct, (count, function))| Entry {
                rule,
                construct,
                count,
                function: function.and_then(|id| name_of(module, id)),
            }));
        }
        entries.sort_by(|a, b| (a.rule.end, &a.construct, a.rule.code).cmp(&(b.rule.end, &b.construct, b.rule.code)));
        Report { entries, rewrites: self.rewrites, consumer_options: self.consumer_options }
    }
}

impl Report {
    /// Each rule that was applied, with or without a loss.
    pub fn rules(&self) -> impl Iterator<Item = &'static Row> {
        self.rewrites.iter().copied().chain(self.entries.iter().map(|entry| entry.rule))
    }
}

pub(crate) fn name_of(module: &Module, id: GlobalId) -> Option<String> {
    Some(module.globals[id].name()).filter(|name| !name.is_empty()).map(|name| String::from_utf8_lossy(name).into())
}
