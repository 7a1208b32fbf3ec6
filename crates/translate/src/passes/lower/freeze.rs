//! `freeze`, where the target lacks it or its back ends ignore it.

use hashbrown::HashMap;
use llconv_ir::{Access, AttributeKind, Builder, ConstantKind, GlobalId, Op, Place, TypeId, Value, ValueKind};

use crate::build::replacements::replace;
use crate::facts::back_ends::BackEndFeature;
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    FREEZE: Rewritten "freeze" [..=V18] case "freeze", "`freeze`, up to LLVM 10 and for the translators to SPIR-V",
        "A volatile store and load, unless the operand is known to be defined.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/freeze", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let feature = if cx.triple().is_spir() { BackEndFeature::FreezeInSpirV } else { BackEndFeature::Freeze };
    if !cx.lacks(feature) || cx.route().is_assembly {
        return Ok(());
    }
    let space = cx.layouts().data_layout.alloca_space;
    let slots: HashMap<(GlobalId, TypeId), Value> = HashMap::new();
    cx.rewrite_with(Ops::FREEZE, slots, |slots, b, log, id| {
        log.applied(&FREEZE);
        let (value, ty) = (b.operand(id, 0), b.body[id].ty);
        if let Some(defined) = known_value(b, value) {
            return Ok(replace(b, log, id, defined));
        }
        let stored = in_whole_bytes(b, value);
        let stored_type = b.type_of(stored);
        let slot = *slots
            .entry((b.function, stored_type))
            .or_insert_with(|| b.in_entry_block(|b| b.alloca(stored_type, None, space)));
        let access = Access { volatile: true, ..Access::plain(None) };
        b.store(stored, slot, access);
        let loaded = b.load(stored_type, slot, access);
        let frozen = b.resize(loaded, ty, false);
        Ok(replace(b, log, id, frozen))
    })
}

fn known_value(b: &mut Builder<'_>, value: Value) -> Option<Value> {
    let is_defined = match value.kind() {
        ValueKind::Global(_) => true,
        ValueKind::Const(id) => match b.module.constants[id].kind {
            ConstantKind::Undef | ConstantKind::Poison => return Some(b.module.zero(b.type_of(value))),
            _ => b.module.constants[id].operands.is_empty(),
        },
        ValueKind::Param(index) => b.module.globals[b.function].function().is_some_and(|function| {
            b.module.attributes.has(function.attributes, Place::Param(index as usize), AttributeKind::NoUndef)
        }),
        ValueKind::Inst(id) => matches!(b.body[id].op, Op::Alloca { .. }),
        _ => false,
    };
    is_defined.then_some(value)
}

/// Old back ends mishandle memory that holds other widths, in vectors above all.
fn in_whole_bytes(b: &mut Builder<'_>, value: Value) -> Value {
    let (ty, types) = (b.type_of(value), b.module.types_mut());
    let Some(bits) = types.int_bits(types.scalar(ty)).filter(|&bits| bits < 64) else { return value };
    let int = types.int(bits.next_power_of_two().max(8));
    let wide = types.with_lanes(int, types.lanes(ty));
    b.resize(value, wide, false)
}
