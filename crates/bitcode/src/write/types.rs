//! The type table.

use llconv_bitstream::Encoding::{Char6, Fixed, Literal, Vbr};
use llconv_bitstream::{Abbreviation, Writer};
use llconv_ir::{Feature, StructBody, Type, TypeId};

use super::{Context, widen};
use crate::codes::{block, types as code};
use crate::format::Format;

pub(super) fn write(out: &mut Writer, context: &Context<'_>) {
    let (module, numbering) = (context.module, context.numbering);
    let is_old = module.release.has(Feature::StructuralTypes);
    let (ty, literal_struct) = (numbering.type_encoding(), if is_old { code::STRUCT_2X } else { code::STRUCT });
    let has_attribute_word = module.release.has(Format::OldFunctionType);
    let function = match has_attribute_word {
        true => Abbreviation::new(code::FUNCTION_OLD, &[Fixed(1), Literal(0)]),
        false => Abbreviation::new(code::FUNCTION, &[Fixed(1)]),
    };
    out.enter(if is_old { block::TYPES_2X } else { block::TYPES }, 4, &[]);
    let abbreviations = [
        Abbreviation::new(code::POINTER, &[ty, Literal(0)]),
        function.with_array(ty),
        Abbreviation::new(literal_struct, &[Fixed(1)]).with_array(ty),
        Abbreviation::new(code::NAMED_STRUCT, &[Fixed(1)]).with_array(ty),
        Abbreviation::new(code::NAME, &[]).with_array(Char6),
        Abbreviation::new(code::NAME, &[]).with_array(Fixed(8)),
        Abbreviation::new(code::ARRAY, &[Vbr(8), ty]),
    ]
    .map(|abbreviation| out.define(abbreviation));

    out.record(code::COUNT, &[numbering.types.len() as u64]);
    let mut operands = Vec::new();
    for &id in &numbering.types {
        let ty = &module.types[id];
        if let Type::Named { name, .. } | Type::Target { name, .. } = ty
            && !name.is_empty()
            && !is_old
        {
            out.record_with(&abbreviations, code::NAME, &widen(name).collect::<Vec<u64>>());
        }
        operands.clear();
        let code = encode(ty, literal_struct, has_attribute_word, &mut operands, |id| numbering.ty(id));
        out.record_with(&abbreviations, code, &operands);
    }
    out.exit();
}

fn encode(
    ty: &Type,
    literal_struct: u64,
    has_attribute_word: bool,
    operands: &mut Vec<u64>,
    number: impl Fn(TypeId) -> u64,
) -> u64 {
    // Most records have some numbers, then their children, then some more.
    let (code, before, after): (u64, &[u64], &[u64]) = match *ty {
        Type::Void => (code::VOID, &[], &[]),
        Type::Label => (code::LABEL, &[], &[]),
        Type::Metadata => (code::METADATA, &[], &[]),
        Type::Token => (code::TOKEN, &[], &[]),
        Type::X86Mmx => (code::X86_MMX, &[], &[]),
        Type::X86Amx => (code::X86_AMX, &[], &[]),
        Type::Float(kind) => (kind.code(), &[], &[]),
        Type::Int(bits) => (code::INTEGER, &[bits.into()], &[]),
        Type::Byte(bits) => (code::BYTE, &[bits.into()], &[]),
        Type::Pointer { pointee: Some(_), space } => (code::POINTER, &[], &[space.into()]),
        Type::Pointer { pointee: None, space } => (code::OPAQUE_POINTER, &[], &[space.into()]),
        Type::Array { len, .. } => (code::ARRAY, &[len], &[]),
        Type::Vector { lanes, .. } => (code::VECTOR, &[lanes.count.into()], if lanes.scalable { &[1] } else { &[] }),
        Type::Function { vararg, .. } if has_attribute_word => (code::FUNCTION_OLD, &[vararg.into(), 0], &[]),
        Type::Function { vararg, .. } => (code::FUNCTION, &[vararg.into()], &[]),
        Type::Struct(StructBody { packed, .. }) => (literal_struct, &[packed.into()], &[]),
        Type::Named { body: Some(StructBody { packed, .. }), .. } => (code::NAMED_STRUCT, &[packed.into()], &[]),
        Type::Named { body: None, .. } => (code::OPAQUE, if literal_struct == code::STRUCT { &[0] } else { &[] }, &[]),
        Type::Union(_) => (code::UNION_2_7, &[], &[]),
        Type::Target { ref types, .. } => (code::TARGET, &[types.len() as u64], &[]),
    };
    operands.extend(before.iter().copied().chain(ty.children().map(number)).chain(after.iter().copied()));
    if let Type::Target { ints, .. } = ty {
        operands.extend(ints.iter().copied().map(u64::from));
    }
    code
}
