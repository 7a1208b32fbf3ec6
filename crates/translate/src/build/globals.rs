//! Finds and makes globals.

use llconv_ir::{
    Body, CastOp, Constant, ConstantKind, Definition, Function, Global, GlobalId, GlobalKind, IdSet, Linkage, Module,
    Op, TypeId, Value, Variable, limits,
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

/// Adds globals to `llvm.compiler.used`, so that the optimiser leaves them as they are. None if it cannot hold them.
pub(crate) fn list_as_used(module: &mut Module, globals: &[GlobalId]) -> Option<()> {
    const NAME: &[u8] = b"llvm.compiler.used";
    let (pointer, old) = (module.pointer_to(TypeId::I8, 0), module.globals.find(NAME));
    let mut entries: Vec<Value> = match old {
        Some(old) => module.constants.get(module.globals[old].variable()?.initializer?)?.operands.to_vec(),
        None => Vec::new(),
    };
    entries.extend(globals.iter().copied().map(Value::from));
    for entry in &mut entries {
        module.types.address_space(module.type_of(*entry)).filter(|&space| space == 0)?;
        *entry = module.cast_pointer(*entry, pointer);
    }
    let ty = module.types.array(pointer, entries.len() as u64);
    let variable = Variable { initializer: Some(module.aggregate(ty, &entries)), ..Variable::default() };
    let mut list = Global::new(GlobalKind::Variable(variable), module.pointer_to(ty, 0), ty);
    (list.linkage, list.section) = (Linkage::Appending, b"llvm.metadata".into());
    match old {
        Some(old) => module.globals.replace(old, list),
        None => {
            let id = module.globals.push(list);
            let _name_is_free = module.globals.rename(id, NAME);
        }
    }
    Some(())
}

/// The globals that something uses other than as the callee of an ordinary call.
/// A `musttail` call counts as such a use, because it ties the callee's convention to its caller's.
pub(crate) fn with_address_taken(module: &Module) -> IdSet<GlobalId> {
    let in_constants = module.constants.ids().flat_map(|id| module.constants[id].operands.iter().copied());
    let in_globals = module.globals.iter().flat_map(|(_, global)| global.operands());
    let mut taken: IdSet<GlobalId> = in_constants.chain(in_globals).filter_map(Value::as_global).collect();
    for (_, body) in module.globals.bodies() {
        for id in body.instructions() {
            let mut is_callee = body[id].op.call().is_some() && !body[id].op.is_must_tail();
            body.for_each_use(id, |value| {
                let is_use = !std::mem::take(&mut is_callee);
                taken.extend(value.as_global().filter(|_| is_use));
            });
        }
    }
    taken
}
