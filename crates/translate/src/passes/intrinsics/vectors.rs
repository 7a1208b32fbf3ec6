//! Expansions of the intrinsics that reduce and rearrange vectors of fixed length.

use llconv_ir::BinaryOp::{self, *};
use llconv_ir::Predicate::*;
use llconv_ir::{Flags, Op, TypeId, Value};

use super::lowering::Lowering;
use crate::build::numbers::Numbers;
use crate::facts::intrinsics::IntrinsicFeature;

impl Lowering<'_, '_> {
    pub(super) fn vector(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        if let Some(operation) = name.strip_prefix("vector.reduce.") {
            let (&vector, start) = arguments.split_last()?;
            return self.reduce(operation, start.first().copied(), vector);
        }
        Some(match (name, arguments) {
            // Under these first names, a reduction that may reassociate ignored its first argument.
            ("experimental.vector.reduce.fadd" | "experimental.vector.reduce.fmul", &[start, vector]) => {
                let start = (!self.flags.contains(Flags::FAST)).then_some(start);
                self.reduce(name.rsplit('.').next()?, start, vector)?
            }
            ("vector.reverse", &[x]) => self.lane_count(ty).map(|count| self.shuffle(x, x, (0..count).rev()))?,
            ("vector.splice" | "vector.splice.left" | "vector.splice.right", &[x, y, offset]) => {
                self.splice(name, x, y, offset)?
            }
            ("vector.extract", &[x, start]) => {
                let (count, start) = (self.lane_count(ty)?, u32::try_from(self.module.as_u64(start)?).ok()?);
                let end = start.checked_add(count).filter(|&end| Some(end) <= self.lane_count(self.type_of(x)))?;
                self.shuffle(x, x, start..end)
            }
            ("vector.insert", &[x, part, start]) => {
                let start = u32::try_from(self.module.as_u64(start)?)
                    .ok()
                    .filter(|&start| Some(start) < self.lane_count(ty))?;
                self.lanes_of(part)?
                    .into_iter()
                    .zip(start..)
                    .fold(x, |x, (element, lane)| self.insert_element(x, element, lane))
            }
            ("stepvector", []) => self.steps(ty)?,
            ("get.active.lane.mask", &[base, limit]) => {
                let below = self.active_lanes(base, limit, ty)?;
                if self.era.has(IntrinsicFeature::LaneMaskTakesCount) {
                    below
                } else {
                    self.with_last_lane(below, base, limit)?
                }
            }
            ("experimental.cttz.elts", &[x, _]) => {
                let lanes = self.lanes_of(x)?;
                lanes.iter().enumerate().rev().fold(
                    self.module.int(ty, lanes.len() as i64),
                    |later, (lane, &element)| {
                        let (is_set, lane) = (self.cmp_with(Ne, element, 0), self.module.int(ty, lane as i64));
                        self.select(is_set, lane, later)
                    },
                )
            }
            ("experimental.vector.extract.last.active", &[x, mask, default]) => {
                let pairs = self.lanes_of(x)?.into_iter().zip(self.lanes_of(mask)?);
                pairs.fold(default, |earlier, (element, is_active)| self.select(is_active, element, earlier))
            }
            ("experimental.vector.compress", &[x, mask, rest]) => self.compress(x, mask, rest)?,
            ("vector.partial.reduce.add" | "vector.partial.reduce.fadd", &[sum, x]) => {
                let (count, op) = (self.lane_count(ty)?, if name.ends_with("fadd") { FAdd } else { Add });
                (0..self.lane_count(self.type_of(x))?.checked_div(count)?).fold(sum, |sum, part| {
                    let part = self.shuffle(x, x, part * count..(part + 1) * count);
                    self.binary(op, sum, part)
                })
            }
            ("masked.sdiv" | "masked.udiv" | "masked.srem" | "masked.urem", &[x, y, mask]) => {
                let (op, one) = (binary_named(name.strip_prefix("masked.")?)?, self.int_like(y, 1));
                let divisor = self.select(mask, y, one);
                self.binary(op, x, divisor)
            }
            _ if name.starts_with("vector.interleave") => self.interleave(arguments, ty)?,
            (_, &[x]) if name.starts_with("vector.deinterleave") => {
                let (count, ways) = (self.lane_count(self.type_of(x))?, self.module.types.member_count(ty)? as usize);
                let parts: Vec<Value> =
                    (0..ways as u32).map(|first| self.shuffle(x, x, (first..count).step_by(ways))).collect();
                self.build_aggregate(ty, &parts)
            }
            _ => return None,
        })
    }

