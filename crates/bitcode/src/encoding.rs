//! Small encodings that the reader and the writer share.

use llconv_ir::{Align, AttributeKind, BinaryOp, CastOp, Flags, Linkage, Op, Release};

use crate::error::{OrError, Result, unknown};
use crate::format::Format;

/// The top bits of the first operand of a `switch` in 3.2 and 3.3.
pub(crate) const RANGE_SWITCH_MARK: u64 = 0x4b5;

/// Precedes a metadata operand of a bundle.
pub(crate) const BUNDLE_METADATA_MARK: u64 = 0x8000_0000;

/// The index of a function's own attributes. The result has 0, and parameters count from 1.
pub(crate) const FUNCTION_INDEX: u64 = 0xffff_ffff;

/// Bits of the word that holds a call's convention.
pub(crate) mod call {
    pub(crate) const CONVENTION: u64 = 0x1fff;
    pub(crate) const TAIL_KINDS: u64 = 0x1_4001;
    pub(crate) const EXPLICIT_TYPE: u64 = 1 << 15;
    pub(crate) const FAST_MATH: u64 = 1 << 17;
    pub(crate) const INVOKE_EXPLICIT_TYPE: u64 = 1 << 13;
}

/// Bits of the word that holds an `alloca`'s alignment.
pub(crate) mod alloca {
    pub(crate) const INALLOCA: u64 = 1 << 5;
    pub(crate) const EXPLICIT_TYPE: u64 = 1 << 6;
    pub(crate) const SWIFTERROR: u64 = 1 << 7;
}

/// Joins the number of an `atomicrmw` operation.
pub(crate) const ELEMENTWISE: u64 = 1 << 5;

/// The forms of an entry in an attribute group.
pub(crate) mod attribute_form {
    pub(crate) const FLAG: u64 = 0;
    pub(crate) const INT: u64 = 1;
    pub(crate) const KEY: u64 = 3;
    pub(crate) const KEY_AND_VALUE: u64 = 4;
    pub(crate) const NO_TYPE: u64 = 5;
    pub(crate) const TYPE: u64 = 6;
    pub(crate) const RANGE: u64 = 7;
    pub(crate) const RANGES: u64 = 8;
}

/// The releases whose locations each version of `memory` lists. The version is in the argument's top byte.
pub(crate) const MEMORY_VERSIONS: [Release; 3] = [Release::V16, Release::V21, Release::V23];

/// The number that bitcode gives an attribute which text spells without one.
pub(crate) fn implied_argument(kind: AttributeKind) -> Option<u64> {
    match kind {
        AttributeKind::UwTable => Some(2),
        AttributeKind::DeadOnReturn => Some(u64::MAX),
        _ => None,
    }
}

/// The bit of each attribute in the masks of 3.2 and earlier. Bits 16 to 31 hold the alignment.
pub(crate) const MASK_BITS: &[(AttributeKind, u32)] = {
    use AttributeKind::*;
    &[
        (ZeroExt, 0),
        (SignExt, 1),
        (NoReturn, 2),
        (InReg, 3),
        (StructRet, 4),
        (NoUnwind, 5),
        (NoAlias, 6),
        (ByVal, 7),
        (Nest, 8),
        (ReadNone, 9),
        (ReadOnly, 10),
        (NoInline, 11),
        (AlwaysInline, 12),
        (OptSize, 13),
        (Ssp, 14),
        (SspReq, 15),
        (NoCapture, 32),
        (NoRedZone, 33),
        (NoImplicitFloat, 34),
        (Naked, 35),
        (InlineHint, 36),
        (ReturnsTwice, 40),
        (HotPatch, 40),
        (UwTable, 41),
        (NonLazyBind, 42),
        (SanitizeAddress, 43),
        (MinSize, 44),
        (NoDuplicate, 45),
        (SspStrong, 46),
        (SanitizeThread, 47),
        (SanitizeMemory, 48),
        (NoBuiltin, 49),
        (Returned, 50),
        (Cold, 51),
    ]
};

/// Where a mask has three bits for the stack alignment.
pub(crate) const MASK_STACK_ALIGN: u32 = 37;

/// The sign in the lowest bit, and the magnitude above it.
#[inline]
pub(crate) fn encode_signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

#[inline]
pub(crate) fn decode_signed(word: u64) -> i64 {
    match word {
        1 => i64::MIN,
        _ if word & 1 == 1 => -((word >> 1) as i64),
        _ => (word >> 1) as i64,
    }
}

/// The low `bits` bits of a word, read as signed.
#[inline]
pub(crate) fn sign_extend(word: u64, bits: u32) -> i64 {
    let unused = 64u32.saturating_sub(bits).min(63);
    (word << unused) as i64 >> unused
}

