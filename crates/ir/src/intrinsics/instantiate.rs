//! From overloaded types to a function type.

use super::{Pattern, Signature};
use crate::{FloatKind, Lanes, Shape, Type, TypeId, Types, limits};

/// The caller checks that the overloaded types keep their constraints.
pub(super) fn function_type(
    signature: &Signature,
    types: &mut Types,
    overloads: &[TypeId],
    opaque_pointers: bool,
) -> Option<TypeId> {
    let mut maker = Maker { types, overloads, opaque_pointers };
    let made: Vec<TypeId> = signature.patterns().map(|pattern| maker.make(pattern)).collect::<Option<_>>()?;
    let (&result, params) = made.split_first()?;
    Some(types.function(result, params, signature.vararg))
}

struct Maker<'a> {
    types: &'a mut Types,
    overloads: &'a [TypeId],
    opaque_pointers: bool,
}

impl Maker<'_> {
    fn make(&mut self, pattern: &Pattern) -> Option<TypeId> {
        let overload = |index: &usize| self.overloads.get(*index).copied();
        Some(match pattern {
            Pattern::Leaf(ty) => self.types.intern(ty.clone()),
            Pattern::Vector(lanes, element) => {
                let element = self.make(element)?;
                self.types.with_lanes(element, Some(*lanes))
            }
            Pattern::Pointer { space, pointee } => {
                let pointee = pointee.as_ref().map_or(Some(TypeId::I8), |pointee| self.make(pointee))?;
                self.pointer(pointee, *space)
            }
            Pattern::Struct(fields) => {
                let fields: Vec<TypeId> = fields.iter().map(|field| self.make(field)).collect::<Option<_>>()?;
                self.types.tuple(&fields)
            }
            Pattern::Overload(index, _) | Pattern::Same(index) => overload(index)?,
            Pattern::Lanes(index, element) => {
                let lanes = self.types.lanes(overload(index)?);
                let element = self.make(element)?;
                self.types.with_lanes(element, lanes)
            }
            Pattern::Element(index) => vector(self.types, overload(index)?)?.0,
            Pattern::PointerTo(index) => self.pointer(overload(index)?, 0),
            Pattern::PointerToElement(index) => self.pointer(vector(self.types, overload(index)?)?.0, 0),
            Pattern::PointersToElements(index) => {
                let (element, lanes) = vector(self.types, overload(index)?)?;
                let pointer = self.pointer(element, 0);
                self.types.with_lanes(pointer, Some(lanes))
            }
            _ => self.types.intern_shape(resized(pattern, self.types, self.overloads)?),
        })
    }

    fn pointer(&mut self, pointee: TypeId, space: u32) -> TypeId {
        self.types.pointer((!self.opaque_pointers).then_some(pointee), space)
    }
}

/// The element and length, if `id` is a vector.
pub(super) fn vector(types: &Types, id: TypeId) -> Option<(TypeId, Lanes)> {
    Some((types.scalar(id), types.lanes(id)?))
}

/// The type of a pattern that changes the width or the length of an overloaded type.
pub(super) fn resized(pattern: &Pattern, types: &Types, overloads: &[TypeId]) -> Option<Shape> {
    let (Pattern::Wide(index)
    | Pattern::Narrow(index)
    | Pattern::Part(index, _)
    | Pattern::Subdivided(index, _)
    | Pattern::AsInts(index)) = *pattern
    else {
        return None;
    };
    let id = *overloads.get(index)?;
    let (element, lanes) = (types.scalar(id), types.lanes(id));
    let (scalar, lanes) = match *pattern {
        Pattern::Wide(_) => {
            (Type::Int(types.int_bits(element)?.checked_mul(2).filter(|&bits| bits <= limits::INT_BITS)?), lanes)
        }
        Pattern::Narrow(_) => (halved(&types[element])?, lanes),
        Pattern::Part(_, parts) => {
            let whole = lanes.filter(|lanes| lanes.count.is_multiple_of(parts))?;
            (types[element].clone(), Some(Lanes { count: whole.count.checked_div(parts)?, ..whole }))
        }
        Pattern::Subdivided(_, times) => {
            let scalar = (0..times).try_fold(types[element].clone(), |scalar, _| halved(&scalar))?;
            (scalar, Some(Lanes { count: lanes?.count.checked_mul(1 << times)?, ..lanes? }))
        }
        _ => (Type::Int(types.number_bits(element)?), Some(lanes?)),
    };
    Some(Shape { scalar, lanes })
}

fn halved(scalar: &Type) -> Option<Type> {
    match scalar {
        Type::Int(bits) if bits.is_multiple_of(2) => Some(Type::Int(bits / 2)),
        Type::Float(FloatKind::Double) => Some(Type::Float(FloatKind::Float)),
        Type::Float(FloatKind::Float) => Some(Type::Float(FloatKind::Half)),
        _ => None,
    }
}
