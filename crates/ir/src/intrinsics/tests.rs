use super::table::TABLES;
use super::*;
use crate::Release::*;
use crate::{Lanes, Type};

fn found(name: &str, release: Release) -> Option<&'static str> {
    lookup(name.as_bytes(), release).map(Intrinsic::base_name)
}

fn get(name: &str, release: Release) -> Intrinsic {
    by_base_name(name, release).unwrap()
}

fn vector(types: &mut Types, count: u32, element: TypeId) -> TypeId {
    types.with_lanes(element, Some(Lanes { count, scalable: false }))
}

fn suffix(types: &Types, id: TypeId, release: Release) -> Option<String> {
    let name = get("llvm.ctpop", release).mangled_name(types, &[id])?;
    Some(String::from_utf8(name).unwrap().replace("llvm.ctpop.", ""))
}

#[test]
fn every_row_is_found_and_has_its_signatures() {
    for (row, line) in Row::all().zip(TABLES.iter().flat_map(|table| table.names.lines())) {
        assert_eq!(Row::find(row.name.as_bytes()).map(|row| row.name), Some(row.name));
        assert_eq!(row.runs().filter_map(|run| run.signature()).count(), line.matches('=').count(), "{line}");
    }
}

#[test]
fn every_signature_parses_and_chooses_overloads_where_matching_looks() {
    for line in TABLES.iter().flat_map(|table| table.signatures.lines()) {
        let text = line.split_once(' ').unwrap().1;
        let parsed = Signature::parse(text).expect(line);
        let places = parsed.patterns().flat_map(|pattern| match pattern {
            Pattern::Struct(fields) => fields.as_slice(),
            _ => std::slice::from_ref(pattern),
        });
        let indices = places.filter_map(|p| if let Pattern::Overload(index, _) = p { Some(*index) } else { None });
        assert!(indices.eq(0..signature::count_overloads(text)), "{line}");
    }
}

#[test]
fn every_release_has_intrinsics() {
    assert!(Release::ALL.iter().all(|&release| found("llvm.trap", release).is_some()));
    assert_eq!(found("llvm.atomic.swap.i32.p0i32", V2_7), Some("llvm.atomic.swap"));
}

#[test]
fn lookup_takes_the_longest_prefix_of_the_release() {
    assert_eq!(found("llvm.memcpy.inline.p0.p0.i64", V17), Some("llvm.memcpy.inline"));
    assert_eq!(found("llvm.memcpy.inline.p0.p0.i64", V7), Some("llvm.memcpy"));
    assert_eq!(found("llvm.smax.i32", V12), Some("llvm.smax"));
    assert_eq!(found("llvm.smax.i32", V11), None);
    assert_eq!(found("llvm.ctpop", V7), Some("llvm.ctpop"));
    assert_eq!(found("llvm.ctpop", V6), None);
    for name in ["llvm.trap.i32", "llvm.ctpopx.i32", "llvm.", "llvm", "", "ctpop.i32", "llvm.zz", "llvm.\u{e9}"] {
        assert_eq!((found(name, V3_2), found(name, V23), base_name(name.as_bytes())), (None, None, None), "{name}");
    }
}

#[test]
fn names_are_known_across_releases() {
    assert_eq!(base_name(b"llvm.lifetime.start.p0"), Some("llvm.lifetime.start"));
    assert_eq!(nearest_release(b"llvm.smax.i32", V7), Some(V12));
    assert_eq!(nearest_release(b"llvm.atomic.swap.i32.p0i32", V7), Some(V2_9));
    assert_eq!(releases(b"llvm.ctlz.i8").next().unwrap().to_string(), "2.7 to 3.0");
    assert_eq!(target(b"llvm.nvvm.not.upstream"), Some("nvvm"));
    assert_eq!(get("llvm.x86.sse2.pause", V14).target(), Some("x86"));
    assert_eq!(get("llvm.vector.reduce.add", V14).target(), None);
}

#[test]
fn memcpy_changes_over_time() {
    let mut types = Types::default();
    let bytes = types.pointer(Some(TypeId::I8), 0);
    for (release, overloads, params, name) in [
        (V2_7, vec![TypeId::I64], 4, "llvm.memcpy.i64"),
        (V6, vec![bytes, bytes, TypeId::I64], 5, "llvm.memcpy.p0i8.p0i8.i64"),
        (V23, vec![TypeId::PTR, TypeId::PTR, TypeId::I32], 4, "llvm.memcpy.p0.p0.i32"),
    ] {
        let memcpy = get("llvm.memcpy", release);
        let ty = memcpy.function_type(&mut types, &overloads, release == V23).unwrap();
        assert_eq!((memcpy.param_count(), types.signature(ty).unwrap().1.len()), (params, params));
        assert_eq!(memcpy.mangled_name(&types, &overloads).unwrap(), name.as_bytes());
        assert_eq!(memcpy.signature().params[3].immarg, release == V23);
        assert_eq!(memcpy.overloads(&types, ty), Some(overloads));
    }
}

