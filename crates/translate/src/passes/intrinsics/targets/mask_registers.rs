//! Finds the functions that are compiled for AVX-512, whose masks old back ends do pack as the IR says.

use hashbrown::HashMap;
use llconv_ir::{Body, GlobalId, InstId, Module};

use crate::facts::back_ends::BackEndFeature;
use crate::{Context, Ops};

/// Every form of AVX-512 has masks of this many lanes.
const LEAST_LANES: u32 = 16;

pub(in super::super) fn note_mask_registers(cx: &mut Context<'_>, declared: &[GlobalId]) {
    if !cx.lacks(BackEndFeature::PackedVectors) || cx.lacks(BackEndFeature::MaskRegisters) {
        return;
    }
    let lanes_needed = |&id: &GlobalId| {
        let (global, types) = (&cx.module.globals[id], &cx.module.types);
        // The result or the first vector has the lanes that the mask is for. The operands of a dot product have more.
        let first = types[global.value_type].children().find_map(|ty| types.lanes(ty));
        let joined =
            types.signature(global.value_type).filter(|_| global.name().starts_with(b"llvm.x86.avx512.kunpck"));
        let lanes = first.map(|lanes| lanes.count).or_else(|| types.int_bits(joined?.0)).unwrap_or(0).max(LEAST_LANES);
        global.name().starts_with(b"llvm.x86.avx512").then_some((id, lanes))
    };
    let lanes: HashMap<GlobalId, u32> = declared.iter().filter_map(lanes_needed).collect();
    if lanes.is_empty() {
        return;
    }
    let of_call =
        |body: &Body, id: InstId| body[id].op.call().and_then(|_| lanes.get(&body.operands(id)[0].as_global()?));
    for (function, calls) in cx.find(Ops::ANY_CALL, |_: &Module, body, id| of_call(body, id).is_some()) {
        let most = cx.module.edit_body(function, |_, body| calls.iter().filter_map(|&id| of_call(body, id)).max());
        cx.mask_lanes.extend(most.flatten().map(|&most| (function, most)));
    }
}
