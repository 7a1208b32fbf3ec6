//! Attributes: where they may stand, on which types, and beside which others.

use std::sync::atomic::Ordering::Relaxed;

use super::{Check, Verifier, require};
use crate::AttributeKind::{self, *};
use crate::{Argument, Attribute, AttributeListId, AttributeSetId, Id, Payload, Place, Release, Type, TypeId, Types};

/// A set of kinds of attribute.
#[derive(Clone, Copy)]
pub(super) struct Kinds(u128);

impl Kinds {
    const fn of(kinds: &[AttributeKind]) -> Kinds {
        match kinds {
            [] => Kinds(0),
            [first, rest @ ..] => Kinds(1 << *first as u32 | Kinds::of(rest).0),
        }
    }

    fn contains(self, kind: AttributeKind) -> bool {
        self.0 >> kind as u32 & 1 == 1
    }
}

const _: () = assert!(AttributeKind::ALL.len() <= u128::BITS as usize);

/// Those that only describe a value, and need not be on a pointer.
const ON_VALUES: Kinds = Kinds::of(&[
    AllocAlign, ImmArg, InReg, NoExt, NoFpClass, NoUndef, Range, Returned, SignExt, SwiftAsync, SwiftSelf, ZeroExt,
]);
/// Those that describe a value or a function.
const ANYWHERE: Kinds = Kinds::of(&[Align, AlignStack, NoFree, Preallocated, ReadNone, ReadOnly, WriteOnly]);

/// Those that describe no value but a pointer.
const ON_POINTERS: Kinds = Kinds::of(&[
    AllocPtr,
    ByRef,
    ByVal,
    Captures,
    DeadOnReturn,
    DeadOnUnwind,
    Dereferenceable,
    DereferenceableOrNull,
    ElementType,
    InAlloca,
    Initializes,
    Nest,
    NoAlias,
    NoCapture,
    NonNull,
    Preallocated,
    StructRet,
    SwiftError,
    Writable,
]);
const NOT_ON_RESULTS: Kinds =
    Kinds::of(&[ByRef, ByVal, InAlloca, Nest, NoCapture, Preallocated, Returned, StructRet, SwiftError, SwiftSelf]);

const ON_ONE_PARAMETER: Kinds = Kinds::of(&[StructRet, Nest, Returned, SwiftSelf, SwiftError]);

/// At most one of each row may stand in one set.
const EXCLUSIVE: &[Kinds] = &[
    Kinds::of(&[ZeroExt, SignExt]),
    Kinds::of(&[ReadNone, ReadOnly, WriteOnly]),
    Kinds::of(&[NoInline, AlwaysInline]),
    Kinds::of(&[ByVal, InAlloca, Preallocated, ByRef, Nest, StructRet]),
];

fn describes_values(kind: AttributeKind) -> bool {
    [ON_VALUES, ON_POINTERS, ANYWHERE].iter().any(|kinds| kinds.contains(kind))
}

pub(super) fn suits(types: &Types, kind: AttributeKind, ty: TypeId) -> bool {
    let scalar = &types[types.scalar(ty)];
    match kind {
        ZeroExt | SignExt => matches!(scalar, Type::Int(_) | Type::Byte(_)),
        ByRef | ByVal | InAlloca | Preallocated | StructRet => matches!(types[ty], Type::Pointer { .. }),
        _ => !ON_POINTERS.contains(kind) || matches!(scalar, Type::Pointer { .. }),
    }
}

