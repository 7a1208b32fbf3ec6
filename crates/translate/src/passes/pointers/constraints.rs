//! What a function's instructions say about pointees. Reading them changes nothing shared, so it is parallel.

use std::hint::select_unpredictable;

use llconv_ir::{
    Access, Arena, AttributeKind, AttributeListId, AttributeSetId, Body, CallInfo, CastOp, ConstId, GlobalId, InstId,
    KindId, Module, Op, Place, Type, TypeId, Value, ValueKind, ValueMap,
};

use super::descriptions::{Description, describe};
use super::members::{Use, byte_stride, is_bytes};
use super::pointees::Pointees;
use super::stated::{Statements, Tag};
use super::variables::{Binding, Bindings, Shift, Variable};
use crate::build::attribute_types::stated_pointee;

/// What is done with a pointer. It says most once the pointer's type is known.
#[derive(Clone, Copy)]
pub(super) enum Step {
    /// A type is read or written through it, or it is indexed as that type. `value` has the variables within that.
    Access { pointer: Variable, ty: TypeId, value: Variable, hint: Hint },
    /// A `getelementptr` over bytes. `other` is another type that `base` is known to have here.
    Offset { base: Variable, other: Variable, gep: Variable, offset: i64, used: Use },
    /// The same with an index that is not constant.
    Stride { base: Variable, gep: Variable, stride: u64 },
}

/// What an access says of a pointer that nothing else describes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hint {
    /// It may be a copy of anything.
    None,
    /// It points to that type, or to a struct that starts with it.
    Start,
    /// It points into an array of that type.
    Element,
}

/// For a `getelementptr` over bytes: the variable beside its result's, for the type that its base is seen as.
#[inline]
pub(super) fn view_of(gep: Variable) -> Variable {
    gep.at(1)
}

/// The surest come first. The first four pair a variable with a term.
#[derive(Default)]
pub(super) struct Constraints {
    /// By attributes, and by the variables of a function's own parameters.
    pub(super) stated: Vec<(Variable, Variable)>,
    pub(super) signatures: Vec<(Variable, Variable)>,
    /// By other variables in debug info.
    pub(super) described: Vec<(Variable, Variable)>,
    /// By `!tbaa`, and by the struct that a `getelementptr` names.
    pub(super) hints: Vec<(Variable, Variable)>,
    /// Pointers that merge.
    pub(super) joins: Vec<(Variable, Variable)>,
    pub(super) steps: Vec<Step>,
    /// An argument or a call's result, and its place in the callee's signature.
    pub(super) flows: Vec<(Variable, Variable)>,
    pub(super) comparisons: Vec<(Variable, Variable)>,
}

/// The term for what a parameter's attributes say that it points to.
pub(super) fn attribute_term(
    module: &Module,
    bindings: &mut Bindings,
    list: AttributeListId,
    index: usize,
) -> Option<Variable> {
    if module.attributes[list].get(Place::Param(index)) == AttributeSetId::EMPTY {
        return None;
    }
    let is_error = || module.attributes.has(list, Place::Param(index), AttributeKind::SwiftError);
    let ty = stated_pointee(&module.attributes, list, index).or_else(|| is_error().then_some(TypeId::PTR))?;
    Some(bindings.known(ty, Variable::BYTES))
}

impl Constraints {
    #[inline]
    pub(super) fn flow(&mut self, value: Variable, place: Variable) {
        if value != Variable::BYTES && place != Variable::BYTES {
            self.flows.push((value, place));
        }
    }

