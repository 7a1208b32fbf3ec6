//! Translates a module from one release to another. Internal to llconv: nothing here is a stable API.
//!
//! `passes::ALL` lists the passes in order. A pass acts where the module holds something that the target lacks,
//! and looks at the source's release only where a construct changed its meaning.

mod context;
mod edges;
mod fold;
mod options;
mod pass;
mod passes;
mod report;
mod retype;
mod survey;
mod walk;

use llconv_ir::Module;

pub use context::Context;
pub use options::{Options, Pointers, Profile};
pub use pass::{End, Pass, Rule};
pub use passes::loading::finish_loading;
pub use report::{Entry, EntryKind, Log, Refusal, Report};
pub use survey::Ops;

/// Brings a valid module, with all its bodies present, into the target's form. After a refusal it is of no use.
pub fn translate(module: &mut Module, options: &Options) -> Result<Report, Refusal> {
    let mut cx = Context::new(module, options);
    let result =
        passes::ALL.iter().try_for_each(|pass| (pass.run)(&mut cx).and_then(|()| context::check_growth(cx.module)));
    result.and_then(|()| cx.finish()).map_err(|refusal| refusal.for_target(options))
}

/// Every pass's rules, in the order of the passes.
pub fn all_rules() -> impl Iterator<Item = &'static Rule> {
    passes::ALL.iter().flat_map(|pass| pass.rules)
}
