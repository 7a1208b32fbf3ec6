//! Instructions. Each variant of [`Op`] documents its operands.

use std::num::NonZeroU8;

use crate::{
    AttributeListId, BinaryOp, CallingConv, CastOp, DebugRecord, Flags, MdId, Ordering, Predicate, Releases, RmwOp,
    Span, TailKind, TypeId, releases_in,
};

/// A power of two, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Align(NonZeroU8);

impl Align {
    pub const ONE: Align = Align(NonZeroU8::MIN);

    /// None unless it is a power of two up to 2^32.
    pub fn from_bytes(bytes: u64) -> Option<Align> {
        Align::from_log2(bytes.trailing_zeros().into()).filter(|_| bytes.is_power_of_two())
    }

    #[inline]
    pub fn from_log2(log2: u64) -> Option<Align> {
        (log2 <= 32).then(|| Align(NonZeroU8::MIN.saturating_add(log2 as u8)))
    }

    #[inline]
    pub fn log2(self) -> u64 {
        u64::from(self.0.get() - 1)
    }

    /// Whether it is above the 2^29 bytes that older releases allow.
    #[inline]
    pub fn is_huge(self) -> bool {
        self.log2() > 29
    }

    #[inline]
    pub fn bytes(self) -> u64 {
        1 << self.log2()
    }
}

/// An index into [`Module::sync_scopes`](crate::Module::sync_scopes).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SyncScope(pub u8);

impl SyncScope {
    pub const SINGLE_THREAD: SyncScope = SyncScope(0);
    pub const SYSTEM: SyncScope = SyncScope(1);
}

/// How memory is accessed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub align: Option<Align>,
    pub volatile: bool,
    pub ordering: Ordering,
    pub scope: SyncScope,
}

impl Access {
    pub fn plain(align: Option<Align>) -> Access {
        Access { align, volatile: false, ordering: Ordering::NotAtomic, scope: SyncScope::SYSTEM }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, packed)]
pub struct CallInfo {
    pub function_type: TypeId,
    pub attributes: AttributeListId,
    pub convention: CallingConv,
    pub tail: Option<TailKind>,
}

impl CallInfo {
    pub fn plain(function_type: TypeId) -> CallInfo {
        CallInfo { function_type, attributes: AttributeListId::EMPTY, convention: CallingConv::C, tail: None }
    }
}

/// An operation, with everything about it that is no operand. Explicit types are set in every release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
// The variants with an explicit type are neighbours and have it at one offset, so it is read without a branch.
#[repr(u8)]
pub enum Op {
    /// `[]` or `[value]`
    Ret,
    /// `[target]` or `[condition, if true, if false]`
    Br,
    /// `[value, default, (case, target)...]`
    Switch,
    /// `[address, target...]`
    IndirectBr,
    /// `[]`
    Unreachable,
    /// `[]`
    Unwind,
    /// `[exception]`
    Resume,
    /// `[pad]` or `[pad, unwind target]`
    CleanupRet,
    /// `[pad, target]`
    CatchRet,
    /// `[parent, handler...]`, and last the unwind target if it `unwinds` to one
    CatchSwitch { unwinds: bool },
    /// `[callee, argument..., bundle..., normal target, unwind target]`
    Invoke(CallInfo),
    /// `[callee, argument..., bundle..., default target, indirect target...]`
    CallBr(CallInfo),
    /// `[callee, argument..., bundle...]`
    Call(CallInfo),
    /// `[pointer, index...]`
    Gep { source: TypeId },
    /// `[count]`
    Alloca { allocated: TypeId, align: Option<Align>, inalloca: bool, swifterror: bool },
    /// `[count]`
    Malloc { allocated: TypeId },
    /// `[parent, argument...]`
    CleanupPad,
    /// `[catchswitch, argument...]`
    CatchPad,
    /// `[clause...]`, after the personality if it names one. A clause of array type is a filter.
    LandingPad { cleanup: bool, personality: bool },
    /// `[(value, block)...]`
    Phi,
    /// `[value]`
    FNeg,
    /// `[value]`
    Freeze,
    /// `[value]`
    Cast(CastOp),
    /// `[left, right]`
    Binary(BinaryOp),
    /// `[left, right]`
    Cmp(Predicate),
    /// `[condition, if true, if false]`
    Select,
    /// `[vector, index]`
    ExtractElement,
    /// `[vector, element, index]`
    InsertElement,
    /// `[first, second, mask]`
    ShuffleVector,
    /// `[aggregate, index...]`, with indices from [`Value::index`](crate::Value::index)
    ExtractValue,
    /// `[aggregate, member, index...]`
    InsertValue,
    /// `[pointer]`
    Free,
    /// `[pointer]`
    Load(Access),
    /// `[value, pointer]`
    Store(Access),
    /// `[]`
    Fence { ordering: Ordering, scope: SyncScope },
    /// `[pointer, expected, new]`. Its type says whether it returns a pair.
    CmpXchg { access: Access, failure: Ordering, weak: bool },
    /// `[pointer, value]`
    AtomicRmw { op: RmwOp, access: Access, elementwise: bool },
    /// `[list]`
    VaArg,
    /// No instruction, but stored among them, ahead of the one that it is attached to. Operands are the intrinsic's:
    /// `[label]`, or `[location, variable, expression]` and for an assignment `[id, address, address expression]`.
    Debug(DebugRecord),
}

