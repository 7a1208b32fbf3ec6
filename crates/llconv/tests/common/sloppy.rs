//! What LLVM reads, though none of its own tools would write it. Each comes with a part of what `llvm-dis` prints.

use llconv_bitstream::{Abbreviation, Writer};

use crate::records::{Bitcode, MAGIC, Record, string};

/// Each with a release that takes it.
pub const TEXTS: &[(&str, &str, &str)] = &[
    ("14", "@g = global i32 0 nounwind", "@g = global i32 0 #0"),
    ("14", "define void @f(i32* %p) { load i32, i32* %p, align 4, align 8 ret void }", "%p, align 8"),
    ("14", "@g = global i8addrspace(1)* null @h = global i1true", "@h = global i1 true"),
    ("14", "define i8 @f(i8, i8 %0) { ret i8 %1 }", "(i8 %0, i8 %1)"),
    ("14", "define i8 @f({i8} %a) { %x = extractvalue {i8} %a, u0x0 ret i8 %x }", "%a, 0"),
    ("14", "!n = !{!0} !0 = !DISubrange(count: u0x10, lowerBound: s0x3)", "count: 16, lowerBound: -1"),
    ("14", "!n = !{!0} !0 = !DIBasicType(size: u0x10, tag: u0x24)", "!DIBasicType(size: 16)"),
    ("14", "declare void @f() #0 attributes #0 = { noinline } attributes #0 = { cold }", "#0 = { cold }"),
    ("14", "define void @f() { ret void, !dbg !0 } !0 = !{}", "ret void\n"),
    ("22", "declare void @f() readonly writeonly", "memory(none)"),
];

/// `void @f(i32*)`, whose body is `instructions` and a return. `i32` is type 0 and its pointer type 1.
fn with_function(attributes: u64, instructions: &[Record]) -> Bitcode {
    Bitcode {
        types: vec![vec![1, 4], vec![7, 32], vec![8, 0, 0], vec![2], vec![21, 0, 2, 1]],
        globals: vec![vec![8, 0, 1, 3, 0, 0, 0, attributes, 0, 0, 0]],
        bodies: vec![([&[vec![1, 1]], instructions, &[vec![10]]].concat(), vec![])],
        strings: b"f".into(),
        ..Bitcode::default()
    }
}

fn with_globals(globals: &[Record]) -> Bitcode {
    let types = vec![vec![1, 1], vec![7, 32]];
    Bitcode { types, globals: globals.into(), strings: b"g".into(), ..Bitcode::default() }
}

fn with_blob_as_triple() -> Vec<u8> {
    let mut out = Writer::new(MAGIC);
    out.enter(8, 3, &[]);
    out.record(1, &[1]);
    let abbreviation = out.define(Abbreviation::new(2, &[]).with_blob());
    out.blob(&abbreviation, 2, &[], b"x86_64-pc-linux");
    out.exit();
    out.finish()
}

/// LLVM 14 takes them all.
pub fn bitcodes() -> Vec<(Vec<u8>, &'static str)> {
    let on_parameter = |attribute: &[u64]| Bitcode {
        attribute_groups: vec![[&[3, 1, 1, 0, 9], attribute].concat()],
        attribute_lists: vec![vec![2, 1, 2]],
        ..with_function(1, &[])
    };
    let (variable, comdat) = (vec![7, 0, 1, 0, 2, 0, 0, 0, 0], vec![12, 0, 1, 1]);
    let in_comdat = |number: u64| vec![7, 0, 0, 0, 2, 3, 3, 0, 0, 0, 0, 0, 0, 0, number];
    let lists = vec![vec![3], string(4, "n"), vec![10, 0], string(4, "n"), vec![10, 0]];
    let mut odd_partition = with_function(0, &[]);
    odd_partition.globals[0].extend([0, 0, 0, 0, 0, 0, 0, 0, 0, 50, 50]);
    let files = [
        (with_function(7, &[]), "@f(i32* %0) {"),
        (on_parameter(&[0, 34]), "@f(i32* noalias %0)"),
        (on_parameter(&[1, 1, 0, 1, 41, 0]), "@f(i32* noalias %0)"),
        (with_function(0, &[vec![36, 6, 9]]), "fence seq_cst"),
        (odd_partition, "@f(i32* %0) {"),
        (with_globals(&[variable.clone(), variable]), "@g.1 = external global i32"),
        (
            Bitcode {
                constants: vec![vec![1, 0], vec![2]],
                ..with_globals(&[comdat.clone(), comdat, in_comdat(1), in_comdat(2)])
            },
            "$g = comdat any\n\n@0",
        ),
        (Bitcode { metadata: lists, ..with_globals(&[]) }, "!n = !{!0, !0}"),
        (Bitcode { constants: vec![vec![1, 3], vec![1, 0], vec![2]], ..with_function(0, &[]) }, "@f(i32* %0) {"),
    ];
    let files = files.into_iter().map(|(file, printed)| (file.finish(), printed));
    files.chain([(with_blob_as_triple(), "triple = \"x86_64-pc-linux\"")]).collect()
}
