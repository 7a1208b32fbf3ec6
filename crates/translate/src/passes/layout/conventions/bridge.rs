//! Gives functions and calls their bridged signatures.

use llconv_ir::{
    AppendOnly, Attribute, AttributeKind, AttributeList, AttributeListId, BinaryOp, Body, Builder, ConstantKind, Edit,
    Flags, GlobalId, IdMap, InstId, Module, Op, Param, TailKind, TypeId, Value, ValueKind,
};

use super::signature::{Bridge, Slot};
use super::{CARRIED, Changes, HINT, PADDED};
use crate::{Context, Log, Refusal};

pub(super) fn apply(cx: &mut Context<'_>, mut changes: IdMap<GlobalId, Changes>) -> Result<(), Refusal> {
    let mut functions = cx.module.globals.order().to_vec();
    functions.retain(|id| changes.contains_key(id));
    let mut old_types = Vec::new();
    for &id in &functions {
        let Some(bridge) = &changes[&id].own else { continue };
        old_types.push((id, cx.module.globals[id].ty));
        cx.log.function = Some(id);
        redeclare(cx.module, id, bridge, &mut cx.log);
    }
    cx.log.function = None;
    if cx.module.typed_pointers && !old_types.is_empty() {
        cast_uses(cx.module, &old_types);
    }
    for (id, Changes { own, calls }) in functions.into_iter().filter_map(|id| changes.remove_entry(&id)) {
        let arrivals =
            own.as_ref().and_then(|bridge| cx.module.edit_body(id, |module, body| take_params(module, body, bridge)));
        cx.rewrite_function(id, |b, log, id| {
            let arrival = arrivals.as_ref().and_then(|arrivals| arrivals.get(&id));
            Ok(match (calls.get(&id), &own, arrival) {
                (Some(bridge), ..) => call(b, log, id, bridge),
                (_, Some(bridge), Some(&position)) => arrive(b, id, bridge, position),
                (_, Some(bridge), _) if b.body[id].op == Op::Ret => leave(b, id, bridge),
                _ => Edit::Keep,
            })
        })?;
    }
    Ok(())
}

fn redeclare(module: &mut Module, id: GlobalId, bridge: &Bridge, log: &mut Log) {
    let space = module.types.address_space(module.globals[id].ty).unwrap_or(0);
    (module.globals[id].ty, module.globals[id].value_type) =
        (module.pointer_to(bridge.function_type, space), bridge.function_type);
    let list = module.globals[id].function().map(|function| function.attributes).unwrap_or_default();
    let list = module.appending(|module| attributes(module, list, bridge, log));
    module.globals[id].function_mut().into_iter().for_each(|function| function.attributes = list);
}

/// With typed pointers, what uses a function still expects its old type.
fn cast_uses(module: &mut Module, old_types: &[(GlobalId, TypeId)]) {
    let casts: IdMap<GlobalId, Value> =
        old_types.iter().map(|&(id, ty)| (id, module.cast_pointer(id.into(), ty))).collect();
    module.rebuild_constants(
        |id: GlobalId| casts.get(&id).copied().unwrap_or(id.into()),
        |module, id, constant| match constant.kind {
            // These name the function itself.
            ConstantKind::BlockAddress(_) | ConstantKind::DsoLocalEquivalent | ConstantKind::NoCfi => Value::from(id),
            _ => module.constants.intern(constant),
        },
    );
}

/// A value that travels as another type keeps only the attributes that hold for that too.
fn attributes(module: &mut AppendOnly, list: AttributeListId, bridge: &Bridge, log: &mut Log) -> AttributeListId {
    let old = module.attributes[list].clone();
    let is_reordered = bridge.slots.iter().enumerate().any(|(position, &slot)| slot != Slot::Whole(position));
    if is_reordered {
        log.applied(&PADDED)
    } else {
        log.applied(&CARRIED)
    }
    let mut without = |set: llconv_ir::AttributeSetId, is_wrong: &dyn Fn(AttributeKind) -> bool| {
        let mut attributes: Vec<Attribute> = module.attributes[set].to_vec();
        for attribute in attributes.extract_if(.., |attribute| attribute.kind().is_some_and(is_wrong)) {
            log.report(&HINT, &format!("`{}` attribute", attribute.kind().map_or("", AttributeKind::keyword)));
        }
        module.attributes_mut().set(attributes)
    };
    let describes_type = |kind| !matches!(kind, AttributeKind::InReg | AttributeKind::NoUndef);
    let function = without(old.function, &|kind| is_reordered && kind == AttributeKind::AllocSize);
    let result = without(old.result, &|kind| !bridge.result.is_unchanged() && describes_type(kind));
    let of_slot = |slot: &Slot| match *slot {
        Slot::Whole(position) | Slot::Low(position) => {
            let is_same = *slot == Slot::Whole(position) && bridge.params[position].is_unchanged();
            without(old.get(llconv_ir::Place::Param(position)), &|kind| !is_same && describes_type(kind))
        }
        Slot::High(_) | Slot::Padding(_) => Default::default(),
    };
    let params = bridge.slots.iter().map(of_slot).collect();
    module.attributes_mut().list(AttributeList { function, result, params })
}

