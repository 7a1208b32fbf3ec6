use crate::build::*;
use llconv_container::{Budget, Foreign, Holder, Kind, Limits};
use object::{Object, ObjectSection, ObjectSymbol};

/// The container with these contents for each piece that is not empty.
pub fn with_contents(bytes: &[u8], contents: &[u8]) -> Option<Vec<u8>> {
    let mut budget = Budget::new(Limits::default(), bytes);
    let holder = Holder::open(bytes, Kind::of(bytes).filter(|kind| kind.is_holder())?, &mut budget).ok()?;
    let new: Vec<_> = holder.pieces.iter().map(|piece| (!piece.bytes.is_empty()).then(|| contents.to_vec())).collect();
    holder.write(&new, &mut budget).ok()
}

/// Each section without bitcode, with its address, contents and relocations; and each global symbol.
fn all_but_bitcode(bytes: &[u8]) -> Vec<String> {
    let file = object::File::parse(bytes).unwrap();
    let others = file.sections().filter(|section| !Kind::of(section.data().unwrap()).is_some_and(Kind::is_bitcode));
    let sections = others.map(|section| {
        let relocations: Vec<_> = section.relocations().collect();
        format!("{:?} {} {:?} {relocations:?}", section.name(), section.address(), section.data())
    });
    let symbols = file
        .symbols()
        .filter(ObjectSymbol::is_global)
        .map(|symbol| format!("{:?} {}", symbol.name(), symbol.address()));
    sections.chain(symbols).collect()
}

#[test]
fn a_section_grows_and_shrinks_and_nothing_else_changes() {
    let (small, large) = (bitcode(&[(8, 1)]), bitcode(&[&[(8, 1)][..], &[(23, 2); 1001]].concat()));
    for object in OBJECTS {
        let mut current = object.to_vec();
        for new in [&large, &small, &large] {
            current = with_contents(&current, new).unwrap();
            assert_eq!(contents(&find(&current)), [new]);
            assert_eq!(all_but_bitcode(&current), all_but_bitcode(object));
        }
    }
}

#[test]
fn slices_and_images_keep_their_names_and_order() {
    let universal = fat(&[(7, APPLE), (12, APPLE)]);
    let binaries = [offload_binary("gfx90a", LINUX), offload_binary("gfx1030", LINUX)].concat();
    let bundle = offload_bundle(&[("host", b""), ("hip-a", LINUX), ("hip-b", LINUX)]);
    for (input, expected) in
        [(universal, ["i386", "arm"]), (binaries, ["gfx90a", "gfx1030"]), (bundle, ["hip-a", "hip-b"])]
    {
        let new = bitcode(&[(8, 7)]);
        let output = with_contents(&input, &new).unwrap();
        assert_eq!(kind(&output), kind(&input));
        assert_eq!((names(&find(&input)), names(&find(&output))), (expected.to_vec(), expected.to_vec()));
        assert_eq!(contents(&find(&output)), [&new, &new]);
    }
}

#[test]
fn other_formats_are_named_and_text_is_none() {
    let name = |bytes: &[u8]| Foreign::of(bytes).map(|format| format.name);
    assert_eq!(name(b"BZh91AY&SY"), Some("compressed with bzip2"));
    assert_eq!(name(b"\x03\x02\x23\x07\0"), Some("SPIR-V"));
    assert_eq!(name(b"; a 1AY&SY"), None);
}
