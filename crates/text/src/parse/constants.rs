//! Parses operands and constants.

use llconv_ir::{
    BinaryOp, CastOp, Constant, ConstantKind, Feature, Flags, InRange, InlineAsm, Op, Releases, Type, TypeId, Value,
    limits, releases_in,
};
use num_bigint::{BigInt, Sign};

use super::error::{Failure, Parse, beyond_limit, invalid};
use super::parser::Parser;
use crate::dialect::{Accepted, Syntax};
use crate::float;

/// The releases in which an operation can be a constant.
fn constant_releases(op: &Op) -> Releases {
    use {BinaryOp::*, CastOp::*};
    match op {
        Op::ExtractValue | Op::InsertValue => releases_in!([..=V14]),
        Op::Binary(UDiv | SDiv | URem | SRem | FAdd | FSub | FMul | FDiv | FRem) => releases_in!([..=V14]),
        Op::FNeg => releases_in!([V8..=V15]),
        Op::Select => releases_in!([..=V16]),
        Op::Binary(And | Or | LShr | AShr) => releases_in!([..=V17]),
        Op::Cast(ZExt | SExt | FpTrunc | FpExt | UiToFp | SiToFp | FpToUi | FpToSi) => releases_in!([..=V17]),
        Op::Cmp(_) | Op::Binary(Shl) => releases_in!([..=V18]),
        Op::Binary(Mul) => releases_in!([..=V20]),
        _ => Releases::ALL,
    }
}

/// The low `bits` bits of a number in two's complement, least significant word first.
pub(super) fn to_words(number: &BigInt, bits: u32) -> Vec<u64> {
    let mut words = (number & ((BigInt::from(1u8) << bits) - 1u8)).to_u64_digits().1;
    words.resize(bits.div_ceil(64) as usize, 0);
    words
}

