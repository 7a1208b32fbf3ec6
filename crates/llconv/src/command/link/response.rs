//! A linker's arguments, and the response files that some of them came in.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::Path;

use super::copies::Copies;
use super::linker::Flavour;
use crate::command::failure::Failure;
use crate::command::files;

/// A response file that names itself is left for the linker to complain of.
const NESTING: usize = 16;

#[derive(Clone)]
pub struct Argument {
    pub text: OsString,
    is_from_file: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    Posix,
    Windows,
}

#[derive(Clone)]
pub struct Arguments {
    pub list: Vec<Argument>,
    quoting: Quoting,
    /// Then the linker cannot read the original again.
    pub has_read_a_pipe: bool,
}

/// Paths are any bytes on Unix, and Unicode elsewhere.
pub fn os_string(bytes: &[u8]) -> OsString {
    #[cfg(unix)]
    return <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).to_owned();
    #[cfg(not(unix))]
    String::from_utf8_lossy(bytes).into_owned().into()
}

pub fn strip_prefix(text: &OsStr, prefix: &str) -> Option<OsString> {
    text.as_encoded_bytes().strip_prefix(prefix.as_bytes()).map(os_string)
}

pub fn joined(prefix: &str, rest: impl AsRef<OsStr>, suffix: &str) -> OsString {
    [prefix.as_ref(), rest.as_ref(), suffix.as_ref()].into_iter().collect()
}

/// As lld does, this takes UTF-16 that has a byte-order mark.
fn decode(bytes: Vec<u8>) -> Vec<u8> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<u16>>()).into_bytes()
    };
    match &bytes[..] {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] => rest.to_vec(),
        _ => bytes,
    }
}

impl Quoting {
    pub fn split(self, text: &[u8]) -> Vec<OsString> {
        let (mut words, mut word, mut quote, mut rest) = (Vec::new(), None::<Vec<u8>>, None, text);
        while let [byte, after @ ..] = rest {
            let slashes =
                if self == Quoting::Windows { rest.iter().take_while(|&&byte| byte == b'\\').count() } else { 0 };
            let (added, length) = match (self, *byte, after.first()) {
                _ if quote.is_none() && (byte.is_ascii_whitespace() || *byte == 0) => {
                    words.extend(word.take().as_deref().map(os_string));
                    rest = after;
                    continue;
                }
                (Quoting::Posix, b'\\', Some(_)) => (&after[..1], 2),
                // Before a quote two backslashes are one, and a last one takes the quote as it is.
                (Quoting::Windows, b'\\', _) if rest.get(slashes) == Some(&b'"') => {
                    (&rest[slashes - slashes / 2..slashes + slashes % 2], slashes + slashes % 2)
                }
                (Quoting::Windows, b'\\', _) => (&rest[..slashes], slashes),
                (Quoting::Windows, b'"', Some(b'"')) if quote.is_some() => (&after[..1], 2),
                (_, b'"', _) | (Quoting::Posix, b'\'', _) if quote.is_none_or(|open| open == *byte) => {
                    quote = quote.xor(Some(*byte));
                    (&[][..], 1)
                }
                _ => (&rest[..1], 1),
            };
            word.get_or_insert_default().extend(added);
            rest = &rest[length..];
        }
        words.extend(word.as_deref().map(os_string));
        words
    }

    fn quote(self, word: &OsStr, out: &mut Vec<u8>) {
        let mut slashes = 0;
        out.push(b'"');
        for &byte in word.as_encoded_bytes() {
            match (self, byte) {
                (Quoting::Posix, b'\\' | b'"') => out.push(b'\\'),
                (Quoting::Windows, b'"') => out.extend(std::iter::repeat_n(b'\\', slashes + 1)),
                _ => {}
            }
            slashes = if self == Quoting::Windows && byte == b'\\' { slashes + 1 } else { 0 };
            out.push(byte);
        }
        out.extend(std::iter::repeat_n(b'\\', slashes).chain(*b"\"\n"));
    }
}

impl Arguments {
    pub fn expand(given: &[OsString], flavour: Flavour) -> Arguments {
        let list = given.iter().map(|text| Argument { text: text.clone(), is_from_file: false }).collect();
        let direct = Arguments { list, quoting: Quoting::Posix, has_read_a_pipe: false };
        let is_windows = match direct.values(&["rsp-quoting"]).last() {
            Some(style) => style == "windows",
            None => flavour == Flavour::Coff || (cfg!(windows) && flavour != Flavour::Darwin),
        };
        let quoting = if is_windows { Quoting::Windows } else { Quoting::Posix };
        let mut expanded = Arguments { list: Vec::new(), quoting, has_read_a_pipe: false };
        given.iter().for_each(|text| expanded.add(text.clone(), &mut Vec::new()));
        expanded
    }

