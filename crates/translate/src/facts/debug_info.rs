//! Debug info.

use llconv_ir::{DebugRecord, FieldSpec, NodeKind, Release, Slot};

/// For each kind of node, the fields that `target` has under no name.
pub(crate) fn missing_fields(target: Release) -> Vec<Vec<(FieldSpec, Slot)>> {
    let missing = |kind: &NodeKind| {
        let has = |spec: &FieldSpec| {
            target.has(spec.releases)
                || kind.fields().iter().any(|row| target.has(row.releases) && kind.overlap(row.field, spec.field))
        };
        kind.fields().iter().copied().filter(|spec| !has(spec)).map(|spec| (spec, kind.slot(spec.field))).collect()
    };
    NodeKind::ALL.iter().map(missing).collect()
}

pub(crate) const INTRINSICS: [(&str, DebugRecord); 5] = [
    ("llvm.dbg.declare", DebugRecord::Declare),
    ("llvm.dbg.value", DebugRecord::Value),
    ("llvm.dbg.assign", DebugRecord::Assign),
    ("llvm.dbg.label", DebugRecord::Label),
    (ADDRESS, DebugRecord::Value),
];

pub(crate) const ADDRESS: &str = "llvm.dbg.addr";
