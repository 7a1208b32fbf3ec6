//! LLVM 15 to 21 removed most operations from constant expressions.

use crate::Pass;
use crate::build::constant_expressions::{RULES, expand};

pub(crate) const PASS: Pass = Pass {
    name: "lower/constant-expressions",
    run: |cx| {
        let target = cx.target;
        expand(cx, |_, op, _| !op.constant_releases().is_some_and(|releases| releases.contains(target)))
    },
    rules: RULES,
};
