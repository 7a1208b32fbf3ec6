//! The commands. They are in the library so that the Python package can hold them too. Only they touch files.

#[cfg(target_os = "linux")]
pub mod allocator;
mod arguments;
mod batch;
pub mod bcinfo;
mod bytes;
mod check;
mod convert;
mod failure;
mod files;
mod input;
mod link;
mod mirror;
mod output;
mod packing;
mod placement;
mod replacement;
#[cfg(unix)]
mod signals;

use std::ffi::OsString;
use std::path::Path;

use clap::{CommandFactory, Parser};

use arguments::{Arguments, Command, Info, Source};
use failure::Failure;
pub use input::members_beside;
use input::told;

fn dump(source: &Source) -> Result<(), Failure> {
    source.process(|file, options| {
        let input = file.input();
        crate::Error::check_format(input.bytes).map_err(|error| input.blame(error))?;
        let is_container = matches!(crate::Format::of(input.bytes), crate::Format::Container(_));
        let is_bare = !is_container && options.member.is_none();
        let bytes = if is_bare { input.bytes.into() } else { told(input.part(options)?).bytes };
        let mut damage = Ok(());
        output::write(Path::new("-"), |out| {
            crate::dump(&bytes, out).or_else(|error| error.downcast().map(|error| damage = Err(input.blame(error))))
        })?;
        Ok(damage?)
    })
}

fn info(command: &Info) -> Result<(), Failure> {
    let info = command.source.process(|file, options| Ok(file.input().describe(options)?))?;
    info.messages().lines().for_each(output::tell);
    output::print(&if command.json { info.json() } else { info.to_string() })?;
    Failure::worst_of(info.errors().iter().map(crate::Error::status))
}

fn run(arguments: &Arguments) -> Result<u8, Failure> {
    let done = match &arguments.command {
        Command::Link(link) => return link::link(&link.command[0], &link.command[1..], link.to, arguments.quiet),
        Command::Convert(command) => convert::convert(command, arguments.quiet),
        Command::Dis(command) => convert::disassemble(command),
        Command::As(command) => convert::assemble(command, arguments.quiet),
        Command::Check(command) => check::check(command, arguments.quiet),
        Command::Info(command) => info(command),
        Command::Dump(source) => dump(source),
        Command::Extract(command) => packing::extract(command, arguments.quiet),
        Command::Wrap(command) => packing::wrap(command),
        Command::Unwrap(command) => packing::unwrap(command),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "llconv", &mut script);
            output::print(&String::from_utf8_lossy(&script))
        }
    };
    done.map(|()| 0)
}

/// Runs `llconv`, and gives its exit status. The first argument is the program's name.
pub fn main(arguments: Vec<OsString>) -> u8 {
    let outcome = match arguments.split_first() {
        Some((program, rest)) if link::is_linker_name(program.as_ref()) => link::as_linker(rest),
        _ => {
            let arguments = Arguments::parse_from(arguments);
            llconv_ir::threads::limit_and_place(arguments.jobs, placement::start_elsewhere, || run(&arguments))
        }
    };
    outcome.unwrap_or_else(|failure| {
        if !failure.message.is_empty() {
            output::tell(failure.message);
        }
        failure.status
    })
}
