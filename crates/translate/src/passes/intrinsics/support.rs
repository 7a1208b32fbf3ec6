//! Which intrinsics to expand though the target has them: those that it cannot compile, and those that the user names.

use llconv_ir::Release::{self, *};
use llconv_ir::{FloatKind, TypeId, Types};

use crate::Context;
use crate::profiles::Consumer;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Architecture {
    X86,
    Arm,
    /// With no C library.
    Gpu,
    Other,
}

pub(super) struct Support {
    source: Release,
    pub(super) target: Release,
    pub(super) architecture: Architecture,
    pub(super) consumer: &'static Consumer,
    pub(super) pointer_bits: u32,
    patterns: Vec<String>,
}

impl Support {
    pub(super) fn new(cx: &Context<'_>) -> Support {
        let architecture = match cx.architecture() {
            b"x86_64" | b"x86_64h" | b"amd64" | [b'i', _, b'8', b'6'] => Architecture::X86,
            b"nvptx" | b"nvptx64" | b"amdgcn" | b"r600" => Architecture::Gpu,
            name if name.starts_with(b"aarch64") || name.starts_with(b"arm64") => Architecture::Arm,
            _ => Architecture::Other,
        };
        Support {
            source: cx.source,
            target: cx.options.intrinsic_release(),

            architecture,
            consumer: cx.options.consumer(),
            pointer_bits: cx.layouts().data_layout.pointer_bits(0),
            patterns: cx.options.expand.clone(),
        }
    }

    /// Whether the user asked for this name, which lacks its `llvm.`.
    pub(super) fn is_named(&self, name: &str) -> bool {
        self.patterns.iter().any(|pattern| matches(pattern.strip_prefix("llvm.").unwrap_or(pattern), name))
    }

    pub(super) fn must_expand(&self, types: &Types, base: &str, result: TypeId, params: &[TypeId]) -> bool {
        let ty = params.first().copied().unwrap_or(result);
        self.is_named(base)
            || !(self.consumer.compiles_intrinsic)(types, base, ty)
            || self.target < self.source.min(self.compiles_since(types, base, ty, result))
    }

    /// The first release whose back end is known to compile the intrinsic rightly on operands of type `ty`.
    fn compiles_since(&self, types: &Types, base: &str, ty: TypeId, result: TypeId) -> Release {
        let (scalar, is_vector) = (types.scalar(ty), types.lanes(ty).is_some());
        let bits = types.number_bits(scalar).unwrap_or(0);
        let is_odd = !matches!(bits, 8 | 16 | 32 | 64);
        let is_common_float = matches!(types.float_kind(scalar), Some(FloatKind::Float | FloatKind::Double));
        match base {
            "minimum" | "maximum" => match self.architecture {
                Architecture::Arm if is_common_float => V8,
                Architecture::X86 if is_common_float => V17,
                _ => V20,
            },
            "vector.reduce.fminimum" | "vector.reduce.fmaximum" => V20,
            "minimumnum" | "maximumnum" => V22,
            "vector.insert" | "vector.extract" => V20,
            "canonicalize" if self.architecture != Architecture::Gpu => V22,
            "masked.load" | "masked.store" | "masked.gather" | "masked.scatter" => V5,
            "masked.expandload" | "masked.compressstore" => V9,
            // They call `__muloti4` and `__mulodi4`, which libgcc lacks.
            "smul.with.overflow" | "umul.with.overflow" if bits > self.pointer_bits => V14,
            "smul.with.overflow" | "umul.with.overflow" if is_odd || is_vector => V12,
            "fshl" | "fshr" | "sadd.sat" | "uadd.sat" | "ssub.sat" | "usub.sat" if is_odd || is_vector => V12,
            "sshl.sat" | "ushl.sat" if is_odd || is_vector => V16,
            "bitreverse" => V4,
            "sqrt" => V5,
            "bswap" | "ctpop" | "ctlz" | "cttz" if is_vector => V3_8,
            "fptosi.sat" | "fptoui.sat" if is_vector || !is_common_float => V15,
            "lrint" | "llrint" | "lround" | "llround" if types.lanes(result).is_some() || bits == 16 => V20,
            "ldexp" | "frexp" if is_vector || !is_common_float => V20,
            "ptrmask" => V12,
            "experimental.vector.extract.last.active" => V22,
            "get.active.lane.mask" => V12,
            "experimental.cttz.elts" => V19,
            "memcpy.inline" | "memset.inline" => V19,
            "experimental.memset.pattern" => V21,
            _ if base.contains("interleave") && !base.ends_with('2') => Release::LATEST,
            _ if base.contains("mul.fix") || base.contains("div.fix") => V12,
            _ if base.starts_with("vp.")
                && types.lanes(ty).or(types.lanes(result)).is_none_or(|lanes| !lanes.scalable) =>
            {
                Release::LATEST
            }
            _ => Release::OLDEST,
        }
    }
}

/// `*` stands for any text. A pattern also matches the names that go on after it with a dot.
fn matches(pattern: &str, base: &str) -> bool {
    let pattern = pattern.strip_suffix(".*").unwrap_or(pattern);
    let mut parts = pattern.split('*');
    let rest = base.strip_prefix(parts.next().unwrap_or_default());
    let Some(last) = parts.next_back() else {
        return rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    };
    rest.and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some_and(|rest| rest.ends_with(last))
}
