//! Puts 128-bit arguments on x86's stack where newer back ends do, with arguments that older ones place alike.

use llconv_ir::AttributeKind::{self, *};
use llconv_ir::{CallingConv, FloatKind, Layouts, Module, Payload, Place, Triple, Type, TypeId};

use super::signature::{Signature, Slot, Unbridged};
use crate::Route;
use crate::build::members::is_aggregate;
use crate::facts::conventions::{INTEGER_REGISTERS, VECTOR_REGISTERS, WideArguments};

const WIDE: Unbridged = Unbridged("`i128` or `fp128` on the stack");
const WIDE_BYTES: u64 = 16;

/// These have registers of their own, or slots that the caller has made.
const SPECIAL: [AttributeKind; 7] = [InReg, Nest, SwiftSelf, SwiftError, SwiftAsync, InAlloca, Preallocated];

/// What an argument needs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Word,
    /// An integer of two words on x86-64, or of four on 32-bit x86.
    Wide,
    /// A vector register, or else as many bytes with that alignment.
    Vector(u64),
    Memory {
        size: u64,
        align: u64,
    },
    Unknown,
}

pub(super) struct Arguments<'a> {
    pub(super) module: &'a Module,
    pub(super) layouts: &'a mut Layouts,
    pub(super) signature: &'a Signature,
    /// Those of the signature's parameters, as they travel.
    pub(super) types: &'a [TypeId],
}

impl Arguments<'_> {
    fn need(&mut self, position: usize) -> Need {
        let (types, attributes) = (&self.module.types, &self.module.attributes);
        let (ty, set) = (self.types[position], attributes[self.signature.attributes].get(Place::Param(position)));
        if SPECIAL.iter().any(|&kind| attributes.find(set, kind).is_some()) {
            return Need::Unknown;
        }
        if let Some(payload) = attributes.find(set, ByVal) {
            let pointee = if let Payload::Type(pointee) = *payload { Some(pointee) } else { types.pointee(ty) };
            let Some(layout) = pointee.and_then(|pointee| self.layouts.of(types, pointee)) else {
                return Need::Unknown;
            };
            let stated = if let Some(&Payload::Int(bytes)) = attributes.find(set, Align) { Some(bytes) } else { None };
            return Need::Memory { size: layout.size, align: stated.unwrap_or(layout.align.bytes()) };
        }
        match (&types[ty], self.layouts.of(types, ty)) {
            (Type::Int(..=64) | Type::Pointer { .. }, _) => Need::Word,
            (Type::Int(..=128), _) => Need::Wide,
            (Type::Float(FloatKind::X86Fp80), Some(layout)) => {
                Need::Memory { size: layout.size, align: layout.align.bytes() }
            }
            (Type::Float(_), Some(layout)) => Need::Vector(layout.size),
            (Type::Vector { .. }, Some(layout)) if layout.size == WIDE_BYTES => Need::Vector(WIDE_BYTES),
            _ => Need::Unknown,
        }
    }

    /// Whether it is an integer of more than 64 bits, or has one for a member.
    fn has_wide(&self, ty: TypeId) -> bool {
        let types = &self.module.types;
        let is_wide = |ty: TypeId| types.int_bits(ty) > Some(64);
        is_wide(ty) || (is_aggregate(types, ty) && types[ty].children().any(is_wide))
    }

    /// Whether the result goes through memory, by a first argument that the back end adds. None if that is in doubt.
    fn returns_in_memory(&mut self, register_bytes: u64) -> Option<bool> {
        let (types, result) = (&self.module.types, self.signature.result);
        let size = self.layouts.of(types, result).map_or(0, |layout| layout.size);
        match types[result] {
            Type::Int(_) => Some(size > register_bytes),
            _ if is_aggregate(types, result) => (size <= register_bytes).then_some(false),
            _ => Some(false),
        }
    }

    /// None if nothing moves.
    pub(super) fn on_x86_64(&mut self, route: Route, triple: Triple) -> Result<Option<Vec<Slot>>, Unbridged> {
        let convention = self.signature.convention;
        let is_for_windows =
            convention == CallingConv::WIN64 || (triple.is_windows() && convention != CallingConv::SYSV);
        let Some(last_wide) = self.types.iter().rposition(|&ty| self.has_wide(ty)).filter(|_| !is_for_windows) else {
            return Ok(None);
        };
        let in_memory = self.returns_in_memory(WIDE_BYTES);
        let words = |ty: &TypeId| match self.module.types[*ty] {
            Type::Float(_) | Type::Vector { .. } => 0,
            _ => self.layouts.of(&self.module.types, *ty).map_or(0, |layout| layout.size.div_ceil(8)),
        };
        let most_words =
            self.types[..=last_wide].iter().map(words).fold(u64::from(in_memory != Some(false)), u64::saturating_add);
        if most_words <= INTEGER_REGISTERS as u64 {
            return Ok(None);
        }
        let needs: Vec<Need> = (0..self.types.len()).map(|position| self.need(position)).collect();
        let is_plain = [CallingConv::C, CallingConv::FAST, CallingConv::COLD, CallingConv::SYSV].contains(&convention);
        let free = INTEGER_REGISTERS - usize::from(in_memory.filter(|_| is_plain).ok_or(WIDE)?);
        let (slots, moves) = place_on_x86_64(&needs, free, route).ok_or(WIDE)?;
        // `va_start` counts the registers that the fixed arguments take, padding too.
        let is_variadic_definition = self.signature.fixed.is_some() && !self.signature.is_call;
        match moves {
            false => Ok(None),
            true if route.target < route.source && !is_variadic_definition => Ok(Some(slots)),
            true => Err(WIDE),
        }
    }

    /// None if nothing moves.
    pub(super) fn on_i386(&mut self, route: Route) -> Result<Option<Vec<Slot>>, Unbridged> {
        let is_fp128 = |ty: TypeId| self.module.types.float_kind(ty) == Some(FloatKind::Fp128);
        let Some(last_wide) = self.types.iter().rposition(|&ty| self.has_wide(ty) || is_fp128(ty)) else {
            return Ok(None);
        };
        let in_memory = if is_fp128(self.signature.result) { Some(true) } else { self.returns_in_memory(8) };
        let mut offset = 4 * u64::from(in_memory.filter(|_| self.signature.convention == CallingConv::C).ok_or(WIDE)?);
        let mut slots = Vec::new();
        for position in 0..=last_wide {
            let (ty, types) = (self.types[position], &self.module.types);
            let size = match self.need(position) {
                Need::Wide | Need::Vector(WIDE_BYTES) if types.lanes(ty).is_none() => {
                    slots.extend(
                        (offset..offset.next_multiple_of(WIDE_BYTES)).step_by(4).map(|_| Slot::Padding(TypeId::I32)),
                    );
                    offset = 0;
                    WIDE_BYTES
                }
                Need::Word | Need::Vector(..WIDE_BYTES) => self.layouts.of(types, ty).ok_or(WIDE)?.size,
                Need::Memory { size, align: ..=4 } => size,
                _ => return Err(WIDE),
            };
            offset = (offset + (size % WIDE_BYTES).next_multiple_of(4)) % WIDE_BYTES;
            slots.push(Slot::Whole(position));
        }
        slots.extend((last_wide + 1..self.types.len()).map(Slot::Whole));
        match slots.len() > self.types.len() {
            false => Ok(None),
            true if route.target < route.source => Ok(Some(slots)),
            true => Err(WIDE),
        }
    }
}

