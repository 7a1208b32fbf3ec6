//! Holds all that the output will contain against the target's tables, so that a missing rewrite is a refusal.

mod instructions;
mod metadata;

use llconv_ir::{
    Arena, Argument, Attribute, AttributeListId, AttributeSetId, Body, CallingConv, ConstId, ConstantKind, Feature,
    FieldSpec, Global, GlobalId, GlobalKind, MdId, Module, Payload, Release, Releases, Slot, Type, TypeId, Value,
    ValueKind, intrinsics, parallel, releases_in,
};
use smallvec::{SmallVec, smallvec};

use crate::build::constants as constant_forms;
use crate::{Context, Pass, Refusal, old_rules};

pub(crate) const PASS: Pass = Pass {
    name: "check",
    run,
    rules: &[],
    old_rules: old_rules! {
        "`token`, `x86_amx` and target types, before the release that has them" [..=V15] Refused "",
        "anything else that the target lacks" [..] Refused "",
    },
};

type Checked = Result<(), Refusal>;

/// Each table marks what has been checked.
#[derive(Clone)]
struct Checker<'a> {
    module: &'a Module,
    source: Release,
    target: Release,
    intrinsic_release: Release,
    stack_space: u32,
    /// The globals that no pass has removed.
    present: &'a Arena<GlobalId, bool>,
    types: Arena<TypeId, bool>,
    constants: Arena<ConstId, bool>,
    globals: Arena<GlobalId, bool>,
    lists: Arena<AttributeListId, bool>,
    /// Empty if all metadata is known to pass.
    metadata: Arena<MdId, bool>,
    pending_metadata: Vec<MdId>,
    /// For each kind of node, the fields that the target lacks.
    missing_fields: &'a [Vec<(FieldSpec, Slot)>],
}

fn run(cx: &mut Context<'_>) -> Checked {
    let module = &*cx.module;
    let mut present = Arena::filled(module.globals.count(), false);
    module.globals.order().iter().for_each(|&id| present[id] = true);
    let mut checker = Checker {
        present: &present,
        module,
        source: cx.source,
        target: cx.target,
        intrinsic_release: cx.options.intrinsic_release(),
        stack_space: cx.layouts().data_layout.alloca_space,
        types: Arena::filled(module.types.count(), false),
        constants: Arena::filled(module.constants.count(), false),
        globals: Arena::filled(module.globals.count(), false),
        lists: Arena::filled(module.attributes.list_ids().len(), false),
        metadata: Arena::default(),
        pending_metadata: Vec::new(),
        missing_fields: &crate::facts::debug_info::missing_fields(cx.target),
    };
    // Mostly no metadata is at fault, not even what is unused, and that is quick to see.
    let (metadata_passes, checked) =
        parallel::join(module.size(), || checker.clone().all_metadata_passes(), || checker.module());
    if metadata_passes {
        return checked;
    }
    checker.metadata = Arena::filled(module.metadata.count(), false);
    checker.module()
}

