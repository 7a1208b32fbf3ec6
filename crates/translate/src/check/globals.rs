//! The last check, for globals and for what a module says of itself.

use llconv_ir::{
    AsmFragment, AttributeSetId, Feature, Function, Global, GlobalKind, Linkage, Module, Releases, Sanitizer, Variable,
    intrinsics,
};

use super::{Checked, Checker, GLOBAL, INTRINSIC};
use crate::facts::verifiers::Accepts;

impl Checker<'_> {
    pub(super) fn module_properties(&mut self) -> Checked {
        // The tables are checked where they are used. A layout that a release cannot parse is the concern of its pass.
        let Module {
            release: _,
            typed_pointers: _,
            source_filename,
            triple: _,
            data_layout: _,
            asm,
            dependent_libraries,
            types: _,
            type_names,
            constants: _,
            attributes: _,
            metadata,
            globals: _,
            comdats: _,
            bundle_tags: _,
            sync_scopes: _,
            summary: _,
            skipped: _,
            allowance: _,
        } = self.module;
        self.allow(&GLOBAL, source_filename.is_some(), "`source_filename`", Feature::SourceFilename)?;
        self.allow(&GLOBAL, !dependent_libraries.is_empty(), "dependent libraries", Feature::DependentLibraries)?;
        for AsmFragment { text: _, properties } in asm {
            self.allow(&GLOBAL, !properties.is_empty(), "properties of module-level assembly", Feature::AsmProperties)?;
        }
        self.allow(&GLOBAL, !type_names.is_empty(), "a table of type names", Feature::StructuralTypes)?;
        type_names.iter().try_for_each(|&(_, ty)| self.ty(ty))?;
        metadata.named.iter().flat_map(|named| &named.operands).flatten().try_for_each(|&id| self.node(id))
    }

    pub(super) fn global(&mut self, global: &Global) -> Checked {
        let Global {
            name: _,
            ref kind,
            ty,
            value_type,
            linkage,
            visibility,
            dll_storage,
            thread_local,
            unnamed_addr,
            dso_local,
            align,
            comdat,
            section: _,
            ref partition,
            ref attachments,
        } = *global;
        self.ty(value_type)?;
        self.ty(ty)?;
        self.allow_keyword(&GLOBAL, linkage.keyword(), linkage)?;
        self.allow_keyword(&GLOBAL, visibility.keyword(), visibility)?;
        dll_storage.map_or(Ok(()), |storage| self.allow_keyword(&GLOBAL, storage.keyword(), storage))?;
        thread_local.map_or(Ok(()), |model| self.allow_keyword(&GLOBAL, model.keyword(), model))?;
        unnamed_addr.map_or(Ok(()), |unnamed| self.allow_keyword(&GLOBAL, unnamed.keyword(), unnamed))?;
        self.allow(&GLOBAL, dso_local, "`dso_local`", Feature::DsoLocal)?;
        self.allow(
            &GLOBAL,
            align.is_some_and(|align| align.is_huge()),
            "so large an alignment",
            Accepts::HugeAlignments,
        )?;
        self.allow(&GLOBAL, comdat.is_some(), "comdats", Feature::Comdats)?;
        self.allow(&GLOBAL, !partition.is_empty(), "partitions", Feature::Partitions)?;
        match kind {
            GlobalKind::Variable(variable) => self.variable(variable),
            GlobalKind::Function(function) => self.function(global, function),
            GlobalKind::IFunc(_) => self.allow_keyword(&GLOBAL, "ifunc", Feature::IFuncs),
            GlobalKind::Alias(_) => {
                let is_link_once = matches!(linkage, Linkage::LinkOnce | Linkage::LinkOnceOdr);
                self.allow(&GLOBAL, is_link_once, "a `linkonce` alias", Accepts::LinkOnceAliases)?;
                self.allow(&GLOBAL, global.name().is_empty(), "an alias without a name", Accepts::UnnamedAliases)?;
                let has_properties = thread_local.is_some() || unnamed_addr.is_some();
                self.allow(&GLOBAL, has_properties, "properties of an alias", Feature::AliasProperties)
            }
        }?;
        let place = if global.body().is_some() { Feature::FunctionAttachments } else { Feature::GlobalAttachments };
        self.allow(&GLOBAL, !attachments.is_empty(), "metadata on a global", place)?;
        attachments.iter().try_for_each(|attachment| self.node(attachment.node))?;
        global.operands().try_for_each(|operand| self.value(operand))
    }

    fn variable(&mut self, variable: &Variable) -> Checked {
        let Variable { initializer: _, constant: _, externally_initialized, attributes, sanitizer, code_model } =
            *variable;
        self.allow(&GLOBAL, externally_initialized, "`externally_initialized`", Feature::ExternallyInitialized)?;
        self.allow(
            &GLOBAL,
            attributes != AttributeSetId::EMPTY,
            "attributes of a variable",
            Feature::VariableAttributes,
        )?;
        self.allow(&GLOBAL, sanitizer != Sanitizer::default(), "a request to sanitizers", Feature::GlobalSanitizers)?;
        self.allow(&GLOBAL, code_model.is_some(), "`code_model`", Feature::CodeModels)?;
        self.attribute_set(attributes)
    }

    fn function(&mut self, global: &Global, function: &Function) -> Checked {
        let Function { definition: _, convention, attributes, gc: _, prefix, prologue, personality, preferred_align } =
            *function;
        let has_space = self.module.types.address_space(global.ty) != Some(0);
        self.allow(&GLOBAL, has_space, "a function in another address space", Feature::FunctionAddressSpaces)?;
        self.allow(&GLOBAL, prefix.is_some(), "data at a function's entry", Feature::PrefixData)?;
        self.allow(&GLOBAL, prologue.is_some(), "`prologue`", Feature::PrologueData)?;
        self.allow(&GLOBAL, personality.is_some(), "a function's personality", Feature::FunctionPersonality)?;
        self.allow(&GLOBAL, preferred_align.is_some(), "`prefalign`", Feature::PreferredAlignment)?;
        self.convention(convention)?;
        self.attributes(attributes)?;
        self.intrinsic(global)
    }

    /// An old release takes a generic intrinsic that it lacks for an external function.
    pub(super) fn intrinsic(&self, global: &Global) -> Checked {
        let name = global.name();
        if !name.starts_with(b"llvm.") || global.function().is_none() || intrinsics::target(name).is_some() {
            return Ok(());
        }
        let fits = match intrinsics::lookup(name, self.options.intrinsic_release()) {
            Some(intrinsic) => intrinsic.overloads(&self.module.types, global.value_type).is_some(),
            None => intrinsics::lookup(name, self.route.source).is_none(),
        };
        if fits || self.options.keeps(name) || self.route.source == self.route.target {
            return Ok(());
        }
        let nearest = intrinsics::nearest_release(name, self.route.target).unwrap_or(self.route.source);
        Err(INTRINSIC
            .refuse(format!("`{}`", String::from_utf8_lossy(name)), Releases { first: nearest, last: nearest }))
    }
}
