//! The passes, in order.

mod summaries;

use crate::Pass;

#[rustfmt::skip]
pub(crate) const ALL: &[Pass] = &[
    summaries::PASS,
    // 1. Forms that only old releases have become today's, with pointers still as the source has them.

    // 2. Pointers become opaque, if the output's are.

    // 3. Intrinsics and debug info become the target's. What they emit may be anything that the newest release has.

    // 4. Instructions, constants, types and globals that the target lacks are said another way.

    // 5. Pointers become typed, if the output's are.

    // 6. Forms that only old releases have are brought back.

    // 7. Attributes, flags and metadata are rounded to what the target has.

    // 8. The result is held against the target's tables.
];
