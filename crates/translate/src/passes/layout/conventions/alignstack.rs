//! `alignstack` on the arguments of AArch64 and Arm, for back ends from before parameters could have it.
//!
//! Clang puts it on each array of floats or vectors. It matters only once the vector registers are taken.

use llconv_ir::AttributeKind::{AlignStack, ByVal, InReg, Nest, StructRet, SwiftError, SwiftSelf};
use llconv_ir::{Payload, Place, Type, TypeId};

use super::signature::{Slot, Unbridged};
use super::stack::Arguments;
use crate::facts::conventions::{AARCH64_REGISTERS, ARM_VECTOR_BYTES};

const MISALIGNED: Unbridged = Unbridged("a value with `alignstack` on the stack");
const WORD: u64 = 8;
const STACK_ALIGNMENT: u64 = 16;

impl Arguments<'_> {
    /// Padding that gives each argument the alignment that it asks for. None if all have it anyway.
    pub(super) fn on_aarch64(&mut self, packs_stack: bool) -> Result<Option<Vec<Slot>>, Unbridged> {
        let (types, attributes) = (&self.module.types, &self.module.attributes);
        let find =
            |position, kind| attributes.find(attributes[self.signature.attributes].get(Place::Param(position)), kind);
        let Some(last) = (0..self.types.len()).rfind(|&position| find(position, AlignStack).is_some()) else {
            return Ok(None);
        };
        // The free registers for integers, and for floats and vectors.
        let (mut free, mut offset, mut slots) = ([AARCH64_REGISTERS; 2], Some(0u64), Vec::new());
        for (position, &ty) in self.types.iter().enumerate().take(last + 1) {
            let (element, count) = if let Type::Array { element, len } = types[ty] { (element, len) } else { (ty, 1) };
            let layout = self.layouts.of(types, element).ok_or(MISALIGNED)?;
            let is_float = matches!(types[element], Type::Float(_) | Type::Vector { .. });
            let natural = layout.align.bytes().clamp(if packs_stack { 1 } else { WORD }, STACK_ALIGNMENT);
            let wanted = match find(position, AlignStack) {
                Some(&Payload::Int(bytes)) => bytes.clamp(if packs_stack { 1 } else { WORD }, STACK_ALIGNMENT),
                _ => natural,
            };
            let is_pair = !is_float && layout.size > WORD;
            let (free, needed) = (&mut free[usize::from(is_float)], count.saturating_mul(1 + u64::from(is_pair)));
            *free -= *free % 2 * u64::from(is_pair);
            let is_odd = types.struct_body(element).is_some() || layout.size > STACK_ALIGNMENT;
            if [StructRet, Nest, SwiftSelf, SwiftError].into_iter().any(|kind| find(position, kind).is_some()) {
                // It has a register of its own.
            } else if is_odd || [ByVal, InReg].into_iter().any(|kind| find(position, kind).is_some()) {
                offset = None;
                *free *= u64::from(!is_odd);
            } else if needed <= *free {
                *free -= needed;
            } else {
                let (old, new) =
                    (offset.map(|it| it.next_multiple_of(natural)), offset.map(|it| it.next_multiple_of(wanted)));
                if wanted != natural && (offset.is_none() || old != new) {
                    if !is_float || new.zip(offset).is_none_or(|(new, offset)| new != offset + WORD || wanted < natural)
                    {
                        return Err(MISALIGNED);
                    }
                    // The registers that are left stay unused, and then one word of the stack.
                    slots.extend((0..=*free).map(|_| Slot::Padding(TypeId::DOUBLE)));
                }
                let size = layout.size.saturating_mul(count) % STACK_ALIGNMENT;
                *free = 0;
                offset = new.map(|new| new + if packs_stack { size } else { size.next_multiple_of(WORD) });
            }
            slots.push(Slot::Whole(position));
        }
        slots.extend((last + 1..self.types.len()).map(Slot::Whole));
        let is_variadic_definition = self.signature.fixed.is_some() && !self.signature.is_call;
        match slots.len() > self.types.len() {
            true if is_variadic_definition => Err(MISALIGNED),
            is_padded => Ok(is_padded.then_some(slots)),
        }
    }

    /// On 32-bit Arm, Clang asks only of a struct that the program aligns beyond its members.
    pub(super) fn on_arm(&mut self) -> Result<(), Unbridged> {
        let (types, attributes, mut bytes) = (&self.module.types, &self.module.attributes, 0u64);
        for (position, &ty) in self.types.iter().enumerate() {
            let Some(layout) = self.layouts.of(types, ty) else { continue };
            bytes = bytes.saturating_add(layout.size.saturating_add(WORD - 1) / WORD * WORD);
            let set = attributes[self.signature.attributes].get(Place::Param(position));
            let is_moved =
                matches!(attributes.find(set, AlignStack), Some(&Payload::Int(it)) if it > layout.align.bytes());
            if is_moved && bytes > ARM_VECTOR_BYTES {
                return Err(MISALIGNED);
            }
        }
        Ok(())
    }
}
