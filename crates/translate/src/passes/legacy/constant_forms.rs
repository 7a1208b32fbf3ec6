//! Kinds of constant that came later: packed data, `poison`, splats, `inrange` and others.

use llconv_ir::{Constant, ConstantKind, Flags, Module, Op, Release, TypeId, Value};

use crate::build::constants::{feature_of, is_packed_in, used_constants};
use crate::build::retype::normalized;
use crate::{Context, Log, Pass, Refusal, old_rules};

pub(crate) const PASS: Pass = Pass {
    name: "legacy/constant-forms",
    run,
    rules: &[],
    old_rules: old_rules! {
        "`poison`" [..=V11] Rewritten "`undef`.",
        "`splat`" [..=V18] Rewritten "The elements, or for a scalable vector a `shufflevector`.",
        "`dso_local_equivalent`" [..=V11] PassedOn "The function itself, with a warning unless that is local.",
        "`no_cfi`" [..=V13] Dropped "The function itself.",
        "`inrange`, across LLVM 4 and 19" [..] Dropped "",
        "`ptrauth`" [..=V18] Refused "",
    },
};

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let target = cx.target;
    if cx.has_constant(|constant| is_foreign(cx.module, constant, target)) {
        let used = used_constants(cx.module);
        cx.module.rebuild_constants(Value::from, |module, id, constant| {
            if used[id] && is_foreign(module, &constant, target) && !module.allowance.is_exceeded() {
                rewrite(module, constant, &mut cx.log)
            } else if constant == module.constants[id] {
                id.into()
            } else if constant.kind == ConstantKind::Aggregate {
                module.constants.intern(constant)
            } else {
                normalized(module, constant)
            }
        });
    }
    if target < Release::V3_8 {
        unpack_data(cx.module, target);
    }
    Ok(())
}

fn is_foreign(module: &Module, constant: &Constant, target: Release) -> bool {
    feature_of(module, constant).is_some_and(|feature| !target.has(feature))
}

fn rewrite(module: &mut Module, mut constant: Constant, log: &mut Log) -> Value {
    match &mut constant.kind {
        ConstantKind::Poison => module.undef(constant.ty),
        ConstantKind::NoCfi => {
            log.dropped("`no_cfi`");
            module.cast_pointer(constant.operands[0], constant.ty)
        }
        ConstantKind::DsoLocalEquivalent => {
            let global = constant.operands[0].as_global().map(|id| &module.globals[id]);
            if !global.is_some_and(|global| global.dso_local || global.is_implicitly_dso_local()) {
                log.warn("`dso_local_equivalent` of a function that may be in another object");
            }
            module.cast_pointer(constant.operands[0], constant.ty)
        }
        ConstantKind::Expr { in_range, .. } => {
            log.dropped("`inrange`");
            *in_range = None;
            module.constants.intern(constant)
        }
        _ => splat(module, constant),
    }
}

fn splat(module: &mut Module, constant: Constant) -> Value {
    let (ty, lanes) = (constant.ty, module.types.lanes(constant.ty));
    let element = module.constants.leaf(module.types.scalar(ty), constant.kind);
    if module.is_zero(element) {
        return module.zero(ty);
    }
    if let Some(lanes) = lanes.filter(|lanes| !lanes.scalable) {
        // A longer one stays, and is refused if anything uses it.
        return match lanes.count <= llconv_ir::limits::EXPANDED_MEMBERS {
            true => module.aggregate(ty, &vec![element; lanes.count as usize]),
            false => module.constants.leaf(ty, module.constants[element.as_const().unwrap_or_default()].kind.clone()),
        };
    }
    let (empty, lane) = (module.undef(ty), module.int(TypeId::I32, 0));
    let mask_type = module.types.with_lanes(TypeId::I32, lanes);
    let mask = module.zero(mask_type);
    let first = module.constants.expr(Op::InsertElement, Flags::NONE, ty, &[empty, element, lane]);
    module.constants.expr(Op::ShuffleVector, Flags::NONE, ty, &[first, empty, mask])
}

fn unpack_data(module: &mut Module, target: Release) {
    let is_foreign = |module: &Module, constant: &Constant| {
        matches!(constant.kind, ConstantKind::Data(_)) && !is_packed_in(module, constant.ty, target)
    };
    if !module.constants.ids().any(|id| is_foreign(module, &module.constants[id])) {
        return;
    }
    module.rebuild_constants(Value::from, |module, _, mut constant| {
        if let (true, ConstantKind::Data(data)) = (is_foreign(module, &constant), &constant.kind) {
            let element = module.types.member(constant.ty, 0).unwrap_or_default();
            let numbers = module.unpack(constant.ty, data);
            constant.operands = numbers.map(|bits| module.constants.leaf(element, ConstantKind::Bits(bits))).collect();
            constant.kind = ConstantKind::Aggregate;
        }
        module.constants.intern(constant)
    });
}
