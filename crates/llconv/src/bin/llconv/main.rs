//! The `llconv` command.

mod arguments;
mod convert;
mod failure;
mod files;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

use arguments::{Arguments, Command};
use failure::{Failure, INVALID};
use files::Input;

fn run(arguments: &Arguments) -> Result<(), Failure> {
    if let Some(jobs) = arguments.jobs {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.get());
        pool.build_global().map_err(|error| Failure::new(INVALID, error))?;
    }
    match &arguments.command {
        Command::Convert(command) => convert::convert(command, arguments.quiet),
        Command::Dis(command) => convert::disassemble(command),
        Command::As(command) => convert::assemble(command),
        Command::Dump(source) => {
            let input = Input::open(&source.input)?;
            files::write(Path::new("-"), |out| llconv::dump(&input.bytes, out))
        }
    }
}

fn main() -> ExitCode {
    let Err(failure) = run(&Arguments::parse()) else { return ExitCode::SUCCESS };
    if !failure.message.is_empty() {
        eprintln!("{}", failure.message);
    }
    ExitCode::from(failure.status)
}
