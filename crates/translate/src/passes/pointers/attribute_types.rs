//! The types on `byval`, `sret`, `inalloca` and `elementtype`, which took over from the pointee between 9 and 15.

use llconv_ir::{
    Argument, Attribute, AttributeKind, AttributeListId, Attributes, Body, CallInfo, CallingConv, ConstantKind, InstId,
    Module, Payload, Place, Release, TypeId, Value, intrinsics,
};

use crate::walk::edit_each;
use crate::{Context, Ops, Pass, Refusal, rules};

pub(in crate::passes) const ADD_ATTRIBUTE_TYPES: Pass = Pass {
    run: |cx| {
        add(cx, cx.target);
        Ok(())
    },
    rules: rules! {
        "`byval`, `sret` and `inalloca` without a type" [V9..] Rewritten "They get the pointee's.",
        "memory operands of inline assembly" [V14..] Rewritten "They get `elementtype`.",
    },
};

pub(in crate::passes) const REMOVE_ATTRIBUTE_TYPES: Pass = Pass {
    run: remove,
    rules: rules! {
        "`elementtype`, and the types on `byval`, `sret` and `inalloca`" [..=V14] Rewritten "The pointee says it.",
    },
};

const TYPED_LATER: [AttributeKind; 3] = [AttributeKind::ByVal, AttributeKind::StructRet, AttributeKind::InAlloca];

/// The intrinsics that need `elementtype`: on which argument, and from when.
const ELEMENT_TYPED: &[(&str, usize, Release)] = &[
    ("llvm.preserve.array.access.index", 0, Release::V13),
    ("llvm.preserve.struct.access.index", 0, Release::V13),
    ("llvm.aarch64.ldaxr", 0, Release::V15),
    ("llvm.aarch64.ldxr", 0, Release::V15),
    ("llvm.aarch64.stlxr", 1, Release::V15),
    ("llvm.aarch64.stxr", 1, Release::V15),
    ("llvm.arm.ldaex", 0, Release::V15),
    ("llvm.arm.ldrex", 0, Release::V15),
    ("llvm.arm.stlex", 1, Release::V15),
    ("llvm.arm.strex", 1, Release::V15),
    ("llvm.experimental.gc.statepoint", 2, Release::V15),
];

/// The constraints of inline assembly that take an argument, in order.
pub(in crate::passes) fn asm_operands(constraints: &[u8]) -> impl Iterator<Item = &[u8]> {
    let takes_argument = |constraint: &&[u8]| !matches!(constraint, [] | [b'~' | b'!', ..] | [b'=', ..]);
    constraints.split(|&byte| byte == b',').filter(move |part| takes_argument(part) || part.starts_with(b"=*"))
}

/// The arguments on which `release` wants `elementtype`.
fn element_typed(module: &Module, callee: Value, release: Release) -> Vec<usize> {
    if let Some(ConstantKind::InlineAsm(asm)) = module.constants.get(callee).map(|constant| &constant.kind) {
        let is_memory = |constraint: &[u8]| release >= Release::V14 && matches!(constraint, [b'*', ..] | [_, b'*', ..]);
        return asm_operands(&asm.constraints).zip(0..).filter(|(c, _)| is_memory(c)).map(|(_, index)| index).collect();
    }
    let name = callee.as_global().map_or(&[][..], |id| module.globals[id].name());
    if !matches!(name.strip_prefix(b"llvm."), Some([b'p' | b'a' | b'e', ..])) {
        return Vec::new();
    }
    let base = intrinsics::base_name(name);
    ELEMENT_TYPED.iter().filter(|row| Some(row.0) == base && row.2 <= release).map(|row| row.1).collect()
}

fn with_attribute(attributes: &mut Attributes, list: AttributeListId, index: usize, new: Attribute) -> AttributeListId {
    attributes.edit(list, Place::Param(index), |set| set.push(new))
}

/// `list` with the types that `release` wants on parameters whose pointees `pointee` gives.
fn completed(
    attributes: &mut Attributes,
    mut list: AttributeListId,
    release: Release,
    pointee: impl Fn(usize) -> Option<TypeId>,
) -> AttributeListId {
    for index in 0..attributes[list].params.len() {
        for kind in TYPED_LATER {
            if attributes.find(attributes[list].params[index], kind) == Some(&Payload::None)
                && kind.argument(release) == Argument::Type
                && let Some(ty) = pointee(index)
            {
                list = with_attribute(attributes, list, index, Attribute::Known(kind, Payload::Type(ty)));
            }
        }
    }
    list
}

