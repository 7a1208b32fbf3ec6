//! The `llconv` command.

mod arguments;
mod batch;
mod bytes;
mod check;
mod convert;
mod failure;
#[path = "../common/files.rs"]
mod files;
mod info;
mod input;
mod losses;
mod output;
mod packing;
#[path = "../../printable.rs"]
mod printable;
mod threads;

use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use arguments::{Arguments, Command, Source};
use failure::{Failure, INVALID};
use input::Input;

fn dump(source: &Source) -> Result<(), Failure> {
    let input = Input::open(&source.input)?;
    let is_bare =
        !matches!(llconv::Format::of(&input.bytes), llconv::Format::Container(_)) && source.reading.member.is_none();
    let bytes = if is_bare { input.bytes[..].into() } else { input.part(&source.reading)?.bytes };
    let mut damage = Ok(());
    output::write(Path::new("-"), |out| {
        llconv::dump(&bytes, out).or_else(|error| error.downcast().map(|error| damage = Err(input.failure(&error))))
    })?;
    damage
}

fn run(arguments: &Arguments) -> Result<(), Failure> {
    // Only an unoptimised build needs more stack than threads have by default.
    if arguments.jobs.is_some() || cfg!(debug_assertions) {
        threads::start(arguments.jobs).map_err(|error| Failure::new(INVALID, error))?;
    }
    match &arguments.command {
        Command::Convert(command) => convert::convert(command, arguments.quiet),
        Command::Dis(command) => convert::disassemble(command),
        Command::As(command) => convert::assemble(command, arguments.quiet),
        Command::Check(command) => check::check(command, arguments.quiet),
        Command::Info(command) => info::info(command),
        Command::Dump(source) => dump(source),
        Command::Extract(command) => packing::extract(command, arguments.quiet),
        Command::Wrap(command) => packing::wrap(command),
        Command::Unwrap(command) => packing::unwrap(command),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "llconv", &mut script);
            output::print(&String::from_utf8_lossy(&script))
        }
    }
}

fn main() -> ExitCode {
    let Err(failure) = run(&Arguments::parse()) else { return ExitCode::SUCCESS };
    if !failure.message.is_empty() {
        output::tell(failure.message);
    }
    ExitCode::from(failure.status)
}
