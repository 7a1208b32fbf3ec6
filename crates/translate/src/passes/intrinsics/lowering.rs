//! What expansions are written with. They use the newest names and arguments, and may call other intrinsics.

use std::ops::{Deref, DerefMut};

use llconv_ir::intrinsics::Pattern;
use llconv_ir::{
    Align, AppendOnly, BlockId, Builder, Flags, InstId, Lanes, Op, Release, Type, TypeId, Types, Value, limits,
};
use smallvec::SmallVec;

use super::history::{self, Arguments};
use super::support::Support;
use crate::Log;

/// The name and type with which `release` declares an intrinsic for such arguments, give or take pointees and widths.
pub(super) fn declaration_for(
    module: &mut AppendOnly,
    base: &str,
    result: TypeId,
    params: &[TypeId],
    release: Release,
) -> Option<(Vec<u8>, TypeId)> {
    let (is_opaque, types) = (!module.typed_pointers, module.types_mut());
    history::in_release(base, release).find_map(|intrinsic| {
        let signature = intrinsic.signature();
        let mut params = params.to_vec();
        if signature.vararg {
            params.truncate(signature.params.len());
        }
        for (param, wanted) in params.iter_mut().zip(&signature.params).filter(|_| RESIZED.contains(&base)) {
            if let Pattern::Leaf(int @ Type::Int(_)) = &wanted.pattern {
                *param = types.intern(int.clone());
            }
        }
        let loose = types.function(result, &params, signature.vararg);
        if base.starts_with("x86.") && !intrinsic.is_overloaded() {
            let exact = intrinsic.function_type(types, &[], is_opaque)?;
            return is_alike(types, loose, exact).then(|| (intrinsic.base_name().into(), exact));
        }
        let overloads = intrinsic.overloads_ignoring_pointees(types, loose)?;
        let fits = intrinsic.overloads(types, loose).is_some();
        let ty = if fits { loose } else { intrinsic.function_type(types, &overloads, is_opaque)? };
        // Names get their pointees when pointers do.
        let spelled_by = if is_opaque { release.max(Release::V15) } else { release };
        let spelling = llconv_ir::intrinsics::by_base_name(intrinsic.base_name(), spelled_by);
        let mut name =
            intrinsic.mangled_name(types, &overloads).or_else(|| spelling?.mangled_name(types, &overloads))?;
        if intrinsic.takes_serial_number(types, &overloads) {
            name.extend(b".0");
        }
        Some((name, ty))
    })
}

/// Many x86 intrinsics changed only the lanes of a vector, or the width of an immediate.
fn is_alike(types: &Types, a: TypeId, b: TypeId) -> bool {
    let size = |ty: TypeId| match types[ty] {
        Type::X86Mmx => Some(64),
        _ => Some(u64::from(types.lanes(ty)?.count) * u64::from(types.number_bits(types.scalar(ty))?)),
    };
    let is_immediate = |ty: TypeId| matches!(ty, TypeId::I8 | TypeId::I32);
    let fits = |(position, (a, b)): (usize, (TypeId, TypeId))| {
        a == b
            || (size(a).is_some() && size(a) == size(b))
            || (position > 0 && is_immediate(a) && is_immediate(b))
            || (types.address_space(a).is_some() && types.address_space(a) == types.address_space(b))
    };
    types[a].children().count() == types[b].children().count()
        && types[a].children().zip(types[b].children()).enumerate().all(fits)
}

/// Intrinsics with a signed or small argument whose width changed.
const RESIZED: [&str; 3] = ["powi", "xray.customevent", "xray.typedevent"];

/// An immediate must stay a constant.
fn resized(b: &mut Builder<'_>, argument: Value, ty: TypeId) -> Value {
    match b.module.as_i64(argument).filter(|_| b.type_of(argument) != ty) {
        Some(number) if b.type_of(argument) == TypeId::I8 => b.module.int(ty, number & 0xff),
        Some(number) => b.module.int(ty, number),
        None => b.resize(argument, ty, true),
    }
}