    pub(super) fn shift(&mut self, shift: Shift) {
        let Constraints { stated, signatures, described, hints, joins, steps, flows, comparisons } = self;
        for (a, b) in [stated, signatures, described, hints, joins, flows, comparisons].into_iter().flatten() {
            (*a, *b) = (shift.of(*a), shift.of(*b));
        }
        for step in steps {
            let (Step::Access { pointer: a, value: b, .. }
            | Step::Offset { base: a, gep: b, .. }
            | Step::Stride { base: a, gep: b, .. }) = step;
            (*a, *b) = (shift.of(*a), shift.of(*b));
        }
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
    statements: &Statements,
    bodies: &[(GlobalId, &Body)],
) -> BodyConstraints {
    let mut reader = Reader {
        module,
        pointees,
        shared,
        statements,
        bindings: pointees.bindings.continuation(),
        constraints: Constraints::default(),
        insts: Arena::default(),
        pointers: ValueMap::new(module, |value| match module.types.address_space(module.type_of(value)) {
            Some(_) => shared.of(value),
            None => Variable::BYTES,
        }),
        records: Vec::new(),
        telling: Vec::new(),
        signature: Variable::BYTES,
        first_uses: Arena::default(),
        views: Vec::new(),
    };
    let insts = bodies.iter().map(|&(id, body)| (id, reader.read_body(id, body))).collect();
    BodyConstraints { bindings: reader.bindings, constraints: reader.constraints, insts }
}

/// The function that a call names, if it is called with its own type.
#[inline]
fn direct_callee(module: &Module, callee: Value, function_type: TypeId) -> Option<GlobalId> {
    callee.as_global().filter(|&id| module.globals[id].value_type == function_type)
}

/// The stride of a `getelementptr` over bytes that gives one pointer.
#[inline]
pub(super) fn stride_of(module: &Module, body: &Body, id: InstId) -> Option<u64> {
    let Op::Gep { source } = body[id].op else { return None };
    byte_stride(&module.types, source, body.operands(id).len())
        .filter(|_| module.types.address_space(body[id].ty).is_some())
}

/// Its offset, if that is constant.
#[inline]
pub(super) fn offset_of(module: &Module, stride: u64, index: Value) -> Option<i64> {
    let offset = module.as_i64(index)?.checked_mul(stride.try_into().ok()?)?;
    // Whatever the width of an index, this means the same.
    i32::try_from(offset).is_ok().then_some(offset)
}

struct Reader<'a> {
    module: &'a Module,
    pointees: &'a Pointees,
    shared: &'a Shared,
    statements: &'a Statements,
    bindings: Bindings,
    constraints: Constraints,
    // Of the function being read.
    insts: Arena<InstId, Variable>,
    /// [`Variable::BYTES`] for other values.
    pointers: ValueMap<Variable>,
    records: Vec<InstId>,
    /// The other instructions that may say something.
    telling: Vec<InstId>,
    signature: Variable,
    /// The first instruction that accesses or indexes each address.
    first_uses: Arena<InstId, Option<InstId>>,
    /// Each pointer with each term that debug info gives it, in order of the pointers.
    views: Vec<(Value, Variable)>,
}

/// How many of a pointer's types in debug info are tried for an offset.
const VIEWS: usize = 8;

