//! The type table, in its form of 2.x and in the later one.

use std::mem;

use llconv_ir::{
    Arena, Feature, FloatKind, Id, Lanes, Module, Release, Releases, StructBody, Type, TypeId, Types, limits,
    renamed_repeats,
};

use super::fields::{Fields, for_each_record};
use super::outline::Outline;
use super::tables::Tables;
use crate::codes::{block, types as code};
use crate::error::{OrError, Result, ensure, unknown};

/// Types whose children are numbers in the file, not ids.
type RawTypes = Arena<TypeId, Type>;

pub(super) fn read(outline: &Outline<'_>, module: &mut Module, tables: &mut Tables) -> Result<()> {
    let is_old = outline.has_old_types();
    let (mut raw, mut name) = (RawTypes::default(), Vec::new());
    for header in outline.blocks(if is_old { block::TYPES_2X } else { block::TYPES }) {
        for_each_record(header, &outline.info, |code, fields, _| {
            match code {
                code::COUNT => {}
                code::NAME => name = fields.string(),
                _ => _ = raw.push(decode(code, fields, is_old, &mut name)?),
            }
            Ok(())
        })?;
    }
    make_names_unique(&mut raw);
    let is_complete = raw.values().iter().flat_map(Type::children).all(|child| raw.get(child).is_some());
    ensure(is_complete, "a type made of a type that does not exist")?;
    note_pointers(&mut raw, module, tables);
    tables.types = intern(&raw, &mut module.types, is_old)?;
    ensure(module.types.within_nesting_limit(), "a type that nests deeper than the limit")?;

    for header in outline.blocks(block::TYPE_NAMES_2X) {
        for_each_record(header, &outline.info, |_, mut fields, _| {
            let ty = tables.ty(fields.next()?)?;
            module.type_names.push((fields.string(), ty));
            Ok(())
        })?;
    }
    for (index, new) in renamed_repeats(module.type_names.iter().map(|(name, _)| &name[..]), "", 1) {
        module.type_names[index].0 = new;
    }
    Ok(())
}

/// LLVM's reader numbers a struct whose name is taken.
fn make_names_unique(raw: &mut RawTypes) {
    let names = raw.values().iter().map(|ty| if let Type::Named { name, .. } = ty { &name[..] } else { &[] });
    for (index, new) in renamed_repeats(names, ".", 0) {
        if let Type::Named { name, .. } = &mut raw[TypeId::new(index)] {
            *name = new.into();
        }
    }
}

/// Beside opaque pointers, LLVM reads typed ones as opaque too.
fn note_pointers(raw: &mut RawTypes, module: &mut Module, tables: &Tables) {
    let has = |typed: bool| {
        raw.values().iter().any(|ty| matches!(ty, Type::Pointer { pointee, .. } if pointee.is_some() == typed))
    };
    if has(false) {
        module.typed_pointers = false;
        tables.saw(module, Releases::from(Feature::OpaquePointers).first);
        for ty in raw.values_mut() {
            if let Type::Pointer { pointee, .. } = ty {
                *pointee = None;
            }
        }
    } else if has(true) {
        module.typed_pointers = true;
    }
    if raw.values().iter().any(|ty| matches!(ty, Type::Byte(_))) {
        tables.saw(module, Release::V23);
    }
}

fn child(number: u64) -> TypeId {
    TypeId::new(number.min(u32::MAX.into()) as usize)
}

fn children(numbers: &[u64]) -> Box<[TypeId]> {
    numbers.iter().copied().map(child).collect()
}

fn struct_body(mut fields: Fields<'_>) -> Result<StructBody> {
    Ok(StructBody { packed: fields.next()? != 0, fields: children(fields.0) })
}

pub(super) fn int_width(bits: u64) -> Result<u32> {
    ensure((1..=limits::INT_BITS.into()).contains(&bits), "an integer type of an impossible width")?;
    Ok(bits as u32)
}

