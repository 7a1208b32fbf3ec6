//! Parses the fields of debug info nodes.

use llconv_ir::dwarf::{self, Names, op};
use llconv_ir::{Draft, Field, FieldSpec, FieldType, Md, MdId, NodeKind, Release, Releases, TypeId, releases_in};
use num_bigint::{BigInt, Sign};

use super::constants::to_words;
use super::error::{Parse, invalid};
use super::parser::Parser;
use crate::dialect::references_in;
use crate::expression;

/// What a node's fields have said that only counts once all are read.
#[derive(Default)]
struct Deferred {
    says_if_definition: bool,
    enumerator: Option<BigInt>,
}

/// The releases that parse a field. The fields that `spFlags` replaced are still read.
#[inline]
fn accepting_releases(kind: NodeKind, spec: &FieldSpec) -> Releases {
    match (kind, spec.field) {
        (NodeKind::Subprogram, Field::IsLocal | Field::IsDefinition | Field::IsOptimized | Field::Virtuality) => {
            Releases::ALL
        }
        (_, Field::Emission) => Releases::ALL,
        _ => spec.releases,
    }
}

/// Says whether a text starts with a field's label and a colon.
#[inline(always)]
fn starts_with_field(text: &[u8], label: &[u8]) -> bool {
    text.get(label.len()) == Some(&b':')
        && match (label.first_chunk::<4>(), label.last_chunk::<4>()) {
            // Most are covered by two short comparisons, which need no loop.
            (Some(first), Some(last)) if label.len() <= 8 => {
                text.starts_with(first) && text[..label.len()].ends_with(last)
            }
            _ => text.starts_with(label),
        }
}

