//! x86-64 keeps `fp128` in a vector register only with MMX, and then its back end fails on much that touches one.

use std::ops::Range;

use llconv_ir::{
    Access, Align, Attribute, Body, Builder, Edit, GlobalId, IdSet, InstId, Module, Op, Place, TypeId, Value, limits,
};

use super::REGISTERS;
use crate::build::members::{is_aggregate, leaves, select_lane};
use crate::build::numbers::Numbers;
use crate::build::replacements::replace;
use crate::build::slots::shared_slot;
use crate::facts::back_ends::BackEndFeature;
use crate::{Context, Ops, Refusal};

const REGISTER_BYTES: u64 = 16;

pub(super) fn run(cx: &mut Context<'_>, fp128: TypeId) -> Result<(), Refusal> {
    cx.module.defined_functions().into_iter().for_each(|function| enable_mmx(cx, function));
    scalarize(cx, fp128)?;
    Moves::new(cx, fp128).rewrite(cx)
}

/// Every function gets it, so that each may still be inlined into any other.
fn enable_mmx(cx: &mut Context<'_>, id: GlobalId) {
    const KEY: &[u8] = b"target-features";
    let Module { globals, attributes, .. } = &mut *cx.module;
    let Some(function) = globals[id].function_mut() else { return };
    let old = attributes.find_string(attributes[function.attributes].get(Place::Function), KEY).unwrap_or_default();
    let mut features: Vec<&[u8]> = old.split(|&byte| byte == b',').collect();
    // Without SSE, newer releases have no vector registers for it either.
    if features.iter().any(|feature| matches!(*feature, b"+mmx" | b"-sse" | b"+soft-float")) {
        return;
    }
    features.retain(|feature| !matches!(*feature, b"" | b"-mmx"));
    features.push(b"+mmx");
    let new = Attribute::string(KEY, &features.join(&b','));
    function.attributes = attributes.edit(function.attributes, Place::Function, |set| {
        set.retain(|attribute| !matches!(attribute, Attribute::String { key, .. } if **key == *KEY));
        set.push(new);
    });
    cx.log.applied(&REGISTERS);
}

/// These back ends crash or never end on vectors of it.
fn scalarize(cx: &mut Context<'_>, fp128: TypeId) -> Result<(), Refusal> {
    let ops = Ops::BINARY | Ops::CMP | Ops::SELECT | Ops::FNEG | Ops::OTHER_CAST | Ops::ELEMENT;
    let is_wanted = |module: &Module, body: &Body, id: InstId| {
        let Some(&last) = body.operands(id).last().filter(|_| Ops::of(&body[id].op).intersects(ops)) else {
            return false;
        };
        let (types, operand, result) = (&module.types, module.type_in(body, last), body[id].ty);
        match body[id].op {
            Op::ExtractElement | Op::InsertElement => !last.is_constant() && types.scalar(result) == fp128,
            _ => types.lanes(result).is_some() && [operand, result].iter().any(|&ty| types.scalar(ty) == fp128),
        }
    };
    cx.rewrite_where(ops, is_wanted, |b, log, id| {
        let (op, ty, operands) = (b.body[id].op, b.body[id].ty, b.body.operands(id).to_vec());
        let scalar = b.module.types.scalar(ty);
        let result = match op {
            Op::ExtractElement | Op::InsertElement => select_lane(b, id),
            _ => b.by_lanes(ty, &operands, |b, lanes| Some(b.emit(op, scalar, lanes).into())),
        };
        Ok(result.map_or(Edit::Keep, |result| replace(b, log, id, result)))
    })
}

/// Loads, stores and casts of bits. The back end never ends if those of an `fp128` come from a vector or go to one,
/// and it looks through any cast on the way. It does not look through a volatile access.
struct Moves {
    fp128: TypeId,
    /// Whether every access takes it for aligned.
    needs_alignment: bool,
    /// Whether a lane must pass through memory to become a float.
    has_integer_lanes: bool,
    /// The vectors and aggregates that are moved member by member.
    split: IdSet<TypeId>,
}

fn on_stack() -> Access {
    Access { volatile: true, ..Access::plain(Align::from_bytes(REGISTER_BYTES)) }
}

/// Its address escapes, or the optimiser would give all accesses one type and bring the casts back.
fn opaque_slot(b: &mut Builder<'_>, ty: TypeId) -> Value {
    let known = b.prologue().len();
    let slot = shared_slot(b, ty, 0);
    if b.prologue().len() > known {
        b.store(slot, slot, on_stack());
    }
    slot
}

impl Moves {
    fn new(cx: &Context<'_>, fp128: TypeId) -> Moves {
        let (types, needs_alignment) = (&cx.module.types, !cx.lacks(BackEndFeature::X86Fp128NeedsAlignment));
        let is_vector = |ty: TypeId| {
            types.scalar(ty) == fp128 && types.lane_count(ty).is_some_and(|count| count <= limits::PACKED_LANES)
        };
        let holds = |ty: TypeId| leaves(types, ty).into_iter().flatten().any(|leaf| types.scalar(leaf.ty) == fp128);
        let is_split = |&ty: &TypeId| is_vector(ty) || (needs_alignment && is_aggregate(types, ty) && holds(ty));
        let has_integer_lanes = !cx.lacks(BackEndFeature::X86Fp128LanesAreIntegers);
        Moves { fp128, needs_alignment, has_integer_lanes, split: types.ids().filter(is_split).collect() }
    }

