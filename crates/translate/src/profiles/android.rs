//! Android's RenderScript runtime, which reads the bitcode of LLVM 2.7, 3.0 or 3.2.

use llconv_ir::Release;

use super::{Consumer, Steps};
use crate::facts::consumers::ANDROID_INTRINSICS;
use crate::{Log, rules};

rules! {
    LIBRARY_CALL: PassedOn "android-library-call" [..=V3_2] case "android_library",
        "for `android-N`: intrinsics that become a call to the C library",
        "RenderScript's runtime may lack the function.";
}

pub(super) const STEPS: Steps = Steps { rules: RULES, ..Steps::NONE };

pub(super) struct Android;

impl Consumer for Android {
    fn oldest_intrinsics(&self) -> Release {
        ANDROID_INTRINSICS
    }

    fn note_library_call(&self, log: &mut Log, name: &str) {
        log.report(&LIBRARY_CALL, &format!("call to `{name}`, which RenderScript's runtime may lack"))
    }
}
