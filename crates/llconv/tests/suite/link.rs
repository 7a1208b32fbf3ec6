//! `llconv link`, with scripts for linkers. `.ci/link` has the real ones.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use crate::containers::{archive, assembled, releases, sample};
use crate::scratch::Scratch;

/// Prints its arguments and those of response files, and saves the temporary folder.
const PRINTING: &str = r#"

rm -rf saved; cp -r tmp saved
for word; do case $word in @*) tr '\n' ' ' < "${word#@}";; *) printf '%s ' "$word";; esac; done"#;

fn with_inputs() -> Scratch {
    let (scratch, new) = (Scratch::new(), sample("linux.bc"));
    for name in ["new.o", "a b.o"] {
        scratch.write(name, &new);
    }
    for name in ["lib/libnew.a", "lib/libboth.a", "lib/new.lib"] {
        scratch.write(name, archive(&[("new.o", &new)]));
    }
    scratch.write("lib/libboth.so", "\0");
    scratch.write("fat.o", sample("elf.o"));
    scratch.expect(0, "llconv convert new.o --to 12 -o old.o");
    fs::create_dir(scratch.path("tmp")).unwrap();
    scratch
}

/// `sh` reads the script, since a file that was just written may still be open in another test's child.
fn command(scratch: &Scratch, flags: &str, script: &str, arguments: &str) -> Command {
    scratch.write("linker", script);
    let mut command = scratch.command(&format!("llconv link {flags} -- sh linker {arguments}"));
    command.env("TMPDIR", scratch.path("tmp")).env_remove("LLCONV_TO");
    command
}

/// What the linker is given, with `*` for a copy's folder.
fn linked(scratch: &Scratch, arguments: &str) -> String {
    let output = command(scratch, "--to 14", PRINTING, arguments).output().unwrap();
    assert!(output.status.success() && is_tidy(scratch), "{}", String::from_utf8_lossy(&output.stderr));
    masked(scratch, &output.stdout)
}

fn masked(scratch: &Scratch, text: &[u8]) -> String {
    let text = String::from_utf8_lossy(text);
    let mut pieces =
        text.trim_end().split(scratch.path("tmp/").to_str().unwrap()).map(str::to_owned).collect::<Vec<_>>();
    pieces[1..].iter_mut().for_each(|piece| {
        *piece = piece.split_once('/').unwrap().1.trim_start_matches(char::is_alphanumeric).to_owned()
    });
    pieces.join("*")
}

fn is_tidy(scratch: &Scratch) -> bool {
    fs::read_dir(scratch.path("tmp")).unwrap().next().is_none()
}

/// The last file of this name that the linker saw in the temporary folder.
fn saved(scratch: &Scratch, name: &str) -> Vec<u8> {
    let entries = walkdir::WalkDir::new(scratch.path("saved")).sort_by_file_name().into_iter().map(Result::unwrap);
    fs::read(entries.filter(|entry| entry.file_name() == name).last().unwrap().path()).unwrap()
}

#[test]
fn only_inputs_that_are_too_new_are_replaced() {
    let scratch = with_inputs();
    assert_eq!(linked(&scratch, "old.o fat.o new.o absent.o -o new.o"), "old.o fat.o */new.o absent.o -o new.o");
    assert_eq!(releases(&saved(&scratch, "new.o")), ["14"]);
    assert_eq!(linked(&scratch, "-b binary new.o --format=elf new.o"), "-b binary new.o --format=elf */new.o");
    assert_eq!(linked(&scratch, "-plugin LLVMgold.so fat.o"), "-plugin LLVMgold.so */fat.o");
}

#[test]
fn libraries_are_found_as_each_linker_finds_them() {
    let scratch = with_inputs();
    for (given, expected) in [
        ("-l new -Llib", "*/lib/libnew.a -Llib"),
        ("--sysroot=. -L=/lib --library=new", "--sysroot=. -L=/lib */lib/libnew.a"),
        (
            "-Llib --push-state -Bstatic -lboth --pop-state -lboth",
            "-Llib --push-state -Bstatic */lib/libboth.a --pop-state -lboth",
        ),
        ("-m i386pep -Llib -lboth -l:new.lib", "-m i386pep -Llib */lib/libboth.a */lib/new.lib"),
        (
            "/out:a /LIBPATH:lib new.lib -wholearchive:new.lib",
            "/out:a /LIBPATH:lib */lib/new.lib /wholearchive:*/lib/new.lib",
        ),
        (
            "/out:a /libpath:lib /defaultlib:new",
            "/out:a /libpath:lib /defaultlib:new /nodefaultlib:new.lib */lib/new.lib",
        ),
    ] {
        assert_eq!(linked(&scratch, given), expected);
    }
}

