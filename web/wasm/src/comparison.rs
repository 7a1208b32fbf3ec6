//! A module and its translation, as two texts with the same number of rows.

use js_sys::{Uint8Array, Uint32Array};
use wasm_bindgen::prelude::wasm_bindgen;

use rows::Row;
use rows::lines::{subject, unnumbered, unquoted};

#[wasm_bindgen(getter_with_clone)]
pub struct Comparison {
    #[wasm_bindgen(js_name = beforeText)]
    pub before_text: Uint8Array,
    #[wasm_bindgen(js_name = afterText)]
    pub after_text: Uint8Array,
    /// The line in each row, from 1, or 0 for a gap.
    #[wasm_bindgen(js_name = beforeLines)]
    pub before_lines: Uint32Array,
    #[wasm_bindgen(js_name = afterLines)]
    pub after_lines: Uint32Array,
    /// The rows that differ.
    pub changed: Uint32Array,
    /// Each function and variable, and in `placeRows` its row.
    #[wasm_bindgen(js_name = placeNames)]
    pub place_names: Vec<String>,
    #[wasm_bindgen(js_name = placeRows)]
    pub place_rows: Vec<u32>,
    /// As `--report` writes it.
    pub report: Option<String>,
    pub refusal: Option<String>,
}

impl Comparison {
    pub fn new(before: &str, after: Option<&str>) -> Comparison {
        let lines = [before, after.unwrap_or_default()].map(|text| text.lines().collect::<Vec<_>>());
        let rows = rows::pair([&lines[0], &lines[1]]);
        let shown = |row: &Row| [0, 1].map(|side| row[side].map(|index| lines[side][index]));
        let [before_text, after_text] = [0, 1].map(|side| {
            let padded: Vec<&str> = rows.iter().map(|row| shown(row)[side].unwrap_or_default()).collect();
            Uint8Array::from(padded.join("\n").as_bytes())
        });
        let [before_lines, after_lines] = [0, 1].map(|side| {
            let numbers: Vec<u32> = rows.iter().map(|row| row[side].map_or(0, |index| index as u32 + 1)).collect();
            Uint32Array::from(&numbers[..])
        });
        let numbered = || rows.iter().map(shown).zip(0..);
        let differs = |[left, right]: [Option<&str>; 2]| left != right && left.map(unnumbered) != right.map(unnumbered);
        let changed: Vec<u32> = numbered().filter(|row| after.is_some() && differs(row.0)).map(|row| row.1).collect();
        let place = |([left, right], row): ([Option<&str>; 2], u32)| {
            Some((unquoted(left.and_then(subject).or(right.and_then(subject))?), row))
        };
        let (place_names, place_rows) = numbered().filter_map(place).unzip();
        Comparison {
            before_text,
            after_text,
            before_lines,
            after_lines,
            changed: Uint32Array::from(&changed[..]),
            place_names,
            place_rows,
            report: None,
            refusal: None,
        }
    }
}