/// A wide integer's words without leading zeros, as records hold them.
pub(crate) fn encode_wide(words: &[u64]) -> impl ExactSizeIterator<Item = u64> + '_ {
    let active = words.iter().rposition(|&word| word != 0).unwrap_or(0) + 1;
    words.iter().take(active).map(|&word| encode_signed(word as i64))
}

pub(crate) fn decode_wide(operands: &[u64]) -> Vec<u64> {
    operands.iter().map(|&word| decode_signed(word) as u64).collect()
}

#[inline]
pub(crate) fn encode_align(align: Option<Align>) -> u64 {
    align.map_or(0, |align| align.log2() + 1)
}

#[inline]
pub(crate) fn decode_align(word: u64) -> Result<Option<Align>> {
    word.checked_sub(1).map(|log2| Align::from_log2(log2).or_error("an alignment above 2^32")).transpose()
}

const OLD_LINKAGES: [(Linkage, u64); 4] =
    [(Linkage::Weak, 1), (Linkage::LinkOnce, 4), (Linkage::WeakOdr, 10), (Linkage::LinkOnceOdr, 11)];

pub(crate) fn encode_linkage(linkage: Linkage, release: Release) -> u64 {
    let old = OLD_LINKAGES.iter().find(|row| row.0 == linkage && !release.has(Format::NewLinkages));
    old.map_or(linkage.code(), |row| row.1)
}

pub(crate) fn decode_linkage(code: u64, release: Release) -> Result<Linkage> {
    match Linkage::from_code(code) {
        Some(Linkage::LinkOnceOdrAutoHide) if release <= Release::V3_1 => Ok(Linkage::LinkerPrivateWeakDefAuto),
        Some(linkage) => Ok(linkage),
        None => OLD_LINKAGES.iter().find(|row| row.1 == code).map(|row| row.0).ok_or_else(|| unknown("linkage", code)),
    }
}

/// The fast-math flags from bit 1 up. Bit 0 once stood for all of them.
const FAST_MATH: [Flags; 7] =
    [Flags::NNAN, Flags::NINF, Flags::NSZ, Flags::ARCP, Flags::CONTRACT, Flags::AFN, Flags::REASSOC];

/// An operation's own flags from bit 0 up, and whether fast-math flags follow them.
#[inline]
fn flag_layout(op: &Op) -> (&'static [Flags], bool) {
    match op {
        Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl) | Op::Cast(CastOp::Trunc) => {
            (&[Flags::NUW, Flags::NSW], false)
        }
        Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::LShr | BinaryOp::AShr) => (&[Flags::EXACT], false),
        Op::Binary(BinaryOp::Or) => (&[Flags::DISJOINT], false),
        Op::Binary(op) => (&[], op.is_float()),
        Op::Cast(CastOp::ZExt) => (&[Flags::NNEG], false),
        Op::Cast(CastOp::AddrSpaceCast) => (&[Flags::NONNULL], false),
        Op::Cast(CastOp::UiToFp) => (&[Flags::NNEG], true),
        Op::Cast(op) => (&[], matches!(op, CastOp::SiToFp | CastOp::FpTrunc | CastOp::FpExt)),
        Op::Cmp(predicate) if !predicate.is_float() => (&[Flags::SAMESIGN], false),
        Op::Gep { .. } => (&[Flags::INBOUNDS, Flags::NUSW, Flags::NUW], false),
        _ => (&[], true),
    }
}

#[inline]
pub(crate) fn decode_flags(op: &Op, word: u64) -> Flags {
    if word == 0 {
        return Flags::NONE;
    }
    let pick = |flags: &[Flags], word: u64| {
        let set = flags.iter().enumerate().filter(|(bit, _)| word >> bit & 1 == 1);
        set.fold(Flags::NONE, |all, (_, &flag)| all | flag)
    };
    let (own, fast_math) = flag_layout(op);
    let flags = pick(own, word);
    match word >> own.len() {
        _ if flags.contains(Flags::INBOUNDS) => flags - Flags::NUSW,
        _ if !fast_math => flags,
        rest if rest & 1 == 1 => flags | Flags::FAST,
        rest => flags | pick(&FAST_MATH, rest >> 1),
    }
}

#[inline]
pub(crate) fn encode_flags(op: &Op, mut flags: Flags, release: Release) -> u64 {
    if flags.is_empty() {
        return 0;
    }
    if flags.contains(Flags::INBOUNDS) && release.has(Format::GepFlags) {
        flags |= Flags::NUSW;
    }
    let pack = |order: &[Flags]| order.iter().rev().fold(0, |word, &flag| word << 1 | u64::from(flags.contains(flag)));
    let fast_math = match pack(&FAST_MATH) << 1 {
        _ if flags.contains(Flags::FAST) && !release.has(Format::SplitFastMath) => 0b1_1111,
        split => split,
    };
    let own = flag_layout(op).0;
    pack(own) | fast_math << own.len()
}
