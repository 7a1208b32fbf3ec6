//! What the readers passed over, such as ThinLTO summaries, which describe the module as it was.

use crate::{Context, Pass, Refusal, old_rules};

pub(crate) const PASS: Pass = Pass {
    name: "upgrade/skipped",
    run,
    rules: &[],
    old_rules: old_rules! {
        "ThinLTO summary" [..] Dropped "The linker treats the module as one for full LTO.",
        "Local values in attached metadata" [..] Dropped "Only 2.7 to 3.5 could say this, and no pass read it.",
    },
};

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if std::mem::take(&mut cx.module.skipped.thin_lto_summary) {
        cx.log.dropped("ThinLTO summary");
    }
    if std::mem::take(&mut cx.module.skipped.attached_values) {
        cx.log.dropped("local values in attached metadata");
    }
    Ok(())
}
