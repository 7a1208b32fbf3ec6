//! The links between units, subprograms, functions, globals and types, most of which turned around between 3.7 and 4.

use hashbrown::{HashMap, HashSet};
use llconv_ir::dwarf::{flag, op};
use llconv_ir::{Attachment, Draft, Feature, Field, KindId, Md, MdId, Metadata, Module, NodeKind, TypeId, Value};

use super::{ENTITY, Fields, Index, LINKS};
use crate::Context;
use crate::facts::debug_info::DebugInfo;

type Step = fn(&mut Module, &Index);

/// Each change, the way up to it and the way down from it.
const CHANGES: [(DebugInfo, Step, Step); 4] = [
    (DebugInfo::AttachedSubprograms, attach_subprograms, name_functions),
    (DebugInfo::SubprogramUnits, point_to_units, list_subprograms),
    (DebugInfo::DirectTypeReferences, resolve_identifiers, drop_identifiers),
    (DebugInfo::GlobalExpressions, attach_globals, name_globals),
];

pub(super) fn convert(cx: &mut Context<'_>, index: &Index) {
    if cx.target < cx.source {
        drop_inexpressible(cx, index);
    }
    drop_old_lists(cx);
    for (change, up, down) in CHANGES {
        match (cx.source.has(change), cx.target.has(change)) {
            (false, true) => up(cx.module, index),
            (true, false) => down(cx.module, index),
            _ => continue,
        }
        cx.log.applied(&LINKS);
    }
    if cx.loses(Feature::DebugNodes) && !cx.source.has(DebugInfo::DirectTypeReferences) {
        resolve_identifiers(cx.module, index);
        drop_identifiers(cx.module, index);
    }
    if cx.gains(DebugInfo::DistinctAttachments) {
        let Module { metadata, globals, .. } = &mut *cx.module;
        let attachments = globals.bodies().flat_map(|(id, _)| &globals[id].attachments);
        attachments.filter(|each| each.kind == KindId::DBG).for_each(|each| make_distinct(metadata, each.node));
    }
    if cx.gains(DebugInfo::SubprogramUnits) {
        report_codeless_subprograms(cx, index);
    }
}

/// From 3.9 no unit lists its subprograms, so one is kept only by its function or by code that was inlined from it.
fn report_codeless_subprograms(cx: &mut Context<'_>, index: &Index) {
    let Module { metadata, globals, .. } = &*cx.module;
    let attached = globals.iter().flat_map(|(_, global)| &global.attachments).map(|attachment| attachment.node);
    let locates_code = |&id: &MdId| {
        matches!(metadata.node_kind(id), Some(NodeKind::Location | NodeKind::LexicalBlock | NodeKind::LexicalBlockFile))
    };
    let scopes = metadata.ids().filter(locates_code).filter_map(|id| metadata.field(id, Field::Scope));
    let kept: HashSet<MdId> = attached.chain(scopes).collect();
    let lost =
        index.subprograms.iter().filter(|&id| metadata.number(*id, Field::IsDefinition) != 0 && !kept.contains(id));
    cx.log.report_many(&ENTITY, "debug info of a function with no code", lost.count() as u64, None);
}

/// Lists such as `!llvm.dbg.sp` mean nothing since units hold them, and later verifiers strip debug info over them.
fn drop_old_lists(cx: &mut Context<'_>) {
    let is_old =
        |named: &mut llconv_ir::NamedMetadata| named.name.starts_with(b"llvm.dbg.") && named.name != b"llvm.dbg.cu";
    for list in cx.module.metadata.named.extract_if(.., is_old) {
        cx.log.report(&ENTITY, &format!("`!{}`", String::from_utf8_lossy(&list.name)));
    }
}

/// Globals without a name (string literals, from 15) or a usable expression, and `!dbg` on declarations (from 10).
fn drop_inexpressible(cx: &mut Context<'_>, index: &Index) {
    let (target, Module { metadata, globals, .. }) = (cx.target, &mut *cx.module);
    let is_lost = |metadata: &Metadata, id: MdId| {
        let is_nameless = |variable: MdId| metadata.field(variable, Field::Name).is_none();
        metadata.field(id, Field::Expression).is_some_and(|expression| !metadata.is(expression, NodeKind::Expression))
            || (!target.has(DebugInfo::NamelessGlobals)
                && metadata.is(id, NodeKind::GlobalExpression)
                && metadata.field(id, Field::Variable).is_some_and(is_nameless))
    };
    for &unit in &index.units {
        let (lost, kept): (Vec<MdId>, Vec<MdId>) =
            metadata.list(unit, Field::Globals).iter().partition(|&&id| is_lost(metadata, id));
        if !lost.is_empty() {
            cx.log.report_many(&ENTITY, "debug info of a global", lost.len() as u64, None);
            metadata.set_list(unit, Field::Globals, &kept);
        }
    }
    for id in globals.order().to_vec() {
        let global = &mut globals[id];
        let has_place =
            target.has(DebugInfo::AttachedDeclarations) || global.function().is_none() || !global.is_declaration();
        let is_dropped =
            |each: &mut Attachment| each.kind == KindId::DBG && (!has_place || is_lost(metadata, each.node));
        if global.attachments.extract_if(.., is_dropped).count() > 0 && !has_place {
            cx.log.report_in(&ENTITY, "`!dbg` on the declaration of a function", id);
        }
    }
}

