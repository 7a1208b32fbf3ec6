//! The symbols that module-level assembly exports, for bitcode that does not list them itself.
//!
//! This knows labels, the directives that define and export, and plain macros. It is no assembler.

use std::collections::{HashMap, HashSet};

/// How far macros may nest, and how many bytes they may make in all.
const MACRO_DEPTH: usize = 20;
const EXPANDED_BYTES: usize = 1 << 20;

/// `in_ir` has the names that the module's own globals export.
pub(super) fn exported(text: &[u8], in_ir: &HashSet<&[u8]>) -> Vec<Vec<u8>> {
    let mut scan = Scan::default();
    scan.statements(&statements(&String::from_utf8_lossy(text)), 0);
    let Scan { defined, mut global, versions, .. } = scan;
    let mut seen = HashSet::new();
    global.retain(|name| defined.contains(name) && seen.insert(name.clone()));
    let is_exported = |name: &String| seen.contains(name) || in_ir.contains(name.as_bytes());
    global.extend(
        versions.into_iter().filter(|version| is_exported(&version.0)).map(|version| version.1.replace("@@@", "@@")),
    );
    global.into_iter().map(String::into_bytes).collect()
}

/// Without comments.
fn statements(text: &str) -> Vec<String> {
    let (mut all, mut statement, mut rest) = (Vec::new(), String::new(), text);
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        match first {
            '\n' | ';' => all.push(std::mem::take(&mut statement)),
            '/' if rest.starts_with("/*") => length = rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            // On Arm, a `#` also starts a number.
            '#' | '/'
                if rest.starts_with("//")
                    || (first == '#' && !rest[1..].starts_with(|c: char| c.is_ascii_digit() || c == '-')) =>
            {
                length = rest.find('\n').unwrap_or(rest.len());
            }
            '"' => {
                let mut is_escaped = true;
                let end = rest.find(|c| {
                    !std::mem::replace(&mut is_escaped, false)
                        && (c == '"' || {
                            is_escaped = c == '\\';
                            false
                        })
                });
                length = end.map_or(rest.len(), |end| end + 1);
                statement.push_str(&rest[..length]);
            }
            _ => statement.push(first),
        }
        rest = &rest[length..];
    }
    all.push(statement);
    all
}

/// The name that `text` starts with, and what follows it.
fn split_name(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let is_part = |c: char| c.is_alphanumeric() || "_.$@?".contains(c);
    let quoted = text.strip_prefix('"').and_then(|inner| inner.split_once('"'));
    let (name, rest) = quoted.unwrap_or_else(|| text.split_at(text.find(|c| !is_part(c)).unwrap_or(text.len())));
    (name, rest.trim_start())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty())
}

#[derive(Default)]
struct Scan {
    defined: HashSet<String>,
    global: Vec<String>,
    /// Each symbol with a versioned name for it.
    versions: Vec<(String, String)>,
    /// The parameters and the body of each.
    macros: HashMap<String, (Vec<String>, String)>,
    expanded: usize,
}

impl Scan {
    fn statements(&mut self, statements: &[String], depth: usize) {
        let mut statements = statements.iter();
        while let Some(statement) = statements.next() {
            let (mut name, mut rest) = split_name(statement);
            while let Some(after) = rest.strip_prefix(':') {
                self.defined.insert(name.to_owned());
                (name, rest) = split_name(after);
            }
            let operands = || rest.split(',').map(|operand| split_name(operand).0.to_owned());
            match name {
                ".globl" | ".global" | ".weak" => self.global.extend(operands()),
                ".set" | ".equ" | ".equiv" | ".comm" => self.defined.extend(operands().take(1)),
                ".symver" => self.versions.extend(operands().zip(operands().skip(1)).take(1)),
                ".macro" => {
                    let (name, parameters) = split_name(rest);
                    let body = statements.by_ref().take_while(|line| !line.trim_start().starts_with(".endm"));
                    let parameters =
                        words(parameters).map(|parameter| format!("\\{}", split_name(parameter).0)).collect();
                    self.macros.insert(name.to_owned(), (parameters, body.cloned().collect::<Vec<_>>().join("\n")));
                }
                _ if rest.starts_with('=') => _ = self.defined.insert(name.to_owned()),
                _ if depth < MACRO_DEPTH => self.expand(name, rest, depth),
                _ => {}
            }
        }
    }

    fn expand(&mut self, name: &str, arguments: &str, depth: usize) {
        let Some((parameters, body)) = self.macros.get(name).filter(|_| self.expanded <= EXPANDED_BYTES) else {
            return;
        };
        let mut pairs: Vec<_> = parameters.iter().zip(words(arguments)).collect();
        // One parameter's name may start with another's.
        pairs.sort_by_key(|pair| std::cmp::Reverse(pair.0.len()));
        let mut text = body.clone();
        self.expanded += text.len();
        for (parameter, argument) in pairs {
            self.expanded +=
                text.len() + text.matches(parameter).count().saturating_mul(argument.len()).min(EXPANDED_BYTES);
            if self.expanded > EXPANDED_BYTES {
                return;
            }
            text = text.replace(parameter, argument);
        }
        self.statements(&statements(&text.replace("\\()", "")), depth + 1);
    }
}
