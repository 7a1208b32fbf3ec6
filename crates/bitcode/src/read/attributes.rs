//! Attribute lists: bit masks up to 3.2, groups after.

use llconv_ir::{
    Attribute, AttributeKind, AttributeList, AttributeSetId, IdMap, IntRanges, MemoryEffects, Module, Payload, Place,
    Release, limits,
};

use super::fields::{Fields, for_each_record};
use super::outline::Outline;
use super::tables::{Tables, nth};
use super::types::int_width;
use crate::codes::{attribute as code, block};
use crate::encoding::{
    FUNCTION_INDEX, MASK_BITS, MASK_STACK_ALIGN, MEMORY_VERSIONS, attribute_form as form, decode_signed, decode_wide,
    implied_argument,
};
use crate::error::{Result, ensure, spend, unknown};

pub(super) fn read(outline: &Outline<'_>, module: &mut Module, tables: &mut Tables) -> Result<()> {
    let mut groups: IdMap<u64, (Place, AttributeSetId)> = IdMap::default();
    for header in outline.blocks(block::ATTRIBUTE_GROUPS).filter(|_| !outline.has_old_types()) {
        for_each_record(header, &outline.info, |code, mut fields, _| {
            if code != code::GROUP {
                return Err(unknown("attribute record", code));
            }
            let (number, place) = (fields.next()?, place(fields.next()?)?);
            let mut attributes = Vec::new();
            while !fields.is_empty() {
                let attribute = group_entry(&mut fields, module, tables)?;
                spend(module, attribute.size())?;
                attributes.extend(Some(attribute).filter(|attribute| !says_nothing(attribute)));
            }
            groups.insert(number, (place, module.attributes.set(attributes)));
            Ok(())
        })?;
    }
    for header in outline.blocks(block::ATTRIBUTE_LISTS) {
        for_each_record(header, &outline.info, |code, mut fields, _| {
            let mut list = AttributeList::default();
            while let Some(first) = fields.optional() {
                match code {
                    code::LIST => {
                        // Android 4.3 lists groups that it does not write, and LLVM reads them as empty.
                        if let Some(&(place, set)) = groups.get(&first) {
                            add(module, &mut list, place, set)?;
                        }
                    }
                    code::MASKS => add_mask(module, &mut list, place(first)?, fields.next()?)?,
                    _ => return Err(unknown("attribute record", code)),
                }
            }
            spend(module, size_of_val(&list.params[..]))?;
            tables.attribute_lists.push(module.attributes.list(list));
            Ok(())
        })?;
    }
    Ok(())
}

/// With zero as their argument, these stand for their own absence.
fn says_nothing(attribute: &Attribute) -> bool {
    use AttributeKind::*;
    let Attribute::Known(kind, Payload::Int(0)) = attribute else { return false };
    matches!(kind, Align | AlignStack | Dereferenceable | DereferenceableOrNull | NoFpClass | UwTable | VScaleRange)
}

fn place(index: u64) -> Result<Place> {
    match index {
        0 => Ok(Place::Result),
        FUNCTION_INDEX | u64::MAX => Ok(Place::Function),
        _ => {
            ensure(index <= limits::PARAMETERS as u64, "attributes for more parameters than the limit")?;
            Ok(Place::Param(index as usize - 1))
        }
    }
}

fn add(module: &mut Module, list: &mut AttributeList, place: Place, mut set: AttributeSetId) -> Result<()> {
    if list.get(place) != AttributeSetId::EMPTY {
        let both = [&module.attributes[list.get(place)], &module.attributes[set]].concat();
        spend(module, both.iter().map(Attribute::size).sum())?;
        set = module.attributes.set(both);
    }
    list.set(place, set);
    Ok(())
}

fn add_mask(module: &mut Module, list: &mut AttributeList, place: Place, mask: u64) -> Result<()> {
    use AttributeKind::*;
    let unmeant = if module.release.has(HotPatch) { ReturnsTwice } else { HotPatch };
    let kinds = MASK_BITS.iter().filter(|&&(kind, bit)| mask >> bit & 1 == 1 && kind != unmeant);
    let mut attributes: Vec<Attribute> = kinds.map(|row| row.0.into()).collect();
    for (kind, bytes) in [(Align, mask >> 16 & 0xffff), (AlignStack, 1 << (mask >> MASK_STACK_ALIGN & 7) >> 1)] {
        attributes.extend((bytes != 0).then_some(Attribute::Known(kind, Payload::Int(bytes))));
    }
    if place == Place::Result {
        // The earliest writers kept a function's attributes with its result's.
        let describes_function =
            |a: &mut Attribute| matches!(a.kind(), Some(NoUnwind | NoReturn | ReadOnly | ReadNone));
        let moved = module.attributes.set(attributes.extract_if(.., describes_function).collect());
        add(module, list, Place::Function, moved)?;
    }
    let set = module.attributes.set(attributes);
    add(module, list, place, set)
}

fn group_entry(fields: &mut Fields<'_>, module: &mut Module, tables: &Tables) -> Result<Attribute> {
    let form = fields.next()?;
    if matches!(form, form::KEY | form::KEY_AND_VALUE) {
        let key = fields.terminated_string()?.into();
        let value = if form == form::KEY { Box::default() } else { fields.terminated_string()?.into() };
        return Ok(Attribute::String { key, value });
    }
    let kind = fields.keyword("attribute", |code| AttributeKind::from_code(code).filter(|_| code != 0))?;
    tables.saw(module, kind.releases().first);
    let payload = match form {
        form::FLAG | form::NO_TYPE => Payload::None,
        form::INT => match fields.next()? {
            number if Some(number) == implied_argument(kind) => Payload::None,
            number if kind == AttributeKind::Memory => Payload::Int(memory_effects(number, module.release)?.0),
            number => Payload::Int(number),
        },
        form::TYPE => Payload::Type(tables.ty(fields.next()?)?),
        form::RANGE => Payload::Ranges(ranges(fields, 1)?),
        form::RANGES => {
            let count = fields.next()?;
            Payload::Ranges(ranges(fields, count)?)
        }
        _ => return Err(unknown("form of attribute", form)),
    };
    Ok(Attribute::Known(kind, payload))
}

fn memory_effects(number: u64, release: Release) -> Result<MemoryEffects> {
    let (version, bits) = (number >> 56, number & 0xfff);
    let first = nth(&MEMORY_VERSIONS, version).ok_or_else(|| unknown("version of the memory attribute", version))?;
    // The first version has no place for errno. 22 added target memory without a new one.
    let (bits, release) =
        if version == 0 { (bits & 0xf | (bits & 0x30) << 2, first) } else { (bits, first.max(release)) };
    Ok(MemoryEffects(bits).completed(release))
}

/// A width, then `count` pairs of bounds.
pub(super) fn ranges(fields: &mut Fields<'_>, count: u64) -> Result<IntRanges> {
    let bits = int_width(fields.next()?)?;
    let (mut words, bound_words) = (Vec::new(), bits.div_ceil(64) as usize);
    ensure(count <= 1 || bits <= 64, "a list of ranges wider than 64 bits")?;
    for _ in 0..count {
        if bits <= 64 {
            words.extend(fields.take(2)?.iter().map(|&bound| decode_signed(bound) as u64 & u64::MAX >> (64 - bits)));
            continue;
        }
        let lengths = fields.next()?;
        for len in [lengths & 0xffff_ffff, lengths >> 32] {
            let mut bound = decode_wide(fields.take(len)?);
            bound.resize(bound_words, 0);
            words.append(&mut bound);
        }
    }
    Ok(IntRanges { bits, words: words.into() })
}
