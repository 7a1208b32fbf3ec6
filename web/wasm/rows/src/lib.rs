//! Pairs the lines of a module with those of its translation.

pub mod lines;

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use crate::lines::{likeness, subject};

/// The index of a line on each side. One may be a gap.
pub type Row = [Option<usize>; 2];

/// Equal keys side by side, and between them whatever was replaced beside what replaced it.
fn pair_keys(before: impl Iterator<Item = String>, after: impl Iterator<Item = String>) -> Vec<Row> {
    let mut input = InternedInput::default();
    input.update_before(before);
    input.update_after(after);
    let diff = Diff::compute(Algorithm::Myers, &input);
    let ends = [input.before.len(), input.after.len()];
    let (mut rows, mut next) = (Vec::new(), [0, 0]);
    while next != ends {
        let [left, right] = [0, 1].map(|side| (next[side] < ends[side]).then_some(next[side]));
        let removed = left.filter(|&index| diff.is_removed(index as u32));
        let added = right.filter(|&index| diff.is_added(index as u32));
        let row = if removed.is_some() || added.is_some() { [removed, added] } else { [left, right] };
        next = [0, 1].map(|side| next[side] + usize::from(row[side].is_some()));
        rows.push(row);
    }
    rows
}

/// Each function's definition and what lies between two, with a key that tells it from the others.
fn sections(lines: &[&str]) -> Vec<(String, Range<usize>)> {
    let mut sections = vec![("start".to_owned(), 0..0)];
    for (index, line) in lines.iter().enumerate() {
        if let Some(name) = subject(line).filter(|_| line.starts_with("define ")) {
            sections.push((format!("@{name}"), index..index));
        }
        let last = sections.len() - 1;
        sections[last].1.end = index + 1;
        if *line == "}" {
            sections.push((format!("after {}", sections[last].0), index + 1..index + 1));
        }
    }
    // The metadata stays last, whichever function it follows.
    sections.iter_mut().skip(1).last().into_iter().for_each(|last| last.0 = "end".to_owned());
    sections
}

/// Sections come first, so that no line is paired with one of another function.
pub fn pair(sides: [&[&str]; 2]) -> Vec<Row> {
    let sections = sides.map(sections);
    let [before, after] = sections.each_ref().map(|sections| sections.iter().map(|section| section.0.clone()));
    let mut rows = Vec::new();
    for pair in pair_keys(before, after) {
        let ranges = [0, 1].map(|side| pair[side].map_or(0..0, |index| sections[side][index].1.clone()));
        let [before, after] = [0, 1].map(|side| sides[side][ranges[side].clone()].iter().copied().map(likeness));
        let in_module = |row: Row| [0, 1].map(|side| row[side].map(|index| ranges[side].start + index));
        rows.extend(pair_keys(before, after).into_iter().map(in_module));
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::pair;

    #[test]
    fn an_added_cast_and_an_added_function_face_gaps() {
        let before = ["define i32 @f(ptr %p) {", "  %1 = load i32, ptr %p", "  ret i32 %1", "}", "!0 = !{}"];
        let after = [
            "define i32 @f(i8* %p) {",
            "  %1 = bitcast i8* %p to i32*",
            "  %2 = load i32, i32* %1",
            "  ret i32 %2",
            "}",
            "define void @helper() {",
            "}",
            "!0 = !{}",
        ];
        let (left, right): (Vec<_>, Vec<_>) = pair([&before, &after]).into_iter().map(|[a, b]| (a, b)).unzip();
        assert_eq!(left, [Some(0), None, Some(1), Some(2), Some(3), None, None, Some(4)]);
        assert_eq!(right, (0..8).map(Some).collect::<Vec<_>>());
    }
}
