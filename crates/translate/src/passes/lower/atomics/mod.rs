//! Atomic instructions took ever more types and operations, and back ends ever more widths.

mod compare_exchange;
mod library;
mod loops;
mod narrow;
mod nvptx;
mod operands;

use llconv_ir::{Builder, InstId, Op, TypeId};

use crate::facts::back_ends::BackEnd;
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    LOOP: Rewritten "atomic-loop" [..=V22] case "atomic_operations",
        "`atomicrmw` operations and types that the target lacks or cannot compile", "A `cmpxchg` loop.";
    LIBRARY: Rewritten "atomic-library-call" [..=V22] case "wide_atomics",
        "atomic accesses that are too wide for the back end, or aligned below their size",
        "A call to libatomic, as newer back ends make.";
    ON_INTEGERS: Rewritten "atomic-on-integers" [..=V22] case "atomic_operations",
        "atomic accesses to vectors, floats and pointers", "Accesses to integers, where needed.";
    FAILURE_ORDERING: Rewritten "cmpxchg-failure-ordering" [..=V12] case "atomic_orderings",
        "`cmpxchg` whose failure ordering is the stronger", "The success ordering is raised.";
    MEMORY_BARRIER: Rewritten "nvptx-memory-barrier" [..=V22] case "nvptx_atomics",
        "on NVPTX, `fence` and the orderings of atomic accesses, where the back end rejects or ignores them",
        "`membar` instructions around a relaxed access.";
    SYSTEM_SCOPE: Rewritten "nvptx-system-scope" [..=V22] case "nvptx_system_scope",
        "on NVPTX from `sm_60`, `cmpxchg` and `atomicrmw` with the scope of the whole system, where the back end ignores it",
        "Inline PTX that has the scope.";
    UNKNOWN_GPU: PassedOn "nvptx-scope-ignored" [..=V22] case "nvptx_unnamed_gpu",
        "on NVPTX, `cmpxchg` and `atomicrmw` across the system in a function without a `\"target-cpu\"`, as older GPUs lack that PTX",
        "It is atomic within the GPU, but not towards the host or other GPUs.";
    WITHIN_WORD: Rewritten "atomic-within-word" [..=V18] case "nvptx_atomics",
        "atomic operations on 8 and 16 bits that a GPU's back end cannot compile", "Operations on the word around them.";
    MISALIGNED: Refused "misaligned-atomic" [..=V12] case "misaligned_atomics",
        "`cmpxchg` and `atomicrmw` aligned below their size, where there is no C library", "";
    SCOPE: Rewritten "named-sync-scope" [..=V4] case "atomic_orderings",
        "named synchronisation scopes", "The whole system.";
    PAIR: Rewritten "cmpxchg-pair" [..=V3_4] case "atomic_orderings",
        "`cmpxchg` that returns a pair", "A strong `cmpxchg` and a comparison.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/atomics", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.route().is_assembly || cx.functions_with(Ops::ANY_ATOMIC).is_empty() {
        return Ok(());
    }
    let back_end = BackEnd::new(cx.route(), cx.triple(), cx.layouts().data_layout.pointer_bits(0));
    loops::expand(cx, &back_end)?;
    narrow::widen(cx, &back_end)?;
    library::call(cx, &back_end)?;
    operands::restrict(cx)?;
    nvptx::keep_scopes(cx)?;
    nvptx::keep_orderings(cx)?;
    compare_exchange::to_values(cx)
}

/// The type of what an atomic instruction reads or writes.
fn value_type(b: &Builder<'_>, id: InstId) -> TypeId {
    match b.body[id].op {
        Op::Store(_) => b.type_of(b.operand(id, 0)),
        Op::CmpXchg { .. } => b.type_of(b.operand(id, 1)),
        _ => b.body[id].ty,
    }
}
