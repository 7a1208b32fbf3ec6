//! Attributes of NVPTX kernels that were entries of `!nvvm.annotations`. Later releases upgrade those themselves.

use llconv_ir::{GlobalId, Place, TypeId};

use crate::build::attribute_sets::edit_attributes;
use crate::build::module_flags::wrap_integer;
use crate::build::nvvm_annotations::{annotate, annotate_with};
use crate::facts::attributes::AttributeForm;
use crate::{Context, Pass, Refusal, rules};

rules! {
    ANNOTATIONS: Rewritten "nvvm-annotations" [..=V21] case "nvptx_annotations",
        "`\"nvvm.maxntid\"`, other launch bounds and `\"nvvm.grid_constant\"`", "Entries of `!nvvm.annotations`.";
}

pub(crate) const PASS: Pass = Pass { name: "round/nvptx-annotations", run, rules: RULES };

/// Each attribute with an annotation for each of its numbers.
const BOUNDS: [(&str, &[&str]); 6] = [
    ("nvvm.maxntid", &["maxntidx", "maxntidy", "maxntidz"]),
    ("nvvm.reqntid", &["reqntidx", "reqntidy", "reqntidz"]),
    ("nvvm.cluster_dim", &["cluster_dim_x", "cluster_dim_y", "cluster_dim_z"]),
    ("nvvm.minctasm", &["minctasm"]),
    ("nvvm.maxnreg", &["maxnreg"]),
    ("nvvm.maxclusterrank", &["maxclusterrank"]),
];

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !cx.triple().is_nvptx() || cx.route().is_assembly {
        return Ok(());
    }
    for id in cx.module.globals.order().to_vec() {
        if cx.lacks(AttributeForm::NvvmLaunchBounds) {
            launch_bounds(cx, id);
        }
        if cx.lacks(AttributeForm::NvvmGridConstant) {
            grid_constants(cx, id);
        }
    }
    Ok(())
}

fn launch_bounds(cx: &mut Context<'_>, id: GlobalId) {
    let bounds = edit_attributes(cx.module, id, Place::Function, |set| {
        BOUNDS.map(|(key, annotations)| {
            let text = str::from_utf8(set.string(key)?).ok()?;
            let numbers: Vec<u64> = text.split(',').map(|number| number.trim().parse().ok()).collect::<Option<_>>()?;
            set.take_string(key);
            Some(annotations.iter().zip(numbers))
        })
    });
    for (annotation, number) in bounds.into_iter().flatten().flatten().flatten() {
        annotate(cx.module, id, annotation, number);
        cx.log.applied(&ANNOTATIONS);
    }
}

/// One annotation lists the parameters, counted from 1.
fn grid_constants(cx: &mut Context<'_>, id: GlobalId) {
    const KEY: &str = "nvvm.grid_constant";
    let Some(list) = cx.module.globals[id].function().map(|function| function.attributes) else { return };
    let mut positions = Vec::new();
    for (index, set) in cx.module.attributes[list].params.clone().into_iter().enumerate() {
        if cx.module.attributes.find_string(set, KEY.as_bytes()).is_some() {
            edit_attributes(cx.module, id, Place::Param(index), |set| set.take_string(KEY));
            positions.push(wrap_integer(cx.module, TypeId::I32, index as u64 + 1));
        }
    }
    if !positions.is_empty() {
        let positions = cx.module.metadata.add_tuple(&positions);
        annotate_with(cx.module, id, "grid_constant", Some(positions));
        cx.log.applied(&ANNOTATIONS);
    }
}
