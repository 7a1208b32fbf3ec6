//! The types that an older back end passes where a newer one passes another, and the conversions to and from them.

use llconv_ir::{
    Access, Align, BinaryOp, Builder, CastOp, FloatKind, Lanes, Triple, Type, TypeId, Types, Value, limits,
};

use super::signature::Unbridged;
use crate::Route;
use crate::build::members::is_aggregate;
use crate::build::slots::shared_slot;
use crate::facts::back_ends::replaces_small_float;
use crate::facts::conventions::{Class, INTEGER_RESULTS, Passing, passing};

const REGISTER_BITS: u32 = 128;

/// With more members, back ends run out of registers for results at different points.
const MOST_MEMBERS: usize = 2;

pub(super) struct Carriers {
    /// Each class that the target would pass elsewhere, with the source's way if the target can be bridged to that.
    moved: Vec<(Class, Option<Passing>)>,
}

/// How one argument or result travels.
pub(super) struct Carrier {
    pub(super) ty: TypeId,
    own_type: TypeId,
    way: Way,
}

enum Way {
    Unchanged,
    As(Passing),
    ByMember(Vec<Carrier>),
    /// As the bytes that it has in memory.
    InMemory,
}

fn class_of(types: &Types, ty: TypeId) -> Option<Class> {
    Some(match (&types[types.scalar(ty)], types.lanes(ty).map(|lanes| (lanes.count, lanes.scalable))) {
        (_, Some((_, true))) => return None,
        (Type::Float(FloatKind::Half), None) => Class::Half,
        (Type::Float(FloatKind::Half), Some(_)) => Class::HalfVector,
        (Type::Float(FloatKind::BFloat), None) => Class::BFloat,
        (Type::Float(FloatKind::BFloat), Some(_)) => Class::BFloatVector,
        (Type::Float(FloatKind::Fp128), None) => Class::Fp128,
        (&Type::Int(bits @ (8 | 16 | 32)), Some((count @ (2 | 4 | 8), _))) if bits * count < REGISTER_BITS => {
            Class::ShortVector
        }
        (Type::Int(128), None) => Class::Int128,
        (Type::X86Mmx, _) => Class::Mmx,
        _ => return None,
    })
}

/// Each class with its name in a warning, and its float if that may be replaced by `i16`.
const CLASSES: [(Class, &str, Option<FloatKind>); 8] = [
    (Class::Half, "`half`", Some(FloatKind::Half)),
    (Class::BFloat, "`bfloat`", Some(FloatKind::BFloat)),
    (Class::HalfVector, "a vector of `half`", Some(FloatKind::Half)),
    (Class::BFloatVector, "a vector of `bfloat`", Some(FloatKind::BFloat)),
    (Class::Fp128, "`fp128`", None),
    (Class::Int128, "`i128`", None),
    (Class::ShortVector, "a short vector of integers", None),
    (Class::Mmx, "`x86_mmx`", None),
];

impl Carriers {
    pub(super) fn new(route: Route, triple: Triple) -> Carriers {
        let moved = |(class, _, float): (Class, &str, Option<FloatKind>)| {
            let (old, new) = (passing(class, triple, route.source), passing(class, triple, route.target));
            let is_replaced = float.is_some_and(|kind| replaces_small_float(kind, route, &triple));
            let has_moved = if is_replaced { old != Passing::Integer } else { old != new };
            // A newer back end is left alone: it follows the platform's convention, where the older one did not.
            (has_moved && route.source != route.target).then_some((class, (route.target < route.source).then_some(old)))
        };
        Carriers { moved: CLASSES.into_iter().filter_map(moved).collect() }
    }

    pub(super) fn moved_class(&self, types: &Types, ty: TypeId) -> Option<Class> {
        class_of(types, ty).filter(|&class| self.moved.iter().any(|moved| moved.0 == class))
    }

    pub(super) fn of(&self, types: &mut Types, own_type: TypeId, is_result: bool) -> Result<Carrier, Unbridged> {
        let unbridged = |class: Class| Unbridged(CLASSES[class as usize].1);
        let members: Vec<TypeId> = types[own_type].children().filter(|_| is_aggregate(types, own_type)).collect();
        if let Some(class) = members.iter().find_map(|&member| self.moved_class(types, member)) {
            let is_plain =
                types.struct_body(own_type).is_some() && members.iter().all(|&member| !is_aggregate(types, member));
            if !is_plain || members.len() > MOST_MEMBERS {
                return Err(unbridged(class));
            }
            let members =
                members.into_iter().map(|member| self.of(types, member, is_result)).collect::<Result<Vec<_>, _>>()?;
            let ty = types.tuple(&members.iter().map(|member| member.ty).collect::<Vec<_>>());
            return Ok(Carrier { ty, own_type, way: Way::ByMember(members) });
        }
        let Some(&(class, way)) = self.moved.iter().find(|moved| Some(moved.0) == class_of(types, own_type)) else {
            return Ok(Carrier::unchanged(own_type));
        };
        let way = way.map(|way| match way {
            Passing::IntegerOrVector if is_result => Passing::Vector,
            Passing::IntegerOrVector => Passing::Integer,
            way => way,
        });
        let carried = way.and_then(|way| Some((carrier_type(types, own_type, way)?, way)));
        carried.map(|(ty, way)| Carrier { ty, own_type, way: Way::As(way) }).ok_or(unbridged(class))
    }
}

