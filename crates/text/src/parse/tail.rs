//! Reads the numbered metadata at the end of a large text on another thread. With debug info, that is half of it.
//!
//! A second parser reads those nodes into a module of its own, from which they are then copied. It leaves to the
//! first parser any node that holds more than plain numbers, and everything from the first thing that it cannot read.

use std::sync::atomic::{AtomicBool, Ordering};

use llconv_ir::{Arena, Md, MdId, Node, Releases};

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
        Some(WORTHWHILE + memchr::memmem::find(middle, b"\n!0 = ")? + 1)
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
        let mut references = Vec::new();
        for &(at, number, id) in &tail.read {
            let at = at as usize;
            let Earlier::Used(copy) = self.metadata.nodes.claim(&Label::Number(number)) else {
                return self.redefinition(at);
            };
            self.copy_node(source, &mut copies, &mut references, (id, copy), at);
        }
        for &at in &tail.left {
            self.position = at;
            self.node_definition()?;
        }
        self.position = tail.end;
        Ok(())
    }

    /// Recurses only into nodes that were written in place, whose nesting is limited. `references` is a stack.
    fn copy_node(
        &mut self,
        source: &Parser<'a>,
        copies: &mut Copies,
        references: &mut Vec<Option<MdId>>,
        (id, copy): (MdId, MdId),
        at: usize,
    ) {
        let Some(node) = source.module.metadata.node(id) else { return };
        let start = references.len();
        for &reference in node.references {
            let copied = reference.and_then(|id| {
                if copies[id].is_none() {
                    let copy = self.copy_leaf(source, id).unwrap_or_else(|| self.module.metadata.reserve());
                    copies[id] = Some(copy);
                    self.copy_node(source, copies, references, (id, copy), at);
                }
                copies[id]
            });
            references.push(copied);
        }
        self.module.metadata.define(copy, Md::Node(Node { references: &references[start..], ..node }));
        references.truncate(start);
        self.note_definition(Site::Metadata(copy), at);
    }

    /// None for a node.
    fn copy_leaf(&mut self, source: &Parser<'a>, id: MdId) -> Option<MdId> {
        let (from, to) = (&source.module, &mut self.module);
        if let Some(string) = from.metadata.string(id) {
            return Some(to.metadata.add_string(string));
        }
        let constant = from.constants.get(from.metadata.value(id)?)?;
        let ty = to.types.intern(from.types[constant.ty].clone());
        Some(to.metadata.wrap(to.constants.leaf(ty, constant.kind.clone())))
    }
}
