//! Parses metadata, other than the fields of debug info nodes.

use std::borrow::Cow;

use hashbrown::HashMap;
use llconv_ir::{
    Attachment, DebugRecord, Draft, Feature, Id, IdTable, InstId, KindId, Md, MdId, NamedMetadata, Node, NodeKind, Op,
    TypeId, Value, ValueKind,
};

use super::cursor::{is_name_byte, unescape};
use super::error::{Parse, invalid};
use super::parser::Parser;
use super::symbols::{Earlier, Label, Symbols};
use crate::dialect::{Accepted, Syntax};
use llconv_ir::Site;

#[derive(Default)]
pub(super) struct MetadataState<'a> {
    pub nodes: Symbols<'a, MdId>,
    /// The id of a node below this number is that number.
    pub shared: usize,
    strings: IdTable<MdId>,
    /// By the spelling of their elements.
    pub expressions: HashMap<&'a [u8], MdId>,
    /// Positions in the module's list.
    named: HashMap<Cow<'a, [u8]>, usize>,
    kinds: HashMap<&'a [u8], KindId>,
    /// By kind, its rank among the kinds that the release does not build in, or else zero.
    kind_ranks: Vec<usize>,
    /// Set when a node holds a constant that may depend on the rest of the module.
    pub holds_more_than_numbers: bool,
    /// Allocations to reuse.
    pub spare_drafts: Vec<Draft>,
    elements: Vec<Option<MdId>>,
}

