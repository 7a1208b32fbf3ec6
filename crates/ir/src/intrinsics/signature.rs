//! Signatures as patterns of types, and their notation in `signatures.txt`.
//!
//! The notation lists the result and then each parameter, a type before its parts. `imm` marks an `immarg` parameter
//! and a last `...` varargs. Each pattern's spelling stands with it below, where `T` is a pattern.

use std::iter::Peekable;
use std::str::SplitAsciiWhitespace;

use crate::{FloatKind, Lanes, Type};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub result: Pattern,
    pub params: Vec<Parameter>,
    pub vararg: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub pattern: Pattern,
    /// The argument must be a constant. Known from LLVM 9 on.
    pub immarg: bool,
}

/// The types that fit one place in a signature. A `usize` is an index into the overloaded types.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// `void`, `i32`, `float`, `svcount` and the other types without parts.
    Leaf(Type),
    /// `v4 T`, `nxv4 T`
    Vector(Lanes, Box<Pattern>),
    /// `p0 T` up to LLVM 16, then `ptr0`.
    Pointer { space: u32, pointee: Option<Box<Pattern>> },
    /// `s2 T T`
    Struct(Vec<Pattern>),
    /// `anyint0` and the like: where an overloaded type is chosen.
    Overload(usize, Constraint),
    /// `same0`
    Same(usize),
    /// `wide0`: its integers have twice the bits.
    Wide(usize),
    /// `narrow0`: its integers or floats have half the bits.
    Narrow(usize),
    /// `part0:2`: a vector with the length divided by this number.
    Part(usize, u32),
    /// `halves0`, `quarters0`: a vector of the same size with each element halved once or twice.
    Subdivided(usize, u32),
    /// `asints0`: a vector of integers as wide as its elements.
    AsInts(usize),
    /// `lanes0 T`: a vector of `T` of the same length, or just `T` if the overloaded type is a scalar.
    Lanes(usize, Box<Pattern>),
    /// `elem0`
    Element(usize),
    /// `ptrto0`
    PointerTo(usize),
    /// `ptrtoelem0`
    PointerToElement(usize),
    /// `ptrstoelem0`: a pointer to each element.
    PointersToElements(usize),
}

/// What an overloaded type may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constraint {
    Of(Vector, Scalar),
    /// `anyptrtoelem1:0`: a pointer, in any address space, to an element of this other overloaded type.
    PointerToElement(usize),
    /// `anyptrstoelem1:0`: such a pointer for each element.
    PointersToElements(usize),
}

/// Whether a type is a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vector {
    Allowed,
    Never,
    Always,
}

/// What a type, or a vector's element, must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Any,
    Int,
    Float,
    Pointer,
}

type Words<'a> = Peekable<SplitAsciiWhitespace<'a>>;

impl Signature {
    pub(super) fn parse(text: &str) -> Option<Signature> {
        let words = &mut text.split_ascii_whitespace().peekable();
        let result = pattern(words)?;
        let mut params = Vec::new();
        while words.peek().is_some_and(|&word| word != "...") {
            let immarg = words.next_if_eq(&"imm").is_some();
            params.push(Parameter { pattern: pattern(words)?, immarg });
        }
        Some(Signature { result, params, vararg: words.next().is_some() })
    }

    /// The result, then the parameters.
    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        std::iter::once(&self.result).chain(self.params.iter().map(|param| &param.pattern))
    }
}

/// How many overloaded types a signature has, told without parsing it.
pub(super) fn count_overloads(text: &str) -> usize {
    text.as_bytes().windows(3).filter(|letters| letters == b"any").count()
}

fn pattern(words: &mut Words<'_>) -> Option<Pattern> {
    let word = words.next()?;
    if let Some(leaf) = leaf(word) {
        return Some(Pattern::Leaf(leaf));
    }
    let (kind, numbers) = word.split_at(word.find(|c: char| c.is_ascii_digit())?);
    let (number, second) = numbers.split_once(':').unwrap_or((numbers, "0"));
    let (number, second): (u32, u32) = (number.parse().ok()?, second.parse().ok()?);
    let index = number as usize;
    Some(match kind {
        "i" => Pattern::Leaf(Type::Int(number)),
        "v" | "nxv" => Pattern::Vector(Lanes { count: number, scalable: kind == "nxv" }, Box::new(pattern(words)?)),
        "p" => Pattern::Pointer { space: number, pointee: Some(Box::new(pattern(words)?)) },
        "ptr" => Pattern::Pointer { space: number, pointee: None },
        "s" => Pattern::Struct((0..number).map(|_| pattern(words)).collect::<Option<_>>()?),
        "same" => Pattern::Same(index),
        "wide" => Pattern::Wide(index),
        "narrow" => Pattern::Narrow(index),
        "part" => Pattern::Part(index, second),
        "halves" => Pattern::Subdivided(index, 1),
        "quarters" => Pattern::Subdivided(index, 2),
        "asints" => Pattern::AsInts(index),
        "lanes" => Pattern::Lanes(index, Box::new(pattern(words)?)),
        "elem" => Pattern::Element(index),
        "ptrto" => Pattern::PointerTo(index),
        "ptrtoelem" => Pattern::PointerToElement(index),
        "ptrstoelem" => Pattern::PointersToElements(index),
        _ => Pattern::Overload(index, constraint(kind, second as usize)?),
    })
}

fn leaf(word: &str) -> Option<Type> {
    let target =
        |name: &str| Type::Target { name: name.as_bytes().into(), types: Box::default(), ints: Box::default() };
    Some(match word {
        "void" => Type::Void,
        "half" => Type::Float(FloatKind::Half),
        "bfloat" => Type::Float(FloatKind::BFloat),
        "float" => Type::Float(FloatKind::Float),
        "double" => Type::Float(FloatKind::Double),
        "fp128" => Type::Float(FloatKind::Fp128),
        "ppc_fp128" => Type::Float(FloatKind::PpcFp128),
        "x86_mmx" => Type::X86Mmx,
        "x86_amx" => Type::X86Amx,
        "token" => Type::Token,
        "metadata" => Type::Metadata,
        "svcount" => target("aarch64.svcount"),
        "externref" => target("wasm.externref"),
        "funcref" => target("wasm.funcref"),
        _ => return None,
    })
}

fn constraint(kind: &str, other: usize) -> Option<Constraint> {
    Some(match kind {
        "any" => Constraint::Of(Vector::Allowed, Scalar::Any),
        "anyint" => Constraint::Of(Vector::Allowed, Scalar::Int),
        "anyfp" => Constraint::Of(Vector::Allowed, Scalar::Float),
        "anyvec" => Constraint::Of(Vector::Always, Scalar::Any),
        "anyintvec" => Constraint::Of(Vector::Always, Scalar::Int),
        "anyfpvec" => Constraint::Of(Vector::Always, Scalar::Float),
        "anyptrvec" => Constraint::Of(Vector::Always, Scalar::Pointer),
        "anyintscalar" => Constraint::Of(Vector::Never, Scalar::Int),
        "anyfpscalar" => Constraint::Of(Vector::Never, Scalar::Float),
        "anyptr" => Constraint::Of(Vector::Never, Scalar::Pointer),
        "anyptrtoelem" => Constraint::PointerToElement(other),
        "anyptrstoelem" => Constraint::PointersToElements(other),
        _ => return None,
    })
}
