//! The terms for the types in debug info.

use llconv_ir::dwarf::{encoding, flag, language, tag};
use llconv_ir::{Field, FloatKind, IdMap, Lanes, MdId, Metadata, Module, NodeKind, Type, TypeId};

use super::super::variables::{Binding, Variable};
use super::debug_structs::DebugStructs;
use super::records::Source;
use super::{DEPTH, Describer, names};
use crate::build::module_flags::integer;

#[derive(Default)]
pub(super) struct Index {
    /// Whether structs are named as rustc names them.
    pub(super) is_rust: bool,
    /// Each with its type.
    variables: Vec<(MdId, Option<MdId>)>,
    /// The `typedef` that names a struct which has no name itself.
    pub(super) typedefs: IdMap<MdId, MdId>,
    pub(super) structs: DebugStructs,
    terms: IdMap<MdId, Option<Variable>>,
    /// Each unit of a linked module has its own nodes, which an identity and a size tell to be the same.
    struct_terms: IdMap<(MdId, Option<u64>), Variable>,
}

#[inline]
pub(super) fn link(metadata: &Metadata, id: MdId, field: Field) -> Option<MdId> {
    metadata.node(id)?.reference(field)
}

pub(super) fn list(metadata: &Metadata, id: MdId, field: Field) -> &[Option<MdId>] {
    link(metadata, id, field).map_or(&[], |list| metadata.elements(list))
}

pub(super) fn text(metadata: &Metadata, id: MdId, field: Field) -> Option<&[u8]> {
    metadata.string(link(metadata, id, field)?)
}

pub(super) fn is_struct(metadata: &Metadata, id: MdId) -> bool {
    matches!(metadata.number(id, Field::Tag), tag::structure_type | tag::class_type | tag::union_type)
}

pub(super) fn is_declaration(metadata: &Metadata, id: MdId) -> bool {
    metadata.number(id, Field::Flags) & flag::FwdDecl != 0
}

/// Without the `typedef`s and qualifiers around it. None is `void`.
pub(super) fn unqualified(metadata: &Metadata, id: Option<MdId>) -> Option<MdId> {
    let is_wrapper = |id: MdId| {
        let is_pointer = [tag::pointer_type, tag::reference_type, tag::rvalue_reference_type, tag::ptr_to_member_type];
        metadata.node_kind(id) == Some(NodeKind::DerivedType) && !is_pointer.contains(&metadata.number(id, Field::Tag))
    };
    std::iter::successors(id, |&id| link(metadata, id, Field::BaseType))
        .take(DEPTH as usize)
        .find(|&id| !is_wrapper(id))
}

impl Index {
    pub(super) fn new(module: &Module) -> Index {
        let (mut index, metadata) = (Index::default(), &module.metadata);
        let Some(units) = metadata.find_named(b"llvm.dbg.cu") else { return index };
        let unit = units.operands.first().copied().flatten();
        index.is_rust = unit.is_some_and(|unit| metadata.number(unit, Field::Language) == language::Rust);
        let typed = |variable: MdId| (variable, link(metadata, variable, Field::Type));
        index.variables = metadata.ids_of(NodeKind::LocalVariable).map(typed).collect();
        for id in metadata.ids_of(NodeKind::DerivedType).filter(|&id| metadata.number(id, Field::Tag) == tag::typedef) {
            let is_nameless = |&base: &MdId| is_struct(metadata, base) && link(metadata, base, Field::Name).is_none();
            if let Some(base) = link(metadata, id, Field::BaseType).filter(is_nameless) {
                index.typedefs.entry(base).or_insert(id);
            }
        }
        let composites = metadata.ids_of(NodeKind::CompositeType);
        let structs: Vec<MdId> = composites.filter(|&id| !index.is_rust && is_struct(metadata, id)).collect();
        index.structs = DebugStructs::new(metadata, &structs, &index.typedefs);
        index
    }
}

