//! Attributes, interned in sets and in lists of sets.

use std::cmp::Ordering;
use std::ops::Index;

use smallvec::SmallVec;

use crate::layered::Share;
use crate::storage::Interner;
use crate::{AttributeKind, TypeId};

id! {
    /// The attributes of one function, result, parameter or variable. The default is empty.
    AttributeSetId
}

id! {
    /// The attributes of a function or call. The default is empty.
    AttributeListId
}

impl AttributeSetId {
    pub const EMPTY: AttributeSetId = AttributeSetId(0);
}

impl AttributeListId {
    pub const EMPTY: AttributeListId = AttributeListId(0);
}

/// Half-open ranges of integers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IntRanges {
    pub bits: u32,
    /// Each range's lower and then upper bound, as `bits.div_ceil(64)` zero-extended words, least significant first.
    pub words: Box<[u64]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Payload {
    /// Also `uwtable`, `dead_on_return`, `byval` and the like where their text has no argument.
    None,
    /// The number that bitcode holds: alignments in bytes, pairs packed. `memory` holds [`MemoryEffects`].
    ///
    /// [`MemoryEffects`]: crate::MemoryEffects
    Int(u64),
    Type(TypeId),
    Ranges(IntRanges),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    Known(AttributeKind, Payload),
    String { key: Box<[u8]>, value: Box<[u8]> },
}

impl From<AttributeKind> for Attribute {
    fn from(kind: AttributeKind) -> Attribute {
        Attribute::Known(kind, Payload::None)
    }
}

impl Attribute {
    /// About how many bytes a copy takes.
    pub fn size(&self) -> usize {
        size_of::<Attribute>()
            + match self {
                Attribute::String { key, value } => key.len() + value.len(),
                Attribute::Known(_, Payload::Ranges(ranges)) => size_of_val(&*ranges.words),
                Attribute::Known(..) => 0,
            }
    }

    pub fn string(key: &[u8], value: &[u8]) -> Attribute {
        Attribute::String { key: key.into(), value: value.into() }
    }

    #[inline]
    pub fn kind(&self) -> Option<AttributeKind> {
        if let Attribute::Known(kind, _) = self { Some(*kind) } else { None }
    }

    fn compare_keys(&self, other: &Attribute) -> Ordering {
        match (self, other) {
            (Attribute::Known(a, _), Attribute::Known(b, _)) => a.cmp(b),
            (Attribute::String { key: a, .. }, Attribute::String { key: b, .. }) => a.cmp(b),
            _ => other.kind().is_some().cmp(&self.kind().is_some()),
        }
    }
}

/// Where in a list a set stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Function,
    Result,
    Param(usize),
}

pub type ParamSets = SmallVec<[AttributeSetId; 4]>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct AttributeList {
    pub function: AttributeSetId,
    pub result: AttributeSetId,
    /// May be shorter than the parameter list.
    pub params: ParamSets,
}

impl AttributeList {
    #[inline]
    pub fn get(&self, place: Place) -> AttributeSetId {
        match place {
            Place::Function => self.function,
            Place::Result => self.result,
            Place::Param(index) => self.params.get(index).copied().unwrap_or_default(),
        }
    }

    pub fn set(&mut self, place: Place, set: AttributeSetId) {
        match place {
            Place::Function => self.function = set,
            Place::Result => self.result = set,
            Place::Param(index) => {
                self.params.resize(self.params.len().max(index + 1), AttributeSetId::EMPTY);
                self.params[index] = set;
            }
        }
    }

    /// The sets that are not empty.
    pub fn sets(&self) -> impl Iterator<Item = (Place, AttributeSetId)> + '_ {
        let params = self.params.iter().enumerate().map(|(index, &set)| (Place::Param(index), set));
        let sets = [(Place::Function, self.function), (Place::Result, self.result)].into_iter().chain(params);
        sets.filter(|&(_, set)| set != AttributeSetId::EMPTY)
    }
}

/// All attribute sets and lists of a module.
#[derive(Clone, Debug)]
pub struct Attributes {
    sets: Interner<AttributeSetId, Vec<Attribute>>,
    lists: Interner<AttributeListId, AttributeList>,
}

