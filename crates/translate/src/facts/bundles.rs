//! Operand bundles.

use llconv_ir::{Feature, Release, Releases};

/// The tags that mean something to a back end, and from when. Others are the concern of whoever made them up.
const TAGS: &[(&str, Release)] = &[
    ("gc-transition", Release::V3_9),
    ("cfguardtarget", Release::V10),
    ("preallocated", Release::V11),
    ("gc-live", Release::V11),
    ("clang.arc.attachedcall", Release::V13),
    ("ptrauth", Release::V14),
    ("kcfi", Release::V16),
    ("convergencectrl", Release::V17),
    ("deactivation-symbol", Release::V22),
];

pub(crate) fn releases_of_tag(tag: &[u8]) -> Releases {
    let known = Releases::from(Feature::OperandBundles);
    TAGS.iter().find(|row| row.0.as_bytes() == tag).map_or(known, |row| Releases { first: row.1, ..known })
}
