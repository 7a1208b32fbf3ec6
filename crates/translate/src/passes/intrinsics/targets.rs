//! Intrinsics of one architecture that gave way to generic ones or to instructions, or that NVVM renamed.

use llconv_ir::{Access, Align, CastOp, Op, Ordering, Predicate, Release, RmwOp, TypeId, Value, intrinsics};

use super::lowering::Lowering;

#[derive(Clone, Copy)]
enum Equivalent {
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

fn equivalent(name: &str) -> Option<Equivalent> {
    let (architecture, rest) = name.split_once('.')?;
    match architecture {
        "x86" => of_x86(rest),
        "nvvm" => of_nvvm(rest),
        "amdgcn" if matches!(rest, "icmp" | "fcmp") => Some(Equivalent::WideMask),
        "amdgcn" if rest == "ballot" => Some(Equivalent::Ballot),
        "arm" if rest == "neon.vclz" => Some(Equivalent::WithFalse("ctlz")),
        _ => None,
    }
}

fn of_x86(name: &str) -> Option<Equivalent> {
    use Equivalent::*;
    let (extension, operation) = name.split_once('.')?;
    if !matches!(extension, "sse" | "sse2" | "ssse3" | "sse41" | "avx" | "avx2") {
        return None;
    }
    let starts = |prefix: &str| operation.starts_with(prefix);
    #[rustfmt::skip]
    let generic = [
        ("pmaxs", "smax"), ("pmaxu", "umax"), ("pmins", "smin"), ("pminu", "umin"), ("padds.", "sadd.sat"), ("paddus.", "uadd.sat"),
        ("psubs.", "ssub.sat"), ("psubus.", "usub.sat"), ("sqrt.p", "sqrt"),
    ];
    Some(match operation {
        _ if starts("pmovsx") => Cast(CastOp::SExt),
        _ if starts("pmovzx") => Cast(CastOp::ZExt),
        _ if starts("storeu.") => UnalignedStore,
        _ if starts("pabs.") && (extension == "avx2" || operation.ends_with(".128")) => WithFalse("abs"),
        _ => Intrinsic(generic.iter().find(|row| starts(row.0))?.1),
    })
}

fn of_nvvm(name: &str) -> Option<Equivalent> {
    use Equivalent::*;
    Some(match name {
        "clz.i" | "clz.ll" => WithFalse("ctlz"),
        "bitcast.f2i" | "bitcast.i2f" | "bitcast.d2ll" | "bitcast.ll2d" => Cast(CastOp::BitCast),
        "atomic.load.add.f32" | "atomic.load.add.f64" => Atomic(RmwOp::FAdd),
        "atomic.load.inc.32" => Atomic(RmwOp::UIncWrap),
        "atomic.load.dec.32" => Atomic(RmwOp::UDecWrap),
        "barrier0" | "barrier.n" | "bar.sync" => NewBarrier("nvvm.barrier.cta.sync.aligned.all"),
        "barrier" => Intrinsic("nvvm.barrier.cta.sync.aligned.count"),
        "barrier.sync" => Intrinsic("nvvm.barrier.cta.sync.all"),
        "barrier.sync.cnt" => Intrinsic("nvvm.barrier.cta.sync.count"),
        "barrier.cta.sync.aligned.all" => OldBarrier("nvvm.barrier0", Some("nvvm.bar.sync")),
        "barrier.cta.sync.aligned.count" => Intrinsic("nvvm.barrier"),
        "barrier.cta.sync.all" => Intrinsic("nvvm.barrier.sync"),
        "barrier.cta.sync.count" => Intrinsic("nvvm.barrier.sync.cnt"),
        "barrier.cta.red.and.aligned.all" => OldBarrier("nvvm.barrier0.and", None),
        "barrier.cta.red.or.aligned.all" => OldBarrier("nvvm.barrier0.or", None),
        "barrier.cta.red.popc.aligned.all" => OldBarrier("nvvm.barrier0.popc", None),
        "fabs.f" | "fabs.d" => Intrinsic("nvvm.fabs"),
        "fabs.ftz.f" => Intrinsic("nvvm.fabs.ftz"),
        "ex2.approx.f" | "ex2.approx.d" => Intrinsic("nvvm.ex2.approx"),
        "ex2.approx.ftz.f" => Intrinsic("nvvm.ex2.approx.ftz"),
        "fabs" => ByFloat("nvvm.fabs"),
        "fabs.ftz" => ByFloat("nvvm.fabs.ftz"),
        "ex2.approx" => ByFloat("nvvm.ex2.approx"),
        "ex2.approx.ftz" => ByFloat("nvvm.ex2.approx.ftz"),
        _ => return None,
    })
}

pub(super) fn has_expansion(name: &str, target: Release) -> bool {
    let exists = |name: &str| {
        !name.starts_with("nvvm.") && !name.starts_with("amdgcn.")
            || intrinsics::by_base_name(&format!("llvm.{name}"), target).is_some()
    };
    match equivalent(super::history::newest_name(name)) {
        Some(Equivalent::Intrinsic(other) | Equivalent::NewBarrier(other) | Equivalent::OldBarrier(other, _)) => {
            exists(other)
        }
        Some(Equivalent::WideMask | Equivalent::Ballot) => exists("amdgcn.icmp"),
        other => other.is_some(),
    }
}

impl Lowering<'_, '_> {
    pub(super) fn of_target(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        match (equivalent(name)?, arguments) {
            (Equivalent::Intrinsic(other), _) if other.starts_with("nvvm.") => self.native(other, ty, arguments),
            (Equivalent::Intrinsic(other), _) => self.intrinsic(other, ty, arguments),
            (Equivalent::WithFalse(other), &[x]) => {
                let no = self.module.zero(TypeId::I1);
                self.like_first(other, &[x, no]).map(|result| self.resize(result, ty, false))
            }
            (Equivalent::Cast(op), &[x]) => {
                let count = self.lane_count(ty).filter(|&count| Some(count) != self.lane_count(self.type_of(x)));
                let source = self.type_of(x);
                let unused = self.module.constants_mut().leaf(source, llconv_ir::ConstantKind::Poison);
                let leading = count.map_or(x, |count| self.shuffle(x, unused, 0..count));
                Some(self.cast(op, leading, ty))
            }
            (Equivalent::UnalignedStore, &[pointer, x]) => {
                Some(self.store(x, pointer, Access::plain(Some(Align::ONE))).into())
            }
            (Equivalent::WideMask, _) => {
                self.native(name, TypeId::I64, arguments).map(|mask| self.resize(mask, ty, false))
            }
            (Equivalent::Ballot, &[vote]) => {
                let vote = self.resize(vote, TypeId::I32, false);
                let [zero, differs] = [0, Predicate::Ne.code() as i64].map(|number| self.int_like(vote, number));
                self.intrinsic("amdgcn.icmp", ty, &[vote, zero, differs])
            }
            (Equivalent::Atomic(op), &[pointer, x]) => {
                let access = Access {
                    ordering: Ordering::SeqCst,
                    ..Access::plain(Align::from_bytes((self.bits(ty) / 8).into()))
                };
                Some(self.emit(Op::AtomicRmw { op, access, elementwise: false }, ty, &[pointer, x]).into())
            }
            (Equivalent::NewBarrier(other), _) => {
                let barrier = arguments.first().copied().unwrap_or_else(|| self.module.zero(TypeId::I32));
                self.native(other, ty, &[barrier])
            }
            (Equivalent::OldBarrier(first, _), &[barrier]) if self.module.is_zero(barrier) => {
                self.native(first, ty, &[])
            }
            (Equivalent::OldBarrier(_, Some(any)), _) => self.native(any, ty, arguments),
            (Equivalent::OldBarrier(first, None), &[barrier, vote]) if self.module.is_zero(barrier) => {
                let vote = self.resize(vote, TypeId::I32, false);
                let result = self.native(first, TypeId::I32, &[vote])?;
                Some(if ty == TypeId::I1 { self.cmp_with(Predicate::Ne, result, 0) } else { result })
            }
            (Equivalent::ByFloat(stem), _) => {
                self.native(&format!("{stem}.{}", if ty == TypeId::DOUBLE { 'd' } else { 'f' }), ty, arguments)
            }
            _ => None,
        }
    }
}
