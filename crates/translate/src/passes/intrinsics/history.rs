//! How the names and arguments of intrinsics changed. Names here lack their `llvm.`.

use llconv_ir::Release::{self, *};
use llconv_ir::intrinsics::{self, Intrinsic};
use llconv_ir::{
    AppendOnly, Attribute, AttributeKind, AttributeList, Builder, InstId, Module, Payload, Place, TypeId, Value,
};
use smallvec::SmallVec;

/// Old and new names of the same operation.
const RENAMED: &[(&str, &str)] = &[
    ("flt.rounds", "get.rounding"),
    ("invariant.group.barrier", "launder.invariant.group"),
    ("experimental.stepvector", "stepvector"),
    ("experimental.vector.extract", "vector.extract"),
    ("experimental.vector.insert", "vector.insert"),
    ("experimental.vector.reverse", "vector.reverse"),
    ("experimental.vector.splice", "vector.splice"),
    ("experimental.vector.interleave2", "vector.interleave2"),
    ("experimental.vector.deinterleave2", "vector.deinterleave2"),
    ("experimental.vector.partial.reduce.add", "vector.partial.reduce.add"),
    ("experimental.patchpoint.i64", "experimental.patchpoint"),
    ("x86.seh.recoverfp", "eh.recoverfp"),
    ("cuda.syncthreads", "nvvm.barrier0"),
    ("wasm.rethrow.in.catch", "wasm.rethrow"),
];

/// Old names that mean no more than the new ones, which do not go back.
const SUPERSEDED: &[(&str, &str)] = &[
    ("experimental.vector.reduce.add", "vector.reduce.add"),
    ("experimental.vector.reduce.mul", "vector.reduce.mul"),
    ("experimental.vector.reduce.and", "vector.reduce.and"),
    ("experimental.vector.reduce.or", "vector.reduce.or"),
    ("experimental.vector.reduce.xor", "vector.reduce.xor"),
    ("experimental.vector.reduce.smax", "vector.reduce.smax"),
    ("experimental.vector.reduce.smin", "vector.reduce.smin"),
    ("experimental.vector.reduce.umax", "vector.reduce.umax"),
    ("experimental.vector.reduce.umin", "vector.reduce.umin"),
    ("experimental.vector.reduce.fmax", "vector.reduce.fmax"),
    ("experimental.vector.reduce.fmin", "vector.reduce.fmin"),
    ("experimental.vector.reduce.v2.fadd", "vector.reduce.fadd"),
    ("experimental.vector.reduce.v2.fmul", "vector.reduce.fmul"),
    ("experimental.gc.result.int", "experimental.gc.result"),
    ("experimental.gc.result.ptr", "experimental.gc.result"),
    ("experimental.gc.result.float", "experimental.gc.result"),
    ("arm.thread.pointer", "thread.pointer"),
    ("aarch64.thread.pointer", "thread.pointer"),
    ("arm.rbit", "bitreverse"),
    ("aarch64.rbit", "bitreverse"),
    ("aarch64.neon.rbit", "bitreverse"),
    ("aarch64.neon.frintn", "roundeven"),
    ("arm.neon.vcnt", "ctpop"),
    ("arm.neon.vqadds", "sadd.sat"),
    ("arm.neon.vqaddu", "uadd.sat"),
    ("arm.neon.vqsubs", "ssub.sat"),
    ("arm.neon.vqsubu", "usub.sat"),
    ("arm.neon.vrinta", "round"),
    ("arm.neon.vrintm", "floor"),
    ("arm.neon.vrintn", "roundeven"),
    ("arm.neon.vrintp", "ceil"),
    ("arm.neon.vrintx", "rint"),
    ("arm.neon.vrintz", "trunc"),
    ("amdgcn.ldexp", "ldexp"),
    ("nvvm.brev32", "bitreverse"),
    ("nvvm.brev64", "bitreverse"),
    ("nvvm.popc.i", "ctpop"),
];

