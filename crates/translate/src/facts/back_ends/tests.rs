use llconv_ir::{Lanes, Type, intrinsics};

use super::*;

const GROUPS: [&str; 11] = [
    "mul",
    "div",
    "frem",
    "convert",
    "atomic",
    "atomic.narrow",
    "atomic.narrow.access",
    "atomicrmw.wrap",
    "move",
    "arithmetic",
    "rounding",
];

fn triple(text: &str) -> Triple {
    Triple::parse(text.as_bytes())
}

fn back_end(target: &str, architecture: &str, pointer_bits: u32) -> BackEnd {
    let route = Route { source: Release::LATEST, target: Release::from_version(target).unwrap(), is_assembly: false };
    BackEnd::new(route, triple(architecture), pointer_bits)
}

/// `i8`, `half`, `3 x i8` and the like.
fn ty(types: &mut Types, text: &str) -> TypeId {
    let (count, scalar) = text.split_once(" x ").map_or((None, text), |(count, scalar)| (count.parse().ok(), scalar));
    let scalar = match FloatKind::from_keyword(scalar.as_bytes()) {
        Some(kind) => types.intern(Type::Float(kind)),
        None => types.int(scalar[1..].parse().unwrap()),
    };
    types.with_lanes(scalar, count.map(|count| Lanes { count, scalable: false }))
}

const CLASSES: [(&str, &str); 19] = [
    (
        "any",
        "i1, i32, i33, i64, i65, i128, i129, 2 x i32, 3 x i32, 2 x i129, 2 x i1, half, bfloat, double, x86_fp80, fp128, 2 x float",
    ),
    ("vector", "2 x i32, 3 x i32, 2 x i129, 2 x i1, 2 x float"),
    ("mask", "2 x i1"),
    ("integers", "2 x i32, 3 x i32, 2 x i129, 2 x i1"),
    ("floats", "2 x float"),
    ("i32", "i1, i32, 2 x i32, 3 x i32, 2 x i1"),
    ("i64", "i33, i64"),
    ("i128", "i65, i128"),
    ("i256", "i129, 2 x i129"),
    ("over two words", "i129, 2 x i129"),
    ("vector over two words", "2 x i129"),
    ("odd", "i1, i33, i65, i129, 3 x i32, 2 x i129, 2 x i1"),
    ("float", "double, 2 x float"),
    ("16-bit", "half, bfloat"),
    ("rare float", "half, bfloat, x86_fp80, fp128"),
    ("half", "half"),
    ("bfloat", "bfloat"),
    ("x86_fp80", "x86_fp80"),
    ("fp128", "fp128"),
];

#[test]
fn each_class_has_its_types() {
    let (back_end, mut types) = (back_end("22", "x86_64", 64), Types::default());
    for (class, members) in CLASSES {
        let found = CLASSES[0].1.split(", ").filter(|text| {
            let ty = ty(&mut types, text);
            back_end.is_in(class, &types, ty)
        });
        assert_eq!(found.collect::<Vec<_>>().join(", "), members, "{class}");
    }
}

#[test]
fn each_row_names_a_class_and_operations_that_exist() {
    let header = PROBED.lines().next().unwrap();
    assert!(header.split(' ').all(|name| triple(name).architecture != Architecture::Unknown));
    let probed = header.split(' ').flat_map(|name| probed(triple(name)).map(|row| (row.2, row.1)));
    for (operations, class) in FAULTS.iter().map(|row| (row.0, row.1)).chain(probed) {
        assert!(CLASSES.iter().any(|row| row.0 == class), "{class}");
        for name in operations.split(' ').filter(|name| !name.ends_with('*') && !GROUPS.contains(name)) {
            let name = format!("llvm.{name}");
            assert_eq!(intrinsics::base_name(name.as_bytes()), Some(name.as_str()));
        }
    }
}

#[test]
fn a_fault_ends_with_its_release() {
    let rows = [
        ("x86_64", 64, "minimum", "float", "16", "17"),
        ("arm64", 64, "smul.with.overflow", "2 x i32", "11", "12"),
        ("sparcv9", 64, "minimum", "float", "19", "20"),
        ("m68k", 32, "div", "i128", "15", "16"),
        ("x86_64", 64, "smul.fix.sat", "i33", "21", "22"),
        ("riscv64", 64, "fma", "half", "21", "22"),
        ("m68k", 32, "sin", "fp128", "18", "19"),
    ];
    for (architecture, pointer_bits, operation, text, last, next) in rows {
        let mut types = Types::default();
        let ty = ty(&mut types, text);
        let compiles = |target: &str| back_end(target, architecture, pointer_bits).compiles(&types, operation, ty);
        assert!(!compiles(last) && compiles(next), "{architecture} {operation}");
    }
    let mut types = Types::default();
    let half = ty(&mut types, "half");
    assert!(back_end("14", "amdgcn", 64).compiles(&types, "fma", half));
    assert!(back_end("14", "arm64", 64).compiles(&types, "minimum", TypeId::FLOAT));
}

#[test]
fn variants_of_an_architecture_have_its_faults() {
    let pairs = "aarch64_be=aarch64 thumb=arm riscv32be=riscv32 riscv64be=riscv64 ppcle=ppc ppc64=ppc64le mipsel=mips \
        mips64el=mips64 sparcel=sparc wasm64=wasm32 nvptx=nvptx64 r600=amdgcn bpfeb=bpfel";
    for (variant, probed_one) in pairs.split(' ').filter_map(|pair| pair.split_once('=')) {
        assert!(probed(triple(variant)).eq(probed(triple(probed_one))), "{variant}");
        assert!(!probed(triple(variant)).eq(probed(triple("m68k"))), "{variant}");
    }
}
