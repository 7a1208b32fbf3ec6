//! Attachments whose shape, place or meaning changed. A kind that the target does not know is harmless there.

use hashbrown::{HashMap, HashSet};
use llconv_ir::{Attachment, Body, Feature, InstId, KindId, MdId, Module, Op, Release, TypeId, limits};
use smallvec::SmallVec;

use crate::build::module_flags::{integer, wrap_integer};
use crate::{Context, EntryKind};

/// Gives a node the shape that the target expects, if it can have that.
type Shaper = fn(&mut Module, MdId, Release) -> Option<MdId>;

struct Converter {
    source: Release,
    target: Release,
    /// What stands for each node that the target needs in another shape, if anything does.
    reshaped: HashMap<(KindId, MdId), Option<MdId>>,
}

pub(super) fn convert(cx: &mut Context<'_>) {
    let mut converter = Converter { source: cx.source, target: cx.target, reshaped: HashMap::new() };
    let with_shapes = cx.module.map_bodies(cx.module.globals.defined(), |run| {
        let mut seen = HashSet::new();
        let all = run.iter().flat_map(|(_, body)| body.all_attachments());
        all.filter(|each| converter.shaper(each.kind).is_some() && seen.insert((each.kind, each.node)))
            .copied()
            .collect::<Vec<_>>()
    });
    converter.reshape_all(cx.module, with_shapes.concat());
    cx.queue(move |module, body, log| {
        for run in converter.body(module, body).chunk_by(PartialEq::eq) {
            log.add(EntryKind::Dropped, &construct(module, run[0]), run.len() as u64, log.function);
        }
    });
    on_globals(cx);
}

/// Later verifiers want a chain of named types that ends in a root.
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

fn construct(module: &Module, kind: KindId) -> String {
    format!("`!{}` attachment", String::from_utf8_lossy(module.metadata.kind_name(kind)))
}

fn on_globals(cx: &mut Context<'_>) {
    for id in cx.module.globals.order().to_vec() {
        let has_body = cx.module.globals[id].body().is_some();
        let has_place = !cx.lacks(if has_body { Feature::FunctionAttachments } else { Feature::GlobalAttachments });
        let is_kept = |attachment: &Attachment| {
            let is_misfit = attachment.kind == KindId::PROF
                && cx.source > cx.target
                && !fits_entry_count(cx.module, attachment.node, cx.target);
            has_place && !is_misfit
        };
        let attachments = &cx.module.globals[id].attachments;
        if attachments.iter().all(is_kept) {
            continue;
        }
        let (kept, dropped): (Vec<Attachment>, Vec<Attachment>) = attachments.iter().copied().partition(is_kept);
        dropped.iter().for_each(|each| cx.log.add(EntryKind::Dropped, &construct(cx.module, each.kind), 1, Some(id)));
        cx.module.globals[id].attachments = kept;
    }
}

fn fits_entry_count(module: &Module, node: MdId, target: Release) -> bool {
    match label(module, node) {
        b"function_entry_count" => target >= Release::V5 || module.metadata.elements(node).len() == 2,
        b"synthetic_function_entry_count" => target >= Release::V7,
        _ => target >= Release::V22,
    }
}

/// The string with which a tuple starts.
fn label(module: &Module, node: MdId) -> &[u8] {
    let first = module.metadata.elements(node).first().copied().flatten();
    first.and_then(|id| module.metadata.string(id)).unwrap_or_default()
}

impl Converter {
    fn goes_below(&self, release: Release) -> bool {
        self.target < release && release <= self.source
    }

    #[inline]
    fn shaper(&self, kind: KindId) -> Option<Shaper> {
        match kind {
            KindId::TBAA => Some(valid_access_tag),
            KindId::PROF if self.goes_below(Release::V22) => Some(profile),
            KindId::LOOP if self.source < self.target => Some(loop_hints),
            _ => None,
        }
    }

    fn reshape_all(&mut self, module: &mut Module, attachments: Vec<Attachment>) {
        for Attachment { kind, node } in attachments {
            let (shaper, target) = (self.shaper(kind), self.target);
            self.reshaped.entry((kind, node)).or_insert_with(|| shaper?(module, node, target));
        }
        self.reshaped.retain(|&(_, old), new| Some(old) != *new);
    }

    /// Returns the kind of each attachment that it drops, sorted.
    fn body(&self, module: &Module, body: &mut Body) -> Vec<KindId> {
        let (mut kept, mut dropped) = (SmallVec::<[Attachment; 8]>::new(), Vec::new());
        if body.all_attachments().is_empty() || (self.source == self.target && self.reshaped.is_empty()) {
            return dropped;
        }
        let attached: SmallVec<[InstId; 64]> =
            body.instructions().filter(|&id| !body.attachments(id).is_empty()).collect();
        for id in attached {
            kept.clear();
            for &Attachment { kind, node } in body.attachments(id) {
                let reshaped = self.reshaped.get(&(kind, node)).copied().unwrap_or(Some(node));
                match reshaped.filter(|&node| self.fits(module, body, id, kind, node)) {
                    Some(node) => kept.push(Attachment { kind, node }),
                    None => dropped.push(kind),
                }
            }
            if kept[..] != *body.attachments(id) {
                body.set_attachments(id, &kept);
            }
        }
        dropped.sort_unstable();
        dropped
    }

