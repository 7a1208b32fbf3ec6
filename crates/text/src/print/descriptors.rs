//! The comments that sum up debug descriptors, which before 3.7 are plain tuples.
//!
//! LLVM 3.3 to 3.6 leave the comment off a descriptor that they find malformed.
//! Here only its length counts, and a unit's file.

use llconv_ir::dwarf::{ENCODINGS, LANGUAGES, TAGS, tag};
use llconv_ir::{Field, MdId, Module, Node, NodeKind, Release};

use super::writer::Writer;
use crate::dialect::Syntax;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    BasicType,
    DerivedType,
    CompositeType,
    Subprogram,
    Global,
    Local,
    Unit,
    File,
    Block,
    Namespace,
    Subrange,
    Enumerator,
    Property,
    Other,
}

// Tags that only descriptors had. In 3.6 the first is that of an expression.
const RETURN_VARIABLE: u64 = 0x102;
const VECTOR_TYPE: u64 = 0x103;
const USER_BASE: u64 = 0x1000;

/// A tag's class, and the numbers of operands that its descriptors may have in 3.3, 3.4, 3.5 and 3.6.
fn classify(tag: u64) -> (Class, [&'static [usize]; 4]) {
    const DERIVED: &[usize] = &[10, 11, 12, 13, 14];
    match tag {
        tag::base_type | tag::unspecified_type => (Class::BasicType, [&[10], &[10], &[10], &[3]]),
        tag::member
        | tag::pointer_type
        | tag::reference_type
        | tag::typedef
        | tag::inheritance
        | tag::ptr_to_member_type
        | tag::const_type
        | tag::friend
        | tag::volatile_type
        | tag::restrict_type
        | tag::rvalue_reference_type => (Class::DerivedType, [DERIVED, DERIVED, DERIVED, &[4, 5, 6, 7, 8]]),
        tag::array_type
        | tag::class_type
        | tag::enumeration_type
        | tag::structure_type
        | tag::subroutine_type
        | tag::union_type
        | VECTOR_TYPE => {
            const EITHER: &[usize] = &[10, 11, 12, 13, 14, 15];
            (Class::CompositeType, [DERIVED, EITHER, EITHER, &[4, 5, 6, 7, 8]])
        }
        tag::subprogram => (Class::Subprogram, [&[20], &[20], &[20], &[9]]),
        tag::constant | tag::variable => (Class::Global, [&[13], &[13], &[13], &[6]]),
        tag::auto_variable | tag::arg_variable => {
            (Class::Local, [&[8, 9, 10, 11, 12, 13, 14], &[8, 9, 10, 11, 12, 13, 14], &[8, 9], &[4, 5]])
        }
        tag::compile_unit => (Class::Unit, [&[13], &[13], &[14], &[7]]),
        tag::file_type => (Class::File, [&[2]; 4]),
        tag::lexical_block => (Class::Block, [&[3, 6], &[3, 6], &[3, 7], &[3]]),
        tag::namespace => (Class::Namespace, [&[5], &[5], &[5], &[3]]),
        tag::subrange_type => (Class::Subrange, [&[3], &[3], &[3], &[1]]),
        tag::enumerator => (Class::Enumerator, [&[3], &[3], &[3], &[1]]),
        tag::APPLE_property => (Class::Property, [&[8], &[8], &[8], &[3]]),
        tag::template_type_parameter => (Class::Other, [&[7], &[7], &[7], &[4]]),
        tag::template_value_parameter | tag::GNU_template_template_param | tag::GNU_template_parameter_pack => {
            (Class::Other, [&[8], &[8], &[8], &[5]])
        }
        tag::imported_declaration | tag::imported_module => (Class::Other, [&[4], &[4, 5], &[4, 5], &[3]]),
        tag::unspecified_parameters => (Class::Other, [&[], &[], &[1], &[]]),
        RETURN_VARIABLE => (Class::Other, [&[], &[], &[], &[1]]),
        _ => (Class::Other, [&[]; 4]),
    }
}

/// Where a field is in 3.2, in 3.3 to 3.5, and in 3.6. There numbers and names are parts of the first operand.
type Position = [usize; 3];

const TYPE_NAME: Position = [2, 3, 1];

#[derive(Clone, Copy)]
struct Descriptor<'a> {
    module: &'a Module,
    operands: &'a [Option<MdId>],
}

impl<'a> Descriptor<'a> {
    fn schema(self) -> usize {
        usize::from(self.module.release >= Release::V3_3) + usize::from(self.module.release >= Release::V3_6)
    }

