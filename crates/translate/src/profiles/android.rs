//! Android's RenderScript runtime, which reads the bitcode of LLVM 2.7, 3.0 or 3.2.

use super::Consumer;
use crate::facts::consumers::ANDROID_INTRINSICS;
use crate::rules;

rules! {
    LIBRARY_CALL: PassedOn "android-library-call" [..=V3_2] case "android_library",
        "for `android-N`: intrinsics that become a call to the C library",
        "RenderScript's runtime may lack the function.";
}

pub(super) const CONSUMER: Consumer = Consumer {
    oldest_intrinsics: ANDROID_INTRINSICS,
    note_library_call: |log, name| {
        log.report(&LIBRARY_CALL, &format!("call to `{name}`, which RenderScript's runtime may lack"))
    },
    rules: RULES,
    ..Consumer::UPSTREAM
};
