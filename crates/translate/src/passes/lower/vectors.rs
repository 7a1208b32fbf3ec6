//! Vectors of pointers, from LLVM 3.1, and what `getelementptr` and lane indices could be before 3.9.

use llconv_ir::{
    Builder, CastOp, ConstantKind, DataLayout, Edit, Feature, Flags, InstId, Module, Op, Release, Type, TypeId, Types,
    Value, limits,
};

use crate::build::constant_expressions;
use crate::build::retype::{TypeMap, normalized};
use crate::facts::verifiers::{Accepts, Fault};
use crate::{Context, Ops, Pass, Refusal, rules};

// LLVM 3.7 and 3.8 take vectors beside scalars, but fold them into constants that they cannot compile.
rules! {
    GEP: Rewritten "vector-gep" [..=V3_8] case "pointer_vectors",
        "`getelementptr` on vectors", "One for each lane, unless the target has its form.";
    LONG_GEP: Refused "long-vector-gep" [..=V3_8] case "long_vector_gep",
        "such a `getelementptr` on more lanes than the [limit](limits.md)", "";
    INDEX: Rewritten "narrow-index" [..=V3_4] case "pointer_vectors",
        "lane indices that are not `i32`, and in 2.7 such `alloca` counts", "`i32`.";
    ADDRESSES: Rewritten "pointer-vectors" [..=V3_2] case "pointer_vectors",
        "vectors of pointers, which in 3.1 and 3.2 can point only to numbers", "Vectors of addresses.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/vectors", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let target = cx.target;
    if target.has(Fault::MixedConstantGeps) && cx.options.as_text && !cx.options.assemble {
        constant_expressions::expand(cx, |module, op, constant| {
            let types: Vec<TypeId> = constant.operands.iter().map(|&operand| module.type_of(operand)).collect();
            needs_lanes(&module.types, op, &types, target)
        })?;
    }
    if !GEP.covers(target) || cx.options.assemble {
        return Ok(());
    }
    let needs_addresses = cx.has_type(|ty| is_lacking_vector(&cx.module.types, ty, target));
    constant_expressions::expand(cx, |module, op, constant| {
        let types: Vec<TypeId> = constant.operands.iter().map(|&operand| module.type_of(operand)).collect();
        let has_pointers = types.iter().chain([&constant.ty]).any(|&ty| is_pointer_vector(&module.types, ty));
        needs_lanes(&module.types, op, &types, target)
            || narrow_operand(op, target).is_some_and(|position| types[position] != TypeId::I32)
            || (op == Op::Select && is_misread_select(&module.types, types[0], constant.ty, target))
            || (has_pointers && needs_addresses)
    })?;
    cx.rewrite(Ops::GEP | Ops::ELEMENT | Ops::ALLOCA, |b, log, id| {
        let op = b.body[id].op;
        if let Some(position) = narrow_operand(op, target) {
            log.applied(&INDEX);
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
            return Err(LONG_GEP.refuse_here("`getelementptr` on so long a vector"));
        }
        log.applied(&GEP);
        let result = lane_by_lane(b, id, lanes.count);
        Ok(b.replace(id, result))
    })?;
    if needs_addresses {
        cx.log.applied(&ADDRESSES);
        use_addresses(cx)?;
    }
    Ok(())
}

fn is_pointer_vector(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], Type::Vector { element, .. } if types.address_space(element).is_some())
}

/// An opaque pointer may get any pointee.
fn is_lacking_vector(types: &Types, ty: &Type, target: Release) -> bool {
    let &Type::Vector { element, .. } = ty else { return false };
    let Type::Pointer { pointee, .. } = types[element] else { return false };
    let points_to_number = pointee.is_some_and(|pointee| types.number_bits(pointee).is_some());
    !(target.has(Accepts::VectorsOfAnyPointers) || (points_to_number && target.has(Feature::PointerVectors)))
}

fn is_misread_select(types: &Types, condition: TypeId, result: TypeId, target: Release) -> bool {
    let fault = if condition == TypeId::I1 { Fault::VectorConditionsOnly } else { Fault::ScalarConditionsOnly };
    types.lanes(result).is_some() && target.has(fault)
}

/// The operand that must be an `i32`.
fn narrow_operand(op: Op, target: Release) -> Option<usize> {
    match op {
        Op::ExtractElement if !target.has(Accepts::LaneIndicesOfAnyWidth) => Some(1),
        Op::InsertElement if !target.has(Accepts::LaneIndicesOfAnyWidth) => Some(2),
        Op::Alloca { .. } if !target.has(Accepts::AllocaCountsOfAnyWidth) => Some(0),
        _ => None,
    }
}

/// Whether a `getelementptr` mixes vectors with scalars, or the target takes none on vectors.
fn needs_lanes(types: &Types, op: Op, operands: &[TypeId], target: Release) -> bool {
    let vectors = operands.iter().filter(|&&ty| types.lanes(ty).is_some()).count();
    matches!(op, Op::Gep { .. }) && vectors > 0 && (vectors < operands.len() || !target.has(Accepts::VectorGeps))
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
