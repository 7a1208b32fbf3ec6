//! The optimiser of some releases turns an access to one lane of a loaded vector into an access to memory, and takes
//! each lane to have its own bytes there. The vector is hidden from it.

use llconv_ir::{Arena, Body, CastOp, Edit, FloatKind, GlobalId, InstId, Module, Op, TypeId, Types};

use crate::build::members::opaque_copy;
use crate::facts::back_ends::BackEndFeature;
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    HIDDEN: Rewritten "loaded-lane" [V13..=V17] case "loaded_lanes",
        "`extractelement` and `insertelement` of a loaded vector such as `<8 x i1>` or `<4 x i24>`",
        "The vector passes through a `freeze`.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/loaded-lanes", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.route().is_assembly || cx.lacks(BackEndFeature::MisplacesLoadedLanes) {
        return Ok(());
    }
    let packed: Vec<TypeId> = cx.module.types.ids().filter(|&ty| is_packed(&cx.module.types, ty)).collect();
    let (Some(&first), Some(&last)) = (packed.first(), packed.last()) else { return Ok(()) };
    let (functions, module) = (cx.functions_with(Ops::LOAD | Ops::BITCAST | Ops::MEMBER), &*cx.module);
    let in_run = |run: &[(GlobalId, &Body)]| {
        let may_have_one = |body: &Body| body.insts.values().iter().any(|inst| (first..=last).contains(&inst.ty));
        let found = run.iter().filter(|(_, body)| may_have_one(body)).map(|&(id, body)| (id, sources(module, body)));
        found.filter(|(_, sources)| !sources.is_empty()).collect::<Vec<_>>()
    };
    let found = module.map_bodies(&functions, in_run).concat();
    cx.rewrite_these(&found, |b, log, id| {
        log.applied(&HIDDEN);
        b.place(id);
        Ok(Edit::Replace(opaque_copy(b, id.into())))
    })
}

/// Whether it is a vector whose lanes lie closer than in an array.
fn is_packed(types: &Types, ty: TypeId) -> bool {
    let scalar = types.scalar(ty);
    types.lane_count(ty).is_some()
        && (types.int_bits(scalar).is_some_and(|bits| bits < 8 || !bits.is_power_of_two())
            || types.float_kind(scalar) == Some(FloatKind::X86Fp80))
}

/// What may become a load of such a vector, and leads to an access to a lane or, for that, to another function.
fn sources(module: &Module, body: &Body) -> Vec<InstId> {
    let types = &module.types;
    let is_source = |id: InstId| {
        matches!(body[id].op, Op::Load(_) | Op::Cast(CastOp::BitCast) | Op::ExtractValue)
            && is_packed(types, body[id].ty)
    };
    let mut pending = Vec::new();
    for id in body.instructions() {
        let operands = body.operands(id);
        let leaves = match body[id].op.call() {
            Some(_) => {
                !operands[0].as_global().is_some_and(|callee| module.globals[callee].name().starts_with(b"llvm."))
            }
            None => body[id].op == Op::Ret,
        };
        match body[id].op {
            Op::ExtractElement | Op::InsertElement => pending.push(operands[0]),
            _ if leaves => pending.extend(operands.iter().filter(|&&it| is_packed(types, module.type_in(body, it)))),
            _ => {}
        }
    }
    let mut is_reached = Arena::filled(body.insts.len(), false);
    while let Some(value) = pending.pop() {
        let Some(id) = value.as_inst().filter(|&id| types.lanes(body[id].ty).is_some()) else { continue };
        if !std::mem::replace(&mut is_reached[id], true) && !is_source(id) && body[id].op.call().is_none() {
            // The optimiser takes a lane of a mask that selects only if it selects between masks.
            let skips_mask = body[id].op == Op::Select && !is_packed(types, body[id].ty);
            pending.extend(&body.operands(id)[usize::from(skips_mask)..]);
        }
    }
    body.instructions().filter(|&id| is_reached[id] && is_source(id)).collect()
}
