//! The generated tables, searched in place so that nothing is parsed at start-up.
//!
//! Both are sorted by the first word of each line. A line of `names.txt` goes on with a run such as `3.1-8=0144` for
//! each signature that the intrinsic has had, oldest first, and `0144` starts a line of `signatures.txt`.

use std::cmp::Ordering;

use memchr::{memchr, memrchr};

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
        search(NAMES, name).map(|(name, runs)| Row { name, runs })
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
        search(SIGNATURES, self.key.as_bytes()).map(|(_, signature)| signature)
    }
}

/// For a few bytes this is several times quicker than `split_once`.
fn split_at_first(text: &str, separator: u8) -> Option<(&str, &str)> {
    let position = text.bytes().position(|byte| byte == separator)?;
    Some((&text[..position], &text[position + 1..]))
}

/// The line whose first word is `key`, as that word and the rest.
fn search(mut lines: &'static str, key: &[u8]) -> Option<(&'static str, &'static str)> {
    let after_line = |text: &str| memchr(b'\n', text.as_bytes()).map(|newline| newline + 1);
    while !lines.is_empty() {
        let start = memrchr(b'\n', &lines.as_bytes()[..lines.len() / 2]).map_or(0, |newline| newline + 1);
        let (before, rest) = lines.split_at(start);
        let end = after_line(rest)?;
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
