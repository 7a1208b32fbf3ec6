//! Intrinsics get the target's names and signatures, or are expanded where it lacks them or cannot compile them.

mod calls;
mod constrained;
mod declarations;
mod float_environment;
mod floats;
mod hints;
mod history;
mod integers;
mod lowering;
mod math_library;
mod math_on_gpus;
pub(super) mod meanings;
mod memory;
mod plan;
mod predicated;
mod support;
mod targets;
mod vectors;

use hashbrown::HashMap;
use llconv_ir::{Body, Edit, Global, GlobalId, IdSet, InstId, Module, TypeId, Value, intrinsics};

use crate::build::globals::with_address_taken;
use crate::facts::verifiers::Accepts;
use crate::{Context, Ops, Pass, Refusal, rules};
use calls::rewrite_call;
use plan::{Plan, plan};
use support::Support;

rules! {
    RENAMED: Rewritten "intrinsic-renamed" [..] case "old_intrinsics",
        "intrinsics that were renamed, or gained or lost an argument", "The target's name and arguments.";
    EXPANDED: Rewritten "intrinsic-expanded" [..] case "expanded_integers",
        "integer, floating-point, vector and memory intrinsics that the target lacks or cannot compile",
        "Instructions, or other intrinsics.";
    TABULATED: Rewritten "intrinsic-of-architecture" [..] case "retired_on_x86",
        "intrinsics of one architecture that the target lacks, and that [a table](intrinsic-tables.md) has a row for",
        "What LLVM's own upgrade gives; otherwise an older intrinsic, instructions or inline assembly.";
    LIBRARY_CALL: Rewritten "intrinsic-library-call" [..] case "expanded_library",
        "such intrinsics that stand for a function of the C library or of the Objective-C runtime", "A call to it.";
    PINNED: Rewritten "constrained-pinned" [..] case "constrained_results",
        "constrained floating point that the target lacks, or that an older back end does not heed",
        "Plain operations between volatile accesses, which keep them in place.";
    DEFAULT_ENVIRONMENT: PassedOn "constrained-small-float" [..=V22] case "constrained_half",
        "the same on `half` and `bfloat`, where llconv computes with them", "They round to nearest, and raise too little.";
    UNUSED: Rewritten "intrinsic-unused" [..] case "unknown_intrinsics",
        "a declaration of an intrinsic that does not fit the target and is never called", "Removed.";
    HINT: Dropped "intrinsic-hint" [..] case "expanded_hints",
        "`llvm.assume`, `llvm.expect`, lifetime markers and other hints that the target lacks", "";
    LIFETIME: Dropped "lifetime-marker" [V22..] case "intrinsic_meanings",
        "lifetime markers on anything but an `alloca`", "";
    UNKNOWN: PassedOn "intrinsic-unknown" [..] case "unknown_intrinsics",
        "other intrinsics of one architecture that the target lacks, and `llvm.*` functions that no release has",
        "A vendor's fork may have them. Upstream's back end rejects them, or calls them by name so that the link fails.";
    SIGNATURE: Refused "intrinsic-signature" [..] case "intrinsic_signature",
        "intrinsics of one architecture whose signature is different in the target", "";
    ADDRESS: Refused "intrinsic-address" [..] case "intrinsic_address",
        "an `llvm.*` function that is used as an address or called through a cast, for LLVM 13 and later or a release that knows it", "";
    INEXPRESSIBLE: Refused "intrinsic-inexpressible" [..] case "inexpressible_intrinsics",
        "coroutines before LLVM 4, statepoints and other intrinsics with no equivalent", "";
}

pub(crate) const PASS: Pass = Pass { name: "intrinsics", run, rules: RULES };

