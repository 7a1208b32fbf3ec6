//! Reads a descriptor from its tuple, and writes one, by the layouts in `facts`.

use llconv_ir::dwarf::{op, tag};
use llconv_ir::{Field, MdId, Module, NodeKind, Release, TypeId};

use super::Descriptor;
use crate::build::module_flags::{integer, wrap_integer};
use crate::facts::descriptors::{
    ADDRESS_DEREF, ADDRESS_PLUS, Cell, Descriptors, PIECE, READER_OF_HEADERS, RESULT_OR_EXPRESSION_TAG, TAGS, cells,
    reader_of, version,
};

const TAG_BITS: u32 = 16;

/// Whether it is a unit that has its file as a pair. A module's unit speaks for all of its descriptors.
pub(super) fn is_unit_with_pair(module: &Module, id: MdId) -> bool {
    let &[first, Some(second), ..] = module.metadata.elements(id) else { return false };
    integer(module, first).is_some_and(|word| word >> TAG_BITS != 0 && word as u16 == tag::compile_unit as u16)
        && module.metadata.node(second).is_some()
}

fn parse_number(text: &[u8]) -> Option<u64> {
    let text = str::from_utf8(text).ok()?;
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => text.parse::<i128>().ok().map(|number| number as u64),
    }
}

/// None if it is no descriptor. Cells that it lacks are left unset.
pub(super) fn read(module: &mut Module, id: MdId, has_file_pairs: bool) -> Option<Descriptor> {
    let (&first, operands) = module.metadata.elements(id).split_first()?;
    let header = module.metadata.string(first?).filter(|text| text.starts_with(b"0x")).map(<[u8]>::to_vec);
    let mut parts = header.iter().flat_map(|text| text.split(|&byte| byte == 0));
    let (tag, release) = match parts.next() {
        Some(tag) => (parse_number(tag)?, READER_OF_HEADERS),
        None => integer(module, first)
            .and_then(|word| Some(((word as u16).into(), reader_of(word >> TAG_BITS, has_file_pairs)?)))?,
    };
    let length = operands.len() + parts.clone().count();
    let kind = match TAGS.iter().find(|row| row.0 == tag)?.1 {
        NodeKind::LocalVariable if header.is_some() && tag == RESULT_OR_EXPRESSION_TAG => NodeKind::Expression,
        NodeKind::LexicalBlock if length == cells(NodeKind::LexicalBlockFile, release)?.count() => {
            NodeKind::LexicalBlockFile
        }
        kind => kind,
    };
    module.allowance.spend(header.as_ref().map_or(0, Vec::len));
    let (mut descriptor, mut operands) = (Descriptor::new(kind, tag), Vec::from(operands).into_iter());
    for cell in cells(kind, release)? {
        let in_header = header.is_some() && is_in_header(cell);
        let (part, operand) = if in_header { (parts.next(), None) } else { (None, operands.next().flatten()) };
        match cell {
            Cell::Bool(field) | Cell::Int(field) | Cell::Wide(field) => {
                let signed = || module.as_i64(module.metadata.value(operand?)?).map(|number| number as u64);
                let narrowed = |number: u64| match cell {
                    Cell::Bool(_) => u64::from(number != 0),
                    Cell::Int(_) => u64::from(number as u32),
                    _ => number,
                };
                descriptor
                    .numbers
                    .extend(part.map_or_else(signed, parse_number).map(|number| (field, narrowed(number))));
            }
            Cell::Text(field) => {
                let text = operand.or(part.map(|text| module.metadata.add_string(text)));
                let is_text = |&id: &MdId| module.metadata.string(id).is_some_and(|text| !text.is_empty());
                descriptor.references.extend(text.filter(is_text).map(|text| (field, text)));
            }
            Cell::Node(field) | Cell::Trailing(field) => descriptor.set_reference(field, operand),
            Cell::List(field) => descriptor.set_reference(field, operand.map(|list| unheld(module, list))),
            Cell::FilePair => descriptor.set_reference(Field::File, operand),
            Cell::Serial | Cell::Unused => {}
        }
    }
    descriptor.operations = match kind {
        NodeKind::Expression => in_bits(parts.filter_map(parse_number).collect()),
        NodeKind::LocalVariable => read_address(module, operands.as_slice()),
        _ => Vec::new(),
    };
    Some(descriptor)
}

fn is_in_header(cell: Cell) -> bool {
    matches!(cell, Cell::Bool(_) | Cell::Int(_) | Cell::Wide(_) | Cell::Text(_) | Cell::Serial)
}

/// The list itself, where it is within a tuple of one element. A descriptor would start with its tag.
fn unheld(module: &Module, list: MdId) -> MdId {
    let metadata = &module.metadata;
    let starts_list = |first: &Option<MdId>| first.is_none_or(|first| metadata.node(first).is_some());
    match *metadata.elements(list) {
        [Some(held)] if metadata.node(held).is_some() && metadata.elements(held).first().is_none_or(starts_list) => {
            held
        }
        _ => list,
    }
}

