//! Most libraries take every `atomicrmw` and `cmpxchg` for a relaxed one within the GPU, and have no other atomics.

use llconv_ir::{
    Access, BinaryOp, Builder, CastOp, DataLayout, Edit, InstId, Op, Ordering, Predicate, RmwOp, SyncScope, TypeId,
    Value,
};

use super::address_spaces::to_generic;
use super::assembly::ordered;
use super::{Libnvvm, UNSUPPORTED, library};
use crate::build::atomic_loops::{exchange_loop, exchange_within_word};
use crate::build::integers::{from_integer, integer_like, to_integer};
use crate::build::numbers::Numbers;
use crate::build::ptx_atomics::{operation, scope_of};
use crate::build::replacements::replace;
use crate::facts::nvvm::{WIDE_ATOMICS, since, space};
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    ORDERED_ACCESS: Rewritten "nvvm-ordered-access" [V7..] case "nvvm_atomics",
        "for `nvvm`: `fence`, atomic loads and stores, and atomic operations with an ordering or a scope",
        "Inline PTX that has both; before `sm_70`, between `membar` instructions.";
    ATOMIC: Rewritten "nvvm-atomic" [V7..] case "nvvm_atomics",
        "for `nvvm`: atomic operations that PTX lacks", "A `cmpxchg` loop on a whole word.";
}

pub(super) const PASS: Pass = Pass { name: "nvvm/atomics", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let (library, layout) = (library(cx), cx.layouts().data_layout);
    cx.rewrite(Ops::ATOMIC_RMW, |b, log, id| {
        let (Op::AtomicRmw { op, access, .. }, ty) = (b.body[id].op, b.body[id].ty) else { return Ok(Edit::Keep) };
        if operation(b, library.gpu_number(), &layout, op, ty).is_some() {
            return Ok(Edit::Keep);
        }
        log.applied(&ATOMIC);
        let old = exchange_loop(b, &layout, id, op, access);
        Ok(replace(b, log, id, old))
    })?;
    cx.rewrite(Ops::CMPXCHG, |b, log, id| match b.module.types.int_bits(b.type_of(b.operand(id, 1))) {
        Some(bits @ (8 | 16)) => {
            log.applied(&ATOMIC);
            let pair = exchange_within_word(b, id, bits);
            Ok(replace(b, log, id, pair))
        }
        _ => Ok(Edit::Keep),
    })?;
    cx.rewrite(Ops::ANY_ATOMIC, |b, log, id| {
        if is_native(b, id) {
            return Ok(Edit::Keep);
        }
        log.applied(&ORDERED_ACCESS);
        let value = as_instruction(b, library, &layout, id)?;
        Ok(replace(b, log, id, value))
    })
}

fn is_native(b: &Builder<'_>, id: InstId) -> bool {
    let (access, is_known) = match b.body[id].op {
        Op::AtomicRmw { op, access, .. } => (access, op <= RmwOp::UMin),
        Op::CmpXchg { access, failure, .. } => (access, failure == Ordering::Monotonic),
        _ => return false,
    };
    let space = b.module.types.address_space(b.type_of(b.operand(id, 0)));
    let is_within_gpu = scope_of(b, access.scope) == "gpu" && matches!(space, Some(space::GENERIC | space::GLOBAL));
    is_known
        && access.ordering == Ordering::Monotonic
        && matches!(b.type_of(b.operand(id, 1)), TypeId::I32 | TypeId::I64)
        && (is_within_gpu || (space == Some(space::SHARED) && scope_of(b, access.scope) == "cta"))
}

/// An ordering and a scope, as one GPU can say them.
struct Synchronisation {
    library: Libnvvm,
    ordering: Ordering,
    scope: &'static str,
}

impl Synchronisation {
    fn new(b: &Builder<'_>, library: Libnvvm, ordering: Ordering, scope: SyncScope) -> Synchronisation {
        let scope = Some(scope_of(b, scope)).filter(|&scope| scope != "cluster" || library.is_since(since::CLUSTERS));
        Synchronisation { library, ordering, scope: scope.unwrap_or("gpu") }
    }

    fn fence(&self) -> String {
        match (self.library.is_since(since::ATOMIC_ORDERINGS), self.ordering) {
            (true, Ordering::SeqCst) => format!("fence.sc.{};", self.scope),
            (true, _) => format!("fence.acq_rel.{};", self.scope),
            (false, _) => format!("membar.{};", self.scope.replace("gpu", "gl")),
        }
    }

