//! From LLVM 3.5 an alias may have any constant address in a definition. Before, it named a whole global of any kind.

use llconv_ir::{GlobalId, GlobalKind, Linkage, Module, Release, Value, releases_in};

use crate::build::globals::whole_global;
use crate::{Context, EntryKind, Pass, Refusal, old_rules};

pub(crate) const PASS: Pass = Pass {
    name: "lower/aliases",
    run,
    rules: &[],
    old_rules: old_rules! {
        "an alias of a declaration" [V3_5..] PassedOn "Its uses get the declaration, and its symbol is gone.",
        "an `available_externally` alias" [..=V15] PassedOn "Its uses get its aliasee.",
        "an alias into the middle of a global" [..=V3_4] Refused "",
    },
};

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let is_old = |release: Release| release < Release::V3_5;
    if is_old(cx.source) == is_old(cx.target) && !(cx.source >= Release::V16 && cx.target < Release::V16) {
        return Ok(());
    }
    let module = &mut *cx.module;
    let mut dissolved = hashbrown::HashMap::new();
    for id in module.globals.order().to_vec() {
        let GlobalKind::Alias(aliasee) = module.globals[id].kind else { continue };
        match (whole_global(module, aliasee), is_old(cx.target)) {
            (None, true) => {
                return Err(
                    Refusal::new("an alias into the middle of a global", releases_in!([V3_5..])).within(module, id)
                );
            }
            (Some(global), _) if is_external(module, global) => {
                cx.log.add(EntryKind::Warning, "an alias of a declaration, replaced by it", 1, Some(id));
                dissolved.insert(id, module.cast_pointer(global.into(), module.globals[id].ty));
            }
            (Some(global), is_old) if is_old || is_replaceable(module, aliasee) => {
                module.globals[id].kind = GlobalKind::Alias(module.cast_pointer(global.into(), module.globals[id].ty));
            }
            _ => {}
        }
    }
    if !dissolved.is_empty() {
        let replacement = |id: GlobalId| dissolved.get(&id).copied().unwrap_or(id.into());
        module.rebuild_constants(replacement, |module, _, constant| module.constants.intern(constant));
        module.globals.remove(&dissolved.into_keys().collect::<Vec<_>>());
    }
    Ok(())
}

fn is_external(module: &Module, id: GlobalId) -> bool {
    module.globals[id].is_declaration() || module.globals[id].linkage == Linkage::AvailableExternally
}

/// Whether an aliasee names an alias that the linker may replace.
fn is_replaceable(module: &Module, value: Value) -> bool {
    match value.as_global().map(|id| &module.globals[id]) {
        Some(global) => {
            matches!(global.kind, GlobalKind::Alias(_)) && matches!(global.linkage, Linkage::Weak | Linkage::LinkOnce)
        }
        None => {
            module.constants.get(value).and_then(|c| c.operands.first()).is_some_and(|&v| is_replaceable(module, v))
        }
    }
}
