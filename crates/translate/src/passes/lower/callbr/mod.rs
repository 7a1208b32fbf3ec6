//! `callbr`, from LLVM 9. Up to 14 each indirect target is also an argument; from 15 a `!i` constraint stands for it.

mod site;
mod switch;

use llconv_ir::{BlockId, Body, Builder, Edit, Feature, IdSet, InstId, Op, TypeId, Value};

use crate::build::edges::phis;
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
    let has_early_use = |_: &_, body: &Body, id: InstId| {
        route.loses(Accepts::CallBrResultsAtIndirectTargets) && is_used_at_indirect_target(body, id)
    };
    let found = cx.find(Ops::CALL_BR, has_early_use).into_iter();
    let used_early: IdSet<_> =
        found.flat_map(|(function, ids)| ids.into_iter().map(move |id| (function, id))).collect();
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
        for phi in target.as_block().map(|block| phis(b.body, block)).unwrap_or_default() {
            let edge = b.body.operands_mut(phi).iter_mut().rfind(|operand| **operand == from);
            edge.into_iter().for_each(|edge| *edge = middle.into());
        }
        *target = middle.into();
    }
}

/// Before 17 a result exists only on the default edge.
fn is_used_at_indirect_target(body: &Body, id: InstId) -> bool {
    if !matches!(body[id].op, Op::CallBr(_)) || body[id].ty == TypeId::VOID {
        return false;
    }
    let Some(&block) = body.layout.iter().find(|&&block| body.terminator(block) == Some(id)) else { return false };
    let mut seen = hashbrown::HashSet::<_>::from([block]);
    let mut pending: Vec<BlockId> = body.successors(block).skip(1).collect();
    let uses_on_edge = |from: BlockId, to: BlockId| {
        let has_it = |&phi: &InstId| body.operands(phi).chunks_exact(2).any(|pair| pair == [id.into(), from.into()]);
        phis(body, to).iter().any(has_it)
    };
    if pending.iter().any(|&target| uses_on_edge(block, target)) {
        return true;
    }
    while let Some(reached) = pending.pop() {
        if !seen.insert(reached) {
            continue;
        }
        let uses = |&user: &InstId| body[user].op != Op::Phi && body.operands(user).contains(&id.into());
        if body.blocks[reached].insts.iter().any(uses) || body.successors(reached).any(|to| uses_on_edge(reached, to)) {
            return true;
        }
        pending.extend(body.successors(reached));
    }
    false
}
