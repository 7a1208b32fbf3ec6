//! Debug info. From LLVM 3.7 on it is made of `DI*` nodes; `descriptors` has the way to and from what came before.
//!
//! While the other passes run, variable locations are records, whatever the source and the target have.

mod descriptors;
mod expressions;
mod links;
mod locals;
mod nodes;
mod records;
mod strip;

use llconv_ir::{Feature, Field, MdId, Metadata, NodeKind};

use crate::build::module_flags;
use crate::facts::debug_info::DebugInfo;
use crate::{Context, Pass, Refusal, rules};

rules! {
    RECORDS: Rewritten "debug-records" [..] case "debug_calls",
        "`llvm.dbg.*` calls", "Debug records from 19, and before that the target's form of the calls.";
    LINKS: Rewritten "debug-links" [..] case "debug_links",
        "links between units, subprograms, globals and types", "They point the way that the target expects.";
    ASSIGNMENT: Rewritten "debug-assignment" [..=V15] case "debug_records",
        "`#dbg_assign`", "`llvm.dbg.value`.";
    DWARF_VERSION: Rewritten "dwarf-version" [..=V21] case "debug_nodes",
        "DWARF 5 up to 6, and DWARF 6", "The newest version that the target writes.";
    UPGRADED: Rewritten "debug-descriptors-upgraded" [..] case "descriptors_2_7",
        "debug info from before 3.7, which LLVM itself drops", "`DI*` nodes, or the target's own descriptors.";
    STRIPPED: Dropped "debug-info" [..] case "debug_unversioned",
        "debug info without a unit, or from 3.7 on without a `Debug Info Version` of 3",
        "Unless the module stays in a release before 3.7.";
    ENTITY: Dropped "debug-entity" [..] case "debug_nodes",
        "debug info that the target has no place for: of declarations, of nameless globals, from before 3.9 of functions that were optimised away, and malformed descriptors",
        "";
    DETAIL: Dropped "debug-detail" [..] case "debug_nodes",
        "fields, flags and kinds of `DI*` node that the target lacks", "A kind of type becomes the nearest one.";
    LOCATION: Dropped "debug-location" [..] case "debug_records",
        "variable locations with operations or argument lists that the target lacks, and labels",
        "The variable is unavailable there.";
}

/// The schema of `DI*` nodes.
const VERSION: u64 = 3;

pub(crate) const PASS: Pass = Pass { name: "debug", run, rules: RULES };
pub(crate) const DESCRIPTORS: Pass = descriptors::downgrade::PASS;

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let has_descriptors = !cx.source.has(Feature::DebugNodes);
    if has_descriptors && cx.source == cx.target && !cx.options.strip_debug {
        return Ok(());
    }
    let is_wanted = !cx.options.strip_debug || cx.infers_pointees;
    if !(is_wanted && if has_descriptors { descriptors::upgrade::run(cx) } else { is_current(cx) }) {
        let is_reported = strip::strip(cx) || cx.options.strip_debug;
        let has_strays = has_stray_links(cx);
        if has_strays && !is_reported {
            cx.log.report(&STRIPPED, "debug info");
        }
        if cx.options.strip_debug || has_descriptors || has_strays || cx.lacks(Feature::DebugNodes) {
            strip::blank_nodes(&mut cx.module.metadata);
            return Ok(());
        }
    }
    records::from_intrinsics(cx);
    if !cx.infers_pointees {
        convert(cx);
    }
    Ok(())
}

/// Inference reads debug info as the source has it, even if it is to be stripped.
pub(super) fn after_inference(cx: &mut Context<'_>) {
    if cx.infers_pointees && cx.options.strip_debug {
        strip::strip(cx);
        strip::blank_nodes(&mut cx.module.metadata);
    } else if cx.infers_pointees {
        convert(cx);
    }
}

fn convert(cx: &mut Context<'_>) {
    if cx.source != cx.target {
        let index = Index::new(&cx.module.metadata);
        if cx.target < cx.source {
            locals::move_to_units(&mut cx.module.metadata, &index, cx.target);
        }
        if cx.lacks(DebugInfo::GlobalExpressions) {
            links::inline_constants(cx.module, &index);
        }
        records::convert(cx);
        links::convert(cx, &index);
        if cx.loses(DebugInfo::RetainedStrangers) {
            locals::drop_strangers(&mut cx.module.metadata, &index);
        }
        locals::move_to_functions(cx, &index);
        limit_dwarf_version(cx);
    }
    if !cx.options.assemble {
        nodes::convert(cx);
    }
}

