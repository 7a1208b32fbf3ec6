//! Changes text word by word or line by line, so that it often stays valid.

use fastrand::Rng;

/// Things that can stand for one another, parted by `|`.
const FAMILIES: &[&str] = &[
    "i1|i2|i7|i8|i16|i32|i33|i64|i65|i128|i129|i256|i4096|i8388607|b8|b64|<2 x i1>|<1 x i64>|<3 x i7>|<4 x i32>\
     |<vscale x 2 x i64>|<5000 x i8>|<4000000000 x i8>",
    "half|bfloat|float|double|fp128|x86_fp80|ppc_fp128|<2 x half>|<3 x bfloat>|<4 x float>|<vscale x 2 x double>",
    "ptr|i8*|i32*|{}*|ptr addrspace(1)|i8 addrspace(3)*|<2 x ptr>|<2 x i8*>|<vscale x 2 x ptr>|void ()*",
    "i32|i64|ptr|i8*|double|void|label|metadata|token|x86_mmx|x86_amx|{}|[0 x i8]|{ i8, i128 }|<{ i8, ptr }>\
     |[4000000000 x i128]|[2 x { half, ptr }]|target(\"a\")",
    "0|1|-1|2|3|4|8|16|64|255|65536|2147483648|4294967295|4294967296|9223372036854775807|18446744073709551615",
    "0|null|true|undef|poison|zeroinitializer|none|splat (i32 1)|!{}|!0|!1|!\"\"",
    "add|sub|mul|udiv|sdiv|urem|srem|shl|lshr|ashr|and|or|xor",
    "fadd|fsub|fmul|fdiv|frem|fmax|fmin|fmaximum|xchg|nand|umax|uinc_wrap|usub_sat",
    "trunc|zext|sext|fptrunc|fpext|fptoui|fptosi|uitofp|sitofp|ptrtoint|ptrtoaddr|inttoptr|bitcast|addrspacecast",
    "private|internal|weak|weak_odr|linkonce|common|appending|extern_weak|external|available_externally",
    "unordered|monotonic|acquire|release|acq_rel|seq_cst",
    "call|tail call|musttail call|call fastcc|call fast",
    "load|load volatile|store|store volatile|global|constant|thread_local global|addrspace(1) global",
];

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || "%@!#$_.".contains(c)
}

/// Words, and single other characters.
fn split(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let length = text.find(|c| !is_word(c)).unwrap_or(text.len()).max(first.len_utf8());
        words.push(&text[..length]);
        text = &text[length..];
    }
    words
}

/// A word of the same family, or else one of the text that starts alike.
fn substitute<'t>(old: &str, words: &[&'t str], dice: &mut Rng) -> Option<&'t str> {
    let like = if old.parse::<u64>().is_ok() { "0" } else { old };
    let families: Vec<&str> =
        FAMILIES.iter().copied().filter(|family| family.split('|').any(|word| word == like)).collect();
    match dice.choice(families) {
        Some(family) => dice.choice(family.split('|').collect::<Vec<_>>()),
        None => {
            let is_alike = |word: &&str| word.get(..1) == old.get(..1) && *word != old;
            (0..200).map(|_| words[dice.usize(..words.len())]).find(is_alike)
        }
    }
}

fn change_words(text: &str, dice: &mut Rng) -> Option<String> {
    let mut words = split(text);
    let at = (0..20).filter_map(|_| dice.choice(0..words.len())).find(|&at| words[at].starts_with(is_word))?;
    let old = words[at];
    let new = if dice.u8(..10) == 0 { "" } else { substitute(old, &words, dice)? };
    match dice.bool() {
        true => words[at] = new,
        false => words.iter_mut().filter(|word| **word == old).for_each(|word| *word = new),
    }
    Some(words.concat())
}

fn change_lines(text: &str, dice: &mut Rng) -> Option<String> {
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    let (one, other) = (dice.choice(0..lines.len())?, dice.choice(0..lines.len())?);
    match dice.u8(..4) {
        0 => lines.swap(one, other),
        1 => lines.insert(other, lines[one]),
        _ => drop(lines.remove(one)),
    }
    Some(lines.concat())
}

pub fn mutate(bytes: &[u8], dice: &mut Rng) -> Option<Vec<u8>> {
    let text = str::from_utf8(bytes).ok()?;
    if dice.u8(..4) == 0 { change_lines(text, dice) } else { change_words(text, dice) }.map(String::into_bytes)
}
