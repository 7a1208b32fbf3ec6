use crate::build::*;
use llconv_container::{Kind, Limits, Wrapper, find_modules, join_modules};

#[test]
fn kinds_are_told_by_content() {
    for (bytes, kind) in [
        (LINUX, Some(Kind::Bitcode)),
        (APPLE, Some(Kind::WrappedBitcode)),
        (ELF, Some(Kind::Elf)),
        (COFF, Some(Kind::Coff)),
        (&fat(&[(7, MACHO)]), Some(Kind::FatMachO)),
        (&zip(&[]), Some(Kind::Zip)),
        (b"\xCA\xFE\xBA\xBE\0\0\0\x34 a Java class file", None),
        (b"define void @f() { ret void }", None),
        (b"", None),
    ] {
        assert_eq!(Kind::of(bytes), kind);
    }
}

#[test]
fn objects_hold_one_module_and_markers_none() {
    for object in OBJECTS {
        let found = find(object);
        assert_eq!(names(&found), ["input"]);
        assert!(found.modules[0].bytes.windows(9).any(|text| text == b"elsewhere"));
    }
    for marker in MARKERS {
        assert!(find(marker).modules.is_empty());
    }
}

#[test]
fn files_end_to_end_are_split_with_or_without_padding() {
    let section = [LINUX, LINUX, &[0; 5], APPLE, LINUX, &[0; 32]].concat();
    let object = wasm(&section);
    let found = find(&object);
    assert_eq!(contents(&found), [LINUX, LINUX, APPLE, LINUX]);
    assert_eq!(names(&found), ["input", "input#2", "input#3", "input#4"]);
}

#[test]
fn modules_behind_one_magic_each_get_the_string_table() {
    let shared = bitcode(&[(13, 1), (8, 2), (13, 3), (8, 4), (25, 5), (23, 6)]);
    let apart = [bitcode(&[(13, 1), (8, 2), (23, 6)]), bitcode(&[(13, 3), (8, 4), (23, 6)])];
    assert_eq!(contents(&find(&shared)), apart);
    let wrap = |raw: &[u8]| Wrapper::apple("").wrap(raw).unwrap();
    assert_eq!(contents(&find(&wrap(&shared))), [wrap(&apart[0]), wrap(&apart[1])]);
}

#[test]
fn modules_are_joined_as_llvm_joins_them() {
    let joined = join_modules([LINUX, LINUX]);
    assert_eq!(find(&joined).modules.len(), 2);
    assert_eq!(contents(&find(&joined)), contents(&find(TWO_MODULES)));
}

#[test]
fn damaged_bitcode_is_left_for_its_reader() {
    let cut = &LINUX[..1000];
    assert_eq!(contents(&find(cut)), [cut]);
}

#[test]
fn nested_members_are_named_by_their_path() {
    let library = archive(&[("a.o/", MACHO), ("#1/8", &[b"long.bc\0", APPLE].concat()), ("a.o/", MACHO)]);
    let jar = zip(&[("res/raw/s.bc", APPLE), ("notes.txt", b"text")]);
    let app = zip(&[("classes.jar", &jar), ("libx.a", &fat(&[(7, &library), (0x0100_000C, MACHO)]))]);
    let found = find(&app);
    let expected =
        ["classes.jar/res/raw/s.bc", "libx.a/i386/a.o", "libx.a/i386/long.bc", "libx.a/i386/a.o#2", "libx.a/arm64"];
    assert_eq!(names(&found), expected);
    assert_eq!(contents(&found)[0], APPLE);
    assert!(found.unreadable.is_empty());
}

#[test]
fn a_bad_member_is_reported_and_hides_no_other() {
    let app = zip(&[("bad.so", &ELF[..100]), ("thin.a", &thin_archive("x.bc")), ("good.bc", LINUX)]);
    let found = find(&app);
    assert_eq!(names(&found), ["good.bc"]);
    let messages: Vec<_> = found.unreadable.iter().map(ToString::to_string).collect();
    assert!(messages[0].starts_with("member \"bad.so\": damaged ELF file"), "{messages:?}");
    assert!(messages[1].starts_with("member \"thin.a\": a thin archive"), "{messages:?}");
}

#[test]
fn thin_members_come_from_the_loader() {
    let thin = thin_archive("dir/x.bc");
    let found = find_modules(&thin, "", Limits::default(), &mut |path| {
        assert_eq!(path, "dir/x.bc");
        Ok(LINUX.to_vec())
    });
    assert_eq!(contents(&found.unwrap()), [LINUX]);
    let missing = find_modules(&thin, "", Limits::default(), &mut |_| Err(std::io::Error::other("gone")));
    assert_eq!(missing.unwrap_err().to_string(), "member \"dir/x.bc\": gone");
}

#[test]
fn dxbc_marks_the_companions_of_its_shader() {
    let program = dxil_program(LINUX);
    let shader = dxbc(&[("SFI0", &[0; 8]), ("ILDB", &program), ("STAT", &[0; 40]), ("DXIL", &program)]);
    let found = find(&shader);
    assert_eq!(names(&found), ["ILDB", "DXIL"]);
    assert_eq!(contents(&found), [LINUX, LINUX]);
    assert!(found.modules[0].is_companion && !found.modules[1].is_companion);
    assert!(!find(&dxbc(&[("ILDB", &program)])).modules[0].is_companion);
}

#[test]
fn metallib_modules_are_named_by_function() {
    let library = metallib(&[("vertex", APPLE), ("fragment", LINUX)]);
    let found = find(&library);
    assert_eq!(names(&found), ["vertex", "fragment"]);
    assert_eq!(contents(&found), [APPLE, LINUX]);
}
