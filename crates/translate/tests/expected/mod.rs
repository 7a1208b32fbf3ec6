//! Compares text with a file in the repository.

use std::path::Path;
use std::{env, fs};

/// Describes the first line that differs. With `LLCONV_BLESS` set, writes the file instead.
pub fn difference(path: &Path, actual: &str) -> Option<String> {
    if env::var_os("LLCONV_BLESS").is_some() {
        fs::write(path, actual).unwrap();
    }
    let expected = fs::read_to_string(path).unwrap_or_default();
    let pairs = expected.lines().chain(["<end>"]).zip(actual.lines().chain(["<end>"]));
    let (line, (expected, actual)) = (1..).zip(pairs).find(|(_, (expected, actual))| expected != actual)?;
    Some(format!("{}:{line}: expected `{expected}`, got `{actual}`; LLCONV_BLESS=1 accepts this", path.display()))
}
