//! Whatever a translation writes, as bitcode or as text, can be read and verified.
//!
//! The input is bitcode or text, and then two bytes that choose the options.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use llconv::{Module, Options, Pointers, Release, Target};
use llconv_fuzz::{guard, mutate, note, print};

fn options([target, flags]: [u8; 2]) -> Options {
    let profiles =
        ["nvvm", "spir", "qir-1", "android-11", "android-14", "android-19"].map(|name| name.parse().unwrap());
    let targets: Vec<Target> = Release::all().map(Target::from).chain(profiles).collect();
    let mut options = Options::new(targets[usize::from(target) % targets.len()]);
    match flags % 16 {
        0 => options.pointers = Some(Pointers::Typed),
        1 => options.pointers = Some(Pointers::Opaque),
        2 => options.strip_debug = true,
        3 | 4 => options.expand = vec!["llvm.*".to_owned()],
        5 => options.triple = Some("x86_64-unknown-linux-gnu".to_owned()),
        _ => {}
    }
    options
}

fn translate(input: &[u8]) {
    let Some((bytes, &choice)) = input.split_last_chunk() else { return };
    let options = options(choice);
    let module = match Module::read(bytes).and_then(|module| module.translate(&options)) {
        Ok((module, _)) => module,
        Err(error) if error.code() == "invalid-translation" => {
            note(input, &format!("unverified:\n{error}"));
            return;
        }
        Err(_) => return,
    };
    let release = module.release();
    if let Ok(bitcode) = module.to_bitcode() {
        let reread = Module::read(&bitcode).and_then(|module| module.verify());
        reread.unwrap_or_else(|error| panic!("bitcode of {release} reads back with: {error}"));
    }
    // Text without a `ptr` does not say that its pointers are opaque, and is read as its release's default.
    let is_ambiguous =
        |text: &Vec<u8>| options.pointers == Some(Pointers::Opaque) && !text.windows(4).any(|word| word == b" ptr");
    if let Some(text) = print(&module).filter(|text| !is_ambiguous(text)) {
        let reread = Module::read_as(&text, Some(release));
        reread.unwrap_or_else(|error| panic!("text of {release} reads back with: {error}"));
    }
}

fuzz_target!(|input: &[u8]| guard(input, || translate(input)));

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let Some(&old) = data[..size].last_chunk().filter(|_| size > 2 && max_size > 2) else {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    };
    let [one, other, third, _] = seed.to_le_bytes();
    let choice = if third % 3 == 0 { [one, other] } else { old };
    let size = if third % 9 == 0 { size - 2 } else { mutate(data, size - 2, max_size - 2, seed) };
    data[size..size + 2].copy_from_slice(&choice);
    size + 2
});
