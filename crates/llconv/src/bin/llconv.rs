//! The `llconv` command.

fn main() -> std::process::ExitCode {
    llconv::internal::run_llconv(std::env::args_os().collect()).into()
}