impl Parser<'_> {
    #[inline]
    pub fn type_of(&self, value: Value) -> TypeId {
        self.module.type_in(&self.scope.body, value)
    }

    #[inline]
    pub fn typed_value(&mut self) -> Parse<Value> {
        let ty = self.value_type()?;
        self.value(ty)
    }

    #[inline]
    pub fn value(&mut self, ty: TypeId) -> Parse<Value> {
        match self.peek() {
            b'%' | b'"' => self.local(ty),
            _ => self.constant(ty),
        }
    }

    pub fn typed_constant(&mut self) -> Parse<Value> {
        let ty = self.value_type()?;
        self.constant(ty)
    }

    pub fn constant(&mut self, ty: TypeId) -> Parse<Value> {
        self.spend(0)?;
        match self.peek() {
            b'@' => self.global_reference(ty).map(Value::from),
            b'0'..=b'9' | b'-' | b'+' => self.number(ty),
            b'[' | b'{' | b'<' => self.nested(|parser| parser.aggregate(ty)),
            _ => self.keyword_constant(ty),
        }
    }

    #[cold]
    fn expected_constant(&self, ty: TypeId) -> Box<Failure> {
        let what = if self.scope.function.is_some() && self.peek() != b'%' { "value" } else { "constant" };
        self.expected(&format!("a {what} of type `{}`", self.describe_type(ty)))
    }

    fn keyword_constant(&mut self, ty: TypeId) -> Parse<Value> {
        let (at, word, shape) = (self.position, self.peek_word(), &self.module.types[ty]);
        let is_data = !matches!(shape, Type::Void | Type::Label | Type::Metadata | Type::Function { .. });
        let kind = match (word, shape) {
            (b"null", Type::Pointer { .. }) | (b"none", Type::Token) => ConstantKind::Null,
            (b"true" | b"false", Type::Int(1)) => ConstantKind::Bits(u64::from(word == b"true")),
            (b"undef", _) if is_data => ConstantKind::Undef,
            (b"poison", _) if is_data => self.require(Feature::Poison, at).map(|()| ConstantKind::Poison)?,
            (b"zeroinitializer", _) if is_data => {
                self.advance(word.len());
                return Ok(self.module.zero(ty));
            }
            (b"c", _) => return self.character_array(ty),
            ([b'u' | b's' | b'f', b'0', b'x', ..], _) => return self.number(ty),
            _ => return self.nested(|parser| parser.compound_constant(ty)),
        };
        self.advance(word.len());
        Ok(self.module.constants.leaf(ty, kind))
    }

    #[inline]
    fn number(&mut self, ty: TypeId) -> Parse<Value> {
        let bits = match self.module.types[ty] {
            Type::Int(bits) | Type::Byte(bits) => bits,
            Type::Float(_) => return self.float(ty),
            _ => return Err(self.expected_constant(ty)),
        };
        let negative = self.peek() == b'-';
        match self.digits_at(self.position + usize::from(negative)) {
            Some((_, end)) if matches!(self.byte_at(end), b'.' | b'x') => Err(self.expected_constant(ty)),
            Some((magnitude, end)) => {
                self.position = self.token_start(end);
                let word = if negative { magnitude.wrapping_neg() } else { magnitude };
                Ok(self.module.number(ty, &[word], negative && magnitude != 0))
            }
            None => {
                let words = to_words(&self.big_integer()?, bits);
                Ok(self.module.number(ty, &words, false))
            }
        }
    }

    /// A decimal integer of any size, or `u0x` or `s0x` and hexadecimal digits.
    pub fn big_integer(&mut self) -> Parse<BigInt> {
        let token = self.token_at(self.position);
        if token.len() > limits::DIGITS {
            return Err(beyond_limit(
                self.position,
                format!("a number has more digits than the limit of {}", limits::DIGITS),
            ));
        }
        let number = match token {
            [b'u', b'0', b'x', digits @ ..] => BigInt::parse_bytes(digits, 16),
            // Its highest set bit is its sign.
            [b's', b'0', b'x', digits @ ..] => BigInt::parse_bytes(digits, 16).map(|number| {
                if number.sign() == Sign::Plus { &number - (BigInt::from(1) << number.bits()) } else { number }
            }),
            _ => BigInt::parse_bytes(token, 10),
        };
        let number = number.ok_or_else(|| self.expected("an integer"))?;
        self.advance(token.len());
        Ok(number)
    }

    fn float(&mut self, ty: TypeId) -> Parse<Value> {
        let at = self.position;
        let mut length = self.run(at, |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'+' | b'-')).len();
        if self.byte_at(at + length) == b'(' {
            length += self.run(at + length, |byte| byte.is_ascii_alphanumeric() || byte == b'(').len() + 1;
        }
        let literal =
            self.rest().get(..length).filter(|_| length <= limits::DIGITS).and_then(|bytes| str::from_utf8(bytes).ok());
        let read = literal.zip(self.module.types.float_kind(ty)).and_then(|(literal, kind)| float::read(kind, literal));
        let (bits, releases) = read.ok_or_else(|| self.expected_constant(ty))?;
        if releases != Releases::ALL {
            let form = format!("{} as a `{}`", self.describe_token(at), self.describe_type(ty));
            self.require_form(releases, at, &form)?;
        }
        self.advance(length);
        Ok(self.module.number(ty, &[bits as u64, (bits >> 64) as u64], false))
    }

    fn character_array(&mut self, ty: TypeId) -> Parse<Value> {
        let at = self.position;
        self.advance(1);
        let (bytes, types) = (self.string()?, &self.module.types);
        if !matches!(types[ty], Type::Array { element, len } if len == bytes.len() as u64 && types.number_bits(element) == Some(8))
        {
            let stated = self.describe_type(ty);
            return Err(invalid(
                at,
                format!("this string has type `[{} x i8]`, but is used as `{stated}`", bytes.len()),
            ));
        }
        let kind =
            if bytes.iter().all(|&byte| byte == 0) { ConstantKind::Null } else { ConstantKind::Data(bytes.into()) };
        Ok(self.module.constants.leaf(ty, kind))
    }

    fn aggregate(&mut self, ty: TypeId) -> Parse<Value> {
        let (at, types) = (self.position, &self.module.types);
        let is_union = matches!(types[ty], Type::Union(_));
        let (open, close): (&[u8], &[u8]) = match (&types[ty], types.struct_body(ty)) {
            (Type::Array { .. }, _) => (b"[", b"]"),
            (Type::Vector { lanes, .. }, _) if !lanes.scalable => (b"<", b">"),
            (_, Some(body)) if body.packed => (b"<{", b"}>"),
            (Type::Union(_), _) | (_, Some(_)) => (b"{", b"}"),
            _ => return Err(self.expected_constant(ty)),
        };
        open.iter().try_for_each(|&byte| self.expect(byte))?;
        let start = self.stack.len();
        self.list_until(close[0], |parser| {
            let (at, stated, types) = (parser.position, parser.value_type()?, &parser.module.types);
            let member_type = match types.member(ty, (parser.stack.len() - start) as u64) {
                _ if is_union && types[ty].children().any(|member| member == stated) => stated,
                member_type => member_type.unwrap_or(stated),
            };
            if member_type != stated {
                return Err(invalid(at, format!("expected a member of type `{}`", parser.describe_type(member_type))));
            }
            parser.constant(stated).map(|member| parser.stack.push(member))
        })?;
        close[1..].iter().try_for_each(|&byte| self.expect(byte))?;
        let (count, wanted) = (self.stack.len() - start, self.module.types.member_count(ty).unwrap_or(0));
        if count as u64 != wanted {
            return Err(invalid(
                at,
                format!("`{}` has {wanted} members, but this has {count}", self.describe_type(ty)),
            ));
        }
        let value = self.module.aggregate(ty, &self.stack[start..]);
        self.stack.truncate(start);
        Ok(value)
    }

    fn compound_constant(&mut self, ty: TypeId) -> Parse<Value> {
        let at = self.position;
        let (kind, operands) = if self.eat_feature("splat", Accepted::Splats)? {
            return self.splat(ty, at);
        } else if self.eat_keyword("blockaddress") {
            let (function, block) = self.parenthesized(|parser| parser.block_address(ty))?;
            (ConstantKind::BlockAddress(block), vec![function.into()])
        } else if self.eat_feature("dso_local_equivalent", Feature::DsoLocalEquivalent)? {
            (ConstantKind::DsoLocalEquivalent, vec![self.global_reference(ty)?.into()])
        } else if self.eat_feature("no_cfi", Feature::NoCfi)? {
            (ConstantKind::NoCfi, vec![self.global_reference(ty)?.into()])
        } else if self.eat_feature("ptrauth", Feature::PtrAuth)? {
            (ConstantKind::PtrAuth, self.signed_pointer(ty, at)?)
        } else {
            let Some(value) = self.expression()? else { return Err(self.expected_constant(ty)) };
            return self.check_type(self.module.type_of(value), ty, at).map(|()| value);
        };
        Ok(self.module.constants.intern(Constant { ty, kind, operands: operands.into() }))
    }

    fn splat(&mut self, ty: TypeId, at: usize) -> Parse<Value> {
        let lane = self.parenthesized(Self::typed_constant)?;
        let module = &mut self.module;
        let lanes = module.types.lanes(ty).filter(|_| module.types.scalar(ty) == module.type_of(lane));
        let lanes = lanes.ok_or_else(|| invalid(at, "a splat needs a vector of its operand's type"))?;
        let kind = module.constants.get(lane).map(|constant| constant.kind.clone());
        Ok(match kind {
            _ if module.is_zero(lane) => module.zero(ty),
            Some(kind @ (ConstantKind::Undef | ConstantKind::Poison)) => module.constants.leaf(ty, kind),
            _ if lanes.scalable => {
                let mask_type = module.types.with_lanes(TypeId::I32, Some(lanes));
                let (poison, first) = (module.constants.leaf(ty, ConstantKind::Poison), module.zero(TypeId::I64));
                let seed = module.constants.expr(Op::InsertElement, Flags::NONE, ty, &[poison, lane, first]);
                let mask = module.zero(mask_type);
                module.constants.expr(Op::ShuffleVector, Flags::NONE, ty, &[seed, poison, mask])
            }
            _ if lanes.count > limits::SPLAT_LANES => {
                return Err(beyond_limit(
                    at,
                    format!("a splat has more elements than the limit of {}", limits::SPLAT_LANES),
                ));
            }
            _ => module.aggregate(ty, &vec![lane; lanes.count as usize]),
        })
    }

    fn signed_pointer(&mut self, ty: TypeId, at: usize) -> Parse<Vec<Value>> {
        let mut operands = Vec::new();
        self.expect(b'(')?;
        self.list_until(b')', |parser| parser.typed_constant().map(|operand| operands.push(operand)))?;
        match operands.len() {
            2..=4 => {}
            5 => self.require_form(Feature::PtrAuthDeactivation, at, "a deactivation symbol")?,
            _ => return Err(invalid(at, "`ptrauth` takes two to five operands")),
        }
        let defaults = [self.module.zero(TypeId::I64), self.module.zero(TypeId::PTR)];
        operands.extend(defaults.into_iter().skip(operands.len() - 2));
        self.check_type(self.module.type_of(operands[0]), ty, at).map(|()| operands)
    }

    /// What follows `asm`. The function type is still to be filled in.
    pub fn inline_asm(&mut self) -> Parse<InlineAsm> {
        let (side_effects, align_stack) = (self.eat_keyword("sideeffect"), self.eat_keyword("alignstack"));
        let intel_dialect = self.eat_feature("inteldialect", Feature::AsmDialect)?;
        let unwinds = self.eat_feature("unwind", Feature::AsmUnwind)?;
        let text = self.owned_string()?;
        self.expect(b',')?;
        let (function_type, constraints) = (TypeId::VOID, self.owned_string()?);
        Ok(InlineAsm { function_type, text, constraints, side_effects, align_stack, intel_dialect, unwinds })
    }

    /// A constant expression, if one is next. It needs no type before it.
    pub fn expression(&mut self) -> Parse<Option<Value>> {
        let (at, word) = (self.position, self.peek_word());
        let Some((mut op, flags)) = self.pure_operation(word)? else { return Ok(None) };
        let mut in_range = self.in_range_offsets(&op)?;
        self.expect(b'(')?;
        let start = self.stack.len();
        let mut target = None;
        self.list_until(b')', |parser| {
            if let (Op::Gep { source }, true) = (&mut op, parser.stack.len() == start) {
                let (stated, pointer_type) = parser.explicit_and_pointer_type()?;
                *source = stated;
                return parser.constant(pointer_type).map(|pointer| parser.stack.push(pointer));
            } else if matches!(op, Op::Gep { .. }) && parser.eat_feature("inrange", Feature::InRangeIndex)? {
                in_range = Some(InRange::Index((parser.stack.len() - start - 1) as u32));
            }
            let operand = if parser.at_unsigned() { parser.index()? } else { parser.typed_constant()? };
            parser.stack.push(operand);
            if let Op::Cast(_) = op {
                target = Some(parser.cast_target()?);
            }
            Ok(())
        })?;
        let ty = self.result_type(&mut op, start, target, at)?;
        self.require_form(constant_releases(&op), at, "this operation as a constant")?;
        let flags = self.check_flags(&op, flags, at)?;
        let operands = self.stack.drain(start..).collect();
        if let Some(InRange::Offsets { bits, .. }) = &mut in_range {
            let space = self.module.types.address_space(self.module.types.scalar(ty));
            *bits = self.data_layout.index_bits(space.unwrap_or(0));
        }
        Ok(Some(self.folded(Constant {
            ty,
            kind: ConstantKind::Expr { op, flags, in_range: in_range.map(Box::new) },
            operands,
        })))
    }

    /// Drops the steps that do nothing, which typed pointers leave behind when they are read as opaque.
    fn folded(&mut self, constant: Constant) -> Value {
        let module = &mut self.module;
        match (&constant.kind, &constant.operands[..]) {
            (
                ConstantKind::Expr { op: Op::Cast(CastOp::BitCast) | Op::Gep { .. }, in_range: None, .. },
                [base, indices @ ..],
            ) if module.type_of(*base) == constant.ty
                && indices.iter().all(|&index| module.is_zero(index))
                && !module.typed_pointers =>
            {
                *base
            }
            _ => module.constants.intern(constant),
        }
    }

    fn in_range_offsets(&mut self, op: &Op) -> Parse<Option<InRange>> {
        if !matches!(op, Op::Gep { .. }) || !self.eat_feature("inrange", Feature::InRangeOffsets)? {
            return Ok(None);
        }
        self.parenthesized(|parser| {
            let start = parser.signed()?;
            parser.expect(b',')?;
            Ok(Some(InRange::Offsets { bits: 64, start, end: parser.signed()? }))
        })
    }

    /// `i32, i32*` or, as it was before 3.7, only `i32*`.
    #[inline]
    pub fn explicit_and_pointer_type(&mut self) -> Parse<(TypeId, TypeId)> {
        let (at, first) = (self.position, self.value_type()?);
        if self.eat(b',') {
            self.require_form(Syntax::ExplicitTypes, at, "a type before the pointer operand")?;
            return Ok((first, self.value_type()?));
        }
        let pointee = self.module.types.pointee(self.module.types.scalar(first)).or(self.last_pointee);
        let pointee = pointee.ok_or_else(|| self.expected("`,` and a pointer"))?;
        self.require_form(Accepted::ImplicitTypes, at, "a pointer operand with no type before it")?;
        Ok((pointee, first))
    }
}
