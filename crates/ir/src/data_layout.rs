//! Sizes, alignments and offsets under a data layout string.

use crate::memo::Memo;
use crate::{Align, IdMap, Release, Releases, Type, TypeId, Types, limits, releases_in};

/// The alignment of the numbers or vectors of one width.
#[derive(Clone, Copy, Debug)]
struct Rule {
    class: u8,
    bits: u64,
    abi: Align,
    preferred: Align,
}

#[derive(Clone, Copy, Debug)]
struct PointerRule {
    space: u32,
    index_bits: u32,
    rule: Rule,
}

/// A parsed data layout. Specifications that say nothing of sizes, or are malformed, are passed over.
#[derive(Clone, Debug)]
pub struct DataLayout {
    pub big_endian: bool,
    pub alloca_space: u32,
    pub program_space: u32,
    pub global_space: u32,
    /// Whether a vector with no rule of its own is aligned as its elements are.
    aligns_vectors_as_elements: bool,
    /// Later rules override earlier ones.
    rules: Vec<Rule>,
    pointers: Vec<PointerRule>,
    release: Release,
}

/// These align a vector as if its elements were not packed.
const ALIGNS_VECTORS_UNPACKED: Releases = releases_in!([..=V13]);

const DEFAULTS: &[u8] = b"p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-a:0:64";
const VECTOR_DEFAULTS: &[u8] = b"v64:64-v128:128";

impl DataLayout {
    pub fn parse(text: &[u8], release: Release) -> DataLayout {
        thread_local!(static PARSED: Memo<DataLayout> = Memo::new());
        DataLayout { release, ..PARSED.with(|parsed| parsed.answer(text, || DataLayout::parse_anew(text, release))) }
    }

    fn parse_anew(text: &[u8], release: Release) -> DataLayout {
        let (rules, pointers) = (Vec::new(), Vec::new());
        let mut layout = DataLayout {
            big_endian: false,
            alloca_space: 0,
            program_space: 0,
            global_space: 0,
            aligns_vectors_as_elements: text.split(|&byte| byte == b'-').any(|specification| specification == b"ve"),
            rules,
            pointers,
            release,
        };
        let of_vectors = if layout.aligns_vectors_as_elements { b"" } else { VECTOR_DEFAULTS };
        for specification in [DEFAULTS, of_vectors, text].into_iter().flat_map(|text| text.split(|&byte| byte == b'-'))
        {
            layout.apply(specification);
        }
        layout
    }

    fn apply(&mut self, specification: &[u8]) -> Option<()> {
        let (&class, rest) = specification.split_first()?;
        let mut numbers = rest.split(|&byte| byte == b':').map(|part| {
            let digits = str::from_utf8(part).ok()?.trim_start_matches(char::is_alphabetic);
            if digits.is_empty() { Some(0) } else { digits.split('(').next()?.parse::<u32>().ok() }
        });
        let first = numbers.next()??;
        let mut rule = |bits: u32| {
            let align = |bits: u32| Align::from_bytes((bits / 8).max(1).into());
            let abi = align(numbers.next()??)?;
            let preferred = numbers.next().flatten().and_then(align).unwrap_or(abi).max(abi);
            Some(Rule { class, bits: bits.into(), abi, preferred })
        };
        match class {
            b'e' | b'E' => self.big_endian = class == b'E',
            b'A' => self.alloca_space = first,
            b'P' => self.program_space = first,
            b'G' => self.global_space = first,
            b'i' | b'f' | b'v' | b'a' => self.rules.push(rule(first)?),
            b'p' => {
                let parts: Vec<u32> = numbers.collect::<Option<_>>()?;
                let align = |bits: u32| Align::from_bytes((bits / 8).max(1).into());
                let (bits, abi) = (*parts.first().filter(|&&bits| bits > 0)?, align(*parts.get(1)?)?);
                let preferred = parts.get(2).and_then(|&bits| align(bits)).unwrap_or(abi);
                let rule = Rule { class, bits: bits.into(), abi, preferred };
                self.pointers.push(PointerRule { space: first, index_bits: *parts.get(3).unwrap_or(&bits), rule });
            }
            _ => {}
        }
        Some(())
    }

    fn pointer(&self, space: u32) -> &PointerRule {
        let find = |space: u32| self.pointers.iter().rfind(|pointer| pointer.space == space);
        find(space).or(find(0)).unwrap_or(&self.pointers[0])
    }

    pub fn pointer_bits(&self, space: u32) -> u32 {
        self.pointer(space).rule.bits as u32
    }

    pub fn index_bits(&self, space: u32) -> u32 {
        self.pointer(space).index_bits
    }

    /// The least that a struct has, unless it is packed.
    pub fn aggregate_align(&self) -> Option<Align> {
        self.exact(b'a', 0).map(|rule| rule.abi)
    }

    fn exact(&self, class: u8, bits: u64) -> Option<Rule> {
        self.rules.iter().rfind(|rule| rule.class == class && rule.bits == bits).copied()
    }

    /// The rule of the next wider integer, or else of the widest.
    fn integer(&self, bits: u64) -> Option<Rule> {
        let widths = self.rules.iter().filter(|rule| rule.class == b'i').map(|rule| rule.bits);
        self.exact(b'i', widths.clone().filter(|&width| width >= bits).min().or(widths.max())?)
    }

