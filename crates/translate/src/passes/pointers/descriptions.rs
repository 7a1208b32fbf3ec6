//! What a debug record says that a pointer points to.

use llconv_ir::dwarf::op;
use llconv_ir::{Body, DebugRecord, Field, InstId, Module, Op, TypeId, Value, ValueKind};

use super::members::Use;
use super::pointees::Pointees;
use super::stated::{Statements, address_of_variable};
use super::variables::Variable;

pub(super) struct Description {
    pub(super) pointer: Value,
    pub(super) term: Variable,
    /// Whether it is of a parameter or an `alloca` by its own variable, and not by one that it was assigned to.
    pub(super) is_sure: bool,
}

pub(super) fn describe(
    module: &Module,
    pointees: &Pointees,
    statements: &Statements,
    body: &Body,
    id: InstId,
) -> Option<Description> {
    let (types, metadata) = (&module.types, &module.metadata);
    let is_pointer = |value: Value| value.is_local() && types.address_space(module.type_in(body, value)).is_some();
    let is_own = |pointer: Value, variable| match pointer.kind() {
        ValueKind::Param(_) => {
            let is_inlined = body[id].location.and_then(|id| metadata.node(id)?.reference(Field::InlinedAt)).is_some();
            metadata.number(variable, Field::Arg) != 0 && !is_inlined
        }
        _ => false,
    };
    if let Some((pointer, variable)) = address_of_variable(module, body, id).filter(|found| is_pointer(found.0)) {
        let is_sure =
            is_own(pointer, variable) || pointer.as_inst().is_some_and(|id| matches!(body[id].op, Op::Alloca { .. }));
        return Some(Description { pointer, term: *statements.variables.get(&variable)?, is_sure });
    }
    let (Op::Debug(DebugRecord::Value), &[pointer, variable, expression]) = (body[id].op, body.operands(id)) else {
        return None;
    };
    let variable = variable.as_metadata().filter(|_| is_pointer(pointer))?;
    let whole = *statements.variables.get(&variable)?;
    let offset = match *metadata.node(expression.as_metadata()?)?.numbers {
        [op::deref] => return Some(Description { pointer, term: whole, is_sure: is_own(pointer, variable) }),
        [] => 0,
        [op::LLVM_fragment, bits, _] => i64::try_from(bits / 8).ok()?,
        _ => return None,
    };
    // The variable may be a struct that holds the pointer, such as an iterator or a slice.
    let term = match pointees.bindings.resolved(whole)? {
        (TypeId::PTR, target) if offset == 0 => target,
        _ => {
            pointees.path(types, whole, offset, Use::Of(TypeId::PTR)).filter(|path| path.is_fit && path.step == 0)?.run
        }
    };
    Some(Description { pointer, term, is_sure: is_own(pointer, variable) })
}
