//! Debug info records, read by the layout of whichever release writes their shape.

use llconv_ir::{Field, MdId, NodeKind, NumberSlot};

use super::fields::Fields;
use super::metadata::MetadataReader;
use super::types::int_width;
use crate::codes::metadata;
use crate::encoding::decode_wide;
use crate::error::{Result, unknown};
use crate::node_layouts::{Cell, LAYOUTS, Layout, Step};

/// How records of one code, header and length are read.
struct Shape {
    header: u64,
    len: usize,
    layout: &'static Layout,
    /// The plain numbers, each with the position of its operand.
    numbers: Box<[(usize, NumberSlot)]>,
    number_count: usize,
    /// The other cells, likewise.
    steps: Box<[(usize, Step)]>,
}

/// By code, the shapes met last. A module has few.
#[derive(Default)]
pub(super) struct ShapeCache(Vec<Vec<Shape>>);

/// How many shapes of one code are remembered.
const REMEMBERED: usize = 8;

/// No layout has more cells, so longer records share one shape.
const LONGEST: usize = 32;

impl ShapeCache {
    fn remember(&mut self, shape: Shape) -> &Shape {
        let code = shape.layout.code as usize;
        self.0.resize_with(self.0.len().max(code + 1), Vec::new);
        self.0[code].truncate(REMEMBERED - 1);
        self.0[code].insert(0, shape);
        &self.0[code][0]
    }
}

impl MetadataReader<'_> {
    fn shape(&mut self, code: u64, header: u64, len: usize) -> Result<Shape> {
        let layout =
            LAYOUTS.iter().find(|layout| layout.code == code).ok_or_else(|| unknown("metadata record", code))?;
        let own = self.notes.release;
        let release = match layout.release_of(header, len) {
            // Where a layout changed and its shape did not, the module's release decides.
            Some(_) if layout.mark(own) == header & !1 && layout.cells(own).count() == len => own,
            Some(release) => release,
            // Snapshots between releases gave expressions a version of their own.
            None if layout.kind == NodeKind::Expression => own,
            None => return Err(unknown(&format!("a {} record of version", layout.kind.name()), header >> 1)),
        };
        if layout.cells(release).count() == len && layout.kind != NodeKind::Expression {
            self.notes.release = self.values.tables.risen(own, release);
        }
        let (mut numbers, mut steps, mut is_fixed) = (Vec::new(), Vec::new(), true);
        for (position, step) in layout.steps(release).into_iter().enumerate() {
            is_fixed &= !matches!(step, Step::Other(Cell::BigInt(_)));
            match step {
                Step::Number(slot) if is_fixed => numbers.push((position, slot)),
                _ => steps.push((position, step)),
            }
        }
        let number_count = numbers.iter().map(|(_, slot)| slot.index() + 1).max().unwrap_or(0);
        Ok(Shape { header, len, layout, numbers: numbers.into(), number_count, steps: steps.into() })
    }

    #[inline]
    pub(super) fn debug_node(&mut self, code: u64, mut fields: Fields<'_>, shapes: &mut ShapeCache) -> Result<()> {
        let (header, len) = (fields.next()?, fields.0.len().min(LONGEST));
        // An expression has no cells, so its length says nothing.
        let len = if code == metadata::EXPRESSION { 0 } else { len };
        let known = usize::try_from(code).ok().and_then(|code| shapes.0.get(code));
        let shape =
            match known.and_then(|known| known.iter().position(|shape| (shape.header, shape.len) == (header, len))) {
                Some(position) => &shapes.0[code as usize][position],
                None => shapes.remember(self.shape(code, header, len)?),
            };
        self.fill_draft(shape, header, fields).map(|()| self.define_draft())
    }

    #[inline]
    fn fill_draft(&mut self, shape: &Shape, header: u64, Fields(operands): Fields<'_>) -> Result<()> {
        let kind = shape.layout.kind;
        self.draft.reset(kind);
        self.draft.distinct = header & 1 == 1;
        self.draft.numbers.resize(shape.number_count, 0);
        if let Some(flag) = shape.layout.header_flag {
            self.draft.set_number(flag, header >> 1 & 1);
        }
        if kind == NodeKind::CompileUnit {
            self.draft.set_number(Field::SplitInlining, 1);
        }
        for &(position, slot) in &shape.numbers {
            let Some(&operand) = operands.get(position) else { break };
            slot.write(&mut self.draft.numbers, operand);
        }
        // The words of wide integers move the cells after them.
        let (mut value_width, mut words) = (None, 0);
        for &(position, step) in &shape.steps {
            let Some(&operand) = operands.get(position + words) else { break };
            match step {
                // Most fields are empty, as the draft's are.
                Step::Reference(_) if operand == 0 => {}
                Step::Reference(slot) => self.draft.references[usize::from(slot)] = Some(self.reference(operand - 1)?),
                Step::Number(slot) => slot.write(&mut self.draft.numbers, operand),
                Step::Other(Cell::ValueWidth) => value_width = Some(operand),
                Step::Other(cell) => {
                    let mut rest = Fields(&operands[position + words + 1..]);
                    self.fill_cell(cell, operand, &mut rest)?;
                    words = operands.len() - rest.0.len() - position - 1;
                }
            }
        }
        let fields = Fields(operands.get(shape.numbers.len() + shape.steps.len() + words..).unwrap_or_default());
        match (kind, value_width) {
            (NodeKind::Expression, _) => self.draft.numbers.extend(fields.0),
            (NodeKind::Generic, _) => self.push_references(fields)?,
            (_, Some(bits)) => {
                let value = self.big_int(bits, fields.0)?;
                self.draft.set_reference(Field::Value, Some(value));
            }
            _ => self.notes.has_unknown_fields |= fields.0.iter().any(|&field| field != 0),
        }
        Ok(())
    }

    #[inline]
    fn fill_cell(&mut self, cell: Cell, operand: u64, fields: &mut Fields<'_>) -> Result<()> {
        let (field, reference) = match cell {
            Cell::Ref(field) | Cell::Trailing(field) => (field, self.optional_reference(operand)?),
            Cell::Required(field) => (field, Some(self.reference(operand)?)),
            Cell::Size(field) => (field, (operand != 0).then(|| self.int64(operand))),
            Cell::Bound(field) => (field, Some(self.int64(operand))),
            Cell::ZigzagBound(field) => (field, Some(self.int64(operand >> 1 ^ (operand & 1).wrapping_neg()))),
            Cell::BigInt(field) => (field, Some(self.big_int(operand & 0xffff_ffff, fields.take(operand >> 32)?)?)),
            _ => {
                match cell {
                    Cell::Number(field) => self.draft.set_number(field, operand),
                    Cell::Signed(field) => self.draft.set_number(field, i64::from(operand as i32) as u64),
                    Cell::Optional(field, none) if operand != none => {
                        self.draft.set_number(field, operand.wrapping_add(1))
                    }
                    Cell::Language if operand >> 63 == 1 => {
                        self.draft.set_number(Field::LanguageName, operand << 1 >> 1)
                    }
                    Cell::Language => self.draft.set_number(Field::Language, operand),
                    _ => return Ok(()),
                };
                return Ok(());
            }
        };
        self.draft.set_reference(field, reference);
        Ok(())
    }

    fn int64(&mut self, number: u64) -> MdId {
        self.notes.integer(self.metadata, 64, &[number])
    }

    fn big_int(&mut self, bits: u64, words: &[u64]) -> Result<MdId> {
        Ok(self.notes.integer(self.metadata, int_width(bits)?, &decode_wide(words)))
    }
}
