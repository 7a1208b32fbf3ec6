//! Constant blocks. A constant may refer to later ones, so those with operands are built once the block is read.

use std::hint::select_unpredictable;
use std::mem;
use std::ops::Range;

use llconv_bitstream::Header;
use llconv_ir::{
    BinaryOp, BlockId, CastOp, Constant, ConstantKind, Flags, FloatKind, Id, InRange, InlineAsm, Module, Op, Predicate,
    Type, TypeId, Value, limits,
};
use smallvec::SmallVec;

use super::attributes::ranges;
use super::fields::{Fields, for_each_record};
use super::tables::{Tables, Typed, nth};
use crate::codes::constant as code;
use crate::encoding::{decode_flags, decode_signed, decode_wide, sign_extend};
use crate::error::{OrError, Result, ensure, spend, unknown};

/// The module's values, followed by those of a function or block.
#[derive(Clone, Copy)]
pub(super) struct ValueScope<'s> {
    pub(super) tables: &'s Tables,
    pub(super) own: &'s [Typed],
}

impl ValueScope<'_> {
    #[inline]
    pub(super) fn get(&self, number: u64) -> Option<Typed> {
        let (shared, first_own) = (&self.tables.values[..], self.tables.values.len() as u64);
        let is_own = number >= first_own;
        nth(select_unpredictable(is_own, self.own, shared), number - select_unpredictable(is_own, first_own, 0))
    }
}

/// A constant whose operands are still numbers.
struct Unbuilt {
    /// Its place among the values, which holds its own place among the unbuilt as an index.
    position: usize,
    kind: ConstantKind,
    operands: Range<usize>,
    entered: bool,
}

const TOO_MANY: &str = "more constants than the limit";

enum Decoded {
    Built(Value),
    /// Its operands' numbers were appended to the list.
    Compound(ConstantKind),
}

/// Appends a block's constants to `own`.
pub(super) fn read(header: Header<'_>, module: &mut Module, tables: &Tables, own: &mut Vec<Typed>) -> Result<()> {
    let first = own.len();
    let mut decoder = Decoder { module, tables, ty: TypeId::I32, operands: Vec::new() };
    let (mut unbuilt, mut has_values) = (Vec::<Unbuilt>::new(), true);
    for_each_record(header, &tables.info, |code, mut fields, _| {
        if code == code::SET_TYPE {
            decoder.ty = tables.ty(fields.next()?)?;
            has_values =
                !matches!(decoder.module.types[decoder.ty], Type::Void | Type::Function { .. } | Type::Metadata);
            return Ok(());
        }
        ensure(has_values, "constants of a type that has no values")?;
        let start = decoder.operands.len();
        let value = match decoder.decode(code, fields)? {
            Decoded::Built(value) => value,
            Decoded::Compound(kind) => {
                let (position, operands) = (own.len(), start..decoder.operands.len());
                unbuilt.push(Unbuilt { position, kind, operands, entered: false });
                Value::index(unbuilt.len() as u64 - 1).or_error(TOO_MANY)?
            }
        };
        own.push(Typed { value, ty: decoder.ty });
        spend(decoder.module, 0)?;
        ensure(own.len() - first + decoder.module.constants.count() < limits::ENTITIES, TOO_MANY)
    })?;
    let numbers = decoder.operands;
    build(module, tables, own, &mut unbuilt, &numbers).map_err(|error| error.at(header.start()))
}

/// Builds the compound constants, operands first.
fn build(
    module: &mut Module,
    tables: &Tables,
    own: &mut [Typed],
    unbuilt: &mut [Unbuilt],
    numbers: &[u64],
) -> Result<()> {
    let mut pending: Vec<usize> = (0..unbuilt.len()).rev().collect();
    while let Some(&current) = pending.last() {
        let position = unbuilt[current].position;
        if own[position].value.as_index().is_none() {
            pending.pop();
            continue;
        }
        let (scope, depth) = (ValueScope { tables, own }, pending.len());
        let mut operands: SmallVec<[Value; 4]> = SmallVec::with_capacity(unbuilt[current].operands.len());
        for &number in &numbers[unbuilt[current].operands.clone()] {
            let value = scope.get(number).or_error("a constant made of a value that does not exist")?.value;
            if let Some(index) = value.as_index() {
                pending.push(index as usize);
            } else {
                ensure(value.is_constant(), "a constant made of a value that is not constant")?;
            }
            operands.push(value);
        }
        let entry = &mut unbuilt[current];
        if pending.len() > depth {
            ensure(!mem::replace(&mut entry.entered, true), "a constant that is made of itself")?;
            continue;
        }
        let kind = mem::replace(&mut entry.kind, ConstantKind::Null);
        if let ConstantKind::BlockAddress(_) = kind {
            let function = operands[0].as_global().and_then(|id| module.globals[id].function());
            function.or_error("the address of a block in something that is no function")?;
        }
        let value = module.constants.intern(Constant { ty: own[position].ty, kind, operands });
        ensure(module.constants.depth(value) <= limits::NESTING, "a constant that nests deeper than the limit")?;
        own[position].value = value;
    }
    Ok(())
}

