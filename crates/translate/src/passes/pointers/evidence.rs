//! Gathers what a module's instructions say about pointees, and weighs it: the surer the earlier.

use llconv_ir::{
    Arena, AttributeKind, AttributeListId, Body, CastOp, ConstId, ConstantKind, GlobalId, GlobalKind, InstId, Module,
    Op, Place, Type, TypeId, Value, ValueKind,
};

use super::attribute_types::stated_pointee;
use super::pointees::{Guess, Pointees, Var};

/// The C and C++ runtime's functions on untyped memory. Optimisers and analysers know them only with `i8*`.
const BYTE_FUNCTIONS: &str = "malloc calloc realloc free aligned_alloc memalign valloc mmap munmap memcpy memmove \
    memset memcmp memchr bcmp strlen strcmp strncmp strcpy strncpy strchr strdup printf puts read write \
    _Znwm _Znam _Znwj _Znaj _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm __cxa_allocate_exception __cxa_free_exception \
    __cxa_begin_catch __cxa_throw __dynamic_cast _Unwind_Resume";

/// How many calls a guess travels through.
const ROUNDS: usize = 8;

/// The unknown of each pointer. For an indirect call it is the run of its signature, which starts with its result.
pub(super) struct Unknowns {
    pub(super) globals: Arena<GlobalId, Var>,
    pub(super) insts: Arena<GlobalId, Arena<InstId, Var>>,
}

struct Evidence<'a> {
    module: &'a Module,
    pointees: &'a mut Pointees,
    globals: Arena<GlobalId, Var>,
    constants: Arena<ConstId, Var>,
    /// Pointers that merge.
    joins: Vec<(Var, Var)>,
    /// A pointer, the type that is read or written through it, and that value's unknown.
    accesses: Vec<(Var, TypeId, Var)>,
    /// An argument or a call's result, and its place in the callee's signature.
    flows: Vec<(Var, Var)>,
    comparisons: Vec<(Var, Var)>,
}

/// The function that a call names, if it is called with its own type.
#[inline]
pub(super) fn direct_callee(module: &Module, callee: Value, function_type: TypeId) -> Option<GlobalId> {
    callee.as_global().filter(|&id| module.globals[id].value_type == function_type)
}

/// `declared` gives the typed signatures that the user asked for.
pub(super) fn gather(module: &Module, pointees: &mut Pointees, declared: &[(GlobalId, TypeId)]) -> Unknowns {
    let mut evidence = Evidence {
        module,
        pointees,
        globals: Arena::filled(module.globals.count(), Var::BYTES),
        constants: Arena::default(),
        joins: Vec::new(),
        accesses: Vec::new(),
        flows: Vec::new(),
        comparisons: Vec::new(),
    };
    evidence.declare_globals(declared);
    evidence.define_constants();
    for (id, global) in module.globals.iter() {
        evidence.read_global(id, &global.kind);
    }
    let mut insts = Arena::filled(module.globals.count(), Arena::default());
    for (id, body) in module.globals.bodies() {
        insts[id] = evidence.read_body(id, body);
    }
    evidence.weigh();
    Unknowns { globals: evidence.globals, insts }
}

