//! Damaged input gets a result or an error, and whatever is written can be read and verified.

use std::fs;

use llconv::{Module, Options, Position, Release};

use crate::common::{fixture, frozen};
use crate::generator::program;

fn survives(mut bytes: Vec<u8>, seed: u64) -> bool {
    let mut dice = fastrand::Rng::with_seed(seed);
    for _ in 0..dice.usize(1..3) {
        let position = dice.usize(..bytes.len());
        bytes[position] ^= 1 << dice.u8(..8);
    }
    let Ok(module) = Module::read(&bytes) else { return false };
    _ = module.write_text("damaged", &mut Vec::new());
    crate::view::visit_all(&module);
    let target = dice.choice(Release::all().collect::<Vec<_>>()).unwrap();
    let Ok(written) = module.translate(&Options::new(target.into())).and_then(|(module, _)| module.to_bitcode()) else {
        return false;
    };
    assert_eq!(Module::read(&written).and_then(|module| module.verify()), Ok(()), "seed {seed}");
    true
}

#[test]
fn flipped_bits_never_panic() {
    let mut inputs: Vec<Vec<u8>> = frozen("programs").into_iter().map(|(path, _)| fs::read(path).unwrap()).collect();
    inputs.extend((0..4).map(|seed| program(seed..seed + 1, "23").into_bytes()));
    let seeds = 10 * std::env::var("LLCONV_SEEDS").map_or(66, |count| count.parse().unwrap());
    let survivors = (0..seeds).filter(|&seed| survives(inputs[seed as usize % inputs.len()].clone(), seed)).count();
    assert!(survivors > 0 && survivors < seeds as usize, "both outcomes should occur");
}

#[test]
fn a_file_that_is_cut_short_is_an_error_with_a_position() {
    let bytes = fs::read(fixture("programs/llvm_2_7@3.2.bc")).unwrap();
    for len in (16..bytes.len()).step_by(37) {
        let error = Module::read(&bytes[..len]).unwrap_err();
        assert!(
            matches!(error.position(), Some(Position::Bit(_))) || error.message().contains("cut short"),
            "{len}: {error}"
        );
    }
}

#[test]
fn padding_after_bitcode_changes_nothing() {
    let bytes = fs::read(fixture("programs/c_features.O2g@14.bc")).unwrap();
    let clean = Module::read(&bytes).unwrap().to_bitcode().unwrap();
    for padding in [&b"\n"[..], b"\0\0\0", b"\r\n", &[0; 4096]] {
        assert!(Module::read(&[&bytes, padding].concat()).unwrap().to_bitcode().unwrap() == clean);
    }
}
