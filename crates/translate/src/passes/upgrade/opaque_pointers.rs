//! Opaque pointers, LLVM's default from 15.

use llconv_ir::Feature;

use crate::build::opaque_pointers::forget_pointees;
use crate::{Context, Pass, Refusal, old_rules};

pub(crate) const PASS: Pass = Pass {
    name: "upgrade/opaque-pointers",
    run: to_opaque,
    rules: &[],
    old_rules: old_rules! {
        "typed pointers" [V15..] Rewritten "`ptr`, unless `--pointers typed` keeps them for 15 or 16.",
    },
};

fn to_opaque(cx: &mut Context<'_>) -> Result<(), Refusal> {
    match cx.typed_output {
        true if cx.lacks(Feature::TypedPointers) => return Err(Refusal::new("typed pointers", Feature::TypedPointers)),
        false if cx.lacks(Feature::OpaquePointers) => return Err(Refusal::new("`ptr`", Feature::OpaquePointers)),
        true if cx.options.declarations.is_none() => {}
        _ => forget_pointees(cx),
    }
    Ok(())
}
