//! What globals and modules can say about themselves only in some releases.

use std::mem;

use llconv_ir::{Feature, Function, Global, GlobalKind, Release, ThreadLocal};

use crate::facts::verifiers::Accepts;
use crate::{Context, Log, Pass, Refusal, Route, rules};

rules! {
    PREFERRED_ALIGNMENT: Dropped "prefalign" [..=V22] case "newer_properties",
        "`prefalign`", "";
    ASSEMBLY: PassedOn "assembly-properties" [..=V22] case "newer_properties",
        "properties of module-level assembly", "The fragments are joined.";
    CODE_MODEL: PassedOn "variable-code-model" [..=V17] case "global_properties",
        "a variable's `code_model`", "It gets the module's.";
    SANITIZERS: Dropped "variable-sanitizers" [..=V14] case "global_properties",
        "what a variable asks of sanitizers", "";
    PARTITION: PassedOn "partition" [..=V8] case "global_properties",
        "partitions", "All is in the main partition.";
    DSO_LOCAL: Dropped "dso-local" [..=V6] case "global_properties",
        "`dso_local`", "LLVM 6 lacks it only on ifuncs.";
    VARIABLE_ATTRIBUTES: Dropped "variable-attributes" [..=V4] case "newer_properties",
        "attributes of a variable", "";
    UNNAMED_ADDR: Dropped "unnamed-addr" [..=V3_8] case "global_properties",
        "`local_unnamed_addr`", "Up to 2.8 `unnamed_addr` too, and up to 3.4 on an alias.";
    SOURCE_FILENAME: Dropped "source-filename" [..=V3_8] case "global_properties",
        "`source_filename`", "";
    PROLOGUE: Rewritten "prologue" [..] case "prologue",
        "`prologue` and `prefix`, across LLVM 3.6", "What is now `prologue` was called `prefix`.";
    PREFIX: Refused "prefix-data" [..=V3_5] case "prefix_data",
        "`prefix`", "";
    THREAD_LOCAL: Dropped "thread-local-model" [..=V3_1] case "global_properties",
        "thread-local models", "The general model.";
    LIBRARIES: Dropped "dependent-libraries" [V3_3..] case "dependent_libraries",
        "dependent libraries", "";
}

pub(crate) const PASS: Pass = Pass { name: "lower/global-properties", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let route = cx.route();
    for id in cx.module.globals.order().to_vec() {
        cx.log.function = Some(id);
        drop_properties(&mut cx.module.globals[id], cx.target, &mut cx.log);
        move_prologue(&mut cx.module.globals[id], route, &mut cx.log).map_err(|r| r.within(cx.module, id))?;
    }
    cx.log.function = None;
    if cx.lacks(Feature::SourceFilename) && cx.module.source_filename.take().is_some() {
        cx.log.report(&SOURCE_FILENAME, "`source_filename`");
    }
    if cx.lacks(Feature::DependentLibraries) {
        cx.module.dependent_libraries.drain(..).for_each(|_| cx.log.report(&LIBRARIES, "dependent library"));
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
        log.report(&UNNAMED_ADDR, &format!("`{}`", unnamed.keyword()));
    }
    // An old alias is as thread-local as its aliasee.
    reset(&mut global.thread_local, is_old_alias);
    if global.thread_local.is_some_and(|model| !target.has(model)) {
        global.thread_local = Some(ThreadLocal::GeneralDynamic);
        log.report(&THREAD_LOCAL, "thread-local model");
    }
    let is_early_ifunc = matches!(global.kind, GlobalKind::IFunc(_)) && !target.has(Accepts::DsoLocalIFuncs);
    if reset(&mut global.dso_local, lacks(Feature::DsoLocal) || is_early_ifunc) && !global.is_implicitly_dso_local() {
        log.report(&DSO_LOCAL, "`dso_local`");
    }
    if reset(&mut global.partition, lacks(Feature::Partitions)) {
        log.report(&PARTITION, "a global moved to the main partition");
    }
    if let Some(variable) = global.variable_mut() {
        if reset(&mut variable.sanitizer, lacks(Feature::GlobalSanitizers)) {
            log.report(&SANITIZERS, "what a variable asks of sanitizers");
        }
        if reset(&mut variable.code_model, lacks(Feature::CodeModels)) {
            log.report(&CODE_MODEL, "a variable without its `code_model`");
        }
        if reset(&mut variable.attributes, lacks(Feature::VariableAttributes)) {
            log.report(&VARIABLE_ATTRIBUTES, "attributes of a variable");
        }
    }
    if global.function_mut().is_some_and(|f| reset(&mut f.preferred_align, lacks(Feature::PreferredAlignment))) {
        log.report(&PREFERRED_ALIGNMENT, "`prefalign`");
    }
}

fn move_prologue(global: &mut Global, route: Route, log: &mut Log) -> Result<(), Refusal> {
    let has_data = |function: &&mut Function| function.prefix.or(function.prologue).is_some();
    let Some(function) = global.function_mut().filter(has_data) else { return Ok(()) };
    match (route.source.has(Feature::PrologueData), route.target.has(Feature::PrologueData)) {
        (false, true) => function.prologue = function.prefix.take().or(function.prologue),
        (true, false) if function.prefix.is_some() => return Err(PREFIX.refuse_here("prefix data")),
        (true, false) => function.prefix = function.prologue.take(),
        _ => return Ok(()),
    }
    log.applied(&PROLOGUE);
    Ok(())
}

fn join_assembly(cx: &mut Context<'_>) {
    let mut fragments = mem::take(&mut cx.module.asm);
    for fragment in &mut fragments {
        if reset(&mut fragment.properties, true) {
            cx.log.report(&ASSEMBLY, "module-level assembly without its properties");
        }
    }
    cx.module.asm.extend(fragments.into_iter().reduce(|mut joined, next| {
        joined.text.extend(joined.text.last().filter(|&&last| last != b'\n').map(|_| b'\n'));
        joined.text.extend(next.text);
        joined
    }));
}
