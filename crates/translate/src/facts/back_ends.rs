//! What each back end compiles.

use llconv_ir::{FloatKind, Release, Triple};

use crate::Route;

/// Whether values of a 16-bit float type become `i16`, because the target lacks the type or cannot compile it.
pub(crate) fn replaces_small_float(kind: FloatKind, route: Route, triple: &Triple) -> bool {
    route.lacks(kind) || (triple.is_x86() && route.target < Release::V15 && route.source >= Release::V15)
}
