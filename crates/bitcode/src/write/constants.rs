//! Constant blocks.

use llconv_bitstream::Writer;
use llconv_ir::{
    ConstId, Constant, ConstantKind, Feature, Flags, FloatKind, InRange, InlineAsm, Op, Type, TypeId, Value,
};

use super::abbreviations::INNER_WIDTH;
use super::{Context, widen};
use crate::codes::{block, constant as code};
use crate::encoding::{encode_flags, encode_signed, encode_wide, sign_extend};
use crate::error::{Error, OrError, Result};
use crate::format::Format;

/// Writes a block with these constants. `number` numbers their operands.
pub(super) fn write(
    out: &mut Writer,
    context: &Context<'_>,
    constants: &[ConstId],
    number: impl Fn(Value) -> u64,
) -> Result<()> {
    if constants.is_empty() {
        return Ok(());
    }
    let abbreviations = &context.inherited.constants;
    out.enter(block::CONSTANTS, INNER_WIDTH, abbreviations);
    let mut encoder = Encoder { context, number, operands: Vec::new() };
    let mut current_type = None;
    for &id in constants {
        let constant = &context.module.constants[id];
        if current_type.replace(constant.ty) != Some(constant.ty) {
            out.record_with(abbreviations, code::SET_TYPE, &[context.numbering.ty(constant.ty)]);
        }
        encoder.operands.clear();
        let code = encoder.encode(constant)?;
        out.record_with(abbreviations, code, &encoder.operands);
    }
    out.exit();
    Ok(())
}

struct Encoder<'e, F> {
    context: &'e Context<'e>,
    number: F,
    operands: Vec<u64>,
}

