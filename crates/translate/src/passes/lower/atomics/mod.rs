//! Atomic operations: intrinsics up to LLVM 2.9, then instructions that took ever more types and operations.

mod compare_exchange;
mod loops;
mod operands;

use crate::{Pass, old_rules};

pub(crate) const PASS: Pass = Pass {
    name: "lower/atomics",
    run: |cx| {
        loops::expand(cx)?;
        operands::restrict(cx)?;
        compare_exchange::to_values(cx)
    },
    rules: &[],
    old_rules: old_rules! {
        "`atomicrmw` operations and types that the target lacks" [..=V22] Rewritten "A `cmpxchg` loop.",
        "atomic accesses to vectors, floats and pointers" [..=V21] Rewritten "Accesses to integers, where needed.",
        "`cmpxchg` whose failure ordering is the stronger" [..=V12] Rewritten "The success ordering is raised.",
        "`cmpxchg` and `atomicrmw` aligned below their size" [..=V12] Refused "",
        "named synchronisation scopes" [..=V4] Rewritten "The whole system.",
        "`cmpxchg` that returns a pair" [..=V3_4] Rewritten "A strong `cmpxchg` and a comparison.",
    },
};
