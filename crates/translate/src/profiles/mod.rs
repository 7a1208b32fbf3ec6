//! Consumers that demand more than their release does. Each is one file or folder, and no general pass names one.

mod android;
mod nvvm;
mod qir;
mod spir;

use llconv_ir::{FloatKind, GlobalId, Module, Release, TypeId, Types};

use crate::facts::consumers::{QIR_1, QIR_2, SPIR, android_release};
use crate::{Log, Pass, Pointers, Row};
use android::Android;
pub use nvvm::Libnvvm;
pub use qir::Qir;
use spir::Spir;

/// A consumer, as options name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    Nvvm(Libnvvm),
    /// With the API level.
    Android(u32),
    Spir,
    Qir(Qir),
}

/// All that general passes may ask about a consumer. Without an answer of its own it is like LLVM's tools.
pub(crate) trait Consumer: Sync {
    fn steps(&self) -> &'static Steps {
        &Steps::NONE
    }

    /// The data layout that it takes for this module, if it is particular.
    fn data_layout(&self, _module: &Module) -> Option<String> {
        None
    }

    /// The kind of pointers that it needs, where its release has both.
    fn pointers(&self) -> Option<Pointers> {
        None
    }

    /// The type, with pointees, that it gives a function which has opaque pointers so far.
    fn signature(&self, _module: &mut Module, _function: GlobalId) -> Option<TypeId> {
        None
    }

    /// It has this release's intrinsics, even if it reads older bitcode.
    fn oldest_intrinsics(&self) -> Release {
        Release::OLDEST
    }

    /// Whether it compiles an intrinsic of its release, named without `llvm.`, on operands of a type.
    fn compiles_intrinsic(&self, _types: &Types, _base: &str, _ty: TypeId) -> bool {
        true
    }

    /// Whether it has an intrinsic that its release lacks, just as the module declares it.
    fn adds_intrinsic(&self, _module: &Module, _declaration: GlobalId) -> bool {
        false
    }

    /// Whether it cannot be given a 16-bit float that its release has.
    fn lacks_float(&self, _kind: FloatKind) -> bool {
        false
    }

    /// What its library for mathematics puts before the C library's names, if it has one of its own.
    fn math_prefix(&self) -> Option<&'static str> {
        None
    }

    /// Told of each call to the C library that an expansion makes.
    fn note_library_call(&self, _log: &mut Log, _name: &str) {}

    /// Whether it knows all of `!nvvm.annotations`, whatever its release does.
    fn reads_every_annotation(&self) -> bool {
        false
    }
}

/// The passes of a consumer's own, by their places in `passes::ALL`.
pub(crate) struct Steps {
    first: &'static [Pass],
    before_intrinsics: &'static [Pass],
    after_intrinsics: &'static [Pass],
    last: &'static [Pass],
    /// Those that it reports from an answer, and not from a pass.
    rules: &'static [&'static Row],
}

impl Steps {
    const NONE: Steps = Steps { first: &[], before_intrinsics: &[], after_intrinsics: &[], last: &[], rules: &[] };
}

/// LLVM's own tools.
pub(crate) struct Upstream;

impl Consumer for Upstream {}

impl Profile {
    /// The release whose IR it reads.
    pub fn release(self) -> Release {
        match self {
            Profile::Nvvm(library) => library.release(),
            Profile::Android(api) => android_release(api),
            Profile::Spir => SPIR,
            Profile::Qir(Qir::One) => QIR_1,
            Profile::Qir(Qir::Two) => QIR_2,
        }
    }

    pub(crate) fn consumer(&self) -> &dyn Consumer {
        match self {
            Profile::Nvvm(library) => library,
            Profile::Android(_) => &Android,
            Profile::Spir => &Spir,
            Profile::Qir(version) => version,
        }
    }

    /// As messages name it.
    pub(crate) fn name(self) -> String {
        match self {
            Profile::Nvvm(library) => library.to_string(),
            Profile::Android(api) => format!("Android API {api}"),
            Profile::Spir => "SPIR 1.2".to_owned(),
            Profile::Qir(version) => format!("QIR {}", version as u32),
        }
    }
}

macro_rules! places {
    ($($pass:ident $name:literal $steps:ident,)*) => {$(
        pub(crate) const $pass: Pass =
            Pass { name: $name, run: |cx| cx.run(cx.options.consumer().steps().$steps), rules: &[] };
    )*};
}

places! {
    FIRST "profile/first" first,
    BEFORE_INTRINSICS "profile/before-intrinsics" before_intrinsics,
    AFTER_INTRINSICS "profile/after-intrinsics" after_intrinsics,
    LAST "profile/last" last,
}

pub(crate) fn all_rules() -> impl Iterator<Item = &'static Row> {
    [&nvvm::STEPS, &android::STEPS, &spir::STEPS, &qir::STEPS].into_iter().flat_map(|steps| {
        let passes = [steps.first, steps.before_intrinsics, steps.after_intrinsics, steps.last].into_iter().flatten();
        passes.flat_map(|pass| pass.rules).chain(steps.rules).copied()
    })
}
