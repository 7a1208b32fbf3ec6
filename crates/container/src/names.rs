//! Makes member names unique, and safe to use as file names.

use std::collections::HashMap;

/// Leaves room for a number and `.bc` in the 255 bytes that file systems allow.
const MAX_STEM_LENGTH: usize = 200;

/// Numbers repeated names. Case is ignored, as some file systems ignore it.
#[derive(Default)]
pub(crate) struct Numbering {
    /// The last number that was tried after each name taken.
    taken: HashMap<String, usize>,
}

impl Numbering {
    pub(crate) fn unique(&mut self, name: &str, separator: char) -> String {
        let key = name.to_lowercase();
        let Some(mut number) = self.taken.get(&key).copied() else {
            self.taken.insert(key, 1);
            return name.to_owned();
        };
        loop {
            number += 1;
            let numbered = format!("{key}{separator}{number}");
            if !self.taken.contains_key(&numbered) {
                self.taken.extend([(numbered, 1), (key, number)]);
                return format!("{name}{separator}{number}");
            }
        }
    }
}

/// A different `.bc` file name for each member name. Each is one path component that is valid on every system, so
/// neither `..` nor a link to a folder can lead out of the place where the files go.
pub fn file_names<'a>(members: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut numbering = Numbering::default();
    members.into_iter().map(|member| numbering.unique(&stem(member), '-') + ".bc").collect()
}

fn stem(member: &str) -> String {
    let member = member.strip_suffix(".bc").unwrap_or(member);
    // The end of a long path says most.
    let start = (member.len().saturating_sub(MAX_STEM_LENGTH)..).find(|&at| member.is_char_boundary(at)).unwrap_or(0);
    let plain = member[start..].replace(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '-' | '+'), "_");
    // A leading dot hides a file, and a leading dash reads as an option.
    match plain.trim_start_matches(['.', '-', '_']) {
        "" => "module".to_owned(),
        stem if is_windows_device(stem) => format!("_{stem}"),
        stem => stem.to_owned(),
    }
}

fn is_windows_device(stem: &str) -> bool {
    let base = stem.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let port = base.strip_prefix("com").or_else(|| base.strip_prefix("lpt"));
    matches!(&*base, "con" | "prn" | "aux" | "nul")
        || port.is_some_and(|port| port.chars().count() == 1 && port.chars().all(char::is_numeric))
}