fn is_intrinsic(global: &Global) -> bool {
    global.name().starts_with(b"llvm.") && global.function().is_some() && global.is_declaration()
}

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let declared = cx.module.globals.iter().filter(|(_, global)| is_intrinsic(global));
    let declared: Vec<GlobalId> = declared.map(|(id, _)| id).collect();
    if declared.is_empty() {
        return Ok(());
    }
    targets::note_mask_registers(cx, &declared);
    let (support, mut plans) = (Support::new(cx), Vec::new());
    for id in declared {
        plans.extend(plan(cx, &support, id)?.map(|plan| (id, plan)));
    }
    if !cx.route().is_assembly {
        refuse_addresses(cx, &plans)?;
    }
    if plans.is_empty() {
        return Ok(());
    }
    let old: Vec<GlobalId> = plans.iter().map(|&(id, _)| id).collect();
    cx.module.globals.remove(&old);
    let marks = targets::prepare(cx.module, plans.iter().map(|(_, plan)| plan));
    let mut successors = HashMap::new();
    for (id, plan) in &plans {
        targets::declare_successor(cx.module, &support, &marks, plan, *id);
        let native = plan.native.as_ref().filter(|_| !plan.expands);
        successors.insert(*id, native.map(|(name, ty)| redeclare(cx.module, *id, name, *ty)));
    }
    if plans.iter().any(|(_, plan)| plan.base == "donothing") {
        hints::define_empty_function(cx);
    }
    let plans: HashMap<GlobalId, Plan> = plans.into_iter().collect();
    let is_planned = |_: &Module, body: &Body, id: InstId| {
        body[id].op.call().is_some()
            && body.operands(id)[0].as_global().is_some_and(|callee| plans.contains_key(&callee))
    };
    let first_new = cx.module.globals.count();
    cx.rewrite_where(Ops::ANY_CALL, is_planned, |b, log, id| {
        match b.operand(id, 0).as_global().and_then(|callee| plans.get(&callee)) {
            Some(plan) => targets::rewrite_call(b, log, &support, &marks, plan, id)
                .unwrap_or_else(|| rewrite_call(b, log, &support, plan, id)),
            None => Ok(Edit::Keep),
        }
    })?;
    math_library::declare_opencl_builtins(cx, first_new);
    targets::finish(cx, &plans);
    replace_other_uses(cx, &successors);
    // No table vouches for the signatures that these rows were given.
    let unchecked = old.iter().map(|id| &plans[id]).find(|plan| plan.base.is_empty() && plan.row.is_some());
    unchecked.filter(|_| cx.verify().is_err()).map_or(Ok(()), |plan| {
        let name = String::from_utf8_lossy(&plan.name);
        Err(SIGNATURE.refuse_anywhere(format!("`{name}`, or another intrinsic, with a signature that no release has")))
    })
}

/// The verifier has ruled these out for the intrinsics that the source knows.
fn refuse_addresses(cx: &Context<'_>, plans: &[(GlobalId, Plan)]) -> Result<(), Refusal> {
    let (module, planned) = (&*cx.module, plans.iter().map(|&(id, _)| id).collect::<IdSet<GlobalId>>());
    let is_at_risk = |&(_, global): &(GlobalId, &Global)| {
        let is_known_in = |release| intrinsics::lookup(global.name(), release).is_some();
        is_intrinsic(global)
            && !is_known_in(cx.source)
            && (cx.loses(Accepts::AddressesOfIntrinsics) || is_known_in(cx.target))
    };
    let unknown: IdSet<GlobalId> = module.globals.iter().filter(is_at_risk).map(|(id, _)| id).collect();
    if unknown.is_empty() {
        return Ok(());
    }
    let calls = module.globals.bodies().flat_map(|(_, body)| body.instructions().map(move |id| (body, id)));
    let cast = calls.filter_map(|(body, id)| {
        let (call, callee) = (body[id].op.call()?, body.operands(id)[0].as_global()?);
        (call.function_type != module.globals[callee].value_type).then_some(callee)
    });
    // Other uses of those with a plan are replaced.
    let taken = with_address_taken(module).into_iter().filter(|id| !planned.contains(id));
    taken.chain(cast).filter(|id| unknown.contains(id)).min().map_or(Ok(()), |id| {
        Err(ADDRESS.refuse_anywhere(format!("the address of `{}`", String::from_utf8_lossy(module.globals[id].name()))))
    })
}

fn redeclare(module: &mut Module, old: GlobalId, name: &[u8], ty: TypeId) -> GlobalId {
    let new = module.declare_intrinsic(name, ty);
    if module.globals[old].value_type == ty {
        module.globals[new].kind = module.globals[old].kind.clone();
    }
    new
}

/// Metadata and the initializers of `llvm.used` may name an intrinsic.
fn replace_other_uses(cx: &mut Context<'_>, successors: &HashMap<GlobalId, Option<GlobalId>>) {
    let mut stand_ins: Vec<(Value, Value)> = Vec::new();
    let mut old: Vec<GlobalId> = successors.keys().copied().collect();
    old.sort_unstable();
    for id in old {
        let ty = cx.module.globals[id].ty;
        let stand_in = match successors[&id] {
            Some(new) => cx.module.cast_pointer(new.into(), ty),
            None => cx.module.zero(ty),
        };
        stand_ins.push((id.into(), stand_in));
    }
    let stand_in =
        |value: Value| stand_ins.binary_search_by_key(&value, |pair| pair.0).map_or(value, |at| stand_ins[at].1);
    if cx.has_constant(|constant| constant.operands.iter().any(|&operand| stand_in(operand) != operand)) {
        cx.module.rebuild_constants(|id| stand_in(id.into()), |module, _, constant| module.constants.intern(constant));
    } else {
        cx.module.replace_uses(|value| if value.as_global().is_some() { stand_in(value) } else { value });
    }
}