impl<'a> Parser<'a> {
    /// The name after `!`, with its escapes left in.
    #[inline]
    fn peek_metadata_name(&self) -> &'a [u8] {
        // 2.x prints any name as it is, such as RenderScript's `!#pragma`.
        self.run(self.position + 1, |byte| is_name_byte(byte) || matches!(byte, b'\\' | b'#'))
    }

    /// `!0 = ...` or `!name = !{...}`
    pub fn metadata_definition(&mut self) -> Parse<()> {
        let is_numbered = self.byte_at(self.token_start(self.position + 1)).is_ascii_digit();
        let at = self.position;
        if is_numbered {
            self.node_number().and_then(|number| self.node_contents(number, at))
        } else {
            self.named_metadata()
        }
    }

    /// `!0`
    #[inline]
    pub fn node_number(&mut self) -> Parse<u32> {
        self.advance(1);
        self.unsigned()
    }

    /// The rest of the definition that starts at `at`.
    pub fn node_contents(&mut self, number: u32, at: usize) -> Parse<()> {
        let label = Label::Number(number);
        self.expect(b'=')?;
        if !self.eat_feature("metadata", Accepted::TypedMetadata)? {
            self.require_form(Feature::MetadataApartFromValues, at, "a node without `metadata` before it")?;
        }
        let id = match self.metadata.nodes.claim(&label) {
            Earlier::Defined(_) => return self.redefinition(at),
            Earlier::Used(id) => id,
            Earlier::Unknown => {
                let id = self.new_node_id(number);
                self.metadata.nodes.add_definition(label, id);
                id
            }
        };
        self.note_definition(Site::Metadata(id), at);
        self.node(id)
    }

    #[inline]
    fn new_node_id(&mut self, number: u32) -> MdId {
        let index = number as usize;
        if index < self.metadata.shared { MdId::new(index) } else { self.module.metadata.reserve() }
    }

    fn named_metadata(&mut self) -> Parse<()> {
        let raw = self.peek_metadata_name();
        if raw.is_empty() {
            return Err(self.expected("a name or number after `!`"));
        }
        self.advance(1 + raw.len());
        b"=!{".iter().try_for_each(|&byte| self.expect(byte))?;
        let named = &mut self.module.metadata.named;
        let position = *self.metadata.named.entry(unescape(raw)).or_insert_with_key(|name| {
            named.push(NamedMetadata { name: name.to_vec(), operands: Vec::new() });
            named.len() - 1
        });
        self.list_until(b'}', |parser| {
            let operand = if parser.eat_feature("null", Accepted::NullNamedOperands)? {
                None
            } else {
                Some(parser.node_reference()?)
            };
            parser.module.metadata.named[position].operands.push(operand);
            Ok(())
        })
    }

    /// Defines `id` as the node that is next.
    fn node(&mut self, id: MdId) -> Parse<()> {
        let distinct = self.eat_feature("distinct", Feature::MetadataApartFromValues)?;
        let at = self.position;
        if self.peek() != b'!' {
            return Err(self.expected("a metadata node"));
        }
        let name = self.peek_metadata_name();
        self.advance(1 + name.len());
        let kind = match name {
            b"" => {
                let start = self.tuple_elements()?;
                return self.define_tuple(id, distinct, start, at);
            }
            b"DILocation" => self.require(Feature::DebugNodes, at).map(|()| NodeKind::Location)?,
            b"MDLocation" => self.require(Syntax::MdLocation, at).map(|()| NodeKind::Location)?,
            _ => {
                let kind =
                    NodeKind::from_name(name).ok_or_else(|| self.about_token(at, "is no kind of metadata node"))?;
                self.require(kind.releases(), at).map(|()| kind)?
            }
        };
        self.debug_node(id, kind, distinct)
    }

    /// Puts the elements between braces onto the stack, and says where they start.
    pub fn tuple_elements(&mut self) -> Parse<usize> {
        let start = self.stack.len();
        self.expect(b'{')?;
        self.list_until(b'}', |parser| parser.element().map(|element| parser.stack.push(element)))?;
        Ok(start)
    }

    fn element(&mut self) -> Parse<Value> {
        if self.eat_keyword("null") {
            Ok(Value::ABSENT)
        } else if self.eat_feature("metadata", Accepted::TypedMetadata)? {
            self.metadata_reference().map(Value::from)
        } else if self.peek() == b'!' || self.peek_word() == b"distinct" {
            self.require_form(
                Feature::MetadataApartFromValues,
                self.position,
                "an element without `metadata` before it",
            )?;
            self.metadata_reference().map(Value::from)
        } else {
            self.typed_value()
        }
    }

    /// Takes the elements from `start` on off the stack, and appends them to `references`.
    pub fn pop_elements(&mut self, start: usize, references: &mut Vec<Option<MdId>>, at: usize) -> Parse<()> {
        for position in start..self.stack.len() {
            let element = self.stack[position];
            references.push(match element.kind() {
                ValueKind::Absent => None,
                ValueKind::Metadata(id) => Some(id),
                ValueKind::Const(_) | ValueKind::Global(_) => Some(self.wrap(element)),
                // Before 3.6 an attachment could hold one. Null is what LLVM leaves when the value goes away.
                _ if self.has(Accepted::TypedMetadata) => {
                    self.module.skipped.attached_values = true;
                    None
                }
                _ => return Err(invalid(at, "this node cannot hold a local value")),
            });
        }
        self.stack.truncate(start);
        Ok(())
    }

    fn define_tuple(&mut self, id: MdId, distinct: bool, start: usize, at: usize) -> Parse<()> {
        let mut references = std::mem::take(&mut self.metadata.elements);
        references.clear();
        self.pop_elements(start, &mut references, at)?;
        self.module
            .metadata
            .define(id, Md::Node(Node { kind: NodeKind::Tuple, distinct, references: &references, numbers: &[] }));
        self.metadata.elements = references;
        Ok(())
    }

    #[inline]
    pub fn metadata_string(&mut self) -> Parse<MdId> {
        let (string, metadata) = (self.string()?, &mut self.module.metadata);
        Ok(self.metadata.strings.find(&string, |id| metadata.string(id) == Some(&string)).unwrap_or_else(|vacancy| {
            let id = metadata.add_string(&string);
            self.metadata.strings.insert(vacancy, id);
            id
        }))
    }

    /// `!0`, or a node written in place.
    #[inline]
    pub fn node_reference(&mut self) -> Parse<MdId> {
        if let (b'!', Some((id, end))) = (self.peek(), self.known_number(&self.metadata.nodes)) {
            self.position = self.token_start(end);
            return Ok(id);
        }
        self.new_node_reference()
    }

    fn new_node_reference(&mut self) -> Parse<MdId> {
        let at = self.position;
        if self.peek() != b'!' || !self.byte_at(self.token_start(at + 1)).is_ascii_digit() {
            return self.inline_node();
        }
        self.advance(1);
        self.unsigned().map(|number| self.numbered_node(number, at))
    }

    /// The node of that number, which is used at `at`.
    #[inline]
    fn numbered_node(&mut self, number: u32, at: usize) -> MdId {
        self.metadata.nodes.get(&Label::Number(number)).unwrap_or_else(|| {
            let id = self.new_node_id(number);
            self.metadata.nodes.add_use(Label::Number(number), id, at);
            id
        })
    }

    /// A constant or global as metadata.
    fn wrap(&mut self, value: Value) -> MdId {
        let (types, constant) = (&self.module.types, self.module.constants.get(value));
        let is_number =
            constant.is_some_and(|constant| constant.operands.is_empty() && types.number_bits(constant.ty).is_some());
        self.metadata.holds_more_than_numbers |= !is_number;
        self.module.metadata.wrap(value)
    }

    fn inline_node(&mut self) -> Parse<MdId> {
        let at = self.position;
        let rest = self.rest().strip_prefix(b"!DIExpression(");
        let spelling =
            rest.and_then(|rest| Some(&rest[..rest.iter().position(|byte| matches!(byte, b')' | b';' | b'/'))? + 1]));
        let spelling = spelling.filter(|spelling| spelling.ends_with(b")"));
        if let Some((spelling, &id)) = spelling.and_then(|spelling| self.metadata.expressions.get_key_value(spelling)) {
            self.advance("!DIExpression(".len() + spelling.len());
            return Ok(id);
        }
        let id = self.module.metadata.reserve();
        self.note_definition(Site::Metadata(id), at);
        self.nested(|parser| parser.node(id))?;
        self.metadata.expressions.extend(spelling.map(|spelling| (spelling, id)));
        Ok(id)
    }

    /// A node or string.
    #[inline]
    fn metadata_reference(&mut self) -> Parse<MdId> {
        if self.peek() == b'!' && self.byte_at(self.token_start(self.position + 1)) == b'"' {
            self.advance(1);
            return self.metadata_string();
        }
        self.node_reference()
    }

    /// A node, string or constant, or `null`.
    #[inline]
    pub fn nullable_metadata(&mut self) -> Parse<Option<MdId>> {
        if self.peek() == b'!' || self.peek_word() == b"distinct" {
            self.metadata_reference().map(Some)
        } else if self.eat_keyword("null") {
            Ok(None)
        } else {
            self.typed_constant().map(|constant| Some(self.wrap(constant)))
        }
    }

    /// What follows the type `metadata` in a call, or an operand of a debug record.
    #[inline]
    pub fn metadata_operand(&mut self) -> Parse<Value> {
        let at = self.position;
        if self.peek() != b'!' {
            self.require_form(Feature::MetadataApartFromValues, at, "a value as metadata, outside `!{}`")?;
            return self.typed_value();
        }
        match self.byte_at(self.token_start(at + 1)) {
            b'{' => self.local_tuple(at),
            b'D' if self.rest().starts_with(b"!DIArgList") => {
                self.require(Feature::ArgLists, at)?;
                self.advance("!DIArgList".len());
                let start = self.stack.len();
                self.expect(b'(')?;
                self.list_until(b')', |parser| parser.push_typed().map(drop))?;
                Ok(self.pop_list(start))
            }
            _ => self.metadata_reference().map(Value::from),
        }
    }

    fn pop_list(&mut self, start: usize) -> Value {
        let group = self.scope.body.create_group(0, &self.stack[start..]);
        self.stack.truncate(start);
        Value::list(group)
    }

    /// A tuple as an operand, which before 3.6 may hold local values.
    fn local_tuple(&mut self, at: usize) -> Parse<Value> {
        self.advance(1);
        let start = self.tuple_elements()?;
        let is_local =
            |value: &Value| matches!(value.kind(), ValueKind::Inst(_) | ValueKind::Param(_) | ValueKind::Block(_));
        if !self.stack[start..].iter().any(is_local) {
            let id = self.module.metadata.reserve();
            return self.define_tuple(id, false, start, at).map(|()| id.into());
        }
        self.require_form(Accepted::TypedMetadata, at, "a local value in a node")?;
        Ok(if self.stack.len() == start + 1 { self.stack.swap_remove(start) } else { self.pop_list(start) })
    }

    /// `!kind !0`
    #[inline]
    pub fn attachment(&mut self) -> Parse<Attachment> {
        let name = self.peek_metadata_name();
        let kind = match name {
            _ if self.peek() != b'!' => return Err(self.expected("an attachment, such as `!dbg !0`")),
            b"dbg" => KindId::DBG,
            [] | [b'0'..=b'9', ..] => return Err(self.expected("the name of an attachment")),
            _ => self.metadata.kinds.get(name).copied().unwrap_or_else(|| self.new_kind(name)),
        };
        self.advance(1 + name.len());
        Ok(Attachment { kind, node: self.node_reference()? })
    }

    fn new_kind(&mut self, raw: &'a [u8]) -> KindId {
        let kind = self.module.metadata.kind(&unescape(raw));
        let (is_own, state) = (kind.built_in_since().is_none_or(|first| self.is_before(first)), &mut self.metadata);
        state.kinds.insert(raw, kind);
        state.kind_ranks.resize(self.module.metadata.kind_count(), 0);
        if is_own {
            state.kind_ranks[kind.index()] = state.kinds.len();
        }
        kind
    }

    /// Sorts as the release numbers kinds: those that it builds in, then the others as they were met.
    pub fn sort_attachments(&self, attachments: &mut [Attachment]) {
        let rank = |kind: KindId| self.metadata.kind_ranks.get(kind.index()).copied().unwrap_or(0);
        attachments.sort_by_key(|attachment| (rank(attachment.kind), attachment.kind));
    }

    /// `#dbg_value(...)` and its kin.
    pub fn debug_record(&mut self) -> Parse<InstId> {
        self.advance(1);
        let record = self.expect_from("a debug record, such as `dbg_value`", DebugRecord::from_keyword)?;
        let operand_count = match record {
            DebugRecord::Label => 1,
            DebugRecord::Assign => 6,
            _ => 3,
        };
        self.expect(b'(')?;
        for position in 0..operand_count {
            let is_location = record != DebugRecord::Label && matches!(position, 0 | 4);
            let operand = if is_location { self.metadata_operand()? } else { self.node_reference()?.into() };
            self.stack.push(operand);
            self.expect(b',')?;
        }
        let location = self.node_reference()?;
        self.expect(b')')?;
        let id = self.scope.body.create(Op::Debug(record), TypeId::VOID, &self.stack);
        self.scope.body[id].location = Some(location);
        Ok(id)
    }
}
