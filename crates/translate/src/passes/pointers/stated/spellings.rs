//! The terms for types as C, C++ and OpenCL spell them: `float4 *`, `const ns::Widget&`.

use llconv_ir::{Lanes, Type};

use super::super::variables::Variable;
use super::records::Source;
use super::{Describer, names};
use crate::facts::opencl::handles;

/// What a name that the module says nothing else about is taken for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unknown {
    /// It may be an enumeration or a `typedef`.
    Anything,
    Struct,
    Class,
}

const QUALIFIERS: [&str; 6] = ["const", "volatile", "restrict", "struct", "signed", "unsigned"];

/// Also OpenCL's address spaces, as in `AS1` and `CLglobal`.
fn is_qualifier(word: &[u8]) -> bool {
    let is_space =
        word.strip_prefix(b"AS").is_some_and(|digits| !digits.is_empty() && digits.iter().all(u8::is_ascii_digit));
    let is_named_space = matches!(word, b"CLglobal" | b"CLlocal" | b"CLconstant" | b"CLprivate" | b"CLgeneric");
    is_space || is_named_space || QUALIFIERS.iter().any(|qualifier| qualifier.as_bytes() == word)
}

/// What a pointer or reference points to.
pub(super) fn pointed_to(spelling: &[u8]) -> Option<&[u8]> {
    let end = spelling.iter().rposition(|byte| matches!(byte, b'*' | b'&'))?;
    let is_last = spelling[end + 1..].split(|&byte| byte == b' ').all(|word| word.is_empty() || is_qualifier(word));
    let before = &spelling[..end];
    is_last.then_some(before.strip_suffix(b"&").unwrap_or(before))
}

impl Describer<'_> {
    pub(super) fn spelled_term(&mut self, spelling: &[u8], unknown: Unknown) -> Option<Variable> {
        let targets: Vec<&[u8]> = std::iter::successors(Some(spelling), |outer| pointed_to(outer)).take(8).collect();
        let words = names::split_outside_brackets(targets.last()?, b" ");
        let is_integer = words.iter().any(|word| word.ends_with(b"signed"));
        let words: Vec<&[u8]> = words.into_iter().filter(|word| !word.is_empty() && !is_qualifier(word)).collect();
        let name = if words.is_empty() && is_integer { b"int".to_vec() } else { words.join(&b' ') };
        let core = self.builtin(&name).or_else(|| self.spelled_struct(&name, unknown))?;
        Some(targets[1..].iter().fold(core, |target, _| self.pointer(target)))
    }

    /// A number or a vector of them. `void` is bytes.
    pub(super) fn builtin(&mut self, name: &[u8]) -> Option<Variable> {
        let name = str::from_utf8(name).ok()?;
        let (element, count) = match name.split_once(" __vector(").or_else(|| name.split_once(" vector[")) {
            Some((element, count)) => (element, count.trim_end_matches([')', ']'])),
            None if name.starts_with('_') => (name, ""),
            None => name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len()),
        };
        let pointer_bits = self.layouts.data_layout.pointer_bits(0);
        let is_opencl = self.triple.is_spir() || element.starts_with('u') || !count.is_empty();
        let ty = match element.strip_prefix("atomic_").unwrap_or(element) {
            "void" | "char" | "uchar" | "bool" | "_Bool" | "char8_t" | "omnipotent char" => Type::Int(8),
            "short" | "ushort" | "char16_t" => Type::Int(16),
            "int" | "uint" | "char32_t" => Type::Int(32),
            "wchar_t" => Type::Int(if self.triple.is_windows() { 16 } else { 32 }),
            "long" if self.triple.is_windows_msvc() => Type::Int(32),
            "long" | "ulong" => Type::Int(if is_opencl { 64 } else { pointer_bits.max(32) }),
            "ocl_event" | "event_t" => {
                let event = handles().find(|handle| handle.struct_name == "opencl.event_t")?.target;
                let ty = self.module.types.find(&event)?;
                return Some(self.plain(ty));
            }
            "long long" => Type::Int(64),
            "__int128" => Type::Int(128),
            "half" | "_Float16" | "__fp16" => Type::Float(self.float(16, b"")?),
            "float" => Type::Float(self.float(32, b"")?),
            "double" => Type::Float(self.float(64, b"")?),
            _ => return None,
        };
        let lanes = match count {
            "" => None,
            _ => Some(Lanes { count: count.parse().ok().filter(|count| (2..=64).contains(count))?, scalable: false }),
        };
        let element = self.module.types.intern(ty);
        let ty = self.module.types.with_lanes(element, lanes);
        Some(self.plain(ty))
    }

    /// The struct that debug info, the module or `!tbaa` has for a spelling.
    pub(super) fn spelled_struct(&mut self, spelling: &[u8], unknown: Unknown) -> Option<Variable> {
        if let Some(node) = self.debug.structs.spelled(&self.module.metadata, spelling) {
            return Some(self.debug_struct(node, None));
        }
        if let Some(&known) = self.records.by_spelling.get(spelling) {
            return Some(known);
        }
        let name = names::of_spelling(spelling);
        let is_name = |part: &&[u8]| {
            part.starts_with(b"(anonymous") || part.first().is_some_and(|&b| b.is_ascii_alphabetic() || b == b'_')
        };
        if !names::split_outside_brackets(&name, b"::").iter().all(is_name)
            || name.ends_with(b")")
            || name.ends_with(b"]")
        {
            return None;
        }
        let stems = [&b"struct."[..], b"class.", b"union."].map(|keyword| [keyword, &name].concat());
        let namesakes: Vec<_> = stems.iter().flat_map(|stem| self.records.namesakes(stem)).copied().collect();
        let is_template = spelling.ends_with(b">");
        let own = namesakes
            .iter()
            .copied()
            .find(|&ty| !(is_template && self.records.taken.contains(&ty)) && self.agrees_with_tbaa(ty, spelling));
        let is_struct = is_template || !namesakes.is_empty() || self.tbaa_structs.contains_key(spelling);
        let source = Source { debug: None, spelling: Some(spelling.to_vec()), is_own: own.is_some() };
        let term = match own {
            Some(ty) if self.records.taken.contains(&ty) => self.plain(ty),
            Some(ty) => self.declare(ty, source),
            None if is_struct || unknown != Unknown::Anything => {
                // Neither a mangled name nor `!tbaa` has the keyword.
                let is_class = unknown == Unknown::Class || name.contains(&b':');
                let stated = stems.iter().find(|stem| !self.records.namesakes(stem).is_empty());
                let ty = self.new_struct(stated.unwrap_or(&stems[usize::from(is_class)]));
                self.declare(ty, source)
            }
            None => return None,
        };
        self.records.by_spelling.insert(spelling.to_vec(), term);
        Some(term)
    }
}
