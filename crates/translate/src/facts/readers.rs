//! What each release's reader does to the bitcode of its own day.

llconv_ir::features! {
    pub(crate) enum Reader {
        /// It gives intrinsics their attributes anew, over those that the optimiser derived.
        ResetsIntrinsicAttributes [V13..],
        /// Intrinsics have `nocallback` wherever they have `nofree`, `nosync` and `willreturn` by default.
        DefaultsToNoCallback [V15..],
        /// It upgrades the intrinsics of 2.x for atomics and exceptions, so text of the release may still have them.
        UpgradesEarlyIntrinsics [..=V3_0],
    }
}