    /// `open` has the response files that the argument is within.
    fn add(&mut self, text: OsString, open: &mut Vec<OsString>) {
        let path = strip_prefix(&text, "@").filter(|path| open.len() < NESTING && !open.contains(path));
        let Some((contents, path)) = path.and_then(|path| Some((files::read(path.as_ref()).ok()?, path))) else {
            return self.list.push(Argument { text, is_from_file: !open.is_empty() });
        };
        self.has_read_a_pipe |= !fs::metadata(&path).is_ok_and(|metadata| metadata.is_file());
        open.push(path);
        self.quoting.split(&decode(contents)).into_iter().for_each(|word| self.add(word, open));
        open.pop();
    }

    pub fn texts(&self) -> impl Iterator<Item = &OsStr> {
        self.list.iter().map(|argument| argument.text.as_os_str())
    }

    pub fn has(&self, options: &[&str]) -> bool {
        self.texts().any(|text| options.iter().any(|option| text == *option))
    }

    /// The values of options with one dash or two, whether a `=` or a new argument parts them.
    pub fn values(&self, names: &[&str]) -> Vec<OsString> {
        let value = |(position, text): (usize, &OsStr)| {
            let option = text.as_encoded_bytes().strip_prefix(b"-")?;
            let option = option.strip_prefix(b"-").unwrap_or(option);
            names.iter().find_map(|name| match option.strip_prefix(name.as_bytes())? {
                [] => Some(self.list.get(position + 1)?.text.clone()),
                [b'=', value @ ..] => Some(os_string(value)),
                _ => None,
            })
        };
        self.texts().enumerate().filter_map(value).collect()
    }

    /// The values of an option of one letter, such as `-L`.
    pub fn short_values(&self, option: &str) -> Vec<(usize, OsString)> {
        let value = |(position, text): (usize, &OsStr)| {
            let attached = strip_prefix(text, option)?;
            Some((position, if attached.is_empty() { self.list.get(position + 1)?.text.clone() } else { attached }))
        };
        self.texts().enumerate().filter_map(value).collect()
    }

    /// Adds options before all others but `-flavor`.
    pub fn prepend(&mut self, options: impl IntoIterator<Item = OsString>) {
        let start = if self.list.len() > 1 && self.list[0].text == "-flavor" { 2 } else { 0 };
        self.list.splice(start..start, options.into_iter().map(|text| Argument { text, is_from_file: false }));
    }

    pub fn append(&mut self, text: OsString) {
        self.list.push(Argument { text, is_from_file: false });
    }

    /// The command line, on which what came in response files is in new ones.
    pub fn pack(&self, copies: &mut Copies) -> Result<Vec<OsString>, Failure> {
        let mut packed = Vec::new();
        for run in self.list.chunk_by(|a, b| a.is_from_file && b.is_from_file) {
            if !run[0].is_from_file {
                packed.push(run[0].text.clone());
                continue;
            }
            let mut contents = Vec::new();
            run.iter().for_each(|argument| self.quoting.quote(&argument.text, &mut contents));
            packed.push(joined("@", copies.write_new(Path::new("arguments"), &contents)?, ""));
        }
        Ok(packed)
    }
}

#[cfg(test)]
mod tests {
    use super::Quoting::{Posix, Windows};
    use super::*;

    #[test]
    fn words_are_split_as_each_system_does() {
        assert_eq!(Posix.split(b"a\\ b 'c \"d' \"e\\\\\"f\r\n"), ["a b", "c \"d", "e\\f"]);
        assert_eq!(Windows.split(br#"C:\a\b "c d\\" e\"f "g""h" 'i"#), [r"C:\a\b", r"c d\", "e\"f", "g\"h", "'i"]);
    }

    #[test]
    fn what_is_quoted_splits_as_it_was() {
        let words = ["plain", "two words", r"end\", r#"a\"b"#, "\"", "it's", "línea\nnueva"];
        for quoting in [Posix, Windows] {
            let mut text = Vec::new();
            words.iter().for_each(|word| quoting.quote(word.as_ref(), &mut text));
            assert_eq!(quoting.split(&text), words);
        }
    }

    #[test]
    fn byte_order_marks_are_understood() {
        for marked in [&b"\xFF\xFEa\0"[..], b"\xFE\xFF\0a", b"\xEF\xBB\xBFa"] {
            assert_eq!(decode(marked.to_vec()), b"a");
        }
    }
}
