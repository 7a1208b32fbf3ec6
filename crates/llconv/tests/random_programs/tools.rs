//! Finds the programs that a trial needs, and runs them within limits.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};
use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use llconv_ir::Release;
use rustix::process::{Pid, Resource, Rlimit, Signal, prlimit};
use tempfile::TempDir;

/// Limits are in seconds of the processor, so that a busy machine gives the same verdicts.
pub const TOOL_SECONDS: u64 = 3;
const MEMORY_BYTES: u64 = 4 << 30;

pub struct Tools {
    folders: Vec<(Release, PathBuf)>,
    llconv: PathBuf,
}

pub struct Failure {
    pub tool: String,
    pub status: Option<i32>,
    pub is_timeout: bool,
    /// The first line of its complaint.
    pub words: String,
}

pub struct Printed {
    pub output: String,
    pub messages: String,
}

/// A folder for the files of one trial, in which its commands run.
pub struct Scratch<'t> {
    pub tools: &'t Tools,
    folder: TempDir,
}

impl Display for Failure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.tool, if self.is_timeout { "it does not end" } else { &self.words })
    }
}

impl Tools {
    pub fn new(folders: &[PathBuf], llconv: &Path) -> Result<Tools, String> {
        let absolute = |path: &Path| fs::canonicalize(path).map_err(|error| format!("{}: {error}", path.display()));
        let identify = |folder: &PathBuf| {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            let release = name.rsplit('-').next().and_then(Release::from_version);
            Ok((release.ok_or(format!("{} is not named after a release", folder.display()))?, absolute(folder)?))
        };
        Ok(Tools { folders: folders.iter().map(identify).collect::<Result<_, String>>()?, llconv: absolute(llconv)? })
    }

    /// The flags that give another process the same tools.
    pub fn flags(&self) -> impl Iterator<Item = &Path> {
        let folders = self.folders.iter().map(|(_, folder)| folder.as_path());
        [Path::new("--llconv"), &self.llconv, Path::new("--llvm")].into_iter().chain(folders)
    }

    pub fn find(&self, release: Release, tool: &str) -> Option<PathBuf> {
        let folders = self.folders.iter().filter(|(other, _)| *other == release);
        folders.map(|(_, folder)| folder.join("bin").join(tool)).find(|path| path.exists())
    }

    /// Oldest first.
    pub fn releases_with(&self, tools: &[&str]) -> Vec<Release> {
        let releases: BTreeSet<Release> = self.folders.iter().map(|&(release, _)| release).collect();
        releases.into_iter().filter(|&release| tools.iter().all(|tool| self.find(release, tool).is_some())).collect()
    }

    pub fn scratch(&self) -> Scratch<'_> {
        Scratch { tools: self, folder: TempDir::with_prefix("llconv-trial").unwrap() }
    }
}

impl Scratch<'_> {
    /// An absolute name stays as it is.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        path::absolute(self.folder.path().join(name)).unwrap()
    }

    pub fn run(&self, name: &str, command: &mut Command, seconds: u64) -> Result<Printed, Failure> {
        let failure = |status, is_timeout, words| Failure { tool: name.to_owned(), status, is_timeout, words };
        command.current_dir(self.folder.path()).env("LLVM_DISABLE_SYMBOLIZATION", "1");
        let child = command.stderr(Stdio::piped()).spawn();
        let child = child.map_err(|error| failure(None, false, error.to_string()))?;
        for (resource, most) in [(Resource::Cpu, seconds), (Resource::Data, MEMORY_BYTES), (Resource::Core, 0)] {
            // It may have ended already.
            _ = prlimit(Some(Pid::from_child(&child)), resource, Rlimit { current: Some(most), maximum: Some(most) });
        }
        let ended = child.wait_with_output().unwrap();
        let [output, messages] = [ended.stdout, ended.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        if ended.status.success() {
            return Ok(Printed { output, messages });
        }
        let is_news = |line: &&str| !["PLEASE ", "Stack dump", "0.", "1."].iter().any(|start| line.starts_with(start));
        let words = messages.lines().find(is_news).map_or(ended.status.to_string(), |line| line.trim().to_owned());
        Err(failure(ended.status.code(), ended.status.signal() == Some(Signal::KILL.as_raw()), words))
    }

    /// Gives one of a release's tools the file `input`, and has it write `output`.
    pub fn llvm(
        &self,
        release: Release,
        tool: &str,
        flags: &[&str],
        input: &Path,
        output: &str,
    ) -> Result<PathBuf, Failure> {
        let mut command =
            Command::new(self.tools.find(release, tool).unwrap_or_else(|| format!("{tool}-{release}").into()));
        command.args(flags).stdin(File::open(input).unwrap()).stdout(File::create(self.path(output)).unwrap());
        self.run(&format!("{tool} {release}"), &mut command, TOOL_SECONDS).map(|_| self.path(output))
    }

    pub fn llconv(&self) -> Command {
        Command::new(&self.tools.llconv)
    }

    /// Compiles a module, and returns what it prints.
    pub fn execute(&self, release: Release, level: &str, module: &Path) -> Result<String, Failure> {
        self.llvm(release, "llc", &[level, "-relocation-model=pic", "-filetype=obj"], module, "program.o")?;
        let mut linker = Command::new("c++");
        linker.args(["-fuse-ld=gold", "-no-pie", "-o", "program", "program.o", "-Wl,--as-needed", "-latomic"]);
        self.run("the linker", &mut linker, TOOL_SECONDS)?;
        self.run("the program", Command::new(self.path("program")).stdout(Stdio::piped()), 1)
            .map(|printed| printed.output)
    }
}
