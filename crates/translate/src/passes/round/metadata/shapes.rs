//! The nodes of `!tbaa`, `!prof` and `!llvm.loop`, whose shapes changed.

use llconv_ir::{KindId, MdId, Module, TypeId, limits};

use super::{LOOP_HINTS, TBAA, WEIGHT_ORIGIN};
use crate::build::ignored_names::Loss;
use crate::build::module_flags::{integer, label, wrap_integer};
use crate::facts::metadata::MetadataForm;
use crate::facts::strings::loop_hint;
use crate::{Log, Route};

/// Gives a node the shape that the target expects, if it can have that.
type Shaper = fn(&mut Module, &mut Log, MdId, Route) -> Option<MdId>;

#[inline]
pub(super) fn shaper(kind: KindId, route: Route) -> Option<Shaper> {
    match kind {
        KindId::TBAA => Some(valid_access_tag),
        _ if route.is_assembly => None,
        KindId::PROF if route.lacks(MetadataForm::UnknownProfiles) => Some(profile),
        KindId::LOOP => Some(loop_hints),
        _ => None,
    }
}

fn is_scalar_type(module: &Module, mut ty: Option<MdId>) -> bool {
    for depth in 0..limits::NESTING {
        let Some(id) = ty.filter(|&id| module.metadata.node_kind(id).is_some()) else { break };
        ty = match *module.metadata.elements(id) {
            [] | [_] => return depth > 0,
            [_, parent] if !label(module, id).is_empty() => parent,
            [_, parent, offset] if integer(module, offset) == Some(0) => parent,
            _ => break,
        };
    }
    false
}

fn valid_access_tag(module: &mut Module, log: &mut Log, node: MdId, route: Route) -> Option<MdId> {
    let tag = access_tag(module, node, route)?;
    if route.gains(MetadataForm::CheckedTbaa) && !is_scalar_type(module, *module.metadata.elements(tag).get(1)?) {
        return None;
    }
    if tag != node {
        log.applied(&TBAA);
    }
    Some(tag)
}

fn access_tag(module: &mut Module, node: MdId, route: Route) -> Option<MdId> {
    let (metadata, wants_scalar) = (&module.metadata, route.lacks(MetadataForm::StructPathTbaa));
    let is_node = |id: &Option<MdId>| id.is_some_and(|id| metadata.node_kind(id).is_some());
    match *metadata.elements(node) {
        [base, access, _, ..] if is_node(&base) => {
            // The format with sizes starts each type with its parent.
            if access.and_then(|access| metadata.elements(access).first()).is_some_and(is_node) {
                (!route.lacks(MetadataForm::SizedTbaa)).then_some(node)
            } else if wants_scalar && !route.is_assembly {
                access.filter(|_| is_node(&access))
            } else {
                Some(node)
            }
        }
        _ if wants_scalar => Some(node),
        [] => None,
        [name, parent, constant] => {
            let (ty, zero) = (module.metadata.add_tuple(&[name, parent]), wrap_integer(module, TypeId::I64, 0));
            Some(module.metadata.add_tuple(&[Some(ty), Some(ty), zero, constant]))
        }
        _ => {
            let zero = wrap_integer(module, TypeId::I64, 0);
            Some(module.metadata.add_tuple(&[Some(node), Some(node), zero]))
        }
    }
}

fn profile(module: &mut Module, log: &mut Log, node: MdId, route: Route) -> Option<MdId> {
    match (label(module, node), module.metadata.elements(node)) {
        (b"unknown", _) => None,
        (b"branch_weights", [name, Some(origin), weights @ ..])
            if route.lacks(MetadataForm::WeightOrigins) && module.metadata.string(*origin).is_some() =>
        {
            log.report(&WEIGHT_ORIGIN, "origin of branch weights");
            let elements = [&[*name], weights].concat();
            Some(module.metadata.add_tuple(&elements))
        }
        _ => Some(node),
    }
}

fn loop_hints(module: &mut Module, log: &mut Log, node: MdId, route: Route) -> Option<MdId> {
    for hint in module.metadata.elements(node).to_vec().into_iter().flatten() {
        let key = label(module, hint);
        let construct = || format!("`{}` loop hint", key.escape_ascii());
        if let Some(loss) = loop_hint(key).and_then(|name| Loss::of_name(name, route, false, construct)) {
            loss.report(log, 1, None);
        }
        let name = match key.strip_prefix(b"llvm.vectorizer.").filter(|_| LOOP_HINTS.covers(route.target)) {
            Some(b"unroll") => b"llvm.loop.interleave.count".to_vec(),
            Some(rest) => [b"llvm.loop.vectorize.", rest].concat(),
            None => continue,
        };
        module.metadata.references_mut(hint)[0] = Some(module.metadata.add_string(&name));
        log.applied(&LOOP_HINTS);
    }
    Some(node)
}
