//! Containers come back as themselves.

use std::fs;

use llconv::{Container, Format, LazyModule, Module, Options, Output};

use crate::common::release;
use crate::scratch::Scratch;

const OBJECTS: [&str; 6] = ["elf.o", "elf-big-endian.o", "elf-fat-lto.o", "macho.o", "coff.o", "wasm.o"];

pub fn sample(name: &str) -> Vec<u8> {
    fs::read(format!("{}/../container/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Without an index.
pub fn archive(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut out = b"!<arch>\n".to_vec();
    for (name, bytes) in members {
        out.extend(
            format!("{:<16}{:<12}{:<6}{:<6}{:<8}{:<10}`\n", format!("{name}/"), 0, 0, 0, 644, bytes.len()).bytes(),
        );
        out.extend(*bytes);
        out.resize(out.len().next_multiple_of(2), b'\n');
    }
    out
}

pub fn releases(bytes: &[u8]) -> Vec<String> {
    let members = Container::open(bytes, "").unwrap().members;
    members.iter().map(|member| LazyModule::open(&member.bytes).unwrap().contents().release().to_string()).collect()
}

pub fn assembled(text: &str) -> Vec<u8> {
    Module::read_as(text.as_bytes(), Some(release("22"))).unwrap().to_bitcode().unwrap()
}

fn to(name: &str) -> Options {
    Options::new(release(name).into())
}

/// The names in a GNU archive's index.
fn index(archive: &[u8]) -> Vec<String> {
    let count = u32::from_be_bytes(archive[68..72].try_into().unwrap()) as usize;
    archive[72 + 4 * count..].split(|&byte| byte == 0).take(count).map(|name| name.escape_ascii().to_string()).collect()
}

#[test]
fn the_library_gives_the_container_unless_it_is_asked_for_the_module() {
    for name in OBJECTS.into_iter().chain(["offloading.o", "offload.bundle"]) {
        let input = sample(name);
        let whole = llconv::convert(&input, &to("18")).unwrap().into_bytes();
        assert_eq!((Format::of(&whole), releases(&whole)), (Format::of(&input), vec!["18".to_owned()]), "{name}");

        let mut options = to("18");
        options.output = Output::Module;
        let bare = llconv::convert(&input, &options).unwrap();
        assert_eq!(Module::read(bare.bytes()).unwrap().release(), release("18"));
        assert!(bare.report().losses().iter().any(|loss| loss.code == "container"), "{name}");
    }
}

#[test]
fn the_command_goes_by_the_outputs_name() {
    let scratch = Scratch::new();
    scratch.write("in.o", sample("elf.o"));
    for (flags, output, is_object) in [
        ("-o out.o", "out.o", true),
        ("-o out.bc", "out.bc", false),
        ("-o out", "out", false),
        ("-o asked.bc --output container", "asked.bc", true),
        ("-o asked.o --output module", "asked.o", false),
        ("--output long.o", "long.o", true),
        ("--member in.o -o member.o", "member.o", false),
        ("--out-dir bare", "bare/in.bc", false),
        ("--out-dir whole --output container", "whole/in.o", true),
    ] {
        let told = scratch.expect(0, &format!("llconv convert in.o --to 21 {flags}")).stderr;
        assert_eq!(scratch.read(output).starts_with(b"\x7fELF"), is_object, "{flags}");
        assert_eq!(told.contains("machine code"), !is_object, "{flags}: {told}");
    }
    scratch.expect(2, "llconv convert in.o -o a.o --output b.o");
    scratch.expect(2, "llconv convert in.o -o a.o --out-dir b");
}

#[test]
fn a_shader_is_not_overwritten_by_its_module() {
    let (scratch, module) = (Scratch::new(), sample("linux.bc"));
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>();
    let program = [&words(&[0x60, 0])[..], b"DXIL", &words(&[0x100, 16, module.len() as u32]), &module].concat();
    let shader =
        [&b"DXBC"[..], &[0; 24], &words(&[1, 36]), b"DXIL", &words(&[program.len() as u32]), &program].concat();
    scratch.write("a.cso", &shader);
    scratch.expect(2, "llconv convert a.cso -o ./a.cso");
    assert_eq!(scratch.read("a.cso"), shader);
    scratch.expect(0, "llconv convert a.cso -o b.cso");
    assert!(scratch.read("b.cso").starts_with(b"BC"));
}

#[test]
fn archives_are_translated_at_any_depth_and_what_is_packed_is_reported() {
    let inner = archive(&[("fat.o", &sample("elf.o")), ("split.o", &sample("two-modules.bc"))]);
    let outer = archive(&[("inner.a", &inner), ("packed.gz", b"\x1f\x8b\x08\0"), ("own.o", &sample("linux.bc"))]);
    let converted = llconv::convert(&outer, &to("14")).unwrap();
    assert_eq!(releases(converted.bytes()), ["14"; 4]);
    assert!(
        converted
            .report()
            .losses()
            .iter()
            .any(|loss| loss.code == "untranslated-part" && loss.construct.contains("gzip"))
    );
}

#[test]
fn a_members_embedded_bitcode_is_hidden_if_it_cannot_be_translated() {
    let mut object = sample("elf.o");
    let start = object.windows(4).position(|magic| magic == b"BC\xc0\xde").unwrap();
    object[start + 40..start + 400].fill(0xff);
    assert!(llconv::convert(&object, &to("14")).is_err());
    let converted = llconv::convert(&archive(&[("fat.o", &object)]), &to("14")).unwrap();
    assert!(releases(converted.bytes()).is_empty());
    assert_eq!(
        (converted.report().losses()[0].code, index(converted.bytes())),
        ("embedded-bitcode", vec!["bc".to_owned()])
    );
}

#[test]
fn code_for_devices_in_a_hosts_module_is_translated() {
    let host = llconv::convert(&sample("offloading.bc"), &to("18")).unwrap().into_bytes();
    let text = crate::common::text_of(&Module::read(&host).unwrap());
    let line = text.lines().find(|line| line.contains(".llvm.offloading\", align")).unwrap();
    let (mut rest, mut bytes) = (line.split('"').nth(1).unwrap().as_bytes(), Vec::new());
    while let [first, after @ ..] = rest {
        let (byte, length) = match (first, after) {
            (b'\\', [b'\\', ..]) => (b'\\', 2),
            (b'\\', _) => (u8::from_str_radix(str::from_utf8(&after[..2]).unwrap(), 16).unwrap(), 3),
            _ => (*first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    assert_eq!(releases(&bytes), ["18"]);
}

#[test]
fn the_index_has_what_module_assembly_defines_with_or_without_llvms_own_list() {
    // As `llvm-ar` lists them.
    let mut expected = ["bc", "first", "second", "weakly", "equated", "from_macro", "bc@@VERSION_2"];
    expected.sort();
    let listed = sample("assembly.bc");
    let unlisted = Module::read(&listed).unwrap().to_bitcode().unwrap();
    for member in [listed, unlisted] {
        let once = llconv::convert(&archive(&[("a.o", &member)]), &to("18")).unwrap().into_bytes();
        for mut names in [index(&once), index(llconv::convert(&once, &to("14")).unwrap().bytes())] {
            names.sort();
            assert_eq!(names, expected);
        }
    }
}

#[test]
fn the_index_has_the_decorated_names_of_32_bit_windows() {
    let module = assembled(
        r#"target datalayout = "e-m:x-p:32:32-i64:64-n8:16:32-a:0:32-S32"
        target triple = "i686-pc-windows-msvc"
        @other = alias void (i32, i64), ptr @pair
        define x86_stdcallcc void @pair(i32, i64) { ret void }
        define x86_stdcallcc void @listed(i32, ...) { ret void }
        define x86_vectorcallcc void @vector(i8) { ret void }"#,
    );
    let converted = llconv::convert(&archive(&[("a.o", &module)]), &to("14")).unwrap();
    assert_eq!(index(converted.bytes()), ["_pair@12", "_listed", "vector@@4", "_other@12"]);
}

#[test]
fn compressed_files_and_spir_v_are_named() {
    let scratch = Scratch::new();
    for (start, name) in
        [(&b"\x1f\x8b\x08\0"[..], "gzip"), (b"\x28\xb5\x2f\xfd", "zstd"), (b"\x03\x02\x23\x07", "SPIR-V")]
    {
        scratch.write("in", start);
        for command in ["convert in -o out", "info in", "extract in -o out", "dump in"] {
            let told = scratch.expect(1, &format!("llconv {command}")).stderr;
            assert!(told.contains(name) && told.contains("[other-format]"), "{command}: {told}");
        }
    }
}

#[test]
#[cfg(unix)]
fn keeping_names_copies_all_of_a_folder() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let scratch = Scratch::new();
    let untouched =
        [("notes.txt", b"text".to_vec()), ("native.o", sample("elf-marker.o")), ("scanner.ll", b"%%\n".to_vec())];
    let translated = [
        ("sub/thin.o", sample("linux.bc")),
        ("fat.o", sample("elf.o")),
        ("lib.a", archive(&[("a.o", &sample("linux.bc"))])),
    ];
    untouched.iter().chain(&translated).for_each(|(name, bytes)| scratch.write(&format!("new/{name}"), bytes));
    scratch.write("new/source.ll", "declare void @free(ptr)");
    fs::create_dir(scratch.path("new/empty")).unwrap();
    fs::set_permissions(scratch.path("new/fat.o"), fs::Permissions::from_mode(0o555)).unwrap();
    symlink("lib.a", scratch.path("new/near.a")).unwrap();
    symlink(scratch.path("new/lib.a"), scratch.path("new/far.a")).unwrap();

    for _again in 0..2 {
        scratch.expect(0, "llconv convert new --to 14 --out-dir old --keep-names");
    }
    untouched.iter().for_each(|(name, bytes)| assert_eq!(scratch.read(&format!("old/{name}")), *bytes));
    for name in translated.iter().map(|file| file.0).chain(["near.a", "far.a"]) {
        let [new, old] = ["new", "old"].map(|folder| format!("{folder}/{name}"));
        assert_eq!(releases(&scratch.read(&old)), ["14"]);
        assert_eq!(Format::of(&scratch.read(&old)), Format::of(&scratch.read(&new)));
        let [new, old] = [new, old].map(|name| fs::metadata(scratch.path(&name)).unwrap());
        assert_eq!((old.permissions(), old.modified().unwrap()), (new.permissions(), new.modified().unwrap()));
    }
    assert!(String::from_utf8(scratch.read("old/source.ll")).unwrap().contains("@free(i8*)"));
    assert!(scratch.path("old/empty").is_dir() && scratch.path("old/far.a").is_symlink());
}
