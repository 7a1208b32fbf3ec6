//! Arguments and results stay in the registers and stack slots that the source's back end gave them, so that the
//! output agrees with native code.
//!
//! An older back end is *bridged*: a value travels as another type that it does put there (`carriers`), or behind
//! padding (`stack`). That depends only on the types and attributes of a signature, so definitions, direct calls and
//! calls through pointers all agree without any analysis.

mod alignstack;
mod bridge;
mod carriers;
mod preserving;
mod results;
mod signature;
mod stack;

use llconv_ir::{Body, CallingConv, ConstantKind, GlobalId, IdMap, IdSet, InstId, Module, Op, TypeId, Value};

use crate::build::globals::with_address_taken;
use crate::{Context, Ops, Pass, Refusal, rules};
use signature::{Bridge, Conventions, Signature, Unbridged};

rules! {
    CARRIED: Rewritten "convention-bridged" [..] case "convention_half",
        "`half`, `bfloat`, `fp128` and short vectors as arguments and results, where an older back end passes them elsewhere; results that it stores wrongly",
        "Another type that it passes in the same place.";
    PADDED: Rewritten "convention-padded" [..=V20] case "convention_i128",
        "`i128` on the stack on x86-64 up to 19, `i128` and `fp128` on 32-bit x86, and `alignstack` on AArch64 up to 12", "Arguments are moved and padded into place.";
    HINT: Dropped "convention-hint" [..] case "convention_half",
        "attributes, flags and attachments that describe such a value", "";
    CHANGED: PassedOn "convention-changed" [..] case "convention_up",
        "any such value that other code may pass or get, going up or where it cannot be bridged; `x86_mmx` across LLVM 20",
        "Code that the source's release compiled looks for it elsewhere.";
    RUNTIME: PassedOn "convention-of-runtime" [..] case "convention_fp128_arithmetic",
        "arithmetic on `fp128`, where an older back end passes it elsewhere", "Its calls of the runtime library cannot be bridged.";
    PLAIN: Rewritten "preserving-convention" [..=V16] case "convention_preserving",
        "`preserve_mostcc` and `preserve_allcc` on a function that only its module calls, where the back end gets them wrong",
        "The C convention.";
    SAVED: Rewritten "preserved-register" [..=V21] case "convention_cold",
        "a call under `coldcc`, `preserve_mostcc` or `preserve_allcc` from such a function, on x86-64",
        "Empty assembly makes the function save `rax` and `rcx`, which the back end may overwrite as it returns.";
    FLAWED: PassedOn "preserving-convention-flawed" [..=V16] case "convention_preserving_exported",
        "the same on a function that other code may call", "On x86-64 its result is overwritten; on AArch64 it preserves too little.";
}

pub(crate) const PASS: Pass = Pass { name: "layout/conventions", run, rules: RULES };

/// What changes in one function: its own signature, and those of its calls.
#[derive(Default)]
struct Changes {
    own: Option<Bridge>,
    calls: IdMap<InstId, Bridge>,
}

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    preserving::repair(cx);
    preserving::save_scratch_registers(cx)?;
    let mut conventions = Conventions::new(cx);
    let moved: IdSet<TypeId> = cx.module.types.ids().filter(|&ty| conventions.may_move(&cx.module.types, ty)).collect();
    if moved.is_empty() {
        return Ok(());
    }
    warn_of_runtime_calls(cx, &conventions);
    let (mut changes, mut unbridged) = (IdMap::<GlobalId, Changes>::default(), Vec::new());
    let is_concerned = |module: &Module, body: &Body, id: InstId| {
        body[id].op.call().is_some()
            && (moved.contains(&body[id].ty)
                || body.operands(id).iter().any(|&operand| moved.contains(&module.type_in(body, operand))))
            && !is_built_in(module, body.operands(id)[0])
    };
    let calls = cx.find(Ops::CALL | Ops::INVOKE, is_concerned);
    let functions: Vec<GlobalId> = cx.module.globals.order().to_vec();
    cx.module.appending(|module| {
        for id in functions {
            let is_concerned = module.types[module.globals[id].value_type].children().any(|ty| moved.contains(&ty));
            let signature =
                (is_concerned && !is_built_in(module, id.into())).then(|| Signature::of_function(module, id));
            let Some(signature) = signature.flatten() else { continue };
            let (bridge, what) = conventions.bridge(module, &signature);
            bridge.into_iter().for_each(|bridge| changes.entry(id).or_default().own = Some(bridge));
            unbridged.extend(what.map(|what| (id, Some(id), what)));
        }
        for (function, id) in calls.iter().flat_map(|(function, ids)| ids.iter().map(|&id| (*function, id))) {
            let Some(body) = module.globals[function].body() else { continue };
            let Some(signature) = Signature::of_call(module, body, id) else { continue };
            let callee = body.operands(id)[0].as_global();
            let is_declared_so = callee.is_some_and(|callee| signature.is_that_of(module, callee));
            let (bridge, what) = conventions.bridge(module, &signature);
            bridge.into_iter().for_each(|bridge| _ = changes.entry(function).or_default().calls.insert(id, bridge));
            unbridged.extend(what.filter(|_| !is_declared_so).map(|what| (function, None, what)));
        }
    });
    warn(cx, unbridged);
    bridge::apply(cx, changes)
}

/// Intrinsics and inline assembly have no convention.
fn is_built_in(module: &Module, callee: Value) -> bool {
    match module.constants.get(callee) {
        Some(constant) => matches!(constant.kind, ConstantKind::InlineAsm(_)),
        None => callee.as_global().is_some_and(|id| module.globals[id].name().starts_with(b"llvm.")),
    }
}

/// Each entry has the function that holds the signature, and the one that has it unless it is a call's.
fn warn(cx: &mut Context<'_>, unbridged: Vec<(GlobalId, Option<GlobalId>, Unbridged)>) {
    let is_local = |id: GlobalId| cx.module.globals[id].linkage.is_local();
    let has_locals = unbridged.iter().any(|&(_, owner, _)| owner.is_some_and(is_local));
    let escaping = if has_locals { with_address_taken(cx.module) } else { IdSet::default() };
    for (holder, owner, Unbridged(what)) in unbridged {
        // A kernel's parameters lie in memory.
        let convention = owner.and_then(|id| Some(cx.module.globals[id].function()?.convention));
        if convention != Some(CallingConv::PTX_KERNEL) && owner.is_none_or(|id| !is_local(id) || escaping.contains(&id))
        {
            let construct = format!("{what} as an argument or result, which native code may look for elsewhere");
            cx.log.report_in(&CHANGED, &construct, holder);
        }
    }
}

fn warn_of_runtime_calls(cx: &mut Context<'_>, conventions: &Conventions) {
    let Some(fp128) = conventions.fp128_if_moved(&cx.module.types).filter(|_| cx.target < cx.source) else { return };
    let computes = |module: &Module, body: &Body, id: InstId| {
        let is_computation = match body[id].op {
            Op::Binary(_) | Op::Cmp(_) => true,
            Op::Cast(op) => op != llconv_ir::CastOp::BitCast,
            op => op.call().is_some() && is_built_in(module, body.operands(id)[0]),
        };
        let types = body.operands(id).iter().map(|&operand| module.type_in(body, operand));
        is_computation && types.chain([body[id].ty]).any(|ty| module.types.scalar(ty) == fp128)
    };
    for (function, found) in cx.find(Ops::ALL, computes) {
        let construct = "arithmetic on `fp128`, whose runtime library may look for it elsewhere";
        cx.log.report_many(&RUNTIME, construct, found.len() as u64, Some(function));
    }
}
