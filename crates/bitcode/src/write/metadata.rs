//! Metadata blocks.

use llconv_bitstream::Writer;
use llconv_ir::{Attachment, ConstantKind, Feature, Field, Md, MdId, Node, NodeKind, Release, TypeId};

use super::abbreviations::INNER_WIDTH;
use super::metadata_order::Owner;
use super::{Context, string_record, widen};
use crate::codes::{block, metadata as code};
use crate::encoding::encode_wide;
use crate::error::{Error, OrError, Result};
use crate::format::Format;
use crate::node_layouts::{Cell, LAYOUTS, Layout, Step};

/// How one kind of node is written.
struct NodeRecord {
    layout: &'static Layout,
    mark: u64,
    steps: Box<[Step]>,
}

/// By kind of node.
pub(super) struct NodeRecords([Option<NodeRecord>; NodeKind::ALL.len()]);

impl NodeRecords {
    pub(super) fn new(release: Release) -> NodeRecords {
        let mut records = [const { None }; NodeKind::ALL.len()];
        for layout in LAYOUTS {
            records[layout.kind as usize] =
                Some(NodeRecord { layout, mark: layout.mark(release), steps: layout.steps(release) });
        }
        NodeRecords(records)
    }
}

pub(super) fn write_kinds(out: &mut Writer, context: &Context<'_>) {
    let (module, numbering) = (context.module, context.numbering);
    if numbering.kinds.is_empty() {
        return;
    }
    match module.release.has(Format::KindBlock) {
        true => out.enter(block::METADATA_KINDS, 3, &[]),
        false => enter(out, context),
    }
    for (number, &kind) in (numbering.first_kind..).zip(&numbering.kinds) {
        out.record(
            code::KIND,
            &[number].into_iter().chain(widen(module.metadata.kind_name(kind))).collect::<Vec<u64>>(),
        );
    }
    out.exit();
}

pub(super) fn enter(out: &mut Writer, context: &Context<'_>) {
    out.enter(block::METADATA, INNER_WIDTH, &context.inherited.metadata);
}

pub(super) fn write_module_block(out: &mut Writer, context: &Context<'_>) -> Result<()> {
    let (module, numbering) = (context.module, context.numbering);
    let owned = numbering.metadata.owned_by(Owner::MODULE);
    if owned.is_empty() && module.metadata.named.is_empty() {
        return Ok(());
    }
    enter(out, context);
    write_entries(out, context, owned, &mut Vec::new())?;
    for named in &module.metadata.named {
        string_record(out, code::NAME, &named.name);
        let number = |operand: &Option<MdId>| operand.map_or(u32::MAX.into(), |id| numbering.metadata.number(id));
        let code = if module.release.has(Format::FirstCodes) { code::NAMED_2_7 } else { code::NAMED };
        out.record(code, &named.operands.iter().map(number).collect::<Vec<u64>>());
    }
    for (id, global) in
        module.globals.iter().filter(|(_, global)| global.body().is_none() && !global.attachments.is_empty())
    {
        let mut operands = vec![numbering.value(id.into())];
        push_attachments(context, &global.attachments, &mut operands);
        out.record(code::GLOBAL_ATTACHMENT, &operands);
    }
    out.exit();
    Ok(())
}

#[inline]
pub(super) fn push_attachments(context: &Context<'_>, attachments: &[Attachment], operands: &mut Vec<u64>) {
    let numbering = context.numbering;
    operands
        .extend(attachments.iter().flat_map(|each| [numbering.kind(each.kind), numbering.metadata.number(each.node)]));
}

/// The code of a tuple whose elements come with their types, as they do before 3.6.
pub(super) fn typed_node_code(context: &Context<'_>, is_local: bool) -> u64 {
    match (context.module.release.has(Format::FirstCodes), is_local) {
        (true, false) => code::NODE_2_7,
        (true, true) => code::LOCAL_NODE_2_7,
        (false, false) => code::TYPED_NODE,
        (false, true) => code::LOCAL_NODE,
    }
}

/// Writes strings, constants and nodes, which are in that order.
pub(super) fn write_entries(
    out: &mut Writer,
    context: &Context<'_>,
    mut ids: &[MdId],
    operands: &mut Vec<u64>,
) -> Result<()> {
    let (module, numbering) = (context.module, context.numbering);
    if module.release.has(Format::BulkStrings) {
        let strings = ids.iter().map_while(|&id| module.metadata.string(id));
        ids = &ids[write_strings(out, context, strings)..];
    }
    let is_typed = !module.release.has(Feature::MetadataApartFromValues);
    for &id in ids {
        operands.clear();
        let code = match module.metadata.get(id) {
            Md::String(string) => {
                operands.extend(widen(string));
                code::STRING
            }
            // Old nodes hold their constants themselves, so this one only keeps the numbering.
            Md::Value(value) => {
                operands.extend([numbering.ty(module.type_of(value)), numbering.value(value)]);
                if is_typed { typed_node_code(context, false) } else { code::VALUE }
            }
            Md::Node(node) if node.kind != NodeKind::Tuple => debug_node(context, node, operands)?,
            Md::Node(node) if is_typed => typed_node(context, node, operands),
            Md::Node(node) => {
                operands.extend(node.references.iter().map(|&element| numbering.metadata.optional(element)));
                if node.distinct { code::DISTINCT_NODE } else { code::NODE }
            }
        };
        match context.inherited.for_metadata(code) {
            [] => out.record(code, operands),
            choices => out.record_with(choices, code, operands),
        }
    }
    Ok(())
}

