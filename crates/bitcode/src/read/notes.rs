//! What metadata records add to the rest of their module. It waits here, so that bodies can use the module meanwhile.

use hashbrown::HashMap;
use llconv_ir::{Attachment, MdId, Metadata, Module, Release, Value};

use super::tables::Tables;
use crate::error::{Result, spend};

pub(super) struct Notes {
    /// The module's release, as far as its metadata has shown.
    pub(super) release: Release,
    pub(super) attachments: Vec<(Value, Attachment)>,
    /// Whether a debug node had more fields than any release gives it.
    pub(super) has_unknown_fields: bool,
    /// Ids that are to wrap an integer, each with its width and words.
    integers: Vec<(MdId, u32, Vec<u64>)>,
    /// All integers of one word so far, by width and word.
    known: HashMap<(u32, u64), MdId>,
}

impl Notes {
    pub(super) fn new(release: Release) -> Notes {
        Notes {
            release,
            attachments: Vec::new(),
            has_unknown_fields: false,
            integers: Vec::new(),
            known: HashMap::new(),
        }
    }

    /// The id that will wrap an integer.
    pub(super) fn integer(&mut self, metadata: &mut Metadata, bits: u32, words: &[u64]) -> MdId {
        let mut add = || {
            let id = metadata.reserve();
            self.integers.push((id, bits, words.to_vec()));
            id
        };
        if let &[word] = words { *self.known.entry((bits, word)).or_insert_with(add) } else { add() }
    }

    pub(super) fn apply(&mut self, module: &mut Module, tables: &Tables) -> Result<()> {
        tables.saw(module, self.release);
        module.skipped.unknown_debug_fields |= self.has_unknown_fields;
        for (owner, attachment) in self.attachments.drain(..) {
            owner.as_global().into_iter().for_each(|global| module.globals[global].attachments.push(attachment));
        }
        self.integers.drain(..).try_for_each(|(id, bits, words)| {
            let ty = module.types.int(bits);
            let integer = module.number(ty, &words, false);
            module.metadata.wrap_as(id, integer);
            spend(module, 0)
        })
    }
}