impl Evidence<'_> {
    fn declare_globals(&mut self, declared: &[(GlobalId, TypeId)]) {
        let (module, types) = (self.module, &self.module.types);
        let mut fixed = Arena::filled(module.globals.count(), false);
        let byte_functions = BYTE_FUNCTIONS.split(' ').filter_map(|name| module.globals.find(name.as_bytes()));
        byte_functions.for_each(|id| fixed[id] = module.globals[id].is_declaration());
        declared.iter().for_each(|&(id, _)| fixed[id] = false);
        for (id, global) in module.globals.iter() {
            let is_fixed = fixed[id] || global.name().starts_with(b"llvm.");
            let run = if is_fixed { Var::BYTES } else { self.pointees.fresh_run(types, global.value_type) };
            self.globals[id] = self.pointees.known(global.value_type, run);
        }
        for &(id, signature) in declared {
            let run = self.pointees.run(self.globals[id]);
            for (offset, part) in types[signature].children().enumerate() {
                self.pointees.suggest(types, run.at(offset), types.pointee(part).unwrap_or(TypeId::I8));
            }
        }
        if let Some(main) = module.globals.find(b"main")
            && let Some((_, [_, vectors @ ..], _)) = types.signature(module.globals[main].value_type)
        {
            let run = self.pointees.run(self.globals[main]);
            (0..vectors.len()).for_each(|index| self.point_to_byte_pointer(run.at(2 + index)));
        }
    }

    fn point_to_byte_pointer(&mut self, var: Var) {
        let known = self.pointees.known(TypeId::PTR, Var::BYTES);
        self.pointees.unify(&self.module.types, var, known);
    }

    fn define_constants(&mut self) {
        let module = self.module;
        for constant in module.constants.ids().map(|id| &module.constants[id]) {
            let var = match constant.kind {
                ConstantKind::Expr { op: Op::Gep { source }, .. } if constant.ty == TypeId::PTR => {
                    let run = match self.pointees.find(self.constant(constant.operands[0])).1 {
                        Guess::To(ty, run) if ty == source => run,
                        _ => Var::BYTES,
                    };
                    self.reach(source, run, &constant.operands[1..])
                }
                _ => Var::BYTES,
            };
            self.constants.push(var);
        }
    }

    #[inline]
    fn constant(&self, value: Value) -> Var {
        match value.kind() {
            ValueKind::Const(id) => self.constants[id],
            ValueKind::Global(id) => self.globals[id],
            _ => Var::BYTES,
        }
    }

    /// The unknown of a `getelementptr` whose source type has the unknowns of `run`.
    fn reach(&mut self, mut ty: TypeId, mut run: Var, indices: &[Value]) -> Var {
        for &index in indices.iter().skip(1) {
            let position = self.module.types.struct_body(ty).map(|_| self.module.as_u64(index).unwrap_or(0));
            let Some(member) = self.module.types.member(ty, position.unwrap_or(0)) else { return Var::BYTES };
            (ty, run) = (member, position.map_or(run, |position| self.pointees.field(ty, position as usize)));
        }
        self.pointees.known(ty, if self.pointees.is_open(ty) { run } else { Var::BYTES })
    }

    fn read_global(&mut self, id: GlobalId, kind: &GlobalKind) {
        let run = self.pointees.run(self.globals[id]);
        match kind {
            GlobalKind::Variable(variable) => variable.initializer.into_iter().for_each(|v| self.initialize(v, run, 4)),
            GlobalKind::Alias(aliasee) => self.joins.push((self.globals[id], self.constant(*aliasee))),
            GlobalKind::IFunc(_) => {}
            GlobalKind::Function(function) => {
                let params = self.module.types.signature(self.module.globals[id].value_type).map_or(0, |s| s.1.len());
                (0..params).for_each(|index| self.read_attributes(function.attributes, index, run.at(1 + index)));
            }
        }
    }

    fn initialize(&mut self, value: Value, run: Var, depth: u32) {
        let module = self.module;
        match module.constants.get(value).filter(|constant| constant.kind == ConstantKind::Aggregate) {
            Some(constant) if depth > 0 => {
                let is_struct = module.types.struct_body(constant.ty).is_some();
                for (index, &member) in constant.operands.iter().enumerate() {
                    let run = if is_struct { self.pointees.field(constant.ty, index) } else { run };
                    self.initialize(member, run, depth - 1);
                }
            }
            _ => self.flow(self.constant(value), run),
        }
    }

    fn read_attributes(&mut self, list: AttributeListId, index: usize, var: Var) {
        if let Some(ty) = stated_pointee(&self.module.attributes, list, index) {
            self.pointees.suggest(&self.module.types, var, ty);
        } else if self.module.attributes.has(list, Place::Param(index), AttributeKind::SwiftError) {
            self.point_to_byte_pointer(var);
        }
    }

    #[inline]
    fn flow(&mut self, value: Var, place: Var) {
        if value != Var::BYTES && place != Var::BYTES {
            self.flows.push((value, place));
        }
    }

    fn define(&mut self, body: &Body, id: InstId) -> Var {
        let (inst, types) = (&body[id], &self.module.types);
        match inst.op {
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call)
                if direct_callee(self.module, body.operands(id)[0], call.function_type).is_none() =>
            {
                self.pointees.fresh_run(types, call.function_type)
            }
            _ if !matches!(types[inst.ty], Type::Pointer { .. }) => Var::BYTES,
            Op::Alloca { allocated, swifterror, .. } => {
                let run = if swifterror { Var::BYTES } else { self.pointees.fresh_run(types, allocated) };
                self.pointees.known(allocated, run)
            }
            Op::Gep { source } => {
                let run = self.pointees.fresh_run(types, source);
                self.reach(source, run, &body.operands(id)[1..])
            }
            _ => self.pointees.fresh(1),
        }
    }

    fn read_body(&mut self, function: GlobalId, body: &Body) -> Arena<InstId, Var> {
        let mut insts = Arena::filled(body.insts.len(), Var::BYTES);
        body.instructions().for_each(|id| insts[id] = self.define(body, id));
        let signature = self.pointees.run(self.globals[function]);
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
            _ => this.constant(value),
        };
        match (body[id].op, operands) {
            (Op::Gep { source }, &[base, ..]) if source != TypeId::I8 => {
                let base = var(self, base);
                if self.pointees.is_open(source) {
                    self.accesses.push((base, source, self.pointees.run(result)));
                } else if types.member(source, 0).is_some() {
                    self.pointees.suggest(types, base, source);
                } else {
                    self.accesses.push((base, source, Var::BYTES));
                }
            }
            (Op::Load(_), &[pointer]) => self.accesses.push((var(self, pointer), body[id].ty, result)),
            (Op::Store(_), &[value, pointer]) | (Op::AtomicRmw { .. } | Op::CmpXchg { .. }, &[pointer, value, ..]) => {
                self.accesses.push((var(self, pointer), module.type_in(body, value), var(self, value)));
            }
            (Op::Phi | Op::Select | Op::Freeze | Op::Cast(CastOp::AddrSpaceCast), _) if result != Var::BYTES => {
                operands.iter().for_each(|&operand| self.joins.push((result, var(self, operand))));
            }
            (Op::Ret, &[value]) => self.flow(var(self, value), signature),
            (Op::Cmp(_), &[left, right]) if var(self, left) != Var::BYTES => {
                self.comparisons.push((var(self, left), var(self, right)));
            }
            (Op::Call(call) | Op::Invoke(call) | Op::CallBr(call), [callee, arguments @ ..]) => {
                let run = match direct_callee(module, *callee, call.function_type) {
                    Some(callee) => self.pointees.run(self.globals[callee]),
                    None => {
                        let called = self.pointees.known(call.function_type, result);
                        self.joins.push((var(self, *callee), called));
                        result
                    }
                };
                if run != result {
                    self.flow(result, run);
                }
                let count = types.signature(call.function_type).map_or(0, |signature| signature.1.len());
                for (index, &argument) in arguments.iter().take(count).enumerate() {
                    let argument = var(self, argument);
                    if argument != Var::BYTES {
                        self.read_attributes(call.attributes, index, argument);
                        self.flow(argument, run.at(1 + index));
                    }
                }
            }
            _ => {}
        }
    }

    fn weigh(&mut self) {
        let (types, pointees) = (&self.module.types, &mut *self.pointees);
        self.joins.iter().for_each(|&(a, b)| pointees.unify(types, a, b));
        // An access may be to the first field of a struct, so those through pointers that are known go first.
        for may_settle in [false, true] {
            self.accesses.retain(|&(pointer, ty, value)| {
                if may_settle {
                    pointees.suggest(types, pointer, ty);
                }
                if let Some(slot) = pointees.first_pointer(types, pointer) {
                    pointees.unify(types, slot, value);
                }
                pointees.find(pointer).1 == Guess::Free
            });
        }
        for _ in 0..ROUNDS {
            self.follow_flows();
        }
        self.comparisons.iter().for_each(|&(a, b)| self.pointees.unify(&self.module.types, a, b));
    }

    /// A place that is given pointers to different things takes bytes.
    fn follow_flows(&mut self) {
        let (types, pointees) = (&self.module.types, &mut *self.pointees);
        let mut offers: Vec<(Var, TypeId)> = Vec::new();
        for &(value, place) in &self.flows {
            if let ((_, Guess::To(ty, _)), (place, Guess::Free)) = (pointees.find(value), pointees.find(place)) {
                offers.push((place, ty));
            }
        }
        offers.sort_unstable();
        for pair in offers.windows(2).filter(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1) {
            pointees.suggest(types, pair[0].0, TypeId::I8);
        }
        let offered = |place: Var| offers.binary_search_by_key(&place, |offer| offer.0).is_ok();
        self.flows.retain(|&(value, place)| {
            let waits = match (pointees.find(value).1, pointees.find(place)) {
                (Guess::Free, (_, Guess::Free)) => true,
                (_, (place, Guess::Free)) => !offered(place),
                _ => false,
            };
            if !waits {
                pointees.unify(types, value, place);
            }
            waits
        });
    }
}
