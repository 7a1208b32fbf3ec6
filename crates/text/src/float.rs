//! Floating-point literals. Bits are as in [`llconv_ir::ConstantKind::WideBits`], in one integer.

use llconv_ir::{FloatKind, Release, Releases};
use num_bigint::BigUint;
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::ppc::DoubleDouble;
use rustc_apfloat::{Float, FloatConvert, Round};

use crate::dialect::Syntax;

/// Calls a generic function with the type that stands for a kind of float.
macro_rules! with_format {
    ($kind:expr, $function:ident($($argument:expr),*)) => {
        match $kind {
            FloatKind::Half => $function::<Half>($($argument),*),
            FloatKind::BFloat => $function::<BFloat>($($argument),*),
            FloatKind::Float => $function::<Single>($($argument),*),
            FloatKind::Double => $function::<Double>($($argument),*),
            FloatKind::X86Fp80 => $function::<X87DoubleExtended>($($argument),*),
            FloatKind::Fp128 => $function::<Quad>($($argument),*),
            FloatKind::PpcFp128 => $function::<DoubleDouble>($($argument),*),
        }
    };
}

/// The bit that makes a NaN quiet. Its payload lies below.
fn quiet_bit(kind: FloatKind) -> u128 {
    1 << match kind {
        FloatKind::Half => 9,
        FloatKind::BFloat => 6,
        FloatKind::Float => 22,
        FloatKind::Double | FloatKind::PpcFp128 => 51,
        FloatKind::X86Fp80 => 62,
        FloatKind::Fp128 => 111,
    }
}

/// A positive infinity, and the sign bit.
fn infinity_and_sign(kind: FloatKind) -> (u128, u128) {
    let sign = 1 << (if kind == FloatKind::PpcFp128 { 64 } else { kind.bits() } - 1);
    (sign - 2 * quiet_bit(kind), sign)
}

pub(crate) fn spell(kind: FloatKind, bits: u128, release: Release) -> String {
    if release.has(Syntax::FloatLiterals) {
        let digits = kind.bits() as usize / 4;
        let exact = spell_special(kind, bits).or_else(|| with_format!(kind, short_decimal(bits)));
        return exact.unwrap_or_else(|| format!("f0x{bits:0digits$X}"));
    }
    let double = match kind {
        FloatKind::Double => bits as u64,
        FloatKind::Float => widen::<Single>(kind, bits),
        FloatKind::Half if !release.has(Syntax::HalfLiterals) => return format!("0x{:X}", widen::<Half>(kind, bits)),
        FloatKind::Half => return format!("0xH{bits:04X}"),
        FloatKind::BFloat => return format!("0xR{bits:04X}"),
        FloatKind::X86Fp80 => return format!("0xK{bits:020X}"),
        FloatKind::Fp128 => return format!("0xL{:032X}", bits.rotate_left(64)),
        FloatKind::PpcFp128 => return format!("0xM{:032X}", bits.rotate_left(64)),
    };
    let decimal = seven_digits(f64::from_bits(double));
    let decimal = if release.has(Syntax::SixDigitFloats) {
        decimal.and_then(|_| short_decimal::<Double>(double.into()))
    } else {
        decimal
    };
    decimal.unwrap_or_else(|| format!("0x{double:X}"))
}

/// An infinity or NaN.
fn spell_special(kind: FloatKind, bits: u128) -> Option<String> {
    let ((infinity, sign), quiet) = (infinity_and_sign(kind), quiet_bit(kind));
    if bits & !(sign | (2 * quiet - 1)) != infinity {
        return None;
    }
    let sign = if bits & sign == 0 { '+' } else { '-' };
    Some(match (bits & quiet != 0, bits & (quiet - 1)) {
        (false, 0) => format!("{sign}inf"),
        (true, 0) => format!("{sign}qnan"),
        (true, payload) => format!("{sign}nan(0x{payload:X})"),
        (false, payload) => format!("{sign}snan(0x{payload:X})"),
    })
}

