//! `convert`, as a host calls it: it gives what the command does, within the limits that it is set.

use std::fs;
use std::time::Duration;

use llconv::{Error, ErrorKind, Options, convert};

use crate::command_line::archive;
use crate::common::fixture;
use crate::scratch::Scratch;

fn options(flags: &str) -> Options {
    Options::from_flags(flags.split(' '), |path| fs::read(path)).unwrap()
}

#[test]
fn the_library_gives_the_commands_bytes_and_words() {
    let (scratch, module) = (Scratch::new(), fs::read(fixture("programs/c_features.O2g@23.bc")).unwrap());
    let library = archive(&[("one.o", module.clone()), ("two.o", module.clone())]);
    let cases: [(&[u8], &str); 8] = [
        (&module, "--to=7"),
        (&module, "--to 14 -S --strip-debug"),
        (&module, "--to=14 --strict"),
        (&module[..999], "--to=14"),
        (b"\xef\xbb\xbf; \xc3\xa9\r\n@g = oops", "--to=14"),
        (&library, "--to=14"),
        (&library, "--to=14 -S"),
        (&library, "--to=14 --member two.o"),
    ];
    for (input, flags) in cases {
        scratch.write("in", input);
        let converted = convert(input, &options(&format!("{flags} --name=in")));
        let status = converted.as_ref().map_or_else(Error::status, |_| 0);
        let told = scratch.expect(status.into(), &format!("llconv convert in {flags} -o out --report report")).stderr;
        match converted {
            Ok(converted) => {
                assert!(converted.bytes() == scratch.read("out"), "{flags}");
                assert_eq!(converted.report_json().as_bytes(), scratch.read("report"));
                assert_eq!(converted.summary(), told.trim_end());
            }
            Err(error) => assert_eq!(error.diagnostic(), told.trim_end()),
        }
    }
    let info = llconv::info(&library, &options("--name=in")).unwrap();
    assert_eq!(info.json(), scratch.expect(0, "llconv info in --json").stdout);
}

#[test]
fn a_timeout_ends_the_call_and_no_later_one() {
    let (scratch, module) = (Scratch::new(), fs::read(fixture("programs/c_features.O2g@23.bc")).unwrap());
    for input in
        [&module, &archive(&[("one.o", module.clone()), ("two.o", module.clone())]), &b"@g = global i8 0".to_vec()]
    {
        let mut options = options("--timeout=0 -j2");
        let error = convert(input, &options).unwrap_err();
        assert_eq!((error.kind(), error.code()), (ErrorKind::Input, "timeout"));
        for timeout in [None, Some(Duration::from_secs(3600)), Some(Duration::MAX)] {
            options.timeout = timeout;
            convert(input, &options).unwrap();
        }
        scratch.write("in", input);
        for command in ["convert in -o out", "dis in -o out", "check in", "check in --to all", "info in"] {
            let member = if input.starts_with(b"!<arch>") { "--member one.o" } else { "" };
            let told = scratch.expect(1, format!("llconv {command} --timeout 0 {member}").trim_end()).stderr;
            assert_eq!(told, "error: in: it takes longer than the timeout of 0 s [timeout]\n");
        }
    }
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1, "nothing is written");
}

#[test]
fn one_allowance_serves_all_members_of_a_container() {
    let source =
        b"define <64 x i32> @f(<64 x i32> %v) {\n%r = call <64 x i32> @llvm.sadd.sat(<64 x i32> %v, <64 x i32> %v)
        %s = call i32 @llvm.vector.reduce.add(<64 x i32> %r)\nret <64 x i32> %r\n}";
    let member = convert(source, &options("--from=22 --to=22")).unwrap().into_bytes();
    let overgrows = |input: &[u8], flags: &str| convert(input, &options(flags)).err().map(|error| error.diagnostic());
    let limits = (0..24).map(|power| format!("--to=4 --max-growth={}", 1 << power));
    let enough =
        limits.into_iter().find(|flags| overgrows(&archive(&[("m.o", member.clone())]), flags).is_none()).unwrap();
    assert!(overgrows(&member, "--to=4 --max-growth=0").unwrap().contains("grows past the limit"));

    let many = archive(&vec![("m.o", member); 16]);
    let [alone, together] = ["-j1", "-j3"].map(|jobs| overgrows(&many, &format!("{enough} {jobs}")).unwrap());
    assert!(alone == together && alone.contains("with all that it holds, the input grows past the limit"), "{alone}");
    assert_eq!(overgrows(&many, "--to=4"), None);
}

#[test]
fn flags_that_only_the_command_has_are_usage_errors() {
    for flags in ["-o x", "--report=x", "--help", "in.bc", "--timeout=-1", "--timeout=nan", "-j0"] {
        let error = Options::from_flags(flags.split(' '), |path| fs::read(path)).unwrap_err();
        assert!(error.kind() == ErrorKind::Usage && !error.message().contains("Usage:"), "{error}");
    }
}
