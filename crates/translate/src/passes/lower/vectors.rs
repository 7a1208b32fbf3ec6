//! Vectors of pointers, from LLVM 3.1, and what `getelementptr` and lane indices could be before 3.9.

use llconv_ir::{
    Builder, CastOp, ConstantKind, DataLayout, Edit, Feature, Flags, InstId, Module, Op, Release, Type, TypeId, Types,
    Value, limits,
};

use crate::build::constant_expressions;
use crate::build::retype::{TypeMap, normalized};
use crate::{Context, Ops, Pass, Refusal, old_rules};

pub(crate) const PASS: Pass = Pass {
    name: "lower/vectors",
    run,
    rules: &[],
    old_rules: old_rules! {
        "`getelementptr` on vectors" [..=V3_8] Rewritten "One for each lane, unless the target has its form.",
        "lane indices that are not `i32`, and in 2.7 such `alloca` counts" [..=V3_4] Rewritten "`i32`.",
        "vectors of pointers" [..=V3_0] Rewritten "Vectors of addresses.",
        "scalable vectors" [..=V8] Refused "",
    },
};

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let target = cx.target;
    if target >= Release::V3_9 || cx.source <= target {
        return Ok(());
    }
    constant_expressions::expand(cx, |module, op, constant| {
        let types: Vec<TypeId> = constant.operands.iter().map(|&operand| module.type_of(operand)).collect();
        let has_pointers = types.iter().chain([&constant.ty]).any(|&ty| is_pointer_vector(&module.types, ty));
        needs_lanes(&module.types, op, &types, target)
            || narrow_operand(op, target).is_some_and(|position| types[position] != TypeId::I32)
            || (has_pointers && !target.has(Feature::PointerVectors))
    })?;
    cx.rewrite(Ops::GEP | Ops::ELEMENT | Ops::ALLOCA, |b, _, id| {
        let op = b.body[id].op;
        if let Some(position) = narrow_operand(op, target) {
            let index = b.operand(id, position);
            b.body.operands_mut(id)[position] = match b.module.as_u64(index) {
                Some(number) => b.module.int(TypeId::I32, number.min(u32::MAX.into()) as i64),
                None => b.resize(index, TypeId::I32, false),
            };
        }
        let Some(lanes) = b.module.types.lanes(b.body[id].ty) else { return Ok(Edit::Keep) };
        let types: Vec<TypeId> = b.body.operands(id).iter().map(|&operand| b.type_of(operand)).collect();
        if !needs_lanes(&b.module.types, op, &types, target) {
            return Ok(Edit::Keep);
        }
        if lanes.scalable || lanes.count > limits::EXPANDED_MEMBERS {
            return Err(Refusal::new("`getelementptr` on so long a vector", llconv_ir::releases_in!([V3_9..])));
        }
        let result = lane_by_lane(b, id, lanes.count);
        Ok(b.replace(id, result))
    })?;
    let types = &cx.module.types;
    if cx.lacks(Feature::PointerVectors) && types.ids().any(|id| is_pointer_vector(types, id)) {
        use_addresses(cx)?;
    }
    Ok(())
}

fn is_pointer_vector(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], Type::Vector { element, .. } if types.address_space(element).is_some())
}

/// The operand that must be an `i32`.
fn narrow_operand(op: Op, target: Release) -> Option<usize> {
    match op {
        Op::ExtractElement if target < Release::V3_5 => Some(1),
        Op::InsertElement if target < Release::V3_5 => Some(2),
        Op::Alloca { .. } if target < Release::V2_8 => Some(0),
        _ => None,
    }
}

/// Up to 3.6 all operands are vectors or none, and 3.7 and 3.8 fold a mix into constants that they cannot compile.
/// Up to 3.2 the back ends take no vectors at all.
fn needs_lanes(types: &Types, op: Op, operands: &[TypeId], target: Release) -> bool {
    let vectors = operands.iter().filter(|&&ty| types.lanes(ty).is_some()).count();
    matches!(op, Op::Gep { .. }) && vectors > 0 && (vectors < operands.len() || target < Release::V3_3)
}

fn lane_by_lane(b: &mut Builder<'_>, id: InstId, count: u32) -> Value {
    let (inst, operands) = (b.body[id], b.body.operands(id).to_vec());
    (0..count).fold(b.module.undef(inst.ty), |vector, lane| {
        let in_lane = |&operand: &Value| match b.module.types.lanes(b.type_of(operand)) {
            Some(_) => b.module.member(operand, lane.into()).unwrap_or_else(|| b.extract_element(operand, lane)),
            None => operand,
        };
        let scalars: Vec<Value> = operands.iter().map(in_lane).collect();
        let address = b.emit(inst.op, b.module.types.scalar(inst.ty), &scalars);
        b.body[address].flags = inst.flags;
        b.insert_element(vector, address.into(), lane)
    })
}

fn address_type(types: &mut Types, layout: &DataLayout, pointers: TypeId) -> TypeId {
    let address = types.int(layout.pointer_bits(types.address_space(types.scalar(pointers)).unwrap_or(0)));
    types.with_lanes(address, types.lanes(pointers))
}

fn use_addresses(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let layout = cx.layouts().data_layout;
    let map = TypeMap::new(&mut cx.module.types, |types, id| {
        is_pointer_vector(types, id).then(|| address_type(types, &layout, id))
    });
    map.apply(cx.module, |module: &mut Module, mut constant| {
        let element = module.types.scalar(constant.ty);
        if constant.kind == ConstantKind::Aggregate && element != constant.ty {
            for member in &mut constant.operands {
                *member = module.constants.expr(Op::Cast(CastOp::PtrToInt), Flags::NONE, element, &[*member]);
            }
        }
        normalized(module, constant)
    });
    cx.rewrite(Ops::ELEMENT | Ops::ANY_CAST, |b, _, id| {
        let (first, ty) = (b.operand(id, 0), b.body[id].ty);
        let (element, is_vector) = (b.module.types.scalar(b.type_of(first)), b.module.types.lanes(ty).is_some());
        let result = match b.body[id].op {
            Op::InsertElement => {
                b.body.operands_mut(id)[1] = b.cast(CastOp::PtrToInt, b.operand(id, 1), element);
                return Ok(Edit::Keep);
            }
            Op::ExtractElement if element != ty => {
                let address = b.emit(Op::ExtractElement, element, &[first, b.operand(id, 1)]);
                b.cast(CastOp::IntToPtr, address.into(), ty)
            }
            Op::Cast(CastOp::PtrToInt | CastOp::IntToPtr) if is_vector => b.resize(first, ty, false),
            _ => return Ok(Edit::Keep),
        };
        Ok(b.replace(id, result))
    })
}