    fn fits(&self, module: &Module, body: &Body, id: InstId, kind: KindId, node: MdId) -> bool {
        let (inst, is_load) = (&body[id], matches!(body[id].op, Op::Load(_)));
        let may_be_poison = || !body.attachments(id).iter().any(|other| other.kind == KindId::NOUNDEF);
        match kind {
            _ if self.source == self.target => true,
            KindId::RANGE | KindId::NONNULL | KindId::ALIGN if self.goes_below(Release::V17) && may_be_poison() => {
                false
            }
            // LLVM 2.7 has no empty node, so there it holds a null.
            KindId::NONNULL | KindId::NOUNDEF => module.metadata.elements(node).is_empty(),
            KindId::RANGE if module.types.lanes(inst.ty).is_some() => self.target >= Release::V17,
            KindId::RANGE => is_load || self.target >= Release::V3_6,
            KindId::DEREFERENCEABLE | KindId::DEREFERENCEABLE_OR_NULL => {
                !self.goes_below(Release::V23) && (is_load || !self.goes_below(Release::V10))
            }
            KindId::TBAA => is_load || inst.op.call().is_some() || accesses_memory(inst.op),
            KindId::PROF if label(module, node) == b"branch_weights" => self.weights_fit(module, body, id, node),
            KindId::ANNOTATION if self.goes_below(Release::V17) => {
                module.metadata.elements(node).iter().flatten().all(|&id| module.metadata.string(id).is_some())
            }
            // Without `llvm.experimental.noalias.scope.decl`, a scope would span the iterations of a loop.
            KindId::ALIAS_SCOPE | KindId::NOALIAS => !self.goes_below(Release::V12),
            KindId::MEMPROF | KindId::CALLSITE => !self.goes_below(Release::V20),
            _ => true,
        }
    }

    fn weights_fit(&self, module: &Module, body: &Body, id: InstId, node: MdId) -> bool {
        let weights =
            module.metadata.elements(node).iter().flatten().filter(|&&id| module.metadata.value(id).is_some());
        let count = weights.count();
        match body[id].op {
            Op::Invoke(_) => count == 1 || (count == 2 && self.target != Release::V10),
            Op::Call(_) => count == 1,
            Op::Select => count == 2,
            _ => count > 0 && count == body.operands(id).iter().filter(|operand| operand.as_block().is_some()).count(),
        }
    }
}

fn accesses_memory(op: Op) -> bool {
    matches!(op, Op::Store(_) | Op::VaArg | Op::AtomicRmw { .. } | Op::CmpXchg { .. })
}

fn valid_access_tag(module: &mut Module, node: MdId, target: Release) -> Option<MdId> {
    let tag = access_tag(module, node, target)?;
    let is_checked = module.release < Release::V4 && target >= Release::V4;
    (!is_checked || is_scalar_type(module, *module.metadata.elements(tag).get(1)?)).then_some(tag)
}

fn access_tag(module: &mut Module, node: MdId, target: Release) -> Option<MdId> {
    let metadata = &module.metadata;
    let is_node = |id: &Option<MdId>| id.is_some_and(|id| metadata.node_kind(id).is_some());
    match *metadata.elements(node) {
        [base, access, _, ..] if is_node(&base) => {
            // The format of LLVM 6 has sizes, and starts each type with its parent.
            let has_sizes = access.and_then(|access| metadata.elements(access).first()).is_some_and(is_node);
            match (has_sizes, target) {
                (true, _) => (target >= Release::V6).then_some(node),
                (false, _) if target <= Release::V3_3 && module.release > target => access.filter(|_| is_node(&access)),
                _ => Some(node),
            }
        }
        _ if target <= Release::V3_3 => Some(node),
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

/// From 19 weights may say where they come from, and from 22 a profile may be `unknown`.
fn profile(module: &mut Module, node: MdId, target: Release) -> Option<MdId> {
    match (label(module, node), module.metadata.elements(node)) {
        (b"unknown", _) => None,
        (b"branch_weights", [name, Some(origin), weights @ ..])
            if target < Release::V19 && module.metadata.string(*origin).is_some() =>
        {
            let elements = [&[*name], weights].concat();
            Some(module.metadata.add_tuple(&elements))
        }
        _ => Some(node),
    }
}

fn loop_hints(module: &mut Module, node: MdId, target: Release) -> Option<MdId> {
    for hint in module.metadata.elements(node).to_vec().into_iter().flatten() {
        let name = match label(module, hint).strip_prefix(b"llvm.vectorizer.").filter(|_| target >= Release::V3_5) {
            Some(b"unroll") => b"llvm.loop.interleave.count".to_vec(),
            Some(rest) => [b"llvm.loop.vectorize.", rest].concat(),
            None => continue,
        };
        module.metadata.references_mut(hint)[0] = Some(module.metadata.add_string(&name));
    }
    Some(node)
}
