//! The members of a struct, class, union or Rust enum in debug info.

use llconv_ir::dwarf::{flag, tag};
use llconv_ir::{Field, MdId, Module, Type, TypeId};

use super::super::variables::Variable;
use super::Describer;
use super::debug_types::{is_declaration, link, list, unqualified};
use super::records::Member;
use crate::build::module_flags::integer;

/// A member that takes room in the object, with its place in bits.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub(super) ty: Option<MdId>,
    pub(super) offset: u64,
    /// For a bit field: where its storage starts, and where its own bits end.
    pub(super) bits: Option<(u64, u64)>,
    pub(super) is_base: bool,
}

fn part(module: &Module, id: MdId) -> Option<Part> {
    let metadata = &module.metadata;
    let (own, flags) = (metadata.number(id, Field::Tag), metadata.number(id, Field::Flags));
    // A virtual base lies where the whole object puts it.
    if !matches!(own, tag::member | tag::inheritance) || flags & (flag::StaticMember | flag::Virtual) != 0 {
        return None;
    }
    let number = |field: Field| integer(module, link(metadata, id, field));
    let offset = number(Field::Offset).unwrap_or(0);
    let end = offset.checked_add(number(Field::Size).unwrap_or(0))?;
    let bits =
        (flags & flag::BitField != 0).then(|| (number(Field::ExtraData).unwrap_or(offset).min(offset) / 8 * 8, end));
    Some(Part { ty: link(metadata, id, Field::BaseType), offset, bits, is_base: own == tag::inheritance })
}

pub(super) fn parts(module: &Module, id: MdId) -> impl Iterator<Item = Part> {
    list(&module.metadata, id, Field::Elements).iter().flatten().filter_map(|&member| part(module, member))
}

