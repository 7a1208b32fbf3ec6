//! Instruction records that allocate or access memory.

use llconv_ir::{Access, Op, Ordering, RmwOp, StructBody, Type, TypeId};

use super::body::BodyDecoder;
use super::fields::Fields;
use super::instructions::Parts;
use super::types::address_space;
use crate::codes::function as code;
use crate::encoding::{ELEMENTWISE, alloca, decode_align};
use crate::error::{OrError, Result, unknown};

fn ordering(fields: &mut Fields<'_>) -> Result<Ordering> {
    fields.keyword("atomic ordering", Ordering::from_code)
}

impl BodyDecoder<'_> {
    fn pointee(&self, pointer: TypeId) -> Result<TypeId> {
        self.module.types.pointee(pointer).or_error("an access that needs a typed pointer, without one")
    }

    #[inline]
    fn access(&self, fields: &mut Fields<'_>, is_atomic: bool) -> Result<Access> {
        let plain = Access::plain(decode_align(fields.next()?)?);
        let access = if is_atomic {
            self.atomic_access(fields, plain)?
        } else {
            Access { volatile: fields.next()? != 0, ..plain }
        };
        fields.finish("a load or store").map(|()| access)
    }

    fn atomic_access(&self, fields: &mut Fields<'_>, plain: Access) -> Result<Access> {
        let (volatile, ordering) = (fields.next()? != 0, ordering(fields)?);
        Ok(Access { volatile, ordering, scope: self.tables.sync_scope(fields.next()?), ..plain })
    }

    /// Reads an operand that later records give with its type, and earlier ones as the pointee.
    fn push_accessed(&mut self, fields: &mut Fields<'_>, pointer: TypeId, is_typed: bool) -> Result<TypeId> {
        if is_typed { self.push_typed(fields) } else { self.push_value(fields).and_then(|()| self.pointee(pointer)) }
    }

    #[inline]
    pub(super) fn load(&mut self, code: u64, fields: &mut Fields<'_>) -> Result<Parts> {
        let (pointer, is_atomic) = (self.push_typed(fields)?, code == code::ATOMIC_LOAD);
        let is_explicit = fields.0.len() > if is_atomic { 4 } else { 2 };
        let ty = if is_explicit { self.tables.ty(fields.next()?)? } else { self.pointee(pointer)? };
        Ok((Op::Load(self.access(fields, is_atomic)?), ty, 0))
    }

    #[inline]
    pub(super) fn store(&mut self, code: u64, fields: &mut Fields<'_>) -> Result<Parts> {
        let first = self.push_typed(fields)?;
        if code == code::STORE_2_0 {
            self.push_value(fields)?;
        } else {
            self.push_accessed(fields, first, matches!(code, code::STORE | code::ATOMIC_STORE))?;
            self.operands.swap(0, 1);
        }
        let is_atomic = matches!(code, code::ATOMIC_STORE | code::ATOMIC_STORE_OLD);
        Ok((Op::Store(self.access(fields, is_atomic)?), TypeId::VOID, 0))
    }

    pub(super) fn allocation(&mut self, code: u64, fields: &mut Fields<'_>) -> Result<Parts> {
        let named = self.tables.ty(fields.next()?)?;
        // Up to 2.7 the count is an i32, and its type is left out.
        let _count_type = fields.take((fields.0.len() > 2).into())?;
        let count = self.value_of(fields.next()?)?;
        self.operands.push(count);
        let bits = fields.next()?;
        if code == code::MALLOC {
            return Ok((Op::Malloc { allocated: self.pointee(named)? }, named, 0));
        }
        let (allocated, ty) = if bits & alloca::EXPLICIT_TYPE == 0 {
            (self.pointee(named)?, named)
        } else {
            let space = fields.optional().map_or(Ok(self.tables.alloca_space), address_space)?;
            let pointee = self.module.typed_pointers.then_some(named);
            (named, self.module.scalar_id(Type::Pointer { pointee, space })?)
        };
        let align = decode_align(bits & 0x1f | (bits >> 8 & 7) << 5)?;
        let (inalloca, swifterror) = (bits & alloca::INALLOCA != 0, bits & alloca::SWIFTERROR != 0);
        fields.finish("an alloca")?;
        Ok((Op::Alloca { allocated, align, inalloca, swifterror }, ty, 0))
    }

    pub(super) fn fence(&mut self, fields: &mut Fields<'_>) -> Result<Parts> {
        let fence = Op::Fence { ordering: ordering(fields)?, scope: self.tables.sync_scope(fields.next()?) };
        fields.finish("a fence").map(|()| (fence, TypeId::VOID, 0))
    }

    pub(super) fn cmpxchg(&mut self, code: u64, fields: &mut Fields<'_>) -> Result<Parts> {
        let pointer = self.push_typed(fields)?;
        let mut ty = self.push_accessed(fields, pointer, code == code::CMPXCHG)?;
        self.push_value(fields)?;
        let mut access = self.atomic_access(fields, Access::plain(None))?;
        let failure = if fields.is_empty() { access.ordering.on_failure() } else { ordering(fields)? };
        // It became a pair when it could become weak.
        if !fields.is_empty() {
            ty = self.module.scalar_id(Type::Struct(StructBody { fields: [ty, TypeId::I1].into(), packed: false }))?;
        }
        let weak = fields.flag();
        access.align = decode_align(fields.or_zero())?;
        fields.finish("a cmpxchg")?;
        Ok((Op::CmpXchg { access, failure, weak }, ty, 0))
    }

    pub(super) fn atomic_rmw(&mut self, code: u64, fields: &mut Fields<'_>) -> Result<Parts> {
        let pointer = self.push_typed(fields)?;
        let ty = self.push_accessed(fields, pointer, code == code::ATOMIC_RMW)?;
        let word = fields.next()?;
        let op = RmwOp::from_code(word & !ELEMENTWISE).ok_or_else(|| unknown("atomicrmw operation", word))?;
        let mut access = self.atomic_access(fields, Access::plain(None))?;
        access.align = decode_align(fields.or_zero())?;
        fields.finish("an atomicrmw")?;
        Ok((Op::AtomicRmw { op, access, elementwise: word & ELEMENTWISE != 0 }, ty, 0))
    }
}
