//! Follows a descriptor's links, each only to the kinds that a node may have there.

use llconv_ir::dwarf::tag;
use llconv_ir::{Draft, Field, MdId, NodeKind, limits};

use super::super::{Descriptor, is_type};
use super::Upgrader;

/// What a list holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Members {
    Subranges,
    Enumerators,
    OfClass,
    /// A result and parameters. Null is `void`, or last `...`.
    Signature,
    TemplateParameters,
}

pub(super) fn is_block(kind: NodeKind) -> bool {
    matches!(kind, NodeKind::LexicalBlock | NodeKind::LexicalBlockFile)
}

pub(super) fn is_scope(kind: NodeKind) -> bool {
    is_type(kind) || is_block(kind) || matches!(kind, NodeKind::Subprogram | NodeKind::Namespace)
}

impl<'a> Upgrader<'a> {
    /// The descriptor that an operand is, or whose identifier it is.
    pub(super) fn resolve(&self, operand: Option<MdId>) -> Option<(MdId, &'a Descriptor)> {
        let old = match self.module.metadata.string(operand?) {
            Some(identifier) => *self.identified.get(identifier)?,
            None => operand?,
        };
        Some((old, self.descriptor(old)?))
    }

    /// Anything but a descriptor counts as null, as `i32 0` often did.
    pub(super) fn link(&mut self, operand: Option<MdId>, fits: impl Fn(&Descriptor) -> bool) -> Option<MdId> {
        let (old, descriptor) = self.resolve(operand)?;
        let is_right = fits(descriptor) && (!is_block(descriptor.kind) || self.subprogram_of(operand).is_some());
        self.malformed += u64::from(!is_right);
        is_right.then(|| self.node(old))
    }

    pub(super) fn ty(&mut self, operand: Option<MdId>) -> Option<MdId> {
        self.link(operand, |descriptor| is_type(descriptor.kind))
    }

    /// For a variable or member, of which back ends expect a type.
    pub(super) fn data_type(&mut self, operand: Option<MdId>) -> MdId {
        let known = self.link(operand, |descriptor| is_type(descriptor.kind) && descriptor.tag != tag::subroutine_type);
        known.unwrap_or_else(|| {
            *self.unknown_type.get_or_insert_with(|| {
                let mut draft = Draft::new(NodeKind::BasicType);
                draft.set_number(Field::Tag, tag::unspecified_type);
                self.module.metadata.add_node(&draft)
            })
        })
    }

    /// Up to 2.8, clang gave only the type of the result.
    pub(super) fn signature(&mut self, operand: Option<MdId>) -> MdId {
        match self.resolve(operand) {
            Some((old, descriptor)) if descriptor.kind == NodeKind::SubroutineType => self.node(old),
            _ => {
                let (result, mut draft) = (self.ty(operand), Draft::new(NodeKind::SubroutineType));
                draft.set_reference(Field::Types, Some(self.module.metadata.add_tuple(&[result])));
                self.module.metadata.add_node(&draft)
            }
        }
    }

