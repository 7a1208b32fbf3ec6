//! Rewrites one call of an intrinsic as its plan says.

use llconv_ir::{Builder, Edit, InstId, Op, Release, Releases, TypeId, intrinsics};

use super::declarations::fit_arguments;
use super::history::{self, Arguments};
use super::lowering::Lowering;
use super::plan::Plan;
use super::support::Support;
use super::{EXPANDED, INEXPRESSIBLE, LIFETIME, RENAMED, hints};
use crate::build::replacements::replace;
use crate::{Log, Refusal};

pub(super) fn rewrite_call(
    b: &mut Builder<'_>,
    log: &mut Log,
    support: &Support,
    plan: &Plan,
    id: InstId,
) -> Result<Edit, Refusal> {
    let Some(mut arguments) = Arguments::of_call(b, id) else { return Ok(Edit::Keep) };
    let (ty, target) = (b.body[id].ty, support.target());
    let is_invoke = !matches!(b.body[id].op, Op::Call(_));
    if let Some((name, function_type)) = plan.native.as_ref().filter(|_| !plan.expands || is_invoke) {
        if !hints::find_marked_object(b, plan.base, plan.era, target, &mut arguments) {
            log.report(&LIFETIME, "lifetime marker");
            return Ok(Edit::Done);
        }
        if history::survives(b.module, plan.base, plan.era, target, &arguments) {
            return Ok(retarget(b, log, plan, id, arguments, (name, *function_type), target));
        }
    }
    let mut modern = arguments.clone();
    history::reshape(b.module, plan.base, plan.era, Release::LATEST, &mut modern);
    let mut lowering = Lowering::new(b, log, support, id, plan.era, &modern);
    let expanded = match is_invoke {
        true => lowering.skip_invoke(plan.base, id),
        false => lowering.expand(history::newest_name(plan.base), ty, &modern.values),
    };
    match (expanded, &plan.native) {
        (Some(value), _) => {
            log.applied(&EXPANDED);
            // As in LLVM's own upgrade, the result loses its name.
            if plan.base.ends_with(".fp16") && plan.native.is_none() {
                b.body.set_inst_name(id, None);
            }
            Ok(if is_invoke { Edit::Done } else { replace(b, log, id, value) })
        }
        (None, Some((name, function_type))) if history::survives(b.module, plan.base, plan.era, target, &arguments) => {
            Ok(retarget(b, log, plan, id, arguments, (name, *function_type), target))
        }
        _ => {
            let nearest = intrinsics::nearest_release(&plan.name, target).filter(|&nearest| nearest != target);
            let (name, nearest) = (String::from_utf8_lossy(&plan.name), nearest.unwrap_or(plan.era));
            Err(INEXPRESSIBLE.refuse(format!("`{name}`"), Releases { first: nearest, last: nearest }))
        }
    }
}

/// Makes the call one to the target's declaration.
fn retarget(
    b: &mut Builder<'_>,
    log: &mut Log,
    plan: &Plan,
    id: InstId,
    mut arguments: Arguments,
    to: (&[u8], TypeId),
    target: Release,
) -> Edit {
    let (old_count, old_type, (name, function_type)) = (arguments.values.len(), b.body[id].ty, to);
    log.applied(&RENAMED);
    let is_reshaped = history::reshape(b.module, plan.base, plan.era, target, &mut arguments);
    let callee = b.module.declare_intrinsic(name, function_type);
    let result = fit_arguments(b, function_type, &mut arguments.values);
    let operands = [&[callee.into()], &arguments.values[..], &b.body.operands(id)[1 + old_count..]].concat();
    b.body.set_operands(id, &operands);
    let is_rebuilt =
        plan.base == "objectsize" || name.starts_with(b"llvm.x86.") || plan.base.starts_with("arm.neon.vst");
    let is_upgraded = (is_reshaped || is_rebuilt) && plan.era < target;
    if is_upgraded && is_rebuilt {
        arguments.attributes = Default::default();
    }
    if let Some(call) = b.body[id].op.call_mut() {
        call.function_type = function_type;
        call.attributes = b.module.attributes_mut().list(arguments.attributes);
        // The marker is only a hint, and LLVM's own upgrade leaves it out.
        call.tail = call.tail.filter(|_| !is_upgraded);
    }
    if result == old_type || !matches!(b.body[id].op, Op::Call(_)) {
        return Edit::Keep;
    }
    b.body[id].ty = result;
    b.place(id);
    Edit::Replace(b.bitcast(id.into(), old_type))
}
