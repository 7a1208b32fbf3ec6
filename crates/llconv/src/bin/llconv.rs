//! The `llconv` command.

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: llconv::internal::Allocator = llconv::internal::Allocator;

fn main() -> std::process::ExitCode {
    llconv::internal::run_llconv(std::env::args_os().collect()).into()
}
