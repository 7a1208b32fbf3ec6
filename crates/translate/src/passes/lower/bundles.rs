//! Operand bundles that the target lacks and can do without. The last check refuses the others.

use llconv_ir::AttributeKind::Convergent;
use llconv_ir::{
    Attribute, Body, Builder, Edit, GroupId, InstId, Module, Op, Place, TailKind, TypeId, Value, ValueKind,
};

use crate::facts::bundles::{BundleForm, releases_of_assumption, releases_of_tag};
use crate::facts::strings::UNPROTECTED;
use crate::{Context, Ops, Pass, Refusal, Route, rules};

rules! {
    ASSUMPTION: Dropped "assume-bundle" [..] case "assume_bundles",
        "operand bundles on `llvm.assume` that the target rejects", "";
    KCFI: PassedOn "kcfi-bundle" [..=V15] case "assume_bundles", "`kcfi` bundles", "The call goes unchecked.";
    CONVERGENT: Rewritten "convergent-call" [V17..=V20] case "convergence_bundle",
        "`convergencectrl` on a call that is not `convergent`", "The call gets that attribute.";
    ATTACHED_CALL: Rewritten "arc-attached-call" [..] case "attached_calls",
        "`clang.arc.attachedcall` bundles that the target's back end would not turn into a call",
        "The call to the Objective-C runtime is written out.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/bundles", run, rules: RULES };

const RETAIN: &[u8] = b"llvm.objc.retainAutoreleasedReturnValue";
const UNSAFE_CLAIM: &[u8] = b"llvm.objc.unsafeClaimAutoreleasedReturnValue";

enum Removal {
    Assumption,
    Kcfi,
    /// With the function that it names, or in LLVM 13 its number. It may be a mere marker.
    AttachedCall(Option<Value>),
}

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let route = cx.route();
    if route.is_assembly {
        return Ok(());
    }
    if cx.module.globals.bodies().all(|(_, body)| !has_bundles(body)) {
        return Ok(());
    }
    if route.gains(BundleForm::OnlyOnConvergentCalls) {
        mark_convergent(cx)?;
    }
    let is_wanted = |module: &Module, body: &Body, id: InstId| {
        !body.groups.is_empty() && body.operands(id).iter().any(|&it| removal(module, body, id, it, route).is_some())
    };
    cx.rewrite_where(Ops::ANY_CALL, is_wanted, |b, log, id| {
        let (mut kept, mut attached) = (Vec::new(), None);
        for &operand in b.body.operands(id) {
            match removal(b.module, b.body, id, operand, route) {
                None => kept.push(operand),
                Some(Removal::Assumption) => log.report(&ASSUMPTION, "operand bundle on `llvm.assume`"),
                Some(Removal::Kcfi) => {
                    log.report(&KCFI, &format!("`kcfi` bundle, which LLVM {} lacks, so {UNPROTECTED}", route.target));
                }
                Some(Removal::AttachedCall(function)) => {
                    log.applied(&ATTACHED_CALL);
                    attached = function;
                }
            }
        }
        b.body.set_operands(id, &kept);
        // A call that never returns may have no result.
        let has_result = b.module.types.address_space(b.body[id].ty).is_some();
        Ok(attached.filter(|_| has_result).map_or(Edit::Keep, |function| write_out(b, id, function)))
    })
}

fn mark_convergent(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let is_wanted = |module: &Module, body: &Body, id: InstId| {
        let is_token = |operand: &Value| {
            matches!(operand.kind(), ValueKind::Bundle(group)
                if module.bundle_tags[body.groups[group].tag as usize][..] == *b"convergencectrl")
        };
        let Some(call) = body[id].op.call().filter(|_| body.operands(id).iter().any(is_token)) else { return false };
        let callee = body.operands(id)[0].as_global().map(|callee| &module.globals[callee]);
        let mut lists =
            callee.and_then(|it| it.function()).map(|it| it.attributes).into_iter().chain([call.attributes]);
        // An intrinsic gets its attributes from the reader.
        !callee.is_some_and(|callee| callee.name().starts_with(b"llvm.experimental.convergence."))
            && !lists.any(|list| module.attributes.has(list, Place::Function, Convergent))
    };
    cx.rewrite_where(Ops::ANY_CALL, is_wanted, |b, log, id| {
        log.applied(&CONVERGENT);
        if let Some(call) = b.body[id].op.call_mut() {
            let add = |set: &mut Vec<Attribute>| set.push(Convergent.into());
            call.attributes = b.module.attributes_mut().edit(call.attributes, Place::Function, add);
        }
        Ok(Edit::Keep)
    })
}

fn has_bundles(body: &Body) -> bool {
    !body.groups.is_empty() && body.all_operands().iter().any(|operand| matches!(operand.kind(), ValueKind::Bundle(_)))
}

fn removal(module: &Module, body: &Body, id: InstId, operand: Value, route: Route) -> Option<Removal> {
    let ValueKind::Bundle(group) = operand.kind() else { return None };
    let name = |value: Value| value.as_global().map(|global| module.globals[global].name());
    match &module.bundle_tags[body.groups[group].tag as usize][..] {
        tag if name(body.operands(id)[0]) == Some(b"llvm.assume") => {
            (!is_assumable(body, group, tag, route)).then_some(Removal::Assumption)
        }
        tag @ b"kcfi" => route.lacks(releases_of_tag(tag)).then_some(Removal::Kcfi),
        b"clang.arc.attachedcall" => {
            let function = body.group_operands(group).first().copied();
            let needed = match function.and_then(name) {
                Some(name) if name.ends_with(b"claimAutoreleasedReturnValue") => BundleForm::AttachedClaims,
                Some(_) => BundleForm::AttachedCalls,
                None => return Some(Removal::AttachedCall(function)),
            };
            route.lacks(needed).then_some(Removal::AttachedCall(function))
        }
        _ => None,
    }
}

fn is_assumable(body: &Body, group: GroupId, tag: &[u8], route: Route) -> bool {
    let has_variable_size =
        tag.starts_with(b"dereferenceable") && body.group_operands(group).get(1).is_some_and(|size| size.is_local());
    releases_of_assumption(tag).is_some_and(|releases| !route.lacks(releases))
        && !(has_variable_size && route.lacks(BundleForm::VariableSizes))
}

fn write_out(b: &mut Builder<'_>, id: InstId, function: Value) -> Edit {
    let name = match function.as_global() {
        Some(global) => b.module.globals[global].name().to_vec(),
        None if b.module.is_zero(function) => RETAIN.to_vec(),
        None => UNSAFE_CLAIM.to_vec(),
    };
    b.after_call(id, |b| {
        let object = b.module.pointer_to(TypeId::I8, 0);
        let result = b.bitcast(id.into(), object);
        b.call_named(&name, object, &[result]);
    });
    // The runtime looks at the code that the call returns to.
    if let Op::Call(call) = &mut b.body[id].op {
        call.tail = Some(TailKind::NoTail);
    }
    Edit::Done
}
