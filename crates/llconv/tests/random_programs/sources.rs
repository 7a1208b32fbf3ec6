//! Makes the module that a trial starts from.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::generator;
use crate::plan::Plan;
use crate::tools::{Failure, Scratch, TOOL_SECONDS};

/// Of each program from our generator.
const PARTS: u64 = 8;

/// Small programs find as much for their time, and are reduced sooner.
const CSMITH_FLAGS: &str = "--max-funcs 3 --max-block-depth 3 --max-block-size 3 --max-expr-complexity 6 \
    --max-array-dim 2 --max-array-len-per-dim 5 --max-struct-fields 6 --concise --no-argc";

/// Those that can be written alone.
pub fn parts(plan: &Plan) -> Range<u64> {
    0..if plan.is_csmith { 0 } else { PARTS }
}

/// With a `part`, the program has only that one.
pub fn write(plan: &Plan, part: Option<u64>, csmith_headers: &Path, scratch: &Scratch<'_>) -> Result<PathBuf, Failure> {
    if plan.is_csmith {
        return compile_csmith(plan, csmith_headers, scratch);
    }
    let (first, text) = (plan.seed * PARTS + part.unwrap_or(0), scratch.path("source.ll"));
    let count = if part.is_some() { 1 } else { PARTS };
    fs::write(&text, generator::program(first..first + count, &plan.source.to_string())).unwrap();
    match plan.source_flags.as_str() {
        "" => Ok(text),
        "-O0" => scratch.llvm(plan.source, "llvm-as", &[], &text, "source.bc"),
        level => scratch.llvm(plan.source, "opt", &[level], &text, "source.bc"),
    }
}

fn compile_csmith(plan: &Plan, headers: &Path, scratch: &Scratch<'_>) -> Result<PathBuf, Failure> {
    let mut csmith = Command::new("csmith");
    csmith.args(CSMITH_FLAGS.split(' ')).args(["--seed", &plan.seed.to_string(), "--output", "source.c"]);
    scratch.run("csmith", csmith.stdout(Stdio::null()), TOOL_SECONDS)?;
    let mut clang = Command::new(scratch.tools.find(plan.source, "clang").unwrap());
    clang.args(plan.source_flags.split(' ')).args(["-w", "-c", "-emit-llvm", "source.c", "-I"]).arg(headers);
    scratch.run("clang", &mut clang, TOOL_SECONDS).map(|_| scratch.path("source.bc"))
}