/// Copies pointees into the attributes that `release` wants them in.
pub(in crate::passes) fn add(cx: &mut Context<'_>, release: Release) {
    if !cx.module.typed_pointers || release < Release::V9 {
        return;
    }
    let Module { globals, attributes, types, .. } = &mut *cx.module;
    for global in globals.all_mut() {
        let params = types.signature(global.value_type).map_or(&[][..], |signature| signature.1);
        let Some(function) = global.function_mut() else { continue };
        if function.convention == CallingConv::X86_INTERRUPT && release >= Release::V12 && !params.is_empty() {
            function.attributes = with_attribute(attributes, function.attributes, 0, AttributeKind::ByVal.into());
        }
        function.attributes =
            completed(attributes, function.attributes, release, |index| types.pointee(*params.get(index)?));
    }
    let untyped = |set| TYPED_LATER.iter().any(|&kind| attributes.find(set, kind) == Some(&Payload::None));
    let has_untyped = attributes.set_ids().any(untyped);
    edit_calls(
        cx,
        |_, _| true,
        |module, body, id, mut list| {
            let operands = body.operands(id);
            let wanted = element_typed(module, operands[0], release);
            if wanted.is_empty() && !has_untyped {
                return list;
            }
            let pointees: Vec<_> =
                operands[1..].iter().map(|&a| module.types.pointee(module.type_in(body, a))).collect();
            let pointee = |index: usize| pointees.get(index).copied().flatten();
            for (index, ty) in wanted.into_iter().filter_map(|index| Some((index, pointee(index)?))) {
                let attribute = Attribute::Known(AttributeKind::ElementType, Payload::Type(ty));
                list = with_attribute(&mut module.attributes, list, index, attribute);
            }
            completed(&mut module.attributes, list, release, pointee)
        },
    );
}

fn edit_calls(
    cx: &mut Context<'_>,
    wanted: impl Fn(&Module, &CallInfo) -> bool + Sync,
    mut edit: impl FnMut(&mut Module, &Body, InstId, AttributeListId) -> AttributeListId,
) {
    for (function, calls) in
        cx.find(Ops::ANY_CALL, |module, body, id| body[id].op.call().is_some_and(|call| wanted(module, call)))
    {
        edit_each(cx.module, function, &calls, |module, body, id| {
            let Some(list) = body[id].op.call().map(|call| call.attributes) else { return };
            let edited = edit(module, body, id, list);
            body[id].op.call_mut().into_iter().for_each(|call| call.attributes = edited);
        });
    }
}

fn remove(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let (target, attributes) = (cx.target, &mut cx.module.attributes);
    let has_type = |set: llconv_ir::AttributeSetId| {
        attributes[set].iter().any(|a| matches!(a, Attribute::Known(_, Payload::Type(_))))
    };
    if target >= Release::V14 || !attributes.set_ids().any(has_type) {
        return Ok(());
    }
    for function in cx.module.globals.all_mut().iter_mut().filter_map(|global| global.function_mut()) {
        function.attributes = without_types(attributes, function.attributes, target, false);
    }
    let states_types = |module: &Module, call: &CallInfo| {
        (0..module.attributes[call.attributes].params.len())
            .any(|index| stated_pointee(&module.attributes, call.attributes, index).is_some())
    };
    edit_calls(cx, states_types, |module, body, id, list| {
        let keeps_element_type = target.has(AttributeKind::ElementType) && body.operands(id)[0].as_global().is_some();
        without_types(&mut module.attributes, list, target, keeps_element_type)
    });
    Ok(())
}

fn without_types(
    attributes: &mut Attributes,
    mut list: AttributeListId,
    release: Release,
    keeps_element_type: bool,
) -> AttributeListId {
    for index in 0..attributes[list].params.len() {
        let set = attributes[list].get(Place::Param(index));
        if !attributes[set].iter().any(|attribute| matches!(attribute, Attribute::Known(_, Payload::Type(_)))) {
            continue;
        }
        list = attributes.edit(list, Place::Param(index), |set| {
            set.retain(|attribute| keeps_element_type || attribute.kind() != Some(AttributeKind::ElementType));
            for attribute in set {
                if let Attribute::Known(kind, payload @ Payload::Type(_)) = attribute
                    && kind.argument(release) == Argument::None
                {
                    *payload = Payload::None;
                }
            }
        });
    }
    list
}

/// The type that a parameter's attributes say it points to.
pub(super) fn stated_pointee(attributes: &Attributes, list: AttributeListId, index: usize) -> Option<TypeId> {
    attributes[attributes[list].get(Place::Param(index))].iter().find_map(|attribute| match attribute {
        Attribute::Known(_, Payload::Type(ty)) => Some(*ty),
        _ => None,
    })
}
