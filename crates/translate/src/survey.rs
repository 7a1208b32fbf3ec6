//! Which operations each function holds, so that a pass visits only those that concern it.

use std::ops::BitOr;

use llconv_ir::BinaryOp::{SDiv, SRem, UDiv, URem};
use llconv_ir::{Access, Body, CallInfo, CastOp, DebugRecord, GlobalId, Id, Module, Op, Ordering, TailKind};

/// A set of kinds of operation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ops(u64);

macro_rules! kinds {
    ($($name:ident $pattern:pat,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit {
            $($name,)*
        }

        impl Ops {
            $(pub const $name: Ops = Ops(1 << Bit::$name as u32);)*

            #[inline(always)]
            fn kind_of(op: &Op) -> Ops {
                match op {
                    $($pattern => Ops::$name,)*
                }
            }
        }
    };
}

kinds! {
    RET Op::Ret,
    BR Op::Br,
    SWITCH Op::Switch,
    INDIRECT_BR Op::IndirectBr,
    UNREACHABLE Op::Unreachable,
    UNWIND Op::Unwind,
    RESUME Op::Resume,
    FUNCLET Op::CleanupRet | Op::CatchRet | Op::CatchSwitch { .. } | Op::CleanupPad | Op::CatchPad,
    INVOKE Op::Invoke(_),
    CALL_BR Op::CallBr(_),
    CALL Op::Call(_),
    LANDING_PAD Op::LandingPad { .. },
    PHI Op::Phi,
    FNEG Op::FNeg,
    FREEZE Op::Freeze,
    BITCAST Op::Cast(CastOp::BitCast),
    ADDRSPACE_CAST Op::Cast(CastOp::AddrSpaceCast),
    PTR_TO_ADDR Op::Cast(CastOp::PtrToAddr),
    OTHER_CAST Op::Cast(_),
    BINARY Op::Binary(_),
    CMP Op::Cmp(_),
    SELECT Op::Select,
    ELEMENT Op::ExtractElement | Op::InsertElement,
    SHUFFLE Op::ShuffleVector,
    MEMBER Op::ExtractValue | Op::InsertValue,
    GEP Op::Gep { .. },
    ALLOCA Op::Alloca { .. },
    MALLOC_OR_FREE Op::Malloc { .. } | Op::Free,
    LOAD Op::Load(Access { ordering: Ordering::NotAtomic, .. }),
    STORE Op::Store(Access { ordering: Ordering::NotAtomic, .. }),
    ATOMIC_LOAD_OR_STORE Op::Load(_) | Op::Store(_),
    FENCE Op::Fence { .. },
    CMPXCHG Op::CmpXchg { .. },
    ATOMIC_RMW Op::AtomicRmw { .. },
    VA_ARG Op::VaArg,
    DEBUG_VALUE Op::Debug(DebugRecord::Value),
    DEBUG_DECLARE Op::Debug(DebugRecord::Declare),
    DEBUG_ASSIGN Op::Debug(DebugRecord::Assign),
    DEBUG_LABEL Op::Debug(DebugRecord::Label),
    DEBUG_DECLARE_VALUE Op::Debug(DebugRecord::DeclareValue),
}

impl Ops {
    pub const ALL: Ops = Ops(u64::MAX);
    pub const ANY_CALL: Ops = Ops(Ops::CALL.0 | Ops::INVOKE.0 | Ops::CALL_BR.0);
    pub const DEBUG: Ops = Ops(Ops::DEBUG_VALUE.0
        | Ops::DEBUG_DECLARE.0
        | Ops::DEBUG_ASSIGN.0
        | Ops::DEBUG_LABEL.0
        | Ops::DEBUG_DECLARE_VALUE.0);
    pub const ANY_CAST: Ops = Ops(Ops::BITCAST.0 | Ops::ADDRSPACE_CAST.0 | Ops::PTR_TO_ADDR.0 | Ops::OTHER_CAST.0);
    pub const ANY_ATOMIC: Ops = Ops(Ops::ATOMIC_LOAD_OR_STORE.0 | Ops::FENCE.0 | Ops::CMPXCHG.0 | Ops::ATOMIC_RMW.0);

    /// Beside its kind, any access or `alloca` whose alignment is missing, or too high for some releases.
    pub const ODDLY_ALIGNED: Ops = Ops(1 << 63);

    /// Beside its kind, a call that is marked `musttail` or `notail`.
    pub const BINDING_TAIL: Ops = Ops(1 << 62);

    /// Beside its kind, a division or remainder of integers.
    pub const DIVISION: Ops = Ops(1 << 61);

    /// Beside its kind, `fptosi` or `fptoui`.
    pub const FLOAT_TO_INT: Ops = Ops(1 << 60);

    #[inline]
    pub fn of(op: &Op) -> Ops {
        let is_odd = match *op {
            Op::Call(CallInfo { tail: Some(TailKind::MustTail | TailKind::NoTail), .. }) => {
                return Ops::CALL | Ops::BINDING_TAIL;
            }
            Op::Binary(SDiv | UDiv | SRem | URem) => return Ops::BINARY | Ops::DIVISION,
            Op::Cast(CastOp::FpToSi | CastOp::FpToUi) => return Ops::OTHER_CAST | Ops::FLOAT_TO_INT,
            Op::Alloca { align, .. } => align.is_none(),
            Op::Load(access) | Op::Store(access) | Op::CmpXchg { access, .. } | Op::AtomicRmw { access, .. } => {
                access.align.is_none_or(|align| align.is_huge())
            }
            _ => false,
        };
        Ops::kind_of(op) | if is_odd { Ops::ODDLY_ALIGNED } else { Ops::default() }
    }

    /// All that an operation of this variant may be. That takes no branch.
    #[inline(always)]
    pub(crate) fn at_most(op: &Op) -> Ops {
        const ACCESS: u64 = Ops::ATOMIC_LOAD_OR_STORE.0 | Ops::ODDLY_ALIGNED.0;
        match op {
            Op::Call(_) => const { Ops(Ops::CALL.0 | Ops::BINDING_TAIL.0) },
            Op::Binary(_) => const { Ops(Ops::BINARY.0 | Ops::DIVISION.0) },
            Op::Cast(_) => const { Ops(Ops::ANY_CAST.0 | Ops::FLOAT_TO_INT.0) },
            Op::Debug(_) => Ops::DEBUG,
            Op::Load(_) => const { Ops(Ops::LOAD.0 | ACCESS) },
            Op::Store(_) => const { Ops(Ops::STORE.0 | ACCESS) },
            Op::Alloca { .. } | Op::CmpXchg { .. } | Op::AtomicRmw { .. } => Ops::kind_of(op) | Ops::ODDLY_ALIGNED,
            _ => Ops::kind_of(op),
        }
    }

    #[inline]
    pub fn intersects(self, other: Ops) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Ops {
    type Output = Ops;

    #[inline]
    fn bitor(self, other: Ops) -> Ops {
        Ops(self.0 | other.0)
    }
}

/// For each function, its operations and how many of its instructions have been looked at.
/// It may list too much. It notices new instructions, but must be told of an operation that is changed in place.
#[derive(Default)]
pub(crate) struct Survey {
    entries: Vec<(Ops, usize)>,
    /// That of the globals when they were last looked at. Most passes change nothing.
    version: Option<u64>,
}

impl Survey {
    pub(crate) fn functions_with(&mut self, module: &Module, wanted: Ops) -> Vec<GlobalId> {
        let version = Some(module.globals.version());
        if self.version != version {
            self.catch_up(module);
            self.version = version;
        }
        let is_noted = |(id, body): (GlobalId, &Body)| {
            let ops = self.entries[id.index()].0;
            body.instructions().all(|id| ops | Ops::of(&body[id].op) == ops)
        };
        debug_assert!(module.globals.bodies().all(is_noted), "a change went unnoticed");
        module.globals.defined().iter().copied().filter(|id| self.entries[id.index()].0.intersects(wanted)).collect()
    }

    fn catch_up(&mut self, module: &Module) {
        if self.entries.is_empty() {
            return self.look_at_all(module);
        }
        self.entries.resize(module.globals.count(), Default::default());
        for (id, body) in module.globals.bodies() {
            let (ops, seen) = &mut self.entries[id.index()];
            (*ops, *seen) = (*ops | ops_from(body, *seen), body.insts.len());
        }
    }

    fn look_at_all(&mut self, module: &Module) {
        self.entries.resize(module.globals.count(), Default::default());
        let look = |&(id, body): &(GlobalId, &Body)| (id, (ops_from(body, 0), body.insts.len()));
        let runs = module.map_bodies(module.globals.defined(), |run| run.iter().map(look).collect::<Vec<_>>());
        runs.into_iter().flatten().for_each(|(id, entry)| self.entries[id.index()] = entry);
    }

    pub(crate) fn add(&mut self, function: GlobalId, added: Ops) {
        self.entries.get_mut(function.index()).into_iter().for_each(|(ops, _)| *ops = *ops | added);
    }

    pub(crate) fn remove(&mut self, gone: Ops) {
        self.entries.iter_mut().for_each(|(ops, _)| ops.0 &= !gone.0);
    }

    pub(crate) fn forget(&mut self, function: GlobalId) {
        self.version = None;
        self.entries.get_mut(function.index()).into_iter().for_each(|entry| *entry = Default::default());
    }
}

fn ops_from(body: &Body, first: usize) -> Ops {
    body.insts.values().iter().skip(first).fold(Ops::default(), |ops, inst| ops | Ops::of(&inst.op))
}