    /// A scope, then those around it. Cut off where they run in a circle.
    fn scopes(&self, operand: Option<MdId>) -> impl Iterator<Item = (MdId, &'a Descriptor)> {
        let outer = |scope: &(MdId, &'a Descriptor)| self.resolve(scope.1.reference(Field::Scope));
        std::iter::successors(self.resolve(operand), outer).take(limits::NESTING as usize)
    }

    /// The old subprogram that a scope is, or whose block it is.
    pub(super) fn subprogram_of(&self, scope: Option<MdId>) -> Option<MdId> {
        let (old, descriptor) = self.scopes(scope).find(|scope| !is_block(scope.1.kind))?;
        (descriptor.kind == NodeKind::Subprogram).then_some(old)
    }

    /// The nodes of a scope within a function, and of its subprogram.
    pub(super) fn local_scope(&mut self, operand: Option<MdId>) -> Option<(MdId, MdId)> {
        let (subprogram, (scope, _)) = (self.subprogram_of(operand)?, self.resolve(operand)?);
        self.definitions.insert(subprogram);
        Some((self.node(scope), self.node(subprogram)))
    }

    /// A unit stands for its file here, because in 2.7 most units are only that.
    pub(super) fn scope(&mut self, operand: Option<MdId>) -> Option<MdId> {
        if matches!(self.resolve(operand)?.1.kind, NodeKind::File | NodeKind::CompileUnit) {
            return self.file(operand);
        }
        let has_end = self.scopes(operand).count() < limits::NESTING as usize;
        self.link(operand, |descriptor| has_end && is_scope(descriptor.kind))
    }

    /// From a pair, a file or a unit.
    pub(super) fn file(&mut self, operand: Option<MdId>) -> Option<MdId> {
        let descriptor =
            self.descriptor(operand?).filter(|it| matches!(it.kind, NodeKind::File | NodeKind::CompileUnit));
        let pair = descriptor.map_or(operand, |descriptor| descriptor.reference(Field::File));
        let metadata = &mut self.module.metadata;
        let text = |id: Option<MdId>| id.filter(|&id| metadata.string(id).is_some_and(|text| !text.is_empty()));
        let (old, name, directory) = match (pair.map(|pair| (pair, metadata.elements(pair))), descriptor) {
            (Some((pair, &[name, directory])), _) if self.descriptors.get(pair).is_none_or(Option::is_none) => {
                (pair, text(name)?, text(directory))
            }
            (_, Some(it)) => (operand?, it.reference(Field::Filename)?, it.reference(Field::Directory)),
            _ => return None,
        };
        Some(*self.nodes.entry(old).or_insert_with(|| {
            let mut draft = Draft::new(NodeKind::File);
            metadata
                .add_node(draft.set_reference(Field::Filename, Some(name)).set_reference(Field::Directory, directory))
        }))
    }

    pub(super) fn unit_file(&mut self, unit: MdId) -> MdId {
        self.file(Some(unit)).unwrap_or_else(|| {
            let (metadata, mut draft) = (&mut self.module.metadata, Draft::new(NodeKind::File));
            draft.set_reference(Field::Filename, Some(metadata.add_string(b"<unknown>")));
            *self.nodes.entry(unit).or_insert_with(|| metadata.add_node(&draft))
        })
    }

    /// The file of a subprogram or block. Back ends expect one, and a block of 2.7 has that of its scope.
    pub(super) fn code_file(&mut self, descriptor: &Descriptor) -> MdId {
        let outer = self.scopes(descriptor.reference(Field::Scope)).map(|scope| scope.1);
        let stated = std::iter::once(descriptor).chain(outer).find_map(|scope| scope.reference(Field::File));
        self.file(stated).unwrap_or_else(|| self.unit_file(self.units[0]))
    }

    pub(super) fn elements(&self, list: Option<MdId>) -> Vec<Option<MdId>> {
        let list = list.filter(|&list| self.descriptor(list).is_none());
        list.map_or(Vec::new(), |list| self.module.metadata.elements(list).to_vec())
    }

    pub(super) fn list(&mut self, operand: Option<MdId>, members: Members) -> Option<MdId> {
        let old = operand.filter(|&old| self.module.metadata.node(old).is_some())?;
        if let Some(&list) = self.lists.get(&(old, members)) {
            return Some(list);
        }
        let fits = |descriptor: &Descriptor| match members {
            Members::Subranges => descriptor.kind == NodeKind::Subrange,
            Members::Enumerators => descriptor.kind == NodeKind::Enumerator,
            Members::OfClass => {
                matches!(descriptor.tag, tag::member | tag::inheritance | tag::friend)
                    || matches!(descriptor.kind, NodeKind::Subprogram | NodeKind::ObjCProperty)
            }
            Members::Signature => is_type(descriptor.kind),
            Members::TemplateParameters => matches!(descriptor.kind, NodeKind::TemplateType | NodeKind::TemplateValue),
        };
        let mut elements = self.elements(operand);
        for element in &mut elements {
            let is_ellipsis = self.resolve(*element).is_some_and(|it| it.1.tag == tag::unspecified_parameters);
            *element = if is_ellipsis { None } else { self.link(*element, fits) };
        }
        let last = elements.len().saturating_sub(1);
        let is_kept = |&(position, element): &(usize, Option<MdId>)| {
            element.is_some() || (members == Members::Signature && (position == 0 || position == last))
        };
        let elements: Vec<_> = elements.into_iter().enumerate().filter(is_kept).map(|pair| pair.1).collect();
        let list = self.module.metadata.add_tuple(&elements);
        self.lists.insert((old, members), list);
        Some(list)
    }
}
