//! Numbers, pointers and vectors of them, and the values that have these types.

use std::fmt::{self, Display, Formatter};

use llconv_ir::FloatKind;

use super::edge_values::edges;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Int(u32),
    Float(FloatKind),
    Pointer,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Type {
    pub scalar: Scalar,
    pub lanes: Option<u32>,
}

pub const I1: Type = int(1);
pub const I8: Type = int(8);
pub const I32: Type = int(32);
pub const I64: Type = int(64);
pub const FLOAT: Type = float(FloatKind::Float);
pub const DOUBLE: Type = float(FloatKind::Double);
pub const PTR: Type = Type { scalar: Scalar::Pointer, lanes: None };

pub const fn int(bits: u32) -> Type {
    Type { scalar: Scalar::Int(bits), lanes: None }
}

pub const fn float(kind: FloatKind) -> Type {
    Type { scalar: Scalar::Float(kind), lanes: None }
}

/// It prints as an argument does, with its type.
#[derive(Clone)]
pub struct Value {
    pub ty: Type,
    pub name: String,
}

impl Type {
    /// Of one lane.
    pub fn bits(self) -> u32 {
        match self.scalar {
            Scalar::Int(bits) => bits,
            Scalar::Float(kind) => kind.bits(),
            Scalar::Pointer => 64,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self.scalar, Scalar::Float(_))
    }

    pub fn count(self) -> u32 {
        self.lanes.unwrap_or(1)
    }

    pub fn element(self) -> Type {
        Type { lanes: None, ..self }
    }

    pub fn times(self, count: u32) -> Type {
        Type { lanes: Some(count), ..self }
    }

    /// As many lanes of another element.
    pub fn of(self, element: Type) -> Type {
        Type { lanes: self.lanes, ..element }
    }

    pub fn as_ints(self) -> Type {
        self.of(int(self.bits()))
    }

    /// Whether a vector's lanes lie where an array's members would.
    pub fn fills_bytes(self) -> bool {
        self.bits() >= 8 && self.bits().is_power_of_two()
    }

    pub fn named(self, name: impl Display) -> Value {
        Value { ty: self, name: name.to_string() }
    }

    /// The same literal in each lane.
    pub fn splat(self, literal: impl Display) -> Value {
        match self.lanes {
            Some(_) => self.named(format!("splat ({} {literal})", self.element())),
            None => self.named(literal),
        }
    }

    /// The literals of an element's edge values.
    pub fn edges(self) -> Vec<String> {
        edges(&self.element().to_string()).iter().map(|bits| self.literal(bits)).collect()
    }

    /// The lowest bit is first.
    fn literal(self, bits: &[bool]) -> String {
        let digit = |bits: &[bool]| bits.iter().rev().fold(0, |digit, &bit| 2 * digit + u8::from(bit));
        let digits = bits[..self.bits() as usize].chunks(4).rev();
        let hex: String = digits.map(|bits| format!("{:X}", digit(bits))).collect();
        match self.scalar {
            Scalar::Float(FloatKind::Half) => format!("0xH{hex}"),
            Scalar::Float(FloatKind::BFloat) => format!("0xR{hex}"),
            Scalar::Float(FloatKind::Float) => {
                format!("0x{:016X}", f64::from(f32::from_bits(u32::from_str_radix(&hex, 16).unwrap())).to_bits())
            }
            Scalar::Float(FloatKind::Double) => format!("0x{hex}"),
            Scalar::Float(FloatKind::X86Fp80) => format!("0xK{hex}"),
            Scalar::Float(_) => format!("0xL{}{}", &hex[16..], &hex[..16]),
            Scalar::Int(_) | Scalar::Pointer => format!("u0x{hex}"),
        }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match (self.lanes, self.scalar) {
            (Some(count), _) => write!(f, "<{count} x {}>", self.element()),
            (_, Scalar::Int(bits)) => write!(f, "i{bits}"),
            (_, Scalar::Float(kind)) => f.write_str(kind.keyword()),
            (_, Scalar::Pointer) => f.write_str("ptr"),
        }
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.name)
    }
}

/// Parts them with commas.
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
