//! Atomic accesses that are too wide for the back end, or misaligned, as calls to libatomic, as newer back ends make.

use llconv_ir::{
    Access, Align, Builder, CastOp, DataLayout, Edit, Feature, GlobalId, InstId, Module, Op, Ordering, Place, TypeId,
    Value,
};

use super::{LIBRARY, value_type};
use crate::build::atomic_loops::exchange_loop;
use crate::build::integers::integer_like;
use crate::build::library::call_library;
use crate::build::numbers::Numbers;
use crate::build::replacements::replace;
use crate::facts::back_ends::{BackEnd, WITHOUT_CMPXCHG16B, has_c_library};
use crate::{Context, Ops, Refusal};

pub(super) fn call(cx: &mut Context<'_>, back_end: &BackEnd) -> Result<(), Refusal> {
    let (layout, triple, lacks_alignment) = (cx.layouts().data_layout, cx.triple(), cx.lacks(Feature::AlignedAtomics));
    if !has_c_library(triple) {
        return Ok(());
    }
    let needs_call = |b: &mut Builder<'_>, id: InstId| {
        let ty = value_type(b, id);
        let int = integer_like(b, &layout, ty);
        let is_in_processor = triple.is_x86_64() && b.bits(int) == 128 && has_cmpxchg16b(b.module, b.function);
        let align = b.body[id].op.access_mut().and_then(|access| access.align);
        let is_misaligned = align.is_some_and(|align| 8 * align.bytes() < b.bits(int).into());
        (is_misaligned && lacks_alignment) || !(is_in_processor || back_end.compiles(&b.module.types, "atomic", int))
    };
    cx.rewrite(Ops::ATOMIC_RMW, |b, log, id| match (needs_call(b, id), b.body[id].op) {
        (true, Op::AtomicRmw { op, access, .. }) => {
            let old = exchange_loop(b, &layout, id, op, access);
            Ok(replace(b, log, id, old))
        }
        _ => Ok(Edit::Keep),
    })?;
    cx.rewrite(Ops::ATOMIC_LOAD_OR_STORE | Ops::CMPXCHG, |b, log, id| {
        let result = needs_call(b, id).then(|| call_for(b, &layout, id)).flatten();
        Ok(result.map_or(Edit::Keep, |result| {
            log.applied(&LIBRARY);
            replace(b, log, id, result)
        }))
    })
}

fn has_cmpxchg16b(module: &Module, function: GlobalId) -> bool {
    let list = module.globals[function].function().map(|function| function.attributes).unwrap_or_default();
    let text = |key: &[u8]| module.attributes.find_string(module.attributes[list].get(Place::Function), key);
    let mut features = text(b"target-features").unwrap_or_default().rsplit(|&byte| byte == b',');
    match features.find(|feature| matches!(*feature, b"+cx16" | b"-cx16")) {
        Some(feature) => feature == b"+cx16",
        None => !WITHOUT_CMPXCHG16B.iter().any(|name| name.as_bytes() == text(b"target-cpu").unwrap_or_default()),
    }
}

/// The functions for any size take every value by its address, so no calling convention for wide integers matters.
fn call_for(b: &mut Builder<'_>, layout: &DataLayout, id: InstId) -> Option<Value> {
    let (ty, size_type) = (value_type(b, id), b.module.types_mut().int(layout.pointer_bits(0)));
    let int = integer_like(b, layout, ty);
    let bytes = b.bits(int) / 8;
    let size = b.module.int(size_type, bytes.into());
    let (operands, plain) = (b.body.operands(id).to_vec(), Access::plain(None));
    // For the usual sizes the library takes its buffers for aligned.
    let align = Align::from_bytes(bytes.into()).min(Align::from_bytes(16));
    let slot_with = |b: &mut Builder<'_>, value: Option<Value>| {
        let slot = b.in_entry_block(|b| b.alloca(ty, align, layout.alloca_space));
        value.into_iter().for_each(|value| _ = b.store(value, slot, plain));
        slot
    };
    let call = |b: &mut Builder<'_>, name: &str, result: TypeId, pointers: &[Value], orderings: &[Ordering]| {
        let mut arguments = vec![size];
        arguments.extend(pointers.iter().map(|&pointer| void_pointer(b, pointer)));
        arguments.extend(orderings.iter().map(|&ordering| b.module.int(TypeId::I32, memory_order(ordering))));
        call_library(b, name, result, &arguments)
    };
    match b.body[id].op {
        Op::Load(access) => {
            let slot = slot_with(b, None);
            call(b, "__atomic_load", TypeId::VOID, &[operands[0], slot], &[access.ordering])?;
            Some(b.load(ty, slot, plain))
        }
        Op::Store(access) => {
            let slot = slot_with(b, Some(operands[0]));
            call(b, "__atomic_store", TypeId::VOID, &[operands[1], slot], &[access.ordering])
        }
        Op::CmpXchg { access, failure, .. } => {
            let pointers = [operands[0], slot_with(b, Some(operands[1])), slot_with(b, Some(operands[2]))];
            let succeeded = call(b, "__atomic_compare_exchange", TypeId::I1, &pointers, &[access.ordering, failure])?;
            let (old, result) = (b.load(ty, pointers[1], plain), b.body[id].ty);
            Some(if result == ty { old } else { b.build_aggregate(result, &[old, succeeded]) })
        }
        _ => None,
    }
}

fn void_pointer(b: &mut Builder<'_>, pointer: Value) -> Value {
    let (bytes, ty) = (b.pointing_to(pointer, TypeId::I8), b.module.pointer_to(TypeId::I8, 0));
    b.cast(CastOp::AddrSpaceCast, bytes, ty)
}

/// As C numbers them.
fn memory_order(ordering: Ordering) -> i64 {
    match ordering {
        Ordering::NotAtomic | Ordering::Unordered | Ordering::Monotonic => 0,
        Ordering::Acquire => 2,
        Ordering::Release => 3,
        Ordering::AcqRel => 4,
        Ordering::SeqCst => 5,
    }
}
