//! LLVM 15 to 21 removed most operations from constant expressions.

use crate::build::constant_expressions::expand;
use crate::{Pass, old_rules};

pub(crate) const PASS: Pass = Pass {
    name: "lower/constant-expressions",
    run: |cx| {
        let target = cx.target;
        expand(cx, |_, op, _| !op.constant_releases().is_some_and(|releases| releases.contains(target)))
    },
    rules: &[],
    old_rules: old_rules! {
        "constant expressions that the target lacks" [..] Rewritten "Instructions, or in an initializer their value.",
        "such an expression in an initializer, if only the linker knows its value" [V15..] Refused "",
    },
};
