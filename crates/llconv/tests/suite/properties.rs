//! Round trips of generated programs. `LLCONV_SEEDS=N` tries more of them.

use llconv::{Module, Release};

use crate::common::{assert_same_code, release, text_of, translate};
use crate::generator::program;

/// Each program in one release, with a second release. Consecutive seeds cover all first releases.
fn for_each_case(check: impl Fn(Module, Release, &str)) {
    let releases: Vec<Release> = Release::all().collect();
    for seed in 0..std::env::var("LLCONV_SEEDS").map_or(66, |count| count.parse().unwrap()) {
        let first = releases[seed as usize % releases.len()];
        let second = *fastrand::Rng::with_seed(seed).choice(&releases).unwrap();
        // The oldest releases have nothing to say it with.
        let text = program(seed..seed + 1, "22").replace("musttail", "tail");
        let module = Module::read_as(text.as_bytes(), Some(release("22"))).unwrap();
        check(translate(module, first), second, &format!("seed {seed}, in {first} and {second}"));
    }
}

#[test]
fn bitcode_reads_back_as_it_was_written() {
    for_each_case(|module, _, case| {
        let bitcode = module.to_bitcode().unwrap();
        let reread = Module::read(&bitcode).unwrap();
        assert_eq!(reread.release(), module.release(), "{case}");
        assert_same_code(&text_of(&reread), &text_of(&module), case);
        assert!(reread.to_bitcode().unwrap() == bitcode, "{case}");
    });
}

#[test]
fn text_reads_back_as_it_was_printed() {
    for_each_case(|module, _, case| {
        // The first reading folds constants, as LLVM's assembler does.
        let reread = |module: &Module| Module::read_as(text_of(module).as_bytes(), Some(module.release())).unwrap();
        let once = reread(&module);
        assert_same_code(&text_of(&reread(&once)), &text_of(&once), case);
        assert_eq!(once.contents().counts(), module.contents().counts(), "{case}");
    });
}

#[test]
fn a_module_goes_to_another_release_and_back() {
    for_each_case(|module, other, case| {
        let (home, defined) = (module.release(), module.contents().counts().defined_functions);
        let away = Module::read(&translate(module, other).to_bitcode().unwrap()).unwrap();
        let back = Module::read(&translate(away, home).to_bitcode().unwrap()).unwrap();
        assert_eq!(back.verify(), Ok(()), "{case}");
        assert!(back.contents().counts().defined_functions >= defined, "{case}");
    });
}
