//! From opaque pointers to typed ones, by inferring what each pointer points to.
//!
//! Any answer is correct, because a `bitcast` goes wherever a use needs another type than its operand has.
//! A good answer needs few casts, and gives readers the types that the source had. There are five steps.
//!
//! 1. **What the source language states is read** (`stated`): debug info, `!tbaa`, mangled names and kernels' metadata.
//!    Structs that the module no longer has are built from it. Nothing checks that it is true, and nothing needs to.
//! 2. **Each pointer gets a type variable** (`variables`): a value, a global, a parameter, a field of a named struct.
//!    A type that holds pointers, such as a function's, has a *run* of consecutive variables, one for each.
//!    Pointers within aggregates that live in registers have none and become `i8*`, since aggregates have no cast.
//! 3. **Uses constrain the variables** (`constraints`). In `%v = load i32, ptr %p`, `%p` points to `i32` or to a struct
//!    that starts with one; the operands of a `phi` point to the same as its result; an argument flows into a parameter;
//!    a debug record names a variable's type (`descriptions`). `evidence` adds what globals and `--declare`
//!    (`declarations`) say.
//! 4. **The solver binds them, the surest first** (`solver`), by unification (`pointees`). Where two bindings clash the
//!    earlier stands. An offset in bytes from a known type gives the member that lies there (`members`). What is left
//!    unsolved points to `i8`.
//! 5. **The module is retyped**: named structs and globals (`globals`), constants (`constants`), the names and
//!    signatures of intrinsics (`intrinsic_types`), and last each body (`instructions`), in which offsets become
//!    indices (`offsets`) and operands get their casts (`casts`).

mod casts;
mod constants;
mod constraints;
mod declarations;
mod descriptions;
mod evidence;
mod globals;
mod instructions;
mod intrinsic_types;
mod members;
mod offsets;
mod pointees;
mod solver;
mod stated;
mod variables;

use crate::{Context, Refusal, Row, rules};

rules! {
    TYPED: Rewritten "typed-pointers" [..=V16] case "typed_pointers",
        "`ptr`", "Up to 14, a pointer to [the type that the module states or its uses suggest](pointees.md), or to `i8`, with casts where uses disagree.";
    DECLARATION: Refused "declared-signature" [..=V16] case "declared_wrongly",
        "a signature from `--declare` that differs from the function's in more than pointees", "";
}

pub(super) const ALL_RULES: &[&Row] = RULES;

/// `meanwhile` runs once the module has been read for evidence. It must add no types, lists of attributes or instructions.
pub(super) fn to_typed(cx: &mut Context<'_>, meanwhile: fn(&mut Context<'_>)) -> Result<(), Refusal> {
    if !cx.typed_output || cx.module.typed_pointers {
        return Ok(());
    }
    cx.log.applied(&TYPED);
    globals::infer_pointees(cx, meanwhile)
}
