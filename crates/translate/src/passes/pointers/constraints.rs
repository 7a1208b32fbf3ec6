//! What a function's instructions say about pointees. Reading them changes nothing shared, so it is parallel.

use llconv_ir::{
    Arena, AttributeKind, AttributeListId, Body, CastOp, ConstId, GlobalId, InstId, Module, Op, Place, Type, TypeId,
    Value, ValueKind,
};

use super::pointees::Pointees;
use super::variables::{Binding, Bindings, Shift, TypeVariables, Variable};
use crate::build::attribute_types::stated_pointee;

/// What a pointer is said to point to.
#[derive(Clone, Copy)]
pub(super) enum Hint {
    PointsTo(TypeId),
    PointsToBytePointer,
}

/// The surest come first.
#[derive(Default)]
pub(super) struct Constraints {
    pub(super) hints: Vec<(Variable, Hint)>,
    /// Pointers that merge.
    pub(super) joins: Vec<(Variable, Variable)>,
    /// A pointer, the type that is read or written through it, and that value's variable.
    pub(super) accesses: Vec<(Variable, TypeId, Variable)>,
    /// An argument or a call's result, and its place in the callee's signature.
    pub(super) flows: Vec<(Variable, Variable)>,
    pub(super) comparisons: Vec<(Variable, Variable)>,
}

impl Constraints {
    pub(super) fn read_attributes(&mut self, module: &Module, list: AttributeListId, index: usize, var: Variable) {
        if let Some(ty) = stated_pointee(&module.attributes, list, index) {
            self.hints.push((var, Hint::PointsTo(ty)));
        } else if module.attributes.has(list, Place::Param(index), AttributeKind::SwiftError) {
            self.hints.push((var, Hint::PointsToBytePointer));
        }
    }

    #[inline]
    pub(super) fn flow(&mut self, value: Variable, place: Variable) {
        if value != Variable::BYTES && place != Variable::BYTES {
            self.flows.push((value, place));
        }
    }

    pub(super) fn append(&mut self, other: Constraints, shift: Shift) {
        let pair = |(a, b): (Variable, Variable)| (shift.of(a), shift.of(b));
        self.hints.extend(other.hints.into_iter().map(|(var, hint)| (shift.of(var), hint)));
        self.joins.extend(other.joins.into_iter().map(pair));
        self.accesses
            .extend(other.accesses.into_iter().map(|(pointer, ty, value)| (shift.of(pointer), ty, shift.of(value))));
        self.flows.extend(other.flows.into_iter().map(pair));
        self.comparisons.extend(other.comparisons.into_iter().map(pair));
    }
}

/// The variables that all functions see.
pub(super) struct Shared {
    pub(super) globals: Arena<GlobalId, Variable>,
    /// Those within each global's value type.
    pub(super) runs: Arena<GlobalId, Variable>,
    pub(super) constants: Arena<ConstId, Variable>,
}

impl Shared {
    #[inline]
    pub(super) fn of(&self, value: Value) -> Variable {
        match value.kind() {
            ValueKind::Const(id) => self.constants[id],
            ValueKind::Global(id) => self.globals[id],
            _ => Variable::BYTES,
        }
    }
}

/// What some functions add.
pub(super) struct BodyConstraints {
    pub(super) bindings: Bindings,
    pub(super) constraints: Constraints,
    /// The variable of each pointer. For an indirect call it is the run of its signature, which starts with its result.
    pub(super) insts: Vec<(GlobalId, Arena<InstId, Variable>)>,
}

pub(super) fn read(
    module: &Module,
    pointees: &Pointees,
    shared: &Shared,
    bodies: &[(GlobalId, &Body)],
) -> BodyConstraints {
    let (in_types, bindings) = (&pointees.in_types, pointees.bindings.continuation());
    let mut reader = Reader { module, in_types, shared, bindings, constraints: Constraints::default() };
    let insts = bodies.iter().map(|&(id, body)| (id, reader.read_body(id, body))).collect();
    BodyConstraints { bindings: reader.bindings, constraints: reader.constraints, insts }
}

/// The function that a call names, if it is called with its own type.
#[inline]
fn direct_callee(module: &Module, callee: Value, function_type: TypeId) -> Option<GlobalId> {
    callee.as_global().filter(|&id| module.globals[id].value_type == function_type)
}

struct Reader<'a> {
    module: &'a Module,
    in_types: &'a TypeVariables,
    shared: &'a Shared,
    bindings: Bindings,
    constraints: Constraints,
}

