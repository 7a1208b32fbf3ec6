//! Unknown pointee types: which pointers have one, and what is guessed of each.

use llconv_ir::{Arena, Module, Type, TypeId, Types, Value, limits};

/// The unknown pointee of a pointer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Var(u32);

impl Var {
    /// Always `i8`. It also stands for values that are no pointers.
    pub(super) const BYTES: Var = Var(0);

    /// The unknown `offset` places further in a run. In a function's run, the result comes before the parameters.
    #[inline]
    pub(super) fn at(self, offset: usize) -> Var {
        if self == Var::BYTES { self } else { Var(self.0 + offset as u32) }
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Guess {
    Free,
    /// `i8`, which says nothing about the pointers that it meets.
    Bytes,
    /// A type, and the run of unknowns for the pointers within it.
    To(TypeId, Var),
    Same(Var),
}

/// The guess for each unknown from `first` on.
pub(super) struct Guesses {
    first: u32,
    list: Vec<Guess>,
}

/// How the unknowns of a [`Guesses::sequel`] were renumbered.
#[derive(Clone, Copy, Default)]
pub(super) struct Shift {
    first: u32,
    distance: u32,
}

impl Shift {
    #[inline]
    pub(super) fn of(self, var: Var) -> Var {
        if var.0 >= self.first { Var(var.0 + self.distance) } else { var }
    }
}

impl std::ops::Index<Var> for Guesses {
    type Output = Guess;

    #[inline]
    fn index(&self, var: Var) -> &Guess {
        &self.list[(var.0 - self.first) as usize]
    }
}

impl std::ops::IndexMut<Var> for Guesses {
    #[inline]
    fn index_mut(&mut self, var: Var) -> &mut Guess {
        &mut self.list[(var.0 - self.first) as usize]
    }
}

impl Guesses {
    pub(super) fn new() -> Guesses {
        Guesses { first: 0, list: vec![Guess::Bytes] }
    }

    #[inline]
    pub(super) fn next(&self) -> Var {
        Var(self.first + self.list.len() as u32)
    }

    /// For the unknowns that one thread adds.
    pub(super) fn sequel(&self) -> Guesses {
        Guesses { first: self.next().0, list: Vec::new() }
    }

    pub(super) fn append(&mut self, sequel: Guesses) -> Shift {
        let shift = Shift { first: sequel.first, distance: self.next().0 - sequel.first };
        self.list.extend(sequel.list.into_iter().map(|guess| match guess {
            Guess::To(ty, run) => Guess::To(ty, shift.of(run)),
            Guess::Same(other) => Guess::Same(shift.of(other)),
            Guess::Free | Guess::Bytes => guess,
        }));
        shift
    }

    #[inline]
    pub(super) fn fresh(&mut self, count: usize) -> Var {
        let first = self.next();
        self.list.resize(self.list.len() + count, Guess::Free);
        first
    }

    /// New unknowns for the pointers within a type.
    #[inline]
    pub(super) fn fresh_run(&mut self, shapes: &Shapes, types: &Types, ty: TypeId) -> Var {
        match shapes.run_length(types, ty) {
            0 => Var::BYTES,
            length => self.fresh(length),
        }
    }

    /// An unknown that is settled from the start.
    #[inline]
    pub(super) fn known(&mut self, ty: TypeId, run: Var) -> Var {
        if ty == TypeId::I8 {
            return Var::BYTES;
        }
        self.list.push(Guess::To(ty, run));
        Var(self.next().0 - 1)
    }

    /// The unknown of a `getelementptr` whose source type has the unknowns of `run`.
    pub(super) fn reach(
        &mut self,
        shapes: &Shapes,
        module: &Module,
        mut ty: TypeId,
        mut run: Var,
        indices: &[Value],
    ) -> Var {
        for &index in indices.iter().skip(1) {
            let position = module.types.struct_body(ty).map(|_| module.as_u64(index).unwrap_or(0));
            let Some(member) = module.types.member(ty, position.unwrap_or(0)) else { return Var::BYTES };
            (ty, run) = (member, position.map_or(run, |position| shapes.field(ty, position as usize)));
        }
        self.known(ty, if shapes.is_open(ty) { run } else { Var::BYTES })
    }
}

/// Where types have unknowns.
#[derive(Default)]
pub(super) struct Shapes {
    /// Pointers, and arrays of them that exist only in memory. Other aggregates have no cast, so they stay plain.
    open: Arena<TypeId, bool>,
    /// The run of unknowns for the fields of each named struct.
    fields: Arena<TypeId, Var>,
}

impl Shapes {
    /// `in_registers` marks the types that some value has.
    pub(super) fn new(types: &Types, in_registers: &Arena<TypeId, bool>, guesses: &mut Guesses) -> Shapes {
        let mut shapes = Shapes::default();
        for id in types.ids() {
            let element = |&ty: &TypeId| match (&types[ty], in_registers.get(ty)) {
                (Type::Array { element, .. }, None | Some(false)) => Some(*element),
                _ => None,
            };
            // An array of 2.x may hold itself.
            let inner = std::iter::successors(Some(id), element).take(limits::NESTING as usize).last().unwrap_or(id);
            shapes.open.push(matches!(types[inner], Type::Pointer { pointee: None, .. }));
            let run = match &types[id] {
                Type::Named { body: Some(body), .. } => guesses.fresh(body.fields.len()),
                _ => Var::BYTES,
            };
            shapes.fields.push(run);
        }
        shapes
    }

    #[inline]
    pub(super) fn is_open(&self, ty: TypeId) -> bool {
        self.open.get(ty) == Some(&true)
    }

    #[inline]
    pub(super) fn field(&self, ty: TypeId, index: usize) -> Var {
        self.fields.get(ty).map_or(Var::BYTES, |run| run.at(index))
    }

    #[inline]
    pub(super) fn run_length(&self, types: &Types, ty: TypeId) -> usize {
        types.signature(ty).map_or(self.is_open(ty).into(), |(_, params, _)| 1 + params.len())
    }
}
