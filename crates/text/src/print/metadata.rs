//! Prints metadata.

use std::sync::OnceLock;

use llconv_ir::dwarf::{self, Names, op};
use llconv_ir::{
    Attachment, Feature, Field, FieldSpec, FieldType, Location, Md, MdId, Node, NodeKind, Presence, Release, Slot,
    Value, ValueKind,
};

use super::constants::{Signed, Typed, big_unsigned, number_words};
use super::numbering::UNNUMBERED;
use super::writer::{Padded, Piece, Quoted, Unprintable, Writer, escape_byte};
use crate::dialect::{Syntax, references_in};
use crate::expression;

/// The fields that may be shown though they are null or zero, depending on others.
const SHOWN_AT_TIMES: [Field; 8] = {
    use Field::*;
    [Arg, Language, VirtualIndex, PtrAuthAddress, PtrAuthIsa, PtrAuthNull, Checksum, Count]
};

/// A field that the release has.
struct FieldPlan {
    spec: &'static FieldSpec,
    slot: Slot,
    /// `label: `, and the same after a comma.
    labels: [Padded; 2],
    default: u64,
}

/// The fields that the release has of one kind of node. A mask has a bit for each.
struct NodePlan {
    fields: Vec<FieldPlan>,
    /// Those that may be shown though they are null or zero.
    unconditional: u64,
    /// For each of a node's references, and of its numbers, the fields that it holds.
    by_reference: Vec<u64>,
    by_number: Vec<u64>,
}

impl NodePlan {
    fn new(kind: NodeKind, release: Release) -> NodePlan {
        let specs = kind.fields().iter().filter(|spec| release.has(spec.releases));
        let masks = vec![0; kind.fields().len()];
        let mut plan = NodePlan { fields: Vec::new(), unconditional: 0, by_reference: masks.clone(), by_number: masks };
        for (position, spec) in specs.enumerate() {
            let (slot, default) = (kind.slot(spec.field), dwarf::default_number(kind, spec.field));
            *match slot {
                _ if spec.presence == Presence::Always || default != 0 || SHOWN_AT_TIMES.contains(&spec.field) => {
                    &mut plan.unconditional
                }
                Slot::Reference(index) => &mut plan.by_reference[usize::from(index)],
                Slot::Number(slot) => &mut plan.by_number[slot.index()],
                Slot::Missing => continue,
            } |= 1 << position;
            let labels = ["", ", "].map(|comma| Padded::new([comma, spec.label, ": "].concat().into_bytes()));
            plan.fields.push(FieldPlan { spec, slot, labels, default });
        }
        plan
    }

    /// The fields that may have to be shown. Most are empty, and this passes over those without a branch.
    #[inline]
    fn candidates(&self, node: &Node<'_>) -> impl Iterator<Item = &FieldPlan> + use<'_> {
        let references =
            node.references.iter().zip(&self.by_reference).map(|(id, mask)| u64::from(id.is_some()) * mask);
        let numbers = node.numbers.iter().zip(&self.by_number).map(|(&number, mask)| u64::from(number != 0) * mask);
        let mut mask = references.chain(numbers).fold(self.unconditional, |all, mask| all | mask);
        std::iter::from_fn(move || {
            let field = self.fields.get(mask.trailing_zeros() as usize)?;
            mask &= mask - 1;
            Some(field)
        })
    }
}

/// The fields of each kind of node.
pub(super) struct FieldPlans {
    by_kind: [OnceLock<NodePlan>; NodeKind::ALL.len()],
    has_atoms: bool,
}

impl FieldPlans {
    pub fn new(release: Release) -> FieldPlans {
        let has_atoms = NodeKind::Location.fields().iter().all(|spec| release.has(spec.releases));
        FieldPlans { by_kind: [const { OnceLock::new() }; NodeKind::ALL.len()], has_atoms }
    }
}

/// A reference to metadata.
impl Piece for MdId {
    #[inline]
    fn put(self, writer: &mut Writer<'_>) {
        match writer.context.numbers.of_nodes[self].get() {
            UNNUMBERED => writer.inline_metadata(self),
            number => put!(writer, "!", number),
        }
    }
}

/// The name of named metadata or of a kind of attachment.
struct MetadataName<'a>(&'a [u8]);

