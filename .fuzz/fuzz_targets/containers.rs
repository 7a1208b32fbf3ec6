//! Wrappers, archives, objects, offload containers, zip files and shaders.

#![no_main]

use std::collections::HashSet;
use std::path::Path;

use libfuzzer_sys::fuzz_target;
use llconv::{Container, ErrorKind, Format, Options, Release, Wrapper};
use llconv_container::{Budget, Holder, Kind, Limits};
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
    let options = Options::new(Release::LATEST.into());
    if Format::is_archive(bytes) {
        if let Ok((archive, _)) = llconv::translate_archive(bytes, None, &options, |_| Ok(MEMBER.to_vec())) {
            Container::open(&archive, "written").expect("an archive that we wrote cannot be read");
        }
    } else if let Format::Container(_) = Format::of(bytes) {
        match llconv::convert(bytes, &options) {
            Ok(converted) => _ = Container::open(converted.bytes(), "written"),
            Err(error) => assert_ne!(error.kind(), ErrorKind::Internal, "{error}"),
        }
    }
    write_back(bytes);
}

/// Mutations rarely leave bitcode that translates, so the writers are also called directly, to shrink and to grow.
fn write_back(bytes: &[u8]) {
    _ = llconv_container::linker_directives(bytes);
    let mut budget = Budget::new(Limits::default(), bytes);
    let Some(kind) = Kind::of(bytes).filter(|kind| kind.is_holder()) else { return };
    let Ok(holder) = Holder::open(bytes, kind, &mut budget) else { return };
    for contents in [&MEMBER[..5], MEMBER] {
        if let Ok(written) = holder.write(&vec![Some(contents.to_vec()); holder.pieces.len()], &mut budget) {
            _ = Container::open(&written, "written");
        }
    }
}

fuzz_target!(|bytes: &[u8]| guard(bytes, || open(bytes)));