/// Whether the nodes are of the one schema, and have a unit if the way to the target needs one.
fn is_current(cx: &Context<'_>) -> bool {
    let (metadata, needs_unit) = (&cx.module.metadata, cx.gains(DebugInfo::SubprogramUnits));
    let units = metadata.find_named(b"llvm.dbg.cu");
    let has_unit =
        units.is_some_and(|units| units.operands.iter().flatten().any(|&id| metadata.is(id, NodeKind::CompileUnit)));
    module_flags::number(cx.module, "Debug Info Version") == Some(VERSION)
        && (units.is_some() || !needs_unit)
        && (has_unit || !cx.lacks(Feature::DebugNodes))
}

/// Whether there are nodes whose links cannot be turned around for the target once no unit is listed.
fn has_stray_links(cx: &Context<'_>) -> bool {
    use NodeKind::{CompileUnit, GlobalVariable, LexicalBlock, LexicalBlockFile, Location};
    let metadata = &cx.module.metadata;
    let is_linked = |id| {
        matches!(
            metadata.node_kind(id),
            Some(CompileUnit | GlobalVariable | LexicalBlock | LexicalBlockFile | Location)
        )
    };
    cx.source.has(Feature::DebugNodes)
        && (cx.gains(DebugInfo::SubprogramUnits) || cx.gains(DebugInfo::GlobalExpressions))
        && metadata.ids().any(is_linked)
}

fn limit_dwarf_version(cx: &mut Context<'_>) {
    let newest = if cx.lacks(DebugInfo::Dwarf5) { 4 } else { 5 };
    let is_limited = cx.loses(DebugInfo::Dwarf5) || cx.loses(DebugInfo::Dwarf6);
    if is_limited && module_flags::number(cx.module, "Dwarf Version") > Some(newest) {
        cx.log.applied(&DWARF_VERSION);
        module_flags::set_number(cx.module, "Dwarf Version", newest);
    }
}

/// The nodes that hold the others together.
struct Index {
    units: Vec<MdId>,
    subprograms: Vec<MdId>,
    globals: Vec<MdId>,
    composites: Vec<MdId>,
}

impl Index {
    fn new(metadata: &Metadata) -> Index {
        let kinds = [NodeKind::CompileUnit, NodeKind::Subprogram, NodeKind::GlobalVariable, NodeKind::CompositeType];
        let [units, subprograms, globals, composites] = kinds.map(|kind| metadata.ids_of(kind).collect());
        Index { units, subprograms, globals, composites }
    }
}

/// Shorthands for the fields of nodes. Anything but a node has none.
trait Fields {
    fn field(&self, id: MdId, field: Field) -> Option<MdId>;
    /// The members of the tuple in a field.
    fn list(&self, id: MdId, field: Field) -> Vec<MdId>;
    /// Tuples are shared, so this makes a new one.
    fn set_list(&mut self, id: MdId, field: Field, members: &[MdId]);
    fn extend_list(&mut self, id: MdId, field: Field, more: &[MdId]);
    fn is(&self, id: MdId, kind: NodeKind) -> bool;
}

impl Fields for Metadata {
    #[inline]
    fn field(&self, id: MdId, field: Field) -> Option<MdId> {
        self.node(id)?.reference(field)
    }

    fn list(&self, id: MdId, field: Field) -> Vec<MdId> {
        self.field(id, field).into_iter().flat_map(|list| self.elements(list)).flatten().copied().collect()
    }

    fn set_list(&mut self, id: MdId, field: Field, members: &[MdId]) {
        let list = self.add_tuple(&members.iter().copied().map(Some).collect::<Vec<_>>());
        self.set_reference(id, field, Some(list));
    }

    fn extend_list(&mut self, id: MdId, field: Field, more: &[MdId]) {
        if !more.is_empty() {
            self.set_list(id, field, &[&self.list(id, field), more].concat());
        }
    }

    #[inline]
    fn is(&self, id: MdId, kind: NodeKind) -> bool {
        self.node_kind(id) == Some(kind)
    }
}
