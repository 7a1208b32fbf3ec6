//! What globals and modules learnt to say about themselves, one release after another.

use std::mem;

use llconv_ir::{Feature, Global, GlobalKind, Release, ThreadLocal};

use crate::{Context, Log, Pass, Refusal, old_rules};

pub(crate) const PASS: Pass = Pass {
    name: "lower/global-properties",
    run,
    rules: &[],
    old_rules: old_rules! {
        "`prefalign`" [..=V22] Dropped "",
        "properties of module-level assembly" [..=V22] PassedOn "The fragments are joined.",
        "a variable's `code_model`" [..=V17] PassedOn "It gets the module's.",
        "what a variable asks of sanitizers" [..=V14] Dropped "",
        "partitions" [..=V8] PassedOn "All is in the main partition.",
        "`dso_local`" [..=V5] Dropped "",
        "`local_unnamed_addr` and `source_filename`" [..=V3_8] Dropped "Up to 2.8, `unnamed_addr` too.",
        "ifuncs" [..=V3_8] Refused "",
        "`prologue` and `prefix`, across LLVM 3.6" [V3_4..] Rewritten "What is now `prologue` was called `prefix`.",
        "`prefix`" [..=V3_5] Refused "",
        "`externally_initialized`" [..=V3_2] Refused "",
        "thread-local models" [..=V3_1] Dropped "The general model.",
        "dependent libraries" [V3_3..] Dropped "",
    },
};

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    for id in cx.module.globals.order().to_vec() {
        cx.log.function = Some(id);
        drop_properties(&mut cx.module.globals[id], cx.target, &mut cx.log);
        move_prologue(&mut cx.module.globals[id], cx.source, cx.target).map_err(|r| r.within(cx.module, id))?;
    }
    cx.log.function = None;
    if cx.lacks(Feature::SourceFilename) && cx.module.source_filename.take().is_some() {
        cx.log.dropped("`source_filename`");
    }
    if cx.lacks(Feature::DependentLibraries) {
        cx.module.dependent_libraries.drain(..).for_each(|_| cx.log.dropped("dependent library"));
    }
    if cx.lacks(Feature::AsmProperties) {
        join_assembly(cx);
    }
    Ok(())
}

/// Resets a property that the target lacks, and says whether it was set.
fn reset<T: Default + PartialEq>(property: &mut T, is_lacking: bool) -> bool {
    is_lacking && mem::take(property) != T::default()
}

fn drop_properties(global: &mut Global, target: Release, log: &mut Log) {
    let lacks = |feature: Feature| !target.has(feature);
    let is_old_alias = matches!(global.kind, GlobalKind::Alias(_)) && lacks(Feature::AliasProperties);
    if let Some(unnamed) = global.unnamed_addr.take_if(|unnamed| is_old_alias || !target.has(*unnamed)) {
        log.dropped(&format!("`{}`", unnamed.keyword()));
    }
    // An old alias is as thread-local as its aliasee.
    reset(&mut global.thread_local, is_old_alias);
    if global.thread_local.is_some_and(|model| !target.has(model)) {
        global.thread_local = Some(ThreadLocal::GeneralDynamic);
        log.dropped("thread-local model");
    }
    let is_early_ifunc = matches!(global.kind, GlobalKind::IFunc(_)) && target < Release::V7;
    if reset(&mut global.dso_local, lacks(Feature::DsoLocal) || is_early_ifunc) && !global.is_implicitly_dso_local() {
        log.dropped("`dso_local`");
    }
    if reset(&mut global.partition, lacks(Feature::Partitions)) {
        log.warn("a global moved to the main partition");
    }
    if let Some(variable) = global.variable_mut() {
        if reset(&mut variable.sanitizer, lacks(Feature::GlobalSanitizers)) {
            log.dropped("what a variable asks of sanitizers");
        }
        if reset(&mut variable.code_model, lacks(Feature::CodeModels)) {
            log.warn("a variable without its `code_model`");
        }
        if reset(&mut variable.attributes, lacks(Feature::VariableAttributes)) {
            log.dropped("attributes of a variable");
        }
    }
    if global.function_mut().is_some_and(|f| reset(&mut f.preferred_align, lacks(Feature::PreferredAlignment))) {
        log.dropped("`prefalign`");
    }
}

fn move_prologue(global: &mut Global, source: Release, target: Release) -> Result<(), Refusal> {
    let Some(function) = global.function_mut() else { return Ok(()) };
    match (source.has(Feature::PrologueData), target.has(Feature::PrologueData)) {
        (false, true) => function.prologue = function.prefix.take().or(function.prologue),
        (true, false) if function.prefix.is_some() => return Err(Refusal::new("prefix data", Feature::PrologueData)),
        (true, false) => function.prefix = function.prologue.take(),
        _ => {}
    }
    Ok(())
}

fn join_assembly(cx: &mut Context<'_>) {
    let mut fragments = mem::take(&mut cx.module.asm);
    for fragment in &mut fragments {
        if reset(&mut fragment.properties, true) {
            cx.log.warn("module-level assembly without its properties");
        }
    }
    cx.module.asm.extend(fragments.into_iter().reduce(|mut joined, next| {
        joined.text.extend(joined.text.last().filter(|&&last| last != b'\n').map(|_| b'\n'));
        joined.text.extend(next.text);
        joined
    }));
}
