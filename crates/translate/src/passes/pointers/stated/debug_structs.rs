//! Finds the structs of debug info by what identifies them. Demangling is slow, so it waits until a name is asked for.

use hashbrown::HashMap;
use llconv_ir::{Field, IdMap, IdTable, MdId, Metadata, Vacancy};

use super::debug_types::{is_declaration, text};
use super::names;

#[derive(Default)]
pub(super) struct DebugStructs {
    /// One struct of each [identity](names::identity): a definition, if there is one.
    chosen: Vec<MdId>,
    /// Positions in `chosen`.
    by_identity: IdTable<u32>,
    /// Those with a mangled name, by their [last names](names::last_name), until that is asked for.
    by_last_name: HashMap<Vec<u8>, Vec<MdId>>,
    by_spelling: HashMap<Vec<u8>, MdId>,
}

impl DebugStructs {
    /// `typedefs` has the `typedef` for each struct that has no name itself.
    pub(super) fn new(metadata: &Metadata, structs: &[MdId], typedefs: &IdMap<MdId, MdId>) -> DebugStructs {
        let mut index = DebugStructs::default();
        for &id in structs {
            if let Some(position) =
                index.position(metadata, id).filter(|&at| is_declaration(metadata, index.chosen[at]))
            {
                index.chosen[position] = id;
            }
        }
        for &id in &index.chosen {
            let Some(mangled) = names::identity(metadata, id).filter(|it| it.starts_with(b"_ZTS")) else { continue };
            // `std::string` and the streams have short forms, which are not spelled as their names are.
            if mangled.len() == "_ZTSSs".len() {
                index.by_spelling.insert(names::type_spelling(mangled), id);
            }
            let name = text(metadata, typedefs.get(&id).copied().unwrap_or(id), Field::Name).unwrap_or_default();
            index.by_last_name.entry_ref(names::first_word(name)).or_default().push(id);
        }
        index
    }

    /// That of the struct's identity, which is added if it is new.
    fn position(&mut self, metadata: &Metadata, id: MdId) -> Option<usize> {
        let identity = names::identity(metadata, id)?;
        Some(self.find(metadata, identity).unwrap_or_else(|vacancy| {
            self.by_identity.insert(vacancy, self.chosen.len() as u32);
            self.chosen.push(id);
            self.chosen.len() - 1
        }))
    }

    fn find(&self, metadata: &Metadata, identity: &[u8]) -> Result<usize, Vacancy> {
        let is_it = |position: u32| names::identity(metadata, self.chosen[position as usize]) == Some(identity);
        self.by_identity.find(identity, is_it).map(|position| position as usize)
    }

    /// The struct that stands for all of this one's identity. None if it has none.
    pub(super) fn chosen_for(&mut self, metadata: &Metadata, id: MdId) -> Option<MdId> {
        self.position(metadata, id).map(|position| self.chosen[position])
    }

    pub(super) fn spelled(&mut self, metadata: &Metadata, spelling: &[u8]) -> Option<MdId> {
        let waiting = (!self.by_last_name.is_empty()).then(|| self.by_last_name.remove(names::last_name(spelling)));
        for id in waiting.flatten().unwrap_or_default() {
            self.by_spelling.entry(names::type_spelling(names::identity(metadata, id)?)).or_insert(id);
        }
        let plain = self.find(metadata, spelling).ok().map(|position| self.chosen[position]);
        plain.or_else(|| self.by_spelling.get(spelling).copied())
    }
}
