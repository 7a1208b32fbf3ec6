//! Operand bundles.

use llconv_ir::{AttributeKind, Feature, Release, Releases, features, releases_in};

features! {
    pub(crate) enum BundleForm {
        /// Every back end emits the call that `clang.arc.attachedcall` names. Before, some left it to clang's passes.
        AttachedCalls [V15..],
        /// It may name `objc_claimAutoreleasedReturnValue`.
        AttachedClaims [V21..],
        /// The size in a `dereferenceable` bundle need not be a constant.
        VariableSizes [V21..],
        /// A call with `convergencectrl` must be `convergent`.
        OnlyOnConvergentCalls [V17..=V20],
    }
}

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

/// On `llvm.assume` a tag is the name of an attribute, and the verifier rejects those that it does not know.
pub(crate) fn releases_of_assumption(tag: &[u8]) -> Option<Releases> {
    let releases = match tag {
        b"ignore" => Releases::ALL,
        b"separate_storage" => releases_in!([V16..]),
        _ => AttributeKind::from_keyword(tag)?.releases(),
    };
    releases.intersect(releases_in!([V12..]))
}
