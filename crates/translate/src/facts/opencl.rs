//! OpenCL's own types and functions, as clang and the translators to SPIR-V spell them.

use llconv_ir::{FloatKind, Type, TypeId, Types, features};

features! {
    pub(crate) enum OpenClFeature {
        /// Images, samplers and events are target types. Before, they are pointers to opaque structs.
        TargetTypes [V17..],
    }
}

const GLOBAL: u32 = 1;
pub(crate) const GENERIC: u32 = 4;

/// A target type's name after `spirv.` and its numbers; the struct between `opencl.` and `_t`; its address space.
const HANDLES: [(&str, &[u32], &str, u32); 7] = [
    ("Sampler", &[], "sampler", 2),
    ("Event", &[], "event", 0),
    ("DeviceEvent", &[], "clk_event", 0),
    ("Queue", &[], "queue", 0),
    ("ReserveId", &[], "reserve_id", 0),
    ("Pipe", &[0], "pipe_ro", GLOBAL),
    ("Pipe", &[1], "pipe_wo", GLOBAL),
];

/// With SPIR-V's numbers for the dimension, depth, being an array and being multisampled.
const IMAGES: [(&str, [u32; 4]); 12] = [
    ("1d", [0, 0, 0, 0]),
    ("1d_array", [0, 0, 1, 0]),
    ("1d_buffer", [5, 0, 0, 0]),
    ("2d", [1, 0, 0, 0]),
    ("2d_array", [1, 0, 1, 0]),
    ("2d_depth", [1, 1, 0, 0]),
    ("2d_array_depth", [1, 1, 1, 0]),
    ("2d_msaa", [1, 0, 0, 1]),
    ("2d_array_msaa", [1, 0, 1, 1]),
    ("2d_msaa_depth", [1, 1, 0, 1]),
    ("2d_array_msaa_depth", [1, 1, 1, 1]),
    ("3d", [2, 0, 0, 0]),
];

/// In the order of SPIR-V's numbers.
pub(crate) const ACCESSES: [&str; 3] = ["_ro", "_wo", "_rw"];

/// One of OpenCL's types in both forms.
pub(crate) struct Handle {
    pub(crate) target: Type,
    pub(crate) struct_name: String,
    pub(crate) space: u32,
}

pub(crate) fn handles() -> impl Iterator<Item = Handle> {
    let handle = |name: &str, types: &[TypeId], ints: &[u32], stem: &str, space: u32| Handle {
        target: Type::Target {
            name: format!("spirv.{name}").into_bytes().into(),
            types: types.into(),
            ints: ints.into(),
        },
        struct_name: format!("opencl.{stem}_t"),
        space,
    };
    let images = IMAGES.into_iter().flat_map(move |(shape, numbers)| {
        ACCESSES.into_iter().zip(0..).map(move |(access, number)| {
            let ints = [&numbers[..], &[0, 0, number]].concat();
            handle("Image", &[TypeId::VOID], &ints, &format!("image{shape}{access}"), GLOBAL)
        })
    });
    HANDLES.into_iter().map(move |(name, ints, stem, space)| handle(name, &[], ints, stem, space)).chain(images)
}

/// The struct and the address space for a target type. Images that OpenCL C lacks have the translator's own names.
pub(crate) fn struct_for(types: &Types, ty: &Type) -> Option<(String, u32)> {
    let Type::Target { name, types: sampled, ints } = ty else { return None };
    if let Some(handle) = handles().find(|handle| handle.target == *ty) {
        return Some((handle.struct_name, handle.space));
    }
    let sampled = match (&**name, &**sampled) {
        (b"spirv.Image" | b"spirv.SampledImage", &[sampled]) => match types[sampled] {
            Type::Void => "void",
            Type::Int(32) => "int",
            Type::Float(kind @ (FloatKind::Half | FloatKind::Float)) => kind.keyword(),
            _ => return None,
        },
        _ => return None,
    };
    let numbers: String = ints.iter().map(|number| format!("_{number}")).collect();
    Some((format!("{}._{sampled}{numbers}", String::from_utf8_lossy(name)), GLOBAL))
}

/// The mangled name of the builtin that does what an intrinsic does on these scalars.
pub(crate) fn builtin_for(intrinsic: &str, params: &[TypeId]) -> Option<String> {
    let name = match intrinsic {
        "powi" => "pown",
        "nearbyint" => "rint",
        "frexp" | "lrint" | "llrint" | "lround" | "llround" => return None,
        same => same,
    };
    let letters = params.iter().map(|&ty| match ty {
        TypeId::FLOAT => Some('f'),
        TypeId::DOUBLE => Some('d'),
        TypeId::I32 => Some('i'),
        _ => None,
    });
    Some(format!("_Z{}{name}{}", name.len(), letters.collect::<Option<String>>()?))
}
