//! `llvm.coro.is_in_ramp`, which holds until a coroutine first suspends.

use llconv_ir::{Access, Attachment, BinaryOp, Edit, GlobalId, IdMap, KindId, Op, Predicate, TypeId, Types};

use super::{LATE_CONVERSION, RAMP, RAMP_FLAG, called, calls_of, name_of};
use crate::build::walk::edit_each;
use crate::{Context, Refusal};

const ENDS: [&str; 2] = ["end", "end.async"];

/// The ends of a coroutine used to tell.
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
    for (function, _) in calls_of(cx, &["is_in_ramp"]) {
        if !RAMP_FLAG.covers(cx.target) {
            let construct = "a coroutine that converts its return object after it may have suspended";
            return Err(LATE_CONVERSION.refuse_here(construct).within(cx.module, function));
        }
        cx.log.applied(&RAMP_FLAG);
        keep_flag(cx, function)?;
    }
    Ok(())
}

/// The frame may be gone by the time of the question, so the flag is on the stack, where each part of the split coroutine
/// gets its own. It is volatile, or it would become values that are kept in the frame.
fn keep_flag(cx: &mut Context<'_>, function: GlobalId) -> Result<(), Refusal> {
    let placement = Attachment { kind: KindId::CORO_OUTSIDE_FRAME, node: cx.module.metadata.add_tuple(&[]) };
    let (access, space) = (Access { volatile: true, ..Access::plain(None) }, cx.layouts().data_layout.alloca_space);
    let mut made = None;
    cx.rewrite_function(function, |b, _, id| {
        let flag = *made.get_or_insert_with(|| {
            let (flag, yes) = (b.alloca(TypeId::I1, None, space), b.module.int(TypeId::I1, 1));
            flag.as_inst().into_iter().for_each(|flag| b.body.set_attachments(flag, &[placement]));
            b.store(yes, flag, access);
            flag
        });
        Ok(match called(b.module, b.body, id) {
            Some("is_in_ramp") => Edit::Replace(b.load(TypeId::I1, flag, access)),
            Some("suspend") if matches!(b.body[id].op, Op::Call(_)) => {
                b.place(id);
                let (is_leaving, no) = (b.cmp_with(Predicate::Slt, id.into(), 0), b.module.zero(TypeId::I1));
                let before = b.load(TypeId::I1, flag, access);
                let after = b.select(is_leaving, before, no);
                b.store(after, flag, access);
                Edit::Done
            }
            _ => Edit::Keep,
        })
    })
}

/// Makes the ends return whether the coroutine has been resumed.
fn give_results(cx: &mut Context<'_>) {
    let with_result = |types: &mut Types, ty: TypeId| {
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
