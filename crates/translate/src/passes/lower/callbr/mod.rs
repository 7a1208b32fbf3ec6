//! `callbr`, from LLVM 9. Up to 14 each indirect target is also an argument; from 15 a `!i` constraint stands for it.

mod site;
mod switch;

use llconv_ir::{BlockId, Body, Builder, Edit, Feature, Graph, IdMap, IdSet, InstId, Op, TypeId, Value};

use crate::facts::assembly::{Assembly, jumps};
use crate::facts::verifiers::Accepts;
use crate::{Context, Ops, Pass, Refusal, Route, rules};
use site::Site;

rules! {
    LABELS: Rewritten "callbr-labels" [V9..] case "callbr_labels",
        "`callbr`, across LLVM 14 and 15",
        "Label constraints for `blockaddress` arguments, or the reverse, in the order that the back end expects.";
    SWITCH: Rewritten "callbr-switch" [..=V16] case "callbr_switch",
        "`callbr` before LLVM 9, in 11, with a result up to 12, or with one that an indirect target may use",
        "A call whose assembly has labels of its own and tells which it reached, and a `switch`.";
    RESULT: Refused "callbr-result" [V9..=V16] case "callbr_results",
        "the last two, on other machines than x86, Arm, AArch64, RISC-V, PowerPC, MIPS and SystemZ", "";
    INTRINSIC: Refused "callbr-intrinsic" [V9..=V21] case "callbr_intrinsic",
        "`callbr` of an intrinsic", "";
}

pub(crate) const PASS: Pass = Pass { name: "lower/callbr", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let (route, triple) = (cx.route(), cx.triple());
    let mut used_early = IdSet::default();
    if route.loses(Accepts::CallBrResultsAtIndirectTargets) {
        for function in cx.functions_with(Ops::CALL_BR) {
            let found = cx.module.globals[function].body().into_iter().flat_map(used_at_indirect_targets);
            used_early.extend(found.map(|id| (function, id)));
        }
    }
    cx.rewrite(Ops::CALL_BR, |b, log, id| {
        let Some(mut site) = Site::of(b, id) else {
            let is_refused = INTRINSIC.covers(route.target) && route.lacks(Accepts::CallBrIntrinsics);
            return if is_refused { Err(INTRINSIC.refuse_here("`callbr` of an intrinsic")) } else { Ok(Edit::Keep) };
        };
        let (has_result, is_used_early) = (b.body[id].ty != TypeId::VOID, used_early.contains(&(b.function, id)));
        let has_labels = !(site.asm.intel_dialect && route.lacks(Assembly::IntelUniqueLabels));
        if let Some(jumps) = jumps(triple, site.asm.intel_dialect).filter(|_| has_labels && !route.is_assembly)
            && (is_used_early || fails(route, has_result, site.asm.intel_dialect))
        {
            log.applied(&SWITCH);
            site.drop_label_arguments(b);
            return Ok(switch::replace(b, id, site, jumps));
        }
        match () {
            _ if route.lacks(Feature::CallBr) => return Ok(Edit::Keep),
            _ if has_result && route.lacks(Accepts::CallBrResults) => {
                return Err(RESULT.refuse("`callbr` with a result", Accepts::CallBrResults));
            }
            _ if is_used_early => return Err(RESULT.refuse_here("the result of `callbr` at an indirect target")),
            _ => log.applied(&LABELS),
        }
        if !route.lacks(Accepts::LabelConstraints) || route.loses(Assembly::LabelsAnywhere) {
            site.drop_label_arguments(b);
        }
        if route.loses(Assembly::LabelsAnywhere) {
            site.put_labels_before_ties();
        }
        if route.lacks(Assembly::RepeatedTargets) && site.operands.iter().any(site::Operand::is_label) {
            separate_targets(b, &mut site.targets);
        }
        if route.lacks(Accepts::LabelConstraints) {
            site.add_label_arguments(b);
        }
        site.store(b, id);
        Ok(Edit::Keep)
    })
}

/// Whether the target lacks such a `callbr`, or its back end cannot be trusted with it.
fn fails(route: Route, has_result: bool, is_intel: bool) -> bool {
    let is_faulty = |fault: Assembly| route.gains(fault);
    route.lacks(Feature::CallBr)
        || is_faulty(Assembly::MiscompiledJumps)
        || (has_result && (route.lacks(Accepts::CallBrResults) || is_faulty(Assembly::MiscompiledJumpsWithOutputs)))
        || (is_intel && route.loses(Assembly::IntelModifiers))
}

/// Gives each repetition of a target a block of its own.
fn separate_targets(b: &mut Builder<'_>, targets: &mut [Value]) {
    let (mut seen, from) = (IdSet::default(), Value::from(b.block()));
    for target in targets.iter_mut().filter(|target| !seen.insert(**target)) {
        let middle = b.new_block();
        let branch = b.body.create(Op::Br, TypeId::VOID, &[*target]);
        b.body.blocks[middle].insts.push(branch);
        b.body.layout.push(middle);
        for phi in target.as_block().map(|block| b.body.phis(block)).unwrap_or_default() {
            let edge = b.body.operands_mut(phi).iter_mut().rfind(|operand| **operand == from);
            edge.into_iter().for_each(|edge| *edge = middle.into());
        }
        *target = middle.into();
    }
}

/// Before 17 a result exists only on the default edge.
fn used_at_indirect_targets(body: &Body) -> Vec<InstId> {
    let is_jump = |&(id, _): &(InstId, BlockId)| matches!(body[id].op, Op::CallBr(_));
    let jumps: IdMap<InstId, BlockId> =
        body.layout.iter().filter_map(|&block| Some((body.terminator(block)?, block))).filter(is_jump).collect();
    let indirect: IdSet<(BlockId, BlockId)> =
        jumps.values().flat_map(|&from| body.successors(from).skip(1).map(move |to| (from, to))).collect();
    let (graph, mut found) = (Graph::with_sole_entries(body), Vec::new());
    let is_early = |source: BlockId, user: BlockId| {
        let is_safe = |to: BlockId| !indirect.contains(&(source, to)) && graph.edge_dominates(source, to, user);
        graph.is_reachable(user) && !body.successors(source).next().is_some_and(is_safe)
    };
    for (block, user) in
        body.layout.iter().flat_map(|&block| body.blocks[block].insts.iter().map(move |&id| (block, id)))
    {
        let operands = body.operands(user);
        for (position, id) in operands.iter().enumerate().filter_map(|(position, it)| Some((position, it.as_inst()?))) {
            let Some(&source) = jumps.get(&id) else { continue };
            let is_used_early = match operands.get(position + 1).and_then(|from| from.as_block()) {
                Some(from) if body[user].op == Op::Phi && from == source => indirect.contains(&(from, block)),
                Some(from) if body[user].op == Op::Phi => is_early(source, from),
                _ => is_early(source, block),
            };
            found.extend(is_used_early.then_some(id));
        }
    }
    found
}
