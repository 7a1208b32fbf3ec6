//! Calls of intrinsics that stay, but that the target reads in another way.

use llconv_ir::{BinaryOp, Body, Builder, Edit, GlobalId, InstId, Module, TypeId, Value, ValueKind};

use crate::{Context, Log, Ops, Pass, Refusal, rules};

rules! {
    ASSUME: Rewritten "assume-with-bundle" [V22..] case "intrinsic_meanings",
        "`llvm.assume` with both a condition and a bundle", "Two calls.";
    PREFETCH: Dropped "prefetch-of-no-cache" [V16..] case "prefetch_of_no_cache",
        "`llvm.prefetch` whose last argument is not the constant for instructions or for data", "";
    FROM_START: Rewritten "relative-load-from-start" [V21..] case "relative_table_up",
        "`llvm.type.checked.load.relative` from LLVM 20 or earlier, whose entries count from their own place",
        "The entry's offset is added to the result.";
    FROM_ENTRY: Rewritten "relative-load-from-entry" [V17..=V20] case "relative_table_down",
        "`llvm.type.checked.load.relative` from LLVM 21 or later, whose entries count from the table's start",
        "The entry's offset is taken from the result.";
}

pub(crate) const PASS: Pass = Pass { name: "intrinsics/meanings", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    drop_stray_prefetches(cx)?;
    let (route, globals) = (cx.route(), &cx.module.globals);
    let has_bundles = || globals.bodies().any(|(_, body)| !body.groups.is_empty());
    let assume =
        globals.find(b"llvm.assume").filter(|_| ASSUME.covers(route.target) && !route.is_assembly && has_bundles());
    let relative_load =
        globals.find(b"llvm.type.checked.load.relative").filter(|_| route.crosses(FROM_START.0.targets));
    rewrite_calls(cx, assume, |b, log, id| {
        let (callee, condition) = (b.operand(id, 0), b.operand(id, 1));
        let has_bundle = b.body.operands(id).iter().any(|operand| matches!(operand.kind(), ValueKind::Bundle(_)));
        let yes = b.module.int(TypeId::I1, 1);
        if has_bundle && condition != yes && b.type_of(condition) == TypeId::I1 {
            log.applied(&ASSUME);
            b.emit(b.body[id].op, TypeId::VOID, &[callee, condition]);
            b.body.operands_mut(id)[1] = yes;
        }
        Edit::Keep
    })?;
    rewrite_calls(
        cx,
        relative_load.filter(|_| FROM_START.covers(route.target) || FROM_ENTRY.covers(route.target)),
        |b, log, id| {
            let (goes_up, offset) = (FROM_START.covers(route.target), b.operand(id, 2));
            if b.type_of(offset) != TypeId::I32 || b.module.types.member_count(b.body[id].ty) != Some(2) {
                return Edit::Keep;
            }
            log.applied(if goes_up { &FROM_START } else { &FROM_ENTRY });
            b.place(id);
            Edit::Replace(move_pointer(b, id.into(), offset, goes_up))
        },
    )
}

/// Earlier verifiers do not look at the kind of cache.
fn drop_stray_prefetches(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !PREFETCH.covers(cx.target) || cx.source >= cx.target {
        return Ok(());
    }
    let prefetches = cx.module.globals.iter().filter(|(_, global)| global.name().starts_with(b"llvm.prefetch."));
    prefetches.map(|(id, _)| id).collect::<Vec<_>>().into_iter().try_for_each(|callee| {
        rewrite_calls(cx, Some(callee), |b, log, id| match b.body.operands(id).get(4) {
            Some(&cache) if !matches!(b.module.as_u64(cache), Some(0 | 1)) => {
                log.report(&PREFETCH, "`llvm.prefetch` for no known cache");
                Edit::Done
            }
            _ => Edit::Keep,
        })
    })
}

fn rewrite_calls(
    cx: &mut Context<'_>,
    callee: Option<GlobalId>,
    rewrite: impl Fn(&mut Builder<'_>, &mut Log, InstId) -> Edit + Sync,
) -> Result<(), Refusal> {
    let Some(callee) = callee else { return Ok(()) };
    let calls_it = |_: &Module, body: &Body, id: InstId| {
        Ops::of(&body[id].op).intersects(Ops::CALL) && body.operands(id)[0] == callee.into()
    };
    cx.rewrite_where(Ops::CALL, calls_it, |b, log, id| Ok(rewrite(b, log, id)))
}

/// A pair whose first member, a pointer, has moved by so many bytes.
fn move_pointer(b: &mut Builder<'_>, pair: Value, mut bytes: Value, forward: bool) -> Value {
    if !forward {
        let zero = b.int_like(bytes, 0);
        bytes = b.binary(BinaryOp::Sub, zero, bytes);
    }
    let (pointer, is_member) = (b.extract_value(pair, 0), b.extract_value(pair, 1));
    let moved = b.gep(TypeId::I8, pointer, &[bytes]);
    b.build_aggregate(b.type_of(pair), &[moved, is_member])
}
