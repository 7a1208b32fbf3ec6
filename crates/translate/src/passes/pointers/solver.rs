//! Binds the variables by their constraints, the surest first.
//!
//! What is stated spreads along offsets, loads and calls until nothing changes. Only then do accesses name what is
//! left, and spread in their turn. A place that is given pointers of several types, as a `void *` is, passes on none.

use llconv_ir::{Type, TypeId, Types};

use super::constraints::{Constraints, Hint, Step, view_of};
use super::members::{Path, Use, first_members, is_bytes};
use super::pointees::Pointees;
use super::variables::{Binding, Shift, Variable};

/// How many calls a binding travels through.
const ROUNDS: usize = 8;

/// What a parameter, result or initialised field has been given.
#[derive(Clone, Copy, Default)]
struct Offers {
    first: Variable,
    count: u8,
    is_mixed: bool,
    /// Whether its type is only that of the offers.
    is_borrowed: bool,
}

struct Solver<'a> {
    types: &'a Types,
    pointees: &'a mut Pointees,
    steps: Vec<Vec<Step>>,
    flows: Vec<Pair>,
    /// By the variable of the place.
    offers: Vec<Offers>,
}

type Pair = (Variable, Variable);

/// The `parts` are in order, each with the shift that it still needs. Joining them would take much fresh memory.
pub(super) fn solve(types: &Types, pointees: &mut Pointees, mut parts: Vec<(Constraints, Shift)>) {
    parts.iter_mut().for_each(|(part, shift)| part.shift(*shift));
    let steps = parts.iter_mut().map(|(part, _)| std::mem::take(&mut part.steps)).collect();
    let all = |list: fn(&Constraints) -> &Vec<Pair>| parts.iter().flat_map(move |(part, _)| list(part)).copied();
    all(|it| &it.stated).chain(all(|it| &it.signatures)).for_each(|(var, term)| pointees.state(types, var, term));
    all(|it| &it.described).for_each(|(var, term)| pointees.unify(types, var, term));
    let offers = vec![Offers::default(); pointees.bindings.next().index()];
    let mut solver = Solver { types, pointees, steps, flows: all(|it| &it.flows).collect(), offers };
    solver.take_hints(all(|it| &it.hints));
    all(|it| &it.joins).for_each(|(a, b)| solver.pointees.unify(types, a, b));
    solver.spread();
    solver.mark_nameless_structs();
    solver.spread();
    solver.guess_from_accesses();
    solver.spread();
    all(|it| &it.comparisons).for_each(|(a, b)| solver.pointees.unify(types, a, b));
}

