//! Attachments whose shape, place or meaning changed.

use hashbrown::{HashMap, HashSet};
use llconv_ir::{Attachment, Body, Feature, InstId, KindId, MdId, Module, Op, Release};
use smallvec::SmallVec;

use super::shapes::shaper;
use super::{MISFIT, STRONGER};
use crate::build::ignored_names::Loss;
use crate::build::module_flags::label;
use crate::facts::meanings::Meaning;
use crate::facts::metadata::MetadataForm;
use crate::facts::strings::{Effect, attachment};
use crate::{Context, Route};

struct Converter {
    route: Route,
    /// What stands for each node that the target needs in another shape, if anything does.
    reshaped: HashMap<(KindId, MdId), Option<MdId>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    Misfit,
    PromisesMore,
}

pub(super) fn convert(cx: &mut Context<'_>) {
    let route = cx.route();
    let with_shapes = cx.module.map_bodies(cx.module.globals.defined(), |run| {
        let mut seen = HashSet::new();
        let all = run.iter().flat_map(|(_, body)| body.all_attachments());
        all.filter(|each| shaper(each.kind, route).is_some() && seen.insert((each.kind, each.node)))
            .copied()
            .collect::<Vec<_>>()
    });
    let mut reshaped = HashMap::new();
    for Attachment { kind, node } in with_shapes.concat() {
        reshaped.entry((kind, node)).or_insert_with(|| shaper(kind, route)?(cx.module, &mut cx.log, node, route));
    }
    reshaped.retain(|&(_, old), new| Some(old) != *new);
    let converter = Converter { route, reshaped };
    cx.queue(move |module, body, log| {
        for run in converter.body(module, body).chunk_by(PartialEq::eq) {
            let (kind, reason) = run[0];
            let rule = if reason == Reason::Misfit { &MISFIT } else { &STRONGER };
            log.report_many(rule, &construct(module, kind), run.len() as u64, log.function);
        }
    });
    on_globals(cx);
}

fn construct(module: &Module, kind: KindId) -> String {
    format!("`!{}` attachment", String::from_utf8_lossy(module.metadata.kind_name(kind)))
}

fn on_globals(cx: &mut Context<'_>) {
    let route = cx.route();
    for id in cx.module.globals.order().to_vec() {
        let has_body = cx.module.globals[id].body().is_some();
        let has_place = !cx.lacks(if has_body { Feature::FunctionAttachments } else { Feature::GlobalAttachments });
        let is_kept = |attachment: &Attachment| {
            has_place
                && (attachment.kind != KindId::PROF
                    || route.is_assembly
                    || fits_entry_count(cx.module, attachment.node, route.target))
        };
        let attachments = &cx.module.globals[id].attachments;
        if attachments.iter().all(is_kept) {
            continue;
        }
        let (kept, dropped): (Vec<Attachment>, Vec<Attachment>) = attachments.iter().copied().partition(is_kept);
        for Attachment { kind, .. } in dropped {
            let effect = attachment(cx.module.metadata.kind_name(kind)).map(|name| name.effect);
            let request = effect.filter(|effect| matches!(effect, Effect::Request(_)));
            let warning = request.and_then(|it| Loss::of_effect(it, route, false, || construct(cx.module, kind)));
            let loss = warning.unwrap_or_else(|| Loss::Dropped(&MISFIT, construct(cx.module, kind)));
            loss.report(&mut cx.log, 1, Some(id));
        }
        cx.module.globals[id].attachments = kept;
    }
}

fn fits_entry_count(module: &Module, node: MdId, target: Release) -> bool {
    match label(module, node) {
        b"function_entry_count" => {
            target.has(MetadataForm::EntryCountImports) || module.metadata.elements(node).len() == 2
        }
        b"synthetic_function_entry_count" => target.has(MetadataForm::SyntheticEntryCounts),
        _ => target.has(MetadataForm::UnknownProfiles),
    }
}

