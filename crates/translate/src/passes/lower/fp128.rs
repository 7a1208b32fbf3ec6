//! Instructions on `fp128` for which old back ends call the wrong function, or call it with the wrong registers.

use llconv_ir::FloatKind::{Fp128, X86Fp80};
use llconv_ir::{
    Access, Align, Attribute, BinaryOp, Body, CastOp, ConstantKind, Edit, GlobalId, InstId, Module, Op, Place,
    Predicate, Type, TypeId,
};

use crate::build::library::call_library;
use crate::build::numbers::Numbers;
use crate::build::replacements::replace;
use crate::facts::back_ends::{BackEnd, BackEndFeature, has_c_library, math_suffix};
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    CALL: Rewritten "fp128-library-call" [..=V22] case "fp128",
        "`frem` and `fcmp ueq` on `fp128`, and its casts to and from `x86_fp80`, where the back end calls the wrong function or none",
        "A call to the right one.";
    REGISTERS: Rewritten "fp128-registers" [V3_8..=V9] case "fp128", "`fp128` on x86-64",
        "Functions get `+mmx`, without which the back end passes it in the wrong registers. Vectors go lane by lane.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/fp128", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let Some(fp128) = cx.module.types.find(&Type::Float(Fp128)) else { return Ok(()) };
    if cx.route().is_assembly || !has_c_library(cx.triple()) {
        return Ok(());
    }
    if cx.triple().is_x86_64() && !cx.lacks(BackEndFeature::X86Fp128NeedsMmx) {
        cx.module.defined_functions().into_iter().for_each(|function| enable_mmx(cx, function));
        scalarize(cx, fp128)?;
        fold_bits(cx, fp128)?;
    }
    call_functions(cx, fp128)
}

/// Every function gets it, so that each may still be inlined into any other.
fn enable_mmx(cx: &mut Context<'_>, id: GlobalId) {
    const KEY: &[u8] = b"target-features";
    let Module { globals, attributes, .. } = &mut *cx.module;
    let Some(function) = globals[id].function_mut() else { return };
    let old = attributes.find_string(attributes[function.attributes].get(Place::Function), KEY).unwrap_or_default();
    let mut features: Vec<&[u8]> = old.split(|&byte| byte == b',').collect();
    // Without SSE, newer releases have no vector registers for it either.
    if features.iter().any(|feature| matches!(*feature, b"+mmx" | b"-sse" | b"+soft-float")) {
        return;
    }
    features.retain(|feature| !matches!(*feature, b"" | b"-mmx"));
    features.push(b"+mmx");
    let new = Attribute::string(KEY, &features.join(&b','));
    function.attributes = attributes.edit(function.attributes, Place::Function, |set| {
        set.retain(|attribute| !matches!(attribute, Attribute::String { key, .. } if **key == *KEY));
        set.push(new);
    });
    cx.log.applied(&REGISTERS);
}

/// With the type in vector registers, these back ends crash or never end on vectors of it.
fn scalarize(cx: &mut Context<'_>, fp128: TypeId) -> Result<(), Refusal> {
    let ops = Ops::BINARY | Ops::CMP | Ops::SELECT | Ops::FNEG | Ops::OTHER_CAST | Ops::BITCAST | Ops::LOAD;
    let is_wanted = |module: &Module, body: &Body, id: InstId| {
        let Some(&last) = body.operands(id).last().filter(|_| Ops::of(&body[id].op).intersects(ops)) else {
            return false;
        };
        let (types, operand, result) = (&module.types, module.type_in(body, last), body[id].ty);
        let is_lane_wise = matches!(body[id].op, Op::Load(_)) || types.lanes(result) == types.lanes(operand);
        is_lane_wise && types.lanes(result).is_some() && [operand, result].iter().any(|&ty| types.scalar(ty) == fp128)
    };
    cx.rewrite_where(ops, is_wanted, |b, log, id| {
        let (op, ty, operands) = (b.body[id].op, b.body[id].ty, b.body.operands(id).to_vec());
        let (scalar, mut lane) = (b.module.types.scalar(ty), 0);
        let result = b.by_lanes(ty, &operands, |b, lanes| {
            let Op::Load(access) = op else { return Some(b.emit(op, scalar, lanes).into()) };
            let index = b.module.int(TypeId::I32, lane);
            let (address, align) = (b.gep(scalar, lanes[0], &[index]), access.align.min(Align::from_bytes(16)));
            lane += 1;
            Some(b.load(scalar, address, Access { align, ..access }))
        });
        Ok(result.map_or(Edit::Keep, |result| replace(b, log, id, result)))
    })
}

