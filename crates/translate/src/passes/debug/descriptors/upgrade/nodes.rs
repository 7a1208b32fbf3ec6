//! The node for one descriptor.

use llconv_ir::dwarf::{flag, tag, virtuality};
use llconv_ir::{Draft, Feature, Field, FieldType, MdId, NodeKind, Releases, TypeId};

use super::super::Descriptor;
use super::Upgrader;
use super::links::{Members, is_scope};
use crate::build::module_flags::{integer, wrap_integer};
use crate::facts::descriptors::{REFERENCE_QUALIFIERS, STABLE_FLAGS, VECTOR_TAG};

fn flags(descriptor: &Descriptor) -> u64 {
    let stated = descriptor.number(Field::Flags);
    let qualifier = Some(stated & REFERENCE_QUALIFIERS).filter(|&bits| bits != REFERENCE_QUALIFIERS).unwrap_or(0);
    stated & STABLE_FLAGS | qualifier >> 1 | (descriptor.number(Field::IsArtificial) * flag::Artificial)
}

/// The most that a node's field may hold.
fn limit(field: Field) -> u64 {
    match field {
        Field::Virtuality => virtuality::pure_virtual,
        Field::Encoding => u8::MAX.into(),
        Field::Language | Field::RuntimeLanguage | Field::Column => u16::MAX.into(),
        _ => u32::MAX.into(),
    }
}

