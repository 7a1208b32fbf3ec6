//! What expansions are written with. They use the newest names and arguments, and may call other intrinsics.

use std::ops::{Deref, DerefMut};

use llconv_ir::{Access, Align, BlockId, Builder, Flags, InstId, Release, TypeId, Value};

use super::LIBRARY_CALL;
use super::declarations::{declaration_for, fit_arguments};
use super::history::{self, Arguments};
use super::support::Support;
use crate::Log;
use crate::build::library::call_library;
use crate::build::numbers::{Numbers, is_expandable};

/// Each expansion gives the call's value, anything for `void`, or None if it cannot be done.
pub(super) struct Lowering<'a, 'b> {
    b: &'a mut Builder<'b>,
    pub(super) log: &'a mut Log,
    pub(super) support: &'a Support,
    /// Those of the call being expanded.
    pub(super) era: Release,
    pub(super) flags: Flags,
    pub(super) alignment: Align,
}

impl<'b> Deref for Lowering<'_, 'b> {
    type Target = Builder<'b>;

    fn deref(&self) -> &Builder<'b> {
        self.b
    }
}

impl<'b> DerefMut for Lowering<'_, 'b> {
    fn deref_mut(&mut self) -> &mut Builder<'b> {
        self.b
    }
}

impl<'a, 'b> Lowering<'a, 'b> {
    pub(super) fn new(
        b: &'a mut Builder<'b>,
        log: &'a mut Log,
        support: &'a Support,
        call: InstId,
        era: Release,
        arguments: &Arguments,
    ) -> Self {
        let is_pointer = |&position: &usize| {
            let types = &b.module.types;
            types.address_space(types.scalar(b.type_of(arguments.values[position]))).is_some()
        };
        let alignments =
            (0..arguments.values.len()).filter(is_pointer).map(|at| arguments.alignment(b.module, at).unwrap_or(1));
        let alignment = alignments.min().and_then(Align::from_bytes).unwrap_or(Align::ONE);
        Lowering { era, flags: b.body[call].flags, alignment, b, log, support }
    }

    pub(super) fn expand(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        let mut types = arguments.iter().map(|&argument| self.type_of(argument)).chain([ty]);
        if !types.all(|ty| is_expandable(&self.module.types, ty)) {
            return None;
        }
        let families = [
            Self::hint,
            Self::integer,
            Self::float,
            Self::vector,
            Self::memory,
            Self::constrained,
            Self::float_environment,
            Self::predicated,
        ];
        families.into_iter().find_map(|family| family(self, name, ty, arguments))
    }

    /// Calls an intrinsic, or expands it if the target needs that.
    pub(super) fn intrinsic(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        let params: Vec<TypeId> = arguments.iter().map(|&argument| self.type_of(argument)).collect();
        let (support, types) = (self.support, &self.module.types);
        match support.accepts(types, name, ty, &params) && !support.changes_meaning(types, name, &params) {
            true => self.native(name, ty, arguments).or_else(|| self.expand(name, ty, arguments)),
            false => self.expand(name, ty, arguments).or_else(|| self.native(name, ty, arguments)),
        }
    }

    /// As [`Lowering::intrinsic`], with the type of the first argument for a result.
    pub(super) fn like_first(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        self.intrinsic(name, self.type_of(*arguments.first()?), arguments)
    }

    pub(super) fn native(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        let (mut arguments, target) = (Arguments::plain(arguments.iter().copied()), self.support.target());
        if !history::survives(self.module, name, Release::LATEST, target, &arguments) {
            return None;
        }
        history::reshape(self.module, name, Release::LATEST, target, &mut arguments);
        let params: Vec<TypeId> = arguments.values.iter().map(|&argument| self.type_of(argument)).collect();
        let (name, function_type) = declaration_for(self.module, name, ty, &params, target)?;
        let callee = self.module.declare_intrinsic(&name, function_type);
        fit_arguments(self, function_type, &mut arguments.values);
        let call = self.call(function_type, callee.into(), &arguments.values);
        Some(self.bitcast(call.into(), ty))
    }

    pub(super) fn stack_slot(&mut self, ty: TypeId) -> Value {
        let space = self.support.layout.alloca_space;
        self.in_entry_block(|b| b.alloca(ty, None, space))
    }

    /// Hides a value from the optimiser.
    pub(super) fn through_memory(&mut self, value: Value) -> Value {
        let (ty, access) = (self.type_of(value), Access { volatile: true, ..Access::plain(None) });
        let slot = self.stack_slot(ty);
        self.store(value, slot, access);
        self.load(ty, slot, access)
    }

    /// Calls the intrinsic on each lane.
    pub(super) fn scalarize(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        let (count, scalar) = (self.lane_count(ty)?, self.module.types.scalar(ty));
        let results = (0..count).map(|lane| {
            let arguments: Vec<Value> = arguments.iter().map(|&argument| self.lane(argument, lane)).collect();
            self.intrinsic(name, scalar, &arguments)
        });
        let results: Vec<Value> = results.collect::<Option<_>>()?;
        Some(self.build_vector(ty, &results))
    }

    /// Emits `then` so that it runs only if the condition holds. Returns its value and the two blocks that lead on.
    pub(super) fn when(&mut self, condition: Value, then: impl FnOnce(&mut Self) -> Value) -> (Value, [BlockId; 2]) {
        let (before, taken, after) = (self.block(), self.new_block(), self.new_block());
        self.br_if(condition, taken, after);
        self.enter(taken);
        let value = then(self);
        let taken = self.block();
        self.br(after);
        self.enter(after);
        (value, [taken, before])
    }

    pub(super) fn call_library(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        let result = call_library(self, name, ty, arguments)?;
        self.log.applied(&LIBRARY_CALL);
        self.support.consumer().note_library_call(self.log, name);
        Some(result)
    }
}
