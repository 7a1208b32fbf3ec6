//! Tables of names and numbers that may be used before they are defined.

use std::borrow::Cow;

use llconv_ir::{IdTable, Vacancy};

use super::error::Parse;
use super::parser::Parser;
use crate::dialect::Accepted;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Label<'a> {
    Number(u32),
    Name(Cow<'a, [u8]>),
}

impl Label<'_> {
    /// Empty for a number.
    pub fn name(&self) -> &[u8] {
        if let Label::Name(name) = self { name } else { &[] }
    }
}

#[derive(Clone, Copy)]
struct Symbol<T> {
    value: T,
    /// Where it was first used, or else [`DEFINED`].
    used_at: u32,
}

const DEFINED: u32 = u32::MAX;

/// How many slots the dense part of a table may have for each symbol.
const SPARSENESS: usize = 16;

/// What a label stood for when its definition was met.
pub(super) enum Earlier<T> {
    Unknown,
    Used(T),
    Defined(T),
}

pub(super) struct Symbols<'a, T> {
    /// By number, as far as the numbers are dense enough.
    dense: Vec<Option<Symbol<T>>>,
    others: Vec<(Label<'a>, Symbol<T>)>,
    /// Positions in `others`.
    positions: IdTable<u32>,
    count: usize,
    undefined: usize,
    /// The number of the next definition that has no name.
    pub next_number: u32,
}

impl<T> Default for Symbols<'_, T> {
    fn default() -> Self {
        Symbols {
            dense: Vec::new(),
            others: Vec::new(),
            positions: IdTable::default(),
            count: 0,
            undefined: 0,
            next_number: 0,
        }
    }
}

impl<'a, T: Copy> Symbols<'a, T> {
    pub fn clear(&mut self) {
        self.positions.clear();
        self.others.clear();
        self.dense.clear();
        (self.count, self.undefined, self.next_number) = (0, 0, 0);
    }

    /// A table that expects about this many numbers, and so stores none below it apart.
    pub fn expecting(count: usize) -> Self {
        Symbols { count: count / SPARSENESS, ..Symbols::default() }
    }

    /// A table with just the room for these numbers.
    pub fn with_numbers_below(count: usize) -> Self {
        Symbols { dense: vec![None; count], count: count.div_ceil(SPARSENESS), ..Symbols::default() }
    }

    /// A shortcut that may miss.
    #[inline(always)]
    pub fn get_dense(&self, number: u64) -> Option<T> {
        Some(self.dense.get(usize::try_from(number).ok()?)?.as_ref()?.value)
    }

    #[inline(always)]
    fn symbol(&mut self, label: &Label<'a>) -> Option<&mut Symbol<T>> {
        if let Label::Number(number) = label
            && let Some(Some(_)) = self.dense.get(*number as usize)
        {
            return self.dense[*number as usize].as_mut();
        }
        let position = if self.others.is_empty() { None } else { self.position(label).ok() };
        position.map(|position| &mut self.others[position as usize].1)
    }

    fn position(&self, label: &Label<'a>) -> Result<u32, Vacancy> {
        self.positions.find(label, |position| self.others[position as usize].0 == *label)
    }

    #[inline]
    pub fn get(&mut self, label: &Label<'a>) -> Option<T> {
        self.symbol(label).map(|symbol| symbol.value)
    }

    #[inline]
    fn insert(&mut self, label: Label<'a>, symbol: Symbol<T>) {
        self.count += 1;
        match label {
            Label::Number(number) if (number as usize) < SPARSENESS * self.count + 1024 => {
                if self.dense.len() <= number as usize {
                    self.dense.resize(number as usize + 1, None);
                }
                self.dense[number as usize] = Some(symbol);
            }
            _ => match self.position(&label) {
                Ok(position) => self.others[position as usize].1 = symbol,
                Err(vacancy) => {
                    self.positions.insert(vacancy, self.others.len() as u32);
                    self.others.push((label, symbol));
                }
            },
        }
    }

    /// Adds a label that is new and is used at `at`.
    #[inline]
    pub fn add_use(&mut self, label: Label<'a>, value: T, at: usize) {
        self.undefined += 1;
        self.insert(label, Symbol { value, used_at: at as u32 });
    }

