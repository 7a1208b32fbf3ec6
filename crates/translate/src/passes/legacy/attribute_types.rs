//! Old releases take the types of `byval`, `sret`, `inalloca` and `elementtype` from the pointee.

use llconv_ir::{
    Argument, Attribute, AttributeKind, AttributeListId, Attributes, CallInfo, Module, Payload, Place, Release,
};

use crate::build::attribute_types::{edit_calls, stated_pointee};
use crate::{Context, Pass, Refusal, rules};

rules! {
    TYPES: Rewritten "attribute-types-removed" [..=V13] case "typed_pointers",
        "`elementtype`, and the types on `byval`, `sret` and `inalloca`", "The pointee says it.";
}

pub(crate) const PASS: Pass = Pass { name: "legacy/attribute-types", run: remove, rules: RULES };

fn remove(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let (target, attributes) = (cx.target, &mut cx.module.attributes);
    let has_type = |set: llconv_ir::AttributeSetId| {
        attributes[set].iter().any(|a| matches!(a, Attribute::Known(_, Payload::Type(_))))
    };
    if !TYPES.covers(target) || !attributes.set_ids().any(has_type) {
        return Ok(());
    }
    cx.log.applied(&TYPES);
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
    list: AttributeListId,
    release: Release,
    keeps_element_type: bool,
) -> AttributeListId {
    let is_typed = |&index: &usize| stated_pointee(attributes, list, index).is_some();
    let places: Vec<Place> = (0..attributes[list].params.len()).filter(is_typed).map(Place::Param).collect();
    let edit = |set: &mut Vec<Attribute>| {
        set.retain(|attribute| keeps_element_type || attribute.kind() != Some(AttributeKind::ElementType));
        for attribute in set {
            if let Attribute::Known(kind, payload @ Payload::Type(_)) = attribute
                && kind.argument(release) == Argument::None
            {
                *payload = Payload::None;
            }
        }
    };
    attributes.edit_each(list, places.into_iter().map(|place| (place, edit)))
}
