//! Prints operands and constants.

use llconv_ir::{
    Arena, ConstId, Constant, ConstantKind, Flags, InRange, InlineAsm, Module, Op, Type, TypeId, Value, ValueKind,
    limits,
};
use num_bigint::{BigInt, BigUint};

use super::writer::{Name, Piece, Quoted, Unprintable, Writer};
use crate::dialect::Syntax;
use crate::float;

/// How many constants the text of each one mentions.
pub(super) fn unfolded_sizes(module: &Module) -> Arena<ConstId, u32> {
    let mut sizes: Arena<ConstId, u32> = Arena::default();
    for id in module.constants.ids() {
        let constant = &module.constants[id];
        let size_of = |operand: &Value| operand.as_const().and_then(|id| sizes.get(id).copied()).unwrap_or(1);
        let own = if let ConstantKind::Data(data) = &constant.kind { 1 + (data.len() / 64) as u32 } else { 1 };
        let size = constant.operands.iter().map(size_of).fold(own, u32::saturating_add);
        sizes.push(size);
    }
    sizes
}

/// An operand after its type.
#[derive(Clone, Copy)]
pub(super) struct Typed(pub Value);

impl Piece for Typed {
    #[inline]
    fn put(self, writer: &mut Writer<'_>) {
        match self.0.as_index() {
            Some(index) => put!(writer, index),
            None => put!(writer, writer.type_of(self.0), " ", self.0),
        }
    }
}

impl Piece for Value {
    fn put(self, writer: &mut Writer<'_>) {
        match self.kind() {
            ValueKind::Inst(_) | ValueKind::Param(_) | ValueKind::Block(_) => {
                put!(writer, "%");
                writer.local_name(self);
            }
            ValueKind::Const(id) => writer.constant(id),
            ValueKind::Global(id) => match writer.module.globals[id].name() {
                [] => put!(writer, "@", writer.context.numbers.of_globals[id]),
                name => put!(writer, "@", Name(name)),
            },
            ValueKind::Metadata(id) => put!(writer, id),
            ValueKind::List(group) => writer.local_list(writer.group_operands(group)),
            ValueKind::Bundle(_) | ValueKind::Index(_) | ValueKind::Absent => put!(writer, "null"),
        }
    }
}

/// Each flag, after a space.
impl Piece for Flags {
    #[inline]
    fn put(self, writer: &mut Writer<'_>) {
        if !self.is_empty() {
            let rest = if self.contains(Flags::FAST) { self - Flags::FAST } else { self };
            put!(writer, (rest != self).then_some(" fast"));
            match rest {
                Flags::INBOUNDS => put!(writer, " inbounds"),
                _ if rest == Flags::INBOUNDS | Flags::NUW => put!(writer, " inbounds nuw"),
                _ => Flags::KEYWORDS.iter().filter(|row| rest.contains(row.0)).for_each(|row| put!(writer, " ", row.1)),
            }
        }
    }
}

/// An integer of any width, read as signed.
pub(super) struct Signed<'a> {
    pub bits: u32,
    pub words: &'a [u64],
}

pub(super) fn big_unsigned(words: &[u64]) -> BigUint {
    BigUint::new(words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]).collect())
}

impl Piece for Signed<'_> {
    #[inline]
    fn put(self, writer: &mut Writer<'_>) {
        if let (1..=64, &[word]) = (self.bits, self.words) {
            return put!(writer, (word << (64 - self.bits)) as i64 >> (64 - self.bits));
        }
        // Each use reads all of its words, however few digits it has.
        if self.bits > 128 && !writer.spend(size_of_val(self.words)) {
            return;
        }
        let mut number = BigInt::from(big_unsigned(self.words));
        if number.bit(self.bits.saturating_sub(1).into()) {
            number -= BigInt::from(1) << self.bits;
        }
        put!(writer, number.to_string().as_str());
    }
}

/// The bits of a constant that is one number.
pub(super) fn number_words(constant: &Constant) -> Option<&[u64]> {
    match &constant.kind {
        ConstantKind::Bits(bits) => Some(std::slice::from_ref(bits)),
        ConstantKind::WideBits(words) => Some(words),
        _ => None,
    }
}

