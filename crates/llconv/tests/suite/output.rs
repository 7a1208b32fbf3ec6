//! Output files are whole or untouched, wherever they are.

#![cfg(unix)]

use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use crate::common::fixture;
use crate::scratch::Scratch;

/// Its text is larger than a pipe's buffer.
fn with_input() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("in.bc", fs::read(fixture("printed/macos@21.bc")).unwrap());
    scratch
}

/// Runs a command that can write only the first blocks of a file, and then is killed, or else gets an error.
fn run_out_of_room(scratch: &Scratch, line: &str, is_killed: bool) -> Option<i32> {
    let script = format!("{} ulimit -c 0; ulimit -f 4; exec \"$@\"", if is_killed { "" } else { "trap '' XFSZ;" });
    let inner = scratch.command(line);
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, "sh"]).arg(inner.get_program()).args(inner.get_args()).current_dir(scratch.path(""));
    shell.output().unwrap().status.code()
}

#[test]
fn a_full_disk_or_a_kill_leaves_the_old_file_whole() {
    let scratch = with_input();
    scratch.write("in.ll", "precious");
    let original = scratch.read("in.bc");
    for (line, status) in [("llconv dis in.bc", 1), ("llconv convert in.bc -o in.bc", 1), ("bcinfo in.bc", 5)] {
        assert_eq!(run_out_of_room(&scratch, line, false), Some(status), "{line}");
    }
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 2, "no temporary file is left");
    for line in ["llconv dis in.bc", "llconv convert in.bc -o in.bc", "bcinfo in.bc"] {
        assert_eq!(run_out_of_room(&scratch, line, true), None, "{line}");
    }
    assert!(scratch.read("in.ll") == b"precious" && scratch.read("in.bc") == original);
}

#[test]
fn a_file_converts_in_place_and_keeps_its_permissions() {
    let scratch = with_input();
    let mode = |name: &str| fs::metadata(scratch.path(name)).unwrap().permissions().mode() & 0o777;
    scratch.expect(0, "llconv convert in.bc -o new.bc");
    assert_eq!(mode("new.bc"), mode("in.bc"));
    fs::set_permissions(scratch.path("in.bc"), Permissions::from_mode(0o750)).unwrap();
    scratch.expect(0, "llconv convert in.bc -o in.bc");
    assert!(scratch.read("in.bc") == scratch.read("new.bc") && mode("in.bc") == 0o750);
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 2, "the old file is gone");
}

#[test]
fn a_large_file_replaces_another_whole() {
    let scratch = with_input();
    scratch.write("large.ll", format!("@g = global [5000000 x i8] c\"{}\"", "0123456789".repeat(500_000)));
    scratch.expect(0, "llconv convert large.ll -o new.ll");
    scratch.write("old.ll", "old");
    scratch.expect(0, "llconv convert large.ll -o old.ll");
    assert!(scratch.read("old.ll") == scratch.read("new.ll") && scratch.read("old.ll").len() > 5_000_000);
}

#[test]
fn output_goes_through_a_link() {
    let scratch = with_input();
    scratch.write("folder/old.ll", "old");
    for target in ["old.ll", "absent.ll"] {
        let link = format!("folder/to-{target}");
        symlink(target, scratch.path(&link)).unwrap();
        scratch.expect(0, &format!("llconv dis in.bc -o {link}"));
        assert!(scratch.path(&link).is_symlink() && scratch.read(&format!("folder/{target}")).starts_with(b"; Module"));
    }
    symlink("circle", scratch.path("circle")).unwrap();
    scratch.expect(1, "llconv dis in.bc -o circle");
}

#[test]
fn devices_are_written_to_and_not_replaced() {
    let scratch = with_input();
    scratch.expect(0, "llconv convert in.bc -o /dev/null");
    assert!(!fs::metadata("/dev/null").unwrap().is_file());

    scratch.write("log", "before\n");
    let log = File::options().append(true).open(scratch.path("log")).unwrap();
    assert!(scratch.command("llconv dis in.bc -o /dev/fd/1").stdout(log).status().unwrap().success());
    assert!(scratch.read("log").starts_with(b"before\n; ModuleID"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let scratch = with_input();
    for line in
        ["llconv dis in.bc -o -", "llconv dump in.bc", "llconv info in.bc", "llconv check in.bc", "bcinfo in.bc"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut child = scratch.command(line).stdout(writer).stderr(Stdio::piped()).spawn().unwrap();
        let mut told = String::new();
        child.stderr.take().unwrap().read_to_string(&mut told).unwrap();
        assert_eq!((child.wait().unwrap().code(), &*told), (Some(0), ""), "{line}");
    }
}

/// Returns the signal that ended it, or None if it was done before this one came.
fn signal_while_writing(scratch: &Scratch, signal: &str) -> Option<i32> {
    let is_writing = || fs::read_dir(scratch.path("")).unwrap().count() > 2;
    scratch.write("out.ll", "precious");
    let mut command = scratch.command("llconv dis large.ll -o out.ll").spawn().unwrap();
    while !is_writing() && command.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    if command.try_wait().unwrap().is_none() {
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", command.id())]).status().unwrap();
    }
    let ended_by = command.wait().unwrap().signal();
    assert!(!is_writing(), "a temporary file is left");
    ended_by.filter(|_| scratch.read("out.ll") == b"precious")
}

#[test]
fn a_request_to_end_removes_the_unfinished_file() {
    let scratch = Scratch::new();
    let store = format!("store [2000 x i32] [{}i32 1], ptr %p\n", "i32 7, ".repeat(1999));
    scratch.write("large.ll", format!("define void @f(ptr %p) {{\n{}ret void\n}}", store.repeat(100)));
    assert_eq!((0..50).find_map(|_| signal_while_writing(&scratch, "TERM")), Some(15));
}
