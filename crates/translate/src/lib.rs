//! Translates a module from one release to another. Internal to llconv: nothing here is a stable API.
//!
//! `passes::ALL` lists the passes in order. A pass acts where the module holds something that the target lacks,
//! and looks at the source's release only where a construct changed its meaning.

mod build;
mod check;
mod context;
mod debug_fields;
mod facts;
mod loading;
mod options;
mod pass;
mod passes;
mod profiles;
mod refusal;
mod report;
mod route;
mod rule;
mod survey;

use llconv_ir::Module;

use context::Context;
pub use debug_fields::DebugFields;
pub use loading::finish_loading;
pub use options::{Options, Pointers};
use pass::Pass;
pub use profiles::{Libnvvm, Profile, Qir};
pub use refusal::Refusal;
use report::Log;
pub use report::{Entry, Report};
use route::Route;
use rule::rules;
pub use rule::{End, Row};
use survey::Ops;

/// Brings a valid module, with all its bodies present, into the target's form. After a refusal it is of no use.
pub fn translate(module: &mut Module, options: &Options) -> Result<Report, Refusal> {
    let mut cx = Context::new(module, options);
    cx.run(passes::ALL).and_then(|()| cx.finish()).map_err(|refusal| refusal.for_target(options))
}

/// Every rule, in the order of the passes.
pub fn all_rules() -> impl Iterator<Item = &'static Row> {
    let of_passes = passes::ALL.iter().flat_map(|pass| pass.rules.iter().copied());
    of_passes.chain(profiles::all_rules()).chain(build::replacements::RULES.iter().chain(context::RULES).copied())
}
