//! Calls to the C library and to the compiler's runtime.

use llconv_ir::{Attribute, AttributeKind, AttributeList, Builder, Payload, Place, TypeId, Value};

/// Any `i32` is taken for an `int`. None within that very function, which would call itself for ever.
pub(crate) fn call_library(b: &mut Builder<'_>, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
    let params: Vec<TypeId> = arguments.iter().map(|&argument| b.type_of(argument)).collect();
    let function_type = b.module.types_mut().function(ty, &params, false);
    let callee = Some(b.module.declare_external(name.as_bytes(), function_type)).filter(|&id| id != b.function)?;
    let (call, mut list) = (b.call(function_type, callee.into(), arguments), AttributeList::default());
    // Some 64-bit conventions have the caller extend it.
    for position in (0..params.len()).filter(|&position| params[position] == TypeId::I32) {
        let extended = vec![Attribute::Known(AttributeKind::SignExt, Payload::None)];
        list.set(Place::Param(position), b.module.attributes_mut().set(extended));
    }
    b.body[call].op.call_mut()?.attributes = b.module.attributes_mut().list(list);
    Some(call.into())
}
