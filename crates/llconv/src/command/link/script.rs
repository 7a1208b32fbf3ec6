//! What a linker script says of inputs.

use std::ffi::OsString;
use std::ops::Range;
use std::path::PathBuf;

use super::response::os_string;

#[derive(Default)]
pub struct Script {
    pub text: Vec<u8>,
    /// Each file or `-l` of `INPUT`, `GROUP`, `STARTUP` and `INCLUDE`, with its place in the text.
    pub inputs: Vec<(OsString, Range<usize>)>,
    /// Those of `SEARCH_DIR`.
    pub folders: Vec<PathBuf>,
}

/// Where each word, string and mark is.
fn tokens(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let rest = &text[at..];
            let until = |end: &[u8], from: usize| {
                rest[from..]
                    .windows(end.len())
                    .position(|window| window == end)
                    .map_or(rest.len(), |found| from + found + end.len())
            };
            let ends_word = |byte: &u8| byte.is_ascii_whitespace() || b"(),;\"".contains(byte);
            let (length, is_token) = match rest {
                [] => return None,
                [b'/', b'*', ..] => (until(b"*/", 2), false),
                [b'#', ..] => (until(b"\n", 1), false),
                [b'"', ..] => (until(b"\"", 1), true),
                [byte, ..] if ends_word(byte) => (1, b"()".contains(byte)),
                _ => (rest.iter().position(ends_word).unwrap_or(rest.len()), true),
            };
            at += length;
            if is_token {
                return Some(at - length..at);
            }
        }
    })
}

impl Script {
    pub fn parse(text: Vec<u8>) -> Script {
        let (mut script, mut previous, mut open) = (Script::default(), &b""[..], Vec::new());
        for range in tokens(&text) {
            let token = &text[range.clone()];
            let name =
                || os_string(token.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\"")).unwrap_or(token));
            match (token, open.last().copied().unwrap_or(previous)) {
                (b"(", _) => open.push(previous),
                (b")", _) => _ = open.pop(),
                (b"AS_NEEDED", _) => {}
                (_, b"INPUT" | b"GROUP" | b"STARTUP" | b"AS_NEEDED" | b"INCLUDE") => {
                    script.inputs.push((name(), range))
                }
                (_, b"SEARCH_DIR") => script.folders.push(name().into()),
                _ => {}
            }
            previous = token;
        }
        Script { text, ..script }
    }

    /// The text with other paths for some of its inputs.
    pub fn with_inputs(&self, paths: &[Option<PathBuf>]) -> Vec<u8> {
        let (mut text, mut done) = (Vec::new(), 0);
        for ((_, range), path) in self.inputs.iter().zip(paths) {
            if let Some(path) = path {
                text.extend(
                    [&self.text[done..range.start], b"\"", path.as_os_str().as_encoded_bytes(), b"\""].concat(),
                );
                done = range.end;
            }
        }
        [&text, &self.text[done..]].concat()
    }
}
