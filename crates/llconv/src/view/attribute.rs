//! Attributes of functions, calls, parameters and variables.

use std::borrow::Cow;
use std::fmt;

use llconv_ir::{Attribute as Ir, AttributeKind, AttributeSetId, Payload};
use llconv_text::Excerpt;

use super::Type;
use crate::Contents;

/// An attribute. It displays with its argument, such as `memory(argmem: read)` or `"target-cpu"="sm_90"`.
#[derive(Clone, Copy)]
pub struct Attribute<'m> {
    module: Contents<'m>,
    ir: &'m Ir,
}

handle!(Attribute by ir; debug as to_string);

impl<'m> Attribute<'m> {
    /// In the order of text.
    pub(super) fn all_of(module: Contents<'m>, set: AttributeSetId) -> Vec<Attribute<'m>> {
        llconv_text::attributes_in_order(module.ir, set).into_iter().map(|ir| Attribute { module, ir }).collect()
    }

    /// LLVM's word, such as `nounwind` or `align`, or the key of a string attribute.
    pub fn name(self) -> Cow<'m, str> {
        match self.ir {
            Ir::Known(kind, _) => kind.keyword().into(),
            Ir::String { key, .. } => String::from_utf8_lossy(key),
        }
    }

    /// The value of a string attribute, which may be empty. None for LLVM's own words.
    pub fn string_value(self) -> Option<Cow<'m, str>> {
        if let Ir::String { value, .. } = self.ir { Some(String::from_utf8_lossy(value)) } else { None }
    }

    /// The argument of `align`, `alignstack`, `dereferenceable` or `dereferenceable_or_null`.
    pub fn bytes(self) -> Option<u64> {
        use AttributeKind::*;
        match *self.ir {
            Ir::Known(Align | AlignStack | Dereferenceable | DereferenceableOrNull, Payload::Int(bytes)) => Some(bytes),
            _ => None,
        }
    }

    /// The argument of `byval`, `sret`, `elementtype` and the like, where the release states it.
    pub fn ty(self) -> Option<Type<'m>> {
        if let Ir::Known(_, Payload::Type(id)) = *self.ir { Some(Type { module: self.module, id }) } else { None }
    }
}

impl fmt::Display for Attribute<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.module.print(None, Excerpt::Attribute(self.ir)))
    }
}
