use crate::build::*;
use llconv_container::{Archive, Limits, hide_bitcode};
use object::read::archive::{ArchiveFile, ArchiveKind};
use object::{Object, ObjectSection};

pub fn rewrite(bytes: &[u8]) -> Result<Vec<u8>, llconv_container::Error> {
    let mut archive = Archive::parse(bytes, Limits::default(), &mut |_| Ok(LINUX.to_vec()))?;
    for member in archive.members.iter_mut().filter(|member| member.is_bitcode()) {
        member.replace(TWO_MODULES.to_vec());
        member.set_symbols(vec![b"new".to_vec()]);
    }
    archive.write()
}

fn index(bytes: &[u8]) -> Vec<String> {
    let file = ArchiveFile::parse(bytes).unwrap();
    let entries = file.symbols().unwrap().unwrap().map(Result::unwrap).map(|symbol| {
        let member = file.member(symbol.offset()).unwrap();
        format!("{} in {}", symbol.name().escape_ascii(), member.name().escape_ascii())
    });
    entries.collect()
}

#[test]
fn flavour_and_headers_are_kept_and_the_index_is_new() {
    let empty: &[u8] = &[0; 8];
    for (input, kind, native) in [
        (archive(&[("/", empty), ("n.o/", ELF), ("b.o/", LINUX)]), ArchiveKind::Gnu, "bc in n.o"),
        (archive(&[("/SYM64/", empty), ("n.o/", ELF), ("b.o/", LINUX)]), ArchiveKind::Gnu64, "bc in n.o"),
        (archive(&[("#_LLVM_SYM_TAB_#", empty), ("n.o/", ELF), ("b.o/", LINUX)]), ArchiveKind::Gnu, "bc in n.o"),
        (archive(&[("__.SYMDEF", empty), ("n.o", MACHO), ("b.o", APPLE)]), ArchiveKind::Bsd, "_bc in n.o"),
        (archive(&[("n.o", ELF), ("b.o", LINUX)]), ArchiveKind::Bsd, "bc in n.o"),
        (archive(&[("/", empty), ("/", empty), ("n.o/", COFF), ("b.o/", LINUX)]), ArchiveKind::Coff, "bc in n.o"),
    ] {
        let output = rewrite(&input).unwrap();
        let file = ArchiveFile::parse(&*output).unwrap();
        assert_eq!(file.kind(), kind);
        assert_eq!(index(&output), [native, "new in b.o"]);
        let members: Vec<_> = file.members().map(Result::unwrap).collect();
        assert_eq!(members.len(), 2);
        assert_eq!((members[1].uid(), members[1].gid(), members[1].mode()), (Some(5), Some(6), Some(0o640)));
        assert!(members[1].data(&*output).unwrap().starts_with(TWO_MODULES));
    }
}

#[test]
fn embedded_bitcode_is_hidden_and_nothing_else_changes() {
    let sections = |bytes| -> Vec<Vec<u8>> {
        object::File::parse(bytes).unwrap().sections().map(|section| section.data().unwrap().to_vec()).collect()
    };
    let outputs = OBJECTS.map(|object| hide_bitcode(object, kind(object)).unwrap().unwrap());
    for (object, output) in OBJECTS.into_iter().zip(&outputs) {
        assert!(find(output).modules.is_empty());
        assert_eq!(sections(&output[..]), sections(object));
    }
}

#[test]
fn common_symbols_and_wasm_globals_are_indexed() {
    let common = include_bytes!("../fixtures/macho-common.o");
    let global = include_bytes!("../fixtures/wasm-global.o");
    let output = rewrite(&archive(&[("c.o/", common), ("g.o/", global)])).unwrap();
    assert_eq!(index(&output), ["_shared in c.o", "counter in g.o"]);
}

#[test]
fn markers_are_left_alone() {
    assert!(MARKERS.iter().all(|marker| hide_bitcode(marker, kind(marker)).unwrap().is_none()));
}

#[test]
fn a_thin_archive_becomes_a_regular_one() {
    let output = rewrite(&thin_archive("../dir/x.bc")).unwrap();
    assert!(output.starts_with(b"!<arch>\n"));
    assert_eq!(index(&output), ["new in x.bc"]);
}

#[test]
fn no_member_goes_missing_from_the_index() {
    let input = archive(&[("b.o/", LINUX)]);
    let unreplaced = Archive::parse(&input, Limits::default(), &mut no_files).unwrap().write();
    assert_eq!(unreplaced.err().unwrap().to_string(), "member \"b.o\": the symbols of this bitcode were not given");
}

#[test]
fn names_that_are_not_ascii_are_kept() {
    let names = ["módulo.o", "ééééééé", "b.o"];
    for end in ["/", ""] {
        let mut input = b"!<arch>\n".to_vec();
        for name in names {
            let mut member = archive(&[("", LINUX)]).split_off(8);
            member[..name.len() + end.len()].copy_from_slice([name, end].concat().as_bytes());
            input.extend(member);
        }
        let output = rewrite(&input).unwrap();
        let members = ArchiveFile::parse(&*output).unwrap().members();
        assert_eq!(members.map(|member| member.unwrap().name()).collect::<Vec<_>>(), names.map(str::as_bytes));
    }
}
