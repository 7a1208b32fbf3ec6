//! Operands.

use std::borrow::Cow;
use std::fmt;

use llconv_ir::{Body, ConstId, GlobalId, TypeId, ValueKind as Kind};
use llconv_text::Excerpt;

use super::{Block, Constant, Function, Global, Instruction, Metadata, Param, Type};
use crate::Contents;

/// Anything that can be an operand. It displays as its type and then its name or contents, such as `i32 %x`.
#[derive(Clone, Copy)]
pub struct Value<'m> {
    pub(super) module: Contents<'m>,
    /// The function that it is local to.
    pub(super) function: Option<GlobalId>,
    pub(super) form: Form,
}

handle!(Value by function, form; debug as to_string);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Plain(llconv_ir::Value),
    /// Where metadata is expected. All metadata has this form.
    Wrapped(llconv_ir::Value),
    /// A number within a constant that stores its members packed, or as a splat.
    Lane(ConstId, usize),
}

/// What an operand is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ValueKind<'m> {
    /// The result of an instruction.
    Instruction(Instruction<'m>),
    /// A parameter of the function.
    Param(Param<'m>),
    /// A label.
    Block(Block<'m>),
    /// The address of a global.
    Global(Global<'m>),
    /// Any other constant, or inline assembly.
    Constant(Constant<'m>),
    /// An argument of the type `metadata`.
    Metadata(Metadata<'m>),
}

impl<'m> Value<'m> {
    /// An operand within `function`.
    pub(super) fn new(module: Contents<'m>, function: GlobalId, value: llconv_ir::Value) -> Value<'m> {
        let function = (value.is_local() || value.as_group().is_some()).then_some(function);
        Value { function, ..Value::constant(module, value) }
    }

    /// An operand that is the same in every function.
    pub(super) fn constant(module: Contents<'m>, value: llconv_ir::Value) -> Value<'m> {
        let is_plain = value.is_local() || value.is_constant();
        Value { module, function: None, form: if is_plain { Form::Plain(value) } else { Form::Wrapped(value) } }
    }

    pub(super) fn wrapped(self) -> Value<'m> {
        if let Form::Plain(value) = self.form { Value { form: Form::Wrapped(value), ..self } } else { self }
    }

    pub(super) fn home(self) -> Option<(Function<'m>, &'m Body)> {
        let function = Function { module: self.module, id: self.function? };
        Some((function, function.body()?))
    }

    fn plain(self) -> Option<llconv_ir::Value> {
        if let Form::Plain(value) = self.form { Some(value) } else { None }
    }

    /// What it is.
    pub fn kind(self) -> ValueKind<'m> {
        let module = self.module;
        let value = match self.form {
            Form::Plain(value) => value,
            Form::Wrapped(_) => return ValueKind::Metadata(Metadata::of_operand(self)),
            Form::Lane(id, lane) => return ValueKind::Constant(Constant { module, id, lane: Some(lane) }),
        };
        match (value.kind(), self.home()) {
            (Kind::Const(id), _) => ValueKind::Constant(Constant { module, id, lane: None }),
            (Kind::Global(id), _) => ValueKind::Global(Global { module, id }),
            (Kind::Inst(id), Some((function, body))) => ValueKind::Instruction(Instruction::new(function, body, id)),
            (Kind::Block(id), Some((function, body))) => ValueKind::Block(Block::new(function, body, id)),
            (Kind::Param(position), Some((function, _))) => {
                ValueKind::Param(Param { module, function: function.id, position: position as usize })
            }
            _ => unreachable!("a plain value is constant, or local to a function that has a body"),
        }
    }

    /// None for any other kind.
    pub fn as_instruction(self) -> Option<Instruction<'m>> {
        if let ValueKind::Instruction(instruction) = self.kind() { Some(instruction) } else { None }
    }

    /// None for any other kind.
    pub fn as_global(self) -> Option<Global<'m>> {
        if let ValueKind::Global(global) = self.kind() { Some(global) } else { None }
    }

    /// None for any other kind, a global included.
    pub fn as_constant(self) -> Option<Constant<'m>> {
        if let ValueKind::Constant(constant) = self.kind() { Some(constant) } else { None }
    }

    /// Its type. A global's is that of its address.
    pub fn ty(self) -> Type<'m> {
        let ir = self.module.ir;
        let id = match (self.form, self.home()) {
            (Form::Plain(value), Some((_, body))) => ir.type_in(body, value),
            (Form::Plain(value), None) => ir.type_of(value),
            (Form::Wrapped(_), _) => TypeId::METADATA,
            (Form::Lane(id, _), _) => ir.types.member(ir.constants[id].ty, 0).unwrap_or_default(),
        };
        Type { module: self.module, id }
    }

    /// Without the `%` or `@`. None if it only has a number, or is a constant.
    pub fn name(self) -> Option<Cow<'m, str>> {
        match self.home() {
            Some((_, body)) => super::name(body.name_of(self.plain()?)?),
            None => super::name(self.as_global()?.name_bytes()),
        }
    }

    /// As it displays, but without the type: `%x`, `%7`, `@main` or `42`.
    pub fn untyped(self) -> String {
        match self.form {
            Form::Plain(value) => self.module.print(self.function, Excerpt::Operand(value)),
            Form::Wrapped(value) => self.module.print(self.function, Excerpt::MetadataOperand(value)),
            Form::Lane(id, lane) => {
                let words = Constant { module: self.module, id, lane: Some(lane) }.bits().unwrap_or_default();
                self.module.print(None, Excerpt::Number(self.ty().id, &words))
            }
        }
    }

    /// Each instruction that has it as an operand or in a bundle, once, in the module's order.
    /// An instruction that only reaches it through a constant expression or metadata is not among them.
    pub fn users(self) -> impl Iterator<Item = Instruction<'m>> {
        let (module, value) = (self.module, self.plain());
        let local = self.home().zip(value).map(move |((function, body), value)| {
            module.links(function.id, body).users(value).map(move |id| Instruction::new(function, body, id))
        });
        let anywhere = value.filter(|value| value.is_constant()).map(move |value| module.constant_users(value));
        let anywhere = anywhere.into_iter().flatten().filter_map(move |(function, id)| {
            let function = Function { module, id: function };
            Some(Instruction::new(function, function.body()?, id))
        });
        local.into_iter().flatten().chain(anywhere)
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{} {}", self.ty(), self.untyped()))
    }
}
