//! What `!tbaa` says: the struct that an access is within, its members' offsets, and in recent clang their pointees.
//!
//! A tag is `!{base, accessed, offset}`. A struct is `!{name, member, offset, ...}`, and so is a scalar, whose one
//! member is its parent.

use hashbrown::HashSet;
use llconv_ir::{Body, GlobalId, KindId, MdId, Module, TypeId};

use super::super::variables::Variable;
use super::records::Member;
use super::spellings::Unknown;
use super::{Describer, names};
use crate::build::module_flags::{integer, label};

#[derive(Clone, Copy)]
pub(in super::super) struct Tag {
    /// The struct, and the offset of the access within it.
    pub(in super::super) within: Option<(Variable, u64)>,
    /// What the pointer that is accessed points to.
    pub(in super::super) target: Option<Variable>,
    /// Whether the access may be to anything, as in a union.
    pub(in super::super) is_untyped: bool,
}

const ANYTHING: &[u8] = b"omnipotent char";

fn members(module: &Module, id: MdId) -> impl Iterator<Item = (MdId, u64)> {
    let pairs = module.metadata.elements(id).get(1..).unwrap_or_default().chunks_exact(2);
    pairs.filter_map(|pair| pair[0].zip(integer(module, pair[1])))
}

/// The levels and the pointee in `p2 int`.
fn pointer_name(name: &[u8]) -> Option<(u8, &[u8])> {
    if let [b'p', levels @ b'1'..=b'7', b' ', pointee @ ..] = name { Some((levels - b'0', pointee)) } else { None }
}

fn is_pointer(name: &[u8]) -> bool {
    pointer_name(name).is_some()
        || (name.starts_with(b"any ") && name.ends_with(b"pointer"))
        || name == b"vtable pointer"
}

pub(super) fn tags_in_use(module: &Module) -> Vec<MdId> {
    let runs = module.map_bodies(module.globals.defined(), |run| {
        let attached = run.iter().flat_map(|&(_, body): &(GlobalId, &Body)| body.all_attachments());
        let mut seen = HashSet::new();
        attached.filter(|it| it.kind == KindId::TBAA && seen.insert(it.node)).map(|it| it.node).collect::<Vec<_>>()
    });
    let mut seen = HashSet::new();
    runs.into_iter().flatten().filter(|&tag| seen.insert(tag)).collect()
}

impl Describer<'_> {
    pub(super) fn index_tbaa(&mut self, tags: &[MdId]) {
        let (module, mut seen) = (&*self.module, tags.iter().copied().collect::<HashSet<MdId>>());
        let base = |&tag: &MdId| match *module.metadata.elements(tag) {
            [base, accessed, _, ..] if base != accessed => base,
            _ => None,
        };
        let mut pending: Vec<MdId> = tags.iter().rev().filter_map(base).collect();
        while let Some(id) = pending.pop() {
            if seen.insert(id) && !label(module, id).is_empty() {
                self.tbaa_structs.entry(names::type_spelling(label(module, id))).or_insert(id);
                // One member may be a scalar's parent, but no scalar has two.
                pending
                    .extend(members(module, id).map(|it| it.0).filter(|&member| members(module, member).count() > 1));
            }
        }
    }

    pub(super) fn read_tags(&mut self, tags: &[MdId]) {
        for &tag in tags {
            let &[Some(base), Some(accessed), offset, ..] = self.module.metadata.elements(tag) else { continue };
            let offset = integer(self.module, offset).filter(|_| base != accessed);
            let within = offset.and_then(|offset| Some((self.tbaa_struct(base)?, offset)));
            let name = label(self.module, accessed).to_vec();
            let target = self.named_pointer(&name).and_then(|term| self.target(term));
            self.statements.tags.insert(tag, Tag { within, target, is_untyped: base == accessed && name == ANYTHING });
        }
    }

    /// None for a nameless one, which in C may well have a name by a `typedef`.
    fn tbaa_struct(&mut self, id: MdId) -> Option<Variable> {
        let spelling = names::type_spelling(label(self.module, id));
        self.tbaa_structs.contains_key(&spelling).then(|| self.spelled_struct(&spelling, Unknown::Struct))?
    }

    fn named_pointer(&mut self, name: &[u8]) -> Option<Variable> {
        let (levels, pointee) = pointer_name(name)?;
        let core = self.builtin(pointee).or_else(|| {
            let spelling = pointee.starts_with(b"_ZTS").then(|| names::type_spelling(pointee))?;
            self.spelled_struct(&spelling, Unknown::Struct)
        })?;
        Some((0..levels).fold(core, |target, _| self.pointer(target)))
    }

    /// An array has the node of its element or of `char`, so what is left before the next member is padding.
    pub(super) fn tbaa_members(&mut self, spelling: &[u8], size: Option<u64>, depth: u32) -> Option<Vec<Member>> {
        let listed: Vec<(MdId, u64)> = members(self.module, *self.tbaa_structs.get(spelling)?).collect();
        let mut found = Vec::new();
        for (position, &(node, offset)) in listed.iter().enumerate() {
            let name = label(self.module, node).to_vec();
            let room = listed.get(position + 1).map(|next| next.1).or(size).map(|end| end.saturating_sub(offset));
            let term = match room {
                _ if is_pointer(&name) => Some(self.named_pointer(&name).unwrap_or_else(|| self.any_pointer())),
                Some(8..) | None if name == ANYTHING => Some(self.array(Variable::BYTES, room.unwrap_or(1))),
                _ => self.builtin(&name).or_else(|| self.tbaa_struct(node)),
            };
            found.extend(term.filter(|&term| self.complete(term, depth).is_some()).map(|term| Member { offset, term }));
        }
        Some(found)
    }

    /// Its uses will tell what it points to.
    fn any_pointer(&mut self) -> Variable {
        let target = self.bindings.fresh(1);
        self.pointer(target)
    }

    /// Whether a struct of the module has a pointer wherever `!tbaa` says that one is.
    pub(super) fn agrees_with_tbaa(&mut self, ty: TypeId, spelling: &[u8]) -> bool {
        let (Some(&node), Some(_)) = (self.tbaa_structs.get(spelling), self.module.types.struct_body(ty)) else {
            return true;
        };
        let offsets = self.layouts.field_offsets(&self.module.types, ty).unwrap_or_default();
        members(self.module, node).filter(|member| is_pointer(label(self.module, member.0))).all(|(_, offset)| {
            let field = self
                .module
                .types
                .member(ty, offsets.partition_point(|&other| other <= offset).saturating_sub(1) as u64);
            field.is_some_and(|field| self.module.types.number_bits(field).is_none())
        })
    }
}
