//! The flags that make [`Options`]. The command and every binding parse them here, so a new flag goes here alone.

use std::ffi::OsString;
use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, Parser, ValueEnum};

use crate::error::Code;
use crate::guest::supervise;
use crate::input::Input;
use crate::printable::printable;
use crate::{Error, Options, Output, Release, Target};

/// Reads the file that a flag names.
pub type ReadFile<'r> = dyn FnMut(&Path) -> io::Result<Vec<u8>> + 'r;

// Clap would show doc comments on these structs as the help of each command that has them.

// The flags of every command that reads a module.
#[derive(Args)]
pub struct Reading {
    /// The input's release [default: told from the input]
    #[arg(long, value_name = "RELEASE", value_parser = source_release)]
    from: Option<Release>,
    /// Which module of a container, by the name that `info` shows
    #[arg(long, value_name = "NAME")]
    member: Option<String>,
    /// What to call the input in messages, the report and text [default: its path]
    #[arg(long)]
    name: Option<String>,
    /// Give up on an input after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Give up on an input that grows by more than this [default: 128 MiB plus 256 times its size]
    #[arg(long, value_name = "BYTES")]
    max_growth: Option<u64>,
}

/// Snapshots of later releases are read as the latest.
fn source_release(name: &str) -> Result<Release, Error> {
    if llconv_ir::Release::is_after_latest(name) { Ok(Release::LATEST) } else { name.parse() }
}

fn seconds(number: &str) -> Result<Duration, Box<dyn std::error::Error + Send + Sync>> {
    Ok(Duration::try_from_secs_f64(number.parse()?)?)
}

impl Reading {
    pub fn options(&self) -> Options {
        Options {
            from: self.from,
            member: self.member.clone(),
            name: self.name.clone(),
            timeout: self.timeout,
            max_growth: self.max_growth,
            // Only `convert` writes containers. The others speak of each module.
            output: Output::Module,
            ..Options::new(Release::LATEST.into())
        }
    }
}

// The flags of `convert` and of `check --to`.
#[derive(Args)]
pub struct Translation {
    /// Refuse rather than lose anything
    #[arg(long)]
    strict: bool,
    /// Refuse rather than pass anything on with a warning, but let hints be dropped
    #[arg(long)]
    deny_warnings: bool,
    /// Remove all debug info
    #[arg(long)]
    strip_debug: bool,
    /// The kind of pointers, for releases 14 to 16
    #[arg(long)]
    pointers: Option<Pointers>,
    /// Give functions the typed signatures that this module declares for them
    #[arg(long, value_name = "FILE.ll")]
    declare: Option<PathBuf>,
    /// Expand these intrinsics though the target has them, such as 'llvm.smax.*'; may be repeated
    #[arg(long, value_name = "PATTERN")]
    expand: Vec<String>,
    /// Leave these intrinsics alone, for a vendor's fork that has them; may be repeated
    #[arg(long, value_name = "PATTERN")]
    keep: Vec<String>,
    /// For nvvm: the GPU, such as sm_90 [default: sm_75]
    #[arg(long, value_name = "GPU")]
    arch: Option<String>,
    /// For nvvm: the CUDA toolkit, such as 12.9 [default: any from 12.0 that knows the GPU]
    #[arg(long, value_name = "VERSION")]
    cuda: Option<String>,
    /// Replace the target triple
    #[arg(long)]
    triple: Option<String>,
    /// Replace the data layout
    #[arg(long, value_name = "LAYOUT")]
    datalayout: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Pointers {
    Typed,
    Opaque,
}

impl Translation {
    pub fn options(&self, target: Target, reading: &Reading, read: &mut ReadFile<'_>) -> Result<Options, Error> {
        let mut options = reading.options();
        options.target = match (self.arch.as_deref(), self.cuda.as_deref()) {
            (None, None) => target,
            (arch, cuda) if target == Target::nvvm(None, None)? => Target::nvvm(arch, cuda)?,
            _ => return Err(Error::new(Code::Usage, "--arch and --cuda are only for --to nvvm")),
        };
        options.strict = self.strict;
        options.deny_warnings = self.deny_warnings;
        options.strip_debug = self.strip_debug;
        options.pointers = self.pointers.map(|pointers| match pointers {
            Pointers::Typed => crate::Pointers::Typed,
            Pointers::Opaque => crate::Pointers::Opaque,
        });
        options.expand = self.expand.clone();
        options.keep = self.keep.clone();
        options.triple = self.triple.clone();
        options.data_layout = self.datalayout.clone();
        options.declarations = self.declare.as_deref().map(|path| read_declarations(path, read)).transpose()?;
        Ok(options)
    }
}

fn read_declarations(path: &Path, read: &mut ReadFile<'_>) -> Result<crate::Module, Error> {
    let (name, plain) = (path.to_string_lossy(), Options::new(Release::LATEST.into()));
    let bytes = read(path).map_err(|error| Error::new(Code::Unreadable, error).about(&printable(&name), &[]))?;
    let input = Input { name: &name, ..Input::new(&bytes, &plain) };
    supervise(&plain, || input.part(&plain)?.found.read(&plain))?
}

// The flags of `convert` that name no input or output.
#[derive(Args)]
pub struct Conversion {
    #[command(flatten)]
    reading: Reading,
    /// A release (2.7 … 3.9, 4 … 23) or a profile (nvvm, spir, qir-1, qir-2, android-11 … android-24)
    #[arg(long, value_name = "TARGET", default_value = "latest")]
    to: Target,
    /// Write text, as a name that ends in .ll does
    #[arg(short = 'S', long)]
    text: bool,
    #[command(flatten)]
    translation: Translation,
}

impl Conversion {
    pub fn options(&self, read: &mut ReadFile<'_>) -> Result<Options, Error> {
        Ok(Options { as_text: self.text, ..self.translation.options(self.to, &self.reading, read)? })
    }
}

#[derive(Parser)]
#[command(name = "llconv", no_binary_name = true, disable_help_flag = true)]
struct Flags {
    #[command(flatten)]
    conversion: Conversion,
    #[arg(short = 'j', long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[arg(long, default_value = "container")]
    output: Output,
}

impl Options {
    /// The options that these flags of `llconv convert` stand for. `read` gives the file that `--declare` names.
    ///
    /// Those that say where to write (`-o`, `--out-dir`, `--report`) and `-q` are only the command's.
    ///
    /// ```
    /// let options = llconv::Options::from_flags(["--to=14", "--strict"], |path| std::fs::read(path))?;
    /// assert!(options.strict);
    /// # Ok::<(), llconv::Error>(())
    /// ```
    pub fn from_flags(
        flags: impl IntoIterator<Item = impl Into<OsString>>,
        mut read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Options, Error> {
        parse(flags.into_iter().map(Into::into).collect(), &mut read)
    }
}

fn parse(flags: Vec<OsString>, read: &mut ReadFile<'_>) -> Result<Options, Error> {
    let flags = crate::stack::ample(|| Flags::try_parse_from(flags)).map_err(|error| {
        // The rest is about the command's usage and its help.
        let text = error.to_string();
        let first_paragraph = text.trim_start_matches("error: ").lines().take_while(|line| !line.is_empty());
        Error::new(Code::Usage, first_paragraph.map(str::trim).collect::<Vec<_>>().join(" "))
    })?;
    Ok(Options { threads: flags.jobs, output: flags.output, ..flags.conversion.options(read)? })
}
