//! Expansions of the intrinsics that access memory or compute addresses.

use llconv_ir::BinaryOp::*;
use llconv_ir::Predicate::*;
use llconv_ir::{Access, Align, CastOp, TypeId, Value};

use super::lowering::Lowering;
use crate::build::inline_asm::{Effects, call_assembly};
use crate::build::numbers::Numbers;
use crate::facts::intrinsics::IntrinsicFeature;

impl Lowering<'_, '_> {
    pub(super) fn memory(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        let packs = matches!(name, "masked.expandload" | "masked.compressstore");
        Some(match (name, arguments) {
            ("masked.load" | "masked.gather" | "masked.expandload", &[pointer, mask, default]) => self
                .for_active_lanes(pointer, mask, default, packs, |this, vector, lane, address, access| {
                    let element = this.module.types.scalar(ty);
                    let element = this.load(element, address, access);
                    this.insert_element(vector, element, lane)
                })?,
            ("masked.store" | "masked.scatter" | "masked.compressstore", &[vector, pointer, mask]) => self
                .for_active_lanes(pointer, mask, vector, packs, |this, vector, lane, address, access| {
                    let element = this.lane(vector, lane);
                    this.store(element, address, access);
                    vector
                })?,
            ("memcpy" | "memmove", &[to, from, count, volatile]) => {
                self.copy(to, from, count, volatile, name == "memmove")
            }
            // These must not become calls, which a volatile loop cannot.
            ("memcpy.inline" | "memset.inline", &[to, from, count, _]) => {
                let is_copy = name == "memcpy.inline";
                let native = self.module.as_u64(count).and_then(|_| self.native(name, ty, arguments));
                let volatile = self.module.int(TypeId::I1, 1);
                native.unwrap_or_else(|| {
                    if is_copy {
                        self.copy(to, from, count, volatile, false)
                    } else {
                        self.fill(to, from, count, volatile)
                    }
                })
            }
            ("memset" | "experimental.memset.pattern", &[to, element, count, volatile]) => {
                self.fill(to, element, count, volatile)
            }
            ("ptrmask", &[pointer, mask]) => self.mask_pointer(pointer, mask)?,
            ("load.relative", &[base, offset]) => {
                let entry = self.gep(TypeId::I8, base, &[offset]);
                let distance = self.load(TypeId::I32, entry, Access::plain(Align::from_bytes(4)));
                self.gep(TypeId::I8, base, &[distance])
            }
            ("init.trampoline", &[memory, _, _]) => {
                let returns = self.support.target().has(IntrinsicFeature::TrampolineResult);
                let adjusted =
                    self.native(name, if returns { self.type_of(memory) } else { TypeId::VOID }, arguments)?;
                if returns { adjusted } else { self.native("adjust.trampoline", ty, &[memory])? }
            }
            ("adjust.trampoline", &[memory]) if self.support.triple.is_x86() => memory,
            ("readsteadycounter", []) if self.support.triple.is_amdgpu() => {
                self.native("amdgcn.s.memrealtime", ty, &[])?
            }
            ("readsteadycounter", []) if self.support.triple.is_nvptx() => {
                call_assembly(self, ty, "mov.u64 $0, %globaltimer;", "=l", &[], Effects::Memory)
            }
            ("clear_cache", &[start, end]) => self.call_library("__clear_cache", ty, &[start, end])?,
            _ if name.starts_with("objc.") && !name.contains(".arc.") => {
                self.call_library(&name.replace('.', "_"), ty, arguments)?
            }
            ("setjmp" | "longjmp" | "sigsetjmp" | "siglongjmp", _) => self.call_library(name, ty, arguments)?,
            _ => return None,
        })
    }

