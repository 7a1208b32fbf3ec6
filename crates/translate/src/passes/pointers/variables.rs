//! Type variables, which stand for pointees: which pointers have one, and what each is bound to.

use llconv_ir::{Arena, Module, Type, TypeId, Types, Value, limits};

/// The unknown pointee of a pointer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Variable(u32);

impl Variable {
    /// Always `i8`. It also stands for values that are no pointers.
    pub(super) const BYTES: Variable = Variable(0);

    /// The variable `offset` places further in a run. In a function's run, the result comes before the parameters.
    #[inline]
    pub(super) fn at(self, offset: usize) -> Variable {
        if self == Variable::BYTES { self } else { Variable(self.0 + offset as u32) }
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }

    pub(super) fn up_to(self, end: Variable) -> impl Iterator<Item = Variable> {
        (self.0..end.0).map(Variable)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Binding {
    Free,
    /// `i8`, which says nothing about the pointers that it meets.
    Bytes,
    /// A struct that nothing names. It is `i8` too, but keeps a member's type from passing for that of the whole.
    Nameless,
    /// A type, and the run of variables for the pointers within it.
    To(TypeId, Variable),
    Same(Variable),
}

/// The binding for each variable from `first` on.
pub(super) struct Bindings {
    first: u32,
    list: Vec<Binding>,
}

/// How the variables of a [`Bindings::continuation`] were renumbered.
#[derive(Clone, Copy, Default)]
pub(super) struct Shift {
    first: u32,
    distance: u32,
}

impl Shift {
    #[inline]
    pub(super) fn of(self, var: Variable) -> Variable {
        if var.0 >= self.first { Variable(var.0 + self.distance) } else { var }
    }
}

impl std::ops::Index<Variable> for Bindings {
    type Output = Binding;

    #[inline]
    fn index(&self, var: Variable) -> &Binding {
        &self.list[(var.0 - self.first) as usize]
    }
}

impl std::ops::IndexMut<Variable> for Bindings {
    #[inline]
    fn index_mut(&mut self, var: Variable) -> &mut Binding {
        &mut self.list[(var.0 - self.first) as usize]
    }
}

impl Bindings {
    pub(super) fn new() -> Bindings {
        Bindings { first: 0, list: vec![Binding::Bytes] }
    }

    #[inline]
    pub(super) fn next(&self) -> Variable {
        Variable(self.first + self.list.len() as u32)
    }

    /// For the variables that one thread adds.
    pub(super) fn continuation(&self) -> Bindings {
        Bindings { first: self.next().0, list: Vec::new() }
    }

    pub(super) fn append(&mut self, continuation: Bindings) -> Shift {
        let shift = Shift { first: continuation.first, distance: self.next().0 - continuation.first };
        self.list.extend(continuation.list.into_iter().map(|binding| match binding {
            Binding::To(ty, run) => Binding::To(ty, shift.of(run)),
            Binding::Same(other) => Binding::Same(shift.of(other)),
            Binding::Free | Binding::Bytes | Binding::Nameless => binding,
        }));
        shift
    }

    #[inline]
    pub(super) fn fresh(&mut self, count: usize) -> Variable {
        let first = self.next();
        self.list.resize(self.list.len() + count, Binding::Free);
        first
    }

    /// New variables for the pointers within a type.
    #[inline]
    pub(super) fn fresh_run(&mut self, in_types: &TypeVariables, types: &Types, ty: TypeId) -> Variable {
        match in_types.run_length(types, ty) {
            0 => Variable::BYTES,
            length => self.fresh(length),
        }
    }

    /// A variable that is settled from the start.
    #[inline]
    pub(super) fn known(&mut self, ty: TypeId, run: Variable) -> Variable {
        if ty == TypeId::I8 {
            return Variable::BYTES;
        }
        self.list.push(Binding::To(ty, run));
        Variable(self.next().0 - 1)
    }

    #[inline]
    pub(super) fn root(&self, mut var: Variable) -> Variable {
        while let Binding::Same(next) = self[var] {
            var = next;
        }
        var
    }

    /// Leads each variable on the way from this one straight to their root.
    #[inline]
    pub(super) fn shorten(&mut self, mut var: Variable) {
        let root = self.root(var);
        while let Binding::Same(next) = &mut self[var] {
            var = std::mem::replace(next, root);
        }
    }

    /// What a variable is bound to, where nothing may be changed.
    #[inline]
    pub(super) fn resolved(&self, var: Variable) -> Option<(TypeId, Variable)> {
        if let Binding::To(ty, run) = self[self.root(var)] { Some((ty, run)) } else { None }
    }

    /// The variable of a `getelementptr` whose source type has the variables of `run`.
    pub(super) fn reach(
        &mut self,
        in_types: &TypeVariables,
        module: &Module,
        mut ty: TypeId,
        mut run: Variable,
        indices: &[Value],
    ) -> Variable {
        for &index in indices.iter().skip(1) {
            let position = module.types.struct_body(ty).map(|_| module.as_u64(index).unwrap_or(0));
            let Some(member) = module.types.member(ty, position.unwrap_or(0)) else { return Variable::BYTES };
            (ty, run) = (member, position.map_or(run, |position| in_types.field(ty, position as usize)));
        }
        self.known(ty, if in_types.has_variable(ty) { run } else { Variable::BYTES })
    }
}

/// Where types have variables.
#[derive(Default)]
pub(super) struct TypeVariables {
    /// Pointers, and arrays of them that exist only in memory. Other aggregates have no cast, so they stay plain.
    with_variable: Arena<TypeId, bool>,
    /// The run of variables for the fields of each named struct.
    fields: Arena<TypeId, Variable>,
}

impl TypeVariables {
    /// `in_registers` marks the types that some value has.
    pub(super) fn new(types: &Types, in_registers: &Arena<TypeId, bool>, bindings: &mut Bindings) -> TypeVariables {
        let mut in_types = TypeVariables::default();
        for id in types.ids() {
            let element = |&ty: &TypeId| match (&types[ty], in_registers.get(ty)) {
                (Type::Array { element, .. }, None | Some(false)) => Some(*element),
                _ => None,
            };
            // An array of 2.x may hold itself.
            let inner = std::iter::successors(Some(id), element).take(limits::NESTING as usize).last().unwrap_or(id);
            in_types.with_variable.push(matches!(types[inner], Type::Pointer { pointee: None, .. }));
            let run = match &types[id] {
                Type::Named { body: Some(body), .. } => bindings.fresh(body.fields.len()),
                _ => Variable::BYTES,
            };
            in_types.fields.push(run);
        }
        in_types
    }

    #[inline]
    pub(super) fn has_variable(&self, ty: TypeId) -> bool {
        self.with_variable.get(ty) == Some(&true)
    }

    #[inline]
    pub(super) fn field(&self, ty: TypeId, index: usize) -> Variable {
        self.fields.get(ty).map_or(Variable::BYTES, |run| run.at(index))
    }

    #[inline]
    pub(super) fn run_length(&self, types: &Types, ty: TypeId) -> usize {
        types.signature(ty).map_or(self.has_variable(ty).into(), |(_, params, _)| 1 + params.len())
    }
}