impl Op {
    #[inline]
    pub fn is_terminator(&self) -> bool {
        use Op::*;
        matches!(self, Ret | Br | Switch | IndirectBr | Unreachable | Unwind | Resume | CleanupRet | CatchRet)
            | matches!(self, CatchSwitch { .. } | Invoke(_) | CallBr(_))
    }

    /// Whether it must be the first instruction after its block's phis.
    #[inline]
    pub fn is_exception_pad(&self) -> bool {
        matches!(self, Op::LandingPad { .. } | Op::CatchSwitch { .. } | Op::CatchPad | Op::CleanupPad)
    }

    #[inline]
    pub fn may_use_metadata(&self) -> bool {
        matches!(self, Op::Debug(_) | Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) | Op::CatchPad | Op::CleanupPad)
    }

    #[inline]
    pub fn call(&self) -> Option<&CallInfo> {
        if let Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) = self { Some(call) } else { None }
    }

    #[inline]
    pub fn is_must_tail(&self) -> bool {
        self.call().is_some_and(|call| call.tail == Some(TailKind::MustTail))
    }

    #[inline]
    pub fn call_mut(&mut self) -> Option<&mut CallInfo> {
        if let Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) = self { Some(call) } else { None }
    }

    #[inline]
    pub fn access_mut(&mut self) -> Option<&mut Access> {
        match self {
            Op::Load(access) | Op::Store(access) | Op::CmpXchg { access, .. } | Op::AtomicRmw { access, .. } => {
                Some(access)
            }
            _ => None,
        }
    }

    /// The type that the operation names beside its result and operands.
    #[inline]
    pub fn explicit_type(&self) -> Option<TypeId> {
        match *self {
            Op::Gep { source: ty } | Op::Alloca { allocated: ty, .. } | Op::Malloc { allocated: ty } => Some(ty),
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => Some(call.function_type),
            _ => None,
        }
    }

    #[inline]
    pub fn explicit_type_mut(&mut self) -> Option<&mut TypeId> {
        match self {
            Op::Gep { source: ty } | Op::Alloca { allocated: ty, .. } | Op::Malloc { allocated: ty } => Some(ty),
            _ => self.call_mut().map(|call| &mut call.function_type),
        }
    }

    /// The releases whose bitcode has this operation as a constant expression.
    pub fn constant_releases(&self) -> Option<Releases> {
        use {BinaryOp::*, CastOp::*};
        Some(match self {
            Op::Cast(op @ (Trunc | PtrToInt | IntToPtr | BitCast | AddrSpaceCast | PtrToAddr)) => op.releases(),
            Op::Binary(Add | Sub | Xor) | Op::Gep { .. } => Releases::ALL,
            Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => Releases::ALL,
            Op::Binary(Mul) => releases_in!([..=V20]),
            Op::Binary(Shl) | Op::Cmp(_) => releases_in!([..=V18]),
            Op::Binary(And | Or | LShr | AShr) | Op::Cast(_) => releases_in!([..=V17]),
            Op::Select => releases_in!([..=V16]),
            Op::FNeg => releases_in!([V8..=V15]),
            Op::Binary(_) => releases_in!([..=V14]),
            _ => return None,
        })
    }

    pub fn keyword(&self) -> &'static str {
        match self {
            Op::Ret => "ret",
            Op::Br => "br",
            Op::Switch => "switch",
            Op::IndirectBr => "indirectbr",
            Op::Unreachable => "unreachable",
            Op::Unwind => "unwind",
            Op::Resume => "resume",
            Op::CleanupRet => "cleanupret",
            Op::CatchRet => "catchret",
            Op::CatchSwitch { .. } => "catchswitch",
            Op::Invoke(_) => "invoke",
            Op::CallBr(_) => "callbr",
            Op::Call(_) => "call",
            Op::CleanupPad => "cleanuppad",
            Op::CatchPad => "catchpad",
            Op::LandingPad { .. } => "landingpad",
            Op::Phi => "phi",
            Op::FNeg => "fneg",
            Op::Freeze => "freeze",
            Op::Cast(op) => op.keyword(),
            Op::Binary(op) => op.keyword(),
            Op::Cmp(predicate) if predicate.is_float() => "fcmp",
            Op::Cmp(_) => "icmp",
            Op::Select => "select",
            Op::ExtractElement => "extractelement",
            Op::InsertElement => "insertelement",
            Op::ShuffleVector => "shufflevector",
            Op::ExtractValue => "extractvalue",
            Op::InsertValue => "insertvalue",
            Op::Gep { .. } => "getelementptr",
            Op::Alloca { .. } => "alloca",
            Op::Malloc { .. } => "malloc",
            Op::Free => "free",
            Op::Load(_) => "load",
            Op::Store(_) => "store",
            Op::Fence { .. } => "fence",
            Op::CmpXchg { .. } => "cmpxchg",
            Op::AtomicRmw { .. } => "atomicrmw",
            Op::VaArg => "va_arg",
            Op::Debug(record) => record.keyword(),
        }
    }
}

/// An instruction. Its operands, attachments and name are in its [`Body`](crate::Body).
#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    pub ty: TypeId,
    pub flags: Flags,
    /// The `!dbg` attachment: a [`NodeKind::Location`](crate::NodeKind::Location), which need not be unique.
    /// Before 3.6 that stands for a tuple of line, column, scope and inlining site; 2.7 may have any tuple here.
    pub location: Option<MdId>,
    pub(crate) operands: Span,
    pub(crate) attachment_count: u16,
    pub(crate) first_attachment: u32,
}

// Most passes wait for memory more than they compute.
const _: () = assert!(size_of::<Inst>() == 36);
