//! Intrinsics get the target's names and signatures, or are expanded where it lacks them or cannot compile them.

mod floats;
mod hints;
mod history;
mod integers;
mod lowering;
mod memory;
mod predicated;
mod support;
mod targets;
mod vectors;

use hashbrown::HashMap;
use llconv_ir::{Body, Builder, Edit, GlobalId, InstId, Module, Op, Release, Releases, TypeId, Value, intrinsics};

use crate::{Context, EntryKind, Log, Ops, Pass, Refusal, old_rules};
use history::Arguments;
use lowering::{Lowering, declaration_for};
use support::Support;

pub(crate) const PASS: Pass = Pass {
    name: "intrinsics",
    run,
    rules: &[],
    old_rules: old_rules! {
        "intrinsics that were renamed, or gained or lost an argument" [..] Rewritten "The target's name and arguments.",
        "integer, fixed-point, vector and masked intrinsics that the target lacks or cannot compile" [..=V22] Rewritten "Plain instructions.",
        "floating-point intrinsics that the target lacks or cannot compile" [..=V22] Rewritten "Plain instructions, or a call to the C library.",
        "`llvm.objc.*`" [..=V7] Rewritten "A call to the Objective-C runtime.",
        "common x86, ARM, AArch64 and NVVM intrinsics that became generic or were renamed" [..] Rewritten "What replaced them.",
        "`llvm.assume`, `llvm.expect`, lifetime markers and other hints that the target lacks" [..] Dropped "",
        "lifetime markers on anything but an `alloca`" [V22..] Dropped "",
        "other intrinsics of one architecture that the target lacks" [..] PassedOn "A later LLVM may upgrade them as it reads them.",
        "intrinsics of one architecture whose signature was different" [..=V22] Refused "",
        "coroutines, constrained floating point, statepoints and other intrinsics with no equivalent" [..] Refused "",
    },
};

/// What becomes of the calls to one declaration.
struct Plan {
    /// The name that it was declared with.
    name: Vec<u8>,
    /// Without `llvm.` and overloaded types.
    base: &'static str,
    /// The release whose signature the declaration has.
    era: Release,
    /// The target's declaration, if it has one that fits.
    native: Option<(Vec<u8>, TypeId)>,
    /// Whether to try an expansion first.
    expands: bool,
}

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let support = Support::new(cx);
    let mut plans = Vec::new();
    for id in cx.module.globals.order().to_vec() {
        let global = &cx.module.globals[id];
        if global.name().starts_with(b"llvm.") && global.function().is_some() && global.is_declaration() {
            plans.extend(plan(cx, &support, id)?.map(|plan| (id, plan)));
        }
    }
    if plans.is_empty() {
        return Ok(());
    }
    let old: Vec<GlobalId> = plans.iter().map(|&(id, _)| id).collect();
    cx.module.globals.remove(&old);
    let mut successors = HashMap::new();
    for (id, plan) in &plans {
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
    cx.rewrite_where(Ops::ANY_CALL, is_planned, |b, log, id| {
        match b.operand(id, 0).as_global().and_then(|callee| plans.get(&callee)) {
            Some(plan) => rewrite_call(b, log, &support, plan, id),
            None => Ok(Edit::Keep),
        }
    })?;
    replace_other_uses(cx, &successors);
    Ok(())
}

/// None for a declaration that stays as it is.
fn plan(cx: &mut Context<'_>, support: &Support, id: GlobalId) -> Result<Option<Plan>, Refusal> {
    let (name, ty) = (cx.module.globals[id].name().to_vec(), cx.module.globals[id].value_type);
    let Some((base, era)) = history::identify(cx.module, &name, ty, cx.source, support.target) else { return Ok(None) };
    // Before 3.9 LLVM corrects no suffix, and from 3.0 it no longer upgrades the forms of 2.7.
    let is_left_alone =
        (era == cx.source && era < Release::V3_9) || (era == Release::V2_7 && cx.source >= Release::V3_0);
    if is_left_alone && cx.source == support.target && cx.options.expand.is_empty() {
        return Ok(None);
    }
    let Some((result, params, _)) = cx.module.types.signature(ty) else { return Ok(None) };
    let params = params.to_vec();
    let mut arguments = Arguments::plain(params.iter().map(|&param| cx.module.undef(param)));
    cx.module.appending(|module| history::reshape(module, base, era, support.target, &mut arguments));
    let types: Vec<TypeId> = arguments.values.iter().map(|&value| cx.module.type_of(value)).collect();
    let native = cx.module.appending(|module| declaration_for(module, base, result, &types, support.target));
    let expands = native.is_none()
        || support.is_named(&String::from_utf8_lossy(&name["llvm.".len()..]))
        || support.must_expand(&cx.module.types, base, result, &params);
    if !expands && native.as_ref().is_some_and(|(new, new_type)| *new_type == ty && is_same_name(&name, new)) {
        return Ok(None);
    }
    if native.is_none() && intrinsics::target(&name).is_some() && !targets::has_expansion(base, support.target) {
        return pass_on(cx, id, base, era).map(|()| None);
    }
    // Text may declare what its release has lost without an upgrade. LLVM takes that for an external function.
    let is_foreign = era < cx.source && !hints::was_upgraded(base) && native.is_none();
    Ok((!is_foreign || intrinsics::target(&name).is_some()).then_some(Plan { name, base, era, native, expands }))
}