impl Solver<'_> {
    fn type_of(&mut self, var: Variable) -> Option<TypeId> {
        if let Binding::To(ty, _) = self.pointees.find(var).1 { Some(ty) } else { None }
    }

    fn starts_with(&self, outer: TypeId, inner: TypeId) -> bool {
        first_members(self.types, outer).any(|member| member == inner)
    }

    /// The first hint for a pointer stands, unless a later one names a struct that starts with it.
    fn take_hints(&mut self, hints: impl Iterator<Item = Pair> + Clone) {
        let mut best = vec![Variable::BYTES; self.offers.len()];
        for (var, term) in hints.clone() {
            let (old, new) = (self.type_of(best[var.index()]), self.type_of(term));
            if old.is_none_or(|old| new.is_some_and(|new| new != old && self.starts_with(new, old))) {
                best[var.index()] = term;
            }
        }
        hints.for_each(|(var, _)| self.pointees.unify(self.types, var, best[var.index()]));
    }

    fn waiting(&self) -> usize {
        self.steps.iter().map(Vec::len).sum::<usize>() + self.flows.len()
    }

    fn spread(&mut self) {
        for _ in 0..ROUNDS {
            let waiting = self.waiting();
            let mut steps = std::mem::take(&mut self.steps);
            steps.iter_mut().for_each(|part| part.retain(|&step| !self.take_step(step)));
            self.steps = steps;
            self.follow_flows();
            if self.waiting() == waiting {
                break;
            }
        }
    }

    /// False while the pointer's type is unknown.
    #[inline]
    fn take_step(&mut self, step: Step) -> bool {
        let (Step::Access { pointer, .. } | Step::Offset { base: pointer, .. } | Step::Stride { base: pointer, .. }) =
            step;
        let (types, binding) = (self.types, self.pointees.find(pointer).1);
        match step {
            Step::Offset { other, gep, offset, used, .. } if binding != Binding::Free || other != Variable::BYTES => {
                let own = self.pointees.path(types, pointer, offset, used).map(|path| (pointer, path));
                let is_best = own.as_ref().is_some_and(|own| own.1.is_fit && own.1.step == 0);
                let other =
                    (!is_best).then(|| self.pointees.path(types, other, offset, used).map(|path| (other, path)));
                // A neighbour in an array is believed only if it has what is used there.
                let is_likely = |own: &(Variable, Path)| {
                    own.1.step == 0 || (own.1.is_fit && (used != Use::Unknown || own.1.indices.is_empty()))
                };
                if let Some((view, path)) = other.flatten().or(own.filter(is_likely)) {
                    self.settle(gep, view, &path);
                }
            }
            _ if binding == Binding::Free => return false,
            Step::Stride { gep, stride, .. } => {
                if let Some(path) =
                    self.pointees.path(types, pointer, 0, Use::Stride(stride)).filter(|path| path.is_fit)
                {
                    let element = self.pointees.bindings.known(path.reached, path.run);
                    self.settle(gep, element, &path);
                }
            }
            Step::Access { ty, value, .. } if value != Variable::BYTES => {
                if let Some(run) = self.pointees.first_member(types, pointer, ty) {
                    let count = self.pointees.in_types.run_length(types, ty);
                    (0..count).for_each(|offset| self.pointees.unify(types, run.at(offset), value.at(offset)));
                }
            }
            _ => {}
        }
        true
    }

    fn settle(&mut self, gep: Variable, view: Variable, path: &Path) {
        self.pointees.bindings[view_of(gep)] = Binding::Same(view);
        match self.pointees.find(gep) {
            _ if !path.is_fit => {}
            (root, Binding::Free) if path.reached == TypeId::I8 => self.pointees.bindings[root] = Binding::Bytes,
            (root, Binding::Free) => self.pointees.bindings[root] = Binding::To(path.reached, path.run),
            (_, Binding::To(ty, run)) if ty == path.reached && self.pointees.in_types.has_variable(ty) => {
                self.pointees.unify(self.types, run, path.run);
            }
            _ => {}
        }
    }

    fn follow_flows(&mut self) {
        let mut flows = std::mem::take(&mut self.flows);
        let mut offered = Vec::new();
        flows.retain(|&(value, place)| match self.pointees.find(value).1 {
            Binding::Free => true,
            Binding::Bytes => false,
            // A string may be given to any `char *` or `void *`.
            Binding::To(ty, _) if is_bytes(self.types, ty) => {
                self.offers[place.index()].is_mixed = true;
                false
            }
            _ => {
                let value = self.decayed(value, place);
                self.offer(value, place);
                offered.push(place);
                false
            }
        });
        for place in offered {
            let offers = &mut self.offers[place.index()];
            if let (false, (root, Binding::Free)) = (offers.is_mixed, self.pointees.find(place)) {
                self.pointees.bindings[root] = Binding::Same(offers.first);
                offers.is_borrowed = true;
            }
        }
        flows.retain(|&(value, place)| {
            let Offers { count, is_mixed, is_borrowed, .. } = self.offers[place.index()];
            // One caller alone does not speak for the others.
            let waits = self.pointees.find(place).1 == Binding::Free || (is_borrowed && count < 2);
            if !waits && !is_mixed {
                self.pointees.unify(self.types, value, place);
            }
            waits && !is_mixed
        });
        self.flows = flows;
    }

    /// An array is passed as its first element, unless the place is known to take arrays.
    fn decayed(&mut self, value: Variable, place: Variable) -> Variable {
        match self.pointees.find(value).1 {
            Binding::To(ty, run) if self.type_of(place) != Some(ty) => match self.types[ty] {
                Type::Array { element, .. } => self.pointees.bindings.known(element, run),
                _ => value,
            },
            _ => value,
        }
    }

    fn offer(&mut self, value: Variable, place: Variable) {
        let Offers { first, count, is_borrowed, .. } = self.offers[place.index()];
        let (new, own) = (self.type_of(value), self.type_of(place).filter(|_| !is_borrowed));
        let agrees = match (new, own, self.type_of(first)) {
            (Some(new), Some(own), _) => self.starts_with(new, own) || self.starts_with(own, new),
            (Some(new), None, Some(earlier)) => new == earlier,
            _ => true,
        };
        let is_better = count == 0 || self.type_of(first).is_none();
        let offers = &mut self.offers[place.index()];
        offers.first = if is_better { value } else { first };
        offers.count = count.saturating_add(1);
        offers.is_mixed |= !agrees;
        if new.is_some() && new == self.type_of(place) {
            self.pointees.unify(self.types, value, place);
        }
    }

    /// A pointer with constant offsets, which is neither indexed nor stepped along, points to a struct.
    fn mark_nameless_structs(&mut self) {
        let mut is_array = vec![false; self.pointees.bindings.next().index()];
        for &step in self.steps.iter().flatten() {
            match step {
                Step::Access { pointer, hint: Hint::Element, .. } | Step::Stride { base: pointer, .. } => {
                    is_array[self.pointees.find(pointer).0.index()] = true;
                }
                Step::Offset { base, gep, .. } => {
                    let root = self.pointees.find(base).0;
                    is_array[root.index()] |= root == self.pointees.find(gep).0;
                }
                Step::Access { .. } => {}
            }
        }
        for &step in self.steps.iter().flatten() {
            if let Step::Offset { base, .. } = step
                && let (root, Binding::Free) = self.pointees.find(base)
                && !is_array[root.index()]
            {
                self.pointees.bindings[root] = Binding::Nameless;
            }
        }
    }

    /// Indexing says more than an access, which may be to a first member.
    fn guess_from_accesses(&mut self) {
        let (types, steps) = (self.types, std::mem::take(&mut self.steps));
        for wanted in [Hint::Element, Hint::Start] {
            for &step in steps.iter().flatten() {
                if let Step::Access { pointer, ty, hint, .. } = step
                    && hint == wanted
                {
                    self.pointees.bind(types, pointer, ty);
                }
            }
        }
        // Elements of the stride's size say what the array holds.
        for &step in steps.iter().flatten().rev() {
            if let Step::Stride { base, gep, stride } = step
                && self.type_of(gep).is_some_and(|ty| {
                    self.pointees.shapes.size(ty) == Some(stride) && !matches!(types[ty], Type::Vector { .. })
                })
            {
                self.pointees.unify(types, base, gep);
            }
        }
        self.steps = steps;
    }
}
