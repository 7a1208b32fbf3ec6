//! Snapshots after the latest release say in module flags what `llc` used to take as options.

use llconv_ir::{Module, Op, Ordering, Triple};

use crate::build::module_flags as flags;
use crate::facts::abi_flags::{
    AbiFlag, FLOAT_ENVIRONMENTS, LONG_DOUBLES, follows_abi, usual_exception_model, usual_float_abi,
};
use crate::facts::strings::Merge;
use crate::{Context, Pass, Refusal, rules};

rules! {
    RESTATED: Rewritten "abi-flag-restated" [..] case "snapshot_float_abi",
        "the module flags `float-abi` on Arm and `long-double-type` on PowerPC, from snapshots of LLVM 24",
        "The triple's environment, with or without `hf`; PowerPC's earlier `float-abi`.";
    IDLE: Dropped "abi-flag-idle" [..] case "snapshot_idle_flags",
        "their `thread-model` where nothing is atomic, and the `exception-model` `none` where nothing is caught", "";
    OPTION: PassedOn "abi-flag" [..] case "snapshot_options",
        "their other `float-abi`, `target-abi`, `exception-model` and `thread-model`, unless the triple implies them",
        "The warning names the option that says the same to `llc`.";
}

pub(crate) const PASS: Pass = Pass { name: "layout/abi-flags", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.source.has(AbiFlag::MayBeMeant) {
        float_abi(cx);
        long_double(cx);
        target_abi(cx);
        exception_model(cx);
        thread_model(cx);
    }
    Ok(())
}

fn string(module: &Module, key: &str) -> Option<String> {
    Some(String::from_utf8_lossy(module.metadata.string(flags::value(module, key)?)?).into_owned())
}

fn warn(cx: &mut Context<'_>, key: &str, value: &str, option: &str, consequence: &str) {
    let ignored = format!("module flag `{key}` of `{value}`, which LLVM {} ignores", cx.target);
    cx.log.report(&OPTION, &format!("{ignored}, so unless `llc` gets `{option}`, {consequence}"));
}

const OTHER_ABI: &str = "the code may not agree with what it calls or is called by";

fn float_abi(cx: &mut Context<'_>) {
    const KEY: &str = "float-abi";
    let Some(abi) = string(cx.module, KEY).filter(|abi| abi == "hard" || abi == "soft") else { return };
    let triple = String::from_utf8_lossy(&cx.module.triple).into_owned();
    let (stem, environment) = triple.rsplit_once('-').unwrap_or_default();
    let pair = FLOAT_ENVIRONMENTS.into_iter().find(|&(soft, hard)| environment == soft || environment == hard);
    match pair.filter(|_| cx.triple().is_arm() && cx.options.triple.is_none()) {
        Some((soft, hard)) => {
            cx.module.triple = format!("{stem}-{}", if abi == "hard" { hard } else { soft }).into_bytes();
            cx.log.applied(&RESTATED);
        }
        None if abi == usual_float_abi(output_triple(cx)) => {}
        None => warn(cx, KEY, &abi, &format!("-float-abi={abi}"), OTHER_ABI),
    }
}

fn output_triple(cx: &Context<'_>) -> Triple {
    cx.options.triple.as_ref().map_or_else(|| cx.triple(), |triple| Triple::parse(triple.as_bytes()))
}

/// PowerPC's object files state the type, for the linker to compare.
fn long_double(cx: &mut Context<'_>) {
    let (ty, module) = (string(cx.module, "long-double-type"), &mut *cx.module);
    if let Some((_, older)) = LONG_DOUBLES.into_iter().find(|row| Some(row.0) == ty.as_deref())
        && module.triple().is_powerpc()
        && flags::find(module, "float-abi").is_none()
    {
        let value = module.metadata.add_string(older.as_bytes());
        flags::set(module, Merge::Error, "float-abi", Some(value));
        flags::remove(module, "long-double-type");
        cx.log.applied(&RESTATED);
    }
}

fn target_abi(cx: &mut Context<'_>) {
    const KEY: &str = "target-abi";
    match string(cx.module, KEY).filter(|abi| !follows_abi(output_triple(cx), abi)) {
        Some(abi) if abi == "vec-extabi" => warn(cx, KEY, &abi, "-vec-extabi", OTHER_ABI),
        Some(abi) => warn(cx, KEY, &abi, &format!("-target-abi={abi}"), OTHER_ABI),
        None => {}
    }
}

fn exception_model(cx: &mut Context<'_>) {
    const KEY: &str = "exception-model";
    const CONSEQUENCE: &str = "exceptions may miss their handlers";
    let usual = usual_exception_model(output_triple(cx));
    let Some(model) = string(cx.module, KEY).filter(|model| model != usual) else { return };
    match &*model {
        "none" if !has_instruction(cx.module, |op| matches!(op, Op::Invoke(_))) => {
            cx.log.report(&IDLE, "module flag `exception-model`");
        }
        "none" => cx.log.report(&OPTION, "module flag `exception-model` of `none`, so handlers need an unwinder"),
        "emscripten" => warn(cx, KEY, &model, "-enable-emscripten-cxx-exceptions", CONSEQUENCE),
        _ => warn(cx, KEY, &model, &format!("-exception-model={model}"), CONSEQUENCE),
    }
}

fn thread_model(cx: &mut Context<'_>) {
    const KEY: &str = "thread-model";
    let Some(model) = string(cx.module, KEY).filter(|model| model != "posix") else { return };
    let is_atomic = |mut op: Op| {
        matches!(op, Op::Fence { .. }) || op.access_mut().is_some_and(|access| access.ordering != Ordering::NotAtomic)
    };
    if has_instruction(cx.module, is_atomic) {
        let consequence = "atomics may need instructions or a library that the machine lacks";
        warn(cx, KEY, &model, &format!("-thread-model={model}"), consequence);
    } else {
        cx.log.report(&IDLE, "module flag `thread-model`");
    }
}

fn has_instruction(module: &Module, wanted: impl Fn(Op) -> bool) -> bool {
    module.globals.bodies().any(|(_, body)| body.instructions().any(|id| wanted(body[id].op)))
}
