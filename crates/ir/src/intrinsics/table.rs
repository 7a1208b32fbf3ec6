//! The generated tables, searched in place so that nothing is parsed at start-up.
//!
//! Both are sorted by the first word of each line. A line of `names.txt` goes on with a run such as `3.1-8=0144` for
//! each signature that the intrinsic has had, oldest first, and `0144` starts a line of `signatures.txt`.

use std::cmp::Ordering;

use memchr::arch::all::memchr::One;

use super::memo::Memo;
use crate::{Release, Releases};

pub(super) const NAMES: &str = include_str!("names.txt");
pub(super) const SIGNATURES: &str = include_str!("signatures.txt");

/// One intrinsic in all releases.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub name: &'static str,
    runs: &'static str,
}

/// Consecutive releases in which an intrinsic has one signature.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub releases: Releases,
    key: &'static str,
}

impl Row {
    pub fn find(name: &[u8]) -> Option<Row> {
        ROWS.with(|rows| rows.answer(name, || search(NAMES, name))).map(|(name, runs)| Row { name, runs })
    }

    pub fn all() -> impl Iterator<Item = Row> {
        NAMES.lines().filter_map(|line| line.split_once(' ')).map(|(name, runs)| Row { name, runs })
    }

    pub fn runs(self) -> impl Iterator<Item = Run> {
        self.runs.split_ascii_whitespace().filter_map(Run::parse)
    }
}

impl Run {
    fn parse(text: &'static str) -> Option<Run> {
        let (range, key) = split_at_first(text, b'=')?;
        let (first, last) = split_at_first(range, b'-')?;
        let (first, last) = (Release::from_name(first.as_bytes())?, Release::from_name(last.as_bytes())?);
        Some(Run { releases: Releases { first, last }, key })
    }

    pub fn signature(self) -> Option<&'static str> {
        let key = self.key.as_bytes();
        NOTATIONS.with(|notations| notations.answer(key, || search(SIGNATURES, key))).map(|(_, signature)| signature)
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
    static ROWS: Memo<Option<Line>> = Memo::new();
    static NOTATIONS: Memo<Option<Line>> = Memo::new();
}

/// The line whose first word is `key`.
fn search(mut lines: &'static str, key: &[u8]) -> Option<Line> {
    // Asking the processor for its vector instructions would take longer than all searches of a small module.
    let newline = One::new(b'\n');
    while !lines.is_empty() {
        let start = newline.rfind(&lines.as_bytes()[..lines.len() / 2]).map_or(0, |position| position + 1);
        let (before, rest) = lines.split_at(start);
        let end = newline.find(rest.as_bytes())? + 1;
        let word = rest.bytes().take_while(|&byte| byte != b' ');
        lines = match key.iter().copied().cmp(word) {
            Ordering::Less => before,
            Ordering::Greater => &rest[end..],
            // A checkout may have turned the line ends into CRLF.
            Ordering::Equal => return Some((&rest[..key.len()], rest[key.len()..end].trim_ascii())),
        };
    }
    None
}
