//! Units, and what belongs to each.

use hashbrown::{HashMap, HashSet};
use llconv_ir::dwarf::{emission, language, tag};
use llconv_ir::{Field, Md, MdId, Module, NodeKind};

use super::super::{Descriptor, is_type};
use super::bodies::Function;
use super::nodes::{is_entity, is_global};
use super::{Descriptors, Upgrader};
use crate::facts::descriptors::{IS_MAIN, MODULE_LISTS};

const LISTS: [Field; 5] = [Field::Enums, Field::RetainedTypes, Field::Subprograms, Field::Globals, Field::Imports];

/// The nodes in each list of each old unit.
#[derive(Default)]
pub(super) struct UnitMembers {
    lists: HashMap<(MdId, Field), Vec<MdId>>,
    listed: HashSet<(MdId, Field)>,
}

impl UnitMembers {
    /// Only the first unit to list a node has it.
    fn add(&mut self, unit: MdId, list: Field, node: MdId) {
        if self.listed.insert((node, list)) {
            self.lists.entry((unit, list)).or_default().push(node);
        }
    }
}

/// Those that the module lists, or before such lists the main ones.
pub(super) fn find(module: &Module, descriptors: &Descriptors) -> Vec<MdId> {
    let unit = |id: MdId| descriptors.get(id)?.as_deref().filter(|it| it.kind == NodeKind::CompileUnit);
    let (listed, mut seen) = (module.metadata.find_named(b"llvm.dbg.cu"), HashSet::new());
    let listed = listed.into_iter().flat_map(|named| &named.operands).flatten().copied();
    let mut units: Vec<MdId> = listed.filter(|&id| unit(id).is_some() && seen.insert(id)).collect();
    if units.is_empty() {
        units.extend(descriptors.ids().filter(|&id| unit(id).is_some_and(|unit| unit.number(IS_MAIN) != 0)));
    }
    if units.is_empty() {
        units.extend(descriptors.ids().find(|&id| unit(id).is_some()));
    }
    units
}

impl Upgrader<'_> {
    /// For what no unit lists: the unit that its file names, or else the first.
    fn unit_of(&self, old: Option<MdId>) -> MdId {
        let file = self.resolve(old).and_then(|it| it.1.reference(Field::File));
        let named = self.resolve(file).map(|(file, descriptor)| descriptor.reference(Field::Unit).unwrap_or(file));
        named.filter(|unit| self.main_units.contains(unit)).unwrap_or(self.units[0])
    }

    fn member(&mut self, list: Field, operand: Option<MdId>) -> Option<MdId> {
        let entity = self.resolve(operand).and_then(|it| self.resolve(it.1.reference(Field::Entity)));
        self.link(operand, |descriptor: &Descriptor| match list {
            Field::Enums => descriptor.tag == tag::enumeration_type,
            Field::RetainedTypes => is_type(descriptor.kind),
            Field::Subprograms => descriptor.kind == NodeKind::Subprogram,
            Field::Globals => is_global(descriptor),
            _ => descriptor.kind == NodeKind::ImportedEntity && entity.is_some_and(|it| is_entity(it.1)),
        })
    }

    pub(super) fn unit_members(&mut self) -> UnitMembers {
        let (mut members, mut seen) = (UnitMembers::default(), HashSet::new());
        for unit in self.units.clone() {
            for list in LISTS {
                let operand = self.descriptor(unit).and_then(|unit| unit.reference(list));
                for operand in self.elements(operand.filter(|&operand| seen.insert((operand, list)))) {
                    self.member(list, operand).into_iter().for_each(|node| members.add(unit, list, node));
                }
            }
        }
        for (name, list, _) in MODULE_LISTS {
            let named = self.module.metadata.find_named(name.as_bytes());
            for operand in named.map(|named| named.operands.clone()).unwrap_or_default() {
                self.member(list, operand).into_iter().for_each(|node| members.add(self.unit_of(operand), list, node));
            }
        }
        members
    }

    /// Only now is it known which of them are definitions.
    pub(super) fn finish_subprograms(&mut self, functions: &[Function], members: &mut UnitMembers) {
        let is_subprogram = |&old: &MdId| self.descriptor(old).is_some_and(|it| it.kind == NodeKind::Subprogram);
        let subprograms: Vec<MdId> = self.reserved.iter().copied().filter(is_subprogram).collect();
        for &old in &subprograms {
            let (node, unit) = (self.nodes[&old], self.unit_of(Some(old)));
            let metadata = &mut self.module.metadata;
            let Some(mut draft) = metadata.node(node).map(|node| node.to_draft()) else { continue };
            draft.distinct = self.definitions.contains(&old) || metadata.number(node, Field::IsDefinition) != 0;
            if draft.distinct {
                let retained = self.variables.retained.remove(&node);
                draft.set_number(Field::IsDefinition, 1);
                draft.set_reference(Field::RetainedNodes, retained.map(|list| metadata.add_tuple(&list)));
                members.add(unit, Field::Subprograms, node);
            }
            metadata.define(node, Md::Node(draft.node()));
        }
        let metadata = &mut self.module.metadata;
        for node in subprograms.iter().map(|old| self.nodes[old]) {
            let link = |field: Field| metadata.node(node).and_then(|node| node.reference(field));
            let is_definition = |id: MdId| metadata.number(id, Field::IsDefinition) != 0;
            let declaration = link(Field::Declaration).filter(|&other| is_definition(node) && !is_definition(other));
            // Types with one identifier are merged, which a definition that is itself a member would not survive.
            if let Some(class) = link(Field::Scope).filter(|_| is_definition(node) && declaration.is_none()) {
                metadata.set_reference(class, Field::Identifier, None);
            }
            metadata.set_reference(node, Field::Declaration, declaration);
        }
        for function in functions {
            let global = metadata.wrap(function.global.into());
            metadata.set_reference(function.subprogram, Field::Function, Some(global));
            members.add(self.units[0], Field::Subprograms, function.subprogram);
        }
        for (_, list) in members.lists.iter_mut().filter(|(key, _)| key.1 == Field::Subprograms) {
            list.retain(|&node| metadata.number(node, Field::IsDefinition) != 0);
        }
    }

    /// The operands of `!llvm.dbg.cu`.
    pub(super) fn add_units(&mut self, members: &UnitMembers) -> Vec<Option<MdId>> {
        let units = self.units.clone();
        let add_unit = |old: MdId| {
            let mut draft = self.plain_draft(self.descriptor(old)?);
            let (language, emission) = (draft.node().number(Field::Language), draft.node().number(Field::Emission));
            draft.distinct = true;
            draft
                .set_reference(Field::File, Some(self.unit_file(old)))
                .set_number(Field::Language, if language == 0 { language::C } else { language })
                .set_number(
                    Field::Emission,
                    if emission == emission::LineTablesOnly { emission } else { emission::FullDebug },
                );
            for list in LISTS {
                let nodes =
                    members.lists.get(&(old, list)).map(|nodes| nodes.iter().copied().map(Some).collect::<Vec<_>>());
                draft.set_reference(list, nodes.map(|nodes| self.module.metadata.add_tuple(&nodes)));
            }
            Some(self.module.metadata.add_node(&draft))
        };
        units.into_iter().map(add_unit).collect()
    }
}