pub(super) fn address_space(space: u64) -> Result<u32> {
    ensure(space <= limits::ADDRESS_SPACE.into(), "an address space above 2^24")?;
    Ok(space as u32)
}

fn decode(code: u64, mut fields: Fields<'_>, is_old: bool, name: &mut Vec<u8>) -> Result<Type> {
    Ok(match code {
        code::STRUCT_2X if is_old => Type::Struct(struct_body(fields)?),
        code::UNION_2_7 if is_old && !fields.is_empty() => Type::Union(children(fields.0)),
        code::VOID => Type::Void,
        code::LABEL => Type::Label,
        code::METADATA => Type::Metadata,
        code::TOKEN => Type::Token,
        code::X86_MMX => Type::X86Mmx,
        code::X86_AMX => Type::X86Amx,
        code::INTEGER => Type::Int(int_width(fields.next()?)?),
        code::BYTE => Type::Byte(int_width(fields.next()?)?),
        code::POINTER => {
            Type::Pointer { pointee: Some(child(fields.next()?)), space: address_space(fields.or_zero())? }
        }
        code::OPAQUE_POINTER => Type::Pointer { pointee: None, space: address_space(fields.next()?)? },
        code::ARRAY => Type::Array { len: fields.next()?, element: child(fields.next()?) },
        code::VECTOR => {
            let (count, element) = (fields.next_u32()?, child(fields.next()?));
            ensure(count > 0, "a vector type with no elements")?;
            Type::Vector { element, lanes: Lanes { count, scalable: fields.flag() } }
        }
        code::FUNCTION | code::FUNCTION_OLD => {
            let vararg = fields.next()? != 0;
            fields.take((code == code::FUNCTION_OLD).into())?;
            Type::Function { result: child(fields.next()?), params: children(fields.0), vararg }
        }
        code::STRUCT => Type::Struct(struct_body(fields)?),
        code::NAMED_STRUCT => Type::Named { name: mem::take(name).into(), body: Some(struct_body(fields)?) },
        code::OPAQUE => Type::Named { name: mem::take(name).into(), body: None },
        code::TARGET => {
            let count = fields.next()?;
            let types = children(fields.take(count)?);
            let ints = (0..fields.0.len()).map(|_| fields.next_u32()).collect::<Result<_>>()?;
            Type::Target { name: mem::take(name).into(), types, ints }
        }
        _ => Type::Float(FloatKind::from_code(code).ok_or_else(|| unknown("type record", code))?),
    })
}

/// Gives each type its id, children first. Only the old table may have a cycle that passes through no named struct.
fn intern(raw: &RawTypes, types: &mut Types, allows_cycles: bool) -> Result<Vec<TypeId>> {
    let is_named = |number: TypeId| matches!(raw[number], Type::Named { .. });
    let mut ids: Arena<TypeId, Option<TypeId>> = Arena::default();
    for number in raw.ids() {
        ids.push(is_named(number).then(|| types.reserve()));
    }
    let mut entered = Arena::filled(raw.len(), false);
    let mut pending: Vec<(TypeId, bool)> = raw.ids().rev().map(|number| (number, false)).collect();
    while let Some((number, expanded)) = pending.pop() {
        if !expanded {
            if !mem::replace(&mut entered[number], true) {
                pending.push((number, true));
                pending
                    .extend(raw[number].children().rev().filter(|&child| !is_named(child)).map(|child| (child, false)));
            }
            continue;
        }
        let mut is_cyclic = false;
        let ty = raw[number].clone().map_children(|child| {
            *ids[child].get_or_insert_with(|| {
                is_cyclic = true;
                types.reserve()
            })
        });
        ensure(allows_cycles || !is_cyclic, "a type that is made of itself")?;
        match ids[number] {
            Some(reserved) => types.define(reserved, ty),
            None => ids[number] = Some(types.intern(ty)),
        }
    }
    ids.values().iter().map(|id| id.or_error("a type that could not be resolved")).collect()
}
