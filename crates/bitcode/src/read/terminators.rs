//! Instruction records that end a block and give no value.

use llconv_ir::{Op, TypeId, Value, limits};

use super::body::BodyDecoder;
use super::fields::Fields;
use crate::codes::function as code;
use crate::encoding::{RANGE_SWITCH_MARK, decode_wide};
use crate::error::{OrError, Result, ensure, spend};

impl BodyDecoder<'_> {
    /// None for a code that is no terminator's.
    #[inline]
    pub(super) fn terminator(&mut self, code: u64, fields: &mut Fields<'_>) -> Result<Option<Op>> {
        Ok(Some(match code {
            code::RET => self.ret(fields)?,
            code::BR => {
                self.push_block(fields)?;
                if !fields.is_empty() {
                    self.push_block(fields)?;
                    self.push_value(fields)?;
                    self.operands.rotate_right(1);
                }
                Op::Br
            }
            code::SWITCH => self.switch(fields)?,
            code::INDIRECT_BR => {
                let _address_type = fields.next()?;
                self.push_value(fields)?;
                while !fields.is_empty() {
                    self.push_block(fields)?;
                }
                Op::IndirectBr
            }
            code::UNREACHABLE => Op::Unreachable,
            code::UNWIND => Op::Unwind,
            code::RESUME => self.push_typed(fields).map(|_| Op::Resume)?,
            code::CLEANUP_RET | code::CATCH_RET => {
                self.push_value(fields)?;
                if code == code::CATCH_RET || !fields.is_empty() {
                    self.push_block(fields)?;
                }
                if code == code::CATCH_RET { Op::CatchRet } else { Op::CleanupRet }
            }
            _ => return Ok(None),
        }))
    }

    fn ret(&mut self, fields: &mut Fields<'_>) -> Result<Op> {
        let mut last_type = self.result;
        while !fields.is_empty() {
            last_type = self.push_typed(fields)?;
        }
        let is_list = self.operands.len() > 1 || last_type != self.result;
        if is_list && !self.tables.relative_operands && self.module.types.struct_body(self.result).is_some() {
            self.gather_results()?;
        }
        ensure(self.operands.len() <= 1, "a return of several values")?;
        Ok(Op::Ret)
    }

    /// Before structs were values, `ret` listed their members.
    fn gather_results(&mut self) -> Result<()> {
        let (members, ty) = (std::mem::take(&mut self.operands), self.result);
        let mut aggregate = self.module.exclusive()?.undef(ty);
        for (position, member) in members.into_iter().enumerate() {
            self.operands = vec![aggregate, member, Value::index(position as u64).or_error("too many results")?];
            aggregate = self.emit(Op::InsertValue, ty)?.into();
        }
        self.operands = vec![aggregate];
        Ok(())
    }

    fn switch(&mut self, fields: &mut Fields<'_>) -> Result<Op> {
        let has_ranges = fields.next()? >> 16 == RANGE_SWITCH_MARK;
        let ty = if has_ranges { Some(self.tables.ty(fields.next()?)?) } else { None };
        self.push_value(fields)?;
        self.push_block(fields)?;
        if let Some(ty) = ty {
            return (0..fields.next()?).try_for_each(|_| self.range_case(ty, fields)).map(|()| Op::Switch);
        }
        while let Some(number) = fields.optional() {
            let case = self.defined(number).map(|typed| typed.value).filter(|value| value.as_const().is_some());
            self.operands.push(case.or_error("a switch whose case is no constant")?);
            self.push_block(fields)?;
        }
        Ok(Op::Switch)
    }

    /// A target with the numbers and ranges that lead to it.
    fn range_case(&mut self, ty: TypeId, fields: &mut Fields<'_>) -> Result<()> {
        let bits = self.module.types.int_bits(ty).or_error("a switch on something that is no integer")?;
        let mut cases = Vec::new();
        for _ in 0..fields.next()? {
            let is_single = fields.next()? != 0;
            let mut number = || {
                let len = if bits > 64 { fields.next()? } else { 1 };
                fields.take(len).map(decode_wide)
            };
            let (low, module) = (number()?, self.module.exclusive()?);
            spend(module, 0)?;
            if is_single {
                cases.push(module.number(ty, &low, false));
                continue;
            }
            let (&[low], &[high]) = (&low[..], &number()?[..]) else { return None.or_error("a wide range of cases") };
            let span = high.wrapping_sub(low) & u64::MAX >> 64u32.saturating_sub(bits);
            ensure(span < limits::RANGE_CASES, "a range of more cases than the limit")?;
            spend(module, 64 * span as usize)?;
            cases.extend((0..=span).map(|step| module.number(ty, &[low.wrapping_add(step)], false)));
        }
        let target = self.block(fields.next()?)?;
        self.operands.extend(cases.into_iter().flat_map(|case| [case, target]));
        Ok(())
    }
}
