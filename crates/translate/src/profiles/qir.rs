//! The Quantum Intermediate Representation. Its first version tells qubits from results by their pointers' types.

use llconv_ir::AttributeKind::WriteOnly;
use llconv_ir::{GlobalId, Module, Place, Type, TypeId, Types};

use super::{Consumer, Profile, Steps};
use crate::build::module_flags::{self, wrap_integer};
use crate::facts::intrinsics::is_listed;
use crate::facts::strings::Merge;
use crate::{Context, Pass, Pointers, Refusal, rules};

rules! {
    VERSION: Rewritten "qir-version" [V14..=V16] case "qir_typed",
        "for `qir-1` and `qir-2`: the module flags for QIR's version", "Those of the profile.";
}

pub(super) const STEPS: Steps = Steps { first: &[Pass { name: "qir/version", run, rules: RULES }], ..Steps::NONE };

/// A major version of QIR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Qir {
    /// With typed pointers.
    One = 1,
    Two = 2,
}

/// Functions after `__quantum__`, what a pointer that they return points to, and what each that they take does. The
/// last stands for all further ones. The first row that has a name counts, and `*` at either end is any text.
const SIGNATURES: &[(&str, &str, &[&str])] = &[
    (
        "rt__qubit_allocate_array rt__qubit_borrow_array rt__qubit_release_array rt__qubit_return_array",
        "Array",
        &["Array"],
    ),
    ("rt__qubit_to_string", "String", &["Qubit"]),
    ("rt__qubit_*", "Qubit", &["Qubit"]),
    ("rt__result_to_string", "String", &["Result"]),
    ("rt__result_record_output", "", &["Result", ""]),
    ("rt__result_* rt__read_result rt__read_loss qis__read_result__body", "Result", &["Result"]),
    ("rt__initialize rt__memory_allocate rt__heap_* *_record_output", "", &[""]),
    ("rt__bigint_to_string", "String", &["BigInt"]),
    (
        "rt__range_to_string rt__int_to_string rt__double_to_string rt__bool_to_string rt__pauli_to_string",
        "String",
        &[],
    ),
    ("rt__string_create", "String", &[""]),
    ("rt__string_get_data", "", &["String"]),
    ("rt__string_* rt__message rt__fail", "String", &["String"]),
    ("rt__bigint_create_array", "BigInt", &[""]),
    ("rt__bigint_get_data", "", &["BigInt"]),
    ("rt__bigint_*", "BigInt", &["BigInt"]),
    ("rt__array_create", "Array", &[]),
    ("rt__array_get_element_ptr*", "", &["Array"]),
    ("rt__array_*", "Array", &["Array"]),
    ("rt__tuple_*", "Tuple", &["Tuple"]),
    ("rt__callable_create", "Callable", &[FUNCTION_TABLE, MEMORY_TABLE, "Tuple"]),
    ("rt__callable_* rt__capture_*", "Callable", &["Callable", "Tuple"]),
    ("qis__measure__body qis__exp__body qis__exp__adj", "Result", &["Array"]),
    ("qis__dumpmachine__body", "", &[""]),
    ("qis__dumpregister__body", "", &["", "Array"]),
    ("qis__assertmeasurementprobability__body", "", &["Array", "Array", "Result", "String"]),
    ("qis__assertzero__body qis__checkzero__body", "", &["Qubit"]),
    ("qis__r__ctl* qis__rx__ctl* qis__ry__ctl* qis__rz__ctl* qis__exp__ctl*", "", &["Array", "Tuple"]),
    ("*__ctl *__ctladj", "", &["Array", "Qubit"]),
    ("qis__*", "Result", &["Qubit"]),
];

/// The tables of a callable's entry points.
const FUNCTION_TABLE: &str = "functions";
const MEMORY_TABLE: &str = "memory";

impl Consumer for Qir {
    fn steps(&self) -> &'static Steps {
        &STEPS
    }

    fn pointers(&self) -> Option<Pointers> {
        Some(if *self == Qir::One { Pointers::Typed } else { Pointers::Opaque })
    }

    fn signature(&self, module: &mut Module, function: GlobalId) -> Option<TypeId> {
        let name = str::from_utf8(module.globals[function].name().strip_prefix(b"__quantum__")?).ok()?;
        let has_name = |names: &str| {
            is_listed(names, name)
                || names.split(' ').filter_map(|it| it.strip_prefix('*')).any(|end| name.ends_with(end))
        };
        let &(names, returned, taken) = SIGNATURES.iter().find(|row| has_name(row.0))?;
        let list = module.globals[function].function()?.attributes;
        let (result, params, is_variadic) = module.types.signature(module.globals[function].value_type)?;
        let pointers: Vec<usize> = (0..params.len()).filter(|&position| params[position] == TypeId::PTR).collect();
        // A measurement that returns no result takes one, after its qubits.
        let measures = name.starts_with("qis__m") && result == TypeId::VOID && pointers.len() > 1;
        let pointees = pointers.iter().enumerate().map(|(index, &position)| {
            let is_written = module.attributes.has(list, Place::Param(position), WriteOnly);
            let is_result = names == "qis__*" && (is_written || (measures && index + 1 == pointers.len()));
            (
                position,
                if is_result { "Result" } else { taken.get(index).or(taken.last()).copied().unwrap_or_default() },
            )
        });
        let (pointees, mut params): (Vec<_>, _) = (pointees.collect(), params.to_vec());
        let types = &mut module.types;
        pointees.into_iter().for_each(|(position, pointee)| params[position] = pointer_to(types, pointee));
        let result = if result == TypeId::PTR { pointer_to(types, returned) } else { result };
        Some(types.function(result, &params, is_variadic))
    }
}

/// An empty name is for bytes.
fn pointer_to(types: &mut Types, name: &str) -> TypeId {
    let pointee = match name {
        "" => TypeId::I8,
        FUNCTION_TABLE | MEMORY_TABLE => {
            let tuple = pointer_to(types, "Tuple");
            let (params, count) =
                if name == MEMORY_TABLE { (vec![tuple, TypeId::I32], 2) } else { (vec![tuple; 3], 4) };
            let function = types.function(TypeId::VOID, &params, false);
            let entry = types.pointer(Some(function), 0);
            types.array(entry, count)
        }
        _ => {
            let known = types
                .ids()
                .find(|&id| matches!(&types[id], Type::Named { name: own, .. } if **own == *name.as_bytes()));
            known.unwrap_or_else(|| types.intern(Type::Named { name: name.as_bytes().into(), body: None }))
        }
    };
    types.pointer(Some(pointee), 0)
}

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let Some(Profile::Qir(version)) = cx.options.profile else { return Ok(()) };
    if module_flags::number(cx.module, "qir_major_version") != Some(version as u64) {
        cx.log.applied(&VERSION);
        for (merge, key, number) in
            [(Merge::Error, "qir_major_version", version as u64), (Merge::Max, "qir_minor_version", 0)]
        {
            let value = wrap_integer(cx.module, TypeId::I32, number);
            module_flags::set(cx.module, merge, key, value);
        }
    }
    Ok(())
}
