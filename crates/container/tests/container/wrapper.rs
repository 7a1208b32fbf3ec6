use crate::build::*;
use llconv_container::{AndroidHeader, TaggedField, Wrapper, WrapperError, unwrap};

const MAGIC: u32 = 0x0B17_C0DE;

fn wrapped(header: &[u32]) -> Vec<u8> {
    [words(header), bitcode(&[(8, 0)])].concat()
}

fn android(file: &[u8]) -> AndroidHeader {
    let (Some(Wrapper::Android(header)), raw) = unwrap(file).unwrap() else { panic!("not Android's wrapper") };
    assert_eq!(Wrapper::Android(header.clone()).wrap(raw).unwrap(), file);
    header
}

#[test]
fn apple_wrapper_is_written_as_clang_wrote_it() {
    let (wrapper, raw) = unwrap(APPLE).unwrap();
    assert_eq!(wrapper, Wrapper::for_triple("x86_64-apple-macosx11.0.0"));
    assert_eq!(wrapper.unwrap().wrap(raw).unwrap(), APPLE);
    assert_eq!(Wrapper::apple("").wrap(&bitcode(&[])).unwrap().len(), 32);
    assert_eq!(unwrap(LINUX).unwrap(), (None, LINUX));
}

#[test]
fn triples_pick_the_cpu_type() {
    for (triple, cpu_type) in [
        ("i686-apple-darwin9", Some(7)),
        ("thumbv7m-apple-none-macho", Some(12)),
        ("powerpc64-apple-darwin", Some(0x0100_0012)),
        ("arm64-apple-ios", Some(u32::MAX)),
        ("x86_64-apple-none", None),
        ("", None),
    ] {
        assert_eq!(Wrapper::for_triple(triple), cpu_type.map(|cpu_type| Wrapper::Apple { cpu_type }), "{triple}");
    }
}

#[test]
fn short_android_header_has_defaults() {
    let header = android(&wrapped(&[MAGIC, 0, 24, 16, 0, 14]));
    assert_eq!((header.target_api, header.compiler_version(), header.optimization_level()), (14, 0, 3));
    assert_eq!(header.fields, None);
}

#[test]
fn tagged_android_header_is_read_and_written() {
    let file = wrapped(&[MAGIC, 0, 44, 16, 0, 23, 0, 0x4_4001, 2400, 0x4_4002, 0]);
    let header = android(&file);
    assert_eq!((header.compiler_version(), header.optimization_level()), (2400, 0));
    assert_eq!(header, AndroidHeader::tagged(23, 2400, 0));
}

#[test]
fn unknown_tags_are_kept() {
    let header = android(&wrapped(&[MAGIC, 0, 44, 16, 1, 23, 0, 0x3_0009, 0x03_0201, 0x4_4002, 1]));
    assert_eq!((header.header_version, header.optimization_level()), (1, 1));
    assert_eq!(header.fields.unwrap()[0], TaggedField { tag: 9, data: vec![1, 2, 3] });
}

#[test]
fn each_inconsistency_is_named() {
    use WrapperError::*;
    let cases: [(&[u32], WrapperError); 10] = [
        (&[MAGIC, 1, 20, 16, 7], Version(1)),
        (&[MAGIC, 0, 8, 16, 7], OffsetInHeader(8)),
        (&[MAGIC, 0, 400, 16, 7], OffsetPastEnd { offset: 400, length: 36 }),
        (&[MAGIC, 0, 24, 12, 7], OffsetNotAtBitcode(24)),
        (&[MAGIC, 0, 20, 17, 7], SizePastEnd { size: 17, available: 16 }),
        (&[MAGIC, 0, 20, 0, 7], SizeTooSmall(0)),
        (&[MAGIC, 0, 28, 16, 0, 23, 2], PnaclVersion(2)),
        (&[MAGIC, 0, 36, 16, 0, 23, 0, 0x5_0009, 0], FieldPastHeader { tag: 9, length: 5, available: 4 }),
        (&[MAGIC, 0, 36, 16, 0, 23, 0, 0x2_4001, 0], FieldNotAWord { tag: 0x4001, length: 2 }),
        (&[0], NotBitcode),
    ];
    for (header, error) in cases {
        assert_eq!(unwrap(&wrapped(header)), Err(error));
    }
    assert_eq!(unwrap(&APPLE[..19]), Err(Truncated { length: 19 }));
    assert_eq!(Wrapper::apple("").wrap(APPLE), Err(NotBitcode));
}
