//! Finding modules in the files that carry them.

use std::borrow::Cow;
use std::io;

use llconv_container::{Kind, Limits};

use crate::Error;

/// What some bytes are, as their start tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Bitcode without a wrapper.
    Bitcode,
    /// Bitcode in Android's or Apple's wrapper.
    WrappedBitcode,
    /// An archive, object, zip file or shader, with a description for people.
    Container(&'static str),
    /// Anything else, which may be text.
    Text,
}

impl Format {
    /// Looks at the first bytes.
    pub fn of(bytes: &[u8]) -> Format {
        match Kind::of(bytes) {
            None => Format::Text,
            Some(Kind::Bitcode) => Format::Bitcode,
            Some(Kind::WrappedBitcode) => Format::WrappedBitcode,
            Some(kind) => Format::Container(kind.name()),
        }
    }

    /// Whether the bytes are an `ar` archive, which [`translate_archive`](crate::translate_archive) takes.
    pub fn is_archive(bytes: &[u8]) -> bool {
        Kind::of(bytes).is_some_and(Kind::is_archive)
    }
}

/// A module that was found in a container.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Member<'a> {
    /// Unique in the container: the names of the members that enclose it, joined by `/`. It may hold any character.
    pub name: String,
    /// A name that ends in `.bc`, is unique in the container, and is safe to create in any folder.
    pub file_name: String,
    /// A whole bitcode file, with its wrapper if it has one.
    pub bytes: Cow<'a, [u8]>,
    /// Whether it is only a debug or reflection copy that accompanies a DXIL shader.
    pub is_companion: bool,
}

/// The modules in an archive, rlib, object, APK or other zip file, DXBC file or Metal library, or in bare bitcode.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Container<'a> {
    /// In file order.
    pub members: Vec<Member<'a>>,
    /// What is wrong with each part that may hold more modules but could not be read.
    pub unreadable: Vec<Error>,
}

impl<'a> Container<'a> {
    /// Searches `bytes`. A module that no member names, such as that of a bare object, is called `name`.
    ///
    /// A thin archive only names its members, and needs [`Container::open_with`].
    pub fn open(bytes: &'a [u8], name: &str) -> Result<Container<'a>, Error> {
        Container::open_with(bytes, name, load_nothing)
    }

    /// As [`Container::open`], with a function that reads a thin archive's member by its path.
    pub fn open_with(
        bytes: &'a [u8],
        name: &str,
        mut load: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Container<'a>, Error> {
        Error::check_size(bytes)?;
        let found =
            llconv_container::find_modules(bytes, name, Limits::default(), &mut load).map_err(Error::container)?;
        let file_names = llconv_container::file_names(found.modules.iter().map(|module| &*module.name));
        let member = |(module, file_name): (llconv_container::Module<'a>, String)| Member {
            name: module.name,
            file_name,
            bytes: module.bytes,
            is_companion: module.is_companion,
        };
        let members = found.modules.into_iter().zip(file_names).map(member).collect();
        Ok(Container { members, unreadable: found.unreadable.into_iter().map(Error::container).collect() })
    }
}

pub(crate) fn load_nothing(_: &str) -> io::Result<Vec<u8>> {
    Err(io::Error::other("the members of a thin archive are files of their own"))
}
