//! The ways from a module to its parts.

use std::borrow::Cow;

use llconv_ir::Type as IrType;

use super::{Function, Global, Metadata, Type};
use crate::Contents;

impl<'m> Contents<'m> {
    /// The variables, functions, aliases and ifuncs, each kind in order.
    pub fn globals(self) -> impl Iterator<Item = Global<'m>> {
        self.ir.globals.order().iter().map(move |&id| Global { module: self, id })
    }

    /// The global of this name, which has no `@`.
    pub fn global(self, name: impl AsRef<[u8]>) -> Option<Global<'m>> {
        self.ir.globals.find(name.as_ref()).map(|id| Global { module: self, id })
    }

    /// The functions, defined or only declared, in order.
    pub fn functions(self) -> impl Iterator<Item = Function<'m>> {
        self.globals().filter_map(Global::as_function)
    }

    /// The function of this name, which has no `@`.
    pub fn function(self, name: impl AsRef<[u8]>) -> Option<Function<'m>> {
        self.global(name)?.as_function()
    }

    /// The types that have a [name](Type::name). After a translation, some may have no use left.
    pub fn named_types(self) -> impl Iterator<Item = Type<'m>> {
        let types = &self.ir.types;
        let structs = types.ids().filter(|&id| matches!(&types[id], IrType::Named { name, .. } if !name.is_empty()));
        structs.chain(self.ir.type_names.iter().map(|&(_, id)| id)).map(move |id| Type { module: self, id })
    }

    /// Each list such as `!llvm.module.flags`, with its name, which has no `!`.
    pub fn named_metadata(self) -> impl Iterator<Item = (Cow<'m, str>, Vec<Metadata<'m>>)> {
        self.ir.metadata.named.iter().map(move |named| {
            let nodes = named.operands.iter().flatten().map(|&id| Metadata::new(self, id));
            (String::from_utf8_lossy(&named.name), nodes.collect())
        })
    }

    /// The assembly outside any function. Empty if there is none.
    pub fn module_asm(self) -> Vec<u8> {
        self.ir.asm.iter().flat_map(|fragment| &fragment.text).copied().collect()
    }
}
