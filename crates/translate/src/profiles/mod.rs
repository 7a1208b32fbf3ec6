//! Consumers that demand more than their release does. Each is one file or folder, and no general pass names one.

mod android;
mod nvvm;

use llconv_ir::{Release, TypeId, Types};

use crate::{Log, Pass, Row};

/// A consumer, as options name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    Nvvm,
    /// With the API level.
    Android(u32),
}

/// All that general passes may ask about a consumer, and the passes of its own.
pub(crate) struct Consumer {
    /// The one data layout that it takes.
    pub(crate) data_layout: Option<&'static str>,
    /// It has this release's intrinsics, even if it reads older bitcode.
    pub(crate) oldest_intrinsics: Release,
    /// Whether it compiles an intrinsic of its release, named without `llvm.`, on operands of a type.
    pub(crate) compiles_intrinsic: fn(&Types, &str, TypeId) -> bool,
    /// What its library for mathematics puts before the C library's names, if it has one of its own.
    pub(crate) math_prefix: Option<&'static str>,
    /// Told of each call to the C library that an expansion makes.
    pub(crate) note_library_call: fn(&mut Log, &str),
    /// Whether it knows all of `!nvvm.annotations`, whatever its release does.
    pub(crate) reads_every_annotation: bool,
    /// Those that are reported from here, and not by one of its passes.
    rules: &'static [&'static Row],
    after_intrinsics: &'static [Pass],
    last: &'static [Pass],
}

impl Consumer {
    /// LLVM's own tools.
    pub(crate) const UPSTREAM: Consumer = Consumer {
        data_layout: None,
        oldest_intrinsics: Release::OLDEST,
        compiles_intrinsic: |_, _, _| true,
        math_prefix: None,
        note_library_call: |_, _| {},
        reads_every_annotation: false,
        rules: &[],
        after_intrinsics: &[],
        last: &[],
    };
}

impl Profile {
    pub(crate) fn consumer(self) -> &'static Consumer {
        match self {
            Profile::Nvvm => &nvvm::CONSUMER,
            Profile::Android(_) => &android::CONSUMER,
        }
    }

    /// As messages name it.
    pub(crate) fn name(self) -> String {
        match self {
            Profile::Nvvm => "libNVVM".to_owned(),
            Profile::Android(api) => format!("Android API {api}"),
        }
    }
}

pub(crate) const AFTER_INTRINSICS: Pass =
    Pass { name: "profile/after-intrinsics", run: |cx| cx.run(cx.options.consumer().after_intrinsics), rules: &[] };

pub(crate) const LAST: Pass = Pass { name: "profile/last", run: |cx| cx.run(cx.options.consumer().last), rules: &[] };

pub(crate) fn all_rules() -> impl Iterator<Item = &'static Row> {
    [&nvvm::CONSUMER, &android::CONSUMER].into_iter().flat_map(|consumer| {
        let passes = consumer.after_intrinsics.iter().chain(consumer.last);
        passes.flat_map(|pass| pass.rules).chain(consumer.rules).copied()
    })
}
