//! What a function's instructions say about pointees. Reading them changes nothing shared, so it is parallel.

use llconv_ir::{
    Arena, AttributeKind, AttributeListId, Body, CastOp, ConstId, GlobalId, InstId, Module, Op, Place, Type, TypeId,
    Value, ValueKind,
};

use super::pointees::Pointees;
use super::unknowns::{Guess, Guesses, Shapes, Shift, Var};
use crate::build::attribute_types::stated_pointee;

/// What a pointer is said to point to.
#[derive(Clone, Copy)]
pub(super) enum Hint {
    PointsTo(TypeId),
    PointsToBytePointer,
}

/// The surest come first.
#[derive(Default)]
pub(super) struct Clues {
    pub(super) hints: Vec<(Var, Hint)>,
    /// Pointers that merge.
    pub(super) joins: Vec<(Var, Var)>,
    /// A pointer, the type that is read or written through it, and that value's unknown.
    pub(super) accesses: Vec<(Var, TypeId, Var)>,
    /// An argument or a call's result, and its place in the callee's signature.
    pub(super) flows: Vec<(Var, Var)>,
    pub(super) comparisons: Vec<(Var, Var)>,
}

impl Clues {
    pub(super) fn read_attributes(&mut self, module: &Module, list: AttributeListId, index: usize, var: Var) {
        if let Some(ty) = stated_pointee(&module.attributes, list, index) {
            self.hints.push((var, Hint::PointsTo(ty)));
        } else if module.attributes.has(list, Place::Param(index), AttributeKind::SwiftError) {
            self.hints.push((var, Hint::PointsToBytePointer));
        }
    }

    #[inline]
    pub(super) fn flow(&mut self, value: Var, place: Var) {
        if value != Var::BYTES && place != Var::BYTES {
            self.flows.push((value, place));
        }
    }

    pub(super) fn append(&mut self, other: Clues, shift: Shift) {
        let pair = |(a, b): (Var, Var)| (shift.of(a), shift.of(b));
        self.hints.extend(other.hints.into_iter().map(|(var, hint)| (shift.of(var), hint)));
        self.joins.extend(other.joins.into_iter().map(pair));
        self.accesses
            .extend(other.accesses.into_iter().map(|(pointer, ty, value)| (shift.of(pointer), ty, shift.of(value))));
        self.flows.extend(other.flows.into_iter().map(pair));
        self.comparisons.extend(other.comparisons.into_iter().map(pair));
    }
}

/// The unknowns that all functions see.
pub(super) struct Shared {
    pub(super) globals: Arena<GlobalId, Var>,
    /// Those within each global's value type.
    pub(super) runs: Arena<GlobalId, Var>,
    pub(super) constants: Arena<ConstId, Var>,
}

impl Shared {
    #[inline]
    pub(super) fn of(&self, value: Value) -> Var {
        match value.kind() {
            ValueKind::Const(id) => self.constants[id],
            ValueKind::Global(id) => self.globals[id],
            _ => Var::BYTES,
        }
    }
}

/// What some functions add.
pub(super) struct Findings {
    pub(super) guesses: Guesses,
    pub(super) clues: Clues,
    /// The unknown of each pointer. For an indirect call it is the run of its signature, which starts with its result.
    pub(super) insts: Vec<(GlobalId, Arena<InstId, Var>)>,
}

pub(super) fn read(module: &Module, pointees: &Pointees, shared: &Shared, bodies: &[(GlobalId, &Body)]) -> Findings {
    let (shapes, guesses) = (&pointees.shapes, pointees.guesses.sequel());
    let mut reader = Reader { module, shapes, shared, guesses, clues: Clues::default() };
    let insts = bodies.iter().map(|&(id, body)| (id, reader.read_body(id, body))).collect();
    Findings { guesses: reader.guesses, clues: reader.clues, insts }
}

/// The function that a call names, if it is called with its own type.
#[inline]
fn direct_callee(module: &Module, callee: Value, function_type: TypeId) -> Option<GlobalId> {
    callee.as_global().filter(|&id| module.globals[id].value_type == function_type)
}

struct Reader<'a> {
    module: &'a Module,
    shapes: &'a Shapes,
    shared: &'a Shared,
    guesses: Guesses,
    clues: Clues,
}

