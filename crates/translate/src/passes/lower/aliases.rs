//! From LLVM 3.5 an alias may have any constant address in a definition. Before, it named a whole global of any kind.

use llconv_ir::{GlobalId, GlobalKind, Linkage, Module, Value};

use crate::build::globals::whole_global;
use crate::facts::verifiers::Accepts;
use crate::{Context, Pass, Refusal, rules};

rules! {
    OF_DECLARATION: PassedOn "alias-of-declaration" [..] case "aliases",
        "an alias of a declaration, from before 3.5, or of an `available_externally` global, from 16 on",
        "Its uses get its aliasee, and its symbol is gone.";
    WHOLE: Rewritten "alias-of-whole-global" [..] case "aliases",
        "an alias of an alias or of a first member, across LLVM 3.5", "An alias of the global itself.";
    WEAK: Rewritten "linkonce-alias" [..=V3_3] case "old_aliases",
        "a `linkonce` alias", "`weak`, which only keeps it where nothing uses it.";
    NAMED: Rewritten "unnamed-alias" [..=V3_7] case "old_aliases",
        "an alias without a name", "It gets one.";
    OFFSET: Refused "alias-with-offset" [..=V3_4] case "alias_offset",
        "an alias into the middle of a global", "";
}

pub(crate) const PASS: Pass = Pass { name: "lower/aliases", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    fit_names_and_linkages(cx);
    let is_old = cx.lacks(Accepts::AliasOffsets);
    if !cx.route().crosses(Accepts::AliasOffsets) && !cx.loses(Accepts::AvailableExternallyAliases) {
        return Ok(());
    }
    let module = &mut *cx.module;
    let mut dissolved = hashbrown::HashMap::new();
    for id in module.globals.order().to_vec() {
        let GlobalKind::Alias(aliasee) = module.globals[id].kind else { continue };
        match (whole_global(module, aliasee), is_old) {
            (None, true) => {
                return Err(OFFSET.refuse_here("an alias into the middle of a global").within(module, id));
            }
            (Some(global), _) if is_external(module, global) => {
                cx.log.report_in(&OF_DECLARATION, "an alias of a declaration, whose symbol is gone", id);
                dissolved.insert(id, module.cast_pointer(global.into(), module.globals[id].ty));
            }
            (Some(global), is_old) if is_old || is_replaceable(module, aliasee) => {
                cx.log.applied(&WHOLE);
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

fn fit_names_and_linkages(cx: &mut Context<'_>) {
    let mut names = (0u64..).map(|serial| format!("__unnamed_alias_{serial}"));
    for id in cx.module.globals.order().to_vec() {
        let (route, globals) = (cx.route(), &mut cx.module.globals);
        if !matches!(globals[id].kind, GlobalKind::Alias(_)) {
            continue;
        }
        if route.lacks(Accepts::UnnamedAliases) && globals[id].name().is_empty() {
            names.find(|name| globals.rename(id, name.as_bytes()));
            cx.log.applied(&NAMED);
        }
        globals[id].linkage = match globals[id].linkage {
            _ if !route.lacks(Accepts::LinkOnceAliases) => continue,
            Linkage::LinkOnce => Linkage::Weak,
            Linkage::LinkOnceOdr | Linkage::LinkOnceOdrAutoHide => Linkage::WeakOdr,
            _ => continue,
        };
        cx.log.applied(&WEAK);
    }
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