/// The arguments as the newer of the two releases places them, and whether the older would place any elsewhere.
fn place_on_x86_64(needs: &[Need], mut free: usize, route: Route) -> Option<(Vec<Slot>, bool)> {
    let newer = route.source.max(route.target);
    let (mut slots, mut moves, mut hoisted) = (Vec::new(), false, None);
    // Only the offset within 16 bytes matters.
    let (mut vectors, mut offset) = (VECTOR_REGISTERS, 0u64);
    let push = |offset: u64, size: u64, align: u64| {
        (offset.next_multiple_of(align.max(1)) + (size % WIDE_BYTES).next_multiple_of(8)) % WIDE_BYTES
    };
    let last_wide = needs.iter().rposition(|&need| need == Need::Wide)?;
    for (position, &need) in needs.iter().enumerate() {
        match need {
            _ if hoisted == Some(position) => continue,
            _ if position > last_wide => {}
            Need::Word if free > 0 => free -= 1,
            Need::Word => offset = push(offset, 8, 8),
            Need::Vector(_) if vectors > 0 => vectors -= 1,
            Need::Vector(size) => offset = push(offset, size, size),
            Need::Memory { size, align } => offset = push(offset, size, align),
            Need::Wide if free > 1 => free -= 2,
            Need::Wide => {
                if std::mem::take(&mut free) == 1 {
                    let next =
                        (position..needs.len()).find(|&later| matches!(needs[later], Need::Word | Need::Unknown));
                    hoisted = next.filter(|_| newer.has(WideArguments::LeaveLastRegister));
                    if hoisted.is_some_and(|later| needs[later] == Need::Unknown) {
                        return None;
                    }
                    slots.push(hoisted.map_or(Slot::Padding(TypeId::I64), Slot::Whole));
                    moves |= hoisted.is_some() || route.crosses(WideArguments::Whole);
                }
                if std::mem::take(&mut offset) != 0 {
                    slots.push(Slot::Padding(TypeId::I64));
                    moves |= route.crosses(WideArguments::Whole);
                }
                slots.extend([Slot::Low(position), Slot::High(position)]);
                continue;
            }
            Need::Unknown => return None,
        }
        slots.push(Slot::Whole(position));
    }
    Some((slots, moves))
}
