//! Variables, functions, aliases and ifuncs.

use std::borrow::Cow;
use std::fmt;

use llconv_ir::{GlobalId, GlobalKind as Kind};
use llconv_text::Excerpt;

use super::{Attribute, Function, Location, Metadata, Type, Value};
use crate::Contents;

/// Whatever has an `@`. It displays as its definition or declaration.
#[derive(Clone, Copy)]
pub struct Global<'m> {
    pub(super) module: Contents<'m>,
    pub(super) id: GlobalId,
}

handle!(Global by id; debug as name);

/// What a global is, with what only that kind has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GlobalKind<'m> {
    /// A `global` or `constant`.
    #[non_exhaustive]
    Variable {
        /// None for a declaration.
        initializer: Option<Value<'m>>,
        /// Whether it is never written.
        is_constant: bool,
    },
    /// A function, defined or only declared.
    Function(Function<'m>),
    /// An alias of this value.
    Alias(Value<'m>),
    /// An ifunc with this resolver.
    IFunc(Value<'m>),
}

impl<'m> Global<'m> {
    pub(super) fn ir(self) -> &'m llconv_ir::Global {
        &self.module.ir.globals[self.id]
    }

    /// What it is.
    pub fn kind(self) -> GlobalKind<'m> {
        let value = |value| Value::constant(self.module, value);
        match self.ir().kind {
            Kind::Variable(ref variable) => {
                GlobalKind::Variable { initializer: variable.initializer.map(value), is_constant: variable.constant }
            }
            Kind::Function(_) => GlobalKind::Function(Function { module: self.module, id: self.id }),
            Kind::Alias(target) => GlobalKind::Alias(value(target)),
            Kind::IFunc(resolver) => GlobalKind::IFunc(value(resolver)),
        }
    }

    /// None for any other kind.
    pub fn as_function(self) -> Option<Function<'m>> {
        self.ir().function().map(|_| Function { module: self.module, id: self.id })
    }

    /// Its address, as an operand.
    pub fn as_value(self) -> Value<'m> {
        Value::constant(self.module, self.id.into())
    }

    /// Without the `@`. Empty if it has none.
    pub fn name(self) -> Cow<'m, str> {
        String::from_utf8_lossy(self.name_bytes())
    }

    /// The name as the module has it, which need not be UTF-8.
    pub fn name_bytes(self) -> &'m [u8] {
        self.ir().name()
    }

    /// The type of what is at its address: a variable's contents, or a function's signature.
    pub fn value_type(self) -> Type<'m> {
        Type { module: self.module, id: self.ir().value_type }
    }

    /// Whether another module must define it.
    pub fn is_declaration(self) -> bool {
        self.ir().is_declaration()
    }

    /// Such as `external`, `internal` or `linkonce_odr`.
    pub fn linkage(self) -> &'static str {
        self.ir().linkage.keyword()
    }

    /// `default`, `hidden` or `protected`.
    pub fn visibility(self) -> &'static str {
        self.ir().visibility.keyword()
    }

    /// Whether each thread has its own.
    pub fn is_thread_local(self) -> bool {
        self.ir().thread_local.is_some()
    }

    /// In bytes, if it is stated.
    pub fn alignment(self) -> Option<u64> {
        self.ir().align.map(|align| align.bytes())
    }

    /// The section that it asks for.
    pub fn section(self) -> Option<Cow<'m, str>> {
        super::name(&self.ir().section)
    }

    /// The name of its comdat.
    pub fn comdat(self) -> Option<Cow<'m, str>> {
        self.ir().comdat.map(|id| String::from_utf8_lossy(&self.module.ir.comdats[id].name))
    }

    /// Those of a variable, or of a function as a whole.
    pub fn attributes(self) -> Vec<Attribute<'m>> {
        let set = match &self.ir().kind {
            Kind::Variable(variable) => variable.attributes,
            Kind::Function(function) => self.module.ir.attributes[function.attributes].function,
            Kind::Alias(_) | Kind::IFunc(_) => return Vec::new(),
        };
        Attribute::all_of(self.module, set)
    }

    /// The metadata that is attached to it, each with its kind, such as `dbg`.
    pub fn attachments(self) -> impl Iterator<Item = (Cow<'m, str>, Metadata<'m>)> {
        Metadata::attached(self.module, &self.ir().attachments)
    }

    /// Where the source defines it, if there is debug info.
    pub fn location(self) -> Option<Location<'m>> {
        Location::of_global(self)
    }
}

impl fmt::Display for Global<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.module.print(None, Excerpt::Global(self.id)))
    }
}