    /// In the order of the lanes, which floats need.
    fn reduce(&mut self, operation: &str, start: Option<Value>, vector: Value) -> Option<Value> {
        let mut lanes = start.into_iter().chain(self.lanes_of(vector)?);
        let first = lanes.next()?;
        lanes.try_fold(first, |total, lane| self.combine(operation, total, lane))
    }

    /// One step of a reduction.
    pub(super) fn combine(&mut self, operation: &str, x: Value, y: Value) -> Option<Value> {
        match (binary_named(operation), operation) {
            (Some(op), _) => Some(self.binary(op, x, y)),
            (_, "fmax") => self.like_first("maxnum", &[x, y]),
            (_, "fmin") => self.like_first("minnum", &[x, y]),
            _ => self.like_first(operation.strip_prefix('f').unwrap_or(operation), &[x, y]),
        }
    }

    fn splice(&mut self, name: &str, x: Value, y: Value, offset: Value) -> Option<Value> {
        let (ty, amount) = (self.type_of(x), self.module.as_i64(offset)?);
        let signed = if name.ends_with("right") { -amount } else { amount };
        let is_from_end = signed < 0 || name.ends_with("right");
        if signed == 0 && is_from_end {
            return Some(y);
        }
        let (other, offset) = match name {
            "vector.splice" => (if is_from_end { "vector.splice.right" } else { "vector.splice.left" }, signed.abs()),
            _ => ("vector.splice", signed),
        };
        let offset = self.module.int(TypeId::I32, offset);
        let is_accepted = self.support.accepts(&self.module.types, other, ty, &[ty]);
        is_accepted.then(|| self.native(other, ty, &[x, y, offset])).flatten().or_else(|| {
            let count = self.lane_count(ty)?;
            let start = u32::try_from(if is_from_end { i64::from(count) + signed } else { signed })
                .ok()
                .filter(|&start| start <= count)?;
            Some(self.shuffle(x, y, start..start + count))
        })
    }

    fn steps(&mut self, ty: TypeId) -> Option<Value> {
        let scalar = self.module.types.scalar(ty);
        let steps: Vec<Value> = (0..self.lane_count(ty)?).map(|lane| self.module.int(scalar, lane.into())).collect();
        Some(self.module.aggregate(ty, &steps))
    }

    pub(super) fn active_lanes(&mut self, base: Value, limit: Value, ty: TypeId) -> Option<Value> {
        self.lane_count(ty)?;
        let left = self.like_first("usub.sat", &[limit, base])?;
        let bits = self.bits(self.type_of(left)).max(32);
        let int = self.module.types_mut().int(bits);
        let (left, ints) = (self.resize(left, int, false), self.shaped_like(ty, int));
        let (steps, left) = (self.steps(ints)?, self.splat(left, ints));
        Some(self.cmp(Ult, steps, left))
    }

    /// Also enables the lane whose index is `last`, which is the one after those that are enabled.
    fn with_last_lane(&mut self, mask: Value, base: Value, last: Value) -> Option<Value> {
        let (ty, has_any) = (self.type_of(mask), self.cmp(Ule, base, last));
        let (first, count) = (self.splat(has_any, ty), self.lane_count(ty)?);
        Some(self.shuffle(first, mask, [0].into_iter().chain(count..2 * count - 1)))
    }

    fn compress(&mut self, x: Value, mask: Value, rest: Value) -> Option<Value> {
        let (ty, mut result, mut next) = (self.type_of(x), rest, self.module.int(TypeId::I32, 0));
        for (element, is_active) in self.lanes_of(x)?.into_iter().zip(self.lanes_of(mask)?) {
            let inserted = self.emit(Op::InsertElement, ty, &[result, element, next]);
            let step = self.resize(is_active, TypeId::I32, false);
            (result, next) = (self.select(is_active, inserted.into(), result), self.binary(Add, next, step));
        }
        Some(result)
    }

    fn interleave(&mut self, parts: &[Value], ty: TypeId) -> Option<Value> {
        let (count, ways) = (self.lane_count(ty)?, parts.len() as u32);
        if let [x, y] = *parts {
            return Some(self.shuffle(x, y, (0..count).map(|lane| lane / 2 + lane % 2 * (count / 2))));
        }
        let lanes: Vec<Value> = (0..count).map(|lane| self.lane(parts[(lane % ways) as usize], lane / ways)).collect();
        Some(self.build_vector(ty, &lanes))
    }
}

pub(super) fn binary_named(name: &str) -> Option<BinaryOp> {
    BinaryOp::ALL.iter().copied().find(|op| op.keyword() == name)
}
