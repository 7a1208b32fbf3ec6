//! The triple gets names that the target understands.

use llconv_ir::Releases;

use crate::facts::triples::{ARCHITECTURES, ARM_VERSIONS, Names, Otherwise, SYSTEMS};
use crate::{Context, Pass, Refusal, rules};

rules! {
    RESPELLED: Rewritten "triple-spelling" [..] case "triples",
        "an architecture, system or environment that the target knows by another name", "That name.";
    OLDER_ARM: Dropped "triple-version" [..=V21] case "triple_arm_version",
        "a version of 32-bit Arm that the target lacks", "The latest that it has and whose code runs there.";
    UNKNOWN: PassedOn "triple" [..] case "triple_near",
        "an architecture, system or environment that the target lacks",
        "The nearest takes its place, if there is one. Symbols, the object format or the ABI may be wrong.";
}

pub(crate) const PASS: Pass = Pass { name: "layout/triples", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if let Some(triple) = &cx.options.triple {
        cx.module.triple = triple.clone().into_bytes();
    } else if let Ok(mut triple) = String::from_utf8(cx.module.triple.clone())
        && !cx.route().is_assembly
    {
        if cx.triple().is_arm() {
            round_arm_version(cx, &mut triple);
        }
        respell(cx, &mut triple, ARCHITECTURES, |position| position == 0);
        respell(cx, &mut triple, SYSTEMS, |position| position > 0);
        cx.module.triple = triple.into_bytes();
    }
    Ok(())
}

/// A name that the source had already given up meant nothing to it either.
fn is_lost(cx: &Context<'_>, releases: Releases) -> bool {
    cx.lacks(releases) && cx.source <= releases.last
}

fn round_arm_version(cx: &mut Context<'_>, triple: &mut String) {
    let architecture = |triple: &str| triple.split('-').next().unwrap_or_default().to_owned();
    let before = architecture(triple);
    for &(version, releases, older) in ARM_VERSIONS {
        if cx.lacks(releases) && architecture(triple).contains(version) {
            *triple = triple.replacen(version, older, 1);
        }
    }
    if architecture(triple) != before {
        cx.log.report(&OLDER_ARM, &format!("architecture `{before}`"));
    }
}

/// Where a name stands as whole parts of the triple, and the version that follows it.
fn find<'t>(triple: &'t str, name: &str, is_its_place: fn(usize) -> bool) -> Option<(usize, &'t str)> {
    triple.match_indices(name).find_map(|(start, _)| {
        let version = triple[start + name.len()..].split('-').next()?;
        let starts_part = start == 0 || triple[..start].ends_with('-');
        let ends_name = version.is_empty() || version.starts_with(|c: char| c.is_ascii_digit() || c == '.');
        (is_its_place(start) && starts_part && ends_name).then_some((start, version))
    })
}

fn respell(cx: &mut Context<'_>, triple: &mut String, rows: Names, is_its_place: fn(usize) -> bool) {
    for &(names, releases, otherwise) in rows {
        let found = names
            .iter()
            .filter(|_| is_lost(cx, releases))
            .find_map(|name| Some((name, find(triple, name, is_its_place)?)));
        let Some((name, (start, version))) = found else { continue };
        let (place, old) = (start..start + name.len() + version.len(), format!("`{name}{version}` in the triple"));
        match otherwise {
            // An architecture's version names a processor.
            Otherwise::Same(new) if start > 0 || version.is_empty() => {
                cx.log.applied(&RESPELLED);
                triple.replace_range(place, new);
            }
            Otherwise::SameVersion(new) => {
                cx.log.applied(&RESPELLED);
                triple.replace_range(start..start + name.len(), new);
            }
            Otherwise::Same(new) | Otherwise::Near(new) => {
                cx.log.report(&UNKNOWN, &format!("{old}, for which `{new}` may not do"));
                triple.replace_range(place, new);
            }
            Otherwise::Nothing => {
                cx.log.report(&UNKNOWN, &format!("{old}, which the target does not know and may compile for wrongly"));
            }
        }
    }
}