impl Piece for MetadataName<'_> {
    fn put(self, writer: &mut Writer<'_>) {
        for (position, &byte) in self.0.iter().enumerate() {
            let is_plain = byte.is_ascii_alphabetic()
                || matches!(byte, b'-' | b'$' | b'.' | b'_')
                || (position > 0 && byte.is_ascii_digit());
            if is_plain || (!writer.has(Syntax::EscapedMetadataNames) && byte == b'#') {
                writer.out.push(byte);
            } else {
                escape_byte(&mut writer.out, byte);
            }
        }
    }
}

impl Writer<'_> {
    fn inline_metadata(&mut self, id: MdId) {
        match self.module.metadata.get(id) {
            Md::String(string) => put!(self, "!", Quoted(string)),
            Md::Value(value) => put!(self, Typed(value)),
            Md::Node(node) if node.kind == NodeKind::Expression => self.debug_expression(node.numbers),
            Md::Node(_) => put!(self, "<badref>"),
        }
    }

    fn nullable(&mut self, id: Option<MdId>) {
        put!(self, id, id.is_none().then_some("null"));
    }

    /// `start` comes before each, and ends in `!`.
    #[inline(always)]
    pub fn attachments(&mut self, start: &str, attachments: &[Attachment]) {
        for attachment in attachments {
            let context = self.context;
            let spelling = context.kind_spellings[attachment.kind].get_or_init(|| {
                let mut writer = Writer::new(context, Vec::new());
                put!(&mut writer, MetadataName(context.module.metadata.kind_name(attachment.kind)), " ");
                Padded::new(writer.out)
            });
            put!(self, start, spelling, attachment.node);
        }
    }

    /// An operand where metadata is expected.
    pub fn metadata_operand(&mut self, operand: Value) {
        match operand.kind() {
            ValueKind::Metadata(_) | ValueKind::List(_) => put!(self, operand),
            _ if self.has(Feature::MetadataApartFromValues) => put!(self, Typed(operand)),
            _ => self.local_list(&[operand]),
        }
    }

    pub fn local_list(&mut self, elements: &[Value]) {
        let is_tuple = !self.has(Feature::MetadataApartFromValues);
        put!(self, if is_tuple { "!{" } else { "!DIArgList(" });
        self.separated(", ", elements, |writer, &element| match element.kind() {
            ValueKind::Metadata(id) => writer.element(Some(id)),
            ValueKind::Absent | ValueKind::List(_) => put!(writer, "null"),
            _ => put!(writer, Typed(element)),
        });
        put!(self, if is_tuple { "}" } else { ")" });
    }

    pub fn named_metadata(&mut self) {
        for (position, named) in self.module.metadata.named.iter().enumerate() {
            put!(self, (position == 0).then_some("\n"), "!", MetadataName(&named.name), " = !{");
            self.separated(", ", &named.operands, |writer, &operand| writer.nullable(operand));
            put!(self, "}\n");
        }
    }

    /// An element of a tuple.
    fn element(&mut self, element: Option<MdId>) {
        if !self.has(Feature::MetadataApartFromValues)
            && element.is_some_and(|id| self.module.metadata.value(id).is_none())
        {
            put!(self, "metadata ");
        }
        self.nullable(element);
    }

    fn elements(&mut self, elements: &[Option<MdId>]) {
        self.separated(", ", elements, |writer, &element| writer.element(element));
        put!(self, "}");
    }

    pub fn node_definition(&mut self, number: usize, id: MdId) {
        let Some(node) = self.module.metadata.node(id) else { return };
        put!(self, "!", number, " = ");
        self.node_contents(node);
        if !self.has(Feature::DebugNodes) {
            self.descriptor_comment(node);
        }
        put!(self, "\n");
    }

    #[inline]
    pub fn node_contents(&mut self, node: Node<'_>) {
        let is_value = !self.has(Feature::MetadataApartFromValues);
        put!(self, if is_value { Some("metadata ") } else { node.distinct.then_some("distinct ") });
        match node.kind {
            NodeKind::Tuple => {
                let needs_null = node.references.is_empty() && !self.has(Syntax::EmptyNodes);
                put!(self, "!{");
                self.elements(if needs_null { &[None] } else { node.references });
            }
            NodeKind::Location if is_value => {
                let [line, column] = [Field::Line, Field::Column].map(|field| i64::from(node.number(field) as i32));
                put!(self, "!{i32 ", line, ", i32 ", column, ", ");
                self.elements(node.references);
            }
            NodeKind::Expression => self.debug_expression(node.numbers),
            _ => match node.location().filter(|location| self.is_common(location)) {
                Some(location) => self.location(location),
                None => self.debug_node(node),
            },
        }
    }

    #[inline]
    fn is_common(&self, location: &Location) -> bool {
        let has_atom = location.atom_group | location.position.atom_rank() != 0;
        !self.has(Syntax::MdLocation)
            && !location.position.is_implicit()
            && (!has_atom || self.context.fields.has_atoms)
    }

    /// What [`Writer::debug_node`] would print, for the most common of nodes.
    #[inline]
    fn location(&mut self, Location { scope, inlined_at, position, atom_group }: Location) {
        let unless_zero = |label: &'static str, number: u64| (number != 0).then_some((label, number));
        put!(self, "!DILocation(line: ", position.line(), unless_zero(", column: ", position.column()));
        put!(self, ", scope: ", scope, inlined_at.map(|site| (", inlinedAt: ", site)));
        put!(self, unless_zero(", atomGroup: ", atom_group), unless_zero(", atomRank: ", position.atom_rank()), ")");
    }

    fn debug_expression(&mut self, elements: &[u64]) {
        put!(self, "!DIExpression(");
        if expression::is_valid(elements, self.release) {
            self.separated(", ", expression::operations(elements, self.release), |writer, (operation, arguments)| {
                put!(writer, dwarf::OPERATIONS.prefix, expression::name(operation, writer.release));
                for (position, &argument) in arguments.iter().enumerate() {
                    put!(writer, ", ");
                    match (operation, position) {
                        (op::LLVM_convert, 1) => writer.named_number(&dwarf::ENCODINGS, argument),
                        _ => put!(writer, argument),
                    }
                }
            });
        } else {
            self.list(elements.iter().copied());
        }
        put!(self, ")");
    }

    fn debug_node(&mut self, node: Node<'_>) {
        let is_old_location = node.kind == NodeKind::Location && self.has(Syntax::MdLocation);
        put!(self, "!", if is_old_location { "MDLocation" } else { node.kind.name() }, "(");
        let mut has_fields = false;
        let plans = &self.context.fields.by_kind[node.kind as usize];
        for plan in plans.get_or_init(|| NodePlan::new(node.kind, self.release)).candidates(&node) {
            let (spec, label) = (plan.spec, &plan.labels[usize::from(has_fields)]);
            if let Slot::Number(slot) = plan.slot {
                let number = slot.read(node.numbers);
                if number != plan.default || spec.presence == Presence::Always || self.shows_zero(&node, spec.field) {
                    has_fields = true;
                    put!(self, label);
                    self.number_field(spec.ty, number);
                }
            } else if let Slot::Reference(slot) = plan.slot {
                let target = node.references.get(usize::from(slot)).copied().flatten();
                if self.shows_reference(&node, spec, target) {
                    has_fields = true;
                    put!(self, label);
                    self.reference_field(&node, spec, target);
                }
            }
        }
        if let (NodeKind::Generic, [_, operands @ ..]) = (node.kind, node.references)
            && !operands.is_empty()
        {
            put!(self, ", operands: {");
            self.elements(operands);
        }
        put!(self, ")");
    }

    #[inline]
    fn shows_zero(&self, node: &Node<'_>, field: Field) -> bool {
        match field {
            Field::Arg => node.number(Field::Tag) == dwarf::tag::arg_variable,
            Field::Language => node.number(Field::LanguageName) == 0,
            Field::VirtualIndex => node.number(Field::Virtuality) != 0 && self.has(Syntax::ZeroVirtualIndex),
            Field::PtrAuthAddress | Field::PtrAuthIsa | Field::PtrAuthNull => {
                node.number(Field::Tag) == dwarf::tag::LLVM_ptrauth_type
            }
            _ => false,
        }
    }

    #[inline]
    fn shows_reference(&self, node: &Node<'_>, spec: &FieldSpec, target: Option<MdId>) -> bool {
        let metadata = &self.module.metadata;
        let is_zero = |id: MdId| metadata.value(id).is_some_and(|value| self.module.is_zero(value));
        match (spec.ty, spec.field, target) {
            (FieldType::Node, _, Some(_)) => true,
            _ if spec.presence == Presence::Always => true,
            (_, Field::Checksum, _) => node.number(Field::ChecksumKind) != 0,
            (FieldType::Bound, Field::Count, None) => !self.has(Syntax::OptionalBounds),
            (_, _, None) => false,
            (FieldType::Bound, Field::LowerBound, Some(id)) => self.has(Syntax::OptionalBounds) || !is_zero(id),
            (FieldType::Size, _, Some(id)) => !is_zero(id),
            (FieldType::BigInt, _, _) => node.number(Field::FixedPointKind) == 2,
            (FieldType::Text, field, Some(id)) => field == Field::Source || metadata.string(id) != Some(b""),
            _ => true,
        }
    }

    fn reference_field(&mut self, node: &Node<'_>, spec: &FieldSpec, target: Option<MdId>) {
        let module = self.module;
        if spec.ty == FieldType::Node && node.kind != NodeKind::GenericSubrange {
            return self.nullable(target);
        }
        let Some(id) = target else { return put!(self, if spec.ty == FieldType::Text { "\"\"" } else { "0" }) };
        let is_unsigned =
            || node.number(Field::IsUnsigned) != 0 || node.number(Field::Encoding) == dwarf::encoding::unsigned_fixed;
        match module.metadata.get(id) {
            Md::String(string) if spec.ty == FieldType::Text => put!(self, Quoted(string)),
            _ if spec.ty == FieldType::Text => self.context.refuse(Unprintable::Misfit),
            Md::Value(value) => match module.constants.get(value).and_then(number_words) {
                Some(&[word]) if spec.ty == FieldType::Size => put!(self, word),
                Some(words) if is_unsigned() => {
                    put!(self, big_unsigned(words).to_string().as_str())
                }
                Some(words) => {
                    put!(self, Signed { bits: module.types.int_bits(module.type_of(value)).unwrap_or(64), words })
                }
                None => self.reference_for_number(spec, id),
            },
            Md::Node(Node { kind: NodeKind::Expression, numbers: &[op::consts, bound], .. })
                if node.kind == NodeKind::GenericSubrange =>
            {
                put!(self, bound as i64)
            }
            _ => self.reference_for_number(spec, id),
        }
    }

    /// Damaged bitcode may have a reference where text can only have a number.
    fn reference_for_number(&mut self, spec: &FieldSpec, id: MdId) {
        match references_in(spec).is_some_and(|releases| self.has(releases)) {
            true => put!(self, id),
            false => self.context.refuse(Unprintable::Misfit),
        }
    }

    #[inline]
    fn number_field(&mut self, ty: FieldType, number: u64) {
        if ty == FieldType::Unsigned {
            return put!(self, number);
        }
        let number =
            if matches!(ty, FieldType::Optional | FieldType::EnumKind) { number.wrapping_sub(1) } else { number };
        match (ty, Names::of(ty)) {
            (FieldType::Bool, _) => put!(self, if number == 0 { "false" } else { "true" }),
            (FieldType::Signed, _) => put!(self, number as i64),
            (FieldType::Flags, Some(names)) => self.debug_flags(names, &[3, 3 << 16], number),
            (FieldType::SubprogramFlags, Some(names)) => self.debug_flags(names, &[], number),
            (_, Some(names)) => self.named_number(names, number),
            (_, None) => put!(self, number),
        }
    }

    fn named_number(&mut self, names: &Names, number: u64) {
        match names.name(number, self.release) {
            Some(name) => put!(self, names.prefix, name),
            None => put!(self, number),
        }
    }

    /// `groups` are the masks of bits that together hold one choice.
    fn debug_flags(&mut self, names: &Names, groups: &[u64], flags: u64) {
        let pair = (flags & dwarf::flag::IndirectVirtualBase == dwarf::flag::IndirectVirtualBase)
            .then_some(dwarf::flag::IndirectVirtualBase);
        let bits = std::iter::successors(Some(flags), |&bits| Some(bits & bits.wrapping_sub(1)));
        let bits = bits.take_while(|&bits| bits != 0).map(|bits| bits & bits.wrapping_neg());
        let mut rest = flags;
        for mask in groups.iter().copied().chain(pair).chain(bits) {
            if let Some(name) = (rest & mask != 0).then(|| names.name(rest & mask, self.release)).flatten() {
                put!(self, (rest != flags).then_some(" | "), names.prefix, name);
                rest &= !mask;
            }
        }
        if rest != 0 || flags == 0 {
            put!(self, (rest != flags).then_some(" | "), rest);
        }
    }
}
