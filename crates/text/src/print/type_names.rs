//! The spellings and definitions of types.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use llconv_ir::{Arena, Feature, GlobalId, Module, StructBody, Type, TypeId, Types, limits};

use super::type_search::used_types;
use super::writer::{Context, Name, Padded, Quoted, Unprintable, Writer};
use crate::dialect::Syntax;

#[derive(Clone, Copy)]
enum Label {
    Number(u32),
    /// An index into [`Module::type_names`].
    Symbol(usize),
    /// The struct's own name.
    Own,
}

pub(super) struct TypeNames {
    labels: Arena<TypeId, Option<Label>>,
    definitions: Vec<(Label, TypeId)>,
    spellings: Arena<TypeId, OnceLock<Padded>>,
    /// How many types all spellings so far have mentioned.
    unfolded: AtomicUsize,
}

/// 2.x spells these out even when they have a name.
fn is_never_abbreviated(types: &Types, ty: TypeId) -> bool {
    let base = &types[types.pointee(ty).unwrap_or(ty)];
    matches!(base, Type::Void | Type::Label | Type::Metadata | Type::X86Mmx | Type::Float(_) | Type::Int(_))
}

impl TypeNames {
    pub fn new(module: &Module, globals: &[GlobalId]) -> TypeNames {
        let (types, structural) = (&module.types, module.release.has(Feature::StructuralTypes));
        let mut labels = Arena::filled(types.count(), None);
        let mut symbols: Vec<usize> = (0..module.type_names.len()).filter(|_| structural).collect();
        symbols.sort_by_key(|&index| &module.type_names[index].0);
        let mut named: Vec<_> =
            symbols.iter().map(|&index| (Label::Symbol(index), module.type_names[index].1)).collect();
        for &(label, ty) in named.iter().filter(|&&(_, ty)| !is_never_abbreviated(types, ty)) {
            labels[ty].get_or_insert(label);
        }
        let mut definitions = Vec::new();
        if structural || types.ids().any(|ty| matches!(types[ty], Type::Named { .. })) {
            for ty in used_types(module, named.iter().map(|&(_, ty)| ty), globals) {
                let (label, list) = match &types[ty] {
                    _ if labels[ty].is_some() => continue,
                    Type::Named { name, .. } if !name.is_empty() => (Label::Own, &mut named),
                    Type::Struct(body) if !structural || body.fields.is_empty() => continue,
                    Type::Named { .. } | Type::Struct(_) => (Label::Number(definitions.len() as u32), &mut definitions),
                    _ => continue,
                };
                labels[ty] = Some(label);
                list.push((label, ty));
            }
        }
        definitions.append(&mut named);
        let spellings = Arena::filled(types.count(), OnceLock::new());
        TypeNames { labels, definitions, spellings, unfolded: AtomicUsize::new(0) }
    }

    #[inline]
    pub fn spelling(&self, context: &Context<'_>, ty: TypeId) -> &Padded {
        self.spellings[ty].get_or_init(|| {
            let mut writer = Writer::new(context, Vec::new());
            writer.spell_type(ty, &mut Vec::new());
            Padded::new(writer.out)
        })
    }
}

impl Writer<'_> {
    pub fn type_definitions(&mut self) {
        let definitions = &self.context.types.definitions;
        put!(self, (!definitions.is_empty()).then_some("\n"));
        for &(label, ty) in definitions {
            self.type_label(label, ty);
            put!(self, " = type ");
            self.unfold_type(ty, &mut Vec::new());
            put!(self, "\n");
        }
    }

    fn type_label(&mut self, label: Label, ty: TypeId) {
        let module = self.module;
        match (label, &module.types[ty]) {
            (Label::Number(number), _) => put!(self, "%", number),
            (Label::Symbol(index), _) => put!(self, "%", Name(&module.type_names[index].0)),
            (Label::Own, Type::Named { name, .. }) => put!(self, "%", Name(name)),
            (Label::Own, _) => {}
        }
    }

    /// `outer` holds the types that are being spelled around this one.
    fn spell_type(&mut self, ty: TypeId, outer: &mut Vec<TypeId>) {
        let names = &self.context.types;
        let is_named = matches!(&self.module.types[ty], Type::Named { name, .. } if !name.is_empty());
        if names.unfolded.fetch_add(1, Ordering::Relaxed) > limits::UNFOLDED || outer.len() > limits::NESTING as usize {
            self.context.refuse(Unprintable::TooManyParts);
        } else if let Some(label) = names.labels[ty].or(is_named.then_some(Label::Own)) {
            self.type_label(label, ty);
        } else if let Some(distance) = outer.iter().rev().position(|&other| other == ty) {
            put!(self, "\\", distance + 1);
        } else {
            self.unfold_type(ty, outer);
        }
    }

    fn spell_types(&mut self, types: &[TypeId], outer: &mut Vec<TypeId>) {
        self.separated(", ", types, |writer, &ty| writer.spell_type(ty, outer));
    }

    fn unfold_type(&mut self, ty: TypeId, outer: &mut Vec<TypeId>) {
        outer.push(ty);
        match &self.module.types[ty] {
            Type::Void => put!(self, "void"),
            Type::Label => put!(self, "label"),
            Type::Metadata => put!(self, "metadata"),
            Type::Token => put!(self, "token"),
            Type::X86Mmx => put!(self, "x86_mmx"),
            Type::X86Amx => put!(self, "x86_amx"),
            Type::Float(kind) => put!(self, kind.keyword()),
            Type::Int(bits) => put!(self, "i", *bits),
            Type::Byte(bits) => put!(self, "b", *bits),
            Type::Pointer { pointee, space } => {
                match *pointee {
                    Some(pointee) => self.spell_type(pointee, outer),
                    None => put!(self, "ptr"),
                }
                put!(self, (*space != 0).then_some((" addrspace(", *space, ")")), pointee.map(|_| "*"));
            }
            Type::Array { element, len } => {
                put!(self, "[", *len, " x ");
                self.spell_type(*element, outer);
                put!(self, "]");
            }
            Type::Vector { element, lanes } => {
                put!(self, "<", lanes.scalable.then_some("vscale x "), lanes.count, " x ");
                self.spell_type(*element, outer);
                put!(self, ">");
            }
            Type::Function { result, params, vararg } => {
                self.spell_type(*result, outer);
                put!(self, " (");
                self.spell_types(params, outer);
                put!(self, vararg.then_some(if params.is_empty() { "..." } else { ", ..." }), ")");
            }
            Type::Struct(body) | Type::Named { body: Some(body), .. } => self.unfold_struct(body, outer),
            Type::Named { body: None, .. } => put!(self, "opaque"),
            Type::Union(members) => {
                put!(self, "union { ");
                self.spell_types(members, outer);
                put!(self, " }");
            }
            Type::Target { name, types, ints } => {
                put!(self, "target(", Quoted(name), (!types.is_empty()).then_some(", "));
                self.spell_types(types, outer);
                ints.iter().for_each(|&int| put!(self, ", ", int));
                put!(self, ")");
            }
        }
        outer.pop();
    }

    fn unfold_struct(&mut self, body: &StructBody, outer: &mut Vec<TypeId>) {
        let padding = (!body.fields.is_empty()).then_some(" ");
        put!(self, body.packed.then_some("<"), "{", padding);
        self.spell_types(&body.fields, outer);
        let is_roomy = self.has(Syntax::RoomyEmptyStruct);
        put!(self, padding.or(is_roomy.then_some(" ")), "}", body.packed.then_some(">"));
    }
}
