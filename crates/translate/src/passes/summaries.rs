//! ThinLTO summaries, which describe the module as it was.

use crate::{Context, Pass, Refusal, rules};

pub(super) const PASS: Pass = Pass {
    run,
    rules: rules! {
        "ThinLTO summary" [..] Dropped "The linker treats the module as one for full LTO.",
    },
};

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if std::mem::take(&mut cx.module.skipped.thin_lto_summary) {
        cx.log.dropped("ThinLTO summary");
    }
    Ok(())
}
