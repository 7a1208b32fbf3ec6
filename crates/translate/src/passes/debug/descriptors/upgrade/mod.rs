//! Descriptors become the nodes of LLVM 3.7.
//!
//! No release verified descriptors, while today's strips all debug info over one fault. So each link is followed only
//! if it leads to the right kind of descriptor, and what a verifier or back end insists on is made up where it is missing.

mod bodies;
mod links;
mod nodes;
mod units;
mod variables;

use hashbrown::{HashMap, HashSet};
use llconv_ir::dwarf::flag;
use llconv_ir::{Arena, Field, Md, MdId, Module, NodeKind, TypeId};

use super::super::{ENTITY, UPGRADED, VERSION, strip};
use super::{Descriptor, encoding};
use crate::Context;
use crate::build::module_flags;
use crate::facts::debug_info::DebugInfo;
use crate::facts::strings::Merge;

type Descriptors = Arena<MdId, Option<Box<Descriptor>>>;

/// "Old" ids are those of descriptors.
struct Upgrader<'a> {
    module: &'a mut Module,
    descriptors: &'a Descriptors,
    /// The composite type that an identifier stands for.
    identified: HashMap<Vec<u8>, MdId>,
    keeps_identifiers: bool,
    /// Never empty.
    units: Vec<MdId>,
    main_units: HashSet<MdId>,
    /// The node for each old id that has one yet.
    nodes: HashMap<MdId, MdId>,
    /// The old ids whose nodes are reserved, in order.
    reserved: Vec<MdId>,
    lists: HashMap<(MdId, links::Members), MdId>,
    /// The old subprograms that have code or variables, whatever they claim.
    definitions: HashSet<MdId>,
    variables: variables::Variables,
    unknown_type: Option<MdId>,
    malformed: u64,
}

/// Returns whether the module had a unit to upgrade. If so, no descriptor is left in use.
pub(in super::super) fn run(cx: &mut Context<'_>) -> bool {
    let is_located = |body: &llconv_ir::Body| body.instructions().any(|id| body[id].location.is_some());
    if !cx.module.metadata.named.iter().any(|named| strip::is_debug_list(&named.name))
        && !cx.module.globals.bodies().any(|(_, body)| is_located(body))
    {
        return false;
    }
    let descriptors = read_all(cx.module);
    let units = units::find(cx.module, &descriptors);
    if units.is_empty() {
        return false;
    }
    let (first_node, intrinsics) = (cx.module.metadata.count(), strip::debug_globals(cx));
    let mut upgrader = Upgrader {
        identified: identified_types(cx.module, &descriptors),
        keeps_identifiers: cx.target.has(DebugInfo::DirectTypeReferences),
        module: cx.module,
        descriptors: &descriptors,
        main_units: units.iter().copied().collect(),
        units,
        nodes: HashMap::new(),
        reserved: Vec::new(),
        lists: HashMap::new(),
        definitions: HashSet::new(),
        variables: variables::Variables::default(),
        unknown_type: None,
        malformed: 0,
    };
    let mut members = upgrader.unit_members();
    upgrader.retain_listed_variables();
    let functions = upgrader.upgrade_bodies(&intrinsics, &mut cx.log);
    upgrader.define_reserved();
    upgrader.finish_subprograms(&functions, &mut members);
    let (units, malformed) = (upgrader.add_units(&members), upgrader.malformed);

    for function in functions {
        cx.note_new_ops(function.global, crate::Ops::DEBUG);
    }
    let module = &mut *cx.module;
    strip::remove_globals(module, &intrinsics);
    module.metadata.named.retain(|named| !strip::is_debug_list(&named.name));
    *module.metadata.named_mut(b"llvm.dbg.cu") = units;
    let old_locations = module.metadata.ids().take(first_node);
    for id in old_locations.filter(|&id| module.metadata.node_kind(id) == Some(NodeKind::Location)).collect::<Vec<_>>()
    {
        strip::blank(&mut module.metadata, id);
    }
    let version = module_flags::wrap_integer(module, TypeId::I32, VERSION);
    module_flags::set(module, Merge::Warning, "Debug Info Version", version);
    cx.log.applied(&UPGRADED);
    cx.log.report_many(&ENTITY, "link to the wrong kind of debug descriptor", malformed, None);
    true
}

fn read_all(module: &mut Module) -> Descriptors {
    let has_file_pairs = module.metadata.ids().any(|id| encoding::is_unit_with_pair(module, id));
    let mut descriptors = Descriptors::default();
    for id in module.metadata.ids() {
        let is_affordable = !module.allowance.is_exceeded();
        descriptors.push(is_affordable.then(|| encoding::read(module, id, has_file_pairs)).flatten().map(Box::new));
    }
    descriptors
}

fn identified_types(module: &Module, descriptors: &Descriptors) -> HashMap<Vec<u8>, MdId> {
    let mut types = HashMap::new();
    for id in descriptors.ids() {
        if let Some(ty) = &descriptors[id]
            && let Some(identifier) = ty.reference(Field::Identifier).and_then(|id| module.metadata.string(id))
        {
            let known = types.entry_ref(identifier).or_insert(id);
            if ty.number(Field::Flags) & flag::FwdDecl == 0 {
                *known = id;
            }
        }
    }
    types
}

impl<'a> Upgrader<'a> {
    fn descriptor(&self, old: MdId) -> Option<&'a Descriptor> {
        self.descriptors.get(old)?.as_deref()
    }

    /// The node for a descriptor. It is defined later, so that long chains of types need no recursion.
    fn node(&mut self, old: MdId) -> MdId {
        *self.nodes.entry(old).or_insert_with(|| {
            self.reserved.push(old);
            self.module.metadata.reserve()
        })
    }

    fn define_reserved(&mut self) {
        let mut position = 0;
        while let Some(&old) = self.reserved.get(position) {
            if let Some(descriptor) = self.descriptor(old) {
                let draft = self.draft(descriptor);
                self.module.metadata.define(self.nodes[&old], Md::Node(draft.node()));
            }
            position += 1;
        }
    }
}
