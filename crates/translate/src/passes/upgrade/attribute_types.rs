//! The types on `byval`, `sret`, `inalloca` and `elementtype`, which took over from the pointee between 9 and 15.

use crate::build::attribute_types::add;
use crate::{Pass, old_rules};

pub(crate) const PASS: Pass = Pass {
    name: "upgrade/attribute-types",
    run: |cx| {
        add(cx, cx.target);
        Ok(())
    },
    rules: &[],
    old_rules: old_rules! {
        "`byval`, `sret` and `inalloca` without a type" [V9..] Rewritten "They get the pointee's.",
        "memory operands of inline assembly" [V14..] Rewritten "They get `elementtype`.",
    },
};
