//! The names that clang and rustc give to structs.

use std::fmt;

use cpp_demangle::{DemangleOptions, DemangleWrite, Symbol};
use llconv_ir::dwarf::tag;
use llconv_ir::{Field, MdId, Metadata, NodeKind, limits};

use super::DEPTH;
use super::debug_types::{Index, is_struct, link, list, text, unqualified};

/// Without the numbers that tell equal names apart.
pub(super) fn stem(mut name: &[u8]) -> &[u8] {
    while let Some(dot) =
        name.iter().rposition(|byte| !byte.is_ascii_digit()).filter(|&dot| name[dot] == b'.' && dot + 1 < name.len())
    {
        name = &name[..dot];
    }
    name
}

/// Substitutions can make a short name stand for a vast one.
struct Bounded(String);

impl DemangleWrite for Bounded {
    fn write_string(&mut self, part: &str) -> fmt::Result {
        self.0.push_str(part);
        if self.0.len() > limits::MANGLED_NAME { Err(fmt::Error) } else { Ok(()) }
    }
}

/// A function comes without its result.
pub(super) fn demangled(name: &[u8]) -> Option<Vec<u8>> {
    let (symbol, mut spelled) = (Symbol::new(name).ok().filter(|_| name.starts_with(b"_Z"))?, Bounded(String::new()));
    symbol.structured_demangle(&mut spelled, &DemangleOptions::new().no_return_type()).ok()?;
    Some(spelled.0.into_bytes())
}

/// How the source spells a type that `!tbaa` or debug info identifies: by its mangled name, or in C by its tag.
pub(super) fn type_spelling(identifier: &[u8]) -> Vec<u8> {
    let spelled = identifier.starts_with(b"_ZTS").then(|| demangled(identifier)).flatten();
    spelled.as_deref().and_then(|text| text.strip_prefix(b"typeinfo name for ")).unwrap_or(identifier).to_vec()
}

/// Its spelling where that is plain to see, or else its mangled name. None for a struct that only its node tells from others.
pub(super) fn identity(metadata: &Metadata, id: MdId) -> Option<&[u8]> {
    let is_global = |scope: MdId| matches!(metadata.node_kind(scope), Some(NodeKind::File | NodeKind::CompileUnit));
    let tag = || text(metadata, id, Field::Name).filter(|_| link(metadata, id, Field::Scope).is_none_or(is_global));
    text(metadata, id, Field::Identifier).map(|mangled| unscoped_name(mangled).unwrap_or(mangled)).or_else(tag)
}

/// `Point` for `_ZTS5Point`.
fn unscoped_name(mangled: &[u8]) -> Option<&[u8]> {
    let rest = mangled.strip_prefix(b"_ZTS")?;
    let (length, name) = rest.split_at(rest.iter().position(|byte| !byte.is_ascii_digit())?);
    (str::from_utf8(length).ok()?.parse() == Ok(name.len())).then_some(name)
}

/// The last name of a spelling, without its arguments and ABI tags. Empty for a type without a name.
pub(super) fn last_name(spelling: &[u8]) -> &[u8] {
    first_word(split_outside_brackets(spelling, b"::").pop().unwrap_or_default())
}

pub(super) fn first_word(name: &[u8]) -> &[u8] {
    name.split(|byte| matches!(byte, b'<' | b'[' | b'{' | b'$')).next().unwrap_or(name)
}

