//! Constraints of inline assembly that the target's back end does not take.

use llconv_ir::{ConstantKind, IdMap, InlineAsm, TypeId, Types, Value};

use crate::facts::asm_constraints::{CONSTRAINTS, Constraints, FLAG_OUTPUT, FlagOutputs};
use crate::{Context, Log, Pass, Refusal, Route, rules};

rules! {
    NARROWED: Rewritten "asm-constraint-spelling" [..] case "asm_constraints_x86",
        "a constraint of inline assembly that the target has another code for", "That code.";
    FLAG: Rewritten "asm-flag-output" [..=V16] case "asm_constraints_x86",
        "a flag as an output of inline assembly, on x86 and AArch64", "A register, which added assembly sets.";
    UNKNOWN: PassedOn "asm-constraint" [..=V21] case "asm_constraints_unknown",
        "any other constraint that the target's back end lacks", "It fails on the function, if that is compiled.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/asm-constraints", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let (route, triple) = (cx.route(), cx.triple());
    let Some(known) = CONSTRAINTS.iter().find(|known| (known.machines)(triple) && !route.is_assembly) else {
        return Ok(());
    };
    let mut replacements = IdMap::default();
    for id in cx.module.constants.ids() {
        if let ConstantKind::InlineAsm(asm) = &cx.module.constants[id].kind
            && let Some(new) = rewritten(&cx.module.types, asm, known, route, &mut cx.log)
        {
            let ty = cx.module.constants[id].ty;
            replacements.insert(Value::from(id), cx.module.constants.leaf(ty, ConstantKind::InlineAsm(new.into())));
        }
    }
    if !replacements.is_empty() {
        cx.module.replace_uses(|value| replacements.get(&value).copied().unwrap_or(value));
    }
    Ok(())
}

/// None if nothing changes.
fn rewritten(types: &Types, asm: &InlineAsm, known: &Constraints, route: Route, log: &mut Log) -> Option<InlineAsm> {
    let old = str::from_utf8(&asm.constraints).ok()?;
    // A jump to a label would pass over what is added at the end. Intel's dialect cannot name part of an operand.
    let may_jump = old.split(',').any(|constraint| ["!i", "X"].contains(&constraint));
    let (mut constraints, mut added) = (Vec::new(), String::new());
    for (number, constraint) in old.split(',').enumerate() {
        let mut new = String::new();
        for code in codes(constraint) {
            let flag = known.flag_outputs.as_ref().filter(|outputs| route.lacks(outputs.releases));
            let flag = flag.zip(code.strip_prefix(FLAG_OUTPUT).and_then(|rest| rest.strip_suffix('}')));
            let row = known.codes.iter().find(|row| row.0.contains(&code) && route.lacks(row.1));
            new += match (flag, row) {
                (Some((outputs, condition)), _) if !may_jump && !asm.intel_dialect => {
                    log.applied(&FLAG);
                    added += &setter(outputs, types, asm, condition, number);
                    outputs.registers
                }
                (None, Some((_, _, Some(other)))) => {
                    log.applied(&NARROWED);
                    other
                }
                (None, None) => code,
                _ => {
                    let name = code.trim_start_matches('^').trim_start_matches("@3");
                    log.report(
                        &UNKNOWN,
                        &format!("the constraint `{name}` of inline assembly, on which the back end fails"),
                    );
                    code
                }
            };
        }
        constraints.push(new);
    }
    if !added.is_empty() {
        constraints.push("~{cc}".to_owned());
    }
    let constraints = constraints.join(",").into_bytes();
    let text = || [&asm.text, added.as_bytes()].concat();
    (constraints != asm.constraints).then(|| InlineAsm { text: text(), constraints, ..asm.clone() })
}

/// The assembly that gives a condition to an output.
fn setter(outputs: &FlagOutputs, types: &Types, asm: &InlineAsm, condition: &str, number: usize) -> String {
    let earlier = asm.constraints.split(|&byte| byte == b',').take(number);
    let position = earlier.filter(|output| !output.contains(&b'*')).count();
    let result =
        types.signature(asm.function_type).map(|(result, ..)| types.member(result, position as u64).unwrap_or(result));
    let widening = outputs.widening.filter(|_| result != Some(TypeId::I8));
    let lines = [outputs.setting].into_iter().chain(widening);
    lines
        .map(|line| format!("\n\t{}", line.replace("COND", condition).replace("${N", &format!("${{{number}"))))
        .collect()
}

/// A constraint is modifiers and codes: one character, a register in braces, or `^` or `@3` and two or three more.
fn codes(mut constraint: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let length = match constraint.as_bytes() {
            [] => return None,
            [b'{', ..] => constraint.find('}').map_or(constraint.len(), |end| end + 1),
            [b'^', ..] => 3,
            [b'@', ..] => 5,
            _ => 1,
        };
        let code;
        (code, constraint) = constraint.split_at_checked(length).unwrap_or((constraint, ""));
        Some(code)
    })
}
