//! Reads the numbered metadata at the end of a large text on another thread. With debug info, that is half of it.
//!
//! A second parser reads those nodes into a module of its own, from which they are then moved. It leaves to the
//! first parser any node that holds more than plain numbers, and everything from the first thing that it cannot read.

use std::sync::atomic::{AtomicBool, Ordering};

use llconv_ir::{Arena, MdId, Releases};

use super::Site;
use super::error::Parse;
use super::parser::{Dialect, Parser};
use super::symbols::{Earlier, Label};

/// The fewest bytes, before the nodes and of them, for which a thread pays.
const WORTHWHILE: usize = 1 << 18;

pub(super) struct Tail<'a> {
    parser: Parser<'a>,
    /// The offset, number and id of each node that was read.
    read: Vec<(u32, u32, MdId)>,
    /// The offsets of those that were left.
    left: Vec<usize>,
    end: usize,
}

impl<'a> Tail<'a> {
    /// Where the nodes seem to start, if they are worth a thread.
    pub fn start(text: &[u8]) -> Option<usize> {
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
        Some(WORTHWHILE + low + memchr::memmem::find(&middle[low..], b"\n!0 = ")? + 1)
    }

    /// Stops early once `is_abandoned` is set.
    pub fn read(text: &'a [u8], dialect: Dialect, start: usize, is_abandoned: &AtomicBool) -> Tail<'a> {
        let mut tail = Tail { parser: Parser::new(text, dialect), read: Vec::new(), left: Vec::new(), end: start };
        let parser = &mut tail.parser;
        parser.position = start;
        while parser.peek() == b'!' && !is_abandoned.load(Ordering::Relaxed) {
            let Ok((number, id)) = parser.node_definition() else { break };
            if std::mem::take(&mut parser.metadata.holds_more_than_numbers) {
                tail.left.push(tail.end);
            } else {
                tail.read.push((tail.end as u32, number, id));
            }
            tail.end = parser.position;
        }
        tail
    }
}

/// The id of each node, string and number of the tail in the module proper.
type Copies = Arena<MdId, Option<MdId>>;

impl<'a> Parser<'a> {
    /// Takes over what `tail` has read, which starts at the position, and moves past it.
    pub fn join_tail(&mut self, tail: Tail<'a>) -> Parse<()> {
        let (source, start) = (&tail.parser, self.position);
        self.require(Releases { first: source.evidence.oldest, last: source.evidence.newest }, start)?;
        self.alike.intersect(&source.alike);
        let mut copies = Copies::filled(source.module.metadata.count(), None);
        for (number, id, used_at) in source.metadata.nodes.numbers() {
            copies[id] = Some(self.numbered_node(number, used_at.unwrap_or(start)));
        }
        let mut moved = Vec::with_capacity(source.module.metadata.count());
        for &(at, number, id) in &tail.read {
            let Earlier::Used(_) = self.metadata.nodes.claim(&Label::Number(number)) else {
                return self.redefinition(at as usize);
            };
            self.number_parts(source, &mut copies, &mut moved, id, at as usize);
        }
        self.module.metadata.absorb(tail.parser.module.metadata, &copies, &moved);
        for &at in &tail.left {
            self.position = at;
            self.node_definition()?;
        }
        self.position = tail.end;
        Ok(())
    }

    /// Gives ids to what a node holds, and lists it as `moved` with the nodes and strings among that.
    /// Recurses only into nodes that were written in place, whose nesting is limited.
    fn number_parts(&mut self, source: &Parser<'a>, copies: &mut Copies, moved: &mut Vec<MdId>, id: MdId, at: usize) {
        moved.push(id);
        let (Some(node), Some(copy)) = (source.module.metadata.node(id), copies[id]) else { return };
        for &part in node.references.iter().flatten() {
            if copies[part].is_none() {
                copies[part] = self.copy_number(source, part);
            }
            if copies[part].is_none() {
                copies[part] = Some(self.module.metadata.reserve());
                self.number_parts(source, copies, moved, part, at);
            }
        }
        self.note_definition(Site::Metadata(copy), at);
    }

    /// None for a node or string.
    fn copy_number(&mut self, source: &Parser<'a>, id: MdId) -> Option<MdId> {
        let (from, to) = (&source.module, &mut self.module);
        let constant = from.constants.get(from.metadata.value(id)?)?;
        let ty = to.types.intern(from.types[constant.ty].clone());
        Some(to.metadata.wrap(to.constants.leaf(ty, constant.kind.clone())))
    }
}
