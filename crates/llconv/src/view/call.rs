//! What only calls have.

use std::borrow::Cow;
use std::fmt;

use llconv_ir::{CallInfo, CallParts, Place};

use super::function::convention_name;
use super::{Attribute, Instruction, Type, Value};

/// A `call`, `invoke` or `callbr`.
#[derive(Clone, Copy)]
pub struct Call<'m> {
    instruction: Instruction<'m>,
    info: &'m CallInfo,
    parts: CallParts<'m>,
}

impl<'m> Call<'m> {
    pub(super) fn of(instruction: Instruction<'m>) -> Option<Call<'m>> {
        let Instruction { module, body, id, .. } = instruction;
        Some(Call { instruction, info: body[id].op.call()?, parts: body.call_parts(id, &module.ir.types)? })
    }

    fn value(self, value: llconv_ir::Value) -> Value<'m> {
        Value::new(self.instruction.module, self.instruction.function, value)
    }

    fn attributes_at(self, place: Place) -> Vec<Attribute<'m>> {
        let module = self.instruction.module;
        Attribute::all_of(module, module.ir.attributes[self.info.attributes].get(place))
    }

    /// A function, inline assembly, or any other pointer.
    pub fn callee(self) -> Value<'m> {
        self.value(self.parts.callee)
    }

    /// The signature that it calls with, which need not be the callee's own.
    pub fn function_type(self) -> Type<'m> {
        Type { module: self.instruction.module, id: self.info.function_type }
    }

    /// In order.
    pub fn arguments(self) -> impl Iterator<Item = Value<'m>> {
        self.instruction.operands().skip(1).take(self.parts.arguments.len())
    }

    /// Those of the call as a whole. The callee has its own.
    pub fn attributes(self) -> Vec<Attribute<'m>> {
        self.attributes_at(Place::Function)
    }

    /// Those of what it returns.
    pub fn result_attributes(self) -> Vec<Attribute<'m>> {
        self.attributes_at(Place::Result)
    }

    /// Those of the argument at this position, counted from 0.
    pub fn argument_attributes(self, position: usize) -> Vec<Attribute<'m>> {
        self.attributes_at(Place::Param(position))
    }

    /// As [`Function::calling_convention`](super::Function::calling_convention).
    pub fn calling_convention(self) -> Cow<'static, str> {
        convention_name(self.info.convention, self.instruction.module.ir.release)
    }

    /// Each operand bundle's tag, such as `funclet`, and its operands.
    pub fn bundles(self) -> impl Iterator<Item = (Cow<'m, str>, Vec<Value<'m>>)> {
        let Instruction { module, body, .. } = self.instruction;
        self.parts.bundles.iter().filter_map(|bundle| bundle.as_group()).map(move |group| {
            let operands = body.group_operands(group).iter().map(|&operand| self.value(operand));
            (String::from_utf8_lossy(&module.ir.bundle_tags[body.groups[group].tag as usize]), operands.collect())
        })
    }
}

impl fmt::Debug for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Call").field(&self.to_string()).finish()
    }
}

impl fmt::Display for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.instruction.fmt(f)
    }
}