impl Verifier<'_> {
    /// The kinds in a set, and whether it can describe a function.
    pub(super) fn survey_set(&self, set: AttributeSetId) -> (Kinds, Check) {
        let kinds = self.module.attributes[set].iter().filter_map(Attribute::kind);
        (Kinds(kinds.fold(0, |bits, kind| bits | 1 << kind as u32)), self.attribute_set(set, Place::Function, None))
    }

    #[inline]
    pub(super) fn is_known_to_suit(&self, id: AttributeListId, function_type: TypeId) -> bool {
        self.suited_types[id].load(Relaxed) as usize == function_type.index()
    }

    /// As [`Verifier::attribute_list`], for just the parameters of a function type.
    pub(super) fn attributes_of(&self, id: AttributeListId, function_type: TypeId) -> Check {
        let (result, params, _) = self.module.types.signature(function_type).unwrap_or_default();
        if !self.is_known_to_suit(id, function_type) {
            self.attribute_list(id, result, params)?;
            self.suited_types[id].store(function_type.index() as u32, Relaxed);
        }
        Ok(())
    }

    /// Checks the attributes of a function or call that gives `result` and takes `params`.
    pub(super) fn attribute_list(&self, id: AttributeListId, result: TypeId, params: &[TypeId]) -> Check {
        let list = &self.module.attributes[id];
        // The oldest verifiers let such attributes through, and their readers' successors drop them.
        require(
            list.params.len() <= params.len() || self.module.release < Release::V3_3,
            "there are attributes after the last parameter",
        )?;
        for (place, set) in list.sets() {
            let ty = match place {
                Place::Function => None,
                Place::Result => Some(result),
                Place::Param(position) if position < params.len() => Some(params[position]),
                Place::Param(_) => continue,
            };
            // Function attributes are the most, and need no type.
            ty.map_or(self.sets[set].1, |_| self.attribute_set(set, place, ty))?;
        }
        let mut held = Kinds(0);
        for (position, (&set, &ty)) in list.params.iter().zip(params).enumerate() {
            let kinds = self.sets[set].0;
            require(
                !kinds.contains(Returned) || self.is_castable(ty, result),
                "a `returned` parameter must have the result's type",
            )?;
            require(!kinds.contains(StructRet) || position < 2, "only the first or second parameter can be `sret`")?;
            require(
                !kinds.contains(InAlloca) || position + 1 == params.len(),
                "only the last parameter can be `inalloca`",
            )?;
            let unique = Kinds(self.sets[set].0.0 & ON_ONE_PARAMETER.0);
            require(
                unique.0 & held.0 == 0,
                "only one parameter can be `sret`, `nest`, `returned`, `swiftself` or `swifterror`",
            )?;
            held.0 |= unique.0;
        }
        Ok(())
    }

    /// Whether a `bitcast` between the two keeps the value in its register.
    fn is_castable(&self, from: TypeId, to: TypeId) -> bool {
        let types = &self.module.types;
        let is_vector = |ty: TypeId| matches!(types[ty], Type::Vector { .. } | Type::X86Mmx | Type::X86Amx);
        let is_pointer = |ty: TypeId| types.address_space(ty).is_some();
        from == to || (is_vector(from) && is_vector(to)) || (is_pointer(from) && is_pointer(to))
    }

    fn attribute_set(&self, set: AttributeSetId, place: Place, ty: Option<TypeId>) -> Check {
        let attributes = &self.module.attributes[set];
        let mut exclusive = [0; EXCLUSIVE.len()];
        for attribute in attributes {
            let Attribute::Known(kind, payload) = attribute else { break };
            self.payload(*kind, payload, ty)?;
            match ty {
                Some(ty) => self.on_value(*kind, place, ty)?,
                None => require(
                    ANYWHERE.contains(*kind) || !describes_values(*kind),
                    "an attribute of parameters cannot describe a function",
                )?,
            }
            // Where there is `memory`, a function's older attributes are read as what they all allow.
            if ty.is_none() && matches!(kind, ReadNone | ReadOnly | WriteOnly) && self.module.release.has(Memory) {
                continue;
            }
            EXCLUSIVE.iter().zip(&mut exclusive).for_each(|(row, count)| *count += usize::from(row.contains(*kind)));
        }
        require(exclusive.iter().all(|&count| count <= 1), "two attributes contradict each other")
    }

    fn on_value(&self, kind: AttributeKind, place: Place, ty: TypeId) -> Check {
        require(describes_values(kind), "an attribute of functions cannot describe a value")?;
        require(
            place != Place::Result || !NOT_ON_RESULTS.contains(kind),
            "an attribute of parameters cannot describe a result",
        )?;
        require(suits(&self.module.types, kind, ty), "an attribute does not suit the type of its parameter or result")
    }

    fn payload(&self, kind: AttributeKind, payload: &Payload, ty: Option<TypeId>) -> Check {
        let types = &self.module.types;
        let fits = match (payload, kind.argument(Release::LATEST)) {
            (Payload::None, Argument::Type) if ty.is_some_and(|ty| types.pointee(types.scalar(ty)).is_none()) => false,
            (Payload::None, argument) => argument == Argument::None || kind.argument(Release::OLDEST) == Argument::None,
            (Payload::Int(bytes), _) if matches!(kind, Align | AlignStack) => {
                bytes.is_power_of_two() && *bytes <= 1 << 32
            }
            (Payload::Int(_), argument) => argument == Argument::Int,
            (Payload::Type(named), argument) => {
                self.ty(*named)?;
                let agrees = ty.and_then(|ty| types.pointee(ty)).is_none_or(|pointee| pointee == *named);
                let can_be_pointee = !matches!(*named, TypeId::VOID | TypeId::LABEL | TypeId::METADATA | TypeId::TOKEN);
                argument == Argument::Type && can_be_pointee && agrees && (kind != ByVal || self.types[*named].is_sized)
            }
            (Payload::Ranges(ranges), Argument::Range) => {
                ty.and_then(|ty| types.int_bits(types.scalar(ty))) == Some(ranges.bits)
            }
            (Payload::Ranges(_), argument) => argument == Argument::Ranges,
        };
        require(fits, "an attribute has an argument that does not suit it")
    }
}
