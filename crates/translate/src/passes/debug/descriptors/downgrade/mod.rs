//! The nodes of LLVM 3.7 become descriptors, each in its own place, so that all that refers to one stays as it is.

mod nodes;
mod records;

use hashbrown::HashMap;
use llconv_ir::{Feature, Field, Location, Md, MdId, Module, Node, NodeKind, Position, Release};

use super::super::{Fields, strip};
use super::{Descriptor, encoding};
use crate::build::module_flags;
use crate::facts::descriptors::{Descriptors, LAST_COLUMN, LAST_LINE, MODULE_LISTS, VARIABLE_LISTS, flag_version};
use crate::{Context, Log, Pass, Refusal, rules};

rules! {
    DESCRIPTORS: Rewritten "debug-descriptors" [..=V3_6] case "descriptors_down",
        "`DI*` nodes", "The descriptors of the target's own schema.";
}

pub(crate) const PASS: Pass = Pass { name: "debug/descriptors", run, rules: RULES };

struct Downgrader<'a> {
    module: &'a mut Module,
    log: &'a mut Log,
    target: Release,
    /// Never empty.
    units: Vec<MdId>,
    /// The first unit that has a file as its own.
    owners: HashMap<MdId, MdId>,
    /// What was made of a file, a list or the like, by the field that it is for.
    made: HashMap<(MdId, Field), MdId>,
    serial: u64,
}

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !cx.lacks(Feature::DebugNodes) || cx.source == cx.target {
        return Ok(());
    }
    let metadata = &cx.module.metadata;
    let listed = metadata.find_named(b"llvm.dbg.cu").into_iter().flat_map(|named| &named.operands).flatten().copied();
    let units: Vec<MdId> = listed.filter(|&id| metadata.is(id, NodeKind::CompileUnit)).collect();
    if units.is_empty() {
        return Ok(());
    }
    cx.log.applied(&DESCRIPTORS);
    let (functions, ids) = (cx.functions_with(crate::Ops::DEBUG), cx.module.metadata.ids());
    functions.iter().for_each(|&function| cx.note_new_ops(function, crate::Ops::CALL));
    let owned = |&unit: &MdId| Some((cx.module.metadata.field(unit, Field::File)?, unit));
    let owners = units.iter().rev().filter_map(owned).collect();
    let (module, log, target) = (&mut *cx.module, &mut cx.log, cx.target);
    let mut downgrader = Downgrader { module, log, target, units, owners, made: HashMap::new(), serial: 0 };
    downgrader.records_to_calls(&functions);
    if !target.has(Descriptors::UnitLists) {
        downgrader.list_by_module();
    }
    downgrader.redefine(ids);
    match flag_version(target) {
        Some(version) => module_flags::set_number(cx.module, "Debug Info Version", version),
        None => module_flags::remove(cx.module, "Debug Info Version"),
    }
    Ok(())
}

impl Downgrader<'_> {
    fn operands(&mut self, descriptor: &Descriptor) -> Vec<Option<MdId>> {
        self.serial += 1;
        encoding::write(self.module, descriptor, self.target, self.serial)
    }

    fn add(&mut self, descriptor: &Descriptor) -> MdId {
        let operands = self.operands(descriptor);
        self.module.metadata.add_tuple(&operands)
    }

    /// Nodes look at their neighbours, so none is replaced before all are described.
    fn redefine(&mut self, ids: impl Iterator<Item = MdId>) {
        let mut tuples = Vec::new();
        for id in ids {
            match self.module.metadata.node_kind(id) {
                None | Some(NodeKind::Tuple) => {}
                Some(NodeKind::Location) => self.narrow_location(id),
                Some(_) if self.module.allowance.is_exceeded() => return,
                Some(_) => tuples.push((id, self.describe(id).map(|descriptor| self.operands(&descriptor)))),
            }
        }
        for (id, operands) in tuples {
            match operands.as_deref() {
                Some(references) => {
                    let tuple = Node { kind: NodeKind::Tuple, distinct: false, references, numbers: &[] };
                    self.module.metadata.define(id, Md::Node(tuple))
                }
                None => strip::blank(&mut self.module.metadata, id),
            }
        }
    }

    fn narrow_location(&mut self, id: MdId) {
        let metadata = &mut self.module.metadata;
        let Some(Location { scope, inlined_at, position, .. }) = metadata.node(id).and_then(|node| node.location())
        else {
            return strip::blank(metadata, id);
        };
        let known = |number: u64, last: u64| if number <= last { number } else { 0 };
        let position =
            Position::new(known(position.line(), LAST_LINE), known(position.column(), LAST_COLUMN), false, 0);
        let distinct =
            metadata.node(id).is_some_and(|node| node.distinct) && self.target.has(Feature::MetadataApartFromValues);
        let (references, numbers) = (&[Some(scope), inlined_at], &[position.bits()]);
        metadata.define(id, Md::Node(Node { kind: NodeKind::Location, distinct, references, numbers }));
    }

    fn list_by_module(&mut self) {
        let metadata = &mut self.module.metadata;
        metadata.named.retain(|named| !strip::is_debug_list(&named.name));
        let members = |metadata: &llconv_ir::Metadata, field: Field| -> Vec<MdId> {
            self.units.iter().flat_map(|&unit| metadata.list(unit, field)).collect()
        };
        let mut lists: Vec<(Vec<u8>, Vec<MdId>)> = Vec::new();
        for (name, field, _) in MODULE_LISTS.into_iter().filter(|row| self.target.has(row.2)) {
            lists.push((name.into(), members(metadata, field)));
        }
        for subprogram in
            members(metadata, Field::Subprograms).into_iter().filter(|_| self.target.has(VARIABLE_LISTS.1))
        {
            let function = metadata.field(subprogram, Field::Function).and_then(|id| metadata.value(id)?.as_global());
            if let Some(name) = function.map(|function| self.module.globals[function].name()) {
                // These releases print the name of metadata as it is.
                let is_plain = name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"$._".contains(byte));
                let variables = metadata.list(subprogram, Field::RetainedNodes);
                lists.extend(
                    (is_plain && !name.is_empty()).then(|| ([VARIABLE_LISTS.0.as_bytes(), name].concat(), variables)),
                );
            }
        }
        let mut names = hashbrown::HashSet::new();
        for (name, members) in lists.into_iter().filter(|list| !list.1.is_empty() && names.insert(list.0.clone())) {
            metadata.named.push(llconv_ir::NamedMetadata { name, operands: members.into_iter().map(Some).collect() });
        }
    }
}
