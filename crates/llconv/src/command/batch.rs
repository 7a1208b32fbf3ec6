//! `convert` on many inputs.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use llconv_ir::parallel;
use walkdir::WalkDir;

use super::arguments::Convert;
use super::convert;
use super::failure::{Failure, INVALID, USAGE};
use super::input::InputFile;
use super::output;
use crate::outcome::Outcome;
use crate::printable::printable;
use crate::{Format, Options};

struct Job {
    input: PathBuf,
    output: PathBuf,
}

/// Enough of a file to tell its format.
fn head(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    _ = File::open(path).and_then(|file| file.take(64).read_to_end(&mut bytes));
    bytes
}

/// Whether a file that was found in a folder, and not named, is one to translate.
fn looks_like_ir(path: &Path) -> bool {
    let head = head(path);
    path.extension().is_some_and(|extension| extension == "ll" || extension == "bc")
        || matches!(Format::of(&head), Format::Bitcode | Format::WrappedBitcode)
        || Format::is_archive(&head)
}

/// A job for each input and each file of IR within a folder, and a failure for each that cannot be one.
fn plan(command: &Convert, as_text: bool, folder: &Path) -> Vec<Result<Job, Failure>> {
    let (mut jobs, mut taken, own_folder) = (Vec::new(), HashSet::new(), folder.canonicalize().ok());
    for root in &command.inputs {
        // Outputs of an earlier run are no inputs, unless they are converted in place.
        let is_input = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_type().is_dir() || entry.path().canonicalize().ok() != own_folder
        };
        for entry in WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_input) {
            let input = match entry {
                Ok(entry) if entry.path().is_dir() => continue,
                Ok(entry) if entry.depth() > 0 && !(entry.path().is_file() && looks_like_ir(entry.path())) => continue,
                Ok(entry) => entry.into_path(),
                Err(error) => {
                    jobs.push(Err(Failure::new(INVALID, printable(&error.to_string()))));
                    continue;
                }
            };
            let within = input.strip_prefix(root).ok().filter(|_| input != *root).or(input.file_name().map(Path::new));
            let mut output = folder.join(within.unwrap_or(&input));
            if as_text || !Format::is_archive(&head(&input)) {
                output.set_extension(if as_text { "ll" } else { "bc" });
            }
            jobs.push(match taken.insert(output.clone()) {
                true => Ok(Job { input, output }),
                false => Err(Failure::new(
                    INVALID,
                    format_args!("{}: an earlier input goes to {} too", output::shown(&input), output::shown(&output)),
                )),
            });
        }
    }
    jobs
}

fn run(job: &Job, options: &Options) -> Result<Outcome, Failure> {
    InputFile::process(&job.input, options, |file| {
        let (translated, outcome) = file.input().translate(options)?;
        job.output.parent().map_or(Ok(()), output::create_folder)?;
        convert::write(&translated, file, &job.output, options.as_text).map(|()| outcome)
    })
}

pub fn convert(command: &Convert, options: &Options, folder: &Path, quiet: bool) -> Result<(), Failure> {
    if command.inputs.iter().any(|input| output::is_standard(input)) {
        return Err(Failure::new(USAGE, "standard input has no name to give a file in --out-dir; use -o"));
    }
    let jobs = plan(command, options.as_text, folder);
    if jobs.is_empty() {
        return Err(Failure::new(INVALID, "the folder holds no bitcode, .ll files or archives"));
    }
    // The crates for progress bars link the maths library, which adds 0.1 ms to every start of the command.
    let (shows_progress, total, done) = (!quiet && io::stderr().is_terminal(), jobs.len(), AtomicUsize::new(0));
    let show = |line: String| _ = shows_progress.then(|| write!(io::stderr().lock(), "\r{line:24}\r"));
    let count = || show(format!("{} of {total}", done.fetch_add(1, Ordering::Relaxed) + 1));
    let results = parallel::map(jobs, |job| {
        let result = job.and_then(|job| run(&job, options));
        count();
        result
    });
    show(String::new());

    for result in &results {
        match result {
            Ok(outcome) => convert::tell_summary(outcome, quiet),
            Err(failure) => output::tell(&failure.message),
        }
    }
    convert::write_report(command.report.as_deref(), options.target, results.iter().flatten())?;
    let statuses: Vec<u8> = results.iter().filter_map(|result| Some(result.as_ref().err()?.status)).collect();
    if !quiet {
        let lossy = results.iter().flatten().filter(|outcome| !outcome.report.losses().is_empty()).count();
        let failed = statuses.len();
        output::tell(format_args!(
            "translated {} of {total} files, {lossy} with losses; {failed} failed",
            total - failed
        ));
    }
    Failure::worst_of(statuses)
}