    /// Threads a vector through `access` for each lane that the mask enables.
    fn for_active_lanes(
        &mut self,
        pointer: Value,
        mask: Value,
        mut vector: Value,
        packs: bool,
        access: impl Fn(&mut Self, Value, u32, Value, Access) -> Value,
    ) -> Option<Value> {
        let (ty, types) = (self.type_of(vector), &self.module.types);
        let (element, is_scattered) = (types.scalar(ty), types.lanes(self.type_of(pointer)).is_some());
        // A vector packs its elements, so only those that fill their bytes lie where an array's would.
        let bits = types.number_bits(element).unwrap_or(32);
        if !is_scattered && (bits < 8 || !bits.is_power_of_two()) {
            return None;
        }
        let align =
            if is_scattered { self.alignment } else { self.alignment.min(Align::from_bytes((bits / 8).into())?) };
        let mut index = self.module.int(TypeId::I32, 0);
        for (is_active, lane) in self.lanes_of(mask)?.into_iter().zip(0..) {
            if !packs {
                index = self.module.int(TypeId::I32, lane.into());
            }
            let (changed, [taken, skipped]) = self.when(is_active, |this| {
                let address =
                    if is_scattered { this.lane(pointer, lane) } else { this.gep(element, pointer, &[index]) };
                access(this, vector, lane, address, Access::plain(Some(align)))
            });
            if changed != vector {
                vector = self.phi(ty, &[(changed, taken), (vector, skipped)]).into();
            }
            if packs {
                let step = self.resize(is_active, TypeId::I32, false);
                index = self.binary(Add, index, step);
            }
        }
        Some(vector)
    }

    /// Runs `step` for each index below `count`.
    fn repeat(&mut self, count: Value, step: impl FnOnce(&mut Self, Value, Value)) -> Value {
        let count = self.resize(count, TypeId::I64, false);
        let (zero, is_empty) = (self.int_like(count, 0), self.cmp_with(Eq, count, 0));
        let (before, body, after) = (self.block(), self.new_block(), self.new_block());
        self.br_if(is_empty, after, body);
        self.enter(body);
        let index = self.phi(TypeId::I64, &[(zero, before)]);
        step(self, index.into(), count);
        let next = self.binary_with(Add, index.into(), 1);
        self.add_incoming(index, next, body);
        let is_done = self.cmp(Eq, next, count);
        self.br_if(is_done, after, body);
        self.enter(after);
        Value::ABSENT
    }

    fn unaligned(&self, volatile: Value) -> Access {
        Access { volatile: !self.module.is_zero(volatile), ..Access::plain(Some(Align::ONE)) }
    }

    fn copy(&mut self, to: Value, from: Value, count: Value, volatile: Value, may_overlap: bool) -> Value {
        let access = self.unaligned(volatile);
        let goes_backward = may_overlap.then(|| {
            let [to, from] = [to, from].map(|pointer| self.cast(CastOp::PtrToInt, pointer, TypeId::I64));
            self.cmp(Ugt, to, from)
        });
        self.repeat(count, |this, mut index, count| {
            if let Some(goes_backward) = goes_backward {
                let inverted = this.binary_with(Xor, index, -1);
                let from_end = this.binary(Add, count, inverted);
                index = this.select(goes_backward, from_end, index);
            }
            let [to, from] = [to, from].map(|pointer| this.gep(TypeId::I8, pointer, &[index]));
            let byte = this.load(TypeId::I8, from, access);
            this.store(byte, to, access);
        })
    }

    fn fill(&mut self, to: Value, element: Value, count: Value, volatile: Value) -> Value {
        let (ty, access) = (self.type_of(element), self.unaligned(volatile));
        self.repeat(count, |this, index, _| {
            let address = this.gep(ty, to, &[index]);
            this.store(element, address, access);
        })
    }

    /// Steps back by the bits that the mask clears, so that the result still points into the same object.
    fn mask_pointer(&mut self, pointer: Value, mask: Value) -> Option<Value> {
        let ty = self.type_of(pointer);
        let space = self.module.types.address_space(self.module.types.scalar(ty))?;
        let bits = self.support.layout.index_bits(space);
        let ints = self.ints_like(ty, bits);
        let (address, mask) = (self.cast(CastOp::PtrToInt, pointer, ints), self.resize(mask, ints, false));
        let masked = self.binary(And, address, mask);
        let distance = self.binary(Sub, masked, address);
        let moved = self.gep(TypeId::I8, pointer, &[distance]);
        Some(self.bitcast(moved, ty))
    }
}
