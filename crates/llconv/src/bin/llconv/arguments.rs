//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use llconv::{Release, Target};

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
pub enum Command {
    /// Translate for another release or for a profile
    Convert(Box<Convert>),
    /// Bitcode to text, in the file's own release
    Dis(Rewrite),
    /// Text to bitcode, in the text's own release
    As(Rewrite),
    /// List blocks and records, with bit offsets
    Dump(Source),
}

#[derive(Args)]
pub struct Source {
    /// Bitcode, text or a container; - for standard input
    pub input: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args, Default)]
pub struct Reading {
    /// The input's release [default: told from the input]
    #[arg(long, value_name = "RELEASE")]
    pub from: Option<Release>,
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
pub struct Convert {
    #[command(flatten)]
    pub source: Source,
    /// A release (2.7 … 3.9, 4 … 23) or a profile (nvvm, android-11 … android-24)
    #[arg(long, value_name = "TARGET", default_value = "latest")]
    pub to: Target,
    /// Where to write; - for standard output
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// Write text, as a name that ends in .ll does
    #[arg(short = 'S')]
    pub text: bool,
    #[command(flatten)]
    pub translation: Translation,
}

#[derive(Args)]
pub struct Translation {
    /// Refuse rather than lose anything
    #[arg(long)]
    pub strict: bool,
    /// Remove all debug info
    #[arg(long)]
    pub strip_debug: bool,
    /// List the losses in this file, as JSON
    #[arg(long, value_name = "FILE.json")]
    pub report: Option<PathBuf>,
    /// The kind of pointers, for releases 14 to 16
    #[arg(long)]
    pub pointers: Option<Pointers>,
    /// Give functions the typed signatures that this module declares for them
    #[arg(long, value_name = "FILE.ll")]
    pub declare: Option<PathBuf>,
    /// Expand these intrinsics though the target has them, such as 'llvm.smax.*'; may be repeated
    #[arg(long, value_name = "PATTERN")]
    pub expand: Vec<String>,
    /// Replace the target triple
    #[arg(long)]
    pub triple: Option<String>,
    /// Replace the data layout
    #[arg(long, value_name = "LAYOUT")]
    pub datalayout: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Pointers {
    Typed,
    Opaque,
}
