//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{ArgGroup, Args, Parser, Subcommand};

use super::failure::Failure;
use super::input::InputFile;
use crate::flags::{Conversion, Reading, Translation};
use crate::{Options, Target};

const EXAMPLES: &str = "\
Examples:
  llconv convert new.bc --to 14 -o old.bc     translate down
  llconv convert old.bc -o new.ll             translate to the newest release, as text
  llconv convert lib.a --to 17 -o out.a       translate each bitcode member of an archive
  llconv dis old.bc -o -                      print bitcode in its own release's dialect
  llconv check new.ll --to 7                  say what translating would lose

Exit status: 0 done; 1 unreadable or invalid input, or an I/O error; 2 usage; 3 the target cannot express the module.";

/// Reads LLVM IR from any release, 2.7 to 23, as bitcode or text, and writes it for any other.
#[derive(Parser)]
#[command(name = "llconv", version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Use this many threads [default: one for each core]
    #[arg(short = 'j', long = "jobs", value_name = "N", global = true)]
    pub jobs: Option<NonZeroUsize>,
    /// Print nothing but errors on standard error
    #[arg(short, long, global = true)]
    pub quiet: bool,
}

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Translate for another release or for a profile
    Convert(Box<Convert>),
    /// Bitcode to text, in the file's own release
    Dis(Rewrite),
    /// Text to bitcode, in the text's own release
    As(Rewrite),
    /// Verify; with --to, say what translating would lose or refuse
    Check(Box<Check>),
    /// Show container, producer, release, triple, counts and RenderScript exports
    Info(Info),
    /// List blocks and records, with bit offsets
    Dump(Source),
    /// Write each module inside a container as a .bc file
    Extract(Extract),
    /// Put Android's or Apple's wrapper around bitcode
    Wrap(Wrap),
    /// Take the wrapper off bitcode
    Unwrap(Files),
    /// Print a script that completes llconv's arguments in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Source {
    /// Bitcode, text or a container; - for standard input
    pub input: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
}

impl Source {
    pub fn process<T>(&self, work: impl FnOnce(InputFile, &Options) -> Result<T, Failure>) -> Result<T, Failure> {
        let options = self.reading.options();
        InputFile::process(&self.input, &options, |file| work(file, &options))
    }
}

#[derive(Args)]
pub struct Rewrite {
    #[command(flatten)]
    pub source: Source,
    /// Where to write; - for standard output [default: the input's name with the other extension]
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
#[command(group = ArgGroup::new("destination").required(true).args(["output", "out_dir"]))]
pub struct Convert {
    /// Bitcode, text or a container; - for standard input. With --out-dir, any number of files and folders
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Where to write; - for standard output
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// Write each input's translation into this folder, going on past bad files
    #[arg(long, value_name = "DIR", conflicts_with = "name")]
    pub out_dir: Option<PathBuf>,
    /// List the losses in this file, as JSON
    #[arg(long, value_name = "FILE.json")]
    pub report: Option<PathBuf>,
    #[command(flatten)]
    pub conversion: Conversion,
}

#[derive(Args)]
#[command(mut_group("Translation", |group| group.requires("to")))]
pub struct Check {
    #[command(flatten)]
    pub source: Source,
    /// Translate for this release or profile, or for `all` releases, and write nothing
    #[arg(long, value_name = "TARGET", value_parser = targets)]
    pub to: Option<Targets>,
    /// Print the verdict for each target as JSON
    #[arg(long, requires = "to", conflicts_with = "report")]
    pub json: bool,
    /// List the losses in this file, as JSON
    #[arg(long, value_name = "FILE.json", requires = "to")]
    pub report: Option<PathBuf>,
    #[command(flatten)]
    pub translation: Translation,
}

#[derive(Clone, Copy)]
pub enum Targets {
    One(Target),
    AllReleases,
}

fn targets(name: &str) -> Result<Targets, crate::Error> {
    if name.eq_ignore_ascii_case("all") { Ok(Targets::AllReleases) } else { name.parse().map(Targets::One) }
}

#[derive(Args)]
pub struct Info {
    #[command(flatten)]
    pub source: Source,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Extract {
    /// An archive, object, APK or other zip file, DXBC file or Metal library; - for standard input
    pub input: PathBuf,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    /// Only this module, by the name that `info` shows
    #[arg(long, value_name = "NAME")]
    pub member: Option<String>,
}

#[derive(Args)]
#[command(group = ArgGroup::new("wrapper").required(true).args(["android_api", "apple"]))]
pub struct Wrap {
    #[command(flatten)]
    pub files: Files,
    /// Android's wrapper, for this API level
    #[arg(long, value_name = "N")]
    pub android_api: Option<u32>,
    /// Apple's wrapper, for the module's triple
    #[arg(long)]
    pub apple: bool,
}

#[derive(Args)]
pub struct Files {
    /// Bitcode; - for standard input
    pub input: PathBuf,
    /// Where to write; - for standard output
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
}