/// Casts arguments to the types of the parameters. Returns the type of the result.
pub(super) fn fit_arguments(b: &mut Builder<'_>, function_type: TypeId, arguments: &mut [Value]) -> TypeId {
    let mut types = b.module.types[function_type].children().collect::<SmallVec<[TypeId; 8]>>().into_iter();
    let result = types.next().unwrap_or_default();
    for (argument, ty) in arguments.iter_mut().zip(types) {
        *argument =
            if b.module.types.int_bits(ty).is_some() { resized(b, *argument, ty) } else { b.bitcast(*argument, ty) };
    }
    result
}

/// Each expansion gives the call's value, anything for `void`, or None if it cannot be done.
pub(super) struct Lowering<'a, 'b> {
    b: &'a mut Builder<'b>,
    pub(super) log: &'a mut Log,
    pub(super) support: &'a Support,
    /// Those of the call being expanded.
    pub(super) flags: Flags,
    pub(super) alignment: Align,
}

impl<'b> Deref for Lowering<'_, 'b> {
    type Target = Builder<'b>;

    fn deref(&self) -> &Builder<'b> {
        self.b
    }
}

impl<'b> DerefMut for Lowering<'_, 'b> {
    fn deref_mut(&mut self) -> &mut Builder<'b> {
        self.b
    }
}

impl<'a, 'b> Lowering<'a, 'b> {
    pub(super) fn new(
        b: &'a mut Builder<'b>,
        log: &'a mut Log,
        support: &'a Support,
        call: InstId,
        arguments: &Arguments,
    ) -> Self {
        let is_pointer = |&position: &usize| {
            let types = &b.module.types;
            types.address_space(types.scalar(b.type_of(arguments.values[position]))).is_some()
        };
        let alignments =
            (0..arguments.values.len()).filter(is_pointer).map(|at| arguments.alignment(b.module, at).unwrap_or(1));
        let alignment = alignments.min().and_then(Align::from_bytes).unwrap_or(Align::ONE);
        Lowering { flags: b.body[call].flags, alignment, b, log, support }
    }

    pub(super) fn expand(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        let types = &self.module.types;
        let is_huge = |ty: TypeId| {
            types.lanes(ty).is_some_and(|lanes| lanes.count > limits::EXPANDED_WIDTH)
                || types.number_bits(types.scalar(ty)).is_some_and(|bits| bits > limits::EXPANDED_WIDTH)
        };
        if is_huge(ty) || arguments.iter().any(|&argument| is_huge(self.type_of(argument))) {
            return None;
        }
        let families =
            [Self::hint, Self::integer, Self::float, Self::vector, Self::memory, Self::predicated, Self::of_target];
        families.into_iter().find_map(|family| family(self, name, ty, arguments))
    }

    /// Calls an intrinsic, or expands it if the target needs that.
    pub(super) fn intrinsic(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        let params: Vec<TypeId> = arguments.iter().map(|&argument| self.type_of(argument)).collect();
        match self.support.must_expand(&self.module.types, name, ty, &params) {
            true => self.expand(name, ty, arguments).or_else(|| self.native(name, ty, arguments)),
            false => self.native(name, ty, arguments).or_else(|| self.expand(name, ty, arguments)),
        }
    }

    /// As [`Lowering::intrinsic`], with the type of the first argument for a result.
    pub(super) fn like_first(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        self.intrinsic(name, self.type_of(*arguments.first()?), arguments)
    }

    pub(super) fn native(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        let (mut arguments, target) = (Arguments::plain(arguments.iter().copied()), self.support.target);
        if !history::survives(self.module, name, Release::LATEST, target, &arguments) {
            return None;
        }
        history::reshape(self.module, name, Release::LATEST, target, &mut arguments);
        let params: Vec<TypeId> = arguments.values.iter().map(|&argument| self.type_of(argument)).collect();
        let (name, function_type) = declaration_for(self.module, name, ty, &params, target)?;
        let callee = self.module.declare_intrinsic(&name, function_type);
        fit_arguments(self, function_type, &mut arguments.values);
        let call = self.call(function_type, callee.into(), &arguments.values);
        Some(self.bitcast(call.into(), ty))
    }

