//! Wrappers, archives, objects, zip files and shaders.

#![no_main]

use std::collections::HashSet;
use std::path::Path;

use libfuzzer_sys::fuzz_target;
use llconv::{Container, Format, Options, Release, Wrapper};
use llconv_fuzz::guard;

/// What every member of a thin archive holds.
const MEMBER: &[u8] = include_bytes!("../../crates/container/tests/fixtures/elf.o");

fn open(bytes: &[u8]) {
    if let Ok((Some(wrapper), raw)) = Wrapper::split(bytes) {
        _ = (wrapper.compiler_version(), wrapper.optimization_level());
        if let Ok(again) = wrapper.wrap(raw) {
            assert!(Wrapper::split(&again).is_ok(), "a wrapper that we wrote cannot be read");
        }
    }
    if let Ok(container) = Container::open_with(bytes, "fuzzed", |_| Ok(MEMBER.to_vec())) {
        let mut names = HashSet::new();
        for member in &container.members {
            assert!(Path::new(&member.file_name).file_name() == Some(member.file_name.as_ref()), "an unsafe file name");
            assert!(names.insert(&member.file_name), "two members share a file name");
        }
    }
    if Format::is_archive(bytes) {
        let options = Options::new(Release::LATEST.into());
        if let Ok((archive, _)) = llconv::translate_archive(bytes, None, &options, |_| Ok(MEMBER.to_vec())) {
            Container::open(&archive, "written").expect("an archive that we wrote cannot be read");
        }
    }
}

fuzz_target!(|bytes: &[u8]| guard(bytes, || open(bytes)));
