//! Runs random programs before and after translation: `cargo test --test random_programs -- --help`.

mod findings;
#[path = "../generator/mod.rs"]
mod generator;
mod plan;
mod sources;
mod tools;
mod trial;

use std::collections::BTreeMap;
use std::error::Error;
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;

use clap::Parser;
use rayon::prelude::*;

use plan::Plan;
use tools::Tools;
use trial::Verdict;

/// Runs random programs with the real llc, before and after translation. For x86-64 Linux.
///
/// A seed and the list of releases decide a program and its way. The status is 1 if any program differs.
#[derive(Parser)]
struct Flags {
    /// Folders that hold bin/llc, each with its release as the end of its name, such as /usr/lib/llvm-22
    #[arg(long, value_name = "FOLDER", num_args = 1.., required = true)]
    llvm: Vec<PathBuf>,
    /// Numbers, and ranges such as 0..5000 or 5000..
    #[arg(long, num_args = 1.., value_delimiter = ',', value_parser = parse_seeds)]
    seeds: Vec<Range<u64>>,
    /// Findings to run again, each as it was kept
    #[arg(long, value_name = "FOLDER", num_args = 1..)]
    again: Vec<PathBuf>,
    /// Where to keep findings, a folder for each seed
    #[arg(long, value_name = "FOLDER", default_value = concat!(env!("CARGO_TARGET_TMPDIR"), "/findings"))]
    findings: PathBuf,
    /// Also keep what is refused, warned of or unusable
    #[arg(long)]
    keep_all: bool,
    /// The binary to try
    #[arg(long, value_name = "FILE", default_value = env!("CARGO_BIN_EXE_llconv"))]
    llconv: PathBuf,
    /// How long llvm-reduce may work on each finding
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    reduce: u64,
    /// Draw every program from our own generator, which needs neither Csmith nor clang
    #[arg(long)]
    no_csmith: bool,
    /// Give every translation to the target's opt -O2, and not one in five
    #[arg(long)]
    always_opt: bool,
    /// Where csmith.h is
    #[arg(long, value_name = "FOLDER", default_value = "/usr/include/csmith")]
    csmith_headers: PathBuf,
    /// How many programs to try at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<usize>,
    /// For llvm-reduce: succeed if the module has the fault of this finding
    #[arg(long, hide = true, num_args = 2)]
    is_interesting: Vec<PathBuf>,
}

fn parse_seeds(text: &str) -> Result<Range<u64>, std::num::ParseIntError> {
    match text.split_once("..") {
        Some((first, "")) => Ok(first.parse()?..u64::MAX),
        Some((first, end)) => Ok(first.parse()?..end.parse()?),
        None => text.parse().map(|seed: u64| seed..seed.saturating_add(1)),
    }
}

/// How many programs met each end.
#[derive(Default)]
struct Tally(Mutex<BTreeMap<Verdict, u64>>);

impl Tally {
    fn add(&self, name: &str, plan: &Plan, outcome: &trial::Outcome) {
        if outcome.verdict != Verdict::Same {
            println!("{name}: {}: {}: {}", outcome.verdict, plan.summary(), outcome.reason);
        }
        let mut counts = self.0.lock().unwrap();
        *counts.entry(outcome.verdict).or_default() += 1;
        if counts.values().sum::<u64>().is_multiple_of(100) {
            println!("so far: {}", summary(&counts));
        }
    }
}

fn summary(counts: &BTreeMap<Verdict, u64>) -> String {
    counts.iter().map(|(verdict, count)| format!("{count} {verdict}")).collect::<Vec<_>>().join(", ")
}

fn try_seed(seed: u64, flags: &Flags, tools: &Tools, tally: &Tally) -> Result<(), String> {
    let (mut plan, source) = (Plan::draw(seed, !flags.no_csmith, tools)?, tools.scratch());
    plan.optimises |= flags.always_opt;
    let try_part = |part| match sources::write(&plan, part, &flags.csmith_headers, &source) {
        Ok(module) => trial::run(&plan, &module, tools),
        Err(failure) => trial::Outcome::unusable(failure),
    };
    let mut outcome = try_part(None);
    // A warning about one part does not excuse another.
    if outcome.verdict == Verdict::Warned {
        outcome =
            sources::parts(&plan).map(Some).map(try_part).find(|part| part.verdict.is_finding()).unwrap_or(outcome);
    }
    tally.add(&format!("seed {seed}"), &plan, &outcome);
    match outcome.verdict.is_finding() || (flags.keep_all && outcome.verdict != Verdict::Same) {
        true => findings::keep(&plan, &outcome, flags, tools),
        false => Ok(()),
    }
}

fn run(flags: &Flags) -> Result<bool, Box<dyn Error>> {
    let (tools, tally) = (Tools::new(&flags.llvm, &flags.llconv)?, Tally::default());
    if let [finding, module] = &flags.is_interesting[..] {
        return Ok(findings::is_interesting(finding, module, &tools)?);
    }
    rayon::ThreadPoolBuilder::new().num_threads(flags.jobs.unwrap_or(0)).build_global()?;
    flags.again.par_iter().try_for_each(|folder| {
        let (plan, module) = findings::open(folder)?;
        tally.add(&folder.display().to_string(), &plan, &trial::run(&plan, &module, &tools));
        Ok::<(), String>(())
    })?;
    flags.seeds.iter().cloned().flatten().par_bridge().try_for_each(|seed| try_seed(seed, flags, &tools, &tally))?;
    let counts = tally.0.into_inner()?;
    println!("in all: {}", summary(&counts));
    Ok(counts.contains_key(&Verdict::Same) && !counts.contains_key(&Verdict::Differs))
}

fn main() -> ExitCode {
    match run(&Flags::parse()) {
        Ok(is_good) => ExitCode::from(u8::from(!is_good)),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