#[test]
fn pointees_matter_unless_ignored_or_opaque() {
    let mut types = Types::default();
    let (ints, far) = (types.pointer(Some(TypeId::I32), 0), types.pointer(None, 1));
    let [typed, opaque, far] = [ints, TypeId::PTR, far].map(|param| types.function(TypeId::VOID, &[param], false));
    let va_start = get("llvm.va_start", V7);
    assert_eq!(va_start.overloads(&types, typed), None);
    assert_eq!(va_start.overloads_ignoring_pointees(&types, typed), Some(vec![]));
    assert_eq!(va_start.overloads(&types, opaque), Some(vec![]));
    assert_eq!(va_start.overloads_ignoring_pointees(&types, far), None);
    assert_eq!(va_start.function_type(&mut types, &[], true), Some(opaque));
}

#[test]
fn types_that_do_not_fit_are_refused() {
    let mut types = Types::default();
    let add = get("llvm.sadd.with.overflow", V14);
    let pair = types.tuple(&[TypeId::I32, TypeId::I1]);
    let good = types.function(pair, &[TypeId::I32; 2], false);
    assert_eq!(add.overloads(&types, good), Some(vec![TypeId::I32]));
    for bad in [
        types.function(pair, &[TypeId::I32, TypeId::I64], false),
        types.function(pair, &[TypeId::I32], false),
        types.function(pair, &[TypeId::I32; 2], true),
        types.function(TypeId::I32, &[TypeId::I32; 2], false),
        pair,
    ] {
        assert_eq!(add.overloads(&types, bad), None);
    }
    for overloads in [&[][..], &[TypeId::FLOAT], &[TypeId::I32; 2]] {
        assert_eq!(add.function_type(&mut types, overloads, false), None);
    }
}

#[test]
fn types_derive_from_overloaded_ones() {
    let mut types = Types::default();
    let (wide, narrow) = (vector(&mut types, 4, TypeId::I32), vector(&mut types, 4, TypeId::I16));
    let expected = types.function(wide, &[narrow; 2], false);
    assert_eq!(get("llvm.aarch64.neon.smull", V7).function_type(&mut types, &[wide], false), Some(expected));

    let reduce = types.function(TypeId::I32, &[wide], false);
    assert_eq!(get("llvm.vector.reduce.add", V14).overloads(&types, reduce), Some(vec![wide]));
    assert_eq!(get("llvm.vector.deinterleave3", V21).function_type(&mut types, &[wide], true), None);

    let gather = get("llvm.masked.gather", V7);
    let pointer = types.pointer(Some(TypeId::I32), 1);
    let pointers = vector(&mut types, 4, pointer);
    assert!(gather.function_type(&mut types, &[wide, pointers], false).is_some());
    assert_eq!(gather.function_type(&mut types, &[narrow, pointers], false), None);
}

#[test]
fn each_release_mangles_in_its_own_way() {
    let mut types = Types::default();
    let named = types.intern(Type::Named { name: b"node".as_slice().into(), body: None });
    let to_named = types.pointer(Some(named), 1);
    assert_eq!(suffix(&types, to_named, V3_5), None);
    assert_eq!(suffix(&types, to_named, V4).unwrap(), "p1node");
    assert_eq!(suffix(&types, to_named, V5).unwrap(), "p1s_nodes");

    let array = types.array(TypeId::DOUBLE, 3);
    let scalable = types.with_lanes(TypeId::PTR, Some(Lanes { count: 2, scalable: true }));
    let target = Type::Target { name: b"a.b".as_slice().into(), types: [TypeId::I8].into(), ints: [3, 4].into() };
    for (id, expected) in [
        (types.tuple(&[array, named]), "sl_a3f64s_nodess"),
        (types.function(TypeId::VOID, &[scalable], true), "f_isVoidnxv2p0varargf"),
        (types.intern(target), "ta.b_i8_3_4t"),
        (types.intern(Type::Byte(8)), "b8"),
    ] {
        assert_eq!(suffix(&types, id, V23).unwrap(), expected);
    }

    let ints = types.with_lanes(TypeId::I32, Some(Lanes { count: 4, scalable: true }));
    assert_eq!([V9, V10].map(|release| suffix(&types, ints, release).unwrap()), ["v4i32", "nxv4i32"]);

    let unnamed = types.reserve();
    assert!(get("llvm.ssa.copy", V13).takes_serial_number(&types, &[unnamed]));
    assert!(!get("llvm.ssa.copy", V12).takes_serial_number(&types, &[unnamed]));
    assert!(!get("llvm.ssa.copy", V13).takes_serial_number(&types, &[named]));
}

#[test]
fn a_name_of_exponential_length_is_refused() {
    let mut types = Types::default();
    let huge = (0..100).fold(TypeId::I8, |inner, _| types.tuple(&[inner, inner]));
    assert_eq!(suffix(&types, huge, V23), None);
}