fn carrier_type(types: &mut Types, ty: TypeId, way: Passing) -> Option<TypeId> {
    let (bits, count) = (types.number_bits(types.scalar(ty))?, types.lanes(ty).map(|lanes| lanes.count));
    Some(match way {
        Passing::Widened | Passing::FloatLow | Passing::FloatBoxed | Passing::FloatHigh => TypeId::FLOAT,
        Passing::Integer => types.int(bits),
        // A vector of one lane is passed as that lane, and back ends round other counts up in their own ways.
        Passing::Vector if count.is_none_or(|count| count > 1 && count.is_power_of_two()) => {
            let lane_bits = bits.min(64);
            let (lane, count) = (types.int(lane_bits), count.unwrap_or(1).max(REGISTER_BITS / lane_bits));
            types.with_lanes(lane, Some(Lanes { count, scalable: false }))
        }
        _ => return None,
    })
}

impl Carrier {
    pub(super) fn unchanged(ty: TypeId) -> Carrier {
        Carrier { ty, own_type: ty, way: Way::Unchanged }
    }

    /// For a result that goes through memory: words that do so too, with its size and alignment.
    pub(super) fn in_memory(types: &mut Types, own_type: TypeId, size: u64) -> Option<Carrier> {
        let fills = |&bytes: &u64| size.is_multiple_of(bytes) && size / bytes > INTEGER_RESULTS;
        let bytes = [8, 4, 2, 1].into_iter().find(fills).filter(|bytes| size / bytes <= limits::SPLIT_MEMBERS)?;
        let word = types.int(8 * bytes as u32);
        let members = [types.array(word, size / bytes), types.array(own_type, 0)];
        Some(Carrier { ty: types.tuple(&members), own_type, way: Way::InMemory })
    }

    fn through_stack(&self, b: &mut Builder<'_>, value: Value, ty: TypeId) -> Value {
        let (slot, access) = (shared_slot(b, self.ty, 0), Access::plain(Some(Align::ONE)));
        b.store(value, slot, access);
        b.load(ty, slot, access)
    }

    pub(super) fn is_unchanged(&self) -> bool {
        matches!(self.way, Way::Unchanged)
    }

    pub(super) fn own_type(&self) -> TypeId {
        self.own_type
    }

    /// The value as it travels.
    pub(super) fn wrap(&self, b: &mut Builder<'_>, value: Value) -> Value {
        let way = match &self.way {
            Way::Unchanged => return value,
            Way::ByMember(members) => return by_member(b, members, value, self.ty, Carrier::wrap),
            Way::InMemory => return self.through_stack(b, value, self.ty),
            Way::As(Passing::Widened) => return b.cast(CastOp::FpExt, value, self.ty),
            Way::As(way) => *way,
        };
        let bits = b.as_bits(value);
        let carried = match (way, b.module.types.lanes(self.own_type)) {
            (Passing::Vector, Some(_)) => with_lane_count(b, bits, self.ty),
            (Passing::Vector, None) => {
                let register = b.module.types_mut().int(REGISTER_BITS);
                b.resize(bits, register, false)
            }
            (Passing::Integer, _) => bits,
            _ => {
                let word = b.resize(bits, TypeId::I32, false);
                match way {
                    Passing::FloatBoxed => b.binary_with(BinaryOp::Or, word, -1 << 16),
                    Passing::FloatHigh => b.binary_with(BinaryOp::Shl, word, 16),
                    _ => word,
                }
            }
        };
        b.bitcast(carried, self.ty)
    }

    /// The value that has travelled.
    pub(super) fn unwrap(&self, b: &mut Builder<'_>, value: Value) -> Value {
        let way = match &self.way {
            Way::Unchanged => return value,
            Way::ByMember(members) => return by_member(b, members, value, self.own_type, Carrier::unwrap),
            Way::InMemory => return self.through_stack(b, value, self.own_type),
            Way::As(Passing::Widened) => return b.cast(CastOp::FpTrunc, value, self.own_type),
            Way::As(way) => *way,
        };
        let bits = b.module.types.number_bits(b.module.types.scalar(self.own_type)).unwrap_or(1);
        let lane = b.module.types_mut().int(bits);
        let ints = b.shaped_like(self.own_type, lane);
        let carried = match (way, b.module.types.lanes(self.own_type)) {
            (Passing::Vector, Some(_)) => with_lane_count(b, value, ints),
            (Passing::Vector, None) => {
                let register = b.module.types_mut().int(REGISTER_BITS);
                b.bitcast(value, register)
            }
            (Passing::FloatHigh, _) => {
                let word = b.as_bits(value);
                b.binary_with(BinaryOp::LShr, word, 16)
            }
            _ => b.as_bits(value),
        };
        let own = b.resize(carried, ints, false);
        b.bitcast(own, self.own_type)
    }
}

fn by_member(
    b: &mut Builder<'_>,
    members: &[Carrier],
    value: Value,
    ty: TypeId,
    convert: fn(&Carrier, &mut Builder<'_>, Value) -> Value,
) -> Value {
    let converted = |(member, index): (&Carrier, u32)| {
        let extracted = b.extract_value(value, index);
        convert(member, b, extracted)
    };
    let converted: Vec<Value> = members.iter().zip(0..).map(converted).collect();
    b.build_aggregate(ty, &converted)
}

/// The first lanes of a vector, or all of them followed by zeros.
fn with_lane_count(b: &mut Builder<'_>, vector: Value, ty: TypeId) -> Value {
    let old_type = b.type_of(vector);
    if old_type == ty {
        return vector;
    }
    let [old, new] = [old_type, ty].map(|ty| b.module.types.lanes(ty).map_or(1, |lanes| lanes.count));
    let zeros = b.module.zero(old_type);
    b.shuffle(vector, zeros, (0..new).map(|lane| lane.min(old)))
}
