//! Time and memory beside LLVM's own tools: `cargo bench --bench versus_llvm -- LLVM_BIN FILE.bc...`

mod common;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use common::{Cost, LLCONV, Result, in_turn};

const JOBS: [&str; 5] = ["dis", "as", "convert --to 14", "convert --to 7", "info"];

struct Bench {
    tools: PathBuf,
    scratch: tempfile::TempDir,
}

impl Bench {
    /// Our cost and LLVM's. `opt` only reads and writes the module, and `llvm-dis` stands beside `info`.
    fn run(&self, job: &str, bitcode: &Path, text: &Path) -> Result<[Cost; 2]> {
        let [ours, theirs] = ["ours", "theirs"].map(|name| self.scratch.path().join(name));
        let (words, input): (Vec<&str>, _) = (job.split(' ').collect(), if job == "as" { text } else { bitcode });
        let mut arguments: Vec<&dyn AsRef<OsStr>> = words.iter().map(|word| word as _).collect();
        arguments.extend([&input as &dyn AsRef<OsStr>, &"-q"]);
        if job != "info" {
            arguments.extend([&"-o" as &dyn AsRef<OsStr>, &ours]);
        }
        let llvm = || match words[0] {
            "as" => Cost::of(self.tools.join("llvm-as"), &[&input, &"-o", &theirs]),
            "convert" => Cost::of(self.tools.join("opt"), &[&"-disable-verify", &input, &"-o", &theirs]),
            _ => Cost::of(self.tools.join("llvm-dis"), &[&input, &"-o", &theirs]),
        };
        let rounds = if bitcode.metadata()?.len() < 1 << 20 { 51 } else { 7 };
        in_turn(rounds, [&|| Cost::of(LLCONV, &arguments), &llvm])
    }
}

fn main() -> Result<()> {
    let arguments = common::arguments();
    let [tools, modules @ ..] = &arguments[..] else {
        eprintln!("name the folder of LLVM's tools, and bitcode files of that release");
        return Ok(());
    };
    let bench = Bench { tools: tools.into(), scratch: tempfile::tempdir()? };
    let text = bench.scratch.path().join("in.ll");
    println!("| Module | Job | ms | LLVM's ms | Times faster | MiB | LLVM's MiB | Times leaner |");
    println!("| --- | --- |{}", " ---: |".repeat(6));
    for bitcode in modules.iter().map(Path::new) {
        Cost::of(bench.tools.join("llvm-dis"), &[&bitcode, &"-o", &text])?;
        for job in JOBS {
            let [ours, theirs] = bench.run(job, bitcode, &text)?;
            let columns = |ours: f64, theirs: f64| format!("{ours:.1} | {theirs:.1} | {:.1}", theirs / ours);
            let (time, memory) =
                (columns(ours.milliseconds, theirs.milliseconds), columns(ours.mebibytes, theirs.mebibytes));
            println!("| {} | `{job}` | {time} | {memory} |", bitcode.file_stem().unwrap_or_default().display());
        }
    }
    Ok(())
}
