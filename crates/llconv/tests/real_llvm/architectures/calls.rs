//! A function that calls an intrinsic of one architecture, as text.

use llconv_ir::intrinsics::Intrinsic;
use llconv_ir::{Feature, Release, Type, TypeId, Types};

/// The overloaded types for names that contain these words, the first that fits. Others get the first of `ANY` that does.
const OVERLOADS: &[(&str, &str)] = &[
    ("itofp.round", "v8f32 v8i64"),
    ("neon.bf", "v4f32 v16i8"),
    ("rint faddp wasm.ceil wasm.floor wasm.trunc wasm.nearest wasm.pm wasm.fm madd", "v4f32"),
    ("neon.rbit neon.vcnt wasm.sub.sat", "v16i8"),
    ("wasm.extmul", "v8i16"),
    ("wasm.widen", "v8i16 v16i8"),
    ("neon.vac", "v4i32 v4f32"),
    ("neon.vaddhn neon.vsubhn neon.vmovn", "v4i16"),
    ("tuple.get", "nxv4i32 nxv8i32"),
    ("tuple.set tuple.create2", "nxv8i32 nxv4i32"),
    ("tuple.create3", "nxv12i32 nxv4i32"),
    ("tuple.create4", "nxv16i32 nxv4i32"),
    ("sve.ld2", "nxv8i32 nxv4i1"),
    ("sve.ld3", "nxv12i32 nxv4i1"),
    ("sve.ld4", "nxv16i32 nxv4i1"),
    ("sve.fmmla", "nxv4f32 nxv8bf16"),
    ("global.atomic.f", "f32 p1f32 f32"),
    ("global.atomic.f", "p1f32 f32"),
    ("flat.atomic.f", "f64 p0f64 f64"),
    ("global.atomic amdgcn.atomic", "p1i32"),
    ("amdgcn.atomic", "i32 p1i32"),
    ("ds.f buffer.load buffer.store buffer.atomic.fadd nvvm.fabs ex2.approx", "f32"),
    ("gen.f. ldg.global.f ldu.global.f", "f32 p0f32"),
    ("ldg.global.p ldu.global.p", "p0i32 p0p0i32"),
    ("load.add.f32", "p0f32"),
    ("load.add.f64", "p0f64"),
    ("ptr.gen.to", "p1i32 p0i32"),
    (".to.gen", "p0i32 p1i32"),
    ("amdgcn.icmp", "i64 i32"),
    ("amdgcn.fcmp", "i64 f32"),
    ("riscv. amdgcn.ballot", "i64"),
];

const ANY: &[&str] = &["nxv4i32", "i32", "f32", "v4i32", "v4f32", "p0i32"];

/// From its spelling in the name of an intrinsic.
fn parse(types: &mut Types, text: &str, is_opaque: bool) -> TypeId {
    let start = text.find(|c: char| c.is_ascii_digit()).unwrap();
    let end = text[start..].find(|c: char| !c.is_ascii_digit()).map_or(text.len(), |length| start + length);
    let number = text[start..end].parse().unwrap();
    let part = (end < text.len()).then(|| parse(types, &text[end..], is_opaque));
    match &text[..start] {
        "i" => types.int(number),
        "f" => [TypeId::FLOAT, TypeId::DOUBLE][usize::from(number == 64)],
        "bf" => types.intern(Type::Float(llconv_ir::FloatKind::BFloat)),
        "p" => types.pointer(part.filter(|_| !is_opaque), number),
        kind => types.with_lanes(part.unwrap(), Some(llconv_ir::Lanes { count: number, scalable: kind == "nxv" })),
    }
}

