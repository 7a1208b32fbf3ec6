//! The attributes that have a keyword, other than a function's effects on memory.

use llconv_ir::AttributeKind::{self, *};
use llconv_ir::{Argument, Attribute, Payload, Place, Release, Releases, Type, TypeId, Types};

use super::{Holder, Set};
use crate::Refusal;

/// Those that decide how an argument is passed.
const MEANING: [AttributeKind; 6] = [InAlloca, Preallocated, ByRef, SwiftSelf, SwiftError, SwiftAsync];

/// What stands in for an attribute that the target lacks.
const STAND_INS: [(AttributeKind, AttributeKind); 3] =
    [(SspStrong, SspReq), (MinSize, OptSize), (Convergent, NoDuplicate)];

/// Function attributes that parameters could have only later.
const ON_PARAMS_SINCE: [(AttributeKind, Release); 3] =
    [(ReadNone, Release::V3_4), (ReadOnly, Release::V3_4), (NoFree, Release::V10)];

pub(super) fn convert(set: &mut Set<'_>) -> Result<(), Refusal> {
    captures(set);
    changed_meanings(set);
    arguments(set);
    for (kind, stand_in) in STAND_INS {
        if set.has(kind) && !set.target.has(kind) && set.target.has(stand_in) {
            set.add(stand_in);
        }
    }
    let kinds: Vec<AttributeKind> = set.attributes.iter().filter_map(Attribute::kind).collect();
    for kind in kinds {
        let releases = releases_at(kind, set.place);
        if !set.target.has(releases) {
            if MEANING.contains(&kind) || (kind == AlignStack && set.source != set.target) {
                return Err(Refusal::new(format!("`{}` on a parameter", kind.keyword()), releases));
            }
            set.discard(kind);
        }
    }
    Ok(())
}

fn releases_at(kind: AttributeKind, place: Place) -> Releases {
    let first = match (kind, place) {
        (_, Place::Function) => None,
        (AlignStack, _) => Some(Release::V13),
        (NoFree, Place::Result) => Some(Release::V23),
        _ => ON_PARAMS_SINCE.iter().find(|row| row.0 == kind).map(|row| row.1),
    };
    first.map_or(kind.releases(), |first| Releases { first, ..kind.releases() })
}

fn captures(set: &mut Set<'_>) {
    if !set.target.has(NoCapture) {
        if set.take(NoCapture).is_some() {
            set.add_int(Captures, 0);
        }
    } else if set.source != set.target || !set.target.has(Captures) {
        match set.take_int(Captures) {
            Some(0) => set.add(NoCapture),
            Some(_) => set.lose("`captures` attribute"),
            None => {}
        }
    }
}

fn changed_meanings(set: &mut Set<'_>) {
    if set.goes_below(Release::V23) {
        set.discard(Dereferenceable);
        set.discard(DereferenceableOrNull);
    }
    if set.goes_below(Release::V12) && !set.has(NoUndef) {
        set.discard(NonNull);
    }
    // Outside a `strictfp` function, it only ever kept a call from being taken for a library function.
    let is_loose_call = set.holder == Holder::Call { strict: false };
    if is_loose_call && set.source < Release::V11 && set.target >= Release::V11 && set.take(StrictFp).is_some() {
        set.add(NoBuiltin);
    }
}

fn arguments(set: &mut Set<'_>) {
    // LLVM reads the bit in the old attribute mask as `uwtable(sync)`.
    if set.source < Release::V3_3 && UwTable.argument(set.target) == Argument::Int && set.take(UwTable).is_some() {
        set.add_int(UwTable, 1);
    }
    if UwTable.argument(set.target) == Argument::None && set.take(UwTable).is_some() {
        set.add(UwTable);
    }
    let is_partly_dead = |attribute: &Attribute| matches!(attribute, Attribute::Known(DeadOnReturn, Payload::Int(_)));
    if DeadOnReturn.argument(set.target) == Argument::None && set.attributes.iter().any(is_partly_dead) {
        match set.take_int(DeadOnReturn) {
            Some(u64::MAX) => set.add(DeadOnReturn),
            _ => set.lose("`dead_on_return` attribute"),
        }
    }
}

/// What a set of attributes describes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    /// A function, or an argument beyond its parameters.
    Untyped,
    Value(TypeId),
    /// A parameter that does not exist.
    Nothing,
}

impl Subject {
    pub(super) fn at(place: Place, types: &Types, function_type: TypeId) -> Subject {
        let ty = match (place, types.signature(function_type)) {
            (Place::Result, Some((result, _, _))) => result,
            (Place::Param(index), Some((_, params, _))) if index < params.len() => params[index],
            (Place::Param(_), Some((_, _, false))) => return Subject::Nothing,
            _ => return Subject::Untyped,
        };
        // All pointers take the same attributes.
        Subject::Value(if types.address_space(ty).is_some() { TypeId::PTR } else { ty })
    }
}

/// Takes attributes from types that the target does not allow them on, and from parameters that do not exist.
pub(super) fn fit_to_subject(set: &mut Set<'_>, types: &Types, subject: Subject) {
    let ty = match subject {
        Subject::Value(ty) => ty,
        Subject::Nothing => return set.attributes.clear(),
        Subject::Untyped => return,
    };
    if set.source == set.target {
        return;
    }
    let (is_vector, scalar) = (types.lanes(ty).is_some(), &types[types.scalar(ty)]);
    let is_pointer = matches!(scalar, Type::Pointer { .. });
    let fits = |kind: &AttributeKind| match kind {
        SignExt | ZeroExt => matches!(scalar, Type::Int(_)) && !is_vector,
        Range => matches!(scalar, Type::Int(_)),
        Align => is_pointer && (!is_vector || set.target >= Release::V14),
        NoAlias
        | NoCapture
        | Captures
        | NonNull
        | ReadNone
        | ReadOnly
        | WriteOnly
        | Dereferenceable
        | DereferenceableOrNull
        | Nest
        | Writable
        | DeadOnUnwind
        | DeadOnReturn
        | Initializes => is_pointer && !is_vector,
        NoUndef => ty != TypeId::VOID,
        NoFpClass => match scalar {
            Type::Struct(_) => set.target >= Release::V20,
            _ => matches!(scalar, Type::Float(_) | Type::Array { .. }),
        },
        _ => true,
    };
    let misfits: Vec<AttributeKind> =
        set.attributes.iter().filter_map(Attribute::kind).filter(|kind| !fits(kind)).collect();
    misfits.into_iter().for_each(|kind| set.discard(kind));
}
