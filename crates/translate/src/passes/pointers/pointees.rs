//! Solves type variables by unification.
//!
//! Where two bindings clash, the first stands. None can make the output wrong, only cost it a cast.

use llconv_ir::{Arena, Type, TypeId, Types};

use super::members::{Path, Shapes, Use};
use super::variables::{Binding, Bindings, TypeVariables, Variable};
use crate::build::retype::TypeMap;

/// How many levels of pointer an inferred type may have, and how many of them a function type counts for.
const DEPTH: u8 = 8;
const FUNCTION_DEPTH: u8 = 3;
/// How many of the pointers within two types are unified.
const UNIFIED: u8 = 64;

pub(super) struct Pointees {
    pub(super) bindings: Bindings,
    pub(super) in_types: TypeVariables,
    /// Each type with `i8*` for every pointer, named structs aside.
    pub(super) plain: TypeMap,
    pub(super) shapes: Shapes,
    /// By root, once [`Pointees::solve_all`] has run.
    solved: Vec<Option<Solved>>,
    /// The first variable that is no term of the source language.
    first_unknown: Variable,
}

/// A type, and its depth.
type Solved = (TypeId, u8);

const BYTES: Solved = (TypeId::I8, 0);

/// Gives what a variable points to, in at most so many levels.
type Solve<'s> = dyn FnMut(&mut Types, Variable, u8) -> Solved + 's;

