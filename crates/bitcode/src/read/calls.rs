//! Instruction records that call, and the pads that calls unwind to.

use llconv_ir::{CallInfo, CallingConv, Op, TailKind, TypeId, Value};

use super::body::BodyDecoder;
use super::fields::Fields;
use super::instructions::Parts;
use crate::codes::function as code;
use crate::encoding::{BUNDLE_METADATA_MARK, call};
use crate::error::{OrError, Result, ensure};

impl BodyDecoder<'_> {
    /// Reads the function type if it is explicit, the callee and the arguments, and adds the bundles.
    #[inline]
    fn callee_and_arguments(&mut self, fields: &mut Fields<'_>, is_explicit: bool) -> Result<(TypeId, TypeId)> {
        let explicit = if is_explicit { Some(self.tables.ty(fields.next()?)?) } else { None };
        let callee = self.push_typed(fields)?;
        let function_type = explicit.or(self.module.types.pointee(callee)).unwrap_or(TypeId::VOID);
        let (result, params, vararg) = self.module.types.signature(function_type).or_error("a call of no function")?;
        self.operand_types.clear();
        self.operand_types.extend(params);
        for position in 0..self.operand_types.len() {
            let argument = match self.operand_types[position] {
                TypeId::LABEL => self.block(fields.next()?)?,
                TypeId::METADATA => self.metadata_operand(self.number(fields.next()?))?,
                _ => self.value(fields)?,
            };
            self.operands.push(argument);
        }
        ensure(vararg || fields.is_empty(), "a call with more arguments than its type has")?;
        while !fields.is_empty() {
            self.push_typed(fields)?;
        }
        self.operands.append(&mut self.bundles);
        Ok((function_type, result))
    }

    #[inline]
    pub(super) fn call(&mut self, fields: &mut Fields<'_>) -> Result<Parts> {
        let (attributes, bits) = (self.tables.attribute_list(fields.next()?), fields.next()?);
        let flags = if bits & call::FAST_MATH != 0 { fields.next()? } else { 0 };
        let (function_type, result) = self.callee_and_arguments(fields, bits & call::EXPLICIT_TYPE != 0)?;
        let convention = CallingConv((bits >> 1 & call::CONVENTION) as u16);
        let tail = match bits & call::TAIL_KINDS {
            0 => None,
            // `musttail` need not come with the bit of `tail`.
            kind => TailKind::from_code(kind).or(TailKind::from_code(kind | 1)),
        };
        Ok((Op::Call(CallInfo { function_type, attributes, convention, tail }), result, flags))
    }

    pub(super) fn invoke(&mut self, fields: &mut Fields<'_>) -> Result<Parts> {
        let (attributes, bits) = (self.tables.attribute_list(fields.next()?), fields.next()?);
        let targets = [self.block(fields.next()?)?, self.block(fields.next()?)?];
        let (function_type, result) = self.callee_and_arguments(fields, bits & call::INVOKE_EXPLICIT_TYPE != 0)?;
        self.operands.extend(targets);
        let convention = CallingConv((bits & call::CONVENTION) as u16);
        Ok((Op::Invoke(CallInfo { function_type, attributes, convention, tail: None }), result, 0))
    }

    pub(super) fn call_br(&mut self, fields: &mut Fields<'_>) -> Result<Parts> {
        let (attributes, bits) = (self.tables.attribute_list(fields.next()?), fields.next()?);
        let (default, count) = (fields.next()?, fields.next()?);
        let indirect = fields.take(count)?;
        let (function_type, result) = self.callee_and_arguments(fields, bits & call::EXPLICIT_TYPE != 0)?;
        for &target in [default].iter().chain(indirect) {
            self.operands.push(self.block(target)?);
        }
        let convention = CallingConv((bits >> 1 & call::CONVENTION) as u16);
        Ok((Op::CallBr(CallInfo { function_type, attributes, convention, tail: None }), result, 0))
    }

    pub(super) fn bundle(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let tag = self.tables.bundle_tag(fields.next()?)?;
        while let Some(&first) = fields.0.first() {
            if first == BUNDLE_METADATA_MARK {
                let operand = self.metadata_operand(self.number(fields.take(2)?[1]))?;
                ensure(operand.as_metadata().is_some(), "an operand bundle with a function's own metadata")?;
                self.operands.push(operand);
            } else {
                ensure(self.push_typed(fields)? != TypeId::METADATA, "an operand bundle with unmarked metadata")?;
            }
        }
        self.bundles.push(Value::bundle(self.body.create_group(tag, &self.operands)));
        Ok(())
    }

    pub(super) fn landing_pad(&mut self, code: u64, fields: &mut Fields<'_>) -> Result<Parts> {
        let (ty, personality) = (self.tables.ty(fields.next()?)?, code == code::LANDING_PAD_OLD);
        if personality {
            self.push_typed(fields)?;
        }
        let cleanup = fields.next()? != 0;
        for _ in 0..fields.next()? {
            let _is_filter = fields.next()?;
            self.push_typed(fields)?;
        }
        Ok((Op::LandingPad { cleanup, personality }, ty, 0))
    }

    pub(super) fn funclet_pad(&mut self, code: u64, fields: &mut Fields<'_>) -> Result<Parts> {
        self.push_value(fields)?;
        for _ in 0..fields.next()? {
            if code == code::CATCH_SWITCH { self.push_block(fields)? } else { _ = self.push_typed(fields)? }
        }
        let op = match code {
            code::CATCH_PAD => Op::CatchPad,
            code::CLEANUP_PAD => Op::CleanupPad,
            _ if fields.is_empty() => Op::CatchSwitch { unwinds: false },
            _ => self.push_block(fields).map(|()| Op::CatchSwitch { unwinds: true })?,
        };
        Ok((op, TypeId::TOKEN, 0))
    }
}
