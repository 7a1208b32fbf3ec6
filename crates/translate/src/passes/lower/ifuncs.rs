//! From LLVM 14 an ifunc's resolver must be a defined function, and from 16 it must return a pointer.

use llconv_ir::{CastOp, Edit, GlobalId, GlobalKind, Op, TypeId, Value};

use crate::build::globals::{define, whole_global};
use crate::{Context, Pass, Refusal, rules};

rules! {
    RESOLVER: Rewritten "ifunc-resolver" [V14..] case "ifuncs",
        "a resolver that is not a defined function returning a pointer", "A function that calls it.";
    NO_ADDRESS: Refused "ifunc-resolver-result" [V14..] case "ifunc_without_address",
        "a resolver that returns no address", "";
    OTHER_SPACE: Refused "ifunc-address-space" [V14..=V15] case "ifunc_address_space",
        "an ifunc or a resolver outside address space 0", "";
}

pub(crate) const PASS: Pass = Pass { name: "lower/ifuncs", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !RESOLVER.covers(cx.target) || cx.options.assemble {
        return Ok(());
    }
    for id in cx.module.globals.order().to_vec() {
        let module = &mut *cx.module;
        let GlobalKind::IFunc(mut resolver) = module.globals[id].kind else { continue };
        let is_elsewhere = |value: Value| module.types.address_space(module.type_of(value)) != Some(0);
        if OTHER_SPACE.covers(cx.target) && (is_elsewhere(id.into()) || is_elsewhere(resolver)) {
            return Err(OTHER_SPACE.refuse_here("an ifunc outside address space 0").within(module, id));
        }
        let function = whole_global(module, resolver).map(|id| &module.globals[id]);
        let result = function.and_then(|function| module.types.signature(function.value_type)).map(|s| s.0);
        let is_defined = function.is_some_and(|function| function.body().is_some());
        if let Some(result) = result.filter(|&result| !is_defined || module.types.address_space(result).is_none()) {
            resolver = wrap(cx, id, resolver, result)?.into();
        }
        let module = &mut *cx.module;
        let space = module.types.address_space(module.type_of(resolver)).unwrap_or(0);
        let function_type = module.types.function(module.globals[id].ty, &[], false);
        let ty = module.pointer_to(function_type, space);
        module.globals[id].kind = GlobalKind::IFunc(module.cast_pointer(resolver, ty));
    }
    Ok(())
}

fn wrap(cx: &mut Context<'_>, ifunc: GlobalId, resolver: Value, result: TypeId) -> Result<GlobalId, Refusal> {
    cx.log.applied(&RESOLVER);
    let pointer = cx.module.globals[ifunc].ty;
    let wrapper = define(cx.module, pointer, Op::Unreachable);
    let name = [cx.module.globals[ifunc].name(), b".resolver"].concat();
    let _unnamed_if_taken = cx.module.globals.rename(wrapper, &name);
    cx.rewrite_function(wrapper, |b, _, _| {
        let function_type = b.module.types_mut().function(result, &[], false);
        let address = b.call(function_type, resolver, &[]).into();
        let cast = match b.module.types.int_bits(result) {
            Some(_) => CastOp::IntToPtr,
            None if b.module.types.address_space(result) == b.module.types.address_space(pointer) => CastOp::BitCast,
            None => return Err(NO_ADDRESS.refuse_here("a resolver that returns no address")),
        };
        let address = b.cast(cast, address, pointer);
        b.emit(Op::Ret, TypeId::VOID, &[address]);
        Ok(Edit::Done)
    })?;
    Ok(wrapper)
}
