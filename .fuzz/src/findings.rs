//! What becomes of a panic.

use std::panic::{self, UnwindSafe};
use std::path::Path;
use std::sync::{Mutex, Once};
use std::{env, fs, process};

static LAST_PANIC: Mutex<String> = Mutex::new(String::new());

/// Runs one input. A panic ends the process, unless `LLCONV_FINDINGS` names a folder:
/// then fuzzing goes on, and the folder keeps the smallest input for each kind of panic.
pub fn guard(input: &[u8], run: impl FnOnce() + UnwindSafe) {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| panic::set_hook(Box::new(|panic| *LAST_PANIC.lock().unwrap() = panic.to_string())));
    if panic::catch_unwind(run).is_ok() {
        return;
    }
    let message = LAST_PANIC.lock().unwrap();
    if !note(input, &message) {
        eprintln!("{message}");
        process::abort();
    }
}

/// Keeps the input in `LLCONV_FINDINGS`, and says whether that is set. The message's first line is its place.
pub fn note(input: &[u8], message: &str) -> bool {
    env::var_os("LLCONV_FINDINGS").map(|folder| keep(Path::new(&folder), input, message)).is_some()
}

/// The place of a panic and the first words of its message, without names and numbers.
fn kind(message: &str) -> String {
    let (place, text) = message.split_once('\n').unwrap_or((message, ""));
    let words = text.split(' ').filter(|word| word.bytes().all(|byte| byte.is_ascii_alphabetic()));
    let place = place.rsplit('/').next().unwrap_or_default().replace(':', "-");
    let mut kind = place + &words.take(14).collect::<Vec<_>>().join("-");
    kind.truncate(150);
    kind
}

fn keep(folder: &Path, input: &[u8], message: &str) {
    let path = folder.join(kind(message));
    if fs::metadata(&path).is_ok_and(|kept| kept.len() <= input.len() as u64) {
        return;
    }
    fs::create_dir_all(folder).unwrap();
    fs::write(&path, input).unwrap();
    fs::write(format!("{}.txt", path.display()), message).unwrap();
}
