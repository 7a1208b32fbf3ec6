//! Textual LLVM IR in every dialect from 2.7 to 23. Internal to llconv: nothing here is a stable API.

mod attribute_words;
mod dialect;
mod expression;
mod float;
mod parse;
mod print;

pub use parse::{Locator, ParseError, Parsed, parse};
pub use print::{Excerpt, Excerpts, attributes_in_order, print};
