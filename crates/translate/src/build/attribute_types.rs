//! The types on `byval`, `sret`, `inalloca` and `elementtype`, which took over from the pointee between 9 and 15.

use llconv_ir::{
    Argument, Attribute, AttributeKind, AttributeListId, Attributes, Body, CallInfo, CallingConv, ConstantKind, InstId,
    Module, Payload, Place, Release, TypeId, Value, intrinsics,
};

use super::inline_asm::asm_operands;
use crate::build::walk::edit_each;
use crate::facts::verifiers::{Accepts, ELEMENT_TYPED};
use crate::{Context, Ops};

const TYPED_LATER: [AttributeKind; 3] = [AttributeKind::ByVal, AttributeKind::StructRet, AttributeKind::InAlloca];

/// The arguments on which `release` wants `elementtype`.
fn element_typed(module: &Module, callee: Value, release: Release) -> Vec<usize> {
    if let Some(ConstantKind::InlineAsm(asm)) = module.constants.get(callee).map(|constant| &constant.kind) {
        let is_memory = |constraint: &[u8]| {
            release.has(Accepts::AsmElementTypes) && matches!(constraint, [b'*', ..] | [_, b'*', ..])
        };
        return asm_operands(&asm.constraints).zip(0..).filter(|(c, _)| is_memory(c)).map(|(_, index)| index).collect();
    }
    let name = callee.as_global().map_or(&[][..], |id| module.globals[id].name());
    if !matches!(name.strip_prefix(b"llvm."), Some([b'p' | b'a' | b'e', ..])) {
        return Vec::new();
    }
    let base = intrinsics::base_name(name);
    ELEMENT_TYPED.iter().filter(|row| Some(row.0) == base && row.2 <= release).map(|row| row.1).collect()
}

/// `list` with an attribute on each of these parameters.
fn with_attributes(
    attributes: &mut Attributes,
    list: AttributeListId,
    new: impl IntoIterator<Item = (usize, Attribute)>,
) -> AttributeListId {
    let edit = |(index, new)| (Place::Param(index), |set: &mut Vec<Attribute>| set.push(new));
    attributes.edit_each(list, new.into_iter().map(edit))
}

/// `list` with the types that `release` wants on parameters whose pointees `pointee` gives.
fn completed(
    attributes: &mut Attributes,
    list: AttributeListId,
    release: Release,
    pointee: impl Fn(usize) -> Option<TypeId>,
) -> AttributeListId {
    let mut typed = Vec::new();
    for index in 0..attributes[list].params.len() {
        for kind in TYPED_LATER {
            if attributes.find(attributes[list].params[index], kind) == Some(&Payload::None)
                && kind.argument(release) == Argument::Type
                && let Some(ty) = pointee(index)
            {
                typed.push((index, Attribute::Known(kind, Payload::Type(ty))));
            }
        }
    }
    with_attributes(attributes, list, typed)
}

/// Copies pointees into the attributes that `release` wants them in, and says whether there were any.
pub(crate) fn add(cx: &mut Context<'_>, release: Release) -> bool {
    if !cx.module.typed_pointers || AttributeKind::ByVal.argument(release) != Argument::Type {
        return false;
    }
    let list_count = cx.module.attributes.list_ids().len();
    let Module { globals, attributes, types, .. } = &mut *cx.module;
    for global in globals.all_mut() {
        let params = types.signature(global.value_type).map_or(&[][..], |signature| signature.1);
        let Some(function) = global.function_mut() else { continue };
        if function.convention == CallingConv::X86_INTERRUPT
            && release.has(Accepts::InterruptFrameByVal)
            && !params.is_empty()
        {
            function.attributes = with_attributes(attributes, function.attributes, [(0, AttributeKind::ByVal.into())]);
        }
        function.attributes =
            completed(attributes, function.attributes, release, |index| types.pointee(*params.get(index)?));
    }
    let untyped = |set| TYPED_LATER.iter().any(|&kind| attributes.find(set, kind) == Some(&Payload::None));
    let has_untyped = attributes.set_ids().any(untyped);
    edit_calls(
        cx,
        |_, _| true,
        |module, body, id, list| {
            let operands = body.operands(id);
            let wanted = element_typed(module, operands[0], release);
            if wanted.is_empty() && !has_untyped {
                return list;
            }
            let pointees: Vec<_> =
                operands[1..].iter().map(|&a| module.types.pointee(module.type_in(body, a))).collect();
            let pointee = |index: usize| pointees.get(index).copied().flatten();
            let typed =
                |index| Some((index, Attribute::Known(AttributeKind::ElementType, Payload::Type(pointee(index)?))));
            let list = with_attributes(&mut module.attributes, list, wanted.into_iter().filter_map(typed));
            completed(&mut module.attributes, list, release, pointee)
        },
    );
    cx.module.attributes.list_ids().len() > list_count
}

pub(crate) fn edit_calls(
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

/// The type that a parameter's attributes say it points to.
pub(crate) fn stated_pointee(attributes: &Attributes, list: AttributeListId, index: usize) -> Option<TypeId> {
    attributes[attributes[list].get(Place::Param(index))].iter().find_map(|attribute| match attribute {
        Attribute::Known(_, Payload::Type(ty)) => Some(*ty),
        _ => None,
    })
}
