//! Gives each `DI*` node the kind, tag, flags and fields that the target has.

use llconv_ir::dwarf::{self, checksum, emission, flag, language, name_table, subprogram_flag, tag};
use llconv_ir::{
    Draft, Feature, Field, FieldSpec, FieldType, Md, MdId, Module, Node, NodeKind, Release, Releases, Slot, TypeId,
    limits,
};

use super::{DETAIL, Fields};
use crate::build::module_flags::{integer, wrap_integer};
use crate::facts::debug_info::{
    DebugInfo, EARLIER_LANGUAGES, FLAG_CHANGES, LATER_TAGS, RESPELLED_LANGUAGES, SUBPROGRAM_FLAG_CHANGES,
    missing_fields,
};
use crate::{Context, Log, Route};

/// The fields of types that may hold an expression, other than sizes.
const EXPRESSIONS: [Field; 7] = {
    use Field::*;
    [DataLocation, Associated, Allocated, Rank, BitStride, StringLengthExpression, StringLocation]
};

struct Converter<'a> {
    module: &'a mut Module,
    log: &'a mut Log,
    route: Route,
    /// The bits whose meaning differs between the two.
    changed_flags: u64,
    changed_subprogram_flags: u64,
    /// By kind of node, the fields that may hold an expression.
    computable: &'a [Vec<&'static FieldSpec>],
}

pub(super) fn convert(cx: &mut Context<'_>) {
    let missing = missing_fields(cx.target);
    let mut losses: Vec<Vec<u64>> = missing.iter().map(|fields| vec![0; fields.len()]).collect();
    let (source, target) = (cx.source, cx.target);
    let is_crossed = |row: &&(&[u64], Release)| source.min(target) < row.1 && row.1 <= source.max(target);
    let [changed_flags, changed_subprogram_flags] = [FLAG_CHANGES, SUBPROGRAM_FLAG_CHANGES]
        .map(|table| table.iter().filter(is_crossed).flat_map(|row| row.0).fold(0, |mask, bit| mask | bit));
    let may_be_computed = |spec: &&FieldSpec| spec.ty == FieldType::Size || EXPRESSIONS.contains(&spec.field);
    let computable = NodeKind::ALL.iter().map(|kind| kind.fields().iter().filter(may_be_computed).collect());
    let (route, computable) = (cx.route(), &computable.collect::<Vec<_>>());
    let mut converter =
        Converter { route, module: cx.module, log: &mut cx.log, changed_flags, changed_subprogram_flags, computable };
    let number = |&(_, slot): &(FieldSpec, Slot)| if let Slot::Number(slot) = slot { Some(slot) } else { None };
    // Most nodes are locations, and a target lacks only numbers of theirs.
    let of_locations: Option<Vec<_>> = missing[NodeKind::Location as usize].iter().map(number).collect();
    if let Some(slots) = &of_locations {
        losses[NodeKind::Location as usize] = converter.module.metadata.clear_in_locations(slots);
    }
    for id in converter.module.metadata.ids() {
        let kind = match converter.module.metadata.node_kind(id) {
            None => continue,
            Some(NodeKind::Location) if of_locations.is_some() => continue,
            Some(kind @ (NodeKind::Location | NodeKind::Tuple | NodeKind::Expression)) => kind,
            Some(kind) => converter.node(id, kind),
        };
        let is_set =
            |node: Node<'_>| missing[kind as usize].iter().fold(false, |any, (_, slot)| any | node.is_set(*slot));
        if missing[kind as usize].is_empty() || !converter.module.metadata.node(id).is_some_and(is_set) {
            continue;
        }
        for ((_, slot), count) in missing[kind as usize].iter().zip(&mut losses[kind as usize]) {
            *count += u64::from(converter.module.metadata.clear(id, *slot));
        }
    }
    for ((kind, fields), counts) in NodeKind::ALL.iter().zip(missing).zip(losses) {
        // Fields that later releases gave up, and one whose default is set, say nothing that is lost.
        let is_loss = |spec: &FieldSpec| cx.target < spec.releases.first && spec.field != Field::SplitInlining;
        for ((spec, _), count) in fields.iter().zip(counts).filter(|&((spec, _), count)| count > 0 && is_loss(spec)) {
            cx.log.report_many(&DETAIL, &format!("`{}` in `{}`", spec.label, kind.name()), count, None);
        }
    }
}

