//! Up to LLVM 18 the locations of variables are `llvm.dbg.*` calls.

use llconv_ir::{CallInfo, DebugRecord, Feature, GlobalId, Module, Op, TypeId, Value};
use smallvec::SmallVec;

use crate::facts::debug_info::DebugInfo;
use crate::facts::debug_info::INTRINSICS;
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    CALLS: Rewritten "debug-intrinsics" [V3_7..=V18] case "debug_records",
        "debug records", "`llvm.dbg.*` calls.";
}

pub(crate) const PASS: Pass = Pass { name: "round/debug-intrinsics", run: to_intrinsics, rules: RULES };

fn to_intrinsics(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !cx.lacks(Feature::DebugRecords) {
        return Ok(());
    }
    let offset = cx.target.has(DebugInfo::ValueOffsets).then(|| cx.module.int(TypeId::I64, 0));
    let mut callees = [None; DebugRecord::ALL.len()];
    for (kind, operand_count) in kinds_in_use(cx) {
        let has_offset = offset.is_some() && kind == DebugRecord::Value;
        callees[kind as usize]
            .get_or_insert_with(|| declare(cx.module, kind, operand_count + usize::from(has_offset), has_offset));
    }
    if callees.iter().all(Option::is_none) {
        return Ok(());
    }
    cx.log.applied(&CALLS);
    cx.functions_with(Ops::DEBUG).into_iter().for_each(|function| cx.note_new_ops(function, Ops::CALL));
    cx.queue(move |_, body, _| {
        for id in body.insts.ids() {
            let Op::Debug(kind) = body[id].op else { continue };
            let Some((callee, ty)) = callees[kind as usize] else { continue };
            let mut operands = SmallVec::<[Value; 8]>::from_slice(&[callee.into()]);
            operands.extend_from_slice(body.operands(id));
            offset.filter(|_| kind == DebugRecord::Value).into_iter().for_each(|offset| operands.insert(2, offset));
            body[id].op = Op::Call(CallInfo::plain(ty));
            body.set_operands(id, &operands);
        }
    });
    Ok(())
}

/// In the order of their first uses, each with its number of operands.
fn kinds_in_use(cx: &mut Context<'_>) -> Vec<(DebugRecord, usize)> {
    let mut first_uses = Vec::new();
    for &kind in DebugRecord::ALL {
        let mut functions = cx.functions_with(Ops::of(&Op::Debug(kind))).into_iter();
        first_uses.extend(functions.find_map(|function| {
            let body = cx.module.globals[function].body()?;
            let (position, id) = body
                .instructions()
                .enumerate()
                .find(|&(_, id)| matches!(body[id].op, Op::Debug(own) if own == kind))?;
            let place = (cx.module.globals.order().iter().position(|&other| other == function), position);
            Some((place, kind, body.operands(id).len()))
        }));
    }
    first_uses.sort_unstable();
    first_uses.into_iter().map(|(_, kind, operand_count)| (kind, operand_count)).collect()
}

fn declare(module: &mut Module, record: DebugRecord, param_count: usize, has_offset: bool) -> (GlobalId, TypeId) {
    let param = |position| if has_offset && position == 1 { TypeId::I64 } else { TypeId::METADATA };
    let ty = module.types.function(TypeId::VOID, &(0..param_count).map(param).collect::<Vec<_>>(), false);
    let name = INTRINSICS.iter().find(|row| row.1 == record).map_or("llvm.dbg.value", |row| row.0);
    (module.declare_function(name.as_bytes(), ty), ty)
}
