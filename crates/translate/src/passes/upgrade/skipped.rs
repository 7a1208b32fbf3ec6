//! What the readers passed over.

use crate::{Context, Pass, Refusal, rules};

rules! {
    ATTACHED_VALUES: Dropped "local-values-in-attachment" [..] case "attached_values",
        "local values in attached metadata", "Only 2.7 to 3.5 could say this, and no pass read it.";
    UNUSABLE: Dropped "unusable-detail" [..] case "invalid_locations",
        "invalid source locations and debug records; in bitcode, attributes that do not suit their type, and debug \
        fields that no release has", "LLVM's readers drop them too.";
}

pub(crate) const PASS: Pass = Pass { name: "upgrade/skipped", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if std::mem::take(&mut cx.module.skipped.attached_values) {
        cx.log.report(&ATTACHED_VALUES, "local values in attached metadata");
    }
    if std::mem::take(&mut cx.module.skipped.invalid_debug_info) {
        cx.log.report(&UNUSABLE, "invalid source locations or debug records");
    }
    if std::mem::take(&mut cx.module.skipped.unsuitable_attributes) {
        cx.log.report(&UNUSABLE, "attributes that do not suit their type");
    }
    if std::mem::take(&mut cx.module.skipped.unknown_debug_fields) {
        cx.log.report(&UNUSABLE, "debug fields that are newer than llconv");
    }
    Ok(())
}