impl Describer<'_> {
    /// None for a declaration.
    pub(super) fn debug_members(&mut self, id: MdId, depth: u32) -> Option<Vec<Member>> {
        let metadata = &self.module.metadata;
        if is_declaration(metadata, id) {
            return None;
        }
        let is_variants = |&element: &MdId| metadata.number(element, Field::Tag) == tag::variant_part;
        if let Some(variants) = list(metadata, id, Field::Elements).iter().flatten().copied().find(is_variants) {
            return Some(self.enum_members(id, variants, depth));
        }
        let is_union = metadata.number(id, Field::Tag) == tag::union_type;
        let (all, mut members): (Vec<Part>, _) = (parts(self.module, id).collect(), Vec::new());
        let shares_storage = |a: &Part, b: &Part| a.bits.zip(b.bits).is_some_and(|(a, b)| a.0 == b.0);
        let mut groups = all.chunk_by(shares_storage).peekable();
        while let Some(group) = groups.next() {
            let next =
                groups.peek().map(|next| next[0].bits.map_or(next[0].offset, |bits| bits.0)).filter(|_| !is_union);
            members.extend(match group[0].bits {
                Some(_) => self.storage(group, next.or(self.debug_size(id))?),
                None => self.member(group[0], depth),
            });
        }
        Some(if is_union { self.widest(&members).into_iter().collect() } else { members })
    }

    /// What takes no room is left out, but for an array of unknown length.
    fn member(&mut self, part: Part, depth: u32) -> Option<Member> {
        let term = self.debug_term(part.ty, depth).filter(|_| part.offset.is_multiple_of(8))?;
        let size = self.complete(term, depth)?;
        let (core, ty) = (unqualified(&self.module.metadata, part.ty)?, self.parts(term).0);
        let is_empty_base = part.is_base && size == 1 && parts(self.module, core).all(|part| part.is_base);
        let is_flexible = matches!(self.module.types[ty], Type::Array { .. }) && !self.debug.is_rust;
        (!is_empty_base && (size > 0 || is_flexible)).then_some(Member { offset: part.offset / 8, term })
    }

    /// The integer that holds some bit fields, or bytes if it would reach the next member at `limit`.
    fn storage(&mut self, fields: &[Part], limit: u64) -> Option<Member> {
        let (start, end) = (fields[0].bits?.0, fields.iter().filter_map(|field| field.bits).map(|bits| bits.1).max()?);
        let bytes = (end - start).div_ceil(8);
        let whole = self.integer(bytes.checked_mul(8)?);
        let fits = |size: u64| start / 8 + size <= limit / 8;
        let term = match whole {
            Some(term) if self.size_of(self.parts(term).0).is_some_and(fits) => term,
            _ => self.array(Variable::BYTES, bytes),
        };
        (bytes > 0).then_some(Member { offset: start / 8, term })
    }

    /// The member that stands for a union: the first of the most aligned that is largest.
    fn widest(&mut self, members: &[Member]) -> Option<Member> {
        members.iter().rev().copied().max_by_key(|member| {
            let ty = self.parts(member.term).0;
            self.layouts.of(&self.module.types, ty).map(|layout| (layout.align, layout.size))
        })
    }

    /// With one variant that holds data, its fields. With more, the tag, and around it words of the enum's alignment.
    fn enum_members(&mut self, id: MdId, variants: MdId, depth: u32) -> Vec<Member> {
        let module = &*self.module;
        let fields =
            |variant: Part| Some(parts(module, unqualified(&module.metadata, variant.ty)?).collect::<Vec<_>>());
        let filled: Vec<Vec<Part>> =
            parts(module, variants).filter_map(fields).filter(|fields| !fields.is_empty()).collect();
        let tag = link(&module.metadata, variants, Field::Discriminator).and_then(|tag| part(module, tag));
        let (size, align) = (self.debug_size(id).unwrap_or(0) / 8, module.metadata.number(id, Field::Align) / 8);
        let tag = tag.and_then(|tag| self.member(tag, depth));
        let end =
            |this: &mut Self, member: &Member| member.offset + this.size_of(this.parts(member.term).0).unwrap_or(0);
        if let [fields] = &filled[..] {
            let mut members: Vec<Member> = fields.iter().filter_map(|&field| self.member(field, depth)).collect();
            // The tag may be a value that a field never has.
            let is_niche = |tag: &Member| members.iter().any(|it| (it.offset..end(self, it)).contains(&tag.offset));
            let tag = tag.filter(|tag| !{ is_niche }(tag));
            members.extend(tag);
            return members;
        }
        let Some(word) = self.integer(align * 8).filter(|_| align.is_power_of_two()) else {
            return tag.into_iter().collect();
        };
        let (before, after) = tag.map_or((0, 0), |tag| (tag.offset / align, end(self, &tag).div_ceil(align)));
        let words = [(0, before), (after, (size / align).saturating_sub(after))].into_iter().filter(|run| run.1 > 0);
        words.map(|(first, count)| Member { offset: first * align, term: self.array(word, count) }).chain(tag).collect()
    }

    /// Whether a struct of the module has a definition's size, and fields of the right kind where its members are.
    pub(super) fn agrees(&mut self, ty: TypeId, id: MdId) -> bool {
        let Some(size) = self.debug_size(id) else { return true };
        let fits = self.size_of(ty) == Some(size / 8);
        let offsets = fits.then(|| self.layouts.field_offsets(&self.module.types, ty)).flatten();
        let (Some(offsets), Some(body)) = (offsets, self.module.types.struct_body(ty)) else { return false };
        let metadata = &self.module.metadata;
        let is_there = |part: Part| {
            let first = offsets.partition_point(|&offset| offset < part.offset / 8);
            let own = unqualified(metadata, part.ty).map_or(0, |core| metadata.number(core, Field::Tag));
            let is_pointer = matches!(own, tag::pointer_type | tag::reference_type | tag::rvalue_reference_type);
            let mut here = body.fields.iter().zip(&offsets).skip(first).take_while(|it| *it.1 == part.offset / 8);
            here.any(|(&field, _)| self.module.types.address_space(field).is_some() == is_pointer)
        };
        let mut plain = parts(self.module, id).filter(|part| part.bits.is_none() && !part.is_base);
        match metadata.number(id, Field::Tag) {
            tag::union_type => plain.any(is_there),
            _ => self.debug.is_rust || plain.all(is_there),
        }
    }
}
