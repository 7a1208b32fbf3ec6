//! The descriptor for one node.

use llconv_ir::dwarf::{flag, tag};
use llconv_ir::{Field, FieldType, MdId, Node, NodeKind};

use super::super::super::{DETAIL, Fields};
use super::super::{Descriptor, encoding};
use super::Downgrader;
use crate::build::module_flags::integer;
use crate::facts::descriptors::{
    Cell, Descriptors, IS_MAIN, LAST_LINE, REFERENCE_QUALIFIERS, STABLE_FLAGS, STATIC_MEMBERS, TAGS, VECTOR_TAG, cells,
    nearest_encoding, nearest_language,
};

const LISTS: [Field; 8] = {
    use Field::*;
    [Enums, RetainedTypes, Subprograms, Globals, Imports, RetainedNodes, Elements, TemplateParams]
};

impl Downgrader<'_> {
    /// The kind and tag of a node's descriptor. None if the target has nothing like it.
    fn kind_and_tag(&self, node: Node<'_>) -> Option<(NodeKind, u64)> {
        let target = self.target;
        let is_fit = match node.kind {
            NodeKind::LexicalBlockFile if target.has(Descriptors::BlockFiles) => {
                return Some((node.kind, tag::lexical_block));
            }
            NodeKind::LexicalBlockFile => return Some((NodeKind::LexicalBlock, tag::lexical_block)),
            NodeKind::DerivedType => node.number(Field::Flags) & flag::StaticMember == 0 || target.has(STATIC_MEMBERS),
            NodeKind::TemplateValue => {
                target.has(Descriptors::TemplateConstants)
                    || integer(self.module, node.reference(Field::Value)).is_some()
            }
            NodeKind::ImportedEntity => {
                let entity = node.reference(Field::Entity).and_then(|id| self.module.metadata.node_kind(id));
                entity.is_some_and(|kind| cells(kind, target).is_some() && kind != NodeKind::Tuple)
            }
            NodeKind::Tuple => false,
            _ => true,
        };
        let own = node.number(Field::Tag);
        let row = TAGS.iter().find(|row| row.1 == node.kind && (own == 0 || row.0 == own)).filter(|_| is_fit)?;
        Some((node.kind, if target >= row.2 { row.0 } else { row.3? }))
    }

    fn has_descriptor(&self, id: MdId) -> bool {
        self.module.metadata.node(id).is_some_and(|node| self.kind_and_tag(node).is_some())
    }

    pub(super) fn describe(&mut self, id: MdId) -> Option<Descriptor> {
        let mut descriptor = self.plain_descriptor(id)?;
        for field in [Field::Tag, Field::Language, Field::Encoding] {
            let stated = self.module.metadata.number(id, field);
            if stated != 0 && stated != if field == Field::Tag { descriptor.tag } else { descriptor.number(field) } {
                self.log.report(&DETAIL, "tag, language or encoding that descriptors lack");
            }
        }
        for field in LISTS {
            let list = descriptor.reference(field).map(|list| self.list(list, field));
            descriptor.set_reference(field, list);
        }
        match descriptor.kind {
            NodeKind::File => return self.file(id, descriptor),
            NodeKind::CompileUnit => self.add_file_name(&mut descriptor, self.module.metadata.field(id, Field::File)),
            NodeKind::SubroutineType => descriptor.set_reference(Field::Elements, Some(self.signature(id))),
            NodeKind::Subrange => self.bounds(&mut descriptor),
            NodeKind::Subprogram => self.name_function(&mut descriptor),
            NodeKind::LocalVariable => {
                let line = Some(descriptor.number(Field::Line)).filter(|&line| line <= LAST_LINE).unwrap_or(0);
                let has_number =
                    |&number: &u64| number <= u8::MAX.into() && self.target.has(Descriptors::ArgumentNumbers);
                let argument = Some(descriptor.number(Field::Arg)).filter(has_number).unwrap_or(0);
                descriptor.set_number(Field::Line, argument * (LAST_LINE + 1) + line);
            }
            NodeKind::TemplateValue if descriptor.tag == tag::GNU_template_parameter_pack => {
                let pack = self.module.metadata.field(id, Field::Value);
                descriptor.set_reference(Field::Value, pack.map(|pack| self.list(pack, Field::TemplateParams)));
            }
            _ => {}
        }
        self.flags(&mut descriptor);
        self.add_context(&mut descriptor);
        Some(descriptor)
    }

    /// With the fields that a node and a descriptor have alike.
    fn plain_descriptor(&mut self, id: MdId) -> Option<Descriptor> {
        let (module, node) = (&*self.module, self.module.metadata.node(id)?);
        let (kind, tag) = self.kind_and_tag(node)?;
        let mut descriptor = Descriptor::new(kind, tag);
        for spec in node.kind.fields() {
            let (field, reference) = (spec.field, node.reference(spec.field));
            let is_kept =
                |&id: &MdId| module.metadata.node(id).is_none() || LISTS.contains(&field) || self.has_descriptor(id);
            match spec.ty {
                FieldType::Node | FieldType::Text => descriptor.set_reference(field, reference.filter(is_kept)),
                FieldType::Size | FieldType::Bound | FieldType::BigInt => {
                    let number = reference.and_then(|id| module.as_i64(module.metadata.value(id)?));
                    descriptor.set_number(field, number.unwrap_or(0) as u64);
                }
                FieldType::Language if field == Field::Language => {
                    descriptor.set_number(field, nearest_language(node.number(field), self.target));
                }
                FieldType::Encoding => descriptor.set_number(field, nearest_encoding(node.number(field), self.target)),
                _ => descriptor.set_number(field, node.number(field)),
            }
        }
        Some(descriptor)
    }

    fn list(&mut self, list: MdId, field: Field) -> MdId {
        if let Some(&made) = self.made.get(&(list, field)) {
            return made;
        }
        let all = self.module.metadata.elements(list);
        let kept: Vec<_> =
            all.iter().copied().filter(|member| member.is_some_and(|id| self.has_descriptor(id))).collect();
        let lost = all.iter().flatten().count() - kept.len();
        self.log.report_many(&DETAIL, "debug node that has no descriptor", lost as u64, None);
        let made = match kept.is_empty() {
            true => encoding::empty_list(self.module, self.target),
            false => self.module.metadata.add_tuple(&kept),
        };
        self.made.insert((list, field), made);
        made
    }

    fn signature(&mut self, id: MdId) -> MdId {
        let Some(list) = self.module.metadata.field(id, Field::Types) else {
            return self.module.metadata.add_tuple(&[None]);
        };
        if let Some(&made) = self.made.get(&(list, Field::Types)) {
            return made;
        }
        let mut types = self.module.metadata.elements(list).to_vec();
        match &mut types[..] {
            [] => types.push(None),
            [_, .., last @ None] if self.target.has(Descriptors::UnspecifiedParameters) => {
                *last = Some(self.add(&Descriptor::new(NodeKind::Tuple, tag::unspecified_parameters)));
            }
            [_, .., None] if !self.target.has(Descriptors::Headers) => _ = types.pop(),
            _ => {}
        }
        *self.made.entry((list, Field::Types)).or_insert(self.module.metadata.add_tuple(&types))
    }

    fn add_file_name(&self, descriptor: &mut Descriptor, file: Option<MdId>) {
        for field in [Field::Filename, Field::Directory] {
            descriptor.set_reference(field, file.and_then(|file| self.module.metadata.field(file, field)));
        }
        descriptor.set_number(IS_MAIN, 1);
    }

    fn file(&mut self, id: MdId, mut descriptor: Descriptor) -> Option<Descriptor> {
        let owner = self.owners.get(&id).copied();
        let unit = owner.unwrap_or(self.units[0]);
        if !self.target.has(Descriptors::Files) {
            // That of a unit's own file equals the unit, so LLVM merges the two.
            descriptor = self.plain_descriptor(unit)?;
            self.add_file_name(&mut descriptor, Some(id));
            descriptor.set_number(IS_MAIN, owner.is_some().into());
        }
        descriptor.set_reference(Field::Unit, Some(unit).filter(|_| !self.target.has(Descriptors::UnitLists)));
        descriptor.set_reference(Field::File, Some(self.pair(id)));
        Some(descriptor)
    }

    fn pair(&mut self, file: MdId) -> MdId {
        let metadata = &mut self.module.metadata;
        *self.made.entry((file, Field::File)).or_insert_with(|| {
            let names = [Field::Filename, Field::Directory].map(|field| metadata.field(file, field));
            let names = names.map(|name| name.or_else(|| Some(metadata.add_string(b""))));
            metadata.add_tuple(&names)
        })
    }

    /// 2.7 finds a function's subprogram by its name.
    fn name_function(&mut self, descriptor: &mut Descriptor) {
        let has_place = self.has_cell(descriptor, |cell| matches!(cell, Cell::Node(Field::Function)));
        let module = &mut *self.module;
        let function = descriptor.reference(Field::Function).and_then(|id| module.metadata.value(id)?.as_global());
        if let Some(function) = function.filter(|_| !has_place) {
            descriptor
                .set_reference(Field::LinkageName, Some(module.metadata.add_string(module.globals[function].name())));
        }
    }

    fn flags(&self, descriptor: &mut Descriptor) {
        let stated = descriptor.number(Field::Flags);
        let mut flags = stated & STABLE_FLAGS;
        if self.target.has(Descriptors::ReferenceQualifiers) {
            flags |= stated << 1 & REFERENCE_QUALIFIERS;
        }
        if flags & flag::Public == flag::Public && !self.target.has(Descriptors::PublicFlag) {
            flags &= !flag::Public;
        }
        if flags & flag::Vector != 0 && descriptor.tag == tag::array_type && self.target.has(Descriptors::VectorTags) {
            (descriptor.tag, flags) = (VECTOR_TAG, flags & !flag::Vector);
        }
        descriptor.set_number(Field::IsArtificial, (flags & flag::Artificial != 0).into());
        descriptor.set_number(Field::Flags, flags);
    }

    /// Back ends skip a descriptor without a file, and the earliest also one without a scope.
    fn add_context(&mut self, descriptor: &mut Descriptor) {
        let unit = self.units[0];
        let file = descriptor.reference(Field::File).or(self.module.metadata.field(unit, Field::File));
        let has_pair = self.has_cell(descriptor, |cell| matches!(cell, Cell::FilePair));
        descriptor.set_reference(Field::File, if has_pair { file.map(|file| self.pair(file)) } else { file });
        if !self.target.has(Descriptors::UnitLists) && descriptor.reference(Field::Scope).is_none() {
            descriptor.set_reference(Field::Scope, Some(unit));
        }
    }

    fn has_cell(&self, descriptor: &Descriptor, wanted: impl Fn(Cell) -> bool) -> bool {
        cells(descriptor.kind, self.target).into_iter().flatten().any(wanted)
    }

    /// An array of unknown length has an upper bound below its lower one.
    fn bounds(&self, descriptor: &mut Descriptor) {
        let (lower, count) = (descriptor.number(Field::LowerBound), descriptor.number(Field::Count));
        descriptor.set_number(Field::UpperBound, lower.wrapping_add(count).wrapping_sub(1));
        if (count as i64) < 0 && self.has_cell(descriptor, |cell| matches!(cell, Cell::Wide(Field::UpperBound))) {
            descriptor.set_number(Field::LowerBound, 1);
            descriptor.set_number(Field::UpperBound, 0);
        }
    }
}