fn make_distinct(metadata: &mut Metadata, id: MdId) {
    if let Some(mut draft) = metadata.node(id).filter(|node| !node.distinct).map(|node| node.to_draft()) {
        draft.distinct = true;
        metadata.define(id, Md::Node(draft.node()));
    }
}

/// Takes the `!dbg` attachments from functions, or else from variables.
fn detach(module: &mut Module, from_functions: bool) -> Vec<(Value, MdId)> {
    let mut detached = Vec::new();
    for id in module.globals.order().to_vec() {
        let global = &mut module.globals[id];
        if global.function().is_some() == from_functions {
            let taken = global.attachments.extract_if(.., |attachment| attachment.kind == KindId::DBG);
            detached.extend(taken.map(|attachment| (id.into(), attachment.node)));
        }
    }
    detached
}

fn attach_subprograms(module: &mut Module, index: &Index) {
    index.units.iter().for_each(|&unit| make_distinct(&mut module.metadata, unit));
    for &node in &index.subprograms {
        if module.metadata.number(node, Field::IsDefinition) != 0 {
            make_distinct(&mut module.metadata, node);
        }
        let function =
            module.metadata.field(node, Field::Function).and_then(|id| module.metadata.value(id)?.as_global());
        module.metadata.set_reference(node, Field::Function, None);
        if let Some(function) = function.filter(|&id| module.globals[id].body().is_some()) {
            let attachments = &mut module.globals[function].attachments;
            attachments.retain(|attachment| attachment.kind != KindId::DBG);
            attachments.insert(0, Attachment { kind: KindId::DBG, node });
        }
    }
}

fn name_functions(module: &mut Module, _: &Index) {
    for (function, subprogram) in detach(module, true) {
        let function = module.metadata.wrap(function);
        module.metadata.set_reference(subprogram, Field::Function, Some(function));
    }
}

fn point_to_units(module: &mut Module, index: &Index) {
    let metadata = &mut module.metadata;
    for &unit in &index.units {
        for subprogram in metadata.list(unit, Field::Subprograms) {
            metadata.set_reference(subprogram, Field::Unit, Some(unit));
        }
        metadata.set_reference(unit, Field::Subprograms, None);
    }
    // A definition must have a unit, and a declaration must not.
    for &subprogram in &index.subprograms {
        let unit = metadata.field(subprogram, Field::Unit).or(index.units.first().copied());
        if unit.is_none() {
            metadata.set_number(subprogram, Field::IsDefinition, 0);
        }
        metadata.set_reference(
            subprogram,
            Field::Unit,
            unit.filter(|_| metadata.number(subprogram, Field::IsDefinition) != 0),
        );
    }
}

fn list_subprograms(module: &mut Module, index: &Index) {
    let metadata = &mut module.metadata;
    let mut lists: HashMap<MdId, Vec<MdId>> = HashMap::new();
    for &subprogram in &index.subprograms {
        if let Some(unit) = metadata.field(subprogram, Field::Unit) {
            lists.entry(unit).or_default().push(subprogram);
            metadata.set_reference(subprogram, Field::Unit, None);
        }
    }
    for &unit in &index.units {
        metadata.extend_list(unit, Field::Subprograms, &lists.remove(&unit).unwrap_or_default());
        let (subprograms, types): (Vec<MdId>, Vec<MdId>) =
            metadata.list(unit, Field::RetainedTypes).iter().partition(|&&id| metadata.is(id, NodeKind::Subprogram));
        if !subprograms.is_empty() {
            metadata.set_list(unit, Field::RetainedTypes, &types);
        }
    }
}

