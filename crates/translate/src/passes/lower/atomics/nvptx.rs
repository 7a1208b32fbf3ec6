//! NVPTX's back end long had only relaxed atomics, within one GPU.

use llconv_ir::{
    Access, BinaryOp, Builder, CastOp, DataLayout, Edit, InstId, Op, Ordering, Place, Predicate, RmwOp, SyncScope,
    TypeId, Value,
};

use super::{MEMORY_BARRIER, SYSTEM_SCOPE, UNKNOWN_GPU, value_type};
use crate::build::atomic_loops::{exchange_loop, exchange_within_word};
use crate::build::inline_asm::{Effects, call_assembly};
use crate::build::integers::{from_integer, to_integer};
use crate::build::numbers::Numbers;
use crate::build::ptx_atomics::{operation, scope_of};
use crate::build::replacements::replace;
use crate::facts::back_ends::BackEndFeature;
use crate::facts::nvvm::{number_of, since, space};
use crate::{Context, Log, Ops, Refusal};

/// Those of the `ops` whose feature the target's back end has lost.
fn lost(cx: &Context<'_>, ops: &[(BackEndFeature, Ops)]) -> Ops {
    let lost = ops.iter().filter(|&&(feature, _)| cx.triple().is_nvptx() && cx.loses(feature));
    lost.fold(Ops::default(), |all, &(_, ops)| all | ops)
}

pub(super) fn keep_scopes(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let layout = cx.layouts().data_layout;
    cx.rewrite(lost(cx, &[(BackEndFeature::NvptxOrderedOperations, Ops::ATOMIC_RMW)]), |b, log, id| {
        let (Op::AtomicRmw { op, access, .. }, ty) = (b.body[id].op, b.body[id].ty) else { return Ok(Edit::Keep) };
        let Some(gpu) = gpu_for_system_scope(b, log, id, access) else { return Ok(Edit::Keep) };
        let old = match operation(b, gpu, &layout, op, ty).filter(|_| register(ty).is_some()) {
            Some(name) => {
                let (mut operand, zero) = (b.operand(id, 1), b.module.zero(ty));
                if op == RmwOp::Sub {
                    operand = b.binary(BinaryOp::Sub, zero, operand);
                }
                between_barriers(b, access, Ordering::Monotonic, |b| across_system(b, &layout, id, &name, &[operand]))
            }
            None => exchange_loop(b, &layout, id, op, access),
        };
        log.applied(&SYSTEM_SCOPE);
        Ok(replace(b, log, id, old))
    })?;
    let exchanges = lost(cx, &[(BackEndFeature::NvptxScopedExchange, Ops::CMPXCHG)]);
    cx.rewrite(exchanges, |b, log, id| match (b.body[id].op, b.module.types.int_bits(value_type(b, id))) {
        (Op::CmpXchg { access, .. }, Some(bits @ (8 | 16))) if needs_system_scope(b, id, access) && has_scopes(b) => {
            let pair = exchange_within_word(b, id, bits);
            Ok(replace(b, log, id, pair))
        }
        _ => Ok(Edit::Keep),
    })?;
    cx.rewrite(exchanges, |b, log, id| {
        let (Op::CmpXchg { access, failure, .. }, ty) = (b.body[id].op, value_type(b, id)) else {
            return Ok(Edit::Keep);
        };
        // No back end that ignores the scope compiles a wider one.
        if gpu_for_system_scope(b, log, id, access).is_none() || b.module.types.int_bits(ty) > Some(64) {
            return Ok(Edit::Keep);
        }
        let operands = [b.operand(id, 1), b.operand(id, 2)].map(|operand| to_integer(b, &layout, operand));
        let name = format!("cas.b{}", b.bits(b.type_of(operands[0])));
        let old = between_barriers(b, access, failure, |b| across_system(b, &layout, id, &name, &operands));
        let members = [from_integer(b, &layout, old, ty), b.cmp(Predicate::Eq, old, operands[0])];
        let pair = b.build_aggregate(b.body[id].ty, &members);
        log.applied(&SYSTEM_SCOPE);
        Ok(replace(b, log, id, pair))
    })
}

/// Nothing outside the GPU reaches its other address spaces.
fn needs_system_scope(b: &Builder<'_>, id: InstId, access: Access) -> bool {
    let space = b.module.types.address_space(b.type_of(b.operand(id, 0)));
    scope_of(b, access.scope) == "sys" && matches!(space, Some(space::GENERIC | space::GLOBAL))
}

fn named_gpu(b: &Builder<'_>) -> Option<u32> {
    let (attributes, function) = (&b.module.attributes, b.module.globals[b.function].function()?);
    let name = attributes.find_string(attributes[function.attributes].get(Place::Function), b"target-cpu")?;
    Some(number_of(str::from_utf8(name).ok()?.strip_prefix("sm_")?))
}

