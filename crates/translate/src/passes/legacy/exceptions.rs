//! From `landingpad` and `resume` to the `llvm.eh.*` intrinsics.

use llconv_ir::{Builder, Edit, Feature, InstId, Op, Type, TypeId, Value, limits};

use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    PERSONALITY: Rewritten "pad-personality" [..=V3_6] case "landing_pads",
        "a function's personality", "That of each `landingpad`.";
    INTRINSICS: Rewritten "exception-intrinsics" [..=V2_9] case "landing_pads",
        "`landingpad` and `resume`", "`llvm.eh.*` and a call to `_Unwind_Resume_or_Rethrow`.";
    TYPE: Refused "exception-type" [..=V2_9] case "exception_types",
        "an exception that is not a pointer and a selector", "";
}

pub(crate) const PASS: Pass = Pass {
    name: "legacy/exceptions",
    run: |cx| {
        sink_personalities(cx)?;
        restore(cx)
    },
    rules: RULES,
};

fn sink_personalities(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !cx.lacks(Feature::FunctionPersonality) {
        return Ok(());
    }
    cx.rewrite(Ops::LANDING_PAD, |b, log, id| {
        log.applied(&PERSONALITY);
        let personality: Option<Value> = b.module.globals[b.function].function().and_then(|f| f.personality);
        if let (Op::LandingPad { cleanup, personality: false }, Some(personality)) = (b.body[id].op, personality) {
            b.body[id].op = Op::LandingPad { cleanup, personality: true };
            b.body.set_operands(id, &[&[personality], b.body.operands(id)].concat());
        }
        Ok(Edit::Keep)
    })?;
    let functions = cx.module.globals.all_mut().iter_mut().filter_map(|global| global.function_mut());
    functions.for_each(|function| function.personality = None);
    Ok(())
}

fn restore(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !cx.lacks(Feature::LandingPads) {
        return Ok(());
    }
    let is_setjmp_based = cx.triple().is_darwin() && cx.triple().is_arm();
    // Once it is inlined into the function that catches, a plain `_Unwind_Resume` comes back to its own pad for ever.
    let resume: &[u8] = if is_setjmp_based { b"_Unwind_SjLj_Resume_or_Rethrow" } else { b"_Unwind_Resume_or_Rethrow" };
    cx.rewrite(Ops::LANDING_PAD | Ops::RESUME, |b, log, id| {
        log.applied(&INTRINSICS);
        let rewritten = match b.body[id].op {
            Op::LandingPad { cleanup, .. } => select(b, id, cleanup).map(|pair| b.replace(id, pair)),
            _ => rethrow(b, id, resume),
        };
        rewritten.ok_or_else(|| TYPE.refuse_here("an exception that is not a pointer and a selector"))
    })
}

fn pair_members(b: &Builder<'_>, ty: TypeId) -> Option<TypeId> {
    let &[pointer, TypeId::I32] = &*b.module.types.struct_body(ty)?.fields else { return None };
    (b.module.types.address_space(pointer) == Some(0)).then_some(pointer)
}

fn rethrow(b: &mut Builder<'_>, id: InstId, resume: &[u8]) -> Option<Edit> {
    pair_members(b, b.type_of(b.operand(id, 0)))?;
    let exception = b.extract_value(b.operand(id, 0), 0);
    let exception = b.pointing_to(exception, TypeId::I8);
    b.call_named(resume, TypeId::VOID, &[exception]);
    b.emit(Op::Unreachable, TypeId::VOID, &[]);
    Some(Edit::Done)
}

fn select(b: &mut Builder<'_>, id: InstId, cleanup: bool) -> Option<Value> {
    let (ty, bytes) = (b.body[id].ty, b.module.pointer_to(TypeId::I8, 0));
    let pointer = pair_members(b, ty)?;
    let exception = b.call_named(b"llvm.eh.exception", bytes, &[]).into();
    let mut arguments = vec![exception];
    for clause in b.body.operands(id).to_vec() {
        let Type::Array { len, .. } = b.module.types[b.type_of(clause)] else {
            arguments.push(b.pointing_to(clause, TypeId::I8));
            continue;
        };
        let len = u32::try_from(len).ok().filter(|&len| len <= limits::EXPANDED_MEMBERS)?;
        arguments.push(b.module.int(TypeId::I32, i64::from(len) + 1));
        for index in 0..len {
            let allowed = b.module.member(clause, index.into())?;
            arguments.push(b.pointing_to(allowed, TypeId::I8));
        }
    }
    if cleanup {
        arguments.push(b.module.int(TypeId::I32, 0));
    }
    let selector_type = b.module.types_mut().function(TypeId::I32, &[bytes, bytes], true);
    let selector = b.module.declare_function(b"llvm.eh.selector", selector_type);
    let selected = b.call(selector_type, selector.into(), &arguments).into();
    let exception = b.bitcast(exception, pointer);
    Some(b.build_aggregate(ty, &[exception, selected]))
}