/// The operation that a record's number means for operands of type `ty`.
#[inline]
pub(super) fn binary_op(module: &Module, ty: TypeId, fields: &mut Fields<'_>) -> Result<Op> {
    let op = fields.keyword("binary operation", BinaryOp::from_code)?;
    match module.types.float_kind(module.types.scalar(ty)) {
        Some(_) => op.on_floats().map(Op::Binary).or_error("an integer operation on floats"),
        None => Ok(Op::Binary(op)),
    }
}

struct Decoder<'d> {
    module: &'d mut Module,
    tables: &'d Tables,
    ty: TypeId,
    operands: Vec<u64>,
}

fn expression(op: Op, flags: u64) -> ConstantKind {
    ConstantKind::Expr { op, flags: decode_flags(&op, flags), in_range: None }
}

impl Decoder<'_> {
    fn decode(&mut self, code: u64, mut fields: Fields<'_>) -> Result<Decoded> {
        let (module, ty) = (&mut *self.module, self.ty);
        let is_integer = matches!(module.types[module.types.scalar(ty)], Type::Int(_) | Type::Byte(_));
        Ok(Decoded::Built(match code {
            code::INTEGER | code::BYTE if is_integer => {
                module.number(ty, &[decode_signed(fields.next()?) as u64], false)
            }
            code::WIDE_INTEGER | code::WIDE_BYTE if is_integer => module.number(ty, &decode_wide(fields.0), false),
            code::INTEGER | code::BYTE | code::WIDE_INTEGER | code::WIDE_BYTE => {
                return None.or_error("an integer constant of another type");
            }
            code::NULL => module.zero(ty),
            code::UNDEF => module.undef(ty),
            code::POISON => module.constants.leaf(ty, ConstantKind::Poison),
            code::FLOAT => {
                match module.types.float_kind(module.types.scalar(ty)).or_error("a float of another type")? {
                    FloatKind::X86Fp80 => {
                        let (high, low) = (fields.next()?, fields.next()?);
                        module.number(ty, &[high << 16 | low & 0xffff, high >> 48], false)
                    }
                    kind => module.number(ty, fields.take(kind.bits().div_ceil(64).into())?, false),
                }
            }
            code::STRING | code::C_STRING | code::DATA => self.data(fields, code == code::C_STRING)?,
            code::ASM | code::ASM_13 | code::ASM_3_2 | code::ASM_2_7 => self.inline_asm(code, fields)?,
            _ => return self.compound(code, fields).map(Decoded::Compound),
        }))
    }

    fn data(&mut self, fields: Fields<'_>, terminated: bool) -> Result<Value> {
        let types = &self.module.types;
        let element = types.member(self.ty, 0).filter(|_| types.struct_body(self.ty).is_none());
        let size = element.and_then(|element| types.packed_size(element)).or_error("packed data of another type")?;
        let count = fields.0.len() + usize::from(terminated);
        ensure(types.member_count(self.ty) == Some(count as u64), "packed data of another length than its type")?;
        let mut bytes = Vec::with_capacity(count * size);
        match size {
            1 => bytes.extend(fields.0.iter().map(|&element| element as u8)),
            _ => fields.0.iter().for_each(|element| bytes.extend_from_slice(&element.to_le_bytes()[..size])),
        }
        bytes.resize(count * size, 0);
        Ok(self.module.constants.leaf(self.ty, ConstantKind::Data(bytes.into())))
    }

    fn inline_asm(&mut self, code: u64, mut fields: Fields<'_>) -> Result<Value> {
        let types = &self.module.types;
        let function_type =
            if code == code::ASM { Some(self.tables.ty(fields.next()?)?) } else { types.pointee(self.ty) };
        let function_type = function_type.filter(|&ty| types.signature(ty).is_some());
        let bits = fields.next()?;
        let [side_effects, align_stack, intel_dialect, unwinds] = [1, 2, 4, 8].map(|bit| bits & bit != 0);
        let asm = InlineAsm {
            function_type: function_type.or_error("inline assembly without a function type")?,
            text: fields.counted_string()?,
            constraints: fields.counted_string()?,
            side_effects,
            align_stack,
            intel_dialect,
            unwinds,
        };
        Ok(self.module.constants.leaf(self.ty, ConstantKind::InlineAsm(Box::new(asm))))
    }

    fn push_operands(&mut self, fields: &mut Fields<'_>, count: u64) -> Result<()> {
        self.operands.extend(fields.take(count)?);
        Ok(())
    }

    /// An operand that follows its type, which its own record has too.
    fn push_typed(&mut self, fields: &mut Fields<'_>) -> Result<TypeId> {
        let ty = self.tables.ty(fields.next()?)?;
        self.push_operands(fields, 1)?;
        Ok(ty)
    }

    /// A vector index, which before 3.5 came without its type.
    fn push_index(&mut self, fields: Fields<'_>) -> Result<()> {
        self.operands.push(*fields.0.last().or_error("a vector operation without an index")?);
        Ok(())
    }

    fn compound(&mut self, code: u64, mut fields: Fields<'_>) -> Result<ConstantKind> {
        let fields = &mut fields;
        Ok(match code {
            code::AGGREGATE => {
                let count = fields.0.len() as u64;
                ensure(
                    self.module.types.member_count(self.ty) == Some(count),
                    "an aggregate that does not fit its type",
                )?;
                self.push_operands(fields, count)?;
                ConstantKind::Aggregate
            }
            code::UNARY => {
                fields.keyword("unary operation", |code| (code == 0).then_some(()))?;
                self.push_operands(fields, 1)?;
                expression(Op::FNeg, 0)
            }
            code::BINARY => {
                let op = binary_op(self.module, self.ty, fields)?;
                self.push_operands(fields, 2)?;
                expression(op, fields.or_zero())
            }
            code::CAST => {
                let op = fields.keyword("cast", CastOp::from_code)?;
                self.push_typed(fields)?;
                expression(Op::Cast(op), 0)
            }
            code::COMPARE => {
                self.push_typed(fields)?;
                self.push_operands(fields, 1)?;
                expression(Op::Cmp(fields.keyword("predicate", Predicate::from_code)?), 0)
            }
            code::SELECT => self.push_operands(fields, 3).map(|()| expression(Op::Select, 0))?,
            code::EXTRACT_ELEMENT => {
                self.push_typed(fields)?;
                self.push_index(*fields).map(|()| expression(Op::ExtractElement, 0))?
            }
            code::INSERT_ELEMENT => {
                self.push_operands(fields, 2)?;
                self.push_index(*fields).map(|()| expression(Op::InsertElement, 0))?
            }
            code::SHUFFLE | code::RESIZING_SHUFFLE => {
                let _operand_type = fields.take((code == code::RESIZING_SHUFFLE).into())?;
                self.push_operands(fields, 3).map(|()| expression(Op::ShuffleVector, 0))?
            }
            code::GEP_OLD | code::INBOUNDS_GEP | code::GEP_IN_RANGE_INDEX | code::GEP | code::GEP_IN_RANGE => {
                self.gep(code, fields)?
            }
            code::BLOCK_ADDRESS => {
                self.push_typed(fields)?;
                ConstantKind::BlockAddress(BlockId::new(fields.next()?.min(limits::ENTITIES as u64) as usize))
            }
            code::DSO_LOCAL_EQUIVALENT => self.push_typed(fields).map(|_| ConstantKind::DsoLocalEquivalent)?,
            code::NO_CFI => self.push_typed(fields).map(|_| ConstantKind::NoCfi)?,
            code::PTR_AUTH_19 => self.push_operands(fields, 4).map(|()| ConstantKind::PtrAuth)?,
            code::PTR_AUTH => self.push_operands(fields, 5).map(|()| ConstantKind::PtrAuth)?,
            _ => return Err(unknown("constant record", code)),
        })
    }

    fn gep(&mut self, code: u64, fields: &mut Fields<'_>) -> Result<ConstantKind> {
        let is_explicit = fields.0.len() % 2 == 1 || !matches!(code, code::GEP_OLD | code::INBOUNDS_GEP);
        let source = if is_explicit { Some(self.tables.ty(fields.next()?)?) } else { None };
        let (flags, in_range) = match code {
            code::GEP => (fields.next()?, None),
            code::GEP_IN_RANGE => {
                let (flags, range) = (fields.next()?, ranges(fields, 1)?);
                let &[start, end] = &range.words[..] else { return None.or_error("an `inrange` wider than 64 bits") };
                let (bits, start, end) = (range.bits, sign_extend(start, range.bits), sign_extend(end, range.bits));
                (flags, Some(InRange::Offsets { bits, start, end }))
            }
            code::GEP_IN_RANGE_INDEX => {
                fields.next_u32().map(|word| ((word & 1).into(), Some(InRange::Index(word >> 1))))?
            }
            _ => ((code == code::INBOUNDS_GEP).into(), None),
        };
        let pointer = self.push_typed(fields)?;
        while !fields.is_empty() {
            self.push_typed(fields)?;
        }
        let types = &self.module.types;
        let source = source.or(types.pointee(types.scalar(pointer))).or_error("an address with no type to index")?;
        let op = Op::Gep { source };
        let flags: Flags = decode_flags(&op, flags);
        Ok(ConstantKind::Expr { op, flags, in_range: in_range.map(Box::new) })
    }
}
