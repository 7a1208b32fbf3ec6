//! Lets one decoder run beside others on a shared module, or alone on one that it may add to.

use std::ops::Deref;

use llconv_ir::{Module, Shape, Type, TypeId};

use crate::error::{Error, Result};

/// The module, as a body being decoded may use it.
pub(super) enum ModuleAccess<'m> {
    Shared(&'m Module),
    Exclusive(&'m mut Module),
}

impl Deref for ModuleAccess<'_> {
    type Target = Module;

    #[inline]
    fn deref(&self) -> &Module {
        match self {
            ModuleAccess::Shared(module) => module,
            ModuleAccess::Exclusive(module) => module,
        }
    }
}

impl ModuleAccess<'_> {
    /// Fails on a shared module; the body is then decoded again on its own.
    pub(super) fn exclusive(&mut self) -> Result<&mut Module> {
        match self {
            ModuleAccess::Shared(_) => Err(Error::new("a body that adds to the module")),
            ModuleAccess::Exclusive(module) => Ok(module),
        }
    }

    /// The id of a type. LLVM's writers list every type that they use, so it is rarely new.
    #[inline]
    pub(super) fn type_id(&mut self, shape: Shape) -> Result<TypeId> {
        match self.types.find_shape(&shape) {
            Some(id) => Ok(id),
            None => Ok(self.exclusive()?.types.intern_shape(shape)),
        }
    }

    pub(super) fn scalar_id(&mut self, scalar: Type) -> Result<TypeId> {
        self.type_id(Shape { scalar, lanes: None })
    }
}
