mod dialects;
mod errors;
mod frozen;
mod guessing;
mod hostile;

use llconv_ir::{Module, Release};

fn printed(module: &Module) -> String {
    let mut text = Vec::new();
    llconv_text::print(module, b"<stdin>", &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn reprinted(text: impl AsRef<[u8]>, from: Option<Release>) -> String {
    printed(&llconv_text::parse(text.as_ref(), from).unwrap().module)
}

/// Checks that reading and printing `text` gives each of `lines`, comments aside.
#[track_caller]
fn assert_lines(text: &str, from: Option<Release>, lines: &[&str]) {
    let output = reprinted(text, from);
    for wanted in lines {
        let is_wanted = |line: &str| line.split(" ;").next().unwrap().trim() == *wanted;
        assert!(output.lines().any(is_wanted), "no `{wanted}` in:\n{output}");
    }
}