    /// The rule for a float or vector, which without one is aligned to its size.
    fn natural(&self, class: u8, bits: u64) -> Option<Rule> {
        self.exact(class, bits).or_else(|| {
            let align = Align::from_bytes(bits.div_ceil(8).checked_next_power_of_two()?)?;
            Some(Rule { class, bits, abi: align, preferred: align })
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypeLayout {
    /// The bits that hold a value. For a scalable vector, the least.
    pub bits: u64,
    /// The bytes from one element of an array to the next.
    pub size: u64,
    pub align: Align,
    pub preferred_align: Align,
}

/// A data layout, with the layouts of the types that it was asked about.
#[derive(Clone, Debug)]
pub struct Layouts {
    pub data_layout: DataLayout,
    known: IdMap<TypeId, Option<TypeLayout>>,
    depth: u32,
}

impl Layouts {
    pub fn new(text: &[u8], release: Release) -> Layouts {
        Layouts { data_layout: DataLayout::parse(text, release), known: IdMap::default(), depth: 0 }
    }

    /// None for a type that has no size, contains itself or is too large.
    pub fn of(&mut self, types: &Types, ty: TypeId) -> Option<TypeLayout> {
        if let Some(&layout) = self.known.get(&ty) {
            return layout;
        }
        if self.depth > limits::NESTING {
            return None;
        }
        self.known.insert(ty, None);
        self.depth += 1;
        let layout = self.compute(types, ty);
        self.depth -= 1;
        self.known.insert(ty, layout);
        layout
    }

    /// The offset of each field of a struct, and last the end of its last field.
    pub fn field_offsets(&mut self, types: &Types, ty: TypeId) -> Option<Vec<u64>> {
        let body = types.struct_body(ty)?;
        let mut offsets = Vec::with_capacity(body.fields.len() + 1);
        let mut end: u64 = 0;
        for &field in &body.fields {
            let layout = self.of(types, field)?;
            let offset = if body.packed { end } else { end.checked_next_multiple_of(layout.align.bytes())? };
            offsets.push(offset);
            end = offset.checked_add(layout.size)?;
        }
        offsets.push(end);
        Some(offsets)
    }

    fn compute(&mut self, types: &Types, ty: TypeId) -> Option<TypeLayout> {
        let layout = &self.data_layout;
        let (bits, rule) = match &types[ty] {
            Type::Int(bits) | Type::Byte(bits) => (u64::from(*bits), layout.integer((*bits).into())?),
            Type::Float(kind) => (kind.bits().into(), layout.natural(b'f', kind.bits().into())?),
            Type::Pointer { space, .. } => (layout.pointer(*space).rule.bits, layout.pointer(*space).rule),
            Type::X86Mmx => (64, layout.natural(b'v', 64)?),
            Type::X86Amx => (8192, layout.natural(b'v', 512)?),
            Type::Vector { element, lanes } => {
                let element = self.of(types, *element)?;
                let unpacked = self.data_layout.release.has(ALIGNS_VECTORS_UNPACKED);
                let bits = element.bits.checked_mul(lanes.count.into())?;
                let aligned_as = if unpacked { element.size.checked_mul(8 * u64::from(lanes.count))? } else { bits };
                let usual = match self.data_layout.aligns_vectors_as_elements {
                    true => Some(Rule { class: b'v', bits, abi: element.align, preferred: element.preferred_align }),
                    false => self.data_layout.natural(b'v', aligned_as),
                };
                (bits, self.data_layout.exact(b'v', bits).or(usual)?)
            }
            Type::Array { element, len } => {
                let element = self.of(types, *element)?;
                let size = element.size.checked_mul(*len)?;
                return Some(TypeLayout { bits: size.checked_mul(8)?, size, ..element });
            }
            Type::Union(members) => return self.aggregate(types, members, false, None),
            _ => {
                let (body, end) = (types.struct_body(ty)?, self.field_offsets(types, ty)?.pop());
                return self.aggregate(types, &body.fields, body.packed, end);
            }
        };
        let size = bits.div_ceil(8).checked_next_multiple_of(rule.abi.bytes())?;
        Some(TypeLayout { bits, size, align: rule.abi, preferred_align: rule.preferred })
    }

    /// A struct whose last field ends at `end`, or without one a union.
    fn aggregate(&mut self, types: &Types, members: &[TypeId], packed: bool, end: Option<u64>) -> Option<TypeLayout> {
        let (mut widest, mut largest) = (Align::ONE, 0);
        for &member in members.iter().filter(|_| !packed) {
            let layout = self.of(types, member)?;
            (widest, largest) = (widest.max(layout.align), layout.size.max(largest));
        }
        let rule = self.data_layout.exact(b'a', 0)?;
        let align = if packed { Align::ONE } else { widest.max(rule.abi) };
        let padded = end.unwrap_or(largest).checked_next_multiple_of(widest.bytes())?;
        let size = padded.checked_next_multiple_of(align.bytes())?;
        Some(TypeLayout { bits: padded.checked_mul(8)?, size, align, preferred_align: widest.max(rule.preferred) })
    }
}
