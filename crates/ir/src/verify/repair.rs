//! Drops what LLVM's readers drop before its verifier sees it. The module need not be valid.

use super::attributes::suits;
use super::function::has_operands_of;
use super::metadata::location;
use crate::{AttributeListId, Body, IdMap, InstId, Module, Op, Place, TypeId};

/// Source locations that are none, and debug records of the wrong nodes.
pub fn drop_invalid_debug_info(module: &mut Module) {
    for function in module.defined_functions() {
        module.edit_body(function, |module, body| {
            for inst in body.insts.values_mut() {
                module.skipped.invalid_debug_info |=
                    inst.location.take_if(|id| location(module, *id).is_err()).is_some();
            }
            for block in body.blocks.ids() {
                let is_valid = |&id: &InstId| match body[id].op {
                    Op::Debug(kind) => body[id].location.is_some() && has_operands_of(module, kind, body.operands(id)),
                    _ => true,
                };
                let kept: Vec<InstId> = body.blocks[block].insts.iter().copied().filter(is_valid).collect();
                module.skipped.invalid_debug_info |= kept.len() < body.blocks[block].insts.len();
                body.blocks[block].insts = kept[..].into();
            }
        });
    }
}

/// Such as `zeroext` on a pointer, which an optimiser leaves when it changes a type.
pub fn drop_unsuitable_attributes(module: &mut Module) {
    let mut known = IdMap::default();
    let mut fitted = |module: &mut Module, list, ty| *known.entry((list, ty)).or_insert_with(|| fit(module, list, ty));
    for id in module.globals.order().to_vec() {
        let Some(list) = module.globals[id].function().map(|function| function.attributes) else { continue };
        let list = fitted(module, list, module.globals[id].value_type);
        module.globals[id].function_mut().into_iter().for_each(|function| function.attributes = list);
        module.edit_body(id, |module, body| {
            for id in body.insts.ids() {
                let Some((list, ty)) = passed_types(module, body, id) else { continue };
                let list = fitted(module, list, ty);
                body[id].op.call_mut().into_iter().for_each(|call| call.attributes = list);
            }
        });
    }
}

/// A call's attributes, and a function type that lists all of its arguments.
fn passed_types(module: &mut Module, body: &Body, id: InstId) -> Option<(AttributeListId, TypeId)> {
    let (list, parts) = (body[id].op.call()?.attributes, body.call_parts(id, &module.types)?);
    let arguments: Vec<TypeId> = parts.arguments.iter().map(|&argument| module.type_in(body, argument)).collect();
    Some((list, module.types.function(body[id].ty, &arguments, false)))
}

fn fit(module: &mut Module, id: AttributeListId, function_type: TypeId) -> AttributeListId {
    let Module { types, attributes, skipped, allowance, .. } = module;
    let Some((result, params, _)) = types.signature(function_type) else { return id };
    let mut list = attributes[id].clone();
    let params = params.iter().enumerate().map(|(position, &ty)| (Place::Param(position), ty));
    for (place, ty) in params.chain([(Place::Result, result)]) {
        let set = &attributes[list.get(place)];
        let kept = set.iter().filter(|each| each.kind().is_none_or(|kind| suits(types, kind, ty)));
        if kept.clone().count() < set.len() && !allowance.is_exceeded() {
            allowance.spend(set.iter().map(crate::Attribute::size).sum());
            skipped.unsuitable_attributes = true;
            list.set(place, attributes.set(kept.cloned().collect()));
        }
    }
    attributes.list(list)
}
