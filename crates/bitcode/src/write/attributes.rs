//! Attribute lists: bit masks up to 3.2, groups after.

use llconv_bitstream::Writer;
use llconv_ir::{
    Argument, Attribute, AttributeKind, AttributeSetId, Feature, IdMap, IdSet, IntRanges, MemoryEffects,
    MemoryLocation, Payload, Place, Release,
};

use super::{Context, widen};
use crate::codes::{attribute as code, block};
use crate::encoding::{
    FUNCTION_INDEX, MASK_BITS, MASK_STACK_ALIGN, MEMORY_VERSIONS, attribute_form as form, encode_signed, encode_wide,
    implied_argument, sign_extend,
};
use crate::error::{OrError, Result, ensure};

fn index(place: Place) -> u64 {
    match place {
        Place::Function => FUNCTION_INDEX,
        Place::Result => 0,
        Place::Param(position) => position as u64 + 1,
    }
}

pub(super) fn write(out: &mut Writer, context: &Context<'_>) -> Result<()> {
    let module = context.module;
    let mut lists: Vec<Vec<(Place, AttributeSetId)>> =
        context.numbering.lists.iter().map(|key| key.sets(module)).collect();
    if lists.is_empty() {
        return Ok(());
    }
    // Old readers need them by rising index.
    lists.iter_mut().for_each(|sets| sets.sort_by_key(|set| index(set.0)));
    // A zero byte ends a key or a value.
    let has_zero = |attribute: &Attribute| matches!(attribute, Attribute::String { key, value } if key.contains(&0) || value.contains(&0));
    let sets: IdSet<AttributeSetId> = lists.iter().flatten().map(|&(_, set)| set).collect();
    ensure(!sets.iter().flat_map(|&set| &module.attributes[set]).any(has_zero), "an attribute with a zero byte in it")?;
    let has_groups = module.release.has(Feature::AttributeGroups);
    let groups = if has_groups { write_groups(out, context, &lists) } else { IdMap::default() };
    out.enter(block::ATTRIBUTE_LISTS, 3, &[]);
    let mut operands = Vec::new();
    for sets in &lists {
        operands.clear();
        for key @ &(place, set) in sets {
            match groups.get(key) {
                Some(&group) => operands.push(group),
                None => operands.extend([index(place), mask(&module.attributes[set])?]),
            }
        }
        out.record(if has_groups { code::LIST } else { code::MASKS }, &operands);
    }
    out.exit();
    Ok(())
}

fn mask(attributes: &[Attribute]) -> Result<u64> {
    let bits = |attribute: &Attribute| match *attribute {
        Attribute::Known(AttributeKind::Align, Payload::Int(bytes)) => (bytes <= 0xffff).then_some(bytes << 16),
        Attribute::Known(AttributeKind::AlignStack, Payload::Int(bytes)) => {
            bytes.checked_ilog2().filter(|&log2| log2 < 7).map(|log2| u64::from(log2 + 1) << MASK_STACK_ALIGN)
        }
        _ => MASK_BITS.iter().find(|row| Some(row.0) == attribute.kind()).map(|row| 1 << row.1),
    };
    attributes.iter().map(bits).sum::<Option<u64>>().or_error("an attribute that this release's masks cannot hold")
}

/// Writes each set at each place once, and returns their numbers.
fn write_groups(
    out: &mut Writer,
    context: &Context<'_>,
    lists: &[Vec<(Place, AttributeSetId)>],
) -> IdMap<(Place, AttributeSetId), u64> {
    let (mut groups, mut operands) = (IdMap::default(), Vec::new());
    out.enter(block::ATTRIBUTE_GROUPS, 3, &[]);
    for &(place, set) in lists.iter().flatten() {
        let number = groups.len() as u64 + 1;
        groups.entry((place, set)).or_insert_with(|| {
            operands.clear();
            operands.extend([number, index(place)]);
            context.module.attributes[set].iter().for_each(|attribute| encode(context, attribute, &mut operands));
            out.record(code::GROUP, &operands);
            number
        });
    }
    out.exit();
    groups
}

fn encode(context: &Context<'_>, attribute: &Attribute, operands: &mut Vec<u64>) {
    let release = context.module.release;
    let (kind, payload) = match attribute {
        Attribute::Known(kind, payload) => (*kind, payload),
        Attribute::String { key, value } if value.is_empty() => {
            return operands.extend([form::KEY].into_iter().chain(widen(key)).chain([0]));
        }
        Attribute::String { key, value } => {
            return operands
                .extend([form::KEY_AND_VALUE].into_iter().chain(widen(key)).chain([0]).chain(widen(value)).chain([0]));
        }
    };
    let code = kind.code();
    match (payload, kind.argument(release)) {
        (_, Argument::None) => operands.extend([form::FLAG, code]),
        (Payload::Type(ty), _) => operands.extend([form::TYPE, code, context.numbering.ty(*ty)]),
        (_, Argument::Type) => operands.extend([form::NO_TYPE, code]),
        (Payload::Int(effects), _) if kind == AttributeKind::Memory => {
            operands.extend([form::INT, code, memory_effects(MemoryEffects(*effects), release)]);
        }
        (Payload::Int(number), _) => operands.extend([form::INT, code, *number]),
        (Payload::None, _) => operands.extend([form::INT, code, implied_argument(kind).unwrap_or(0)]),
        (Payload::Ranges(ranges), argument) => {
            if argument == Argument::Range {
                operands.extend([form::RANGE, code]);
            } else {
                operands.extend([form::RANGES, code, ranges.words.len() as u64 / 2]);
            }
            encode_ranges(ranges, operands);
        }
    }
}

/// Two bits for each location that the release has, under the version of that list.
fn memory_effects(effects: MemoryEffects, release: Release) -> u64 {
    let locations = MemoryLocation::ALL.iter().rev().filter(|&&location| release.has(location));
    let version = MEMORY_VERSIONS.iter().rposition(|&first| first <= release).unwrap_or(0) as u64;
    version << 56 | locations.fold(0, |bits, &location| bits << 2 | effects.access(location))
}

fn encode_ranges(ranges: &IntRanges, operands: &mut Vec<u64>) {
    operands.push(ranges.bits.into());
    if ranges.bits <= 64 {
        return operands.extend(ranges.words.iter().map(|&bound| encode_signed(sign_extend(bound, ranges.bits))));
    }
    let bound_words = ranges.bits.div_ceil(64) as usize;
    for range in ranges.words.chunks_exact(2 * bound_words) {
        let (lower, upper) = (encode_wide(&range[..bound_words]), encode_wide(&range[bound_words..]));
        operands.push(lower.len() as u64 | (upper.len() as u64) << 32);
        operands.extend(lower.chain(upper));
    }
}
