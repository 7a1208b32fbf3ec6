//! The `bcinfo` command.

fn main() -> std::process::ExitCode {
    llconv::internal::run_bcinfo(std::env::args_os().collect()).into()
}
