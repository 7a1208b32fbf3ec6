//! What `-fsanitize=function` puts beside a function, for indirect calls to check: a signature, and the function's type.
//!
//! Clang wrote it as prologue data up to LLVM 14. Then `!func_sanitize` asked the back end for the same bytes, with the
//! type as a global. From 17 the type is a hash, and both stand before the function.

use llconv_ir::{BinaryOp, CastOp, Flags, GlobalId, KindId, Layouts, Module, Op, StructBody, Type, TypeId, Value};

use crate::facts::meanings::Meaning;
use crate::{Context, Pass, Refusal, rules};

rules! {
    PREFIX: Rewritten "function-hash" [V3_6..=V16] case "function_hashes",
        "`!func_sanitize` with a hash, from LLVM 17 or later", "Prefix data.";
    PROLOGUE: Rewritten "function-type-info" [..] case "function_type_info",
        "`!func_sanitize` with a global, from LLVM 15 or 16 to any other release", "Prologue data.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/function-signatures", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let route = cx.route();
    for id in cx.module.globals.order().to_vec().into_iter().filter(|_| !route.is_assembly) {
        let Some([signature, ty]) = attached(cx.module, id) else { continue };
        let Some(function) = cx.module.globals[id].function() else { continue };
        let (mut prefix, mut prologue) = (function.prefix, function.prologue);
        match cx.module.as_u64(ty) {
            Some(_) if PREFIX.covers(route.target) => {
                cx.log.applied(&PREFIX);
                prefix = Some(packed(cx.module, &[prefix.as_slice(), &[signature, ty]].concat()));
            }
            None if route.lacks(Meaning::FunctionSignatureAfterEntry) => {
                cx.log.applied(&PROLOGUE);
                let offset = distance(cx.module, id, ty);
                prologue = Some(packed(cx.module, &[prologue.as_slice(), &[signature, offset]].concat()));
            }
            _ => continue,
        }
        let global = &mut cx.module.globals[id];
        global.attachments.retain(|attachment| attachment.kind != KindId::FUNC_SANITIZE);
        let is_defined = !global.is_declaration();
        if let Some(function) = global.function_mut().filter(|_| is_defined) {
            (function.prefix, function.prologue) = (prefix, prologue);
        }
    }
    Ok(())
}

fn attached(module: &Module, id: GlobalId) -> Option<[Value; 2]> {
    let attachment = module.globals[id].attachments.iter().find(|it| it.kind == KindId::FUNC_SANITIZE)?;
    let &[Some(signature), Some(ty)] = module.metadata.elements(attachment.node) else { return None };
    let values = [module.metadata.value(signature)?, module.metadata.value(ty)?];
    let is_address = module.types.address_space(module.type_of(values[1])).is_some();
    (is_address || module.as_u64(values[1]).is_some()).then_some(values)
}

fn packed(module: &mut Module, members: &[Value]) -> Value {
    let types: Vec<TypeId> = members.iter().map(|&member| module.type_of(member)).collect();
    let ty = module.types.intern(Type::Struct(StructBody { fields: types.into(), packed: true }));
    module.aggregate(ty, members)
}

/// From a function to an address, in 32 bits.
fn distance(module: &mut Module, function: GlobalId, address: Value) -> Value {
    let word = module.types.int(Layouts::new(&module.data_layout, module.release).data_layout.pointer_bits(0));
    let mut expression = |op, ty, operands: &[Value]| module.constants.expr(op, Flags::NONE, ty, operands);
    let ends = [address, function.into()].map(|end| expression(Op::Cast(CastOp::PtrToInt), word, &[end]));
    let distance = expression(Op::Binary(BinaryOp::Sub), word, &ends);
    if word == TypeId::I64 { expression(Op::Cast(CastOp::Trunc), TypeId::I32, &[distance]) } else { distance }
}
