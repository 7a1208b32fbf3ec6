//! The patterns of names that rows begin with.

/// What the groups of a pattern stand for in a name, if it matches. A group is `*`, for any text, or `{a,b:c}`, which
/// matches `a` or `b` and stands for `c` in place of `b`.
pub(super) fn captures<'n>(pattern: &'n str, name: &'n str) -> Option<Vec<&'n str>> {
    let Some(start) = pattern.find(['{', '*']) else { return (pattern == name).then(Vec::new) };
    let (name, group) = (name.strip_prefix(&pattern[..start])?, &pattern[start..]);
    let go_on = |capture: &'n str, pattern: &'n str, name: &'n str| {
        captures(pattern, name).map(|later| [vec![capture], later].concat())
    };
    if let Some(rest) = group.strip_prefix('*') {
        return (0..=name.len()).find_map(|end| go_on(name.get(..end)?, rest, name.get(end..)?));
    }
    let (choices, rest) = group[1..].split_once('}')?;
    choices.split(',').find_map(|choice| {
        let (text, capture) = choice.split_once(':').unwrap_or((choice, choice));
        go_on(capture, rest, name.strip_prefix(text)?)
    })
}

#[cfg(test)]
mod tests {
    use super::captures;

    #[test]
    fn groups_are_captured_in_order() {
        assert_eq!(captures("p{add,addus:uadd}.*", "paddus.b.128"), Some(vec!["uadd", "b.128"]));
        assert_eq!(captures("*.{s,d}{,.256}", "a.b.d"), Some(vec!["a.b", "d", ""]));
        assert_eq!(captures("padd.{b,w}", "padd.b.128"), None);
        assert_eq!(captures("*.b", "é.w"), None);
    }
}
