//! Gives each `DI*` node the kind, tag, flags and fields that the target has.

use llconv_ir::Release::{self, *};
use llconv_ir::{Draft, Field, FieldSpec, FieldType, Md, MdId, Module, NodeKind, TypeId, limits};

use super::Fields;
use crate::build::module_flags::{integer, wrap_integer};
use crate::facts::debug_info::missing_fields;
use crate::{Context, EntryKind, Log};

const MEMBER: u64 = 0x0d;
const STRUCTURE: u64 = 0x13;
const TYPEDEF: u64 = 0x16;
const UNION: u64 = 0x17;
const BASE_TYPE: u64 = 0x24;
const BIT_FIELD: u64 = 1 << 19;
const OLD_MAIN: u64 = 1 << 21;
const MAIN: u64 = 1 << 8;

/// Tags of types, the first release whose verifier takes each, and what stands in before.
const TAGS: [(NodeKind, u64, Release, u64); 10] = [
    (NodeKind::DerivedType, 0x47, V4, TYPEDEF),
    (NodeKind::DerivedType, 0x20, V13, TYPEDEF),
    (NodeKind::DerivedType, 0x4b, V14, 0x26),
    (NodeKind::DerivedType, 0x34, V18, MEMBER),
    (NodeKind::DerivedType, 0x43, V19, TYPEDEF),
    (NodeKind::DerivedType, 0x4300, V19, TYPEDEF),
    // LLVM 7 has variant parts, but its reader loses their discriminator and its back end then crashes.
    (NodeKind::CompositeType, 0x33, V8, UNION),
    (NodeKind::CompositeType, 0x2b, V14, STRUCTURE),
    (NodeKind::CompositeType, 0x19, V21, STRUCTURE),
    (NodeKind::BasicType, 0x12, V12, BASE_TYPE),
];

/// Bits of `flags:`, and each release that gave them a new meaning.
const FLAGS: [(u64, Release); 9] = [
    (0xf << 16, V3_9),
    (1 << 20 | OLD_MAIN, V4),
    (0x1f << 22, V7),
    (7 << 27, V8),
    (OLD_MAIN | 1 << 26, V9),
    (OLD_MAIN | 1 << 15, V10),
    (1 << 4, V10),
    (1 << 15, V5),
    (1 << 30, V22),
];

const SUBPROGRAM_FLAGS: [(u64, Release); 2] = [(0xf << 5, V9), (1 << 9 | 1 << 11, V10)];

/// The fields of types that may hold an expression, other than sizes.
const EXPRESSIONS: [Field; 7] = {
    use Field::*;
    [DataLocation, Associated, Allocated, Rank, BitStride, StringLengthExpression, StringLocation]
};

/// Later versions of C, C++, Fortran and Ada, and the last that releases before 16 know.
const LANGUAGES: [(u64, u64); 6] = [(0x2a, 0x21), (0x2b, 0x21), (0x2c, 0x1d), (0x2d, 0x23), (0x2e, 0x0d), (0x2f, 0x0d)];

/// The `DW_LANG_` of each `DW_LNAME_`.
#[rustfmt::skip]
const NAMED_LANGUAGES: [u64; 41] = [
    0x02, 0x0d, 0x25, 0x1d, 0x21, 0x06, 0x28, 0x13, 0x20, 0x23, 0x16, 0x18, 0x0b, 0x1f, 0x26, 0x0a, 0x17, 0x10, 0x11, 0x1b, 0x15,
    0x09, 0x0f, 0x14, 0x24, 0x1c, 0x1e, 0x12, 0x27, 0x31, 0x32, 0x33, 0x34, 0x35, 0x36, 0x37, 0x38, 0x39, 0x40, 0x41, 0x42,
];

struct Converter<'a> {
    module: &'a mut Module,
    log: &'a mut Log,
    source: Release,
    target: Release,
    /// The bits whose meaning differs between the two.
    changed_flags: u64,
    changed_subprogram_flags: u64,
}

