//! Calls, of functions, of intrinsics and of inline assembly.

use smallvec::SmallVec;

use super::definitions::Position;
use super::function::FunctionVerifier;
use super::{Check, Verifier, require};
use crate::{
    Arena, AttributeKind, AttributeListId, CallInfo, CallParts, CallingConv, CastOp, ConstantKind, Global, GlobalId,
    InlineAsm, InstId, Module, Op, Place, Release, TailKind, TypeId, Value, ValueKind, intrinsics,
};

/// The attributes that decide where an argument is.
const PASSING: [AttributeKind; 9] = {
    use AttributeKind::*;
    [ByRef, ByVal, InAlloca, InReg, Preallocated, StructRet, SwiftAsync, SwiftError, SwiftSelf]
};

/// What is known of a global whose name starts with `llvm.`.
#[derive(Clone, Copy)]
pub(super) struct Intrinsic {
    /// LLVM checks its type only where it is called.
    callable: Check,
    /// Whether it can only be called: a function that the module's release defines, and from LLVM 13 most others.
    is_known: bool,
    /// A bit for each of the first parameters that the release marks `immarg`.
    immediates: u64,
    /// Whether the release or its declaration marks any.
    has_immediates: bool,
}

pub(super) fn survey(module: &Module) -> Arena<GlobalId, Option<Intrinsic>> {
    let mut callees = Arena::filled(module.globals.count(), None);
    for (id, global) in module.globals.iter().filter(|(_, global)| global.name().starts_with(b"llvm.")) {
        let fits_in = |release: Release| {
            intrinsics::lookup(global.name(), release)
                .map(|intrinsic| intrinsic.overloads_ignoring_pointees(&module.types, global.value_type).is_some())
        };
        // An older form is fine: assemblers upgrade those, and so does translation.
        let fits = global.function().is_none()
            || fits_in(module.release) != Some(false)
            || Release::ALL.iter().any(|&release| fits_in(release) == Some(true));
        // The table lacks the forms from before 2.7, and debug calls in those are only ever removed.
        let is_early_debug = module.release <= Release::V3_0 && global.name().starts_with(b"llvm.dbg.");
        let callable = require(
            fits || is_early_debug || intrinsics::target(global.name()).is_some(),
            "an intrinsic must be declared with its own signature",
        )
        .and_then(|()| constrained_cast(module, global));
        let known = intrinsics::lookup(global.name(), module.release).filter(|_| global.function().is_some());
        // A declaration in an older form has its parameters elsewhere.
        let signature = known.filter(|_| fits_in(module.release) == Some(true)).map(|known| known.signature());
        let params = signature.iter().flat_map(|signature| &signature.params).zip(0..u64::BITS);
        let immediates = params.map(|(param, index)| u64::from(param.immarg) << index).sum();
        // LLVM upgrades a retired one before it verifies.
        let is_retired = || Release::ALL.iter().any(|&release| release < module.release && fits_in(release).is_some());
        let is_known =
            known.is_some() || (module.release >= Release::V13 && global.function().is_some() && !is_retired());
        let own = global.function().into_iter().flat_map(|function| &module.attributes[function.attributes].params);
        let mut own = own.take(module.types.signature(global.value_type).map_or(0, |signature| signature.1.len()));
        let has_immediates =
            immediates != 0 || own.any(|&set| module.attributes.find(set, AttributeKind::ImmArg).is_some());
        callees[id] = Some(Intrinsic { callable, is_known, immediates, has_immediates });
    }
    callees
}

/// What its signature leaves open: that it has as many lanes as its operand, and which way the width changes.
fn constrained_cast(module: &Module, global: &Global) -> Check {
    let (types, name) = (&module.types, global.name().strip_prefix(b"llvm.experimental.constrained."));
    let (Some(name), Some((to, &[from, ..], _))) = (name, types.signature(global.value_type)) else { return Ok(()) };
    let bits = |ty: TypeId| types.number_bits(types.scalar(ty));
    let fits = match name.split(|&byte| byte == b'.').next() {
        Some(b"fpext") => bits(from) < bits(to),
        Some(b"fptrunc") => bits(from) > bits(to),
        _ => true,
    };
    require(fits && types.lanes(from) == types.lanes(to), "this cast cannot turn the one type into the other")
}

