//! LLVM 3.5 retired the linkages for DLLs and for Apple's linker, and brought comdats.

use hashbrown::HashMap;
use llconv_ir::{
    Comdat, ComdatId, DllStorage, Feature, Global, GlobalKind, Linkage, ObjectFormat, Release, Selection, UnnamedAddr,
    Visibility,
};

use crate::facts::verifiers::Accepts;
use crate::{Context, Log, Pass, Refusal, rules};

rules! {
    DLL_LINKAGE: Rewritten "dll-linkage" [..] case "old_linkages",
        "`dllimport` and `dllexport`, across LLVM 3.5", "A storage class for the linkage, or the reverse.";
    DLL_STORAGE: PassedOn "dll-storage" [..=V3_4] case "comdats",
        "`dllimport` or `dllexport` beside another linkage", "Left out.";
    RETIRED: Rewritten "retired-linkage" [..] case "old_linkages",
        "`linker_private` and its kin, and `linkonce_odr_auto_hide`",
        "`private`, or `linkonce_odr` with `unnamed_addr`.";
    CONTRADICTED: Dropped "contradicted-visibility" [V3_5..] case "hidden_export",
        "a visibility or storage class that the linkage or another storage class contradicts", "";
    IMPLIED_COMDAT: Rewritten "implied-comdat" [V3_7..] case "old_linkages",
        "weak and `linkonce` globals from before LLVM 3.7", "They get the comdat that was implied.";
    COMDAT_KEY: Rewritten "private-comdat-key" [V3_5..=V9] case "comdats",
        "a `private` global that a comdat is named after", "`internal`.";
    UNMERGED_COMDAT: Dropped "nodeduplicate-comdat" [V3_5..=V12] case "comdats",
        "`nodeduplicate` comdats for ELF", "They merge nothing, and these back ends fail on them.";
    COMDAT: Dropped "comdat" [..=V3_4] case "comdats",
        "comdats", "The linkage still merges the copies.";
    NEEDED_COMDAT: PassedOn "needed-comdat" [..=V3_4] case "comdats",
        "a comdat that the linkage does not stand in for", "Left out.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/linkages", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let target = cx.target;
    if IMPLIED_COMDAT.is_entered(cx.route()) {
        add_implied_comdats(cx);
    }
    let only_merges = UNMERGED_COMDAT.is_entered(cx.route()) && cx.triple().object_format == ObjectFormat::Elf;
    for id in cx.module.globals.order().to_vec() {
        let (global, log) = (&mut cx.module.globals[id], &mut cx.log);
        log.function = Some(id);
        retire_linkage(global, target, log);
        if let Some(storage) = global.dll_storage.take_if(|storage| !target.has(*storage)) {
            restore_linkage(global, storage, log);
        }
        if let Some(comdat) = global.comdat {
            fit_comdat(global, &cx.module.comdats[comdat], target, only_merges, log);
        }
        reconcile_visibility(global, target, log);
    }
    cx.log.function = None;
    if cx.lacks(Feature::Comdats) {
        cx.module.comdats = Default::default();
    }
    Ok(())
}

fn fit_comdat(global: &mut Global, comdat: &Comdat, target: Release, only_merges: bool, log: &mut Log) {
    match comdat.selection {
        Selection::Any if COMDAT.covers(target) && global.linkage != Linkage::External => log.report(&COMDAT, "comdat"),
        _ if COMDAT.covers(target) => log.report(&NEEDED_COMDAT, "a comdat that the linkage does not stand in for"),
        Selection::NoDeduplicate if only_merges => log.report(&UNMERGED_COMDAT, "`nodeduplicate` comdat"),
        // Older verifiers want the global that a comdat is named after in the symbol table.
        _ if comdat.name == global.name() && global.linkage == Linkage::Private && COMDAT_KEY.covers(target) => {
            global.linkage = Linkage::Internal;
            return log.applied(&COMDAT_KEY);
        }
        _ => return,
    }
    global.comdat = None;
}

/// Newer verifiers take no visibility or storage class that the linkage contradicts.
fn reconcile_visibility(global: &mut Global, target: Release, log: &mut Log) {
    // Neither says anything of a local symbol, so there nothing is lost.
    if global.linkage.is_local() {
        global.dll_storage.take_if(|_| !target.has(Accepts::LocalsWithDllStorage));
        if !target.has(Accepts::LocalsWithVisibility) {
            global.visibility = Visibility::Default;
        }
        return;
    }
    if global.dll_storage == Some(DllStorage::Import)
        && matches!(global.kind, GlobalKind::Alias(_))
        && !target.has(Accepts::ImportedAliases)
    {
        global.dll_storage = None;
        log.report(&CONTRADICTED, "`dllimport` on an alias");
    }
    let accepted = match (global.dll_storage, global.visibility) {
        (Some(DllStorage::Import), Visibility::Hidden | Visibility::Protected) => Accepts::ImportsWithVisibility,
        (Some(DllStorage::Export), Visibility::Hidden) => Accepts::HiddenExports,
        _ => return,
    };
    if !target.has(accepted) {
        log.report(&CONTRADICTED, &format!("`{}` visibility beside a DLL storage class", global.visibility.keyword()));
        global.visibility = Visibility::Default;
    }
}

fn retire_linkage(global: &mut Global, target: Release, log: &mut Log) {
    use Linkage::*;
    if target.has(global.linkage) {
        return;
    }
    log.applied(if matches!(global.linkage, DllImport | DllExport) { &DLL_LINKAGE } else { &RETIRED });
    global.linkage = match global.linkage {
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
        _ => log.report(&DLL_STORAGE, &format!("`{}` left out beside another linkage", storage.keyword())),
    }
}

/// Back ends used to put each of these into a group of its own unasked.
fn add_implied_comdats(cx: &mut Context<'_>) {
    if matches!(cx.triple().object_format, ObjectFormat::MachO | ObjectFormat::Xcoff | ObjectFormat::DxContainer) {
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
            cx.log.applied(&IMPLIED_COMDAT);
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
