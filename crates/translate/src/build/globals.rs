//! Finds and makes globals.

use llconv_ir::{
    Body, CastOp, Constant, ConstantKind, Definition, Function, Global, GlobalId, GlobalKind, Linkage, Module, Op,
    TypeId, Value, limits,
};

/// The variable, function or ifunc that starts at this address.
pub(crate) fn whole_global(module: &Module, mut value: Value) -> Option<GlobalId> {
    for _ in 0..limits::NESTING {
        value = match (value.as_global(), module.constants.get(value)) {
            (Some(id), _) => match module.globals[id].kind {
                GlobalKind::Alias(aliasee) => aliasee,
                _ => return Some(id),
            },
            (_, Some(Constant { kind: ConstantKind::Expr { op, .. }, operands, .. }))
                if matches!(op, Op::Cast(CastOp::BitCast) | Op::Gep { .. })
                    && operands[1..].iter().all(|&index| module.is_zero(index)) =>
            {
                operands[0]
            }
            _ => return None,
        };
    }
    None
}

/// An internal function without parameters, whose only instruction has no operands.
pub(crate) fn define(module: &mut Module, result: TypeId, terminator: Op) -> GlobalId {
    let mut body = Body::new(&[]);
    let insts = vec![body.create(terminator, TypeId::VOID, &[])];
    let entry = body.blocks.push(llconv_ir::Block { name: None, insts: insts.into() });
    body.layout.push(entry);
    let function = Function { definition: Definition::Present(body.into()), ..Function::default() };
    let function_type = module.types.function(result, &[], false);
    let mut global = Global::new(GlobalKind::Function(function), module.pointer_to(function_type, 0), function_type);
    global.linkage = Linkage::Internal;
    module.globals.push(global)
}
