//! From a function type to its overloaded types.

use super::instantiate::{resized, vector};
use super::{Constraint, Pattern, Scalar, Signature, Vector};
use crate::{Type, TypeId, Types};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pointees {
    Checked,
    Ignored,
}

pub(super) fn overloads(
    signature: &Signature,
    types: &Types,
    function_type: TypeId,
    pointees: Pointees,
) -> Option<Vec<TypeId>> {
    let (result, params, vararg) = types.signature(function_type)?;
    if params.len() != signature.params.len() || vararg != signature.vararg {
        return None;
    }
    let places = || signature.patterns().zip(std::iter::once(result).chain(params.iter().copied()));
    let mut matcher = Matcher { types, pointees, overloads: Vec::new() };
    // A pattern may refer to an overloaded type that a later one chooses, so all are bound first.
    places().for_each(|(pattern, id)| matcher.bind(pattern, id));
    places().all(|(pattern, id)| matcher.fits(pattern, id)).then_some(matcher.overloads)
}

struct Matcher<'a> {
    types: &'a Types,
    pointees: Pointees,
    overloads: Vec<TypeId>,
}

impl Matcher<'_> {
    fn bind(&mut self, pattern: &Pattern, id: TypeId) {
        match pattern {
            Pattern::Overload(index, _) => {
                self.overloads.resize(self.overloads.len().max(index + 1), TypeId::VOID);
                self.overloads[*index] = id;
            }
            Pattern::Struct(patterns) => {
                let fields = self.types.struct_body(id).into_iter().flat_map(|body| &body.fields);
                patterns.iter().zip(fields).for_each(|(pattern, &field)| self.bind(pattern, field));
            }
            _ => {}
        }
    }

    fn fits(&self, pattern: &Pattern, id: TypeId) -> bool {
        let types = self.types;
        let overload = |index: &usize| self.overloads.get(*index).copied();
        match pattern {
            Pattern::Leaf(ty) => types[id] == *ty,
            Pattern::Vector(lanes, element) => types.lanes(id) == Some(*lanes) && self.fits(element, types.scalar(id)),
            Pattern::Pointer { space, pointee } => {
                types.address_space(id) == Some(*space)
                    && self.points_to(id, |actual| pointee.as_ref().is_none_or(|pointee| self.fits(pointee, actual)))
            }
            Pattern::Struct(patterns) => types.struct_body(id).is_some_and(|body| {
                body.fields.len() == patterns.len()
                    && patterns.iter().zip(&body.fields).all(|(pattern, &field)| self.fits(pattern, field))
            }),
            Pattern::Overload(_, Constraint::Of(vector, scalar)) => self.keeps(*vector, *scalar, id),
            Pattern::Same(index) => overload(index).is_some_and(|other| self.same(id, other)),
            Pattern::Lanes(index, element) => {
                overload(index).is_some_and(|other| types.lanes(other) == types.lanes(id))
                    && self.fits(element, types.scalar(id))
            }
            Pattern::Element(index) => self.element(*index).is_some_and(|element| self.same(id, element)),
            Pattern::PointerTo(index) => self.points_to(id, |pointee| Some(pointee) == overload(index)),
            Pattern::PointerToElement(index) | Pattern::Overload(_, Constraint::PointerToElement(index)) => {
                self.points_to_element(id, *index)
            }
            Pattern::PointersToElements(index) | Pattern::Overload(_, Constraint::PointersToElements(index)) => {
                overload(index).is_some_and(|other| types.lanes(other) == types.lanes(id))
                    && self.points_to_element(types.scalar(id), *index)
            }
            Pattern::Wide(_)
            | Pattern::Narrow(_)
            | Pattern::Part(..)
            | Pattern::Subdivided(..)
            | Pattern::AsInts(_) => {
                resized(pattern, types, &self.overloads).and_then(|shape| types.find_shape(&shape)) == Some(id)
            }
        }
    }

    fn keeps(&self, vector: Vector, scalar: Scalar, id: TypeId) -> bool {
        let forbidden = if self.types.lanes(id).is_some() { Vector::Never } else { Vector::Always };
        vector != forbidden
            && matches!(
                (scalar, &self.types[self.types.scalar(id)]),
                (Scalar::Any, _)
                    | (Scalar::Int, Type::Int(_))
                    | (Scalar::Float, Type::Float(_))
                    | (Scalar::Pointer, Type::Pointer { .. })
            )
    }

    fn element(&self, index: usize) -> Option<TypeId> {
        vector(self.types, *self.overloads.get(index)?).map(|(element, _)| element)
    }

    fn points_to_element(&self, id: TypeId, index: usize) -> bool {
        self.element(index).is_some_and(|element| self.points_to(id, |pointee| pointee == element))
    }

    fn points_to(&self, id: TypeId, accepts: impl FnOnce(TypeId) -> bool) -> bool {
        let Type::Pointer { pointee, .. } = self.types[id] else { return false };
        self.pointees == Pointees::Ignored || pointee.is_none_or(accepts)
    }

    fn same(&self, left: TypeId, right: TypeId) -> bool {
        let pointers = |id| Some((self.types.address_space(self.types.scalar(id))?, self.types.lanes(id)));
        left == right
            || self.pointees == Pointees::Ignored && pointers(left).is_some() && pointers(left) == pointers(right)
    }
}
