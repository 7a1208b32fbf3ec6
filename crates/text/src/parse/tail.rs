//! Reads the numbered metadata at the end of a large text on another thread. With debug info, that is half of it.
//!
//! A second parser reads those nodes into a module of its own, from which they are then moved. For both parsers a
//! node's id is its number. The second leaves to the first any node that holds more than plain numbers.

use std::sync::atomic::{AtomicBool, Ordering};

use llconv_ir::{IdMap, Module, Releases, TypeId, Value};

use super::Site;
use super::error::Parse;
use super::parser::{Dialect, Parser};
use super::symbols::{Label, Symbols};

/// The fewest bytes, before the nodes and of them, for which a thread pays.
const WORTHWHILE: usize = 1 << 18;

/// Where the nodes seem to start, and how many there seem to be.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub start: usize,
    count: usize,
}

impl Extent {
    /// None unless they are worth a thread.
    pub fn of(text: &[u8]) -> Option<Extent> {
        let middle = text.get(WORTHWHILE..text.len().saturating_sub(WORTHWHILE))?;
        let precedes_node = |position: usize| {
            let line = memchr::memchr(b'\n', &middle[position..]).map(|end| &middle[position + end..]);
            matches!(line, None | Some([b'\n', b'!', b'0'..=b'9', ..]))
        };
        // Halving spares this thread reading the head an extra time.
        let (mut low, mut high) = (0, middle.len());
        while high - low > WORTHWHILE {
            let half = low.midpoint(high);
            *if precedes_node(half) { &mut high } else { &mut low } = half;
        }
        let start = WORTHWHILE + low + memchr::memmem::find(&middle[low..], b"\n!0 = ")? + 1;
        let number = |line: usize| {
            let digits = text[start + line + 2..].split(|byte| !byte.is_ascii_digit()).next()?;
            str::from_utf8(digits).ok()?.parse::<usize>().ok()
        };
        let last = memchr::memmem::rfind_iter(&text[start..], b"\n!").find_map(number)?;
        (last < (text.len() - start) / "!0 = !{}\n".len()).then(|| Extent { start, count: last + 1 })
    }
}

pub(super) struct Tail<'a> {
    parser: Parser<'a>,
    /// The offset and number of each node that was left.
    left: Vec<(usize, u32)>,
    end: usize,
}

impl<'a> Tail<'a> {
    /// None if it cannot read a node. Stops early once `is_abandoned` is set.
    pub fn read(
        text: &'a [u8],
        dialect: Dialect,
        wanted: Option<Site>,
        extent: Extent,
        is_abandoned: &AtomicBool,
    ) -> Option<Tail<'a>> {
        let mut tail = Tail { parser: Parser::new(text, dialect), left: Vec::new(), end: extent.start };
        let parser = &mut tail.parser;
        parser.share_node_ids(extent);
        parser.position = extent.start;
        parser.wanted =
            wanted.filter(|site| matches!(*site, Site::Metadata(id) if llconv_ir::Id::index(id) < extent.count));
        while parser.peek() == b'!' && !is_abandoned.load(Ordering::Relaxed) {
            let Ok(number) = parser.node_number() else { break };
            parser.node_contents(number, tail.end).ok()?;
            if std::mem::take(&mut parser.metadata.holds_more_than_numbers) {
                tail.left.push((tail.end, number));
            }
            tail.end = parser.position;
        }
        Some(tail)
    }
}

impl<'a> Parser<'a> {
    /// To be called before any metadata is read.
    pub fn share_node_ids(&mut self, extent: Extent) {
        self.module.metadata.reserve_shared(extent.count);
        (self.metadata.shared, self.metadata.nodes) = (extent.count, Symbols::with_numbers_below(extent.count));
    }

    /// Takes over what `tail` has read, which starts at the position, and moves past it.
    /// Does nothing if the two disagree on any node.
    pub fn join_tail(&mut self, Tail { parser: mut source, left, end }: Tail<'a>) -> Parse<()> {
        let (start, shared) = (self.position, self.metadata.shared);
        left.iter().for_each(|&(at, number)| source.metadata.nodes.disclaim(&Label::Number(number), at));
        if !self.metadata.nodes.merge_numbers(&source.metadata.nodes, shared) {
            return Ok(());
        }
        self.require(Releases { first: source.evidence.oldest, last: source.evidence.newest }, start)?;
        self.alike.intersect(&source.alike);
        self.found = self.found.or(source.found);
        let copy = |value| (value, copy_number(&source.module, &mut self.module, value));
        let copies: IdMap<Value, Value> = source.module.metadata.values().map(copy).collect();
        source.module.metadata.map_values(|value| copies[&value]);
        self.module.metadata.absorb(source.module.metadata, shared);
        for (at, _) in left {
            self.position = at;
            self.metadata_definition()?;
        }
        self.position = end;
        Ok(())
    }
}

/// What is no number is only in nodes that are read again, so any constant can stand for it.
fn copy_number(from: &Module, to: &mut Module, value: Value) -> Value {
    match from.constants.get(value).filter(|it| it.operands.is_empty() && from.types.number_bits(it.ty).is_some()) {
        Some(number) => {
            let ty = to.types.intern(from.types[number.ty].clone());
            to.constants.leaf(ty, number.kind.clone())
        }
        None => to.zero(TypeId::I32),
    }
}
