//! Lists the members of an `ar` archive, and writes it back with some of them replaced.

use crate::budget::Budget;
use crate::symbols::defined_symbols;
use crate::{Error, Kind, Limits, Wrapper};
use ar_archive_writer::{ArchiveKind, DEFAULT_OBJECT_READER, NewArchiveMember, ObjectReader};
use object::read::archive::{self as read, ArchiveFile, ArchiveMember};
use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::io;

/// Reads a member of a thin archive. The path is absolute, or relative to the archive's folder.
pub type ThinLoader<'a> = &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>;

/// The index that `llvm-ar` wrote up to LLVM 3.3.
const OLD_LLVM_INDEX: &[u8] = b"#_LLVM_SYM_TAB_#";

/// The bytes that a member's header has for its name.
const NAME_FIELD: usize = 16;

pub struct Archive<'a> {
    /// In file order, without the symbol and name tables.
    pub members: Vec<Member<'a>>,
    flavour: Option<ArchiveKind>,
    is_thin: bool,
    file: ArchiveFile<'a>,
}

pub struct Member<'a> {
    pub(crate) name: String,
    pub(crate) bytes: Cow<'a, [u8]>,
    /// What a member that is bitcode defines.
    symbols: Option<Vec<Vec<u8>>>,
    /// What the archive's index listed for it.
    pub indexed: Vec<&'a [u8]>,
    header: ArchiveMember<'a>,
}

impl Member<'_> {
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Raw or wrapped bitcode. An object that embeds some is not.
    pub fn is_bitcode(&self) -> bool {
        Kind::of(&self.bytes).is_some_and(Kind::is_bitcode)
    }

    pub fn replace(&mut self, bytes: Vec<u8>) {
        self.bytes = Cow::Owned(bytes);
    }

    /// For bitcode: the non-local names that it defines, mangled as the linker sees them.
    pub fn set_symbols(&mut self, symbols: Vec<Vec<u8>>) {
        self.symbols = Some(symbols);
    }

    fn is_for_apple(&self) -> bool {
        Kind::of(&self.bytes) == Some(Kind::MachO)
            || matches!(crate::unwrap(&self.bytes), Ok((Some(Wrapper::Apple { .. }), _)))
    }

    fn take_symbols(&mut self) -> Result<Vec<Vec<u8>>, Error> {
        match self.symbols.take() {
            Some(symbols) => Ok(symbols),
            None if self.is_bitcode() => Err(Error::Unsupported("the symbols of this bitcode were not given")),
            None => defined_symbols(&self.bytes),
        }
    }
}

impl<'a> Archive<'a> {
    pub fn parse(bytes: &'a [u8], limits: Limits, load: ThinLoader<'_>) -> Result<Self, Error> {
        Self::parse_within(bytes, &mut Budget::new(limits, bytes), load)
    }

    pub fn parse_within(bytes: &'a [u8], budget: &mut Budget, load: ThinLoader<'_>) -> Result<Self, Error> {
        let damaged = |error| Error::damaged(Kind::Archive, error);
        let file = ArchiveFile::parse(bytes).map_err(damaged)?;
        let mut members = Vec::new();
        for header in file.members() {
            let header = header.map_err(damaged)?;
            budget.count_member()?;
            // Microsoft's extra indexes have names such as `/<XFGHASHMAP>/`.
            if header.name() == OLD_LLVM_INDEX || header.name().starts_with(b"/<") {
                continue;
            }
            let name = budget.name(header.name())?;
            let bytes = if header.is_thin() {
                load(&name).map(Cow::Owned).map_err(Error::Io)
            } else {
                header.data(bytes).map(Cow::Borrowed).map_err(damaged)
            };
            let bytes = bytes.map_err(|error| error.in_member(&name))?;
            budget.spend(bytes.len() as u64)?;
            if header.is_thin() {
                budget.allowance.add_input(bytes.len());
            }
            members.push(Member { name, bytes, symbols: None, indexed: Vec::new(), header });
        }
        Ok(Self { flavour: flavour(&file, &members), members, is_thin: file.is_thin(), file })
    }

    /// Fills in [`Member::indexed`]. A damaged index is as good as none, since a new one is written.
    pub fn read_index(&mut self, budget: &mut Budget) -> Result<(), Error> {
        let key = |header: &ArchiveMember<'_>| header.header().map(|header| std::ptr::from_ref(header).addr());
        let mut by_header: HashMap<_, _> =
            self.members.iter_mut().map(|member| (key(&member.header), member)).collect();
        for symbol in self.file.symbols().ok().flatten().into_iter().flatten().map_while(Result::ok) {
            budget.repeat(symbol.name().len())?;
            let header = self.file.member(symbol.offset()).ok();
            header
                .and_then(|header| by_header.get_mut(&key(&header)))
                .into_iter()
                .for_each(|member| member.indexed.push(symbol.name()));
        }
        Ok(())
    }

