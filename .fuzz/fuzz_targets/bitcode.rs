//! The bitcode reader, and all that is done with a module before it is verified.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use llconv::LazyModule;
use llconv_fuzz::{Terminal, guard, inspect, mutate, print};

fn read(bytes: &[u8]) {
    // The listing is slow, and needs few runs.
    if bytes.len().is_multiple_of(64) {
        _ = llconv::dump(bytes, &mut Terminal);
    }
    _ = llconv::read_triple(bytes);
    let Ok(mut lazy) = LazyModule::open(bytes) else { return };
    _ = lazy.decode_function(0);
    inspect(lazy.contents());
    lazy.release_function(0);
    let Ok(module) = lazy.finish() else { return };
    inspect(module.contents());
    print(&module);
    _ = module.to_bitcode();
}

fuzz_target!(|bytes: &[u8]| guard(bytes, || read(bytes)));
fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| { mutate(data, size, max_size, seed) });
