//! Files from after the latest release.

use llconv::{ErrorKind, Module, Options, Release};

use crate::common::release;
use crate::records::{Bitcode, function, string};

const PRODUCER: &str = "LLVM24.0.0git";
const TRIPLE: &str = "armv7-none-eabi";
const FLAGS: [(&str, &str); 4] =
    [("float-abi", "hard"), ("target-abi", "apcs-gnu"), ("exception-model", "sjlj"), ("thread-model", "single")];

fn as_text() -> Vec<u8> {
    let flag = |(n, (key, value))| format!("!{n} = !{{i32 1, !\"{key}\", !\"{value}\"}}\n");
    let flags: String = FLAGS.into_iter().enumerate().map(flag).collect();
    let body = "%2 = addrspacecast nonnull ptr addrspace(3) %0 to ptr\nfence seq_cst\nret ptr %2";
    let function = format!("define ptr @0(ptr addrspace(3) %0) {{\n{body}\n}}");
    format!("target triple = \"{TRIPLE}\"\n{function}\n!llvm.module.flags = !{{!0, !1, !2, !3}}\n{flags}").into()
}

fn as_bitcode() -> Vec<u8> {
    let mut metadata = vec![vec![2, 3, 1]];
    for (first, (key, value)) in (2..).step_by(3).zip(FLAGS) {
        metadata.extend([string(1, key), string(1, value), vec![3, 1, first, first + 1]]);
    }
    metadata.extend([string(4, "llvm.module.flags"), vec![10, 3, 6, 9, 12]]);
    let (cast, fence, ret) = (vec![3, 1, 1, 12, 1], vec![36, 6, 1], vec![10, 1]);
    Bitcode {
        producer: Some(PRODUCER),
        types: vec![vec![25, 3], vec![25, 0], vec![21, 0, 1, 0], vec![7, 32]],
        globals: vec![string(2, TRIPLE), function(2)],
        constants: vec![vec![1, 3], vec![4, 2]],
        metadata,
        bodies: vec![(vec![vec![1, 1], cast, fence, ret], vec![])],
        ..Bitcode::default()
    }
    .finish()
}

#[test]
fn each_mark_of_24_is_restated_or_reported() {
    for (input, target) in [as_text(), as_bitcode()].iter().flat_map(|input| [(input, "23"), (input, "14")]) {
        let module = Module::read(input).unwrap();
        assert_eq!(module.release(), Release::LATEST);
        let (module, report) = module.translate(&Options::new(release(target).into())).unwrap();
        let losses = format!("{report:?}");
        for loss in ["`nonnull` flag", "-target-abi=apcs-gnu", "-exception-model=sjlj", "-thread-model=single"] {
            assert!(losses.contains(loss), "{loss}: {losses}");
        }
        let (written, mut text) = (Module::read(&module.to_bitcode().unwrap()).unwrap(), Vec::new());
        written.write_text("", &mut text).unwrap();
        let text = String::from_utf8(text).unwrap();
        assert_eq!((written.release(), &*written.contents().triple()), (release(target), "armv7-none-eabihf"));
        assert!(text.contains("= addrspacecast ") && !text.contains("nonnull"), "{text}");
    }
}

#[test]
fn there_is_no_writing_for_24() {
    assert_eq!("24".parse::<Release>().unwrap_err().kind(), ErrorKind::Usage);
}

#[test]
fn text_from_clang_24_is_of_the_latest_release() {
    let ident = "!llvm.ident = !{!0}\n!0 = !{!\"clang version 24.0.0git (trunk)\"}\n";
    assert_eq!(Module::read(ident.as_bytes()).unwrap().release(), Release::LATEST);
    let error = Module::read(format!("declare void @f() brand_new\n{ident}").as_bytes()).unwrap_err();
    assert!(error.message().ends_with("newer than llconv: `clang version 24.0.0git` made it"), "{error}");
}

#[test]
fn what_is_unknown_is_blamed_on_the_age_of_the_file() {
    let load_with_one_more = vec![41, 1, 1, 3, 0, 2, 1, 1];
    let files = [
        Bitcode { attribute_groups: vec![vec![3, 1, 0, 0, 200]], ..Bitcode::default() },
        Bitcode { globals: vec![vec![99]], ..Bitcode::default() },
        Bitcode { metadata: vec![vec![99, 0]], ..Bitcode::default() },
        Bitcode {
            types: vec![vec![25, 0], vec![7, 32], vec![21, 0, 1, 0]],
            globals: vec![function(2)],
            bodies: vec![(vec![vec![1, 1], load_with_one_more, vec![10, 1]], vec![])],
            ..Bitcode::default()
        },
    ];
    for file in files {
        let message = |producer| Module::read(&Bitcode { producer, ..file.clone() }.finish()).unwrap_err().to_string();
        assert!(message(Some(PRODUCER)).contains("is newer than llconv: `LLVM24.0.0git` made it"));
        assert!(
            message(Some("zig 0.99")).contains("newer than llconv, or else damaged or a fork's: `zig 0.99` made it")
        );
    }
}

#[test]
fn a_debug_field_that_no_release_has_is_reported() {
    let file_with_one_more = vec![16, 0, 1, 1, 0, 0, 0, 1];
    let metadata = vec![string(1, "a.c"), file_with_one_more, string(4, "files"), vec![10, 1]];
    let module = Module::read(&Bitcode { producer: Some(PRODUCER), metadata, ..Bitcode::default() }.finish()).unwrap();
    let (_, report) = module.translate(&Options::new(Release::LATEST.into())).unwrap();
    assert!(format!("{report:?}").contains("debug fields that are newer than llconv"));
}