impl Reader<'_> {
    #[inline(always)]
    fn define(&mut self, body: &Body, id: InstId) -> Variable {
        let (inst, types, in_types) = (&body[id], &self.module.types, &self.pointees.in_types);
        match inst.op {
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call)
                if direct_callee(self.module, body.operands(id)[0], call.function_type).is_none() =>
            {
                self.bindings.fresh_run(in_types, types, call.function_type)
            }
            _ if !matches!(types[inst.ty], Type::Pointer { .. }) => Variable::BYTES,
            Op::Alloca { swifterror: true, allocated, .. } => self.bindings.known(allocated, Variable::BYTES),
            // Debug info may know better.
            Op::Alloca { allocated, .. } if is_bytes(types, allocated) => self.bindings.fresh(1),
            Op::Alloca { allocated, .. } => {
                let run = self.bindings.fresh_run(in_types, types, allocated);
                self.bindings.known(allocated, run)
            }
            Op::Gep { .. } if stride_of(self.module, body, id).is_some() => self.bindings.fresh(2),
            Op::Gep { source } => {
                let run = self.bindings.fresh_run(in_types, types, source);
                self.bindings.reach(in_types, self.module, source, run, &body.operands(id)[1..])
            }
            _ => self.bindings.fresh(1),
        }
    }

    #[inline(always)]
    fn var(&self, value: Value) -> Variable {
        self.pointers.get(value).unwrap_or(Variable::BYTES)
    }

    fn read_body(&mut self, function: GlobalId, body: &Body) -> Arena<InstId, Variable> {
        let types = &self.module.types;
        (self.insts, self.signature) = (Arena::filled(body.insts.len(), Variable::BYTES), self.shared.runs[function]);
        self.pointers.enter(body, Variable::BYTES);
        for (position, _) in body.params.iter().enumerate().filter(|(_, param)| types.address_space(param.ty).is_some())
        {
            self.pointers[Value::param(position)] = self.signature.at(1 + position);
        }
        self.first_uses.refill(body.insts.len(), None);
        self.views.clear();
        for &id in body.layout.iter().flat_map(|&block| &body.blocks[block].insts[..]) {
            let is_pointer = || types.address_space(body[id].ty).is_some();
            match body[id].op {
                Op::Debug(_) => self.records.push(id),
                Op::Br | Op::Binary(_) | Op::Switch => {}
                Op::Cmp(_) if types.address_space(self.module.type_in(body, body.operands(id)[0])).is_none() => {}
                Op::Cast(_) | Op::Phi | Op::Select if !is_pointer() => {}
                _ => {
                    self.insts[id] = self.define(body, id);
                    self.pointers[id.into()] = select_unpredictable(is_pointer(), self.insts[id], Variable::BYTES);
                    if let Some(address) = accessed(self.module, body, id).and_then(|(address, _)| address.as_inst()) {
                        self.first_uses[address].get_or_insert(id);
                    }
                    self.telling.push(id);
                }
            }
        }
        (0..self.records.len()).for_each(|index| self.read_record(body, self.records[index]));
        self.records.clear();
        self.views.sort_unstable();
        self.views.dedup();
        (0..self.telling.len()).for_each(|index| self.read_instruction(body, self.telling[index]));
        self.telling.clear();
        std::mem::take(&mut self.insts)
    }

    fn read_record(&mut self, body: &Body, id: InstId) {
        let Some(Description { pointer, term, is_sure }) =
            describe(self.module, self.pointees, self.statements, body, id)
        else {
            return;
        };
        let var = self.var(pointer);
        if is_sure {
            self.constraints.stated.push((var, term));
        } else if self.pointees.bindings.resolved(term).is_some() {
            self.constraints.described.push((var, term));
            self.views.push((pointer, term));
        }
    }

    #[inline]
    fn tag(&self, body: &Body, id: InstId) -> Option<Tag> {
        let attachment = body.attachments(id).iter().find(|attachment| attachment.kind == KindId::TBAA)?;
        self.statements.tags.get(&attachment.node).copied()
    }

    fn read_instruction(&mut self, body: &Body, id: InstId) {
        let (operands, result) = (body.operands(id), self.insts[id]);
        match (body[id].op, operands) {
            (Op::Gep { source }, &[base, ref indices @ ..]) => match stride_of(self.module, body, id) {
                Some(stride) => self.read_offset(body, id, base, stride, indices[0]),
                None => self.read_indexing(self.var(base), source, result),
            },
            (Op::Load(access), &[pointer]) => self.read_access(body, id, pointer, id.into(), access),
            (Op::Store(access), &[value, pointer])
            | (Op::AtomicRmw { access, .. } | Op::CmpXchg { access, .. }, &[pointer, value, ..]) => {
                self.read_access(body, id, pointer, value, access);
            }
            (Op::Phi | Op::Select | Op::Freeze | Op::Cast(CastOp::AddrSpaceCast), _) if result != Variable::BYTES => {
                for &operand in operands {
                    let operand = self.var(operand);
                    self.constraints.joins.extend((operand != Variable::BYTES).then_some((result, operand)));
                }
            }
            (Op::Ret, &[value]) => self.constraints.joins.push((self.var(value), self.signature)),
            (Op::Cmp(_), &[left, right]) if self.var(left) != Variable::BYTES => {
                self.constraints.comparisons.push((self.var(left), self.var(right)));
            }
            (Op::Call(call) | Op::Invoke(call) | Op::CallBr(call), &[callee, ref arguments @ ..]) => {
                self.read_call(call, callee, arguments, result);
            }
            _ => {}
        }
    }

    fn read_indexing(&mut self, base: Variable, source: TypeId, result: Variable) {
        if matches!(self.module.types[source], Type::Named { .. }) {
            self.constraints.hints.push((base, self.bindings.known(source, Variable::BYTES)));
        } else if source != TypeId::I8 {
            let is_within = result != Variable::BYTES && self.pointees.in_types.has_variable(source);
            let value = match is_within.then(|| self.bindings[result]) {
                Some(Binding::To(_, run)) => run,
                _ => Variable::BYTES,
            };
            self.constraints.steps.push(Step::Access { pointer: base, ty: source, value, hint: Hint::Element });
        }
    }

    fn read_access(&mut self, body: &Body, id: InstId, pointer: Value, value: Value, access: Access) {
        let (ty, tag) = (self.module.type_in(body, value), self.tag(body, id));
        let (pointer, value) = (self.var(pointer), self.var(value));
        self.constraints.hints.extend(tag.and_then(|tag| tag.target).map(|target| (value, target)));
        if let Some((term, 0)) = tag.and_then(|tag| tag.within) {
            self.constraints.hints.push((pointer, term));
        }
        let size = self.pointees.shapes.size(ty);
        let is_copy = tag.is_some_and(|tag| tag.is_untyped)
            || access.align.zip(size).is_some_and(|(align, size)| align.bytes() < size.min(4))
            || body.attachments(id).iter().any(|attachment| attachment.kind == KindId::TBAA_STRUCT);
        let hint = if is_copy { Hint::None } else { Hint::Start };
        self.constraints.steps.push(Step::Access { pointer, ty, value, hint });
    }

    fn read_offset(&mut self, body: &Body, id: InstId, address: Value, stride: u64, index: Value) {
        let (base, gep, types) = (self.var(address), self.insts[id], &self.module.types);
        let Some(offset) = offset_of(self.module, stride, index) else {
            return self.constraints.steps.push(Step::Stride { base, gep, stride });
        };
        let user = self.first_uses[id];
        let used = user.and_then(|user| accessed(self.module, body, user)).map_or(Use::Unknown, |access| access.1);
        let within = user.and_then(|user| self.tag(body, user)?.within).filter(|within| within.1 == offset as u64);
        self.constraints.hints.extend(within.map(|(term, _)| (base, term)));
        let other = within.map(|within| within.0).or_else(|| {
            let views = self.views[self.views.partition_point(|view| view.0 < address)..].iter();
            let mut terms = views.take(VIEWS).take_while(|view| view.0 == address).map(|view| view.1);
            terms.find(|&term| {
                self.pointees.path(types, term, offset, used).is_some_and(|path| path.is_fit && path.step == 0)
            })
        });
        self.constraints.steps.push(Step::Offset { base, other: other.unwrap_or(Variable::BYTES), gep, offset, used });
    }

    fn read_call(&mut self, call: CallInfo, callee: Value, arguments: &[Value], result: Variable) {
        let module = self.module;
        let run = match direct_callee(module, callee, call.function_type) {
            Some(callee) => self.shared.runs[callee],
            None => {
                let (pointer, ty) = (self.var(callee), call.function_type);
                self.constraints.steps.push(Step::Access { pointer, ty, value: result, hint: Hint::Element });
                result
            }
        };
        if run != result {
            self.constraints.flow(result, run);
        }
        let count = module.types.signature(call.function_type).map_or(0, |signature| signature.1.len());
        for (index, &argument) in arguments.iter().take(count).enumerate() {
            let argument = self.var(argument);
            if argument != Variable::BYTES {
                let term = attribute_term(module, &mut self.bindings, call.attributes, index);
                self.constraints.hints.extend(term.map(|term| (argument, term)));
                self.constraints.flow(argument, run.at(1 + index));
            }
        }
    }
}

/// The address that an instruction accesses or indexes, and as what. None for a constant offset, which says nothing.
#[inline(always)]
fn accessed(module: &Module, body: &Body, id: InstId) -> Option<(Value, Use)> {
    Some(match (body[id].op, body.operands(id)) {
        (Op::Load(_), &[pointer]) => (pointer, Use::Of(body[id].ty)),
        (Op::Store(_), &[value, pointer]) | (Op::AtomicRmw { .. } | Op::CmpXchg { .. }, &[pointer, value, ..]) => {
            (pointer, Use::Of(module.type_in(body, value)))
        }
        (Op::Gep { source }, &[base, ref indices @ ..]) => match stride_of(module, body, id) {
            Some(_) if indices[0].is_constant() => return None,
            Some(stride) => (base, Use::Stride(stride)),
            None => (base, Use::Of(source)),
        },
        _ => return None,
    })
}
