//! Turns what each definition uses into its summary.

use hashbrown::{HashMap, HashSet};
use llconv_ir::summary::{
    self, Call, Details, Entry, FunctionSummary, Guid, Index, IndexKind, ModulePath, Summary, SummaryFeature, Use,
};
use llconv_ir::{
    Arena, AttributeKind, ConstantKind, DllStorage, Global, GlobalId, GlobalKind, IdSet, KindId, Linkage,
    MemoryEffects, Module, Op, Payload, Place, UnnamedAddr, parallel,
};

use super::object_behind;
use super::uses::{Search, Uses, stripped};
use crate::Route;
use crate::build::module_flags;

/// The linker does not know of them, so they are live of themselves.
const ROOTS: [&[u8]; 5] =
    [b"llvm.used", b"llvm.compiler.used", b"llvm.global_ctors", b"llvm.global_dtors", b"llvm.global.annotations"];

/// The summary of the module, and how much of its allowance that took.
pub(super) fn index(module: &Module, old: &Index, route: Route) -> (Index, usize) {
    let describer = Describer::new(module, old, route);
    let mut globals = module.globals.order().to_vec();
    globals.retain(|&id| !matches!(module.globals[id].kind, GlobalKind::IFunc(_)));
    let size = |&id: &GlobalId| module.globals[id].body().map_or(1, |body| body.size());
    let describe = |&id: &GlobalId| {
        let (name, summaries) = (module.globals[id].name().to_vec(), describer.summary(id).into_iter().collect());
        (describer.guids[id], Entry { name, summaries })
    };
    let runs = parallel::map_runs(&mut globals, size, |run| run.iter().map(describe).collect::<Vec<_>>());
    let mut index = Index {
        kind: old.kind,
        modules: vec![ModulePath::default()],
        values: runs.into_iter().flatten().collect(),
        flags: describer.index_flags(),
        is_remade: true,
        ..Index::default()
    };
    let mut edges = Vec::new();
    index.values.values().flat_map(|entry| &entry.summaries).for_each(|own| own.for_each_edge(|guid| edges.push(guid)));
    if !route.lacks(SummaryFeature::VirtualTables) {
        for (name, points) in &old.compatible_tables {
            let points: Vec<_> = points.iter().map(|&(offset, table)| (offset, describer.renamed(table))).collect();
            edges.extend(points.iter().map(|point| point.1));
            index.compatible_tables.insert(name.clone(), points);
        }
    }
    edges.into_iter().for_each(|guid| _ = index.values.entry(guid).or_default());
    let is_asked_for = old.block_count != 0 && !route.source.has(SummaryFeature::AlwaysBlockCount);
    if !route.lacks(SummaryFeature::FlagsAndCountInText)
        && (is_asked_for || !route.lacks(SummaryFeature::AlwaysBlockCount))
    {
        index.block_count = module.globals.bodies().map(|(_, body)| body.layout.len() as u64).sum();
    }
    (index, describer.search.spent())
}

struct Describer<'m> {
    module: &'m Module,
    old: &'m Index,
    route: Route,
    search: Search<'m>,
    guids: Arena<GlobalId, Guid>,
    /// Each global's old GUID.
    old_guids: Arena<GlobalId, Option<Guid>>,
    /// Locals that assembly or a section may know by name, so that no other module can be given them.
    pinned: IdSet<GlobalId>,
    /// Whether inline assembly may name a local.
    has_locals_for_assembly: bool,
    allows_interposition: bool,
    resolvers: IdSet<GlobalId>,
    with_block_address: IdSet<GlobalId>,
}

