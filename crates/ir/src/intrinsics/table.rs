//! The generated tables, searched in place so that nothing is parsed at start-up.
//!
//! Both are sorted by the first word of each line. A line of `names.txt` goes on with a run such as `3.1-8=0144` for
//! each signature that the intrinsic has had, oldest first, and `0144` starts a line of `signatures.txt`.

use std::cmp::Ordering;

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
        self.runs.split(' ').filter_map(Run::parse)
    }
}

impl Run {
    fn parse(text: &'static str) -> Option<Run> {
        let release = |name| Release::ALL.iter().copied().find(|release| release.name() == name);
        let (range, key) = text.split_once('=')?;
        let (first, last) = range.split_once('-')?;
        Some(Run { releases: Releases { first: release(first)?, last: release(last)? }, key })
    }

    pub fn signature(self) -> Option<&'static str> {
        search(SIGNATURES, self.key.as_bytes()).map(|(_, signature)| signature)
    }
}

/// The line whose first word is `key`, as that word and the rest.
fn search(mut lines: &'static str, key: &[u8]) -> Option<(&'static str, &'static str)> {
    loop {
        let start = lines.get(..lines.len() / 2)?.rfind('\n').map_or(0, |newline| newline + 1);
        let (before, rest) = lines.split_at(start);
        let (line, after) = rest.split_once('\n')?;
        let (word, rest) = line.split_once(' ')?;
        lines = match key.cmp(word.as_bytes()) {
            Ordering::Less => before,
            Ordering::Greater => after,
            // A checkout may have turned the line ends into CRLF.
            Ordering::Equal => return Some((word, rest.trim_end())),
        };
    }
}