    fn operand(self, position: Position) -> Option<MdId> {
        *self.operands.get(position[self.schema()])?
    }

    fn node(self, position: Position) -> Descriptor<'a> {
        Descriptor { operands: self.operand(position).map_or(&[], |id| self.module.metadata.elements(id)), ..self }
    }

    fn string(self, position: Position) -> &'a [u8] {
        self.operand(position).and_then(|id| self.module.metadata.string(id)).unwrap_or_default()
    }

    fn text(self, position: Position) -> &'a [u8] {
        match self.schema() {
            2 => self.string([0; 3]).split(|&byte| byte == 0).nth(position[2]).unwrap_or_default(),
            _ => self.string(position),
        }
    }

    fn number(self, position: Position) -> u64 {
        let number = match (self.schema(), str::from_utf8(self.text(position)).unwrap_or_default()) {
            (2, text) if text.starts_with("0x") => u64::from_str_radix(&text[2..], 16).ok(),
            (2, text) => text.parse::<i128>().ok().map(|number| number as u64),
            _ => self.operand(position).and_then(|id| self.module.as_u64(self.module.metadata.value(id)?)),
        };
        number.unwrap_or(0)
    }

    fn tag(self) -> u64 {
        self.number([0; 3]) & 0xffff
    }

    /// The directory and name of the file that a scope is in.
    fn path(self, class: Class) -> (&'a [u8], &'a [u8]) {
        let (holder, name) = match (self.schema(), class) {
            (0, Class::Unit) => (self, 3),
            (0, Class::Block) if self.operands.len() == 3 => (self.node([2; 3]), 1),
            (0, Class::Block) => (self.node([4; 3]), 1),
            (0, _) => (self.node([3; 3]), 1),
            _ => (self.node([1; 3]), 0),
        };
        (holder.string([name + 1; 3]), holder.string([name; 3]))
    }
}

