//! An input file, and the modules in it.

use std::borrow::Cow;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use llconv::{Container, Format, Member, Module};

use crate::arguments::Reading;
use crate::bytes::Bytes;
use crate::failure::{Failure, INVALID, USAGE};
use crate::files::{self, read_within_limit};
use crate::printable::printable;
use crate::{output, threads};

/// How many members an error lists.
const LISTED_MEMBERS: usize = 40;

pub struct Input {
    /// For messages, and as the `ModuleID` of text.
    pub name: String,
    pub bytes: Bytes,
    path: PathBuf,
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
    pub fn failure(&self, error: &llconv::Error) -> Failure {
        Failure::about(&self.label, &self.bytes, error)
    }

    pub fn read(&self, reading: &Reading) -> Result<Module, Failure> {
        Module::read_as(&self.bytes, reading.from).map_err(|error| self.failure(&error))
    }
}

impl Input {
    pub fn open(path: &Path) -> Result<Input, Failure> {
        let (name, bytes) = match output::is_standard(path) {
            true => ("<stdin>".to_owned(), read_within_limit(io::stdin(), 0).map(Bytes::Read)),
            false => (output::shown(path), Bytes::of(path)),
        };
        let bytes = bytes.map_err(|error| Failure::io(&name, &error))?;
        threads::start_for(&bytes);
        Ok(Input { bytes, name, path: path.to_owned() })
    }

    pub fn failure(&self, error: &llconv::Error) -> Failure {
        Failure::about(&self.name, &self.bytes, error)
    }

    /// Reads a member of a thin archive, whose paths start at its folder.
    pub fn load_member(&self, member: &str) -> io::Result<Vec<u8>> {
        let path = self.path.parent().unwrap_or(Path::new("")).join(member);
        if fs::metadata(&path)?.is_file() { files::read(&path) } else { Err(io::Error::other("not a regular file")) }
    }

    /// The modules of bitcode or of a container, or the one that `wanted` names: at least one.
    pub fn members(&self, wanted: Option<&str>) -> Result<Vec<Member<'_>>, Failure> {
        let own_name = self
            .path
            .file_name()
            .filter(|_| !output::is_standard(&self.path))
            .map_or("stdin".into(), |name| name.to_string_lossy());
        let container = Container::open_with(&self.bytes, &own_name, |member| self.load_member(member));
        let Container { mut members, unreadable, .. } = container.map_err(|error| self.failure(&error))?;
        unreadable.iter().for_each(|error| output::tell(format_args!("warning: {}: {error}", self.name)));
        if members.is_empty() {
            return Err(Failure::new(INVALID, format_args!("{}: there is no bitcode in it", self.name)));
        }
        if let Some(wanted) = wanted {
            let is_wanted =
                |member: &Member<'_>| [printable(&member.name), member.name.clone()].iter().any(|name| name == wanted);
            let missing =
                || self.choose_among(&format!("has no module {wanted:?}"), members.iter().map(|member| &*member.name));
            members = vec![members.iter().find(|member| is_wanted(member)).ok_or_else(missing)?.clone()];
        }
        Ok(members)
    }

    fn choose_among<'n>(&self, problem: &str, names: impl ExactSizeIterator<Item = &'n str>) -> Failure {
        let more = names
            .len()
            .checked_sub(LISTED_MEMBERS + 1)
            .map(|more| format!("\n  and {} more, which `llconv info` lists", more + 1));
        let listed: String =
            names.take(LISTED_MEMBERS).map(|name| format!("\n  {}", printable(name))).chain(more).collect();
        Failure::new(USAGE, format_args!("{} {problem}; pick one with --member:{listed}", self.name))
    }

    /// Every module of the input, or the one that `--member` names.
    pub fn parts(&self, reading: &Reading) -> Result<Vec<Part<'_>>, Failure> {
        let whole = || {
            Ok(vec![Part {
                label: self.name.clone(),
                member: None,
                bytes: Cow::Borrowed(&self.bytes),
                is_companion: false,
            }])
        };
        let members = match (Format::of(&self.bytes), &reading.member) {
            (Format::Text, None) => return whole(),
            (Format::Bitcode | Format::WrappedBitcode, None) => match self.members(None) {
                Ok(members) if members.len() > 1 => members,
                // The reader says best what is wrong with damaged bitcode.
                _ => return whole(),
            },
            (_, wanted) => self.members(wanted.as_deref())?,
        };
        let parts = members.into_iter().map(|member| Part {
            label: format!("{}({})", self.name, printable(&member.name)),
            member: Some(member.name),
            bytes: member.bytes,
            is_companion: member.is_companion,
        });
        Ok(parts.collect())
    }

    /// The one module that a command works on.
    pub fn part(&self, reading: &Reading) -> Result<Part<'_>, Failure> {
        let mut parts = self.parts(reading)?;
        if parts.iter().any(|part| !part.is_companion) {
            parts.retain(|part| !part.is_companion);
        }
        match <[Part<'_>; 1]>::try_from(parts) {
            Ok([only]) => Ok(only),
            Err(parts) => {
                let names = parts.iter().map(|part| part.member.as_deref().unwrap_or_default());
                Err(self.choose_among(&format!("holds {} modules", parts.len()), names))
            }
        }
    }
}
