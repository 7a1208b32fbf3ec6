//! The command line.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{ArgGroup, Args, Parser, Subcommand};

use super::failure::{Failure, USAGE};
use super::input::InputFile;
use crate::flags::{Conversion, Reading, Translation};
use crate::{Options, Output, Target};

const EXAMPLES: &str = "\
Examples:
  llconv convert new.bc --to 14 -o old.bc     translate down
  llconv convert old.bc -o new.ll             translate to the newest release, as text
  llconv convert lib.a --to 17 -o out.a       translate each module of an archive
  llconv link -- ld.lld-14 main.o -lparts     link bitcode that is too new for the linker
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
    /// Run a linker on translated copies of the inputs that are too new for it
    Link(Link),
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
#[command(group = ArgGroup::new("destination").required(true).multiple(true).args(["file", "output", "out_dir"]))]
pub struct Convert {
    /// Bitcode, text or a container; - for standard input. With --out-dir, any number of files and folders
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Where to write; - for standard output
    #[arg(short = 'o', value_name = "OUT")]
    file: Option<PathBuf>,
    /// What an object, universal file or offload container becomes [default: container, if OUT has the input's suffix].
    /// Any other word is taken for OUT
    #[arg(long, value_name = "container|module")]
    output: Vec<PathBuf>,
    /// Write each input's translation into this folder, going on past bad files
    #[arg(long, value_name = "DIR", conflicts_with = "name")]
    pub out_dir: Option<PathBuf>,
    /// Make a copy that can stand in for the folder: every file keeps its name and kind, and others than IR are copied
    #[arg(long, requires = "out_dir", conflicts_with_all = ["text", "member", "output"])]
    pub keep_names: bool,
    /// List the losses in this file, as JSON
    #[arg(long, value_name = "FILE.json")]
    pub report: Option<PathBuf>,
    #[command(flatten)]
    pub conversion: Conversion,
}

impl Convert {
    /// The file to write, unless `--out-dir` is given, and the kind of output if that is named.
    pub fn destination(&self) -> Result<(Option<&PathBuf>, Option<Output>), Failure> {
        let kind = |word: &PathBuf| word.to_str()?.parse::<Output>().ok();
        let mut files = self.file.iter().chain(self.output.iter().filter(|word| kind(word).is_none()));
        match (files.next(), files.next(), &self.out_dir, &self.output[..]) {
            // `--output` is also the long form of `-o`.
            (None, _, None, [only]) => Ok((Some(only), None)),
            (file @ Some(_), None, None, _) | (file @ None, _, Some(_), _) => {
                Ok((file, self.output.iter().rev().find_map(kind)))
            }
            _ => Err(Failure::new(USAGE, "give one place to write to, with either -o or --out-dir")),
        }
    }
}

#[derive(Args)]
pub struct Link {
    /// The linker's release [default: $LLCONV_TO, or what the linker says]
    #[arg(long, value_name = "RELEASE")]
    pub to: Option<Target>,
    /// lld in any flavour, gold or GNU ld, and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "LINKER")]
    pub command: Vec<OsString>,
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
