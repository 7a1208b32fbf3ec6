//! Unknown pointee types, solved by unification.
//!
//! Where two guesses clash the first stands. No guess can make the output wrong, only cost it a cast.

use llconv_ir::{Arena, Type, TypeId, Types, limits};

use crate::retype::TypeMap;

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

/// How many levels of pointer an inferred type may have, and how many of them a function type counts for.
const DEPTH: u8 = 8;
const FUNCTION_DEPTH: u8 = 3;

pub(super) struct Pointees {
    guesses: Vec<Guess>,
    /// Each type with `i8*` for every pointer, named structs aside.
    pub(super) plain: TypeMap,
    /// Pointers, and arrays of them that exist only in memory. Other aggregates have no cast, so they stay plain.
    open: Arena<TypeId, bool>,
    /// The run of unknowns for the fields of each named struct.
    fields: Arena<TypeId, Var>,
    solved: Vec<Option<(TypeId, u8)>>,
}

impl Pointees {
    /// `in_registers` marks the types that some value has.
    pub(super) fn new(types: &Types, plain: TypeMap, in_registers: &Arena<TypeId, bool>) -> Pointees {
        let (open, fields) = (Arena::default(), Arena::default());
        let mut pointees = Pointees { guesses: vec![Guess::Bytes], plain, open, fields, solved: Vec::new() };
        for id in types.ids() {
            let element = |&ty: &TypeId| match (&types[ty], in_registers.get(ty)) {
                (Type::Array { element, .. }, None | Some(false)) => Some(*element),
                _ => None,
            };
            // An array of 2.x may hold itself.
            let inner = std::iter::successors(Some(id), element).take(limits::NESTING as usize).last().unwrap_or(id);
            pointees.open.push(matches!(types[inner], Type::Pointer { pointee: None, .. }));
            let run = match &types[id] {
                Type::Named { body: Some(body), .. } => pointees.fresh(body.fields.len()),
                _ => Var::BYTES,
            };
            pointees.fields.push(run);
        }
        pointees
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
    pub(super) fn fresh(&mut self, count: usize) -> Var {
        let first = Var(self.guesses.len() as u32);
        self.guesses.resize(self.guesses.len() + count, Guess::Free);
        first
    }

    fn run_length(&self, types: &Types, ty: TypeId) -> usize {
        types.signature(ty).map_or(self.is_open(ty).into(), |(_, params, _)| 1 + params.len())
    }

    /// New unknowns for the pointers within a type.
    #[inline]
    pub(super) fn fresh_run(&mut self, types: &Types, ty: TypeId) -> Var {
        match self.run_length(types, ty) {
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
        self.guesses.push(Guess::To(ty, run));
        Var(self.guesses.len() as u32 - 1)
    }

    #[inline]
    pub(super) fn find(&mut self, mut var: Var) -> (Var, Guess) {
        loop {
            let Guess::Same(next) = self.guesses[var.0 as usize] else { return (var, self.guesses[var.0 as usize]) };
            if let further @ Guess::Same(_) = self.guesses[next.0 as usize] {
                self.guesses[var.0 as usize] = further;
            }
            var = next;
        }
    }

    /// The run of unknowns within what `var` points to.
    #[inline]
    pub(super) fn run(&mut self, var: Var) -> Var {
        if let Guess::To(_, run) = self.find(var).1 { run } else { Var::BYTES }
    }

    /// Settles an unknown, unless that is done.
    #[inline]
    pub(super) fn suggest(&mut self, types: &Types, var: Var, ty: TypeId) {
        if let (root, Guess::Free) = self.find(var) {
            let can_point = !matches!(types[ty], Type::Void | Type::Token | Type::X86Amx) && ty != TypeId::I8;
            self.guesses[root.0 as usize] =
                if can_point { Guess::To(ty, self.fresh_run(types, ty)) } else { Guess::Bytes };
        }
    }

    /// Makes two unknowns one, unless their guesses clash.
    pub(super) fn unify(&mut self, types: &Types, a: Var, b: Var) {
        self.unify_within(types, a, b, DEPTH);
    }

    fn unify_within(&mut self, types: &Types, a: Var, b: Var, depth: u8) {
        let ((a, first), (b, second)) = (self.find(a), self.find(b));
        match (first, second) {
            _ if a == b => {}
            (Guess::Bytes, _) | (_, Guess::Bytes) => {}
            (Guess::Free, _) => self.guesses[a.0 as usize] = Guess::Same(b),
            (_, Guess::Free) => self.guesses[b.0 as usize] = Guess::Same(a),
            (Guess::To(ty, run), Guess::To(other, other_run)) if ty == other && depth > 0 => {
                self.guesses[a.0 as usize] = Guess::Same(b);
                for offset in 0..self.run_length(types, ty) {
                    self.unify_within(types, run.at(offset), other_run.at(offset), depth - 1);
                }
            }
            _ => {}
        }
    }

    /// The unknown of the pointer that lies at the start of what `var` points to.
    pub(super) fn first_pointer(&mut self, types: &Types, var: Var) -> Option<Var> {
        let Guess::To(mut ty, mut run) = self.find(var).1 else { return None };
        for _ in 0..DEPTH {
            if self.is_open(ty) {
                return Some(run);
            }
            (ty, run) = (types.member(ty, 0)?, self.field(ty, 0));
        }
        None
    }

    /// The typed form of `ty`, whose pointers have the unknowns of `run`. No guess may change after this.
    #[inline]
    pub(super) fn typed(&mut self, types: &mut Types, ty: TypeId, run: Var) -> TypeId {
        if run == Var::BYTES { self.plain.get(ty) } else { self.compose(types, ty, run, DEPTH).0 }
    }

    /// Also returns the type's depth, which is at most `room`.
    fn compose(&mut self, types: &mut Types, ty: TypeId, run: Var, room: u8) -> (TypeId, u8) {
        match types[ty] {
            Type::Pointer { pointee: None, space } => {
                let (pointee, depth) = self.solve(types, run, room.saturating_sub(1));
                (types.pointer(Some(pointee), space), depth + 1)
            }
            Type::Array { element, len } if self.is_open(ty) => {
                let (element, depth) = self.compose(types, element, run, room);
                (types.array(element, len), depth)
            }
            Type::Function { .. } if room >= FUNCTION_DEPTH => {
                let (mut offset, mut deepest) = (0, 0);
                let function = types[ty].clone().map_children(|part| {
                    offset += 1;
                    if types.address_space(part).is_none() {
                        return self.plain.get(part);
                    }
                    let (part, depth) = self.compose(types, part, run.at(offset - 1), room - (FUNCTION_DEPTH - 1));
                    deepest = deepest.max(depth);
                    part
                });
                (types.intern(function), deepest + FUNCTION_DEPTH - 1)
            }
            _ => (self.plain.get(ty), 0),
        }
    }

    fn solve(&mut self, types: &mut Types, var: Var, room: u8) -> (TypeId, u8) {
        const BYTES: (TypeId, u8) = (TypeId::I8, 0);
        let (root, Guess::To(ty, run)) = self.find(var) else { return BYTES };
        if run == Var::BYTES {
            return (self.plain.get(ty), 0);
        }
        if room == 0 {
            return BYTES;
        }
        self.solved.resize(self.guesses.len(), None);
        let solved = self.solved[root.0 as usize].unwrap_or_else(|| {
            // A pointer that leads back to itself finds this.
            self.solved[root.0 as usize] = Some(BYTES);
            self.compose(types, ty, run, room)
        });
        self.solved[root.0 as usize] = Some(solved);
        if solved.1 <= room { solved } else { BYTES }
    }
}
