//! Atomic operations: intrinsics up to LLVM 2.9, then instructions that took ever more types and operations.

mod compare_exchange;
mod intrinsics;
mod loops;
mod operands;

use crate::{Pass, rules};

pub(super) use loops::{exchange_loop, expand_operations_on};
pub(super) use operands::{from_integer, integer_like, to_integer};

pub(super) const UP: Pass = Pass {
    run: |cx| {
        intrinsics::to_instructions(cx)?;
        compare_exchange::to_pairs(cx)
    },
    rules: rules! {
        "`llvm.atomic.*` and `llvm.memory.barrier`" [V3_0..] Rewritten "Sequentially consistent instructions.",
        "`cmpxchg` that returns only the old value" [V3_5..] Rewritten "`cmpxchg` and `extractvalue`.",
    },
};

pub(super) const DOWN: Pass = Pass {
    run: |cx| {
        loops::expand(cx)?;
        operands::restrict(cx)?;
        compare_exchange::to_values(cx)
    },
    rules: rules! {
        "`atomicrmw` operations and types that the target lacks" [..=V22] Rewritten "A `cmpxchg` loop.",
        "atomic accesses to vectors, floats and pointers" [..=V21] Rewritten "Accesses to integers, where needed.",
        "`cmpxchg` whose failure ordering is the stronger" [..=V12] Rewritten "The success ordering is raised.",
        "`cmpxchg` and `atomicrmw` aligned below their size" [..=V12] Refused "",
        "named synchronisation scopes" [..=V4] Rewritten "The whole system.",
        "`cmpxchg` that returns a pair" [..=V3_4] Rewritten "A strong `cmpxchg` and a comparison.",
    },
};

pub(super) const TO_INTRINSICS: Pass = Pass {
    run: intrinsics::from_instructions,
    rules: rules! {
        "atomic instructions" [..=V2_9] Rewritten "`llvm.atomic.*` or volatile accesses, between barriers.",
    },
};