impl Reader<'_> {
    fn define(&mut self, body: &Body, id: InstId) -> Var {
        let (inst, types) = (&body[id], &self.module.types);
        match inst.op {
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call)
                if direct_callee(self.module, body.operands(id)[0], call.function_type).is_none() =>
            {
                self.guesses.fresh_run(self.shapes, types, call.function_type)
            }
            _ if !matches!(types[inst.ty], Type::Pointer { .. }) => Var::BYTES,
            Op::Alloca { allocated, swifterror, .. } => {
                let run = if swifterror { Var::BYTES } else { self.guesses.fresh_run(self.shapes, types, allocated) };
                self.guesses.known(allocated, run)
            }
            Op::Gep { source } => {
                let run = self.guesses.fresh_run(self.shapes, types, source);
                self.guesses.reach(self.shapes, self.module, source, run, &body.operands(id)[1..])
            }
            _ => self.guesses.fresh(1),
        }
    }

    fn read_body(&mut self, function: GlobalId, body: &Body) -> Arena<InstId, Var> {
        let mut insts = Arena::filled(body.insts.len(), Var::BYTES);
        body.instructions().for_each(|id| insts[id] = self.define(body, id));
        let signature = self.shared.runs[function];
        for id in body.instructions().filter(|&id| !matches!(body[id].op, Op::Debug(_))) {
            self.read_instruction(body, id, &insts, signature);
        }
        insts
    }

    fn read_instruction(&mut self, body: &Body, id: InstId, insts: &Arena<InstId, Var>, signature: Var) {
        let (module, types, operands, result) = (self.module, &self.module.types, body.operands(id), insts[id]);
        let var = |this: &Self, value: Value| match value.kind() {
            _ if types.address_space(module.type_in(body, value)).is_none() => Var::BYTES,
            ValueKind::Inst(id) => insts[id],
            ValueKind::Param(position) => signature.at(1 + position as usize),
            _ => this.shared.of(value),
        };
        match (body[id].op, operands) {
            (Op::Gep { source }, &[base, ..]) if source != TypeId::I8 => {
                let base = var(self, base);
                if self.shapes.is_open(source) {
                    let guess = if result == Var::BYTES { Guess::Bytes } else { self.guesses[result] };
                    self.clues.accesses.push((
                        base,
                        source,
                        if let Guess::To(_, run) = guess { run } else { Var::BYTES },
                    ));
                } else if types.member(source, 0).is_some() {
                    self.clues.hints.push((base, Hint::PointsTo(source)));
                } else {
                    self.clues.accesses.push((base, source, Var::BYTES));
                }
            }
            (Op::Load(_), &[pointer]) => self.clues.accesses.push((var(self, pointer), body[id].ty, result)),
            (Op::Store(_), &[value, pointer]) | (Op::AtomicRmw { .. } | Op::CmpXchg { .. }, &[pointer, value, ..]) => {
                self.clues.accesses.push((var(self, pointer), module.type_in(body, value), var(self, value)));
            }
            (Op::Phi | Op::Select | Op::Freeze | Op::Cast(CastOp::AddrSpaceCast), _) if result != Var::BYTES => {
                operands.iter().for_each(|&operand| self.clues.joins.push((result, var(self, operand))));
            }
            (Op::Ret, &[value]) => self.clues.flow(var(self, value), signature),
            (Op::Cmp(_), &[left, right]) if var(self, left) != Var::BYTES => {
                self.clues.comparisons.push((var(self, left), var(self, right)));
            }
            (Op::Call(call) | Op::Invoke(call) | Op::CallBr(call), [callee, arguments @ ..]) => {
                let run = match direct_callee(module, *callee, call.function_type) {
                    Some(callee) => self.shared.runs[callee],
                    None => {
                        let called = self.guesses.known(call.function_type, result);
                        self.clues.joins.push((var(self, *callee), called));
                        result
                    }
                };
                if run != result {
                    self.clues.flow(result, run);
                }
                let count = types.signature(call.function_type).map_or(0, |signature| signature.1.len());
                for (index, &argument) in arguments.iter().take(count).enumerate() {
                    let argument = var(self, argument);
                    if argument != Var::BYTES {
                        self.clues.read_attributes(module, call.attributes, index, argument);
                        self.clues.flow(argument, run.at(1 + index));
                    }
                }
            }
            _ => {}
        }
    }
}
