//! Solves unknown pointee types by unification.
//!
//! Where two guesses clash the first stands. No guess can make the output wrong, only cost it a cast.

use llconv_ir::{Arena, Type, TypeId, Types};

use super::unknowns::{Guess, Guesses, Shapes, Var};
use crate::build::retype::TypeMap;

/// How many levels of pointer an inferred type may have, and how many of them a function type counts for.
const DEPTH: u8 = 8;
const FUNCTION_DEPTH: u8 = 3;

pub(super) struct Pointees {
    pub(super) guesses: Guesses,
    pub(super) shapes: Shapes,
    /// Each type with `i8*` for every pointer, named structs aside.
    pub(super) plain: TypeMap,
    solved: Vec<Option<(TypeId, u8)>>,
}

impl Pointees {
    /// `in_registers` marks the types that some value has.
    pub(super) fn new(types: &Types, plain: TypeMap, in_registers: &Arena<TypeId, bool>) -> Pointees {
        let mut guesses = Guesses::new();
        Pointees { shapes: Shapes::new(types, in_registers, &mut guesses), guesses, plain, solved: Vec::new() }
    }

    #[inline]
    pub(super) fn fresh_run(&mut self, types: &Types, ty: TypeId) -> Var {
        self.guesses.fresh_run(&self.shapes, types, ty)
    }

    #[inline]
    pub(super) fn find(&mut self, mut var: Var) -> (Var, Guess) {
        loop {
            let Guess::Same(next) = self.guesses[var] else { return (var, self.guesses[var]) };
            if let further @ Guess::Same(_) = self.guesses[next] {
                self.guesses[var] = further;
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
            self.guesses[root] = if can_point { Guess::To(ty, self.fresh_run(types, ty)) } else { Guess::Bytes };
        }
    }

    pub(super) fn point_to_byte_pointer(&mut self, types: &Types, var: Var) {
        let known = self.guesses.known(TypeId::PTR, Var::BYTES);
        self.unify(types, var, known);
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
            (Guess::Free, _) => self.guesses[a] = Guess::Same(b),
            (_, Guess::Free) => self.guesses[b] = Guess::Same(a),
            (Guess::To(ty, run), Guess::To(other, other_run)) if ty == other && depth > 0 => {
                self.guesses[a] = Guess::Same(b);
                for offset in 0..self.shapes.run_length(types, ty) {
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
            if self.shapes.is_open(ty) {
                return Some(run);
            }
            (ty, run) = (types.member(ty, 0)?, self.shapes.field(ty, 0));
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
            Type::Array { element, len } if self.shapes.is_open(ty) => {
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
        self.solved.resize(self.guesses.next().index(), None);
        let solved = self.solved[root.index()].unwrap_or_else(|| {
            // A pointer that leads back to itself finds this.
            self.solved[root.index()] = Some(BYTES);
            self.compose(types, ty, run, room)
        });
        self.solved[root.index()] = Some(solved);
        if solved.1 <= room { solved } else { BYTES }
    }
}
