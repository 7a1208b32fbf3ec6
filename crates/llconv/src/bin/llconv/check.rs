//! `check`.

use llconv::Options;
use rayon::prelude::*;

use crate::arguments::{Check, Reading};
use crate::convert::{self, Translated};
use crate::failure::Failure;
use crate::input::{Input, Part};
use crate::losses::{self, Outcome};
use crate::output;

/// Translates and encodes, since either may refuse.
fn rehearse(translation: Result<(Translated, Outcome), Failure>) -> Result<Outcome, Failure> {
    let (translated, outcome) = translation?;
    if let Translated::Module(module) = translated {
        module.to_bitcode().map_err(|error| Failure::about(&outcome.name, &[], &error))?;
    }
    Ok(outcome)
}

fn verify(part: &Part<'_>, reading: &Reading) -> Result<String, Failure> {
    let module = part.read(reading)?;
    module.verify().map_err(|error| part.failure(&error))?;
    let guess = if module.release_is_guessed() { " (a guess)" } else { "" };
    Ok(format!("{}: valid LLVM {}{guess}\n", part.label, module.release()))
}

fn rehearse_all(input: &Input, reading: &Reading, options: &Options) -> Result<Vec<Result<Outcome, Failure>>, Failure> {
    if convert::is_translated_whole(input, reading, false) {
        return Ok(vec![rehearse(convert::translate(input, reading, options, false))]);
    }
    let rehearse_part = |part: &Part<'_>| rehearse(convert::translate_module(part, part.read(reading)?, options));
    Ok(each(&input.parts(reading)?, rehearse_part))
}

/// One module is not worth starting threads for.
pub fn each<T: Send>(parts: &[Part<'_>], work: impl Fn(&Part<'_>) -> T + Send + Sync) -> Vec<T> {
    if parts.len() > 1 { parts.par_iter().map(work).collect() } else { parts.iter().map(work).collect() }
}

pub fn check(command: &Check, quiet: bool) -> Result<(), Failure> {
    let (input, reading) = (Input::open(&command.source.input)?, &command.source.reading);
    let verdicts = match command.to {
        None => each(&input.parts(reading)?, |part| verify(part, reading)),
        Some(target) => {
            let outcomes = rehearse_all(&input, reading, &convert::options(target, &command.translation)?)?;
            losses::write_report(command.translation.report.as_deref(), target, outcomes.iter().flatten())?;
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
            Err(failure) => output::tell(&failure.message),
        }
    }
    Failure::worst_of(verdicts.iter().filter_map(|verdict| Some(verdict.as_ref().err()?.status)))
}
