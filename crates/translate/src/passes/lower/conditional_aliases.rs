//! `.lto_set_conditional`, with which a split LTO unit keeps the old name of a promoted function for inline assembly.

use std::collections::HashSet;

use llconv_ir::ConstantKind;

use crate::{Context, Pass, Refusal, rules};

rules! {
    CONDITIONAL_ALIAS: Rewritten "lto-set-conditional" [..=V13] case "conditional_aliases",
        "`.lto_set_conditional` in module-level assembly", "`.set` if other assembly names the alias, and else nothing.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/conditional-aliases", run, rules: RULES };

const DIRECTIVE: &[u8] = b".lto_set_conditional ";

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| !(byte.is_ascii_alphanumeric() || b"_.".contains(byte))).filter(|word| !word.is_empty())
}

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let module = &*cx.module;
    let all_lines = || module.asm.iter().flat_map(|fragment| lines(&fragment.text));
    if !CONDITIONAL_ALIAS.covers(cx.target) || !all_lines().any(|line| line.starts_with(DIRECTIVE)) {
        return Ok(());
    }
    let inline = module.constants.ids().filter_map(|id| match &module.constants[id].kind {
        ConstantKind::InlineAsm(asm) => Some(&asm.text[..]),
        _ => None,
    });
    let named: HashSet<&[u8]> =
        all_lines().filter(|line| !line.starts_with(DIRECTIVE)).chain(inline).flat_map(words).collect();
    // A plain alias of a function that the linker has discarded would leave an undefined symbol.
    let lowered = |line: &[u8]| match line.strip_prefix(DIRECTIVE) {
        Some(operands) if words(operands).next().is_some_and(|alias| named.contains(alias)) => {
            [b".set ", operands].concat()
        }
        Some(_) => Vec::new(),
        None => line.to_vec(),
    };
    let texts: Vec<Vec<u8>> =
        module.asm.iter().map(|fragment| lines(&fragment.text).flat_map(lowered).collect()).collect();
    cx.module.asm.iter_mut().zip(texts).for_each(|(fragment, text)| fragment.text = text);
    cx.module.asm.retain(|fragment| !fragment.text.is_empty());
    cx.log.applied(&CONDITIONAL_ALIAS);
    Ok(())
}
