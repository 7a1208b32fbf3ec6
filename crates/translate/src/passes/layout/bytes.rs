//! The byte types, from LLVM 23.

use llconv_ir::{CastOp, Edit, Feature, Flags, Module, Op, Type, TypeId};

use crate::build::constants::rewrite_casts;
use crate::build::integers::{from_integer, integer_like, to_integer};
use crate::build::retype::replace_types;
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    BYTES: Rewritten "byte-types" [..=V22] case "bytes",
        "byte types", "Integers of the same width.";
}

pub(crate) const PASS: Pass = Pass { name: "layout/bytes", run, rules: RULES };

fn is_pointer(module: &Module, ty: TypeId) -> bool {
    module.types.address_space(module.types.scalar(ty)).is_some()
}

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !cx.lacks(Feature::ByteType) || !cx.has_type(|ty| matches!(ty, Type::Byte(_))) {
        return Ok(());
    }
    cx.log.applied(&BYTES);
    replace_types(cx.module, |types, id| if let Type::Byte(bits) = types[id] { Some(types.int(bits)) } else { None });
    let crosses = |module: &Module, from, to| is_pointer(module, from) != is_pointer(module, to);
    rewrite_casts(
        cx.module,
        |module, op, value, ty| op == CastOp::BitCast && crosses(module, module.type_of(value), ty),
        |module, value, ty| {
            let op = if is_pointer(module, ty) { CastOp::IntToPtr } else { CastOp::PtrToInt };
            module.constants.expr(Op::Cast(op), Flags::NONE, ty, &[value])
        },
    );
    let layout = cx.layouts().data_layout;
    cx.rewrite(Ops::BITCAST, |b, _, id| {
        let (value, ty) = (b.operand(id, 0), b.body[id].ty);
        if !crosses(b.module, b.type_of(value), ty) {
            return Ok(Edit::Keep);
        }
        let (bits, int) = (to_integer(b, &layout, value), integer_like(b, &layout, ty));
        let bits = b.resize(bits, int, false);
        let result = from_integer(b, &layout, bits, ty);
        Ok(b.replace(id, result))
    })
}