fn has_scopes(b: &Builder<'_>) -> bool {
    named_gpu(b) >= Some(since::ATOMIC_SCOPES)
}

/// The function's GPU, if the instruction needs that scope and can have it. Warns if the GPU is not known.
fn gpu_for_system_scope(b: &Builder<'_>, log: &mut Log, id: InstId, access: Access) -> Option<u32> {
    needs_system_scope(b, id, access).then_some(())?;
    if named_gpu(b).is_none() {
        log.report(
            &UNKNOWN_GPU,
            &format!("`{}` across the system, made atomic only within the GPU", b.body[id].op.keyword()),
        );
    }
    named_gpu(b).filter(|_| has_scopes(b))
}

fn register(ty: TypeId) -> Option<&'static str> {
    let registers = [(TypeId::I32, "r"), (TypeId::I64, "l"), (TypeId::FLOAT, "f"), (TypeId::DOUBLE, "d")];
    registers.into_iter().find(|row| row.0 == ty).map(|row| row.1)
}

/// A relaxed `atom` instruction on the address that the instruction `id` has.
fn across_system(b: &mut Builder<'_>, layout: &DataLayout, id: InstId, name: &str, operands: &[Value]) -> Value {
    let (pointer, ty) = (b.operand(id, 0), b.type_of(operands[0]));
    let own_space = b.module.types.address_space(b.type_of(pointer)).unwrap_or_default();
    let address_type = b.module.types_mut().int(layout.pointer_bits(own_space));
    let arguments = [&[b.cast(CastOp::PtrToInt, pointer, address_type)], operands].concat();
    let types = [ty].into_iter().chain(arguments.iter().map(|&argument| b.type_of(argument)));
    let constraints = format!("={},~{{memory}}", types.filter_map(register).collect::<Vec<_>>().join(","));
    let space = if own_space == space::GLOBAL { ".global" } else { "" };
    let values = if operands.len() == 1 { "$2" } else { "$2, $3" };
    call_assembly(
        b,
        ty,
        &format!("atom.sys{space}.{name} $0, [$1], {values};"),
        &constraints,
        &arguments,
        Effects::Memory,
    )
}

pub(super) fn keep_orderings(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let features = [
        (BackEndFeature::NvptxOrderedAccesses, Ops::ATOMIC_LOAD_OR_STORE | Ops::FENCE),
        (BackEndFeature::NvptxOrderedExchange, Ops::CMPXCHG),
        (BackEndFeature::NvptxOrderedOperations, Ops::ATOMIC_RMW),
    ];
    cx.rewrite(lost(cx, &features), |b, log, id| {
        let relax =
            |access: &mut Access| std::mem::replace(access, Access { ordering: Ordering::Monotonic, ..*access });
        let (access, failure) = match &mut b.body[id].op {
            &mut Op::Fence { scope, .. } => {
                log.applied(&MEMORY_BARRIER);
                barrier(b, scope);
                return Ok(Edit::Done);
            }
            Op::CmpXchg { access, failure, .. } => (relax(access), std::mem::replace(failure, Ordering::Monotonic)),
            Op::AtomicRmw { access, .. } => (relax(access), Ordering::Monotonic),
            // A volatile access is what PTX had for a relaxed one.
            Op::Load(access) | Op::Store(access) => (
                std::mem::replace(access, Access { volatile: true, ..Access::plain(access.align) }),
                Ordering::Monotonic,
            ),
            _ => return Ok(Edit::Keep),
        };
        log.applied(&MEMORY_BARRIER);
        between_barriers(b, access, failure, |b| b.place(id));
        Ok(Edit::Done)
    })
}

/// Gives the relaxed access that `emit` makes these orderings.
fn between_barriers<'b, T>(
    b: &mut Builder<'b>,
    access: Access,
    failure: Ordering,
    emit: impl FnOnce(&mut Builder<'b>) -> T,
) -> T {
    if access.ordering >= Ordering::Release || failure == Ordering::SeqCst {
        barrier(b, access.scope);
    }
    let result = emit(b);
    if failure >= Ordering::Acquire || access.ordering.on_failure() >= Ordering::Acquire {
        barrier(b, access.scope);
    }
    result
}

fn barrier(b: &mut Builder<'_>, scope: SyncScope) {
    let name = match scope_of(b, scope) {
        "cta" => "llvm.nvvm.membar.cta",
        "sys" => "llvm.nvvm.membar.sys",
        _ => "llvm.nvvm.membar.gl",
    };
    b.call_named(name.as_bytes(), TypeId::VOID, &[]);
}
