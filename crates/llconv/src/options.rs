//! What a translation is asked for.

use std::num::NonZeroUsize;
use std::time::Duration;

use llconv_ir::{Feature, Release};

use crate::error::Code;
use crate::{Error, Module, Target};

/// The two kinds of pointer type. Releases 14 to 16 have both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pointers {
    /// Such as `i32*`.
    Typed,
    /// `ptr`.
    Opaque,
}

/// What [`convert`](crate::convert) makes of an object, a universal file, or an offload binary or bundle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// The same container, with every module translated and all else as it was.
    Container,
    /// The bare module.
    Module,
}

impl std::str::FromStr for Output {
    type Err = Error;

    fn from_str(name: &str) -> Result<Output, Error> {
        match name {
            "container" => Ok(Output::Container),
            "module" => Ok(Output::Module),
            _ => Err(Error::new(Code::Usage, "the output is either `container` or `module`")),
        }
    }
}

/// How to translate. Start from [`Options::new`] and set the fields that you need.
///
/// [`convert`](crate::convert) heeds them all. [`Module::translate`] has its input already, and leaves out `from`,
/// `member`, `output`, `name`, `timeout` and `max_growth`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// What to translate for.
    pub target: Target,
    /// Without it, output for 14 has typed pointers and output for 15 and 16 opaque ones,
    /// unless the module stays in its release.
    pub pointers: Option<Pointers>,
    /// Refuse rather than drop anything or pass it on with a warning.
    pub strict: bool,
    /// Refuse rather than pass anything on with a warning. Hints and debug detail may still be dropped.
    pub deny_warnings: bool,
    /// Remove all debug info, which then counts as no loss.
    pub strip_debug: bool,
    /// Intrinsics to expand though the target has them, as patterns such as `llvm.smax.*`.
    pub expand: Vec<String>,
    /// Intrinsics to leave alone though the target lacks them, for a vendor's fork that has them. Patterns as above.
    pub keep: Vec<String>,
    /// A target triple to put in place of the module's.
    pub triple: Option<String>,
    /// A data layout to put in place of the module's.
    pub data_layout: Option<String>,
    /// A module with typed pointers, whose signatures are given to the functions of the same names.
    pub declarations: Option<Module>,
    /// Write text, not bitcode. Translation needs to know, since the text of 2.7 to 2.9 cannot spell every name.
    pub as_text: bool,
    /// The input's release, where it is not to be told from the input.
    pub from: Option<crate::Release>,
    /// Which module of a container to take, by [its name](crate::Member::name).
    pub member: Option<String>,
    /// The default is the container. Text, or a chosen member, is always the bare module.
    pub output: Output,
    /// What to call the input in messages, in the report and as the `ModuleID` of text. The default is `<stdin>`.
    pub name: Option<String>,
    /// How many threads may work at once, the caller's included. The default is one for each core.
    pub threads: Option<NonZeroUsize>,
    /// Give up after this long. It has no effect in a program that is built with `panic = "abort"`.
    pub timeout: Option<Duration>,
    /// Give up on an input that grows by more bytes than this. The default is 128 MiB plus 256 times its size.
    pub max_growth: Option<u64>,
}

impl Options {
    /// A plain translation.
    pub fn new(target: Target) -> Options {
        Options {
            target,
            pointers: None,
            strict: false,
            deny_warnings: false,
            strip_debug: false,
            expand: Vec::new(),
            keep: Vec::new(),
            triple: None,
            data_layout: None,
            declarations: None,
            as_text: false,
            from: None,
            member: None,
            output: Output::Container,
            name: None,
            threads: None,
            timeout: None,
            max_growth: None,
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let release = self.target.release();
        let lacking = match self.pointers {
            Some(Pointers::Typed) if !release.0.has(Feature::TypedPointers) => "typed",
            Some(Pointers::Opaque) if release.0 < Release::V14 => "opaque",
            _ => return Ok(()),
        };
        Err(Error::new(
            Code::Usage,
            format_args!("LLVM {release} has no {lacking} pointers; only 14 to 16 have both kinds"),
        ))
    }

    pub(crate) fn to_internal(&self) -> llconv_translate::Options {
        llconv_translate::Options {
            profile: self.target.profile,
            pointers: self.pointers.map(|pointers| match pointers {
                Pointers::Typed => llconv_translate::Pointers::Typed,
                Pointers::Opaque => llconv_translate::Pointers::Opaque,
            }),
            strict: self.strict,
            deny_warnings: self.deny_warnings,
            strip_debug: self.strip_debug,
            as_text: self.as_text,
            expand: self.expand.clone(),
            keep: self.keep.clone(),
            triple: self.triple.clone(),
            data_layout: self.data_layout.clone(),
            declarations: self.declarations.as_ref().map(with_named_structs),
            ..llconv_translate::Options::new(self.target.release().0)
        }
    }
}

/// Declarations give their structs by name, and in 2.x only a table beside the types has the names.
fn with_named_structs(declarations: &Module) -> llconv_ir::Module {
    let mut named = declarations.ir.clone();
    let is_named = named.release.has(Feature::StructuralTypes)
        && llconv_translate::translate(&mut named, &llconv_translate::Options::new(Release::V3_0)).is_ok();
    if is_named { named } else { declarations.ir.clone() }
}
