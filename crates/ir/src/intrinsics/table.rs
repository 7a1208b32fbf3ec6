//! The generated tables, searched in place so that nothing is parsed at start-up.
//!
//! All are sorted by the first word of each line. A line of `names.txt` goes on with a run such as `3.1-8=0144` for
//! each signature that the intrinsic has had, oldest first, and `0144` starts a line of `signatures.txt`.

use std::cmp::Ordering;

use memchr::arch::all::memchr::One;

use crate::memo::Memo;
use crate::{Release, Releases};

pub(super) struct Table {
    pub names: &'static str,
    pub signatures: &'static str,
}

/// The generic intrinsics and those of targets. Most modules use only the first, which takes few pages of memory.
pub(super) static TABLES: [Table; 2] = [
    Table { names: include_str!("generic/names.txt"), signatures: include_str!("generic/signatures.txt") },
    Table { names: include_str!("targets/names.txt"), signatures: include_str!("targets/signatures.txt") },
];

/// One intrinsic in all releases.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub name: &'static str,
    runs: &'static str,
    table: usize,
}

/// Consecutive releases in which an intrinsic has one signature.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub releases: Releases,
    key: &'static str,
    table: usize,
}

impl Row {
    pub fn find(name: &[u8]) -> Option<Row> {
        let search_table = || {
            let table = usize::from(super::target(name).is_some());
            search(TABLES[table].names, name).map(|(name, runs)| Row { name, runs, table })
        };
        ROWS.with(|rows| rows.answer(name, search_table))
    }

    #[cfg(test)]
    pub fn all() -> impl Iterator<Item = Row> {
        TABLES.iter().enumerate().flat_map(|(table, Table { names, .. })| {
            names.lines().filter_map(|line| line.split_once(' ')).map(move |(name, runs)| Row { name, runs, table })
        })
    }

    pub fn runs(self) -> impl Iterator<Item = Run> {
        self.runs.split_ascii_whitespace().filter_map(move |text| Run::parse(text, self.table))
    }
}

impl Run {
    fn parse(text: &'static str, table: usize) -> Option<Run> {
        let (range, key) = split_at_first(text, b'=')?;
        let (first, last) = split_at_first(range, b'-')?;
        let (first, last) = (Release::from_name(first.as_bytes())?, Release::from_name(last.as_bytes())?);
        Some(Run { releases: Releases { first, last }, key, table })
    }

    pub fn signature(self) -> Option<&'static str> {
        let (key, lines) = (self.key.as_bytes(), TABLES[self.table].signatures);
        NOTATIONS.with(|notations| notations[self.table].answer(key, || Some(search(lines, key)?.1)))
    }
}

/// For a few bytes this is several times quicker than `split_once`.
fn split_at_first(text: &str, separator: u8) -> Option<(&str, &str)> {
    let position = text.bytes().position(|byte| byte == separator)?;
    Some((&text[..position], &text[position + 1..]))
}

/// A line's first word, and the rest.
type Line = (&'static str, &'static str);

thread_local! {
    static ROWS: Memo<Option<Row>> = Memo::new();
    static NOTATIONS: [Memo<Option<&'static str>>; 2] = [Memo::new(), Memo::new()];
}

/// The line whose first word is `key`.
fn search(mut lines: &'static str, key: &[u8]) -> Option<Line> {
    // Asking the processor for its vector instructions would take longer than all searches of a small module.
    let [newline, space] = [b'\n', b' '].map(One::new);
    while !lines.is_empty() {
        let start = newline.rfind(&lines.as_bytes()[..lines.len() / 2]).map_or(0, |position| position + 1);
        let (before, rest) = lines.split_at(start);
        let end = || Some(newline.find(rest.as_bytes())? + 1);
        lines = match key.cmp(&rest.as_bytes()[..space.find(rest.as_bytes())?]) {
            Ordering::Less => before,
            Ordering::Greater => &rest[end()?..],
            // A checkout may have turned the line ends into CRLF.
            Ordering::Equal => return Some((&rest[..key.len()], rest[key.len()..end()?].trim_ascii())),
        };
    }
    None
}
