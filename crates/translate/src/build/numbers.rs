//! Shorthands for numbers and for vectors of them.

use llconv_ir::{BinaryOp, Builder, FloatKind, Predicate, TypeId, Types, Value, limits};

pub(crate) trait Numbers {
    /// The width of a number, or of each in a vector.
    fn bits(&self, ty: TypeId) -> u32;

    /// That of a float, or of each in a vector.
    fn kind(&self, ty: TypeId) -> Option<FloatKind>;

    fn ints_like(&mut self, ty: TypeId, bits: u32) -> TypeId;

    /// A number whose bits `is_set` picks, in each lane.
    fn pattern(&mut self, ty: TypeId, is_set: impl Fn(u32) -> bool) -> Value;

    /// The first value if the comparison holds, and else the second.
    fn pick(&mut self, predicate: Predicate, x: Value, y: Value) -> Value;

    fn negate_if(&mut self, condition: Value, x: Value) -> Value;

    /// None for a scalar or a scalable vector.
    fn lane_count(&self, ty: TypeId) -> Option<u32>;

    fn lanes_of(&mut self, vector: Value) -> Option<Vec<Value>>;

    /// A scalar stands for itself in every lane.
    fn lane(&mut self, value: Value, lane: u32) -> Value;

    fn build_vector(&mut self, ty: TypeId, lanes: &[Value]) -> Value;

    /// Computes a value of type `ty` from the operands, or each of its lanes from theirs.
    fn by_lanes(
        &mut self,
        ty: TypeId,
        operands: &[Value],
        compute: impl FnMut(&mut Self, &[Value]) -> Option<Value>,
    ) -> Option<Value>;
}

impl Numbers for Builder<'_> {
    fn bits(&self, ty: TypeId) -> u32 {
        self.module.types.number_bits(self.module.types.scalar(ty)).unwrap_or(1)
    }

    fn kind(&self, ty: TypeId) -> Option<FloatKind> {
        self.module.types.float_kind(self.module.types.scalar(ty))
    }

    fn ints_like(&mut self, ty: TypeId, bits: u32) -> TypeId {
        let int = self.module.types_mut().int(bits);
        self.shaped_like(ty, int)
    }

    fn pattern(&mut self, ty: TypeId, is_set: impl Fn(u32) -> bool) -> Value {
        let mut words = vec![0; self.bits(ty).div_ceil(64) as usize];
        (0..self.bits(ty)).filter(|&bit| is_set(bit)).for_each(|bit| words[bit as usize / 64] |= 1 << (bit % 64));
        let scalar = self.module.types.scalar(ty);
        let number = self.module.number(scalar, &words, false);
        match self.module.types.lanes(ty) {
            Some(lanes) if lanes.scalable => self.splat(number, ty),
            Some(lanes) => self.module.aggregate(ty, &vec![number; lanes.count as usize]),
            None => number,
        }
    }

    fn pick(&mut self, predicate: Predicate, x: Value, y: Value) -> Value {
        let takes_first = self.cmp(predicate, x, y);
        self.select(takes_first, x, y)
    }

    fn negate_if(&mut self, condition: Value, x: Value) -> Value {
        let zero = self.int_like(x, 0);
        let negated = self.binary(BinaryOp::Sub, zero, x);
        self.select(condition, negated, x)
    }

    fn lane_count(&self, ty: TypeId) -> Option<u32> {
        self.module.types.lane_count(ty)
    }

    fn lanes_of(&mut self, vector: Value) -> Option<Vec<Value>> {
        Some((0..self.lane_count(self.type_of(vector))?).map(|lane| self.lane(vector, lane)).collect())
    }

    fn lane(&mut self, value: Value, lane: u32) -> Value {
        if self.module.types.lanes(self.type_of(value)).is_none() {
            return value;
        }
        self.module.member(value, lane.into()).unwrap_or_else(|| self.extract_element(value, lane))
    }

    fn build_vector(&mut self, ty: TypeId, lanes: &[Value]) -> Value {
        let empty = self.module.undef(ty);
        lanes.iter().zip(0..).fold(empty, |vector, (&element, lane)| self.insert_element(vector, element, lane))
    }

    fn by_lanes(
        &mut self,
        ty: TypeId,
        operands: &[Value],
        mut compute: impl FnMut(&mut Self, &[Value]) -> Option<Value>,
    ) -> Option<Value> {
        if self.module.types.lanes(ty).is_none() {
            return compute(self, operands);
        }
        let results = (0..self.lane_count(ty).filter(|&count| count <= limits::EXPANDED_WIDTH)?).map(|lane| {
            let operands: Vec<Value> = operands.iter().map(|&operand| self.lane(operand, lane)).collect();
            compute(self, &operands)
        });
        let results: Vec<Value> = results.collect::<Option<_>>()?;
        Some(self.build_vector(ty, &results))
    }
}

/// Whether a type is small enough to be handled bit by bit and lane by lane.
pub(crate) fn is_expandable(types: &Types, ty: TypeId) -> bool {
    let (lanes, bits) = (types.lanes(ty).map(|lanes| lanes.count), types.number_bits(types.scalar(ty)));
    lanes.max(bits) <= Some(limits::EXPANDED_WIDTH)
}
