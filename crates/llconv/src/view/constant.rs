//! Constants other than globals.

use std::borrow::Cow;
use std::fmt;

use llconv_ir::{ConstId, ConstantKind as Kind, FloatKind, Op, TypeId};

use super::instruction::{element_type, flag_names, predicate};
use super::value::Form;
use super::{Block, Type, Value};
use crate::Contents;

/// A constant other than a global. It displays as its type and its contents.
#[derive(Clone, Copy)]
pub struct Constant<'m> {
    pub(super) module: Contents<'m>,
    pub(super) id: ConstId,
    /// If it is only one of the numbers that `id` holds packed.
    pub(super) lane: Option<usize>,
}

handle!(Constant by id, lane; debug as to_string);

/// What a constant is. [`Constant::operands`] gives the values that it holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ConstantKind<'m> {
    /// An integer or byte of any width, zero included.
    Int,
    /// A float of any format, zero included.
    Float,
    /// `null`, `none` or `zeroinitializer`.
    Null,
    /// `undef`.
    Undef,
    /// `poison`.
    Poison,
    /// A struct, array or vector, with its members as operands.
    Aggregate,
    /// A vector that the module states by the one number in all of its lanes.
    Splat,
    /// An operation, with the operands that the instruction would have.
    #[non_exhaustive]
    Expression {
        /// Such as `getelementptr` or `bitcast`.
        opcode: &'static str,
        /// Such as `inbounds`.
        flags: Vec<&'static str>,
        /// That of a comparison.
        predicate: Option<&'static str>,
        /// The type that a `getelementptr` steps over.
        element_type: Option<Type<'m>>,
    },
    /// `blockaddress`, with the function as its operand. The block is None while that is not decoded.
    BlockAddress(Option<Block<'m>>),
    /// `dso_local_equivalent` of its operand.
    DsoLocalEquivalent,
    /// `no_cfi` of its operand.
    NoCfi,
    /// `ptrauth`, with the operands that text has, and those that it leaves out for being zero.
    PtrAuth,
    /// The callee of a call of assembly.
    InlineAsm(InlineAsm<'m>),
}

/// Assembly within a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InlineAsm<'m> {
    /// The template.
    pub text: &'m [u8],
    /// With commas between them.
    pub constraints: &'m [u8],
    /// `sideeffect`.
    pub has_side_effects: bool,
    /// `alignstack`.
    pub aligns_stack: bool,
    /// `inteldialect`.
    pub is_intel_dialect: bool,
    /// `unwind`.
    pub may_unwind: bool,
}

