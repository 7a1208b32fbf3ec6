//! What the source language says that pointers point to: debug info, `!tbaa`, mangled names and kernels' metadata.
//!
//! Each type that they describe becomes a *term*: a variable that is bound from the start, and never changes.
//! A struct is the module's own if it still has it, and is otherwise built with the same size and offsets.

mod debug_members;
mod debug_structs;
mod debug_types;
mod names;
mod pairing;
mod records;
mod signatures;
mod spellings;
mod tbaa;

use hashbrown::HashMap;
use llconv_ir::{GlobalId, IdMap, Layouts, MdId, Module, Triple, TypeId, parallel};

use super::variables::{Bindings, Variable};
pub(super) use pairing::address_of_variable;
pub(super) use tbaa::Tag;

/// How deep a described type is followed before the rest of it counts as bytes.
const DEPTH: u32 = 48;

#[derive(Default)]
pub(super) struct Statements {
    /// A struct, a field, and what that points to.
    pub(super) fields: Vec<(TypeId, usize, Variable)>,
    /// A global, a place in its run of variables, and what that points to.
    pub(super) globals: Vec<(GlobalId, usize, Variable)>,
    /// The type of each `DILocalVariable`.
    pub(super) variables: IdMap<MdId, Variable>,
    pub(super) tags: IdMap<MdId, Tag>,
}

struct Describer<'a> {
    module: &'a mut Module,
    bindings: &'a mut Bindings,
    layouts: Layouts,
    triple: Triple,
    statements: Statements,
    plain_terms: HashMap<TypeId, Variable>,
    debug: debug_types::Index,
    records: records::Records,
    /// The struct type nodes of `!tbaa`, by their types' spellings.
    tbaa_structs: HashMap<Vec<u8>, MdId>,
}

/// Adds types to the module, and terms to `bindings`. `with_addresses` are the functions whose records may give those.
pub(super) fn read(
    module: &mut Module,
    bindings: &mut Bindings,
    layouts: Layouts,
    with_addresses: &[GlobalId],
) -> Statements {
    let in_bodies = || {
        (
            records::Records::new(&module.types),
            tbaa::tags_in_use(module),
            pairing::typed_variables(module, with_addresses),
        )
    };
    let (debug, (records, tags, pairs)) = parallel::join(module.size(), || debug_types::Index::new(module), in_bodies);
    let mut describer = Describer {
        triple: module.triple(),
        debug,
        records,
        module,
        bindings,
        layouts,
        statements: Statements::default(),
        plain_terms: HashMap::new(),
        tbaa_structs: HashMap::new(),
    };
    describer.index_tbaa(&tags);
    describer.pair_structs(pairs);
    describer.read_variables();
    describer.read_globals();
    describer.read_tags(&tags);
    describer.define_pending();
    describer.statements
}

impl Describer<'_> {
    /// The type of a term, with its pointers opaque, and the run of terms for those.
    fn parts(&self, term: Variable) -> (TypeId, Variable) {
        self.bindings.resolved(term).unwrap_or((TypeId::I8, Variable::BYTES))
    }

    /// What a term points to, if it is a pointer.
    fn target(&self, term: Variable) -> Option<Variable> {
        let (ty, run) = self.parts(term);
        (ty == TypeId::PTR).then_some(run)
    }

    /// Any pointers within it point to bytes.
    fn plain(&mut self, ty: TypeId) -> Variable {
        *self.plain_terms.entry(ty).or_insert_with(|| self.bindings.known(ty, Variable::BYTES))
    }

    fn integer(&mut self, bits: u64) -> Option<Variable> {
        let ty = self.module.types.int(matches!(bits, 8..=128).then_some(bits as u32)?);
        Some(self.plain(ty))
    }

    fn pointer(&mut self, target: Variable) -> Variable {
        self.bindings.known(TypeId::PTR, target)
    }

    fn array(&mut self, element: Variable, len: u64) -> Variable {
        let (ty, run) = self.parts(element);
        self.bindings.known(self.module.types.array(ty, len), run)
    }

    /// Only for a type whose structs are all defined, since the answer is remembered.
    fn size_of(&mut self, ty: TypeId) -> Option<u64> {
        self.layouts.of(&self.module.types, ty).map(|layout| layout.size)
    }
}