impl<F: Fn(Value) -> u64> Encoder<'_, F> {
    fn push_values(&mut self, values: &[Value]) {
        self.operands.extend(values.iter().map(|&value| (self.number)(value)));
    }

    fn push_typed(&mut self, values: &[Value]) {
        for &value in values {
            self.operands.extend([self.context.numbering.ty(self.context.module.type_of(value)), (self.number)(value)]);
        }
    }

    fn encode(&mut self, constant: &Constant) -> Result<u64> {
        let values = &constant.operands[..];
        Ok(match &constant.kind {
            ConstantKind::Null | ConstantKind::Bits(0) => code::NULL,
            ConstantKind::Undef => code::UNDEF,
            ConstantKind::Poison => code::POISON,
            ConstantKind::Bits(bits) => self.scalar(constant.ty, &[*bits]),
            ConstantKind::WideBits(words) => self.scalar(constant.ty, words),
            ConstantKind::Data(data) => self.data(constant.ty, data),
            ConstantKind::InlineAsm(asm) => self.inline_asm(asm),
            ConstantKind::Expr { op, flags, in_range } => {
                self.expression(constant.ty, op, *flags, in_range.as_deref(), values)?
            }
            ConstantKind::Aggregate => {
                self.push_values(values);
                code::AGGREGATE
            }
            ConstantKind::PtrAuth => {
                self.push_values(values);
                if values.len() == 4 { code::PTR_AUTH_19 } else { code::PTR_AUTH }
            }
            ConstantKind::BlockAddress(block) => {
                let function = values.first().and_then(|function| function.as_global());
                let positions = function.and_then(|function| self.context.numbering.block_positions.get(&function));
                let position =
                    positions.and_then(|positions| positions.get(*block)).filter(|&&position| position != u32::MAX);
                self.push_typed(values);
                self.operands.push((*position.or_error("the address of a block that is in no function")?).into());
                code::BLOCK_ADDRESS
            }
            ConstantKind::DsoLocalEquivalent | ConstantKind::NoCfi => {
                self.push_typed(values);
                if constant.kind == ConstantKind::NoCfi { code::NO_CFI } else { code::DSO_LOCAL_EQUIVALENT }
            }
        })
    }

    fn scalar(&mut self, ty: TypeId, words: &[u64]) -> u64 {
        let types = &self.context.module.types;
        match (&types[types.scalar(ty)], words) {
            (Type::Float(FloatKind::X86Fp80), &[significand, exponent]) => {
                self.operands.extend([exponent << 48 | significand >> 16, significand & 0xffff]);
                code::FLOAT
            }
            (scalar @ (Type::Int(bits) | Type::Byte(bits)), &[word]) => {
                self.operands.push(encode_signed(sign_extend(word, *bits)));
                if matches!(scalar, Type::Int(_)) { code::INTEGER } else { code::BYTE }
            }
            (scalar @ (Type::Int(_) | Type::Byte(_)), _) => {
                self.operands.extend(encode_wide(words));
                if matches!(scalar, Type::Int(_)) { code::WIDE_INTEGER } else { code::WIDE_BYTE }
            }
            _ => {
                self.operands.extend(words);
                code::FLOAT
            }
        }
    }

    fn data(&mut self, ty: TypeId, data: &[u8]) -> u64 {
        let module = self.context.module;
        let is_string =
            matches!(module.types[ty], Type::Array { element, .. } if module.types.packed_size(element) == Some(1));
        let (code, data) = match data {
            [text @ .., 0] if is_string && !text.is_empty() && !text.contains(&0) => (code::C_STRING, text),
            _ => (if is_string { code::STRING } else { code::DATA }, data),
        };
        self.operands.extend(module.unpack(ty, data));
        code
    }

    fn inline_asm(&mut self, asm: &InlineAsm) -> u64 {
        let release = self.context.module.release;
        if release.has(Format::TypedAsm) {
            self.operands.push(self.context.numbering.ty(asm.function_type));
        }
        let flags = [asm.unwinds, asm.intel_dialect, asm.align_stack, asm.side_effects];
        self.operands.push(flags.into_iter().fold(0, |bits, flag| bits << 1 | u64::from(flag)));
        for string in [&asm.text, &asm.constraints] {
            self.operands.extend([string.len() as u64].into_iter().chain(widen(string)));
        }
        match () {
            () if release.has(Format::TypedAsm) => code::ASM,
            () if release.has(Feature::AsmUnwind) => code::ASM_13,
            () if release.has(Feature::AsmDialect) => code::ASM_3_2,
            () => code::ASM_2_7,
        }
    }

    fn push_index(&mut self, index: Value) {
        match self.context.module.release.has(Format::TypedVectorIndex) {
            true => self.push_typed(&[index]),
            false => self.push_values(&[index]),
        }
    }

    fn expression(
        &mut self,
        ty: TypeId,
        op: &Op,
        flags: Flags,
        in_range: Option<&InRange>,
        values: &[Value],
    ) -> Result<u64> {
        let module = self.context.module;
        let flags = encode_flags(op, flags, module.release);
        Ok(match (*op, values) {
            (Op::Gep { source }, _) => self.gep(source, flags, in_range, values),
            (Op::FNeg, _) => {
                self.operands.push(0);
                self.push_values(values);
                code::UNARY
            }
            (Op::Binary(op), _) => {
                self.operands.push(op.code());
                self.push_values(values);
                self.operands.extend((flags != 0).then_some(flags));
                code::BINARY
            }
            (Op::Cast(op), _) => {
                self.operands.push(op.code());
                self.push_typed(values);
                code::CAST
            }
            (Op::Cmp(predicate), &[left, right]) => {
                self.push_typed(&[left]);
                self.operands.extend([(self.number)(right), predicate.code()]);
                code::COMPARE
            }
            (Op::Select, _) => {
                self.push_values(values);
                code::SELECT
            }
            (Op::ExtractElement, &[vector, index]) => {
                self.push_typed(&[vector]);
                self.push_index(index);
                code::EXTRACT_ELEMENT
            }
            (Op::InsertElement, &[vector, element, index]) => {
                self.push_values(&[vector, element]);
                self.push_index(index);
                code::INSERT_ELEMENT
            }
            (Op::ShuffleVector, &[first, ..]) => {
                let resizes = module.type_of(first) != ty;
                self.operands.extend(resizes.then(|| self.context.numbering.ty(module.type_of(first))));
                self.push_values(values);
                if resizes { code::RESIZING_SHUFFLE } else { code::SHUFFLE }
            }
            _ => return Err(Error::new(format!("a constant `{}`, which bitcode has no record for", op.keyword()))),
        })
    }

    fn gep(&mut self, source: TypeId, flags: u64, in_range: Option<&InRange>, values: &[Value]) -> u64 {
        let release = self.context.module.release;
        self.operands.extend(release.has(Format::ExplicitTypes).then(|| self.context.numbering.ty(source)));
        let (code, fields): (u64, &[u64]) = match in_range {
            Some(&InRange::Offsets { bits, start, end }) => {
                (code::GEP_IN_RANGE, &[flags, bits.into(), encode_signed(start), encode_signed(end)])
            }
            Some(&InRange::Index(index)) => (code::GEP_IN_RANGE_INDEX, &[u64::from(index) << 1 | flags & 1]),
            None if release.has(Format::GepFlags) => (code::GEP, &[flags]),
            None => (if flags & 1 == 1 { code::INBOUNDS_GEP } else { code::GEP_OLD }, &[]),
        };
        self.operands.extend(fields);
        self.push_typed(values);
        code
    }
}
