//! `coldcc`, `preserve_mostcc` and `preserve_allcc`, which some back ends got wrong.

use llconv_ir::{Body, CallingConv, Edit, GlobalId, IdSet, InstId, TypeId};

use super::{FLAWED, PLAIN, SAVED};
use crate::build::globals::with_address_taken;
use crate::build::inline_asm::{Effects, call_assembly};
use crate::facts::back_ends::BackEndFeature;
use crate::facts::conventions::{Flaw, flaw};
use crate::{Context, Ops, Refusal};

/// The flaws lie in functions, not in their callers, so declarations are fine.
pub(super) fn repair(cx: &mut Context<'_>) {
    let (module, triple) = (&*cx.module, cx.triple());
    let flawed = |&id: &GlobalId| {
        let (convention, (result, ..)) =
            (module.globals[id].function()?.convention, module.types.signature(module.globals[id].value_type)?);
        let new =
            flaw(convention, triple, cx.target).filter(|&new| flaw(convention, triple, cx.source) != Some(new))?;
        (new != Flaw::OverwritesResult || result != TypeId::VOID).then_some((id, convention, new))
    };
    let flawed: Vec<(GlobalId, CallingConv, Flaw)> = module.globals.defined().iter().filter_map(flawed).collect();
    if flawed.is_empty() {
        return;
    }
    let (escaping, mut plain) = (with_address_taken(module), IdSet::default());
    for (id, convention, flaw) in flawed {
        let global = &mut cx.module.globals[id];
        let has_tail_call =
            global.body().is_some_and(|body| body.insts.values().iter().any(|inst| inst.op.is_must_tail()));
        if global.linkage.is_local() && !escaping.contains(&id) && !has_tail_call {
            global.function_mut().into_iter().for_each(|function| function.convention = CallingConv::C);
            plain.insert(id);
            cx.log.applied(&PLAIN);
            continue;
        }
        let effect =
            if flaw == Flaw::OverwritesResult { "overwrites the result" } else { "preserves too few registers" };
        let keyword = convention.keyword(cx.source).unwrap_or_default();
        cx.log.report_in(&FLAWED, &format!("`{keyword}`, under which this back end {effect}"), id);
    }
    for function in cx.functions_with(Ops::ANY_CALL) {
        let Some(body) = cx.module.globals[function].body_mut() else { continue };
        for id in body.insts.ids() {
            let calls_plain = body
                .operands(id)
                .first()
                .and_then(|callee| callee.as_global())
                .is_some_and(|callee| plain.contains(&callee));
            body[id]
                .op
                .call_mut()
                .filter(|_| calls_plain)
                .into_iter()
                .for_each(|call| call.convention = CallingConv::C);
        }
    }
}

/// A function that calls under the C convention saves them anyway, and one that calls nothing has no frame to pop.
pub(super) fn save_scratch_registers(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !cx.triple().is_x86_64() || !cx.gains(BackEndFeature::X86PopsIntoPreserved) {
        return Ok(());
    }
    let preserves =
        |convention| [CallingConv::COLD, CallingConv::PRESERVE_MOST, CallingConv::PRESERVE_ALL].contains(&convention);
    let is_at_risk = |&id: &GlobalId| {
        let global = &cx.module.globals[id];
        let calls = |body: &Body, id: InstId| body[id].op.call().is_some_and(|call| preserves(call.convention));
        global.function().is_some_and(|function| preserves(function.convention))
            && global.body().is_some_and(|body| body.instructions().any(|id| calls(body, id)))
    };
    for function in cx.module.globals.defined().iter().copied().filter(is_at_risk).collect::<Vec<_>>() {
        cx.log.applied(&SAVED);
        cx.rewrite_function(function, |b, _, _| {
            if b.prologue().is_empty() {
                b.in_entry_block(|b| call_assembly(b, TypeId::VOID, "", "~{rax},~{rcx}", &[], Effects::Memory));
            }
            Ok(Edit::Keep)
        })?;
    }
    Ok(())
}