impl Converter<'_> {
    /// Whether a number of one of DWARF's tables is one that the target does not know yet.
    fn is_too_new(&self, names: &dwarf::Names, number: u64) -> bool {
        names.releases(number).is_some_and(|releases| self.route.target < releases.first)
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
        // Descriptors are made from the first nodes.
        if !self.route.target.max(Releases::from(Feature::DebugNodes).first).has(kind.releases()) {
            kind = self.replace_kind(id, kind);
        }
        self.flags(id, kind);
        match kind {
            NodeKind::CompileUnit => self.unit(id),
            NodeKind::Subrange => self.subrange(id),
            NodeKind::BasicType | NodeKind::DerivedType | NodeKind::CompositeType | NodeKind::StringType => {
                self.ty(id, kind)
            }
            NodeKind::LocalVariable if self.route.gains(DebugInfo::LocalVariableTags) => {
                self.set_number(
                    id,
                    Field::Tag,
                    if self.number(id, Field::Arg) == 0 { tag::auto_variable } else { tag::arg_variable },
                );
            }
            NodeKind::ObjCProperty
                if self.route.crosses(DebugInfo::UnswappedProperties) && !self.route.crosses(Feature::DebugNodes) =>
            {
                let [getter, setter] =
                    [Field::Getter, Field::Setter].map(|field| self.module.metadata.field(id, field));
                self.module.metadata.set_reference(id, Field::Getter, setter);
                self.module.metadata.set_reference(id, Field::Setter, getter);
            }
            NodeKind::Enumerator if self.route.lacks(DebugInfo::WideEnumerators) => self.narrow_enumerator(id),
            NodeKind::File if self.is_too_new(&dwarf::CHECKSUMS, self.number(id, Field::ChecksumKind)) => {
                self.set_number(id, Field::ChecksumKind, checksum::None);
                self.module.metadata.set_reference(id, Field::Checksum, None);
                self.log.report(&DETAIL, "`checksum` in `DIFile`");
            }
            NodeKind::Subprogram if self.route.source < self.route.target => self.mend_subprogram(id),
            NodeKind::Macro | NodeKind::MacroFile
                if self.route.loses(DebugInfo::LinelessMacros) && self.number(id, Field::Line) == 0 =>
            {
                self.set_number(id, Field::Line, 1);
                self.log.report(&DETAIL, "line 0 of a macro");
            }
            NodeKind::ImportedEntity if self.route.gains(DebugInfo::ImportFiles) => self.set_number(id, Field::Line, 0),
            NodeKind::GlobalExpression
                if !self.route.lacks(DebugInfo::RequiredGlobalExpressions)
                    && self.module.metadata.field(id, Field::Expression).is_none() =>
            {
                let empty = self.module.metadata.add_expression(&[]);
                self.module.metadata.set_reference(id, Field::Expression, Some(empty));
            }
            _ => {}
        }
        kind
    }

    /// Earlier verifiers ask less of it.
    fn mend_subprogram(&mut self, id: MdId) {
        let metadata = &mut self.module.metadata;
        if self.route.gains(DebugInfo::RequiredSubprogramTypes) && metadata.field(id, Field::Type).is_none() {
            let unknown = metadata.add_node(&Draft::new(NodeKind::SubroutineType));
            metadata.set_reference(id, Field::Type, Some(unknown));
        }
        if self.route.gains(DebugInfo::BareDeclarations) && metadata.number(id, Field::IsDefinition) == 0 {
            metadata.set_reference(id, Field::Declaration, None);
        }
        if metadata.field(id, Field::File).is_none() && metadata.number(id, Field::Line) != 0 {
            self.require_file(id);
        }
    }

    fn replace_kind(&mut self, id: MdId, old_kind: NodeKind) -> NodeKind {
        let (kind, new_tag) = match old_kind {
            NodeKind::StringType | NodeKind::FixedPointType => (NodeKind::BasicType, tag::base_type),
            NodeKind::SubrangeType => (NodeKind::DerivedType, tag::typedef),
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
            draft.set_number(Field::Tag, new_tag);
            self.log.report(&DETAIL, &format!("detail of `{}`", old_kind.name()));
        }
        self.module.metadata.define(id, Md::Node(draft.node()));
        kind
    }

    fn flags(&mut self, id: MdId, kind: NodeKind) {
        let Some(node) = self.module.metadata.node(id) else { return };
        let (flags, own) = (node.number(Field::Flags), node.number(Field::SubprogramFlags));
        if flags | own == 0 {
            return;
        }
        let (mut new_flags, mut new_own) = (flags & !self.changed_flags, own & !self.changed_subprogram_flags);
        if kind == NodeKind::Subprogram
            && self.route.gains(DebugInfo::MainAmongSubprogramFlags)
            && flags & flag::MainSubprogram != 0
        {
            new_own |= subprogram_flag::MainSubprogram;
        } else if self.route.gains(DebugInfo::MainAmongFlags) && own & subprogram_flag::MainSubprogram != 0 {
            new_flags |= flag::MainSubprogram;
        } else if (new_flags, new_own) != (flags, own) {
            self.log.report(&DETAIL, "flag of a debug node");
        }
        if self.route.loses(DebugInfo::BitFieldStorage) && flags & flag::BitField != 0 {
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

    /// Descriptors have no flag for a bit field, and today's back ends go by nothing else.
    fn mark_bit_field(&mut self, id: MdId) {
        let metadata = &self.module.metadata;
        let bases =
            std::iter::successors(metadata.field(id, Field::BaseType), |&ty| metadata.field(ty, Field::BaseType));
        let is_qualifier =
            |ty: MdId| matches!(self.number(ty, Field::Tag), tag::typedef | tag::const_type | tag::volatile_type);
        let base = bases.take(limits::NESTING as usize).find(|&ty| !is_qualifier(ty));
        let is_integer = |&ty: &MdId| matches!(self.number(ty, Field::Tag), tag::base_type | tag::enumeration_type);
        let whole = base.filter(is_integer).and_then(|ty| self.integer(ty, Field::Size));
        if self.integer(id, Field::Size).zip(whole).is_some_and(|(size, whole)| size < whole) {
            let offset = self.integer(id, Field::Offset).unwrap_or(0);
            let storage = wrap_integer(self.module, TypeId::I64, offset - offset % whole.unwrap_or(1));
            self.set_number(id, Field::Flags, self.number(id, Field::Flags) | flag::BitField);
            self.set_number(id, Field::Align, 0);
            self.module.metadata.set_reference(id, Field::ExtraData, storage);
        }
    }

    fn unit(&mut self, id: MdId) {
        let name = self.number(id, Field::LanguageName);
        if self.route.lacks(DebugInfo::LanguageNames) && name != 0 {
            self.set_number(id, Field::Language, language_named(name).unwrap_or(language::C));
            self.set_number(id, Field::LanguageName, 0);
        }
        let language = self.number(id, Field::Language);
        if let Some(row) =
            EARLIER_LANGUAGES.iter().find(|row| row.0 == language && self.is_too_new(&dwarf::LANGUAGES, language))
        {
            self.set_number(id, Field::Language, row.1);
        }
        if self.number(id, Field::Emission) == emission::DebugDirectivesOnly
            && self.is_too_new(&dwarf::EMISSIONS, emission::DebugDirectivesOnly)
        {
            self.set_number(id, Field::Emission, emission::LineTablesOnly);
        }
        let names = self.number(id, Field::NameTable);
        if self.is_too_new(&dwarf::NAME_TABLES, names)
            || (names == name_table::None && self.route.lacks(DebugInfo::NameTableKinds))
        {
            self.set_number(id, Field::NameTable, name_table::Default);
        }
        if self.route.loses(DebugInfo::RangesBaseAddress) && self.number(id, Field::RangesBaseAddress) != 0 {
            self.set_number(id, Field::RangesBaseAddress, 0);
            self.log.report(&DETAIL, "`rangesBaseAddress` in `DICompileUnit`");
        }
        if self.route.gains(DebugInfo::SplitInlining) {
            self.set_number(id, Field::SplitInlining, 1);
        }
    }

    fn subrange(&mut self, id: MdId) {
        let metadata = &self.module.metadata;
        let fits = |field: Field, bound: MdId| match (metadata.node_kind(bound), field) {
            (None, _) => true,
            (Some(NodeKind::Tuple), _) => false,
            (Some(NodeKind::Expression), Field::Count) => self.route.target.has(DebugInfo::ExpressionCounts),
            (Some(_), Field::Count) => self.route.target.has(DebugInfo::VariableCounts),
            _ => self.route.target.has(DebugInfo::ComputedBounds),
        };
        let bounds = [Field::Count, Field::LowerBound, Field::UpperBound, Field::Stride];
        let misfits = bounds.map(|field| metadata.field(id, field).filter(|&bound| !fits(field, bound)).map(|_| field));
        for field in misfits.into_iter().flatten() {
            self.module.metadata.set_reference(id, field, None);
            self.log.report(&DETAIL, "computed bound of an array");
        }
        let has = |field: Field| self.module.metadata.field(id, field).is_some();
        if !has(Field::Count)
            && (self.route.lacks(DebugInfo::ComputedBounds)
                || (!has(Field::UpperBound) && self.route.lacks(DebugInfo::UnboundedSubranges)))
        {
            let lower = self.integer(id, Field::LowerBound);
            let count = lower
                .zip(self.integer(id, Field::UpperBound))
                .map(|(lower, upper)| upper.wrapping_sub(lower).wrapping_add(1));
            let count = wrap_integer(self.module, TypeId::I64, count.unwrap_or(u64::MAX));
            self.module.metadata.set_reference(id, Field::Count, count);
        }
    }

    fn require_file(&mut self, id: MdId) {
        let metadata = &mut self.module.metadata;
        let name = metadata.field(id, Field::File).and_then(|file| metadata.field(file, Field::Filename));
        if name.and_then(|name| metadata.string(name)).is_none_or(<[u8]>::is_empty) {
            let name = metadata.add_string(b"<unknown>");
            let file = metadata.add_node(Draft::new(NodeKind::File).set_reference(Field::Filename, Some(name)));
            metadata.set_reference(id, Field::File, Some(file));
        }
    }

    fn ty(&mut self, id: MdId, kind: NodeKind) {
        let own = self.number(id, Field::Tag);
        if own == tag::member && self.route.gains(Feature::DebugNodes) && self.route.gains(DebugInfo::BitFieldStorage) {
            self.mark_bit_field(id);
        }
        if let Some(row) = LATER_TAGS.iter().find(|row| (row.0, row.1) == (kind, own) && self.route.target < row.2) {
            // Old verifiers want a file of each union.
            let lacks_file = row.3 == tag::union_type && self.module.metadata.field(id, Field::File).is_none();
            self.set_number(id, Field::Tag, if lacks_file { tag::structure_type } else { row.3 });
            if row.3 == tag::typedef {
                self.module.metadata.set_reference(id, Field::ExtraData, None);
            }
            // Only a variant part may have one.
            self.module.metadata.set_reference(id, Field::Discriminator, None);
            if row.3 != tag::member {
                self.log.report(&DETAIL, "tag of a debug type");
            }
        }
        if self.route.gains(DebugInfo::NarrowAlignments) && self.number(id, Field::Align) > u32::MAX.into() {
            self.set_number(id, Field::Align, 0);
            self.log.report(&DETAIL, "huge alignment of a debug type");
        }
        if [tag::union_type, tag::class_type].contains(&own) && self.route.loses(DebugInfo::FilelessUnions) {
            self.require_file(id);
        }
        let (metadata, computable) = (&self.module.metadata, &self.computable[kind as usize]);
        let holds_node = |node: Node<'_>| {
            computable.iter().any(|spec| node.reference(spec.field).is_some_and(|id| metadata.node_kind(id).is_some()))
        };
        if !metadata.node(id).is_some_and(holds_node) {
            return;
        }
        for spec in computable {
            let Some(held) =
                self.module.metadata.field(id, spec.field).and_then(|id| self.module.metadata.node_kind(id))
            else {
                continue;
            };
            // An expression that the target cannot say has become a tuple.
            if held == NodeKind::Tuple || (spec.ty == FieldType::Size && self.route.lacks(DebugInfo::ComputedSizes)) {
                self.module.metadata.set_reference(id, spec.field, None);
                self.log.report(&DETAIL, &format!("computed `{}` in `{}`", spec.label, kind.name()));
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
            self.log.report(&DETAIL, "value of a wide enumerator");
        }
        let narrow = wrap_integer(self.module, TypeId::I64, narrow.unwrap_or(0));
        self.module.metadata.set_reference(id, Field::Value, narrow);
    }
}

/// The `DW_LANG_` for a `DW_LNAME_`.
fn language_named(name: u64) -> Option<u64> {
    let respelled = RESPELLED_LANGUAGES.iter().find(|row| row.0 == name).map(|row| row.1);
    let spelling = dwarf::LANGUAGE_NAMES.name(name, Release::LATEST)?;
    respelled.or(dwarf::LANGUAGES.rows.iter().find(|row| row.1 == spelling).map(|row| row.0))
}
