//! Metadata: strings, tuples and the nodes of debug info.

use std::borrow::Cow;
use std::fmt;

use llconv_ir::dwarf::Names;
use llconv_ir::{Attachment, FieldSpec, FieldType, Md, MdId, Node, NodeKind};
use llconv_text::Excerpt;

use super::Value;
use super::value::Form;
use crate::Contents;

/// A piece of metadata. It displays as it is referred to, such as `!7`, `!"text"` or `i32 1`.
///
/// Nodes may form cycles. Unlike in LLVM, two that have the same contents need not be equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Metadata<'m>(Value<'m>);

/// What a piece of metadata is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MetadataKind<'m> {
    /// `!"..."`.
    String(&'m [u8]),
    /// A constant, or in an argument any value.
    Value(Value<'m>),
    /// `!{...}` or `!DIArgList(...)`, with None for `null`. Before LLVM 3.7, all debug info is tuples.
    Tuple(Vec<Option<Metadata<'m>>>),
    /// `!DIExpression(...)`, with DWARF's number for each operation, followed by its arguments.
    Expression(&'m [u64]),
    /// Any other node of debug info, such as `DISubprogram`. It has [fields](Metadata::fields).
    Node(&'static str),
}

/// What a field of a debug node holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Field<'m> {
    /// Another node, or a constant too wide for a number here.
    Metadata(Metadata<'m>),
    /// A name or other string.
    Text(Cow<'m, str>),
    /// A line, a size, a set of flags, or a constant that DWARF has no word for.
    Unsigned(u64),
    /// A bound, or another number that may be negative.
    Signed(i64),
    /// `true` or `false`.
    Bool(bool),
    /// A constant by its word, such as `DW_TAG_member`.
    Word(String),
}

impl<'m> Metadata<'m> {
    pub(super) fn new(module: Contents<'m>, id: MdId) -> Metadata<'m> {
        Metadata(Value::constant(module, id.into()))
    }

    pub(super) fn of_operand(operand: Value<'m>) -> Metadata<'m> {
        Metadata(operand.wrapped())
    }

    pub(super) fn attached(
        module: Contents<'m>,
        attachments: &'m [Attachment],
    ) -> impl Iterator<Item = (Cow<'m, str>, Metadata<'m>)> {
        attachments.iter().map(move |&Attachment { kind, node }| {
            (String::from_utf8_lossy(module.ir.metadata.kind_name(kind)), Metadata::new(module, node))
        })
    }

    fn operand(self) -> llconv_ir::Value {
        let Form::Wrapped(operand) = self.0.form else { unreachable!("metadata is made of wrapped values") };
        operand
    }

    fn node(self) -> Option<Node<'m>> {
        self.0.module.ir.metadata.node(self.operand().as_metadata()?)
    }

    /// What it is.
    pub fn kind(self) -> MetadataKind<'m> {
        let (module, operand) = (self.0.module, self.operand());
        let Some(id) = operand.as_metadata() else { return self.local_kind() };
        match module.ir.metadata.get(id) {
            Md::String(string) => MetadataKind::String(string),
            Md::Value(value) => MetadataKind::Value(Value::constant(module, value)),
            Md::Node(Node { kind: NodeKind::Tuple, references, .. }) => {
                MetadataKind::Tuple(references.iter().map(|&id| Some(Metadata::new(module, id?))).collect())
            }
            Md::Node(Node { kind: NodeKind::Expression, numbers, .. }) => MetadataKind::Expression(numbers),
            Md::Node(node) => MetadataKind::Node(node.kind.name()),
        }
    }

    /// That of a function's own value, or of a list of them.
    fn local_kind(self) -> MetadataKind<'m> {
        let Some((group, (function, body))) = self.operand().as_group().zip(self.0.home()) else {
            return MetadataKind::Value(Value { form: Form::Plain(self.operand()), ..self.0 });
        };
        let element = |&element: &llconv_ir::Value| {
            let is_null = element == llconv_ir::Value::ABSENT || element.as_group().is_some();
            (!is_null).then(|| Metadata::of_operand(Value::new(self.0.module, function.id, element)))
        };
        MetadataKind::Tuple(body.group_operands(group).iter().map(element).collect())
    }

    /// Whether it is a node that keeps apart from others with the same contents.
    pub fn is_distinct(self) -> bool {
        self.node().is_some_and(|node| node.distinct)
    }

    /// The fields that its release has, by their labels in text, without those that are null.
    pub fn fields(self) -> impl Iterator<Item = (&'static str, Field<'m>)> {
        self.node().into_iter().flat_map(move |node| {
            let specs = node.kind.fields().iter().filter(move |spec| self.0.module.ir.release.has(spec.releases));
            specs.filter_map(move |spec| Some((spec.label, self.read(node, spec)?)))
        })
    }

    /// One of its [fields](Metadata::fields), such as `name` or `baseType`.
    pub fn field(self, label: &str) -> Option<Field<'m>> {
        self.fields().find(|field| field.0 == label).map(|field| field.1)
    }

    fn read(self, node: Node<'m>, spec: &FieldSpec) -> Option<Field<'m>> {
        if spec.ty.is_reference() {
            return self.read_reference(node, spec);
        }
        let number = match spec.ty {
            FieldType::Optional | FieldType::EnumKind => node.number(spec.field).checked_sub(1)?,
            _ => node.number(spec.field),
        };
        let word = |names: &Names| Some([names.prefix, names.name(number, self.0.module.ir.release)?].concat());
        Some(match spec.ty {
            FieldType::Bool => Field::Bool(number != 0),
            FieldType::Signed => Field::Signed(number as i64),
            FieldType::Flags | FieldType::SubprogramFlags => Field::Unsigned(number),
            _ => Names::of(spec.ty).and_then(word).map_or(Field::Unsigned(number), Field::Word),
        })
    }

    fn read_reference(self, node: Node<'m>, spec: &FieldSpec) -> Option<Field<'m>> {
        let ir = self.0.module.ir;
        let Some(id) = node.reference(spec.field) else {
            return (spec.ty == FieldType::Size).then_some(Field::Unsigned(0));
        };
        let is_unsigned = spec.ty == FieldType::Size || node.number(llconv_ir::Field::IsUnsigned) != 0;
        let plain = match ir.metadata.get(id) {
            _ if spec.ty == FieldType::Node => None,
            Md::String(text) => Some(Field::Text(String::from_utf8_lossy(text))),
            Md::Value(number) if is_unsigned => ir.as_u64(number).map(Field::Unsigned),
            Md::Value(number) => ir.as_i64(number).map(Field::Signed),
            Md::Node(_) => None,
        };
        plain.or(Some(Field::Metadata(Metadata::new(self.0.module, id))))
    }

    /// For a node that displays as a number, what text has after the `=`. Otherwise, as it displays.
    pub fn definition(self) -> String {
        match self.operand().as_metadata() {
            Some(id) => self.0.module.print(None, Excerpt::Node(id)),
            None => self.to_string(),
        }
    }
}

impl fmt::Display for Metadata<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.untyped())
    }
}

impl fmt::Debug for Metadata<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Metadata").field(&self.to_string()).finish()
    }
}
