//! Parses attributes.

use llconv_ir::{
    Align, Argument, Attribute, AttributeKind, AttributeSetId, Feature, IntRanges, MemoryEffects, MemoryLocation,
    Payload, Release, Releases,
};

use super::constants::to_words;
use super::error::{Parse, invalid};
use super::parser::Parser;
use crate::attribute_words::{ALLOCATION_KINDS, CAPTURES, DENORMAL_MODES, FLOAT_CLASSES, MEMORY_ACCESSES, Words};
use crate::dialect::{Accepted, Syntax};

/// Stands for `#N` until the groups are known. Each key that the text spells is stored after a space instead.
fn group_reference(number: u32) -> Attribute {
    Attribute::string(&[&b"#"[..], &number.to_le_bytes()].concat(), b"")
}

impl Parser<'_> {
    /// A set as it was written, with the groups that it names put in. LLVM ignores a group that is not defined.
    pub fn resolved_attributes(&self, set: AttributeSetId) -> Vec<Attribute> {
        let group = |attribute: &Attribute| match attribute {
            Attribute::String { key, .. } => Some(u32::from_le_bytes(key.strip_prefix(b"#")?.try_into().ok()?)),
            Attribute::Known(..) => None,
        };
        let written = &self.written_attributes[set];
        let in_groups = written.iter().filter_map(|attribute| self.attribute_groups.get(&group(attribute)?)).flatten();
        let resolved = written.iter().chain(in_groups).filter_map(|attribute| match attribute {
            Attribute::String { key, value } => Some(Attribute::string(key.strip_prefix(b" ")?, value)),
            known => Some(known.clone()),
        });
        resolved.collect()
    }

    /// The attributes of a parameter or result.
    #[inline]
    pub fn attribute_set(&mut self) -> Parse<AttributeSetId> {
        if !matches!(self.peek(), b'a'..=b'z' | b'"') {
            return Ok(AttributeSetId::EMPTY);
        }
        let attributes = self.attributes(false)?;
        Ok(self.intern_attributes(attributes))
    }

    pub fn intern_attributes(&mut self, attributes: Vec<Attribute>) -> AttributeSetId {
        if attributes.is_empty() { AttributeSetId::EMPTY } else { self.written_attributes.set(attributes) }
    }

    /// 2.x allows attributes in a function type, where they mean nothing.
    pub fn ignored_attributes(&mut self) -> Parse<()> {
        let at = self.position;
        if self.peek() == b'"' || self.attributes(false)?.is_empty() {
            return Ok(());
        }
        self.require_form(Accepted::Version1Forms, at, "an attribute in a type")
    }

    /// `attributes #N = { ... }`, after the keyword. Of two with one number, the later counts.
    pub fn attribute_group(&mut self) -> Parse<()> {
        self.expect(b'#')?;
        let number = self.unsigned()?;
        self.expect(b'=')?;
        self.expect(b'{')?;
        let attributes = self.attributes(false)?;
        self.attribute_groups.insert(number, attributes);
        if self.eat(b'}') { Ok(()) } else { Err(self.expected("an attribute or `}`")) }
    }

    /// The attributes that are next. Those of a function or variable may name groups.
    pub fn attributes(&mut self, of_global: bool) -> Parse<Vec<Attribute>> {
        let mut attributes = Vec::new();
        loop {
            let at = self.position;
            let attribute = match self.peek() {
                b'#' if of_global && self.byte_at(at + 1).is_ascii_digit() => {
                    self.require(Feature::AttributeGroups, at)?;
                    self.advance(1);
                    group_reference(self.unsigned()?)
                }
                b'"' if self.at_string_attribute() => {
                    self.require_form(Feature::AttributeGroups, at, "a string attribute")?;
                    let key = [b" ", &self.string()?[..]].concat();
                    Attribute::string(&key, &if self.eat(b'=') { self.string()? } else { Default::default() })
                }
                _ => match self.attribute_kind(of_global)? {
                    Some(kind) => Attribute::Known(kind, self.payload(kind, at)?),
                    None => return Ok(attributes),
                },
            };
            attributes.push(attribute);
        }
    }

    /// A string may also be a label, or in 2.x a value's name.
    fn at_string_attribute(&self) -> bool {
        let next = self.token_start(self.position + self.token_at(self.position).len());
        match self.byte_at(next) {
            b':' => false,
            b'=' => self.byte_at(self.token_start(next + 1)) == b'"',
            _ => !self.has(Accepted::Version1Forms),
        }
    }

    /// Tells the old attribute `zext` from an instruction whose result has no name.
    fn starts_line(&self) -> bool {
        self.text[..self.position].iter().rfind(|byte| !matches!(byte, b' ' | b'\t')) == Some(&b'\n')
    }

    fn attribute_kind(&mut self, after_value: bool) -> Parse<Option<AttributeKind>> {
        let word = self.peek_word();
        let (kind, releases) = match word {
            b"" | b"ptr" | b"void" | b"null" | b"i32" => return Ok(None),
            b"zext" | b"sext" if !after_value || self.starts_line() => return Ok(None),
            b"noundef" => (AttributeKind::NoUndef, AttributeKind::NoUndef.releases()),
            b"address_safety" => (AttributeKind::SanitizeAddress, Syntax::AddressSafety.into()),
            b"sanitize_address" => (AttributeKind::SanitizeAddress, Accepted::SanitizeAddress.into()),
            b"zext" => (AttributeKind::ZeroExt, Accepted::Version1Forms.into()),
            b"sext" => (AttributeKind::SignExt, Accepted::Version1Forms.into()),
            _ => match AttributeKind::from_keyword(word) {
                Some(kind @ AttributeKind::HotPatch) => (kind, kind.releases()),
                // Later releases read the attributes that they have replaced.
                Some(kind) => (kind, Releases { last: Release::LATEST, ..kind.releases() }),
                None => return Ok(None),
            },
        };
        self.require(releases, self.position)?;
        self.advance(word.len());
        Ok(Some(kind))
    }

    fn payload(&mut self, kind: AttributeKind, at: usize) -> Parse<Payload> {
        use AttributeKind::*;
        if kind.argument(Release::LATEST) == Argument::None {
            return Ok(Payload::None);
        } else if matches!(kind, Align | AlignStack | Dereferenceable | DereferenceableOrNull) && self.peek() != b'(' {
            self.eat(b'=');
            return self.attribute_argument(kind);
        } else if self.peek() == b'(' {
            let first = Release::ALL.iter().find(|&&release| kind.argument(release) != Argument::None);
            let releases = Releases { first: first.copied().unwrap_or(Release::LATEST), last: Release::LATEST };
            self.require_form(releases, at, "an argument to this attribute")?;
            return self.parenthesized(|parser| parser.attribute_argument(kind));
        }
        let releases = match kind {
            ByVal => Accepted::UntypedByVal.into(),
            StructRet => Accepted::UntypedStructRet.into(),
            InAlloca => Accepted::UntypedInAlloca.into(),
            UwTable | DeadOnReturn => Releases::ALL,
            _ => return Err(self.expected("`(`")),
        };
        self.require_form(releases, at, "this attribute without a type").map(|()| Payload::None)
    }

    fn attribute_argument(&mut self, kind: AttributeKind) -> Parse<Payload> {
        use AttributeKind::*;
        let number = match kind {
            _ if kind.argument(Release::LATEST) == Argument::Type => return self.nested(Self::ty).map(Payload::Type),
            Range | Initializes => return self.ranges(kind).map(Payload::Ranges),
            UwTable if self.eat_keyword("async") => return Ok(Payload::None),
            UwTable => self.expect_keyword("sync").map(|()| 1)?,
            Align | AlignStack => self.alignment()?.bytes(),
            AllocSize | VScaleRange => {
                let first: u32 = self.unsigned()?;
                let second = if self.eat(b',') {
                    self.unsigned()?
                } else if kind == AllocSize {
                    u32::MAX
                } else {
                    first
                };
                u64::from(first) << 32 | u64::from(second)
            }
            AllocKind => self.allocation_kinds()?,
            NoFpClass if !self.peek().is_ascii_digit() => {
                let mut classes = 0;
                while self.peek() != b')' {
                    classes |= self.word_from(FLOAT_CLASSES, "a class of floats")?;
                }
                classes
            }
            Memory => self.memory_effects()?,
            Captures => self.captures()?,
            DenormalFpEnv => self.denormal_modes()?,
            _ => self.unsigned()?,
        };
        Ok(Payload::Int(number))
    }

    pub fn alignment(&mut self) -> Parse<Align> {
        let at = self.position;
        Align::from_bytes(self.unsigned()?).ok_or_else(|| invalid(at, "an alignment is a power of two up to 2^32"))
    }

    fn word_from(&mut self, words: Words, what: &str) -> Parse<u64> {
        words.iter().find(|row| self.eat_keyword(row.0)).map(|row| row.1).ok_or_else(|| self.expected(what))
    }

    fn numbered_word(&mut self, words: [&str; 4], what: &str) -> Parse<u64> {
        words
            .iter()
            .position(|word| self.eat_keyword(word))
            .map(|number| number as u64)
            .ok_or_else(|| self.expected(what))
    }

    fn allocation_kinds(&mut self) -> Parse<u64> {
        let at = self.position;
        let bits = |word: &[u8]| ALLOCATION_KINDS.iter().find(|row| row.0.as_bytes() == word).map(|row| row.1);
        let kinds = self.raw_string()?.split(|&byte| byte == b',').try_fold(0, |kinds, word| Some(kinds | bits(word)?));
        kinds.ok_or_else(|| self.about_token(at, "is no list of kinds of allocation"))
    }

    /// A word and a colon, between which blanks may stand.
    fn eat_qualifier(&mut self, word: &str) -> bool {
        let colon = self.token_start(self.position + word.len());
        let is_next = self.rest().starts_with(word.as_bytes()) && self.byte_at(colon) == b':';
        if is_next {
            self.position = self.token_start(colon + 1);
        }
        is_next
    }

    fn memory_effects(&mut self) -> Parse<u64> {
        let mut effects = MemoryEffects(0);
        loop {
            let at = self.position;
            let location = MemoryLocation::ALL.iter().copied().find(|location| self.eat_qualifier(location.keyword()));
            let all_targets = location.is_none() && self.eat_qualifier("target_mem");
            let access = self.numbered_word(MEMORY_ACCESSES, "`none`, `read`, `write` or `readwrite`")?;
            effects = match location {
                Some(location) => self.require(location, at).map(|()| effects.with(location, access))?,
                None if all_targets => {
                    self.require(Syntax::AllTargetMemory, at)?;
                    effects.with(MemoryLocation::Target0, access).with(MemoryLocation::Target1, access)
                }
                None => MemoryEffects::everywhere(access),
            };
            if !self.eat(b',') {
                return Ok(self.by_release(|release| effects.completed(release).0));
            }
        }
    }

    fn captures(&mut self) -> Parse<u64> {
        let (mut other, mut returned) = (0, None);
        loop {
            if self.eat_qualifier("ret") {
                returned = Some(0);
            }
            let bits = if self.eat_keyword("none") { 0 } else { self.word_from(CAPTURES, "a part of a pointer")? };
            *returned.as_mut().unwrap_or(&mut other) |= bits;
            if !self.eat(b',') {
                return Ok(other << 4 | returned.unwrap_or(other));
            }
        }
    }

    fn denormal_modes(&mut self) -> Parse<u64> {
        let (mut general, mut of_floats) = (0, None);
        loop {
            let is_float = self.eat_qualifier("float");
            let results = self.numbered_word(DENORMAL_MODES, "a denormal mode")?;
            let inputs = if self.eat(b'|') { self.numbered_word(DENORMAL_MODES, "a denormal mode")? } else { results };
            *if is_float { of_floats.insert(0) } else { &mut general } = inputs << 2 | results;
            if !self.eat(b',') {
                return Ok(of_floats.unwrap_or(general) << 4 | general);
            }
        }
    }

    fn ranges(&mut self, kind: AttributeKind) -> Parse<IntRanges> {
        let bounds = |parser: &mut Self, bits: u32| {
            parser.spend(bits as usize)?;
            let lower = parser.big_integer()?;
            parser.expect(b',')?;
            Ok([to_words(&lower, bits), to_words(&parser.big_integer()?, bits)].concat())
        };
        if kind == AttributeKind::Range {
            let (at, ty) = (self.position, self.nested(Self::ty)?);
            let bits = self.module.types.int_bits(ty).ok_or_else(|| invalid(at, "a range has an integer type"))?;
            return Ok(IntRanges { bits, words: bounds(self, bits)?.into() });
        }
        let mut words = self.parenthesized(|parser| bounds(parser, 64))?;
        while self.eat(b',') {
            words.extend(self.parenthesized(|parser| bounds(parser, 64))?);
        }
        Ok(IntRanges { bits: 64, words: words.into() })
    }
}
