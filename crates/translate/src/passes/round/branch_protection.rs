//! Arm's branch protection, for which module flags stand in for a function's attributes in only some releases.

use llconv_ir::{Module, Place, Release};

use crate::build::attribute_sets::{SetEditor, edit_attributes};
use crate::build::module_flags;
use crate::facts::meanings::Meaning;
use crate::{Context, Pass, Refusal, rules};

rules! {
    PROTECTION: Rewritten "branch-protection" [..] case "branch_protection",
        "Arm's branch targets and signed return addresses",
        "Each function gets the attributes that keep it as protected as it was, whatever the target makes of the flags.";
}

pub(crate) const PASS: Pass = Pass { name: "round/branch-protection", run, rules: RULES };

/// Each is both a flag and an attribute that is on or off.
const SWITCHES: [&str; 3] = ["branch-target-enforcement", "branch-protection-pauth-lr", "guarded-control-stack"];
const SIGN: &str = "sign-return-address";
const SIGN_ALL: &str = "sign-return-address-all";
const SIGN_WITH_B: &str = "sign-return-address-with-bkey";
const KEY: &str = "sign-return-address-key";

/// What a function without attributes gets.
#[derive(Default)]
struct Defaults {
    switches: [bool; SWITCHES.len()],
    signs: bool,
    signs_leaves: bool,
    uses_b_key: bool,
}

impl Defaults {
    fn of_flags(module: &Module) -> Defaults {
        let is_on = |key| module_flags::number(module, key).is_some_and(|value| value != 0);
        Defaults {
            switches: SWITCHES.map(is_on),
            signs: is_on(SIGN),
            signs_leaves: is_on(SIGN_ALL),
            uses_b_key: is_on(SIGN_WITH_B),
        }
    }
}

fn flags() -> impl Iterator<Item = &'static str> {
    SWITCHES.into_iter().chain([SIGN, SIGN_ALL, SIGN_WITH_B])
}

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let by_flags = match cx.triple() {
        _ if cx.route().is_assembly => return Ok(()),
        triple if triple.is_aarch64() => Meaning::AArch64ProtectionByFlags,
        triple if triple.is_arm() => Meaning::ArmProtectionByFlags,
        _ => return Ok(()),
    };
    let has_two = flags().any(|key| module_flags::number(cx.module, key) == Some(2));
    let reads_flags =
        |release: Release| release.has(by_flags) || (release.has(Meaning::ProtectionFlagsOfTwo) && !has_two);
    let (source_reads_flags, wants_two) = (reads_flags(cx.source), !cx.lacks(Meaning::ProtectionFlagsOfTwo));
    // Such a target upgrades the module as it reads it.
    if source_reads_flags && wants_two {
        return Ok(());
    }
    for key in flags() {
        if module_flags::number(cx.module, key).is_some_and(|value| value != 0) {
            module_flags::set_number(cx.module, key, if wants_two { 2 } else { 1 });
        }
    }
    if cx.source.has(by_flags) && cx.target.has(by_flags) {
        return Ok(());
    }
    let old = if source_reads_flags { Defaults::of_flags(cx.module) } else { Defaults::default() };
    let new = (!cx.lacks(by_flags)).then(|| Defaults::of_flags(cx.module));
    for function in cx.module.defined_functions() {
        let before = cx.module.globals[function].function().map(|function| function.attributes);
        edit_attributes(cx.module, function, Place::Function, |set| keep_protection(set, &old, new.as_ref()));
        if cx.module.globals[function].function().map(|function| function.attributes) != before {
            cx.log.applied(&PROTECTION);
        }
    }
    Ok(())
}

/// `new` is None for a target in which an attribute is on if it is there.
fn keep_protection(set: &mut SetEditor, old: &Defaults, new: Option<&Defaults>) {
    for (index, key) in SWITCHES.into_iter().enumerate() {
        let is_on = set.take_string(key).map_or(old.switches[index], |value| *value != *b"false");
        match (is_on, new) {
            (true, None) => set.add_string(key, b""),
            (true, Some(_)) => set.add_string(key, b"true"),
            (false, Some(new)) if new.switches[index] => set.add_string(key, b"false"),
            (false, _) => {}
        }
    }
    if set.string(SIGN).is_none() {
        if old.signs {
            set.add_string(SIGN, if old.signs_leaves { b"all" } else { b"non-leaf" });
        } else if new.is_some_and(|new| new.signs) {
            set.add_string(SIGN, b"none");
        }
    }
    if set.string(KEY).is_none() && old.uses_b_key != new.is_some_and(|new| new.uses_b_key) {
        set.add_string(KEY, if old.uses_b_key { b"b_key" } else { b"a_key" });
    }
}
