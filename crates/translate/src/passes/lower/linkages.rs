//! LLVM 3.5 retired the linkages for DLLs and for Apple's linker, and brought comdats.

use hashbrown::HashMap;
use llconv_ir::{
    Comdat, ComdatId, DllStorage, Feature, Global, GlobalKind, Linkage, Release, Selection, UnnamedAddr, Visibility,
};

use crate::{Context, Log, Pass, Refusal, old_rules};

pub(crate) const PASS: Pass = Pass {
    name: "lower/linkages",
    run,
    rules: &[],
    old_rules: old_rules! {
        "`dllimport` and `dllexport`, across LLVM 3.5" [..] Rewritten "A storage class for the linkage, or the reverse.",
        "`linker_private` and its kin" [V3_5..] Rewritten "`private`.",
        "`linkonce_odr_auto_hide`" [V3_4..] Rewritten "`linkonce_odr` and `unnamed_addr`.",
        "weak and `linkonce` globals from before LLVM 3.7" [V3_7..] Rewritten "They get the comdat that was implied.",
        "comdats" [..=V3_4] Dropped "The linkage still merges the copies.",
    },
};

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let target = cx.target;
    if cx.source < Release::V3_7 && target >= Release::V3_7 {
        add_implied_comdats(cx);
    }
    for id in cx.module.globals.order().to_vec() {
        cx.log.function = Some(id);
        let global = &mut cx.module.globals[id];
        retire_linkage(global, target);
        if let Some(storage) = global.dll_storage.take_if(|storage| !target.has(*storage)) {
            restore_linkage(global, storage, &mut cx.log);
        }
        if let Some(comdat) = global.comdat.take_if(|_| !target.has(Feature::Comdats)) {
            match cx.module.comdats[comdat].selection {
                Selection::Any if global.linkage != Linkage::External => cx.log.dropped("comdat"),
                _ => cx.log.warn("a comdat that the linkage does not stand in for"),
            }
        }
        // Older verifiers want the global that a comdat is named after in the symbol table.
        let names_comdat = global.comdat.is_some_and(|comdat| cx.module.comdats[comdat].name == global.name());
        if names_comdat && global.linkage == Linkage::Private && target < Release::V10 {
            global.linkage = Linkage::Internal;
        }
        reconcile_visibility(global, target);
    }
    cx.log.function = None;
    if cx.lacks(Feature::Comdats) {
        cx.module.comdats = Default::default();
    }
    Ok(())
}

/// Newer verifiers take no visibility or storage class that the linkage contradicts.
fn reconcile_visibility(global: &mut Global, target: Release) {
    let is_local = global.linkage.is_local();
    global.dll_storage.take_if(|_| is_local && target >= Release::V16);
    let is_contradicted = match global.dll_storage {
        _ if is_local => target >= Release::V3_5,
        Some(DllStorage::Import) => target >= Release::V7,
        Some(DllStorage::Export) => target >= Release::V16 && global.visibility == Visibility::Hidden,
        None => false,
    };
    if is_contradicted {
        global.visibility = Visibility::Default;
    }
}

fn retire_linkage(global: &mut Global, target: Release) {
    use Linkage::*;
    global.linkage = match global.linkage {
        linkage if target.has(linkage) => linkage,
        DllImport | DllExport => {
            global.dll_storage =
                Some(if global.linkage == DllImport { DllStorage::Import } else { DllStorage::Export });
            External
        }
        LinkOnceOdrAutoHide => {
            global.unnamed_addr = Some(UnnamedAddr::Global);
            LinkOnceOdr
        }
        LinkerPrivateWeakDefAuto if target.has(LinkerPrivateWeak) => LinkerPrivateWeak,
        _ if target.has(LinkerPrivate) => LinkerPrivate,
        _ => Private,
    };
}

fn restore_linkage(global: &mut Global, storage: DllStorage, log: &mut Log) {
    let fits = global.linkage == Linkage::External && !matches!(global.kind, GlobalKind::Alias(_));
    match storage {
        DllStorage::Import if fits && global.is_declaration() => global.linkage = Linkage::DllImport,
        DllStorage::Export if fits && !global.is_declaration() => global.linkage = Linkage::DllExport,
        _ => log.warn(&format!("`{}` left out beside another linkage", storage.keyword())),
    }
}

/// Back ends used to put each of these into a group of its own unasked.
fn add_implied_comdats(cx: &mut Context<'_>) {
    let triple = String::from_utf8_lossy(&cx.module.triple);
    let without_comdats = ["darwin", "macos", "ios", "tvos", "watchos", "macho", "aix", "dxil"];
    let is_overridden = triple.ends_with("elf") || (triple.ends_with("coff") && !triple.ends_with("xcoff"));
    if !is_overridden && triple.split('-').any(|part| without_comdats.iter().any(|system| part.starts_with(system))) {
        return;
    }
    let (source, module) = (cx.source, &mut *cx.module);
    let mut comdats: HashMap<Vec<u8>, ComdatId> = module.comdats.iter().map(|(id, c)| (c.name.clone(), id)).collect();
    for id in module.globals.order().to_vec() {
        let global = &mut module.globals[id];
        if implies_comdat(global, source) {
            let comdat = comdats.entry_ref(global.name()).or_insert_with(|| {
                module.comdats.push(Comdat { name: global.name().to_vec(), selection: Selection::Any })
            });
            global.comdat = Some(*comdat);
        }
    }
}

fn implies_comdat(global: &Global, source: Release) -> bool {
    use Linkage::*;
    // From 3.5 on, LLVM's reader adds one only where the record has no room to say otherwise.
    let is_plain_variable = global.variable().is_some_and(|variable| !variable.externally_initialized)
        && (global.thread_local, global.unnamed_addr, global.dll_storage) == (None, None, None)
        && global.visibility == Visibility::Default;
    matches!(global.linkage, Weak | WeakOdr | LinkOnce | LinkOnceOdr | LinkOnceOdrAutoHide)
        && !matches!(global.kind, GlobalKind::Alias(_))
        && !global.name().is_empty()
        && global.comdat.is_none()
        && (is_plain_variable || !source.has(Feature::Comdats))
}
