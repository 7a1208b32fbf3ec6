//! Named structs: finds the module's own for a described one, or builds one as clang would.

use hashbrown::{HashMap, HashSet};
use llconv_ir::{MdId, StructBody, Type, TypeId, Types};

use super::super::variables::Variable;
use super::{DEPTH, Describer, names};

/// A part of a struct, at an offset in bytes.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) offset: u64,
    pub(super) term: Variable,
}

/// Where the members of a struct are to be had.
pub(super) struct Source {
    pub(super) debug: Option<MdId>,
    pub(super) spelling: Option<Vec<u8>>,
    /// Whether it is one of the module's own, which keeps its fields.
    pub(super) is_own: bool,
}

pub(super) struct Records {
    /// The named structs, by their names without the numbers that tell equal ones apart.
    by_stem: HashMap<Vec<u8>, Vec<TypeId>>,
    names: HashSet<Vec<u8>>,
    /// Those that stand for a described struct already.
    pub(super) taken: HashSet<TypeId>,
    pub(super) by_spelling: HashMap<Vec<u8>, Variable>,
    sources: HashMap<TypeId, Source>,
    declared: Vec<TypeId>,
    members: HashMap<TypeId, Vec<Member>>,
    /// Those whose fields have their terms.
    described: HashSet<TypeId>,
    /// How many levels each struct has that was built.
    nestings: HashMap<TypeId, usize>,
    /// Each base class, without its padding from some size on.
    bases: HashMap<(TypeId, u64), Variable>,
}

/// How many structs of one name are tried. More are the instances of a template, and all alike.
const NAMESAKES: usize = 64;

impl Records {
    pub(super) fn new(types: &Types) -> Records {
        let mut records = Records {
            by_stem: HashMap::new(),
            names: HashSet::new(),
            taken: HashSet::new(),
            by_spelling: HashMap::new(),
            sources: HashMap::new(),
            declared: Vec::new(),
            members: HashMap::new(),
            described: HashSet::new(),
            nestings: HashMap::new(),
            bases: HashMap::new(),
        };
        for id in types.ids() {
            if let Type::Named { name, .. } = &types[id] {
                records.by_stem.entry_ref(names::stem(name)).or_default().push(id);
                records.names.insert(name.to_vec());
            }
        }
        records
    }

    pub(super) fn namesakes(&self, stem: &[u8]) -> &[TypeId] {
        self.by_stem.get(stem).map_or(&[], |all| &all[..all.len().min(NAMESAKES)])
    }
}

