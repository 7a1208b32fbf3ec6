//! The intrinsics that read and set the floating-point environment, as calls to the C library.

use llconv_ir::{Access, Align, CastOp, Predicate, TypeId, Value};

use super::lowering::Lowering;
use crate::facts::back_ends::{has_c_library, int_type};
use crate::facts::float_environment::{default_environment, has_environment, rounding_modes};

/// LLVM's number for rounding to nearest, and for a mode that it has no number for.
const TO_NEAREST: i64 = 1;
const UNKNOWN_MODE: i64 = -1;

impl Lowering<'_, '_> {
    pub(super) fn float_environment(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        let (triple, (verb, part)) = (self.support.triple, name.split_once('.')?);
        let int = int_type(triple);
        match (verb, part, arguments) {
            ("get", "rounding", []) if !has_environment(triple) => Some(self.module.int(ty, TO_NEAREST)),
            _ if !has_environment(triple) || !has_c_library(triple) => None,
            ("get", "rounding", []) => {
                let modes = rounding_modes(triple)?.iter().copied().zip(0..);
                let mode = self.call_library("fegetround", int, &[])?;
                Some(self.look_up(mode, modes, ty))
            }
            ("set", "rounding", &[mode]) => {
                let mode = self.look_up(mode, (0..).zip(rounding_modes(triple)?.iter().copied()), int);
                self.call_library("fesetround", int, &[mode])
            }
            ("get", "fpenv" | "fpmode", []) => {
                // The library may fill only a part.
                let zero = self.module.zero(ty);
                let slot = self.state_in_memory(zero);
                self.call_with_state("get", part, slot)?;
                Some(self.load(ty, slot, Access::plain(Some(Align::ONE))))
            }
            ("set", "fpenv" | "fpmode", &[state]) => {
                let slot = self.state_in_memory(state);
                self.call_with_state("set", part, slot)
            }
            ("reset", "fpenv" | "fpmode", []) => {
                let bits = self.support.layout.pointer_bits(0);
                let word = self.module.types_mut().int(bits);
                let address = self.module.int(word, default_environment(triple)?);
                let pointer = self.module.pointer_to(TypeId::I8, 0);
                let default = self.cast(CastOp::IntToPtr, address, pointer);
                self.call_with_state("set", part, default)
            }
            _ => None,
        }
    }

    fn look_up(&mut self, key: Value, pairs: impl Iterator<Item = (i64, i64)>, ty: TypeId) -> Value {
        let unknown = self.module.int(ty, UNKNOWN_MODE);
        pairs.fold(unknown, |otherwise, (listed, value)| {
            let (is_listed, value) = (self.cmp_with(Predicate::Eq, key, listed), self.module.int(ty, value));
            self.select(is_listed, value, otherwise)
        })
    }

    fn state_in_memory(&mut self, state: Value) -> Value {
        let slot = self.stack_slot(self.type_of(state));
        self.store(state, slot, Access::plain(Some(Align::ONE)));
        slot
    }

    fn call_with_state(&mut self, verb: &str, part: &str, state: Value) -> Option<Value> {
        let (name, state) = (format!("fe{verb}{}", part.trim_start_matches("fp")), self.pointing_to(state, TypeId::I8));
        self.call_library(&name, int_type(self.support.triple), &[state])
    }
}