/// A name that mentions an unnamed struct ends in a serial number, which may be any.
fn is_same_name(old: &[u8], new: &[u8]) -> bool {
    let serial = new.strip_suffix(b"0").filter(|stem| stem.ends_with(b".")).and_then(|stem| old.strip_prefix(stem));
    old == new || serial.is_some_and(|serial| serial.iter().all(u8::is_ascii_digit))
}

fn pass_on(cx: &mut Context<'_>, id: GlobalId, base: &str, era: Release) -> Result<(), Refusal> {
    // No release upgrades the intrinsics of 2.x.
    if (cx.target < era || era < Release::V3_0 && cx.source != cx.target)
        && intrinsics::lookup(cx.module.globals[id].name(), cx.target).is_some()
    {
        return Err(Refusal::new(format!("`llvm.{base}` with this signature"), Releases { first: era, last: era }));
    }
    if cx.source != cx.target {
        cx.log.add(
            EntryKind::Warning,
            &format!("`llvm.{base}`, which LLVM {} does not define so", cx.target),
            1,
            Some(id),
        );
    }
    Ok(())
}

fn redeclare(module: &mut Module, old: GlobalId, name: &[u8], ty: TypeId) -> GlobalId {
    let new = module.declare_intrinsic(name, ty);
    if module.globals[old].value_type == ty {
        module.globals[new].kind = module.globals[old].kind.clone();
    }
    new
}

fn rewrite_call(
    b: &mut Builder<'_>,
    log: &mut Log,
    support: &Support,
    plan: &Plan,
    id: InstId,
) -> Result<Edit, Refusal> {
    let Some(mut arguments) = Arguments::of_call(b, id) else { return Ok(Edit::Keep) };
    let (ty, target) = (b.body[id].ty, support.target);
    let is_invoke = !matches!(b.body[id].op, Op::Call(_));
    if let Some((name, function_type)) = plan.native.as_ref().filter(|_| !plan.expands || is_invoke) {
        if !hints::find_marked_object(b, plan.base, plan.era, target, &mut arguments) {
            log.dropped("lifetime marker");
            return Ok(Edit::Done);
        }
        if history::survives(b.module, plan.base, plan.era, target, &arguments) {
            return Ok(retarget(b, plan, id, arguments, (name, *function_type), target));
        }
    }
    let mut modern = arguments.clone();
    history::reshape(b.module, plan.base, plan.era, Release::LATEST, &mut modern);
    let mut lowering = Lowering::new(b, log, support, id, &modern);
    let expanded = match is_invoke {
        true => lowering.skip_invoke(plan.base, id),
        false => lowering.expand(history::newest_name(plan.base), ty, &modern.values),
    };
    match (expanded, &plan.native) {
        (Some(_), _) if ty == TypeId::VOID => Ok(Edit::Done),
        (Some(value), _) if plan.base.starts_with("x86.") => Ok(Edit::Replace(value)),
        (Some(value), _) => Ok(b.replace(id, value)),
        (None, Some((name, function_type))) if history::survives(b.module, plan.base, plan.era, target, &arguments) => {
            Ok(retarget(b, plan, id, arguments, (name, *function_type), target))
        }
        _ => {
            let nearest = intrinsics::nearest_release(&plan.name, target).filter(|&nearest| nearest != target);
            let (name, nearest) = (String::from_utf8_lossy(&plan.name), nearest.unwrap_or(plan.era));
            Err(Refusal::new(format!("`{name}`"), Releases { first: nearest, last: nearest }))
        }
    }
}

/// Makes the call one to the target's declaration.
fn retarget(
    b: &mut Builder<'_>,
    plan: &Plan,
    id: InstId,
    mut arguments: Arguments,
    to: (&[u8], TypeId),
    target: Release,
) -> Edit {
    let (old_count, old_type, (name, function_type)) = (arguments.values.len(), b.body[id].ty, to);
    let is_reshaped = history::reshape(b.module, plan.base, plan.era, target, &mut arguments);
    let callee = b.module.declare_intrinsic(name, function_type);
    let result = lowering::fit_arguments(b, function_type, &mut arguments.values);
    let operands = [&[callee.into()], &arguments.values[..], &b.body.operands(id)[1 + old_count..]].concat();
    b.body.set_operands(id, &operands);
    let is_rebuilt =
        plan.base == "objectsize" || plan.base.starts_with("x86.") || plan.base.starts_with("arm.neon.vst");
    let is_upgraded = (is_reshaped || is_rebuilt) && plan.era < target;
    if is_upgraded && is_rebuilt {
        arguments.attributes = Default::default();
    }
    if let Some(call) = b.body[id].op.call_mut() {
        call.function_type = function_type;
        call.attributes = b.module.attributes_mut().list(arguments.attributes);
        // Markers and metadata are only hints, and without them the call is the one that LLVM's own upgrade makes.
        call.tail = call.tail.filter(|_| !is_upgraded);
    }
    if is_upgraded && !plan.base.starts_with("masked.") {
        b.body.set_attachments(id, &[]);
    }
    if result == old_type || !matches!(b.body[id].op, Op::Call(_)) {
        return Edit::Keep;
    }
    b.body[id].ty = result;
    b.place(id);
    Edit::Replace(b.bitcast(id.into(), old_type))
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
