//! Prints attributes.

use llconv_ir::{
    Attribute, AttributeKind, AttributeSetId, Feature, IntRanges, MemoryEffects, MemoryLocation, Module, Payload,
};

use super::constants::Signed;
use super::writer::{Piece, Quoted, Writer};
use crate::attribute_words::{
    ALLOCATION_KINDS, CAPTURES, DENORMAL_MODES, FLOAT_CLASSES, MEMORY_ACCESSES, Words, split,
};
use crate::dialect::Syntax;

#[rustfmt::skip]
const MASK_ORDER: &[AttributeKind] = {
    use AttributeKind::*;
    &[
        ZeroExt, SignExt, NoReturn, NoUnwind, UwTable, ReturnsTwice, InReg, NoAlias, NoCapture, StructRet, ByVal, Nest,
        ReadNone, ReadOnly, OptSize, NoInline, InlineHint, AlwaysInline, Ssp, SspReq, NoRedZone, NoImplicitFloat, Naked,
        HotPatch, NonLazyBind, SanitizeAddress, MinSize, AlignStack, Align,
    ]
};

#[rustfmt::skip]
const HANDWRITTEN_ORDER: &[AttributeKind] = {
    use AttributeKind::*;
    &[
        AlwaysInline, Builtin, ByVal, InAlloca, Cold, Convergent, InlineHint, InReg, JumpTable, MinSize, Naked, Nest,
        NoAlias, NoBuiltin, NoCapture, NoDuplicate, NoImplicitFloat, NoInline, NonLazyBind, NonNull, NoRedZone, NoReturn,
        NoUnwind, OptSize, OptNone, ReadNone, ReadOnly, ArgMemOnly, Returned, ReturnsTwice, SignExt, Ssp, SspReq,
        SspStrong, SafeStack, StructRet, SanitizeAddress, SanitizeThread, SanitizeMemory, UwTable, ZeroExt, Align,
        Dereferenceable, DereferenceableOrNull, AlignStack,
    ]
};

/// As the module's release prints them.
pub fn attributes_in_order(module: &Module, set: AttributeSetId) -> Vec<&Attribute> {
    in_order(module, module.attributes[set].iter().collect())
}

fn in_order<'a>(module: &Module, mut attributes: Vec<&'a Attribute>) -> Vec<&'a Attribute> {
    let order = match () {
        _ if module.release.has(Syntax::MaskAttributeOrder) => MASK_ORDER,
        _ if module.release.has(Syntax::HandwrittenAttributeOrder) => HANDWRITTEN_ORDER,
        _ => &[],
    };
    let rank = |kind: AttributeKind| {
        let listed = order.iter().position(|&other| other == kind);
        let is_late = kind == AttributeKind::MustProgress && module.release.has(Syntax::MustProgressLast);
        listed.unwrap_or(order.len() + 2 * kind.argument(module.release) as usize + usize::from(is_late))
    };
    attributes.sort_by_key(|attribute| attribute.kind().map_or(usize::MAX, rank));
    attributes
}

/// Each attribute, after a space.
impl Piece for AttributeSetId {
    #[inline]
    fn put(self, writer: &mut Writer<'_>) {
        if self != AttributeSetId::EMPTY {
            let context = writer.context;
            let spelling = context.attribute_spellings[self].get_or_init(|| {
                let mut writer = Writer::new(context, Vec::new());
                attributes_in_order(context.module, self)
                    .into_iter()
                    .for_each(|attribute| writer.attribute(attribute, false));
                writer.out
            });
            put!(writer, &spelling[..]);
        }
    }
}