impl Pointees {
    /// `in_registers` marks the types that some value has.
    pub(super) fn new(
        types: &Types,
        plain: TypeMap,
        in_registers: &Arena<TypeId, bool>,
        mut bindings: Bindings,
        shapes: Shapes,
    ) -> Pointees {
        Pointees {
            first_unknown: bindings.next(),
            in_types: TypeVariables::new(types, in_registers, &mut bindings),
            bindings,
            plain,
            shapes,
            solved: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn fresh_run(&mut self, types: &Types, ty: TypeId) -> Variable {
        self.bindings.fresh_run(&self.in_types, types, ty)
    }

    #[inline]
    pub(super) fn find(&mut self, mut var: Variable) -> (Variable, Binding) {
        loop {
            let Binding::Same(next) = self.bindings[var] else { return (var, self.bindings[var]) };
            if let further @ Binding::Same(_) = self.bindings[next] {
                self.bindings[var] = further;
            }
            var = next;
        }
    }

    /// The way to what lies at an offset from where `var` points.
    #[inline]
    pub(super) fn path(&self, types: &Types, var: Variable, offset: i64, used: Use) -> Option<Path> {
        self.shapes.path(types, &self.in_types, self.bindings.resolved(var)?, offset, used)
    }

    /// The run of variables within what `var` points to.
    #[inline]
    pub(super) fn run(&self, var: Variable) -> Variable {
        self.bindings.resolved(var).map_or(Variable::BYTES, |(_, run)| run)
    }

    /// Binds a variable, unless it is bound already.
    #[inline]
    pub(super) fn bind(&mut self, types: &Types, var: Variable, ty: TypeId) {
        if let (root, Binding::Free) = self.find(var) {
            let can_point = !matches!(types[ty], Type::Void | Type::Token | Type::X86Amx) && ty != TypeId::I8;
            self.bindings[root] = if can_point { Binding::To(ty, self.fresh_run(types, ty)) } else { Binding::Bytes };
        }
    }

    pub(super) fn point_to_byte_pointer(&mut self, types: &Types, var: Variable) {
        let known = self.bindings.known(TypeId::PTR, Variable::BYTES);
        self.unify(types, var, known);
    }

    /// Makes two variables one if either is free, and otherwise the variables within them if they are of one type.
    /// What is bound stays as it is.
    #[inline]
    pub(super) fn unify(&mut self, types: &Types, a: Variable, b: Variable) {
        self.unify_within(types, a, b, &mut { UNIFIED });
    }

    fn unify_within(&mut self, types: &Types, a: Variable, b: Variable, budget: &mut u8) {
        let ((a, first), (b, second)) = (self.find(a), self.find(b));
        match (first, second) {
            _ if a == b => {}
            (Binding::Bytes, _) | (_, Binding::Bytes) => {}
            (Binding::Free, _) => self.bindings[a] = Binding::Same(b),
            (_, Binding::Free) => self.bindings[b] = Binding::Same(a),
            (Binding::To(ty, run), Binding::To(other, other_run)) if ty == other && run != other_run => {
                for offset in 0..self.in_types.run_length(types, ty) {
                    let Some(left) = budget.checked_sub(1) else { return };
                    *budget = left;
                    self.unify_within(types, run.at(offset), other_run.at(offset), budget);
                }
            }
            _ => {}
        }
    }

    /// As [`Pointees::unify`], but a free variable also takes bytes, which are stated here and not merely unknown.
    #[inline]
    pub(super) fn state(&mut self, types: &Types, var: Variable, term: Variable) {
        match (self.find(var), self.find(term).1) {
            ((root, Binding::Free), Binding::Bytes) => self.bindings[root] = Binding::Bytes,
            _ => self.unify(types, var, term),
        }
    }

    /// The variables within the member of type `wanted` that lies at the start of what `var` points to.
    pub(super) fn first_member(&mut self, types: &Types, var: Variable, wanted: TypeId) -> Option<Variable> {
        let Binding::To(mut ty, mut run) = self.find(var).1 else { return None };
        for _ in 0..DEPTH {
            if ty == wanted {
                return Some(run);
            }
            let member = types.member(ty, 0)?;
            run = if types.struct_body(ty).is_some() { self.in_types.field(ty, 0) } else { run };
            run = if self.in_types.has_variable(member) { run } else { Variable::BYTES };
            ty = member;
        }
        None
    }

    /// Works out each pointee, so that threads can share the answers. No binding may change after this.
    /// A type that is too deep ends furthest from where solving began, so it begins with the variables of `globals`.
    pub(super) fn solve_all(&mut self, types: &mut Types, globals: &[Variable]) {
        let mut solved = vec![None; self.bindings.next().index()];
        Variable::BYTES.up_to(self.bindings.next()).for_each(|var| self.bindings.shorten(var));
        for (ty, run) in globals.iter().filter_map(|&var| self.bindings.resolved(var)) {
            if run != Variable::BYTES {
                self.compose(types, ty, run, DEPTH, &mut |types, var, room| self.solve(types, &mut solved, var, room));
            }
        }
        for var in self.first_unknown.up_to(self.bindings.next()) {
            if let (root, Binding::To(_, run)) = self.find(var)
                && run != Variable::BYTES
                && solved[root.index()].is_none()
            {
                self.solve(types, &mut solved, root, DEPTH - 1);
            }
        }
        self.solved = solved;
    }

    /// The typed form of `ty`, whose pointers have the variables of `run`.
    #[inline]
    pub(super) fn typed(&self, types: &mut Types, ty: TypeId, run: Variable) -> TypeId {
        let look_up = &mut |_: &mut Types, var, room| self.pointee(var, room, |root, _, _| self.solved[root.index()]);
        if run == Variable::BYTES { self.plain.get(ty) } else { self.compose(types, ty, run, DEPTH, look_up).0 }
    }

    /// Also returns the type's depth, which is at most `room`.
    fn compose(&self, types: &mut Types, ty: TypeId, run: Variable, room: u8, solve: &mut Solve<'_>) -> Solved {
        match types[ty] {
            Type::Pointer { pointee: None, space } => {
                let (pointee, depth) = solve(types, run, room.saturating_sub(1));
                (types.pointer(Some(pointee), space), depth + 1)
            }
            Type::Array { element, len } if self.in_types.has_variable(ty) => {
                let (element, depth) = self.compose(types, element, run, room, solve);
                (types.array(element, len), depth)
            }
            Type::Function { .. } if room >= FUNCTION_DEPTH => {
                let (mut offset, mut deepest) = (0, 0);
                let function = types[ty].clone().map_children(|part| {
                    offset += 1;
                    if types.address_space(part).is_none() {
                        return self.plain.get(part);
                    }
                    let (part, depth) =
                        self.compose(types, part, run.at(offset - 1), room - (FUNCTION_DEPTH - 1), solve);
                    deepest = deepest.max(depth);
                    part
                });
                (types.intern(function), deepest + FUNCTION_DEPTH - 1)
            }
            _ => (self.plain.get(ty), 0),
        }
    }

    fn solve(&self, types: &mut Types, solved: &mut [Option<Solved>], var: Variable, room: u8) -> Solved {
        self.pointee(var, room, |root, ty, run| {
            if solved[root.index()].is_none() {
                // A pointer that leads back to itself finds this.
                solved[root.index()] = Some(BYTES);
                let solve = &mut |types: &mut Types, var, room| self.solve(types, solved, var, room);
                solved[root.index()] = Some(self.compose(types, ty, run, room, solve));
            }
            solved[root.index()]
        })
    }

    /// `composed` is asked for a type that holds pointers, with its root and its run.
    #[inline]
    fn pointee(
        &self,
        var: Variable,
        room: u8,
        composed: impl FnOnce(Variable, TypeId, Variable) -> Option<Solved>,
    ) -> Solved {
        let root = self.bindings.root(var);
        match self.bindings[root] {
            Binding::To(ty, Variable::BYTES) => (self.plain.get(ty), 0),
            Binding::To(ty, run) if room > 0 => composed(root, ty, run).filter(|it| it.1 <= room).unwrap_or(BYTES),
            _ => BYTES,
        }
    }
}
