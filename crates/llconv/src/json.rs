//! The JSON that the command and every binding give.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::outcome::Outcome;
use crate::{Loss, Target};

/// JSON leaves the control characters from U+007F up as they are, though a terminal may obey them.
pub fn text(value: &Value) -> String {
    let mut text = String::new();
    for c in format!("{value:#}\n").chars() {
        if c.is_control() && c != '\n' { text += &format!("\\u{:04x}", u32::from(c)) } else { text.push(c) }
    }
    text
}

/// What `--report` writes.
pub fn report<'o>(target: Target, outcomes: impl IntoIterator<Item = &'o Outcome>) -> String {
    let outcomes: Vec<&Outcome> = outcomes.into_iter().collect();
    let options: BTreeSet<&&str> = outcomes.iter().flat_map(|outcome| outcome.report.consumer_options()).collect();
    let entries = outcomes.iter().flat_map(|outcome| {
        outcome.report.losses().iter().map(|loss| {
            let Loss { kind, code, construct, count, function } = loss;
            json!({ "input": outcome.name, "kind": kind.name(), "code": code, "construct": construct, "count": count, "function": function })
        })
    });
    text(
        &json!({ "target": target.to_string(), "losses": entries.collect::<Vec<Value>>(), "consumer_options": options }),
    )
}
