//! The last check, for metadata.

use llconv_ir::{FieldSpec, Md, MdId, NodeKind, Presence, Release};

use super::{Checked, Checker};
use crate::Refusal;

/// For each kind of node, the fields that `target` has under no name.
pub(in crate::passes) fn missing_fields(target: Release) -> Vec<Vec<FieldSpec>> {
    let missing = |kind: &NodeKind| {
        let has = |spec: &FieldSpec| {
            kind.fields().iter().any(|row| kind.overlap(row.field, spec.field) && target.has(row.releases))
        };
        kind.fields().iter().copied().filter(|spec| !has(spec)).collect()
    };
    NodeKind::ALL.iter().map(missing).collect()
}

impl Checker<'_> {
    #[inline]
    pub(super) fn node(&mut self, id: MdId) -> Checked {
        if std::mem::replace(&mut self.metadata[id], true) { Ok(()) } else { self.new_node(id) }
    }

    fn new_node(&mut self, first: MdId) -> Checked {
        let mut next = Some(first);
        while let Some(id) = next {
            match self.module.metadata.get(id) {
                Md::String(_) => {}
                Md::Value(value) => self.value(value)?,
                Md::Node(node) => {
                    self.keyword(node.kind.name(), node.kind.releases())?;
                    let is_set = |spec: &&FieldSpec| {
                        node.reference(spec.field).is_some()
                            || (node.number(spec.field) != 0 && spec.presence != Presence::False)
                    };
                    if let Some(spec) = self.missing_fields[node.kind as usize].iter().find(is_set) {
                        return Err(Refusal::new(format!("`{}` in `{}`", spec.label, node.kind.name()), spec.releases));
                    }
                    for &reference in node.references.iter().flatten() {
                        if !std::mem::replace(&mut self.metadata[reference], true) {
                            self.pending_metadata.push(reference);
                        }
                    }
                }
            }
            next = self.pending_metadata.pop();
        }
        Ok(())
    }
}