impl Reader<'_> {
    fn define(&mut self, body: &Body, id: InstId) -> Variable {
        let (inst, types) = (&body[id], &self.module.types);
        match inst.op {
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call)
                if direct_callee(self.module, body.operands(id)[0], call.function_type).is_none() =>
            {
                self.bindings.fresh_run(self.in_types, types, call.function_type)
            }
            _ if !matches!(types[inst.ty], Type::Pointer { .. }) => Variable::BYTES,
            Op::Alloca { allocated, swifterror, .. } => {
                let run =
                    if swifterror { Variable::BYTES } else { self.bindings.fresh_run(self.in_types, types, allocated) };
                self.bindings.known(allocated, run)
            }
            Op::Gep { source } => {
                let run = self.bindings.fresh_run(self.in_types, types, source);
                self.bindings.reach(self.in_types, self.module, source, run, &body.operands(id)[1..])
            }
            _ => self.bindings.fresh(1),
        }
    }

    fn read_body(&mut self, function: GlobalId, body: &Body) -> Arena<InstId, Variable> {
        let mut insts = Arena::filled(body.insts.len(), Variable::BYTES);
        body.instructions().for_each(|id| insts[id] = self.define(body, id));
        let signature = self.shared.runs[function];
        for id in body.instructions().filter(|&id| !matches!(body[id].op, Op::Debug(_))) {
            self.read_instruction(body, id, &insts, signature);
        }
        insts
    }

    fn read_instruction(&mut self, body: &Body, id: InstId, insts: &Arena<InstId, Variable>, signature: Variable) {
        let (module, types, operands, result) = (self.module, &self.module.types, body.operands(id), insts[id]);
        let var = |this: &Self, value: Value| match value.kind() {
            _ if types.address_space(module.type_in(body, value)).is_none() => Variable::BYTES,
            ValueKind::Inst(id) => insts[id],
            ValueKind::Param(position) => signature.at(1 + position as usize),
            _ => this.shared.of(value),
        };
        match (body[id].op, operands) {
            (Op::Gep { source }, &[base, ..]) if source != TypeId::I8 => {
                let base = var(self, base);
                if self.in_types.has_variable(source) {
                    let binding = if result == Variable::BYTES { Binding::Bytes } else { self.bindings[result] };
                    self.constraints.accesses.push((
                        base,
                        source,
                        if let Binding::To(_, run) = binding { run } else { Variable::BYTES },
                    ));
                } else if types.member(source, 0).is_some() {
                    self.constraints.hints.push((base, Hint::PointsTo(source)));
                } else {
                    self.constraints.accesses.push((base, source, Variable::BYTES));
                }
            }
            (Op::Load(_), &[pointer]) => self.constraints.accesses.push((var(self, pointer), body[id].ty, result)),
            (Op::Store(_), &[value, pointer]) | (Op::AtomicRmw { .. } | Op::CmpXchg { .. }, &[pointer, value, ..]) => {
                self.constraints.accesses.push((var(self, pointer), module.type_in(body, value), var(self, value)));
            }
            (Op::Phi | Op::Select | Op::Freeze | Op::Cast(CastOp::AddrSpaceCast), _) if result != Variable::BYTES => {
                operands.iter().for_each(|&operand| self.constraints.joins.push((result, var(self, operand))));
            }
            (Op::Ret, &[value]) => self.constraints.flow(var(self, value), signature),
            (Op::Cmp(_), &[left, right]) if var(self, left) != Variable::BYTES => {
                self.constraints.comparisons.push((var(self, left), var(self, right)));
            }
            (Op::Call(call) | Op::Invoke(call) | Op::CallBr(call), [callee, arguments @ ..]) => {
                let run = match direct_callee(module, *callee, call.function_type) {
                    Some(callee) => self.shared.runs[callee],
                    None => {
                        let called = self.bindings.known(call.function_type, result);
                        self.constraints.joins.push((var(self, *callee), called));
                        result
                    }
                };
                if run != result {
                    self.constraints.flow(result, run);
                }
                let count = types.signature(call.function_type).map_or(0, |signature| signature.1.len());
                for (index, &argument) in arguments.iter().take(count).enumerate() {
                    let argument = var(self, argument);
                    if argument != Variable::BYTES {
                        self.constraints.read_attributes(module, call.attributes, index, argument);
                        self.constraints.flow(argument, run.at(1 + index));
                    }
                }
            }
            _ => {}
        }
    }
}
