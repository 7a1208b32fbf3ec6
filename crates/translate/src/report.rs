//! What a translation lost, and why one was refused.

use std::fmt;

use hashbrown::HashMap;
use llconv_ir::{GlobalId, Module, Release, Releases};

use crate::Options;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EntryKind {
    /// A promise to the optimiser, or debug detail, that the target lacks.
    Dropped,
    /// Passed on, though only the consumer can know whether it works.
    Warning,
}

const KINDS: [EntryKind; 2] = [EntryKind::Dropped, EntryKind::Warning];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub kind: EntryKind,
    pub construct: String,
    pub count: u64,
    /// The first function, or other global, that held it.
    pub function: Option<String>,
}

/// Sorted by kind and then by construct.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub entries: Vec<Entry>,
}

/// A report in the making.
#[derive(Debug, Default)]
pub struct Log {
    /// The function that entries and refusals are put down to. Each pass starts and ends with none.
    pub function: Option<GlobalId>,
    counts: [HashMap<String, (u64, Option<GlobalId>)>; 2],
}

impl Log {
    pub fn dropped(&mut self, construct: &str) {
        self.add(EntryKind::Dropped, construct, 1, self.function);
    }

    pub fn warn(&mut self, construct: &str) {
        self.add(EntryKind::Warning, construct, 1, self.function);
    }

    /// Allocates only for a construct that is new. A count of zero adds nothing.
    pub fn add(&mut self, kind: EntryKind, construct: &str, count: u64, function: Option<GlobalId>) {
        if count > 0 {
            let entry = self.counts[kind as usize].entry_ref(construct).or_default();
            *entry = (entry.0 + count, entry.1.or(function));
        }
    }

    pub(crate) fn append(&mut self, later: Log) {
        for (kind, counts) in KINDS.into_iter().zip(later.counts) {
            counts.into_iter().for_each(|(construct, (count, function))| self.add(kind, &construct, count, function));
        }
    }

    pub(crate) fn into_report(self, module: &Module) -> Report {
        let mut entries = Vec::new();
        for (kind, counts) in KINDS.into_iter().zip(self.counts) {
            entries.extend(counts.into_iter().map(|(construct, (count, function))| Entry {
                kind,
                construct,
                count,
                function: function.and_then(|id| name_of(module, id)),
            }));
        }
        entries.sort_by(|a, b| (a.kind, &a.construct).cmp(&(b.kind, &b.construct)));
        Report { entries }
    }
}

fn name_of(module: &Module, id: GlobalId) -> Option<String> {
    Some(module.globals[id].name()).filter(|name| !name.is_empty()).map(|name| String::from_utf8_lossy(name).into())
}

/// The target cannot express the module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// A noun phrase, such as "scalable vectors" or "`callbr`".
    pub construct: String,
    /// The function, or other global, that holds it.
    pub function: Option<String>,
    /// The release closest to the target that has it.
    pub nearest: Option<Release>,
    /// Whether only [`Options::strict`] forbids it.
    pub strict: bool,
    releases: Option<Releases>,
    target: String,
}

impl Refusal {
    /// For something that the `releases` have.
    pub fn new(construct: impl Into<String>, releases: impl Into<Releases>) -> Refusal {
        Refusal { releases: Some(releases.into()), ..Refusal::anywhere(construct) }
    }

    /// For something that no other release would help with.
    pub fn anywhere(construct: impl Into<String>) -> Refusal {
        let construct = construct.into();
        Refusal { construct, function: None, nearest: None, strict: false, releases: None, target: String::new() }
    }

    /// Names the global that holds the construct, unless one is named already.
    pub fn within(mut self, module: &Module, global: GlobalId) -> Refusal {
        self.function = self.function.or_else(|| name_of(module, global));
        self
    }

    pub(crate) fn for_loss(entry: &Entry) -> Refusal {
        Refusal { function: entry.function.clone(), strict: true, ..Refusal::anywhere(&entry.construct) }
    }

    pub(crate) fn for_target(mut self, options: &Options) -> Refusal {
        let nearest = self.releases.map(|releases| releases.nearest(options.target));
        self.nearest = nearest.filter(|&nearest| nearest != options.target);
        self.target = options.target_name();
        self
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.strict {
            true => write!(f, "a strict translation to {} cannot keep {}", self.target, self.construct)?,
            false => write!(f, "{} cannot express {}", self.target, self.construct)?,
        }
        if let Some(function) = &self.function {
            write!(f, ", in @{function}")?;
        }
        self.nearest.map_or(Ok(()), |nearest| write!(f, "; the nearest release that can is LLVM {nearest}"))
    }
}

impl std::error::Error for Refusal {}