/// The same value as a double. A NaN keeps its payload, and stays signalling if it is.
fn widen<F: FloatConvert<Double>>(kind: FloatKind, bits: u128) -> u64 {
    let (value, quiet) = (F::from_bits(bits), quiet_bit(kind));
    if !value.is_nan() {
        return value.convert(&mut false).value.to_bits() as u64;
    }
    let fraction = (bits & (2 * quiet - 1)) << (51 - quiet.ilog2());
    u64::from(value.is_negative()) << 63 | 0x7ff << 52 | fraction as u64
}

/// As C's `%e`, if that is exact.
fn seven_digits(value: f64) -> Option<String> {
    let text = format!("{value:.6e}");
    let (digits, exponent) = text.split_once('e').filter(|_| text.parse() == Ok(value))?;
    Some(format!("{digits}e{:+03}", exponent.parse::<i32>().ok()?))
}

/// Six significant digits and a zero, if that reads back the same.
fn short_decimal<F: Float>(bits: u128) -> Option<String> {
    let value = F::from_bits(bits);
    let text = match value.is_finite_non_zero() && value.ilogb().abs() > 2 * Double::MAX_EXP {
        true => extreme_decimal(value),
        false => value.is_finite().then(|| format!("{value:#0width$.6}", width = 0))?,
    };
    (text.parse::<F>().ok()?.to_bits() == bits).then_some(text)
}

/// The digits that `Display` gives, which takes milliseconds to drop thousands of them one at a time.
///
/// LLVM cuts the exact number to about 20 bits before it rounds, so the sixth digit is not always the nearest.
fn extreme_decimal<F: Float>(value: F) -> String {
    let twos = value.ilogb() + 1 - F::PRECISION as i32;
    let significand = value.abs().scalbn(-twos).to_u128(128).value;
    let (odd, twos) =
        (BigUint::from(significand >> significand.trailing_zeros()), twos + significand.trailing_zeros() as i32);
    let exact = if twos < 0 { odd * BigUint::from(5u8).pow(twos.unsigned_abs()) } else { odd << twos };
    let cut = (exact.bits().saturating_sub(20) * 59 / 196) as u32;
    let kept = u64::try_from(exact / BigUint::from(10u8).pow(cut)).unwrap_or(u64::MAX);
    let excess = kept.ilog10().saturating_sub(5);
    let rounded = (kept + 10u64.pow(excess) / 2) / 10u64.pow(excess);
    let exponent = twos.min(0) + (cut + excess + rounded.ilog10()) as i32;
    let (sign, digits) = (if value.is_negative() { "-" } else { "" }, format!("{rounded:0<7}"));
    format!("{sign}{}.{}e{exponent:+03}", &digits[..1], &digits[1..])
}

/// The bits of a literal, and the releases that read it so. None if it is no value of this kind.
pub(crate) fn read(kind: FloatKind, literal: &str) -> Option<(u128, Releases)> {
    let hexadecimal = |digits: &str| u128::from_str_radix(digits, 16).ok();
    let fits = |bits: &u128| bits.unbounded_shr(kind.bits()) == 0;
    if let Some(digits) = literal.strip_prefix("f0x") {
        return Some((hexadecimal(digits).filter(fits)?, Syntax::FloatLiterals.into()));
    }
    let exact = match literal.strip_prefix("0x").and_then(|digits| digits.split_at_checked(1)) {
        Some((letter @ ("H" | "R" | "K" | "L" | "M"), digits)) => match (letter, kind) {
            ("H", FloatKind::Half) => return Some((hexadecimal(digits).filter(fits)?, Syntax::HalfLiterals.into())),
            ("R", FloatKind::BFloat) => hexadecimal(digits).filter(fits),
            ("K", FloatKind::X86Fp80) => {
                let (high, low) = digits.split_at(digits.len().min(4));
                Some(hexadecimal(high)? << 64 | hexadecimal(low).or(low.is_empty().then_some(0))?).filter(fits)
            }
            ("L", FloatKind::Fp128) | ("M", FloatKind::PpcFp128) => {
                let (low, high) = digits.split_at(if digits.len() < 16 { 0 } else { 16 });
                let word =
                    |digits: &str| if digits.is_empty() { Some(0) } else { u64::from_str_radix(digits, 16).ok() };
                Some(u128::from(word(high)?) << 64 | u128::from(word(low)?))
            }
            _ => None,
        },
        Some(_) => u64::from_str_radix(&literal[2..], 16).ok().and_then(|double| narrow(kind, double)),
        None => literal.parse::<f64>().ok().filter(|_| literal.contains('.')).and_then(|d| narrow(kind, d.to_bits())),
    };
    if let Some(bits) = exact {
        return Some((bits, Releases::ALL));
    }
    let rounded = || literal.contains('.').then(|| with_format!(kind, nearest(literal))).flatten();
    Some((read_special(kind, literal).or_else(rounded)?, Syntax::FloatLiterals.into()))
}

