//! Functions and their parameters.

use std::borrow::Cow;
use std::fmt;

use llconv_ir::{Body, CallingConv, GlobalId, Place, Release, TypeId};

use super::{Attribute, Block, Global, Instruction, Type, Value};
use crate::Contents;

/// A function of a module. It displays as its definition or declaration.
#[derive(Clone, Copy)]
pub struct Function<'m> {
    pub(crate) module: Contents<'m>,
    pub(crate) id: GlobalId,
}

handle!(Function by id; debug as name);

pub(super) fn convention_name(convention: CallingConv, release: Release) -> Cow<'static, str> {
    match convention.keyword(release) {
        _ if convention == CallingConv::C => "ccc".into(),
        Some(keyword) => keyword.into(),
        None => format!("cc{}", u32::from(convention.0)).into(),
    }
}

impl<'m> Function<'m> {
    /// For what all globals have: linkage, attributes, attachments, a location and more.
    pub fn as_global(self) -> Global<'m> {
        Global { module: self.module, id: self.id }
    }

    pub(super) fn body(self) -> Option<&'m Body> {
        self.as_global().ir().body()
    }

    fn signature(self) -> (TypeId, &'m [TypeId], bool) {
        self.module.ir.types.signature(self.as_global().ir().value_type).unwrap_or_default()
    }

    fn attributes_at(self, place: Place) -> Vec<Attribute<'m>> {
        let list = self.as_global().ir().function().map(|function| function.attributes).unwrap_or_default();
        Attribute::all_of(self.module, self.module.ir.attributes[list].get(place))
    }

    /// Without the `@`. Empty if it has none.
    pub fn name(self) -> Cow<'m, str> {
        self.as_global().name()
    }

    /// Whether it has no body.
    pub fn is_declaration(self) -> bool {
        self.as_global().is_declaration()
    }

    /// The type that it returns.
    pub fn result_type(self) -> Type<'m> {
        Type { module: self.module, id: self.signature().0 }
    }

    /// The attributes of what it returns.
    pub fn result_attributes(self) -> Vec<Attribute<'m>> {
        self.attributes_at(Place::Result)
    }

    /// Its parameters, also if it is only declared.
    pub fn params(self) -> impl ExactSizeIterator<Item = Param<'m>> {
        (0..self.signature().1.len()).map(move |position| Param { module: self.module, function: self.id, position })
    }

    /// Whether it takes more arguments than it has parameters.
    pub fn is_vararg(self) -> bool {
        self.signature().2
    }

    /// Such as `ccc`, `fastcc` or `ptx_kernel`, or `cc` and a number if its release has no word for it.
    pub fn calling_convention(self) -> Cow<'static, str> {
        let convention = self.as_global().ir().function().map(|function| function.convention);
        convention_name(convention.unwrap_or_default(), self.module.ir.release)
    }

    /// What unwinding calls for it. Before 3.7 each `landingpad` has that as its first operand.
    pub fn personality(self) -> Option<Value<'m>> {
        Some(Value::constant(self.module, self.as_global().ir().function()?.personality?))
    }

    /// Its blocks, the entry first.
    pub fn blocks(self) -> impl DoubleEndedIterator<Item = Block<'m>> {
        let of_body = move |body: &'m Body| body.layout.iter().map(move |&id| Block::new(self, body, id));
        self.body().into_iter().flat_map(of_body)
    }

    /// The instructions of all its blocks, in order. Debug records are no instructions.
    pub fn instructions(self) -> impl Iterator<Item = Instruction<'m>> {
        self.blocks().flat_map(Block::instructions)
    }
}

impl fmt::Display for Function<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_global().fmt(f)
    }
}

/// A parameter of a function. It displays as its type, and its name if the function has a body.
#[derive(Clone, Copy)]
pub struct Param<'m> {
    pub(super) module: Contents<'m>,
    pub(super) function: GlobalId,
    pub(super) position: usize,
}

handle!(Param by function, position; debug as to_string);

impl<'m> Param<'m> {
    /// The function that has it.
    pub fn function(self) -> Function<'m> {
        Function { module: self.module, id: self.function }
    }

    /// Counted from 0.
    pub fn position(self) -> usize {
        self.position
    }

    /// Its type.
    pub fn ty(self) -> Type<'m> {
        Type { module: self.module, id: self.function().signature().1[self.position] }
    }

    /// Such as `byval` or `zeroext`.
    pub fn attributes(self) -> Vec<Attribute<'m>> {
        self.function().attributes_at(Place::Param(self.position))
    }

    /// As an operand. None if the function has no body.
    pub fn as_value(self) -> Option<Value<'m>> {
        self.function().body().map(|_| Value::new(self.module, self.function, llconv_ir::Value::param(self.position)))
    }
}

impl fmt::Display for Param<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.as_value() {
            Some(value) => value.fmt(f),
            None => self.ty().fmt(f),
        }
    }
}