impl FunctionVerifier<'_> {
    pub(super) fn call(&mut self, id: InstId, position: Position) -> Check {
        let (verifier, inst) = (self.verifier, &self.body[id]);
        let types = &verifier.module.types;
        let (Some(info), Some(parts)) = (inst.op.call(), self.body.call_parts(id, types)) else {
            return Err("a call needs a callee");
        };
        let (result, params, vararg) = types.signature(info.function_type).ok_or("a call needs a function type")?;
        verifier.ty(info.function_type)?;
        require(result == inst.ty, "a call's result must have its function type's result type")?;
        require(
            parts.arguments.len() == params.len() || (vararg && parts.arguments.len() > params.len()),
            "a call must have as many arguments as its function type",
        )?;
        for (&argument, &expected) in parts.arguments.iter().zip(params) {
            if expected == TypeId::METADATA {
                self.metadata_use(argument)?;
            } else {
                require(self.type_of(argument) == expected, "each argument must have its parameter's type")?;
                self.plain_use(argument, position)?;
            }
        }
        parts.arguments[params.len()..]
            .iter()
            .try_for_each(|&argument| self.plain_use(argument, position).map(drop))?;
        for bundle in parts.bundles {
            let ValueKind::Bundle(group) = bundle.kind() else { continue };
            let mut values = self
                .body
                .group_operands(group)
                .iter()
                .filter(|operand| operand.as_metadata().is_none() && operand.as_global().is_none());
            values.try_for_each(|&operand| self.plain_use(operand, position).map(drop))?;
        }
        require(parts.targets.iter().all(|target| target.as_block().is_some()), "a branch must lead to a block")?;
        if vararg {
            let types: SmallVec<[TypeId; 8]> = parts.arguments.iter().map(|&argument| self.type_of(argument)).collect();
            verifier.attribute_list(info.attributes, result, &types)?;
        } else if info.attributes != AttributeListId::EMPTY
            && !verifier.is_known_to_suit(info.attributes, info.function_type)
            && self.scratch.checked_calls.insert((info.function_type, info.attributes))
        {
            verifier.attributes_of(info.attributes, info.function_type)?;
        }
        self.callee(info, &parts, position)?;
        match inst.op {
            Op::Invoke(_) => self.invoke_targets(parts.targets),
            Op::Call(_) if info.tail == Some(TailKind::MustTail) => self.must_tail(id, info, position),
            _ => Ok(()),
        }
    }

    #[inline]
    fn callee(&self, info: &CallInfo, parts: &CallParts<'_>, position: Position) -> Check {
        let (module, pointer) = (self.verifier.module, self.type_of(parts.callee));
        require(module.types.address_space(pointer).is_some(), "the callee must be a pointer")?;
        let agrees = module.types.pointee(pointer).is_none_or(|pointee| pointee == info.function_type);
        require(agrees, "the callee must point to the call's function type")?;
        if let Some(ConstantKind::InlineAsm(asm)) = module.constants.get(parts.callee).map(|constant| &constant.kind) {
            self.verifier.value(parts.callee)?;
            require(asm.function_type == info.function_type, "inline assembly must be called with its own type")?;
            return inline_asm(module, asm);
        }
        let Some(id) = parts.callee.as_global() else { return self.plain_use(parts.callee, position).map(drop) };
        let Some(intrinsic) = self.verifier.intrinsics[id] else { return Ok(()) };
        let Some(function) = module.globals[id].function() else { return Ok(()) };
        intrinsic.callable?;
        require(
            module.globals[id].value_type == info.function_type || !intrinsic.is_known,
            "an intrinsic must be called with its own type",
        )?;
        let is_immediate = |index: usize| {
            intrinsic.immediates.unbounded_shr(index as u32) & 1 == 1
                || module.attributes.has(function.attributes, Place::Param(index), AttributeKind::ImmArg)
        };
        let mut arguments = parts.arguments.iter().enumerate();
        let all_constant = !intrinsic.has_immediates
            || arguments.all(|(index, argument)| argument.as_const().is_some() || !is_immediate(index));
        require(all_constant, "an `immarg` argument must be a constant")
    }

    /// Only a cast of its result may stand between a `musttail` call and the return.
    fn must_tail(&self, id: InstId, info: &CallInfo, position: Position) -> Check {
        let after = self.body.blocks[position.block].insts.iter().rev().take_while(|&&other| other != id);
        let mut after =
            after.filter(|&&other| !matches!(self.body[other].op, Op::Debug(_) | Op::Cast(CastOp::BitCast)));
        let ret = after.next().filter(|&&ret| self.body[ret].op == Op::Ret && after.next().is_none());
        let &ret = ret.ok_or("a `musttail` call must precede a `ret`")?;
        let is_result = |&value: &Value| {
            let cast = value.as_inst().filter(|&cast| self.body[cast].op == Op::Cast(CastOp::BitCast));
            value.is_constant() || cast.map_or(value, |cast| self.body.operands(cast)[0]) == id.into()
        };
        require(self.body.operands(ret).iter().all(is_result), "the result of a `musttail` call must be returned")?;
        self.matches_caller(info, self.body.operands(id)[0])
    }

    /// The callee of a `musttail` call takes over its caller's frame, arguments and return address.
    fn matches_caller(&self, info: &CallInfo, callee: Value) -> Check {
        let (module, types) = (self.verifier.module, &self.verifier.module.types);
        let (Some(caller), Some(own), Some(called)) =
            (self.global.function(), types.signature(self.global.value_type), types.signature(info.function_type))
        else {
            return Ok(());
        };
        let agree =
            |a: TypeId, b: TypeId| a == b || types.address_space(a).is_some_and(|s| types.address_space(b) == Some(s));
        require(caller.convention == info.convention, "a `musttail` call must have its caller's convention")?;
        require(
            agree(own.0, called.0) && own.2 == called.2,
            "a `musttail` call must have its caller's result and `...`",
        )?;
        let is_intrinsic = callee.as_global().is_some_and(|id| self.verifier.intrinsics[id].is_some());
        // The two conventions got this freedom when the second came.
        let pops_arguments = [CallingConv::TAIL, CallingConv::SWIFT_TAIL].contains(&info.convention);
        if is_intrinsic || (pops_arguments && module.release >= Release::V13) {
            return Ok(());
        }
        let same_params = own.1.len() == called.1.len() && own.1.iter().zip(called.1).all(|(&a, &b)| agree(a, b));
        require(same_params, "a `musttail` call must have its caller's parameters")?;
        let is_passed_alike = |index: usize| {
            let has = |list, kind| module.attributes.has(list, Place::Param(index), kind);
            PASSING.iter().all(|&kind| has(caller.attributes, kind) == has(info.attributes, kind))
        };
        require((0..own.1.len()).all(is_passed_alike), "a `musttail` call must pass arguments as its caller gets them")
    }
}