impl Writer<'_> {
    fn constant(&mut self, id: ConstId) {
        let (module, constant) = (self.module, &self.module.constants[id]);
        let (ty, operands) = (constant.ty, &constant.operands[..]);
        if let (&ConstantKind::Bits(word), &Type::Int(bits @ 2..)) = (&constant.kind, &module.types[ty]) {
            return put!(self, Signed { bits, words: &[word] });
        }
        if !operands.is_empty() && self.context.unfolded_sizes[id] as usize > limits::UNFOLDED {
            return self.context.refuse(Unprintable::TooManyParts);
        }
        if let Some(lane) = self.splat_lane(constant) {
            return put!(self, "splat (", Typed(lane), ")");
        }
        match &constant.kind {
            ConstantKind::Bits(bits) => self.number(ty, &[*bits]),
            ConstantKind::WideBits(words) => self.number(ty, words),
            ConstantKind::Null => self.null(ty),
            ConstantKind::Undef => put!(self, "undef"),
            ConstantKind::Poison => put!(self, "poison"),
            ConstantKind::Data(data) => self.data(ty, data),
            ConstantKind::Aggregate => self.aggregate(ty, operands.iter().copied().map(Typed)),
            ConstantKind::Expr { op, flags, in_range } => self.expression(constant, op, *flags, in_range.as_deref()),
            ConstantKind::BlockAddress(block) => {
                put!(self, "blockaddress(", operands[0], ", %");
                let function = operands[0].as_global();
                let body = function.and_then(|id| module.globals[id].body());
                match body.and_then(|body| Some(body.name(body.blocks.get(*block)?.name?))) {
                    Some(name) => put!(self, Name(name)),
                    None => put!(self, function.and_then(|id| self.context.taken_blocks.get(&(id, *block)).copied())),
                }
                put!(self, ")");
            }
            ConstantKind::DsoLocalEquivalent => put!(self, "dso_local_equivalent ", operands[0]),
            ConstantKind::NoCfi => put!(self, "no_cfi ", operands[0]),
            ConstantKind::PtrAuth => {
                let optional = operands.iter().skip(2).rposition(|&operand| !module.is_zero(operand));
                put!(self, "ptrauth (");
                self.list(operands.iter().take(optional.map_or(2, |last| last + 3)).copied().map(Typed));
                put!(self, ")");
            }
            ConstantKind::InlineAsm(asm) => self.inline_asm(asm),
        }
    }

    fn null(&mut self, ty: TypeId) {
        let types = &self.module.types;
        match types[ty] {
            Type::Pointer { .. } => put!(self, "null"),
            Type::Token => put!(self, "none"),
            Type::Vector { element, .. } if self.has(Syntax::NullSplats) && types.address_space(element).is_some() => {
                put!(self, "splat (", element, " null)")
            }
            _ => put!(self, "zeroinitializer"),
        }
    }

    pub fn number(&mut self, ty: TypeId, words: &[u64]) {
        match self.module.types[ty] {
            Type::Int(1) => put!(self, if words == [0] { "false" } else { "true" }),
            Type::Int(bits) | Type::Byte(bits) => put!(self, Signed { bits, words }),
            Type::Float(kind) => {
                let bits = words.iter().take(2).rev().fold(0, |bits, &word| bits << 64 | u128::from(word));
                put!(self, float::spell(kind, bits, self.release).as_str());
            }
            Type::Vector { element, .. } if words.iter().any(|&word| word != 0) => {
                put!(self, "splat (", Lane(element, words), ")")
            }
            _ => put!(self, "zeroinitializer"),
        }
    }

    fn data(&mut self, ty: TypeId, data: &[u8]) {
        let (module, is_vector) = (self.module, self.module.types.lanes(ty).is_some());
        let element = module.types.member(ty, 0).unwrap_or(TypeId::I8);
        let first = module.unpack(ty, data).next().unwrap_or(0);
        if !is_vector && module.types.number_bits(element) == Some(8) {
            put!(self, "c", Quoted(data));
        } else if is_vector && self.has(Syntax::PrintsSplats) && module.unpack(ty, data).all(|bits| bits == first) {
            self.number(ty, &[first]);
        } else {
            self.aggregate(ty, module.unpack(ty, data).map(|bits| Lane(element, [bits])));
        }
    }

    /// The number that fills a vector, in releases that print it as a splat.
    fn splat_lane(&self, vector: &Constant) -> Option<Value> {
        let module = self.module;
        module.types.lanes(vector.ty).filter(|_| self.has(Syntax::PrintsSplats))?;
        let lane = match (&vector.kind, &vector.operands[..]) {
            (ConstantKind::Aggregate, [first, rest @ ..]) if rest.iter().all(|other| other == first) => *first,
            (ConstantKind::Expr { op: Op::ShuffleVector, .. }, &[source, _, mask]) if module.is_zero(mask) => {
                match module.constants.get(source)? {
                    Constant { kind: ConstantKind::Expr { op: Op::InsertElement, .. }, operands, .. } => {
                        module.is_zero(operands[2]).then_some(operands[1])?
                    }
                    _ => return None,
                }
            }
            _ => return None,
        };
        number_words(module.constants.get(lane)?).map(|_| lane)
    }

    fn aggregate(&mut self, ty: TypeId, members: impl ExactSizeIterator<Item = impl Piece>) {
        let types = &self.module.types;
        let (open, close) = match types[ty] {
            Type::Array { .. } => ("[", "]"),
            Type::Vector { .. } => ("<", ">"),
            _ if types.struct_body(ty).is_some_and(|body| body.packed) => ("<{ ", " }>"),
            _ => ("{ ", " }"),
        };
        put!(self, open);
        self.list(members);
        put!(self, close);
    }

    fn expression(&mut self, constant: &Constant, op: &Op, flags: Flags, in_range: Option<&InRange>) {
        put!(self, op.keyword(), flags);
        match (op, in_range) {
            (Op::Cmp(predicate), _) => put!(self, " ", predicate.keyword()),
            (_, Some(&InRange::Offsets { start, end, .. })) => put!(self, " inrange(", start, ", ", end, ")"),
            _ => {}
        }
        put!(self, " (");
        if let (&Op::Gep { source }, true) = (op, self.has(Syntax::ExplicitTypes)) {
            put!(self, source, ", ");
        }
        self.separated(", ", constant.operands.iter().enumerate(), |writer, (position, &operand)| match in_range {
            Some(&InRange::Index(index)) if index as usize + 1 == position => put!(writer, "inrange ", Typed(operand)),
            _ if *op == Op::ShuffleVector && position == 2 => writer.shuffle_mask(operand),
            _ => put!(writer, Typed(operand)),
        });
        put!(self, matches!(op, Op::Cast(_)).then_some((" to ", constant.ty)), ")");
    }

    pub fn shuffle_mask(&mut self, mask: Value) {
        let module = self.module;
        let Some(constant) = module.constants.get(mask).filter(|_| self.has(Syntax::MasksApart)) else {
            return put!(self, Typed(mask));
        };
        let unknown = if self.has(Syntax::PoisonInMasks) { "poison" } else { "undef" };
        let lane = |index: Option<u64>| ("i32 ", index, index.is_none().then_some(unknown));
        put!(self, constant.ty, " ");
        match &constant.kind {
            ConstantKind::Data(data) => {
                self.aggregate(constant.ty, module.unpack(constant.ty, data).map(Some).map(lane))
            }
            ConstantKind::Aggregate if constant.operands.iter().any(|&index| module.as_u64(index).is_some()) => {
                self.aggregate(constant.ty, constant.operands.iter().map(|&index| lane(module.as_u64(index))))
            }
            ConstantKind::Undef | ConstantKind::Poison | ConstantKind::Aggregate => put!(self, unknown),
            _ => put!(self, mask),
        }
    }

    fn inline_asm(&mut self, asm: &InlineAsm) {
        put!(self, "asm ", asm.side_effects.then_some("sideeffect "), asm.align_stack.then_some("alignstack "));
        put!(self, asm.intel_dialect.then_some("inteldialect "), asm.unwinds.then_some("unwind "));
        put!(self, Quoted(&asm.text), ", ", Quoted(&asm.constraints));
    }
}

/// A number after its type.
struct Lane<Words>(TypeId, Words);

impl<Words: AsRef<[u64]>> Piece for Lane<Words> {
    fn put(self, writer: &mut Writer<'_>) {
        put!(writer, self.0, " ");
        writer.number(self.0, self.1.as_ref());
    }
}