#[test]
fn a_library_that_an_input_asks_for_is_translated() {
    let scratch = with_inputs();
    scratch.write("asking.o", assembled("!llvm.linker.options = !{!0}\n!0 = !{!\"/DEFAULTLIB:new.lib\"}"));
    assert!(linked(&scratch, "/out:a /libpath:lib asking.o").ends_with("*/lib/new.lib"));
}

#[test]
fn response_files_and_scripts_are_followed() {
    let scratch = with_inputs();
    scratch.write("outer", "\u{feff}old.o\r\n@inner");
    scratch.write("inner", "'a b.o'");
    assert_eq!(linked(&scratch, "-s @outer"), r#"-s "old.o" "*/a b.o""#);

    scratch.write("lib/libgroup.so", "/* INPUT(new.o) */ GROUP(libboth.so, AS_NEEDED(-lnew) -labsent)");
    assert_eq!(linked(&scratch, "-nostdlib -Llib -lgroup"), "-nostdlib -Llib */lib/libgroup.so");
    let beside = scratch.path("lib").canonicalize().unwrap().join("libboth.so");
    let expected = format!("/* INPUT(new.o) */ GROUP({beside:?}, AS_NEEDED(\"*/lib/libnew.a\") -labsent)");
    assert_eq!(masked(&scratch, &saved(&scratch, "libgroup.so")), expected);
}

#[test]
fn a_dependency_file_names_the_originals() {
    let scratch = with_inputs();
    let script = r#"printf 'exe: \\\n %s\n' "$1" > needs"#;
    assert!(command(&scratch, "--to 14", script, "new.o --dependency-file=needs").status().unwrap().success());
    assert_eq!(scratch.read("needs"), b"exe: \\\n new.o\n");
}

#[test]
fn the_release_is_needed_only_for_bitcode() {
    let scratch = with_inputs();
    let status = |arguments, variable| {
        command(&scratch, "", "exit 7", arguments).env("LLCONV_TO", variable).output().unwrap().status
    };
    assert_eq!(
        [status("fat.o", ""), status("new.o", ""), status("new.o", "14")].map(|status| status.code().unwrap()),
        [7, 2, 7]
    );
}

#[test]
fn signals_go_both_ways_and_leave_nothing_behind() {
    let scratch = with_inputs();
    assert_eq!(command(&scratch, "--to 14", "kill -TERM $$", "new.o").status().unwrap().signal(), Some(15));
    assert!(is_tidy(&scratch));

    let script = "trap 'exit 9' TERM; echo started; while :; do sleep 0.05; done";
    let mut wrapper = command(&scratch, "--to 14", script, "new.o").stdout(Stdio::piped()).spawn().unwrap();
    BufReader::new(wrapper.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    assert!(!is_tidy(&scratch));
    assert!(Command::new("sh").args(["-c", &format!("kill {}", wrapper.id())]).status().unwrap().success());
    assert_eq!(wrapper.wait().unwrap().code(), Some(9));
    assert!(is_tidy(&scratch));
}

#[test]
fn a_copy_has_one_path_in_every_link_and_stays_until_the_last_has_ended() {
    let scratch = with_inputs();
    let mut waiting = command(&scratch, "--to 14", r#"echo "$1"; read -r line; test -s "$1""#, "new.o");
    let mut waiting = waiting.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut first = String::new();
    BufReader::new(waiting.stdout.take().unwrap()).read_line(&mut first).unwrap();

    scratch.write("other", r#"echo "$2""#);
    let mut other = scratch.command("llconv link --to 14 -- sh other lib/libnew.a new.o -o other.exe");
    assert_eq!(other.env("TMPDIR", scratch.path("tmp")).output().unwrap().stdout, first.as_bytes());
    drop(waiting.stdin.take());
    assert!(waiting.wait().unwrap().success() && is_tidy(&scratch));
}
