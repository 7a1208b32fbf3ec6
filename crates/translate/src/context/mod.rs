//! What each pass is given.

mod rewriting;

use llconv_ir::limits::{Allowance, check_deadline};
use llconv_ir::{Body, Constant, Fault, Feature, GlobalId, InstId, Layouts, Module, Release, Releases, Triple, Type};

use crate::survey::Survey;
use crate::{End, Log, Ops, Options, Pass, Pointers, Refusal, Report, Route, rules};

rules! {
    TOO_LARGE: Refused "too-large" [..] case "growth",
        "a module that translation would grow past the [limit](limits.md)", "";
}

/// About what an instruction takes, with its operands and its place in a block.
pub(crate) const INSTRUCTION_BYTES: usize = 64;

pub(crate) fn check_growth(module: &Module) -> Result<(), Refusal> {
    match module.allowance.is_exceeded() {
        true => Err(too_large()),
        false => Ok(()),
    }
}

/// It changes with almost any edit, so a pass that leaves it alone need not be verified.
fn extent(module: &Module) -> [u64; 4] {
    [
        module.globals.version(),
        module.types.count() as u64,
        module.constants.count() as u64,
        module.metadata.count() as u64,
    ]
}

fn too_large() -> Refusal {
    TOO_LARGE.refuse_anywhere(format!("a module that {}", Allowance::EXCEEDED))
}

type QueuedEdit = Box<dyn Fn(&Module, &mut Body, &mut Log) + Send + Sync>;

