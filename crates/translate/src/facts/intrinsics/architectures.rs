//! Intrinsics of one architecture that gave way to generic ones or to instructions, or that NVVM renamed.

use llconv_ir::{CastOp, RmwOp};

use Equivalent::*;

#[derive(Clone, Copy)]
pub(crate) enum Equivalent {
    /// Another intrinsic with the same arguments.
    Intrinsic(&'static str),
    /// A generic one that also takes `i1 false`, and may have a wider result.
    WithFalse(&'static str),
    /// A cast of as many leading lanes as the result has.
    Cast(CastOp),
    UnalignedStore,
    /// The same intrinsic with the 64-bit mask of lanes that it first had.
    WideMask,
    Ballot,
    Atomic(RmwOp),
    /// The intrinsic that takes the number of the barrier, which is 0 if there is no argument.
    NewBarrier(&'static str),
    /// The old intrinsic for barrier 0, and the one for any other.
    OldBarrier(&'static str, Option<&'static str>),
    /// Another intrinsic, whose name goes on with `.f` or `.d`.
    ByFloat(&'static str),
}

/// The beginnings of names, and the rows for what follows them. A final `*` stands for any text.
const FAMILIES: &[(&str, &[(&str, Equivalent)])] = &[
    ("x86.sse. x86.sse2. x86.ssse3. x86.sse41. x86.avx. x86.avx2.", X86),
    ("x86.", &[("ssse3.pabs.b.128 ssse3.pabs.w.128 ssse3.pabs.d.128 avx2.pabs.*", WithFalse("abs"))]),
    ("nvvm.", NVVM),
    ("amdgcn.", &[("icmp fcmp", WideMask), ("ballot", Ballot)]),
    ("arm.", &[("neon.vclz", WithFalse("ctlz"))]),
];

const X86: &[(&str, Equivalent)] = &[
    ("pmovsx*", Cast(CastOp::SExt)),
    ("pmovzx*", Cast(CastOp::ZExt)),
    ("storeu.*", UnalignedStore),
    ("pmaxs*", Intrinsic("smax")),
    ("pmaxu*", Intrinsic("umax")),
    ("pmins*", Intrinsic("smin")),
    ("pminu*", Intrinsic("umin")),
    ("padds.*", Intrinsic("sadd.sat")),
    ("paddus.*", Intrinsic("uadd.sat")),
    ("psubs.*", Intrinsic("ssub.sat")),
    ("psubus.*", Intrinsic("usub.sat")),
    ("sqrt.p*", Intrinsic("sqrt")),
];

const NVVM: &[(&str, Equivalent)] = &[
    ("clz.i clz.ll", WithFalse("ctlz")),
    ("bitcast.f2i bitcast.i2f bitcast.d2ll bitcast.ll2d", Cast(CastOp::BitCast)),
    ("atomic.load.add.f32 atomic.load.add.f64", Atomic(RmwOp::FAdd)),
    ("atomic.load.inc.32", Atomic(RmwOp::UIncWrap)),
    ("atomic.load.dec.32", Atomic(RmwOp::UDecWrap)),
    ("barrier0 barrier.n bar.sync", NewBarrier("nvvm.barrier.cta.sync.aligned.all")),
    ("barrier", Intrinsic("nvvm.barrier.cta.sync.aligned.count")),
    ("barrier.sync", Intrinsic("nvvm.barrier.cta.sync.all")),
    ("barrier.sync.cnt", Intrinsic("nvvm.barrier.cta.sync.count")),
    ("barrier.cta.sync.aligned.all", OldBarrier("nvvm.barrier0", Some("nvvm.bar.sync"))),
    ("barrier.cta.sync.aligned.count", Intrinsic("nvvm.barrier")),
    ("barrier.cta.sync.all", Intrinsic("nvvm.barrier.sync")),
    ("barrier.cta.sync.count", Intrinsic("nvvm.barrier.sync.cnt")),
    ("barrier.cta.red.and.aligned.all", OldBarrier("nvvm.barrier0.and", None)),
    ("barrier.cta.red.or.aligned.all", OldBarrier("nvvm.barrier0.or", None)),
    ("barrier.cta.red.popc.aligned.all", OldBarrier("nvvm.barrier0.popc", None)),
    ("fabs.f fabs.d", Intrinsic("nvvm.fabs")),
    ("fabs.ftz.f", Intrinsic("nvvm.fabs.ftz")),
    ("ex2.approx.f ex2.approx.d", Intrinsic("nvvm.ex2.approx")),
    ("ex2.approx.ftz.f", Intrinsic("nvvm.ex2.approx.ftz")),
    ("fabs", ByFloat("nvvm.fabs")),
    ("fabs.ftz", ByFloat("nvvm.fabs.ftz")),
    ("ex2.approx", ByFloat("nvvm.ex2.approx")),
    ("ex2.approx.ftz", ByFloat("nvvm.ex2.approx.ftz")),
];

pub(crate) fn equivalent(name: &str) -> Option<Equivalent> {
    FAMILIES.iter().find_map(|(starts, rows)| {
        let rest = starts.split(' ').find_map(|start| name.strip_prefix(start))?;
        rows.iter().find(|row| super::is_listed(row.0, rest)).map(|row| row.1)
    })
}
