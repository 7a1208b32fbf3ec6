//! Runs one module before and after translation, and says who is at fault if it differs.

use std::fmt::{self, Display, Formatter};
use std::path::{Path, PathBuf};

use llconv_ir::Release;

use crate::plan::Plan;
use crate::tools::{Failure, Scratch, TOOL_SECONDS, Tools};

/// llconv's exit status.
const REFUSED: i32 = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Same,
    Differs,
    /// The target takes the translation and fails on it, and the source's release runs that same file rightly
    /// if it can read it.
    FaultOfTarget,
    /// It differs, and llconv said that it might.
    Warned,
    Refused,
    /// Before translation.
    TimedOut,
    /// The source's own release cannot compile it, or disagrees with itself or with the newest.
    Unusable,
}

pub struct Outcome {
    pub verdict: Verdict,
    pub reason: String,
}

impl Verdict {
    pub fn is_finding(self) -> bool {
        matches!(self, Verdict::Differs | Verdict::FaultOfTarget)
    }
}

impl Display for Verdict {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Verdict::Same => "same",
            Verdict::Differs => "DIFFERENT",
            Verdict::FaultOfTarget => "fault of the target",
            Verdict::Warned => "warned",
            Verdict::Refused => "refused",
            Verdict::TimedOut => "timed out",
            Verdict::Unusable => "unusable",
        })
    }
}

impl Outcome {
    fn new(verdict: Verdict, reason: impl Display) -> Outcome {
        Outcome { verdict, reason: reason.to_string().chars().take(240).collect() }
    }

    pub fn unusable(failure: Failure) -> Outcome {
        Outcome::new(if failure.is_timeout { Verdict::TimedOut } else { Verdict::Unusable }, failure)
    }
}

/// Returns the last translation, and the first warning that could explain a difference.
fn translate(plan: &Plan, module: &Path, scratch: &Scratch<'_>) -> Result<(PathBuf, Option<String>), Failure> {
    let (mut release, mut module, mut warning) = (plan.source, module.to_owned(), None);
    for (hop, number) in plan.hops.iter().zip(1..) {
        let output = scratch.path(format!("hop-{number}.{}", if hop.flags.contains("-S") { "ll" } else { "bc" }));
        let mut llconv = scratch.llconv();
        llconv.arg("convert").arg(&module).args(hop.flags.split_whitespace()).arg(format!("--to={}", hop.release));
        llconv.args(module.extension().filter(|&extension| extension == "ll").map(|_| format!("--from={release}")));
        let printed = scratch.run("llconv", llconv.arg("-o").arg(&output), TOOL_SECONDS)?;
        let warnings = printed.messages.split_once("warning: ").map_or("", |(_, text)| text.trim());
        // A program is translated whole, so it cannot differ by where other code looks for an argument.
        let excuse = warnings.split_inclusive("), ").find(|warning| !warning.contains(" elsewhere ("));
        warning = warning.or(excuse.map(|text| format!("llconv: {text}")));
        (release, module) = (hop.release, output);
    }
    Ok((module, warning))
}

fn execute(
    release: Release,
    optimises: bool,
    level: &str,
    module: &Path,
    scratch: &Scratch<'_>,
) -> Result<String, Failure> {
    match optimises {
        true => scratch.execute(release, level, &scratch.llvm(release, "opt", &["-O2"], module, "optimised.bc")?),
        false => scratch.execute(release, level, module),
    }
}

pub fn run(plan: &Plan, module: &Path, tools: &Tools) -> Outcome {
    let scratch = &tools.scratch();
    let expected = match scratch.execute(plan.source, "-O0", module) {
        Ok(expected) => expected,
        Err(failure) => return Outcome::unusable(failure),
    };
    let (translated, warning) = match translate(plan, module, scratch) {
        Ok(translated) => translated,
        // An invalid result is refused too, but is llconv's own mistake.
        Err(failure) if failure.status == Some(REFUSED) && !failure.words.contains("[invalid-translation]") => {
            return Outcome::new(Verdict::Refused, failure);
        }
        Err(failure) => return Outcome::new(Verdict::Differs, failure),
    };
    let (reason, is_uncompiled) = match execute(plan.target(), plan.optimises, &plan.llc_level, &translated, scratch) {
        Ok(printed) if printed == expected => return Outcome::new(Verdict::Same, ""),
        Ok(_) => ("the program prints something else".to_owned(), false),
        Err(failure) => (failure.to_string(), failure.tool.starts_with("llc")),
    };
    let agrees = |printed: Result<String, Failure>| printed.is_ok_and(|printed| printed == expected);
    if !agrees(execute(plan.source, true, "-O2", module, scratch)) {
        return Outcome::new(Verdict::Unusable, "it behaves otherwise once its own release has optimised it");
    }
    let newest = tools.releases_with(&["llc"]).pop().filter(|&newest| newest > plan.source);
    if newest.and_then(|newest| scratch.execute(newest, "-O0", module).ok()).is_some_and(|printed| printed != expected)
    {
        return Outcome::new(Verdict::Unusable, "it behaves otherwise with the newest release");
    }
    if let Some(warning) = warning {
        return Outcome::new(Verdict::Warned, warning);
    }
    // No later release reads the older one's text, and so its own assembler goes first.
    let is_right = |bitcode: PathBuf| {
        // It cannot read a later release's file, and then only `llc`'s own failure says whose fault it is.
        if plan.target() >= plan.source {
            return is_uncompiled;
        }
        agrees(execute(plan.source, plan.optimises, &plan.llc_level, &bitcode, scratch))
    };
    let accepted = scratch.llvm(plan.target(), "opt", &[], &translated, "verified.bc");
    Outcome::new(if accepted.is_ok_and(is_right) { Verdict::FaultOfTarget } else { Verdict::Differs }, reason)
}
