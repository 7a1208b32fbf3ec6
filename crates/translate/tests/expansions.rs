//! Finds the generic intrinsics that have an expansion, by asking for one, and holds them against the cases.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use llconv_ir::intrinsics::{self, Intrinsic};
use llconv_ir::{CallInfo, Lanes, Module, Op, Release, Type, TypeId, Value};
use llconv_translate::{Options, translate};

/// Each choice of overloaded types that is tried.
fn overloads(module: &mut Module, count: usize) -> Vec<Vec<TypeId>> {
    let scalars =
        [TypeId::I32, TypeId::FLOAT, module.pointer_to(TypeId::I8, 0), TypeId::I1, TypeId::I64, TypeId::DOUBLE];
    let lanes = |count: u32| Some(Lanes { count, scalable: false });
    let mut types: Vec<TypeId> = scalars.iter().map(|&scalar| module.types.with_lanes(scalar, lanes(2))).collect();
    types.extend(scalars);
    // As many lanes as can be dealt out to any number of vectors.
    types.push(module.types.with_lanes(TypeId::I32, lanes(840)));
    (0..count).fold(vec![Vec::new()], |choices, _| {
        choices.iter().flat_map(|choice| types.iter().map(move |&ty| [&choice[..], &[ty]].concat())).collect()
    })
}

/// A module that calls the intrinsic with zeros, and with the default environment if it is a constrained one.
fn caller(mut module: Module, intrinsic: Intrinsic, overloads: &[TypeId]) -> Option<Module> {
    let ty = intrinsic.function_type(&mut module.types, overloads, !module.typed_pointers)?;
    let (result, params, _) = module.types.signature(ty)?;
    let (params, name) = (params.to_vec(), intrinsic.mangled_name(&module.types, overloads)?);
    let mut operands = vec![module.declare_function(&name, ty).into()];
    for param in params {
        operands.push(match module.types[param] {
            Type::Metadata => Value::from(module.metadata.add_string(b"fpexcept.ignore")),
            _ => module.zero(param),
        });
    }
    module.edit_body(module.globals.find(b"f")?, |_, body| {
        let (call, entry) = (body.create(Op::Call(CallInfo::plain(ty)), result, &operands), body.layout[0]);
        body.blocks[entry].insts.insert(0, call);
    });
    llconv_ir::verify(&module).ok().map(|()| module)
}

fn has_expansion(intrinsic: Intrinsic) -> bool {
    let (name, release) = (intrinsic.base_name(), intrinsic.release());
    let text = b"target triple = \"x86_64-unknown-linux-gnu\" define void @f() { ret void }";
    let mut empty = llconv_text::parse(text, Some(release)).unwrap().module;
    let mut choices = overloads(&mut empty, intrinsic.overload_count());
    choices.retain(|choice| intrinsic.function_type(&mut empty.types, choice, !empty.typed_pointers).is_some());
    let options = Options { expand: vec![name.to_owned()], ..Options::new(release) };
    choices.iter().filter_map(|choice| caller(empty.clone(), intrinsic, choice)).take(6).any(|mut module| {
        translate(&mut module, &options)
            .is_ok_and(|report| report.rules().any(|rule| rule.code == "intrinsic-expanded"))
    })
}

#[test]
fn each_expansion_is_in_a_case() {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")).unwrap();
    let cases = folder.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "ll"));
    let text: String = cases.map(|path| fs::read_to_string(path).unwrap()).collect();
    let named = text.split('@').filter_map(|rest| intrinsics::base_name(rest.split_once('(')?.0.as_bytes()));
    let named: HashSet<&str> = named.collect();
    let generic =
        include_str!("../../ir/src/intrinsics/generic/names.txt").lines().filter_map(|row| row.split(' ').next());
    let newest =
        |name: &str| intrinsics::by_base_name(name, intrinsics::nearest_release(name.as_bytes(), Release::LATEST)?);
    let missing: Vec<&str> =
        generic.filter(|name| !named.contains(name) && newest(name).is_some_and(has_expansion)).collect();
    assert!(missing.is_empty(), "no case has {missing:?}");
}

#[test]
fn an_expansion_is_told_from_none() {
    let expands = |name: &str| has_expansion(intrinsics::by_base_name(name, Release::LATEST).unwrap());
    assert!(["llvm.smax", "llvm.masked.load", "llvm.experimental.constrained.fadd"].into_iter().all(expands));
    assert!(!expands("llvm.readcyclecounter"));
}
