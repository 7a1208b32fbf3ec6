//! Kinds of constant that came later: packed data, `poison`, splats, `inrange` and others.

use llconv_ir::{
    Arena, CastOp, ConstId, Constant, ConstantKind, Feature, Flags, FloatKind, Module, Op, Release, Type, TypeId, Value,
};

use crate::retype::normalized;
use crate::{Context, Log, Pass, Refusal, rules};

pub(super) const PASS: Pass = Pass {
    run,
    rules: rules! {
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

/// Leftovers of earlier passes must not count as losses.
fn used_constants(module: &mut Module) -> Arena<ConstId, bool> {
    let mut used = Arena::filled(module.constants.count(), false);
    let mut mark = |value: Value| value.as_const().into_iter().for_each(|id| used[id] = true);
    module.metadata.values().for_each(&mut mark);
    for global in module.globals.all_mut() {
        global.operands().for_each(&mut mark);
        global.body().into_iter().for_each(|body| body.all_operands().iter().copied().for_each(&mut mark));
    }
    for id in used.ids().rev() {
        if used[id] {
            module.constants[id]
                .operands
                .iter()
                .filter_map(|operand| operand.as_const())
                .for_each(|id| used[id] = true);
        }
    }
    used
}

/// The releases that have this kind of constant, whatever its operation.
pub(super) fn feature_of(module: &Module, constant: &Constant) -> Option<Feature> {
    Some(match &constant.kind {
        ConstantKind::Poison => Feature::Poison,
        ConstantKind::DsoLocalEquivalent => Feature::DsoLocalEquivalent,
        ConstantKind::NoCfi => Feature::NoCfi,
        ConstantKind::Bits(_) | ConstantKind::WideBits(_) => {
            module.types.lanes(constant.ty).and(Some(Feature::ScalarSplats))?
        }
        ConstantKind::Expr { in_range: Some(range), .. } => match **range {
            llconv_ir::InRange::Index(_) => Feature::InRangeIndex,
            llconv_ir::InRange::Offsets { .. } => Feature::InRangeOffsets,
        },
        _ => return None,
    })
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

/// Whether `release` stores constants of this type packed.
pub(super) fn is_packed_in(module: &Module, ty: TypeId, release: Release) -> bool {
    match module.types[ty] {
        Type::Array { element: TypeId::I8, .. } => true,
        Type::Array { element, .. } | Type::Vector { element, .. } => match module.types.float_kind(element) {
            Some(FloatKind::Half) => release >= Release::V3_8,
            _ => release.has(Feature::PackedData),
        },
        _ => false,
    }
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

/// Replaces each constant cast for which `rewrite` has a replacement.
pub(super) fn rewrite_casts(
    module: &mut Module,
    concerns: impl Fn(&Module, CastOp, Value, TypeId) -> bool,
    mut rewrite: impl FnMut(&mut Module, Value, TypeId) -> Value,
) {
    let is_wanted = |module: &Module, constant: &Constant| match constant.kind {
        ConstantKind::Expr { op: Op::Cast(op), .. } => concerns(module, op, constant.operands[0], constant.ty),
        _ => false,
    };
    if module.constants.ids().any(|id| is_wanted(module, &module.constants[id])) {
        let used = used_constants(module);
        module.rebuild_constants(Value::from, |module, id, constant| match used[id] && is_wanted(module, &constant) {
            true => rewrite(module, constant.operands[0], constant.ty),
            false => module.constants.intern(constant),
        });
    }
}
