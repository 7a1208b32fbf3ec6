//! Instructions on `fp128` for which old back ends call the wrong function, or call it with the wrong registers.

mod registers;

use llconv_ir::FloatKind::{Fp128, X86Fp80};
use llconv_ir::{BinaryOp, Body, Edit, InstId, Module, Op, Predicate, Type, TypeId};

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
        "Functions get `+mmx`, without which the back end passes it in the wrong registers. Vectors go lane by lane, and `bitcast` goes through the stack, as up to 6 does an access out of alignment.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/fp128", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let Some(fp128) = cx.module.types.find(&Type::Float(Fp128)) else { return Ok(()) };
    if cx.route().is_assembly || !has_c_library(cx.triple()) {
        return Ok(());
    }
    if cx.triple().is_x86_64() && !cx.lacks(BackEndFeature::X86Fp128NeedsMmx) {
        registers::run(cx, fp128)?;
    }
    call_functions(cx, fp128)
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
