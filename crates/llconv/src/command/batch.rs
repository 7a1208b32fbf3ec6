//! `convert` on many inputs.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use llconv_container::Kind;
use llconv_ir::parallel;
use walkdir::WalkDir;

use super::arguments::Convert;
use super::convert;
use super::failure::{Failure, INVALID, USAGE};
use super::files::{self, head};
use super::input::InputFile;
use super::{mirror, output};
use crate::outcome::Outcome;
use crate::printable::printable;
use crate::{Format, Options, Output};

struct Job {
    input: PathBuf,
    output: PathBuf,
    /// What the output is a symbolic link to.
    link: Option<PathBuf>,
}

/// Whether a file that was found in a folder, and not named, is one to translate.
fn looks_like_ir(path: &Path) -> bool {
    let head = head(path);
    path.extension().is_some_and(|extension| extension == "ll" || extension == "bc")
        || matches!(Format::of(&head), Format::Bitcode | Format::WrappedBitcode)
        || Format::is_archive(&head)
}

/// A job for each input and each file of IR within a folder, and a failure for each that cannot be one.
fn plan(command: &Convert, options: &Options, folder: &Path) -> Vec<Result<Job, Failure>> {
    let (as_text, keeps_names) = (options.as_text, command.keep_names);
    let (mut jobs, mut taken, own_folder) = (Vec::new(), HashSet::new(), folder.canonicalize().ok());
    for root in &command.inputs {
        // Outputs of an earlier run are no inputs, unless they are converted in place.
        let is_input = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_type().is_dir() || entry.path().canonicalize().ok() != own_folder
        };
        for entry in WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_input) {
            let input = match entry {
                Ok(entry) if keeps_names && entry.depth() > 0 => entry.into_path(),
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
            let link = (keeps_names && input != *root).then(|| mirror::link_target(&input, root, folder)).flatten();
            let stays = |kind: Kind| kind.is_archive() || (kind.is_holder() && options.output == Output::Container);
            if !keeps_names && (as_text || !Kind::of(&head(&input)).is_some_and(stays)) {
                output.set_extension(if as_text { "ll" } else { "bc" });
            }
            jobs.push(match taken.insert(output.clone()) {
                true => Ok(Job { input, output, link }),
                false if input.is_dir() => continue,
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
        convert::check_not_overwritten(&file, &job.input, &job.output)?;
        let (translated, outcome) = file.input().translate(options)?;
        job.output.parent().map_or(Ok(()), output::create_folder)?;
        convert::write(&translated, file, &job.output, options.as_text).map(|()| outcome)
    })
}

/// None for what is only copied.
fn run_keeping_name(job: &Job, options: &Options) -> Result<Option<Outcome>, Failure> {
    let is_in_place =
        || job.input.parent().zip(job.output.parent()).is_some_and(|(one, other)| files::is_same(one, other));
    match &job.link {
        _ if job.input.is_symlink() && is_in_place() => Ok(None),
        Some(target) => mirror::link(target, &job.output).map(|()| None),
        None if job.input.is_dir() => output::create_folder(&job.output).map(|()| None),
        None if job.input.exists() && !job.input.is_file() => Ok(None),
        None => mirror::file(&job.input, &job.output, options),
    }
}

pub fn convert(command: &Convert, options: &Options, folder: &Path, quiet: bool) -> Result<(), Failure> {
    if command.inputs.iter().any(|input| output::is_standard(input)) {
        return Err(Failure::new(USAGE, "standard input has no name to give a file in --out-dir; use -o"));
    }
    let jobs = plan(command, options, folder);
    if jobs.is_empty() {
        return Err(Failure::new(INVALID, "the folder holds no bitcode, .ll files or archives"));
    }
    // The crates for progress bars link the maths library, which adds 0.1 ms to every start of the command.
    let (shows_progress, total, done) = (!quiet && io::stderr().is_terminal(), jobs.len(), AtomicUsize::new(0));
    let show = |line: String| _ = shows_progress.then(|| write!(io::stderr().lock(), "\r{line:24}\r"));
    let count = || show(format!("{} of {total}", done.fetch_add(1, Ordering::Relaxed) + 1));
    let results = parallel::map(jobs, |job| {
        let result = job.and_then(|job| match command.keep_names {
            true => run_keeping_name(&job, options),
            false => run(&job, options).map(Some),
        });
        count();
        result
    });
    show(String::new());
    let results: Vec<_> = results.into_iter().filter_map(Result::transpose).collect();
    let (copied, total) = (total - results.len(), results.len());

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
        let (failed, copies) = (statuses.len(), command.keep_names.then(|| format!("; copied {copied} others")));
        output::tell(format_args!(
            "translated {} of {total} files, {lossy} with losses; {failed} failed{}",
            total - failed,
            copies.unwrap_or_default()
        ));
    }
    Failure::worst_of(statuses)
}
