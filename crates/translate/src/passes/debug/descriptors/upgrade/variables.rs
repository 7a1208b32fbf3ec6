//! Local variables. A descriptor also said where the variable was inlined and how to reach it, so several of them
//! may be one node.

use hashbrown::{HashMap, HashSet};
use llconv_ir::dwarf::tag;
use llconv_ir::{Field, MdId, NodeKind};

use super::Upgrader;
use crate::facts::descriptors::{LAST_LINE, VARIABLE_LISTS};

#[derive(Clone, Copy)]
pub(super) struct Variable {
    pub(super) node: MdId,
    pub(super) subprogram: MdId,
}

#[derive(PartialEq, Eq, Hash)]
struct Identity {
    name: Vec<u8>,
    scope: MdId,
    old_type: Option<MdId>,
    /// With the number of the argument.
    line: u64,
}

#[derive(Default)]
pub(super) struct Variables {
    by_descriptor: HashMap<MdId, Option<Variable>>,
    by_identity: HashMap<Identity, Variable>,
    /// The numbers of each subprogram's arguments so far.
    arguments: HashMap<MdId, HashSet<u64>>,
    /// What each subprogram keeps even if it is optimised away.
    pub(super) retained: HashMap<MdId, Vec<Option<MdId>>>,
}

impl Upgrader<'_> {
    /// None unless it is a variable within a function.
    pub(super) fn variable(&mut self, old: MdId) -> Option<Variable> {
        if let Some(&known) = self.variables.by_descriptor.get(&old) {
            return known;
        }
        let variable = self.new_variable(old);
        self.variables.by_descriptor.insert(old, variable);
        variable
    }

    fn new_variable(&mut self, old: MdId) -> Option<Variable> {
        let descriptor = self.descriptor(old).filter(|it| it.kind == NodeKind::LocalVariable)?;
        let (scope, subprogram) = self.local_scope(descriptor.reference(Field::Scope))?;
        let name = descriptor.reference(Field::Name).and_then(|id| self.module.metadata.string(id)).unwrap_or_default();
        let (old_type, line) = (self.resolve(descriptor.reference(Field::Type)), descriptor.number(Field::Line));
        let identity = Identity { name: name.to_vec(), scope, old_type: old_type.map(|it| it.0), line };
        self.module.allowance.spend(identity.name.len());
        if let Some(&known) = self.variables.by_identity.get(&identity) {
            return Some(known);
        }
        // Where arguments have no numbers, they come in order. Two with one number would be invalid.
        let taken = self.variables.arguments.entry(subprogram).or_default();
        let number = Some(line / (LAST_LINE + 1)).filter(|&number| number != 0).unwrap_or(taken.len() as u64 + 1);
        let is_argument = descriptor.tag == tag::arg_variable && number <= u16::MAX.into() && taken.insert(number);
        let mut draft = self.plain_draft(descriptor);
        draft
            .set_number(Field::Tag, if is_argument { tag::arg_variable } else { tag::auto_variable })
            .set_number(Field::Arg, if is_argument { number } else { 0 })
            .set_number(Field::Line, line & LAST_LINE)
            .set_reference(Field::Scope, Some(scope))
            .set_reference(Field::Type, Some(self.data_type(descriptor.reference(Field::Type))));
        self.add_file(&mut draft, descriptor);
        let variable = Variable { node: self.module.metadata.add_node(&draft), subprogram };
        self.variables.by_identity.insert(identity, variable);
        Some(variable)
    }

    /// Whichever list names a variable, it goes to the subprogram that it is in.
    pub(super) fn retain_listed_variables(&mut self) {
        let named =
            self.module.metadata.named.iter().filter(|named| named.name.starts_with(VARIABLE_LISTS.0.as_bytes()));
        let mut listed: Vec<Option<MdId>> = named.flat_map(|named| named.operands.iter().copied()).collect();
        let (mut lists, mut nodes) = (HashSet::new(), HashSet::new());
        for subprogram in self.descriptors.values().iter().flatten() {
            listed.extend(self.elements(subprogram.reference(Field::RetainedNodes).filter(|&list| lists.insert(list))));
        }
        for old in listed.into_iter().flatten() {
            if let Some(variable) = self.variable(old).filter(|variable| nodes.insert(variable.node)) {
                self.variables.retained.entry(variable.subprogram).or_default().push(Some(variable.node));
            }
        }
    }
}