fn nearest<F: Float>(literal: &str) -> Option<u128> {
    Some(F::from_str_r(literal, Round::NearestTiesToEven).ok()?.value.to_bits())
}

fn read_special(kind: FloatKind, literal: &str) -> Option<u128> {
    let ((infinity, sign), quiet) = (infinity_and_sign(kind), quiet_bit(kind));
    let payload = |text: &str| {
        u128::from_str_radix(text.strip_prefix("(0x")?.strip_suffix(')')?, 16).ok().filter(|&payload| payload < quiet)
    };
    let fraction = match literal.strip_prefix(['+', '-'])? {
        "inf" => 0,
        "qnan" => quiet,
        text => match text.strip_prefix("snan") {
            Some(rest) => payload(rest).filter(|&payload| payload != 0)?,
            None => quiet | payload(text.strip_prefix("nan")?)?,
        },
    };
    Some(if literal.starts_with('-') { sign } else { 0 } | infinity | fraction)
}

/// A double as a float of at most that width, if nothing is lost.
fn narrow(kind: FloatKind, double: u64) -> Option<u128> {
    fn exactly<F: Float>(double: Double) -> Option<u128>
    where
        Double: FloatConvert<F>,
    {
        let mut is_lossy = false;
        let narrowed: F = double.convert(&mut is_lossy).value;
        (!is_lossy).then(|| narrowed.to_bits())
    }
    let value = Double::from_bits(double.into());
    match kind {
        FloatKind::Double => Some(double.into()),
        FloatKind::X86Fp80 | FloatKind::Fp128 | FloatKind::PpcFp128 => None,
        _ if value.is_nan() => {
            let ((infinity, sign), dropped) = (infinity_and_sign(kind), 51 - quiet_bit(kind).ilog2());
            let fraction = u128::from(double & ((1 << 52) - 1));
            let sign = if value.is_negative() { sign } else { 0 };
            (fraction.trailing_zeros() >= dropped).then_some(sign | infinity | fraction >> dropped)
        }
        FloatKind::Half => exactly::<Half>(value),
        FloatKind::BFloat => exactly::<BFloat>(value),
        FloatKind::Float => exactly::<Single>(value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extreme_numbers_get_the_digits_of_the_slow_way() {
        fn compare<F: Float>(value: F) {
            assert_eq!(extreme_decimal(value), format!("{value:#0width$.6}", width = 0));
        }
        for step in 0..100 {
            let text = format!("{}.{}e{}", step % 9 + 1, 99999 - step * 797, (620 + step) * (1 - step % 2 * 2));
            compare(text.parse::<Quad>().unwrap());
            compare(-text.parse::<X87DoubleExtended>().unwrap());
        }
        compare("9.999999e700".parse::<Quad>().unwrap());
        compare(Quad::SMALLEST);
        compare(X87DoubleExtended::largest());
    }
}
