//! The text parser, with the release guessed and named.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use llconv::{Module, Release};
use llconv_fuzz::{guard, inspect, mutate, print};

fn parse(text: &[u8]) {
    let releases: Vec<Release> = Release::all().collect();
    let named = releases.get(text.len() % (2 * releases.len())).copied();
    let Ok(module) = Module::read_as(text, named) else { return };
    inspect(module.contents());
    print(&module);
    _ = module.to_bitcode();
}

fuzz_target!(|text: &[u8]| guard(text, || parse(text)));
fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| { mutate(data, size, max_size, seed) });
