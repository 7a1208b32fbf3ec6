//! How each release spells overloaded types in an intrinsic's name.

use crate::{FloatKind, Release, Type, TypeId, Types, limits};

pub(super) struct Mangled {
    pub name: Vec<u8>,
    pub has_unnamed_struct: bool,
}

pub(super) fn mangle(base_name: &str, release: Release, types: &Types, overloads: &[TypeId]) -> Option<Mangled> {
    let mut mangler = Mangler { release, types, out: Mangled { name: base_name.into(), has_unnamed_struct: false } };
    for &id in overloads {
        mangler.word(".");
        mangler.ty(id, 0)?;
    }
    Some(mangler.out)
}

struct Mangler<'a> {
    release: Release,
    types: &'a Types,
    out: Mangled,
}

impl Mangler<'_> {
    fn word(&mut self, word: &str) {
        self.out.name.extend_from_slice(word.as_bytes());
    }

    fn numbered(&mut self, word: &str, number: impl Into<u64>) {
        self.word(word);
        self.word(&number.into().to_string());
    }

    fn ty(&mut self, id: TypeId, depth: u32) -> Option<()> {
        // Types share parts, so a name can be exponentially longer than the input.
        if depth > limits::NESTING || self.out.name.len() > limits::MANGLED_NAME || !self.can_spell(id, depth) {
            return None;
        }
        let ty = &self.types[id];
        let mut end = "";
        match ty {
            Type::Void => self.word("isVoid"),
            Type::Metadata => self.word("Metadata"),
            Type::X86Mmx => self.word("x86mmx"),
            Type::X86Amx => self.word("x86amx"),
            Type::Float(kind) => self.word(float_name(*kind)),
            Type::Int(bits) => self.numbered("i", *bits),
            Type::Byte(bits) => self.numbered("b", *bits),
            Type::Pointer { space, .. } => self.numbered("p", *space),
            Type::Array { len, .. } => self.numbered("a", *len),
            // LLVM 9 has scalable vectors, but spells them like fixed ones.
            Type::Vector { lanes, .. } if lanes.scalable && self.release >= Release::V10 => {
                self.numbered("nxv", lanes.count)
            }
            Type::Vector { lanes, .. } => self.numbered("v", lanes.count),
            Type::Function { vararg, .. } => {
                self.word("f_");
                end = if *vararg { "varargf" } else { "f" };
            }
            Type::Struct(_) if self.release >= Release::V5 => {
                self.word("sl_");
                end = "s";
            }
            // Earlier releases write nothing for a literal struct.
            Type::Struct(_) => return Some(()),
            Type::Named { name, .. } => {
                self.named_struct(name);
                return Some(());
            }
            Type::Target { name, types, ints } => return self.target_type(name, types, ints, depth),
            Type::Label | Type::Token | Type::Union(_) => return None,
        }
        ty.children().try_for_each(|child| self.ty(child, depth + 1))?;
        self.word(end);
        Some(())
    }

    /// Up to 3.5 there are names only for what a register holds, and for one pointer to that.
    fn can_spell(&self, id: TypeId, depth: u32) -> bool {
        match self.types[id] {
            Type::Vector { element, .. } => self.release >= Release::V3_8 || self.types.number_bits(element).is_some(),
            Type::Pointer { .. } => self.release >= Release::V3_6 || depth == 0,
            Type::Array { .. } | Type::Function { .. } | Type::Struct(_) | Type::Named { .. } => {
                self.release >= Release::V3_6
            }
            _ => true,
        }
    }

    fn named_struct(&mut self, name: &[u8]) {
        let (start, end) = if self.release >= Release::V5 { ("s_", "s") } else { ("", "") };
        self.out.has_unnamed_struct |= name.is_empty();
        self.word(start);
        self.out.name.extend_from_slice(name);
        self.word(end);
    }

    fn target_type(&mut self, name: &[u8], types: &[TypeId], ints: &[u32], depth: u32) -> Option<()> {
        self.word("t");
        self.out.name.extend_from_slice(name);
        for &id in types {
            self.word("_");
            self.ty(id, depth + 1)?;
        }
        ints.iter().for_each(|&int| self.numbered("_", int));
        self.word("t");
        Some(())
    }
}

fn float_name(kind: FloatKind) -> &'static str {
    match kind {
        FloatKind::Half => "f16",
        FloatKind::BFloat => "bf16",
        FloatKind::Float => "f32",
        FloatKind::Double => "f64",
        FloatKind::X86Fp80 => "f80",
        FloatKind::Fp128 => "f128",
        FloatKind::PpcFp128 => "ppcf128",
    }
}
