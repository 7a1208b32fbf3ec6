//! Imports, enumerations and static variables that are local to a function moved from the unit's lists to its own.

use hashbrown::{HashMap, HashSet};
use llconv_ir::{Field, MdId, Metadata, NodeKind, Release, limits};

use super::{Fields, Index};
use crate::Context;
use crate::facts::debug_info::{DebugInfo, RETAINED_LISTS};

pub(super) fn move_to_functions(cx: &mut Context<'_>, index: &Index) {
    for (list, _) in
        RETAINED_LISTS.into_iter().filter(|&(_, retained)| cx.source < cx.target && cx.target.has(retained))
    {
        index.units.iter().for_each(|&unit| move_to_subprograms(&mut cx.module.metadata, unit, list));
    }
}

/// A copy of a function could share its original's list.
pub(super) fn drop_strangers(metadata: &mut Metadata, index: &Index) {
    for &subprogram in &index.subprograms {
        let is_own = |&member: &MdId| enclosing_subprogram(metadata, member).is_none_or(|owner| owner == subprogram);
        let (own, strangers): (Vec<MdId>, Vec<MdId>) =
            metadata.list(subprogram, Field::RetainedNodes).into_iter().partition(is_own);
        if !strangers.is_empty() {
            metadata.set_list(subprogram, Field::RetainedNodes, &own);
        }
    }
}

fn enclosing_subprogram(metadata: &Metadata, member: MdId) -> Option<MdId> {
    let member = metadata
        .field(member, Field::Variable)
        .filter(|_| metadata.is(member, NodeKind::GlobalExpression))
        .unwrap_or(member);
    let is_block = |id: MdId| metadata.is(id, NodeKind::LexicalBlock) || metadata.is(id, NodeKind::LexicalBlockFile);
    let scopes =
        std::iter::successors(metadata.field(member, Field::Scope), |&scope| metadata.field(scope, Field::Scope));
    scopes
        .take(limits::NESTING as usize)
        .find(|&scope| !is_block(scope))
        .filter(|&scope| metadata.is(scope, NodeKind::Subprogram))
}

fn move_to_subprograms(metadata: &mut Metadata, unit: MdId, list: Field) {
    let (mut kept, mut moved, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for member in metadata.list(unit, list) {
        match enclosing_subprogram(metadata, member) {
            Some(subprogram) if seen.insert(member) => moved.push((subprogram, member)),
            Some(_) => {}
            None => kept.push(member),
        }
    }
    moved.sort_by_key(|pair| pair.0);
    for group in moved.chunk_by(|a, b| a.0 == b.0) {
        metadata.extend_list(group[0].0, Field::RetainedNodes, &group.iter().map(|pair| pair.1).collect::<Vec<_>>());
    }
    if !moved.is_empty() {
        metadata.set_list(unit, list, &kept);
    }
}

pub(super) fn move_to_units(metadata: &mut Metadata, index: &Index, target: Release) {
    let retains = |kind: Option<NodeKind>| match kind {
        Some(NodeKind::LocalVariable) => true,
        Some(NodeKind::Label) => target.has(DebugInfo::RetainedLabels),
        Some(NodeKind::ImportedEntity) => target.has(DebugInfo::RetainedImports),
        _ => target.has(DebugInfo::RetainedTypes),
    };
    let mut moved: HashMap<(MdId, Field), Vec<MdId>> = HashMap::new();
    for &subprogram in &index.subprograms {
        let retained = metadata.field(subprogram, Field::RetainedNodes).map_or(&[][..], |list| metadata.elements(list));
        if retained.iter().flatten().all(|&id| retains(metadata.node_kind(id))) {
            continue;
        }
        let (kept, others): (Vec<MdId>, Vec<MdId>) =
            metadata.list(subprogram, Field::RetainedNodes).iter().partition(|&&id| retains(metadata.node_kind(id)));
        if !others.is_empty() {
            metadata.set_list(subprogram, Field::RetainedNodes, &kept);
        }
        for member in others {
            let list = match metadata.node_kind(member) {
                Some(NodeKind::Label) => continue,
                Some(NodeKind::ImportedEntity) => Field::Imports,
                Some(NodeKind::GlobalExpression) => Field::Globals,
                _ if metadata.number(member, Field::Tag) == llconv_ir::dwarf::tag::enumeration_type => Field::Enums,
                _ => Field::RetainedTypes,
            };
            if let Some(unit) = metadata.field(subprogram, Field::Unit) {
                moved.entry((unit, list)).or_default().push(member);
            }
        }
    }
    for &unit in &index.units {
        for list in [Field::Imports, Field::Globals, Field::Enums, Field::RetainedTypes] {
            metadata.extend_list(unit, list, &moved.remove(&(unit, list)).unwrap_or_default());
        }
    }
}
