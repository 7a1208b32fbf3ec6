//! A folder to run the binaries in.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

pub struct Scratch(tempfile::TempDir);

#[derive(Debug)]
pub struct Finished {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Scratch {
        Scratch(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// A command line that starts with `llconv` or `bcinfo`.
    pub fn command(&self, line: &str) -> Command {
        let (program, arguments) = line.split_once(' ').unwrap_or((line, ""));
        let program = if program == "bcinfo" { env!("CARGO_BIN_EXE_bcinfo") } else { env!("CARGO_BIN_EXE_llconv") };
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command
    }

    pub fn run(&self, line: &str) -> Finished {
        let output = self.command(line).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Finished { status: output.status.code().expect(line), stdout, stderr }
    }

    /// As `run`, for a command that must end with `status`.
    #[track_caller]
    pub fn expect(&self, status: i32, line: &str) -> Finished {
        let finished = self.run(line);
        assert_eq!(finished.status, status, "{line}: {}", finished.stderr);
        finished
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.expect(0, line).stdout).unwrap()
    }
}
