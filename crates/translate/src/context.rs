//! What each pass is given.

use llconv_ir::limits::Allowance;
use llconv_ir::{Body, Builder, Constant, Edit, Feature, GlobalId, InstId, Layouts, Module, Release, Releases, Type};

use crate::survey::Survey;
use crate::{Log, Ops, Options, Pointers, Refusal, Report};

/// About what an instruction takes, with its operands and its place in a block.
pub(crate) const INSTRUCTION_BYTES: usize = 64;

pub(crate) fn check_growth(module: &Module) -> Result<(), Refusal> {
    match module.allowance.is_exceeded() {
        true => Err(Refusal::anywhere(format!("a module that {}", Allowance::EXCEEDED))),
        false => Ok(()),
    }
}

type QueuedEdit = Box<dyn Fn(&Module, &mut Body, &mut Log) + Sync>;

pub struct Context<'a> {
    /// Its `release` stays the source's until the last pass is done.
    pub module: &'a mut Module,
    pub options: &'a Options,
    pub source: Release,
    pub target: Release,
    /// Whether the output has typed pointers. `module.typed_pointers` says what the module has now.
    pub typed_output: bool,
    pub log: Log,
    survey: Survey,
    queued: Vec<QueuedEdit>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(module: &'a mut Module, options: &'a Options) -> Context<'a> {
        let (source, target) = (module.release, options.target);
        let typed_output = match options.pointers {
            Some(pointers) => pointers == Pointers::Typed,
            None if source == target && module.typed_pointers => target.has(Feature::TypedPointers),
            None if source == target => !target.has(Feature::OpaquePointers),
            None => !target.has(Feature::OpaquePointersByDefault),
        };
        Context {
            module,
            options,
            source,
            target,
            typed_output,
            log: Log::default(),
            survey: Survey::default(),
            queued: Vec::new(),
        }
    }

    pub(crate) fn finish(self) -> Result<Report, Refusal> {
        self.module.release = self.target;
        let report = self.log.into_report(self.module);
        match report.entries.first() {
            Some(entry) if self.options.strict => Err(Refusal::for_loss(entry)),
            _ => Ok(report),
        }
    }

    /// Whether the target lacks a feature, keyword or other row of a table.
    pub fn lacks(&self, feature: impl Into<Releases>) -> bool {
        !self.target.has(feature)
    }

    /// The first part of the triple, such as `x86_64`.
    pub fn architecture(&self) -> &[u8] {
        self.module.triple.split(|&byte| byte == b'-').next().unwrap_or_default()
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

    /// The functions that hold any of `ops`, each with its instructions that are `wanted`, if there are any.
    /// The search is parallel, so that a pass which adds to the module need not visit the others.
    pub fn find(
        &mut self,
        ops: Ops,
        wanted: impl Fn(&Module, &Body, InstId) -> bool + Sync,
    ) -> Vec<(GlobalId, Vec<InstId>)> {
        let (functions, module) = (self.functions_with(ops), &*self.module);
        let search = |&(function, body): &(GlobalId, &Body)| {
            let mut found = Vec::new();
            for &block in &body.layout {
                for &id in &body.blocks[block].insts {
                    if wanted(module, body, id) {
                        found.push(id);
                    }
                }
            }
            (!found.is_empty()).then_some((function, found))
        };
        let runs = module.map_bodies(&functions, |run| run.iter().filter_map(search).collect::<Vec<_>>());
        runs.into_iter().flatten().collect()
    }

    /// Has `edit` applied to each body by [`Context::run_queue`], so passes before that must not depend on it.
    pub fn queue(&mut self, edit: impl Fn(&Module, &mut Body, &mut Log) + Sync + 'static) {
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

    /// Shows `rewrite` each instruction that is one of `ops`. Losses and refusals get the function's name.
    /// It may change that instruction and add others, but must leave the operations of the rest as they are.
    pub fn rewrite(
        &mut self,
        ops: Ops,
        rewrite: impl FnMut(&mut Builder<'_>, &mut Log, InstId) -> Result<Edit, Refusal>,
    ) -> Result<(), Refusal> {
        self.rewrite_where(ops, |_, body, id| Ops::of(&body[id].op).intersects(ops), rewrite)
    }

    /// As [`Context::rewrite`], for the instructions that [`Context::find`] gives.
    pub fn rewrite_where(
        &mut self,
        ops: Ops,
        wanted: impl Fn(&Module, &Body, InstId) -> bool + Sync,
        mut rewrite: impl FnMut(&mut Builder<'_>, &mut Log, InstId) -> Result<Edit, Refusal>,
    ) -> Result<(), Refusal> {
        for (function, found) in self.find(ops, wanted) {
            self.rewrite_instructions(function, &found, &mut rewrite)?;
        }
        Ok(())
    }

    /// Shows `rewrite` each instruction of one function.
    pub fn rewrite_function(
        &mut self,
        function: GlobalId,
        rewrite: impl FnMut(&mut Builder<'_>, &mut Log, InstId) -> Result<Edit, Refusal>,
    ) -> Result<(), Refusal> {
        let all: Vec<InstId> = self.module.globals[function].body().into_iter().flat_map(Body::instructions).collect();
        self.rewrite_instructions(function, &all, rewrite).inspect(|()| self.survey.forget(function))
    }

    fn rewrite_instructions(
        &mut self,
        function: GlobalId,
        shown: &[InstId],
        mut rewrite: impl FnMut(&mut Builder<'_>, &mut Log, InstId) -> Result<Edit, Refusal>,
    ) -> Result<(), Refusal> {
        self.log.function = Some(function);
        let result = self.module.rewrite_instructions(function, shown, |b, id| {
            let before = b.body.insts.len();
            let edit = rewrite(b, &mut self.log, id)?;
            self.survey.add(function, Ops::of(&b.body[id].op));
            b.module.allowance.spend(INSTRUCTION_BYTES * (b.body.insts.len() - before));
            check_growth(b.module).map(|()| edit)
        });
        self.log.function = None;
        result.map_err(|refusal| refusal.within(self.module, function))
    }
}
