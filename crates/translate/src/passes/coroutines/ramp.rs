//! `llvm.coro.is_in_ramp`, which holds until a coroutine first suspends.

use llconv_ir::{BinaryOp, Edit, IdMap, Op, TypeId};

use super::{RAMP, called, calls_of, name_of};
use crate::build::walk::edit_each;
use crate::{Context, Refusal};

const ENDS: [&str; 2] = ["end", "end.async"];

/// Only the ends of a coroutine used to tell. A call that follows none stays, and is refused with other such intrinsics.
pub(super) fn ask_ends(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let asking = calls_of(cx, &["is_in_ramp"]);
    if !asking.is_empty() {
        give_results(cx);
    }
    for (function, _) in asking {
        let mut ends = IdMap::default();
        cx.rewrite_function(function, |b, log, id| {
            Ok(match (called(b.module, b.body, id), ends.get(&b.block())) {
                (Some(name), _) if ENDS.contains(&name) && matches!(b.body[id].op, Op::Call(_)) => {
                    ends.insert(b.block(), id);
                    Edit::Keep
                }
                (Some("is_in_ramp"), Some(&end)) if b.body[id].ty == TypeId::I1 => {
                    log.applied(&RAMP);
                    let is_in_ramp = b.binary_with(BinaryOp::Xor, end.into(), 1);
                    b.replace(id, is_in_ramp)
                }
                _ => Edit::Keep,
            })
        })?;
    }
    Ok(())
}

/// Makes the ends return whether the coroutine has been resumed.
fn give_results(cx: &mut Context<'_>) {
    let with_result = |types: &mut llconv_ir::Types, ty: TypeId| {
        let signature = types.signature(ty).map(|(_, params, vararg)| (params.to_vec(), vararg));
        signature.map_or(ty, |(params, vararg)| types.function(TypeId::I1, &params, vararg))
    };
    for (function, calls) in calls_of(cx, &ENDS) {
        edit_each(cx.module, function, &calls, |module, body, id| {
            body[id].ty = TypeId::I1;
            body[id].op.explicit_type_mut().into_iter().for_each(|ty| *ty = with_result(&mut module.types, *ty));
        });
    }
    for id in cx.module.globals.order().to_vec() {
        if name_of(cx.module, id).is_some_and(|name| ENDS.contains(&name)) {
            let ty = cx.module.globals[id].value_type;
            cx.module.globals[id].value_type = with_result(&mut cx.module.types, ty);
        }
    }
}
