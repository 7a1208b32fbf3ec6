//! An input with its name, and the modules in it.

use std::borrow::Cow;
use std::io;
use std::path::Path;

use crate::error::Code;
use crate::printable::printable;
use crate::{Container, Error, Format, Member, Module, Options};

/// What an input without a name is called, as the command calls its standard input.
pub const UNNAMED: &str = "<stdin>";

/// How many members an error lists.
const LISTED_MEMBERS: usize = 40;

/// Reads a member of a thin archive, by the path that the archive has for it.
pub type Load<'a> = dyn Fn(&str) -> io::Result<Vec<u8>> + Sync + 'a;

/// Bitcode, text or a container.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub bytes: &'a [u8],
    /// A path, as a rule.
    pub name: &'a str,
    pub load: &'a Load<'a>,
}

/// One module's bytes: the whole input, or a member of it.
pub struct Part<'a> {
    /// For messages.
    pub label: String,
    /// None if it is the whole input.
    pub member: Option<String>,
    pub bytes: Cow<'a, [u8]>,
    is_companion: bool,
}

impl Part<'_> {
    pub fn blame(&self, error: Error) -> Error {
        error.about(&self.label, &self.bytes)
    }

    pub fn read(&self, options: &Options) -> Result<Module, Error> {
        Module::read_as(&self.bytes, options.from).map_err(|error| self.blame(error))
    }
}

/// What a search of the input gave.
pub struct Found<T> {
    pub found: T,
    /// A line for each piece of the input that may hold more modules, but could not be read.
    pub warnings: Vec<String>,
}

impl<'a> Input<'a> {
    /// An input that has no files beside it.
    pub fn new(bytes: &'a [u8], options: &'a Options) -> Input<'a> {
        Input { bytes, name: options.name.as_deref().unwrap_or(UNNAMED), load: &crate::container::load_nothing }
    }

    pub fn with_members(self, load: &'a Load<'a>) -> Input<'a> {
        Input { load, ..self }
    }

    /// For messages, and as the `ModuleID` of text.
    pub fn label(self) -> String {
        printable(self.name)
    }

    pub fn blame(self, error: Error) -> Error {
        error.about(&self.label(), self.bytes)
    }

    /// The modules of bitcode or of a container, or the one that `wanted` names: at least one.
    pub(crate) fn members(self, wanted: Option<&str>) -> Result<Found<Vec<Member<'a>>>, Error> {
        let file_name = Path::new(self.name).file_name().filter(|_| self.name != UNNAMED);
        let own_name = file_name.map_or("stdin".into(), |name| name.to_string_lossy());
        let Container { mut members, unreadable, .. } =
            Container::open_with(self.bytes, &own_name, self.load).map_err(|error| self.blame(error))?;
        let warnings: Vec<_> = unreadable.iter().map(|error| format!("warning: {}: {error}", self.label())).collect();
        if members.is_empty() {
            Error::check_format(self.bytes).map_err(|error| self.blame(error))?;
            return Err(self.blame(Error::new(Code::NotOneModule, "there is no bitcode in it")).noting(warnings));
        }
        if let Some(wanted) = wanted {
            let is_wanted = |member: &Member<'_>| member.name == wanted || printable(&member.name) == wanted;
            let Some(index) = members.iter().position(is_wanted) else {
                let names = members.iter().map(|member| &*member.name);
                return Err(self.choose_among(&format!("it has no module {wanted:?}"), names).noting(warnings));
            };
            members = vec![members.swap_remove(index)];
        }
        Ok(Found { found: members, warnings })
    }

    fn choose_among<'n>(self, problem: &str, names: impl ExactSizeIterator<Item = &'n str>) -> Error {
        let unlisted = names.len().saturating_sub(LISTED_MEMBERS);
        let more = (unlisted > 0).then(|| format!("  and {unlisted} more, which `llconv info` lists"));
        let listed = names.take(LISTED_MEMBERS).map(|name| format!("  {}", printable(name))).chain(more);
        self.blame(Error::new(Code::Usage, format_args!("{problem}; pick one with --member"))).noting(listed)
    }

    /// Every module of the input, or the one that the options name.
    pub(crate) fn parts(self, options: &Options) -> Result<Found<Vec<Part<'a>>>, Error> {
        let whole = || {
            let part = Part { label: self.label(), member: None, bytes: self.bytes.into(), is_companion: false };
            Ok(Found { found: vec![part], warnings: Vec::new() })
        };
        let Found { found: members, warnings } = match (Format::of(self.bytes), &options.member) {
            (Format::Text, None) => return whole(),
            (Format::Bitcode | Format::WrappedBitcode, None) => match self.members(None) {
                Ok(members) if members.found.len() > 1 => members,
                // The reader says best what is wrong with damaged bitcode.
                _ => return whole(),
            },
            (_, wanted) => self.members(wanted.as_deref())?,
        };
        let parts = members.into_iter().map(|member| Part {
            label: format!("{}({})", self.label(), printable(&member.name)),
            member: Some(member.name),
            bytes: member.bytes,
            is_companion: member.is_companion,
        });
        Ok(Found { found: parts.collect(), warnings })
    }

    /// The one module to work on.
    pub(crate) fn part(self, options: &Options) -> Result<Found<Part<'a>>, Error> {
        let Found { found: mut parts, warnings } = self.parts(options)?;
        if parts.iter().any(|part| !part.is_companion) {
            parts.retain(|part| !part.is_companion);
        }
        match <[Part<'_>; 1]>::try_from(parts) {
            Ok([only]) => Ok(Found { found: only, warnings }),
            Err(parts) => {
                let names = parts.iter().map(|part| part.member.as_deref().unwrap_or_default());
                Err(self.choose_among(&format!("it holds {} modules", parts.len()), names).noting(warnings))
            }
        }
    }
}