/// Gives a body its new parameters. For each old one that changed it starts with a placeholder that has the new
/// ones for operands, and these are returned with the old positions.
fn take_params(module: &mut Module, body: &mut Body, bridge: &Bridge) -> IdMap<InstId, usize> {
    let types = module.types.signature(bridge.function_type).map_or(&[][..], |signature| signature.1);
    let old = std::mem::replace(&mut body.params, types.iter().map(|&ty| Param { ty, name: None }).collect());
    let (mut values, mut placeholders) = (vec![Value::ABSENT; old.len()], Vec::new());
    for (new, &slot) in bridge.slots.iter().enumerate() {
        let (Slot::Whole(position) | Slot::Low(position)) = slot else { continue };
        if slot == Slot::Whole(position) && bridge.params[position].is_unchanged() {
            (values[position], body.params[new].name) = (Value::param(new), old[position].name);
            continue;
        }
        let placeholder = body.create(Op::Freeze, old[position].ty, &[]);
        body.set_inst_name(placeholder, old[position].name);
        values[position] = placeholder.into();
        placeholders.push((placeholder, position, new..=new + usize::from(slot == Slot::Low(position))));
    }
    for operand in body.all_operands_mut() {
        if let ValueKind::Param(position) = operand.kind() {
            *operand = values[position as usize];
        }
    }
    let entry = body.layout[0];
    body.blocks[entry].insts.insert_many(0, placeholders.iter().map(|placeholder| placeholder.0));
    let fill = |(id, position, new): (InstId, usize, std::ops::RangeInclusive<usize>)| {
        body.set_operands(id, &new.map(Value::param).collect::<Vec<_>>());
        (id, position)
    };
    placeholders.into_iter().map(fill).collect()
}

fn arrive(b: &mut Builder<'_>, placeholder: InstId, bridge: &Bridge, position: usize) -> Edit {
    let value = match *b.body.operands(placeholder) {
        [low, high] => {
            let [low, high] = [low, high].map(|half| b.resize(half, bridge.params[position].own_type(), false));
            let raised = b.binary_with(BinaryOp::Shl, high, 64);
            b.binary(BinaryOp::Or, raised, low)
        }
        _ => bridge.params[position].unwrap(b, b.operand(placeholder, 0)),
    };
    b.replace(placeholder, value)
}

fn leave(b: &mut Builder<'_>, ret: InstId, bridge: &Bridge) -> Edit {
    // The result of a `musttail` call was never unwrapped.
    if let Some(&value) = b.body.operands(ret).first().filter(|&&value| b.type_of(value) != bridge.result.ty) {
        b.body.operands_mut(ret)[0] = bridge.result.wrap(b, value);
    }
    Edit::Keep
}

fn call(b: &mut Builder<'_>, log: &mut Log, id: InstId, bridge: &Bridge) -> Edit {
    let old = b.body.operands(id).to_vec();
    let mut operands = vec![b.pointing_to(old[0], bridge.function_type)];
    for &slot in &bridge.slots {
        operands.push(match slot {
            Slot::Whole(position) => bridge.params[position].wrap(b, old[1 + position]),
            Slot::Low(position) => b.resize(old[1 + position], TypeId::I64, false),
            Slot::High(position) => {
                let lowered = b.binary_with(BinaryOp::LShr, old[1 + position], 64);
                b.resize(lowered, TypeId::I64, false)
            }
            Slot::Padding(ty) => b.module.zero(ty),
        });
    }
    operands.extend(&old[1 + bridge.params.len()..]);
    b.body.set_operands(id, &operands);
    let Some(info) = b.body[id].op.call_mut() else { return Edit::Keep };
    (info.function_type, info.attributes) = (bridge.function_type, attributes(b.module, info.attributes, bridge, log));
    let is_last = info.tail == Some(TailKind::MustTail);
    if bridge.result.is_unchanged() {
        return Edit::Keep;
    }
    b.body[id].ty = bridge.result.ty;
    drop_hints_about_result(b, log, id);
    if is_last { Edit::Keep } else { Edit::Replace(b.after_call(id, |b| bridge.result.unwrap(b, id.into()))) }
}

fn drop_hints_about_result(b: &mut Builder<'_>, log: &mut Log, call: InstId) {
    if !std::mem::replace(&mut b.body[call].flags, Flags::NONE).is_empty() {
        log.report(&HINT, "fast-math flags of a call");
    }
    let metadata = &b.module.metadata;
    b.body.retain_attachments(call, |attachment| {
        let is_about_result = matches!(metadata.kind_name(attachment.kind), b"fpmath" | b"range");
        if is_about_result {
            log.report(&HINT, "attachment that describes a result");
        }
        !is_about_result
    });
}