/// None for the types that no row deals with.
fn spell(types: &Types, ty: TypeId) -> Option<String> {
    let space = |space: u32| if space == 0 { String::new() } else { format!(" addrspace({space})") };
    Some(match (&types[ty], types.lanes(ty)) {
        (_, Some(lanes)) => {
            format!(
                "<{}{} x {}>",
                if lanes.scalable { "vscale x " } else { "" },
                lanes.count,
                spell(types, types.scalar(ty))?
            )
        }
        (Type::Void, _) => "void".into(),
        (Type::Int(bits), _) => format!("i{bits}"),
        (Type::Float(kind), _) => format!("{kind:?}").to_lowercase(),
        (&Type::Pointer { pointee: None, space: number }, _) => format!("ptr{}", space(number)),
        (&Type::Pointer { pointee: Some(to), space: number }, _) => format!("{}{}*", spell(types, to)?, space(number)),
        (fields, _) => {
            types.struct_body(ty)?;
            let fields: Vec<String> = fields.children().map(|field| spell(types, field)).collect::<Option<_>>()?;
            format!("{{ {} }}", fields.join(", "))
        }
    })
}

fn overloads(types: &mut Types, intrinsic: Intrinsic, is_opaque: bool) -> Option<Vec<TypeId>> {
    let name = intrinsic.base_name();
    let listed = OVERLOADS.iter().filter(|row| row.0.split(' ').any(|word| name.contains(word)));
    let any = &ANY[usize::from(!name.contains(".sve.") && !name.contains(".sme."))..];
    let combined = (0..intrinsic.overload_count().min(3)).fold(vec![Vec::new()], |choices, _| {
        choices.iter().flat_map(|choice| any.iter().map(move |&ty| [&choice[..], &[ty]].concat())).collect()
    });
    listed.map(|row| row.1.split(' ').collect()).chain(combined).find_map(|choice: Vec<&str>| {
        let choice: Vec<TypeId> = choice.iter().map(|text| parse(types, text, is_opaque)).collect();
        intrinsic.function_type(types, &choice, is_opaque).map(|_| choice)
    })
}

/// The intrinsic's declaration, and a function that is named after it and calls it, in the syntax of `release`.
pub fn caller(intrinsic: Intrinsic, release: Release) -> Option<String> {
    let (types, base) = (&mut Types::default(), intrinsic.base_name());
    let is_opaque = release.has(Feature::OpaquePointersByDefault);
    let overloads = overloads(types, intrinsic, is_opaque)?;
    let ty = intrinsic.function_type(types, &overloads, is_opaque)?;
    let name =
        String::from_utf8(intrinsic.mangled_name(types, &overloads).unwrap_or_else(|| format!("{base}.p0").into()))
            .ok()?;
    let (result, params, _) = types.signature(ty)?;
    // Before LLVM 9 nothing says which integers must be constants. Beside vectors or pointers, most but masks are.
    let has_only_numbers = params.iter().all(|&param| types.number_bits(param).is_some());
    let is_narrow = |&param: &TypeId| types.int_bits(param).is_some_and(|bits| bits != 32);
    let mask = params.iter().rposition(is_narrow).filter(|_| base.contains("avx512"));
    let spelled: Vec<String> = params.iter().map(|&param| spell(types, param)).collect::<Option<_>>()?;
    let argument = |position: usize| {
        let is_free = has_only_numbers && !base.to_lowercase().contains("amdg") || mask == Some(position);
        let value = match types.int_bits(params[position]) {
            Some(_) if is_free && !intrinsic.signature().params[position].immarg => format!("%p{position}"),
            Some(32) if base.ends_with(".icmp") && position == 2 => "33".into(),
            Some(32) if base.starts_with("llvm.x86.") || base.contains("nvvm.ld") => "4".into(),
            Some(bits) => u8::from(bits > 1).to_string(),
            None => format!("%p{position}"),
        };
        format!("{} {value}", spelled[position])
    };
    let arguments: Vec<String> = (0..params.len()).map(argument).collect();
    let own: Vec<String> = spelled.iter().enumerate().map(|(position, ty)| format!("{ty} %p{position}")).collect();
    let (returned, result) = (if result == TypeId::VOID { "" } else { "%result" }, spell(types, result)?);
    Some(format!(
        "declare {result} @{name}({})\ndefine {result} @{}({}) {{\n  {returned}{} call {result} @{name}({})\n  ret {result} {returned}\n}}\n",
        spelled.join(", "),
        base.replace('.', "_"),
        own.join(", "),
        if returned.is_empty() { "" } else { " =" },
        arguments.join(", "),
    ))
}
