//! What a line of printed IR is about, whatever the release.

/// What follows the first `@`, with its quotes if it has any.
pub fn first_global(line: &str) -> Option<&str> {
    let rest = line.split_once('@')?.1;
    let end = match rest.strip_prefix('"') {
        Some(quoted) => quoted.find('"')? + 2,
        None => rest.find(|c: char| !c.is_ascii_alphanumeric() && !"-$._".contains(c)).unwrap_or(rest.len()),
    };
    Some(&rest[..end])
}

/// The function or variable that a line defines or declares.
pub fn subject(line: &str) -> Option<&str> {
    ["define ", "declare ", "@"].iter().any(|start| line.starts_with(start)).then(|| first_global(line))?
}

/// A name as reports give it.
pub fn unquoted(name: &str) -> String {
    let mut parts = name.trim_matches('"').split('\\');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    while let Some(part) = parts.next() {
        match part.split_at_checked(2).and_then(|(digits, rest)| Some((u8::from_str_radix(digits, 16).ok()?, rest))) {
            Some((byte, rest)) => bytes.extend([&[byte], rest.as_bytes()].concat()),
            None => bytes.extend([b"\\", parts.next().unwrap_or_default().as_bytes()].concat()),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Without the numbers of values, blocks, nodes and attribute groups, which any insertion shifts.
pub fn unnumbered(line: &str) -> String {
    let (mut kept, mut is_number, mut is_quoted) = (String::with_capacity(line.len()), true, false);
    for c in line.chars() {
        if !(is_number && c.is_ascii_digit() || c == ' ' && !is_quoted && kept.ends_with(' ')) {
            kept.push(c);
            is_quoted ^= c == '"';
            is_number = !is_quoted && matches!(c, '%' | '!' | '#' | '^');
        }
    }
    kept
}

/// Equal for lines that belong side by side, even where their types or flags differ.
pub fn likeness(line: &str) -> String {
    if let Some(name) = subject(line) {
        return format!("@{name}");
    }
    if line.starts_with("attributes ") {
        return "attributes".to_owned();
    }
    if line.starts_with('%') {
        return line.split(" = ").next().unwrap_or(line).to_owned();
    }
    let Some(instruction) = line.strip_prefix("  ") else {
        let is_label = line.starts_with("; <label>") || line.split(' ').next().is_some_and(|word| word.ends_with(':'));
        return if is_label { ":".to_owned() } else { unnumbered(line) };
    };
    if instruction.trim_start().starts_with("#dbg_") || instruction.contains("@llvm.dbg.") {
        return "#dbg".to_owned();
    }
    let operation =
        instruction.split_once(" = ").filter(|_| instruction.starts_with('%')).map_or(instruction, |it| it.1);
    let opcode = operation.split_whitespace().find(|word| !word.ends_with("tail")).unwrap_or_default();
    format!(" {opcode} {}", first_global(operation).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_numbers_of_slots_are_left_out() {
        assert_eq!(unnumbered("  %12 = add i32 %x1, 34, !dbg !56"), " % = add i32 %x1, 34, !dbg !");
        assert_eq!(unnumbered(r#"@s = global [4 x i8] c"%1  ""#), r#"@s = global [4 x i8] c"%1  ""#);
        assert_eq!(unnumbered("9:     ; preds = %1"), unnumbered("10:    ; preds = %2"));
    }

    #[test]
    fn names_lose_their_quotes_and_escapes() {
        let name = subject(r#"define void @"gr\C3\BC\C3\9F \22a\\b\22"(i32 %x) {"#).unwrap();
        assert_eq!(unquoted(name), r#"grüß "a\b""#);
        assert_eq!(subject("  call void @f()"), None);
    }
}