    /// Writes the archive in its own flavour, with a new symbol table. Every bitcode member must have its symbols.
    ///
    /// A thin archive becomes a regular one, because its new members are in no file.
    pub fn write(mut self) -> Result<Vec<u8>, Error> {
        let flavour = self.flavour.ok_or(Error::Unsupported("archives in AIX's format can be read but not written"))?;
        let mut symbols = HashMap::new();
        for member in &mut self.members {
            let names = member.take_symbols().map_err(|error| error.in_member(&member.name))?;
            symbols.insert(member.bytes.as_ptr().addr(), names);
        }
        let mut members: Vec<_> = self.members.iter().map(|member| self.new_member(member)).collect();
        let masked: Vec<Option<String>> = members.iter_mut().map(mask_name).collect();
        let mut out = io::Cursor::new(Vec::new());
        SYMBOLS.set(symbols);
        let outcome = ar_archive_writer::write_archive_to_stream(&mut out, &members, flavour, false, None);
        SYMBOLS.take();
        outcome?;
        unmask_names(out.into_inner(), &masked)
    }

    fn new_member<'m>(&self, member: &'m Member<'_>) -> NewArchiveMember<'m> {
        let name = if self.is_thin { member.name.rsplit('/').next().unwrap_or_default() } else { &member.name };
        let number = |field: Option<u64>| field.and_then(|value| u32::try_from(value).ok());
        NewArchiveMember {
            buf: Box::new(member.bytes()),
            object_reader: &KNOWN_SYMBOLS,
            // An empty name would mark the member as a symbol table.
            member_name: if name.is_empty() { "_" } else { name }.to_owned(),
            mtime: member.header.date().unwrap_or(0),
            uid: number(member.header.uid()).unwrap_or(0),
            gid: number(member.header.gid()).unwrap_or(0),
            perms: number(member.header.mode()).unwrap_or(0o644),
        }
    }
}

/// The writer pads a short name by its characters, not its bytes. So it gets ASCII, and this returns the true name.
fn mask_name(member: &mut NewArchiveMember<'_>) -> Option<String> {
    let name = &mut member.member_name;
    let is_at_risk = !name.is_ascii() && name.len() < NAME_FIELD && !name.contains('/');
    is_at_risk.then(|| std::mem::replace(name, "_".repeat(name.len())))
}

fn unmask_names(mut archive: Vec<u8>, masked: &[Option<String>]) -> Result<Vec<u8>, Error> {
    let damaged = |error| Error::damaged(Kind::Archive, error);
    let mut places = Vec::new();
    for (member, name) in ArchiveFile::parse(&*archive).map_err(damaged)?.members().zip(masked) {
        let written = member.map_err(damaged)?.name();
        if let Some(name) = name.as_ref().filter(|name| name.len() == written.len()) {
            places.push((written.as_ptr().addr() - archive.as_ptr().addr(), name));
        }
    }
    for (at, name) in places {
        archive[at..at + name.len()].copy_from_slice(name.as_bytes());
    }
    Ok(archive)
}

/// `None` is a flavour that cannot be written.
fn flavour(file: &ArchiveFile<'_>, members: &[Member<'_>]) -> Option<ArchiveKind> {
    let bsd = || if members.iter().any(Member::is_for_apple) { ArchiveKind::Darwin } else { ArchiveKind::Bsd };
    // GNU ends a short name with a slash.
    let has_gnu_name =
        |member: &Member<'_>| member.header.header().is_some_and(|header| header.name.trim_ascii_end().ends_with(b"/"));
    Some(match file.kind() {
        read::ArchiveKind::Gnu => ArchiveKind::Gnu,
        read::ArchiveKind::Gnu64 => ArchiveKind::Gnu64,
        read::ArchiveKind::Bsd => bsd(),
        read::ArchiveKind::Bsd64 => ArchiveKind::Darwin64,
        read::ArchiveKind::Coff => ArchiveKind::Coff,
        read::ArchiveKind::Unknown if members.is_empty() || members.iter().any(has_gnu_name) => ArchiveKind::Gnu,
        read::ArchiveKind::Unknown => bsd(),
        _ => return None,
    })
}

thread_local! {
    /// Each member's symbols, by the address of its bytes. The writer asks for them through a plain function
    /// pointer, which can carry no state.
    static SYMBOLS: RefCell<HashMap<usize, Vec<Vec<u8>>>> = RefCell::default();
}

const KNOWN_SYMBOLS: ObjectReader = ObjectReader {
    get_symbols: |bytes, add| {
        SYMBOLS.with_borrow(|symbols| {
            symbols.get(&bytes.as_ptr().addr()).into_iter().flatten().try_for_each(|name| add(name))?;
            Ok(true)
        })
    },
    ..DEFAULT_OBJECT_READER
};
