//! Removes debug info of any schema.

use std::collections::BTreeSet;

use hashbrown::HashSet;
use llconv_ir::{Attachment, GlobalId, KindId, Md, MdId, Metadata, Module, Node, NodeKind, Op, TypeId, Value};

use super::Fields;
use crate::Context;
use crate::build::module_flags;
use crate::build::walk::retain_instructions;
use crate::facts::debug_info::DebugInfo;
use crate::facts::debug_info::INTRINSICS;

pub(super) fn is_debug_list(name: &[u8]) -> bool {
    name.starts_with(b"llvm.dbg.") || name == b"llvm.gcov"
}

/// The intrinsics, and the variables that held debug info before metadata did.
pub(super) fn debug_globals(cx: &Context<'_>) -> HashSet<GlobalId> {
    let is_ours = |name: &[u8]| match cx.source.has(DebugInfo::DescriptorGlobals) {
        true => name.starts_with(b"llvm.dbg."),
        false => INTRINSICS.iter().any(|row| row.0.as_bytes() == name),
    };
    cx.module.globals.iter().filter(|(_, global)| is_ours(global.name())).map(|(id, _)| id).collect()
}

/// Returns whether there was any.
pub(super) fn strip(cx: &mut Context<'_>) -> bool {
    let globals = debug_globals(cx);
    let module = &mut *cx.module;
    let named_count = module.metadata.named.len();
    module.metadata.named.retain(|named| !is_debug_list(&named.name));
    let mut found = named_count != module.metadata.named.len();
    let mut loops = BTreeSet::new();
    for function in module.defined_functions() {
        found |= strip_body(module, function, &globals, &mut loops);
    }
    loops.into_iter().for_each(|id| strip_loop(&mut module.metadata, id));
    for global in module.globals.all_mut() {
        found |= global.attachments.extract_if(.., |attachment| attachment.kind == KindId::DBG).count() > 0;
    }
    remove_globals(module, &globals);
    let is_current = module_flags::number(module, "Debug Info Version") == Some(super::VERSION)
        && cx.target.has(llconv_ir::Feature::DebugNodes);
    if found && (cx.options.strip_debug || !is_current) {
        for key in ["Debug Info Version", "Dwarf Version", "debug-info-assignment-tracking"] {
            module_flags::remove(module, key);
        }
    }
    if found && !cx.options.strip_debug {
        cx.log.report(&super::STRIPPED, "debug info");
    }
    found
}

/// Returns whether there was any. `loops` gets the nodes of its loops, which may hold locations too.
fn strip_body(
    module: &mut Module,
    function: GlobalId,
    intrinsics: &HashSet<GlobalId>,
    loops: &mut BTreeSet<MdId>,
) -> bool {
    let (mut found, heap_site) = (false, module.metadata.find_kind(b"heapallocsite"));
    let is_debug = |attachment: &Attachment| attachment.kind == KindId::ASSIGN_ID || Some(attachment.kind) == heap_site;
    retain_instructions(module, function, |_, body, id| {
        found |= body[id].location.take().is_some();
        if body.attachments(id).iter().any(is_debug) {
            let kept: Vec<Attachment> = body.attachments(id).iter().copied().filter(|a| !is_debug(a)).collect();
            body.set_attachments(id, &kept);
        }
        loops.extend(body.attachments(id).iter().filter(|each| each.kind == KindId::LOOP).map(|each| each.node));
        let is_ours = match body[id].op {
            Op::Debug(_) => true,
            Op::Call(_) if body[id].ty == TypeId::VOID => {
                body.operands(id)[0].as_global().is_some_and(|callee| intrinsics.contains(&callee))
            }
            _ => false,
        };
        found |= is_ours;
        !is_ours
    });
    found
}

fn strip_loop(metadata: &mut Metadata, id: MdId) {
    let is_location = |element: &Option<MdId>| element.is_some_and(|id| metadata.is(id, NodeKind::Location));
    if let Some(node) = metadata.node(id).filter(|_| metadata.elements(id).iter().any(is_location)) {
        let mut draft = node.to_draft();
        draft.references.retain(|element| !is_location(element));
        metadata.define(id, Md::Node(draft.node()));
    }
}

pub(super) fn remove_globals(module: &mut Module, globals: &HashSet<GlobalId>) {
    let mut removed: Vec<GlobalId> = globals.iter().copied().collect();
    removed.sort_unstable();
    if module.release.has(DebugInfo::DescriptorGlobals) && !removed.is_empty() {
        let undefined: Vec<Value> = removed.iter().map(|&id| module.undef(module.globals[id].ty)).collect();
        let stand_in = |id: GlobalId| removed.binary_search(&id).map_or(id.into(), |position| undefined[position]);
        module.rebuild_constants(stand_in, |module, _, constant| module.constants.intern(constant));
    }
    module.globals.remove(&removed);
}

/// Turns the debug nodes that other metadata may still refer to into empty tuples.
pub(super) fn blank_nodes(metadata: &mut Metadata) {
    for id in metadata.ids() {
        if metadata.node_kind(id).is_some_and(|kind| kind != NodeKind::Tuple) {
            blank(metadata, id);
        }
    }
}

pub(super) fn blank(metadata: &mut Metadata, id: MdId) {
    metadata.define(id, Md::Node(Node { kind: NodeKind::Tuple, distinct: false, references: &[], numbers: &[] }));
}
