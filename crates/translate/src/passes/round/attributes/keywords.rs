//! The attributes that have a keyword, other than a function's effects on memory.

use llconv_ir::AttributeKind::{self, *};
use llconv_ir::{Argument, Attribute, Payload, Place, Type, TypeId, Types};

use super::{CAPTURES, DETAIL, HINT, Holder, PASSING, REQUEST, STAND_IN, STRONGER, Set};
use crate::Refusal;
use crate::build::ignored_names::Loss;
use crate::facts::attributes::{AttributeForm, releases_at};
use crate::facts::meanings::Meaning;
use crate::facts::strings::{Effect, keyword_consequence};

/// Those that decide how an argument is passed.
const MEANING: [AttributeKind; 6] = [InAlloca, Preallocated, ByRef, SwiftSelf, SwiftError, SwiftAsync];

/// What stands in for an attribute that the target lacks.
const STAND_INS: [(AttributeKind, AttributeKind); 3] =
    [(SspStrong, SspReq), (MinSize, OptSize), (Convergent, NoDuplicate)];

pub(super) fn convert(set: &mut Set<'_>) -> Result<(), Refusal> {
    captures(set);
    changed_meanings(set);
    arguments(set);
    unparsed(set);
    for (kind, stand_in) in STAND_INS {
        if set.has(kind) && set.route.lacks(kind) && !set.route.lacks(stand_in) {
            set.add(stand_in);
            set.log.applied(&STAND_IN);
        }
    }
    let kinds: Vec<AttributeKind> = set.attributes.iter().filter_map(Attribute::kind).collect();
    kinds.into_iter().try_for_each(|kind| drop_if_lacking(set, kind))
}

fn drop_if_lacking(set: &mut Set<'_>, kind: AttributeKind) -> Result<(), Refusal> {
    let (releases, keyword, route) = (releases_at(kind, set.place), kind.keyword(), set.route);
    match (route.lacks(releases), keyword_consequence(kind)) {
        // Any argument that it would move has been padded into place, or warned of.
        (true, _) if kind == AlignStack && (set.triple.is_aarch64() || set.triple.is_arm()) && !route.is_assembly => {
            _ = set.take(kind)
        }
        (true, _) if MEANING.contains(&kind) || (kind == AlignStack && !route.is_assembly) => {
            return Err(PASSING.refuse(format!("`{keyword}` on a parameter"), releases));
        }
        (true, Some(consequence)) => {
            set.take(kind);
            let text = format!("`{keyword}` attribute, which LLVM {} lacks, so {consequence}", route.target);
            set.note(Some(Loss::Warning(&REQUEST, text)));
        }
        (true, None) => set.discard(&HINT, kind),
        (false, Some(consequence)) if set.enters_gap(keyword.as_bytes()) => {
            set.note(Loss::of_effect(Effect::Setting(consequence), route, false, || format!("`{keyword}` attribute")));
        }
        (false, _) => {}
    }
    Ok(())
}

fn captures(set: &mut Set<'_>) {
    if set.route.lacks(NoCapture) {
        if set.take(NoCapture).is_some() {
            set.add_int(Captures, 0);
            set.log.applied(&CAPTURES);
        }
    } else if !set.route.is_assembly {
        // The one release with both reads `captures` and does nothing with it.
        match set.take_int(Captures) {
            Some(0) => {
                set.add(NoCapture);
                set.log.applied(&CAPTURES);
            }
            Some(_) => set.lose(&HINT, "`captures` attribute"),
            None => {}
        }
    }
}

fn changed_meanings(set: &mut Set<'_>) {
    if set.route.loses(Meaning::DereferenceableOnEntry) {
        set.discard(&STRONGER, Dereferenceable);
        set.discard(&STRONGER, DereferenceableOrNull);
    }
    if set.route.loses(Meaning::NonNullIsPoison) && !set.has(NoUndef) {
        set.discard(&STRONGER, NonNull);
    }
    let is_loose_call = set.holder == Holder::Call { strict: false };
    let is_unmarkable_call = matches!(set.holder, Holder::Call { .. }) && set.route.lacks(StrictFp);
    let needs_stand_in = is_unmarkable_call || (is_loose_call && set.route.gains(Meaning::StrictFpNeedsStrictCaller));
    if needs_stand_in && set.take(StrictFp).is_some() {
        set.add(NoBuiltin);
        set.log.applied(&STAND_IN);
    }
}

fn unparsed(set: &mut Set<'_>) {
    if set.place == Place::Function || set.route.lacks(AttributeForm::FewOnValues) {
        return;
    }
    if set.place == Place::Result {
        set.discard(&HINT, Align);
    }
    for attribute in set.attributes.extract_if(.., |attribute| attribute.kind().is_none()).collect::<Vec<_>>() {
        if let Attribute::String { key, .. } = attribute {
            set.lose(&HINT, format!("`\"{}\"` attribute on a value", key.escape_ascii()));
        }
    }
}

fn arguments(set: &mut Set<'_>) {
    if set.route.source.has(AttributeForm::Mask)
        && UwTable.argument(set.route.target) == Argument::Int
        && set.take(UwTable).is_some()
    {
        set.add_int(UwTable, 1);
    }
    if UwTable.argument(set.route.target) == Argument::None && set.take(UwTable).is_some() {
        set.add(UwTable);
    }
    let is_partly_dead = |attribute: &Attribute| matches!(attribute, Attribute::Known(DeadOnReturn, Payload::Int(_)));
    if DeadOnReturn.argument(set.route.target) == Argument::None && set.attributes.iter().any(is_partly_dead) {
        match set.take_int(DeadOnReturn) {
            Some(u64::MAX) => set.add(DeadOnReturn),
            _ => set.lose(&DETAIL, "`dead_on_return` attribute"),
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
    if set.route.is_assembly {
        return;
    }
    let (is_vector, scalar) = (types.lanes(ty).is_some(), &types[types.scalar(ty)]);
    let is_pointer = matches!(scalar, Type::Pointer { .. });
    let fits = |kind: &AttributeKind| match kind {
        SignExt | ZeroExt => matches!(scalar, Type::Int(_)) && !is_vector,
        Range => matches!(scalar, Type::Int(_)),
        Align => is_pointer && (!is_vector || !set.route.lacks(AttributeForm::AlignOnPointerVectors)),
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
            Type::Struct(_) => !set.route.lacks(AttributeForm::NoFpClassOnStructs),
            _ => matches!(scalar, Type::Float(_) | Type::Array { .. }),
        },
        _ => true,
    };
    let misfits: Vec<AttributeKind> =
        set.attributes.iter().filter_map(Attribute::kind).filter(|kind| !fits(kind)).collect();
    misfits.into_iter().for_each(|kind| set.discard(&HINT, kind));
}