/// Up to 3.8, a string may stand for the composite type that has it as its identifier.
fn resolve_identifiers(module: &mut Module, index: &Index) {
    const FIELDS: [Field; 7] = [
        Field::Scope,
        Field::BaseType,
        Field::Type,
        Field::ContainingType,
        Field::VtableHolder,
        Field::Entity,
        Field::ExtraData,
    ];
    let metadata = &mut module.metadata;
    let mut composites = index.composites.clone();
    composites.sort_by_key(|&id| metadata.number(id, Field::Flags) & flag::FwdDecl);
    let identified = |&id: &MdId| Some((metadata.string(metadata.field(id, Field::Identifier)?)?.to_vec(), id));
    let types: HashMap<Vec<u8>, MdId> = composites.iter().rev().filter_map(identified).collect();
    let resolve = |metadata: &Metadata, id: Option<MdId>| types.get(metadata.string(id?)?).copied();
    for id in metadata.ids().filter(|_| !types.is_empty()) {
        for field in FIELDS {
            if let Some(ty) = resolve(metadata, metadata.field(id, field)) {
                metadata.set_reference(id, field, Some(ty));
            }
        }
        for list in [Field::Types, Field::RetainedTypes].map(|field| metadata.field(id, field)).into_iter().flatten() {
            for position in 0..metadata.elements(list).len() {
                if let Some(ty) = resolve(metadata, metadata.elements(list)[position]) {
                    metadata.references_mut(list)[position] = Some(ty);
                }
            }
        }
    }
}

/// A type with an identifier would have to be retained by its unit, and named by that string.
fn drop_identifiers(module: &mut Module, index: &Index) {
    index.composites.iter().for_each(|&id| module.metadata.set_reference(id, Field::Identifier, None));
}

fn global_expression(metadata: &mut Metadata, variable: MdId, elements: &[u64]) -> MdId {
    let mut draft = Draft::new(NodeKind::GlobalExpression);
    draft.distinct = true;
    draft
        .set_reference(Field::Variable, Some(variable))
        .set_reference(Field::Expression, Some(metadata.add_expression(elements)));
    metadata.add_node(&draft)
}

fn attach_globals(module: &mut Module, index: &Index) {
    let mut constants = HashMap::new();
    for &variable in &index.globals {
        let value = module.metadata.field(variable, Field::Variable).and_then(|id| module.metadata.value(id));
        module.metadata.set_reference(variable, Field::Variable, None);
        if let Some(global) = value.and_then(Value::as_global).filter(|&id| module.globals[id].variable().is_some()) {
            let node = global_expression(&mut module.metadata, variable, &[]);
            module.globals[global].attachments.insert(0, Attachment { kind: KindId::DBG, node });
        }
        constants.extend(
            value
                .and_then(|value| module.as_u64(value))
                .map(|number| (variable, [op::constu, number, op::stack_value])),
        );
    }
    for &unit in &index.units {
        let mut list = module.metadata.list(unit, Field::Globals);
        for variable in &mut list {
            let elements = constants.get(variable).map_or(&[][..], |elements| elements);
            *variable = global_expression(&mut module.metadata, *variable, elements);
        }
        if !list.is_empty() {
            module.metadata.set_list(unit, Field::Globals, &list);
        }
    }
}

fn name_globals(module: &mut Module, index: &Index) {
    for (global, pair) in detach(module, false) {
        let is_whole = module.metadata.field(pair, Field::Expression).and_then(|id| module.metadata.node(id));
        if let Some(variable) =
            module.metadata.field(pair, Field::Variable).filter(|_| is_whole.is_none_or(|e| e.numbers.is_empty()))
        {
            let global = module.metadata.wrap(global);
            module.metadata.set_reference(variable, Field::Variable, Some(global));
        }
    }
    for &unit in &index.units {
        let (pairs, mut seen) = (module.metadata.list(unit, Field::Globals), HashSet::new());
        let variables: Vec<MdId> = pairs
            .iter()
            .filter_map(|&pair| module.metadata.field(pair, Field::Variable))
            .filter(|&id| seen.insert(id))
            .collect();
        if !pairs.is_empty() {
            module.metadata.set_list(unit, Field::Globals, &variables);
        }
    }
}

/// Up to 3.9 a constant's value stands where its global would. This must run while expressions are still modern.
pub(super) fn inline_constants(module: &mut Module, index: &Index) {
    for pair in index.units.iter().flat_map(|&unit| module.metadata.list(unit, Field::Globals)).collect::<Vec<_>>() {
        let expression = module.metadata.field(pair, Field::Expression).and_then(|id| module.metadata.node(id));
        if let (Some(&[op::constu, number, op::stack_value]), Some(variable)) =
            (expression.map(|node| node.numbers), module.metadata.field(pair, Field::Variable))
        {
            let value = crate::build::module_flags::wrap_integer(module, TypeId::I64, number);
            module.metadata.set_reference(variable, Field::Variable, value);
            module.metadata.set_reference(pair, Field::Expression, None);
        }
    }
}
