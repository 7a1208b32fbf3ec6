//! Variables, functions, aliases and ifuncs, apart from bodies.

use super::types::is_data;
use super::{Check, Verifier, require};
use crate::AttributeKind::{self, Builtin, JumpTable, MinSize, NoInline, OptNone, OptSize, StructRet};
use crate::{
    Arena, ConstantKind, Function, Global, GlobalId, GlobalKind, Linkage, Place, Release, Type, TypeId, Value, Variable,
};

/// How far the search for cycles among aliases has got with one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AliasState {
    Unseen,
    OnPath,
    Acyclic,
}

impl Verifier<'_> {
    pub(super) fn global(&self, id: GlobalId, global: &Global, aliases: &mut Arena<GlobalId, AliasState>) -> Check {
        let module = self.module;
        self.ty(global.ty).and(self.ty(global.value_type))?;
        for operand in global.operands() {
            self.value(operand).and(self.has_address(operand))?;
            let is_asm = module.constants.get(operand).is_some_and(|c| matches!(c.kind, ConstantKind::InlineAsm(_)));
            require(operand.is_constant() && !is_asm, "a global can only hold constants")?;
        }
        global.attachments.iter().try_for_each(|attachment| self.attached(attachment.node))?;
        if global.is_declaration() {
            let is_external = matches!(global.linkage, Linkage::External | Linkage::ExternWeak | Linkage::DllImport);
            require(is_external, "a declaration must have external or extern_weak linkage")?;
            require(global.comdat.is_none() || module.release < Release::V3_8, "a declaration cannot be in a comdat")?;
        }
        let is_array = global.variable().is_some() && matches!(module.types[global.value_type], Type::Array { .. });
        require(global.linkage != Linkage::Appending || is_array, "only an array variable can have appending linkage")?;
        match &global.kind {
            GlobalKind::Variable(variable) => self.variable(global, variable),
            GlobalKind::Function(function) => self.signature(global, function),
            GlobalKind::Alias(target) => {
                require(module.type_of(*target) == global.ty, "an alias must have the type of its aliasee")?;
                self.alias_chain(id, aliases)
            }
            GlobalKind::IFunc(resolver) => {
                require(module.types.address_space(module.type_of(*resolver)).is_some(), "a resolver must be a pointer")
            }
        }
    }

    fn variable(&self, global: &Global, variable: &Variable) -> Check {
        let module = self.module;
        require(
            is_data(&module.types, global.value_type) && global.value_type != TypeId::TOKEN,
            "a variable cannot be void, a label, metadata, a token or a function",
        )?;
        let Some(initializer) = variable.initializer else { return Ok(()) };
        require(module.type_of(initializer) == global.value_type, "the initializer must have the variable's type")?;
        let is_zero = module.is_zero(initializer)
            || module
                .constants
                .get(initializer)
                .is_some_and(|c| c.operands.iter().all(|&m| module.is_zero(m)) && c.kind == ConstantKind::Aggregate);
        require(
            global.linkage != Linkage::Common || (is_zero && !variable.constant),
            "a common variable must be zero and not constant",
        )?;
        if matches!(global.name(), b"llvm.global_ctors" | b"llvm.global_dtors") && module.release >= Release::V3_0 {
            let entry = module.types.member(global.value_type, 0).and_then(|entry| module.types.struct_body(entry));
            let fits = entry.is_some_and(|entry| matches!(*entry.fields, [TypeId::I32, function] | [TypeId::I32, function, _] if module.types.address_space(function).is_some()));
            require(fits, "constructors must be listed with an i32 priority and a function")?;
        }
        Ok(())
    }

    fn signature(&self, global: &Global, function: &Function) -> Check {
        let (result, params, _) =
            self.module.types.signature(global.value_type).ok_or("a function must have a function type")?;
        require(global.linkage != Linkage::Common, "a function cannot have common linkage")?;
        if global.name().starts_with(b"llvm.") {
            require(global.is_declaration(), "an intrinsic cannot have a body")?;
        } else {
            require(!params.contains(&TypeId::METADATA), "only an intrinsic can take metadata")?;
            require(
                result != TypeId::TOKEN && !params.contains(&TypeId::TOKEN),
                "only an intrinsic can take or return a token",
            )?;
        }
        let has = |kind: AttributeKind| self.module.attributes.has(function.attributes, Place::Function, kind);
        require(!has(OptNone) || has(NoInline), "`optnone` needs `noinline`")?;
        require(!has(OptNone) || !(has(OptSize) || has(MinSize)), "`optnone` contradicts `optsize` and `minsize`")?;
        require(!has(Builtin), "only a call can be `builtin`")?;
        let needs_table = has(JumpTable) && self.module.release.has(JumpTable);
        require(!needs_table || global.unnamed_addr.is_some(), "`jumptable` needs `unnamed_addr`")?;
        let returns_in_memory = self.module.attributes.has(function.attributes, Place::Param(0), StructRet);
        require(!returns_in_memory || result == TypeId::VOID, "a function with `sret` must return void")?;
        self.attributes_of(function.attributes, global.value_type)
    }

    /// The global that an alias is an offset or a cast of.
    fn aliased(&self, mut value: Value) -> Option<GlobalId> {
        while let Some(constant) = self.module.constants.get(value) {
            value = *constant.operands.first()?;
        }
        value.as_global()
    }

    fn alias_chain(&self, first: GlobalId, states: &mut Arena<GlobalId, AliasState>) -> Check {
        let (mut path, mut next) = (Vec::new(), Some(first));
        while let Some(id) = next.filter(|&id| states[id] != AliasState::Acyclic) {
            require(states[id] != AliasState::OnPath, "aliases cannot form a cycle")?;
            let GlobalKind::Alias(target) = self.module.globals[id].kind else { break };
            states[id] = AliasState::OnPath;
            path.push(id);
            next = self.aliased(target);
        }
        path.into_iter().for_each(|id| states[id] = AliasState::Acyclic);
        let is_declared = next.is_some_and(|id| self.module.globals[id].is_declaration());
        require(!is_declared || self.module.release < Release::V3_5, "an alias must point to a definition")
    }
}