impl<'m> Describer<'m> {
    fn new(module: &'m Module, old: &'m Index, route: Route) -> Describer<'m> {
        let mut describer = Describer {
            module,
            old,
            route,
            search: Search::new(module),
            guids: Arena::filled(module.globals.count(), 0),
            old_guids: Arena::filled(module.globals.count(), None),
            pinned: IdSet::default(),
            // Without the old summary, what module-level assembly defines is not known.
            has_locals_for_assembly: old.modules.is_empty() && !module.asm.is_empty(),
            allows_interposition: module_flags::number(module, "SemanticInterposition").is_some_and(|value| value != 0),
            resolvers: IdSet::default(),
            with_block_address: IdSet::default(),
        };
        for (&guid, entry) in &old.values {
            module.globals.find(&entry.name).into_iter().for_each(|id| describer.old_guids[id] = Some(guid));
        }
        module.globals.iter().for_each(|(id, global)| describer.survey(id, global));
        for constant in module.constants.ids().map(|id| &module.constants[id]) {
            if matches!(constant.kind, ConstantKind::BlockAddress(_)) {
                describer.with_block_address.extend(constant.operands[0].as_global());
            }
        }
        describer
    }

    fn survey(&mut self, id: GlobalId, global: &Global) {
        let module = self.module;
        self.guids[id] = module.guid(global);
        let is_in_assembly =
            global.is_declaration() && self.old_summary(id).is_some_and(|old| old.linkage().is_local());
        if is_in_assembly || (global.linkage.is_local() && !global.section.is_empty()) {
            self.pinned.insert(id);
        }
        self.has_locals_for_assembly |= is_in_assembly;
        if let GlobalKind::IFunc(resolver) = global.kind {
            let first = stripped(module, resolver);
            self.resolvers.extend(first.into_iter().chain(first.and_then(|first| object_behind(module, first))));
        }
        if matches!(global.name(), b"llvm.used" | b"llvm.compiler.used") {
            let used = self.search.uses_of(id, false).references.into_iter().map(|reference| reference.0);
            for local in used.filter(|&used| module.globals[used].linkage.is_local()) {
                self.pinned.insert(local);
                self.has_locals_for_assembly = true;
            }
        }
    }

    fn old_summary(&self, id: GlobalId) -> Option<&'m Summary> {
        self.old.values.get(&self.old_guids[id]?)?.summaries.first()
    }

    /// The new GUID for one of the old summary.
    fn renamed(&self, guid: Guid) -> Guid {
        let global = self.old.values.get(&guid).and_then(|entry| self.module.globals.find(&entry.name));
        global.map_or(guid, |id| self.guids[id])
    }

    fn index_flags(&self) -> u64 {
        let is_asked_for = |name| module_flags::number(self.module, name).is_some_and(|value| value != 0);
        let asked: u64 = summary::INDEX_FLAGS.iter().map(|flag| flag.when(is_asked_for(flag.name))).sum();
        let was_always_split = !self.route.source.has(SummaryFeature::IndexFlags);
        let flags = self.old.flags | asked | summary::SPLIT_LTO_UNIT.when(was_always_split);
        flags & summary::known_flags(summary::INDEX_FLAGS, self.route.target)
    }

    fn summary(&self, id: GlobalId) -> Option<Summary> {
        let (global, old) = (&self.module.globals[id], self.old_summary(id));
        let is_thin = self.old.kind == IndexKind::Thin;
        if global.is_declaration() && !self.pinned.contains(&id) {
            return None;
        }
        let mut uses = match global.kind {
            GlobalKind::Alias(_) => Uses::default(),
            _ => self.search.uses_of(id, is_thin && !self.route.lacks(SummaryFeature::ReadOnly)),
        };
        let details = match global.kind {
            GlobalKind::Function(_) => Details::Function(Box::new(self.function(global, &uses, old))),
            GlobalKind::Variable(_) => self.variable(global, old),
            _ => {
                let is_summarised =
                    |object: &Global| !object.is_declaration() && !matches!(object.kind, GlobalKind::IFunc(_));
                let object =
                    object_behind(self.module, id).filter(|&object| is_summarised(&self.module.globals[object]))?;
                Details::Alias(Some(self.guids[object]))
            }
        };
        let mut named =
            uses.references.iter().map(|edge| edge.0).chain(uses.calls.iter().map(|edge| edge.0)).chain([id]);
        let stays = !is_thin
            || named.any(|id| self.pinned.contains(&id))
            || uses.has_local_ifunc
            || uses.has_block_address
            || self.with_block_address.contains(&id)
            || (uses.has_inline_asm && self.has_locals_for_assembly);
        let flags = self.value_flags(id, old) | summary::NOT_ELIGIBLE_TO_IMPORT.when(stays);
        if self.route.lacks(SummaryFeature::WriteOnly) {
            uses.references.iter_mut().filter(|edge| edge.1 == Use::WriteOnly).for_each(|edge| edge.1 = Use::Any);
        }
        Some(Summary { module: 0, flags, references: self.references(&uses, old), details })
    }

    fn value_flags(&self, id: GlobalId, old: Option<&Summary>) -> u64 {
        let global = &self.module.globals[id];
        let kept = summary::NOT_ELIGIBLE_TO_IMPORT.mask | summary::LIVE.mask | summary::NO_RENAME_ON_PROMOTION.mask;
        let may_be_omitted = match global.unnamed_addr {
            Some(UnnamedAddr::Global) => true,
            Some(UnnamedAddr::Local) => {
                !self.route.lacks(SummaryFeature::LocalAutoHide)
                    && global.variable().is_none_or(|variable| variable.constant)
            }
            None => false,
        };
        let flags = old.map_or(0, |old| old.flags & kept)
            | summary::LIVE.when(ROOTS.contains(&global.name()) || self.resolvers.contains(&id))
            | summary::DSO_LOCAL.when(global.dso_local || global.is_implicitly_dso_local())
            | summary::CAN_AUTO_HIDE.when(global.linkage == Linkage::LinkOnceOdr && may_be_omitted);
        let linkage = if global.is_declaration() { Linkage::Internal } else { global.linkage };
        let has_visibility = !self.route.lacks(SummaryFeature::Visibility) && !global.is_declaration();
        let visibility = if has_visibility { global.visibility.code() } else { 0 };
        flags & summary::known_flags(summary::VALUE_FLAGS, self.route.target)
            | summary::linkage_number(linkage)
            | visibility << summary::VISIBILITY_SHIFT
    }

    /// In the old order, as far as that goes.
    fn references(&self, uses: &Uses, old: Option<&Summary>) -> Vec<(Guid, Use)> {
        let old = old.map_or(&[][..], |old| &old.references);
        let positions: HashMap<Guid, usize> = old.iter().map(|edge| self.renamed(edge.0)).zip(0..).collect();
        let mut references: Vec<_> = uses.references.iter().map(|&(id, usage)| (self.guids[id], usage)).collect();
        references.extend(old.iter().filter(|edge| self.is_elsewhere(edge.0)).map(|edge| (edge.0, Use::Any)));
        references.sort_by_key(|(guid, usage)| (*usage, positions.get(guid).copied().unwrap_or(usize::MAX)));
        references
    }

    /// Whether an old edge leads to a global of another module, which a profile has named.
    fn is_elsewhere(&self, guid: Guid) -> bool {
        !self.route.lacks(SummaryFeature::BareGuids)
            && self.old.values.get(&guid).is_some_and(|entry| entry.name.is_empty())
    }

    fn variable(&self, global: &Global, old: Option<&Summary>) -> Details {
        use Linkage::*;
        let is_constant = global.variable().is_some_and(|variable| variable.constant);
        let is_interposable = matches!(global.linkage, Weak | LinkOnce | Common | ExternWeak)
            || (self.allows_interposition && !(global.dso_local || global.is_implicitly_dso_local()));
        let can_be_internal = !(is_interposable
            || matches!(global.linkage, Appending | AvailableExternally)
            || global.comdat.is_some()
            || global.dll_storage == Some(DllStorage::Export)
            || global.is_declaration());
        let mut flags = summary::MAYBE_READ_ONLY.when(can_be_internal)
            | summary::MAYBE_WRITE_ONLY.when(can_be_internal && !is_constant)
            | summary::CONSTANT.when(is_constant);
        flags &= summary::known_flags(summary::VARIABLE_FLAGS, self.route.target);
        let visibility = global.attachments.iter().find(|attachment| attachment.kind == KindId::VCALL_VISIBILITY);
        if let Some(attachment) = visibility.filter(|_| !self.route.lacks(summary::CONSTANT.releases)) {
            let level = self.module.metadata.elements(attachment.node).first().copied().flatten();
            flags |= (module_flags::integer(self.module, level).unwrap_or(0) & 3) << summary::VCALL_VISIBILITY_SHIFT;
        }
        let functions = match old.map(|old| &old.details) {
            Some(Details::Variable { functions, .. }) if !self.route.lacks(SummaryFeature::VirtualTables) => {
                functions.iter().map(|&(function, offset)| (self.renamed(function), offset)).collect()
            }
            _ => Vec::new(),
        };
        Details::Variable { flags, functions }
    }

    fn function(&self, global: &Global, uses: &Uses, old: Option<&Summary>) -> FunctionSummary {
        let mut function = old.and_then(Summary::function).cloned().unwrap_or_default();
        function.instructions = uses.instructions;
        function.flags =
            self.function_flags(global, uses) & summary::known_flags(summary::FUNCTION_FLAGS, self.route.target);
        function.calls = self.calls(uses, &function.calls);
        if self.route.lacks(SummaryFeature::VirtualCalls) {
            function.virtual_calls = Default::default();
        }
        // A checked load that is not listed as a call needs its type's test.
        let [_, checked, _, constant_checked] = &function.virtual_calls;
        let listed: HashSet<Guid> = checked.iter().chain(constant_checked).map(|call| call.type_id).collect();
        let unlisted = uses.checked_types.iter().map(|name| summary::guid(name)).filter(|guid| !listed.contains(guid));
        let mut tested: HashSet<Guid> = function.type_tests.iter().copied().collect();
        let needed = uses.tested_types.iter().map(|name| summary::guid(name)).chain(unlisted);
        function.type_tests.extend(needed.filter(|&guid| tested.insert(guid)));
        function
    }

    fn calls(&self, uses: &Uses, old: &[Call]) -> Vec<Call> {
        let mut made: HashMap<Guid, bool> = uses.calls.iter().map(|&(id, is_tail)| (self.guids[id], is_tail)).collect();
        let mut calls = Vec::new();
        for call in old {
            let callee = self.renamed(call.callee);
            // A profile adds the likely targets of indirect calls.
            let is_profiled = self.is_elsewhere(callee) || (call.hotness != 0 && self.is_declared(call.callee));
            let is_tail = made.remove(&callee).or(is_profiled.then_some(false));
            calls.extend(is_tail.map(|is_tail| Call { callee, is_tail, ..*call }));
        }
        let added = uses.calls.iter().map(|&(id, is_tail)| Call { callee: self.guids[id], is_tail, ..Call::default() });
        calls.extend(added.filter(|call| made.contains_key(&call.callee)));
        for call in &mut calls {
            call.is_tail &= !self.route.lacks(SummaryFeature::TailCalls);
            if self.route.lacks(SummaryFeature::CriticalCalls) {
                (call.hotness, call.relative_frequency) = (call.hotness.min(summary::HOT), 0);
            }
        }
        calls
    }

    fn is_declared(&self, old_guid: Guid) -> bool {
        self.old.values.get(&old_guid).is_some_and(|entry| self.module.globals.find(&entry.name).is_some())
    }

    fn function_flags(&self, global: &Global, uses: &Uses) -> u64 {
        let (attributes, list) = (&self.module.attributes, global.function().map(|function| function.attributes));
        let list = list.unwrap_or_default();
        let has = |kind| attributes.has(list, Place::Function, kind);
        let effects = match attributes.find(attributes[list].function, AttributeKind::Memory) {
            Some(&Payload::Int(effects)) => effects,
            _ if has(AttributeKind::ReadNone) => 0,
            _ if has(AttributeKind::ReadOnly) => MemoryEffects::READ,
            _ => MemoryEffects::WRITE,
        };
        let writes = effects & MemoryEffects::everywhere(MemoryEffects::WRITE).0 != 0;
        let entry_end = global.body().and_then(|body| Some(body[body.terminator(*body.layout.first()?)?].op));
        summary::READ_NONE.when(effects == 0)
            | summary::ONLY_READS.when(effects != 0 && !writes)
            | summary::NO_RECURSE.when(has(AttributeKind::NoRecurse))
            | summary::RETURN_DOES_NOT_ALIAS.when(attributes.has(list, Place::Result, AttributeKind::NoAlias))
            | summary::NO_INLINE.when(has(AttributeKind::NoInline))
            | summary::ALWAYS_INLINE.when(has(AttributeKind::AlwaysInline))
            | summary::NO_UNWIND.when(has(AttributeKind::NoUnwind))
            | summary::MAY_THROW.when(uses.may_throw || global.is_declaration())
            | summary::HAS_UNKNOWN_CALL.when(uses.has_unknown_call || global.is_declaration())
            | summary::MUST_BE_UNREACHABLE.when(entry_end == Some(Op::Unreachable))
    }
}