impl Describer<'_> {
    /// An opaque struct, with a number after its name if that is in use.
    pub(super) fn new_struct(&mut self, stem: &[u8]) -> TypeId {
        let (mut name, mut serial) = (stem.to_vec(), self.records.by_stem.get(stem).map_or(0, Vec::len));
        while !self.records.names.insert(name.clone()) {
            name = [stem, format!(".{serial}").as_bytes()].concat();
            serial += 1;
        }
        self.module.allowance.spend(name.len());
        let id = self.module.types.intern(Type::Named { name: name.into(), body: None });
        self.records.by_stem.entry_ref(stem).or_default().push(id);
        id
    }

    /// Its members are looked at later, so that long chains of pointers need no recursion.
    pub(super) fn declare(&mut self, ty: TypeId, source: Source) -> Variable {
        self.records.taken.insert(ty);
        self.records.sources.insert(ty, source);
        self.records.declared.push(ty);
        self.plain(ty)
    }

    pub(super) fn define_pending(&mut self) {
        while let Some(ty) = self.records.declared.pop().filter(|_| !self.module.allowance.is_exceeded()) {
            self.define(ty, 0);
        }
    }

    /// The size of a member, once the struct that it may be is defined.
    pub(super) fn complete(&mut self, term: Variable, depth: u32) -> Option<u64> {
        let (ty, types) = (self.parts(term).0, &self.module.types);
        let element = |&ty: &TypeId| if let Type::Array { element, .. } = types[ty] { Some(element) } else { None };
        let inner = std::iter::successors(Some(ty), element).last()?;
        if depth < DEPTH {
            self.define(inner, depth + 1);
        }
        if matches!(self.module.types[inner], Type::Named { body: None, .. }) { None } else { self.size_of(ty) }
    }

    /// The levels of arrays and built structs in a type. None if there are too many to add another.
    pub(super) fn nesting(&self, ty: TypeId) -> Option<usize> {
        let types = &self.module.types;
        let element = |&ty: &TypeId| if let Type::Array { element, .. } = types[ty] { Some(element) } else { None };
        let (arrays, inner) = std::iter::successors(Some(ty), element).enumerate().last()?;
        Some(arrays + self.records.nestings.get(&inner).unwrap_or(&0)).filter(|&levels| levels < DEPTH as usize)
    }

    fn define(&mut self, ty: TypeId, depth: u32) {
        let Some(source) = self.records.sources.remove(&ty) else { return };
        let size = source.debug.and_then(|node| self.debug_size(node)).map(|bits| bits / 8);
        let members = source.debug.and_then(|node| self.debug_members(node, depth));
        let members = members.or_else(|| {
            let described = source.debug.filter(|_| !self.tbaa_structs.is_empty());
            let identity = described.and_then(|node| names::identity(&self.module.metadata, node));
            self.tbaa_members(&source.spelling.or_else(|| identity.map(names::type_spelling))?, size, depth)
        });
        match members {
            Some(members) if source.is_own => self.describe_fields(ty, members, depth),
            _ if source.is_own || (members.is_none() && size.is_none()) => {}
            _ => self.lay_out(ty, members.unwrap_or_default(), size, false),
        }
    }

    /// Gives the pointers in one of the module's own structs their terms.
    fn describe_fields(&mut self, ty: TypeId, members: Vec<Member>, depth: u32) {
        let fields = self.module.types.struct_body(ty).map(|body| body.fields.clone());
        let Some(fields) = fields.filter(|_| depth < DEPTH && self.records.described.insert(ty)) else { return };
        let offsets = self.layouts.field_offsets(&self.module.types, ty).unwrap_or_default();
        for member in &members {
            let (own, run) = self.parts(member.term);
            let first = offsets.partition_point(|&offset| offset < member.offset);
            for index in (first..fields.len()).take_while(|&index| offsets.get(index) == Some(&member.offset)) {
                if fields[index] == own {
                    self.statements.fields.push((ty, index, run));
                } else if !self.records.sources.contains_key(&fields[index])
                    && let Some(inner) =
                        self.records.members.get(&own).filter(|_| !self.records.described.contains(&fields[index]))
                {
                    // Such as a base class without its padding.
                    self.describe_fields(fields[index], inner.clone(), depth + 1);
                }
            }
        }
        self.records.members.insert(ty, members);
    }

    /// Pads only where alignment does not, and packs only if a member lies where alignment would not put it.
    fn lay_out(&mut self, ty: TypeId, mut members: Vec<Member>, size: Option<u64>, mut packed: bool) {
        members.sort_by_key(|member| member.offset);
        let (mut placed, mut end, mut widest, mut deepest) = (Vec::new(), 0, 1, 0);
        for (position, member) in members.iter().enumerate() {
            let limit = members.get(position + 1).map(|next| next.offset).or(size).unwrap_or(u64::MAX);
            let room = limit.min(size.unwrap_or(u64::MAX)).checked_sub(member.offset).filter(|_| member.offset >= end);
            let Some(term) = room.and_then(|room| self.within(member.term, room)) else { continue };
            let Some(layout) = self.layouts.of(&self.module.types, self.parts(term).0) else { continue };
            let Some(nesting) = self.nesting(self.parts(term).0) else { continue };
            deepest = deepest.max(nesting);
            placed.push((Member { offset: member.offset, term }, layout));
            packed |= member.offset % layout.align.bytes() != 0;
            (end, widest) = (member.offset + layout.size, widest.max(layout.align.bytes()));
        }
        let least = self.layouts.data_layout.aggregate_align().map_or(1, |align| align.bytes());
        packed |= size.is_some_and(|size| size % widest.max(least) != 0);
        let (mut fields, mut end) = (Vec::new(), 0);
        let mut pad = |types: &mut Types, fields: &mut Vec<TypeId>, to: u64, align: u64, after: u64| {
            if to.saturating_sub(end) >= if packed { 1 } else { align } {
                fields.push(if to - end == 1 { TypeId::I8 } else { types.array(TypeId::I8, to - end) });
            }
            end = after;
        };
        for (member, layout) in &placed {
            pad(&mut self.module.types, &mut fields, member.offset, layout.align.bytes(), member.offset + layout.size);
            let (field, run) = self.parts(member.term);
            self.statements.fields.push((ty, fields.len(), run));
            fields.push(field);
        }
        pad(&mut self.module.types, &mut fields, size.unwrap_or(0), widest, 0);
        self.module.allowance.spend(size_of::<Member>() * fields.len());
        if let Type::Named { name, .. } = self.module.types[ty].clone() {
            self.module
                .types
                .define(ty, Type::Named { name, body: Some(StructBody { packed, fields: fields.into() }) });
        }
        self.records.nestings.insert(ty, deepest + 1);
        self.records.described.insert(ty);
        self.records.members.insert(ty, placed.into_iter().map(|(member, _)| member).collect());
    }

    /// The term if it fits, or else a base class without the padding that the next member lies in.
    fn within(&mut self, term: Variable, room: u64) -> Option<Variable> {
        let ty = self.parts(term).0;
        if self.size_of(ty)? <= room {
            return Some(term);
        }
        let mut members = self.records.members.get(&ty)?.clone();
        let mut end = 0;
        members.retain(|member| {
            let own = self.size_of(self.parts(member.term).0).and_then(|size| member.offset.checked_add(size));
            own.filter(|&own| own <= room).inspect(|&own| end = end.max(own)).is_some()
        });
        let Type::Named { name, .. } = &self.module.types[ty] else { return None };
        if end > 0 && !self.records.bases.contains_key(&(ty, end)) {
            let base = self.new_struct(&[names::stem(name), b".base"].concat());
            self.lay_out(base, members, Some(end), true);
            let term = self.plain(base);
            self.records.bases.insert((ty, end), term);
        }
        self.records.bases.get(&(ty, end)).copied()
    }
}
