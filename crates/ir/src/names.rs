//! Names that must differ.

use hashbrown::HashSet;

/// The position of each name that repeats an earlier one, with a new name: the old, `separator`, and the next number
/// from `first` on that makes it unique. Empty names may repeat.
pub fn renamed_repeats<'n>(
    names: impl ExactSizeIterator<Item = &'n [u8]>,
    separator: &str,
    first: u64,
) -> Vec<(usize, Vec<u8>)> {
    let mut seen = HashSet::with_capacity(names.len());
    let repeats: Vec<_> = names.enumerate().filter(|&(_, name)| !name.is_empty() && !seen.insert(name)).collect();
    let (mut numbers, mut made) = (first.., HashSet::new());
    let rename = |(index, name): (usize, &[u8])| {
        let mut candidates = numbers.by_ref().map(|number| [name, format!("{separator}{number}").as_bytes()].concat());
        Some((index, candidates.find(|new| !seen.contains(&new[..]) && made.insert(new.clone()))?))
    };
    repeats.into_iter().filter_map(rename).collect()
}
