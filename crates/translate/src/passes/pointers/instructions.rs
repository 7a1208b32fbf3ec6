//! From opaque pointers to typed ones: the type of each instruction.

use std::mem;

use llconv_ir::{AppendOnly, Arena, Body, CallInfo, GlobalId, Inst, InstId, Op, TypeId, Value};

use super::constraints::stride_of;
use super::globals::{Typer, with_stated_pointees};
use super::members::is_bytes;
use super::variables::{Shift, Variable};
use super::{casts, intrinsic_types};

impl Typer<'_> {
    pub(super) fn type_body(
        &mut self,
        module: &mut AppendOnly,
        function: GlobalId,
        body: &mut Body,
        (vars, shift): &(Arena<InstId, Variable>, Shift),
        has_funclets: bool,
    ) {
        let Some((result, params, _)) = module.types.signature(module.globals[function].value_type) else { return };
        body.params.iter_mut().zip(params).for_each(|(param, &ty)| param.ty = ty);
        // No cast fits into a `catchswitch` block, so there all phis agree.
        let plain_phis =
            has_funclets && body.insts.values().iter().any(|inst| matches!(inst.op, Op::CatchSwitch { .. }));
        for position in 0..body.layout.len() {
            let insts = mem::take(&mut body.blocks[body.layout[position]].insts);
            for &id in &insts {
                let Inst { op, ty, .. } = body[id];
                // Most have no pointer, and this is the only branch for those.
                if (self.pointees.plain.get(ty) == ty) & op.explicit_type().is_none() {
                    continue;
                }
                let var = if plain_phis && matches!(op, Op::Phi) { Variable::BYTES } else { shift.of(vars[id]) };
                self.type_result(module, body, id, var);
            }
            body.blocks[body.layout[position]].insts = insts;
        }
        casts::add(self, module, body, result, !plain_phis);
    }

    #[inline]
    fn type_result(&mut self, module: &mut AppendOnly, body: &mut Body, id: InstId, var: Variable) {
        if let Some(stride) = stride_of(module, body, id) {
            return self.type_offset(module, body, id, stride, var);
        }
        let (mut op, ty) = (body[id].op, body[id].ty);
        let plain = self.pointees.plain.get(ty);
        body[id].ty = match &mut op {
            Op::Alloca { allocated, align, .. } => {
                let run = self.pointees.run(var);
                if is_bytes(&module.types, *allocated) {
                    *allocated = self.held_type(var, *allocated).filter(|_| align.is_some()).unwrap_or(*allocated);
                }
                *allocated = self.pointees.typed(module.types_mut(), *allocated, run);
                self.repointed(module, plain, *allocated)
            }
            Op::Gep { source } => {
                let run =
                    if self.pointees.in_types.has_variable(*source) { self.pointees.run(var) } else { Variable::BYTES };
                *source = self.pointees.typed(module.types_mut(), *source, run);
                let reached = module.indexed_type(*source, &body.operands(id)[1..]);
                self.repointed(module, plain, reached.unwrap_or(TypeId::I8))
            }
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => {
                self.type_call(module, call, &mut body.operands_mut(id)[0], var);
                module.types.signature(call.function_type).map_or(plain, |signature| signature.0)
            }
            _ if plain == ty => return,
            Op::ExtractValue => {
                let aggregate = self.pointees.plain.get(module.type_in(body, body.operands(id)[0]));
                module.extracted_type(aggregate, &body.operands(id)[1..]).unwrap_or(plain)
            }
            Op::ExtractElement => plain,
            _ if module.types.address_space(ty).is_some() => self.pointees.typed(module.types_mut(), ty, var),
            _ => plain,
        };
        body[id].op = op;
    }

    /// What some bytes hold, if that has just their size.
    fn held_type(&self, var: Variable, bytes: TypeId) -> Option<TypeId> {
        let ((held, _), shapes) = (self.pointees.bindings.resolved(var)?, &self.pointees.shapes);
        (shapes.size(held)? == shapes.size(bytes)?).then_some(held)
    }

    fn type_call(&mut self, module: &mut AppendOnly, call: &mut CallInfo, callee: &mut Value, var: Variable) {
        call.attributes = self.lists[call.attributes];
        let direct = callee.as_global().filter(|&id| self.opaque_types.get(id) == Some(&call.function_type));
        let inferred = match direct {
            Some(id) => module.globals[id].value_type,
            None => self.pointees.typed(module.types_mut(), call.function_type, var),
        };
        call.function_type = with_stated_pointees(module, inferred, call.attributes);
        if let Some(id) = direct.filter(|_| call.function_type != inferred)
            && let Some((name, ty)) = intrinsic_types::declaration(module, id, call.function_type, self.target)
        {
            // Its `elementtype` asks for another pointee than the declaration has.
            let variant = module.declare_function(&name, ty);
            self.variants.push((name, id));
            (*callee, call.function_type) = (variant.into(), module.globals[variant].value_type);
        }
    }
}
