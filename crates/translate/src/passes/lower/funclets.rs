//! A call within a funclet must name it in a bundle, or the back end takes the call for unreachable.
//! The calls that other passes made get theirs here.

use llconv_ir::{BlockId, Body, Feature, GlobalId, Id, IdMap, InstId, Module, Op, Value, ValueKind};

use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    BUNDLE: Rewritten "funclet-bundle" [V3_8..] case "funclet_calls",
        "a call to a library that another rewrite makes within a funclet", "It gets the `funclet` bundle.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/funclets", run, rules: RULES };

const TAG: &[u8] = b"funclet";

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Pad(InstId),
    /// The function itself, or several funclets, of which no one can be named.
    NoPad,
}

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.route().is_assembly || cx.lacks(Feature::Funclets) {
        return Ok(());
    }
    for function in cx.functions_with(Ops::FUNCLET) {
        let Some(body) = cx.module.globals[function].body() else { continue };
        let owners = owners(body);
        let mut calls = Vec::new();
        for block in &body.layout {
            if let Some(&Owner::Pad(pad)) = owners.get(block) {
                let added = body.blocks[*block].insts.iter().filter(|&&id| needs_bundle(cx, body, id));
                calls.extend(added.map(|&id| (id, pad)));
            }
        }
        if !calls.is_empty() {
            cx.log.applied(&BUNDLE);
            add_bundles(cx.module, function, &calls);
        }
    }
    Ok(())
}

fn needs_bundle(cx: &Context<'_>, body: &Body, id: InstId) -> bool {
    let (module, operands) = (&*cx.module, body.operands(id));
    let Some(callee) = operands.first().filter(|_| matches!(body[id].op, Op::Call(_))) else { return false };
    let is_bundle = |operand: &Value| match operand.kind() {
        ValueKind::Bundle(group) => module.bundle_tags[body.groups[group].tag as usize] == TAG,
        _ => false,
    };
    let callee = callee.as_global();
    let name = callee.map_or(&[][..], |id| module.globals[id].name());
    // Going down, a rewrite may call a function that the source declared. Such a call of the source's own is undefined.
    let may_be_added = cx.source > cx.target || callee.is_some_and(|id| id.index() >= cx.source_globals);
    may_be_added && (!name.starts_with(b"llvm.") || name.starts_with(b"llvm.objc.")) && !operands.iter().any(is_bundle)
}

/// The funclet that each reachable block belongs to.
fn owners(body: &Body) -> IdMap<BlockId, Owner> {
    let mut owners = IdMap::default();
    let mut pending: Vec<(BlockId, Owner)> =
        body.layout.first().map(|&entry| (entry, Owner::NoPad)).into_iter().collect();
    while let Some((block, arriving)) = pending.pop() {
        let pad = body.blocks[block].insts.iter().find(|&&id| body[id].op.is_exception_pad());
        let owner = match (pad, owners.get(&block)) {
            (Some(&pad), _) => Owner::Pad(pad),
            (None, Some(&known)) if known != arriving => Owner::NoPad,
            _ => arriving,
        };
        if owners.insert(block, owner) == Some(owner) {
            continue;
        }
        let leaving = match body.terminator(block) {
            Some(id) if body[id].op == Op::CatchRet => {
                // From the `catchret` to its `catchpad`, that pad's `catchswitch`, and the pad around it.
                let parent = |id: InstId| body.operands(id).first()?.as_inst();
                parent(id).and_then(parent).and_then(parent).map_or(Owner::NoPad, Owner::Pad)
            }
            _ => owner,
        };
        pending.extend(body.successors(block).map(|successor| (successor, leaving)));
    }
    owners
}

fn add_bundles(module: &mut Module, function: GlobalId, calls: &[(InstId, InstId)]) {
    let tag = module.bundle_tags.iter().position(|tag| tag == TAG).unwrap_or_else(|| {
        module.bundle_tags.push(TAG.to_vec());
        module.bundle_tags.len() - 1
    });
    let Some(body) = module.globals[function].body_mut() else { return };
    for &(call, pad) in calls {
        let bundle = Value::bundle(body.create_group(tag as u32, &[pad.into()]));
        let operands = [body.operands(call), &[bundle]].concat();
        body.set_operands(call, &operands);
    }
}
