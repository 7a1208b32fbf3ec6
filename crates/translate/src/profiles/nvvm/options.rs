//! What only an option of the library can say.

use llconv_ir::AttributeKind::DenormalFpEnv;
use llconv_ir::{BinaryOp, Body, Flags, GlobalId, InstId, Module, Op, Payload, Place, TypeId};

use super::floats::{FLUSHING, LIBRARY_FLUSHING};
use crate::build::module_flags;
use crate::{Context, Ops};

const LIBRARY_FLUSHES: &str = "nvvm-reflect-ftz";

/// `-ftz=1` is for the whole module and for libdevice alike, and most libraries ignore the attributes.
pub(super) fn choose(cx: &mut Context<'_>) {
    let computes = |module: &Module, body: &Body, id: InstId| {
        let mut types = body.operands(id).iter().map(|&operand| module.type_in(body, operand)).chain([body[id].ty]);
        matches!(body[id].op, Op::Binary(_) | Op::Cmp(_) | Op::Cast(_) | Op::Call(_))
            && types.any(|ty| module.types.scalar(ty) == TypeId::FLOAT)
    };
    let computing = cx.find(Ops::ALL, computes).into_iter().map(|(function, _)| function);
    let (flushing, keeping): (Vec<GlobalId>, Vec<GlobalId>) = computing.partition(|&id| flushes(cx.module, id));
    let library_flushes = module_flags::number(cx.module, LIBRARY_FLUSHES).is_some_and(|flag| flag != 0);
    module_flags::remove(cx.module, LIBRARY_FLUSHES);
    match (flushing.first(), keeping.is_empty()) {
        (Some(_), true) => cx.log.ask_consumer("-ftz=1"),
        (Some(&function), false) => {
            let text = "flushing of denormals in only some functions, which libNVVM can do in all or none, so they may keep them";
            cx.log.report_in(&FLUSHING, text, function)
        }
        (None, false) if library_flushes => {
            cx.log.report(&LIBRARY_FLUSHING, &format!("module flag `{LIBRARY_FLUSHES}`"))
        }
        (None, _) => {}
    }
}

fn flushes(module: &Module, function: GlobalId) -> bool {
    let list = module.globals[function].function().map(|function| function.attributes).unwrap_or_default();
    let (attributes, set) = (&module.attributes, module.attributes[list].get(Place::Function));
    let string = |key: &str| attributes.find_string(set, key.as_bytes());
    match (attributes.find(set, DenormalFpEnv), string("denormal-fp-math-f32").or(string("denormal-fp-math"))) {
        // Bits 4 and 5 say what becomes of results of type `float`.
        (Some(&Payload::Int(modes)), _) => modes >> 4 & 3 == 1,
        (_, Some(mode)) => mode.starts_with(b"preserve-sign"),
        _ => string("nvptx-f32ftz") == Some(b"true"),
    }
}

/// By default the library fuses any product with a sum. With `-fma=0` it still fuses those that have `contract`.
pub(super) fn keep_roundings(cx: &mut Context<'_>) {
    let mut holds = |ops: &'static [BinaryOp], must_round: bool| {
        let is_wanted = |_: &Module, body: &Body, id: InstId| {
            matches!(body[id].op, Op::Binary(op) if ops.contains(&op))
                && !(must_round && body[id].flags.contains(Flags::CONTRACT))
        };
        !cx.find(Ops::BINARY, is_wanted).is_empty()
    };
    let (products, sums) = (&[BinaryOp::FMul], &[BinaryOp::FAdd, BinaryOp::FSub]);
    if (holds(products, true) && holds(sums, false)) || (holds(sums, true) && holds(products, false)) {
        cx.log.ask_consumer("-fma=0");
    }
}
