//! Instructions that describe memory get padded types. Whole aggregates are loaded and stored member by member.

use llconv_ir::{Access, Align, Builder, Edit, InstId, Op, TypeId, Value, limits};

use super::{Padder, is_aggregate};

impl Padder {
    pub(super) fn pad_instruction(&mut self, b: &mut Builder<'_>, id: InstId) -> Option<Edit> {
        let mut op = b.body[id].op;
        match &mut op {
            Op::Gep { source } => self.pad_indices(b.module, source, b.body.operands_mut(id)),
            Op::Alloca { allocated, align, .. }
                if is_aggregate(&b.module.types, *allocated) || b.module.as_u64(b.operand(id, 0)) != Some(1) =>
            {
                if self.moves(&b.module.types, *allocated) {
                    *align = align.or(Some(self.change.old.of(&b.module.types, *allocated)?.preferred_align));
                    *allocated = self.pad(b.module.types_mut(), *allocated);
                }
            }
            Op::Load(access) if self.moves_within(&b.module.types, b.body[id].ty) => {
                let whole =
                    self.load(b, b.body[id].ty, b.operand(id, 0), *access, &mut { limits::EXPANDED_MEMBERS })?;
                return Some(b.replace(id, whole));
            }
            Op::Store(access) if self.moves_within(&b.module.types, b.type_of(b.operand(id, 0))) => {
                self.store(b, b.operand(id, 0), b.operand(id, 1), *access, &mut { limits::EXPANDED_MEMBERS })?;
                return Some(Edit::Done);
            }
            op => op
                .call_mut()
                .into_iter()
                .for_each(|call| call.attributes = self.pad_attributes(b.module, call.attributes)),
        }
        b.body[id].op = op;
        Some(Edit::Keep)
    }

    /// The address of each member of an aggregate under the old layout, and how to access it.
    fn places(
        &mut self,
        b: &mut Builder<'_>,
        ty: TypeId,
        pointer: Value,
        access: Access,
        budget: &mut u32,
    ) -> Option<Vec<(Value, Access)>> {
        let (types, old) = (&b.module.types, &mut self.change.old);
        let count = types.member_count(ty)?;
        *budget = budget.checked_sub(count.try_into().ok()?)?;
        let align = access.align.or(old.of(types, ty).map(|layout| layout.align))?;
        let stride = types.member(ty, 0).and_then(|element| old.of(types, element)).map_or(0, |layout| layout.size);
        let offsets = old.field_offsets(types, ty).unwrap_or_else(|| (0..count).map(|index| index * stride).collect());
        let place = |offset: u64| {
            let align = Align::from_log2(align.log2().min(offset.trailing_zeros().into()));
            let offset = b.module.int(TypeId::I64, offset as i64);
            (b.gep(TypeId::I8, pointer, &[offset]), Access { align, ..access })
        };
        Some(offsets.into_iter().take(count as usize).map(place).collect())
    }

    fn load(
        &mut self,
        b: &mut Builder<'_>,
        ty: TypeId,
        pointer: Value,
        access: Access,
        budget: &mut u32,
    ) -> Option<Value> {
        if !self.moves_within(&b.module.types, ty) {
            return Some(b.load(ty, pointer, access));
        }
        let mut members = Vec::new();
        for ((pointer, access), index) in self.places(b, ty, pointer, access, budget)?.into_iter().zip(0..) {
            members.push(self.load(b, b.module.types.member(ty, index)?, pointer, access, budget)?);
        }
        Some(b.build_aggregate(ty, &members))
    }

    fn store(
        &mut self,
        b: &mut Builder<'_>,
        value: Value,
        pointer: Value,
        access: Access,
        budget: &mut u32,
    ) -> Option<()> {
        let ty = b.type_of(value);
        if !self.moves_within(&b.module.types, ty) {
            b.store(value, pointer, access);
            return Some(());
        }
        for ((pointer, access), index) in self.places(b, ty, pointer, access, budget)?.into_iter().zip(0..) {
            let member = b.extract_value(value, index);
            self.store(b, member, pointer, access, budget)?;
        }
        Some(())
    }
}