impl<'m> Constant<'m> {
    fn ir(self) -> &'m llconv_ir::Constant {
        &self.module.ir.constants[self.id]
    }

    /// As an operand.
    pub fn as_value(self) -> Value<'m> {
        let form = self.lane.map_or(Form::Plain(self.id.into()), |lane| Form::Lane(self.id, lane));
        Value { module: self.module, function: None, form }
    }

    /// Its type.
    pub fn ty(self) -> Type<'m> {
        self.as_value().ty()
    }

    /// What it is.
    pub fn kind(self) -> ConstantKind<'m> {
        let (types, ty) = (&self.module.ir.types, self.ty().id);
        match &self.ir().kind {
            Kind::Data(_) if self.lane.is_none() => ConstantKind::Aggregate,
            Kind::Bits(_) | Kind::WideBits(_) if types.lanes(ty).is_some() => ConstantKind::Splat,
            Kind::Bits(_) | Kind::WideBits(_) | Kind::Data(_) if types.float_kind(ty).is_some() => ConstantKind::Float,
            Kind::Bits(_) | Kind::WideBits(_) | Kind::Data(_) => ConstantKind::Int,
            Kind::Null => ConstantKind::Null,
            Kind::Undef => ConstantKind::Undef,
            Kind::Poison => ConstantKind::Poison,
            Kind::Aggregate => ConstantKind::Aggregate,
            &Kind::Expr { op, flags, .. } => self.expression(op, flag_names(flags).collect()),
            &Kind::BlockAddress(id) => {
                let function = self.operands().next().and_then(|function| function.as_global()?.as_function());
                let block = |function| Some(Block::new(function, function.body()?, id));
                let exists =
                    |function: &super::Function<'_>| function.body().is_some_and(|body| body.blocks.get(id).is_some());
                ConstantKind::BlockAddress(function.filter(exists).and_then(block))
            }
            Kind::DsoLocalEquivalent => ConstantKind::DsoLocalEquivalent,
            Kind::NoCfi => ConstantKind::NoCfi,
            Kind::PtrAuth => ConstantKind::PtrAuth,
            Kind::InlineAsm(asm) => ConstantKind::InlineAsm(InlineAsm {
                text: &asm.text,
                constraints: &asm.constraints,
                has_side_effects: asm.side_effects,
                aligns_stack: asm.align_stack,
                is_intel_dialect: asm.intel_dialect,
                may_unwind: asm.unwinds,
            }),
        }
    }

    fn expression(self, op: Op, flags: Vec<&'static str>) -> ConstantKind<'m> {
        let element_type = element_type(self.module, op);
        ConstantKind::Expression { opcode: op.keyword(), flags, predicate: predicate(op), element_type }
    }

    /// The values that it holds, as its [kind](ConstantKind) describes them.
    pub fn operands(self) -> impl Iterator<Item = Value<'m>> {
        let (types, constant) = (&self.module.ir.types, self.ir());
        let lanes = match constant.kind {
            _ if self.lane.is_some() => 0,
            Kind::Data(ref data) => self.module.ir.unpack(constant.ty, data).len(),
            Kind::Bits(_) | Kind::WideBits(_) => usize::from(types.lanes(constant.ty).is_some()),
            _ => 0,
        };
        let packed = (0..lanes).map(move |lane| Constant { lane: Some(lane), ..self }.as_value());
        packed.chain(constant.operands.iter().map(move |&operand| Value::constant(self.module, operand)))
    }

    /// The bits of an integer or float of any width, zero-extended, in words with the least significant first.
    pub fn bits(self) -> Option<Cow<'m, [u64]>> {
        let (ir, ty) = (self.module.ir, self.ty().id);
        ir.types.number_bits(ty)?;
        match &self.ir().kind {
            Kind::Bits(bits) => Some(std::slice::from_ref(bits).into()),
            Kind::WideBits(words) => Some(Cow::Borrowed(words)),
            Kind::Data(data) => {
                let rest = data.get(self.lane? * ir.types.packed_size(ty)?..)?;
                Some(vec![ir.unpack(self.ir().ty, rest).next()?].into())
            }
            _ => None,
        }
    }

    /// The value of an integer, read as unsigned, if that fits.
    pub fn as_u64(self) -> Option<u64> {
        self.module.ir.types.int_bits(self.ty().id)?;
        let words = self.bits()?;
        words.iter().skip(1).all(|&word| word == 0).then(|| words[0])
    }

    /// The value of an integer, read as signed, if that fits. `true` is -1.
    pub fn as_i64(self) -> Option<i64> {
        match 64u32.checked_sub(self.module.ir.types.int_bits(self.ty().id)?) {
            Some(unused) => Some((self.as_u64()? << unused) as i64 >> unused),
            None => self.module.ir.as_i64(self.id.into()),
        }
    }

    /// The value of a `half`, `bfloat`, `float` or `double`. Wider formats only have their [bits](Constant::bits).
    pub fn as_f64(self) -> Option<f64> {
        let bits = *self.bits()?.first()?;
        Some(match self.module.ir.types.float_kind(self.ty().id)? {
            FloatKind::Half => widen_half(bits),
            FloatKind::BFloat => f32::from_bits((bits as u32) << 16).into(),
            FloatKind::Float => f32::from_bits(bits as u32).into(),
            FloatKind::Double => f64::from_bits(bits),
            FloatKind::X86Fp80 | FloatKind::Fp128 | FloatKind::PpcFp128 => return None,
        })
    }

    /// The contents of an array of `i8` that text writes as `c"..."`, with any NUL at its end.
    pub fn as_bytes(self) -> Option<&'m [u8]> {
        let is_string =
            matches!(self.module.ir.types[self.ty().id], llconv_ir::Type::Array { element: TypeId::I8, .. });
        if let (Kind::Data(data), true) = (&self.ir().kind, is_string) { Some(data) } else { None }
    }
}

fn widen_half(bits: u64) -> f64 {
    let (exponent, fraction) = (bits >> 10 & 31, bits & 1023);
    let magnitude = match exponent {
        0 => fraction as f64 / f64::from(1 << 24),
        31 => f64::from_bits(0x7ff << 52 | fraction << 42),
        _ => f64::from_bits((exponent + 1023 - 15) << 52 | fraction << 42),
    };
    if bits >> 15 == 0 { magnitude } else { -magnitude }
}

impl fmt::Display for Constant<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_value().fmt(f)
    }
}