pub(crate) struct Context<'a> {
    /// Its `release` stays the source's until the last pass is done.
    pub module: &'a mut Module,
    pub options: &'a Options,
    pub source: Release,
    pub target: Release,
    /// Whether the output has typed pointers. `module.typed_pointers` says what the module has now.
    pub typed_output: bool,
    /// Whether the source has opaque pointers and the output typed ones.
    pub infers_pointees: bool,
    /// How many globals the module came with. Those that passes add have higher ids.
    pub source_globals: usize,
    /// The functions that came with calls for AVX-512, each with the most lanes that its mask registers are sure to have.
    pub mask_lanes: hashbrown::HashMap<GlobalId, u32>,
    pub log: Log,
    survey: Survey,
    queued: Vec<QueuedEdit>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(module: &'a mut Module, options: &'a Options) -> Context<'a> {
        let (source, target) = (module.release, options.target);
        let typed_output = match options.consumer().pointers().or(options.pointers) {
            Some(pointers) => pointers == Pointers::Typed,
            None if source == target && module.typed_pointers => target.has(Feature::TypedPointers),
            None if source == target => !target.has(Feature::OpaquePointers),
            None => !target.has(Feature::OpaquePointersByDefault),
        };
        Context {
            source_globals: module.globals.count(),
            infers_pointees: typed_output && !module.typed_pointers,
            module,
            options,
            source,
            target,
            typed_output,
            mask_lanes: Default::default(),
            log: Log::default(),
            survey: Survey::default(),
            queued: Vec::new(),
        }
    }

    /// Builds with debug assertions verify the module after each pass.
    pub fn run(&mut self, passes: &[Pass]) -> Result<(), Refusal> {
        passes.iter().try_for_each(|pass| {
            check_deadline();
            let before = extent(self.module);
            (pass.run)(self)?;
            check_growth(self.module)?;
            match cfg!(debug_assertions) && extent(self.module) != before {
                true => self.verify().map_err(|fault| Refusal::for_fault(pass, &fault)),
                false => Ok(()),
            }
        })
    }

    /// On its way a module has forms of both releases, so the rules of either will do.
    pub fn verify(&mut self) -> Result<(), Fault> {
        llconv_ir::verify(self.module).or_else(|_| {
            self.module.release = self.target;
            let verified = llconv_ir::verify(self.module);
            self.module.release = self.source;
            verified
        })
    }

    pub fn finish(self) -> Result<Report, Refusal> {
        self.module.release = self.target;
        let report = self.log.into_report(self.module);
        let stray = || report.rules().find(|rule| !self.target.has(rule.targets)).map(|rule| rule.code);
        debug_assert_eq!(stray(), None, "it is no rule for LLVM {}", self.target);
        let is_forbidden = |end: End| self.options.strict || (self.options.deny_warnings && end == End::PassedOn);
        match report.entries.iter().find(|entry| is_forbidden(entry.rule.end)) {
            Some(entry) => Err(Refusal::for_loss(entry)),
            None => Ok(report),
        }
    }

    pub fn route(&self) -> Route {
        Route { source: self.source, target: self.target, is_assembly: self.options.assemble }
    }

    /// As [`Route::lacks`].
    pub fn lacks(&self, row: impl Into<Releases>) -> bool {
        self.route().lacks(row)
    }

    /// As [`Route::gains`].
    pub fn gains(&self, row: impl Into<Releases>) -> bool {
        self.route().gains(row)
    }

    /// As [`Route::loses`].
    pub fn loses(&self, row: impl Into<Releases>) -> bool {
        self.route().loses(row)
    }

    /// The triple that the module has now.
    pub fn triple(&self) -> Triple {
        self.module.triple()
    }

    /// Sizes and alignments under the data layout that the module has now.
    pub fn layouts(&self) -> Layouts {
        Layouts::new(&self.module.data_layout, self.source)
    }

    /// Whether any type is of this kind. It may be one that nothing uses.
    pub fn has_type(&self, wanted: impl Fn(&Type) -> bool) -> bool {
        self.module.types.ids().any(|id| wanted(&self.module.types[id]))
    }

    /// Whether any constant is of this kind. It may be one that nothing uses.
    pub fn has_constant(&self, wanted: impl Fn(&Constant) -> bool) -> bool {
        self.module.constants.ids().any(|id| wanted(&self.module.constants[id]))
    }

    /// The functions that may hold any of these operations, in order.
    pub fn functions_with(&mut self, ops: Ops) -> Vec<GlobalId> {
        self.survey.functions_with(self.module, ops)
    }

    /// To be called after making an instruction one of `ops` in place, other than within [`Context::rewrite`].
    pub fn note_new_ops(&mut self, function: GlobalId, ops: Ops) {
        self.survey.add(function, ops);
    }

    /// Spares later passes the search for operations that are all gone.
    pub fn note_absence(&mut self, ops: Ops) {
        self.survey.remove(ops);
    }

    /// Each function with those of its instructions that are `wanted`, if there are any. Only `ops` may be wanted.
    /// The search is parallel, so that a pass which adds to the module need not visit the others.
    pub fn find(
        &mut self,
        ops: Ops,
        wanted: impl Fn(&Module, &Body, InstId) -> bool + Sync,
    ) -> Vec<(GlobalId, Vec<InstId>)> {
        let (functions, module) = (self.functions_with(ops), &*self.module);
        let search = |run: &[(GlobalId, &Body)]| {
            let (mut found, mut candidates) = (Vec::new(), Vec::new());
            for &(function, body) in run {
                let mut count = 0;
                candidates.resize(candidates.len().max(body.insts.len() + 1), InstId::default());
                for &block in &body.layout {
                    for &id in &body.blocks[block].insts {
                        candidates[count] = id;
                        count += usize::from(Ops::at_most(&body[id].op).intersects(ops));
                    }
                }
                let own: Vec<InstId> =
                    candidates[..count].iter().copied().filter(|&id| wanted(module, body, id)).collect();
                found.extend((!own.is_empty()).then_some((function, own)));
            }
            found
        };
        let runs = module.map_bodies(&functions, search);
        runs.into_iter().flatten().collect()
    }

    /// Has `edit` applied to each body by [`Context::run_queue`], so passes before that must not depend on it.
    pub fn queue(&mut self, edit: impl Fn(&Module, &mut Body, &mut Log) + Send + Sync + 'static) {
        self.queued.push(Box::new(edit));
    }

    /// Applies all queued edits in one parallel visit, which fetches each body from memory once.
    pub(crate) fn run_queue(&mut self) {
        let edits = std::mem::take(&mut self.queued);
        let logs = self.module.edit_bodies(|module, run| {
            let mut log = Log::default();
            for (function, body) in run {
                log.function = Some(*function);
                edits.iter().for_each(|edit| edit(module, body, &mut log));
            }
            log
        });
        logs.into_iter().for_each(|log| self.log.append(log));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(debug_assertions)]
    fn a_pass_that_breaks_the_module_is_named() {
        let mut module = llconv_text::parse(b"define void @f() {\nret void\n}", None).unwrap().module;
        let run = |cx: &mut Context<'_>| cx.rewrite(Ops::RET, |_, _, _| Ok(llconv_ir::Edit::Done));
        let passes = [Pass { name: "careless", run, rules: &[] }];
        let refusal = Context::new(&mut module, &Options::new(Release::LATEST)).run(&passes).unwrap_err();
        assert_eq!(refusal.rule.code, "invalid-translation");
        assert!(refusal.construct.contains("pass careless made of the module (a block cannot be empty"), "{refusal}");
    }
}
