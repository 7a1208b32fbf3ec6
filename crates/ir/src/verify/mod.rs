//! The verifier. It holds a module to the rules that translation and LLVM's own tools rely on.
//! Whether the module's release has each construct is not its concern.

mod attributes;
mod calls;
mod constants;
mod definitions;
mod dominators;
mod exceptions;
mod function;
mod globals;
mod metadata;
mod operations;
pub mod repair;
mod types;

use std::fmt;
use std::sync::atomic::AtomicU32;

pub use dominators::Graph;

use crate::{Arena, AttributeListId, AttributeSetId, ConstId, GlobalId, InstId, MdId, Module, TypeId, Value, parallel};

/// Something that a module defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    Global(GlobalId),
    Instruction(GlobalId, InstId),
    Metadata(MdId),
}

/// The first rule that a module breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// A sentence that names the function or other global, if there is one.
    pub message: String,
    pub site: Option<Site>,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}

/// The rule that was broken, as a sentence.
type Broken = &'static str;
type Check = Result<(), Broken>;

#[inline]
fn require(condition: bool, rule: Broken) -> Check {
    if condition { Ok(()) } else { Err(rule) }
}

/// What is known of the module's shared entities. Unused ones may be invalid, so each use looks here.
struct Verifier<'m> {
    module: &'m Module,
    types: Arena<TypeId, types::TypeFacts>,
    constants: Arena<ConstId, Check>,
    sets: Arena<AttributeSetId, (attributes::Kinds, Check)>,
    intrinsics: Arena<GlobalId, Option<calls::Intrinsic>>,
    /// Those of constants, and those of globals.
    definitions: [Vec<definitions::Definition>; 2],
    /// The index of the last function type that any thread found each list to suit.
    suited_types: Arena<AttributeListId, AtomicU32>,
}

/// Checks a module. Functions whose bodies are not decoded count as valid.
pub fn verify(module: &Module) -> Result<(), Fault> {
    let (types, intrinsics) = parallel::join(module.size(), || types::survey(module), || calls::survey(module));
    let suited_types = module.attributes.list_ids().map(|_| AtomicU32::default()).collect();
    let (constants, sets, definitions) = Default::default();
    let mut verifier = Verifier { module, types, constants, sets, intrinsics, definitions, suited_types };
    for id in module.constants.ids() {
        let checked = verifier.constant(&module.constants[id]);
        verifier.constants.push(checked);
    }
    for set in module.attributes.set_ids() {
        let surveyed = verifier.survey_set(set);
        verifier.sets.push(surveyed);
    }
    verifier.definitions = verifier.shared_definitions();
    let in_bodies = || module.map_bodies(module.globals.defined(), |run| function::verify(&verifier, run));
    let (outside_bodies, in_bodies) = parallel::join(module.size(), || verifier.outside_bodies(), in_bodies);
    outside_bodies.and(in_bodies.into_iter().collect())
}

impl Verifier<'_> {
    fn outside_bodies(&self) -> Result<(), Fault> {
        let mut aliases = Arena::filled(self.module.globals.count(), globals::AliasState::Unseen);
        for (id, global) in self.module.globals.iter() {
            self.global(id, global, &mut aliases).map_err(|rule| self.fault(Site::Global(id), rule))?;
        }
        self.module_metadata()
    }

    #[cold]
    fn fault(&self, site: Site, rule: Broken) -> Fault {
        let name = |id: GlobalId| match self.module.globals[id].name() {
            b"" => "an unnamed global".to_owned(),
            name => format!("@{}", String::from_utf8_lossy(name)),
        };
        let message = match site {
            Site::Global(id) => format!("{rule}, in {}", name(id)),
            Site::Instruction(id, inst) => {
                let keyword = self.module.globals[id].body().map_or("", |body| body[inst].op.keyword());
                format!("{rule}: `{keyword}` in {}", name(id))
            }
            Site::Metadata(_) => rule.to_owned(),
        };
        Fault { message, site: Some(site) }
    }

    #[inline]
    fn ty(&self, id: TypeId) -> Check {
        self.types[id].validity
    }

    /// Whether a constant is valid. Other values pass.
    #[inline]
    fn value(&self, value: Value) -> Check {
        value.as_const().map_or(Ok(()), |id| self.constants[id])
    }
}
