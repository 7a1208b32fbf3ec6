//! Opaque pointers, LLVM's default from 15.

use llconv_ir::Feature;

use crate::build::opaque_pointers::forget_pointees;
use crate::{Context, Pass, Refusal, rules};

rules! {
    OPAQUE: Rewritten "opaque-pointers" [V13..] case "opaque_pointers",
        "typed pointers", "`ptr`, from 15 unless `--pointers typed` keeps them for 15 or 16.";
    KIND: Refused "kind-of-pointer" [..] case "pointer_kinds",
        "a kind of pointer that is asked for, and that the target lacks", "";
}

pub(crate) const PASS: Pass = Pass { name: "upgrade/opaque-pointers", run: to_opaque, rules: RULES };

fn to_opaque(cx: &mut Context<'_>) -> Result<(), Refusal> {
    match cx.typed_output {
        true if cx.lacks(Feature::TypedPointers) => return Err(KIND.refuse("typed pointers", Feature::TypedPointers)),
        false if cx.lacks(Feature::OpaquePointers) => return Err(KIND.refuse("`ptr`", Feature::OpaquePointers)),
        true if cx.options.declarations.is_none() => {}
        true => forget_pointees(cx),
        false if cx.module.typed_pointers => {
            cx.log.applied(&OPAQUE);
            forget_pointees(cx);
        }
        false => {}
    }
    Ok(())
}
