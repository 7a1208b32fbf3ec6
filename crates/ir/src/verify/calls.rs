//! Calls, of functions, of intrinsics and of inline assembly.

use super::function::{FunctionVerifier, Position};
use super::{Check, require};
use crate::{
    Arena, AttributeKind, AttributeListId, CallInfo, CallParts, CastOp, ConstantKind, GlobalId, InlineAsm, InstId,
    Module, Op, Place, Release, TailKind, TypeId, ValueKind, intrinsics,
};

/// For each intrinsic, whether it may be called. LLVM checks its type only where it is called.
pub(super) fn survey(module: &Module) -> Arena<GlobalId, Option<Check>> {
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
        callees[id] = Some(require(
            fits || is_early_debug || intrinsics::target(global.name()).is_some(),
            "an intrinsic must be declared with its own signature",
        ));
    }
    callees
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
        for (index, &argument) in parts.arguments.iter().enumerate() {
            let (expected, ty) = (params.get(index).copied(), verifier.module.type_in(self.body, argument));
            self.operand_types.push(ty);
            if expected == Some(TypeId::METADATA) {
                self.metadata_use(argument)?;
            } else {
                require(
                    expected.is_none_or(|expected| expected == ty),
                    "each argument must have its parameter's type",
                )?;
                self.plain_use(argument, position)?;
            }
        }
        for bundle in parts.bundles {
            let ValueKind::Bundle(group) = bundle.kind() else { continue };
            let mut values = self.body.group_operands(group).iter().filter(|operand| operand.as_metadata().is_none());
            values.try_for_each(|&operand| self.plain_use(operand, position).map(drop))?;
        }
        require(parts.targets.iter().all(|target| target.as_block().is_some()), "a branch must lead to a block")?;
        if vararg {
            verifier.attribute_list(info.attributes, result, &self.operand_types)?;
        } else if info.attributes != AttributeListId::EMPTY
            && self.checked_calls.insert((info.function_type, info.attributes))
        {
            verifier.attribute_list(info.attributes, result, params)?;
        }
        self.callee(info, &parts, position)?;
        match inst.op {
            Op::Invoke(_) => self.invoke_targets(parts.targets),
            Op::Call(_) if info.tail == Some(TailKind::MustTail) => self.must_tail(id, position),
            _ => Ok(()),
        }
    }

    fn callee(&self, info: &CallInfo, parts: &CallParts<'_>, position: Position) -> Check {
        let (module, pointer) = (self.verifier.module, self.verifier.module.type_in(self.body, parts.callee));
        require(module.types.address_space(pointer).is_some(), "the callee must be a pointer")?;
        let agrees = module.types.pointee(pointer).is_none_or(|pointee| pointee == info.function_type);
        require(agrees, "the callee must point to the call's function type")?;
        if let Some(ConstantKind::InlineAsm(asm)) = module.constants.get(parts.callee).map(|constant| &constant.kind) {
            self.verifier.value(parts.callee)?;
            require(asm.function_type == info.function_type, "inline assembly must be called with its own type")?;
            return inline_asm(module, asm);
        }
        let Some(id) = parts.callee.as_global() else { return self.plain_use(parts.callee, position).map(drop) };
        let Some(callable) = self.verifier.intrinsics[id] else { return Ok(()) };
        let Some(function) = module.globals[id].function() else { return Ok(()) };
        callable?;
        let is_known = || intrinsics::lookup(module.globals[id].name(), module.release).is_some();
        require(
            module.globals[id].value_type == info.function_type || !is_known(),
            "an intrinsic must be called with its own type",
        )?;
        let immediate =
            |index: usize| module.attributes.has(function.attributes, Place::Param(index), AttributeKind::ImmArg);
        let described = parts.arguments.iter().take(module.attributes[function.attributes].params.len());
        let all_constant =
            described.enumerate().all(|(index, argument)| argument.as_const().is_some() || !immediate(index));
        require(all_constant, "an `immarg` argument must be a constant")
    }

    /// Only a cast of its result may stand between a `musttail` call and the return.
    fn must_tail(&self, id: InstId, position: Position) -> Check {
        let after = self.body.blocks[position.block].insts.iter().rev().take_while(|&&other| other != id);
        let mut ops = after
            .map(|&other| self.body[other].op)
            .filter(|op| !matches!(op, Op::Debug(_) | Op::Cast(CastOp::BitCast)));
        require(ops.next() == Some(Op::Ret) && ops.next().is_none(), "a `musttail` call must precede a `ret`")
    }
}

/// The constraints must list as many results and inputs as the type has.
fn inline_asm(module: &Module, asm: &InlineAsm) -> Check {
    let (result, params, _) =
        module.types.signature(asm.function_type).ok_or("inline assembly needs a function type")?;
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