impl Default for Attributes {
    fn default() -> Attributes {
        let mut attributes = Attributes { sets: Interner::default(), lists: Interner::default() };
        attributes.sets.intern(Vec::new());
        attributes.lists.intern(AttributeList::default());
        attributes
    }
}

impl Index<AttributeSetId> for Attributes {
    type Output = [Attribute];

    /// Known attributes in the order of their table, then strings by key.
    #[inline]
    fn index(&self, id: AttributeSetId) -> &[Attribute] {
        &self.sets.items[id]
    }
}

impl Index<AttributeListId> for Attributes {
    type Output = AttributeList;

    #[inline]
    fn index(&self, id: AttributeListId) -> &AttributeList {
        &self.lists.items[id]
    }
}

impl Attributes {
    /// Of two attributes with one key, the later counts.
    pub fn set(&mut self, mut attributes: Vec<Attribute>) -> AttributeSetId {
        attributes.reverse();
        attributes.sort_by(Attribute::compare_keys);
        attributes.dedup_by(|a, b| a.compare_keys(b).is_eq());
        self.sets.intern(attributes)
    }

    #[inline]
    pub fn list(&mut self, mut list: AttributeList) -> AttributeListId {
        list.params
            .truncate(list.params.iter().rposition(|&set| set != AttributeSetId::EMPTY).map_or(0, |last| last + 1));
        self.lists.intern(list)
    }

    #[inline]
    pub fn find(&self, set: AttributeSetId, kind: AttributeKind) -> Option<&Payload> {
        let mut known = self[set].iter().map_while(|attribute| match attribute {
            Attribute::Known(kind, payload) => Some((*kind, payload)),
            Attribute::String { .. } => None,
        });
        known.find(|found| found.0 == kind).map(|found| found.1)
    }

    pub fn find_string(&self, set: AttributeSetId, wanted: &[u8]) -> Option<&[u8]> {
        let comes_before = |attribute: &Attribute| match attribute {
            Attribute::Known(..) => true,
            Attribute::String { key, .. } => **key < *wanted,
        };
        match self[set].get(self[set].partition_point(comes_before))? {
            Attribute::String { key, value } if **key == *wanted => Some(value),
            _ => None,
        }
    }

    #[inline]
    pub fn has(&self, list: AttributeListId, place: Place, kind: AttributeKind) -> bool {
        self.find(self[list].get(place), kind).is_some()
    }

    /// `list` with the set at one place edited.
    pub fn edit(
        &mut self,
        list: AttributeListId,
        place: Place,
        edit: impl FnOnce(&mut Vec<Attribute>),
    ) -> AttributeListId {
        self.edit_each(list, [(place, edit)])
    }

    /// As [`Attributes::edit`] at each of some places, with one copy of the list.
    pub fn edit_each(
        &mut self,
        list: AttributeListId,
        edits: impl IntoIterator<Item = (Place, impl FnOnce(&mut Vec<Attribute>))>,
    ) -> AttributeListId {
        let mut edited = None;
        for (place, edit) in edits {
            let edited = edited.get_or_insert_with(|| self[list].clone());
            let mut attributes = self[edited.get(place)].to_vec();
            edit(&mut attributes);
            edited.set(place, self.set(attributes));
        }
        edited.map_or(list, |edited| self.list(edited))
    }

    pub(crate) fn parts(&mut self) -> impl Iterator<Item = &mut dyn Share> {
        self.sets.parts().into_iter().chain(self.lists.parts())
    }

    pub(crate) fn into_added(self) -> (Vec<Vec<Attribute>>, Vec<AttributeList>) {
        (self.sets.items.into_own(), self.lists.items.into_own())
    }

    pub fn set_ids(&self) -> impl ExactSizeIterator<Item = AttributeSetId> + use<> {
        self.sets.items.ids()
    }

    pub fn list_ids(&self) -> impl ExactSizeIterator<Item = AttributeListId> + use<> {
        self.lists.items.ids()
    }
}
