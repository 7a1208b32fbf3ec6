//! The optional promises on instructions and constant expressions.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use crate::{BinaryOp, CastOp, Op, Release, Releases, releases_in};

/// A set of flags. `inbounds` implies `nusw`, so at most one of the two is set.
/// Before 6, `fast` is all of [`Flags::FAST`], and `reassoc`, `contract` and `afn` come only with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(u16);

impl Flags {
    pub const NONE: Flags = Flags(0);
    pub const NUW: Flags = Flags(1);
    pub const NSW: Flags = Flags(1 << 1);
    pub const EXACT: Flags = Flags(1 << 2);
    pub const DISJOINT: Flags = Flags(1 << 3);
    pub const NNEG: Flags = Flags(1 << 4);
    pub const SAMESIGN: Flags = Flags(1 << 5);
    pub const INBOUNDS: Flags = Flags(1 << 6);
    pub const NUSW: Flags = Flags(1 << 7);
    pub const REASSOC: Flags = Flags(1 << 8);
    pub const NNAN: Flags = Flags(1 << 9);
    pub const NINF: Flags = Flags(1 << 10);
    pub const NSZ: Flags = Flags(1 << 11);
    pub const ARCP: Flags = Flags(1 << 12);
    pub const CONTRACT: Flags = Flags(1 << 13);
    pub const AFN: Flags = Flags(1 << 14);
    /// On `addrspacecast`. Only snapshots after the latest release have it, so it is read and never allowed.
    pub const NONNULL: Flags = Flags(1 << 15);
    pub const FAST: Flags = Flags(0x7f << 8);

    /// Each flag with its spelling, in the order in which they are printed.
    pub const KEYWORDS: &[(Flags, &str)] = &[
        (Flags::REASSOC, "reassoc"),
        (Flags::NNAN, "nnan"),
        (Flags::NINF, "ninf"),
        (Flags::NSZ, "nsz"),
        (Flags::ARCP, "arcp"),
        (Flags::CONTRACT, "contract"),
        (Flags::AFN, "afn"),
        (Flags::INBOUNDS, "inbounds"),
        (Flags::NUSW, "nusw"),
        (Flags::NUW, "nuw"),
        (Flags::NSW, "nsw"),
        (Flags::EXACT, "exact"),
        (Flags::DISJOINT, "disjoint"),
        (Flags::NNEG, "nneg"),
        (Flags::SAMESIGN, "samesign"),
        (Flags::NONNULL, "nonnull"),
    ];

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn contains(self, other: Flags) -> bool {
        self.0 & other.0 == other.0
    }

    /// Those of these flags that `release` can put on `op`.
    #[inline]
    pub fn allowed(self, op: &Op, release: Release) -> Flags {
        let mut allowed = Flags::NONE;
        for &(flags, releases) in Flags::history(op) {
            if releases.contains(release) {
                allowed |= flags;
            }
        }
        if release < Release::V6 && !self.contains(Flags::FAST) {
            allowed = allowed - Flags::REASSOC - Flags::AFN;
            if release < Release::V5 {
                allowed = allowed - Flags::CONTRACT;
            }
        }
        self & allowed
    }

    /// The flags that an operation takes, and from when.
    fn history(op: &Op) -> &'static [(Flags, Releases)] {
        const WRAP: Flags = Flags(Flags::NUW.0 | Flags::NSW.0);
        const OFFSET: Flags = Flags(Flags::NUW.0 | Flags::NUSW.0);
        macro_rules! since {
            ($($flags:expr => $first:ident),*) => { &[$(($flags, releases_in!([$first..]))),*] };
        }
        match op {
            Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul) => since!(WRAP => V2_7),
            Op::Binary(BinaryOp::Shl) => since!(WRAP => V2_9),
            Op::Binary(BinaryOp::SDiv) => since!(Flags::EXACT => V2_7),
            Op::Binary(BinaryOp::UDiv | BinaryOp::LShr | BinaryOp::AShr) => since!(Flags::EXACT => V2_9),
            Op::Binary(BinaryOp::Or) => since!(Flags::DISJOINT => V18),
            Op::Binary(op) if op.is_float() => since!(Flags::FAST => V3_3),
            Op::Cast(CastOp::Trunc) => since!(WRAP => V19),
            Op::Cast(CastOp::ZExt) => since!(Flags::NNEG => V18),
            Op::Cast(CastOp::UiToFp) => since!(Flags::NNEG => V19, Flags::FAST => V23),
            Op::Cast(CastOp::SiToFp) => since!(Flags::FAST => V23),
            Op::Cast(CastOp::FpTrunc | CastOp::FpExt) => since!(Flags::FAST => V20),
            Op::Cmp(predicate) if predicate.is_float() => since!(Flags::FAST => V3_7),
            Op::Cmp(_) => since!(Flags::SAMESIGN => V20),
            Op::Gep { .. } => since!(Flags::INBOUNDS => V2_7, OFFSET => V19),
            Op::Call(_) => since!(Flags::FAST => V3_8),
            Op::FNeg => since!(Flags::FAST => V8),
            Op::Select => since!(Flags::FAST => V9),
            Op::Phi => since!(Flags::FAST => V10),
            _ => &[],
        }
    }
}

impl BitOr for Flags {
    type Output = Flags;

    #[inline]
    fn bitor(self, other: Flags) -> Flags {
        Flags(self.0 | other.0)
    }
}

impl BitOrAssign for Flags {
    #[inline]
    fn bitor_assign(&mut self, other: Flags) {
        self.0 |= other.0;
    }
}

impl BitAnd for Flags {
    type Output = Flags;

    #[inline]
    fn bitand(self, other: Flags) -> Flags {
        Flags(self.0 & other.0)
    }
}

impl Sub for Flags {
    type Output = Flags;

    #[inline]
    fn sub(self, other: Flags) -> Flags {
        Flags(self.0 & !other.0)
    }
}