    /// Adds a label for which [`Symbols::claim`] found nothing.
    #[inline]
    pub fn add_definition(&mut self, label: Label<'a>, value: T) {
        self.insert(label, Symbol { value, used_at: DEFINED });
    }

    /// Marks a label as defined if it is known.
    #[inline]
    pub fn claim(&mut self, label: &Label<'a>) -> Earlier<T> {
        let Some(symbol) = self.symbol(label) else { return Earlier::Unknown };
        let value = symbol.value;
        if std::mem::replace(&mut symbol.used_at, DEFINED) == DEFINED {
            return Earlier::Defined(value);
        }
        self.undefined -= 1;
        Earlier::Used(value)
    }

    /// What is used but not defined, with the offset of its first use, in that order.
    pub fn undefined(&self) -> Vec<(usize, T)> {
        if self.undefined == 0 {
            return Vec::new();
        }
        let symbols = self
            .dense
            .iter()
            .flatten()
            .chain(self.others.iter().map(|(_, symbol)| symbol))
            .filter(|symbol| symbol.used_at != DEFINED);
        let mut undefined: Vec<_> = symbols.map(|symbol| (symbol.used_at as usize, symbol.value)).collect();
        undefined.sort_by_key(|&(at, _)| at);
        undefined
    }

    /// Makes a label that was defined at `at` one that is used there.
    pub fn disclaim(&mut self, label: &Label<'a>, at: usize) {
        if let Some(symbol) = self.symbol(label) {
            symbol.used_at = at as u32;
            self.undefined += 1;
        }
    }

    /// Adds the symbols of a `later` table. Both were made [for numbers below](Symbols::with_numbers_below) `count`,
    /// and give those the same values. False, with nothing changed, if it has others, or both define one.
    pub fn merge_numbers(&mut self, later: &Symbols<'a, T>, count: usize) -> bool {
        let is_defined = |symbol: &Option<Symbol<T>>| symbol.is_some_and(|symbol| symbol.used_at == DEFINED);
        let is_clash = |(own, later): (_, _)| is_defined(own) && is_defined(later);
        if later.dense.len() > count || !later.others.is_empty() || self.dense.iter().zip(&later.dense).any(is_clash) {
            return false;
        }
        for (own, later) in self.dense.iter_mut().zip(&later.dense) {
            let was_undefined = own.is_some() && !is_defined(own);
            *own = if is_defined(later) { *later } else { own.or(*later) };
            self.undefined =
                self.undefined + usize::from(own.is_some() && !is_defined(own)) - usize::from(was_undefined);
        }
        true
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.dense
            .iter_mut()
            .flatten()
            .chain(self.others.iter_mut().map(|(_, symbol)| symbol))
            .map(|symbol| &mut symbol.value)
    }
}

impl<'a> Parser<'a> {
    /// What the sigil and number that are next stand for, with where they end, if that is quick to find.
    #[inline(always)]
    pub fn known_number<T: Copy>(&self, symbols: &Symbols<'a, T>) -> Option<(T, usize)> {
        let (number, end) = self.digits_at(self.position + 1)?;
        Some((symbols.get_dense(number)?, end))
    }

    pub fn check_defined<T: Copy>(&self, symbols: &Symbols<'a, T>) -> Parse<()> {
        symbols.undefined().first().map_or(Ok(()), |&(at, _)| Err(self.about_token(at, "is used but never defined")))
    }

    #[cold]
    pub fn redefinition<T>(&self, at: usize) -> Parse<T> {
        Err(self.about_token(at, "is defined twice"))
    }

    /// The label of a definition: the one written, or else the number `next`. Also gives the next number after it.
    #[inline]
    pub fn numbered(&mut self, written: Option<Label<'a>>, next: u32, at: usize) -> Parse<(Label<'a>, u32)> {
        let number = match written {
            Some(Label::Name(name)) if !name.is_empty() => return Ok((Label::Name(name), next)),
            Some(Label::Number(number)) => number,
            _ => next,
        };
        if number < next {
            return Err(self.about_token(at, &format!("is out of order: expected the number {next}")));
        } else if number > next {
            self.require_form(Accepted::SkippedNumbers, at, &format!("skipping the number {next}"))?;
        }
        Ok((Label::Number(number), number.saturating_add(1)))
    }
}