    fn rewrite(&self, cx: &mut Context<'_>) -> Result<(), Refusal> {
        let ops = Ops::BITCAST | Ops::LOAD | Ops::STORE | Ops::ELEMENT;
        let is_wanted = |module: &Module, body: &Body, id: InstId| {
            let (result, operand) = (body[id].ty, || module.type_in(body, body.operands(id)[0]));
            let is_split = |ty: TypeId| self.split.contains(&ty);
            Ops::of(&body[id].op).intersects(ops)
                && match body[id].op {
                    Op::ExtractElement | Op::InsertElement => self.has_integer_lanes && result == self.fp128,
                    Op::Load(access) => is_split(result) || self.is_unaligned(result, access),
                    Op::Store(access) => is_split(operand()) || self.is_unaligned(operand(), access),
                    _ => result != operand() && [result, operand()].iter().any(|&ty| ty == self.fp128 || is_split(ty)),
                }
        };
        cx.rewrite_where(ops, is_wanted, |b, log, id| {
            log.applied(&REGISTERS);
            let (first, ty) = (b.operand(id, 0), b.body[id].ty);
            let result = match b.body[id].op {
                Op::Load(access) => self.load(b, ty, first, access),
                Op::Store(access) => {
                    self.store(b, first, b.operand(id, 1), access);
                    first
                }
                Op::ExtractElement => {
                    let count = b.lane_count(b.type_of(first)).unwrap_or(0);
                    let lane = b.module.as_u64(b.operand(id, 1)).filter(|&lane| lane < count.into());
                    let Some(lane) = lane else { return Ok(Edit::Keep) };
                    self.lanes(b, first, lane as u32..lane as u32 + 1)[0]
                }
                _ => self.through_stack(b, first, ty),
            };
            Ok(replace(b, log, id, result))
        })
    }

    fn is_unaligned(&self, ty: TypeId, access: Access) -> bool {
        ty == self.fp128 && self.needs_alignment && access.align.is_some_and(|align| align.bytes() < REGISTER_BYTES)
    }

    fn through_stack(&self, b: &mut Builder<'_>, value: Value, ty: TypeId) -> Value {
        let floats = if b.module.types.scalar(ty) == self.fp128 { ty } else { b.type_of(value) };
        let slot = opaque_slot(b, floats);
        self.store(b, value, slot, on_stack());
        self.load(b, ty, slot, on_stack())
    }

    fn lanes(&self, b: &mut Builder<'_>, vector: Value, wanted: Range<u32>) -> Vec<Value> {
        if !self.has_integer_lanes || vector.is_constant() {
            return wanted.map(|lane| b.lane(vector, lane)).collect();
        }
        let slot = opaque_slot(b, b.type_of(vector));
        b.store(vector, slot, on_stack());
        let load = |lane: u32| {
            let position = b.module.int(TypeId::I32, lane.into());
            let address = b.gep(self.fp128, slot, &[position]);
            b.load(self.fp128, address, on_stack())
        };
        wanted.map(load).collect()
    }

    /// The type, address and access of each member of what is split.
    fn members(&self, b: &mut Builder<'_>, ty: TypeId, address: Value, access: Access) -> Vec<(TypeId, Value, Access)> {
        let lanes = b.lane_count(ty);
        let count = lanes.map(u64::from).or(b.module.types.member_count(ty)).unwrap_or(0);
        let align =
            if lanes.is_some() { access.align.min(Align::from_bytes(REGISTER_BYTES)) } else { Some(Align::ONE) };
        let member = |index: u64| {
            let [zero, position] = [0, index as i64].map(|number| b.module.int(TypeId::I32, number));
            let (member, address) = match lanes {
                Some(_) => (self.fp128, b.gep(self.fp128, address, &[position])),
                None => (b.module.types.member(ty, index)?, b.gep(ty, address, &[zero, position])),
            };
            Some((member, address, Access { align, ..access }))
        };
        (0..count).filter_map(member).collect()
    }

    fn load(&self, b: &mut Builder<'_>, ty: TypeId, address: Value, access: Access) -> Value {
        if self.is_unaligned(ty, access) {
            let int = b.ints_like(ty, 128);
            let bits = b.load(int, address, access);
            return self.through_stack(b, bits, ty);
        }
        if !self.split.contains(&ty) {
            return b.load(ty, address, access);
        }
        let members = self.members(b, ty, address, access);
        let values: Vec<Value> = members.into_iter().map(|(ty, at, access)| self.load(b, ty, at, access)).collect();
        if b.lane_count(ty).is_some() { b.build_vector(ty, &values) } else { b.build_aggregate(ty, &values) }
    }

    fn store(&self, b: &mut Builder<'_>, mut value: Value, address: Value, access: Access) {
        let ty = b.type_of(value);
        if self.is_unaligned(ty, access) {
            let int = b.ints_like(ty, 128);
            value = self.through_stack(b, value, int);
        }
        if !self.split.contains(&ty) {
            b.store(value, address, access);
            return;
        }
        let lanes = b.lane_count(ty).map(|count| self.lanes(b, value, 0..count));
        for ((_, at, access), index) in self.members(b, ty, address, access).into_iter().zip(0..) {
            let member = lanes.as_ref().map_or_else(|| b.extract_value(value, index), |lanes| lanes[index as usize]);
            self.store(b, member, at, access);
        }
    }
}
