//! Which intrinsics to expand though the target has them: those that it cannot compile or takes for something else,
//! and those that the user names.

use std::sync::OnceLock;

use llconv_ir::{Architecture, DataLayout, FloatKind, GlobalId, IdSet, Module, Release, Triple, TypeId, Types};

use crate::facts::back_ends::{BackEnd, BackEndFeature, emulates_small_float};
use crate::facts::float_environment::is_unheeded;
use crate::facts::intrinsics::{CRYPTOGRAPHY_ON_WORDS, IntrinsicFeature, is_listed};
use crate::options::is_among;
use crate::profiles::{Consumer, Upstream};
use crate::{Context, Profile, Route};

pub(super) struct Support {
    /// To the release whose intrinsics the output has.
    pub(super) route: Route,
    pub(super) triple: Triple,
    pub(super) layout: DataLayout,
    profile: Option<Profile>,
    back_end: BackEnd,
    /// The 16-bit floats that a later pass computes with, which it can only in instructions.
    emulated: Vec<FloatKind>,
    patterns: Vec<String>,
    /// The globals that are called. Found when first needed.
    callees: OnceLock<IdSet<GlobalId>>,
}

impl Support {
    /// As it was when this was first asked.
    pub(super) fn is_called(&self, module: &Module, id: GlobalId) -> bool {
        let all = || {
            let calls = module.globals.bodies().flat_map(|(_, body)| body.instructions().map(move |id| (body, id)));
            calls.filter_map(|(body, id)| body[id].op.call().and_then(|_| body.operands(id)[0].as_global())).collect()
        };
        self.callees.get_or_init(all).contains(&id)
    }

    pub(super) fn new(cx: &Context<'_>) -> Support {
        let (triple, layout) = (cx.triple(), cx.layouts().data_layout);
        let is_emulated = |&kind: &FloatKind| {
            cx.module.types.find(&llconv_ir::Type::Float(kind)).is_some()
                && (emulates_small_float(kind, cx.route(), &triple) || cx.options.consumer().lacks_float(kind))
        };
        Support {
            route: Route { target: cx.options.intrinsic_release(), ..cx.route() },
            triple,
            back_end: BackEnd::new(cx.route(), triple, layout.pointer_bits(0)),
            layout,
            profile: cx.options.profile,
            emulated: [FloatKind::Half, FloatKind::BFloat].into_iter().filter(is_emulated).collect(),
            patterns: cx.options.expand.clone(),
            callees: OnceLock::new(),
        }
    }

    pub(super) fn consumer(&self) -> &dyn Consumer {
        self.profile.as_ref().map_or(&Upstream, Profile::consumer)
    }

    pub(super) fn target(&self) -> Release {
        self.route.target
    }

    /// Whether the user asked for this name, which lacks its `llvm.`.
    pub(super) fn is_named(&self, name: &str) -> bool {
        is_among(&self.patterns, name)
    }

    /// Whether the target may be given the intrinsic on these types, if it has it.
    pub(super) fn accepts(&self, types: &Types, base: &str, result: TypeId, params: &[TypeId]) -> bool {
        let (first, all) = (params.first().copied().unwrap_or(result), || params.iter().copied().chain([result]));
        let is_emulated = |ty: TypeId| self.is_emulated(types, ty);
        // Only the back ends that have scalable vectors get them, and few expansions could help.
        let is_scalable = |ty: TypeId| types.lanes(ty).is_some_and(|lanes| lanes.scalable);
        let operation = match base.strip_prefix("experimental.constrained.") {
            Some("fptosi" | "fptoui" | "sitofp" | "uitofp") if self.target() < self.route.source => "convert",
            Some(plain) if self.target() < self.route.source => plain,
            _ => base,
        };
        let compiles = |ty: TypeId| self.back_end.compiles(types, operation, ty);
        // These two name `half` only as `i16`.
        let converts_emulated =
            base.ends_with(".fp16") && emulates_small_float(FloatKind::Half, self.route, &self.triple);
        let computes_emulated = converts_emulated || all().any(is_emulated);
        let is_unheeded = self.target() < self.route.source && is_unheeded(base, self.triple, self.target());
        !self.is_named(base)
            && !is_unheeded
            && self.consumer().compiles_intrinsic(types, base, first)
            && !computes_emulated
            && (all().any(is_scalable) || (compiles(first) && compiles(result)))
    }

    pub(super) fn is_emulated(&self, types: &Types, ty: TypeId) -> bool {
        types.float_kind(types.scalar(ty)).is_some_and(|kind| self.emulated.contains(&kind))
    }

    /// Whether the target's back end takes the intrinsic for a bare instruction, and the source's does better.
    pub(super) fn loses_precision(&self, base: &str, float: TypeId) -> bool {
        self.triple.architecture == Architecture::AmdGcn
            && self.route.loses(match (base, float) {
                ("sqrt", TypeId::FLOAT) => BackEndFeature::AmdgpuPreciseRoot,
                ("sqrt", TypeId::DOUBLE) | ("exp" | "exp2" | "log" | "log2" | "log10", TypeId::FLOAT) => {
                    BackEndFeature::AmdgpuPreciseFunctions
                }
                _ => return false,
            })
    }

    pub(super) fn changes_meaning(&self, types: &Types, base: &str, params: &[TypeId]) -> bool {
        match (base, params) {
            (_, &[ty]) if self.loses_precision(base, types.scalar(ty)) => true,
            ("sqrt", _) => self.route.loses(IntrinsicFeature::SqrtOfNegative),
            ("aarch64.neon.addp", &[vector, _]) => {
                self.route.gains(IntrinsicFeature::PairwiseFloatSum) && types.float_kind(types.scalar(vector)).is_some()
            }
            (_, &[TypeId::I32, ..]) if is_listed(CRYPTOGRAPHY_ON_WORDS, base) => {
                self.route.loses(IntrinsicFeature::CryptographyOnWords) && self.layout.pointer_bits(0) == 64
            }
            ("ldexp", &[_, exponent]) => {
                self.triple.is_x86()
                    && self.route.gains(BackEndFeature::X86UnsignedExponents)
                    && types.int_bits(types.scalar(exponent)) < Some(32)
            }
            ("get.active.lane.mask", _) => self.route.crosses(IntrinsicFeature::LaneMaskTakesCount),
            ("ptrmask", &[pointer, mask]) => {
                let bits = types.address_space(types.scalar(pointer)).map(|space| self.layout.pointer_bits(space));
                self.route.crosses(IntrinsicFeature::PointerMaskOfIndexWidth)
                    && bits != types.int_bits(types.scalar(mask))
            }
            _ => false,
        }
    }
}
