//! Keeps a program that differs in a folder, and reduces it.
//!
//! | File | Holds |
//! | --- | --- |
//! | `finding.json` | The plan, the verdict and its reason |
//! | `source.ll` or `source.bc` | The program as llconv got it |
//! | `part.ll` | One part of it that has the fault, or all of it |
//! | `reduced.ll` | What `llvm-reduce` left of that |

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use serde_json::{Value, json};

use crate::Flags;
use crate::plan::Plan;
use crate::sources;
use crate::tools::Tools;
use crate::trial::{self, Outcome};

fn read(folder: &Path) -> Result<(Plan, Value), String> {
    let path = folder.join("finding.json");
    let json: Option<Value> = fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    json.and_then(|json| Some((Plan::from_json(&json["plan"])?, json))).ok_or(format!("cannot read {}", path.display()))
}

/// A finding's plan and its whole program.
pub fn open(folder: &Path) -> Result<(Plan, PathBuf), String> {
    let module = ["source.bc", "source.ll"].iter().map(|name| folder.join(name)).find(|path| path.exists());
    let module =
        module.and_then(|path| path::absolute(path).ok()).ok_or(format!("{} has no program", folder.display()))?;
    Ok((read(folder)?.0, module))
}

/// The same verdict from the same tool, so that a reduction does not drift to another fault.
fn signature(outcome: &Outcome) -> String {
    format!("{}: {}", outcome.verdict, outcome.reason.split(':').next().unwrap_or_default())
}

pub fn is_interesting(folder: &Path, module: &Path, tools: &Tools) -> Result<bool, String> {
    let ((plan, json), module) = (read(folder)?, path::absolute(module).map_err(|error| error.to_string())?);
    Ok(json["signature"] == signature(&trial::run(&plan, &module, tools)))
}

pub fn keep(plan: &Plan, outcome: &Outcome, flags: &Flags, tools: &Tools) -> Result<(), String> {
    let folder = flags.findings.join(plan.seed.to_string());
    write(plan, outcome, &folder, flags, tools).map_err(|error| format!("{}: {error}", folder.display()))
}

fn write(plan: &Plan, outcome: &Outcome, folder: &Path, flags: &Flags, tools: &Tools) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let json = json!({ "plan": plan.to_json(), "signature": signature(outcome), "reason": outcome.reason });
    fs::write(folder.join("finding.json"), format!("{json:#}\n"))?;
    let (folder, scratch) = (&path::absolute(folder)?, tools.scratch());
    let source = |part| sources::write(plan, part, &flags.csmith_headers, &scratch).ok();
    let made = source(None).ok_or(io::Error::other("the program cannot be made again"))?;
    let whole = folder.join(made.file_name().unwrap_or_default());
    fs::copy(made, &whole)?;
    let has_fault = |module: &PathBuf| signature(&trial::run(plan, module, tools)) == signature(outcome);
    let smallest = sources::parts(plan).filter_map(|part| source(Some(part))).find(has_fault);
    let smallest = smallest.unwrap_or(whole);
    let text = match smallest.extension().is_some_and(|extension| extension == "ll") {
        true => fs::read_to_string(smallest)?,
        false => {
            let mut printer = Command::new(tools.find(plan.source, "llvm-dis").unwrap_or_default());
            String::from_utf8_lossy(&printer.stdin(fs::File::open(smallest)?).output()?.stdout).into_owned()
        }
    };
    fs::write(folder.join("part.ll"), text)?;
    match tools.find(plan.source, "llvm-reduce").filter(|_| flags.reduce > 0) {
        Some(reducer) => reduce(&reducer, folder, flags.reduce, tools),
        None => Ok(()),
    }
}

/// It saves each step, so it can be stopped at any time.
fn reduce(reducer: &Path, folder: &Path, seconds: u64, tools: &Tools) -> io::Result<()> {
    let mut command = Command::new("timeout");
    command
        .arg(seconds.to_string())
        .arg(reducer)
        .args(["part.ll", "-o", "reduced.ll", "--test"])
        .arg(env::current_exe()?);
    for argument in tools.flags().chain([Path::new("--is-interesting"), folder]) {
        command.arg([OsString::from("--test-arg="), argument.into()].into_iter().collect::<OsString>());
    }
    command.current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null()).status().map(drop)
}