impl Upgrader<'_> {
    /// With the names and numbers that a descriptor and a node have alike, but no links.
    pub(super) fn plain_draft(&mut self, descriptor: &Descriptor) -> Draft {
        let (mut draft, first) = (Draft::new(descriptor.kind), Releases::from(Feature::DebugNodes).first);
        for spec in descriptor.kind.fields().iter().filter(|spec| first.has(spec.releases)) {
            let (field, number) = (spec.field, descriptor.number(spec.field));
            match spec.ty {
                FieldType::Node => continue,
                FieldType::Text => {
                    let text = descriptor.reference(field).filter(|&id| self.module.metadata.string(id).is_some());
                    draft.set_reference(field, text)
                }
                FieldType::Size | FieldType::Bound if number == 0 => continue,
                FieldType::Size | FieldType::Bound | FieldType::BigInt => {
                    draft.set_reference(field, wrap_integer(self.module, TypeId::I64, number))
                }
                FieldType::Tag => draft.set_number(field, descriptor.tag),
                FieldType::Flags => draft.set_number(field, flags(descriptor)),
                _ => draft.set_number(field, if number <= limit(field) { number } else { 0 }),
            };
        }
        draft
    }

    /// Gives it the file of its line, or no line.
    pub(super) fn add_file(&mut self, draft: &mut Draft, descriptor: &Descriptor) {
        let mut file = self.file(descriptor.reference(Field::File));
        if file.is_none() {
            draft.set_number(Field::Line, 0);
            // Old verifiers insist.
            file = matches!(descriptor.tag, tag::class_type | tag::union_type).then(|| self.unit_file(self.units[0]));
        }
        draft.set_reference(Field::File, file);
    }

    pub(super) fn draft(&mut self, descriptor: &Descriptor) -> Draft {
        let (mut draft, operand) = (self.plain_draft(descriptor), |field: Field| descriptor.reference(field));
        match descriptor.kind {
            NodeKind::BasicType | NodeKind::Enumerator => return draft,
            NodeKind::Subrange => return self.subrange(draft, descriptor),
            NodeKind::LexicalBlock | NodeKind::LexicalBlockFile => {
                draft.distinct = descriptor.kind == NodeKind::LexicalBlock;
                draft.set_reference(Field::Scope, self.local_scope(operand(Field::Scope)).map(|scope| scope.0));
                draft.set_reference(Field::File, Some(self.code_file(descriptor)));
                return draft;
            }
            NodeKind::SubroutineType => {
                draft.set_reference(Field::Types, self.list(operand(Field::Elements), Members::Signature));
                return draft;
            }
            NodeKind::TemplateType | NodeKind::TemplateValue => return self.template_parameter(draft, descriptor),
            NodeKind::Subprogram => self.subprogram(&mut draft, descriptor),
            NodeKind::DerivedType => self.derived_type(&mut draft, descriptor),
            NodeKind::CompositeType => self.composite_type(&mut draft, descriptor),
            NodeKind::GlobalVariable => self.global_variable(&mut draft, descriptor),
            NodeKind::ObjCProperty => _ = draft.set_reference(Field::Type, self.ty(operand(Field::Type))),
            NodeKind::ImportedEntity => {
                _ = draft.set_reference(Field::Entity, self.link(operand(Field::Entity), is_entity))
            }
            _ => {}
        }
        if !matches!(descriptor.kind, NodeKind::Subprogram | NodeKind::ImportedEntity) {
            self.add_file(&mut draft, descriptor);
        }
        draft.set_reference(Field::Scope, self.scope(operand(Field::Scope)));
        draft
    }

    /// An upper bound below the lower one meant that there is none, unless the array is plainly empty.
    fn subrange(&mut self, mut draft: Draft, descriptor: &Descriptor) -> Draft {
        let lower = descriptor.number(Field::LowerBound) as i64;
        let (lower, count) = match descriptor.find_number(Field::UpperBound).map(|upper| upper as i64) {
            Some(-1) if lower == 0 => (0, 0),
            Some(upper) if upper < lower => (0, -1),
            Some(upper) => (lower, upper.wrapping_sub(lower).wrapping_add(1)),
            None => (lower, descriptor.number(Field::Count) as i64),
        };
        draft.set_reference(Field::Count, wrap_integer(self.module, TypeId::I64, count.max(-1) as u64));
        if lower == 0 {
            draft.set_reference(Field::LowerBound, None);
        }
        draft
    }

    fn template_parameter(&mut self, mut draft: Draft, descriptor: &Descriptor) -> Draft {
        let (ty, value) = (descriptor.reference(Field::Type), descriptor.reference(Field::Value));
        let metadata = &self.module.metadata;
        let (ty, value) = match descriptor.tag {
            tag::template_value_parameter => {
                let value = value.filter(|&value| metadata.value(value).is_some());
                (Some(self.data_type(ty)), value)
            }
            tag::GNU_template_template_param => (None, value.filter(|&value| metadata.string(value).is_some())),
            tag::GNU_template_parameter_pack => (None, self.list(value, Members::TemplateParameters)),
            _ => (self.ty(ty), None),
        };
        draft.set_reference(Field::Type, ty).set_reference(Field::Value, value);
        draft
    }

    /// Its function, its unit and its variables are added once all bodies are seen.
    fn subprogram(&mut self, draft: &mut Draft, descriptor: &Descriptor) {
        let operand = |field: Field| descriptor.reference(field);
        draft
            .set_reference(Field::File, Some(self.code_file(descriptor)))
            .set_reference(Field::Type, Some(self.signature(operand(Field::Type))))
            .set_reference(Field::ContainingType, self.ty(operand(Field::ContainingType)))
            .set_reference(
                Field::TemplateParams,
                self.list(operand(Field::TemplateParams), Members::TemplateParameters),
            )
            .set_reference(
                Field::Declaration,
                self.link(operand(Field::Declaration), |it| it.kind == NodeKind::Subprogram),
            );
        if descriptor.number(Field::Virtuality) == 0 {
            draft.set_number(Field::VirtualIndex, 0);
        }
        if descriptor.find_number(Field::ScopeLine).is_none() {
            draft.set_number(Field::ScopeLine, descriptor.number(Field::Line));
        }
    }

    fn derived_type(&mut self, draft: &mut Draft, descriptor: &Descriptor) {
        let (base, extra) = (descriptor.reference(Field::BaseType), descriptor.reference(Field::ExtraData));
        let is_part = matches!(descriptor.tag, tag::member | tag::inheritance | tag::friend);
        draft.set_reference(Field::BaseType, if is_part { Some(self.data_type(base)) } else { self.ty(base) });
        let is_static = descriptor.number(Field::Flags) & flag::StaticMember != 0;
        let extra = match descriptor.tag {
            tag::ptr_to_member_type => Some(self.data_type(extra)),
            tag::member if is_static => extra.filter(|&value| self.module.metadata.value(value).is_some()),
            tag::member => self.link(extra, |it| it.kind == NodeKind::ObjCProperty),
            _ => None,
        };
        draft.set_reference(Field::ExtraData, extra);
    }

    fn composite_type(&mut self, draft: &mut Draft, descriptor: &Descriptor) {
        let operand = |field: Field| descriptor.reference(field);
        let (members, base) = match descriptor.tag {
            tag::array_type | VECTOR_TAG => (Members::Subranges, Some(self.data_type(operand(Field::BaseType)))),
            tag::enumeration_type => (Members::Enumerators, self.ty(operand(Field::BaseType))),
            _ => (Members::OfClass, None),
        };
        let elements = self.list(operand(Field::Elements), members);
        let is_vector = (descriptor.tag == VECTOR_TAG || flags(descriptor) & flag::Vector != 0)
            && members == Members::Subranges
            && elements.is_some_and(|list| self.module.metadata.elements(list).len() == 1);
        draft
            .set_number(Field::Tag, if members == Members::Subranges { tag::array_type } else { descriptor.tag })
            .set_number(Field::Flags, flags(descriptor) & !flag::Vector | (u64::from(is_vector) * flag::Vector))
            .set_reference(Field::BaseType, base)
            .set_reference(Field::Elements, elements)
            .set_reference(Field::VtableHolder, self.ty(operand(Field::VtableHolder)))
            .set_reference(
                Field::TemplateParams,
                self.list(operand(Field::TemplateParams), Members::TemplateParameters),
            );
        if !self.keeps_identifiers {
            draft.set_reference(Field::Identifier, None);
        }
    }

    fn global_variable(&mut self, draft: &mut Draft, descriptor: &Descriptor) {
        let module = &*self.module;
        let is_storage = |&id: &MdId| {
            let global = module.metadata.value(id).and_then(|value| value.as_global());
            global.map_or(integer(module, Some(id)).is_some(), |global| module.globals[global].variable().is_some())
        };
        let is_static_member = |it: &Descriptor| it.tag == tag::member && flags(it) & flag::StaticMember != 0;
        draft.distinct = true;
        draft
            .set_reference(Field::Variable, descriptor.reference(Field::Variable).filter(is_storage))
            .set_reference(Field::Type, Some(self.data_type(descriptor.reference(Field::Type))))
            .set_reference(Field::Declaration, self.link(descriptor.reference(Field::Declaration), is_static_member));
    }
}

/// Verifiers up to 14 want a name of each.
pub(super) fn is_global(descriptor: &Descriptor) -> bool {
    descriptor.kind == NodeKind::GlobalVariable && descriptor.reference(Field::Name).is_some()
}

/// What may be imported.
pub(super) fn is_entity(descriptor: &Descriptor) -> bool {
    is_scope(descriptor.kind) || is_global(descriptor) || descriptor.kind == NodeKind::ImportedEntity
}