impl Writer<'_> {
    /// The attributes of a function, call or variable: as a group where there are groups.
    pub fn group_reference(&mut self, set: AttributeSetId) {
        if !self.has(Feature::AttributeGroups) {
            put!(self, set);
        } else if set != AttributeSetId::EMPTY {
            put!(self, " #", self.context.numbers.of_groups[set].get());
        }
    }

    pub fn attribute_groups(&mut self, groups: &[AttributeSetId]) {
        for (number, &set) in groups.iter().enumerate() {
            put!(self, (number == 0).then_some("\n"), "attributes #", number, " = {");
            attributes_in_order(self.module, set).into_iter().for_each(|attribute| self.attribute(attribute, true));
            put!(self, " }\n");
        }
    }

    pub fn attribute_comment(&mut self, set: AttributeSetId) {
        let known = self.module.attributes[set].iter().take_while(|attribute| attribute.kind().is_some());
        let known = in_order(self.module, known.collect());
        if !known.is_empty() && self.has(Feature::AttributeGroups) {
            put!(self, "; Function Attrs:");
            known.into_iter().for_each(|attribute| self.attribute(attribute, false));
            put!(self, "\n");
        }
    }

    pub fn attribute(&mut self, attribute: &Attribute, in_group: bool) {
        let (kind, payload) = match attribute {
            Attribute::Known(kind, payload) => (*kind, payload),
            Attribute::String { key, value } => {
                return put!(self, " ", Quoted(key), (!value.is_empty()).then_some(("=", Quoted(value))));
            }
        };
        let is_renamed = kind == AttributeKind::SanitizeAddress && self.has(Syntax::AddressSafety);
        put!(self, " ", if is_renamed { "address_safety" } else { kind.keyword() });
        match (kind, payload) {
            (_, Payload::None) | (AttributeKind::UwTable, Payload::Int(2)) => {}
            (AttributeKind::DeadOnReturn, Payload::Int(u64::MAX)) => {}
            (AttributeKind::Align | AttributeKind::AlignStack, &Payload::Int(bytes)) if in_group => {
                put!(self, "=", bytes)
            }
            (AttributeKind::Align, &Payload::Int(bytes)) => put!(self, " ", bytes),
            (_, &Payload::Type(ty)) => put!(self, "(", ty, ")"),
            (_, &Payload::Int(number)) => {
                put!(self, "(");
                self.attribute_argument(kind, number);
                put!(self, ")");
            }
            (_, Payload::Ranges(ranges)) => self.ranges(kind, ranges),
        }
    }

    fn attribute_argument(&mut self, kind: AttributeKind, number: u64) {
        let (high, low) = ((number >> 32) as u32, number as u32);
        match kind {
            AttributeKind::UwTable => put!(self, "sync"),
            AttributeKind::AllocSize => put!(self, high, (low != u32::MAX).then_some((",", low))),
            AttributeKind::VScaleRange => put!(self, high, ",", low),
            AttributeKind::NoFpClass => self.words(" ", FLOAT_CLASSES, number),
            AttributeKind::AllocKind => {
                put!(self, "\"");
                self.words(",", ALLOCATION_KINDS, number);
                put!(self, "\"");
            }
            AttributeKind::Memory => self.memory_effects(MemoryEffects(number)),
            AttributeKind::Captures => self.with_exception(number >> 4 & 15, "ret: ", number & 15, |writer, bits| {
                put!(writer, (bits == 0).then_some("none"));
                writer.words(", ", CAPTURES, bits);
            }),
            AttributeKind::DenormalFpEnv => {
                self.with_exception(number & 15, "float: ", number >> 4 & 15, |writer, bits| {
                    let (results, inputs) = (DENORMAL_MODES[bits as usize & 3], DENORMAL_MODES[bits as usize >> 2]);
                    put!(writer, results, (inputs != results).then_some(("|", inputs)));
                })
            }
            _ => put!(self, number),
        }
    }

    pub fn words(&mut self, separator: &str, words: Words, bits: u64) {
        self.separated(separator, split(words, bits), |writer, word| put!(writer, word));
    }

    /// A general rule, left out if it is zero and not all there is, and a labelled exception if that differs.
    fn with_exception(&mut self, rule: u64, label: &str, exception: u64, spell: impl Fn(&mut Self, u64)) {
        if rule != 0 || rule == exception {
            spell(self, rule);
        }
        if rule != exception {
            put!(self, (rule != 0).then_some(", "), label);
            spell(self, exception);
        }
    }

    fn memory_effects(&mut self, effects: MemoryEffects) {
        let other = effects.access(MemoryLocation::Other);
        let joins_targets = self.has(Syntax::AllTargetMemory)
            && effects.access(MemoryLocation::Target0) == effects.access(MemoryLocation::Target1);
        let exceptions = MemoryLocation::ALL.iter().filter_map(|&location| {
            let label = match location {
                _ if !self.has(location) || effects.access(location) == other => return None,
                MemoryLocation::Target0 if joins_targets => "target_mem",
                MemoryLocation::Target1 if joins_targets => return None,
                _ => location.keyword(),
            };
            Some((Some((label, ": ")), MEMORY_ACCESSES[effects.access(location) as usize]))
        });
        let exceptions: Vec<_> = exceptions.collect();
        let rule = (other != 0 || exceptions.is_empty()).then_some((None, MEMORY_ACCESSES[other as usize]));
        self.list(rule.into_iter().chain(exceptions));
    }

    fn ranges(&mut self, kind: AttributeKind, ranges: &IntRanges) {
        let width = ranges.bits.div_ceil(64).max(1) as usize;
        let bounds = ranges.words.chunks_exact(2 * width).map(|pair| {
            (
                Signed { bits: ranges.bits, words: &pair[..width] },
                ", ",
                Signed { bits: ranges.bits, words: &pair[width..] },
            )
        });
        put!(self, "(");
        match kind {
            AttributeKind::Range => self.list(bounds.map(|bounds| (("i", ranges.bits, " "), bounds))),
            _ => self.list(bounds.map(|bounds| ("(", bounds, ")"))),
        }
        put!(self, ")");
    }
}
