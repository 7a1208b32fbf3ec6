//! The types on `byval`, `sret`, `inalloca` and `elementtype`, which took over from the pointee between 9 and 15.

use crate::build::attribute_types::add;
use crate::{Pass, rules};

rules! {
    TYPES: Rewritten "attribute-types-added" [V9..] case "attribute_types",
        "`byval`, `sret` and `inalloca` without a type, and operands that need `elementtype`",
        "They get the pointee's type.";
}

pub(crate) const PASS: Pass = Pass {
    name: "upgrade/attribute-types",
    run: |cx| {
        if add(cx, cx.target) {
            cx.log.applied(&TYPES);
        }
        Ok(())
    },
    rules: RULES,
};