impl Parser<'_> {
    /// Defines `id` from the parentheses after a node's name.
    pub fn debug_node(&mut self, id: MdId, kind: NodeKind, distinct: bool) -> Parse<()> {
        let mut draft = self.metadata.spare_drafts.pop().unwrap_or_else(|| Draft::new(kind));
        draft.reset(kind);
        draft.distinct = distinct;
        let at = self.position;
        self.expect(b'(')?;
        if kind == NodeKind::Expression {
            self.list_until(b')', |parser| parser.expression_element().map(|element| draft.numbers.push(element)))?;
            self.note_arithmetic(&draft.numbers, at)?;
        } else {
            self.fields(&mut draft)?;
        }
        self.module.metadata.define(id, Md::Node(draft.node()));
        self.metadata.spare_drafts.push(draft);
        Ok(())
    }

    fn expression_element(&mut self) -> Parse<u64> {
        if self.peek() != b'D' {
            return self.unsigned();
        }
        let find = |word: &[u8]| expression::from_name(word).or_else(|| dwarf::ENCODINGS.number(word));
        self.named_constant("a DWARF operation", find)
    }

    /// `DW_OP_plus` and `DW_OP_minus` lost their argument in 5, so an expression with one tells on which side it is.
    fn note_arithmetic(&mut self, elements: &[u64], at: usize) -> Parse<()> {
        if self.dialect.strict || !elements.iter().any(|element| matches!(*element, op::minus | op::plus)) {
            return Ok(());
        }
        let is_valid = |release: Release| expression::is_valid(elements, release);
        match (is_valid(Release::V3_9) || is_valid(Release::V4), is_valid(Release::LATEST)) {
            (true, false) => self.require(releases_in!([..=V4]), at),
            (false, true) => self.require(releases_in!([V5..]), at),
            _ => Ok(()),
        }
    }

    fn named_constant(&mut self, what: &str, find: impl Fn(&[u8]) -> Option<(u64, Releases)>) -> Parse<u64> {
        let word = self.peek_word();
        let (number, releases) = find(word).ok_or_else(|| self.expected(what))?;
        self.require(releases, self.position)?;
        self.advance(word.len());
        Ok(number)
    }

    fn fields(&mut self, draft: &mut Draft) -> Parse<()> {
        let (kind, specs) = (draft.kind, draft.kind.fields());
        if kind != NodeKind::Location {
            for field in [Field::Tag, Field::SplitInlining] {
                draft.set_number(field, dwarf::default_number(kind, field));
            }
        }
        let (mut next, mut deferred) = (0, Deferred::default());
        self.list_until(b')', |parser| {
            let at = parser.position;
            // Fields mostly come in the order of their table.
            let is_next = |&row: &usize| starts_with_field(parser.rest(), specs[row].label.as_bytes());
            let row = (next..specs.len()).find(is_next).or_else(|| (0..next).find(is_next));
            let Some(row) = row else { return parser.unlisted_field(draft) };
            next = row + 1;
            parser.advance(specs[row].label.len() + ":".len());
            parser.require(accepting_releases(kind, &specs[row]), at)?;
            parser.field(draft, &specs[row], &mut deferred)
        })?;
        self.complete(draft, deferred);
        Ok(())
    }

    fn unlisted_field(&mut self, draft: &mut Draft) -> Parse<()> {
        let (at, name) = (self.position, self.field_name().ok_or_else(|| self.expected("a field and `:`"))?);
        match (draft.kind, name) {
            (NodeKind::Generic, b"operands") => {
                let start = self.tuple_elements()?;
                self.pop_elements(start, &mut draft.references, at)
            }
            (NodeKind::MacroFile, b"type") => self.number_field(FieldType::MacroType).map(drop),
            (kind, _) => Err(self.about_token(at, &format!("is no field of `!{}`", kind.name()))),
        }
    }

    #[inline]
    fn field(&mut self, draft: &mut Draft, spec: &FieldSpec, deferred: &mut Deferred) -> Parse<()> {
        if !spec.ty.is_reference() {
            deferred.says_if_definition |= matches!(spec.field, Field::IsDefinition | Field::SubprogramFlags);
            let ty = if spec.field == Field::Emission { FieldType::Emission } else { spec.ty };
            draft.set_number(spec.field, self.number_field(ty)?);
        } else if spec.ty == FieldType::BigInt && draft.kind == NodeKind::Enumerator {
            deferred.enumerator = Some(self.big_integer()?);
        } else {
            draft.set_reference(spec.field, self.reference_field(draft.kind, spec)?);
        }
        Ok(())
    }

    fn complete(&mut self, draft: &mut Draft, deferred: Deferred) {
        match draft.kind {
            NodeKind::Subprogram | NodeKind::GlobalVariable if !deferred.says_if_definition => {
                draft.set_number(Field::IsDefinition, 1);
            }
            NodeKind::Enumerator => {
                let is_unsigned = draft.node().number(Field::IsUnsigned) != 0;
                let value = self.wrap_integer(&deferred.enumerator.unwrap_or_default(), is_unsigned);
                draft.set_reference(Field::Value, Some(value));
            }
            _ => {}
        }
    }

    /// As an `i64`, or as a wider integer if it needs one.
    fn wrap_integer(&mut self, number: &BigInt, is_unsigned: bool) -> MdId {
        let magnitude = if number.sign() == Sign::Minus { (number + 1u8).bits() } else { number.bits() };
        let bits = (magnitude as u32 + u32::from(!is_unsigned)).next_multiple_of(64).max(64);
        let ty = self.module.types.int(bits);
        let value = self.module.number(ty, &to_words(number, bits), false);
        self.module.metadata.wrap(value)
    }

    fn wrap_i64(&mut self, number: u64) -> MdId {
        let value = self.module.number(TypeId::I64, &[number], false);
        self.module.metadata.wrap(value)
    }

    #[inline]
    fn reference_field(&mut self, kind: NodeKind, spec: &FieldSpec) -> Parse<Option<MdId>> {
        let (at, is_number) =
            (self.position, matches!(self.rest(), [b'0'..=b'9' | b'-', ..] | [b'u' | b's', b'0', b'x', ..]));
        Ok(match (spec.ty, is_number) {
            (FieldType::Text, _) if self.rest().starts_with(b"\"\"") && spec.field != Field::Source => {
                self.advance(2);
                None
            }
            (FieldType::Text, _) => Some(self.metadata_string()?),
            (FieldType::BigInt, _) => Some(self.big_integer().map(|number| self.wrap_integer(&number, false))?),
            (FieldType::Size, true) => Some(self.unsigned()?).filter(|&size| size != 0).map(|size| self.wrap_i64(size)),
            (_, true) if kind == NodeKind::GenericSubrange => {
                Some(self.signed().map(|bound| self.module.metadata.add_expression(&[op::consts, bound as u64]))?)
            }
            (_, true) if spec.ty == FieldType::Bound || kind == NodeKind::SubrangeType => {
                Some(self.signed().map(|bound| self.wrap_i64(bound as u64))?)
            }
            (FieldType::Node, _) => self.nullable_metadata()?,
            _ => {
                let releases = references_in(spec).unwrap_or(Releases::ALL);
                self.require_form(releases, at, "a node in this field")?;
                self.nullable_metadata()?
            }
        })
    }

    #[inline]
    fn number_field(&mut self, ty: FieldType) -> Parse<u64> {
        let at = self.position;
        let mut number = match ty {
            FieldType::Unsigned => return self.unsigned(),
            FieldType::Signed => return self.signed().map(|number| number as u64),
            FieldType::Bool if self.eat_keyword("true") => return Ok(1),
            FieldType::Bool if self.eat_keyword("false") => return Ok(0),
            FieldType::Bool => return Err(self.expected("`true` or `false`")),
            _ => self.name_or_number(ty)?,
        };
        while matches!(ty, FieldType::Flags | FieldType::SubprogramFlags) && self.eat(b'|') {
            number |= self.name_or_number(ty)?;
        }
        let is_optional = matches!(ty, FieldType::Optional | FieldType::EnumKind);
        number.checked_add(is_optional.into()).ok_or_else(|| invalid(at, "this number is too large"))
    }

    fn name_or_number(&mut self, ty: FieldType) -> Parse<u64> {
        match Names::of(ty) {
            Some(names) if !self.at_unsigned() => {
                self.named_constant("a number, or a name for one", |word| names.number(word))
            }
            _ => self.unsigned(),
        }
    }
}