/// Writes all strings in one record, and returns their count.
fn write_strings<'s>(
    out: &mut Writer,
    context: &Context<'_>,
    strings: impl Iterator<Item = &'s [u8]> + Clone,
) -> usize {
    let mut lengths = Writer::detached(2);
    let count = strings.clone().map(|string| lengths.vbr(string.len() as u64, 6)).count();
    if count > 0 {
        let mut blob = lengths.finish();
        let offset = blob.len() as u64;
        strings.for_each(|string| blob.extend_from_slice(string));
        out.blob(context.inherited.for_strings(), code::STRINGS, &[count as u64, offset], &blob);
    }
    count
}

fn typed_node(context: &Context<'_>, node: Node<'_>, operands: &mut Vec<u64>) -> u64 {
    let (module, numbering) = (context.module, context.numbering);
    // 2.7 cannot read an empty node.
    let elements =
        if node.references.is_empty() && module.release.has(Format::FirstCodes) { &[None] } else { node.references };
    for &element in elements {
        operands.extend(match element.map(|id| (id, module.metadata.value(id))) {
            None => [numbering.ty(TypeId::VOID), 0],
            Some((_, Some(value))) => [numbering.ty(module.type_of(value)), numbering.value(value)],
            Some((id, None)) => [numbering.ty(TypeId::METADATA), numbering.metadata.number(id)],
        });
    }
    typed_node_code(context, false)
}

/// The width and words of the integer that a field wraps. A null field is a 64-bit zero.
fn integer<'m>(context: &Context<'m>, node: Node<'_>, field: Field) -> Result<(u32, &'m [u64])> {
    let module = context.module;
    let Some(id) = node.reference(field) else { return Ok((64, &[0])) };
    let constant = module.metadata.value(id).and_then(|value| module.constants.get(value));
    match constant.map(|constant| (module.types.int_bits(constant.ty), &constant.kind)) {
        Some((Some(bits), ConstantKind::Bits(word))) => Ok((bits, std::slice::from_ref(word))),
        Some((Some(bits), ConstantKind::WideBits(words))) => Ok((bits, words)),
        _ => {
            Err(Error::new(format!("a {} with a node where LLVM {} needs a number", node.kind.name(), module.release)))
        }
    }
}

fn debug_node(context: &Context<'_>, node: Node<'_>, operands: &mut Vec<u64>) -> Result<u64> {
    let order = &context.numbering.metadata;
    let NodeRecord { layout, mark, steps } =
        context.node_records.0[node.kind as usize].as_ref().or_error("a node without a record")?;
    let flag = layout.header_flag.map_or(0, |field| node.number(field) << 1);
    operands.push(mark | flag | u64::from(node.distinct));
    let signed =
        |field: Field| integer(context, node, field).map(|(bits, words)| crate::encoding::sign_extend(words[0], bits));
    let mut value_words = None;
    for &step in steps {
        let cell = match step {
            Step::Reference(slot) => {
                operands.push(order.optional(node.references.get(usize::from(slot)).copied().flatten()));
                continue;
            }
            Step::Number(slot) => {
                operands.push(slot.read(node.numbers));
                continue;
            }
            Step::Other(cell) => cell,
        };
        let operand = match cell {
            Cell::Ref(field) => order.optional(node.reference(field)),
            Cell::Required(field) => order.number(node.reference(field).or_error("a location without a scope")?),
            Cell::Trailing(field) if node.reference(field).is_none() => continue,
            Cell::Trailing(field) => order.optional(node.reference(field)),
            Cell::Number(field) | Cell::Signed(field) => node.number(field),
            Cell::Optional(field, none) => node.number(field).checked_sub(1).unwrap_or(none),
            Cell::Size(field) => integer(context, node, field)?.1[0],
            Cell::Bound(field) if node.reference(field).is_none() => u64::MAX,
            Cell::Bound(field) => signed(field)? as u64,
            Cell::ZigzagBound(field) => signed(field).map(|number| (number << 1 ^ number >> 63) as u64)?,
            Cell::Language => match node.number(Field::LanguageName) {
                0 => node.number(Field::Language),
                name => name | 1 << 63,
            },
            Cell::Unused(number) => number,
            Cell::ValueWidth => {
                let (bits, words) = integer(context, node, Field::Value)?;
                value_words = Some(words);
                bits.into()
            }
            Cell::BigInt(field) => {
                let (bits, words) = integer(context, node, field)?;
                operands.push((encode_wide(words).len() as u64) << 32 | u64::from(bits));
                operands.extend(encode_wide(words));
                continue;
            }
        };
        operands.push(operand);
    }
    match node.kind {
        NodeKind::Expression => operands.extend(node.numbers),
        NodeKind::Generic => operands.extend(node.references.iter().skip(1).map(|&operand| order.optional(operand))),
        _ => operands.extend(value_words.into_iter().flat_map(encode_wide)),
    }
    Ok(layout.code)
}