impl Verifier<'_> {
    /// An intrinsic can be called, and named in metadata or a bundle, but it has no address.
    #[inline]
    pub(super) fn has_address(&self, value: Value) -> Check {
        let intrinsic = value.as_global().and_then(|id| self.intrinsics[id]);
        require(!intrinsic.is_some_and(|intrinsic| intrinsic.is_known), "an intrinsic has no address")
    }
}

/// The constraints must list as many results and inputs as the type has.
fn inline_asm(module: &Module, asm: &InlineAsm) -> Check {
    let (result, params, _) =
        module.types.signature(asm.function_type).ok_or("inline assembly needs a function type")?;
    require(result != TypeId::TOKEN, "only an intrinsic can take or return a token")?;
    let (mut results, mut inputs) = (0, 0);
    for constraint in asm.constraints.split(|&byte| byte == b',') {
        match constraint {
            [] | [b'~' | b'!', ..] => {}
            [b'=', rest @ ..] if !rest.starts_with(b"*") => results += 1,
            _ => inputs += 1,
        }
    }
    let returns = match results {
        0 => result == TypeId::VOID,
        1 => result != TypeId::VOID,
        _ => module.types.struct_body(result).is_some_and(|body| body.fields.len() == results),
    };
    require(returns && inputs == params.len(), "the constraints of inline assembly must match its type")
}
