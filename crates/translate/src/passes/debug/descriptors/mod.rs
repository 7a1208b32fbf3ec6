//! Debug info before LLVM 3.7, which is made of descriptors: plain tuples that start with a DWARF tag.
//!
//! `upgrade` turns them into the `DI*` nodes of 3.7, from where they go on like any others. For an old target those
//! nodes are all that the other passes see, and `downgrade` turns them back near the end. Both go through
//! [`Descriptor`], whose fields `encoding` reads from a tuple and writes to one.

pub(crate) mod downgrade;
mod encoding;
pub(super) mod upgrade;

use llconv_ir::{Body, Field, GlobalId, InstId, MdId, Module, NodeKind};

/// A descriptor's fields, under the names that nodes have for them.
#[derive(Clone)]
struct Descriptor {
    kind: NodeKind,
    tag: u64,
    numbers: Vec<(Field, u64)>,
    references: Vec<(Field, MdId)>,
    /// The elements of an expression, or of a variable's address, as 3.7 has them.
    operations: Vec<u64>,
}

impl Descriptor {
    fn new(kind: NodeKind, tag: u64) -> Descriptor {
        Descriptor { kind, tag, numbers: Vec::new(), references: Vec::new(), operations: Vec::new() }
    }

    fn find_number(&self, field: Field) -> Option<u64> {
        self.numbers.iter().find(|entry| entry.0 == field).map(|entry| entry.1)
    }

    fn number(&self, field: Field) -> u64 {
        self.find_number(field).unwrap_or(0)
    }

    fn reference(&self, field: Field) -> Option<MdId> {
        self.references.iter().find(|entry| entry.0 == field).map(|entry| entry.1)
    }

    fn set_number(&mut self, field: Field, number: u64) {
        self.numbers.retain(|entry| entry.0 != field);
        self.numbers.push((field, number));
    }

    fn set_reference(&mut self, field: Field, target: Option<MdId>) {
        self.references.retain(|entry| entry.0 != field);
        self.references.extend(target.map(|target| (field, target)));
    }
}

fn is_type(kind: NodeKind) -> bool {
    matches!(kind, NodeKind::BasicType | NodeKind::DerivedType | NodeKind::CompositeType | NodeKind::SubroutineType)
}

/// Shows `edit` each instruction of a function, beside the converter that holds its module, and removes those for which
/// it returns false. Returns how many those were.
fn retain_with<C>(
    converter: &mut C,
    module: fn(&mut C) -> &mut Module,
    function: GlobalId,
    mut edit: impl FnMut(&mut C, &mut Body, InstId) -> bool,
) -> u64 {
    let Some(mut body) = module(converter).edit_body(function, |_, body| std::mem::take(body)) else { return 0 };
    let before = body.instructions().count();
    for block in body.layout.clone() {
        let mut insts = std::mem::take(&mut body.blocks[block].insts);
        insts.retain(|&mut id| edit(converter, &mut body, id));
        body.blocks[block].insts = insts;
    }
    let removed = before - body.instructions().count();
    module(converter).edit_body(function, |_, slot| *slot = body);
    removed as u64
}
