//! Reads a field of debug info in any release's schema, without changing the module.

use llconv_ir::{Field, MdId, Module, NodeKind, Release};

use crate::build::module_flags::integer;
use crate::facts::descriptors::{Cell, READER_OF_HEADERS, TAGS, cells, reader_of};

/// A debug node, or the tuple that stood for one before there were any.
#[derive(Clone, Copy)]
pub struct DebugFields<'m> {
    module: &'m Module,
    id: MdId,
    pub kind: NodeKind,
    /// For a tuple, the release whose layout it has.
    layout: Option<Release>,
}

/// Where a descriptor has a field.
enum Found<'m> {
    Operand(MdId),
    InHeader(&'m [u8]),
}

/// The parts of the string that holds a descriptor's tag, numbers and names, where it has one.
fn header(module: &Module, id: MdId) -> Option<impl Iterator<Item = &[u8]> + Clone> {
    let text = module.metadata.string((*module.metadata.elements(id).first()?)?)?;
    Some(text.strip_prefix(b"0x")?.split(|&byte| byte == 0))
}

/// A module's unit speaks for all of its descriptors.
fn has_file_pairs(module: &Module) -> bool {
    let unit = || *module.metadata.find_named(b"llvm.dbg.cu")?.operands.first()?;
    let second = || *module.metadata.elements(unit()?).get(1)?;
    second().is_some_and(|second| module.metadata.node(second).is_some())
}

impl<'m> DebugFields<'m> {
    /// None if it is no debug info.
    pub fn of(module: &'m Module, id: MdId) -> Option<DebugFields<'m>> {
        let kind = module.metadata.node_kind(id)?;
        if kind != NodeKind::Tuple {
            return Some(DebugFields { module, id, kind, layout: None });
        }
        let (&first, operands) = module.metadata.elements(id).split_first()?;
        let (tag, release, length) = match header(module, id) {
            Some(mut parts) => {
                let tag = u64::from_str_radix(str::from_utf8(parts.next()?).ok()?, 16).ok()?;
                (tag, READER_OF_HEADERS, operands.len() + parts.count())
            }
            None => {
                let word = integer(module, first)?;
                (word & 0xffff, reader_of(word >> 16, has_file_pairs(module))?, operands.len())
            }
        };
        let kind = match TAGS.iter().find(|row| row.0 == tag)?.1 {
            NodeKind::LexicalBlock if length == cells(NodeKind::LexicalBlockFile, release)?.count() => {
                NodeKind::LexicalBlockFile
            }
            kind => kind,
        };
        Some(DebugFields { module, id, kind, layout: Some(release) })
    }

    fn find(self, release: Release, wanted: Field) -> Option<Found<'m>> {
        let mut parts = header(self.module, self.id).map(|parts| parts.skip(1));
        let mut operands = self.module.metadata.elements(self.id).iter().skip(1).copied();
        let mut found = cells(self.kind, release)?.map(|cell| {
            let (field, is_plain) = match cell {
                Cell::Bool(field) | Cell::Int(field) | Cell::Wide(field) | Cell::Text(field) => (Some(field), true),
                Cell::Node(field) | Cell::Trailing(field) | Cell::List(field) => (Some(field), false),
                Cell::FilePair => (Some(Field::File), false),
                Cell::Serial => (None, true),
                Cell::Unused => (None, false),
            };
            match parts.as_mut().filter(|_| is_plain) {
                Some(parts) => (field, parts.next().map(Found::InHeader)),
                None => (field, operands.next().flatten().map(Found::Operand)),
            }
        });
        found.find(|(field, _)| *field == Some(wanted))?.1
    }

    pub fn reference(self, field: Field) -> Option<MdId> {
        let Some(release) = self.layout else { return self.module.metadata.node(self.id)?.reference(field) };
        if let Found::Operand(id) = self.find(release, field)? { Some(id) } else { None }
    }

    pub fn text(self, field: Field) -> Option<&'m [u8]> {
        match self.layout.and_then(|release| self.find(release, field)) {
            Some(Found::InHeader(text)) => Some(text),
            _ => self.module.metadata.string(self.reference(field)?),
        }
    }

    /// Zero if it lacks the field.
    pub fn number(self, field: Field) -> u64 {
        let Some(release) = self.layout else { return self.module.metadata.number(self.id, field) };
        let number = |found| match found {
            Found::Operand(id) => integer(self.module, Some(id)),
            Found::InHeader(text) => str::from_utf8(text).ok()?.parse().ok(),
        };
        self.find(release, field).and_then(number).unwrap_or(0)
    }

    /// The name and directory of its own file: the one that it is, or that it names.
    pub fn file(self) -> Option<(&'m [u8], &'m [u8])> {
        let named =
            |file: DebugFields<'m>| Some((file.text(Field::Filename)?, file.text(Field::Directory).unwrap_or(b"")));
        let pair = |id: MdId| match *self.module.metadata.elements(id) {
            [Some(name), Some(directory)] => {
                self.module.metadata.string(name).zip(self.module.metadata.string(directory))
            }
            _ => None,
        };
        named(self).or_else(|| {
            let id = self.reference(Field::File)?;
            pair(id).or_else(|| {
                let file = DebugFields::of(self.module, id)?;
                named(file).or_else(|| pair(file.reference(Field::File)?))
            })
        })
    }
}