impl Converter {
    /// Returns the kind of each attachment that it drops, sorted.
    fn body(&self, module: &Module, body: &mut Body) -> Vec<(KindId, Reason)> {
        let (mut kept, mut dropped) = (SmallVec::<[Attachment; 8]>::new(), Vec::new());
        if body.all_attachments().is_empty() || (self.route.is_assembly && self.reshaped.is_empty()) {
            return dropped;
        }
        let attached: SmallVec<[InstId; 64]> =
            body.instructions().filter(|&id| !body.attachments(id).is_empty()).collect();
        for id in attached {
            kept.clear();
            for &Attachment { kind, node } in body.attachments(id) {
                let reshaped = self.reshaped.get(&(kind, node)).copied().unwrap_or(Some(node));
                match reshaped.filter(|&node| self.route.is_assembly || self.fits(module, body, id, kind, node)) {
                    Some(_) if self.promises_more(body, id, kind) => dropped.push((kind, Reason::PromisesMore)),
                    Some(node) => kept.push(Attachment { kind, node }),
                    None => dropped.push((kind, Reason::Misfit)),
                }
            }
            if kept[..] != *body.attachments(id) {
                body.set_attachments(id, &kept);
            }
        }
        dropped.sort_unstable();
        dropped
    }

    fn promises_more(&self, body: &Body, id: InstId, kind: KindId) -> bool {
        match kind {
            KindId::RANGE | KindId::NONNULL | KindId::ALIGN => {
                self.route.loses(Meaning::BrokenAttachmentIsPoison)
                    && !body.attachments(id).iter().any(|other| other.kind == KindId::NOUNDEF)
            }
            KindId::DEREFERENCEABLE | KindId::DEREFERENCEABLE_OR_NULL => {
                self.route.loses(Meaning::DereferenceableOnEntry)
            }
            KindId::ALIAS_SCOPE | KindId::NOALIAS => self.route.loses(Meaning::DeclaredAliasScopes),
            KindId::MEMPROF | KindId::CALLSITE => self.route.loses(Meaning::MemProfHashes),
            _ => false,
        }
    }

    fn fits(&self, module: &Module, body: &Body, id: InstId, kind: KindId, node: MdId) -> bool {
        let (inst, is_load, target) = (&body[id], matches!(body[id].op, Op::Load(_)), self.route.target);
        match kind {
            // LLVM 2.7 has no empty node, so there it holds a null.
            KindId::NONNULL | KindId::NOUNDEF => module.metadata.elements(node).is_empty(),
            KindId::RANGE if module.types.lanes(inst.ty).is_some() => target.has(MetadataForm::RangeOnVectors),
            KindId::RANGE => is_load || target.has(MetadataForm::RangeOnCalls),
            KindId::DEREFERENCEABLE | KindId::DEREFERENCEABLE_OR_NULL => {
                is_load || target.has(MetadataForm::DereferenceableOnCasts)
            }
            KindId::TBAA => is_load || inst.op.call().is_some() || accesses_memory(inst.op),
            KindId::PROF if label(module, node) == b"branch_weights" => self.weights_fit(module, body, id, node),
            KindId::ANNOTATION if !target.has(MetadataForm::TuplesInAnnotations) => {
                module.metadata.elements(node).iter().flatten().all(|&id| module.metadata.string(id).is_some())
            }
            _ => true,
        }
    }

    fn weights_fit(&self, module: &Module, body: &Body, id: InstId, node: MdId) -> bool {
        let weights =
            module.metadata.elements(node).iter().flatten().filter(|&&id| module.metadata.value(id).is_some());
        let count = weights.count();
        match body[id].op {
            Op::Invoke(_) => count == 1 || (count == 2 && self.route.lacks(MetadataForm::OneInvokeWeight)),
            Op::Call(_) => count == 1,
            Op::Select => count == 2,
            _ => count > 0 && count == body.operands(id).iter().filter(|operand| operand.as_block().is_some()).count(),
        }
    }
}

fn accesses_memory(op: Op) -> bool {
    matches!(op, Op::Store(_) | Op::VaArg | Op::AtomicRmw { .. } | Op::CmpXchg { .. })
}
