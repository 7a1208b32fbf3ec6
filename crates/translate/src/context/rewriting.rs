//! Rewrites instructions, in many functions side by side.

use std::sync::atomic::{AtomicUsize, Ordering};

use llconv_ir::{Body, Builder, Edit, GlobalId, InstId, Lent, Module};

use super::{Context, INSTRUCTION_BYTES, TOO_LARGE, check_growth, too_large};
use crate::{Log, Ops, Refusal};

type Rewrite = Result<Edit, Refusal>;

type Rewriter<'r> = dyn FnMut(&mut Builder<'_>, &mut Log, InstId) -> Rewrite + 'r;

impl Context<'_> {
    /// Shows `rewrite` each instruction that is one of `ops`. Losses and refusals get the function's name.
    /// It may change that instruction and add others, but must leave the operations of the rest as they are.
    /// Functions are rewritten side by side.
    pub fn rewrite(
        &mut self,
        ops: Ops,
        rewrite: impl Fn(&mut Builder<'_>, &mut Log, InstId) -> Rewrite + Sync,
    ) -> Result<(), Refusal> {
        self.rewrite_where(ops, |_, body, id| Ops::of(&body[id].op).intersects(ops), rewrite)
    }

    /// As [`Context::rewrite`], for the instructions that [`Context::find`] gives.
    pub fn rewrite_where(
        &mut self,
        ops: Ops,
        wanted: impl Fn(&Module, &Body, InstId) -> bool + Sync,
        rewrite: impl Fn(&mut Builder<'_>, &mut Log, InstId) -> Rewrite + Sync,
    ) -> Result<(), Refusal> {
        let found = self.find(ops, wanted);
        self.rewrite_these(&found, rewrite)
    }

    /// As [`Context::rewrite`], for these instructions of these functions, all in order.
    pub fn rewrite_these(
        &mut self,
        found: &[(GlobalId, Vec<InstId>)],
        rewrite: impl Fn(&mut Builder<'_>, &mut Log, InstId) -> Rewrite + Sync,
    ) -> Result<(), Refusal> {
        self.rewrite_found(found, &|| Box::new(&rewrite))
    }

    /// As [`Context::rewrite`], with a copy of `memory` for each run of functions. What it remembers must only save
    /// work, or concern one function, because the runs depend on the number of threads.
    pub fn rewrite_with<M: Clone + Sync>(
        &mut self,
        ops: Ops,
        memory: M,
        rewrite: impl Fn(&mut M, &mut Builder<'_>, &mut Log, InstId) -> Rewrite + Sync,
    ) -> Result<(), Refusal> {
        let found = self.find(ops, |_, body, id| Ops::of(&body[id].op).intersects(ops));
        self.rewrite_found(&found, &|| {
            let (mut memory, rewrite) = (memory.clone(), &rewrite);
            Box::new(move |b, log, id| rewrite(&mut memory, b, log, id))
        })
    }

    fn rewrite_found<'r>(
        &mut self,
        found: &[(GlobalId, Vec<InstId>)],
        start_run: &(dyn Fn() -> Box<Rewriter<'r>> + Sync),
    ) -> Result<(), Refusal> {
        let (allowance, grown) = (self.module.allowance, AtomicUsize::new(0));
        let runs = self.module.rewrite_bodies(found, |module, run| {
            let (mut rewrite, mut log, mut made) = (start_run(), Log::default(), Vec::new());
            for Lent { function, body, shown } in run {
                log.function = Some(*function);
                let mut ops = Ops::default();
                let result = module.rewrite_instructions(*function, body, shown, |b, id| {
                    let before = b.module.allowance;
                    let edit = rewrite_counted(&mut *rewrite, b, &mut log, id)?;
                    ops = ops | Ops::of(&b.body[id].op);
                    // Each run has the whole allowance, so together they could take many times the memory.
                    let (mut shared, spent) = (allowance, b.module.allowance.spent_since(before));
                    shared.spend(spent.saturating_add(grown.fetch_add(spent, Ordering::Relaxed)));
                    if shared.is_exceeded() { Err(too_large()) } else { Ok(edit) }
                });
                result.map_err(|refusal| within(refusal, module, *function))?;
                made.push((*function, ops));
            }
            Ok((log, made))
        });
        for run in runs {
            let (log, made) = run?;
            self.log.append(log);
            made.into_iter().for_each(|(function, ops)| self.survey.add(function, ops));
        }
        Ok(())
    }

    /// Shows `rewrite` each instruction of one function.
    pub fn rewrite_function(
        &mut self,
        function: GlobalId,
        mut rewrite: impl FnMut(&mut Builder<'_>, &mut Log, InstId) -> Rewrite,
    ) -> Result<(), Refusal> {
        self.log.function = Some(function);
        let result = self.module.edit_body(function, |module, body| {
            let all: Vec<InstId> = body.instructions().collect();
            module.appending(|module| {
                module.rewrite_instructions(function, body, &all, |b, id| {
                    let edit = rewrite_counted(&mut rewrite, b, &mut self.log, id)?;
                    check_growth(b.module).map(|()| edit)
                })
            })
        });
        self.log.function = None;
        self.survey.forget(function);
        result.unwrap_or(Ok(())).map_err(|refusal| within(refusal, self.module, function))
    }
}

fn rewrite_counted(rewrite: &mut Rewriter<'_>, b: &mut Builder<'_>, log: &mut Log, id: InstId) -> Rewrite {
    llconv_ir::limits::tick();
    let before = b.body.insts.len();
    let edit = rewrite(b, log, id)?;
    b.module.spend(INSTRUCTION_BYTES * (b.body.insts.len() - before));
    Ok(edit)
}

/// Which function crosses the limit on growth depends on the threads, so none is named.
fn within(refusal: Refusal, module: &Module, function: GlobalId) -> Refusal {
    if refusal.rule == &TOO_LARGE.0 { refusal } else { refusal.within(module, function) }
}