impl Writer<'_> {
    /// Comments on a tuple if it is a descriptor.
    pub fn descriptor_comment(&mut self, node: Node<'_>) {
        // A location is a tuple of four, whose line LLVM takes for a tag.
        let (operands, line) = match node.kind {
            NodeKind::Location if self.release < Release::V3_6 => (&[None; 4][..], node.number(Field::Line)),
            NodeKind::Tuple => (node.references, 0),
            _ => return,
        };
        let descriptor = Descriptor { module: self.module, operands };
        let (version, tag) = (descriptor.number([0; 3]) >> 16, descriptor.tag() | line & 0xffff);
        let (class, lengths) = classify(tag);
        let is_descriptor = match self.release {
            Release::V2_7 => version >= 7,
            Release::V2_8 => version >= 8,
            Release::V2_9 => version >= 9,
            Release::V3_0 | Release::V3_1 | Release::V3_2 => version >= 11,
            _ if class == Class::Unit && descriptor.path(class).1.is_empty() => false,
            release => lengths[release as usize - Release::V3_3 as usize].contains(&operands.len()),
        };
        if !is_descriptor {
            return;
        }
        let name = match tag {
            RETURN_VARIABLE if self.release == Release::V3_6 => Some("expression"),
            RETURN_VARIABLE => Some("return_variable"),
            VECTOR_TYPE => Some("vector_type"),
            USER_BASE => Some("user_base"),
            tag => TAGS.name(tag, self.release),
        };
        self.start_comment();
        let Some(name) = name else { return self.out.truncate(self.out.len() - "; ".len()) };
        put!(self, "[ ", TAGS.prefix, name, " ]");
        if self.has(Syntax::DescriptorDetails) {
            let start = self.out.len();
            self.details(descriptor, class);
            self.blank_controls(start);
        }
    }

    fn details(&mut self, descriptor: Descriptor<'_>, class: Class) {
        let name = |position: Position| {
            Some(descriptor.text(position)).filter(|name| !name.is_empty()).map(|name| (" [", name, "]"))
        };
        let line = |position: Position| (" [line ", descriptor.number(position) as u32, "]");
        let flag = |position: Position, text: &'static str| (descriptor.number(position) != 0).then_some(text);
        let ((directory, file), is_oldest) = (descriptor.path(class), descriptor.schema() == 0);
        let path = ((" [", directory), "/", (file, "]"));
        match class {
            Class::BasicType | Class::DerivedType | Class::CompositeType => {
                put!(self, name(TYPE_NAME));
                self.type_details(descriptor, class);
            }
            Class::Subprogram => {
                let (own_line, scope_line) = (line([7, 6, 4]), descriptor.number([20, 19, 11]) as u32);
                put!(self, own_line, flag([9, 8, 5], " [local]"), flag([10, 9, 6], " [def]"));
                put!(self, (scope_line != own_line.1).then_some((" [scope ", scope_line, "]")));
                let flags = descriptor.number([14, 13, 9]);
                put!(self, self.access_label(flags), self.reference_label(flags), name([3, 3, 1]));
            }
            Class::Global => {
                put!(self, name([3, 3, 1]), line([7, 7, 4]), flag([9, 9, 5], " [local]"), flag([10, 10, 6], " [def]"))
            }
            Class::Local => put!(self, name([2, 2, 1]), (" [line ", descriptor.number([4, 4, 2]) & 0xff_ffff, "]")),
            Class::Unit => {
                let language = descriptor.number([2, 2, 1]);
                match LANGUAGES
                    .name(language, self.release)
                    .filter(|_| language <= 0x14 || self.release >= Release::V3_6)
                {
                    Some(name) => put!(self, path, " [", LANGUAGES.prefix, name, "]"),
                    None => put!(self, path, format!(" [lang {language:#x}]").as_str()),
                }
            }
            Class::Namespace if !is_oldest => put!(self, name([2, 3, 1]), line([4, 4, 2])),
            Class::File if is_oldest => {}
            Class::File | Class::Block | Class::Namespace => put!(self, path),
            Class::Subrange => match (descriptor.number([1; 3]) as i64, descriptor.number([2; 3]) as i64) {
                (low, high) if is_oldest => put!(self, " [", low, ", ", high, "]"),
                (_, -1) => put!(self, " [unbounded]"),
                (low, count) => put!(self, " [", low, ", ", count.wrapping_sub(1), "]"),
            },
            Class::Enumerator => {
                put!(self, " [", descriptor.text([1; 3]), " :: ", descriptor.number([2; 3]) as i64, "]")
            }
            Class::Property if !is_oldest => {
                put!(
                    self,
                    name([1; 3]),
                    " [line ",
                    descriptor.number([3, 3, 2]),
                    ", properties ",
                    descriptor.number([6; 3]),
                    "]"
                )
            }
            Class::Property | Class::Other => {}
        }
    }

    fn type_details(&mut self, descriptor: Descriptor<'_>, class: Class) {
        let number = |field: usize| descriptor.number([4 + field, 4 + field, 2 + field]);
        put!(self, " [line ", number(0) as u32, ", size ", number(1), ", align ", number(2), ", offset ", number(3));
        let encoding = ENCODINGS.name(number(5), self.release).filter(|_| class == Class::BasicType);
        let flags = number(4);
        put!(self, encoding.map(|name| (", enc ", ENCODINGS.prefix, name)), "]", self.access_label(flags));
        let label =
            |bit: u64, first: Release, text: &'static str| (flags & bit != 0 && self.release >= first).then_some(text);
        let definition = match (flags & 4 != 0, self.release >= Release::V3_4) {
            (true, true) => Some(" [decl]"),
            (true, false) => Some(" [fwd]"),
            (false, is_late) => (is_late
                && matches!(
                    descriptor.tag(),
                    tag::class_type | tag::enumeration_type | tag::structure_type | tag::union_type
                ))
            .then_some(" [def]"),
        };
        let labels = [
            label(tag::shared_type, Release::V3_3, " [artificial]"),
            definition,
            label(0x800, Release::V3_3, " [vector]"),
            label(USER_BASE, Release::V3_3, " [static]"),
            self.reference_label(flags),
        ];
        labels.into_iter().for_each(|label| put!(self, label));
        if class != Class::BasicType {
            // The base is a descriptor or its identifier.
            put!(self, " [from ", descriptor.node([9, 9, 3]).text(TYPE_NAME), descriptor.string([9, 9, 3]), "]");
        }
    }

    fn access_label(&self, flags: u64) -> Option<&'static str> {
        match flags & 3 {
            0 => None,
            2 => Some(" [protected]"),
            3 if self.release >= Release::V3_6 => Some(" [public]"),
            _ => Some(" [private]"),
        }
    }

    fn reference_label(&self, flags: u64) -> Option<&'static str> {
        let labels = [(0x4000, " [reference]"), (0x8000, " [rvalue reference]")];
        labels.iter().find(|row| flags & row.0 != 0 && self.release >= Release::V3_5).map(|row| row.1)
    }
}
