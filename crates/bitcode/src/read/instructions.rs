//! Instruction records: the dispatch, and the instructions that compute a value.

use llconv_ir::{CastOp, Op, Predicate, Shape, Type, TypeId, Value};

use super::body::BodyDecoder;
use super::constants::binary_op;
use super::fields::Fields;
use crate::codes::function as code;
use crate::encoding::{decode_flags, decode_signed};
use crate::error::{OrError, Result, ensure, unknown};

/// An operation, its result type and its flags as the record has them. Its operands are in the decoder.
pub(super) type Parts = (Op, TypeId, u64);

impl BodyDecoder<'_> {
    #[inline]
    pub(super) fn instruction(&mut self, code: u64, mut fields: Fields<'_>) -> Result<()> {
        let fields = &mut fields;
        let (op, ty, flags) = match code {
            code::BINARY => {
                let ty = self.push_typed(fields)?;
                self.push_value(fields)?;
                (binary_op(&self.module, ty, fields)?, ty, fields.or_zero())
            }
            code::CAST => {
                self.push_typed(fields)?;
                let ty = self.tables.ty(fields.next()?)?;
                (Op::Cast(fields.keyword("cast", CastOp::from_code)?), ty, fields.or_zero())
            }
            code::UNARY => {
                let ty = self.push_typed(fields)?;
                fields.keyword("unary operation", |code| (code == 0).then_some(()))?;
                (Op::FNeg, ty, fields.or_zero())
            }
            code::FREEZE => (Op::Freeze, self.push_typed(fields)?, 0),
            code::COMPARE | code::COMPARE_OLD => self.compare(fields)?,
            code::SELECT | code::SELECT_OLD => self.select(code, fields)?,
            code::PHI => self.phi(fields)?,
            code::GEP | code::GEP_OLD | code::INBOUNDS_GEP_OLD => self.gep(code, fields)?,
            code::EXTRACT_ELEMENT | code::INSERT_ELEMENT | code::SHUFFLE => self.vector_operation(code, fields)?,
            code::EXTRACT_VALUE | code::GET_RESULT | code::INSERT_VALUE => self.aggregate_operation(code, fields)?,
            code::VA_ARG => {
                let _list_type = fields.next()?;
                self.push_value(fields)?;
                (Op::VaArg, self.tables.ty(fields.next()?)?, 0)
            }
            code::LOAD | code::ATOMIC_LOAD => self.load(code, fields)?,
            code::STORE | code::ATOMIC_STORE | code::STORE_OLD | code::ATOMIC_STORE_OLD | code::STORE_2_0 => {
                self.store(code, fields)?
            }
            code::ALLOCA | code::MALLOC => self.allocation(code, fields)?,
            code::FREE => self.push_typed(fields).map(|_| (Op::Free, TypeId::VOID, 0))?,
            code::FENCE => self.fence(fields)?,
            code::CMPXCHG | code::CMPXCHG_OLD => self.cmpxchg(code, fields)?,
            code::ATOMIC_RMW | code::ATOMIC_RMW_OLD => self.atomic_rmw(code, fields)?,
            code::CALL | code::CALL_2_7 => self.call(fields)?,
            code::INVOKE => self.invoke(fields)?,
            code::CALL_BR => self.call_br(fields)?,
            code::BUNDLE => return self.bundle(fields),
            code::LANDING_PAD | code::LANDING_PAD_OLD => self.landing_pad(code, fields)?,
            code::CATCH_PAD | code::CLEANUP_PAD | code::CATCH_SWITCH => self.funclet_pad(code, fields)?,
            _ => (self.terminator(code, fields)?.ok_or_else(|| unknown("instruction record", code))?, TypeId::VOID, 0),
        };
        ensure(self.bundles.is_empty(), "an operand bundle that precedes no call")?;
        let id = self.emit(op, ty)?;
        self.body[id].flags = decode_flags(&op, flags);
        Ok(())
    }

    fn compare(&mut self, fields: &mut Fields<'_>) -> Result<Parts> {
        let operand_type = self.push_typed(fields)?;
        self.push_value(fields)?;
        let ty = match self.module.types.lanes(operand_type) {
            None => TypeId::I1,
            lanes => self.module.type_id(Shape { scalar: Type::Int(1), lanes })?,
        };
        Ok((Op::Cmp(fields.keyword("predicate", Predicate::from_code)?), ty, fields.or_zero()))
    }

    fn select(&mut self, code: u64, fields: &mut Fields<'_>) -> Result<Parts> {
        let (if_true, if_false) = (self.typed(fields)?, self.value(fields)?);
        let condition = if code == code::SELECT { self.typed(fields)?.value } else { self.value(fields)? };
        self.operands.extend([condition, if_true.value, if_false]);
        Ok((Op::Select, if_true.ty, fields.or_zero()))
    }

    fn phi(&mut self, fields: &mut Fields<'_>) -> Result<Parts> {
        let ty = self.tables.ty(fields.next()?)?;
        let (pairs, flags) = fields.0.as_chunks::<2>();
        for &[operand, block] in pairs {
            let number =
                if self.tables.relative_operands { self.number(decode_signed(operand) as u64) } else { operand };
            let incoming = [self.value_of(number)?, self.block(block)?];
            self.operands.extend(incoming);
        }
        Ok((Op::Phi, ty, Fields(flags).or_zero()))
    }

    fn gep(&mut self, code: u64, fields: &mut Fields<'_>) -> Result<Parts> {
        let (flags, source) = match code {
            code::GEP => (fields.next()?, Some(self.tables.ty(fields.next()?)?)),
            _ => ((code == code::INBOUNDS_GEP_OLD).into(), None),
        };
        let pointer = self.push_typed(fields)?;
        self.operand_types.clear();
        self.operand_types.push(pointer);
        let mut has_vectors = false;
        while !fields.is_empty() {
            let ty = self.push_typed(fields)?;
            has_vectors |= self.module.types.lanes(ty).is_some();
            self.operand_types.push(ty);
        }
        let pointee = self.module.types.pointee(self.module.types.scalar(pointer));
        let source = source.or(pointee).or_error("an address with no type to index")?;
        let ty = if pointee.is_none() && !has_vectors {
            pointer
        } else {
            let shape = self.module.gep_shape(source, &self.operands, &self.operand_types);
            self.module.type_id(shape.or_error("a getelementptr whose indices do not fit its type")?)?
        };
        Ok((Op::Gep { source }, ty, flags))
    }

    fn vector_operation(&mut self, code: u64, fields: &mut Fields<'_>) -> Result<Parts> {
        let vector = self.push_typed(fields)?;
        let Type::Vector { element, .. } = self.module.types[vector] else {
            return None.or_error("a vector operation on something else");
        };
        self.push_value(fields)?;
        match code {
            code::EXTRACT_ELEMENT => Ok((Op::ExtractElement, element, 0)),
            code::INSERT_ELEMENT => self.push_value(fields).map(|()| (Op::InsertElement, vector, 0)),
            _ => {
                let mask = self.push_typed(fields)?;
                let lanes = self.module.types.lanes(mask).or_error("a shuffle whose mask is no vector")?;
                Ok((Op::ShuffleVector, self.module.scalar_id(Type::Vector { element, lanes })?, 0))
            }
        }
    }

    fn aggregate_operation(&mut self, code: u64, fields: &mut Fields<'_>) -> Result<Parts> {
        let aggregate = self.push_typed(fields)?;
        if code == code::INSERT_VALUE {
            self.push_typed(fields)?;
        }
        let first_index = self.operands.len();
        ensure(!fields.is_empty(), "an aggregate operation without an index")?;
        for &index in fields.0 {
            self.operands.push(Value::index(index).or_error("an aggregate index above the limit")?);
        }
        let member = self.module.extracted_type(aggregate, &self.operands[first_index..]);
        let member = member.or_error("an aggregate operation whose indices do not fit its type")?;
        Ok(if code == code::INSERT_VALUE { (Op::InsertValue, aggregate, 0) } else { (Op::ExtractValue, member, 0) })
    }
}
