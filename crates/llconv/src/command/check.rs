//! `check`.

use llconv_ir::parallel;

use super::arguments::{Check, Targets};
use super::failure::{Failure, REFUSED, USAGE};
use super::input::{self, InputFile, told};
use super::{convert, output};
use crate::convert::Translated;
use crate::input::{Input, Part};
use crate::outcome::Outcome;
use crate::{Error, Options, Release, Target};

/// Translates and encodes, since either may refuse.
fn rehearse(translation: Result<(Translated, Outcome), Error>) -> Result<Outcome, Error> {
    let (translated, outcome) = translation?;
    if let Translated::Module(module) = translated {
        module.to_bitcode().map_err(|error| error.about(&outcome.name, &[]))?;
    }
    Ok(outcome)
}

fn verify(part: &Part<'_>, options: &Options) -> Result<String, Error> {
    let module = part.read(options)?;
    module.verify().map_err(|error| part.blame(error))?;
    let guess = if module.release_is_guessed() { " (a guess)" } else { "" };
    Ok(format!("{}: valid LLVM {}{guess}\n", part.label, module.release()))
}

fn rehearse_all(input: Input<'_>, options: &Options) -> Result<Vec<Result<Outcome, Error>>, Failure> {
    if input.is_translated_whole(options) {
        return Ok(vec![rehearse(input.translate(options))]);
    }
    Ok(parallel::map(told(input.parts(options)?), |part| rehearse(part.translate(options))))
}

fn survey(command: &Check, targets: &[Target], quiet: bool) -> Result<(), Failure> {
    if command.report.is_some() {
        return Err(Failure::new(USAGE, "--report is for one target; with --to all, use --json"));
    }
    let options = command.translation.options(targets[0], &command.source.reading, &mut input::read)?;
    let survey_file = |file: InputFile| Ok(told(file.input().survey(targets, &options, &|_, _| ())?));
    let survey = InputFile::process(&command.source.input, &options, survey_file)?;
    if command.json {
        output::print(&survey.json())?;
    } else if !quiet {
        output::print(&survey.to_string())?;
    }
    Failure::worst_of(survey.is_refused().then_some(REFUSED))
}

pub fn check(command: &Check, quiet: bool) -> Result<(), Failure> {
    let verdicts = match command.to {
        None => command.source.process(|file, options| {
            Ok(parallel::map(told(file.input().parts(options)?), |part| verify(&part, options)))
        })?,
        Some(Targets::AllReleases) => return survey(command, &Vec::from_iter(Release::all().map(Target::from)), quiet),
        Some(Targets::One(target)) if command.json => return survey(command, &[target], quiet),
        Some(Targets::One(target)) => {
            let options = command.translation.options(target, &command.source.reading, &mut input::read)?;
            let rehearse_file = |file: InputFile| rehearse_all(file.input(), &options);
            let outcomes = InputFile::process(&command.source.input, &options, rehearse_file)?;
            convert::write_report(command.report.as_deref(), target, outcomes.iter().flatten())?;
            let verdict = |outcome: Outcome| {
                let losses = if outcome.report.losses().is_empty() { "no losses" } else { "losses" };
                format!("{}: translates to {target} with {losses}\n{}", outcome.name, outcome.listing())
            };
            outcomes.into_iter().map(|outcome| outcome.map(verdict)).collect()
        }
    };
    for verdict in &verdicts {
        match verdict {
            Ok(_) if quiet => {}
            Ok(text) => output::print(text)?,
            Err(error) => output::tell(error.diagnostic()),
        }
    }
    Failure::worst_of(verdicts.iter().filter_map(|verdict| Some(verdict.as_ref().err()?.status())))
}