fn in_bits(mut elements: Vec<u64>) -> Vec<u64> {
    if let [.., operation @ PIECE, offset, size] = &mut elements[..] {
        (*operation, *offset, *size) = (op::bit_piece, offset.saturating_mul(8), size.saturating_mul(8));
    }
    elements
}

fn read_address(module: &Module, operands: &[Option<MdId>]) -> Vec<u64> {
    let operands = match *operands {
        [Some(tuple)] if module.metadata.node(tuple).is_some() => module.metadata.elements(tuple),
        _ => operands,
    };
    let (mut numbers, mut elements) = (operands.iter().map_while(|&operand| integer(module, operand)), Vec::new());
    loop {
        match numbers.next() {
            Some(ADDRESS_PLUS) => elements.extend([op::plus, numbers.next().unwrap_or(0)]),
            Some(ADDRESS_DEREF) => elements.push(op::deref),
            _ => return elements,
        }
    }
}

/// The elements of the tuple that `release` has for a descriptor. `serial` must differ between blocks.
pub(super) fn write(module: &mut Module, descriptor: &Descriptor, release: Release, serial: u64) -> Vec<Option<MdId>> {
    let mut header = release.has(Descriptors::Headers).then(|| format!("{:#x}", descriptor.tag).into_bytes());
    let mut operands = vec![None];
    for cell in cells(descriptor.kind, release).into_iter().flatten() {
        let number = match cell {
            Cell::Bool(field) => Some((TypeId::I1, descriptor.number(field))),
            Cell::Int(field) => Some((TypeId::I32, descriptor.number(field))),
            Cell::Wide(field) => Some((TypeId::I64, descriptor.number(field))),
            Cell::Serial => Some((TypeId::I32, serial)),
            Cell::Unused => Some((TypeId::I32, 0)),
            _ => None,
        };
        match (cell, number, &mut header) {
            (_, Some((_, number)), Some(header)) => header.extend(format!("\0{}", number as i64).bytes()),
            (_, Some((ty, number)), None) => operands.push(wrap_integer(module, ty, number)),
            (Cell::Text(field), _, Some(header)) => {
                let text = descriptor.reference(field).and_then(|id| module.metadata.string(id)).unwrap_or_default();
                // A null character would end the part.
                header.extend([0].iter().chain(text.iter().take_while(|&&byte| byte != 0)));
            }
            (Cell::Text(field), _, None) => {
                operands.push(descriptor.reference(field).or_else(|| Some(module.metadata.add_string(b""))));
            }
            (Cell::Node(field), ..) => operands.push(descriptor.reference(field)),
            (Cell::Trailing(field), ..) => operands.extend(descriptor.reference(field).map(Some)),
            (Cell::List(field), ..) => {
                let list = descriptor.reference(field).unwrap_or_else(|| empty_list(module, release));
                let is_held = release.has(Descriptors::HeldLists);
                operands.push(Some(if is_held { module.metadata.add_tuple(&[Some(list)]) } else { list }));
            }
            _ => operands.push(descriptor.reference(Field::File)),
        }
    }
    operands[0] = match header {
        Some(mut header) => {
            in_bytes(&descriptor.operations).for_each(|element| header.extend(format!("\0{element}").bytes()));
            module.allowance.spend(header.len());
            Some(module.metadata.add_string(&header))
        }
        None => {
            operands.extend(write_address(module, &descriptor.operations, release));
            wrap_integer(module, TypeId::I32, version(release) << TAG_BITS | descriptor.tag)
        }
    };
    operands
}

pub(super) fn empty_list(module: &mut Module, release: Release) -> MdId {
    let zero = (!release.has(Descriptors::EmptyLists)).then(|| wrap_integer(module, TypeId::I32, 0));
    module.metadata.add_tuple(zero.as_slice())
}

fn in_bytes(elements: &[u64]) -> impl Iterator<Item = u64> {
    match *elements {
        [ref rest @ .., op::bit_piece, offset, size] => [rest, &[PIECE, offset / 8, size / 8]].concat(),
        _ => elements.to_vec(),
    }
    .into_iter()
}

fn write_address(module: &mut Module, elements: &[u64], release: Release) -> Vec<Option<MdId>> {
    let (mut elements, mut numbers) = (elements.iter().copied(), Vec::new());
    while let Some(operation) = elements.next() {
        match operation {
            op::plus => numbers.extend([ADDRESS_PLUS, elements.next().unwrap_or(0)]),
            _ => numbers.push(ADDRESS_DEREF),
        }
    }
    let operands: Vec<_> = numbers.into_iter().map(|number| wrap_integer(module, TypeId::I64, number)).collect();
    match release.has(Descriptors::AddressTuples) && !operands.is_empty() {
        true => vec![Some(module.metadata.add_tuple(&operands))],
        false => operands,
    }
}
