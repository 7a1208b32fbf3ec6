//! Decides, for each declaration of an intrinsic, what becomes of the calls to it.

use llconv_ir::{GlobalId, Release, Releases, TypeId, intrinsics};

use super::declarations::declaration_for;
use super::history::{self, Arguments};
use super::support::Support;
use super::{INEXPRESSIBLE, UNKNOWN, UNUSED, targets};
use crate::facts::intrinsics::{IntrinsicFeature, UPGRADED};
use crate::facts::verifiers::Accepts;
use crate::{Context, Refusal, Route};

/// What becomes of the calls to one declaration.
pub(super) struct Plan {
    /// The name that it was declared with.
    pub(super) name: Vec<u8>,
    /// Without `llvm.` and overloaded types.
    pub(super) base: &'static str,
    /// The release whose signature the declaration has.
    pub(super) era: Release,
    /// The target's declaration, if it has one that fits.
    pub(super) native: Option<(Vec<u8>, TypeId)>,
    /// Whether to try an expansion first.
    pub(super) expands: bool,
    /// The name under which the table of its architecture has it.
    pub(super) row: Option<String>,
}

/// None for a declaration that stays as it is.
pub(super) fn plan(cx: &mut Context<'_>, support: &Support, id: GlobalId) -> Result<Option<Plan>, Refusal> {
    let (name, ty) = (cx.module.globals[id].name().to_vec(), cx.module.globals[id].value_type);
    let (route, target) = (support.route, support.target());
    if cx.options.keeps(&name) || support.consumer().adds_intrinsic(cx.module, id) {
        return Ok(None);
    }
    let Some((base, era)) = history::identify(cx.module, &name, ty, route) else {
        return Ok(plan_unknown(cx, support, id));
    };
    let is_corrected = match era == route.source {
        true => era.has(IntrinsicFeature::CorrectsSuffixes),
        false => era != Release::OLDEST || route.source.has(IntrinsicFeature::UpgradesOldestForms),
    };
    if route.is_assembly && !is_corrected {
        return Ok(None);
    }
    if base == "instrprof.mcdc.parameters" && route.crosses(IntrinsicFeature::CoverageBitmapInBits) {
        return Err(INEXPRESSIBLE.refuse(format!("`llvm.{base}`"), Releases { first: era, last: era }));
    }
    let Some((result, params, _)) = cx.module.types.signature(ty) else { return Ok(None) };
    let params = params.to_vec();
    let native = cx.module.appending(|module| {
        let mut arguments = Arguments::plain(params.iter().map(|&param| module.undef(param)));
        history::reshape(module, base, era, target, &mut arguments);
        let types: Vec<TypeId> = arguments.values.iter().map(|&value| module.type_of(value)).collect();
        declaration_for(module, base, result, &types, target)
    });
    let native = native.filter(|_| !support.changes_meaning(&cx.module.types, base, &params));
    let is_unwanted = native.is_none() || support.is_named(&String::from_utf8_lossy(&name["llvm.".len()..]));
    let expands = is_unwanted || !support.accepts(&cx.module.types, base, result, &params);
    if !expands && native.as_ref().is_some_and(|(new, new_type)| *new_type == ty && is_same_name(&name, new)) {
        return Ok(None);
    }
    let is_generic = intrinsics::target(&name).is_none();
    let row = Some(history::newest_name(base)).filter(|name| is_unwanted && targets::has_row(name, era, route));
    if native.is_none() && !is_generic && row.is_none() {
        // LLVM checks the signature only where it is called.
        if intrinsics::lookup(&name, target).is_some() && (target < era || support.is_called(cx.module, id)) {
            targets::may_pass_on(&name, base, era, route)?;
        }
        if is_rejected_uncalled(&name, route) {
            return Ok(remove_if_unused(cx, support, id));
        }
        warn(cx, support, id, base);
        return Ok(None);
    }
    // Text may declare what its release has lost without an upgrade. LLVM takes that for an external function.
    let is_external = is_generic && era < route.source && native.is_none() && !UPGRADED.contains(&base);
    Ok((!is_external).then_some(Plan { name, base, era, native, expands, row: row.map(str::to_owned) }))
}

/// For a name or a signature that no release has. The last check refuses a generic intrinsic with a wrong signature.
fn plan_unknown(cx: &mut Context<'_>, support: &Support, id: GlobalId) -> Option<Plan> {
    let name = cx.module.globals[id].name().to_vec();
    // Producers from between two releases have intrinsics that LLVM upgrades, though no release had them.
    let rest = String::from_utf8_lossy(&name["llvm.".len()..]).into_owned();
    let row = intrinsics::base_name(&name).map_or(&*rest, |base| &base["llvm.".len()..]).to_owned();
    if intrinsics::lookup(&name, support.target()).is_none() && targets::has_row(&row, Release::OLDEST, support.route) {
        return Some(Plan { name, base: "", era: Release::OLDEST, native: None, expands: true, row: Some(row) });
    }
    if support.route.is_assembly || name.starts_with(b"llvm.dbg.") {
        return None;
    }
    let is_foreign = intrinsics::target(&name).is_some() || intrinsics::base_name(&name).is_none();
    if is_foreign && (!is_rejected_uncalled(&name, support.route) || support.is_called(cx.module, id)) {
        warn(cx, support, id, &rest);
        return None;
    }
    // LLVM's own upgrade leaves such declarations behind.
    remove_if_unused(cx, support, id)
}

/// Whether the target rejects even a declaration of this name, if its signature is not the target's.
fn is_rejected_uncalled(name: &[u8], route: Route) -> bool {
    route.loses(Accepts::MisdeclaredIntrinsics)
        && !route.is_assembly
        && intrinsics::lookup(name, route.target).is_some()
}

fn remove_if_unused(cx: &mut Context<'_>, support: &Support, id: GlobalId) -> Option<Plan> {
    let name = cx.module.globals[id].name().to_vec();
    (!support.is_called(cx.module, id)).then(|| {
        cx.log.applied(&UNUSED);
        Plan { name, base: "", era: support.target(), native: None, expands: true, row: None }
    })
}

fn warn(cx: &mut Context<'_>, support: &Support, id: GlobalId, name: &str) {
    if !support.route.is_assembly {
        cx.log.report_in(&UNKNOWN, &targets::warning(name, support.route), id);
    }
}

/// A name that mentions an unnamed struct ends in a serial number, which may be any.
fn is_same_name(old: &[u8], new: &[u8]) -> bool {
    let serial = new.strip_suffix(b"0").filter(|stem| stem.ends_with(b".")).and_then(|stem| old.strip_prefix(stem));
    old == new || serial.is_some_and(|serial| serial.iter().all(u8::is_ascii_digit))
}