impl Describer<'_> {
    pub(super) fn read_variables(&mut self) {
        self.statements.variables.reserve(self.debug.variables.len());
        for (variable, ty) in std::mem::take(&mut self.debug.variables) {
            let term = self.debug_term(ty, 0);
            self.statements.variables.extend(term.map(|term| (variable, term)));
        }
    }

    /// In bits.
    pub(super) fn debug_size(&self, id: MdId) -> Option<u64> {
        let size = integer(self.module, link(&self.module.metadata, id, Field::Size));
        size.or((!is_declaration(&self.module.metadata, id)).then_some(0))
    }

    /// None for `void`, and for what has no type in IR.
    pub(super) fn debug_term(&mut self, id: Option<MdId>, depth: u32) -> Option<Variable> {
        if let Some(&known) = self.debug.terms.get(&id?) {
            return known;
        }
        let core = unqualified(&self.module.metadata, id).filter(|_| depth < DEPTH)?;
        let term = match self.debug.terms.get(&core) {
            Some(&known) => known,
            None => {
                self.debug.terms.insert(core, None);
                self.new_term(core, depth + 1)
            }
        };
        self.debug.terms.insert(core, term);
        self.debug.terms.insert(id?, term);
        term
    }

    fn new_term(&mut self, id: MdId, depth: u32) -> Option<Variable> {
        let metadata = &self.module.metadata;
        let (base, bits) = (link(metadata, id, Field::BaseType), self.debug_size(id).unwrap_or(0));
        match (metadata.node_kind(id)?, metadata.number(id, Field::Tag)) {
            (NodeKind::BasicType | NodeKind::FixedPointType, _) => self.number(id, bits),
            (NodeKind::SubroutineType, _) => self.function(id, depth),
            (NodeKind::DerivedType, tag::ptr_to_member_type) => self.integer(bits).filter(|_| bits <= 64),
            // Clang describes the entries of a virtual table without their variable arguments.
            (NodeKind::DerivedType, _) if text(metadata, id, Field::Name) == Some(b"__vtbl_ptr_type") => {
                let entry = self.module.types.function(TypeId::I32, &[], true);
                let target = self.plain(entry);
                Some(self.pointer(target))
            }
            (NodeKind::DerivedType, _) if bits == 0 || bits == self.layouts.data_layout.pointer_bits(0).into() => {
                let target = self.debug_term(base, depth).unwrap_or(Variable::BYTES);
                Some(self.pointer(target))
            }
            (NodeKind::CompositeType, tag::enumeration_type) => {
                self.integer(bits).or_else(|| self.debug_term(base, depth))
            }
            (NodeKind::CompositeType, tag::array_type) => self.debug_array(id, depth),
            (NodeKind::CompositeType, _) if is_struct(metadata, id) => Some(self.debug_struct(id, None)),
            _ => None,
        }
    }

    fn number(&mut self, id: MdId, bits: u64) -> Option<Variable> {
        let name = text(&self.module.metadata, id, Field::Name).unwrap_or_default();
        let ty = match self.module.metadata.number(id, Field::Encoding) {
            encoding::float => Type::Float(self.float(bits, name)?),
            encoding::complex_float => {
                let part = Type::Float(self.float(bits / 2, b"long double")?);
                let part = self.module.types.intern(part);
                let pair = self.module.types.tuple(&[part, part]);
                return Some(self.plain(pair));
            }
            _ => return self.integer(bits),
        };
        let ty = self.module.types.intern(ty);
        Some(self.plain(ty))
    }

    pub(super) fn float(&self, bits: u64, name: &[u8]) -> Option<FloatKind> {
        Some(match bits {
            16 if name == b"__bf16" => FloatKind::BFloat,
            16 => FloatKind::Half,
            32 => FloatKind::Float,
            64 => FloatKind::Double,
            96 | 128 if name == b"long double" && self.triple.is_x86() => FloatKind::X86Fp80,
            128 if name == b"long double" && self.triple.is_powerpc() => FloatKind::PpcFp128,
            128 => FloatKind::Fp128,
            _ => return None,
        })
    }

    /// An array of unknown length has no elements.
    fn debug_array(&mut self, id: MdId, depth: u32) -> Option<Variable> {
        let (module, metadata) = (&*self.module, &self.module.metadata);
        let count =
            |range: &MdId| module.as_i64(metadata.value(link(metadata, *range, Field::Count)?)?)?.try_into().ok();
        let ranges = list(metadata, id, Field::Elements).iter().flatten();
        let counts: Vec<u64> = ranges.map(|range| count(range).unwrap_or(0)).collect();
        let is_vector = metadata.number(id, Field::Flags) & flag::Vector != 0;
        let element = self.debug_term(link(metadata, id, Field::BaseType), depth)?;
        let ty = self.parts(element).0;
        self.nesting(ty)?;
        match counts[..] {
            [count @ 1..=1024] if is_vector && self.module.types.number_bits(ty).is_some() => {
                let vector = self.module.types.with_lanes(ty, Some(Lanes { count: count as u32, scalable: false }));
                Some(self.plain(vector))
            }
            _ if is_vector || counts.len() > 8 || self.module.types.signature(ty).is_some() => None,
            _ => Some(counts.iter().rev().fold(element, |element, &count| self.array(element, count))),
        }
    }

    /// None if it passes an aggregate, since that is up to the calling convention.
    fn function(&mut self, id: MdId, depth: u32) -> Option<Variable> {
        let listed = list(&self.module.metadata, id, Field::Types).to_vec();
        let is_variadic = matches!(listed[..], [_, .., None]);
        let (mut types, mut targets) = (Vec::new(), Vec::new());
        for (position, &part) in listed[..listed.len() - usize::from(is_variadic)].iter().enumerate() {
            let core = unqualified(&self.module.metadata, part);
            let (ty, target) = match core {
                None if position == 0 => (TypeId::VOID, Variable::BYTES),
                _ if self.module.metadata.number(core?, Field::Encoding) == encoding::boolean => {
                    (TypeId::I1, Variable::BYTES)
                }
                _ => self.debug_term(part, depth).map(|term| self.parts(term))?,
            };
            let is_scalar = matches!(ty, TypeId::VOID | TypeId::PTR) || self.module.types.number_bits(ty).is_some();
            types.push(is_scalar.then_some(ty)?);
            targets.push(target);
        }
        let (&result, params) = types.split_first()?;
        let run = self.bindings.fresh(targets.len());
        targets
            .into_iter()
            .enumerate()
            .for_each(|(offset, target)| self.bindings[run.at(offset)] = Binding::Same(target));
        Some(self.bindings.known(self.module.types.function(result, params, is_variadic), run))
    }

    /// `own` is the module's struct for it, where that is known.
    pub(super) fn debug_struct(&mut self, mut id: MdId, own: Option<TypeId>) -> Variable {
        if let Some(&Some(known)) = self.debug.terms.get(&id) {
            return known;
        }
        let (first, chosen) = (id, self.debug.structs.chosen_for(&self.module.metadata, id));
        if is_declaration(&self.module.metadata, id) {
            id = chosen.unwrap_or(id);
        }
        let key = chosen.map(|chosen| (chosen, self.debug_size(id)));
        let known = key.and_then(|key| self.debug.struct_terms.get(&key)).copied();
        let term = known.unwrap_or_else(|| {
            let stem = names::of_debug_struct(&self.module.metadata, &self.debug, id);
            let own = own.or_else(|| self.find_own(&stem, id));
            let ty = own.unwrap_or_else(|| self.new_struct(&stem));
            self.declare(ty, Source { debug: Some(id), spelling: None, is_own: own.is_some() })
        });
        self.debug.struct_terms.extend(key.map(|key| (key, term)));
        self.debug.terms.insert(first, Some(term));
        term
    }
}
