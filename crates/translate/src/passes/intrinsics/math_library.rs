//! Floating-point intrinsics as calls to the C library.

use llconv_ir::Predicate::{Sgt, Slt};
use llconv_ir::{Access, CallingConv, CastOp, TypeId, Value};

use super::lowering::Lowering;
use crate::Context;
use crate::build::numbers::Numbers;
use crate::facts::back_ends::{has_c_library, int_type, math_prefix, math_suffix};
use crate::facts::intrinsics::{IN_MATH_LIBRARY, is_listed};
use crate::facts::opencl::builtin_for;

impl Lowering<'_, '_> {
    pub(super) fn math_function(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        let first = *arguments.first()?;
        let has_library = self.support.consumer().math_prefix().is_some() || has_c_library(self.support.triple);
        let is_plain = matches!(self.module.types.scalar(self.type_of(first)), TypeId::FLOAT | TypeId::DOUBLE);
        match name {
            _ if !is_listed(IN_MATH_LIBRARY, name) => None,
            _ if self.bits(self.type_of(first)) == 16 => self.as_float(name, ty, arguments),
            _ if !has_library && is_plain => {
                self.opencl_builtin(name, ty, arguments).or_else(|| self.without_library(name, ty, arguments))
            }
            "frexp" => self.split_exponent(first, ty),
            _ if self.module.types.lanes(ty).is_some() => self.scalarize(name, ty, arguments),
            // The C library lacks it, and so only a consumer's own library helps.
            "powi" if self.support.consumer().math_prefix().is_none() => None,
            _ => self.library(name, ty, arguments),
        }
    }

    /// As the C library has it, or else as the intrinsic.
    pub(super) fn library_function(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        let is_plain = self.bits(ty) > 16 && self.module.types.lanes(ty).is_none();
        let called = is_plain.then(|| self.library(name, ty, arguments)).flatten();
        called.or_else(|| self.intrinsic(name, ty, arguments))
    }

    /// Calls the intrinsic with `float` for a 16-bit float, and rounds the result.
    fn as_float(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        let small = self.type_of(arguments[0]);
        let floats = self.shaped_like(small, TypeId::FLOAT);
        let widened = arguments.iter().map(|&argument| match self.type_of(argument) == small {
            true => self.cast(CastOp::FpExt, argument, floats),
            false => argument,
        });
        let arguments: Vec<Value> = widened.collect();
        if name != "frexp" {
            let result = self.intrinsic(name, if ty == small { floats } else { ty }, &arguments)?;
            return Some(self.cast(CastOp::FpTrunc, result, ty));
        }
        let int = self.module.types.member(ty, 1)?;
        let pair_type = self.module.types_mut().tuple(&[floats, int]);
        let pair = self.intrinsic(name, pair_type, &arguments)?;
        let (fraction, exponent) = (self.extract_value(pair, 0), self.extract_value(pair, 1));
        let fraction = self.cast(CastOp::FpTrunc, fraction, small);
        Some(self.build_aggregate(ty, &[fraction, exponent]))
    }

    fn split_exponent(&mut self, x: Value, ty: TypeId) -> Option<Value> {
        let (float, int) = (self.type_of(x), self.module.types.member(ty, 1)?);
        let is_vector = self.module.types.lanes(float).is_some();
        let lanes = if is_vector { self.lanes_of(x)? } else { vec![x] };
        let c_int = int_type(self.support.triple);
        let (slot, mut fractions, mut exponents) = (self.stack_slot(c_int), Vec::new(), Vec::new());
        for lane in lanes {
            fractions.push(self.library("frexp", self.type_of(lane), &[lane, slot])?);
            let (exponent, scalar) = (self.load(c_int, slot, Access::plain(None)), self.module.types.scalar(int));
            exponents.push(self.resize(exponent, scalar, true));
        }
        let parts = [(float, fractions), (int, exponents)]
            .map(|(ty, lanes)| if is_vector { self.build_vector(ty, &lanes) } else { lanes[0] });
        Some(self.build_aggregate(ty, &parts))
    }

    fn opencl_builtin(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        (self.support.triple.is_spir() && self.module.types.lanes(ty).is_none()).then_some(())?;
        let arguments: Vec<Value> = arguments.iter().map(|&argument| self.clamp_to_int(argument)).collect();
        let params: Vec<TypeId> = arguments.iter().map(|&argument| self.type_of(argument)).collect();
        let call = self.call_library(&builtin_for(name, &params)?, ty, &arguments)?;
        let info = self.body[call.as_inst()?].op.call_mut()?;
        (info.convention, info.attributes) = (CallingConv::SPIR_FUNC, Default::default());
        Some(call)
    }

    /// The first argument's type picks the function.
    fn library(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        let (float, triple) = (self.type_of(arguments[0]), self.support.triple);
        let prefix =
            self.support.consumer().math_prefix().or(has_c_library(triple).then(|| math_prefix(name, triple)))?;
        let suffix = math_suffix(self.kind(float)?, triple);
        let arguments: Vec<Value> = arguments.iter().map(|&argument| self.clamp_to_int(argument)).collect();
        if ty == float {
            return self.call_library(&format!("{prefix}{name}{suffix}"), ty, &arguments);
        }
        // `long long` has the same width everywhere.
        let name = format!("{prefix}ll{}{suffix}", name.trim_start_matches('l'));
        self.call_library(&name, TypeId::I64, &arguments).map(|result| self.resize(result, ty, true))
    }

    /// An integer as the nearest `int`. Other values stay.
    pub(super) fn clamp_to_int(&mut self, mut value: Value) -> Value {
        let (ty, int) = (self.type_of(value), int_type(self.support.triple));
        let Some(bits) = self.module.types.int_bits(self.module.types.scalar(ty)) else { return value };
        if bits > self.bits(int) {
            let int_bits = self.bits(int);
            let (least, greatest) = self.bounds(ty, int_bits, true);
            value = self.pick(Slt, value, greatest);
            value = self.pick(Sgt, value, least);
        }
        let ints = self.shaped_like(ty, int);
        self.resize(value, ints, true)
    }
}

/// Gives the builtins that expansions have declared their convention, which the rewrite of a body cannot.
pub(super) fn declare_opencl_builtins(cx: &mut Context<'_>, first_new: usize) {
    for global in &mut cx.module.globals.all_mut()[first_new..] {
        if global.name().starts_with(b"_Z") {
            global.function_mut().into_iter().for_each(|function| function.convention = CallingConv::SPIR_FUNC);
        }
    }
}