#[derive(Clone, Copy)]
enum Change {
    /// An argument, with the value that earlier calls stand for.
    Added(usize, TypeId, i64),
    /// An alignment, which became an attribute of these pointers.
    Alignment(usize, &'static [usize]),
    /// The size of a lifetime marker's object.
    Size,
}

const LAST: usize = usize::MAX;

#[rustfmt::skip]
const NEON_ACCESSES: &[&str] = &[
    "arm.neon.vld1", "arm.neon.vld2", "arm.neon.vld3", "arm.neon.vld4", "arm.neon.vld2lane", "arm.neon.vld3lane", "arm.neon.vld4lane",
    "arm.neon.vst1", "arm.neon.vst2", "arm.neon.vst3", "arm.neon.vst4", "arm.neon.vst2lane", "arm.neon.vst3lane", "arm.neon.vst4lane",
];

/// In the order of their releases.
const CHANGES: &[(&[&str], Release, Change)] = &[
    (&["memcpy", "memmove", "memset"], V2_8, Change::Added(4, TypeId::I1, 0)),
    (NEON_ACCESSES, V2_8, Change::Added(LAST, TypeId::I32, 1)),
    (&["prefetch"], V3_0, Change::Added(3, TypeId::I32, 1)),
    (&["ctlz", "cttz"], V3_1, Change::Added(1, TypeId::I1, 0)),
    (&["objectsize"], V5, Change::Added(2, TypeId::I1, 0)),
    (&["memcpy", "memmove"], V7, Change::Alignment(3, &[0, 1])),
    (&["memset"], V7, Change::Alignment(3, &[0])),
    (&["objectsize"], V9, Change::Added(3, TypeId::I1, 0)),
    (&["var.annotation", "ptr.annotation"], V12, Change::Added(4, TypeId::PTR, 0)),
    (&["coro.end"], V18, Change::Added(2, TypeId::TOKEN, 0)),
    (&["lifetime.start", "lifetime.end"], V22, Change::Size),
    (&["masked.load", "masked.gather"], V22, Change::Alignment(1, &[0])),
    (&["masked.store", "masked.scatter"], V22, Change::Alignment(2, &[1])),
];

/// The arguments of a call, with its attributes.
#[derive(Clone)]
pub(super) struct Arguments {
    pub(super) values: SmallVec<[Value; 8]>,
    pub(super) attributes: AttributeList,
}

impl Arguments {
    pub(super) fn plain(values: impl IntoIterator<Item = Value>) -> Arguments {
        Arguments { values: values.into_iter().collect(), attributes: AttributeList::default() }
    }

    pub(super) fn of_call(b: &Builder<'_>, id: InstId) -> Option<Arguments> {
        let values = b.body.call_parts(id, &b.module.types)?.arguments.into();
        Some(Arguments { values, attributes: b.module.attributes[b.body[id].op.call()?.attributes].clone() })
    }

    pub(super) fn alignment(&self, module: &Module, position: usize) -> Option<u64> {
        match module.attributes.find(self.attributes.get(Place::Param(position)), AttributeKind::Align) {
            Some(&Payload::Int(bytes)) => Some(bytes),
            _ => None,
        }
    }

    fn set_alignment(&mut self, module: &mut AppendOnly, position: usize, bytes: Option<u64>) {
        let mut set = module.attributes[self.attributes.get(Place::Param(position))].to_vec();
        set.retain(|attribute| attribute.kind() != Some(AttributeKind::Align));
        set.extend(bytes.map(|bytes| Attribute::Known(AttributeKind::Align, Payload::Int(bytes))));
        self.attributes.set(Place::Param(position), module.attributes_mut().set(set));
    }

    fn insert(&mut self, position: usize, value: Value) {
        self.values.insert(position.min(self.values.len()), value);
        if position < self.attributes.params.len() {
            self.attributes.params.insert(position, Default::default());
        }
    }

