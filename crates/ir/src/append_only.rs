//! The module as a rewrite of a body has it: to read and to add to, but not to change.

use std::mem;
use std::ops::Deref;

use crate::{Attributes, Constants, GlobalId, Module, TypeId, Types, Value};

/// Since it changes nothing that exists, each thread can have one over the same module.
/// Such a one shows no assembly, comdats or named metadata, and lists only the globals that were added to it.
pub struct AppendOnly(pub(crate) Module);

impl Deref for AppendOnly {
    type Target = Module;

    #[inline]
    fn deref(&self) -> &Module {
        &self.0
    }
}

macro_rules! as_on_a_module {
    ($($name:ident($($argument:ident: $ty:ty),*) -> $result:ty;)*) => {$(
        #[doc = concat!("As [`Module::", stringify!($name), "`].")]
        #[inline]
        pub fn $name(&mut self, $($argument: $ty),*) -> $result {
            self.0.$name($($argument),*)
        }
    )*};
}

impl AppendOnly {
    #[inline]
    pub fn types_mut(&mut self) -> &mut Types {
        &mut self.0.types
    }

    #[inline]
    pub fn constants_mut(&mut self) -> &mut Constants {
        &mut self.0.constants
    }

    #[inline]
    pub fn attributes_mut(&mut self) -> &mut Attributes {
        &mut self.0.attributes
    }

    /// Counts bytes against the module's allowance.
    #[inline]
    pub fn spend(&mut self, bytes: usize) {
        self.0.allowance.spend(bytes);
    }

    as_on_a_module! {
        zero(ty: TypeId) -> Value;
        undef(ty: TypeId) -> Value;
        int(ty: TypeId, value: i64) -> Value;
        number(ty: TypeId, words: &[u64], negative: bool) -> Value;
        aggregate(ty: TypeId, members: &[Value]) -> Value;
        member(aggregate: Value, index: u64) -> Option<Value>;
        cast_pointer(value: Value, ty: TypeId) -> Value;
        pointer_to(pointee: TypeId, space: u32) -> TypeId;
        declare_function(name: &[u8], function_type: TypeId) -> GlobalId;
        declare_external(name: &[u8], function_type: TypeId) -> GlobalId;
        declare_intrinsic(name: &[u8], function_type: TypeId) -> GlobalId;
    }
}

impl Module {
    /// Lends the module to code that is written for rewrites.
    pub fn appending<T>(&mut self, append: impl FnOnce(&mut AppendOnly) -> T) -> T {
        let mut lent = AppendOnly(mem::replace(self, Module::new(self.release)));
        let result = append(&mut lent);
        *self = lent.0;
        result
    }
}