    /// The width of a number, or of each in a vector.
    pub(super) fn bits(&self, ty: TypeId) -> u32 {
        self.module.types.number_bits(self.module.types.scalar(ty)).unwrap_or(1)
    }

    pub(super) fn ints_like(&mut self, ty: TypeId, bits: u32) -> TypeId {
        let int = self.module.types_mut().int(bits);
        self.shaped_like(ty, int)
    }

    /// A number whose bits `is_set` picks, in each lane.
    pub(super) fn pattern(&mut self, ty: TypeId, is_set: impl Fn(u32) -> bool) -> Value {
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

    /// None for a scalar or a scalable vector.
    pub(super) fn lane_count(&self, ty: TypeId) -> Option<u32> {
        self.module.types.lanes(ty).filter(|lanes| !lanes.scalable).map(|lanes| lanes.count)
    }

    pub(super) fn lanes_of(&mut self, vector: Value) -> Option<Vec<Value>> {
        Some((0..self.lane_count(self.type_of(vector))?).map(|lane| self.lane(vector, lane)).collect())
    }

    /// A scalar stands for itself in every lane.
    pub(super) fn lane(&mut self, value: Value, lane: u32) -> Value {
        if self.module.types.lanes(self.type_of(value)).is_none() {
            return value;
        }
        self.module.member(value, lane.into()).unwrap_or_else(|| self.extract_element(value, lane))
    }

    pub(super) fn build_vector(&mut self, ty: TypeId, lanes: &[Value]) -> Value {
        let empty = self.module.undef(ty);
        lanes.iter().zip(0..).fold(empty, |vector, (&element, lane)| self.insert_element(vector, element, lane))
    }

    /// Calls the intrinsic on each lane.
    pub(super) fn scalarize(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        let (count, scalar) = (self.lane_count(ty)?, self.module.types.scalar(ty));
        let results = (0..count).map(|lane| {
            let arguments: Vec<Value> = arguments.iter().map(|&argument| self.lane(argument, lane)).collect();
            self.intrinsic(name, scalar, &arguments)
        });
        let results: Vec<Value> = results.collect::<Option<_>>()?;
        Some(self.build_vector(ty, &results))
    }

    pub(super) fn shuffle(&mut self, first: Value, second: Value, picks: impl Iterator<Item = u32>) -> Value {
        let picks: Vec<Value> = picks.map(|pick| self.module.int(TypeId::I32, pick.into())).collect();
        let (lanes, scalar) =
            (Some(Lanes { count: picks.len() as u32, scalable: false }), self.module.types.scalar(self.type_of(first)));
        let [mask_type, ty] = [TypeId::I32, scalar].map(|scalar| self.module.types_mut().with_lanes(scalar, lanes));
        let mask = self.module.aggregate(mask_type, &picks);
        self.emit(Op::ShuffleVector, ty, &[first, second, mask]).into()
    }

    /// Emits `then` so that it runs only if the condition holds. Returns its value and the two blocks that lead on.
    pub(super) fn when(&mut self, condition: Value, then: impl FnOnce(&mut Self) -> Value) -> (Value, [BlockId; 2]) {
        let (before, taken, after) = (self.block(), self.new_block(), self.new_block());
        self.br_if(condition, taken, after);
        self.enter(taken);
        let value = then(self);
        let taken = self.block();
        self.br(after);
        self.enter(after);
        (value, [taken, before])
    }

    /// Calls a function of the C library, out of whose way a local function of that name is moved.
    /// None within that very function, which would call itself for ever.
    pub(super) fn call_library(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        (self.support.consumer.note_library_call)(self.log, name);
        let caller = &self.module.globals[self.function];
        if caller.name() == name.as_bytes() && !caller.linkage.is_local() {
            return None;
        }
        let params: Vec<TypeId> = arguments.iter().map(|&argument| self.type_of(argument)).collect();
        let function_type = self.module.types_mut().function(ty, &params, false);
        let callee = self.module.declare_external(name.as_bytes(), function_type);
        Some(self.call(function_type, callee.into(), arguments).into())
    }
}
