//! Types, and their sizes under the module's data layout.

use std::borrow::Cow;
use std::fmt;

use llconv_ir::{Type as Ir, TypeId, TypeLayout};
use llconv_text::Excerpt;

use crate::Contents;

/// A type. It displays as an operand's type does, so a named struct as its name.
#[derive(Clone, Copy)]
pub struct Type<'m> {
    pub(super) module: Contents<'m>,
    pub(super) id: TypeId,
}

handle!(Type by id; debug as to_string);

/// What a type is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TypeKind<'m> {
    /// `void`.
    Void,
    /// An integer of this many bits.
    Int(u32),
    /// A byte type of this many bits, such as `b8`.
    Byte(u32),
    /// A float, by its word: `half`, `bfloat`, `float`, `double`, `x86_fp80`, `fp128` or `ppc_fp128`.
    Float(&'static str),
    /// `ptr`, or a typed pointer.
    #[non_exhaustive]
    Pointer {
        /// None for an opaque pointer.
        pointee: Option<Type<'m>>,
        /// 0 unless it is stated.
        address_space: u32,
    },
    /// `[len x element]`.
    #[non_exhaustive]
    Array {
        /// The type of each member.
        element: Type<'m>,
        /// How many members it has.
        len: u64,
    },
    /// `<len x element>`.
    #[non_exhaustive]
    Vector {
        /// The type of each lane.
        element: Type<'m>,
        /// How many lanes it has, or the least if it is scalable.
        len: u32,
        /// Whether `vscale` multiplies the length.
        is_scalable: bool,
    },
    /// A struct, with a [name](Type::name) or without.
    #[non_exhaustive]
    Struct {
        /// None if it is opaque.
        fields: Option<Vec<Type<'m>>>,
        /// Whether it has no padding.
        is_packed: bool,
    },
    /// A union of these, which only LLVM 2.7 had.
    Union(Vec<Type<'m>>),
    /// A signature.
    #[non_exhaustive]
    Function {
        /// What it returns.
        result: Type<'m>,
        /// In order.
        params: Vec<Type<'m>>,
        /// Whether it ends in `...`.
        is_vararg: bool,
    },
    /// `target("name", types..., integers...)`.
    #[non_exhaustive]
    Target {
        /// Such as `spirv.Image`.
        name: Cow<'m, str>,
        /// Its parameters that are types.
        types: Vec<Type<'m>>,
        /// Its parameters that are integers.
        integers: &'m [u32],
    },
    /// One that is only a word: `label`, `metadata`, `token`, `x86_mmx` or `x86_amx`.
    Other(&'static str),
}

impl<'m> Type<'m> {
    /// What it is.
    pub fn kind(self) -> TypeKind<'m> {
        let one = |id: TypeId| Type { id, ..self };
        let all = |ids: &[TypeId]| ids.iter().copied().map(one).collect();
        match self.module.ir.types[self.id] {
            Ir::Void => TypeKind::Void,
            Ir::Label => TypeKind::Other("label"),
            Ir::Metadata => TypeKind::Other("metadata"),
            Ir::Token => TypeKind::Other("token"),
            Ir::X86Mmx => TypeKind::Other("x86_mmx"),
            Ir::X86Amx => TypeKind::Other("x86_amx"),
            Ir::Float(kind) => TypeKind::Float(kind.keyword()),
            Ir::Int(bits) => TypeKind::Int(bits),
            Ir::Byte(bits) => TypeKind::Byte(bits),
            Ir::Pointer { space, pointee } => TypeKind::Pointer { pointee: pointee.map(one), address_space: space },
            Ir::Array { element, len } => TypeKind::Array { element: one(element), len },
            Ir::Vector { element, lanes } => {
                TypeKind::Vector { element: one(element), len: lanes.count, is_scalable: lanes.scalable }
            }
            Ir::Function { result, vararg, ref params } => {
                TypeKind::Function { result: one(result), params: all(params), is_vararg: vararg }
            }
            Ir::Struct(ref body) | Ir::Named { body: Some(ref body), .. } => {
                TypeKind::Struct { fields: Some(all(&body.fields)), is_packed: body.packed }
            }
            Ir::Named { body: None, .. } => TypeKind::Struct { fields: None, is_packed: false },
            Ir::Union(ref members) => TypeKind::Union(all(members)),
            Ir::Target { ref name, ref types, ref ints } => {
                TypeKind::Target { name: String::from_utf8_lossy(name), types: all(types), integers: ints }
            }
        }
    }

    /// The name of a struct, without the `%`. Before LLVM 3.0, any type may have one.
    pub fn name(self) -> Option<Cow<'m, str>> {
        let ir = self.module.ir;
        match &ir.types[self.id] {
            Ir::Named { name, .. } if !name.is_empty() => super::name(name),
            _ => super::name(ir.type_names.iter().filter(|named| named.1 == self.id).map(|named| &named.0).min()?),
        }
    }

    fn layout(self) -> Option<TypeLayout> {
        self.module.with_layouts(|layouts| layouts.of(&self.module.ir.types, self.id))
    }

    /// The bytes from one to the next in an array, or the least if that scales. None for a type without a size.
    pub fn size(self) -> Option<u64> {
        self.layout().map(|layout| layout.size)
    }

    /// The alignment in bytes that the ABI demands. None for a type without a size.
    pub fn alignment(self) -> Option<u64> {
        self.layout().map(|layout| layout.align.bytes())
    }

    /// Where each field of a struct starts, in bytes. None for any other type, and for one without a size.
    pub fn field_offsets(self) -> Option<Vec<u64>> {
        self.module.ir.types.struct_body(self.id)?;
        let mut offsets = self.module.with_layouts(|layouts| layouts.field_offsets(&self.module.ir.types, self.id))?;
        offsets.pop();
        Some(offsets)
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.module.print(None, Excerpt::Type(self.id)))
    }
}
