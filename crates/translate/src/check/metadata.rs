//! The last check, for metadata.

use llconv_ir::{Feature, FieldSpec, Md, MdId, NodeKind, Presence, Slot};

use super::{Checked, Checker, LEFTOVER};

impl Checker<'_> {
    #[inline]
    pub(super) fn node(&mut self, id: MdId) -> Checked {
        if self.metadata.is_empty() || std::mem::replace(&mut self.metadata[id], true) {
            Ok(())
        } else {
            self.new_node(id)
        }
    }

    pub(super) fn all_metadata_passes(mut self) -> bool {
        let metadata = &self.module.metadata;
        let has_distinct = !self.route.lacks(Feature::MetadataApartFromValues);
        let is_whole = |kind: NodeKind| {
            has_distinct && self.route.target.has(kind.releases()) && self.missing_fields[kind as usize].is_empty()
        };
        let passes: Vec<bool> = NodeKind::ALL.iter().map(|&kind| is_whole(kind)).collect();
        // A kind is known without fetching the node.
        let always_passes = |id| metadata.node_kind(id).map_or(metadata.is_string(id), |kind| passes[kind as usize]);
        metadata.ids().all(|id| always_passes(id) || self.by_itself(id).is_ok())
    }

    /// Checks metadata, but not what it refers to.
    #[inline(always)]
    fn by_itself(&mut self, id: MdId) -> Checked {
        let node = match self.module.metadata.get(id) {
            Md::String(_) => return Ok(()),
            Md::Value(value) => return self.value(value),
            Md::Node(node) => node,
        };
        if !self.route.target.has(node.kind.releases()) {
            return self.allow_keyword(&LEFTOVER, node.kind.name(), node.kind.releases());
        }
        self.allow(&LEFTOVER, node.distinct, "`distinct`", Feature::MetadataApartFromValues)?;
        let is_set = |(spec, slot): &&(FieldSpec, Slot)| node.is_set(*slot) && spec.presence != Presence::False;
        match self.missing_fields[node.kind as usize].iter().find(is_set) {
            Some((spec, _)) => {
                Err(LEFTOVER.refuse(format!("`{}` in `{}`", spec.label, node.kind.name()), spec.releases))
            }
            None => Ok(()),
        }
    }

    fn new_node(&mut self, first: MdId) -> Checked {
        let mut next = Some(first);
        while let Some(id) = next {
            self.by_itself(id)?;
            for &reference in self.module.metadata.node(id).into_iter().flat_map(|node| node.references).flatten() {
                if !std::mem::replace(&mut self.metadata[reference], true) {
                    self.pending_metadata.push(reference);
                }
            }
            next = self.pending_metadata.pop();
        }
        Ok(())
    }
}
