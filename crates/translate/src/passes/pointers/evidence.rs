//! Gathers what a module says about pointees, for the solver.

use llconv_ir::{Arena, ConstantKind, GlobalId, GlobalKind, InstId, Module, Op, TypeId, Value};

use super::constraints::{self, BodyConstraints, Constraints, Shared};
use super::members::{Use, byte_stride};
use super::pointees::Pointees;
use super::stated::Statements;
use super::variables::{Binding, Shift, Variable};

/// The C and C++ runtime's functions on untyped memory. Optimisers and analysers know them only with `i8*`.
const BYTE_FUNCTIONS: &str = "malloc calloc realloc free aligned_alloc memalign valloc mmap munmap memcpy memmove \
    memset memcmp memchr bcmp strlen strcmp strncmp strcpy strncpy strchr strdup printf puts read write \
    _Znwm _Znam _Znwj _Znaj _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm __cxa_allocate_exception __cxa_free_exception \
    __cxa_begin_catch __cxa_throw __dynamic_cast _Unwind_Resume";

pub(super) struct Variables {
    pub(super) globals: Arena<GlobalId, Variable>,
    /// As [`BodyConstraints::insts`], with the shift that they still need.
    pub(super) insts: Arena<GlobalId, (Arena<InstId, Variable>, Shift)>,
}

struct Evidence<'a> {
    module: &'a Module,
    pointees: &'a mut Pointees,
    shared: Shared,
    constraints: Constraints,
}

/// `declared` gives the typed signatures that the user asked for. The constraints come in parts, in order.
pub(super) fn gather(
    module: &Module,
    pointees: &mut Pointees,
    declared: &[(GlobalId, TypeId)],
    statements: &Statements,
) -> (Variables, Vec<(Constraints, Shift)>) {
    let bytes = Arena::filled(module.globals.count(), Variable::BYTES);
    let shared = Shared { globals: bytes.clone(), runs: bytes, constants: Arena::default() };
    let mut evidence = Evidence { module, pointees, shared, constraints: Constraints::default() };
    evidence.declare_globals(declared);
    evidence.state_fields_and_globals(statements);
    evidence.define_constants();
    for (id, global) in module.globals.iter() {
        evidence.read_global(id, &global.kind);
    }
    let mut variables = Arena::filled(module.globals.count(), Default::default());
    let runs = module.map_bodies(module.globals.defined(), |run| {
        constraints::read(module, evidence.pointees, &evidence.shared, statements, run)
    });
    let mut parts = vec![(evidence.constraints, Shift::default())];
    for BodyConstraints { bindings, constraints, insts } in runs {
        let shift = evidence.pointees.bindings.append(bindings);
        parts.push((constraints, shift));
        insts.into_iter().for_each(|(id, vars)| variables[id] = (vars, shift));
    }
    (Variables { globals: evidence.shared.globals, insts: variables }, parts)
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
            let run = if is_fixed { Variable::BYTES } else { self.pointees.fresh_run(types, global.value_type) };
            self.shared.globals[id] = self.pointees.bindings.known(global.value_type, run);
            self.shared.runs[id] = run;
        }
        for &(id, signature) in declared {
            let run = self.shared.runs[id];
            for (offset, part) in types[signature].children().enumerate() {
                self.pointees.bind(types, run.at(offset), types.pointee(part).unwrap_or(TypeId::I8));
            }
        }
        if let Some(main) = module.globals.find(b"main")
            && let Some((_, [_, vectors @ ..], _)) = types.signature(module.globals[main].value_type)
        {
            let run = self.shared.runs[main];
            (0..vectors.len()).for_each(|index| self.pointees.point_to_byte_pointer(types, run.at(2 + index)));
        }
    }

    /// A parameter's own variable in debug info comes before its function's signature there.
    fn state_fields_and_globals(&mut self, statements: &Statements) {
        let types = &self.module.types;
        for &(ty, index, term) in &statements.fields {
            let field = self.pointees.in_types.field(ty, index);
            self.pointees.state(types, field, term);
        }
        for &(id, offset, term) in &statements.globals {
            self.constraints.signatures.push((self.shared.runs[id].at(offset), term));
        }
    }

    fn define_constants(&mut self) {
        let module = self.module;
        for constant in module.constants.ids().map(|id| &module.constants[id]) {
            let var = match constant.kind {
                ConstantKind::Expr { op: Op::Gep { source }, .. }
                    if constant.ty == TypeId::PTR
                        && byte_stride(&module.types, source, constant.operands.len()) == Some(1) =>
                {
                    let (base, offset) = (self.shared.of(constant.operands[0]), module.as_i64(constant.operands[1]));
                    let path = offset.and_then(|offset| self.pointees.path(&module.types, base, offset, Use::Unknown));
                    path.map_or(Variable::BYTES, |path| self.pointees.bindings.known(path.reached, path.run))
                }
                ConstantKind::Expr { op: Op::Gep { source }, .. } if constant.ty == TypeId::PTR => {
                    let run = match self.pointees.find(self.shared.of(constant.operands[0])).1 {
                        Binding::To(ty, run) if ty == source => run,
                        _ => Variable::BYTES,
                    };
                    self.pointees.bindings.reach(&self.pointees.in_types, module, source, run, &constant.operands[1..])
                }
                _ => Variable::BYTES,
            };
            self.shared.constants.push(var);
        }
    }

    fn read_global(&mut self, id: GlobalId, kind: &GlobalKind) {
        let run = self.shared.runs[id];
        match kind {
            GlobalKind::Variable(variable) => variable.initializer.into_iter().for_each(|v| self.initialize(v, run, 4)),
            GlobalKind::Alias(aliasee) => {
                self.constraints.joins.push((self.shared.globals[id], self.shared.of(*aliasee)))
            }
            GlobalKind::IFunc(_) => {}
            GlobalKind::Function(function) => {
                let params = self.module.types.signature(self.module.globals[id].value_type).map_or(0, |s| s.1.len());
                for index in 0..params {
                    let term = constraints::attribute_term(
                        self.module,
                        &mut self.pointees.bindings,
                        function.attributes,
                        index,
                    );
                    self.constraints.stated.extend(term.map(|term| (run.at(1 + index), term)));
                }
            }
        }
    }

    fn initialize(&mut self, value: Value, run: Variable, depth: u32) {
        let module = self.module;
        match module.constants.get(value).filter(|constant| constant.kind == ConstantKind::Aggregate) {
            Some(constant) if depth > 0 => {
                let is_struct = module.types.struct_body(constant.ty).is_some();
                for (index, &member) in constant.operands.iter().enumerate() {
                    let run = if is_struct { self.pointees.in_types.field(constant.ty, index) } else { run };
                    self.initialize(member, run, depth - 1);
                }
            }
            _ => self.constraints.flow(self.shared.of(value), run),
        }
    }
}