pub(super) fn convert(cx: &mut Context<'_>) {
    let missing = missing_fields(cx.target);
    let mut losses: Vec<Vec<u64>> = missing.iter().map(|fields| vec![0; fields.len()]).collect();
    let (source, target) = (cx.source, cx.target);
    let is_crossed = |row: &&(u64, Release)| source.min(target) < row.1 && row.1 <= source.max(target);
    let [changed_flags, changed_subprogram_flags] =
        [&FLAGS[..], &SUBPROGRAM_FLAGS].map(|table| table.iter().filter(is_crossed).fold(0, |mask, row| mask | row.0));
    let mut converter =
        Converter { module: cx.module, log: &mut cx.log, source, target, changed_flags, changed_subprogram_flags };
    for id in converter.module.metadata.ids() {
        let Some(mut kind) = converter.module.metadata.node_kind(id) else { continue };
        if !matches!(kind, NodeKind::Location | NodeKind::Tuple | NodeKind::Expression) {
            kind = converter.node(id, kind);
        }
        for ((_, slot), count) in missing[kind as usize].iter().zip(&mut losses[kind as usize]) {
            *count += u64::from(converter.module.metadata.clear(id, *slot));
        }
    }
    for ((kind, fields), counts) in NodeKind::ALL.iter().zip(missing).zip(losses) {
        // Fields that later releases gave up, and one whose default is set, say nothing that is lost.
        let is_loss = |spec: &FieldSpec| cx.target < spec.releases.first && spec.field != Field::SplitInlining;
        for ((spec, _), count) in fields.iter().zip(counts).filter(|&((spec, _), count)| count > 0 && is_loss(spec)) {
            cx.log.add(EntryKind::Dropped, &format!("`{}` in `{}`", spec.label, kind.name()), count, None);
        }
    }
}

