//! Address spaces that mean another memory in the target.

use llconv_ir::{Body, Environment, Module, Type, TypeId};

use crate::facts::address_spaces::*;
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    RENUMBERED: PassedOn "address-space" [..] case "address_spaces",
        "AMDGPU's flat, constant, region and private memory, across LLVM 7",
        "Their address spaces were renumbered, so accesses go to another memory.";
}

pub(crate) const PASS: Pass = Pass { name: "layout/address-spaces", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !cx.route().crosses(AMDGPU_FLAT_IS_DEFAULT) || !cx.triple().is_amdgpu() {
        return Ok(());
    }
    let is_amdgiz = cx.triple().environment == Environment::AmdGiz;
    for &number in if is_amdgiz { AMDGIZ_RENUMBERED } else { AMDGPU_RENUMBERED } {
        let is_used = match number {
            0 => uses_default_space(cx),
            _ => cx.has_type(|ty| matches!(*ty, Type::Pointer { space, .. } if space == number)),
        };
        if is_used {
            cx.log.report(&RENUMBERED, &format!("address space {number}, which is another memory in the target"));
        }
    }
    Ok(())
}

/// Functions are in it too, so its type alone tells nothing.
fn uses_default_space(cx: &mut Context<'_>) -> bool {
    let is_pointer = |module: &Module, ty: TypeId| module.types.address_space(ty) == Some(0);
    let accesses = |module: &Module, body: &Body, id| {
        let Some(parts) = body.call_parts(id, &module.types) else {
            return body.operands(id).iter().any(|&value| is_pointer(module, module.type_in(body, value)));
        };
        parts.arguments.iter().any(|&value| is_pointer(module, module.type_in(body, value)))
    };
    !cx.find(Ops::ALL, accesses).is_empty()
}