impl Checker<'_> {
    /// Bodies come first, so that a refusal names the function that uses an intrinsic or a type.
    fn module(&self) -> Checked {
        let module = self.module;
        let in_run = |run: &[(GlobalId, &Body)]| {
            let mut checker = self.clone();
            run.iter().try_for_each(|&(id, body)| checker.body(body).map_err(|refusal| refusal.within(module, id)))
        };
        module.map_bodies(module.globals.defined(), in_run).into_iter().collect::<Checked>()?;
        let mut checker = self.clone();
        for (id, global) in module.globals.iter() {
            checker.global(global).map_err(|refusal| refusal.within(module, id))?;
        }
        module.type_names.iter().try_for_each(|&(_, ty)| checker.ty(ty))?;
        module.metadata.named.iter().flat_map(|named| &named.operands).flatten().try_for_each(|&id| checker.node(id))
    }

    /// Refuses `construct` if it is present and the target lacks the feature.
    #[inline]
    fn need(&self, is_present: bool, construct: &str, feature: impl Into<Releases> + Copy) -> Checked {
        if is_present && !self.target.has(feature) { Err(Refusal::new(construct, feature)) } else { Ok(()) }
    }

    #[inline]
    fn keyword(&self, keyword: &str, releases: impl Into<Releases> + Copy) -> Checked {
        if self.target.has(releases) { Ok(()) } else { Err(Refusal::new(format!("`{keyword}`"), releases)) }
    }

    #[inline(always)]
    fn ty(&mut self, id: TypeId) -> Checked {
        if self.types[id] { Ok(()) } else { self.new_type(id) }
    }

    #[inline(never)]
    fn new_type(&mut self, id: TypeId) -> Checked {
        let (types, mut pending): (_, SmallVec<[TypeId; 16]>) = (&self.module.types, smallvec![id]);
        while let Some(id) = pending.pop() {
            if std::mem::replace(&mut self.types[id], true) {
                continue;
            }
            match types[id] {
                Type::Token => self.keyword("token", Feature::TokenType),
                Type::X86Mmx => self.keyword("x86_mmx", Feature::MmxType),
                Type::X86Amx => self.keyword("x86_amx", Feature::AmxType),
                Type::Float(kind) => self.keyword(kind.keyword(), kind),
                Type::Int(bits) => self.need(bits > 1 << 23, "so wide an integer", releases_in!([V4..=V13])),
                Type::Byte(_) => self.need(true, "byte types", Feature::ByteType),
                Type::Union(_) => self.need(true, "union types", Feature::UnionType),
                Type::Target { .. } => self.need(true, "target types", Feature::TargetTypes),
                Type::Pointer { pointee, .. } if pointee.is_some() != self.module.typed_pointers => {
                    Err(Refusal::anywhere("typed and opaque pointers in one module"))
                }
                Type::Vector { element, lanes } => {
                    self.need(lanes.scalable, "scalable vectors", Feature::ScalableVectors)?;
                    self.need(types.address_space(element).is_some(), "vectors of pointers", Feature::PointerVectors)
                }
                _ => Ok(()),
            }?;
            pending.extend(types[id].children());
        }
        Ok(())
    }

    #[inline(always)]
    fn value(&mut self, value: Value) -> Checked {
        match value.kind() {
            ValueKind::Const(id) if !self.constants[id] => self.constant(id),
            ValueKind::Global(id) if !self.globals[id] => self.used_global(id),
            ValueKind::Metadata(id) => self.node(id),
            _ => Ok(()),
        }
    }

    fn used_global(&mut self, id: GlobalId) -> Checked {
        self.globals[id] = true;
        match self.present[id] {
            true => self.intrinsic(&self.module.globals[id]),
            false => Err(Refusal::anywhere("this use of an intrinsic, which it does not have")),
        }
    }

    fn constant(&mut self, id: ConstId) -> Checked {
        self.constants[id] = true;
        let (module, constant) = (self.module, &self.module.constants[id]);
        self.ty(constant.ty)?;
        if let Some(feature) = constant_forms::feature_of(module, constant) {
            self.need(true, "this kind of constant", feature)?;
        }
        match &constant.kind {
            ConstantKind::Data(_) if !constant_forms::is_packed_in(module, constant.ty, self.target) => {
                return Err(Refusal::new("packed data", Feature::PackedData));
            }
            ConstantKind::Expr { op, flags, .. } => {
                if !op.constant_releases().is_some_and(|releases| releases.contains(self.target)) {
                    return Err(Refusal::anywhere(format!("`{}` as a constant expression", op.keyword())));
                }
                self.flags(*flags, op)?;
                // LLVM 10 writes it, but cannot read it back.
                let is_splat = *op == llconv_ir::Op::ShuffleVector && self.is_scalable(constant.ty);
                self.need(is_splat, "a constant scalable vector", releases_in!([V11..]))?;
                op.explicit_type().map_or(Ok(()), |ty| self.ty(ty))?;
            }
            ConstantKind::PtrAuth => {
                self.keyword("ptrauth", Feature::PtrAuth)?;
                self.need(constant.operands.len() > 4, "a deactivation symbol", Feature::PtrAuthDeactivation)?;
            }
            ConstantKind::InlineAsm(asm) => {
                self.need(asm.intel_dialect, "inline assembly in Intel's syntax", Feature::AsmDialect)?;
                self.need(asm.unwinds, "inline assembly that unwinds", Feature::AsmUnwind)?;
            }
            _ => {}
        }
        constant.operands.iter().try_for_each(|&operand| self.value(operand))
    }

    #[inline]
    fn attributes(&mut self, list: AttributeListId) -> Checked {
        if std::mem::replace(&mut self.lists[list], true) {
            return Ok(());
        }
        self.module.attributes[list].sets().try_for_each(|(_, set)| self.attribute_set(set))
    }

    fn attribute_set(&mut self, set: AttributeSetId) -> Checked {
        for attribute in &self.module.attributes[set] {
            let Attribute::Known(kind, payload) = attribute else {
                self.need(true, "string attributes", Feature::AttributeGroups)?;
                continue;
            };
            self.keyword(kind.keyword(), *kind)?;
            if *payload != Payload::None && kind.argument(self.target) == Argument::None {
                return Err(Refusal::anywhere(format!("`{}` with an argument", kind.keyword())));
            }
            if let Payload::Type(ty) = payload {
                self.ty(*ty)?;
            }
        }
        Ok(())
    }

    /// A number that neither release knows means nothing to either.
    #[inline]
    fn convention(&self, convention: CallingConv) -> Checked {
        if convention.0 <= CallingConv::COLD.0 {
            return Ok(());
        }
        self.need(convention.0 > 1023, "so high a calling convention", releases_in!([..=V3_7]))?;
        let Some(named) = convention.releases().filter(|releases| releases.contains(self.source)) else {
            return Ok(());
        };
        // These had their numbers before they had names.
        let first = match convention.keyword(self.source) {
            Some("ghccc") => Release::OLDEST,
            Some("spir_func" | "spir_kernel") => Release::V3_2,
            _ => named.first,
        };
        self.keyword(convention.keyword(self.source).unwrap_or_default(), Releases { first, ..named })
    }

    fn global(&mut self, global: &Global) -> Checked {
        self.ty(global.value_type)?;
        self.ty(global.ty)?;
        self.keyword(global.linkage.keyword(), global.linkage)?;
        let is_huge = global.align.is_some_and(|align| align.log2() > 29);
        self.need(is_huge, "so large an alignment", releases_in!([V14..]))?;
        let mut attachments = Feature::GlobalAttachments;
        match &global.kind {
            GlobalKind::Variable(variable) => {
                self.need(variable.externally_initialized, "`externally_initialized`", Feature::ExternallyInitialized)?;
            }
            GlobalKind::Function(function) => {
                let has_space = self.module.types.address_space(global.ty) != Some(0);
                self.need(has_space, "a function in another address space", Feature::FunctionAddressSpaces)?;
                self.need(function.prefix.is_some(), "data at a function's entry", Feature::PrefixData)?;
                self.convention(function.convention)?;
                self.attributes(function.attributes)?;
                self.intrinsic(global)?;
                if !global.is_declaration() {
                    attachments = Feature::FunctionAttachments;
                }
            }
            GlobalKind::IFunc(_) => self.keyword("ifunc", Feature::IFuncs)?,
            GlobalKind::Alias(_) => {}
        }
        self.need(!global.attachments.is_empty(), "metadata on a global", attachments)?;
        global.attachments.iter().try_for_each(|attachment| self.node(attachment.node))?;
        global.operands().try_for_each(|operand| self.value(operand))
    }

    /// An old release takes a generic intrinsic that it lacks for an external function.
    fn intrinsic(&self, global: &Global) -> Checked {
        let name = global.name();
        if !name.starts_with(b"llvm.") || global.function().is_none() || intrinsics::target(name).is_some() {
            return Ok(());
        }
        let fits = match intrinsics::lookup(name, self.intrinsic_release) {
            Some(intrinsic) => intrinsic.overloads(&self.module.types, global.value_type).is_some(),
            None => intrinsics::lookup(name, self.source).is_none(),
        };
        if fits || self.source == self.target {
            return Ok(());
        }
        let nearest = intrinsics::nearest_release(name, self.target).unwrap_or(self.source);
        Err(Refusal::new(format!("`{}`", String::from_utf8_lossy(name)), Releases { first: nearest, last: nearest }))
    }
}