/// The parts of `text` between the separators that no bracket encloses.
pub(super) fn split_outside_brackets<'a>(text: &'a [u8], separator: &[u8]) -> Vec<&'a [u8]> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (position, byte) in text.iter().enumerate() {
        match byte {
            b'<' | b'(' | b'[' | b'{' => depth += 1,
            b'>' | b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ if depth == 0 && position >= start && text[position..].starts_with(separator) => {
                parts.push(&text[start..position]);
                start = position + separator.len();
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts
}

fn without_arguments(name: &[u8]) -> &[u8] {
    name.split(|&byte| byte == b'<').next().unwrap_or(name)
}

/// Debug info and mangled names close templates with `> >`, and the names of structs with `>>`.
fn with_joined_brackets(name: &[u8]) -> Vec<u8> {
    let is_gap = |position: usize| position > 0 && name[position - 1..].starts_with(b"> >");
    name.iter().enumerate().filter(|&(position, _)| !is_gap(position)).map(|(_, &byte)| byte).collect()
}

/// What follows `struct.` or `class.` for a spelling. Only the classes around it keep their templates' arguments.
pub(super) fn of_spelling(spelling: &[u8]) -> Vec<u8> {
    let mut parts = split_outside_brackets(spelling, b"::");
    parts.last_mut().into_iter().for_each(|last| *last = without_arguments(last));
    match &with_joined_brackets(&parts.join(&b"::"[..]))[..] {
        // Mangling has a short form for each.
        name @ (b"std::string" | b"std::istream" | b"std::ostream" | b"std::iostream") => {
            [b"std::basic_", &name[5..]].concat()
        }
        name => name.to_vec(),
    }
}

pub(super) fn of_debug_struct(metadata: &Metadata, index: &Index, id: MdId) -> Vec<u8> {
    let named = index.typedefs.get(&id).copied().unwrap_or(id);
    let keyword: &[u8] = match metadata.number(id, Field::Tag) {
        _ if index.is_rust => b"",
        tag::class_type => b"class.",
        tag::union_type => b"union.",
        _ => b"struct.",
    };
    let mut name = keyword.to_vec();
    match text(metadata, named, Field::Name) {
        None => name.extend(b"anon"),
        Some(own) => {
            write_scopes(metadata, named, 0, &mut name);
            name.extend(if index.is_rust { own } else { without_arguments(own) });
        }
    }
    if index.is_rust { name } else { with_joined_brackets(&name) }
}

/// The namespaces and classes around a type, up to the function that it may be in.
fn write_scopes(metadata: &Metadata, id: MdId, depth: u32, name: &mut Vec<u8>) {
    let is_named_scope =
        |&scope: &MdId| metadata.node_kind(scope) == Some(NodeKind::Namespace) || is_struct(metadata, scope);
    let Some(scope) = link(metadata, id, Field::Scope).filter(is_named_scope) else { return };
    if depth < DEPTH && name.len() < limits::MANGLED_NAME {
        write_qualified(metadata, scope, depth + 1, name);
        name.extend(b"::");
    }
}

/// Without the last arguments of a template, where they are the defaults.
fn write_qualified(metadata: &Metadata, id: MdId, depth: u32, name: &mut Vec<u8>) {
    write_scopes(metadata, id, depth, name);
    let own = text(metadata, id, Field::Name).unwrap_or(b"(anonymous namespace)");
    let (template, parameters) = (without_arguments(own), list(metadata, id, Field::TemplateParams));
    let arguments =
        own.get(template.len() + 1..own.len().saturating_sub(1)).map(|all| split_outside_brackets(all, b", "));
    let Some(arguments) =
        arguments.filter(|all| all.len() == parameters.len() && depth < DEPTH && name.len() < limits::MANGLED_NAME)
    else {
        return name.extend(own);
    };
    let is_stated = |parameter: &Option<MdId>| parameter.is_none_or(|id| metadata.number(id, Field::Defaulted) == 0);
    let count = parameters.iter().rposition(is_stated).map_or(0, |last| last + 1);
    name.extend([template, b"<"].concat());
    for (position, (&parameter, argument)) in parameters.iter().zip(arguments).take(count).enumerate() {
        name.extend(b", ".iter().filter(|_| position > 0));
        let parameter = parameter.filter(|&id| metadata.node_kind(id) == Some(NodeKind::TemplateType));
        let ty = parameter.and_then(|id| link(metadata, id, Field::Type));
        match ty.filter(|&ty| {
            unqualified(metadata, Some(ty)) == Some(ty) && !list(metadata, ty, Field::TemplateParams).is_empty()
        }) {
            Some(instance) => write_qualified(metadata, instance, depth + 1, name),
            None => name.extend(argument.trim_ascii_end()),
        }
    }
    name.push(b'>');
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spelling_ends_in_the_name_that_debug_info_has() {
        let names = [
            ("_ZTSN2ns6WidgetE", "Widget"),
            ("_ZTSSt6vectorIN2ns6WidgetESaIS1_EE", "vector<ns::Widget, std::allocator<ns::Widget> >"),
            ("_ZTSNSt8ios_base7failureB5cxx11E", "failure"),
            ("_ZTSNSo6sentryE", "sentry"),
            ("_ZTSZ4mainEUlvE_", ""),
        ];
        for (mangled, name) in names {
            assert_eq!(last_name(&type_spelling(mangled.as_bytes())), first_word(name.as_bytes()), "{mangled}");
            assert_eq!(unscoped_name(mangled.as_bytes()), None);
        }
        assert_eq!(unscoped_name(b"_ZTS5Point"), Some(&type_spelling(b"_ZTS5Point")[..]));
        assert_eq!(unscoped_name(b"_ZTS3BoxIiE"), None);
    }
}