impl Converter<'_> {
    fn goes_below(&self, release: Release) -> bool {
        self.target < release && release <= self.source
    }

    fn reaches(&self, release: Release) -> bool {
        self.source < release && release <= self.target
    }

    fn number(&self, id: MdId, field: Field) -> u64 {
        self.module.metadata.number(id, field)
    }

    fn set_number(&mut self, id: MdId, field: Field, number: u64) {
        self.module.metadata.set_number(id, field, number);
    }

    fn integer(&self, id: MdId, field: Field) -> Option<u64> {
        integer(self.module, self.module.metadata.field(id, field))
    }

    /// Returns the node's new kind.
    fn node(&mut self, id: MdId, mut kind: NodeKind) -> NodeKind {
        if !self.target.has(kind.releases()) {
            kind = self.replace_kind(id, kind);
        }
        self.flags(id, kind);
        match kind {
            NodeKind::CompileUnit => self.unit(id),
            NodeKind::Subrange => self.subrange(id),
            NodeKind::BasicType | NodeKind::DerivedType | NodeKind::CompositeType | NodeKind::StringType => {
                self.ty(id, kind)
            }
            NodeKind::LocalVariable if self.target == V3_7 => {
                self.set_number(id, Field::Tag, 0x100 + u64::from(self.number(id, Field::Arg) != 0));
            }
            // Readers before 22 take the setter's name for the getter's, so the file has them the right way round.
            NodeKind::ObjCProperty if self.reaches(V22) || self.goes_below(V22) => {
                let [getter, setter] =
                    [Field::Getter, Field::Setter].map(|field| self.module.metadata.field(id, field));
                self.module.metadata.set_reference(id, Field::Getter, setter);
                self.module.metadata.set_reference(id, Field::Setter, getter);
            }
            NodeKind::Enumerator if self.goes_below(V11) => self.narrow_enumerator(id),
            NodeKind::File if self.goes_below(V11) && self.number(id, Field::ChecksumKind) > 2 => {
                self.set_number(id, Field::ChecksumKind, 0);
                self.module.metadata.set_reference(id, Field::Checksum, None);
                self.log.dropped("`checksum` in `DIFile`");
            }
            NodeKind::Subprogram if self.reaches(V23) && self.module.metadata.field(id, Field::Type).is_none() => {
                let unknown = self.module.metadata.add_node(&Draft::new(NodeKind::SubroutineType));
                self.module.metadata.set_reference(id, Field::Type, Some(unknown));
            }
            NodeKind::ImportedEntity if self.reaches(V5) => self.set_number(id, Field::Line, 0),
            NodeKind::GlobalExpression
                if self.target >= V6 && self.module.metadata.field(id, Field::Expression).is_none() =>
            {
                let empty = self.module.metadata.add_expression(&[]);
                self.module.metadata.set_reference(id, Field::Expression, Some(empty));
            }
            _ => {}
        }
        kind
    }

    fn replace_kind(&mut self, id: MdId, old_kind: NodeKind) -> NodeKind {
        let (kind, tag) = match old_kind {
            NodeKind::StringType | NodeKind::FixedPointType => (NodeKind::BasicType, BASE_TYPE),
            NodeKind::SubrangeType => (NodeKind::DerivedType, TYPEDEF),
            NodeKind::GenericSubrange => (NodeKind::Subrange, 0),
            NodeKind::CommonBlock => (NodeKind::Namespace, 0),
            _ => (NodeKind::Tuple, 0),
        };
        let mut draft = Draft::new(kind);
        if let Some(old) = self.module.metadata.node(id).filter(|_| kind != NodeKind::Tuple) {
            for spec in kind.fields() {
                draft
                    .set_reference(spec.field, old.reference(spec.field))
                    .set_number(spec.field, old.number(spec.field));
            }
            draft.set_number(Field::Tag, tag);
            self.log.dropped(&format!("detail of `{}`", old_kind.name()));
        }
        self.module.metadata.define(id, Md::Node(draft.node()));
        kind
    }

    fn flags(&mut self, id: MdId, kind: NodeKind) {
        let (flags, own) = (self.number(id, Field::Flags), self.number(id, Field::SubprogramFlags));
        if flags | own == 0 {
            return;
        }
        let (mut new_flags, mut new_own) = (flags & !self.changed_flags, own & !self.changed_subprogram_flags);
        if kind == NodeKind::Subprogram && self.reaches(V9) && flags & OLD_MAIN != 0 {
            new_own |= MAIN;
        } else if self.goes_below(V9) && self.target >= V4 && own & MAIN != 0 {
            new_flags |= OLD_MAIN;
        } else if (new_flags, new_own) != (flags, own) {
            self.log.dropped("flag of a debug node");
        }
        if self.goes_below(V4) && flags & BIT_FIELD != 0 {
            self.align_bit_field(id);
        }
        if (new_flags, new_own) != (flags, own) {
            self.set_number(id, Field::Flags, new_flags);
            self.set_number(id, Field::SubprogramFlags, new_own);
        }
    }

    /// Up to 3.9 a bit field's storage is found from its alignment.
    fn align_bit_field(&mut self, id: MdId) {
        let metadata = &self.module.metadata;
        let bases =
            std::iter::successors(metadata.field(id, Field::BaseType), |&ty| metadata.field(ty, Field::BaseType));
        let size =
            bases.take(limits::NESTING as usize).find_map(|ty| self.integer(ty, Field::Size).filter(|&size| size != 0));
        self.set_number(id, Field::Align, size.unwrap_or(0));
    }

    fn unit(&mut self, id: MdId) {
        let name = self.number(id, Field::LanguageName);
        if self.goes_below(V22) && name != 0 {
            self.set_number(
                id,
                Field::Language,
                NAMED_LANGUAGES.get(name as usize).copied().unwrap_or(NAMED_LANGUAGES[0]),
            );
            self.set_number(id, Field::LanguageName, 0);
        }
        let language = self.number(id, Field::Language);
        if let Some(row) = LANGUAGES.iter().find(|row| row.0 == language && self.goes_below(V16)) {
            self.set_number(id, Field::Language, row.1);
        }
        if self.goes_below(V8) && self.number(id, Field::Emission) == 3 {
            self.set_number(id, Field::Emission, 2);
        }
        let names = self.number(id, Field::NameTable);
        if (self.goes_below(V17) && names == 3) || (self.goes_below(V8) && names == 2) {
            self.set_number(id, Field::NameTable, 0);
        }
        if self.reaches(V4) {
            self.set_number(id, Field::SplitInlining, 1);
        }
    }

    fn subrange(&mut self, id: MdId) {
        if self.target >= self.source {
            return;
        }
        let metadata = &self.module.metadata;
        let fits = |field: Field, bound: MdId| match (metadata.node_kind(bound), field) {
            (None, _) => true,
            (Some(NodeKind::Tuple), _) => false,
            (Some(NodeKind::Expression), Field::Count) => self.target >= V13,
            (Some(_), Field::Count) => self.target >= V7,
            _ => self.target >= V11,
        };
        let bounds = [Field::Count, Field::LowerBound, Field::UpperBound, Field::Stride];
        let misfits = bounds.map(|field| metadata.field(id, field).filter(|&bound| !fits(field, bound)).map(|_| field));
        for field in misfits.into_iter().flatten() {
            self.module.metadata.set_reference(id, field, None);
            self.log.dropped("computed bound of an array");
        }
        let has = |field: Field| self.module.metadata.field(id, field).is_some();
        if !has(Field::Count) && (self.target < V11 || (!has(Field::UpperBound) && self.target < V19)) {
            let lower = self.integer(id, Field::LowerBound);
            let count = lower
                .zip(self.integer(id, Field::UpperBound))
                .map(|(lower, upper)| upper.wrapping_sub(lower).wrapping_add(1));
            let count = wrap_integer(self.module, TypeId::I64, count.unwrap_or(u64::MAX));
            self.module.metadata.set_reference(id, Field::Count, count);
        }
    }

    fn ty(&mut self, id: MdId, kind: NodeKind) {
        if self.target >= self.source {
            return;
        }
        let tag = self.number(id, Field::Tag);
        if let Some(row) = TAGS.iter().find(|row| (row.0, row.1) == (kind, tag) && self.target < row.2) {
            // Old verifiers want a file of each union.
            let lacks_file = row.3 == UNION && self.module.metadata.field(id, Field::File).is_none();
            self.set_number(id, Field::Tag, if lacks_file { STRUCTURE } else { row.3 });
            if row.3 == TYPEDEF {
                self.module.metadata.set_reference(id, Field::ExtraData, None);
            }
            if row.3 != MEMBER {
                self.log.dropped("tag of a debug type");
            }
        }
        let may_be_computed = |spec: &&FieldSpec| spec.ty == FieldType::Size || EXPRESSIONS.contains(&spec.field);
        for spec in kind.fields().iter().filter(may_be_computed) {
            let Some(held) =
                self.module.metadata.field(id, spec.field).and_then(|id| self.module.metadata.node_kind(id))
            else {
                continue;
            };
            // An expression that the target cannot say has become a tuple.
            if held == NodeKind::Tuple || (spec.ty == FieldType::Size && self.target < V21) {
                self.module.metadata.set_reference(id, spec.field, None);
                self.log.dropped(&format!("computed `{}` in `{}`", spec.label, kind.name()));
            }
        }
    }

    fn narrow_enumerator(&mut self, id: MdId) {
        let value = self.module.metadata.field(id, Field::Value).and_then(|id| self.module.metadata.value(id));
        let Some(value) = value.filter(|&value| self.module.type_of(value) != TypeId::I64) else { return };
        let narrow = match self.number(id, Field::IsUnsigned) {
            0 => self.module.as_i64(value).map(|number| number as u64),
            _ => self.module.as_u64(value),
        };
        if narrow.is_none() {
            self.log.dropped("value of a wide enumerator");
        }
        let narrow = wrap_integer(self.module, TypeId::I64, narrow.unwrap_or(0));
        self.module.metadata.set_reference(id, Field::Value, narrow);
    }
}