    fn remove(&mut self, position: usize) -> Option<Value> {
        let position = if position == LAST { self.values.len().checked_sub(1)? } else { position };
        if position < self.attributes.params.len() {
            self.attributes.params.remove(position);
        }
        (position < self.values.len()).then(|| self.values.remove(position))
    }
}

pub(super) fn newest_name(base: &str) -> &str {
    RENAMED.iter().chain(SUPERSEDED).find(|row| row.0 == base).map_or(base, |row| row.1)
}

/// What `release` may call the intrinsic, the likeliest first.
pub(super) fn in_release(base: &str, release: Release) -> impl Iterator<Item = Intrinsic> {
    let older = RENAMED.iter().find(|row| row.1 == base).map(|row| row.0);
    let names = [Some(base), Some(newest_name(base)), older].into_iter().flatten();
    names.filter_map(move |name| intrinsics::by_base_name(&format!("llvm.{name}"), release))
}

/// The base name of a declaration, and the release whose signature it has: the source, or else the nearest that fits.
pub(super) fn identify(
    module: &Module,
    name: &[u8],
    ty: TypeId,
    source: Release,
    target: Release,
) -> Option<(&'static str, Release)> {
    let earlier = Release::ALL.iter().copied().rev().filter(|&release| release <= source);
    // Android's compilers wrote the bitcode of 2.7 with the intrinsics of their own day.
    let newest = if source < V3_0 && source != target { target.max(V3_2) } else { target };
    let later = Release::ALL.iter().copied().filter(|&release| source < release && release <= newest);
    earlier.chain(later).find_map(|release| {
        // Up to 6, LLVM's own upgrade took a name with no suffix.
        let intrinsic = intrinsics::lookup(name, release)
            .or_else(|| intrinsics::by_base_name(str::from_utf8(name).ok()?, release))?;
        let base = intrinsic.base_name().strip_prefix("llvm.").filter(|base| !base.starts_with("dbg."))?;
        intrinsic.overloads_ignoring_pointees(&module.types, ty).map(|_| (base, release))
    })
}

fn changes(base: &str, from: Release, to: Release) -> impl DoubleEndedIterator<Item = Change> {
    let lies_between = move |release: Release| from.min(to) < release && release <= from.max(to);
    CHANGES.iter().filter(move |row| lies_between(row.1) && row.0.contains(&base)).map(|row| row.2)
}

/// Whether going to `to` keeps the call's meaning. It does unless a volatile copy goes to 2.7, or a coroutine's results are lost.
pub(super) fn survives(module: &Module, base: &str, from: Release, to: Release, arguments: &Arguments) -> bool {
    let loses_last = to < from && changes(base, from, to).any(|change| matches!(change, Change::Added(..)));
    let last_matters = base.starts_with("mem") || base == "coro.end";
    !(loses_last && last_matters) || arguments.values.last().is_some_and(|&last| module.is_zero(last))
}

/// Turns the arguments of release `from` into those of `to`. Returns whether they differ.
pub(super) fn reshape(
    module: &mut AppendOnly,
    base: &str,
    from: Release,
    to: Release,
    arguments: &mut Arguments,
) -> bool {
    match from < to {
        true => changes(base, from, to).for_each(|change| apply(module, base, change, arguments)),
        false => changes(base, from, to).rev().for_each(|change| undo(module, change, arguments)),
    }
    changes(base, from, to).next().is_some()
}

fn apply(module: &mut AppendOnly, base: &str, change: Change, arguments: &mut Arguments) {
    if !base.starts_with("mem") {
        arguments.attributes = AttributeList::default();
    }
    match change {
        Change::Added(position, ty, number) => {
            let ty = if ty == TypeId::PTR { module.pointer_to(TypeId::I8, 0) } else { ty };
            let value = if number == 0 { module.zero(ty) } else { module.int(ty, number) };
            arguments.insert(position, value);
        }
        Change::Alignment(position, pointers) => {
            let bytes = arguments.remove(position).and_then(|value| module.as_u64(value));
            let bytes = bytes.filter(|bytes| bytes.is_power_of_two());
            pointers.iter().for_each(|&pointer| arguments.set_alignment(module, pointer, bytes));
        }
        Change::Size => _ = arguments.remove(0),
    }
}

fn undo(module: &mut AppendOnly, change: Change, arguments: &mut Arguments) {
    match change {
        Change::Added(position, ..) => _ = arguments.remove(position),
        Change::Alignment(position, pointers) => {
            let least = pointers.iter().map(|&pointer| arguments.alignment(module, pointer).unwrap_or(1)).min();
            pointers.iter().for_each(|&pointer| arguments.set_alignment(module, pointer, None));
            arguments.insert(position, module.int(TypeId::I32, least.unwrap_or(1).min(1 << 29) as i64));
        }
        Change::Size => arguments.insert(0, module.int(TypeId::I64, -1)),
    }
}
