//! Spells a data layout for an older parser, and reports what it cannot say.

use llconv_ir::{BinaryOp, Body, CastOp, ConstantKind, InstId, Module, Op, Type, Value};

use super::data_layout::{FUNCTION_ADDRESS, UNSAID, UNSAID_POINTERS};
use crate::build::layout_strings::Specs;
use crate::facts::layouts::*;
use crate::{Context, Ops};

pub(super) fn spell(cx: &mut Context<'_>, specs: &Specs) -> Specs {
    Specs(
        specs
            .0
            .iter()
            .filter_map(|spec| if spec.starts_with('p') { pointer(cx, spec) } else { other(cx, spec) })
            .collect(),
    )
}

/// The loss matters only to a module with pointers in one of the `spaces`.
fn lose(cx: &mut Context<'_>, what: &str, spec: &str, spaces: &[u32]) {
    let construct = format!("{what} in the data layout (`{spec}`)");
    match cx.has_type(|ty| matches!(ty, Type::Pointer { space, .. } if spaces.contains(space))) {
        true => {
            cx.log.report(&UNSAID_POINTERS, &format!("{construct}, without which such pointers may be miscompiled"))
        }
        false => cx.log.report(&UNSAID, &construct),
    }
}

fn other(cx: &mut Context<'_>, spec: &str) -> Option<String> {
    if let Some(&(_, releases, meaning)) = SPECIFICATIONS.iter().find(|row| spec.starts_with(row.0))
        && cx.lacks(releases)
    {
        let spaces: Vec<u32> = spec.split(':').skip(1).filter_map(|space| space.parse().ok()).collect();
        lose(cx, meaning?, spec, &spaces);
        return None;
    }
    let old = OLD_SPELLINGS.iter().find(|row| spec.starts_with(row.0) && cx.target.has(row.1));
    Some(old.map_or(spec.to_owned(), |(new, _, old)| spec.replacen(new, old, 1)))
}

/// `p`, flags, address space, name; then size, two alignments and index width.
fn pointer(cx: &mut Context<'_>, spec: &str) -> Option<String> {
    let mut parts: Vec<&str> = spec.split(':').collect();
    let unnamed = parts[0].split('(').next()?;
    let digits = unnamed.trim_start_matches(char::is_alphabetic);
    let (space, plain) = (digits.parse().unwrap_or(0), format!("p{digits}"));
    if space != 0 && cx.lacks(POINTERS_BY_SPACE) {
        // If that changes the size of a pointer that the module has, it is warned of.
        return None;
    }
    if cx.lacks(POINTER_FLAGS) {
        if unnamed != plain {
            lose(cx, "the kind of a pointer", spec, &[space]);
        }
        parts[0] = &plain;
    }
    if cx.lacks(INDEX_WIDTHS) {
        if parts.get(4).is_some_and(|width| *width != parts[1]) {
            lose(cx, "an index width", spec, &[space]);
        }
        parts.truncate(4);
    }
    Some(parts.join(":"))
}

/// Warns if the layout says that a function's address may be odd, and code may be asking whether one is.
pub(super) fn check_function_addresses(cx: &mut Context<'_>, specs: &Specs) {
    if !cx.lacks(FUNCTION_POINTER_ALIGNMENT) || specs.get("F") != Some(ODD_FUNCTION_POINTERS) {
        return;
    }
    let is_address = |module: &Module, op: Op, operands: &[Value]| {
        op == Op::Cast(CastOp::PtrToInt) && is_function(module, operands[0])
    };
    let is_constant_address = |module: &Module, value: Value| {
        module.constants.get(value).is_some_and(
            |constant| matches!(constant.kind, ConstantKind::Expr { op, .. } if is_address(module, op, &constant.operands)),
        )
    };
    let masks = |module: &Module, op: Op, operands: &[Value]| {
        op == Op::Binary(BinaryOp::And) && operands.iter().any(|&mask| module.as_u64(mask).is_some_and(|mask| mask < 4))
    };
    let takes_address = |module: &Module, body: &Body, id: InstId| {
        let operands = body.operands(id);
        is_address(module, body[id].op, operands) || operands.iter().any(|&value| is_constant_address(module, value))
    };
    let module = &*cx.module;
    let in_constant = cx.has_constant(|constant| {
        matches!(constant.kind, ConstantKind::Expr { op, .. } if masks(module, op, &constant.operands))
            && constant.operands.iter().any(|&value| is_constant_address(module, value))
    });
    if in_constant
        || (!cx.find(Ops::BINARY, |module, body, id| masks(module, body[id].op, body.operands(id))).is_empty()
            && !cx.find(Ops::ALL, takes_address).is_empty())
    {
        let construct =
            "the address of a function as an integer, whose low bits the optimiser takes for zero without `Fi8`";
        cx.log.report(&FUNCTION_ADDRESS, construct);
    }
}

fn is_function(module: &Module, value: Value) -> bool {
    value.as_global().is_some_and(|id| module.globals[id].function().is_some())
}