    /// An instruction, `ld`, `st` or `atom`, with the rest of its text.
    fn around(&self, opcode: &str, rest: &str) -> String {
        let (scope, is_sequential) = (self.scope, self.ordering == Ordering::SeqCst);
        let acquires =
            opcode != "st" && matches!(self.ordering, Ordering::Acquire | Ordering::AcqRel | Ordering::SeqCst);
        let releases = matches!(self.ordering, Ordering::Release | Ordering::AcqRel);
        let fence_if = |is_needed: bool| if is_needed { self.fence() } else { String::new() };
        let parts = if self.library.is_since(since::ATOMIC_ORDERINGS) {
            // The fence of `seq_cst` releases too.
            let ordering =
                [["relaxed", "release"], ["acquire", "acq_rel"]][usize::from(acquires)][usize::from(releases)];
            [fence_if(is_sequential), format!("{opcode}.{ordering}.{scope}{rest}"), String::new()]
        } else {
            let qualifier = match opcode {
                "atom" if self.library.is_since(since::ATOMIC_SCOPES) => format!(".{scope}"),
                "atom" => String::new(),
                _ => ".volatile".to_owned(),
            };
            [fence_if(releases || is_sequential), format!("{opcode}{qualifier}{rest}"), fence_if(acquires)]
        };
        parts.join(" ").trim().to_owned()
    }
}

fn as_instruction(b: &mut Builder<'_>, library: Libnvvm, layout: &DataLayout, id: InstId) -> Result<Value, Refusal> {
    let (op, mut operands) = (b.body[id].op, b.body.operands(id).to_vec());
    let access = match op {
        Op::Fence { scope: SyncScope::SINGLE_THREAD, .. } => return Ok(ordered(b, TypeId::VOID, "", &[])),
        Op::Fence { ordering, scope } => {
            let text = Synchronisation::new(b, library, ordering, scope).fence();
            return Ok(ordered(b, TypeId::VOID, &text, &[]));
        }
        Op::CmpXchg { access, failure, .. } => Access { ordering: stronger(access.ordering, failure), ..access },
        Op::AtomicRmw { access, .. } | Op::Load(access) | Op::Store(access) => access,
        _ => return Ok(id.into()),
    };
    let pointer = operands.remove(usize::from(matches!(op, Op::Store(_))));
    let ty = operands.first().map_or(b.body[id].ty, |&value| b.type_of(value));
    let int = integer_like(b, layout, ty);
    let (bits, is_exchange) = (b.bits(int), matches!(op, Op::CmpXchg { .. } | Op::AtomicRmw { .. }));
    let first_gpu = if is_exchange { since::WIDE_EXCHANGE } else { since::ATOMIC_ORDERINGS };
    if bits > 128 || (bits == 128 && (!library.is_since(first_gpu) || library.is_before(WIDE_ATOMICS))) {
        return Err(UNSUPPORTED.refuse_anywhere(format!("an atomic `{}` of {bits} bits", op.keyword())));
    }
    if access.align.is_some_and(|align| 8 * align.bytes() < bits.into()) {
        return Err(UNSUPPORTED.refuse_anywhere("an atomic operation that is aligned below its size"));
    }
    let (space, pointer) = match b.module.types.address_space(b.type_of(pointer)) {
        Some(space::GLOBAL) => (".global", pointer),
        Some(space::SHARED) => (".shared", pointer),
        Some(space::LOCAL | space::CONSTANT) if is_exchange => {
            return Err(UNSUPPORTED.refuse_anywhere(format!("`{}` on local or constant memory", op.keyword())));
        }
        _ => ("", to_generic(b, pointer)),
    };
    let mut arguments = vec![b.cast(CastOp::PtrToInt, pointer, TypeId::I64)];
    let register = if matches!(op, Op::AtomicRmw { op: RmwOp::FAdd, .. }) { ty } else { int };
    arguments.extend(operands.iter().map(|&value| if register == ty { value } else { to_integer(b, layout, value) }));
    let (opcode, rest) = match op {
        Op::Load(_) => ("ld", format!("b{bits} $0, [$1]")),
        Op::Store(_) => ("st", format!("b{bits} [$0], $1")),
        Op::AtomicRmw { op, .. } => {
            if op == RmwOp::Sub {
                let zero = b.module.zero(ty);
                arguments[1] = b.binary(BinaryOp::Sub, zero, arguments[1]);
            }
            ("atom", format!("{} $0, [$1], $2", operation(b, library.gpu_number(), layout, op, ty).unwrap_or_default()))
        }
        _ => ("atom", format!("cas.b{bits} $0, [$1], $2, $3")),
    };
    let text =
        Synchronisation::new(b, library, access.ordering, access.scope).around(opcode, &format!("{space}.{rest};"));
    let old = ordered(b, if opcode == "st" { TypeId::VOID } else { register }, &text, &arguments);
    let value = if opcode == "st" { old } else { from_integer(b, layout, old, ty) };
    if !matches!(op, Op::CmpXchg { .. }) {
        return Ok(value);
    }
    let succeeded = b.cmp(Predicate::Eq, old, arguments[1]);
    Ok(b.build_aggregate(b.body[id].ty, &[value, succeeded]))
}

fn stronger(success: Ordering, failure: Ordering) -> Ordering {
    if (success, failure) == (Ordering::Release, Ordering::Acquire) { Ordering::AcqRel } else { success.max(failure) }
}