/// Nor do they end on the bits of a literal, if those go on into a vector.
fn fold_bits(cx: &mut Context<'_>, fp128: TypeId) -> Result<(), Refusal> {
    let literal = |module: &Module, body: &Body, id: InstId| {
        let is_cast = body[id].op == Op::Cast(CastOp::BitCast) && body[id].ty != fp128;
        let constant = module.constants.get(*body.operands(id).first().filter(|_| is_cast)?)?;
        (constant.ty == fp128 && matches!(constant.kind, ConstantKind::WideBits(_))).then(|| constant.kind.clone())
    };
    let is_wanted = |module: &Module, body: &Body, id: InstId| literal(module, body, id).is_some();
    cx.rewrite_where(Ops::BITCAST, is_wanted, |b, log, id| {
        let Some(bits) = literal(b.module, b.body, id) else { return Ok(Edit::Keep) };
        let int = b.module.types_mut().int(128);
        let number = b.module.constants_mut().leaf(int, bits);
        let result = b.bitcast(number, b.body[id].ty);
        Ok(replace(b, log, id, result))
    })
}

fn call_functions(cx: &mut Context<'_>, fp128: TypeId) -> Result<(), Refusal> {
    let back_end = BackEnd::new(cx.route(), cx.triple(), cx.layouts().data_layout.pointer_bits(0));
    let remainder = format!("fmod{}", math_suffix(Fp128, cx.triple()));
    let (fails_on_frem, fails_on_casts) =
        (!back_end.compiles(&cx.module.types, "frem", fp128), cx.lacks(BackEndFeature::X86Fp128ToFp80));
    let fails_on_ueq = !cx.lacks(BackEndFeature::WrongUnorderedFp128);
    if !(fails_on_frem || fails_on_casts) {
        return Ok(());
    }
    let function_for = |module: &Module, body: &Body, id: InstId| {
        let kind = |ty: TypeId| module.types.float_kind(module.types.scalar(ty));
        let operand = || kind(module.type_in(body, body.operands(id)[0]));
        match body[id].op {
            Op::Binary(BinaryOp::FRem) if fails_on_frem && operand()? == Fp128 => Some(remainder.as_str()),
            Op::Cmp(Predicate::FUeq) if fails_on_ueq && operand()? == Fp128 => Some("__unordtf2"),
            Op::Cast(_) if fails_on_casts => match (operand()?, kind(body[id].ty)?) {
                (X86Fp80, Fp128) => Some("__extendxftf2"),
                (Fp128, X86Fp80) => Some("__trunctfxf2"),
                _ => None,
            },
            _ => None,
        }
    };
    let is_wanted = |module: &Module, body: &Body, id: InstId| function_for(module, body, id).is_some();
    cx.rewrite_where(Ops::BINARY | Ops::CMP | Ops::OTHER_CAST, is_wanted, |b, log, id| {
        let (ty, operands) = (b.body[id].ty, b.body.operands(id).to_vec());
        let (name, scalar) = (function_for(b.module, b.body, id).unwrap_or_default(), b.module.types.scalar(ty));
        let result = b.by_lanes(ty, &operands, |b, lanes| {
            if scalar != TypeId::I1 {
                return call_library(b, name, scalar, lanes);
            }
            let (unordered, are_equal) =
                (call_library(b, name, TypeId::I32, lanes)?, b.cmp(Predicate::FOeq, lanes[0], lanes[1]));
            let are_unordered = b.cmp_with(Predicate::Ne, unordered, 0);
            Some(b.binary(BinaryOp::Or, are_equal, are_unordered))
        });
        Ok(result.map_or(Edit::Keep, |result| {
            log.applied(&CALL);
            replace(b, log, id, result)
        }))
    })
}
