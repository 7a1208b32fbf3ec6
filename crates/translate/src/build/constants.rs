//! Which constants are in use, and what form each has.

use std::hint::select_unpredictable;

use llconv_ir::{
    Arena, Body, CastOp, ConstId, Constant, ConstantKind, Feature, FloatKind, Global, GlobalId, Id, Module, Op,
    Release, Type, TypeId, Value,
};

use crate::facts::verifiers::Accepts;

/// Which of `count` constants are among the values.
fn marks(count: usize, values: impl Iterator<Item = Value>) -> Vec<bool> {
    // Whether a value is a constant is hard to predict, so all others are marked in a last place.
    let mut marks = vec![false; count + 1];
    let ids = values.map(Value::as_const);
    ids.for_each(|id| marks[select_unpredictable(id.is_some(), id.unwrap_or_default().index(), count)] = true);
    marks
}

/// Leftovers of earlier passes must not count as losses.
pub(crate) fn used_constants(module: &mut Module) -> Arena<ConstId, bool> {
    let count = module.constants.count();
    let in_run =
        |run: &[(GlobalId, &Body)]| marks(count, run.iter().flat_map(|(_, body)| body.all_operands()).copied());
    let mut runs = module.map_bodies(module.globals.defined(), in_run);
    runs.push(marks(count, module.metadata.values()));
    runs.push(marks(count, module.globals.all_mut().iter().flat_map(Global::operands)));
    let mut used: Arena<ConstId, bool> = (0..count).map(|index| runs.iter().any(|marks| marks[index])).collect();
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
pub(crate) fn feature_of(module: &Module, constant: &Constant) -> Option<Feature> {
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

/// Whether `release` stores constants of this type packed.
pub(crate) fn is_packed_in(module: &Module, ty: TypeId, release: Release) -> bool {
    match module.types[ty] {
        Type::Array { element: TypeId::I8, .. } => true,
        Type::Array { element, .. } | Type::Vector { element, .. } => match module.types.float_kind(element) {
            Some(FloatKind::Half) => release.has(Accepts::PackedHalves),
            _ => release.has(Feature::PackedData),
        },
        _ => false,
    }
}

/// Replaces each constant cast for which `rewrite` has a replacement.
pub(crate) fn rewrite_casts(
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
