//! Parses a table, the first time that a module needs it.

use std::iter::{self, Peekable};
use std::vec;

use once_cell::race::OnceBox;

use super::patterns::captures;
use crate::facts::intrinsics::architectures::TABLES;

#[derive(Default)]
pub(super) struct Rows {
    rows: Vec<Row>,
    shapes: Vec<Shape>,
}

pub(super) struct Row {
    prefix: &'static str,
    patterns: Vec<&'static str>,
    /// Whether LLVM's own reader does the same.
    pub(super) is_upgrade: bool,
    /// Whether a call of another intrinsic takes the place and the name of the old one.
    pub(super) keeps_call: bool,
    pub(super) body: Expression,
}

/// What several rows share.
pub(super) struct Shape {
    name: &'static str,
    pub(super) params: Vec<&'static str>,
    pub(super) body: Expression,
}

pub(super) enum Expression {
    Number(i64),
    Word(&'static str),
    Text(&'static str),
    Call(&'static str, Vec<Expression>),
    /// Arithmetic on what is known during translation.
    Infix(&'static str, Box<[Expression; 2]>),
    /// `condition ? then : otherwise`
    Choice(Box<[Expression; 3]>),
    /// `name = value; rest`, or `value; rest`
    Let(&'static str, Box<[Expression; 2]>),
}

/// The place in [`TABLES`] of the one that is for this name.
pub(super) fn table_of(name: &str) -> Option<usize> {
    let (architecture, _) = name.split_once('.')?;
    TABLES.iter().position(|table| table.architectures.contains(&architecture))
}

impl Rows {
    pub(super) fn of(name: &str) -> Option<&'static Rows> {
        // It takes no lock, which a child of `fork` could find held for ever.
        static PARSED: [OnceBox<Rows>; TABLES.len()] = [const { OnceBox::new() }; TABLES.len()];
        let table = table_of(name)?;
        Some(PARSED[table].get_or_init(|| Rows::parse(TABLES[table].rows).expect("a test parses every table").into()))
    }

    /// In the table's order, each with what its pattern captures.
    pub(super) fn matching<'n>(&'n self, name: &'n str) -> impl Iterator<Item = (&'n Row, Vec<&'n str>)> {
        self.rows.iter().filter_map(move |row| {
            let rest = name.strip_prefix(row.prefix)?;
            Some((row, row.patterns.iter().find_map(|pattern| captures(pattern, rest))?))
        })
    }

    pub(super) fn shape(&self, name: &str) -> Option<&Shape> {
        self.shapes.iter().find(|shape| shape.name == name)
    }

    /// The error is the entry at fault.
    fn parse(text: &'static str) -> Result<Rows, &'static str> {
        let (mut rows, mut prefix) = (Rows::default(), "");
        for entry in entries(text).filter(|entry| !entry.is_empty() && !entry.starts_with('#')) {
            if let Some(heading) = entry.strip_prefix('[') {
                prefix = heading.strip_suffix(']').ok_or(entry)?;
            } else if let Some(shape) = entry.strip_prefix("shape ") {
                rows.shapes.push(Shape::parse(shape).ok_or(entry)?);
            } else {
                let (patterns, body) = entry.split_once("=>").or_else(|| entry.split_once("~>")).ok_or(entry)?;
                let (is_upgrade, body) = (entry[patterns.len()..].starts_with('='), expression(body).ok_or(entry)?);
                let keeps_call = matches!(body, Expression::Word(_)) || entry.contains("heir(");
                rows.rows.push(Row {
                    prefix,
                    patterns: patterns.split_whitespace().collect(),
                    is_upgrade,
                    keeps_call,
                    body,
                });
            }
        }
        Ok(rows)
    }
}

impl Shape {
    fn parse(text: &'static str) -> Option<Shape> {
        let (head, body) = text.split_once('=')?;
        let mut words = head.split(['(', ',', ')', ' ']).filter(|word| !word.is_empty());
        Some(Shape { name: words.next()?, params: words.collect(), body: expression(body)? })
    }
}

/// Each line, with the indented ones after it.
fn entries(mut text: &'static str) -> impl Iterator<Item = &'static str> {
    iter::from_fn(move || {
        let end = text.match_indices('\n').map(|(at, _)| at + 1).find(|&next| !text[next..].starts_with(' '))?;
        let entry;
        (entry, text) = text.split_at(end);
        Some(entry.trim_end())
    })
}

/// From the loosest to the tightest.
const OPERATORS: &[&[&str]] =
    &[&["==", "!=", "<=", ">=", "<", ">"], &["|"], &["&"], &["<<", ">>"], &["+", "-"], &["*", "/", "%"]];

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_.@\\".contains(c)
}

fn tokens(mut text: &'static str) -> impl Iterator<Item = &'static str> {
    iter::from_fn(move || {
        text = text.trim_start();
        let end = match text.chars().next()? {
            '"' => text[1..].find('"')? + 2,
            c if is_in_word(c) => text.find(|c| !is_in_word(c)).unwrap_or(text.len()),
            _ if OPERATORS.concat().iter().any(|long| long.len() == 2 && text.starts_with(long)) => 2,
            c => c.len_utf8(),
        };
        let token;
        (token, text) = text.split_at(end);
        Some(token)
    })
}

fn expression(text: &'static str) -> Option<Expression> {
    let mut parser = Parser(tokens(text).collect::<Vec<_>>().into_iter().peekable());
    parser.sequence().filter(|_| parser.0.peek().is_none())
}

struct Parser(Peekable<vec::IntoIter<&'static str>>);

impl Parser {
    fn take(&mut self, token: &str) -> Option<()> {
        self.0.next_if_eq(&token).map(drop)
    }

    fn sequence(&mut self) -> Option<Expression> {
        let (name, value) = match self.choice()? {
            Expression::Word(name) if self.take("=").is_some() => (name, self.choice()?),
            value if self.0.peek() == Some(&";") => ("", value),
            value => return Some(value),
        };
        self.take(";")?;
        Some(Expression::Let(name, Box::new([value, self.sequence()?])))
    }

    fn choice(&mut self) -> Option<Expression> {
        let condition = self.infix(OPERATORS)?;
        if self.take("?").is_none() {
            return Some(condition);
        }
        let then = self.choice()?;
        self.take(":")?;
        Some(Expression::Choice(Box::new([condition, then, self.choice()?])))
    }

    fn infix(&mut self, levels: &[&[&str]]) -> Option<Expression> {
        let Some((operators, tighter)) = levels.split_first() else { return self.primary() };
        let mut left = self.infix(tighter)?;
        while let Some(operator) = self.0.next_if(|token| operators.contains(token)) {
            left = Expression::Infix(operator, Box::new([left, self.infix(tighter)?]));
        }
        Some(left)
    }

    fn primary(&mut self) -> Option<Expression> {
        let token = self.0.next()?;
        Some(match token {
            "(" => self.sequence().filter(|_| self.take(")").is_some())?,
            "-" => Expression::Infix(token, Box::new([Expression::Number(0), self.primary()?])),
            _ if token.starts_with('"') => Expression::Text(token.trim_matches('"')),
            _ if !token.starts_with(is_in_word) => return None,
            _ if self.take("(").is_none() => token.parse().map_or(Expression::Word(token), Expression::Number),
            _ => {
                let mut arguments = Vec::new();
                while self.take(")").is_none() {
                    if !arguments.is_empty() {
                        self.take(",")?;
                    }
                    arguments.push(self.sequence()?);
                }
                Expression::Call(token, arguments)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{Rows, TABLES};

    #[test]
    fn every_table_parses() {
        for table in TABLES {
            assert!(table.rows.ends_with('\n'), "the last entry of {:?} would be lost", table.architectures);
            assert_eq!(Rows::parse(table.rows).err(), None);
        }
    }

    #[test]
    fn a_faulty_entry_is_named() {
        assert_eq!(Rows::parse("a => f(a,\r\n  b)\r\nb => f(a b)\r\n").err(), Some("b => f(a b)"));
    }
}
